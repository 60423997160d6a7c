//! Which files are meant, and what they are to be called.

use serde_json::{Value as Json, json};

use super::texts::replacements;
use super::{Draft, Reading, Sheet};
use crate::narrowing::kind::Kind;
use crate::narrowing::naming::Part;
use crate::narrowing::pattern::pattern;
use crate::narrowing::said::Said;

/// The extensions that are named as those to take, and those to leave.
pub fn extensions(said: &Said) -> (Vec<String>, Vec<String>) {
    let is_result = pattern!("(<as_result>|one|single|.*一[个份]) $");
    let is_left = pattern!(
        "(not|no|[a-z]+n't|except|without|but|skip~|ignor~|exclud~|leav~|other than\
         |apart from|.*(不要|除了|排除|不包括|跳过|不是)) (the|any|all|out|includ~\
         |want)* (<ext> (,|and|or|和|、) )*$"
    );
    let is_left_after = pattern!(
        "^ (文件|files)? (就|都|也)?(不要|不用|别|除外|不动|stay|can stay|should stay\
         |alone)|^ quality"
    );
    let (mut taken, mut left) = (Vec::new(), Vec::new());
    for hit in said.hits(pattern!("<ext>")).iter().filter(|hit| !is_result.is_in(hit.before())) {
        let list = if is_left.is_in(hit.before()) || is_left_after.is_in(hit.after()) {
            &mut left
        } else {
            &mut taken
        };
        list.extend(hit.literal(0).map(|it| it.value.clone()).filter(|it| !list.contains(it)));
    }
    (taken, left)
}

pub fn with_spellings(mut extensions: Vec<String>) -> Vec<String> {
    for pair in [["jpg", "jpeg"], ["tif", "tiff"], ["htm", "html"], ["yml", "yaml"]] {
        let missing: Vec<_> =
            pair.into_iter().filter(|it| extensions.iter().all(|known| known != it)).collect();
        extensions.extend(missing.iter().filter(|_| missing.len() == 1).map(|it| (*it).to_owned()));
    }
    extensions
}

pub fn kinds(reading: &mut Reading, said: &Said, _: &Sheet) {
    let (taken, left) = extensions(said);
    let earlier = reading.main().arguments.get("pattern").and_then(Json::as_str).map(str::to_owned);
    // In a correction, "no more png" is about the results if it names a new format for them.
    let is_about_results = said.has(pattern!("(to|as|into|.*[成为]) <ext>"));
    if !taken.is_empty() {
        let taken = with_spellings(taken);
        let pattern = match earlier {
            Some(start) if start.ends_with('*') => {
                taken.iter().map(|it| format!("{start}.{it}")).collect::<Vec<_>>().join(", ")
            }
            Some(earlier) if said.has(pattern!(".*(<also>)")) => {
                format!("{earlier}, {}", taken.join(", "))
            }
            _ => taken.join(", "),
        };
        reading.set("pattern", pattern);
        reading.main().arguments.remove("kind");
    }
    reading.offer(
        "exclude",
        Some(with_spellings(left).join(", ")).filter(|it| !it.is_empty() && !is_about_results),
    );
    let nouns = [
        ("image", pattern!(".*(<images>)")),
        ("video", pattern!("videos?|movies|clips|.*视频")),
        ("audio", pattern!("songs|music|recordings|audio|.*(音频|音乐|录音)")),
    ];
    let named: Vec<_> = nouns.into_iter().filter(|(_, noun)| said.find(noun).is_some()).collect();
    let has_such = |kind: &str| {
        kind != "image"
            || said.chore.folder().is_none_or(|it| {
                it.sighting.extensions.iter().any(|it| Kind::of_extension(it) == Kind::Image)
            })
    };
    if let ([(kind, _)], false) = (&named[..], reading.has("pattern")) {
        reading.offer("kind", Some(*kind).filter(|it| has_such(it)));
    }
}

/// The files of the first source that the second names, one a line.
pub fn listed(reading: &mut Reading, said: &Said, _: &Sheet) {
    let [folder, list] = &said.chore.sources[..] else { return };
    let folder = json!(format!("{}/", folder.path.trim_end_matches(['/', '\\'])));
    reading.drafts = vec![
        Draft::new("file.read", json!({ "file": list.path })),
        Draft::new("text.lines", Json::Null),
        Draft::new("list.map", json!({ "formula": format!("{folder} ~ item | trim") })),
    ];
}

pub fn exclusions(reading: &mut Reading, said: &Said, _: &Sheet) {
    let left = extensions(&said.chore.whole()).1;
    reading.offer("exclude", Some(left.join(", ")).filter(|it| !it.is_empty()));
}

pub fn clash(reading: &mut Reading, said: &Said, _: &Sheet) {
    let whole = said.chore.whole();
    let skips = pattern!(
        "skip~ … (already|exist~|there)|(already|exist~).* (skip~|leave (it|them))\
         |(never|don't|do not|without) overwrit~|.*(跳过|已经?有的[^,]*不|(不要?|别)覆盖)"
    );
    let replaces = whole.find(pattern!("overwrit~|replac~ … (old|exist~|there)|覆盖"));
    reading.offer("if_exists", whole.has(skips).then_some("skip").or(replaces.map(|_| "replace")));
}

pub fn renaming(reading: &mut Reading, said: &Said, _: &Sheet) {
    let whole = said.chore.whole();
    if let Some((find, with)) = replacements(&whole)
        .into_iter()
        .next()
        .filter(|it| !it.1.contains('.') || it.1.starts_with('.'))
    {
        said.spend(whole.spent());
        reading.set("find", find);
        return reading.set("replace", with);
    }
    // "Many begin with "IMG_". Take that off."
    if let [quote] = &whole.hits(pattern!("<quote>"))[..]
        && whole.find(pattern!("<remove>|(take|cut|chop) … (off|out)")).is_some()
    {
        reading.set("find", quote.take(0));
        return said.spend(whole.spent());
    }
    let Some(naming) = &said.chore.naming else { return };
    let mut name = String::new();
    for part in &naming.parts {
        match part {
            Part::Text(text) | Part::Column(text) => name += text,
            Part::Stem => name += "{name}",
            Part::Number { start, digits } => {
                name += "{n}";
                reading.set("start", *start);
                reading.set("digits", *digits);
            }
        }
    }
    reading.set("name", name);
}
