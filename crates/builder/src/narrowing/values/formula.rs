//! A new column that is worked out from others.

use serde_json::json;
use tenon_workflow::Label;

use super::{Reading, Sheet};
use crate::narrowing::cases;
use crate::narrowing::marks::{Class, Literal};
use crate::narrowing::pattern::pattern;
use crate::narrowing::said::{Hit, Said};

pub fn formula(reading: &mut Reading, said: &Said, _: &Sheet) {
    let (expression, changed) = match scaled(said).or_else(|| recased(said)) {
        Some((expression, column)) => (Some(expression), Some(column)),
        None => (spelled_out(said).or_else(|| infix(said)).or_else(|| total(said)), None),
    };
    let Some(expression) = expression else { return };
    let expression = match said.take(pattern!("<number> (decimals?|dp|位小数)")) {
        Some(places) => format!("({expression}) | round({places})"),
        None if said.has(pattern!("whole number|nearest (whole|integer)|.*(取整|保留整数)")) =>
        {
            format!("({expression}) | round")
        }
        None => expression,
    };
    let in_place = changed.filter(|_| {
        !said.has(pattern!("column|.*列"))
            || said.has(pattern!("(the )?<column> column|<column> [这那]?一?列"))
    });
    let (earlier, usual) =
        (reading.main().arguments.get("name").cloned(), Label::new("result", "结果"));
    let name = added_column(said)
        .or(in_place)
        .map(|it| json!(it))
        .or(earlier)
        .unwrap_or(json!(usual.get(said.chore.language)));
    reading.repeat("name", vec![json!({ "name": name, "expression": expression })]);
}

/// "Pass if score is at least 70, otherwise fail."
pub fn labels(reading: &mut Reading, said: &Said, _: &Sheet) {
    let whole = said.chore.whole();
    let read = || {
        let name = added_column(&whole)?;
        let is_other = |it: &&Literal| it.class == Class::Numeric && it.value != name;
        let test = said.find(pattern!("<numeric> … <compared>"))?;
        let column = operand(test.literals().filter(|it| is_other(it)).last()?);
        let bound = test.take(test.captures() - 1);
        let first = said.find(pattern!(
            "(^|,|:|says?|with|put|write) <word> (if|when|where|for)\
             |<compared> … ,? (then )?(put|write|says?|is|gets?|[写填标是为算][上成为]?) <word>"
        ))?;
        let second = said.find(pattern!(
            "(otherwise|else|if not|anything (lower|less|higher|below|else)|the rest) ,? (is|get|put|write|say|it's|it is)? <word>\
             |(否则|不然|其[他它余]的?)[都就]?([写填标是为算][上成为]?)? <word>\
             |<word> (otherwise|if not|for the rest)"
        ))?;
        let [yes, no] = [first, second].map(|hit| {
            let (last, text) = (hit.captures() - 1, hit.take(hit.captures() - 1));
            if hit.is(last, Class::Number) { text } else { json!(text).to_string() }
        });
        let sign = cases::sign(&test);
        Some(
            json!({ "name": name, "expression": format!("{yes} if {column} {sign} {bound} else {no}") }),
        )
    };
    reading.repeat("name", read().into_iter().collect());
}

/// "Add a total column" adds up the columns that are named.
fn total(said: &Said) -> Option<String> {
    let name = added_column(said).filter(|it| pattern!("^(<sum>)").is_in(it))?;
    let whole = said.chore.whole();
    let named = whole.hits(pattern!("<numeric>"));
    let mut parts: Vec<String> =
        named.iter().flat_map(Hit::literals).filter(|it| it.value != name).map(operand).collect();
    parts.dedup();
    let is_plain = !whole.has(pattern!("per|each|times|price|.*(每|各|乘|单价)"));
    (parts.len() > 2 && is_plain).then(|| parts.join(" + "))
}

