use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, Value, fields};
use tenon_messages::msg;

use super::{Items, keys};
use crate::text::text_of;

fields! {
    pub struct OnlyNew {
        items: Vec<Value> => ("Items", "列表"),
        key: Option<String> => ("By key", "依据的键")
            .help((
                "For rows or records: the value that tells them apart, such as an order number. Without it, one that has changed counts as new.",
                "各行或各条记录靠哪一项区分，例如订单号。不填，内容有改动的也算新的。",
            )),
    }
}

impl Node for OnlyNew {
    type Output = Items;

    fn about() -> About {
        About::new("list.only_new", "Take only what is new", "只取没处理过的")
            .description(
                "Leaves out the files, rows or entries that earlier runs of this workflow have handled.",
                "跳过这个工作流以前已经处理过的文件、行或条目。",
            )
            .keywords(
                "not handled yet, since the last run, since last time, unprocessed, unseen, \
                 skip those already done, never twice, incremental",
                "新增的, 没处理过, 上次之后, 增量, 处理过的跳过, 不要重复处理, 没发过的",
            )
            .example(
                ("skip the ones that were done before", "以前处理过的跳过"),
                json!({ "items": ["fig", "yam"] }),
                json!({ "items": ["fig", "yam"], "count": 2 }),
            )
            .example(
                ("only each isbn that it hasn't seen yet", "只要还没见过的 isbn"),
                json!({ "items": [{ "isbn": 1 }], "key": "isbn" }),
                json!({ "count": 1 }),
            )
    }

    fn run(self, context: &Context) -> Result<Items, Fault> {
        // Rows whose key is blank are not all the same row.
        let usable = |key: &Value| match key {
            Value::Null => None,
            _ => Some(text_of(key).trim().to_owned()).filter(|text| !text.is_empty()),
        };
        let keys: Vec<_> = match self.key.as_deref() {
            Some(key) => keys(&self.items, Some(key))?.into_iter().map(usable).collect(),
            None => vec![None; self.items.len()],
        };
        let all = self.items.len();
        let new = context.only_new(self.items.into_iter().zip(keys).collect())?;
        let old = all - new.len();
        if old > 0 {
            context.note("list.handled_before", msg!("list.handled_before", old, all));
        }
        Ok(new.into_iter().collect())
    }
}
