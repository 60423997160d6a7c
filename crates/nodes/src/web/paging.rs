//! How an API's answer points to its next page.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value as Json;
use url::Url;

/// What a page's own fields say about the pages after it.
pub enum Pointer<'p> {
    Address(&'p str),
    /// There are more, but it takes a parameter that only the API's manual names.
    More,
}

pub fn pointer(page: &Json) -> Option<Pointer<'_>> {
    fn pattern(source: &str) -> Regex {
        Regex::new(source).expect("the pattern is valid")
    }
    static NEXT: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            "^(odata|has|is)?(next|more)(page|records)?(url|uri|link|href|cursor|token|offset)?$",
        )
    });
    static COUNT: LazyLock<Regex> = LazyLock::new(|| pattern("^(totalpages|lastpage|pagecount)$"));
    let mut found = None;
    for (key, value) in page.as_object()? {
        let key = key.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        let own = match value.get("href").or(value.get("url")).or(value.get("uri")).unwrap_or(value)
        {
            Json::String(text) if NEXT.is_match(&key) && !text.is_empty() => {
                let is_address = text.starts_with(['/', '?']) || text.starts_with("http");
                Some(if is_address { Pointer::Address(text) } else { Pointer::More })
            }
            Json::Bool(true) if NEXT.is_match(&key) => Some(Pointer::More),
            Json::Number(number) => {
                let last = if COUNT.is_match(&key) { 1 } else { 0 };
                let is_about_pages = last == 1 || NEXT.is_match(&key);
                (is_about_pages && number.as_i64() > Some(last)).then_some(Pointer::More)
            }
            _ => pointer(value),
        };
        match own {
            Some(Pointer::Address(_)) => return own,
            _ => found = found.or(own),
        }
    }
    found
}

/// What a parameter counts, where the first address leaves it out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Counting {
    PagesFromOne,
    PagesFromZero,
    /// The items to skip.
    Items,
}

impl Counting {
    /// By the items that the value 1 gives, beside those of the `first` page.
    pub fn of(at_one: &[Json], first: &[Json]) -> Self {
        let known: HashSet<_> = first.iter().map(Json::to_string).collect();
        let repeats = at_one.iter().filter(|item| known.contains(&item.to_string())).count();
        match first {
            _ if at_one == first => Self::PagesFromOne,
            [_, rest @ ..] if !rest.is_empty() && at_one.starts_with(rest) => Self::Items,
            // An item may have been added or changed between the two requests.
            _ if repeats * 2 > at_one.len() => Self::PagesFromOne,
            _ => Self::PagesFromZero,
        }
    }
}

pub fn parameter_in(url: &Url, name: &str) -> Option<String> {
    url.query_pairs().find(|(own, _)| own == name).map(|(_, value)| value.into_owned())
}

pub fn with_parameter(url: &Url, name: &str, value: &str) -> Url {
    let mut next = url.clone();
    let others = url.query_pairs().filter(|(own, _)| own != name);
    next.query_pairs_mut().clear().extend_pairs(others).append_pair(name, value);
    next
}

/// The target with the relation `next` in a Link header (RFC 8288).
pub fn next_link(header: &str) -> Option<&str> {
    let is_next = |parameter: &str| {
        parameter.split_once('=').is_some_and(|(name, value)| {
            let mut relations = value.split(['"', ' ', ',']);
            name.trim().eq_ignore_ascii_case("rel")
                && relations.any(|relation| relation.eq_ignore_ascii_case("next"))
        })
    };
    let mut links = header.split('<').filter_map(|link| link.split_once('>'));
    links.find(|(_, parameters)| parameters.split(';').any(is_next)).map(|(target, _)| target)
}
