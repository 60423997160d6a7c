//! Writes an email.

use lettre::Message;
use lettre::message::header::{ContentType, HeaderName, HeaderValue};
use lettre::message::{Attachment, Mailbox, Mailboxes, MultiPart, SinglePart};
use tenon_engine::{Fault, Files, Outgoing, SourceFile, excerpt, fault};
use tenon_mail::MAILER;

use crate::content;
use crate::destination::name_of;
use crate::help::Help;

const MAX_ATTACHED_MEGABYTES: u64 = 25;

pub const ATTACHMENTS_HELP: Help = ("Up to 25 MB together.", "合计最大 25 MB。");
pub const FROM_HELP: Help =
    ("The first connected mailbox if not given.", "不填，就用第一个已连接的邮箱。");

pub struct Letter {
    pub text: String,
    pub html: bool,
    pub subject: String,
    pub to: Vec<String>,
    pub cc: Option<Vec<String>>,
    pub bcc: Option<Vec<String>>,
    pub attachments: Option<Vec<SourceFile>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Delivery {
    ToRecipients,
    /// To nobody else. The subject says whom it was for.
    ToSender,
    Draft,
}

impl Letter {
    pub fn compose(
        self,
        files: &Files,
        from: Mailbox,
        delivery: Delivery,
    ) -> Result<Outgoing, Fault> {
        let mut subject = self.subject.replace(char::is_control, " ");
        let to = mailboxes(self.to)?;
        let cc = mailboxes(self.cc.unwrap_or_default())?;
        let bcc = mailboxes(self.bcc.unwrap_or_default())?;
        let everyone = to.iter().chain(&cc).chain(&bcc);
        let everyone: Vec<_> = everyone.map(|it| it.email.to_string()).collect();

        let mailer =
            HeaderValue::new(HeaderName::new_from_ascii_str("X-Mailer"), MAILER.to_owned());
        let mut mail = Message::builder().message_id(None).raw_header(mailer).from(from.clone());
        if delivery == Delivery::ToSender && !everyone.is_empty() {
            subject = format!("[→ {}] {subject}", everyone.join(", "));
            mail = mail.to(from);
        } else {
            mail = to.into_iter().fold(mail, |mail, to| mail.to(to));
            mail = cc.into_iter().fold(mail, |mail, cc| mail.cc(cc));
            mail = bcc.into_iter().fold(mail, |mail, bcc| mail.bcc(bcc));
        }
        if delivery == Delivery::Draft {
            mail = mail.keep_bcc();
        }
        let (mail, body) = (mail.subject(subject), self.text.clone());
        let text =
            if self.html { SinglePart::html(self.text) } else { SinglePart::plain(self.text) };
        let paths = self.attachments.unwrap_or_default();
        let message = if paths.is_empty() {
            mail.singlepart(text)
        } else {
            let parts = MultiPart::mixed().singlepart(text);
            mail.multipart(attach(files, &paths)?.into_iter().fold(parts, MultiPart::singlepart))
        };
        let message = message.map_err(|error| fault!("mail.bad_address.no_recipient", error))?;
        Ok(Outgoing { message, body, attachments: paths.iter().map(attachment_name).collect() })
    }
}

/// The sender that a step gives, which may have a name, or else `address`.
pub fn sender(given: Option<&str>, address: &str) -> Result<Mailbox, Fault> {
    let text = given.map(str::trim).filter(|text| !text.is_empty()).unwrap_or(address);
    text.parse().map_err(|_| bad_address(text))
}

/// Each text may hold several addresses, parted as mail programs part them.
fn mailboxes(texts: Vec<String>) -> Result<Vec<Mailbox>, Fault> {
    let mut all = Vec::new();
    for part in texts.iter().flat_map(|text| text.split([';', '；', '，', '、'])).map(str::trim)
    {
        if part.contains(char::is_control) {
            return Err(bad_address(part));
        } else if !part.is_empty() {
            all.extend(part.parse::<Mailboxes>().map_err(|_| bad_address(part))?);
        }
    }
    Ok(all)
}

fn attach(files: &Files, paths: &[SourceFile]) -> Result<Vec<SinglePart>, Fault> {
    let sizes = paths.iter().map(|path| files.entry(path).map(|entry| entry.bytes));
    if sizes.sum::<Result<u64, _>>()? > MAX_ATTACHED_MEGABYTES * 1_000_000 {
        return Err(fault!("mail.too_large", limit = MAX_ATTACHED_MEGABYTES));
    }
    let part = |path: &SourceFile| {
        let kind = mime_guess::from_path(&path.0).first_or_octet_stream();
        let kind = ContentType::parse(kind.as_ref()).expect("a known media type is well formed");
        Ok(Attachment::new(attachment_name(path)).body(content::read(files, path)?, kind))
    };
    paths.iter().map(part).collect()
}

fn attachment_name(path: &SourceFile) -> String {
    name_of(path).to_string_lossy().replace(char::is_control, " ")
}

fn bad_address(text: &str) -> Fault {
    fault!("mail.bad_address.invalid", text = excerpt(text))
}
