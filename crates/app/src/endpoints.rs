//! Models behind an endpoint: finding, listing, testing and opening them.

use std::time::Duration;

use futures::future::join_all;
use secrecy::SecretString;
use serde::Serialize;
use tenon_llm::{Endpoint, EndpointConfig, Provider};
use ts_rs::TS;

use crate::{ApiKey, App, AppError, EndpointChoice, ModelChoice, Service};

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

impl App {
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
        let found = join_all(self.environment.local_servers.iter().cloned().map(local_server));
        Ok(found.await.into_iter().flatten().collect())
    }

    pub async fn test_endpoint(
        &self,
        endpoint: EndpointChoice,
        key: Option<ApiKey>,
    ) -> Result<(), AppError> {
        Ok(self.endpoint(&endpoint, key.map(|key| key.0)).await?.check().await?)
    }

    pub async fn endpoint_models(
        &self,
        Service { provider, base_url }: Service,
        key: Option<ApiKey>,
    ) -> Result<Vec<String>, AppError> {
        let any = EndpointChoice { provider, base_url, model: String::new() };
        Ok(Endpoint::offered(self.endpoint_config(&any, key.map(|key| key.0)).await?).await?)
    }

    /// Those that some agent uses, the default model's first.
    pub async fn endpoints_in_use(&self) -> Result<Vec<EndpointChoice>, AppError> {
        let mut endpoints = Vec::new();
        for choice in self.choices().await?.models() {
            if let ModelChoice::Endpoint(endpoint) = choice
                && !endpoints.contains(endpoint)
            {
                endpoints.push(endpoint.clone());
            }
        }
        Ok(endpoints)
    }

    pub(crate) async fn endpoint(
        &self,
        choice: &EndpointChoice,
        key: Option<SecretString>,
    ) -> Result<Endpoint, AppError> {
        let endpoint = Endpoint::new(self.endpoint_config(choice, key).await?)?;
        let consent = self.sample_consent(choice.service()).await?;
        let endpoint = endpoint.seeing_samples(consent.allowed == Some(true));
        Ok(endpoint.remembering_in(&self.environment.home.join("endpoints")))
    }

    async fn endpoint_config(
        &self,
        choice: &EndpointChoice,
        key: Option<SecretString>,
    ) -> Result<EndpointConfig, AppError> {
        let api_key = match key {
            Some(key) => Some(key),
            None => match self.key(choice.service()).await {
                Ok(found) => found.map(|(_, key)| key),
                // A locked keychain must not keep anyone from a server that takes no key.
                Err(_) if !choice.provider.needs_key() => None,
                Err(error) => return Err(error),
            },
        };
        let EndpointChoice { provider, base_url, model } = choice.clone();
        let timeout = self.environment.timeout;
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
