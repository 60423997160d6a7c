//! The built-in skills, and the user's own from their folder.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;
use tenon_builder::{Skill, Skills};
use tenon_engine::Registry;
use tenon_inspect::{Reader, extension};
use tenon_messages::msg;
use tenon_workflow::Label;
use ts_rs::TS;

use crate::app_error;
use crate::error::AppError;
use crate::jobs::blocking;
use crate::resources::Resources;

const MAX_FILES: usize = 100;
const MAX_BYTES: u64 = 16_000;

#[derive(Debug, Clone, Serialize, TS)]
pub struct SkillList {
    /// The user's own first.
    pub skills: Vec<Skill>,
    /// One for each file that was left out.
    pub problems: Vec<AppError>,
    /// Where the user's own go. It may not exist yet.
    pub folder: PathBuf,
}

pub struct SkillFolder {
    registry: Arc<Registry>,
    folder: PathBuf,
}

impl SkillFolder {
    pub(crate) fn new(resources: &Resources) -> Self {
        Self {
            registry: resources.registry.clone(),
            folder: resources.environment.home.join("skills"),
        }
    }

    pub async fn list(&self) -> Result<SkillList, AppError> {
        let (skills, problems) = self.load().await?;
        Ok(SkillList { skills: skills.all().to_vec(), problems, folder: self.folder.clone() })
    }

    /// They are read anew each time, so that an edit counts at once.
    pub(crate) async fn load(&self) -> Result<(Skills, Vec<AppError>), AppError> {
        let (folder, reader) = (self.folder.clone(), Reader::new(self.registry.clone(), "."));
        blocking(move || Ok(read_all(&folder, &reader))).await
    }
}

fn read_all(folder: &Path, reader: &Reader) -> (Skills, Vec<AppError>) {
    let (mut own, mut problems) = (Vec::new(), Vec::new());
    let mut files: Vec<PathBuf> = match fs::read_dir(folder) {
        Ok(entries) => entries.flatten().map(|entry| entry.path()).collect(),
        Err(error) => {
            if error.kind() != ErrorKind::NotFound {
                problems.push(unusable(folder, Label::of_error(&error)));
            }
            Vec::new()
        }
    };
    files.retain(|file| extension(file) == "md" && !name_of(file).starts_with('.'));
    files.sort();
    for (place, file) in files.iter().enumerate() {
        let skill = match place {
            ..MAX_FILES => read(file, reader),
            _ => Err(msg!("skill.too_many", limit = MAX_FILES)),
        };
        match skill {
            Ok(skill) => own.push(skill),
            Err(reason) => problems.push(unusable(file, reason)),
        }
    }
    (Skills::new(own), problems)
}

fn read(file: &Path, reader: &Reader) -> Result<Skill, Label> {
    if fs::metadata(file).map_err(|error| Label::of_error(&error))?.len() > MAX_BYTES {
        return Err(msg!("skill.too_large", limit = MAX_BYTES));
    }
    let text = reader.text(file).map_err(|error| error.message())?;
    Skill::read(&name_of(file), &text).map_err(Label::verbatim)
}

fn name_of(file: &Path) -> String {
    file.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn unusable(path: &Path, reason: Label) -> AppError {
    app_error!("skill.invalid", path = path.display(), reason)
}
