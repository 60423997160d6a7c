//! `tenon mcp`: serves another assistant, and shows the servers that workflows can call.

mod answers;
mod server;
mod tools;

use clap::Subcommand;
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use serde_json::json;
use tenon_app::{AppError, McpTool, app_error};
use tenon_messages::msg;

use self::server::Server;
use crate::outcome::Outcome;
use crate::serving::signal;
use crate::{Cli, current_folder};

#[derive(Subcommand)]
pub enum Mcp {
    /// List the MCP servers in your mcp.json
    Servers,
    /// Start one of them, and list its tools
    Tools { server: String },
}

impl Cli {
    pub async fn mcp(&self, command: Option<Mcp>) -> Result<Outcome, AppError> {
        let work = async {
            match command {
                None => self.serve_assistant().await,
                Some(Mcp::Servers) => self.mcp_servers().await,
                Some(Mcp::Tools { server }) => {
                    let tools = self.app.mcp.tools(&server, &*self.app.secrets).await?;
                    Ok(Outcome::done(json!(tools), tools.iter().flat_map(describe)))
                }
            }
        };
        tokio::select! {
            outcome = work => outcome,
            () = signal() => Err(app_error!("mcp.stopped")),
        }
    }

    /// Ends when the assistant closes stdin.
    async fn serve_assistant(&self) -> Result<Outcome, AppError> {
        let server = Server::new(self.app.clone(), current_folder()?);
        match server.serve(rmcp::transport::stdio()).await {
            Ok(running) => drop(running.waiting().await.map_err(AppError::internal)?),
            Err(ServerInitializeError::ConnectionClosed(_)) => {}
            Err(cause) => {
                return Err(app_error!("mcp.no_client", cause));
            }
        }
        Ok(Outcome::done(json!({}), []))
    }

    async fn mcp_servers(&self) -> Result<Outcome, AppError> {
        let names = self.app.mcp.names().await?;
        if names.is_empty() {
            let file = self.app.mcp.file();
            let none = self.terminal.text(msg!("cli.no_server_set"));
            self.terminal.say([format!("{none} {}", file.display())]);
        }
        Ok(Outcome::done(json!(names), names))
    }
}

/// Its signature, then the start of its description.
fn describe(McpTool { name, description, arguments }: &McpTool) -> [String; 2] {
    let required = arguments["required"].as_array().map_or(&[][..], Vec::as_slice);
    let names = arguments["properties"].as_object().into_iter().flat_map(|all| all.keys());
    let marked = |name: &String| match required.iter().any(|it| it == name) {
        true => name.clone(),
        false => format!("{name}?"),
    };
    let names: Vec<_> = names.map(marked).collect();
    [format!("{name}({})", names.join(", ")), format!("    {}", tenon_engine::excerpt(description))]
}
