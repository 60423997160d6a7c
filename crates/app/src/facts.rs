//! What the user has told Tenon to remember.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use async_trait::async_trait;
use tenon_builder::{BuildError, Fact, MAX_FACTS, Memory, RememberedPlace};
use tenon_engine::Registry;
use tenon_inspect::FolderWorkspace;
use tenon_store::{NewFact, RememberedFact, Store};

use crate::app_error;
use crate::error::AppError;
use crate::paths::existing_folder;
use crate::resources::Resources;
use crate::secrets::Secrets;

pub struct Facts {
    store: Store,
    registry: Arc<Registry>,
    secrets: Arc<Secrets>,
    default_folder: PathBuf,
}

impl Facts {
    pub(crate) fn new(resources: &Resources, secrets: &Arc<Secrets>) -> Self {
        Self {
            store: resources.store.clone(),
            registry: resources.registry.clone(),
            secrets: secrets.clone(),
            default_folder: resources.environment.default_folder.clone(),
        }
    }

    pub async fn list(&self) -> Result<Vec<RememberedFact>, AppError> {
        Ok(self.store.facts().await?)
    }

    pub async fn remember(
        &self,
        text: String,
        folder: Option<PathBuf>,
    ) -> Result<RememberedFact, AppError> {
        self.secrets.refuse_in(&text).await?;
        let folder = existing_folder(folder.as_ref().unwrap_or(&self.default_folder))?;
        let fact = Fact::told(&text, &FolderWorkspace::new(&folder, self.registry.clone()))?;
        Ok(self.save(&fact, &folder).await?)
    }

    pub async fn forget(&self, id: u32) -> Result<(), AppError> {
        if self.store.forget_fact(id).await? {
            return Ok(());
        }
        Err(app_error!("fact.not_found", id))
    }

    /// The facts, for a turn of a conversation in `folder`.
    pub(crate) async fn recall(&self, folder: &Path) -> Result<TurnMemory<'_>, AppError> {
        let facts = self.list().await?.into_iter().map(|fact| seen_from(folder, fact)).collect();
        Ok(TurnMemory { saved: self, folder: folder.to_owned(), facts: Mutex::new(facts) })
    }

    async fn save(&self, fact: &Fact, folder: &Path) -> Result<RememberedFact, BuildError> {
        let place = fact.place.as_ref().map(|it| (it.subject.as_str(), it.path.as_str()));
        let new = NewFact { topic: &fact.topic(), text: &fact.text, place, folder };
        let kept = self.store.remember(new, MAX_FACTS).await;
        kept.map_err(|error| BuildError::NotSaved(error.into()))?.ok_or(BuildError::MemoryFull)
    }
}

/// A relative path means the same place from any other folder.
fn seen_from(here: &Path, fact: RememberedFact) -> Fact {
    let RememberedFact { text, subject, path, folder, .. } = fact;
    let place = subject.zip(path).map(|(subject, mut path)| {
        if folder != here && !Path::new(&path).starts_with("~") {
            path = folder.join(path).display().to_string();
        }
        RememberedPlace { subject, path }
    });
    Fact { text, place }
}

pub(crate) struct TurnMemory<'a> {
    saved: &'a Facts,
    folder: PathBuf,
    facts: Mutex<Vec<Fact>>,
}

impl TurnMemory<'_> {
    fn known(&self) -> MutexGuard<'_, Vec<Fact>> {
        self.facts.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[async_trait]
impl Memory for TurnMemory<'_> {
    fn facts(&self) -> Vec<Fact> {
        self.known().clone()
    }

    async fn remember(&self, fact: &Fact) -> Result<(), BuildError> {
        self.saved.save(fact, &self.folder).await?;
        let mut known = self.known();
        known.retain(|older| older.topic() != fact.topic());
        known.insert(0, fact.clone());
        Ok(())
    }
}
