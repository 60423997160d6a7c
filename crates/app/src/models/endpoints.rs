//! Models behind an endpoint: finding, listing, testing and opening them.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use secrecy::SecretString;
use serde::Serialize;
use tenon_llm::{Endpoint, EndpointConfig, Provider, base_address};
use tenon_store::Store;
use ts_rs::TS;

use crate::error::AppError;
use crate::resources::Resources;
use crate::secrets::{ApiKey, Secrets};
use crate::settings::{EndpointChoice, Service};

/// A server on this computer answers at once.
const LOCAL_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct ProviderView {
    pub id: Provider,
    pub title: &'static str,
    pub default_base_url: Option<&'static str>,
    pub needs_key: bool,
    /// Each region's name and address, where a key works in only one.
    pub regions: Vec<(&'static str, &'static str)>,
}

/// A model server that runs on this computer.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct LocalServer {
    pub provider: Provider,
    pub base_url: String,
    pub models: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct SampleConsent {
    /// Whom it is for.
    pub address: String,
    /// Nothing until the user has decided, which counts as a no.
    pub allowed: Option<bool>,
    /// If so, the saved choice is not used.
    pub from_environment: bool,
}

pub struct Endpoints {
    store: Store,
    secrets: Arc<Secrets>,
    timeout: Duration,
    /// The environment's answer on samples, which overrides the saved ones.
    forced_consent: Option<bool>,
    local_addresses: Vec<String>,
    /// For what Tenon has learned about each endpoint.
    cache_folder: PathBuf,
}

impl Endpoints {
    pub(crate) fn new(resources: &Resources, secrets: &Arc<Secrets>) -> Self {
        Self {
            store: resources.store.clone(),
            secrets: secrets.clone(),
            timeout: resources.environment.timeout,
            forced_consent: resources.environment.samples,
            local_addresses: resources.environment.local_servers.clone(),
            cache_folder: resources.environment.home.join("endpoints"),
        }
    }

    pub async fn providers(&self) -> Result<Vec<ProviderView>, AppError> {
        let view = |provider: Provider| ProviderView {
            id: provider,
            title: provider.title(),
            default_base_url: provider.default_base_url(),
            needs_key: provider.needs_key(),
            regions: provider.regions().to_vec(),
        };
        Ok(Provider::ALL.map(view).into())
    }

    pub async fn local_servers(&self) -> Result<Vec<LocalServer>, AppError> {
        let found = join_all(self.local_addresses.iter().cloned().map(local_server));
        Ok(found.await.into_iter().flatten().collect())
    }

    pub async fn test(
        &self,
        endpoint: EndpointChoice,
        key: Option<ApiKey>,
    ) -> Result<(), AppError> {
        Ok(self.open(&endpoint, key.map(|key| key.0)).await?.check().await?)
    }

    pub async fn model_names(
        &self,
        Service { provider, base_url }: Service,
        key: Option<ApiKey>,
    ) -> Result<Vec<String>, AppError> {
        let any = EndpointChoice { provider, base_url, model: String::new() };
        Ok(Endpoint::offered(self.config(&any, key.map(|key| key.0)).await?).await?)
    }

    pub async fn sample_consent(&self, service: Service) -> Result<SampleConsent, AppError> {
        let address = base_address(service.provider, &service.base_url)?;
        let allowed = match self.forced_consent {
            None => self.store.sample_consent(&address).await?,
            given => given,
        };
        Ok(SampleConsent { address, allowed, from_environment: self.forced_consent.is_some() })
    }

    pub async fn set_sample_consent(
        &self,
        service: Service,
        allowed: bool,
    ) -> Result<(), AppError> {
        let address = base_address(service.provider, &service.base_url)?;
        Ok(self.store.set_sample_consent(&address, allowed).await?)
    }

    pub(crate) async fn open(
        &self,
        choice: &EndpointChoice,
        key: Option<SecretString>,
    ) -> Result<Endpoint, AppError> {
        let endpoint = Endpoint::new(self.config(choice, key).await?)?;
        let consent = self.sample_consent(choice.service()).await?;
        let endpoint = endpoint.seeing_samples(consent.allowed == Some(true));
        Ok(endpoint.remembering_in(&self.cache_folder))
    }

    async fn config(
        &self,
        choice: &EndpointChoice,
        key: Option<SecretString>,
    ) -> Result<EndpointConfig, AppError> {
        let api_key = match key {
            Some(key) => Some(key),
            None => match self.secrets.api_key(choice.service()).await {
                Ok(found) => found.map(|(_, key)| key),
                // A locked keychain must not keep anyone from a server that takes no key.
                Err(_) if !choice.provider.needs_key() => None,
                Err(error) => return Err(error),
            },
        };
        let EndpointChoice { provider, base_url, model } = choice.clone();
        let timeout = self.timeout;
        Ok(EndpointConfig { provider, base_url, model, api_key, timeout })
    }
}

/// Asks without a key, since any program may be listening there.
async fn local_server(base_url: String) -> Option<LocalServer> {
    let provider = Provider::from_base_url(&base_url);
    let config = EndpointConfig {
        provider,
        base_url: base_url.clone(),
        model: String::new(),
        api_key: None,
        timeout: LOCAL_TIMEOUT,
    };
    let models = Endpoint::offered(config).await.ok().filter(|models| !models.is_empty())?;
    Some(LocalServer { provider, base_url, models })
}
