//! The only steps that change an email on the server.

use serde_json::json;
use tenon_engine::{About, Context, Fault, MailChange, Node, Value, choices, fields};
use tenon_workflow::Effect;

use super::found::{self, Found};
use super::saving::EXAMPLE;

choices! {
    pub enum State {
        Read = ("read", "Read", "已读"),
        Unread = ("unread", "Unread", "未读"),
        Flagged = ("flagged", "Flagged or starred", "加星标"),
        Unflagged = ("unflagged", "Not flagged", "取消星标"),
    }
}

fields! {
    pub struct Mark {
        emails: Value => ("Emails", "邮件").help(found::HELP),
        state: State => ("Mark as", "标为").default("read"),
    }

    pub struct Move {
        emails: Value => ("Emails", "邮件").help(found::HELP),
        to: String => ("To mail folder", "目标邮件文件夹")
            .help(("It is made if there is none.", "没有就会新建。")),
    }

    pub struct Changed {
        count: u64 => ("How many", "封数"),
    }
}

impl Node for Mark {
    type Output = Changed;

    fn about() -> About {
        About::new("mailbox.mark", "Mark emails", "标记邮件")
            .description(
                "Marks emails in your mailbox as read or unread, or flags them.",
                "把邮箱里的邮件标为已读、未读，或加星标。",
            )
            .keywords("mark as read, seen, star, flag", "标为已读, 星标, 红旗, 标记未读")
            .effects(&[Effect::ChangesMail])
            .example(
                ("star those emails", "给这些邮件加星标"),
                json!({ "emails": EXAMPLE, "state": "flagged" }),
                json!({ "count": 1 }),
            )
            .example(
                ("then mark it as read", "然后标为已读"),
                json!({ "emails": EXAMPLE }),
                json!({ "count": 1 }),
            )
    }

    fn run(self, context: &Context) -> Result<Changed, Fault> {
        let change = match self.state {
            State::Read => MailChange::Read,
            State::Unread => MailChange::Unread,
            State::Flagged => MailChange::Flag,
            State::Unflagged => MailChange::Unflag,
        };
        apply(context, &self.emails, &change)
    }
}

impl Node for Move {
    type Output = Changed;

    fn about() -> About {
        About::new("mailbox.move", "Move emails", "移动邮件")
            .description(
                "Moves emails to another folder of your mailbox, such as Archive or Trash.",
                "把邮件移到邮箱里的另一个文件夹，如归档或已删除。",
            )
            .keywords(
                "archive mail, file away, mail folder, delete emails",
                "归档邮件, 邮件分类, 删除邮件",
            )
            .effects(&[Effect::ChangesMail])
            .example(
                ("file them in the mail folder Garden", "把它们移到邮件文件夹 Garden"),
                json!({ "emails": EXAMPLE, "to": "Garden" }),
                json!({ "count": 1 }),
            )
            .example(
                ("put the email in Trash", "把这封邮件放进 Trash"),
                json!({ "emails": EXAMPLE, "to": "Trash" }),
                json!({ "count": 1 }),
            )
    }

    fn run(self, context: &Context) -> Result<Changed, Fault> {
        apply(context, &self.emails, &MailChange::Move { folder: self.to })
    }
}

fn apply(context: &Context, emails: &Value, change: &MailChange) -> Result<Changed, Fault> {
    let emails = Found::all_in(emails)?;
    emails.iter().try_for_each(|email| context.change_mail(&email.id, &email.subject, change))?;
    Ok(Changed { count: emails.len() as u64 })
}
