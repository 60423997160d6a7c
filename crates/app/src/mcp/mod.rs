//! The MCP servers that the user has set up, whose tools workflows call.

mod config;
mod session;

use std::collections::HashMap;
use std::path::{PathBuf, is_separator};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use secrecy::ExposeSecret;
use tenon_engine::{Mask, ToolAnswer, ToolCall};
use tokio::process::Command;
use tokio::sync::Mutex as Turn;

pub use self::session::McpTool;
pub(crate) use self::session::Server;
use self::session::Session;
use crate::app::blocking;
use crate::{App, AppError, app_error};

const LISTING_TIME: Duration = Duration::from_secs(120);

impl App {
    /// Where the user sets them up. It may not exist yet.
    pub fn mcp_file(&self) -> PathBuf {
        self.environment.home.join("mcp.json")
    }

    pub async fn mcp_servers(&self) -> Result<Vec<String>, AppError> {
        let file = self.mcp_file();
        blocking(move || config::names(&file)).await
    }

    /// Starts the server to ask it.
    pub async fn mcp_tools(&self, server: &str) -> Result<Vec<McpTool>, AppError> {
        let listing = async {
            let session = Session::open(self.mcp_server(server).await?).await?;
            let tools = session.tools().await;
            session.close().await;
            tools
        };
        within(LISTING_TIME, server, listing).await
    }

    pub(crate) async fn mcp_server(&self, name: &str) -> Result<Server, AppError> {
        let (file, wanted) = (self.mcp_file(), name.to_owned());
        let launch = blocking(move || config::launch(&file, &wanted)).await?;
        // Not in the run's folder, where a workflow could leave code for the server to load.
        let home = &self.environment.home;
        let mut command = match launch.command.contains(is_separator) {
            true => Command::new(home.join(&launch.command)),
            false => Command::new(&launch.command),
        };
        command.args(&launch.args).envs(&launch.env).current_dir(home);
        let mut secrets = Vec::new();
        for (variable, secret) in &launch.secrets {
            let value = self.secret(secret).await?.expose_secret().to_owned();
            command.env(variable, &value);
            secrets.push(value);
        }
        Ok(Server { name: name.to_owned(), command, mask: Mask::of(&secrets) })
    }
}

/// The servers of one run. Each starts at its first call, and takes one call at a time.
#[derive(Default)]
pub(crate) struct Sessions(Mutex<HashMap<String, Arc<Turn<Option<Session>>>>>);

impl Sessions {
    /// `server` is awaited only if none of that name is running.
    pub async fn call(
        &self,
        call: ToolCall,
        server: impl Future<Output = Result<Server, AppError>>,
    ) -> Result<ToolAnswer, AppError> {
        let ToolCall { server: name, tool, arguments, time_limit } = call;
        let place = self.all().entry(name.clone()).or_default().clone();
        let mut place = place.lock().await;
        within(time_limit, &name, async {
            // It is out of its place meanwhile, so a call that is stopped ends the server too.
            let session = match place.take().filter(Session::is_alive) {
                Some(session) => session,
                None => Session::open(server.await?).await?,
            };
            let answer = session.call(tool, arguments).await;
            *place = Some(session);
            answer
        })
        .await
    }

    pub async fn close(&self) {
        let places = std::mem::take(&mut *self.all());
        for place in places.into_values() {
            if let Some(session) = place.lock().await.take() {
                session.close().await;
            }
        }
    }

    fn all(&self) -> std::sync::MutexGuard<'_, HashMap<String, Arc<Turn<Option<Session>>>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

async fn within<T>(
    limit: Duration,
    server: &str,
    work: impl Future<Output = Result<T, AppError>>,
) -> Result<T, AppError> {
    tokio::time::timeout(limit, work)
        .await
        .unwrap_or_else(|_| Err(app_error!("mcp.timeout", server, limit = limit.as_secs())))
}
