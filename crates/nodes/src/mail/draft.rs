use serde_json::json;
use tenon_engine::{About, Context, Fault, MailAction, Node, SourceFile, fields};
use tenon_workflow::{Effect, Outside};

use super::compose::{ATTACHMENTS_HELP, Delivery, FROM_HELP, Letter, sender};

fields! {
    pub struct DraftMail {
        text: String => ("Message", "正文"),
        to: Vec<String> => ("To", "收件人"),
        subject: String => ("Subject", "主题"),
        from: Option<String> => ("From", "发件人").reaches(Outside::MailAccount).help(FROM_HELP),
        attachments: Option<Vec<SourceFile>> => ("Attachments", "附件").help(ATTACHMENTS_HELP),
        cc: Option<Vec<String>> => ("Cc", "抄送"),
        bcc: Option<Vec<String>> => ("Bcc", "密送"),
        html: bool => ("The message is HTML", "正文是 HTML").default(false),
    }

    pub struct Drafted {
        saved: bool => ("Saved", "已保存"),
    }
}

impl Node for DraftMail {
    type Output = Drafted;

    fn about() -> About {
        About::new("mail.draft", "Draft an email", "存为邮件草稿")
            .description(
                "Puts an email in your mailbox's drafts, for you to check and send yourself.",
                "把邮件放进你邮箱的草稿箱，由你检查后自己发送。",
            )
            .keywords("drafts, prepare, unsent, review before sending", "草稿, 草稿箱, 先别发, 起草")
            .effects(&[Effect::ChangesMail, Effect::ReadsFiles])
            .example(
                (
                    "draft it to club@example.com as \"Minutes\"",
                    "起草给 club@example.com，主题“Minutes”",
                ),
                json!({ "text": "See you Friday.", "to": ["club@example.com"], "subject": "Minutes" }),
                json!({ "saved": true }),
            )
            .example(
                (
                    "prepare a mail \"List\" to shop@example.com with notes.txt, but don't send it",
                    "写一封给 shop@example.com 的邮件“List”，附上 notes.txt，先别发",
                ),
                json!({
                    "text": "See the attachment.",
                    "to": ["shop@example.com"],
                    "subject": "List",
                    "attachments": ["notes.txt"],
                }),
                json!({ "saved": true }),
            )
    }

    fn run(self, context: &Context) -> Result<Drafted, Fault> {
        let Self { text, to, subject, from, attachments, cc, bcc, html } = self;
        let account = context.mail_account(from.as_deref(), MailAction::Draft)?;
        let from = sender(from.as_deref(), &account.address)?;
        let letter = Letter { text, html, subject, to, cc, bcc, attachments };
        context.draft_mail(&account, letter.compose(context.files, from, Delivery::Draft)?)?;
        Ok(Drafted { saved: true })
    }
}
