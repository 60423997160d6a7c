//! The table operations whose values are mostly names of columns.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value as Json, json};

use super::{Draft, Reading, Sheet, either};
use crate::ColumnKind;
use crate::literals::regex;
use crate::narrowing::marks::Class;
use crate::narrowing::pattern::{Pattern, pattern};
use crate::narrowing::phrasebook::phrasebook;
use crate::narrowing::said::{Hit, Said};

fn named(said: &Said, pattern: &Pattern) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for name in said.hits(pattern).iter().flat_map(|hit| hit.take_columns()) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    names
}

/// The columns in the words that ask for the operation.
fn cued(reading: &Reading, said: &Said) -> Vec<String> {
    let lists =
        reading.operation.sure.iter().flat_map(|cue| said.hits(cue)).flat_map(|hit| hit.clauses());
    let clauses: std::collections::BTreeSet<usize> = lists.collect();
    let mut lists = said.hits(pattern!("<columns>"));
    lists.retain(|hit| hit.clauses().any(|it| clauses.contains(&it)));
    lists
        .iter()
        .min_by_key(|hit| std::cmp::Reverse(hit.literals().count()))
        .map(|hit| hit.take_columns())
        .unwrap_or_default()
}

fn some(names: Vec<String>) -> Option<Vec<String>> {
    Some(names).filter(|it| !it.is_empty())
}

/// The headings that the user lists for a table that is to be made.
pub fn new_names(said: &Said) -> Vec<String> {
    let lists = pattern!(
        "(columns|headers?|headings|headed) (are|called|named|should be|:|,)* \
         (<heading> , (and )?)*<heading> (,|and|, and) <heading>( [a-z_]+ <end>)?\
         |<path> (with|as|\\() (<heading> , )*<heading> (,|、|and) <heading> (<end>|\\))\
         |([两二三四五]列|<number> 列|列名?\
         |表头)(分别|依次)?[就是为叫用:,]+([^,]+、[^,]+|[^,]+([,、和][^,]{1,8})*)\
         |(只要|就要?|包含|有|要)[^,]+([两二三四五]|<number>)[列个]"
    );
    // Columns that follow a source's name describe the source.
    let is_of_a_source = |hit: &Hit| {
        let first = hit.literal(0).filter(|it| it.class == Class::Path);
        first.is_some_and(|path| said.chore.targets.iter().all(|it| it.path != path.value))
    };
    let Some(hit) = said.hits(lists).into_iter().find(|it| !it.is_negated() && !is_of_a_source(it))
    else {
        return Vec::new();
    };
    let lead_in = pattern!(
        "^((columns|headers?|headings|headed) (are|called|named|should be|:|,)*\
         |([两二三四五]列|<number> 列|列名?|表头)(分别|依次)?[就是为叫用:,]+|只要|就要?\
         |包含|有|要|<path> (with|as|\\())"
    );
    let ending = pattern!("这?([两二三四五]|<number>)[列个]$");
    let text = hit.cased();
    let start = lead_in.regex().find(hit.text()).map_or(0, |it| it.end());
    let end = ending.regex().find(hit.text()).map_or(text.len(), |it| it.start()).max(start);
    let (mut names, marks) = (Vec::new(), &said.chore.marks);
    static ASIDE: LazyLock<Regex> = LazyLock::new(|| regex(r" ?\([^)]*\)"));
    for piece in ASIDE
        .replace_all(&text[start..end], "")
        .split([',', '、', '和', '与'])
        .flat_map(|it| it.split(" and "))
        .map(|it| it.trim().trim_start_matches("and ").trim_end_matches(')'))
    {
        said.spend(piece.chars());
        let literals: Vec<_> = piece.chars().filter_map(|it| marks.get(it)).collect();
        let is_all_quoted = literals.len() == piece.chars().count()
            && literals.iter().all(|it| it.written.len() > it.value.len());
        if is_all_quoted || (literals.len() == 1 && piece.chars().count() == 1) {
            names.extend(literals.iter().map(|it| it.value.clone()));
        } else if !piece.is_empty() {
            names.push(
                piece
                    .chars()
                    .map(|it| marks.get(it).map_or(it.to_string(), |it| it.written.clone()))
                    .collect(),
            );
        }
    }
    let is_prose = |name: &String| {
        pattern!(
            "^(but|though|in|as|the same|to|from|with|only|please|thanks|thx|it|too|.*[存写放]到.*)"
        )
        .is_in(name)
    };
    names.truncate(names.iter().position(is_prose).unwrap_or(names.len()));
    if names.len() > 1 { names } else { Vec::new() }
}

