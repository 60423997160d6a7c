//! The built-in skills, and the user's own from their folder.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::Serialize;
use tenon_builder::{Skill, Skills};
use tenon_inspect::{Reader, extension};
use tenon_messages::msg;
use tenon_workflow::Label;
use ts_rs::TS;

use crate::app::blocking;
use crate::{App, AppError, app_error};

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

impl App {
    pub async fn skills(&self) -> Result<SkillList, AppError> {
        let (skills, problems) = self.load_skills().await?;
        Ok(SkillList { skills: skills.all().to_vec(), problems, folder: self.skills_folder() })
    }

    /// They are read anew each time, so that an edit counts at once.
    pub(crate) async fn load_skills(&self) -> Result<(Skills, Vec<AppError>), AppError> {
        let (folder, reader) = (self.skills_folder(), Reader::new(self.registry.clone(), "."));
        blocking(move || Ok(load(&folder, &reader))).await
    }

    fn skills_folder(&self) -> PathBuf {
        self.environment.home.join("skills")
    }
}

fn load(folder: &Path, reader: &Reader) -> (Skills, Vec<AppError>) {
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
