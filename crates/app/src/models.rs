//! From the user's choice to a model that answers.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use serde::Serialize;
use tenon_builder::LEAD;
use tenon_llm::Model;
use tenon_local::{LocalConfig, LocalModel, ModelInfo};
use ts_rs::TS;

use crate::app::blocking;
use crate::{App, AppError, Event, ModelChoice, ModelStatus, Settings, Status, app_error};

#[derive(Debug, Clone, Serialize, TS)]
pub struct ModelsFolder {
    pub path: PathBuf,
    /// Of the prompts that are saved so that a model needn't read them again.
    #[ts(type = "number")]
    pub cache_bytes: u64,
}

/// The embedded models in use, by file. Each keeps its worker, and so its weights and its cache.
#[derive(Default)]
pub(crate) struct Workers(Mutex<HashMap<PathBuf, Arc<LocalModel>>>);

impl App {
    pub async fn status(&self) -> Result<Status, AppError> {
        let (choice, problem) = match self.choices().await {
            Ok(Settings { model, .. }) => (model.clone(), self.model(model.as_ref()).await.err()),
            Err(problem) => (None, Some(problem)),
        };
        let model = ModelStatus {
            name: choice.as_ref().map(|choice| match choice {
                ModelChoice::Embedded { name } => name.clone(),
                ModelChoice::Endpoint(endpoint) => endpoint.model.clone(),
            }),
            choice,
            from_environment: self.environment.model.is_some(),
            ready: problem.is_none(),
            problem,
        };
        let default_folder = self.environment.default_folder.clone();
        let coding = tenon_builder::coding::Role::ALL.map(|role| role.card());
        let subagents = self.subagents.cards().into_iter().chain(coding).collect();
        Ok(Status { model, lead: LEAD, subagents, default_folder })
    }

    pub async fn models_folder(&self) -> Result<ModelsFolder, AppError> {
        let path = self.environment.models_dir.clone();
        Ok(ModelsFolder { path, cache_bytes: self.library.cache_bytes() })
    }

    pub async fn remove_model(&self, name: String) -> Result<(), AppError> {
        // Its worker has the file open.
        if let Ok(gguf) = self.library.find(&name) {
            self.workers.0.lock().unwrap_or_else(PoisonError::into_inner).remove(&gguf);
        }
        let library = self.library.clone();
        blocking(move || Ok(library.remove(&name)?)).await
    }

    pub async fn models(&self) -> Result<Vec<ModelInfo>, AppError> {
        Ok(self.library.list())
    }

    pub async fn pull_model(&self, name: String) -> Result<(), AppError> {
        let job = self.pulls.start(name.clone()).ok_or_else(|| app_error!("library.busy", name))?;
        let report = |progress| self.emit(Event::Pull { name: name.clone(), progress });
        match job.cancel.run_until_cancelled(self.library.pull(&name, &report)).await {
            Some(pulled) => Ok(pulled.map(drop)?),
            None => Err(app_error!("library.cancelled")),
        }
    }

    pub async fn cancel_pull(&self, name: String) -> Result<(), AppError> {
        self.pulls.cancel(&name);
        Ok(())
    }

    /// Gives every agent this model for as long as the app is open, as `TENON_MODEL` would.
    pub fn use_model(&mut self, choice: ModelChoice) {
        self.environment.model = Some(choice);
    }

    /// The models that count: the environment's, the settings', or the best that is installed.
    /// The workers of all others end.
    pub(crate) async fn choices(&self) -> Result<Settings, AppError> {
        let mut choices = match &self.environment.model {
            Some(model) => Settings { model: Some(model.clone()), ..Settings::default() },
            None => self.settings().await?,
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
        let mut workers = self.workers.0.lock().unwrap_or_else(PoisonError::into_inner);
        workers.retain(|gguf, _| in_use.contains(gguf));
        Ok(choices)
    }

    /// Nothing is started or contacted before its first call.
    pub async fn model(&self, choice: Option<&ModelChoice>) -> Result<Arc<dyn Model>, AppError> {
        match choice {
            Some(ModelChoice::Embedded { name }) => Ok(self.embedded(name)?),
            Some(ModelChoice::Endpoint(choice)) => Ok(Arc::new(self.endpoint(choice, None).await?)),
            None => Err(app_error!("model.not_chosen")),
        }
    }

    fn embedded(&self, name: &str) -> Result<Arc<LocalModel>, AppError> {
        let (worker, timeout) = (self.environment.worker.clone(), self.environment.timeout);
        let config = LocalConfig::new(&self.library, name, worker, timeout)?;
        let gguf = config.gguf.clone();
        let mut workers = self.workers.0.lock().unwrap_or_else(PoisonError::into_inner);
        Ok(workers.entry(gguf).or_insert_with(|| Arc::new(LocalModel::new(config))).clone())
    }
}
