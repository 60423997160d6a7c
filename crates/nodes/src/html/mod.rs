//! What the nodes that read web pages share.

mod limits;

use scraper::node::Element;

pub use self::limits::check;

/// Elements whose text a browser doesn't show as part of the page.
pub const UNSEEN: [&str; 6] = ["head", "script", "style", "template", "noscript", "svg"];
const BLOCKS: &str = "address article aside blockquote caption dd details div dl dt figcaption figure \
    footer form h1 h2 h3 h4 h5 h6 header hr li main nav ol option p pre section summary table tr ul";

pub fn is_seen(element: &Element) -> bool {
    !UNSEEN.contains(&element.name()) && element.attr("hidden").is_none()
}

/// Whether it stands on lines of its own.
pub fn is_block(element: &Element) -> bool {
    BLOCKS.split(' ').any(|block| block == element.name())
}
