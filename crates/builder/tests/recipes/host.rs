//! The model, secrets, mailbox and desktop of a recipe's run.

use std::collections::VecDeque;
use std::sync::{Mutex, OnceLock};

use async_trait::async_trait;
use indexmap::IndexMap;
use secrecy::SecretString;
use serde::Deserialize;
use serde_json::json;
use tenon_engine::{Fault, Host, Question};
use tenon_mail::{Login, MailAccount};
use tenon_tests::dovecot::{self, Dovecot, Maildir};
use tenon_workflow::Label;

use crate::formats;

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Email {
    from: String,
    subject: String,
    text: String,
    files: IndexMap<String, String>,
}

pub struct ScriptedHost {
    answers: Mutex<VecDeque<String>>,
    emails: Vec<Email>,
    mailbox: OnceLock<Maildir>,
}

impl ScriptedHost {
    pub fn new(answers: &[String], emails: &[Email]) -> Self {
        let answers = Mutex::new(answers.iter().cloned().collect());
        Self { answers, emails: emails.to_vec(), mailbox: OnceLock::new() }
    }

    fn filled_mailbox(&self) -> Maildir {
        let mailbox = Dovecot::shared().mailbox();
        for Email { from, subject, text, files } in &self.emails {
            let files = files.iter().map(|(name, it)| (&**name, formats::make(name, it).unwrap()));
            mailbox.deliver(&dovecot::email(from, subject, text, &Vec::from_iter(files)));
        }
        mailbox
    }
}

#[async_trait]
impl Host for ScriptedHost {
    async fn secret(&self, name: &str) -> Result<SecretString, Fault> {
        Ok(format!("value-of-{name}").into())
    }

    async fn mail_account(&self, _: Option<&str>) -> Result<MailAccount, Fault> {
        Ok(self.mailbox.get_or_init(|| self.filled_mailbox()).account())
    }

    async fn mail_login(&self, account: &MailAccount) -> Result<Login, Fault> {
        Ok(dovecot::login(account))
    }

    /// Where the step wants a record of one field, the recipe may give just its value.
    async fn ask(&self, question: Question) -> Result<String, Fault> {
        let answer = self.answers.lock().unwrap().pop_front().ok_or_else(|| {
            Fault::new(
                "test.no_answer",
                Label::verbatim("the recipe has too few answers"),
                Label::verbatim("Add one."),
            )
        })?;
        let fields = question.schema.as_ref().and_then(|schema| schema["properties"].as_object());
        let only_field = fields.filter(|fields| fields.len() == 1).and_then(|it| it.keys().next());
        Ok(match only_field {
            Some(field) if !answer.starts_with('{') => json!({ field: answer }).to_string(),
            _ => answer,
        })
    }

    async fn notify(&self, _title: &str, _message: &str) -> Result<(), Fault> {
        Ok(())
    }
}
