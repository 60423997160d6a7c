//! What to look for in a text, and what to put in its place.

use serde_json::{Value as Json, json};

use super::{Reading, Sheet};
use crate::narrowing::marks::Class;
use crate::narrowing::pattern::pattern;
use crate::narrowing::said::{Hit, Said};

/// Pairs of what to find and what to write.
pub fn replacements(said: &Said) -> Vec<(String, String)> {
    let spellings = [
        pattern!(
            "(<quote>|<cell>) … (with|to|by|for|into|->|=>|becomes?|should (be|become|say\
             |read)|is now|换成|换为|改成|改为|替换[成为]|统一[成为]|写成) (<quote>|<cell>)"
        ),
        pattern!(
            "(<quote>|<cell>) … (with|to|->|becomes?|is now( called)?|should (be|become|say|read)|换成|换为\
             |改成|改为|替换[成为]|统一[成为]|写成) <word>"
        ),
        pattern!(
            "(replac~|swap~|chang~) (all |every |each |the |any |occurrences? of \
             |mentions? of |word )*<words> (in (<path>|the|their|its|each\
             |every)[^,]*?)? (with|to|for|by) <words> (<end>|in |everywhere|throughout\
             |and )"
        ),
        pattern!("says? <words> ,? (it|they) should (now )?(say|read|be) <words> <end>"),
        pattern!(
            ".*(把|将|里|中|的) <words> (全部|都|统一|一律|全)*(换成|换为|改成|改为\
             |替换[成为]) <word>"
        ),
    ];
    let is_text = |hit: &Hit, capture: usize| {
        !hit.is(capture, Class::Path)
            && !hit.literal(capture).is_some_and(|it| it.class.is_column())
    };
    let mut pairs = Vec::new();
    for hit in spellings.into_iter().flat_map(|it| said.hits(it)) {
        let last = hit.captures() - 1;
        if !hit.is_spent()
            && is_text(&hit, 0)
            && is_text(&hit, last)
            && (pairs.is_empty() || hit.literal(0).is_some())
        {
            pairs.push((symbol(hit.take(0)), symbol(hit.take(last))));
        }
    }
    // However it is put, spaces and one other sign mean that the sign takes their place.
    let sign = said.find(pattern!("underscores?|hyphens?|dash(es)?|下划线|短?横[线杠]"));
    if let Some(sign) = sign.filter(|_| pairs.is_empty() && said.has(pattern!("spaces?|空格"))) {
        pairs.push((" ".to_owned(), symbol(sign.text().to_owned())));
    }
    let removal = pattern!(
        "<remove> (the |every |all |any |所有的?)?(word |text |phrase |prefix )?<quote>\
         |<quote> … <remove>"
    );
    pairs.extend(
        said.hits(removal)
            .iter()
            .filter(|hit| !hit.is_spent())
            .map(|hit| (hit.take(0), String::new())),
    );
    pairs
}

/// A sign that is easier to name than to quote.
fn symbol(name: String) -> String {
    let signs = [
        (" ", pattern!("^(an? )?(spaces?|空格)$")),
        ("_", pattern!("^(an? )?(underscores?|下划线)$")),
        ("-", pattern!("^(an? )?(dash(es)?|hyphens?|横[线杠]|短横线|连字符)$")),
        ("\t", pattern!("^(an? )?(tabs?|制表符)$")),
        (",", pattern!("^(an? )?(commas?)$")),
        ("", pattern!("^nothing$")),
    ];
    signs.into_iter().find(|(_, word)| word.is_in(&name)).map_or(name, |it| it.0.to_owned())
}

pub fn replace(reading: &mut Reading, said: &Said, _: &Sheet) {
    let mut shared = json!({});
    let cell = said.hits(pattern!("<cell>")).first().and_then(|hit| hit.literal(0));
    if reading.form.input("columns").is_some() {
        let columns: Vec<String> =
            said.hits(pattern!("<column>")).iter().map(|hit| hit.take(0)).collect();
        shared = json!({ "whole_cell": cell.is_some() });
        columns.first().into_iter().for_each(|column| shared["columns"] = json!([column]));
    } else if said.has(pattern!(
        "any (letter )?case|case-? ?insensitive~|whatever (the )?case|.*不区?分大小写"
    )) {
        shared["ignore_case"] = json!(true);
    }
    let step = |(find, with): (String, String)| {
        let mut arguments = shared.clone();
        (arguments["find"], arguments["with"]) = (json!(find), json!(with));
        arguments
    };
    reading.repeat("find", replacements(said).into_iter().map(step).collect());
}

