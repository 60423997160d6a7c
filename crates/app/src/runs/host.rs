//! What a run gets from the app: secrets, mailboxes, the model, MCP servers, other workflows and
//! the desktop.

use std::sync::Arc;

use async_trait::async_trait;
use secrecy::SecretString;
use tenon_engine::{CalledWorkflows, Fault, Host, McpAnswer, McpCall, Question, fault};
use tenon_llm::{Message, Request, Stop, json_in};
use tenon_mail::{Login, MailAccount};
use tenon_mcp::{SecretSource, Sessions};
use tenon_platform::notify;
use tenon_workflow::Workflow;

use crate::error::AppError;
use crate::mailboxes::Mailboxes;
use crate::models::Models;
use crate::secrets::Secrets;

pub(super) struct RunHost {
    pub secrets: Arc<Secrets>,
    pub mailboxes: Arc<Mailboxes>,
    pub models: Arc<Models>,
    pub mcp_sessions: Sessions,
    pub called: Arc<CalledWorkflows>,
}

#[async_trait]
impl Host for RunHost {
    fn is_secret_variable(&self, name: &str) -> bool {
        self.secrets.is_secret_variable(name)
    }

    async fn secret(&self, name: &str) -> Result<SecretString, Fault> {
        Ok(self.secrets.get(name).await?)
    }

    async fn mail_account(&self, address: Option<&str>) -> Result<MailAccount, Fault> {
        Ok(self.mailboxes.account(address).await?)
    }

    async fn mail_login(&self, account: &MailAccount) -> Result<Login, Fault> {
        Ok(self.mailboxes.login(account).await?)
    }

    async fn ask(&self, question: Question) -> Result<String, Fault> {
        let Question { instructions, input, schema } = question;
        let messages = vec![Message::system(instructions), Message::user(input)];
        let request = Request { messages, fixed_messages: 1, schema, ..Request::default() };
        let model = self.models.open_default().await?;
        let reply = model.complete(&request, &drop).await.map_err(AppError::from)?;
        if reply.stop == Stop::Length {
            return Err(fault!("ai.cut_off"));
        }
        Ok(if request.schema.is_some() { json_in(&reply.text).to_owned() } else { reply.text })
    }

    async fn workflow(&self, id: &str) -> Result<Workflow, Fault> {
        let unknown = || AppError::internal("a granted workflow was not loaded").into();
        self.called.get(id).cloned().ok_or_else(unknown)
    }

    async fn call_tool(&self, call: McpCall) -> Result<McpAnswer, Fault> {
        self.mcp_sessions.call(call, &*self.secrets).await
    }

    async fn notify(&self, title: &str, message: &str) -> Result<(), Fault> {
        if !notify(title, message).await {
            tracing::warn!(title, text = message, "there is no desktop to show a notification on");
        }
        Ok(())
    }
}
