use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use serde_json::json;
use tenon_engine::{About, Context, Fault, MailReader, Node, fault, fields};
use tenon_mail::{Criteria, Header, INBOX, MailFolder, Mailbox, TextFilter};
use tenon_workflow::{Effect, Outside};

use super::found::parse_id;
use super::parsing::Parsed;
use crate::file::names::globs;
use crate::help;

/// Each is downloaded whole.
const MAX_EMAILS: usize = 5_000;

fields! {
    pub struct Search {
        sender: Option<String> => ("From", "发件人")
            .help((
                "An address, an @domain or part of a name. Separate several with commas.",
                "填地址、@域名，或名字的一部分。多个之间用逗号隔开。",
            )),
        subject: Option<String> => ("Subject contains", "主题包含"),
        contains: Option<String> => ("Subject or text contains", "主题或正文包含"),
        attachment: Option<String> => ("Has an attachment", "带有附件")
            .help((
                "An extension such as pdf, a name with wildcards, or * for any.",
                "填扩展名（如 pdf）或带 * 的名称；只填 * 表示任何附件。",
            )),
        unread: Option<bool> => ("Unread", "未读")
            .help(("Read and unread if not given.", "不选，就不区分已读和未读。")),
        days: Option<u32> => ("Received in the last days", "最近几天收到").min(1).max(36_500)
            .help(("A day is 24 hours.", "一天按 24 小时算。")),
        since: Option<DateTime> => ("Received on or after", "收到日期不早于"),
        before: Option<DateTime> => ("Received before", "收到日期早于"),
        limit: Option<u32> => ("Only the newest", "只取最新几封").min(1).max(5_000),
        folder: Option<String> => ("Mail folder", "邮件文件夹")
            .help(("The inbox if not given.", "不填，就是收件箱。")),
        account: Option<String> => ("Mailbox", "邮箱").reaches(Outside::MailAccount)
            .help((
                "The address of a connected mailbox. The first if not given.",
                "已连接的邮箱的地址。不填，就用第一个。",
            )),
        new_mail: Option<String> => ("Only this email", "只看这封邮件")
            .help(("A mail trigger fills it in.", "由“收到邮件时”触发器自动填写。")),
    }

    pub struct Email {
        subject: String => ("Subject", "主题"),
        sender: String => ("Sender's address", "发件人地址"),
        sender_name: String => ("Sender's name", "发件人姓名"),
        date: Option<DateTime> => ("Date", "日期").help(help::LOCAL_TIME),
        to: Vec<String> => ("To", "收件人"),
        cc: Vec<String> => ("Cc", "抄送"),
        text: String => ("Message", "正文"),
        attachments: Vec<String> => ("Names of the attachments", "附件名称"),
        unread: bool => ("Unread", "未读"),
        id: String => ("Id", "编号"),
    }

    pub struct Emails {
        emails: Vec<Email> => ("Emails", "邮件")
            .help((
                "Oldest first. Each has subject, sender, sender_name, date, to, cc, text, attachments, unread and id.",
                "从旧到新排列。",
            )),
        count: u64 => ("How many", "封数"),
    }
}

impl Node for Search {
    type Output = Emails;

    fn about() -> About {
        About::new("mailbox.search", "Find emails", "查找邮件")
            .description(
                "Finds emails in your mailbox, with their text. It leaves them unread.",
                "在你的邮箱里查找邮件，并给出正文。不会把它们标为已读。",
            )
            .keywords(
                "imap, inbox, fetch mail, check mail, received, unread, incoming",
                "收件箱, 收邮件, 收信, 未读邮件, 来信, 搜索邮件",
            )
            .effects(&[Effect::ReadsMail])
            .example(
                ("find the mail from shop@example.com", "找出 shop@example.com 发来的邮件"),
                json!({ "sender": "shop@example.com" }),
                json!({ "emails": [{ "subject": "Seeds", "text": "The list is attached." }] }),
            )
            .example(
                ("count my unread emails that have a pdf", "数一数带 pdf 附件的未读邮件"),
                json!({ "unread": true, "attachment": "pdf" }),
                json!({ "count": 1 }),
            )
    }

