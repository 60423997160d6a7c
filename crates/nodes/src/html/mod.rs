//! What the nodes that read web pages share.

mod hidden;
mod limits;
mod page;

use scraper::node::Element;

use self::limits::check;
pub use self::page::{Page, Raised, raised};

/// Elements whose text a browser doesn't show as part of the page.
const UNSEEN: [&str; 6] = ["head", "script", "style", "template", "noscript", "svg"];
const BLOCKS: &str = "address article aside blockquote caption dd details div dl dt figcaption figure \
    footer form h1 h2 h3 h4 h5 h6 header hr li main nav ol option p pre section summary table tr ul";

/// Whether it stands on lines of its own.
pub fn is_block(element: &Element) -> bool {
    BLOCKS.split(' ').any(|block| block == element.name())
}
