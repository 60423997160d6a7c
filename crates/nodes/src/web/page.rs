//! A web page as a tree, and the text that a reader sees in it.

use scraper::{ElementRef, Html, Node, Selector};
use tenon_engine::Fault;

use crate::help::Help;
use crate::html::{check, is_block, is_seen};

pub const HTML_HELP: Help = (
    "The text of a web request or of a file, up to 20 MB.",
    "网络请求或文件得到的文本，最大 20 MB。",
);

pub fn parse(html: &str) -> Result<Html, Fault> {
    check(html)?;
    if html.starts_with("http") && !html.contains('<') {
        let hint = "Get the page with a web request first, and pass its text.";
        return Err(Fault::new("html.is_address", "this is an address, not a page", hint));
    }
    Ok(Html::parse_document(html))
}

pub fn selector(css: &str) -> Result<Selector, Fault> {
    Selector::parse(css).map_err(|_| {
        let hint = "Write one such as h2, .price or #menu a.";
        Fault::new("html.bad_selector", format!("\"{css}\" is no CSS selector"), hint)
    })
}

/// On one line, with single spaces.
pub fn text(element: ElementRef) -> String {
    let mut text = String::new();
    // `None` stands for the end of a block. A page can nest deeper than recursion could go.
    let mut pending: Vec<_> = element.children().rev().map(Some).collect();
    while let Some(next) = pending.pop() {
        match next.map(|node| (node, node.value())) {
            None => text.push(' '),
            Some((_, Node::Text(words))) => text.push_str(words),
            Some((node, Node::Element(inner))) if is_seen(inner) => {
                if is_block(inner) || matches!(inner.name(), "br" | "td" | "th") {
                    text.push(' ');
                    pending.push(None);
                }
                pending.extend(node.children().rev().map(Some));
            }
            Some(_) => {}
        }
    }
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
