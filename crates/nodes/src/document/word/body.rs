//! What a reader sees in a document, with its tracked changes accepted.

use std::path::Path;

use tenon_engine::{Fault, Files};

use super::package::Package;
use super::xml::{Element, parse};

pub fn read(files: &Files, path: &Path) -> Result<Element, Fault> {
    let mut package = Package::open(files, path)?;
    let main = package.main_part()?;
    Ok(parse(&package.read(&main)?, path)?.0)
}

/// The text with that of the headers and footers, where a letterhead has the sender's details.
pub fn whole_text(files: &Files, path: &Path) -> Result<String, Fault> {
    let mut package = Package::open(files, path)?;
    let names = [package.parts("header"), vec![package.main_part()?], package.parts("footer")];
    let mut texts = Vec::new();
    for name in names.concat() {
        texts.push(text(&parse(&package.read(&name)?, path)?.0));
    }
    Ok(texts.join("\n").trim().to_owned())
}

/// The elements called `name` under `parent`, through any wrappers but not inside each other.
pub fn shown<'e>(parent: &'e Element, name: &str) -> Vec<&'e Element> {
    let children = parent.children.iter().filter(|child| is_shown(child));
    children.flat_map(|c| if c.name == name { vec![c] } else { shown(c, name) }).collect()
}

/// A paragraph a line, and a table's row a line with tabs between its cells.
pub fn text(element: &Element) -> String {
    let mut out = String::new();
    write(element, &mut out);
    out.truncate(out.trim_end_matches('\n').len());
    out
}

fn write(element: &Element, out: &mut String) {
    match &*element.name {
        "t" | "m:t" => out.push_str(&element.value),
        "tab" | "ptab" => out.push('\t'),
        "br" | "cr" => out.push('\n'),
        "noBreakHyphen" => out.push('-'),
        "tr" => {
            let cell = |cell| text(cell).replace(['\n', '\t'], " ");
            out.push_str(
                &shown(element, "tc").into_iter().map(cell).collect::<Vec<_>>().join("\t"),
            );
            out.push('\n');
        }
        name => {
            if name == "txbxContent" && !out.is_empty() && !out.ends_with('\n') {
                out.push('\n');
            }
            element.children.iter().filter(|c| is_shown(c)).for_each(|child| write(child, out));
            if name == "p" && element.find(&["pPr", "rPr", "del"]).is_none() {
                out.push('\n');
            }
        }
    }
}

/// Not shown are a paragraph's settings, which hold its tab stops, the pronunciation above a word,
/// and the second copy of a text box that is kept for older programs.
fn is_shown(element: &Element) -> bool {
    !matches!(&*element.name, "pPr" | "rt" | "mc:Fallback")
        && !element.is_deleted()
        && element.find(&["trPr", "del"]).is_none()
}
