//! Totals by group, and cross tables.

use serde_json::{Value as Json, json};
use tenon_workflow::Language;

use super::columns::new_names;
use super::{Draft, Reading, Sheet, either};
use crate::ColumnKind;
use crate::narrowing::marks::Class;
use crate::narrowing::pattern::pattern;
use crate::narrowing::said::{Hit, Said};

pub fn groups(reading: &mut Reading, said: &Said, sheet: &Sheet) {
    let is_a_sort = |hit: &Hit| {
        pattern!("(<sort>) (them|it)? $").is_in(hit.before())
            || pattern!("^(从|由|排|[升降倒]序)").is_in(hit.after())
    };
    let hits = said.hits(pattern!(
        "<per> (the |different )?<columns>|<columns> [里中的]?(每|各)[^,]{0,5}(几|多少)"
    ));
    let mut by: Vec<String> = Vec::new();
    for hit in hits.iter().filter(|hit| !hit.is_negated() && !is_a_sort(hit)) {
        let has_text = hit.literals().any(|it| it.class != Class::Numeric);
        let names = hit
            .take_columns()
            .into_iter()
            .filter(|name| !has_text || !sheet.names(ColumnKind::Number).contains(name));
        if has_text || by.is_empty() {
            by.retain(|name| !sheet.names(ColumnKind::Number).contains(name));
            by.extend(names.filter(|name| !by.contains(name)).collect::<Vec<_>>());
        }
    }
    let Some(message) =
        said.clauses().next().map(|it| said.chore.message(said.chore.message_of(it)))
    else {
        return;
    };
    let names = new_names(&message);
    said.spend(message.spent());
    if by.is_empty() && !reading.has("by") {
        by.extend(
            names.iter().filter(|name| sheet.names(ColumnKind::Text).contains(name)).cloned(),
        );
    }
    if let (true, [date]) = (said.has(pattern!("<monthly>")), &sheet.names(ColumnKind::Date)[..]) {
        let as_month = json!({ "column": date, "kind": "date", "pattern": "YYYY-MM" });
        reading.drafts.retain(|draft| draft.node != "table.format");
        reading.drafts.insert(0, Draft::new("table.format", as_month));
        by.insert(0, date.clone());
    }
    reading.offer("by", Some(by).filter(|it| !it.is_empty()));
    // "Per person" means some column, and a total of everything would be no answer.
    if !reading.has("by") && said.has(pattern!("each|per|每|各")) {
        let any = either(sheet.names(ColumnKind::Text));
        let Some(any) = any.filter(|_| said.chore.folder().is_none()) else { return };
        reading.set("by", json!([any]));
    }
    let by = reading.list("by");

    let (mut aggregates, earlier) = (aggregates(said, sheet, &by), reading.list("aggregates"));
    let names_a_measure = said.has(pattern!("<numeric>|<count>|<mean>|<max>|<min>"));
    if !earlier.is_empty() && (aggregates.is_empty() || !names_a_measure) {
        aggregates = earlier;
    } else if said.has(pattern!(".*(<also>)")) {
        aggregates.retain(|new| earlier.iter().all(|old| old["function"] != new["function"]));
        aggregates = [earlier, aggregates].concat();
    }
    if aggregates.is_empty() {
        return;
    }
    if names.len() == by.len() + aggregates.len() {
        aggregates
            .iter_mut()
            .zip(&names[by.len()..])
            .for_each(|(it, name)| it["name"] = json!(name));
        let renamed = by
            .iter()
            .zip(&names)
            .filter(|(old, new)| !old.as_str().is_some_and(|it| it.eq_ignore_ascii_case(new)));
        let renamed: Vec<Json> =
            renamed.map(|(old, new)| json!({ "column": old, "name": new })).collect();
        reading.drafts.retain(|draft| draft.node != "table.rename");
        reading.drafts.extend(
            (!renamed.is_empty())
                .then(|| Draft::new("table.rename", json!({ "columns": renamed }))),
        );
    } else if let (Some(name), Some(last)) = (
        said.take(pattern!("(called|named|call (it|that)( column)?|列名[叫为是用]?|叫做?) <word>")),
        aggregates.last_mut(),
    ) {
        last["name"] = json!(name);
    }
    let is_shared =
        |it: &Json| aggregates.iter().filter(|other| other["column"] == it["column"]).count() > 1;
    let unnamed: Vec<bool> = aggregates
        .iter()
        .map(|it| it["name"].is_null() && (it["column"].is_null() || is_shared(it)))
        .collect();
    for (aggregate, _) in aggregates.iter_mut().zip(unnamed).filter(|it| it.1) {
        let is_count = aggregate["function"] == "count" && said.chore.language == Language::Zh;
        aggregate["name"] = if is_count { json!("数量") } else { aggregate["function"].clone() };
    }
    reading.set("aggregates", aggregates);
}

