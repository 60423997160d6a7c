use std::time::Duration;

use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, Value, fields};

use super::jq;

fields! {
    pub struct Query {
        data: Value => ("Data", "数据"),
        query: String => ("jq query", "jq 查询"),
        seconds: f64 => ("Time limit in seconds", "时间上限（秒）").min(0.1).max(60).default(10),
    }

    pub struct Results {
        value: Value => ("Result", "结果")
            .help((
                "The one result, or a list if there are several.",
                "只有一个结果时就是它本身，有多个时是一个列表。",
            )),
        items: Vec<Value> => ("As a list", "列表形式"),
    }
}

impl Node for Query {
    type Output = Results;

    fn about() -> About {
        About::new("json.query", "Query with jq", "用 jq 查询")
            .description(
                "Picks from data or reshapes it, in the jq language.",
                "用 jq 语言筛选或变换数据。",
            )
            .keywords(
                "jq, transform, select, reshape, json path, jsonpath, jmespath",
                "查询, 变换, 筛选数据, 重组",
            )
            .example(
                ("run .[].name on it", "对它运行 .[].name"),
                json!({ "data": [{ "name": "Io" }, { "name": "Europa" }], "query": ".[].name" }),
                json!({ "items": ["Io", "Europa"] }),
            )
            .example(
                ("use the jq filter map(.kg) | add", "用 jq 表达式 map(.kg) | add"),
                json!({ "data": [{ "kg": 2 }, { "kg": 1.5 }], "query": "map(.kg) | add" }),
                json!({ "value": 3.5 }),
            )
    }

    fn run(self, context: &Context) -> Result<Results, Fault> {
        let time = Duration::from_secs_f64(self.seconds);
        let data = crate::plain::without_totals(&self.data, context)?;
        let results = jq::run(self.query, data, time, context.stop_signal());
        context.checkpoint()?;
        let results = results?;
        let (value, items) = match &results[..] {
            [] => (Value::Null, results),
            [list @ Value::List(items)] => (list.clone(), items.to_vec()),
            [single] => (single.clone(), results),
            several => (Value::List(several.into()), results),
        };
        Ok(Results { value, items })
    }
}
