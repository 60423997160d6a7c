use htmd::HtmlToMarkdown;
use htmd::element_handler::{HandlerResult, Handlers};
use scraper::ElementRef;
use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, choices, fault, fields};
use tenon_messages::{Label, msg};

use super::Text;
use crate::html::{self, Page, Raised};

/// Both conversions recurse into elements.
const MAX_DEPTH: usize = 200;

fields! {
    pub struct ToText {
        html: String => ("HTML", "HTML 源码"),
        format: Format => ("Format", "格式").default("plain"),
    }
}

choices! {
    pub enum Format {
        Plain = ("plain", "Plain text", "纯文本"),
        Markdown = ("markdown", "Markdown", "Markdown 文本"),
    }
}

impl Node for ToText {
    type Output = Text;

    fn about() -> About {
        About::new("html.to_text", "HTML to text", "网页转文本")
            .description(
                "Gives what a web page says, as plain text or Markdown.",
                "取出网页的文字，得到纯文本或 Markdown。",
            )
            .keywords(
                "strip tags, plain text, html to markdown, readable, page text",
                "去标签, 纯文本, 网页正文, 网页文字",
            )
            .example(
                ("strip the tags", "去掉标签，只留文字"),
                json!({ "html": "<h1>Menu</h1><p>Fish &amp; <b>chips</b></p>" }),
                json!({ "text": "Menu\nFish & chips" }),
            )
            .example(
                ("convert the page to Markdown", "把网页转成 Markdown"),
                json!({ "html": "<h1>Menu</h1><p><b>Soup</b></p>", "format": "markdown" }),
                json!({ "text": "# Menu\n\n**Soup**" }),
            )
    }

    fn run(self, context: &Context) -> Result<Text, Fault> {
        let refused = |cause: Label| fault!("html.not_convertible", cause);
        let page = Page::parse(&self.html, context)?;
        if page.html.tree.nodes().any(|node| node.ancestors().nth(MAX_DEPTH).is_some()) {
            return Err(refused(msg!("data.too_deep", limit = MAX_DEPTH)));
        }
        let text = match self.format {
            Format::Plain => {
                let mut text = String::new();
                write_plain(page.html.root_element(), &page, &mut text);
                text.trim_end().to_owned()
            }
            Format::Markdown => HtmlToMarkdown::builder()
                .add_handler(vec!["sup"], raised)
                .build()
                .convert(page.seen_source().as_str())
                .map_err(|error| refused(Label::verbatim(error.to_string())))?,
        };
        page.note(context);
        Ok(Text { text })
    }
}

/// Markdown has no raised text of its own, and its digits must not join a number's.
fn raised(handlers: &dyn Handlers, element: &htmd::Element) -> Option<HandlerResult> {
    Some(
        format!("<sup>{}</sup>", handlers.walk_children_content(element.node, element.context))
            .into(),
    )
}

/// A line for each block, and tabs between the cells of a row.
fn write_plain(element: ElementRef, page: &Page, out: &mut String) {
    let name = element.value().name();
    if !page.is_seen(element) {
        return;
    }
    match html::raised(element, out) {
        Some(Raised::Footnote(mark)) if mark.starts_with(char::is_alphanumeric) => {
            return write_words(&format!("[{mark}]"), out);
        }
        Some(Raised::Footnote(text) | Raised::Text(text)) => return write_words(&text, out),
        None => {}
    }
    let is_block = html::is_block(element.value());
    if is_block {
        start_line(out);
    }
    match name {
        "br" => separate(out, '\n'),
        "td" | "th" if element.prev_siblings().any(|node| node.value().is_element()) => {
            separate(out, '\t')
        }
        _ => {}
    }
    if name == "pre" {
        out.extend(element.text());
    } else {
        for child in element.children() {
            if let Some(inner) = ElementRef::wrap(child) {
                write_plain(inner, page, out);
            } else if let Some(words) = child.value().as_text() {
                write_words(words, out);
            }
        }
    }
    if is_block {
        start_line(out);
    }
}

fn write_words(words: &str, out: &mut String) {
    for character in words.chars() {
        if !character.is_ascii_whitespace() {
            out.push(character);
        } else if !out.is_empty() && !out.ends_with([' ', '\t', '\n']) {
            out.push(' ');
        }
    }
}

fn start_line(out: &mut String) {
    if !out.is_empty() && !out.ends_with('\n') {
        separate(out, '\n');
    }
}

fn separate(out: &mut String, separator: char) {
    out.truncate(out.trim_end_matches(' ').len());
    out.push(separator);
}
