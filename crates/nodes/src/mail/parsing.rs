//! What is in an email, whether it comes from a file or from a mailbox.

use std::borrow::Cow;
use std::path::Path;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use mail_parser::decoders::base64::base64_decode;
use mail_parser::decoders::quoted_printable::quoted_printable_decode;
use mail_parser::{Address, Encoding, Message, MessageParser, MessagePart, MimeHeaders};
use tenon_engine::{Clash, Context, Fault, Node, SourceFile, fault, fields};
use tenon_messages::{MessageArgument, msg};

use crate::content;
use crate::file::names::globs;
use crate::help::{self, Help};
use crate::text::from_html::{Format, ToText};
use crate::web::harmless;

pub const PATTERN_HELP: Help = (
    "An extension such as pdf, or a name with wildcards. Separate several with commas.",
    "填扩展名（如 pdf），或用 * 代表任意文字的名称。多个之间用逗号隔开。",
);

fields! {
    pub struct Mail {
        text: String => ("Message", "正文"),
        subject: String => ("Subject", "主题"),
        sender: String => ("Sender's address", "发件人地址"),
        sender_name: String => ("Sender's name", "发件人姓名"),
        to: Vec<String> => ("To", "收件人"),
        cc: Vec<String> => ("Cc", "抄送"),
        date: Option<DateTime> => ("Date", "日期").help(help::LOCAL_TIME),
        attachments: Vec<String> => ("Names of the attachments", "附件名称"),
    }

    pub struct Saved {
        files: Vec<SourceFile> => ("Files", "文件"),
    }
}

/// Its name and its content.
type Attachment<'m> = (String, Cow<'m, [u8]>);

pub struct Parsed<'b> {
    bytes: &'b [u8],
    mail: Message<'b>,
}

impl<'b> Parsed<'b> {
    pub fn new(bytes: &'b [u8]) -> Self {
        // Its methods expect at least one part, however empty.
        let empty = || Message { parts: vec![MessagePart::default()], ..Message::default() };
        let mut mail = MessageParser::default().parse(bytes).unwrap_or_else(empty);
        for header in mail.parts.iter_mut().flat_map(|part| &mut part.headers) {
            let raw = bytes.get(header.offset_field as usize..header.offset_end as usize);
            if let Some(Cow::Owned(text)) = raw.map(tenon_mail::header_text)
                && let Some(decoded) = MessageParser::default().parse_headers(&(text + "\r\n"))
                && let Some(first) = decoded.headers().first()
            {
                header.value = first.value.clone().into_owned();
            }
        }
        Self { bytes, mail }
    }

    /// The parser takes nearly any text for a mail without headers.
    pub fn has_headers(&self) -> bool {
        self.mail.from().is_some() || self.mail.subject().is_some() || self.mail.to().is_some()
    }

    pub fn file_name(&self) -> String {
        file_name(&self.mail)
    }

    pub fn read(&self, context: &Context) -> Result<Mail, Fault> {
        let mail = &self.mail;
        let mut texts = Vec::new();
        for part in mail.text_bodies().filter(|part| part.attachment_name().is_none()) {
            let text = part.text_contents().unwrap_or_default().to_owned();
            texts.push(match part.is_text_html() {
                true => ToText { html: text, format: Format::Plain }.run(context)?.text,
                false => text.replace("\r\n", "\n"),
            });
        }
        let sender = mail.from().and_then(Address::first);
        let moment = mail.date().and_then(|date| Timestamp::from_second(date.to_timestamp()).ok());
        Ok(Mail {
            text: texts.join("\n").trim().to_owned(),
            subject: mail.subject().unwrap_or_default().to_owned(),
            sender: sender.and_then(|it| it.address()).unwrap_or_default().to_owned(),
            sender_name: sender.and_then(|it| it.name()).unwrap_or_default().to_owned(),
            to: addresses(mail.to()),
            cc: addresses(mail.cc()),
            date: moment.map(|moment| TimeZone::system().to_datetime(moment)),
            attachments: attached_parts(mail).map(name).collect(),
        })
    }

    /// Those that `pattern` names, or all. `source` is what a fault calls the email.
    pub fn attachments(
        &self,
        pattern: Option<&str>,
        source: &str,
    ) -> Result<Vec<Attachment<'_>>, Fault> {
        let wanted = pattern.map(globs).transpose()?;
        let mut found = Vec::new();
        for part in attached_parts(&self.mail) {
            let name = name(part);
            if wanted.as_ref().is_none_or(|wanted| wanted.is_match(name.to_lowercase())) {
                let cause = || unreadable(source, msg!("mail.attachment_damaged", name));
                let content = as_sent(part, self.bytes).ok_or_else(cause)?;
                found.push((name, content));
            }
        }
        Ok(found)
    }
}

/// Two attachments or emails of one name never replace each other.
pub fn save(
    context: &Context,
    path: &Path,
    clash: Clash,
    bytes: &[u8],
) -> Result<SourceFile, Fault> {
    let is_taken = clash == Clash::Replace && context.files.has_changed(path);
    let clash = if is_taken { Clash::KeepBoth } else { clash };
    content::write(context.files, path, clash, bytes).map(SourceFile)
}

fn file_name(mail: &Message) -> String {
    let subject = mail.subject().map(|subject| subject.replace(['/', '\\'], "_"));
    let name = subject.and_then(|subject| harmless(&subject));
    format!("{}.eml", name.as_deref().unwrap_or("message"))
}

fn addresses(header: Option<&Address>) -> Vec<String> {
    header
        .into_iter()
        .flat_map(Address::iter)
        .filter_map(|it| it.address())
        .map(str::to_owned)
        .collect()
}

/// Some programs send an attached text as a named part of the message itself.
fn attached_parts<'m>(mail: &'m Message<'m>) -> impl Iterator<Item = &'m MessagePart<'m>> {
    let listed: std::collections::HashSet<_> = mail.attachments.iter().collect();
    let parts = (0..).zip(&mail.parts).filter(|(_, part)| !part.is_multipart());
    parts
        .filter(move |(id, part)| listed.contains(id) || part.attachment_name().is_some())
        .map(|(_, part)| part)
}

fn name(part: &MessagePart) -> String {
    let made_up = || match part.message() {
        Some(inner) => Some(file_name(inner)),
        None => {
            let kind = part.content_type()?;
            let ending = match (kind.ctype(), kind.subtype()?) {
                ("text", "plain") => "txt",
                ("image", "jpeg") => "jpg",
                ("text", "calendar") => "ics",
                (_, short) if short.len() <= 4 && short.chars().all(char::is_alphanumeric) => short,
                _ => return None,
            };
            Some(format!("attachment.{ending}"))
        }
    };
    part.attachment_name()
        .and_then(harmless)
        .or_else(made_up)
        .unwrap_or_else(|| "attachment".to_owned())
}

/// The parser turns every text into UTF-8, which would damage a CSV file in GBK.
fn as_sent<'m>(part: &'m MessagePart, file: &'m [u8]) -> Option<Cow<'m, [u8]>> {
    let raw = || file.get(part.offset_body as usize..part.offset_end as usize);
    match part.encoding {
        _ if part.is_encoding_problem => None,
        _ if !part.is_text() => Some(part.contents().into()),
        Encoding::None => raw().map(Cow::from),
        Encoding::Base64 => base64_decode(raw()?).map(Cow::from),
        Encoding::QuotedPrintable => quoted_printable_decode(raw()?).map(Cow::from),
    }
}

pub fn unreadable(source: &str, cause: impl MessageArgument) -> Fault {
    fault!("mail.unreadable", source, cause)
}
