//! A workflow in one zip file with the files that belong to it, such as its templates and logos.

use std::fs::File;
use std::io::{self, Cursor, Read, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use tenon_engine::{Clash, Fault, Files, Registry};
use tenon_messages::msg;
use tenon_workflow::{Canvas, Label, MAX_CANVAS_BYTES, NamedPath, PathRole, unique};
use ts_rs::TS;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::loading::{LoadedWorkflow, Source};
use super::{DefinitionView, Workflows};
use crate::app_error;
use crate::error::AppError;
use crate::jobs::blocking;
use crate::paths::write_whole;

const CANVAS: &str = "workflow.json";
const FILES: &str = "files";
const MAX_MEGABYTES: u64 = 100;
const MAX_BYTES: u64 = MAX_MEGABYTES * 1_000_000;
/// In the default folder, since no workflow may touch Tenon's data folder.
const IMPORTED: &str = "Tenon workflows";

/// A file that a workflow reads, and that a bundle can carry.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct BundleFile {
    pub input: String,
    pub title: Label,
    pub path: String,
    /// A template or a logo. Any other is the user's data, and goes along only if it is chosen.
    pub is_asset: bool,
}

impl Workflows {
    pub async fn bundle_files(&self, source: Source) -> Result<Vec<BundleFile>, AppError> {
        let named = self.load(source).await?.workflow.named_paths(&*self.registry);
        let file = |NamedPath { name, title, path, role, .. }| BundleFile {
            input: name,
            title,
            path,
            is_asset: role == PathRole::Asset,
        };
        Ok(named.into_iter().filter(|it| it.is_read && !it.is_folder).map(file).collect())
    }

    pub async fn export_bundle(
        &self,
        source: Source,
        folder: PathBuf,
        inputs: Vec<String>,
        path: PathBuf,
    ) -> Result<(), AppError> {
        let mut carried = self.bundle_files(source.clone()).await?;
        if let Some(name) = inputs.iter().find(|name| carried.iter().all(|it| it.input != **name)) {
            let message = msg!("bundle.unknown_input", name);
            let known: Vec<_> = carried.iter().map(|file| file.input.as_str()).collect();
            let hint = msg!("hint.use_one_of", known = known.join(", "));
            return Err(AppError::new("bundle.unknown_input", message, hint));
        }
        carried.retain(|file| inputs.contains(&file.input));
        let text = self.load(source).await?.text;
        self.secrets.refuse_in(&text).await?;
        let registry = self.registry.clone();
        blocking(move || {
            let (files, mut bytes_left) = (Files::new(&folder), MAX_BYTES);
            let mut entries: Vec<(String, Vec<u8>)> = Vec::new();
            for file in &carried {
                let own = Path::new(&file.path);
                let name = own.file_name().unwrap_or_default().to_string_lossy();
                let is_taken = |place: &str| {
                    let entry = format!("{place}/{name}").to_lowercase();
                    entries.iter().any(|(other, _)| other.to_lowercase() == entry)
                };
                let entry = format!("{}/{name}", unique(FILES, is_taken));
                entries.push((entry, read_within(files.open(own)?, &mut bytes_left, own)?));
            }
            let canvas = with_paths(&text, &registry, |named| {
                Some(entries[carried.iter().position(|it| it.input == named.name)?].0.clone())
            })?;
            entries.insert(0, (CANVAS.to_owned(), canvas.into_bytes()));
            write_whole(&path, pack(&entries).map_err(|error| Fault::io(&path, &error))?)
        })
        .await
    }

    /// Registers a bundle's workflow, with its files in a new folder.
    pub(super) async fn import_bundle(&self, path: PathBuf) -> Result<DefinitionView, AppError> {
        let (registry, from) = (self.registry.clone(), path.clone());
        let (loaded, carried) = blocking(move || unpack(&from, &registry)).await?;
        self.secrets.refuse_in(&loaded.text).await?;
        let (registry, parent) = (self.registry.clone(), self.default_folder.join(IMPORTED));
        let placed = blocking(move || {
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            let name = name.trim_end_matches(".tenon").trim_matches('.');
            let folder = parent.join(unique(name, |name| parent.join(name).exists()));
            let mut places = Vec::new();
            for (NamedPath { name: input, path, .. }, content) in &carried {
                let place = folder.join(Path::new(path).file_name().unwrap_or_default());
                let written = Files::new(".").write(&place, Clash::KeepBoth, |out| {
                    out.write_all(content).map_err(|error| Fault::io(&place, &error))
                })?;
                places.push((input, written.to_string_lossy().into_owned()));
            }
            let canvas = with_paths(&loaded.text, &registry, |named| {
                Some(places.iter().find(|(input, _)| **input == named.name)?.1.clone())
            })?;
            LoadedWorkflow::read(canvas.as_bytes(), &registry)
        });
        self.register(None, placed.await?).await
    }
}

pub(super) fn is_bundle(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

fn with_paths(
    canvas: &str,
    registry: &Registry,
    new: impl Fn(&NamedPath) -> Option<String>,
) -> Result<String, AppError> {
    let canvas = Canvas::read(canvas.as_bytes(), registry).map_err(AppError::internal)?;
    Ok(Canvas { workflow: canvas.workflow.with_paths(registry, new), ..canvas }.write(registry))
}

fn pack(entries: &[(String, Vec<u8>)]) -> io::Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in entries {
        zip.start_file(name.as_str(), SimpleFileOptions::default())?;
        zip.write_all(content)?;
    }
    Ok(zip.finish()?.into_inner())
}

type Carried = Vec<(NamedPath, Vec<u8>)>;

/// Takes only the entries that the workflow reads.
fn unpack(path: &Path, registry: &Registry) -> Result<(LoadedWorkflow, Carried), AppError> {
    let no_bundle = |cause: zip::result::ZipError| {
        app_error!("bundle.invalid", path = path.display()).caused_by(cause)
    };
    let mut zip: ZipArchive<File> =
        ZipArchive::new(Files::new(".").open(path)?).map_err(no_bundle)?;
    let mut bytes_left = MAX_BYTES;
    let canvas = zip.by_name(CANVAS).map_err(no_bundle)?.take(MAX_CANVAS_BYTES as u64 + 1);
    let loaded = LoadedWorkflow::read(&read_within(canvas, &mut bytes_left, path)?, registry)?;
    let mut carried = Vec::new();
    for named in loaded.workflow.named_paths(registry) {
        let is_file = named.is_read && !named.is_folder && named.path != CANVAS;
        if is_file && zip.index_for_name(&named.path).is_some() {
            let content =
                read_within(zip.by_name(&named.path).map_err(no_bundle)?, &mut bytes_left, path)?;
            carried.push((named, content));
        }
    }
    Ok((loaded, carried))
}

/// Subtracts its size from `bytes_left`.
fn read_within(content: impl Read, bytes_left: &mut u64, path: &Path) -> Result<Vec<u8>, AppError> {
    let mut bytes = Vec::new();
    content
        .take(*bytes_left + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| Fault::io(path, &error))?;
    *bytes_left = bytes_left
        .checked_sub(bytes.len() as u64)
        .ok_or_else(|| app_error!("bundle.too_large", limit = MAX_MEGABYTES))?;
    Ok(bytes)
}
