use std::path::PathBuf;

use tenon_messages::{Label, msg};
use thiserror::Error;

use crate::{DefinitionId, RunId};

// SQLite's primary result codes.
const BUSY: i32 = 5;
const CORRUPT: i32 = 11;
const NOT_A_DATABASE: i32 = 26;

/// Why nothing was read or written. A write that fails leaves no part of itself behind.
#[derive(Debug, Error)]
#[error("{}", self.message().en)]
pub enum StoreError {
    NotFound { kind: &'static str, id: String },
    NoSuchVersion { id: DefinitionId, version: u32 },
    BadId { kind: &'static str, text: String },
    AlreadyFinished { id: RunId },
    BadFolder { folder: PathBuf },
    TooDeep { limit: usize },
    Newer { path: PathBuf },
    Damaged { path: PathBuf, detail: String },
    Busy { path: PathBuf },
    Unavailable { path: PathBuf, cause: sqlx::Error },
}

fn noun(kind: &str) -> Label {
    match kind {
        "chat" => msg!("store.chat"),
        "conversation" => msg!("store.conversation"),
        "workflow" => msg!("store.workflow"),
        "run" => msg!("store.run"),
        other => Label::verbatim(other),
    }
}

impl StoreError {
    pub fn code(&self) -> &'static str {
        match self {
            Self::NotFound { .. } => "store.not_found",
            Self::NoSuchVersion { .. } => "store.no_such_version",
            Self::BadId { .. } => "store.bad_id",
            Self::AlreadyFinished { .. } => "store.already_finished",
            Self::BadFolder { .. } => "store.bad_folder",
            Self::TooDeep { .. } => "store.too_deep",
            Self::Newer { .. } => "store.newer",
            Self::Damaged { .. } => "store.damaged",
            Self::Busy { .. } => "store.busy",
            Self::Unavailable { .. } => "store.unavailable",
        }
    }

    pub fn message(&self) -> Label {
        match self {
            Self::NotFound { kind, id } => msg!("store.not_found", kind = noun(kind), id),
            Self::NoSuchVersion { id, version } => msg!("store.no_such_version", id, version),
            Self::BadId { kind, text } => {
                msg!("store.bad_id", text = format!("{text:?}"), kind = noun(kind))
            }
            Self::AlreadyFinished { id } => msg!("store.already_finished", id),
            Self::BadFolder { folder } => msg!("store.bad_folder", folder = folder.display()),
            Self::TooDeep { limit } => msg!("store.too_deep", limit),
            Self::Newer { path } => msg!("store.newer", path = path.display()),
            Self::Damaged { path, detail } => msg!("store.damaged", path = path.display(), detail),
            Self::Busy { path } => msg!("store.busy", path = path.display()),
            Self::Unavailable { path, cause } => {
                msg!("store.unavailable", path = path.display(), cause)
            }
        }
    }

    /// What the user can do about it.
    pub fn hint(&self) -> Label {
        match self {
            Self::NotFound { .. } => msg!("store.not_found.hint"),
            Self::NoSuchVersion { .. } => msg!("store.no_such_version.hint"),
            Self::BadId { .. } => msg!("store.bad_id.hint"),
            Self::AlreadyFinished { .. } => msg!("store.already_finished.hint"),
            Self::BadFolder { .. } => msg!("store.bad_folder.hint"),
            Self::TooDeep { .. } => msg!("store.too_deep.hint"),
            Self::Newer { .. } => msg!("store.newer.hint"),
            Self::Damaged { .. } => msg!("store.damaged.hint"),
            Self::Busy { .. } => msg!("store.busy.hint"),
            Self::Unavailable { .. } => msg!("store.unavailable.hint"),
        }
    }

    pub(crate) fn of(path: impl Into<PathBuf>, cause: sqlx::Error) -> Self {
        let path = path.into();
        let extended = cause.as_database_error().and_then(|error| error.code()?.parse().ok());
        match (extended.map(|code: i32| code & 0xff), cause) {
            (Some(BUSY), _) | (_, sqlx::Error::PoolTimedOut) => Self::Busy { path },
            (Some(CORRUPT | NOT_A_DATABASE), sqlx::Error::Database(error)) => {
                Self::Damaged { path, detail: error.message().into() }
            }
            (_, cause @ sqlx::Error::ColumnDecode { .. }) => {
                Self::Damaged { path, detail: cause.to_string() }
            }
            (_, cause) => Self::Unavailable { path, cause },
        }
    }
}
