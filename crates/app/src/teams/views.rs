use std::path::PathBuf;

use serde::Serialize;
use tenon_teams::{Team, TeamKind, research};
use tenon_workflow::Label;
use ts_rs::TS;

use crate::error::AppError;

#[derive(Debug, Clone, Serialize, TS)]
pub struct TeamList {
    pub teams: Vec<TeamView>,
    /// One for each team file that can't be used.
    pub problems: Vec<AppError>,
    /// Where the user's team files go.
    pub folder: PathBuf,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct TeamView {
    pub name: String,
    pub kind: TeamKind,
    pub title: Label,
    pub description: Label,
    /// Messages to start with.
    pub suggestions: Vec<String>,
    /// The lead first.
    pub roles: Vec<RoleView>,
    /// Its chats are with one of the shop's customers.
    pub uses_shop: bool,
    /// It can search a chat's folder.
    pub uses_folder: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct RoleView {
    pub name: String,
    pub card: String,
    /// Tools and other roles.
    pub tools: Vec<String>,
    /// Its key in [`Settings::agent_models`](crate::Settings).
    pub model_key: String,
}

impl TeamView {
    pub(super) fn of(team: &Team, is_sample_shop: bool) -> Self {
        let of_sample = team.sample_suggestions.iter().filter(|_| is_sample_shop);
        let mut roles: Vec<_> = (team.roles.iter())
            .map(|(name, role)| RoleView {
                name: name.clone(),
                card: role.card.clone(),
                tools: role.tools.clone(),
                model_key: model_key(team, name),
            })
            .collect();
        roles.sort_by_key(|role| role.name != team.lead);
        Self {
            name: team.name.clone(),
            kind: team.kind,
            title: team.title.clone(),
            description: team.description.clone(),
            suggestions: of_sample.chain(&team.suggestions).cloned().collect(),
            roles,
            uses_shop: team.uses(&tenon_bitmall::TOOLS),
            uses_folder: team.uses(&[research::FOLDER_TOOL, research::TABLE_TOOL])
                || !team.workflows.is_empty(),
        }
    }
}

/// A review team's roles are the builder's, and share their settings.
pub(crate) fn model_key(team: &Team, role: &str) -> String {
    if team.kind == TeamKind::Review { role.to_owned() } else { format!("{}/{role}", team.name) }
}
