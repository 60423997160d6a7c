//! The Coder and Reviewer loop. The app's tests run it with the real sandbox.

use std::sync::Arc;

use async_trait::async_trait;
use serde_json::{Value as Json, json};
use tenon_agent::Trace;
use tenon_builder::coding::*;
use tenon_workflow::Language;

use crate::script::{Answer, Script, text};

/// Fails on `throw`, and otherwise shows what it was given.
struct Echo;

#[async_trait]
impl Sandbox for Echo {
    async fn run(&self, code: &str, input: &Json) -> Result<Json, String> {
        if code.contains("throw") { Err("boom".into()) } else { Ok(json!({ "ran": input })) }
    }
}

struct Played {
    declaration: Declaration,
    coder: Vec<String>,
    reviewer: Vec<String>,
}

async fn play(codes: &[&str], reviews: Vec<Answer>) -> Played {
    let drafts = codes.iter().map(|code| text(json!({ "example": 9, "code": code }).to_string()));
    let (coder, reviewer) = (Arc::new(Script::default()), Arc::new(Script::default()));
    coder.answers.lock().unwrap().extend(drafts);
    reviewer.answers.lock().unwrap().extend(reviews);
    let models = [coder.model("coder", true), reviewer.model("reviewer", true)];
    let (request, sample) = ("Add them up".into(), Some(json!([1, 2])));
    let mut coding = Coding::new(Assignment { request, sample, language: Language::En });
    let model_of = |role| &*models[usize::from(role == CodingRole::Reviewer)];
    let declaration = coding.lead(model_of, &Echo, &Trace::new(drop)).await.unwrap();
    assert!([&coder, &reviewer].iter().all(|it| it.answers.lock().unwrap().is_empty()));
    Played { declaration, coder: coder.inputs(), reviewer: reviewer.inputs() }
}

fn finding(problem: &str, suggestion: &str) -> Answer {
    let finding =
        json!({ "problem": problem, "severity": "low", "suggestion": suggestion, "doubt": true });
    text(json!({ "findings": [finding] }).to_string())
}

#[tokio::test]
async fn findings_reach_the_coder_as_review_and_no_issues_ends_the_loop() {
    let reviews = vec![finding("Empty lists.", "Start at zero."), text("No issues.")];
    let Played { declaration, coder, reviewer } = play(&["v1", "v2"], reviews).await;

    assert_eq!(
        coder[1],
        "Task: Add them up\ninput = [1,2]\nYour code: v1\n\
             Review, not new requirements. Fix these and change nothing else:\n\
             - (low, a doubt) Empty lists. Suggestion: Start at zero."
    );
    assert_eq!(
        reviewer[1],
        "Task: Add them up\ninput = [1,2]\nCode: v2\nIt returned: {\"ran\":[1,2]}"
    );
    assert!(!reviewer[1].contains("Empty lists"));
    let Declaration { verdict, rounds, code, risks, .. } = declaration;
    assert_eq!((verdict, rounds, code.as_str(), risks.len()), (Verdict::Passed, 2, "v2", 0));
}

#[tokio::test]
async fn after_three_revisions_it_is_partial_with_the_last_code_that_ran() {
    let reviews = (1..=4).map(|round| finding(&format!("fault {round}"), "Mend it.")).collect();
    let declaration = play(&["v1", "v2", "v3", "throw"], reviews).await.declaration;
    assert_eq!((declaration.verdict, declaration.rounds), (Verdict::Partial, 4));
    assert_eq!((&*declaration.code, &*declaration.risks[0].problem), ("v3", "fault 3"));
}

#[tokio::test]
async fn code_that_fails_never_passes_and_an_unchanged_revision_ends_the_loop() {
    let played = play(&["throw", "throw"], vec![text("no issues")]).await;
    assert!(played.reviewer[0].ends_with("It failed: boom"));
    assert!(played.coder[1].contains("(high) It fails when run: boom"));
    assert_eq!((played.declaration.verdict, played.declaration.result), (Verdict::Partial, None));
}

#[tokio::test]
async fn a_reviewer_that_writes_code_is_refused_and_the_code_counts_as_unreviewed() {
    let reviews = (0..3).map(|_| finding("Slow.", "```js\nreturn 3\n```")).collect();
    let played = play(&["v1"], reviews).await;
    assert!(played.reviewer[1].contains("you never write code"));
    assert_eq!(played.declaration.verdict, Verdict::Partial);
    assert!(played.declaration.risks[0].problem.contains("no usable review"));
}
