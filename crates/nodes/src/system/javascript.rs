use std::time::Duration;

use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, Value, fields};

use super::sandbox;
use crate::plain;

fields! {
    pub struct JavaScript {
        input: Value => ("Input", "输入")
            .help((
                "For a table, give its rows from table.rows: an array of objects.",
                "要处理表格，请先取出它的各行，再交给这一步。",
            )),
        code: String => ("Code", "代码")
            .help((
                "The body of a function of input. Give data as input, never in the code.",
                "一个函数的函数体，用 input 读取输入。数据请放在“输入”里，不要写进代码。",
            )),
        seconds: f64 => ("Time limit in seconds", "时限（秒）").min(0.01).max(600).default(10),
    }

    pub struct Returned {
        result: Value => ("Result", "结果")
            .help((
                "What the code returns, as JSON holds it.",
                "代码返回的值，按 JSON 的规则保存。",
            )),
    }
}

impl Node for JavaScript {
    type Output = Returned;

    fn about() -> About {
        About::new("code.javascript", "Run JavaScript", "运行 JavaScript")
            .description(
                "Computes a value in a sandbox with 256 MB of memory, and no files, network or modules.",
                "在沙盒中计算一个值，内存上限 256 MB，不能访问文件、网络或模块。",
            )
            .keywords(
                "js, script, code, function, custom logic, snippet",
                "脚本, 代码, 函数, 自定义, 编程",
            )
            .example(
                ("run the script: return Math.hypot(...input)", "运行脚本：return Math.hypot(...input)"),
                json!({ "input": [3, 4], "code": "return Math.hypot(...input)" }),
                json!({ "result": 5 }),
            )
            .example(
                ("in JavaScript, return input.toString(2)", "用 JavaScript 执行 return input.toString(2)"),
                json!({ "input": 10, "code": "return input.toString(2)" }),
                json!({ "result": "1010" }),
            )
    }

    fn run(self, context: &Context) -> Result<Returned, Fault> {
        let input = plain::to_json(&plain::without_totals(&self.input, context)?);
        let time = Duration::from_secs_f64(self.seconds);
        let result = sandbox::run(self.code, input, time, context)?;
        Ok(Returned { result: Value::from_json(&result) })
    }
}
