use serde_json::json;
use tenon_engine::{About, Compiled, Context, Fault, Node, Value, fault, fields};
use tenon_messages::msg;
use tenon_workflow::Formula;

use super::Items;
use crate::help::Help;

const FORMULA_HELP: Help = (
    "It can use item, index (from 0) and other.",
    "可以使用 item（当前项）、index（序号，从 0 数起）和 other（其他值）。",
);
const OTHER_HELP: Help =
    ("A result of an earlier step, for the formula to use.", "前面某一步的结果，供公式使用。");

fields! {
    pub struct Filter {
        items: Vec<Value> => ("Items", "列表"),
        condition: String => ("Keep if", "保留条件").help(FORMULA_HELP).formula(),
        other: Option<Value> => ("Other value", "其他值").help(OTHER_HELP),
    }

    pub struct Map {
        items: Vec<Value> => ("Items", "列表"),
        formula: String => ("Formula", "公式").help(FORMULA_HELP).formula(),
        other: Option<Value> => ("Other value", "其他值").help(OTHER_HELP),
    }
}

impl Node for Filter {
    type Output = Items;

    fn about() -> About {
        About::new("list.filter", "Filter a list", "筛选列表")
            .description("Keeps the items for which a condition holds.", "保留满足条件的项。")
            .keywords(
                "keep items, where, only those, select, condition, satisfy, criteria",
                "过滤, 只保留, 条件, 挑出, 满足",
            )
            .example(
                ("keep those where item > 10", "保留 item > 10 的项"),
                json!({ "items": [4, 12, 30], "condition": "item > 10" }),
                json!({ "items": [12, 30], "count": 2 }),
            )
            .example(
                ("only the ones for which item.ripe holds", "只要 item.ripe 成立的"),
                json!({ "items": [{ "ripe": false }, { "ripe": true }], "condition": "item.ripe" }),
                json!({ "items": [{ "ripe": true }] }),
            )
    }

    fn run(self, context: &Context) -> Result<Items, Fault> {
        let verdicts = evaluate(&self.condition, &self.items, self.other, context)?;
        let judged = self.items.into_iter().zip(verdicts);
        Ok(judged.filter_map(|(item, verdict)| verdict.is_true().then_some(item)).collect())
    }
}

impl Node for Map {
    type Output = Items;

    fn about() -> About {
        About::new("list.map", "Change each item", "变换每一项")
            .description("Makes a list of what a formula gives for each item.", "对每一项套用公式，得到新的列表。")
            .keywords(
                "transform, convert each, pluck, apply formula, every element",
                "映射, 转换, 每一项, 套用公式, 每个元素",
            )
            .example(
                ("turn each into item * 2", "每一项变成 item * 2"),
                json!({ "items": [1, 2.5], "formula": "item * 2" }),
                json!({ "items": [2, 5] }),
            )
            .example(
                ("list item.city for all of them", "列出每一项的 item.city"),
                json!({ "items": [{ "city": "Oslo" }, { "city": "西安" }], "formula": "item.city" }),
                json!({ "items": ["Oslo", "西安"] }),
            )
    }

    fn run(self, context: &Context) -> Result<Items, Fault> {
        Ok(evaluate(&self.formula, &self.items, self.other, context)?.into_iter().collect())
    }
}

fn evaluate(
    source: &str,
    items: &[Value],
    other: Option<Value>,
    context: &Context,
) -> Result<Vec<Value>, Fault> {
    let formula = Compiled::new(Formula::Expression(source))?;
    if let Some(name) =
        formula.names().iter().find(|name| !["item", "index", "other"].contains(&name.as_str()))
    {
        return Err(fault!("list.unknown_name", name));
    }
    let result = |(index, item): (u32, &Value)| {
        context.checkpoint()?;
        let result = formula.evaluate(|name| match name {
            "item" => Some(item.clone()),
            "index" => Some(Value::Number(index.into())),
            _ => other.clone(),
        });
        result.map_err(|fault| {
            let message = msg!("data.at_item", index = index + 1, message = fault.message());
            fault.with_message(message)
        })
    };
    (0..).zip(items).map(result).collect()
}
