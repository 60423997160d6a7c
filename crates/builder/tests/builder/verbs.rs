//! The second question about words whose verb the recipes doubt.

use std::sync::Arc;

use async_trait::async_trait;
use tenon_builder::*;
use tenon_llm::{Delta, Model, ModelError, Profile, Reply, Request, ScoredToken};

use crate::bench::*;
use crate::script::texts;

/// Its requirement, and what it answers about some words alone, with which probability.
struct Analyst(Profile, String, &'static [(&'static str, &'static str, f32)]);

#[async_trait]
impl Model for Analyst {
    fn profile(&self) -> &Profile {
        &self.0
    }

    async fn complete(
        &self,
        request: &Request,
        _: &(dyn Fn(Delta) + Send + Sync),
    ) -> Result<Reply, ModelError> {
        let said = texts(request).pop().unwrap();
        let (text, probability) = match self.2.iter().find(|it| it.0 == said) {
            Some(&(_, verb, probability)) => (verb.to_owned(), probability),
            None if said.contains("Request:") => (self.1.clone(), 1.0),
            None => return Err(ModelError::Unusable { detail: "it has no view on that".into() }),
        };
        let token = ScoredToken { text: text.clone(), logprob: probability.ln(), wanted: None };
        Ok(Reply { text, tokens: vec![token], ..Reply::default() })
    }
}

const REQUEST: &str = "In shops.csv add up the price for each city, biggest first. \
    Save as totals.csv and leave the original alone";

/// The ids and verbs that become of `lines`.
async fn verbs(lines: &str, answers: &'static [(&str, &str, f32)]) -> String {
    let profile = Profile { takes_grammar: true, ..Profile::default() };
    let lines = format!("title: Totals\nfrom: shops.csv\nto: totals.csv\n{lines}");
    let models = Models::all(Arc::new(Analyst(profile, lines, answers)));
    let mut desk = Desk { models, files: Names(vec!["shops.csv"]), ..Desk::new() };
    desk.turn(say(REQUEST), false, []).await.unwrap();
    let actions = desk.session.requirement().unwrap().actions.iter();
    Vec::from_iter(actions.map(|it| format!("{} {}", it.id, it.verb))).join(", ")
}

const MISREAD: &str = "- standardize values: add up the price for each city\n\
    - save table: Save as totals.csv\n- keep file: leave the original alone\nnote: biggest first";

#[tokio::test]
async fn a_sure_second_answer_replaces_a_verb_drops_an_action_or_adds_one() {
    let answers = &[
        ("add up the price for each city", "group and total", 0.9),
        ("leave the original alone", "note", 0.9),
        ("biggest first", "sort rows", 0.9),
    ];
    assert_eq!(verbs(MISREAD, answers).await, "a1 group and total, a2 sort rows, a3 save table");
}

#[tokio::test]
async fn the_recipes_alone_change_nothing() {
    let unsure = &[
        ("add up the price for each city", "group and total", 0.3),
        ("biggest first", "note", 0.9),
    ];
    assert_eq!(verbs(MISREAD, unsure).await, "a1 standardize values, a2 save table, a3 keep file");
}
