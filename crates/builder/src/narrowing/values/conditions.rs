//! Which rows of a table are meant.

use serde_json::{Value as Json, json};

use super::{Draft, Reading, Sheet, either};
use crate::ColumnKind;
use crate::narrowing::marks::{Class, Literal};
use crate::narrowing::pattern::pattern;
use crate::narrowing::said::{Hit, Said};

const OPPOSITES: [(&str, &str); 5] = [
    ("equals", "not_equals"),
    ("greater_than", "at_most"),
    ("less_than", "at_least"),
    ("contains", "not_contains"),
    ("is_empty", "is_not_empty"),
];

/// Conditions of which one has to hold. A row is kept if that is so for every such set.
type AnyOf = Vec<Json>;

pub fn conditions(reading: &mut Reading, said: &Said, sheet: &Sheet) {
    let found =
        said.each_clause(|clause| of_clause(clause, sheet)).into_iter().collect::<Option<Vec<_>>>();
    let found: Vec<AnyOf> = found.unwrap_or_default().concat();
    if found.is_empty() {
        return;
    }
    let mut sets: Vec<AnyOf> = Vec::new();
    let mut main = reading.main().clone();
    for draft in reading.drafts.drain(..) {
        let conditions =
            draft.arguments.get("conditions").and_then(Json::as_array).cloned().unwrap_or_default();
        match draft.arguments.get("must_match") == Some(&json!("any")) {
            true => sets.push(conditions),
            false => sets.extend(conditions.into_iter().map(|it| vec![it])),
        }
    }
    let (earlier, adds) = (sets.len(), said.has(pattern!(".*(<also>)")));
    for new in found {
        let is_alike =
            |old: &AnyOf| old[0]["column"] == new[0]["column"] && side(&old[0]) == side(&new[0]);
        match sets.iter().position(is_alike) {
            Some(place) if new[0]["operator"] == "equals" && (adds || place >= earlier) => {
                sets[place].extend(new)
            }
            Some(place) if place < earlier && side(&new[0]) != "not_equals" => sets[place] = new,
            _ => sets.push(new),
        }
    }
    sets.iter_mut().for_each(Vec::dedup);
    sets.dedup();
    let (single, several): (Vec<_>, Vec<_>) = sets.into_iter().partition(|set| set.len() == 1);
    let all = (!single.is_empty()).then(|| json!({ "conditions": single.concat() }));
    let any = several.into_iter().map(|set| json!({ "conditions": set, "must_match": "any" }));
    reading
        .drafts
        .extend(all.into_iter().chain(any).map(|arguments| Draft::new(&main.node, arguments)));
    main.arguments.retain(|input, _| input == "table");
    reading.main().arguments.extend(main.arguments);
}

/// Two conditions on one column and one side can't both be meant.
fn side(condition: &Json) -> &str {
    match condition["operator"].as_str().unwrap_or_default() {
        "greater_than" | "at_least" => "lower",
        "less_than" | "at_most" => "upper",
        other => other,
    }
}

/// `None` if the clause asks for something that conditions can't say.
fn of_clause(clause: &Said, sheet: &Sheet) -> Option<Vec<AnyOf>> {
    let mut found = [bounds(clause, sheet), texts(clause, sheet)].concat();
    let has_or = clause.has(pattern!("<mark> … (or|或者?) … <column>")) && found.len() > 1;
    if has_or {
        found = vec![found.concat()];
    }
    if found.is_empty() || !is_excluded(clause) {
        return Some(found);
    }
    let opposite = |condition: &Json| {
        let pairs = OPPOSITES.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]);
        let mut turned = condition.clone();
        turned["operator"] = pairs.into_iter().find(|it| condition["operator"] == it.0)?.1.into();
        Some(turned)
    };
    let turned: Vec<Json> = found.iter().flatten().map(opposite).collect::<Option<_>>()?;
    match &found[..] {
        [_] => Some(turned.into_iter().map(|it| vec![it]).collect()),
        _ => found.iter().all(|set| set.len() == 1).then(|| vec![turned]),
    }
}

/// Whether the rows that the clause describes are those to leave out.
fn is_excluded(clause: &Said) -> bool {
    let chore = clause.chore;
    let Some(place) = clause.clauses().next() else { return false };
    let excludes = pattern!(
        "<remove>|skip~|ignor~|exclud~|filter~ out|leav~ … out\
         |(not|[a-z]+n't|never) (count~|includ~|want|need|keep)|without the|except\
         |apart from|minus|weed out|nobody|no one|not worth|has to go|can go|.*(排除|不算|别算|不计\
         |不要([^动改变]|$)|不需要|不包括|除了|除去|除外|过滤掉|筛掉|忽略|刨[去掉除]\
         |不用(算|管|统计|要|列)|不能算|别列|不考虑)"
    );
    let keeps = pattern!("<only>|keep|filter (for|to)|.*(只|挑出|筛出|找出)");
    let hit = clause.hits(excludes).into_iter().next();
    let next =
        chore.clauses.get(place + 1).filter(|next| next.sentence == chore.clauses[place].sentence);
    let is_bare = |marked: &str| marked.chars().all(|it| chore.marks.get(it).is_none());
    let refers_back = pattern!("them|those|these|^(先|就|都|也|这些|一律|全)*(别|不|<remove>)");
    let drops_them = pattern!("<drop_them>");
    let is_told_after = next.is_some_and(|next| {
        is_bare(&next.marked) && excludes.is_in(&next.marked) && refers_back.is_in(&next.marked)
    });
    hit.is_some_and(|hit| !keeps.is_in(hit.before()))
        || (is_told_after && !clause.has(keeps))
        || chore.clauses[place + 1..].iter().take(2).any(|it| drops_them.is_in(&it.marked))
}