pub fn lines(reading: &mut Reading, said: &Said, _: &Sheet) {
    let places = [
        (true, pattern!("(start~|begin~) with (an? )?<affix>|以? (<quote>|[#;/-]+) 号?开头")),
        (false, pattern!("<quote>")),
        (
            false,
            pattern!(
                "(contain~|mention~|包含|含有|带有?) (the word )?<words> (<end>|in |from |to \
                 |的|and )"
            ),
        ),
    ];
    let Some((is_start, hits)) = places
        .into_iter()
        .map(|(is_start, it)| (is_start, said.hits(it)))
        .find(|it| !it.1.is_empty())
    else {
        return;
    };
    let text = |hit: &Hit| {
        if hit.captures() == 0 {
            hit.text().replace(['以', '号', '开', '头', ' '], "")
        } else {
            hit.take(0)
        }
    };
    let texts: Vec<String> = hits.iter().map(text).collect();
    let known = &reading.main().arguments;
    let earlier = known
        .get("find")
        .and_then(Json::as_str)
        .map(|it| if known.contains_key("regex") { it.to_owned() } else { regex::escape(it) });
    let earlier = earlier.filter(|_| said.has(pattern!(".*(<also>)")));
    if is_start || texts.len() > 1 || earlier.is_some() {
        let any: Vec<String> =
            earlier.into_iter().chain(texts.iter().map(|it| regex::escape(it))).collect();
        reading.set("find", format!("{}(?:{})", if is_start { "^" } else { "" }, any.join("|")));
        reading.set("regex", true);
    } else {
        reading.set("find", texts[0].as_str());
    }
    let removes = said.has(pattern!(
        ".*(<remove>|without|except|minus|filter out|(don't|do not|doesn't) (contain\
         |mention|start|have)|不要|不含|不包含|过滤掉)"
    ));
    reading.set("action", if removes { "remove" } else { "keep" });
    let whole = said.chore.whole();
    reading.offer(
        "ignore_case",
        whole
            .has(pattern!(
                "any (letter )?case|case-? ?insensitive~\
                 |(whatever|regardless of|ignor~) (the )?case|upper or lower|.*不区?分大小写"
            ))
            .then_some(true),
    );
}

/// Keys of JSON data, each with its new value.
pub fn settings(reading: &mut Reading, said: &Said, _: &Sheet) {
    let setting = pattern!(
        "<key> (field |key |字段|的值)?(set |changed |switched |turned )?(should be\
         |设[成为置]+|调[成到]|改到|<becomes>|=|:|is)? <word>|(on|off) <key>"
    );
    let step = |hit: &Hit| {
        let key = (0..hit.captures()).find(|it| hit.is(*it, Class::Key))?;
        let word = if hit.captures() == 1 {
            hit.text().split(' ').next()?.to_owned()
        } else {
            hit.take(1)
        };
        let is_quoted = hit.is(1, Class::Quote);
        let value = match word.to_lowercase().as_str() {
            _ if hit.is(1, Class::Path) => return None,
            "true" | "on" | "打开" | "开启" if !is_quoted => json!(true),
            "false" | "off" | "关闭" | "关掉" if !is_quoted => json!(false),
            _ => serde_json::from_str(&word)
                .ok()
                .filter(|it: &Json| !is_quoted && it.is_number())
                .unwrap_or(json!(word)),
        };
        Some(json!({ "key": hit.take(key), "value": value }))
    };
    let is_setting = |hit: &&Hit| {
        reading.operation.sure.iter().any(|cue| {
            cue.is_in(hit.text()) || cue.is_in(&format!("{}{}", hit.before(), hit.text()))
        })
    };
    let steps = said.hits(setting).iter().filter(is_setting).filter_map(step).collect();
    reading.repeat("key", steps);
}

pub fn links(reading: &mut Reading, said: &Said, _: &Sheet) {
    reading.offer("base", said.chore.url.clone());
}

pub fn markup(reading: &mut Reading, said: &Said, _: &Sheet) {
    let is_markdown = said.chore.targets.iter().any(|it| it.path.to_lowercase().ends_with(".md"));
    reading.offer("format", is_markdown.then_some("markdown"));
}