/// In the order in which they are said.
fn aggregates(said: &Said, sheet: &Sheet, by: &[Json]) -> Vec<Json> {
    let functions = [
        ("count", pattern!("<count>")),
        ("mean", pattern!("<mean>")),
        ("sum", pattern!("<sum>")),
        ("max", pattern!("<max>")),
        ("min", pattern!("<min>")),
    ];
    let mut numeric = sheet.names(ColumnKind::Number);
    numeric.retain(|name| !by.contains(&json!(name)));
    let is_measure = |mark: char| {
        said.chore.marks.get(mark).filter(|it| it.class.is_column() && numeric.contains(&it.value))
    };
    let is_about_order = pattern!(
        "^[^,]*(first|top|to low|to high|的?[排在放]+最?[前上]|到[高低大小]\
         |的 <number>)"
    );
    let mut found: Vec<((usize, usize), &str, Option<String>)> = Vec::new();
    for (function, pattern) in functions {
        for hit in said.hits(pattern).iter().filter(|hit| !hit.is_negated()) {
            let is_extreme = matches!(function, "max" | "min");
            if (is_extreme && is_about_order.is_in(hit.after()))
                || pattern!("(columns?|and the|和) $").is_in(hit.before())
                    && !found.is_empty()
                    && hit.after().is_empty()
            {
                continue;
            }
            let column = hit
                .after()
                .chars()
                .find_map(is_measure)
                .or_else(|| hit.before().chars().rev().find_map(is_measure));
            let column = column.map(|it| it.value.clone());
            // "How many units" adds up the column `units`.
            // "How many tickets" counts the rows, whatever the column `ticket` holds.
            let counted = hit.after().trim_start().chars().next().and_then(is_measure);
            let counts_a_column =
                function == "count" && counted.is_some_and(|it| it.written.len() <= it.value.len());
            let function = if counts_a_column { "sum" } else { function };
            let place = (hit.clauses().next().unwrap_or(0), hit.before().len());
            found.push((place, function, column.filter(|_| function != "count")));
        }
    }
    found.sort();
    let mentioned: Vec<String> =
        said.chore.whole().hits(pattern!("<numeric>")).iter().map(|hit| hit.take(0)).collect();
    // "一共多少人" and "the total number of" only count.
    if found.iter().any(|it| it.1 == "count")
        && mentioned.is_empty()
        && !said.has(pattern!("how much|.*多少钱"))
    {
        found.retain(|it| it.1 != "sum");
    }
    if found.iter().any(|it| it.1 == "mean") {
        found.retain(|it| it.1 != "sum" || it.2.is_some());
    }
    if found.is_empty() && said.has(pattern!("<numeric>")) {
        found.push(((0, 0), "sum", None));
    }
    let likely: Vec<String> = numeric.iter().filter(|it| mentioned.contains(it)).cloned().collect();
    let mut aggregates: Vec<Json> = Vec::new();
    for (_, function, column) in &found {
        let is_named_elsewhere =
            column.is_none() && found.iter().any(|it| it.1 == *function && it.2.is_some());
        let implied = || {
            sheet.derived.as_ref().map(|it| json!(it.0)).or_else(|| {
                either(if likely.is_empty() { numeric.clone() } else { likely.clone() })
            })
        };
        let aggregate = match (*function, column.as_ref().map(|it| json!(it)).or_else(implied)) {
            ("count", _) => json!({ "function": "count" }),
            (_, Some(column)) if !is_named_elsewhere => {
                json!({ "function": function, "column": column })
            }
            _ => continue,
        };
        if !aggregates.contains(&aggregate) {
            aggregates.push(aggregate);
        }
    }
    said.hits(pattern!("<numeric>")).iter().for_each(|hit| drop(hit.take(0)));
    aggregates
}

pub fn pivot(reading: &mut Reading, said: &Said, sheet: &Sheet) {
    let across = pattern!(
        "columns? (per|for each|for every) <column>\
         |<column> … (across|as (the )?columns|along the top|[作做当]?为?列|横着|一列)"
    );
    let numeric = sheet.names(ColumnKind::Number);
    let mut keys: Vec<String> = said
        .hits(pattern!("<column>"))
        .iter()
        .map(|hit| hit.take(0))
        .filter(|it| !numeric.contains(it))
        .collect();
    keys.dedup();
    let nearest = said
        .find(across)
        .and_then(|hit| hit.take_columns().into_iter().rfind(|it| keys.contains(it)));
    let Some(across) = nearest.or(keys.get(1).cloned()) else { return };
    let Some(by) = keys.into_iter().find(|it| *it != across) else { return };
    reading.set("by", json!([by]));
    reading.set("across", across);
    if let Some(aggregate) = aggregates(said, sheet, &[]).first() {
        reading.set("function", aggregate["function"].clone());
        reading.offer("values", aggregate.get("column").cloned());
    }
}
