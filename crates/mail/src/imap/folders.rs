//! Translates between the folder names that people use and those on the server.

use base64::Engine;
use base64::alphabet::IMAP_MUTF7;
use base64::engine::GeneralPurpose;
use base64::engine::general_purpose::NO_PAD;
use imap_proto::{MailboxDatum, NameAttribute, Response};

use super::connection::Responses;

pub const INBOX: &str = "INBOX";
pub(super) const DRAFTS: &str = "Drafts";
pub(super) const SENT: &str = "Sent";

const BASE64: GeneralPurpose = GeneralPurpose::new(&IMAP_MUTF7, NO_PAD);

/// Mail programs show these folders under their own names, whatever the server calls them.
const SPECIAL: [(NameAttribute, [&str; 2]); 5] = [
    (NameAttribute::Drafts, ["drafts", "草稿箱"]),
    (NameAttribute::Sent, ["sent", "已发送"]),
    (NameAttribute::Trash, ["trash", "已删除"]),
    (NameAttribute::Junk, ["junk", "垃圾邮件"]),
    (NameAttribute::Archive, ["archive", "归档"]),
];

/// A mailbox's folders.
pub(super) struct Listing {
    folders: Vec<Listed>,
    delimiter: String,
}

struct Listed {
    /// As the server spells it.
    name: String,
    /// With `/` before a subfolder.
    shown: String,
    attributes: Vec<NameAttribute<'static>>,
}

impl Listing {
    /// From the responses to `LIST`.
    pub fn read(responses: Responses) -> Self {
        let mut listing = Self { folders: Vec::new(), delimiter: "/".to_owned() };
        for response in responses {
            let Response::MailboxData(MailboxDatum::List(folder)) = response else { continue };
            if let Some(delimiter) = folder.delimiter {
                listing.delimiter = delimiter.into_owned();
            }
            if !folder.name_attributes.contains(&NameAttribute::NoSelect) {
                // The parser leaves a quoted name's escapes in.
                let name = folder.name.replace("\\\"", "\"").replace("\\\\", "\\");
                let shown = decode(&name).replace(&listing.delimiter, "/");
                listing.folders.push(Listed { name, shown, attributes: folder.name_attributes });
            }
        }
        listing
    }

    /// The server's name for the folder that a person calls `wanted`.
    pub fn find(&self, wanted: &str) -> Option<String> {
        let wanted = wanted.trim().to_lowercase();
        let named = |name: &str| {
            let name = name.replace(&self.delimiter, "/");
            // Some servers keep all folders inside the inbox.
            [format!("inbox/{name}"), name].iter().rev().find_map(|path| {
                self.folders.iter().find(|folder| folder.shown.to_lowercase() == *path)
            })
        };
        let special = || {
            let (role, names) = SPECIAL.iter().find(|(_, names)| names.contains(&&*wanted))?;
            let marked = self.folders.iter().find(|folder| folder.attributes.contains(role));
            marked.or_else(|| names.iter().find_map(|name| named(name)))
        };
        named(&wanted).or_else(special).map(|folder| folder.name.clone())
    }

    /// The server's name for a folder that is yet to be made.
    pub fn new_name(&self, wanted: &str) -> String {
        encode(&wanted.trim().replace('/', &self.delimiter))
    }

    pub fn shown(&self) -> Vec<String> {
        self.folders.iter().map(|folder| folder.shown.clone()).collect()
    }
}

pub(super) fn is_inbox(name: &str) -> bool {
    let name = name.trim();
    name.is_empty() || name.eq_ignore_ascii_case(INBOX) || name == "收件箱"
}

/// Into the modified UTF-7 of RFC 3501.
fn encode(name: &str) -> String {
    let is_plain = |c: &char| (' '..='~').contains(c);
    let characters: Vec<char> = name.chars().collect();
    let runs = characters.chunk_by(|a, b| is_plain(a) == is_plain(b));
    runs.map(|run| {
        let text = String::from_iter(run);
        if run.iter().all(is_plain) {
            return text.replace('&', "&-");
        }
        let bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        format!("&{}-", BASE64.encode(bytes))
    })
    .collect()
}

/// A part that isn't modified UTF-7 stays as it is.
fn decode(name: &str) -> String {
    let decoded = |part: &str| {
        let (encoded, rest) = part.split_once('-')?;
        let bytes = BASE64.decode(encoded).ok()?;
        let units = bytes.as_chunks().0.iter().map(|pair| u16::from_be_bytes(*pair));
        let text = String::from_utf16(&units.collect::<Vec<_>>()).ok()?;
        Some(if encoded.is_empty() { format!("&{rest}") } else { text + rest })
    };
    let mut parts = name.split('&');
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |text, part| text + &decoded(part).unwrap_or_else(|| format!("&{part}")))
}
