//! The real team files, tools and database, with a scripted server for each role.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_trait::async_trait;
use jiff::civil::{Date, date};
use serde_json::{Value as Json, json};
use tempfile::TempDir;
use tenon_agent::{Activity, Trace};
use tenon_bitmall::{
    EXTENSION, Order, Refund, RefundDecision, RefundHandler, RefundKind, RefundRequest,
    SAMPLE_CUSTOMER, Shop, check_facts,
};
use tenon_llm::{
    Delta, Endpoint, EndpointConfig, Model, ModelError, Profile, Provider, Reply, Request,
};
use tenon_scripted::{Answer, Scripted};
use tenon_store::Store;
use tenon_teams::{Exchange, Team, TeamError, TeamRegistry, TeamReply, TeamTurn};
use tenon_workflow::Language;

pub const TODAY: Date = date(2030, 3, 20);
pub const FLAGSHIP: &str = "比特 AirX 和 BandPro 两款耳机哪个好？我通勤用。另外我刚买了 Phone S1，想再配一套运动装备，预算 3000。";
pub const LEAD: &str = "supervisor";
pub const GENERAL: &str = "generalAgent";
pub const PRODUCT: &str = "productSpecialist";
pub const AFTER_SALES: &str = "afterSalesSpecialist";
pub const IOT: &str = "iotSpecialist";

pub struct Fixture {
    pub team: Team,
    store: Store,
    pub servers: HashMap<String, Scripted>,
    models: HashMap<String, Arc<dyn Model>>,
    pub today: Date,
    pub decision: RefundDecision,
    pub time: Duration,
    pub asked: Mutex<Vec<RefundRequest>>,
    pub history: Mutex<Vec<Exchange>>,
    pub activity: Arc<Mutex<Vec<Activity>>>,
    _home: TempDir,
}

#[async_trait]
impl RefundHandler for Fixture {
    async fn decide(&self, request: RefundRequest) -> RefundDecision {
        self.asked.lock().unwrap().push(request);
        self.decision
    }

    async fn record(&self, order: &Order, refund: &Refund, _: &str) -> Result<bool, String> {
        Ok(self.shop().record_refund(order, refund, None).await.unwrap())
    }
}

/// A scripted server that presents itself as the embedded model does.
struct SmallModel(Arc<dyn Model>, Profile);

#[async_trait]
impl Model for SmallModel {
    fn profile(&self) -> &Profile {
        &self.1
    }

    async fn complete(
        &self,
        request: &Request,
        on_delta: &(dyn Fn(Delta) + Send + Sync),
    ) -> Result<Reply, ModelError> {
        self.0.complete(request, on_delta).await
    }
}

impl Fixture {
    pub async fn with_small_model() -> Self {
        let mut fixture = Self::new().await;
        for model in fixture.models.values_mut() {
            let profile = Profile { takes_grammar: true, ..Profile::default() };
            *model = Arc::new(SmallModel(model.clone(), profile));
        }
        fixture
    }

    pub async fn new() -> Self {
        Self::of(
            TeamRegistry::load(Path::new("no such folder"), &EXTENSION).get("bitmall").unwrap(),
        )
        .await
    }

    pub async fn of(team: Team) -> Self {
        let home = TempDir::new().unwrap();
        let store = Store::open(home.path().join("tenon.sqlite")).await.unwrap();
        Shop::new(&store).seed_if_new(TODAY).await.unwrap();
        let mut servers = HashMap::new();
        for role in team.roles.keys() {
            servers.insert(role.clone(), Scripted::start([]).await);
        }
        let model = |(role, server): (&String, &Scripted)| {
            let config = EndpointConfig {
                provider: Provider::Custom,
                base_url: server.base_url(),
                model: role.clone(),
                api_key: None,
                timeout: Duration::from_secs(100),
            };
            (role.clone(), Arc::new(Endpoint::new(config).unwrap()) as Arc<dyn Model>)
        };
        Self {
            team,
            store,
            models: servers.iter().map(model).collect(),
            servers,
            today: TODAY,
            decision: RefundDecision::Approve,
            time: Duration::from_secs(600),
            asked: Mutex::default(),
            history: Mutex::default(),
            activity: Arc::default(),
            _home: home,
        }
    }

    pub fn shop(&self) -> Shop<'_> {
        Shop::new(&self.store)
    }

    pub fn script(&self, role: &str, answers: impl IntoIterator<Item = Answer>) {
        answers.into_iter().for_each(|answer| self.servers[role].push(answer));
    }

    pub async fn try_say(&self, message: &str) -> Result<TeamReply, TeamError> {
        let tools = self.shop().tools(SAMPLE_CUSTOMER, self, self.today).await.unwrap();
        let (history, log) = (self.history.lock().unwrap().clone(), self.activity.clone());
        let turn = TeamTurn {
            team: &self.team,
            models: &self.models,
            tools: &tools,
            history: &history,
            message,
            time: self.time,
            check_facts,
            on_state: &|_| {},
        };
        let reply = turn.answer(&Trace::new(move |it| log.lock().unwrap().push(it))).await?;
        let exchange = Exchange { said: message.into(), answered: reply.answer.clone() };
        self.history.lock().unwrap().push(exchange);
        Ok(reply)
    }

    /// It must use up every script.
    pub async fn say(&self, message: &str) -> TeamReply {
        let reply = self.try_say(message).await.unwrap();
        assert!(self.servers.values().all(|server| server.unanswered() == 0), "{reply:?}");
        reply
    }

    /// What `role` is told when it calls `tool`, in a conversation of its own.
    pub async fn observe(&self, role: &str, tool: &str, arguments: Json) -> String {
        self.history.lock().unwrap().clear();
        // Tools take only values that the customer has written.
        let message = format!(
            "Please help me with this: {}",
            arguments.to_string().replace(Language::is_han, "")
        );
        self.script(LEAD, [Answer::text("team"), delegate([role]), Answer::text("Done.")]);
        self.script(role, [Answer::call(tool, arguments), Answer::text("Done.")]);
        self.say(&message).await;
        self.last_told(role)
    }

    /// The messages of `role`'s last request.
    pub fn told(&self, role: &str) -> Vec<String> {
        let request = self.servers[role].requests().pop().unwrap();
        let text = |message: &Json| message["content"].as_str().unwrap_or_default().to_owned();
        request["messages"].as_array().unwrap().iter().map(text).collect()
    }

    pub fn last_told(&self, role: &str) -> String {
        self.told(role).pop().unwrap()
    }

    pub async fn refunds(&self) -> Vec<(String, RefundKind)> {
        let mut orders = self.shop().orders(SAMPLE_CUSTOMER).await.unwrap();
        orders.extend(self.shop().orders("C1002").await.unwrap());
        orders.iter().filter_map(|order| Some((order.id.clone(), order.settled_by()?))).collect()
    }
}

pub fn delegate<const N: usize>(roles: [&str; N]) -> Answer {
    Answer::calls(roles.map(|role| (role, json!({ "task": format!("A task for {role}") }))))
}

pub fn refund(order: &str) -> Json {
    json!({ "order": order, "kind": "refund" })
}