fn condition(column: &Json, operator: &str, value: &str) -> Json {
    json!({ "column": column, "operator": operator, "value": value })
}

/// The column that a value is about: the one right after it, or the nearest before, or any that fits.
fn column_for(hit: &Hit, clause: &Said, fitting: Vec<String>) -> Option<Json> {
    let chore = clause.chore;
    let fits = |mark: char| {
        chore.marks.get(mark).filter(|it| it.class.is_column() && fitting.contains(&it.value))
    };
    let right_after = hit.after().trim_start().chars().next().and_then(fits);
    let named = right_after
        .or_else(|| hit.text().chars().find_map(fits))
        .or_else(|| hit.before().chars().rev().find_map(fits));
    if let Some(column) = named.or_else(|| hit.after().chars().find_map(fits)) {
        return Some(json!(column.value));
    }
    let said: Vec<&Literal> =
        chore.clauses.iter().flat_map(|it| it.marked.chars()).filter_map(fits).collect();
    let mentioned: Vec<String> =
        fitting.iter().filter(|name| said.iter().any(|it| it.value == **name)).cloned().collect();
    either(if mentioned.is_empty() { fitting } else { mentioned })
}

fn bounds(clause: &Said, sheet: &Sheet) -> Vec<AnyOf> {
    let mut found = Vec::new();
    let strict = clause.has(pattern!("\\( (not includ~|exclusive|不含|不包[含括])"));
    let inclusive = clause.has(pattern!("\\( (includ~|inclusive|含|包[含括])"));
    let mut add = |hit: &Hit, capture: usize, operator: &str| {
        let Some(literal) = hit.literal(capture) else { return };
        let kind = if literal.class == Class::Date { ColumnKind::Date } else { ColumnKind::Number };
        let fitting = Some(sheet.names(kind))
            .filter(|it| !it.is_empty())
            .unwrap_or_else(|| sheet.names(ColumnKind::Text));
        let Some(column) = column_for(hit, clause, fitting) else { return };
        let operator = match operator {
            "at_least" if strict => "greater_than",
            "at_most" if strict => "less_than",
            "greater_than" if inclusive => "at_least",
            "less_than" if inclusive => "at_most",
            other => other,
        };
        // A day or a month reaches up to the start of the next.
        let (value, next) =
            (hit.take(capture), literal.more.first().filter(|_| kind == ColumnKind::Date));
        found.push(vec![match (operator, next) {
            ("greater_than", Some(next)) => condition(&column, "at_least", next),
            ("at_most", Some(next)) => condition(&column, "less_than", next),
            _ => condition(&column, operator, &value),
        }]);
    };
    let unspent = |pattern| clause.hits(pattern).into_iter().filter(|hit| !hit.is_spent());
    for hit in unspent(pattern!(
        "(between|from|在|从)? <money>? <bound> <unit>? (and|to|-|through|until|到|至\
         |和) <money>? <bound>"
    )) {
        if hit.text().contains("between") || !hit.text().contains("and") {
            add(&hit, 0, "at_least");
            add(&hit, 1, "at_most");
        }
    }
    let comparisons = [
        (
            "at_least",
            pattern!("(<at_least>) <money>? <bound>|<bound> <unit>? (\\([^)]*\\))? (<or_more>)"),
        ),
        (
            "at_most",
            pattern!(
                "(<at_most>|within) <money>? <bound>|<bound> <unit>? (\\([^)]*\\))? (<or_less>)"
            ),
        ),
        ("greater_than", pattern!("(<greater_than>) <money>? <bound>|<date> 之后")),
        ("less_than", pattern!("(<less_than>) <money>? <bound>|<date> [之以]前")),
    ];
    for (operator, pattern) in comparisons {
        unspent(pattern).for_each(|hit| add(&hit, 0, operator));
    }
    for hit in unspent(pattern!("<date>")) {
        add(&hit, 0, "at_least");
        add(&hit, 0, "at_most");
    }
    found
}