pub fn kept(reading: &mut Reading, said: &Said, _: &Sheet) {
    let (mut new, earlier) = (cued(reading, said), reading.list("columns"));
    new.dedup();
    if new.is_empty() && !earlier.is_empty() {
        new = named(said, pattern!("<column>"));
    }
    let is_whole_list = new.len() > 1 || said.has(pattern!(".*(<only>)"));
    if is_whole_list && (earlier.is_empty() || !said.has(pattern!(".*(<also>)"))) {
        reading.offer("columns", some(new));
    } else if !earlier.is_empty() {
        let new = new.into_iter().map(Json::from).filter(|it| !earlier.contains(it));
        reading.set("columns", earlier.iter().cloned().chain(new).collect::<Json>());
    }
}

pub fn dropped(reading: &mut Reading, said: &Said, _: &Sheet) {
    let (mut columns, earlier) = (Vec::new(), reading.list("columns"));
    for cue in &reading.operation.sure {
        columns.extend(
            named(said, cue)
                .into_iter()
                .map(Json::from)
                .filter(|it| !columns.contains(it) && !earlier.contains(it))
                .collect::<Vec<_>>(),
        );
    }
    reading.offer("columns", Some([earlier, columns].concat()).filter(|it| !it.is_empty()));
}

pub fn renamed(reading: &mut Reading, said: &Said, _: &Sheet) {
    let pair = pattern!(
        "<column> (column|列|这一?列)? (should be called|改名[为成叫]?|重命名[为成]\
         |<becomes>) <word>|call (the )?<column> column <word>"
    );
    let pairs = said.hits(pair).into_iter().filter(|hit| !hit.is(1, Class::Path));
    let pairs: Vec<Json> =
        pairs.map(|hit| json!({ "column": hit.take(0), "name": hit.take(1) })).collect();
    let mut all = reading.list("columns");
    all.retain(|old| pairs.iter().all(|new| new["column"] != old["column"]));
    reading.offer("columns", Some([all, pairs].concat()).filter(|it| !it.is_empty()));
}

pub fn dedupe(reading: &mut Reading, said: &Said, sheet: &Sheet) {
    let by = pattern!(
        "(per|each|every|same|by|on|duplicate~|repeat~|unique|no|按照?|根据|同一?个?|每个\
         |相同的?|重复的?) (the )?<columns>\
         |<columns> … (相同|一样|重复|去重|is the same|matches|appears?|only once)"
    );
    // Rows that differ only in columns that are left out would repeat in the result.
    let shown = || {
        let (whole, cues) = (said.chore.whole(), &phrasebook().known("select table").sure);
        cues.iter().find_map(|cue| some(named(&whole, cue)))
    };
    let columns = some(named(said, by)).or_else(|| shown().filter(|_| !reading.has("columns")));
    reading.offer("columns", columns);
    let by_date = said.find(pattern!("latest|newest|most recent|最新|最近"));
    if let (Some(_), [date]) = (by_date, &sheet.names(ColumnKind::Date)[..]) {
        reading.drafts.retain(|it| it.node != "table.sort");
        reading.drafts.insert(0, Draft::new("table.sort", json!({ "column": date })));
    }
}

pub fn split(reading: &mut Reading, said: &Said, _: &Sheet) {
    reading
        .offer("column", named(said, pattern!("(<per>|一个) (the )?<column>")).into_iter().next());
}

