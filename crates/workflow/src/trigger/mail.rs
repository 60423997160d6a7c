//! Starts a workflow for each email that arrives.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Trigger;
use crate::{
    Catalog, Field, Label, Param, Params, Reference, START, Shape, Step, StepKind, Workflow,
};

/// The input that gets the id of the email that arrived. A node that searches a mailbox has an
/// input of the same name, and then looks at that email alone.
pub const NEW_MAIL: &str = "new_mail";

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct WatchedMailbox {
    /// The address of a connected mailbox. Without one, the first.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub account: Option<String>,
    /// Without one, the inbox.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
    /// Addresses, `@domain`s or parts of a name, with commas between them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sender: Option<String>,
    /// Words that the subject has to hold.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub subject: Option<String>,
}

impl WatchedMailbox {
    /// The settings, under the names that the mail search node uses for them.
    fn settings(&mut self) -> [(&'static str, &mut Option<String>); 4] {
        let Self { account, folder, sender, subject } = self;
        [("account", account), ("folder", folder), ("sender", sender), ("subject", subject)]
    }

    /// Syncs the trigger's settings with those of `search`. `shared` is what both had before an
    /// edit, and the side that has changed wins. Without it, the search wins wherever it has a
    /// setting.
    fn share_settings(&mut self, search: &mut Params, mut shared: Option<Self>) {
        let shared = shared.as_mut().map(Self::settings);
        for (place, (name, own)) in self.settings().into_iter().enumerate() {
            let searched = match search.get(name) {
                Some(Param::Constant(value)) => value.as_str().filter(|it| !it.is_empty()),
                Some(_) => continue,
                None => None,
            };
            let search_wins = shared.as_ref().map_or(searched.is_some(), |it| *it[place].1 == *own);
            if search_wins {
                *own = searched.map(str::to_owned);
            } else if let Some(text) = own {
                search.insert(name.to_owned(), Param::Constant(text.as_str().into()));
            } else {
                search.shift_remove(name);
            }
        }
    }

    pub(super) fn words(&self) -> Label {
        let (mut en, mut zh) = ("when mail".to_owned(), String::new());
        if let Some(sender) = &self.sender {
            en += &format!(" from {sender}");
            zh += &format!("来自 {sender} ");
        }
        if let Some(subject) = &self.subject {
            en += &format!(" with \"{subject}\" in its subject");
            zh += &format!("主题含“{subject}”");
        }
        zh += if zh.is_empty() { "新邮件时" } else { "的邮件时" };
        let place: Vec<_> = self.account.iter().chain(&self.folder).map(String::as_str).collect();
        match place.join(" / ") {
            place if place.is_empty() => Label::new(en + " arrives", format!("收到{zh}")),
            place => Label::new(format!("{en} arrives in {place}"), format!("{place} 收到{zh}")),
        }
    }
}

impl Workflow {
    /// With a mail trigger, makes the first search take only the email that arrived. The two share
    /// their settings, so that a run by hand takes the emails that would have started one.
    /// `before` is the trigger that the workflow had before an edit.
    pub fn follow_mail_trigger(&mut self, before: Option<Trigger>, catalog: &dyn Catalog) {
        let link = Param::Ref(Reference::new(START, NEW_MAIL));
        let mut searches = Vec::new();
        gather_searches(&mut self.steps, catalog, &mut searches);
        let linked = searches.iter().position(|params| params.get(NEW_MAIL) == Some(&link));
        let search = searches.into_iter().nth(linked.unwrap_or(0));
        let before = match before {
            Some(Trigger::Mail(before)) => Some(before),
            _ => None,
        };
        let Some(Trigger::Mail(watched)) = &mut self.trigger else {
            if before.is_some() {
                if let Some(search) = search {
                    search.shift_remove(NEW_MAIL);
                }
                self.inputs.retain(|input| input.name != NEW_MAIL);
            }
            return;
        };
        let Some(search) = search else { return };
        watched.share_settings(search, before.filter(|_| linked.is_some()));
        search.insert(NEW_MAIL.to_owned(), link);
        if self.inputs.iter().all(|input| input.name != NEW_MAIL) {
            let title = Label::new("Only this email", "只处理这封邮件");
            self.inputs.push(Field::new(NEW_MAIL, title, Shape::Text).optional(true));
        }
    }
}

fn gather_searches<'w>(
    steps: &'w mut [Step],
    catalog: &dyn Catalog,
    searches: &mut Vec<&'w mut Params>,
) {
    for step in steps {
        if !matches!(step.kind, StepKind::Node { .. }) {
            step.bodies_mut().into_iter().for_each(|body| gather_searches(body, catalog, searches));
        } else if let StepKind::Node { node, params } = &mut step.kind
            && catalog.form(node).is_some_and(|form| form.input(NEW_MAIL).is_some())
        {
            searches.push(params);
        }
    }
}