/// The name of a column that is to be added.
pub fn added_column(said: &Said) -> Option<String> {
    let called = pattern!(
        "columns? … (called|named|headed) <word>\
         |call (it|the (new )?column|that) <word>\
         |(列名[叫为是用:]?|列[^,]*(叫做?|名为)) <word>"
    );
    let placed = pattern!(
        "(an?|new|extra) <word> column|(add|new) (an? )?column <word>\
         |(an?|more) column ,? <token> (,|\\(|=)\
         |[加增添来][一上个列]+ (<quote>|<numeric> 这一?列)|[加增添]一?个 <words> 列\
         |[加增添]上?一列 <words> (=|,|\\(|等于|是|$)|(add|with) <word> (=|as)|^<word> =\
         |(就是|得到|算出) <quote>"
    );
    let is_name = |name: &String| {
        !pattern!(
            "^(new|extra|another|to|the|one|more|single|last|final|it|that|with|which|for\
             |called|named|(say|show|tell|giv|hold|contain)ing|same|first|second|third|[0-9]+|.*[算计].*)$"
        )
        .is_in(name)
            && !name.is_empty()
    };
    [called, placed]
        .into_iter()
        .flat_map(|it| said.hits(it))
        .filter(|hit| !hit.is(0, Class::Path))
        .map(|hit| hit.take(0))
        .find(is_name)
}

fn operand(literal: &Literal) -> String {
    let is_a_name = literal.value.chars().all(|c| c.is_alphanumeric() || c == '_')
        && !literal.value.starts_with(|c: char| c.is_ascii_digit());
    if literal.class == Class::Number || is_a_name {
        literal.value.clone()
    } else {
        format!("row[{}]", json!(literal.value))
    }
}

fn operands(hit: &Hit) -> Vec<String> {
    (0..hit.captures()).for_each(|capture| drop(hit.take(capture)));
    hit.literals().map(operand).collect()
}

/// "Emails in lower case", with that column.
fn recased(said: &Said) -> Option<(String, String)> {
    let hit = said.find(pattern!("<recased>"))?;
    let column = hit.literals().find(|it| it.class == Class::Text)?;
    let filter = if pattern!("lower~|小写").is_in(hit.text()) { "lower" } else { "upper" };
    Some((format!("({} or '') | {filter}", operand(column)), column.value.clone()))
}

/// "Raise price by 10%", with the column that is raised.
fn scaled(said: &Said) -> Option<(String, String)> {
    let changes = [
        (
            1.0,
            pattern!(
                "(increase|raise|bump|mark|put) … <numeric> … (by|up) <number> %\
                 |<numeric> … (up|plus|涨价?|上[调涨浮]|提高|增加|加上?) (by)? <number> %\
                 |add <number> % … to … <numeric>"
            ),
        ),
        (
            -1.0,
            pattern!(
                "(decrease|lower|reduce|cut|discount) … <numeric> … by <number> %\
                 |<numeric> … (down|minus|less|降价?|下[调降]|降低|减少?) (by)? <number> %\
                 |<number> % (off|discount) … <numeric>"
            ),
        ),
    ];
    let discount = said.find(pattern!("<numeric> … [打的] <number> 折")).map(|hit| (0.0, hit));
    let (sign, hit) =
        changes.into_iter().find_map(|(sign, it)| Some((sign, said.find(it)?))).or(discount)?;
    operands(&hit);
    let (column, number) = (
        hit.literals().find(|it| it.class == Class::Numeric)?,
        hit.literals().find(|it| it.class == Class::Number)?,
    );
    let number: f64 = number.value.parse().ok()?;
    let percent = if sign != 0.0 {
        100.0 + sign * number
    } else if number < 10.0 {
        number * 10.0
    } else {
        number
    };
    Some((format!("{} * {percent} / 100", operand(column)), column.value.clone()))
}

