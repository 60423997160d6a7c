//! The user's consent that an endpoint sees samples of their files, and their earlier workflows.

use serde::Serialize;
use tenon_llm::base_address;
use ts_rs::TS;

use crate::{App, AppError, Service};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct SampleConsent {
    /// Whom it is for.
    pub address: String,
    /// Nothing until the user has decided, which counts as a no.
    pub allowed: Option<bool>,
    /// If so, the saved choice is not used.
    pub from_environment: bool,
}

impl App {
    pub async fn sample_consent(&self, service: Service) -> Result<SampleConsent, AppError> {
        let address = base_address(service.provider, &service.base_url)?;
        let allowed = match self.environment.samples {
            None => self.store.sample_consent(&address).await?,
            given => given,
        };
        Ok(SampleConsent { address, allowed, from_environment: self.environment.samples.is_some() })
    }

    pub async fn set_sample_consent(
        &self,
        service: Service,
        allowed: bool,
    ) -> Result<(), AppError> {
        let address = base_address(service.provider, &service.base_url)?;
        Ok(self.store.set_sample_consent(&address, allowed).await?)
    }
}
