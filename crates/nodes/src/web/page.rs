//! The inputs that the nodes for web pages share.

use scraper::Selector;
use tenon_engine::{Context, Fault, fault};

use crate::help::Help;
use crate::html::Page;

pub const HTML_HELP: Help = (
    "The text of a web request or of a file, up to 20 MB.",
    "网络请求或文件得到的文本，最大 20 MB。",
);

pub fn parse(html: &str, context: &Context) -> Result<Page, Fault> {
    if html.starts_with("http") && !html.contains('<') {
        return Err(fault!("html.is_address"));
    }
    Page::parse(html, context)
}

pub fn selector(css: &str) -> Result<Selector, Fault> {
    Selector::parse(css).map_err(|_| fault!("html.bad_selector", css))
}
