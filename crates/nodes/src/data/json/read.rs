use std::borrow::Cow;

use serde_json::{Deserializer, Value as Json, json};
use tenon_engine::{About, Context, Fault, Node, SourceFile, Value, fault, fields};
use tenon_messages::{Label, MessageArgument, msg};
use tenon_workflow::Effect;

use crate::content;
use crate::data::Data;
use crate::data::long_numbers::{self, LongNumbers};
use crate::help;

fields! {
    pub struct Read {
        file: SourceFile => ("File", "文件"),
        long_numbers: LongNumbers => ("Very long numbers", "超长数字").help(long_numbers::HELP).default("fail"),
        encoding: Option<String> => ("Encoding", "编码").help(help::ENCODING),
    }

    pub struct Parse {
        text: String => ("Text", "文本"),
        long_numbers: LongNumbers => ("Very long numbers", "超长数字").help(long_numbers::HELP).default("fail"),
    }
}

impl Node for Read {
    type Output = Data;

    fn about() -> About {
        About::new("json.read", "Read a JSON file", "读取 JSON 文件")
            .description(
                "Gives the data in a JSON file. A record on each line gives a list.",
                "读出 JSON 文件中的数据；每行一条记录的文件得到列表。",
            )
            .keywords("open, load, settings, jsonl", "打开, 载入, 配置文件, 数据")
            .effects(&[Effect::ReadsFiles])
            .example(
                ("load recipe.json", "载入 recipe.json"),
                json!({ "file": "recipe.json" }),
                json!({ "data": { "dish": "饺子", "serves": 4 } }),
            )
            .example(
                (
                    "open posts.jsonl, with its long ids as text",
                    "打开 posts.jsonl，超长编号当作文本",
                ),
                json!({ "file": "posts.jsonl", "long_numbers": "text" }),
                json!({ "data": [{ "id": "1790000000000000001" }, { "id": 7 }] }),
            )
    }

    fn run(self, context: &Context) -> Result<Data, Fault> {
        let text = content::read_text(context.files, &self.file, self.encoding.as_deref())?;
        parse(&text, self.long_numbers, format!("\"{}\"", self.file.display()))
    }
}

impl Node for Parse {
    type Output = Data;

    fn about() -> About {
        About::new("json.parse", "Parse JSON", "解析 JSON")
            .description("Turns JSON text into data.", "把 JSON 文本解析成数据。")
            .keywords("decode, deserialize, text to data, from json", "解析, 反序列化, 文本转数据")
            .example(
                ("parse the text as JSON", "把这段文字按 JSON 解析"),
                json!({ "text": r#"{"lit": true}"# }),
                json!({ "data": { "lit": true } }),
            )
            .example(
                ("read the JSON, and keep long ids as text", "解析 JSON，超长编号保留为文本"),
                json!({ "text": "[12345678901234567890123]", "long_numbers": "text" }),
                json!({ "data": ["12345678901234567890123"] }),
            )
    }

    fn run(self, _: &Context) -> Result<Data, Fault> {
        parse(self.text.trim_start_matches('\u{feff}'), self.long_numbers, msg!("json.the_text"))
    }
}

fn parse(
    text: &str,
    long_numbers: LongNumbers,
    source: impl MessageArgument,
) -> Result<Data, Fault> {
    let values = |text: &str| {
        let refused = |cause: Label| fault!("json.invalid", source, cause);
        let values: Result<Vec<Json>, _> = Deserializer::from_str(text).into_iter().collect();
        match &values.map_err(|error| refused(Label::of_error(&error)))?[..] {
            [] => Err(refused(msg!("file.is_empty"))),
            [value] => Ok(Value::from_json(value)),
            lines if lines.iter().all(Json::is_object) => {
                Ok(Value::List(lines.iter().map(Value::from_json).collect()))
            }
            _ => Err(refused(msg!("json.trailing_text"))),
        }
    };
    // The text as it was given goes first, so that an error names the right place.
    let data = values(text)?;
    match long_numbers.quote_in(text)? {
        Cow::Borrowed(_) => Ok(Data { data }),
        Cow::Owned(quoted) => Ok(Data { data: values(&quoted)? }),
    }
}
