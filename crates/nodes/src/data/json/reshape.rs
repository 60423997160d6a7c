use std::sync::Arc;

use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, Value, fault, fields};
use tenon_messages::msg;
use tenon_workflow::Label;

use crate::data::{Data, Record, record_of};

fields! {
    pub struct Flatten {
        data: Value => ("Data", "数据")
            .help(("A record, or a list of them.", "一条记录，或多条记录组成的列表。")),
        separator: String => ("Separator", "分隔符").default("."),
    }

    pub struct Merge {
        data: Value => ("Data", "数据"),
        other: Value => ("Merge in", "并入的数据")
            .help((
                "Its values win. Lists are replaced whole.",
                "两边都有的项以这边为准，列表会整个替换。",
            )),
    }

    pub struct MakeRecord {
        values: Value => ("Values", "值")
            .help((
                "A list with a value for each name, or a formula such as {\"total\": sum.number}.",
                "一个列表，按顺序给每个名称一个值；也可以写公式，例如 {\"total\": sum.number}。",
            )),
        names: Option<Vec<String>> => ("Names", "名称"),
    }
}

impl Node for Flatten {
    type Output = Data;

    fn about() -> About {
        About::new("json.flatten", "Flatten data", "展平数据")
            .description(
                "Brings nested values to one level, under names such as user.name.",
                "把嵌套的数据展开成一层，键名形如 user.name。",
            )
            .keywords(
                "nested, unnest, dotted names, one level, hierarchy, single level",
                "扁平化, 展开, 嵌套, 拍平, 层级, 摊平",
            )
            .example(
                ("flatten the nested fields", "把嵌套字段展平"),
                json!({ "data": { "pet": { "name": "Rex", "toys": ["ball"] } } }),
                json!({ "data": { "pet.name": "Rex", "pet.toys.0": "ball" } }),
            )
            .example(
                ("unnest each record, joining names with _", "展开每条记录，键名用 _ 连接"),
                json!({ "data": [{ "at": { "x": 1 } }], "separator": "_" }),
                json!({ "data": [{ "at_x": 1 }] }),
            )
    }

    fn run(self, _: &Context) -> Result<Data, Fault> {
        let data = match &self.data {
            Value::List(items) => {
                Value::List(items.iter().map(|item| self.flat(item)).collect::<Result<_, _>>()?)
            }
            record => self.flat(record)?,
        };
        Ok(Data { data })
    }
}

impl Flatten {
    fn flat(&self, record: &Value) -> Result<Value, Fault> {
        let mut flat = Record::new();
        for (name, value) in record_of(record, "data")? {
            self.add(name.clone(), value, &mut flat)?;
        }
        Ok(Value::Record(Arc::new(flat)))
    }

    fn add(&self, name: String, value: &Value, flat: &mut Record) -> Result<(), Fault> {
        let below = |part: &str| [&name, &self.separator, part].concat();
        match value {
            Value::Record(record) if !record.is_empty() => {
                record.iter().try_for_each(|(part, value)| self.add(below(part), value, flat))
            }
            Value::List(items) if !items.is_empty() => (items.iter().enumerate())
                .try_for_each(|(place, value)| self.add(below(&place.to_string()), value, flat)),
            _ => insert_new(flat, name, value, msg!("data.choose_another_separator")),
        }
    }
}

impl Node for Merge {
    type Output = Data;

    fn about() -> About {
        About::new("json.merge", "Merge records", "合并记录")
            .description(
                "Lays one record over another, at every level.",
                "把一条记录逐层合并到另一条上。",
            )
            .keywords(
                "combine, override, defaults, deep merge, patch",
                "合并, 覆盖, 叠加, 默认配置",
            )
            .example(
                (r#"merge in {"size":"L"}"#, r#"并入 {"size":"L"}"#),
                json!({ "data": { "size": "M", "count": 2 }, "other": { "size": "L" } }),
                json!({ "data": { "size": "L", "count": 2 } }),
            )
            .example(
                (r#"override it with {"font":{"bold":true}}"#, r#"用 {"font":{"bold":true}} 覆盖"#),
                json!({ "data": { "font": { "size": 9 } }, "other": { "font": { "bold": true } } }),
                json!({ "data": { "font": { "size": 9, "bold": true } } }),
            )
    }

    fn run(self, _: &Context) -> Result<Data, Fault> {
        Ok(Data { data: merged(record_of(&self.data, "data")?, record_of(&self.other, "other")?) })
    }
}

fn merged(below: &Record, above: &Record) -> Value {
    let mut record = below.clone();
    for (name, value) in above {
        let value = match (below.get(name), value) {
            (Some(Value::Record(below)), Value::Record(above)) => merged(below, above),
            _ => value.clone(),
        };
        record.insert(name.clone(), value);
    }
    Value::Record(Arc::new(record))
}

impl Node for MakeRecord {
    type Output = Data;

    fn about() -> About {
        About::new("json.record", "Make a record", "创建记录")
            .description(
                "Gives values names, for a row of a table or a JSON object.",
                "给若干值起名，组成表格的一行或一个 JSON 对象。",
            )
            .keywords(
                "object, build, fields, key value pairs, row, assemble, dictionary",
                "对象, 构造, 键值对, 组成一行, 组装, 字典",
            )
            .example(
                ("call the two values lat and lon", "两个值分别叫 lat 和 lon"),
                json!({ "values": [59.9, 10.7], "names": ["lat", "lon"] }),
                json!({ "data": { "lat": 59.9, "lon": 10.7 } }),
            )
            .example(
                ("make an object with it under note", "做成一个对象，放在 note 下"),
                json!({ "values": "fragile", "names": ["note"] }),
                json!({ "data": { "note": "fragile" } }),
            )
    }

    fn run(self, _: &Context) -> Result<Data, Fault> {
        let names = self.names.unwrap_or_default();
        let values = match &self.values {
            Value::Record(_) if names.is_empty() => return Ok(Data { data: self.values }),
            Value::List(values) => values,
            single => std::slice::from_ref(single),
        };
        if names.len() != values.len() {
            return Err(fault!("data.uneven", count = names.len(), other_count = values.len()));
        }
        let mut record = Record::new();
        for (name, value) in names.into_iter().zip(values) {
            insert_new(&mut record, name, value, msg!("data.name_each_value"))?;
        }
        Ok(Data { data: Value::Record(Arc::new(record)) })
    }
}

fn insert_new(record: &mut Record, name: String, value: &Value, hint: Label) -> Result<(), Fault> {
    if record.contains_key(&name) {
        return Err(Fault::new("data.same_name", msg!("data.repeated_name", name), hint));
    }
    record.insert(name, value.clone());
    Ok(())
}
