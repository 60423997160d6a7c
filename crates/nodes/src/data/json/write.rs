use serde::Serialize;
use serde_json::ser::{PrettyFormatter, Serializer};
use serde_json::{Value as Json, json};
use tenon_engine::{About, Clash, Context, Fault, Node, SourceFile, TargetFile, Value, fields};
use tenon_workflow::Effect;

use crate::destination::extension;
use crate::file::Placed;
use crate::text::Text;
use crate::{content, plain};

fields! {
    pub struct Save {
        data: Value => ("Data", "数据"),
        path: TargetFile => ("Save as", "保存为"),
        compact: bool => ("On one line", "压缩成一行").default(false),
        if_exists: Clash => ("If it exists", "如果已存在").default("replace"),
        indent: u32 => ("Spaces for each level", "每层缩进的空格数").default(2).max(8),
    }

    pub struct Stringify {
        data: Value => ("Data", "数据"),
        compact: bool => ("On one line", "压缩成一行").default(false),
        indent: u32 => ("Spaces for each level", "每层缩进的空格数").default(2).max(8),
    }
}

impl Node for Save {
    type Output = Placed;

    fn about() -> About {
        About::new("json.save", "Save a JSON file", "保存 JSON 文件")
            .description("Saves data as JSON, with its names in their order. Whole numbers have no decimals.", "把数据保存为 JSON 文件，键的顺序不变，整数不带小数点。")
            .keywords("write, export, store, settings", "写入, 导出, 另存为, 配置文件")
            .effects(&[Effect::WritesFiles])
            .example(
                ("store it in state.json", "存到 state.json"),
                json!({ "data": { "page": 3 }, "path": "state.json" }),
                json!({ "path": "state.json" }),
            )
            .example(
                ("write it minified to out/min.json", "压缩成一行写入 out/min.json"),
                json!({ "data": [1, 2], "path": "out/min.json", "compact": true }),
                json!({ "path": "out/min.json" }),
            )
    }

    fn run(self, context: &Context) -> Result<Placed, Fault> {
        let is_lines = matches!(extension(&self.path).as_deref(), Some("jsonl" | "ndjson"));
        let text = match plain::to_json(&self.data) {
            Json::Array(items) if is_lines => items.iter().map(|it| format!("{it}\n")).collect(),
            json => written(&json, self.compact || is_lines, self.indent) + "\n",
        };
        let path = content::write_text(context.files, &self.path, self.if_exists, &text)?;
        Ok(Placed { path: SourceFile(path) })
    }
}

impl Node for Stringify {
    type Output = Text;

    fn about() -> About {
        About::new("json.stringify", "Data to JSON text", "数据转 JSON 文本")
            .description(
                "Writes data as JSON text, indented or on one line.",
                "把数据写成 JSON 文本，可缩进或压缩成一行。",
            )
            .keywords(
                "serialize, pretty print, minify, to json, indent",
                "序列化, 格式化, 美化, 转字符串, 缩进",
            )
            .example(
                ("pretty-print it as JSON", "格式化成 JSON"),
                json!({ "data": { "tea": "龙井" } }),
                json!({ "text": "{\n  \"tea\": \"龙井\"\n}" }),
            )
            .example(
                ("as JSON on a single line", "转成一行 JSON"),
                json!({ "data": [1, 2.5], "compact": true }),
                json!({ "text": "[1,2.5]" }),
            )
    }

    fn run(self, _: &Context) -> Result<Text, Fault> {
        Ok(Text { text: written(&plain::to_json(&self.data), self.compact, self.indent) })
    }
}

fn written(json: &Json, compact: bool, indent: u32) -> String {
    if compact {
        return json.to_string();
    }
    let (mut text, spaces) = (Vec::new(), vec![b' '; indent as usize]);
    let mut writer = Serializer::with_formatter(&mut text, PrettyFormatter::with_indent(&spaces));
    json.serialize(&mut writer).expect("JSON can be written to memory");
    String::from_utf8(text).expect("JSON is UTF-8")
}
