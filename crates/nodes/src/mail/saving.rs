//! Saves what a search has found.

use serde_json::json;
use tenon_engine::{About, Clash, Context, Fault, Node, TargetFolder, Value, fields};
use tenon_workflow::Effect;

use super::found::{self, Found};
use super::parsing::{PATTERN_HELP, Parsed, Saved, save};

/// The id of the email in the examples.
pub const EXAMPLE: &str = "me@example.com/INBOX/7/1";

fields! {
    pub struct SaveAttachments {
        emails: Value => ("Emails", "邮件").help(found::HELP),
        folder: TargetFolder => ("Into folder", "目标文件夹"),
        pattern: Option<String> => ("Only these", "仅这些附件").help(PATTERN_HELP),
        if_exists: Clash => ("If it exists", "如果已存在").default("keep_both"),
    }

    pub struct SaveEmails {
        emails: Value => ("Emails", "邮件").help(found::HELP),
        folder: TargetFolder => ("Into folder", "目标文件夹"),
        if_exists: Clash => ("If it exists", "如果已存在").default("keep_both"),
    }
}

impl Node for SaveAttachments {
    type Output = Saved;

    fn about() -> About {
        About::new("mailbox.save_attachments", "Download attachments", "下载邮件附件")
            .description(
                "Saves the attachments of emails that were found in your mailbox.",
                "把在邮箱里找到的邮件的附件保存到文件夹。",
            )
            .keywords(
                "imap, inbox attachments, fetch attachments, received files",
                "下载附件, 收取附件, 收件箱附件",
            )
            .effects(&[Effect::ReadsMail, Effect::WritesFiles])
            .example(
                ("download what is attached into post", "把附件下载到 post"),
                json!({ "emails": EXAMPLE, "folder": "post" }),
                json!({ "files": ["post/list.csv", "post/bill.pdf"] }),
            )
            .example(
                ("keep only their pdf files, in bills", "只把其中的 pdf 存到 bills"),
                json!({ "emails": EXAMPLE, "folder": "bills", "pattern": "pdf" }),
                json!({ "files": ["bills/bill.pdf"] }),
            )
    }

    fn run(self, context: &Context) -> Result<Saved, Fault> {
        let mut files = Vec::new();
        for email in Found::all_in(&self.emails)? {
            let bytes = email.download(context)?;
            let mail = Parsed::new(&bytes);
            for (name, content) in mail.attachments(self.pattern.as_deref(), &email.subject)? {
                files.push(save(context, &self.folder.join(name), self.if_exists, &content)?);
            }
        }
        Ok(Saved { files })
    }
}

impl Node for SaveEmails {
    type Output = Saved;

    fn about() -> About {
        About::new("mailbox.save", "Save emails as files", "把邮件存为文件")
            .description(
                "Saves emails of your mailbox whole, as .eml files named by their subjects.",
                "把邮箱里的邮件完整保存为 .eml 文件，以主题命名。",
            )
            .keywords(
                "export mail, back up mail, download emails, eml",
                "导出邮件, 备份邮件, 下载邮件",
            )
            .effects(&[Effect::ReadsMail, Effect::WritesFiles])
            .example(
                ("back the emails up in post", "把这些邮件备份到 post"),
                json!({ "emails": EXAMPLE, "folder": "post" }),
                json!({ "files": ["post/Seeds.eml"] }),
            )
            .example(
                ("export them to case, over older copies", "导出到 case，覆盖旧的"),
                json!({ "emails": EXAMPLE, "folder": "case", "if_exists": "replace" }),
                json!({ "files": ["case/Seeds.eml"] }),
            )
    }

    fn run(self, context: &Context) -> Result<Saved, Fault> {
        let mut files = Vec::new();
        for email in Found::all_in(&self.emails)? {
            let bytes = email.download(context)?;
            let name = Parsed::new(&bytes).file_name();
            files.push(save(context, &self.folder.join(name), self.if_exists, &bytes)?);
        }
        Ok(Saved { files })
    }
}
