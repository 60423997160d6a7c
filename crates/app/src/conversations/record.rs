//! A conversation as it is stored: its transcript as messages, its stages as stages, and the rest
//! as one versioned state.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};
use tenon_builder::Session;
use tenon_store::{Conversation, Registered, StageRecord};
use tenon_workflow::Catalog;

use crate::app_error;
use crate::error::AppError;

const FORMAT: u64 = 1;

#[derive(Clone)]
pub(super) struct Record {
    pub row: Conversation,
    pub session: Session,
    /// What the session became. A finished session without it is still to be registered.
    pub registered: Option<Registered>,
    /// The version of the definition that the session's changes are based on.
    pub known_version: Option<u32>,
    /// It was opened on a workflow, and has registered nothing since.
    pub is_as_opened: bool,
}

#[derive(Serialize, Deserialize)]
struct State {
    format: u64,
    registered: Option<Registered>,
    #[serde(default)]
    known_version: Option<u32>,
    #[serde(default)]
    is_as_opened: bool,
    session: Map<String, Json>,
}

/// A session's JSON, with the parts that have tables of their own.
#[derive(Serialize, Deserialize)]
struct Parts {
    transcript: Vec<Json>,
    stages: Vec<Json>,
    #[serde(flatten)]
    rest: Map<String, Json>,
}

impl Record {
    pub fn of(row: Conversation) -> Result<Self, AppError> {
        if row.state.is_null() {
            let session = Session::default();
            return Ok(Self {
                row,
                session,
                registered: None,
                known_version: None,
                is_as_opened: false,
            });
        }
        if row.state["format"].as_u64() > Some(FORMAT) {
            return Err(app_error!("conversation.newer"));
        }
        let damaged =
            |cause: serde_json::Error| app_error!("conversation.damaged", cause).caused_by(cause);
        let state = State::deserialize(&row.state).map_err(damaged)?;
        let parts = Parts {
            transcript: row.messages.clone(),
            stages: row.stages.iter().map(|stage| stage.output.clone()).collect(),
            rest: state.session,
        };
        let session =
            serde_json::to_value(parts).and_then(Session::deserialize).map_err(damaged)?;
        let State { registered, known_version, is_as_opened, .. } = state;
        let known_version = known_version.or(registered.map(|it| it.version));
        Ok(Self { row, session, registered, known_version, is_as_opened })
    }

    /// Writes the session into the row.
    pub fn update_row(&mut self) -> serde_json::Result<()> {
        let Self { row, session, registered, known_version, is_as_opened } = self;
        if !session.is_finished() {
            *registered = None;
        }
        let parts = Parts::deserialize(serde_json::to_value(&*session)?)?;
        let state = State {
            format: FORMAT,
            registered: *registered,
            known_version: *known_version,
            is_as_opened: *is_as_opened,
            session: parts.rest,
        };
        row.state = serde_json::to_value(state)?;
        row.messages = parts.transcript;
        row.stages = (session.stages().iter().zip(parts.stages))
            .map(|(record, output)| StageRecord { name: record.stage.name().to_owned(), output })
            .collect();
        Ok(())
    }

    /// A file or a template becomes a definition only once it is changed.
    pub fn awaits_registering(&self, catalog: &dyn Catalog) -> bool {
        let is_file = self.is_as_opened && self.row.definition_id.is_none();
        self.session.is_finished()
            && self.registered.is_none()
            && (!is_file || self.session.has_unsaved_changes(catalog))
    }
}