pub fn listed(reading: &mut Reading, said: &Said, sheet: &Sheet) {
    let whole = said.chore.whole();
    let is_listed = |hit: &Hit| {
        !pattern!("^ (column )?(<is>|<isnt>|<compared>)").is_in(hit.after())
            && !pattern!("(by|per|按) $").is_in(hit.before())
    };
    let mut names: Vec<String> = whole
        .hits(pattern!("<column>"))
        .iter()
        .filter(|it| is_listed(it))
        .map(|hit| hit.take(0))
        .collect();
    names.sort();
    names.dedup();
    reading.offer("column", either(some(names).unwrap_or_else(|| sheet.names(ColumnKind::Text))));
}

pub fn fill(reading: &mut Reading, said: &Said, _: &Sheet) {
    reading.offer("columns", some(named(said, pattern!("<column>"))));
    let value = pattern!(
        "(with|to|as|put|write|be|say|get|becomes?|[填补写][上成为]?|改成\
         |[算当]作?) (an? |the word )?(<quote>|<number>|<cell>)\
         |(with|put|write|say|[填补写][上成为]) <word> (<end>|in |instead|there)"
    );
    if !said.has(pattern!("above|previous|fill~ down|.*(上一|上面|向下)")) {
        reading.offer("value", said.take(value));
    }
}

pub fn format(reading: &mut Reading, said: &Said, sheet: &Sheet) {
    let places = said
        .take(pattern!("<number> (decimals?|dp|位小数)"))
        .and_then(|it| it.parse::<usize>().ok());
    let written = said.find(pattern!("<sample_date>")).and_then(|hit| hit.literal(0)).map(|date| {
        let parts = date.value.split('-').zip(["YYYY", "MM", "DD"]);
        parts.fold(date.written.clone(), |text, (digits, letters)| {
            let short = (digits.trim_start_matches('0'), &letters[1..]);
            if text.contains(digits) {
                text.replacen(digits, letters, 1)
            } else {
                text.replacen(short.0, short.1, 1)
            }
        })
    });
    let spelled = said
        .hits(pattern!("(yyyy|dd|mm)([-/.](yyyy|dd|mm))+"))
        .last()
        .map(|hit| hit.text().to_uppercase());
    let (kind, fitting, pattern) = match (spelled.or(written), places) {
        (Some(pattern), _) => ("date", ColumnKind::Date, pattern),
        (None, None | Some(0)) => ("number", ColumnKind::Number, "0".to_owned()),
        (None, Some(places)) => {
            ("number", ColumnKind::Number, format!("0.{}", "0".repeat(places.min(10))))
        }
    };
    // A column that is worked out is rounded there.
    if kind == "number"
        && said.chore.whole().has(pattern!("(add|new|extra) … column|.*[加增添]一?[列个]"))
    {
        return;
    }
    let of_kind = sheet.names(fitting);
    let mentioned = named(said, pattern!("<column>"));
    let likely = some(mentioned.iter().filter(|it| of_kind.contains(it)).cloned().collect());
    let column = either(
        likely
            .or(some(of_kind).filter(|_| kind == "date" || sheet.derived.is_none()))
            .unwrap_or(mentioned),
    );
    if let Some(column) =
        sheet.derived.as_ref().filter(|_| kind == "number").map(|it| json!(it.0)).or(column)
    {
        reading
            .repeat("column", vec![json!({ "column": column, "kind": kind, "pattern": pattern })]);
    }
}

pub fn split_column(reading: &mut Reading, said: &Said, _: &Sheet) {
    reading.offer("column", said.take(pattern!("<column>")));
    let separators = [
        (" ", pattern!("space|.*空格")),
        (",", pattern!("comma|.*逗号")),
        ("-", pattern!("dash|hyphen|.*横")),
        ("/", pattern!("slash|.*斜")),
    ];
    reading.offer("separator", separators.into_iter().find(|it| said.has(it.1)).map(|it| it.0));
    let pair = said
        .find(pattern!("(into|[成为]) <word> (and|和|、) <word>"))
        .map(|hit| vec![hit.take(0), hit.take(1).replace("两列", "")]);
    reading.offer("names", some(new_names(said)).or(pair));
}
