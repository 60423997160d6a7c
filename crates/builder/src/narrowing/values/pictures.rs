//! Places on a picture.

use serde_json::{Value as Json, json};

use super::{Reading, Sheet};
use crate::literals::places_of;
use crate::narrowing::pattern::pattern;
use crate::narrowing::said::{Hit, Said};

/// A place on a picture, and a color.
pub fn position(reading: &mut Reading, said: &Said, _: &Sheet) {
    let sides = [
        ("top", pattern!("top|upper|.*([左右]上|[顶上](部|边|方|面))")),
        ("bottom", pattern!("bottom|lower|.*([左右]下|[底下](部|边|方|面))")),
        ("left", pattern!("left|.*左")),
        ("right", pattern!("right|.*右")),
    ];
    let named: Vec<&str> = sides.iter().filter(|(_, side)| said.has(side)).map(|it| it.0).collect();
    let place = if named.is_empty()
        && said.has(pattern!("cent(er|re)~|middle|.*(中间|中心|居中|正中|中央)"))
    {
        "center".to_owned()
    } else {
        named.join("_")
    };
    let is_option = |input: &&str| {
        reading.form.input(input).is_some_and(|field| field.coerce(&json!(place)).is_ok())
    };
    if let Some(input) = ["anchor", "position"]
        .into_iter()
        .find(is_option)
        .filter(|_| !reading.has("x") && !place.is_empty())
    {
        reading.set(input, place);
    }
    const COLORS: [(&str, &str); 7] = [
        ("white", "白"),
        ("black", "黑"),
        ("red", "红"),
        ("blue", "蓝"),
        ("green", "绿"),
        ("yellow", "黄"),
        ("gray", "灰"),
    ];
    let words: String =
        said.hits(pattern!(".+")).iter().map(Hit::text).collect::<String>().replace("grey", "gray");
    let color = COLORS
        .into_iter()
        .find(|(en, zh)| places_of(&words, en).next().is_some() || words.contains(zh));
    if let Some(input) =
        ["color", "background"].into_iter().find(|it| reading.form.input(it).is_some())
    {
        reading.offer(input, color.map(|it| it.0));
    }
}

/// "The left half".
pub fn half(reading: &mut Reading, said: &Said, _: &Sheet) {
    let halves = [
        ("left", pattern!("left(-hand)? half|左[^,]{0,3}半")),
        ("right", pattern!("right(-hand)? half|右[^,]{0,3}半")),
        ("top", pattern!("(top|upper) half|上[^,]{0,3}半")),
        ("bottom", pattern!("(bottom|lower) half|下[^,]{0,3}半")),
    ];
    let Some(place) = halves.iter().position(|it| said.has(it.1)) else { return };
    let is_removed = said.has(pattern!("<remove>|(cut|crop|chop) off|.*([切裁剪]掉|不要)"));
    reading.set("anchor", halves[place ^ usize::from(is_removed)].0);
    for (size, is_halved) in [("width", place < 2), ("height", place >= 2)] {
        let formula = format!("image.{size}{}", if is_halved { " // 2" } else { "" });
        reading.set(size, json!({ "expression": formula }));
    }
}

/// "20 pixels off the top", as the box that is left.
pub fn edges(reading: &mut Reading, said: &Said, _: &Sheet) {
    let sides = [
        pattern!("left|both sides|.*(左|两侧)"),
        pattern!("top|.*(上|顶)"),
        pattern!("right|both sides|.*(右|两侧)"),
        pattern!("bottom|.*(下|底)"),
    ];
    let arguments = &reading.main().arguments;
    let offset = |input: &str| arguments.get(input).and_then(Json::as_u64).unwrap_or(0);
    let loss = |input: &str| {
        let formula = arguments.get(input).and_then(|it| it["expression"].as_str());
        formula.and_then(|it| it.rsplit(' ').next()?.parse().ok()).unwrap_or(0u64)
    };
    let far = |size, near| loss(size).saturating_sub(offset(near));
    let mut cuts = [offset("x"), offset("y"), far("width", "x"), far("height", "y")];
    said.each_clause(|clause| {
        let numbers =
            clause.hits(pattern!("<number> (<px>|off)|(top|bottom|left|right)(most)? <number>"));
        let is_all_round = clause.has(pattern!(
            "(all|every|each) … (sides?|edges?|round)|around|.*(四[边周面]|每条?边)"
        ));
        let Some(pixels) = numbers
            .first()
            .filter(|_| numbers.len() == 1)
            .and_then(|hit| hit.take(0).parse::<u64>().ok())
        else {
            return;
        };
        for (cut, _) in
            cuts.iter_mut().zip(sides).filter(|(_, side)| is_all_round || clause.has(side))
        {
            *cut = pixels;
        }
    });
    let [left, top, right, bottom] = cuts;
    if cuts != [0; 4] {
        reading.set("x", left);
        reading.set("y", top);
        reading.set(
            "width",
            json!({ "expression": format!("image.width - {}", left.saturating_add(right)) }),
        );
        reading.set(
            "height",
            json!({ "expression": format!("image.height - {}", top.saturating_add(bottom)) }),
        );
    }
}
