//! The built-in skills, and the user's own from their folder.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::json;
use tenon_builder::{Skill, Skills};
use tenon_engine::Registry;
use ts_rs::TS;

use crate::app::blocking;
use crate::chain::chain;
use crate::sampling::extension;
use crate::{App, AppError};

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
        let (folder, registry) = (self.skills_folder(), self.registry.clone());
        blocking(move || Ok(load(&folder, &registry))).await
    }

    fn skills_folder(&self) -> PathBuf {
        self.environment.home.join("skills")
    }
}

fn load(folder: &Path, registry: &Registry) -> (Skills, Vec<AppError>) {
    let (mut own, mut problems) = (Vec::new(), Vec::new());
    let mut files: Vec<PathBuf> = match fs::read_dir(folder) {
        Ok(entries) => entries.flatten().map(|entry| entry.path()).collect(),
        Err(error) => {
            if error.kind() != ErrorKind::NotFound {
                problems.push(unusable(folder, &error.to_string()));
            }
            Vec::new()
        }
    };
    files.retain(|file| extension(file) == "md" && !name_of(file).starts_with('.'));
    files.sort();
    for (place, file) in files.iter().enumerate() {
        let skill = match place {
            ..MAX_FILES => read(file, registry),
            _ => Err(format!("only the first {MAX_FILES} files are read")),
        };
        match skill {
            Ok(skill) => own.push(skill),
            Err(reason) => problems.push(unusable(file, &reason)),
        }
    }
    (Skills::new(own), problems)
}

fn read(file: &Path, registry: &Registry) -> Result<Skill, String> {
    if fs::metadata(file).map_err(|error| error.to_string())?.len() > MAX_BYTES {
        return Err(format!("it has more than {MAX_BYTES} bytes"));
    }
    let step = [("file.read", json!({ "file": file.to_string_lossy() }))];
    let text = chain(registry, Path::new("."), &step).map_err(|error| error.message)?;
    Skill::read(&name_of(file), text.as_str().unwrap_or_default())
}

fn name_of(file: &Path) -> String {
    file.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn unusable(path: &Path, reason: &str) -> AppError {
    let hint = "Begin a skill with three lines: ---, then `when: a phrase, another`, then ---. \
                Put a short recipe below them.";
    AppError::new("skill.invalid", format!("{} is left out: {reason}", path.display()), hint)
}
