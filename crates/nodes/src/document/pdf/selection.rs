//! Pages as people name them in a print dialog.

use tenon_engine::{Fault, fault};
use tenon_messages::msg;
use tenon_workflow::Label;
use unicode_normalization::UnicodeNormalization;

use crate::help::Help;

pub const HELP: Help = (
    "Numbers and ranges such as 1,5-7 or 3-last, or odd or even.",
    "填页码或范围，例如 1,5-7 或“3-最后”；也可以填“奇数”或“偶数”。",
);

const MAX_PAGES: usize = 100_000;

/// The places, from 0, of the pages that `text` names, in its order.
pub fn select(text: &str, page_count: usize) -> Result<Vec<usize>, Fault> {
    let malformed = || {
        Fault::new("pdf.bad_pages", msg!("pdf.names_no_pages", text), Label::new(HELP.0, HELP.1))
    };
    let place = |word: &str| match word {
        "first" => Ok(0),
        "last" | "end" | "最后" | "最后一" | "末" => Ok(page_count - 1),
        _ => match word.parse::<usize>().map_err(|_| malformed())? {
            number if (1..=page_count).contains(&number) => Ok(number - 1),
            number => Err(fault!("pdf.no_such_page", number, page_count)),
        },
    };
    let plain = text.nfkc().collect::<String>().to_lowercase().replace(['第', '页'], "");
    let plain = plain.replace(" and ", ",").replace(" to ", "-");
    let parts = plain.split([',', ';', '、', '和']).map(str::trim).filter(|part| !part.is_empty());
    let mut places = Vec::new();
    for part in parts {
        match (part, part.split_once(['-', '–', '—', '~', '到', '至'])) {
            ("odd" | "奇数", _) => places.extend((0..page_count).step_by(2)),
            ("even" | "偶数", _) => places.extend((1..page_count).step_by(2)),
            (_, None) => places.push(place(part)?),
            (_, Some((from, to))) => {
                let to = if to.is_empty() { "last" } else { to.trim() };
                match (place(from.trim())?, place(to)?) {
                    (from, to) if from <= to => places.extend(from..=to),
                    (from, to) => places.extend((to..=from).rev()),
                }
            }
        }
        if places.len() > MAX_PAGES {
            return Err(fault!("pdf.too_large.choice", limit = MAX_PAGES));
        }
    }
    Ok(places)
}
