use std::io;
use std::path::PathBuf;

use tenon_messages::{Label, msg};
use thiserror::Error;

/// Why a model isn't on this computer.
#[derive(Debug, Clone, PartialEq, Eq, Error)]
#[error("{}", self.message().en)]
pub enum LibraryError {
    Unknown { name: String, known: Vec<&'static str> },
    NoFile { path: PathBuf },
    NotDownloaded { name: String },
    Pull { name: String, failure: PullFailure, others: Vec<&'static str> },
    NotRemoved { name: String, detail: Label },
}

#[derive(Debug, Clone, PartialEq, Eq, Error)]
#[error("{}", self.message().en)]
pub enum PullFailure {
    Refused { url: String, status: u16 },
    NotFound { url: String },
    Network { url: String, detail: Label },
    WrongHash { file: String },
    DiskFull,
    Folder { detail: String },
    Conversion { detail: String },
}

impl From<io::Error> for PullFailure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Self::DiskFull,
            _ => Self::Folder { detail: error.to_string() },
        }
    }
}

impl LibraryError {
    pub fn code(&self) -> &'static str {
        match self {
            Self::Unknown { .. } => "library.unknown_model",
            Self::NoFile { .. } => "library.no_file",
            Self::NotDownloaded { .. } => "library.not_downloaded",
            Self::NotRemoved { .. } => "library.not_removed",
            Self::Pull { failure, .. } => match failure {
                PullFailure::Refused { .. } => "library.refused",
                PullFailure::NotFound { .. } => "library.not_found",
                PullFailure::Network { .. } => "library.network",
                PullFailure::WrongHash { .. } => "library.wrong_hash",
                PullFailure::DiskFull => "library.disk_full",
                PullFailure::Folder { .. } => "library.folder",
                PullFailure::Conversion { .. } => "library.conversion",
            },
        }
    }

    pub fn message(&self) -> Label {
        match self {
            Self::Unknown { name, .. } => msg!("library.unknown_model", name),
            Self::NoFile { path } => msg!("library.no_file", path = path.display()),
            Self::NotDownloaded { name } => msg!("library.not_downloaded", name),
            Self::Pull { name, failure, .. } => {
                msg!("library.not_installed", name, failure = failure.message())
            }
            Self::NotRemoved { name, detail } => msg!("library.not_removed", name, detail),
        }
    }

    /// What the user can do about it.
    pub fn hint(&self) -> Label {
        match self {
            Self::Unknown { known, .. } => {
                msg!("library.unknown_model.hint", known = known.join(", "))
            }
            Self::NoFile { .. } => msg!("library.no_file.hint"),
            Self::NotDownloaded { name } => msg!("library.not_downloaded.hint", name),
            Self::NotRemoved { .. } => msg!("library.not_removed.hint"),
            Self::Pull { failure, others, .. } => msg!(
                "library.not_installed.hint",
                remedy = failure.remedy(),
                others = others.join(", ")
            ),
        }
    }
}

impl PullFailure {
    pub fn message(&self) -> Label {
        match self {
            Self::Refused { url, status } => msg!("library.refused", url, status),
            Self::NotFound { url } => msg!("library.not_found", url),
            Self::Network { url, detail } => msg!("library.network", url, detail),
            Self::WrongHash { file } => msg!("library.wrong_hash", file),
            Self::DiskFull => msg!("library.disk_full"),
            Self::Folder { detail } => msg!("library.folder", detail),
            Self::Conversion { detail } => msg!("library.conversion", detail),
        }
    }

    fn remedy(&self) -> Label {
        match self {
            Self::Refused { .. } | Self::NotFound { .. } => msg!("library.refused.hint"),
            Self::Network { .. } => msg!("library.network.hint"),
            Self::WrongHash { .. } => msg!("library.wrong_hash.hint"),
            Self::DiskFull => msg!("library.disk_full.hint"),
            Self::Folder { .. } => msg!("library.folder.hint"),
            Self::Conversion { .. } => msg!("library.conversion.hint"),
        }
    }
}
