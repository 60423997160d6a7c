//! A model that gives prepared answers in order, and keeps what it was sent.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use async_trait::async_trait;
use serde_json::Value as Json;
use tenon_llm::{Delta, Message, Model, ModelError, Profile, Reply, Request, ToolCall, Usage};

pub enum Answer {
    Reply(Reply),
    Fail,
    Hang,
}

pub fn text(text: impl Into<String>) -> Answer {
    let usage = Usage { calls: 1, ..Usage::default() };
    Answer::Reply(Reply { text: text.into(), usage, ..Reply::default() })
}

pub fn calls<const N: usize>(calls: [(&str, Json); N]) -> Answer {
    let call = |(place, (name, arguments)): (usize, (&str, Json))| ToolCall {
        id: place.to_string(),
        name: name.into(),
        arguments: arguments.to_string(),
    };
    Answer::Reply(Reply {
        calls: calls.into_iter().enumerate().map(call).collect(),
        ..Reply::default()
    })
}

#[derive(Default)]
pub struct Script {
    pub answers: Mutex<VecDeque<Answer>>,
    /// Each with the name of the model that got it.
    pub requests: Mutex<Vec<(String, Request)>>,
}

struct Scripted(Arc<Script>, Profile);

impl Script {
    pub fn model(self: &Arc<Self>, name: &str, may_see_samples: bool) -> Arc<dyn Model> {
        Arc::new(Scripted(
            self.clone(),
            Profile { name: name.into(), may_see_samples, ..Profile::default() },
        ))
    }

    /// The messages of each request.
    pub fn sent(&self) -> Vec<Vec<String>> {
        self.requests.lock().unwrap().iter().map(|(_, request)| texts(request)).collect()
    }

    /// The last message of each request.
    pub fn inputs(&self) -> Vec<String> {
        self.sent().into_iter().filter_map(|mut messages| messages.pop()).collect()
    }
}

pub fn texts(request: &Request) -> Vec<String> {
    let text = |message: &Message| match message {
        Message::System { text }
        | Message::User { text }
        | Message::Assistant { text, .. }
        | Message::Tool { text, .. } => text.clone(),
    };
    request.messages.iter().map(text).collect()
}

#[async_trait]
impl Model for Scripted {
    fn profile(&self) -> &Profile {
        &self.1
    }

    async fn complete(
        &self,
        request: &Request,
        _: &(dyn Fn(Delta) + Send + Sync),
    ) -> Result<Reply, ModelError> {
        self.0.requests.lock().unwrap().push((self.1.name.clone(), request.clone()));
        let answer = self.0.answers.lock().unwrap().pop_front();
        match answer.unwrap_or_else(|| panic!("no answer is left for: {:?}", texts(request).last()))
        {
            Answer::Reply(reply) => Ok(reply),
            Answer::Fail => Err(ModelError::Unauthorized {
                endpoint: "it".into(),
                detail: tenon_workflow::Label::verbatim("no"),
            }),
            Answer::Hang => std::future::pending().await,
        }
    }
}
