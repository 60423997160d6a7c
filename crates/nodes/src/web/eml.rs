//! Mail that was saved as an .eml file.

use std::borrow::Cow;
use std::path::Path;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use mail_parser::decoders::base64::base64_decode;
use mail_parser::decoders::quoted_printable::quoted_printable_decode;
use mail_parser::{Address, Encoding, Message, MessageParser, MessagePart, MimeHeaders};
use serde_json::json;
use tenon_engine::{About, Clash, Context, Fault, Node, SourceFile, TargetFolder, fields};
use tenon_workflow::Effect;

use super::download::harmless;
use crate::content;
use crate::file::names::globs;
use crate::help::{self, Help};
use crate::text::from_html::{Format, ToText};

const FILE_HELP: Help = ("An .eml file.", "一个 .eml 文件。");

fields! {
    pub struct ReadMail {
        file: SourceFile => ("Mail file", "邮件文件").help(FILE_HELP),
    }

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

    pub struct SaveAttachments {
        file: SourceFile => ("Mail file", "邮件文件").help(FILE_HELP),
        folder: TargetFolder => ("Into folder", "目标文件夹"),
        pattern: Option<String> => ("Only these", "仅这些附件")
            .help((
                "An extension such as pdf, or a name with wildcards. Separate several with commas.",
                "填扩展名（如 pdf），或用 * 代表任意文字的名称。多个之间用逗号隔开。",
            )),
        if_exists: Clash => ("If it exists", "如果已存在").default("keep_both"),
    }

    pub struct Saved {
        files: Vec<SourceFile> => ("Files", "文件"),
    }
}

impl Node for ReadMail {
    type Output = Mail;

    fn about() -> About {
        About::new("mail.read", "Read a saved email", "读取邮件文件")
            .description(
                "Gives the text, subject, sender and date of an .eml file.",
                "给出 .eml 文件的正文、主题、发件人和日期。",
            )
            .keywords(
                "eml, saved email, who sent, parse email",
                "解析邮件, 邮件正文, 邮件主题, 谁发的",
            )
            .effects(&[Effect::ReadsFiles])
            .example(
                ("read what seeds.eml says", "读出 seeds.eml 的内容"),
                json!({ "file": "seeds.eml" }),
                json!({ "text": "The list is attached.", "subject": "Seeds" }),
            )
            .example(
                ("find out who wrote the email", "看看这封邮件是谁写的"),
                json!({ "file": "seeds.eml" }),
                json!({ "sender": "shop@example.com", "attachments": ["list.csv", "bill.pdf"] }),
            )
    }

    fn run(self, context: &Context) -> Result<Mail, Fault> {
        let bytes = content::read(context.files, &self.file)?;
        let mail = parse(&bytes, &self.file)?;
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
            attachments: attachments(&mail).map(name).collect(),
        })
    }
}

impl Node for SaveAttachments {
    type Output = Saved;

    fn about() -> About {
        About::new("mail.save_attachments", "Save an email's attachments", "保存邮件附件")
            .description(
                "Saves the files that an .eml file has attached.",
                "把 .eml 文件里的附件保存到文件夹。",
            )
            .keywords(
                "eml, extract attachments, detach, attached files",
                "提取附件, 导出附件, 取出附件",
            )
            .effects(&[Effect::ReadsFiles, Effect::WritesFiles])
            .example(
                (
                    "put what is attached to seeds.eml in the folder post",
                    "把 seeds.eml 的附件存到 post 文件夹",
                ),
                json!({ "file": "seeds.eml", "folder": "post" }),
                json!({ "files": ["post/list.csv", "post/bill.pdf"] }),
            )
            .example(
                ("save only its pdf attachments to bills", "只把 pdf 附件存到 bills"),
                json!({ "file": "seeds.eml", "folder": "bills", "pattern": "pdf" }),
                json!({ "files": ["bills/bill.pdf"] }),
            )
    }

    fn run(self, context: &Context) -> Result<Saved, Fault> {
        let bytes = content::read(context.files, &self.file)?;
        let mail = parse(&bytes, &self.file)?;
        let wanted = self.pattern.as_deref().map(globs).transpose()?;
        let mut found = Vec::new();
        for part in attachments(&mail) {
            let name = name(part);
            if wanted.as_ref().is_none_or(|wanted| wanted.is_match(name.to_lowercase())) {
                let cause =
                    || unreadable(&self.file, &format!("its attachment \"{name}\" is damaged"));
                found.push((self.folder.join(&name), as_sent(part, &bytes).ok_or_else(cause)?));
            }
        }
        let mut files = Vec::new();
        for (path, bytes) in found {
            // Two attachments of one name must not replace each other.
            let is_taken = self.if_exists == Clash::Replace && context.files.has_changed(&path);
            let clash = if is_taken { Clash::KeepBoth } else { self.if_exists };
            files.push(SourceFile(content::write(context.files, &path, clash, &bytes)?));
        }
        Ok(Saved { files })
    }
}

fn parse<'b>(bytes: &'b [u8], path: &Path) -> Result<Message<'b>, Fault> {
    // The parser takes nearly any text for a mail without headers.
    let is_mail =
        |mail: &Message| mail.from().is_some() || mail.subject().is_some() || mail.to().is_some();
    let mail = MessageParser::default().parse(bytes).filter(is_mail);
    mail.ok_or_else(|| unreadable(path, "it has no sender, recipient or subject"))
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
fn attachments<'m>(mail: &'m Message<'m>) -> impl Iterator<Item = &'m MessagePart<'m>> {
    let listed: std::collections::HashSet<_> = mail.attachments.iter().collect();
    let parts = (0..).zip(&mail.parts).filter(|(_, part)| !part.is_multipart());
    parts
        .filter(move |(id, part)| listed.contains(id) || part.attachment_name().is_some())
        .map(|(_, part)| part)
}

fn name(part: &MessagePart) -> String {
    let made_up = || match part.message() {
        Some(inner) => {
            harmless(&format!("{}.eml", inner.subject().unwrap_or("message").replace('/', "_")))
        }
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

fn unreadable(path: &Path, cause: &str) -> Fault {
    let message = format!("\"{}\" can't be read as an email: {cause}", path.display());
    Fault::new(
        "mail.unreadable",
        message,
        "Save it again as an .eml file. Outlook's .msg is another format.",
    )
}
