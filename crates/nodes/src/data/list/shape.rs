use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, Value, fault, fields};

use super::{Items, check_length, span};
use crate::help;

fields! {
    pub struct Range {
        to: i64 => ("To", "到").help(help::INCLUDED),
        from: i64 => ("From", "从").default(1),
        step: i64 => ("Step", "步长").default(1)
            .help(("Negative to count down.", "填负数表示倒着数。")),
    }

    pub struct Numbers {
        items: Vec<i64> => ("Numbers", "数字列表"),
    }

    pub struct Slice {
        items: Vec<Value> => ("Items", "列表"),
        from: i64 => ("From", "从第几项").help(help::PLACE).default(1),
        to: i64 => ("To", "到第几项").help(help::INCLUDED).default(-1),
    }

    pub struct Flatten {
        items: Vec<Value> => ("Lists", "多个列表"),
    }
}

impl Node for Range {
    type Output = Numbers;

    fn about() -> About {
        About::new("list.range", "List numbers", "生成数字序列")
            .description(
                "Makes a list of whole numbers, to loop over.",
                "生成一串整数，可用于循环。",
            )
            .keywords(
                "sequence, count up, series, repeat times, from to, consecutive, integers",
                "序列, 连续数字, 重复几次, 序号, 数列, 等差, 递增",
            )
            .example(("count up to 3", "数到 3"), json!({ "to": 3 }), json!({ "items": [1, 2, 3] }))
            .example(
                ("the numbers from 10 to 20, in steps of 5", "从 10 到 20，每隔 5 取一个"),
                json!({ "to": 20, "from": 10, "step": 5 }),
                json!({ "items": [10, 15, 20] }),
            )
    }

    fn run(self, _: &Context) -> Result<Numbers, Fault> {
        if self.step == 0 {
            return Err(fault!("list.bad_step"));
        }
        let count = ((self.to - self.from) * self.step.signum()).div_euclid(self.step.abs()) + 1;
        check_length(count.max(0) as usize)?;
        Ok(Numbers { items: (0..count).map(|place| self.from + place * self.step).collect() })
    }
}

impl Node for Slice {
    type Output = Items;

    fn about() -> About {
        About::new("list.slice", "Take part of a list", "截取列表")
            .description("Takes a run of items by their position.", "按位置取出列表中的一段。")
            .keywords(
                "first items, last items, limit, skip, top, sublist, portion",
                "前几项, 最后几项, 跳过, 截取, 前几个, 后几个",
            )
            .example(
                ("just the first 2", "只要前 2 项"),
                json!({ "items": ["a", "b", "c"], "to": 2 }),
                json!({ "items": ["a", "b"] }),
            )
            .example(
                ("from item 3 on", "从第 3 项开始取"),
                json!({ "items": ["a", "b", "c", "d"], "from": 3 }),
                json!({ "items": ["c", "d"] }),
            )
    }

    fn run(mut self, _: &Context) -> Result<Items, Fault> {
        let span = span(self.from, self.to, self.items.len())?;
        Ok(self.items.drain(span).collect())
    }
}

impl Node for Flatten {
    type Output = Items;

    fn about() -> About {
        About::new("list.flatten", "Join lists", "合并多个列表")
            .description(
                "Makes one list of a list of lists, such as a loop's results.",
                "把列表中的各个列表（如循环的结果）合成一个。",
            )
            .keywords(
                "concatenate, flatten, append, combine lists, nested, sublists",
                "展平, 合成一个, 拼接列表, 嵌套列表, 二维数组, 多层列表",
            )
            .example(
                ("put the lists together", "把这些列表合在一起"),
                json!({ "items": [["a", "b"], [], ["c"]] }),
                json!({ "items": ["a", "b", "c"] }),
            )
            .example(
                ("flatten it by one level", "展平一层"),
                json!({ "items": [1, [2, [3]]] }),
                json!({ "items": [1, 2, [3]] }),
            )
    }

    fn run(self, _: &Context) -> Result<Items, Fault> {
        let items = self.items.iter().flat_map(|item| match item {
            Value::List(inner) => inner,
            single => std::slice::from_ref(single),
        });
        check_length(items.clone().count())?;
        Ok(items.cloned().collect())
    }
}
