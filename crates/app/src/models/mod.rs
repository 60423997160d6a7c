//! From the user's choice to a model that answers.

mod endpoints;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde::Serialize;
use tenon_llm::Model;
use tenon_local::{Library, LocalConfig, LocalModel, ModelInfo};
use ts_rs::TS;

pub use self::endpoints::{Endpoints, LocalServer, ProviderView, SampleConsent};
use crate::app_error;
use crate::environment::Environment;
use crate::error::AppError;
use crate::events::{Event, Events};
use crate::jobs::{Jobs, blocking};
use crate::resources::Resources;
use crate::settings::{EndpointChoice, ModelChoice, SavedSettings, Settings};

#[derive(Debug, Clone, Serialize, TS)]
pub struct ModelsFolder {
    pub path: PathBuf,
    /// Of the prompts that are saved so that a model needn't read them again.
    #[ts(type = "number")]
    pub cache_bytes: u64,
}

/// The model of every agent that has none of its own.
#[derive(Debug, Clone, Serialize, TS)]
pub struct ModelStatus {
    /// Nothing at the first start.
    pub choice: Option<ModelChoice>,
    pub name: Option<String>,
    /// If so, the settings' models are not used.
    pub from_environment: bool,
    pub ready: bool,
    /// Why it isn't ready: `model.not_chosen`, `library.not_downloaded`, `model.no_key` and so on.
    pub problem: Option<AppError>,
}

pub struct Models {
    settings: Arc<SavedSettings>,
    endpoints: Arc<Endpoints>,
    events: Events,
    library: Library,
    folder: PathBuf,
    /// The executable that runs an embedded model.
    worker: PathBuf,
    timeout: Duration,
    /// If set, the settings' models are not used.
    forced: Mutex<Option<ModelChoice>>,
    /// The embedded models in use, by file. Each keeps its worker, and so its weights and its cache.
    workers: Mutex<HashMap<PathBuf, Arc<LocalModel>>>,
    pulls: Jobs<String>,
}

impl Models {
    pub(crate) fn new(
        resources: &Resources,
        settings: &Arc<SavedSettings>,
        endpoints: &Arc<Endpoints>,
    ) -> Self {
        Self {
            settings: settings.clone(),
            endpoints: endpoints.clone(),
            events: resources.events.clone(),
            library: library(&resources.environment),
            folder: resources.environment.models_dir.clone(),
            worker: resources.environment.worker.clone(),
            timeout: resources.environment.timeout,
            forced: Mutex::new(resources.environment.model.clone()),
            workers: Mutex::default(),
            pulls: Jobs::new(),
        }
    }

    pub(crate) async fn status(&self) -> ModelStatus {
        let (choice, problem) = match self.choices().await {
            Ok(Settings { model, .. }) => (model.clone(), self.open(model.as_ref()).await.err()),
            Err(problem) => (None, Some(problem)),
        };
        ModelStatus {
            name: choice.as_ref().map(|choice| match choice {
                ModelChoice::Embedded { name } => name.clone(),
                ModelChoice::Endpoint(endpoint) => endpoint.model.clone(),
            }),
            choice,
            from_environment: self.forced().is_some(),
            ready: problem.is_none(),
            problem,
        }
    }

    pub async fn folder(&self) -> Result<ModelsFolder, AppError> {
        let path = self.folder.clone();
        Ok(ModelsFolder { path, cache_bytes: self.library.cache_bytes() })
    }

    pub async fn remove(&self, name: String) -> Result<(), AppError> {
        // Its worker has the file open.
        if let Ok(gguf) = self.library.find(&name) {
            self.workers().remove(&gguf);
        }
        let library = self.library.clone();
        blocking(move || Ok(library.remove(&name)?)).await
    }

    pub async fn list(&self) -> Result<Vec<ModelInfo>, AppError> {
        Ok(self.library.list())
    }

    pub async fn pull(&self, name: String) -> Result<(), AppError> {
        let job = self.pulls.start(name.clone()).ok_or_else(|| app_error!("library.busy", name))?;
        let report = |progress| self.events.emit(Event::Pull { name: name.clone(), progress });
        match job.cancel.run_until_cancelled(self.library.pull(&name, &report)).await {
            Some(pulled) => Ok(pulled.map(drop)?),
            None => Err(app_error!("library.cancelled")),
        }
    }

    pub async fn cancel_pull(&self, name: String) -> Result<(), AppError> {
        self.pulls.cancel(&name);
        Ok(())
    }

    pub(crate) fn cancel_all(&self) {
        self.pulls.cancel_all();
    }

    /// Gives every agent this model for as long as the app is open, as `TENON_MODEL` would.
    pub fn force(&self, choice: ModelChoice) {
        *self.forced.lock().unwrap_or_else(PoisonError::into_inner) = Some(choice);
    }

    /// Those that some agent uses, the default model's first.
    pub async fn endpoints_in_use(&self) -> Result<Vec<EndpointChoice>, AppError> {
        let mut endpoints = Vec::new();
        for choice in self.choices().await?.models() {
            if let ModelChoice::Endpoint(endpoint) = choice
                && !endpoints.contains(endpoint)
            {
                endpoints.push(endpoint.clone());
            }
        }
        Ok(endpoints)
    }

    /// The models in use: the environment's, the settings', or the best that is installed. The
    /// workers of all others are stopped.
    pub(crate) async fn choices(&self) -> Result<Settings, AppError> {
        let mut choices = match self.forced() {
            Some(model) => Settings { model: Some(model), ..Settings::default() },
            None => self.settings.get().await?,
        };
        choices.model = choices.model.or_else(|| {
            let installed = self.library.list().into_iter().find(|model| model.installed)?;
            Some(ModelChoice::Embedded { name: installed.name })
        });
        let in_use: Vec<PathBuf> = choices
            .models()
            .filter_map(|choice| match choice {
                ModelChoice::Embedded { name } => self.library.find(name).ok(),
                ModelChoice::Endpoint(_) => None,
            })
            .collect();
        self.workers().retain(|gguf, _| in_use.contains(gguf));
        Ok(choices)
    }

    /// Nothing is started or contacted before its first call.
    pub async fn open(&self, choice: Option<&ModelChoice>) -> Result<Arc<dyn Model>, AppError> {
        match choice {
            Some(ModelChoice::Embedded { name }) => Ok(self.embedded(name)?),
            Some(ModelChoice::Endpoint(choice)) => {
                Ok(Arc::new(self.endpoints.open(choice, None).await?))
            }
            None => Err(app_error!("model.not_chosen")),
        }
    }

    /// The model of every agent that has none of its own.
    pub(crate) async fn open_default(&self) -> Result<Arc<dyn Model>, AppError> {
        self.open(self.choices().await?.model.as_ref()).await
    }

    fn forced(&self) -> Option<ModelChoice> {
        self.forced.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn workers(&self) -> MutexGuard<'_, HashMap<PathBuf, Arc<LocalModel>>> {
        self.workers.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn embedded(&self, name: &str) -> Result<Arc<LocalModel>, AppError> {
        let (worker, timeout) = (self.worker.clone(), self.timeout);
        let config = LocalConfig::new(&self.library, name, worker, timeout)?;
        let gguf = config.gguf.clone();
        Ok(self.workers().entry(gguf).or_insert_with(|| Arc::new(LocalModel::new(config))).clone())
    }
}

fn library(environment: &Environment) -> Library {
    let library = Library::new(&environment.models_dir).with_program(&environment.worker);
    match &environment.hub {
        Some(hub) => library.with_endpoint(hub),
        None => library,
    }
}
