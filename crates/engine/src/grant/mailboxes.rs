//! Works out the mailboxes that a step uses. A mailbox that only the data names is never granted.

use serde::Serialize;
use tenon_messages::msg;
use tenon_workflow::{Effect, Form, Outside, Params, Trigger, Workflow};
use ts_rs::TS;

use super::derive::GrantDeriver;
use super::{Grant, allow};
use crate::Fault;

/// Stands for the mailbox that was connected first.
pub(crate) const FIRST_MAILBOX: &str = "";

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
pub struct MailboxUse {
    /// Its address, or empty for the mailbox that was connected first.
    pub account: String,
    pub action: MailAction,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum MailAction {
    Read,
    /// Marking and moving.
    Change,
    Draft,
    Send,
}

impl GrantDeriver<'_> {
    pub fn mailbox_of_trigger(&mut self, workflow: &Workflow) {
        if let Some(Trigger::Mail(watched)) = &workflow.trigger {
            self.use_mailboxes(Vec::from_iter(watched.account.clone()), MailAction::Read);
        }
    }

    pub fn mailboxes_of(&mut self, form: &Form, params: &Params) {
        let has = |effect: Effect| form.effects.contains(&effect);
        let field = |to: Outside| form.inputs.iter().find(|field| field.reaches == Some(to));
        // `None` if the value comes from the data.
        let named = |to: Outside| match field(to).and_then(|field| params.get(&field.name)) {
            Some(param) => self.texts(param),
            None => Some(Vec::new()),
        };
        if field(Outside::MailAccount).is_some() {
            let action = match (has(Effect::SendsMessages), has(Effect::ChangesMail)) {
                (true, _) => MailAction::Send,
                (_, true) => MailAction::Draft,
                _ => MailAction::Read,
            };
            let names_no_server = named(Outside::MailServer).is_some_and(|it| it.is_empty());
            if let Some(accounts) = named(Outside::MailAccount).filter(|_| names_no_server) {
                self.use_mailboxes(accounts, action);
            }
        } else if has(Effect::ReadsMail) || has(Effect::ChangesMail) {
            // It works on emails that an earlier step has found.
            let read = self.grant.mailboxes.iter().filter(|it| it.action == MailAction::Read);
            let accounts = read.map(|it| it.account.clone()).collect();
            let action =
                if has(Effect::ChangesMail) { MailAction::Change } else { MailAction::Read };
            self.use_mailboxes(accounts, action);
        }
    }

    fn use_mailboxes(&mut self, mut accounts: Vec<String>, action: MailAction) {
        if accounts.is_empty() {
            accounts.push(FIRST_MAILBOX.to_owned());
        }
        let used = |account: &String| MailboxUse { account: address_in(account), action };
        self.grant.mailboxes.extend(accounts.iter().map(used));
    }
}

impl Grant {
    pub(crate) fn admit_mailbox(&self, account: &str, action: MailAction) -> Result<(), Fault> {
        let is_granted =
            self.mailboxes.iter().any(|it| it.account == account && it.action == action);
        allow(is_granted, "grant.mailbox", msg!("grant.use_mailbox"))
    }
}

/// The address in `Ada <ada@example.com>`, in lower case.
pub(crate) fn address_in(sender: &str) -> String {
    let address = sender.rsplit_once('<').map_or(sender, |(_, address)| address);
    address.trim().trim_end_matches('>').to_lowercase()
}
