//! All that a test environment's runs can reach besides its folder.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex};

use async_trait::async_trait;
use secrecy::SecretString;
use serde_json::Value as Json;
use tenon_engine::{CalledWorkflows, Fault, Host, McpAnswer, McpCall, Question};
use tenon_mail::{Login, MailAccount};
use tenon_tests::dovecot::{self, Maildir};
use tenon_tests::site::Site;
use tenon_workflow::{Label, Plan, Workflow, enrich};

type Model = Arc<dyn Fn(&Question) -> String + Send + Sync>;

#[derive(Clone, Default)]
pub struct World {
    /// No other server is admitted.
    pub sites: Vec<Site>,
    /// The web and mail servers that stand in for example.com.
    pub example: Option<(Site, Site)>,
    /// Made when a step first asks for it.
    pub mailbox: Option<Arc<LazyLock<Maildir>>>,
    pub secrets: HashMap<&'static str, String>,
    pub model: Option<Model>,
    /// The most bytes of text that the model takes.
    pub model_holds: Option<usize>,
    pub tools: Option<fn(McpCall) -> McpAnswer>,
    /// By id.
    pub plans: HashMap<&'static str, Json>,
    pub asked: Arc<Mutex<Vec<Question>>>,
    pub notified: Arc<Mutex<Vec<(String, String)>>>,
}

impl World {
    pub fn of(sites: &[&Site]) -> Self {
        Self { sites: sites.iter().copied().cloned().collect(), ..Self::default() }
    }

    pub fn with_secret(mut self, name: &'static str, value: &str) -> Self {
        self.secrets.insert(name, value.to_owned());
        self
    }

    pub fn called(&self) -> CalledWorkflows {
        let workflow = |plan: &Json| {
            let plan: Plan = serde_json::from_value(plan.clone()).unwrap();
            enrich(&plan, &tenon_nodes::registry()).unwrap()
        };
        self.plans.iter().map(|(id, plan)| (id.to_string(), workflow(plan))).collect()
    }

    /// The arguments, with the stand-ins where they name example.com as a server.
    pub fn localize(&self, node: &str, mut arguments: Json) -> Json {
        let Some((web, mail)) = &self.example else { return arguments };
        if node == "mail.send" && arguments["server"] == "smtp.example.com" {
            arguments["server"] = "127.0.0.1".into();
            arguments["port"] = mail.port.into();
            arguments["security"] = "none".into();
        } else if ["http.", "feed.", "chat."].iter().any(|family| node.starts_with(family))
            && let Some(url) = arguments["url"].as_str()
        {
            arguments["url"] = url.replace("https://example.com", &web.url("")).into();
        }
        arguments
    }
}

fn absent(what: impl std::fmt::Debug) -> Fault {
    Fault::new(
        "test.absent",
        Label::verbatim(format!("the test has set up no {what:?}")),
        Label::verbatim("Set it up."),
    )
}

#[async_trait]
impl Host for World {
    async fn secret(&self, name: &str) -> Result<SecretString, Fault> {
        Ok(self.secrets.get(name).ok_or_else(|| absent(name))?.as_str().into())
    }

    async fn mail_account(&self, _: Option<&str>) -> Result<MailAccount, Fault> {
        Ok(self.mailbox.as_ref().ok_or_else(|| absent("mailbox"))?.account())
    }

    async fn mail_login(&self, account: &MailAccount) -> Result<Login, Fault> {
        Ok(dovecot::login(account))
    }

    async fn ask(&self, question: Question) -> Result<String, Fault> {
        if self.model_holds.is_some_and(|most| question.input.len() > most) {
            return Err(Fault::new(
                "model.too_long",
                Label::verbatim("the text is too long"),
                Label::verbatim("Shorten it."),
            ));
        }
        let answer = self.model.as_ref().ok_or_else(|| absent("model"))?(&question);
        self.asked.lock().unwrap().push(question);
        Ok(answer)
    }

    async fn workflow(&self, id: &str) -> Result<Workflow, Fault> {
        self.called().remove(id).ok_or_else(|| absent(id))
    }

    async fn call_tool(&self, call: McpCall) -> Result<McpAnswer, Fault> {
        Ok(self.tools.ok_or_else(|| absent("MCP server"))?(call))
    }

    async fn notify(&self, title: &str, message: &str) -> Result<(), Fault> {
        self.notified.lock().unwrap().push((title.to_owned(), message.to_owned()));
        Ok(())
    }
}
