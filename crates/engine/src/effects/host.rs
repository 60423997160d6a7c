use std::net::IpAddr;

use async_trait::async_trait;
use secrecy::SecretString;
use serde_json::Value as Json;
use tenon_mail::{Login, MailAccount};
use tenon_messages::msg;
use tenon_workflow::{Label, Workflow};

use crate::{Fault, McpAnswer, McpCall, fault};

/// Services that the application provides to the engine. The engine checks the grant before each
/// call.
#[async_trait]
pub trait Host: Send + Sync {
    /// Whether an environment variable has to be kept from the programs that a run starts.
    fn is_secret_variable(&self, _name: &str) -> bool {
        false
    }

    /// A secret that the user stored under `name`.
    async fn secret(&self, _name: &str) -> Result<SecretString, Fault> {
        Err(unavailable(msg!("run.stored_secrets")))
    }

    /// The connected mailbox with this address, or without one the first.
    async fn mail_account(&self, _address: Option<&str>) -> Result<MailAccount, Fault> {
        Err(unavailable(msg!("run.mailboxes")))
    }

    async fn mail_login(&self, _account: &MailAccount) -> Result<Login, Fault> {
        Err(unavailable(msg!("run.mailboxes")))
    }

    /// The configured model's answer.
    async fn ask(&self, _question: Question) -> Result<String, Fault> {
        Err(unavailable(msg!("run.model")))
    }

    /// A registered workflow or a template, valid for the same catalog.
    async fn workflow(&self, _reference: &str) -> Result<Workflow, Fault> {
        Err(unavailable(msg!("run.other_workflows")))
    }

    /// The answer of an MCP server that the user has set up. Dropping the future ends the call.
    async fn call_tool(&self, _call: McpCall) -> Result<McpAnswer, Fault> {
        Err(unavailable(msg!("run.mcp_servers")))
    }

    /// Shows the user a notification.
    async fn notify(&self, _title: &str, _message: &str) -> Result<(), Fault> {
        Err(unavailable(msg!("run.notifications")))
    }
}

pub(super) fn is_this_computer(host: &str) -> bool {
    let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
    host.eq_ignore_ascii_case("localhost") || address.is_ok_and(|address| address.is_loopback())
}

#[derive(Debug, Clone, PartialEq)]
pub struct Question {
    pub instructions: String,
    /// The text to work on. It is kept apart from the instructions, since it may be anyone's.
    pub input: String,
    /// A JSON Schema for the answer.
    pub schema: Option<Json>,
}

pub(super) struct NoHost;

impl Host for NoHost {}

fn unavailable(what: Label) -> Fault {
    fault!("run.unavailable", what)
}
