//! The environment variables, read once. They override the settings.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use directories::{ProjectDirs, UserDirs};
use secrecy::SecretString;
use tenon_llm::Provider;
use tenon_messages::msg;
use tenon_workflow::Label;
use tracing_subscriber::EnvFilter;
use tracing_subscriber::fmt::format::FmtSpan;

use crate::app_error;
use crate::error::AppError;
use crate::settings::{EndpointChoice, ModelChoice, Service};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(300);

#[derive(Debug, Clone)]
pub struct Environment {
    pub home: PathBuf,
    pub models_dir: PathBuf,
    /// The folder of a new conversation.
    pub default_folder: PathBuf,
    /// The executable that is started as the embedded model's worker.
    pub worker: PathBuf,
    /// Where embedded models are downloaded from, if not from Hugging Face.
    pub(crate) hub: Option<String>,
    /// The search engine of a researcher.
    pub(crate) searxng: Option<String>,
    /// For one answer of a model.
    pub(crate) timeout: Duration,
    /// For every agent.
    pub(crate) model: Option<ModelChoice>,
    /// Whether endpoints may see samples of the user's files, whatever was saved.
    pub(crate) samples: Option<bool>,
    /// Where to look for model servers on this computer.
    pub(crate) local_servers: Vec<String>,
    pub(crate) keys: EnvironmentKeys,
}

#[derive(Debug, Clone)]
pub(crate) struct EnvironmentKeys {
    /// The one at `TENON_BASE_URL`.
    pub endpoint: Option<Service>,
    /// `TENON_API_KEY`.
    general: Option<SecretString>,
    by_provider: HashMap<Provider, SecretString>,
}

impl Environment {
    pub fn of_process() -> Result<Self, AppError> {
        Self::read(|name| std::env::var_os(name))
    }

    /// An empty variable counts as one that isn't set.
    pub fn read(variable: impl Fn(&str) -> Option<OsString>) -> Result<Self, AppError> {
        let text = |name: &str| {
            let value = variable(name)?.to_string_lossy().trim().to_owned();
            (!value.is_empty()).then_some(value)
        };
        let platform = ProjectDirs::from("", "", "tenon");
        let folder = |name: &str, default: Option<PathBuf>| {
            let chosen = variable(name).filter(|path| !path.is_empty()).map(PathBuf::from);
            let folder = chosen.or(default).and_then(|path| std::path::absolute(path).ok());
            folder.ok_or_else(|| bad_variable(name, msg!("environment.path_folder")))
        };
        let home = folder("TENON_HOME", platform.as_ref().map(|dirs| dirs.data_dir().into()))?;
        let models_dir = platform.map(|dirs| dirs.cache_dir().join("models"));
        let documents =
            UserDirs::new().map(|user| match user.document_dir().filter(|path| path.is_dir()) {
                Some(documents) => documents.to_owned(),
                None => user.home_dir().to_owned(),
            });
        let provider_key =
            |provider: Provider| Some((provider, text(provider.key_variable()?)?.into()));
        let model = model(text("TENON_MODEL"), text("TENON_BASE_URL"));
        let keys = EnvironmentKeys {
            endpoint: model.as_ref().and_then(ModelChoice::service),
            general: text("TENON_API_KEY").map(Into::into),
            by_provider: Provider::ALL.into_iter().filter_map(provider_key).collect(),
        };
        Ok(Self {
            models_dir: folder("TENON_MODELS_DIR", models_dir)?,
            default_folder: documents.unwrap_or_else(|| home.clone()),
            home,
            worker: std::env::current_exe().map_err(AppError::internal)?,
            hub: text("HF_ENDPOINT"),
            searxng: text("TENON_SEARXNG_URL"),
            timeout: text("TENON_TIMEOUT").map_or(Ok(DEFAULT_TIMEOUT), |text| timeout(&text))?,
            model,
            samples: text("TENON_SAMPLES").map(|text| samples(&text)).transpose()?,
            local_servers: local_servers(text("TENON_LOCAL_SERVERS")),
            keys,
        })
    }

    pub fn settings_file(&self) -> PathBuf {
        self.home.join("settings.json")
    }

    pub fn database_file(&self) -> PathBuf {
        self.home.join("tenon.sqlite")
    }
}

impl EnvironmentKeys {
    pub fn all(&self) -> impl Iterator<Item = &SecretString> {
        self.general.iter().chain(self.by_provider.values())
    }

    /// A provider's own variable serves only its own hosts. `TENON_API_KEY` serves
    /// `TENON_BASE_URL`, or without that any service that has no such variable.
    pub fn of(&self, service: &Service) -> Option<SecretString> {
        let own = self.by_provider.get(&Provider::from_base_url(service.address()));
        let key = match &self.endpoint {
            Some(named) if named.address() == service.address() => self.general.as_ref().or(own),
            Some(_) => own,
            None => own.or(self.general.as_ref()),
        };
        key.cloned()
    }
}

/// Writes spans and events to stderr, if `TENON_LOG` holds a filter such as `debug`.
pub fn start_logging() {
    if let Ok(filter) = EnvFilter::try_from_env("TENON_LOG") {
        tracing_subscriber::fmt()
            .with_env_filter(filter)
            .with_span_events(FmtSpan::CLOSE)
            .with_ansi(std::io::IsTerminal::is_terminal(&std::io::stderr()))
            .with_writer(std::io::stderr)
            .init();
    }
}

fn model(name: Option<String>, base_url: Option<String>) -> Option<ModelChoice> {
    let Some(base_url) = base_url else {
        return name.map(|name| ModelChoice::Embedded { name });
    };
    let (provider, model) = (Provider::from_base_url(&base_url), name.unwrap_or_default());
    Some(ModelChoice::Endpoint(EndpointChoice { provider, base_url, model }))
}

fn samples(text: &str) -> Result<bool, AppError> {
    match text.to_lowercase().as_str() {
        "allow" => Ok(true),
        "deny" => Ok(false),
        _ => Err(bad_variable("TENON_SAMPLES", msg!("environment.allow_deny"))),
    }
}

fn local_servers(addresses: Option<String>) -> Vec<String> {
    let usual = Provider::ALL.into_iter().filter(|provider| provider.is_local());
    match addresses {
        Some(addresses) => addresses.split(',').map(|address| address.trim().into()).collect(),
        None => usual.filter_map(Provider::default_base_url).map(Into::into).collect(),
    }
}

fn timeout(text: &str) -> Result<Duration, AppError> {
    let seconds = text.parse::<u32>().ok().filter(|seconds| *seconds > 0);
    let timeout = seconds.map(|seconds| Duration::from_secs(seconds.into()));
    timeout.ok_or_else(|| bad_variable("TENON_TIMEOUT", msg!("environment.whole_number_seconds")))
}

fn bad_variable(name: &str, wanted: Label) -> AppError {
    app_error!("environment.bad_value", name, wanted)
}
