//! What the user has chosen. It holds no secret.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};
use tenon_llm::{Provider, base_address};
use tenon_workflow::Language;
use ts_rs::TS;

use crate::app_error;
use crate::error::AppError;

const VERSION_KEY: &str = "version";
const VERSION: u64 = 1;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Settings {
    /// Of the window. Without one, the system's.
    pub language: Option<Language>,
    /// Without one, the system's.
    #[ts(optional = nullable)]
    pub theme: Option<Theme>,
    /// Without one, an embedded model that is already installed.
    pub model: Option<ModelChoice>,
    /// For the agents that don't use `model`, by name.
    pub agent_models: BTreeMap<String, ModelChoice>,
    /// The address of the SearXNG server that a researcher may search.
    #[ts(optional = nullable)]
    pub searxng: Option<String>,
    /// The first start's screen has been left, and doesn't come back.
    #[ts(optional = nullable)]
    pub is_welcomed: Option<bool>,
}

impl Settings {
    /// The default model, and then each agent's own.
    pub(crate) fn models(&self) -> impl Iterator<Item = &ModelChoice> {
        self.model.iter().chain(self.agent_models.values())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Theme {
    Light,
    Dark,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum ModelChoice {
    /// An embedded model's name, or the path of a GGUF file.
    Embedded {
        name: String,
    },
    Endpoint(EndpointChoice),
}

impl ModelChoice {
    /// None for an embedded model.
    pub(crate) fn service(&self) -> Option<Service> {
        match self {
            Self::Endpoint(endpoint) => Some(endpoint.service()),
            Self::Embedded { .. } => None,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct EndpointChoice {
    pub provider: Provider,
    /// Empty for the provider's own.
    pub base_url: String,
    pub model: String,
}

impl EndpointChoice {
    pub fn service(&self) -> Service {
        Service { provider: self.provider, base_url: self.base_url.clone() }
    }
}

/// Whom a key is for. The address is part of it, so a changed address is not sent the old key.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize, TS)]
pub struct Service {
    pub provider: Provider,
    /// Empty for the provider's own.
    pub base_url: String,
}

impl Service {
    pub(crate) fn address(&self) -> &str {
        match self.base_url.trim().trim_end_matches('/') {
            "" => self.provider.default_base_url().unwrap_or_default(),
            address => address,
        }
    }
}

/// Keeps the settings as the entries of one JSON object, in [`Environment::settings_file`].
///
/// [`Environment::settings_file`]: crate::Environment::settings_file
pub trait SettingsStore: Send + Sync {
    /// Empty if nothing was ever saved.
    fn load(&self) -> Result<Map<String, Json>, AppError>;

    /// Sets each entry, and writes the file.
    fn save(&self, entries: Map<String, Json>) -> Result<(), AppError>;
}

/// The file that the window writes, for a program that only reads it. The window rewrites the
/// whole file when it saves, so what another program wrote would be lost.
pub struct SettingsFile(pub PathBuf);

impl SettingsStore for SettingsFile {
    fn load(&self) -> Result<Map<String, Json>, AppError> {
        let unreadable = |cause: std::io::Error| {
            app_error!("settings.damaged.file", path = self.0.display(), cause).caused_by(cause)
        };
        match std::fs::read(&self.0) {
            Ok(bytes) => serde_json::from_slice(&bytes).map_err(|cause| unreadable(cause.into())),
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(Map::new()),
            Err(cause) => Err(unreadable(cause)),
        }
    }

    fn save(&self, _: Map<String, Json>) -> Result<(), AppError> {
        Err(app_error!("settings.read_only"))
    }
}

/// Reads and writes the [`Settings`], and checks their version.
pub struct SavedSettings {
    store: Box<dyn SettingsStore>,
}

impl SavedSettings {
    pub(crate) fn new(store: Box<dyn SettingsStore>) -> Self {
        Self { store }
    }

    pub async fn get(&self) -> Result<Settings, AppError> {
        let entries = self.store.load()?;
        refuse_newer(&entries)?;
        serde_json::from_value(entries.into())
            .map_err(|cause| app_error!("settings.damaged.values", cause).caused_by(cause))
    }

    pub(crate) async fn set(&self, settings: Settings) -> Result<(), AppError> {
        // Damaged settings may be replaced. Those of a newer release may not.
        refuse_newer(&self.store.load().unwrap_or_default())?;
        let before = self.get().await.unwrap_or_default();
        for choice in settings.models().filter(|new| before.models().all(|old| old != *new)) {
            if let ModelChoice::Endpoint(endpoint) = choice {
                base_address(endpoint.provider, &endpoint.base_url)?;
            }
        }
        let entries = serde_json::to_value(settings).and_then(serde_json::from_value);
        let mut entries: Map<String, Json> = entries.map_err(AppError::internal)?;
        entries.insert(VERSION_KEY.to_owned(), VERSION.into());
        self.store.save(entries)
    }
}

fn refuse_newer(entries: &Map<String, Json>) -> Result<(), AppError> {
    if entries.get(VERSION_KEY).and_then(Json::as_u64) > Some(VERSION) {
        return Err(app_error!("settings.newer"));
    }
    Ok(())
}
