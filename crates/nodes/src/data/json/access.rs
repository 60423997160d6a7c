use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, Value, fields};

use crate::data::{Data, Key};
use crate::help::Help;
use crate::text::text_of;

const KEY_HELP: Help = (
    "Such as user.name or tags[0]. A list starts at 0, and -1 is its last.",
    "例如 user.name 或 tags[0]。列表从 0 数起，-1 是最后一项。",
);

fields! {
    pub struct Get {
        data: Value => ("Data", "数据"),
        key: String => ("Key", "键").help(KEY_HELP),
        default: Option<Value> => ("If it is missing", "不存在时的默认值")
            .help(("Without one, a missing key is an error.", "不填的话，找不到这个键就会报错。")),
    }

    pub struct Got {
        value: Value => ("Value", "值"),
        text: String => ("As text", "文本形式"),
    }

    pub struct Set {
        data: Value => ("Data", "数据"),
        key: String => ("Key", "键").help(KEY_HELP),
        value: Option<Value> => ("Value", "值"),
    }
}

impl Node for Get {
    type Output = Got;

    fn about() -> About {
        About::new("json.get", "Get a value", "取出字段")
            .description("Takes one value out of data, by its key.", "按键从数据中取出一个值。")
            .keywords(
                "field, property, pick, look up, nested, json path, value at, dotted path",
                "字段, 属性, 取值, 读取, 嵌套, 取字段",
            )
            .example(
                ("take author.name", "取 author.name"),
                json!({ "data": { "author": { "name": "Ada" } }, "key": "author.name" }),
                json!({ "value": "Ada" }),
            )
            .example(
                ("look up stock, or 0 if there is none", "查 stock，没有就用 0"),
                json!({ "data": { "size": "M" }, "key": "stock", "default": 0 }),
                json!({ "value": 0, "text": "0" }),
            )
    }

    fn run(self, _: &Context) -> Result<Got, Fault> {
        let found = Key::parse(&self.key)?.get(&self.data).cloned();
        let value = found.or_else(|fault| self.default.ok_or(fault))?;
        Ok(Got { text: text_of(&value), value })
    }
}

impl Node for Set {
    type Output = Data;

    fn about() -> About {
        About::new("json.set", "Set a value", "设置字段")
            .description("Changes or adds one value in data, and keeps the rest.", "修改或添加数据中的一个值，其余保持不变。")
            .keywords(
                "change field, update, assign, add property, edit setting, overwrite value",
                "修改字段, 更新, 赋值, 添加属性, 改配置, 写入字段",
            )
            .needs_one_of(&["value"])
            .example(
                ("change look.theme to dark", "把 look.theme 改成 dark"),
                json!({ "data": { "look": { "theme": "light", "zoom": 2 } }, "key": "look.theme", "value": "dark" }),
                json!({ "data": { "look": { "theme": "dark", "zoom": 2 } } }),
            )
            .example(
                ("make sizes[1] 42", "把 sizes[1] 设为 42"),
                json!({ "data": { "sizes": [38, 40] }, "key": "sizes[1]", "value": 42 }),
                json!({ "data": { "sizes": [38, 42] } }),
            )
    }

    fn run(self, _: &Context) -> Result<Data, Fault> {
        Ok(Data { data: Key::parse(&self.key)?.set(&self.data, self.value.unwrap_or_default())? })
    }
}
