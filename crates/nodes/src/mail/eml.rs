//! Mail that was saved as an .eml file.

use std::path::Path;

use serde_json::json;
use tenon_engine::{About, Clash, Context, Fault, Node, SourceFile, TargetFolder, fields};
use tenon_messages::msg;
use tenon_workflow::Effect;

use super::parsing::{Mail, PATTERN_HELP, Parsed, Saved, save, unreadable};
use crate::content;
use crate::help::Help;

const FILE_HELP: Help = ("An .eml file.", "一个 .eml 文件。");

fields! {
    pub struct ReadMail {
        file: SourceFile => ("Mail file", "邮件文件").help(FILE_HELP),
    }

    pub struct SaveAttachments {
        file: SourceFile => ("Mail file", "邮件文件").help(FILE_HELP),
        folder: TargetFolder => ("Into folder", "目标文件夹"),
        pattern: Option<String> => ("Only these", "仅这些附件")
            .help(PATTERN_HELP),
        if_exists: Clash => ("If it exists", "如果已存在").default("keep_both"),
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
        parse(&bytes, &self.file)?.read(context)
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
        let source = self.file.display().to_string();
        let mut files = Vec::new();
        for (name, content) in mail.attachments(self.pattern.as_deref(), &source)? {
            files.push(save(context, &self.folder.join(name), self.if_exists, &content)?);
        }
        Ok(Saved { files })
    }
}

fn parse<'b>(bytes: &'b [u8], path: &Path) -> Result<Parsed<'b>, Fault> {
    let cause = || unreadable(&path.display().to_string(), msg!("mail.no_headers"));
    Some(Parsed::new(bytes)).filter(Parsed::has_headers).ok_or_else(cause)
}
