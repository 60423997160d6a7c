//! What a run may access. It is worked out before the run, and anything else is refused.

mod derive;
mod folders;
mod mailboxes;
mod outside;
mod static_values;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::Serialize;
use tenon_messages::msg;
use tenon_workflow::{Access, Label};
use ts_rs::TS;
use url::Url;

pub use self::derive::CalledWorkflows;
pub(crate) use self::mailboxes::{FIRST_MAILBOX, address_in};
pub use self::mailboxes::{MailAction, MailboxUse};
use crate::{Fault, fault};

/// The default allows nothing.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, TS)]
pub struct Grant {
    pub read: BTreeSet<GrantedFolder>,
    /// Files there may be read, created, replaced, moved and deleted.
    pub write: BTreeSet<GrantedFolder>,
    /// As `example.com`, or `example.com:8080` with a port of its own.
    pub hosts: BTreeSet<String>,
    /// Some addresses come from the data, so a request may go to any host. A redirect may not.
    pub any_host: bool,
    /// Requests other than GET.
    pub changes_websites: bool,
    pub mail_servers: BTreeSet<String>,
    /// Omitted if empty, so that stored grants without mailboxes keep their fingerprints.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    #[ts(as = "Option<Vec<MailboxUse>>", optional)]
    pub mailboxes: BTreeSet<MailboxUse>,
    /// The names of the secrets that are addresses to post to.
    pub webhooks: BTreeSet<String>,
    pub secrets: BTreeSet<SecretUse>,
    pub commands: BTreeSet<CommandLine>,
    pub tools: BTreeSet<ToolUse>,
    pub model: bool,
    pub workflows: BTreeSet<String>,
    /// Tenon's own data folder, which stays off limits even inside a granted folder.
    #[serde(skip)]
    pub closed: Option<PathBuf>,
}

/// A folder, by its real path.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
pub struct GrantedFolder {
    #[serde(serialize_with = "as_shown")]
    #[ts(type = "string")]
    pub folder: PathBuf,
    pub with_subfolders: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
pub struct SecretUse {
    pub name: String,
    /// `None` if the data names the host.
    pub host: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
pub struct CommandLine {
    pub program: String,
    /// As written in the workflow. An argument that depends on the data is shown as its formula.
    pub arguments: Vec<String>,
}

/// A tool of an MCP server.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
pub struct ToolUse {
    pub server: String,
    pub tool: String,
    /// As in a [`CommandLine`], each with its name.
    pub arguments: Vec<String>,
}

impl GrantedFolder {
    pub fn covers(&self, real: &Path) -> bool {
        let below = real.strip_prefix(&self.folder);
        below.is_ok_and(|below| self.with_subfolders || below.components().nth(1).is_none())
    }
}

impl Grant {
    /// Whether a preview, which only reads, would send anything anywhere.
    pub fn preview_sends_data(&self) -> bool {
        let reads_mail = self.mailboxes.iter().any(|it| it.action == MailAction::Read);
        self.model || self.any_host || !self.hosts.is_empty() || reads_mail
    }

    /// The same folders, for a preview from which nothing leaves the machine.
    pub fn offline(self) -> Self {
        let (hosts, mailboxes) = Default::default();
        Self { hosts, mailboxes, any_host: false, model: false, ..self }
    }

    /// Keeps the run out of `folder`, unless it runs in there.
    pub fn close(&mut self, folder: &Path, run_folder: &Path) {
        let real = |path| crate::effects::real_path(path).ok();
        let is_inside =
            |folder: &PathBuf| real(run_folder).is_some_and(|it| it.starts_with(folder));
        self.closed = real(folder).filter(|folder| !is_inside(folder));
    }

    pub(crate) fn admit_path(&self, path: &Path, real: &Path, access: Access) -> Result<(), Fault> {
        let readable = self.read.iter().filter(|_| access == Access::Read);
        let is_closed = access == Access::Write
            && self.closed.as_ref().is_some_and(|closed| real.starts_with(closed));
        if !is_closed && self.write.iter().chain(readable).any(|area| area.covers(real)) {
            return Ok(());
        }
        let verb = if access == Access::Read { msg!("grant.read") } else { msg!("grant.change") };
        let (path, real) = (path.display(), real.display());
        Err(fault!("grant.folder", path, real, verb))
    }

    /// `from` is the address that redirected to `url`.
    pub(crate) fn admit_url(&self, url: &Url, from: Option<&Url>) -> Result<(), Fault> {
        let host = host_of(url);
        let is_named = self.hosts.iter().any(|known| is_same_site(known, &host));
        match from.map(host_of) {
            _ if is_named => Ok(()),
            None if self.any_host => Ok(()),
            Some(from) if is_same_site(&from, &host) => Ok(()),
            Some(_) => Err(fault!("grant.redirect", host)),
            None => Err(refusal("grant.host", msg!("grant.reach", host))),
        }
    }

    pub(crate) fn admit_changing(&self) -> Result<(), Fault> {
        allow(self.changes_websites, "grant.request", msg!("grant.change_websites"))
    }

    pub(crate) fn admit_secret(&self, name: &str, host: &str) -> Result<(), Fault> {
        let fits = |to: &Option<String>| to.as_ref().is_none_or(|to| is_same_site(to, host));
        let is_granted = self.secrets.iter().any(|it| it.name == name && fits(&it.host));
        allow(is_granted, "grant.secret", msg!("grant.send_secret", name, host))
    }

    pub(crate) fn admit_webhook(&self, name: &str) -> Result<(), Fault> {
        allow(self.webhooks.contains(name), "grant.secret", msg!("grant.use_secret", name))
    }

    pub(crate) fn admit_mail_server(&self, host: &str) -> Result<(), Fault> {
        allow(self.mail_servers.contains(host), "grant.host", msg!("grant.send_mail_through", host))
    }

    pub(crate) fn admit_program(&self, program: &str) -> Result<(), Fault> {
        let is_granted = self.commands.iter().any(|command| command.program == program);
        allow(is_granted, "grant.command", msg!("grant.run_program", program))
    }

    pub(crate) fn admit_tool(&self, server: &str, tool: &str) -> Result<(), Fault> {
        let is_granted = self.tools.iter().any(|it| it.server == server && it.tool == tool);
        allow(is_granted, "grant.tool", msg!("grant.call_tool", tool, server))
    }

    pub(crate) fn admit_model(&self) -> Result<(), Fault> {
        allow(self.model, "grant.model", msg!("grant.ask_model"))
    }

    pub(crate) fn admit_workflow(&self, id: &str) -> Result<(), Fault> {
        allow(self.workflows.contains(id), "grant.workflow", msg!("grant.run_workflow", id))
    }
}

/// An address as [`Grant::hosts`] has it.
pub(crate) fn host_of(url: &Url) -> String {
    url[url::Position::BeforeHost..url::Position::AfterPort].to_owned()
}

fn is_same_site(one: &str, other: &str) -> bool {
    one.strip_prefix("www.").unwrap_or(one) == other.strip_prefix("www.").unwrap_or(other)
}

fn allow(is_granted: bool, code: &str, deed: Label) -> Result<(), Fault> {
    if is_granted { Ok(()) } else { Err(refusal(code, deed)) }
}

fn refusal(code: &str, deed: Label) -> Fault {
    let hint = msg!("grant.refused.hint");
    Fault::new(code, msg!("grant.refused", deed), hint)
}

fn as_shown<S: serde::Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&path.display())
}
