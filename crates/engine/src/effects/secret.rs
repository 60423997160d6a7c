//! Masks secrets in a server's response.

use regex::bytes::{NoExpand, Regex};
use url::form_urlencoded::byte_serialize;

/// Shorter secrets aren't masked, since they would also match ordinary data.
const MIN_MASKED_BYTES: usize = 6;

#[derive(Default)]
pub struct Mask(Option<Regex>);

impl Mask {
    /// Matches each secret as it is, and in its JSON and URL encodings.
    pub fn of(secrets: &[String]) -> Self {
        let spellings = |secret: &String| {
            let quoted = serde_json::Value::from(secret.as_str()).to_string();
            let json = &quoted[1..quoted.len() - 1];
            let url = byte_serialize(secret.as_bytes()).collect();
            [secret.clone(), json.to_owned(), json.replace('/', "\\/"), url]
        };
        let long = secrets.iter().filter(|secret| secret.len() >= MIN_MASKED_BYTES);
        let patterns: Vec<_> = long.flat_map(spellings).map(|text| regex::escape(&text)).collect();
        Self((!patterns.is_empty()).then(|| {
            let mut any = regex::bytes::RegexBuilder::new(&patterns.join("|"));
            any.size_limit(usize::MAX).build().expect("escaped text is a valid pattern")
        }))
    }

    pub fn bytes(&self, bytes: Vec<u8>) -> Vec<u8> {
        match &self.0 {
            Some(secrets) => secrets.replace_all(&bytes, NoExpand(b"[secret]")).into_owned(),
            None => bytes,
        }
    }

    pub fn text(&self, text: impl Into<Vec<u8>>) -> String {
        String::from_utf8_lossy(&self.bytes(text.into())).into_owned()
    }
}
