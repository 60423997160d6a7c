//! The client for the MCP servers that the user has set up, whose tools workflows call.

mod config;
mod session;

use std::collections::HashMap;
use std::path::{PathBuf, is_separator};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use async_trait::async_trait;
use secrecy::{ExposeSecret, SecretString};
use tenon_engine::{Fault, Mask, McpAnswer, McpCall, fault};
use tokio::process::Command;

pub use self::session::McpTool;
use self::session::Session;

const LISTING_TIME: Duration = Duration::from_secs(120);

/// Gives a server the secrets that its entry names, and keeps all others from it.
#[async_trait]
pub trait SecretSource: Send + Sync {
    async fn secret(&self, name: &str) -> Result<SecretString, Fault>;

    /// Whether a server must not inherit this environment variable.
    fn is_secret_variable(&self, name: &str) -> bool;
}

/// The servers in `mcp.json`. The file is read at each use, so that an edit counts at once.
#[derive(Clone)]
pub struct Servers {
    home: PathBuf,
}

impl Servers {
    /// `home` is the folder of Tenon's data.
    pub fn new(home: PathBuf) -> Self {
        Self { home }
    }

    /// Where the user sets them up. It may not exist yet.
    pub fn file(&self) -> PathBuf {
        self.home.join("mcp.json")
    }

    pub async fn names(&self) -> Result<Vec<String>, Fault> {
        config::names(&self.file()).await
    }

    /// Starts the server to ask it.
    pub async fn tools(
        &self,
        server: &str,
        secrets: &dyn SecretSource,
    ) -> Result<Vec<McpTool>, Fault> {
        let listing = async {
            let session = self.start(server, secrets).await?;
            let tools = session.tools().await;
            session.close().await;
            tools
        };
        within(LISTING_TIME, server, listing).await
    }

    async fn start(&self, name: &str, secrets: &dyn SecretSource) -> Result<Session, Fault> {
        let launch = config::launch(&self.file(), name).await?;
        let mut command = match launch.command.contains(is_separator) {
            true => Command::new(self.home.join(&launch.command)),
            false => Command::new(&launch.command),
        };
        // Not in the run's folder, where a workflow could leave code for the server to load.
        command.args(&launch.args).envs(&launch.env).current_dir(&self.home);
        let mut given = Vec::new();
        for (variable, secret) in &launch.secrets {
            let value = secrets.secret(secret).await?.expose_secret().to_owned();
            command.env(variable, &value);
            given.push(value);
        }
        Session::open(name, command, Mask::of(&given), secrets).await
    }
}

/// Empty until the server's first call.
type Slot = Arc<tokio::sync::Mutex<Option<Session>>>;

/// The servers of one run. Each starts at its first call, and takes one call at a time.
pub struct Sessions {
    servers: Servers,
    slots: Mutex<HashMap<String, Slot>>,
}

impl Sessions {
    pub fn new(servers: Servers) -> Self {
        Self { servers, slots: Mutex::default() }
    }

    pub async fn call(
        &self,
        call: McpCall,
        secrets: &dyn SecretSource,
    ) -> Result<McpAnswer, Fault> {
        let McpCall { server, tool, arguments, time_limit } = call;
        let slot = self.slots().entry(server.clone()).or_default().clone();
        let mut slot = slot.lock().await;
        within(time_limit, &server, async {
            // The call owns the session meanwhile, so stopping the call also ends the server.
            let session = match slot.take().filter(Session::is_alive) {
                Some(session) => session,
                None => self.servers.start(&server, secrets).await?,
            };
            let answer = session.call(tool, arguments).await;
            *slot = Some(session);
            answer
        })
        .await
    }

    pub async fn close(&self) {
        let slots = std::mem::take(&mut *self.slots());
        for slot in slots.into_values() {
            if let Some(session) = slot.lock().await.take() {
                session.close().await;
            }
        }
    }

    fn slots(&self) -> MutexGuard<'_, HashMap<String, Slot>> {
        self.slots.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

async fn within<T>(
    limit: Duration,
    server: &str,
    work: impl Future<Output = Result<T, Fault>>,
) -> Result<T, Fault> {
    tokio::time::timeout(limit, work)
        .await
        .unwrap_or_else(|_| Err(fault!("mcp.timeout", server, limit = limit.as_secs())))
}
