//! The headers of an email, which are fetched without its body.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::GBK;
use jiff::Timestamp;
use mail_parser::{Address, MessageParser};

use crate::MailId;

/// The `X-Mailer` of all that Tenon sends.
pub const MAILER: &str = "Tenon";
/// Those that [`Header::read`] needs.
pub(crate) const FIELDS: &str = "FROM SUBJECT X-MAILER";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Header {
    pub id: MailId,
    /// When the server got it.
    pub received: Timestamp,
    pub is_unread: bool,
    pub sender: String,
    pub sender_name: String,
    pub subject: String,
    /// Tenon sent it, from the mailbox that it is in.
    pub is_own: bool,
}

impl Header {
    pub(crate) fn read(id: MailId, received: Timestamp, is_unread: bool, fields: &[u8]) -> Self {
        let fields = header_text(fields);
        let mail = MessageParser::default().parse_headers(fields.as_bytes());
        let mail = mail.as_ref();
        let from = mail.and_then(|mail| mail.from()).and_then(Address::first);
        let sender = from.and_then(|it| it.address()).unwrap_or_default().to_owned();
        let mailer = mail.and_then(|mail| mail.header("X-Mailer")?.as_text());
        Self {
            is_own: mailer == Some(MAILER) && sender.eq_ignore_ascii_case(&id.account),
            sender_name: from.and_then(|it| it.name()).unwrap_or_default().to_owned(),
            subject: mail.and_then(|mail| mail.subject()).unwrap_or_default().to_owned(),
            id,
            received,
            is_unread,
            sender,
        }
    }
}

/// Older programs put a subject or a file's name in a header as it is, and name no encoding.
pub fn header_text(bytes: &[u8]) -> Cow<'_, str> {
    /// The detector can't tell so few bytes of Chinese from Korean or Russian.
    const FEW_BYTES: std::ops::Range<usize> = 4..40;
    if let Ok(text) = str::from_utf8(bytes) {
        return text.into();
    }
    let is_short = FEW_BYTES.contains(&bytes.iter().filter(|byte| !byte.is_ascii()).count());
    let encoding = if is_short && bytes.split(u8::is_ascii).all(|word| word.len() % 2 == 0) {
        GBK
    } else {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        detector.guess(None, Utf8Detection::Deny)
    };
    encoding.decode_without_bom_handling(bytes).0
}

/// Filters by sender and subject on the client, since servers differ in how they match partial
/// words and Chinese.
#[derive(Debug, Clone, Default)]
pub struct TextFilter {
    senders: Vec<String>,
    subject: String,
}

impl TextFilter {
    /// `senders` are addresses, `@domain`s or parts of a name, with commas between them.
    pub fn new(senders: Option<&str>, subject: Option<&str>) -> Self {
        let senders = senders.unwrap_or_default().split([',', ';', '，', '；', '、']);
        let senders = senders.map(|it| it.trim().to_lowercase()).filter(|it| !it.is_empty());
        Self {
            senders: senders.collect(),
            subject: subject.unwrap_or_default().trim().to_lowercase(),
        }
    }

    pub fn matches(&self, header: &Header) -> bool {
        let (address, name) = (header.sender.to_lowercase(), header.sender_name.to_lowercase());
        let is_sender = |wanted: &String| match wanted.find('@') {
            Some(0) => address.ends_with(wanted),
            Some(_) => address == *wanted,
            None => address.contains(wanted) || name.contains(wanted),
        };
        (self.senders.is_empty() || self.senders.iter().any(is_sender))
            && header.subject.to_lowercase().contains(&self.subject)
    }
}
