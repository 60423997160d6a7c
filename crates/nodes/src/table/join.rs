use std::collections::HashMap;

use serde_json::json;
use tenon_engine::{
    About, Column, Context, Fault, Node, Row, RowBuilder, RowKind, Table, choices, fault, fields,
};

use super::keys::Keys;
use super::layout::{self, Head};
use super::{Rows, columns, totals};

fields! {
    pub struct Join {
        table: Table => ("Table", "表格"),
        other: Table => ("Other table", "另一个表格"),
        on: Vec<Column> => ("Key columns", "匹配列")
            .help((
                "The code 042 is not 42. An empty key matches nothing.",
                "编号 042 和 42 不算相同。空值不与任何行匹配。",
            )),
        other_on: Option<Vec<String>> => ("Their names in the other", "另一个表格的匹配列")
            .help(("The same if not given.", "两个表的列名相同时不用填。")),
        bring: Option<Vec<String>> => ("Columns to bring", "要带入的列")
            .help((
                "From the other table. All but its keys if not given.",
                "另一个表格里的列。不填，就带入匹配列以外的所有列。",
            )),
        kind: JoinKind => ("Keep", "保留").default("left"),
        ignore_case: bool => ("Ignore letter case", "忽略大小写").default(true),
    }
}

choices! {
    pub enum JoinKind {
        Left = ("left", "Every row of this table", "本表的所有行"),
        Inner = ("inner", "Only rows with a match", "仅匹配上的行"),
        Outer = ("outer", "Every row of both", "两个表的所有行"),
        Anti = ("anti", "Only rows without a match", "仅未匹配的行"),
    }
}

impl Node for Join {
    type Output = Rows;

    fn about() -> About {
        About::new("table.join", "Join two tables", "关联两个表格")
            .description(
                "Matches rows with those of another table by key, to bring its columns or find what it lacks. A row with several matches is repeated.",
                "按匹配列对照另一个表格，带入它的列，或找出它没有的行。有多条匹配的行会重复出现。",
            )
            .keywords(
                "look up, vlookup, match, merge by key, cross-reference, not in, missing from, \
                 compare lists, xlookup, common key, shared id, two tables",
                "匹配, 查找, 关联, 对照, 比对, 不在, 按列合并, 两张表, 两个表",
            )
            .example(
                ("match each row with authors.csv by author and bring in born", "按 author 对照 authors.csv，带上 born"),
                json!({ "table": "books.csv", "other": "authors.csv", "on": ["author"], "bring": ["born"] }),
                json!({ "table": { "columns": ["title", "author", "pages", "lent", "note", "born"], "row_count": 5 } }),
            )
            .example(
                ("which rows have an author that is not in authors.csv", "哪些行的 author 不在 authors.csv 里"),
                json!({ "table": "books.csv", "other": "authors.csv", "on": ["author"], "kind": "anti" }),
                json!({ "table": { "first_rows": [["Candide"]] } }),
            )
            .example(
                ("combine with authors.csv on author, only where both have it", "按 author 和 authors.csv 合并，只要两边都有的"),
                json!({ "table": "books.csv", "other": "authors.csv", "on": ["author"], "kind": "inner" }),
                json!({ "table": { "row_count": 4 } }),
            )
    }

    fn run(mut self, context: &Context) -> Result<Rows, Fault> {
        self.other = totals::data(&self.other, context);
        if self.kind != JoinKind::Left {
            self.table = totals::data(&self.table, context);
        }
        let (table, other) = (&self.table, &self.other);
        let in_other = |names: &[String]| {
            columns::find_all(other, &names.iter().cloned().map(Column).collect::<Vec<_>>())
        };
        let keys = columns::find_all(table, &self.on)?;
        let key_names: Vec<_> = keys.iter().map(|&place| table.columns[place].clone()).collect();
        let other_keys = in_other(self.other_on.as_ref().unwrap_or(&key_names))?;
        if keys.is_empty() || keys.len() != other_keys.len() {
            return Err(fault!(
                "table.bad_keys.uneven",
                count = keys.len(),
                other_count = other_keys.len()
            ));
        }
        let brought = match &self.bring {
            _ if self.kind == JoinKind::Anti => Vec::new(),
            Some(names) => in_other(names)?,
            None => columns::others(other, &other_keys),
        };
        let mut heads = [Head::all(table), Head::at(other, &brought)].concat();
        if self.kind == JoinKind::Outer {
            for (&key, &other_key) in keys.iter().zip(&other_keys) {
                heads[key].notation =
                    layout::shared([heads[key].notation, other.notation_of(other_key)].into_iter());
            }
        }
        let (mut builder, nothing) = (RowBuilder::default(), Row::default());
        let joined = |pair: Pair| -> Row {
            let found = pair.1.map_or(&nothing, |row| &other.rows[row]);
            let own = pair.0.map(|row| &table.rows[row]);
            for place in 0..table.columns.len() {
                match (own, keys.iter().position(|&key| key == place)) {
                    (None, Some(key)) => builder.copy(found, [other_keys[key]]),
                    _ => builder.copy(own.unwrap_or(&nothing), [place]),
                };
            }
            builder
                .copy(found, brought.iter().copied())
                .finish(own.map_or(RowKind::Data, Row::kind))
        };
        let pairs = self.pairs(&keys, &other_keys, heads.len(), context)?;
        let rows: Vec<Row> = pairs.into_iter().map(joined).collect();
        let joined = layout::build(table, heads, rows);
        Ok(Rows {
            table: if self.kind == JoinKind::Left { joined.revising(table) } else { joined },
        })
    }
}

/// The places of a row in the table and of its match in the other.
type Pair = (Option<usize>, Option<usize>);

impl Join {
    fn pairs(
        &self,
        keys: &[usize],
        other_keys: &[usize],
        width: usize,
        context: &Context,
    ) -> Result<Vec<Pair>, Fault> {
        let (own, others) = Keys { ignore_case: self.ignore_case }
            .of((&self.table, keys), (&self.other, other_keys));
        let mut index: HashMap<_, Vec<usize>> = HashMap::new();
        for (number, key) in others.into_iter().enumerate() {
            if let Some(key) = key {
                index.entry(key).or_default().push(number);
            }
        }
        let mut pairs = Vec::new();
        for (number, key) in own.into_iter().enumerate() {
            context.checkpoint()?;
            match (key.and_then(|key| index.get(&key)), self.kind) {
                (None, JoinKind::Inner) | (Some(_), JoinKind::Anti) => {}
                (None, _) => pairs.push((Some(number), None)),
                (Some(found), _) => {
                    pairs.extend(found.iter().map(|&other| (Some(number), Some(other))))
                }
            }
            layout::check_size(pairs.len(), width)?;
        }
        if self.kind == JoinKind::Outer {
            let mut is_matched = vec![false; self.other.row_count()];
            pairs.iter().filter_map(|pair| pair.1).for_each(|row| is_matched[row] = true);
            pairs.extend(
                (0..is_matched.len()).filter(|&row| !is_matched[row]).map(|row| (None, Some(row))),
            );
            layout::check_size(pairs.len(), width)?;
        }
        Ok(pairs)
    }
}
