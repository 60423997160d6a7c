//! The MCP servers that the user has set up.

use std::path::PathBuf;

use async_trait::async_trait;
use secrecy::SecretString;
use tenon_engine::Fault;
use tenon_mcp::{McpTool, SecretSource};

use crate::host::is_secret_variable;
use crate::{App, AppError};

impl App {
    pub fn mcp_file(&self) -> PathBuf {
        self.mcp.file()
    }

    pub async fn mcp_servers(&self) -> Result<Vec<String>, AppError> {
        Ok(self.mcp.names().await?)
    }

    pub async fn mcp_tools(&self, server: &str) -> Result<Vec<McpTool>, AppError> {
        Ok(self.mcp.tools(server, self).await?)
    }
}

#[async_trait]
impl SecretSource for App {
    async fn secret(&self, name: &str) -> Result<SecretString, Fault> {
        Ok(App::secret(self, name).await?)
    }

    fn is_secret_variable(&self, name: &str) -> bool {
        is_secret_variable(name)
    }
}
