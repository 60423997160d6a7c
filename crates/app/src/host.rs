//! What a run gets from the app: secrets, mailboxes, the model, MCP servers, other workflows and
//! the desktop.

use std::sync::Arc;

use async_trait::async_trait;
use secrecy::SecretString;
use tenon_engine::{Called, Fault, Host, Question, ToolAnswer, ToolCall, fault};
use tenon_llm::{Message, Model, Provider, Request, Stop, json_in};
use tenon_mail::{Account, Login};
use tenon_mcp::{SecretSource, Sessions};
use tenon_workflow::Workflow;
use tokio::sync::{mpsc, oneshot};

use crate::app::blocking;
use crate::notify;
use crate::secrets::VARIABLE_PREFIX;
use crate::{App, AppError};

type Answer<T> = oneshot::Sender<Result<T, AppError>>;

/// A run has threads of its own and can't borrow the app, so it asks for these.
enum Need {
    Secret(String, Answer<SecretString>),
    MailAccount(Option<String>, Answer<Account>),
    MailLogin(Box<Account>, Answer<Login>),
    Model(Answer<Arc<dyn Model>>),
}

struct RunHost {
    needs: mpsc::UnboundedSender<Need>,
    called: Arc<Called>,
    sessions: Sessions,
}

impl App {
    /// Does `work` off the async threads, and answers what its host is asked meanwhile.
    pub(crate) async fn hosting<T: Send + 'static>(
        &self,
        called: Arc<Called>,
        work: impl FnOnce(Arc<dyn Host>) -> T + Send + 'static,
    ) -> Result<T, AppError> {
        let (sender, mut needs) = mpsc::unbounded_channel();
        let serve = async {
            while let Some(need) = needs.recv().await {
                // A step that was stopped waits for no answer.
                match need {
                    Need::Secret(name, answer) => drop(answer.send(self.secret(&name).await)),
                    Need::MailAccount(address, answer) => {
                        drop(answer.send(self.mail_account(address.as_deref()).await));
                    }
                    Need::MailLogin(account, answer) => {
                        drop(answer.send(self.mail_login(&account).await));
                    }
                    Need::Model(answer) => drop(answer.send(self.default_model().await)),
                }
            }
            std::future::pending().await
        };
        let host =
            Arc::new(RunHost { needs: sender, called, sessions: Sessions::new(self.mcp.clone()) });
        let lent = host.clone();
        let done = tokio::select! {
            done = blocking(move || Ok(work(lent))) => done,
            never = serve => never,
        };
        host.sessions.close().await;
        done
    }

    async fn default_model(&self) -> Result<Arc<dyn Model>, AppError> {
        self.model(self.choices().await?.model.as_ref()).await
    }
}

impl RunHost {
    async fn get<T>(&self, need: impl FnOnce(Answer<T>) -> Need) -> Result<T, AppError> {
        let (answer, answered) = oneshot::channel();
        self.needs.send(need(answer)).ok();
        answered.await.unwrap_or_else(|gone| Err(AppError::internal(gone)))
    }
}

pub(crate) fn is_secret_variable(name: &str) -> bool {
    let name = name.to_uppercase();
    let mut keys = Provider::ALL.into_iter().filter_map(Provider::key_variable);
    name.starts_with(VARIABLE_PREFIX) || name == "TENON_API_KEY" || keys.any(|key| key == name)
}

#[async_trait]
impl Host for RunHost {
    fn is_secret_variable(&self, name: &str) -> bool {
        is_secret_variable(name)
    }

    async fn secret(&self, name: &str) -> Result<SecretString, Fault> {
        self.get(|answer| Need::Secret(name.to_owned(), answer)).await.map_err(Fault::from)
    }

    async fn mail_account(&self, address: Option<&str>) -> Result<Account, Fault> {
        let address = address.map(str::to_owned);
        self.get(|answer| Need::MailAccount(address, answer)).await.map_err(Fault::from)
    }

    async fn mail_login(&self, account: &Account) -> Result<Login, Fault> {
        self.get(|answer| Need::MailLogin(account.clone().into(), answer))
            .await
            .map_err(Fault::from)
    }

    async fn ask(&self, question: Question) -> Result<String, Fault> {
        let Question { instructions, input, schema } = question;
        let messages = vec![Message::system(instructions), Message::user(input)];
        let request = Request { messages, fixed_messages: 1, schema, ..Request::default() };
        let model = self.get(Need::Model).await.map_err(Fault::from)?;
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

    async fn call_tool(&self, call: ToolCall) -> Result<ToolAnswer, Fault> {
        self.sessions.call(call, self).await
    }

    async fn notify(&self, title: &str, message: &str) -> Result<(), Fault> {
        if !notify(title, message).await {
            tracing::warn!(title, text = message, "there is no desktop to show a notification on");
        }
        Ok(())
    }
}

#[async_trait]
impl SecretSource for RunHost {
    async fn secret(&self, name: &str) -> Result<SecretString, Fault> {
        Host::secret(self, name).await
    }

    fn is_secret_variable(&self, name: &str) -> bool {
        is_secret_variable(name)
    }
}
