//! The models folder: what is in it, and how a model gets there.

use std::fs::TryLockError;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::Serialize;
use tenon_messages::{Label, msg};
use tokio::fs;
use ts_rs::TS;

use crate::catalog::{CatalogModel, MODELS, ModelSource, Quantization, RECOMMENDED};
use crate::download::{self, Downloader};
use crate::error::{LibraryError, PullFailure};
use crate::process::Worker;
use crate::protocol::{EXIT_DISK_FULL, Event, Import, Job};

const DEFAULT_ENDPOINT: &str = "https://huggingface.co";
const STALL_TIMEOUT: Duration = Duration::from_secs(60);
const PROGRESS_INTERVAL: Duration = Duration::from_millis(200);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct ModelInfo {
    pub name: String,
    pub title: String,
    #[ts(type = "number")]
    pub download_bytes: u64,
    #[ts(type = "number")]
    pub disk_bytes: u64,
    /// What it takes now, with any unfinished download.
    #[ts(type = "number")]
    pub used_bytes: u64,
    pub installed: bool,
    pub recommended: bool,
    /// Tenon hasn't been benchmarked with it.
    pub unmeasured: bool,
}

/// How many bytes of a phase are done.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
pub struct PullProgress {
    pub phase: PullPhase,
    #[ts(type = "number")]
    pub done: u64,
    #[ts(type = "number")]
    pub total: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum PullPhase {
    Downloading,
    Checking,
    Converting,
}

#[derive(Debug, Clone)]
pub struct Library {
    folder: PathBuf,
    catalog: Vec<CatalogModel>,
    endpoint: String,
    stall_timeout: Duration,
    program: Option<PathBuf>,
}

impl Library {
    /// Downloads come from Hugging Face, unless [`Self::with_endpoint`] names a mirror.
    pub fn new(models_dir: impl Into<PathBuf>) -> Self {
        Self {
            folder: models_dir.into(),
            catalog: MODELS.to_vec(),
            endpoint: DEFAULT_ENDPOINT.to_owned(),
            stall_timeout: STALL_TIMEOUT,
            program: None,
        }
    }

    pub fn with_catalog(self, catalog: Vec<CatalogModel>) -> Self {
        Self { catalog, ..self }
    }

    pub fn with_endpoint(self, endpoint: impl Into<String>) -> Self {
        Self { endpoint: endpoint.into(), ..self }
    }

    pub fn with_stall_timeout(self, stall_timeout: Duration) -> Self {
        Self { stall_timeout, ..self }
    }

    /// Converts in `program` and not in the running executable.
    pub fn with_program(self, program: impl Into<PathBuf>) -> Self {
        Self { program: Some(program.into()), ..self }
    }

    pub fn list(&self) -> Vec<ModelInfo> {
        let describe = |entry: &CatalogModel| {
            let parts = || std::iter::once(entry).chain(entry.embedder);
            let used = |part: &CatalogModel| {
                download::size(&self.path(part, "gguf"))
                    + size_of_folder(&self.path(part, "download"))
            };
            ModelInfo {
                name: entry.name.to_owned(),
                title: entry.title.to_owned(),
                download_bytes: parts().map(CatalogModel::download_bytes).sum(),
                disk_bytes: parts().map(|part| part.disk_bytes).sum(),
                used_bytes: if used(entry) == 0 { 0 } else { parts().map(used).sum() },
                installed: self.is_installed(entry),
                recommended: entry.name == RECOMMENDED,
                unmeasured: entry.unmeasured,
            }
        };
        self.catalog.iter().map(describe).collect()
    }

    /// Where the models save the prompts that they have read.
    pub fn cache_dir(&self) -> PathBuf {
        self.folder.join("prompt-cache")
    }

    pub fn cache_bytes(&self) -> u64 {
        size_of_folder(&self.cache_dir())
    }

    /// Deletes a model, or its partial download. The whole prompt cache goes too, since its entries
    /// don't name their model. The embedding model is deleted with the last model that uses it.
    pub fn remove(&self, name: &str) -> Result<(), LibraryError> {
        let entry = self.entry(name)?;
        self.delete(entry)?;
        let is_needed =
            self.catalog.iter().any(|it| it.embedder.is_some() && self.is_installed(it));
        entry.embedder.filter(|_| !is_needed).map_or(Ok(()), |embedder| self.delete(embedder))
    }

