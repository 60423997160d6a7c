//! The branches of a chore: "if … otherwise …", and "these here, those there, the rest elsewhere".

use serde_json::{Value as Json, json};

use super::Chore;
use super::kind::Kind;
use super::pattern::{Pattern, pattern};
use super::said::{Hit, Said};
use super::values::{extensions, with_spellings};

/// In a condition, the step that looked.
pub(super) const PROBE: &str = "PROBE";

#[derive(Debug, Clone)]
pub(crate) struct Case {
    pub words: String,
    /// `None` for "otherwise".
    pub test: Option<Test>,
}

#[derive(Debug, Clone)]
pub(crate) struct Test {
    pub expression: String,
    /// The node that has to look first, with its arguments.
    pub probe: Option<(&'static str, Json)>,
}

impl Chore {
    pub(crate) fn cases(&self) -> &[Case] {
        &self.cases
    }
}

/// Gives each clause its branch, and takes the words of the tests out of them.
pub(super) fn find_cases(chore: &mut Chore) {
    let is_sorting =
        chore.folder().is_some() && chore.targets.iter().filter(|it| it.is_folder).count() > 1;
    let (kind, mut current) = (chore.source_kind(), None);
    for place in 0..chore.clauses.len() {
        let clause = chore.clauses[place].clone();
        let refers_back = pattern!("^[a-z]+ (those|these)").is_in(&clause.marked);
        if place > 0 && chore.clauses[place - 1].sentence != clause.sentence && !refers_back {
            current = None;
        }
        let said = chore.said([place]);
        let singles_out = chore.folder().is_some()
            && !is_sorting
            && said.has(pattern!(
                "(landscape|portrait) (ones|<images>)|[横竖](着?的|图)\
                 |(only|any|those|ones) … (wider|taller|narrower) than (they|it)\
                 |<compared> … (像素|页)的|(that|which) (mentions?|contains?|says?) <quote>"
            ))
            && !said.has(pattern!("lines?|pages? (of|that|which)|.*行"));
        let has_if = singles_out
            || said.has(pattern!(
                "if|unless|when(ever)?|.*(如果|要是|假如|若|的话|除非)|<compared> … 就"
            ));
        let is_else = !chore.cases.is_empty()
            && said.has(pattern!(
                "otherwise|else|if not|anything different|if (it|there)( is)? ?(not|isn't|doesn't)|the rest\
                 |(every|all|any|the) other~|remaining|.*(否则|不然|其余|其[他它]|剩下|别的)"
            ));
        let has_target = chore.targets.iter().any(|it| chore.naming(&it.path) == Some(place));
        let test = (has_if || is_else || (is_sorting && has_target))
            .then(|| test(&said, kind, is_sorting))
            .flatten();
        let (test, spoken) = test.unzip();
        if test.is_some() || is_else {
            current = Some(chore.cases.len());
            chore.cases.push(Case { words: clause.text, test });
        } else if said
            .has(pattern!("either way|in (both|either|all) cases?|regardless|.*(不管|无论)"))
        {
            current = None;
        }
        chore.clauses[place].case = current;
        if let Some(spoken) = spoken {
            chore.clauses[place].marked.replace_range(spoken, " ");
        }
    }
    // "…, otherwise …, and save it as b.png": a lone target serves every branch.
    if let ([only], true) = (&chore.targets[..], chore.cases.len() > 1)
        && let Some(place) = chore.naming(&only.path)
        && chore.clauses[place].case.is_some_and(|case| {
            case + 1 == chore.cases.len() && chore.cases[case].words != chore.clauses[place].text
        })
    {
        chore.clauses[place..].iter_mut().for_each(|clause| clause.case = None);
    }
}

/// The test in a clause, and where it stands there.
fn test(said: &Said, kind: Kind, is_sorting: bool) -> Option<(Test, std::ops::Range<usize>)> {
    let plain = |expression: String| Test { expression, probe: None };
    let probed =
        |node, arguments, expression: String| Test { expression, probe: Some((node, arguments)) };
    let first = |pattern: &Pattern| said.hits(pattern).into_iter().next();
    let is_turned = |hit: &Hit| {
        pattern!("not|no|[a-z]+n't|unless|.*(不|没|除非).*").is_in(&format!(
            "{}{}",
            hit.before(),
            hit.text()
        ))
    };
    let turned = |hit: &Hit, expression: String| {
        if is_turned(hit) { format!("not ({expression})") } else { expression }
    };

    let size = pattern!(
        "(<at_least>|<at_most>|<greater_than>|<less_than>) <size>\
         |<size> (<or_more>|<or_less>)"
    );
    if let Some(hit) = first(size) {
        let (size, sign) = (hit.take(0), sign(&hit));
        let (number, unit) = size.split_once(' ')?;
        let factor = [("KB", 1e3), ("MB", 1e6), ("GB", 1e9)].into_iter().find(|it| it.0 == unit)?.1;
        let expression = format!("{PROBE}.size {sign} {}", number.parse::<f64>().ok()? * factor);
        return Some((probed("file.facts", json!({}), expression), hit.place));
    }
    let measures = [
        (
            Kind::Image,
            "image.width",
            pattern!(
                "(wider|narrower) than <number> <px>?|(width|宽度?) (is )?<compared>\
                 |<compared> <px>? (wide|across|宽)"
            ),
        ),
        (
            Kind::Image,
            "image.height",
            pattern!(
                "(taller|higher|shorter) than <number> <px>?|(height|高度?) (is )?<compared>\
                 |<compared> <px>? (tall|high|高)"
            ),
        ),
        (Kind::Pdf, "pdf.page_count", pattern!("<compared> (pages?|页)|页数 <compared>")),
        (Kind::Table, "table.row_count", pattern!("<compared> (rows|行)|行数 <compared>")),
    ];
    for (_, measure, pattern) in measures.into_iter().filter(|it| it.0 == kind) {
        if let Some(hit) = first(pattern) {
            return Some((plain(format!("{measure} {} {}", sign(&hit), hit.take(0))), hit.place));
        }
    }
    let shapes = [
        (
            ">",
            pattern!(
                "landscape|wider than (it is|it's|they are|they're)? (tall|high)\
                 |横[的图版向屏着]|宽(大于|比)高大?"
            ),
        ),
        (
            "<",
            pattern!(
                "portrait|taller than (it is|it's|they are|they're)? wide|竖[的图版向屏着]\
                 |高(大于|比)宽大?"
            ),
        ),
        ("==", pattern!("squares?|正方形|方[的图]")),
    ];
    for (sign, pattern) in shapes.into_iter().filter(|_| kind == Kind::Image) {
        if let Some(hit) = first(pattern) {
            return Some((
                plain(turned(&hit, format!("image.width {sign} image.height"))),
                hit.place,
            ));
        }
    }
    let in_name = pattern!(
        "<word> in (the|its|their) (file ?)?names?\
         |(names?|名字?|名称)[里中]? <contains> <word>"
    );
    let name_start = pattern!("(start~|begin~) with <word>|以? <word> 开头");
    for (pattern, formula) in
        [(in_name, "TEXT in item.name"), (name_start, "item.name.startswith(TEXT)")]
    {
        if let Some(hit) = first(pattern).filter(|_| said.chore.folder().is_some()) {
            return Some((
                plain(turned(&hit, formula.replace("TEXT", &json!(hit.take(0)).to_string()))),
                hit.place,
            ));
        }
    }
    let has_text = kind.is_text() || matches!(kind, Kind::Pdf | Kind::Word);
    let is_all_of_it = pattern!("(says|is|reads) (exactly|just|only) <word>|all it says is <word>");
    let is_in_it = pattern!(
        "<contains> (the word )?<quote>|<quote> (is|isn't|appears|occurs|shows up|turns up)"
    );
    for (pattern, is_whole) in [(is_all_of_it, true), (is_in_it, false)] {
        let Some(hit) = first(pattern).filter(|_| has_text) else { continue };
        let arguments = match hit.take(0) {
            text if is_whole => {
                json!({ "find": format!(r"\A\s*{}\s*\z", regex::escape(&text)), "regex": true })
            }
            text => json!({ "find": text }),
        };
        let expression = turned(&hit, format!("{PROBE}.found"));
        return Some((probed("text.contains", arguments, expression), hit.place));
    }
    if let Some(hit) = first(pattern!("<compared> (words|lines|characters|个?字|行)")) {
        let units = [("lines", pattern!("lines|行")), ("characters", pattern!("characters"))];
        let unit = units.into_iter().find(|it| it.1.is_in(hit.text())).map_or("words", |it| it.0);
        let expression = format!("{PROBE}.count {} {}", sign(&hit), hit.take(0));
        let test = probed("text.count", json!({ "unit": unit }), expression);
        return has_text.then_some((test, hit.place));
    }
    let whole = said.chore.whole();
    if let (Some(hit), [key]) = (first(pattern!("<compared>")), &whole.hits(pattern!("<key>"))[..])
    {
        let expression = format!("{PROBE}.value {} {}", sign(&hit), hit.take(0));
        return Some((probed("json.get", json!({ "key": key.take(0) }), expression), hit.place));
    }
    if let Some(hit) = first(pattern!(
        "<path> (does ?n[o']t |is ?n[o']t |already |is )*(exists?|there|missing\
         |已?经?存在|不存在)"
    )) {
        let exists = if hit.text().ends_with("missing") {
            format!("not {PROBE}.exists")
        } else {
            format!("{PROBE}.exists")
        };
        return Some((
            probed("file.exists", json!({ "path": hit.take(0) }), turned(&hit, exists)),
            hit.place,
        ));
    }
    let mut named = extensions(said).0;
    if named.is_empty() && said.has(pattern!(".*(<images>)")) {
        named = ["jpg", "png", "gif", "webp", "bmp"].map(String::from).into();
    }
    (is_sorting && !named.is_empty())
        .then(|| (plain(format!("item.extension in {}", json!(with_spellings(named)))), 0..0))
}

pub(super) fn sign(hit: &Hit) -> &'static str {
    let signs = [
        (">=", pattern!(".*(<at_least>|<or_more>)")),
        ("<=", pattern!(".*(<at_most>|<or_less>)")),
        ("<", pattern!(".*(<less_than>|narrower)")),
    ];
    signs.into_iter().find(|(_, phrase)| phrase.is_in(hit.text())).map_or(">", |it| it.0)
}
