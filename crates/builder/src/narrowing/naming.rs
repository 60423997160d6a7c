//! How results are to be named, from an example such as `owl-small.png` or from words.

use std::path::Path;

use super::Chore;
use super::pattern::pattern;
use crate::Workspace;
use crate::literals::{Literals, PLACEHOLDER, extension};

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Naming {
    pub parts: Vec<Part>,
    /// If it isn't the source's.
    pub extension: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Part {
    Text(String),
    /// The source's name without its extension.
    Stem,
    Number {
        start: usize,
        digits: usize,
    },
    Column(String),
}

impl Naming {
    pub fn find(chore: &Chore, literals: &Literals, workspace: &dyn Workspace) -> Option<Self> {
        let examples = literals.asides.iter().filter(|it| it.is_example);
        let newest = examples.clone().map(|it| it.message).max();
        let examples: Vec<&str> =
            examples.filter(|it| Some(it.message) == newest).map(|it| &*it.path).collect();
        let in_folder = |stem: &str| {
            let folder = chore.folder()?;
            let exists =
                |end: &&String| workspace.look(&format!("{}/{stem}.{end}", folder.path)).exists;
            folder.sighting.extensions.iter().find(exists).cloned()
        };
        let by_example = examples.iter().enumerate().find_map(|(place, example)| {
            let (stem, end) = (stem(example), extension(example)?);
            let before = place.checked_sub(1).map(|place| examples[place]);
            let given = before
                .map(self::stem)
                .filter(|old| stem.contains(old))
                .zip(before.and_then(extension));
            let mut known = given
                .map(|(old, end)| (old, end.to_owned()))
                .into_iter()
                .chain(pieces(stem).into_iter().filter_map(|old| Some((old, in_folder(old)?))));
            if let Some((old, old_end)) = known.next() {
                let extension = (!old_end.eq_ignore_ascii_case(end)).then(|| end.to_owned());
                let is_the_source = old == stem && extension.is_none();
                return (!is_the_source)
                    .then(|| Self { parts: around(stem, old, Part::Stem), extension });
            }
            let is_usual = chore
                .sources
                .first()
                .is_some_and(|it| it.sighting.extensions.iter().any(|it| it == end));
            Some(Self {
                parts: parts_of(stem, chore)?,
                extension: (!is_usual).then(|| end.to_owned()),
            })
        });
        by_example.or_else(|| Some(Self { parts: from_words(chore)?, extension: None }))
    }
}

fn stem(path: &str) -> &str {
    Path::new(path).file_stem().and_then(|it| it.to_str()).unwrap_or(path)
}

/// `stem`, and what is left of it without a prefix or a suffix.
fn pieces(stem: &str) -> Vec<&str> {
    let cuts = || stem.match_indices(['_', '-', ' ', '.']).map(|(at, _)| at);
    let (heads, tails) = (cuts().rev().map(|at| &stem[..at]), cuts().map(|at| &stem[at + 1..]));
    [stem].into_iter().chain(heads).chain(tails).filter(|it| !it.is_empty()).collect()
}

fn around(stem: &str, varying: &str, part: Part) -> Vec<Part> {
    let (before, after) = stem.rsplit_once(varying).unwrap_or_default();
    let text = |text: &str| (!text.is_empty()).then(|| Part::Text(text.to_owned()));
    text(before).into_iter().chain([part]).chain(text(after)).collect()
}

fn parts_of(stem: &str, chore: &Chore) -> Option<Vec<Part>> {
    let columns = chore.columns.iter();
    let spellings = columns.flat_map(|column| {
        let name = &column.name;
        let own = [format!("{{{name}}}"), format!("<{name}>"), name.clone(), name.to_uppercase()];
        own.into_iter()
            .chain(column.values.iter().filter(|it| it.len() > 1).cloned())
            .map(move |it| (it, name))
    });
    if let Some((text, name)) = spellings
        .filter(|(text, _)| stem.contains(text.as_str()))
        .min_by_key(|it| std::cmp::Reverse(it.0.len()))
    {
        let parts = around(stem, &text, Part::Column(name.clone())).into_iter();
        let further = |part| match &part {
            Part::Text(text) => parts_of(text, chore)
                .filter(|it| it.iter().any(|it| matches!(it, Part::Column(_))))
                .unwrap_or(vec![part]),
            _ => vec![part],
        };
        return Some(parts.flat_map(further).collect());
    }
    if let Some(found) = PLACEHOLDER.find(stem) {
        let is_number = pattern!("[<{]?(n+|num~|page~)[>}]?$|.*(页码|序号)").is_in(found.as_str());
        let part = if is_number { Part::Number { start: 1, digits: 1 } } else { Part::Stem };
        return Some(around(stem, found.as_str(), part));
    }
    let digits = stem
        .rsplit(|c: char| !c.is_ascii_digit())
        .find(|run| run.parse().is_ok_and(|it: u32| it <= 1))?;
    Some(around(stem, digits, Part::Number { start: digits.parse().ok()?, digits: digits.len() }))
}

fn from_words(chore: &Chore) -> Option<Vec<Part>> {
    let said = chore.whole();
    let suffix = pattern!(
        "so … ends? (with|in) <affix>|(add~|append~|with|stick|put) (an? |the )?<affix> (suffix|(added )?(to|on\
         |at) the end|after (the|each|every)|before the extension|added|appended)\
         |suffix(ed with| of)? <affix>\
         |(add~|append~) <affix> to (the|each|every|their) … names?\
         |.*(后面?|末尾|结尾)都?加[上个]?<affix>|.*加[上个]?<words>后缀"
    );
    let prefix = pattern!(
        "(add~|put|stick) (an? |the )?<affix> (prefix|in front|(at|to|on) the (start|front\
         |beginning)|before)|with (an? |the )?<affix> (prefix|in front|before (each|the\
         |every) (file ?)?name)|.*名[得要]?以 <words> 开头 <end>|prefix~ … with <affix>\
         |so … (starts?|begins?) with <affix>|prefix (of )?<affix>|.*(前面?|开头)都?加[上个]?(前缀)?<affix>\
         |.*加[上个]?前缀<affix>|.*加[上个]?<words>前缀"
    );
    let affix = |pattern| {
        said.hits(pattern)
            .last()
            .filter(|hit| !pattern!("加[上个]?一[行句段]").is_in(hit.text()))
            .map(|hit| Part::Text(hit.take(0).replace("后缀", "").replace("前缀", "")))
    };
    if let Some(prefix) = affix(prefix) {
        return Some(vec![prefix, Part::Stem]);
    }
    let column = pattern!(
        "(named?|call~) … (after|by|for|with) … <column>|<column> … as … name\
         |.*[用以按]<column> … (文件名|命名|名字)"
    );
    affix(suffix)
        .map(|suffix| vec![Part::Stem, suffix])
        .or_else(|| Some(vec![Part::Column(said.take(column)?)]))
}
