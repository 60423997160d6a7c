use std::io;
use std::path::PathBuf;

use thiserror::Error;

/// Why a model isn't on this computer.
#[derive(Debug, Clone, PartialEq, Eq, Error)]
pub enum LibraryError {
    #[error("there is no model named “{name}”")]
    Unknown { name: String, known: Vec<&'static str> },
    #[error("there is no model file at {}", path.display())]
    NoFile { path: PathBuf },
    #[error("{name} isn't downloaded yet")]
    NotDownloaded { name: String },
    #[error("{name} couldn't be installed: {failure}")]
    Pull { name: String, failure: PullFailure, others: Vec<&'static str> },
    #[error("{name} can't be removed: {detail}")]
    NotRemoved { name: String, detail: String },
}

#[derive(Debug, Clone, PartialEq, Eq, Error)]
pub enum PullFailure {
    #[error("the server refused access to {url} (status {status})")]
    Refused { url: String, status: u16 },
    #[error("the server doesn't have {url} (status 404)")]
    NotFound { url: String },
    #[error("{url} can't be fetched: {detail}")]
    Network { url: String, detail: String },
    #[error("what the server sent as {file} isn't the expected file, and was deleted")]
    WrongHash { file: String },
    #[error("the disk is full")]
    DiskFull,
    #[error("the models folder can't be used: {detail}")]
    Folder { detail: String },
    #[error("the conversion failed: {detail}")]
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

    /// What the user can do about it.
    pub fn hint(&self) -> String {
        match self {
            Self::Unknown { known, .. } => {
                format!("Choose one of {}, or give the path of a GGUF file.", known.join(", "))
            }
            Self::NoFile { .. } => "Check the path of the GGUF file.".to_owned(),
            Self::NotDownloaded { name } => {
                format!("Download it in Settings, or with `tenon models pull {name}`.")
            }
            Self::NotRemoved { .. } => {
                "Close other programs that use it, and try again.".to_owned()
            }
            Self::Pull { failure, others, .. } => {
                format!("{} Or choose another model: {}.", failure.remedy(), others.join(", "))
            }
        }
    }
}

impl PullFailure {
    fn remedy(&self) -> &'static str {
        match self {
            Self::Refused { .. } | Self::NotFound { .. } => {
                "Try another network, or name a mirror in HF_ENDPOINT."
            }
            Self::Network { .. } => {
                "Check your connection and try again: the download goes on where it stopped."
            }
            Self::WrongHash { .. } => "Try again, on another network or mirror if it repeats.",
            Self::DiskFull => "Free some space, or name another folder in TENON_MODELS_DIR.",
            Self::Folder { .. } => "Name a folder that you can write to in TENON_MODELS_DIR.",
            Self::Conversion { .. } => "Close other programs and try again: the download is kept.",
        }
    }
}