    fn delete(&self, entry: &CatalogModel) -> Result<(), LibraryError> {
        let failed = |detail: Label| LibraryError::NotRemoved { name: entry.name.into(), detail };
        let lock = std::fs::File::open(self.path(entry, "lock")).ok();
        if lock.as_ref().is_some_and(|it| matches!(it.try_lock(), Err(TryLockError::WouldBlock))) {
            return Err(failed(msg!("library.downloading")));
        }
        let gone = |removal: std::io::Result<()>| match removal {
            Err(error) if error.kind() != ErrorKind::NotFound => {
                Err(failed(Label::of_error(&error)))
            }
            _ => Ok(()),
        };
        gone(std::fs::remove_file(self.path(entry, "gguf")))?;
        gone(std::fs::remove_dir_all(self.path(entry, "download")))?;
        gone(std::fs::remove_dir_all(self.cache_dir()))
    }

    /// The GGUF file that a model's name, or a path, stands for.
    pub fn find(&self, name_or_path: &str) -> Result<PathBuf, LibraryError> {
        let path = Path::new(name_or_path);
        match self.entry(name_or_path) {
            Ok(entry) => Some(self.path(entry, "gguf"))
                .filter(|gguf| gguf.is_file())
                .ok_or_else(|| LibraryError::NotDownloaded { name: entry.name.to_owned() }),
            Err(_) if path.is_file() => Ok(path.to_owned()),
            Err(_) if path.extension().is_some_and(|end| end.eq_ignore_ascii_case("gguf")) => {
                Err(LibraryError::NoFile { path: path.to_owned() })
            }
            Err(unknown) => Err(unknown),
        }
    }

    /// Installs a model and its embedding model, unless they are there. Dropping the future
    /// cancels, and keeps what has arrived.
    #[tracing::instrument(skip(self, on_progress))]
    pub async fn pull(
        &self,
        name: &str,
        on_progress: &(dyn Fn(PullProgress) + Send + Sync),
    ) -> Result<PathBuf, LibraryError> {
        let entry = self.entry(name)?;
        let mut progress = Progress { on_progress, last: None };
        let failed = |part: &CatalogModel, failure| LibraryError::Pull {
            name: part.name.to_owned(),
            failure,
            others: self.names().filter(|other| *other != entry.name).collect(),
        };
        let gguf = self.install(entry, &mut progress).await.map_err(|it| failed(entry, it))?;
        if let Some(embedder) = entry.embedder {
            self.install(embedder, &mut progress).await.map_err(|it| failed(embedder, it))?;
        }
        Ok(gguf)
    }

    pub(crate) fn entry(&self, name: &str) -> Result<&CatalogModel, LibraryError> {
        self.catalog.iter().find(|entry| entry.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            LibraryError::Unknown { name: name.to_owned(), known: self.names().collect() }
        })
    }

    fn is_installed(&self, entry: &CatalogModel) -> bool {
        self.path(entry, "gguf").is_file()
    }

