//! Putting tables together, and holding one column against another.

use serde_json::json;
use tenon_workflow::Label;

use super::{Draft, Reading, Sheet, either};
use crate::literals::extension;
use crate::narrowing::chore::Place;
use crate::narrowing::pattern::pattern;
use crate::narrowing::said::Said;

pub fn join(reading: &mut Reading, said: &Said, _: &Sheet) {
    let ([first, second], whole) = (&said.chore.sources[..], said.chore.whole()) else { return };
    let names =
        |place: &Place| place.sighting.columns.iter().map(|it| it.name.clone()).collect::<Vec<_>>();
    let mentioned: Vec<String> =
        whole.hits(pattern!("<column>")).iter().map(|hit| hit.take(0)).collect();
    let only_in = |a: &Place, b: &Place| -> Vec<String> {
        names(a).into_iter().filter(|it| mentioned.contains(it) && !names(b).contains(it)).collect()
    };
    let absent = whole.hits(pattern!(
        "(not|[a-z]+n't|never|no|missing) … (in|on|from) … <path>\
         |(不在|没在|没有?出现在) <path>|<path> [里中]?(没有|找不到)(的|,|$)"
    ));
    let keeps_all = whole.has(pattern!("<blank>|.*(留空|空着)"));
    let lacking = absent.first().map(|hit| hit.take(0)).filter(|_| !keeps_all);
    let lends = whole
        .find(pattern!("(from|in|using|against|with) <path>|(从|到|去|根据|对照|按照?|用) <path>"))
        .map(|hit| hit.take(0));
    let is_swapped = match &lacking {
        Some(path) => *path == first.path,
        None if names(first).len() == 1 || names(second).len() == 1 => names(first).len() == 1,
        None if only_in(second, first).is_empty() != only_in(first, second).is_empty() => {
            only_in(second, first).is_empty()
        }
        None => {
            lends.is_some_and(|it| it == first.path)
                && !only_in(first, second).is_empty()
                && whole.has(pattern!("(to|onto) <path>|.*(到|给) <path>"))
        }
    };
    let (main, other) = if is_swapped { (second, first) } else { (first, second) };
    let shared: Vec<String> =
        names(main).into_iter().filter(|it| names(other).contains(it)).collect();
    let likely: Vec<String> = shared.iter().filter(|it| mentioned.contains(it)).cloned().collect();
    match either(if likely.is_empty() { shared } else { likely }) {
        Some(key) => reading.set("on", json!([key])),
        // The key has another name in each table, and the same values.
        None => {
            let pairs = main
                .sighting
                .columns
                .iter()
                .flat_map(|a| other.sighting.columns.iter().map(move |b| (a, b)));
            let overlap = |(a, b): &(&crate::ColumnSample, &crate::ColumnSample)| {
                a.values.iter().filter(|it| b.values.contains(it)).count()
            };
            let Some((own, theirs)) = pairs.max_by_key(overlap).filter(|pair| overlap(pair) > 0)
            else {
                return;
            };
            reading.set("on", json!([own.name]));
            reading.set("other_on", json!([theirs.name]));
        }
    }
    reading.set("table", main.path.as_str());
    reading.set("other", other.path.as_str());
    reading.offer(
        "ignore_case",
        whole
            .has(pattern!(
                "(ignor~|regardless of|whatever) … (case|capital~)|case-? ?insensitive~|.*不区?分大小写"
            ))
            .then_some(true),
    );
    let keys = reading.list("other_on");
    let brought: Vec<String> =
        only_in(other, main).into_iter().filter(|it| !keys.contains(&json!(it))).collect();
    if lacking.is_some()
        || (brought.is_empty()
            && whole.has(pattern!("(has|have|did|does)(n't| not)|never|the (others|rest)|.*(还没|没有?来|未|剩下|其余)")))
    {
        reading.set("kind", "anti");
    } else {
        // A table with nothing but the key can only say which rows are meant.
        let is_a_list = other.sighting.columns.len() == 1;
        let is_in_both = is_a_list || whole.has(pattern!("(in|on) both|.*都(有|在|出现)"));
        reading.offer("kind", is_in_both.then_some("inner"));
        reading.offer("bring", Some(brought).filter(|it| !it.is_empty()));
    }
}

/// The rows in which one number is above or below another.
pub fn comparison(reading: &mut Reading, said: &Said, _: &Sheet) {
    let Some(hit) = said.find(pattern!("<column_to_column>")) else { return };
    let signs = [
        (">=", pattern!("<at_least>")),
        ("<=", pattern!("<at_most>")),
        ("<", pattern!("<less_than>|[少低小]$")),
    ];
    let sign = signs.into_iter().find(|it| it.1.is_in(hit.text())).map_or(">", |it| it.0);
    let [left, right] = [0, 1].map(|it| hit.take(it).replace('"', "\"\""));
    let removes = said.has(pattern!("<remove>"));
    let test = format!("\"{left}\" {sign} \"{right}\"");
    let test = if removes { format!("({test}) IS NOT TRUE") } else { test };
    reading.set("sql", format!("SELECT * FROM t WHERE {test}"));
}

/// The column that says which file a stacked row is from.
pub fn origin(reading: &mut Reading, said: &Said, _: &Sheet) {
    let whole = said.chore.whole();
    let names_files = reading.operation.claims.first().is_some_and(|it| whole.has(it));
    if names_files && whole.has(pattern!("column|.*列")) {
        let named = whole.find(pattern!(
            "(called|named|叫做?|列名为?) <word>|an? <word> column\
             |[加增添多]一?列叫? <word>|[加增添]一?个 <quote>"
        ));
        let is_a_file = |name: &String| extension(name).is_some() || name.contains("文件");
        let name = named.map(|hit| hit.take(0)).filter(|it| !is_a_file(it));
        said.spend(whole.spent());
        let usual = Label::new("source", "来源");
        let name = name
            .filter(|it| it != "new" && it != "extra")
            .unwrap_or_else(|| usual.get(said.chore.language).to_owned());
        reading.set("source_column", name.as_str());
        reading.drafts.retain(|draft| draft.node != "table.replace");
        let ending = said.chore.folder().and_then(|it| it.sighting.extensions.first());
        if let Some(ending) = ending.filter(|_| whole.has(pattern!("<no_extension>"))) {
            let removal = json!({ "columns": [name], "find": format!(".{ending}"), "with": "" });
            reading.drafts.push(Draft::new("table.replace", removal));
        }
    }
}
