//! Which pages of a PDF are meant.

use serde_json::{Value as Json, json};

use super::{Reading, Sheet};
use crate::narrowing::pattern::pattern;
use crate::narrowing::said::Said;

pub fn pages(reading: &mut Reading, said: &Said, _: &Sheet) {
    let removes = pattern!(
        ".*(<remove>|without|except|but|minus|skip|(don't|not) (need|want)|[a-z]+n't (get|see|have)|不要|不需要\
         |除了|多余)"
    );
    let asks = pattern!(".*(<only>|keep|extract|pull|take|want|need|give|make|要|取|留|抽出|拿出)");
    let (mut kept, mut removed, mut described) = (Vec::new(), Vec::new(), Vec::new());
    let is_about_the_rest = pattern!("other|others|rest|else|.*(别的|其[他它余]|剩下)");
    let read = |clause: &Said| {
        let is_asked = clause.has(asks) && !clause.has(pattern!("(is|are) (just|only)|只是"));
        (ranges(clause), clause.has(removes) && !clause.has(is_about_the_rest), is_asked)
    };
    for (ranges, is_removal, is_asked) in said.each_clause(read) {
        match (is_removal, is_asked) {
            // "Page 3 is blank, drop it."
            (true, _) if ranges.is_empty() => removed.append(&mut described),
            (true, _) => removed.extend(ranges),
            (false, true) => kept.extend(ranges),
            (false, false) => described.extend(ranges),
        }
    }
    let was_removal = reading.has("remove") && !reading.has("keep") && kept.is_empty();
    if removed.is_empty() {
        if was_removal { &mut removed } else { &mut kept }.append(&mut described);
    }
    if (kept.is_empty() || said.has(pattern!("last (page )?to first")))
        && said.has(pattern!("revers~|backwards|back to front|last (page )?to first|.*(倒序|倒过来|[顺页]序[^,]*[反倒])"))
    {
        (kept, removed) = (vec!["last-1".to_owned()], Vec::new());
    }
    let (input, mut ranges) = if kept.is_empty() { ("remove", removed) } else { ("keep", kept) };
    ranges.dedup();
    if ranges.is_empty() {
        return;
    }
    let earlier = reading.main().arguments.get(input).and_then(Json::as_str).map(str::to_owned);
    let earlier = earlier.filter(|_| said.has(pattern!(".*(<also>)")));
    if input == "keep" || !reading.has("keep") {
        reading.main().arguments.retain(|input, _| input != "keep" && input != "remove");
    }
    reading.set(input, argument(earlier.into_iter().chain(ranges).collect()));
}

pub fn turned(reading: &mut Reading, said: &Said, _: &Sheet) {
    let is_backwards =
        said.has(pattern!("(anti|counter)-? ?clockwise|left|.*(逆时针|[向往朝]左|左转)"));
    if is_backwards && reading.main().arguments.get("degrees") == Some(&json!(90)) {
        reading.set("degrees", 270);
    }
    reading.offer("pages", Some(ranges(said)).filter(|it| !it.is_empty()).map(argument));
}

fn argument(ranges: Vec<String>) -> Json {
    let text = ranges.join(",");
    if text.contains("{{") { json!({ "template": text }) } else { json!(text) }
}

fn ranges(said: &Said) -> Vec<String> {
    let range = pattern!(
        "(first|opening|前) <number>|(last|final|后) <number>|<number> (th)? 页? (-|to\
         |through|until|到|至) (pages?|第)? (<number>|the (end|last)|最后|末尾|结尾)\
         |<number> (onwards?|页(以后|之后|起|开始))|<number>|first|cover|front page\
         |首页|封面|last|final|back page|最后[一那]?页|末页|odd|even|[奇单偶双]数"
    );
    let mut ranges = Vec::new();
    for hit in said.hits(range).iter().filter(|hit| !hit.is_spent()) {
        let is_a_count = pattern!("^ -? (pages|page [a-z]|页|degrees|度)").is_in(hit.after())
            && !pattern!("(第|pages?)[^a-z页]*$").is_in(hit.before());
        let (text, number) = (hit.text(), || hit.take(0));
        ranges.push(match hit.captures() {
            2 => format!("{}-{}", number(), hit.take(1)),
            1 if pattern!("^(first|opening|前)").is_in(text) => format!("1-{}", number()),
            1 if pattern!("^(last|final|后)").is_in(text) => {
                format!("{{{{ pdf.page_count - {} + 1 }}}}-last", number())
            }
            1 if text.chars().count() > 1 => format!("{}-last", number()),
            1 if is_a_count => continue,
            1 => number(),
            _ if pattern!("odd|[奇单]数").is_in(text) => "odd".to_owned(),
            _ if pattern!("even|[偶双]数").is_in(text) => "even".to_owned(),
            _ if pattern!("last|final|back|最后|末页").is_in(text) => "last".to_owned(),
            _ => "1".to_owned(),
        });
    }
    ranges
}
