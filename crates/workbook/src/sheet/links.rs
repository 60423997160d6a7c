//! A sheet's hyperlinks.

use std::collections::{BTreeMap, HashSet};

use tenon_messages::msg;

use super::{AFTER_MERGES, Sheet};
use crate::address::Position;
use crate::error::{Error, Result};
use crate::package::Package;
use crate::xml::Element;

/// Excel's limit for a sheet.
const MAX_LINKS: usize = 65_530;

/// Sets and removes the links of cells. One that starts with `#` leads to a place in the workbook.
pub fn change(
    frame: &mut Element,
    changes: &BTreeMap<Position, Option<String>>,
    package: &mut Package,
    part: &str,
) -> Result<()> {
    let is_changed = |at: Position| changes.contains_key(&at);
    frame.retain_items("hyperlinks", |it| {
        !it.get("ref").and_then(Position::parse).is_some_and(is_changed)
    });
    let added: Vec<_> =
        changes.iter().filter_map(|(at, link)| Some((at, link.as_deref()?))).collect();
    if added.is_empty() {
        return Ok(());
    }
    if added.len() + frame.items("hyperlinks").count() > MAX_LINKS {
        return Err(Error::TooLarge(msg!("workbook.too_many_links", limit = MAX_LINKS)));
    }
    let outside: Vec<_> = added.iter().map(|it| it.1).filter(|it| !it.starts_with('#')).collect();
    let mut ids = package.relate(part, "hyperlink", &outside)?.into_iter();
    let key = frame.relationship_key();
    let later = AFTER_MERGES.iter().position(|&it| it == "hyperlinks").unwrap_or(0);
    let list = frame.ensure("hyperlinks", &AFTER_MERGES[later..]);
    for (at, link) in added {
        let item = list.make("hyperlink").with("ref", at);
        list.push(match link.strip_prefix('#') {
            Some(place) => item.with("location", place),
            None => item.with(&key, ids.next().unwrap_or_default()),
        });
    }
    Ok(())
}

impl Sheet {
    /// The relationships of the links that it no longer has.
    pub fn unused_link_ids(&self) -> HashSet<String> {
        let ids = |frame: &Element| -> HashSet<String> {
            frame
                .items("hyperlinks")
                .filter_map(Element::relationship_id)
                .map(str::to_owned)
                .collect()
        };
        &ids(&self.original_frame) - &ids(&self.frame)
    }
}
