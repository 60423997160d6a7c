//! What a page must keep to before it is parsed. The parser can't be stopped, and looks through
//! all open elements at each tag, so its time grows with the square of the nesting.

use std::sync::LazyLock;

use regex::bytes::Regex;
use tenon_engine::Fault;
use tenon_messages::msg;
use tenon_workflow::Label;

const MAX_MEGABYTES: usize = 20;
const MAX_OPEN_ELEMENTS: usize = 2000;

/// Elements that have no end tag, or may leave it out.
const SELF_ENDING: &str = "a area base br col colgroup dd dt embed hr img input li link meta \
    optgroup option p param rp rt source tbody td tfoot th thead tr track wbr";

/// A comment or a script, in which tags mean nothing, or else a tag's slash and name.
static TAG: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?is-u)<!--.*?(?:-->|$)|<script\b.*?(?:</script|$)|<(/?)([a-z][^\s/>]*)[^>]*>";
    Regex::new(pattern).expect("the pattern is valid")
});

pub fn check(html: &str) -> Result<(), Fault> {
    let refused =
        |cause: Label| Err(Fault::new("html.too_large", cause, msg!("html.use_smaller_page")));
    if html.len() > MAX_MEGABYTES * 1_000_000 {
        return refused(msg!("html.page_too_large", limit = MAX_MEGABYTES));
    }
    let mut open: Vec<&[u8]> = Vec::new();
    for tag in TAG.captures_iter(html.as_bytes()) {
        let Some(name) = tag.get(2).map(|name| name.as_bytes()) else { continue };
        if !tag[1].is_empty() {
            let ended = open.iter().rposition(|open| open.eq_ignore_ascii_case(name));
            open.truncate(ended.unwrap_or(open.len()));
        } else if stays_open(name, &tag[0], &open) {
            open.push(name);
        }
        if open.len() > MAX_OPEN_ELEMENTS {
            return refused(msg!("html.page_too_deep", limit = MAX_OPEN_ELEMENTS));
        }
    }
    Ok(())
}

fn stays_open(name: &[u8], tag: &[u8], open: &[&[u8]]) -> bool {
    // Only in a drawing or a formula does `/>` end an element.
    let is_foreign = |name: &&[u8]| matches!(*name, b"svg" | b"math");
    let is_closed = tag.ends_with(b"/>") && (is_foreign(&name) || open.iter().any(is_foreign));
    !is_closed && !SELF_ENDING.split(' ').any(|ending| name.eq_ignore_ascii_case(ending.as_bytes()))
}