    fn names(&self) -> impl Iterator<Item = &'static str> {
        self.catalog.iter().map(|entry| entry.name)
    }

    pub(crate) fn path(&self, entry: &CatalogModel, extension: &str) -> PathBuf {
        self.folder.join(format!("{}.{extension}", entry.name))
    }

    async fn install(
        &self,
        entry: &CatalogModel,
        progress: &mut Progress<'_>,
    ) -> Result<PathBuf, PullFailure> {
        let gguf = self.path(entry, "gguf");
        if gguf.is_file() {
            return Ok(gguf);
        }
        let _lock = self.lock(entry, progress).await?;
        if gguf.is_file() {
            return Ok(gguf);
        }

        let staging = self.path(entry, "download");
        fs::create_dir_all(&staging).await?;
        let source = self.fetch_any(entry, &staging, progress).await?;
        let finished = match source.conversion {
            None => staging.join(source.files[0].name),
            Some(quantization) => self.convert(&staging, quantization, progress).await?,
        };
        fs::OpenOptions::new().write(true).open(&finished).await?.sync_all().await?;
        fs::rename(finished, &gguf).await?;
        fs::remove_dir_all(staging).await?;
        Ok(gguf)
    }

    /// Waits for any other pull of this model, and reports how far that one has come.
    async fn lock(
        &self,
        entry: &CatalogModel,
        progress: &mut Progress<'_>,
    ) -> Result<std::fs::File, PullFailure> {
        fs::create_dir_all(&self.folder).await?;
        let lock = fs::File::create(self.path(entry, "lock")).await?.into_std().await;
        let staging = self.path(entry, "download");
        loop {
            match lock.try_lock() {
                Ok(()) => return Ok(lock),
                Err(TryLockError::Error(error)) => return Err(error.into()),
                Err(TryLockError::WouldBlock) => {}
            }
            let done = size_of_folder(&staging);
            progress.report(PullPhase::Downloading, done, entry.download_bytes().max(done));
            tokio::time::sleep(PROGRESS_INTERVAL).await;
        }
    }

    /// Downloads the first source that the server has.
    async fn fetch_any(
        &self,
        entry: &CatalogModel,
        staging: &Path,
        progress: &mut Progress<'_>,
    ) -> Result<&'static ModelSource, PullFailure> {
        let (last, earlier) = entry.sources.split_last().expect("a model has a source");
        for source in earlier {
            match self.fetch(source, staging, progress).await {
                Err(PullFailure::NotFound { .. } | PullFailure::Refused { .. }) => {}
                outcome => return outcome.map(|()| source),
            }
        }
        self.fetch(last, staging, progress).await.map(|()| last)
    }

    async fn fetch(
        &self,
        source: &ModelSource,
        staging: &Path,
        progress: &mut Progress<'_>,
    ) -> Result<(), PullFailure> {
        let endpoint = self.endpoint.trim_end_matches('/');
        let base = format!("{endpoint}/{}/resolve/{}", source.repository, source.revision);
        let downloader = Downloader::new(base, self.stall_timeout)?;
        let total = source.bytes();
        for phase in [PullPhase::Downloading, PullPhase::Checking] {
            let mut before = 0;
            for file in source.files {
                let path = staging.join(file.name);
                let report = &mut |done| progress.report(phase, before + done, total);
                match phase {
                    PullPhase::Downloading => downloader.fetch(file, &path, report).await?,
                    _ => download::check(file, &path, report).await?,
                }
                before += file.bytes;
            }
        }
        Ok(())
    }

    async fn convert(
        &self,
        staging: &Path,
        quantization: Quantization,
        progress: &mut Progress<'_>,
    ) -> Result<PathBuf, PullFailure> {
        let failed = |error: std::io::Error| PullFailure::Conversion { detail: error.to_string() };
        let program =
            self.program.clone().map_or_else(std::env::current_exe, Ok).map_err(failed)?;
        let gguf = staging.join("converted.gguf");
        let import = Import { folder: staging.to_owned(), gguf: gguf.clone(), quantization };
        let mut worker = Worker::start(&program, &Job::Import(import)).map_err(failed)?;
        while let Some(event) = worker.next_event().await {
            if let Event::Converted { done, total } = event {
                progress.report(PullPhase::Converting, done, total);
            }
        }
        let exit = worker.exit().await;
        match exit.code {
            Some(0) if gguf.is_file() => Ok(gguf),
            Some(EXIT_DISK_FULL) => Err(PullFailure::DiskFull),
            _ => Err(PullFailure::Conversion { detail: exit.detail }),
        }
    }
}

fn size_of_folder(folder: &Path) -> u64 {
    let files = folder.read_dir().into_iter().flatten().flatten();
    files.map(|file| download::size(&file.path())).sum()
}

/// Throttles progress to each phase's first and last report, and a few per second in between.
struct Progress<'a> {
    on_progress: &'a (dyn Fn(PullProgress) + Send + Sync),
    last: Option<(PullPhase, Instant)>,
}

impl Progress<'_> {
    fn report(&mut self, phase: PullPhase, done: u64, total: u64) {
        let recent =
            self.last.is_some_and(|(last, at)| last == phase && at.elapsed() < PROGRESS_INTERVAL);
        if done == total || !recent {
            self.last = Some((phase, Instant::now()));
            (self.on_progress)(PullProgress { phase, done, total });
        }
    }
}
