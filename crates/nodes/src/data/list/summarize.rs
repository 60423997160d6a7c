use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, Value, fields};
use tenon_messages::msg;

use super::{KEY_HELP, column, keys};
use crate::data::number::not_a_number;
use crate::table::amounts::Amounts;
use crate::table::spelling::{Number, Parsed, as_shown, is_gap, sum};

fields! {
    pub struct Summarize {
        items: Vec<Value> => ("Numbers", "数字列表")
            .help((
                "Empty items and gaps such as N/A are left out.",
                "空项和 N/A 之类的缺失值不参与计算。",
            )),
        key: Option<String> => ("By key", "依据的键").help(KEY_HELP),
    }

    pub struct Summary {
        sum: f64 => ("Sum", "总和"),
        count: u64 => ("Count", "数量"),
        mean: Option<f64> => ("Mean", "平均值"),
        min: Option<f64> => ("Smallest", "最小值"),
        max: Option<f64> => ("Largest", "最大值"),
    }
}

impl Node for Summarize {
    type Output = Summary;

    fn about() -> About {
        About::new("list.summarize", "Add up a list", "汇总数字列表")
            .description(
                "Gives the sum, count, mean, smallest and largest of a list's numbers.",
                "求列表中数字的总和、个数、平均值、最小值和最大值。",
            )
            .keywords(
                "sum, total, average, minimum, maximum, statistics, mean, median, largest, \
                 smallest",
                "求和, 合计, 平均, 最大, 最小, 统计, 中位数, 总数",
            )
            .example(
                ("add them up", "把它们加起来"),
                json!({ "items": ["1,200", "$30", 4.5] }),
                json!({ "sum": 1234.5, "count": 3 }),
            )
            .example(
                ("what is the average km?", "km 的平均值是多少？"),
                json!({ "items": [{ "km": 4 }, { "km": 8 }], "key": "km" }),
                json!({ "mean": 6, "min": 4, "max": 8 }),
            )
    }

    fn run(self, context: &Context) -> Result<Summary, Fault> {
        let table = column(&keys(&self.items, self.key.as_deref())?);
        let values = Parsed::<Number>::of(&table, 0).certain()?;
        let mut cells = table.rows.iter().map(|row| &row[0]).zip(&values);
        if let Some((cell, _)) = cells.find(|(cell, number)| number.is_none() && !is_gap(cell)) {
            return Err(not_a_number(&cell.text()));
        }
        let amounts = Amounts::among(&table, 0, values)?;
        let numbers = amounts.at((0..table.row_count()).filter(|&row| !amounts.is_copy(row)))?;
        if amounts.are_durations() {
            context.note("list.durations", msg!("list.durations"));
        }
        let sum = sum(&numbers);
        Ok(Summary {
            sum,
            count: numbers.len() as u64,
            mean: (!numbers.is_empty()).then(|| as_shown(sum / numbers.len() as f64)),
            min: numbers.iter().copied().reduce(f64::min),
            max: numbers.iter().copied().reduce(f64::max),
        })
    }
}