fn spelled_out(said: &Said) -> Option<String> {
    let joined = |hit: &Hit, sign: &str| {
        Some(operands(hit)).filter(|it| it.len() > 1).map(|it| it.join(sign))
    };
    let is_numeric =
        |hit: &Hit| hit.literals().all(|it| matches!(it.class, Class::Numeric | Class::Number));
    let ways = [
        (
            " * ",
            pattern!(
                "multipl~ (the )?<numeric> (by|and|with) (the )?(<numeric>|<number>)\
                 |product of <columns>|<columns> (相乘|的乘积)"
            ),
        ),
        (" / ", pattern!("divid~ (the )?<numeric> by (the )?(<numeric>|<number>)")),
        (" - ", pattern!("difference (between|of) <columns>|<columns> (的差|之差|相减)")),
        (
            " + ",
            pattern!(
                "(sum of|total of|add~( up| together)?) (the )?<columns>\
                 |<columns> [^,]{0,4}(相加|之和|的和|加起来|加在一起|的总[和分]|added)"
            ),
        ),
    ];
    let is_by_group = said.chore.whole().has(pattern!("(per|for each|by|按|每个|各) <column>"));
    for (sign, pattern) in ways {
        let hit =
            said.find(pattern).filter(|hit| is_numeric(hit) && !(is_by_group && sign == " + "));
        if let Some(expression) = hit.and_then(|hit| joined(&hit, sign)) {
            return Some(expression);
        }
    }
    if let Some(hit) =
        said.find(pattern!("subtract~ (the )?(<numeric>|<number>) from (the )?<numeric>"))
    {
        return Some(operands(&hit).into_iter().rev().collect::<Vec<_>>().join(" - "));
    }
    if let Some(hit) = said
        .find(pattern!("(average|mean) of (the )?<columns>|<columns> [^,]{0,4}平均"))
        .filter(|hit| is_numeric(hit) && !is_by_group)
    {
        return joined(&hit, " + ").map(|sum| format!("({sum}) / {}", hit.literals().count()));
    }
    if let Some(hit) = said.find(pattern!("<number> % of (the )?<numeric>|<numeric> 的 <number> %"))
    {
        return joined(&hit, " * ").map(|product| product + " / 100");
    }
    let texts = said.find(pattern!(
        "<column> (and|\\+|和|与|加|followed by|then|, a space,? (and\
         |then)?) (the )?<column>"
    ))?;
    let is_joining = said.has(pattern!("full~|combin~|join~|a space|.*(拼|连在|合成一列)"))
        && said.has(pattern!("column|.*列"));
    let gap = if said.has(pattern!("space|.*空格"))
        || said.chore.language == tenon_workflow::Language::En
    {
        " ~ \" \" ~ "
    } else {
        " ~ "
    };
    Some(texts)
        .filter(|hit| is_joining && hit.literals().all(|it| it.class == Class::Text))
        .and_then(|hit| joined(&hit, gap))
}

/// `price times quantity minus discount`.
fn infix(said: &Said) -> Option<String> {
    let run = pattern!(
        "\\(? (<numeric>|<number>) %? \\)?(,? (x|\\*|times|multiplied by|乘[以上]?|/|÷\
         |divided by|除以|\\+|plus|再?加上?|-|minus|less\
         |再?减[去掉]?) (the )?\\(? (<numeric>|<number>) %? \\)?)+"
    );
    let hit = said
        .hits(run)
        .into_iter()
        .find(|hit| hit.literals().any(|it| it.class == Class::Numeric))?;
    let (mut expression, mut word) = (String::new(), String::new());
    for next in hit.text().chars() {
        let Some(literal) = said.chore.marks.get(next) else {
            match next {
                '(' | ')' => {
                    expression += &(sign(&std::mem::take(&mut word)).to_owned() + &next.to_string())
                }
                '%' => expression += " / 100",
                _ => word.push(next),
            }
            continue;
        };
        said.spend([next]);
        expression += &(sign(&std::mem::take(&mut word)).to_owned() + &operand(literal));
    }
    let is_balanced = expression.matches('(').count() == expression.matches(')').count();
    Some(if is_balanced { expression } else { expression.replace(['(', ')'], "") })
}

fn sign(words: &str) -> &'static str {
    let signs = [
        (" * ", pattern!("x|\\*|times|multiplied|乘")),
        (" / ", pattern!("/|÷|divided|除")),
        (" + ", pattern!("\\+|plus|加")),
        (" - ", pattern!("-|minus|less|减")),
    ];
    signs.into_iter().find(|(_, word)| word.is_in(words)).map_or("", |it| it.0)
}
