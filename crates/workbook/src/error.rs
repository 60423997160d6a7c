use tenon_messages::{Label, MessageArgument, msg};
use thiserror::Error;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Error)]
#[error("{}", self.message().en)]
pub enum Error {
    OtherFormat(&'static str),
    CompoundFile,
    Damaged(Label),
    TooLarge(Label),
    BadAddress(String),
    BadFormula {
        formula: String,
        cause: Label,
    },
    BadNumberFormat(String),
    Merged(String),
    InArray(String),
    BrokenReference(String),
    NoResult(String),
    Layout(Label),
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl Error {
    pub fn message(&self) -> Label {
        match self {
            Self::OtherFormat(format) => msg!("workbook.other_format", format),
            Self::CompoundFile => msg!("workbook.compound_file"),
            Self::Damaged(cause) => msg!("workbook.damaged", cause),
            Self::TooLarge(cause) => cause.clone(),
            Self::BadAddress(address) => msg!("workbook.bad_address", address),
            Self::BadFormula { formula, cause } => msg!("workbook.bad_formula", formula, cause),
            Self::BadNumberFormat(format) => msg!("workbook.bad_format", format),
            Self::Merged(cell) => msg!("workbook.merged_cell", cell),
            Self::InArray(cell) => msg!("workbook.in_array", cell),
            Self::BrokenReference(cell) => msg!("workbook.broken_reference", cell),
            Self::NoResult(cell) => msg!("workbook.no_result", cell),
            Self::Layout(cause) => cause.clone(),
            Self::Io(error) => Label::of_error(error),
        }
    }
}

pub fn damaged(cause: impl MessageArgument) -> Error {
    Error::Damaged(cause.to_label())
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
