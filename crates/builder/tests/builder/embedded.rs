//! A stand-in for a model that takes a grammar and gives probabilities.

use std::sync::Arc;

use async_trait::async_trait;
use tenon_builder::Models;
use tenon_llm::{Delta, Model, ModelError, Profile, Reply, Request, ScoredToken, Stop};

struct Embedded<W>(Profile, W);

/// `write` gives the tokens after the prefill, or `None` to fail the call.
pub fn embedded(
    write: impl Fn(&Request) -> Option<Vec<ScoredToken>> + Send + Sync + 'static,
) -> Models {
    let profile = Profile { takes_grammar: true, may_see_samples: true, ..Profile::default() };
    Models::all(Arc::new(Embedded(profile, write)))
}

pub fn token(text: impl Into<String>, probability: f32) -> ScoredToken {
    ScoredToken { text: text.into(), logprob: probability.ln(), wanted: None }
}

#[async_trait]
impl<W: Fn(&Request) -> Option<Vec<ScoredToken>> + Send + Sync> Model for Embedded<W> {
    fn profile(&self) -> &Profile {
        &self.0
    }

    async fn complete(
        &self,
        request: &Request,
        _: &(dyn Fn(Delta) + Send + Sync),
    ) -> Result<Reply, ModelError> {
        let written =
            self.1(request).ok_or(ModelError::Unusable { detail: "it has no answer".into() })?;
        let tokens: Vec<_> = [token(&request.prefill, 1.0)].into_iter().chain(written).collect();
        let text = tokens.iter().map(|token| token.text.as_str()).collect();
        Ok(Reply { text, tokens, stop: Stop::Finished, ..Reply::default() })
    }
}
