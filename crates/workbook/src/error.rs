use std::fmt::Display;

use thiserror::Error;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Error)]
pub enum Error {
    #[error("it is in the {0} format")]
    OtherFormat(&'static str),
    #[error("it is an old .xls file, or has a password")]
    CompoundFile,
    #[error("it is damaged, or no Excel workbook ({0})")]
    Damaged(String),
    #[error("{0}")]
    TooLarge(String),
    #[error("\"{0}\" is no cell, range or defined name")]
    BadAddress(String),
    #[error("the formula \"{formula}\" {cause}")]
    BadFormula { formula: String, cause: String },
    #[error("the number format \"{0}\" is not valid")]
    BadNumberFormat(String),
    #[error("{0} is covered by a merged cell")]
    Merged(String),
    #[error("{0} is part of an array formula")]
    InArray(String),
    #[error("the formula in {0} uses cells that would be removed or pulled apart")]
    BrokenReference(String),
    #[error("the formula in {0} has no result, and none can be computed here")]
    NoResult(String),
    #[error("{0}")]
    Layout(String),
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

pub fn damaged(cause: impl Display) -> Error {
    Error::Damaged(cause.to_string())
}

impl From<quick_xml::Error> for Error {
    fn from(error: quick_xml::Error) -> Self {
        damaged(error)
    }
}

impl From<zip::result::ZipError> for Error {
    fn from(error: zip::result::ZipError) -> Self {
        match error {
            zip::result::ZipError::Io(error) => Self::Io(error),
            error => damaged(error),
        }
    }
}
