//! What a table is sorted by, and which way.

use serde_json::{Value as Json, json};

use super::{Reading, Sheet, either};
use crate::ColumnKind;
use crate::narrowing::pattern::pattern;
use crate::narrowing::said::Said;

pub fn order(reading: &mut Reading, said: &Said, sheet: &Sheet) {
    let mut keys: Vec<(Option<Json>, Option<&str>)> = Vec::new();
    for (columns, direction) in
        said.each_clause(|clause| (columns(clause, sheet), direction(clause)))
    {
        keys.extend(columns.into_iter().map(|column| (Some(json!(column)), None)));
        match keys.last_mut() {
            Some((_, open @ None)) => *open = direction,
            None if direction.is_some() => keys.push((None, direction)),
            _ => {}
        }
    }
    // "Biggest first, by total" names the way before the column.
    if let [(None, direction), (_, second @ None), ..] = &mut keys[..] {
        *second = *direction;
        keys.remove(0);
    }
    keys.dedup_by(|a, b| a.0 == b.0);
    let (column, direction) = keys.first().cloned().unwrap_or_default();
    let is_ranking = said.has(pattern!("rank~|.*排名"));
    reading.offer("order", direction.or(is_ranking.then_some("descending")));
    if column.is_some() || !reading.has("column") {
        reading.offer("column", column.or_else(|| implied(said, sheet)));
    }
    let later = keys
        .iter()
        .skip(1)
        .map(|(column, way)| json!({ "column": column, "order": way.unwrap_or("ascending") }));
    reading.offer("then_by", Some(later.collect::<Vec<_>>()).filter(|it| !it.is_empty()));
}

fn direction(clause: &Said) -> Option<&'static str> {
    let ways = [
        ("ascending", pattern!("<ascending>")),
        ("descending", pattern!("<descending>")),
        (
            "ascending",
            pattern!(
                "<number> <low>|(<low>|bottom) <number>|the <low> <column>|最(低|小|少|早|旧|便宜|差|短|快|慢)\
                 |倒数"
            ),
        ),
        (
            "descending",
            pattern!(
                "<number> <high>|(<high>|top) <number>|the <high> <column>|最(高|大|多|晚|新|贵|好|长)\
                 |前 <number> 名"
            ),
        ),
    ];
    // "Highest total first, low to high" is rare, but "highest to lowest first" isn't.
    let hits =
        ways.iter().filter_map(|(way, pattern)| Some((*way, clause.find(pattern)?.place.start)));
    hits.min_by_key(|(_, start)| *start).map(|(way, _)| way)
}

/// The columns that a clause sorts by, as they are called when it gets the table.
fn columns(clause: &Said, sheet: &Sheet) -> Vec<String> {
    let explicit = pattern!(
        "(sort~|order~|rank~|arrange~|then|ties|within) … (by|on) (the \
         |their )?<columns>|(按照?|根据|以) <columns> … (排|从|由|[升降倒正]序)"
    );
    let beside_the_way = pattern!(
        "(<high>|<low>) <column>|<column> … (<descending>|<ascending>|最)\
         |<number> … by <column>"
    );
    let has_no_other_use = !clause.has(pattern!(
        "<cell>|<compared>|<per> <column>.* (<sum>|<count>|<mean>)\
         |(<sum>|<count>|<mean>).* <per> <column>"
    ));
    let first = |pattern| {
        Some(clause.hits(pattern).iter().flat_map(|hit| hit.take_columns()).collect::<Vec<_>>())
            .filter(|it| !it.is_empty())
    };
    let any = || {
        first(pattern!("<column>")).filter(|_| {
            has_no_other_use
                && sheet.derived.is_none()
                && clause.has(pattern!("<sort>|<descending>|<ascending>|then|再|相同"))
        })
    };
    let stated = first(explicit);
    let is_stated = stated.is_some();
    let named = stated.or_else(|| first(beside_the_way)).or_else(any).unwrap_or_default();
    let current = |name: String| match &sheet.derived {
        Some((derived, Some(source))) if *source == name => Some(derived.clone()),
        _ => {
            let column = sheet.columns.iter().find(|it| it.name == name)?;
            (is_stated || sheet.derived.is_none() || column.kind != ColumnKind::Text)
                .then_some(name)
        }
    };
    named.into_iter().filter_map(current).collect()
}

/// For words that name no column: the one just worked out, or those of the kind that they suggest.
fn implied(said: &Said, sheet: &Sheet) -> Option<Json> {
    let kind = match () {
        () if said.has(pattern!(
            "newest|latest|earliest|oldest|recent|soonest|chronologic~|dates?\
             |.*(早|晚|新|旧|时间|日期|先后)"
        )) =>
        {
            ColumnKind::Date
        }
        () if said.has(pattern!("alphabetic~|a (to|-) z|z (to|-) a|.*字母")) => ColumnKind::Text,
        () => ColumnKind::Number,
    };
    if let Some((derived, _)) = sheet.derived.as_ref().filter(|_| kind == ColumnKind::Number) {
        return Some(json!(derived));
    }
    let fitting = Some(sheet.names(kind))
        .filter(|it| !it.is_empty())
        .unwrap_or_else(|| sheet.names(ColumnKind::Number));
    let whole = said.chore.whole();
    let mentioned: Vec<String> =
        whole.hits(pattern!("<column>")).iter().map(|hit| hit.take(0)).collect();
    let likely: Vec<String> = fitting.iter().filter(|it| mentioned.contains(it)).cloned().collect();
    either(if likely.is_empty() { fitting } else { likely })
}
