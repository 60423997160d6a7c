use std::cmp::Ordering;

use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, SortKey, Value, choices, fields};
use tenon_messages::msg;

use super::{Items, KEY_HELP, column, keys};
use crate::table::spelling::{Kind, Moment, Number};
use crate::text::text_of;

fields! {
    pub struct Sort {
        items: Vec<Value> => ("Items", "列表"),
        key: Option<String> => ("By key", "依据的键").help(KEY_HELP),
        order: Order => ("Order", "顺序").default("ascending"),
    }
}

choices! {
    pub enum Order {
        Ascending = ("ascending", "Smallest or earliest first", "升序"),
        Descending = ("descending", "Largest or latest first", "降序"),
        Reversed = ("reversed", "Back to front", "颠倒原顺序"),
    }
}

impl Node for Sort {
    type Output = Items;

    fn about() -> About {
        About::new("list.sort", "Sort a list", "列表排序")
            .description(
                "Puts numbers, dates or text in order, with a2 before a10 and empty items last.",
                "给数字、日期或文本排序：a2 在 a10 之前，空项在最后，汉字按拼音。",
            )
            .keywords(
                "order, alphabetical, ascending, descending, reverse, a to z, backwards",
                "排列, 升序, 降序, 字母顺序, 倒序, 反转, 逆序",
            )
            .example(
                ("put them in alphabetical order", "按字母顺序排列"),
                json!({ "items": ["room 10", "Room 9", "attic"] }),
                json!({ "items": ["attic", "Room 9", "room 10"] }),
            )
            .example(
                ("by age, oldest first", "按 age 从大到小"),
                json!({ "items": [{ "age": 9 }, { "age": 31 }], "key": "age", "order": "descending" }),
                json!({ "items": [{ "age": 31 }, { "age": 9 }] }),
            )
    }

    fn run(self, _: &Context) -> Result<Items, Fault> {
        if self.order == Order::Reversed {
            return Ok(self.items.into_iter().rev().collect());
        }
        let keys = keys(&self.items, self.key.as_deref())?;
        let texts: Vec<_> = keys.iter().map(|key| SortKey::of(&text_of(key.plain()))).collect();
        let places = match Kind::of(&column(&keys), 0) {
            Kind::Numbers(column) => {
                column.decide(|values| self.arrange(values, &texts, Number::order))
            }
            Kind::Dates(column) => {
                column.decide(|values| self.arrange(values, &texts, Moment::order))
            }
            Kind::Text => Ok(self.arrange(&vec![None; texts.len()], &texts, <()>::cmp)),
        };
        let places = places.map_err(|fault| {
            Fault::new("list.ambiguous", fault.message(), msg!("list.parse_dates_first"))
        })?;
        Ok(places.into_iter().map(|place| self.items[place].clone()).collect())
    }
}

impl Sort {
    /// The items' places in their new order: values, then other text, then blanks. Ties stay.
    fn arrange<T>(
        &self,
        values: &[Option<T>],
        texts: &[SortKey],
        order: fn(&T, &T) -> Ordering,
    ) -> Vec<usize> {
        let rank = |place: usize| (values[place].is_none(), texts[place].is_empty());
        let mut places: Vec<_> = (0..values.len()).collect();
        places.sort_by(|&a, &b| {
            let ordering = match (&values[a], &values[b]) {
                (Some(a), Some(b)) => order(a, b),
                _ => texts[a].cmp(&texts[b]),
            };
            rank(a).cmp(&rank(b)).then(if self.order == Order::Descending {
                ordering.reverse()
            } else {
                ordering
            })
        });
        places
    }
}