    fn run(self, context: &Context) -> Result<Emails, Fault> {
        let only = given(&self.new_mail).map(parse_id).transpose()?;
        let account = only.as_ref().map(|id| id.account.as_str()).or(given(&self.account));
        let criteria = self.criteria();
        let mut emails = context.read_mailbox(account, |mailbox| match &only {
            Some(id) => self.pick(context, mailbox, &id.into(), &[id.uid], criteria),
            None => {
                let folder = mailbox.folder(given(&self.folder).unwrap_or(INBOX))?;
                let uids = mailbox.search(&folder, criteria)?;
                self.pick(context, mailbox, &folder, &uids, criteria)
            }
        })?;
        emails.reverse();
        Ok(Emails { count: emails.len() as u64, emails })
    }
}

impl Search {
    fn criteria(&self) -> Criteria {
        let moment = |time: DateTime| TimeZone::system().to_timestamp(time).ok();
        let ago = |days: u32| Timestamp::now() - SignedDuration::from_hours(24 * i64::from(days));
        Criteria {
            since: self.since.and_then(moment).max(self.days.map(ago)),
            before: self.before.and_then(moment),
            unread: self.unread,
            ..Criteria::default()
        }
    }

    /// Those of `uids` that match, newest first.
    fn pick(
        &self,
        context: &Context,
        mailbox: &mut MailReader,
        folder: &MailFolder,
        uids: &[u32],
        criteria: Criteria,
    ) -> Result<Vec<Email>, Fault> {
        let words = given(&self.contains).map(str::to_lowercase);
        let attachment = given(&self.attachment).map(globs).transpose()?;
        let is_wanted = |email: &Email| {
            let texts = [&email.subject, &email.text];
            let mut names = email.attachments.iter().map(|name| name.to_lowercase());
            words
                .as_ref()
                .is_none_or(|it| texts.iter().any(|text| text.to_lowercase().contains(it)))
                && attachment.as_ref().is_none_or(|it| names.any(|name| it.is_match(name)))
        };
        let filter = TextFilter::new(self.sender.as_deref(), self.subject.as_deref());
        let limit = self.limit.map(|limit| limit as usize);
        let (mut emails, mut waiting) = (Vec::new(), Vec::new());
        let mut batches = uids.rchunks(Mailbox::BATCH).peekable();
        while let Some(batch) = batches.next() {
            let headers = mailbox.headers(folder, batch)?.into_iter().rev();
            waiting.extend(headers.filter(|it| criteria.matches(it) && filter.matches(it)));
            if waiting.len() > MAX_EMAILS {
                return Err(fault!("mail.too_many", limit = MAX_EMAILS));
            }
            // Without a limit, nothing is downloaded until it is clear that there aren't too many.
            if limit.is_none() && batches.peek().is_some() {
                continue;
            }
            for header in waiting.drain(..) {
                let bytes = mailbox.download(&header.id)?;
                emails.extend(Some(email(context, header, &bytes)?).filter(is_wanted));
                if limit == Some(emails.len()) {
                    return Ok(emails);
                }
            }
        }
        Ok(emails)
    }
}

fn given(text: &Option<String>) -> Option<&str> {
    text.as_deref().map(str::trim).filter(|text| !text.is_empty())
}

fn email(context: &Context, header: Header, bytes: &[u8]) -> Result<Email, Fault> {
    let mail = Parsed::new(bytes).read(context)?;
    Ok(Email {
        subject: mail.subject,
        sender: mail.sender,
        sender_name: mail.sender_name,
        date: mail.date.or(Some(TimeZone::system().to_datetime(header.received))),
        to: mail.to,
        cc: mail.cc,
        text: mail.text,
        attachments: mail.attachments,
        unread: header.is_unread,
        id: header.id.to_string(),
    })
}
