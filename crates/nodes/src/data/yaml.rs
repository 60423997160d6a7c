use serde_json::{Value as Json, json};
use serde_saphyr::{Budget, Error, Options};
use tenon_engine::{About, Context, Fault, Node, Value, fault, fields};
use tenon_messages::msg;

use super::Data;
use super::long_numbers::{self, LongNumbers, is_long, refusal};
use crate::text::Text;

const MAX_VALUES: usize = 1_000_000;
const MAX_DEPTH: usize = 64;

fields! {
    pub struct Parse {
        text: String => ("Text", "文本"),
        long_numbers: LongNumbers => ("Very long numbers", "超长数字").help(long_numbers::HELP).default("fail"),
    }

    pub struct Stringify {
        data: Value => ("Data", "数据"),
    }
}

impl Node for Parse {
    type Output = Data;

    fn about() -> About {
        About::new("yaml.parse", "Parse YAML", "解析 YAML")
            .description(
                "Turns YAML text into data. Several documents give a list.",
                "把 YAML 文本解析成数据；多个文档得到列表。",
            )
            .keywords("yml, read yaml, yaml to json, settings", "解析, 配置文件, 读取配置")
            .example(
                ("read the text as YAML", "按 YAML 解析"),
                json!({ "text": "pets:\n  - cat\nage: 3" }),
                json!({ "data": { "pets": ["cat"], "age": 3 } }),
            )
            .example(
                ("load all the YAML documents", "载入所有 YAML 文档"),
                json!({ "text": "a: 1\n---\na: 2" }),
                json!({ "data": [{ "a": 1 }, { "a": 2 }] }),
            )
    }

    fn run(self, _: &Context) -> Result<Data, Fault> {
        let mut options = Options::default();
        options.budget = Some(budget());
        // Norway's `NO` and the code `007` stay as written.
        options.strict_booleans = true;
        options.leading_zero_numbers_as_strings = true;
        options.with_snippet = false;
        let mut documents: Vec<Json> =
            serde_saphyr::from_str_multiple_with_options(&self.text, options)
                .map_err(unreadable)?;
        let mut json = if documents.len() > 1 {
            documents.into()
        } else {
            documents.pop().unwrap_or_default()
        };
        self.keep_digits(&mut json)?;
        Ok(Data { data: Value::from_json(&json) })
    }
}

/// Bounds what aliases expand to as well.
fn budget() -> Budget {
    let mut budget = Budget::default();
    budget.max_depth = MAX_DEPTH;
    budget.max_nodes = MAX_VALUES;
    (budget.max_events, budget.max_documents) = (usize::MAX, usize::MAX);
    (budget.max_aliases, budget.max_anchors) = (MAX_VALUES, MAX_VALUES);
    // One anchor of defaults that hundreds of entries use is no attack.
    budget.enforce_alias_anchor_ratio = false;
    budget
}

fn unreadable(error: Error) -> Fault {
    if let Error::Budget { .. } | Error::AliasReplayLimitExceeded { .. } = error.original_error() {
        return fault!("yaml.too_large", limit = MAX_VALUES, other_limit = MAX_DEPTH);
    }
    fault!("yaml.invalid", error)
}

impl Parse {
    fn keep_digits(&self, json: &mut Json) -> Result<(), Fault> {
        match json {
            Json::Array(items) => items.iter_mut().try_for_each(|item| self.keep_digits(item))?,
            Json::Object(entries) => {
                entries.values_mut().try_for_each(|value| self.keep_digits(value))?
            }
            // A whole number of over 128 bits arrives rounded, so its digits are only in the text.
            Json::Number(number) if number.is_f64() => {
                let size = number.as_f64().map(f64::abs).filter(|&size| size >= i64::MAX as f64);
                let mut runs = self.text.split(|c: char| !c.is_ascii_digit());
                if let Some(digits) = size.and_then(|size| runs.find(|run| run.parse() == Ok(size)))
                {
                    return Err(refusal(digits, msg!("data.put_quotes")));
                }
            }
            Json::Number(number) if is_long(&number.to_string()) => {
                let digits = number.to_string();
                self.long_numbers.allow(&digits)?;
                *json = digits.into();
            }
            _ => {}
        }
        Ok(())
    }
}

impl Node for Stringify {
    type Output = Text;

    fn about() -> About {
        About::new("yaml.stringify", "Data to YAML text", "数据转 YAML 文本")
            .description("Writes data as YAML text.", "把数据写成 YAML 文本。")
            .keywords("yml, write yaml, json to yaml, serialize", "序列化, 生成配置, 导出配置")
            .example(
                ("write it as YAML", "写成 YAML"),
                json!({ "data": { "name": "Rex", "age": 3 } }),
                json!({ "text": "name: Rex\nage: 3\n" }),
            )
            .example(
                ("turn the list into YAML", "把列表转成 YAML"),
                json!({ "data": ["春", "秋"] }),
                json!({ "text": "- 春\n- 秋\n" }),
            )
    }

    fn run(self, _: &Context) -> Result<Text, Fault> {
        let text = serde_saphyr::to_string(&crate::plain::to_json(&self.data))
            .map_err(|error| fault!("yaml.unwritable", error))?;
        Ok(Text { text })
    }
}
