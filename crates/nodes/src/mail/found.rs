//! The emails that a search has found, as later steps are given them.

use tenon_engine::{Context, Fault, Value, fault};
use tenon_mail::MailId;

use crate::help::Help;

pub const HELP: Help =
    ("One that a search has found, or all of them.", "查找到的一封邮件，或全部邮件。");

pub struct Found {
    pub id: MailId,
    pub subject: String,
}

impl Found {
    /// From an email's record or its id, or a list of those.
    pub fn all_in(value: &Value) -> Result<Vec<Self>, Fault> {
        match value {
            Value::List(emails) => emails.iter().map(Self::of).collect(),
            one => Ok(vec![Self::of(one)?]),
        }
    }

    fn of(value: &Value) -> Result<Self, Fault> {
        let text = |value: Option<&Value>| match value.map(Value::plain) {
            Some(Value::Text(text)) => text.to_string(),
            _ => String::new(),
        };
        let (id, subject) = match value {
            Value::Record(email) => (text(email.get("id")), text(email.get("subject"))),
            id => (text(Some(id)), text(Some(id))),
        };
        Ok(Self { id: parse_id(&id)?, subject })
    }

    pub fn download(&self, context: &Context) -> Result<Vec<u8>, Fault> {
        context.read_mailbox(Some(&self.id.account), |mailbox| mailbox.download(&self.id))
    }
}

pub fn parse_id(text: &str) -> Result<MailId, Fault> {
    MailId::parse(text.trim()).ok_or_else(|| fault!("mail.not_an_email"))
}
