//! The teams that the user can chat with.

mod views;
mod workflows;

use std::path::PathBuf;
use std::sync::Arc;

use tenon_bitmall::{EXTENSION, Shop};
use tenon_store::Store;
use tenon_teams::{Team, TeamRegistry};

pub(crate) use self::views::model_key;
pub use self::views::{RoleView, TeamList, TeamView};
use crate::error::AppError;
use crate::resources::Resources;
use crate::runs::Runs;
use crate::workflows::Workflows;

/// The built-in teams, and the user's own from their folder.
pub struct Teams {
    store: Store,
    workflows: Arc<Workflows>,
    runs: Arc<Runs>,
    folder: PathBuf,
    default_folder: PathBuf,
}

impl Teams {
    pub(crate) fn new(resources: &Resources, workflows: &Arc<Workflows>, runs: &Arc<Runs>) -> Self {
        Self {
            store: resources.store.clone(),
            workflows: workflows.clone(),
            runs: runs.clone(),
            folder: resources.environment.home.join("teams"),
            default_folder: resources.environment.default_folder.clone(),
        }
    }

    pub async fn list(&self) -> Result<TeamList, AppError> {
        let (mut teams, mut problems) = (Vec::new(), Vec::new());
        let is_sample = Shop::new(&self.store).is_sample().await?;
        for team in self.team_registry().all() {
            match team {
                Ok(team) => teams.push(TeamView::of(team, is_sample)),
                Err(error) => problems.push(error.clone().into()),
            }
        }
        Ok(TeamList { teams, problems, folder: self.folder.clone() })
    }

    /// The files are read each time, so that an edit counts at once.
    fn team_registry(&self) -> TeamRegistry {
        TeamRegistry::load(&self.folder, &EXTENSION)
    }

    pub(crate) fn get(&self, name: &str) -> Result<Team, AppError> {
        Ok(self.team_registry().get(name)?)
    }
}
