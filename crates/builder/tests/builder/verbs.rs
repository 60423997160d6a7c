//! The second question about words whose verb the recipes doubt.

use crate::bench::*;
use crate::embedded::{embedded, token};
use crate::script::texts;

const REQUEST: &str = "In shops.csv add up the price for each city, biggest first. \
    Save as totals.csv and leave the original alone";

/// The ids and verbs that become of `lines`. Each of `answers` is some words, what the model says
/// of them alone, and with which probability.
async fn verbs(lines: &str, answers: &'static [(&str, &str, f32)]) -> String {
    let lines = format!("title: Totals\nfrom: shops.csv\nto: totals.csv\n{lines}");
    let models = embedded(move |request| {
        let said = texts(request).pop().unwrap();
        match answers.iter().find(|it| it.0 == said) {
            Some(&(_, verb, probability)) => Some(vec![token(verb, probability)]),
            None => said.contains("Request:").then(|| vec![token(&lines, 1.0)]),
        }
    });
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
