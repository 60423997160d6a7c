use tenon_messages::{Label, msg};
use tenon_store::StoreError;
use thiserror::Error;

#[derive(Debug, Error)]
#[error("{}", self.message().en)]
pub enum ShopError {
    BadImport {
        reason: Label,
    },
    BadCurrency {
        name: String,
    },
    IsSample,
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl ShopError {
    pub fn code(&self) -> &'static str {
        match self {
            Self::BadImport { .. } => "shop.bad_import",
            Self::BadCurrency { .. } => "shop.bad_currency",
            Self::IsSample => "shop.is_sample",
            Self::Store(error) => error.code(),
        }
    }

    pub fn message(&self) -> Label {
        match self {
            Self::BadImport { reason } => msg!("shop.bad_import", reason),
            Self::BadCurrency { name } => msg!("shop.bad_currency", name),
            Self::IsSample => msg!("shop.is_sample"),
            Self::Store(error) => error.message(),
        }
    }

    /// What the user can do about it.
    pub fn hint(&self) -> Label {
        match self {
            Self::BadImport { .. } => msg!("shop.bad_import.hint"),
            Self::BadCurrency { .. } => msg!("shop.bad_currency.hint"),
            Self::IsSample => msg!("shop.is_sample.hint"),
            Self::Store(error) => error.hint(),
        }
    }
}
