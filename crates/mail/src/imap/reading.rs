//! Finding emails and downloading them.

use imap_proto::{AttributeValue, MailboxDatum, Response};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use tenon_messages::msg;

use super::{MailFolder, MailId, Mailbox, Mode};
use crate::header::FIELDS;
use crate::{Header, MailError};

/// A server compares whole days, in a time zone of its choice.
const DATE_MARGIN: SignedDuration = SignedDuration::from_hours(48);

/// The search criteria that servers handle reliably.
#[derive(Debug, Clone, Copy, Default)]
pub struct Criteria {
    pub after_uid: u32,
    pub since: Option<Timestamp>,
    pub before: Option<Timestamp>,
    pub unread: Option<bool>,
}

impl Criteria {
    pub fn matches(&self, header: &Header) -> bool {
        self.since.is_none_or(|since| header.received >= since)
            && self.before.is_none_or(|before| header.received < before)
            && self.unread.is_none_or(|unread| header.is_unread == unread)
    }

    fn query(&self) -> String {
        let day = |time: Timestamp, margin| {
            let time = time.checked_add(margin).unwrap_or(time);
            TimeZone::UTC.to_datetime(time).strftime("%d-%b-%Y").to_string()
        };
        let keys = [
            (self.after_uid > 0).then(|| format!("UID {}:*", self.after_uid.saturating_add(1))),
            self.since.map(|since| format!("SINCE {}", day(since, -DATE_MARGIN))),
            self.before.map(|before| format!("BEFORE {}", day(before, DATE_MARGIN))),
            self.unread.map(|unread| if unread { "UNSEEN" } else { "SEEN" }.to_owned()),
        ];
        keys.into_iter().flatten().fold("UNDELETED".to_owned(), |query, key| query + " " + &key)
    }
}

impl Mailbox {
    /// How many emails [`Mailbox::headers`] should be asked for at a time.
    pub const BATCH: usize = 200;

    /// The UIDs of the emails that may match, oldest first. [`Criteria::matches`] tells which do.
    pub async fn search(
        &mut self,
        folder: &MailFolder,
        criteria: Criteria,
    ) -> Result<Vec<u32>, MailError> {
        self.enter(folder, Mode::Read).await?;
        let mut uids = Vec::new();
        for response in self.connection.run(&format!("UID SEARCH {}", criteria.query())).await? {
            if let Response::MailboxData(MailboxDatum::Search(found)) = response {
                // A range that ends in * always takes in the last email.
                uids.extend(found.into_iter().filter(|uid| *uid > criteria.after_uid));
            }
        }
        uids.sort_unstable();
        Ok(uids)
    }

    /// The headers of those emails that still exist, oldest first.
    pub async fn headers(
        &mut self,
        folder: &MailFolder,
        uids: &[u32],
    ) -> Result<Vec<Header>, MailError> {
        let items = format!("FLAGS INTERNALDATE BODY.PEEK[HEADER.FIELDS ({FIELDS})]");
        let mut headers = Vec::new();
        for email in self.fetch(folder, uids, &items).await? {
            // A response without these only reports a flag that another program has changed.
            let (Some(received), Some(fields)) = (email.received, email.section) else { continue };
            let received = Timestamp::strptime("%d-%b-%Y %H:%M:%S %z", received.trim())
                .map_err(|_| self.connection.refused(msg!("mail.bad_date", received)))?;
            headers.push(Header::read(
                self.id(folder, email.uid),
                received,
                !email.is_seen,
                &fields,
            ));
        }
        headers.sort_by_key(|header| header.id.uid);
        Ok(headers)
    }

    /// The whole email, as an .eml file holds it.
    pub async fn download(&mut self, id: &MailId) -> Result<Vec<u8>, MailError> {
        let fetched = self.fetch(&id.into(), &[id.uid], "BODY.PEEK[]").await?;
        fetched.into_iter().find_map(|email| email.section).ok_or(MailError::Gone)
    }

    async fn fetch(
        &mut self,
        folder: &MailFolder,
        uids: &[u32],
        items: &str,
    ) -> Result<Vec<Fetched>, MailError> {
        self.enter(folder, Mode::Read).await?;
        let set = uids.iter().map(u32::to_string).collect::<Vec<_>>().join(",");
        let responses = self.connection.run(&format!("UID FETCH {set} (UID {items})")).await?;
        let fetched = responses.into_iter().filter_map(Fetched::read);
        Ok(fetched.filter(|email| uids.contains(&email.uid)).collect())
    }
}

#[derive(Default)]
pub(super) struct Fetched {
    pub uid: u32,
    is_seen: bool,
    received: Option<String>,
    section: Option<Vec<u8>>,
}

impl Fetched {
    pub fn read(response: Response) -> Option<Self> {
        let Response::Fetch(_, attributes) = response else { return None };
        let mut email = Self::default();
        for attribute in attributes {
            match attribute {
                AttributeValue::Uid(uid) => email.uid = uid,
                AttributeValue::Flags(flags) => {
                    email.is_seen = flags.iter().any(|flag| flag.eq_ignore_ascii_case("\\Seen"));
                }
                AttributeValue::InternalDate(date) => email.received = Some(date.into_owned()),
                AttributeValue::BodySection { data, .. } => email.section = data.map(Into::into),
                _ => {}
            }
        }
        Some(email)
    }
}