fn texts(clause: &Said, sheet: &Sheet) -> Vec<AnyOf> {
    let mut found: Vec<AnyOf> = Vec::new();
    let any_column = || sheet.columns.iter().map(|it| it.name.clone()).collect::<Vec<_>>();
    let is_turned = |hit: &Hit| pattern!("(not|[a-z]+n't|.*[不没]) $").is_in(hit.before());
    let parts = [
        (
            "starts_with",
            pattern!("(start~|begin~) with <word>|以 <word> 开头|(<quote>|<number>|<token>) 开头"),
        ),
        ("ends_with", pattern!("end~ (with|in) (an? )?<affix>|以 <affix> 结尾")),
        (
            "contains",
            pattern!(
                "(contain~|includ~|mention~|包含|含有|带有?|含|提到|里有\
                 |中有) (the word )?(<quote>|<cell>)|<column> [里中]? (contain~|includ~\
                 |mention~|包含|含有|带有?|提到|有) (the word )?<word>\
                 |(<quote>|<cell>) (anywhere |somewhere )?in (the|its|their) <column>\
                 |(with|has|have) <word> in (the|its|their) <column>"
            ),
        ),
    ];
    for (operator, pattern) in parts {
        for hit in clause.hits(pattern).iter().filter(|hit| !hit.is_spent()) {
            let Some(value) = (0..hit.captures())
                .find(|it| !hit.literal(*it).is_some_and(|it| it.class.is_column()))
            else {
                continue;
            };
            let is_value = hit.literal(value).is_some()
                || !pattern!("^(the|an?|it|only|and|nothing|.*[的重])").is_in(&hit.take(value));
            let operator =
                if operator == "contains" && is_turned(hit) { "not_contains" } else { operator };
            let column = column_for(hit, clause, any_column()).filter(|_| is_value);
            found.extend(column.map(|column| vec![condition(&column, operator, &hit.take(value))]));
        }
    }
    let emptiness = [
        (
            "is_not_empty",
            pattern!(
                "<column> … (is ?n[o']t|not|不为|不是|非) (<blank>|空)\
                 |(have|has|with|有|填了) (an?|any) <column> (<end>|in|to|into|and)\
                 |(填了|留了|有) <column> 的|(with|whose|has|have) (an?|the|their)? <column> (is )?filled"
            ),
        ),
        (
            "is_empty",
            pattern!(
                "<column> … <blank>|(<blank>|no|without|nothing (in|under|for)\
                 |(not|[a-z]+n't) (have|got|given?( us| me)?|left|provided|fill(ed)? in)\
                 |没有?|无|缺少?|没[填留写]) (an?|any|the|their)? <column>"
            ),
        ),
    ];
    if let Some((operator, hit)) = emptiness
        .into_iter()
        .find_map(|(operator, it)| Some((operator, clause.hits(it).into_iter().next()?)))
    {
        let describes = pattern!("(<path>|leave|keep|留) (the )?$").is_in(hit.before())
            && !pattern!("^(has|have|with|[a-z]+n't)").is_in(hit.text());
        let is_about_the_column = describes
            || (pattern!("^ (columns?|列)").is_in(hit.after()) && !hit.text().contains("nothing"));
        found.extend(
            (!is_about_the_column)
                .then(|| vec![json!({ "column": hit.take(0), "operator": operator })]),
        );
    }
    let unequal = pattern!(
        "(<isnt>|non-?|no longer|.*(不是|不为|不等于|非|不在|没))( (an?|the|in|from|yet\
         |marked|been))* $"
    );
    let mut was_unequal = false;
    for hit in clause.hits(pattern!("<cell>")).iter().filter(|hit| !hit.is_spent()) {
        let Some(column) =
            hit.literal(0).and_then(|cell| column_for(hit, clause, cell.more.clone()))
        else {
            continue;
        };
        was_unequal = unequal.is_in(hit.before())
            || (was_unequal && pattern!("<cell> (,|、|or|nor|and|和|或者?) $").is_in(hit.before()));
        let new =
            condition(&column, if was_unequal { "not_equals" } else { "equals" }, &hit.take(0));
        match found
            .iter_mut()
            .find(|set| set[0]["column"] == column && set[0]["operator"] == "equals")
        {
            Some(set) if !was_unequal => set.push(new),
            _ => found.push(vec![new]),
        }
    }
    for hit in clause.hits(pattern!("<number> in the <numeric>")).iter().filter(|it| !it.is_spent())
    {
        found.push(vec![condition(&json!(hit.take(1)), "equals", &hit.take(0))]);
    }
    // A value that isn't among the few that were seen.
    let stated = pattern!(
        "<column> (column )?(<isnt>|is|=|==|equals|of|是|为|等于) (exactly )?(<quote>\
         |<number>)|(where|whose|只留|只要|保留|筛选出?|挑出\
         |把) (the )?<column> (<isnt>|is|=|是|为) <word>"
    );
    for hit in clause.hits(stated).iter().filter(|hit| !hit.is_spent()) {
        let column = json!(hit.take(0));
        if found.iter().flatten().all(|it| it["column"] != column)
            && !pattern!(
                ".*(<compared>|<blank>|<greater_than>|<less_than>|between|at (least|most))"
            )
            .is_in(&format!("{}{}", hit.text(), hit.after()))
        {
            let operator =
                if pattern!(".*(<isnt>)").is_in(hit.text()) { "not_equals" } else { "equals" };
            let value = hit.take(1);
            if !pattern!("^(in|on|an?|the|also|still|already)$").is_in(&value) {
                found.push(vec![condition(&column, operator, &value)]);
            }
        }
    }
    found
}
