//! The model, secrets and desktop of a recipe's run.

use std::collections::VecDeque;
use std::sync::Mutex;

use async_trait::async_trait;
use secrecy::SecretString;
use serde_json::json;
use tenon_engine::{Fault, Host, Question};

pub struct ScriptedHost {
    answers: Mutex<VecDeque<String>>,
}

impl ScriptedHost {
    pub fn new(answers: &[String]) -> Self {
        Self { answers: Mutex::new(answers.iter().cloned().collect()) }
    }
}

#[async_trait]
impl Host for ScriptedHost {
    async fn secret(&self, name: &str) -> Result<SecretString, Fault> {
        Ok(format!("value-of-{name}").into())
    }

    /// Where the step wants a record of one field, the recipe may give just its value.
    async fn ask(&self, question: Question) -> Result<String, Fault> {
        let answer = self.answers.lock().unwrap().pop_front().ok_or_else(|| {
            Fault::new("test.no_answer", "the recipe has too few answers", "Add one.")
        })?;
        let fields = question.schema.as_ref().and_then(|schema| schema["properties"].as_object());
        let only_field = fields.filter(|fields| fields.len() == 1).and_then(|it| it.keys().next());
        Ok(match only_field {
            Some(field) if !answer.starts_with('{') => json!({ field: answer }).to_string(),
            _ => answer,
        })
    }

    async fn notify(&self, _title: &str, _message: &str) -> Result<(), Fault> {
        Ok(())
    }
}
