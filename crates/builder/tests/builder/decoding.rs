//! Models that take a grammar: what it lets them write, and what becomes of their probabilities.

use std::sync::{Arc, Mutex};

use serde_json::json;
use tenon_builder::*;
use tenon_llm::{Request, ScoredToken};

use crate::bench::*;
use crate::embedded::{embedded, token};
use crate::gbnf::Grammar;
use crate::script::texts;

/// A model that only plans. It writes tokens, each with its probability, after the prefill.
fn local(
    write: impl Fn(Stage, &Request, &Grammar) -> Vec<(String, f32)> + Send + Sync + 'static,
) -> Models {
    embedded(move |request| {
        let written =
            write(stage_of(request)?, request, &Grammar::new(request.grammar.as_ref().unwrap()));
        Some(written.into_iter().map(|(text, probability)| token(text, probability)).collect())
    })
}

fn stage_of(request: &Request) -> Option<Stage> {
    let roles = ["requirement analyst", "control-flow designer", "node selector"];
    Some(Stage::ALL[roles.iter().position(|it| texts(request)[0].contains(it))?])
}

/// The line of `plan` that follows the whole lines of the prefill. Code writes a comment's words.
fn next_line(plan: &str, request: &Request) -> String {
    let lines = plan.lines().filter(|line| !line.trim().is_empty());
    match lines.into_iter().nth(request.prefill.matches('\n').count() - 1) {
        Some(line) if line.trim_start().starts_with('#') => {
            line[..=line.find('#').unwrap()].to_owned()
        }
        Some(line) => format!("{line}\n"),
        None => "```".to_owned(),
    }
}

/// One recipe in `stride`, of those that have a plan.
fn recipes(stride: usize) -> impl Iterator<Item = Recipe> {
    let stride = if std::env::var_os("TENON_ALL_RECIPES").is_some() { 1 } else { stride };
    Recipe::built_in().into_iter().filter(|recipe| recipe.plan.is_some()).step_by(stride)
}

async fn build(recipe: &Recipe, models: Models) -> Desk {
    let mut desk = Desk { models, inline: Some(recipe.files.clone()), ..Desk::new() };
    // A made-up answer may well fail the build.
    desk.turn(say(&recipe.request), true, []).await.ok();
    desk
}

#[tokio::test]
async fn the_grammars_let_a_model_write_the_recipes() {
    let refused = Arc::new(Mutex::new(Vec::new()));
    for recipe in recipes(30).filter(|it| !it.plan.as_ref().unwrap().contains("code.javascript")) {
        let (own, noted) = (recipe.clone(), refused.clone());
        let models = local(move |stage, request, grammar| {
            let wanted = own.requirement.as_deref().unwrap().trim();
            let actions = (1..=wanted.matches("\n- ").count()).map(|it| it.to_string());
            let answer = match stage {
                Stage::Requirement => format!("{wanted}\ntraits: serial"),
                Stage::Skeleton => {
                    own.flow.clone().unwrap_or(Vec::from_iter(actions).join("\n")).trim_end().into()
                }
                Stage::Selection => next_line(own.plan.as_deref().unwrap(), request),
            };
            if !grammar.accepts(&format!("{}{answer}", request.prefill)) {
                noted.lock().unwrap().push(format!("{}\n{answer}", own.request));
            }
            vec![(answer, 1.0)]
        });
        let session = build(&recipe, models).await.session;
        if session.selection().is_none() {
            let reason = session.transcript().last();
            refused.lock().unwrap().push(format!("{}\n{reason:?}", recipe.request));
        }
    }
    let mut refused = refused.lock().unwrap();
    refused.dedup();
    assert!(refused.is_empty(), "{} refused:\n{}", refused.len(), refused.join("\n\n"));
}

#[tokio::test]
async fn a_stand_in_that_takes_the_first_option_or_a_random_one_builds_no_recipe() {
    for is_random in [false, true] {
        for (seed, recipe) in (1u64..).zip(recipes(90)) {
            let state = Mutex::new(seed);
            let models = local(move |_, request, grammar| {
                let mut pick = |count: usize| {
                    let mut state = state.lock().unwrap();
                    *state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
                    if is_random { (*state >> 33) as usize % count } else { 0 }
                };
                let text = grammar.make_up(&mut pick).unwrap_or_default();
                vec![(text.strip_prefix(&request.prefill).unwrap_or_default().to_owned(), 1.0)]
            });
            let desk = build(&recipe, models).await;
            let right = recipe.workflows(&*desk.catalog).unwrap().remove(0).unwrap();
            let built = desk.session.workflow(&*desk.catalog).unwrap_or_default();
            assert_ne!(built.nodes(), right.nodes(), "{}", recipe.request);
        }
    }
}

const PLAN: &str = "t = table.read(\"shops.csv\")\n# filter rows\n\
    t = table.filter(t, lambda row: row[\"price\"] < 40)\n# save table\ntable.save(t, \"cheap.csv\")";

/// Builds [`CHEAP`]. In its filter the model writes the first of `signs` that it need not avoid.
async fn cheap_with(
    signs: &'static [(&str, f32)],
    previews: impl IntoIterator<Item = Preview>,
) -> Desk {
    let models = local(move |stage, request, _| {
        let line = match stage {
            Stage::Requirement => return vec![(CHEAP_LINES.into(), 1.0)],
            Stage::Skeleton => return vec![("1\n2".into(), 1.0)],
            Stage::Selection => next_line(PLAN, request),
        };
        let Some((start, end)) = line.split_once(" <") else { return vec![(line, 1.0)] };
        let (sign, probability) =
            signs.iter().find(|it| !request.avoid.contains(&it.0.into())).unwrap();
        let start = if request.prefill.ends_with('\n') { start } else { "" };
        vec![(start.into(), 1.0), (sign.to_string(), *probability), (end.into(), 1.0)]
    });
    let mut desk = Desk { models, files: Names(vec!["shops.csv"]), ..Desk::new() };
    desk.previews.0.lock().unwrap().extend(previews.into_iter().map(Some));
    desk.turn(say(CHEAP), true, []).await.unwrap();
    desk
}

fn writing(bytes: u64) -> Preview {
    Preview { sizes: vec![Some(bytes)], ..created("cheap.csv") }
}

fn operator(desk: &Desk) -> serde_json::Value {
    desk.constant("table.filter", "conditions")[0]["operator"].clone()
}

#[tokio::test]
async fn past_the_last_action_a_model_is_led_to_save_and_then_to_end() {
    let lines = "title: Cheap\nfrom: shops.csv\nto: cheap.csv\n\
        - filter rows: keep rows of shops.csv with price under 40, save as cheap.csv";
    // It wants a comment wherever the grammar has none.
    let models = embedded(move |request| {
        let last = request.prefill.lines().last().unwrap_or_default();
        Some(vec![match stage_of(request)? {
            Stage::Requirement => token(lines, 1.0),
            Stage::Skeleton => token("1", 1.0),
            _ if last.starts_with("t = table.filter") || last.starts_with("table.save") => {
                let text = "table.save(t, \"shops.csv\")\n".into();
                ScoredToken { text, logprob: -9.0, wanted: Some("#".into()) }
            }
            Stage::Selection => token(next_line(PLAN, request), 1.0),
        }])
    });
    let mut desk = Desk { models, files: Names(vec!["shops.csv"]), ..Desk::new() };
    desk.turn(say(CHEAP), true, []).await.unwrap();
    assert!(desk.session.is_finished());
    assert_eq!(desk.workflow().nodes(), ["table.read", "table.filter", "table.save"]);
    assert_eq!(desk.constant("table.save", "path"), "cheap.csv");
}

#[tokio::test]
async fn a_line_can_name_only_the_variables_paths_and_columns_that_there_are() {
    let verdicts = Arc::new(Mutex::new(Vec::new()));
    let noted = verdicts.clone();
    let models = local(move |stage, request, grammar| {
        if request.prefill.ends_with("under 40\n") {
            let lines = [
                "t = table.sort(t, \"city\", order=\"descending\")\n",
                "t = table.sort(other, \"city\")\n",
                "t = table.sort(t, \"town\")\n",
                "t = table.sort(t, \"city\", order=\"down\")\n",
                "t = table.shuffle(t)\n",
                "table.save(t, \"invented.csv\")\n",
                "for row in table.rows(t):\n",
                "```",
            ];
            *noted.lock().unwrap() =
                lines.map(|it| grammar.accepts(&format!("{}{it}", request.prefill))).into();
        }
        let answers = [CHEAP_LINES.into(), "1\n2".into()];
        vec![(
            answers.get(stage as usize).cloned().unwrap_or_else(|| next_line(PLAN, request)),
            1.0,
        )]
    });
    let mut desk = Desk { models, files: Names(vec!["shops.csv"]), ..Desk::new() };
    desk.turn(say(CHEAP), true, []).await.unwrap();
    assert_eq!(*verdicts.lock().unwrap(), [true, false, false, false, false, false, false, false]);
}

#[tokio::test]
async fn a_line_that_does_not_fit_is_written_again_from_its_least_sure_token() {
    let desk = cheap_with(&[(" <<", 0.9), (" <", 0.9)], []).await;
    assert_eq!((operator(&desk), desk.card().repairs), (json!("less_than"), 0));
}

#[tokio::test]
async fn two_likely_readings_with_different_results_are_put_to_the_user() {
    let mut desk = cheap_with(&[(" <", 0.5), (" <=", 0.4)], [writing(10), writing(12)]).await;
    let question = desk.session.doubt().unwrap().question.en.clone();
    assert!(
        question.contains("is at most 40 in place of") && !desk.session.is_finished(),
        "{question}"
    );

    desk.turn(Move::TakeOther, true, []).await.unwrap();
    assert_eq!((operator(&desk), desk.session.is_finished()), (json!("at_most"), true));
}

#[tokio::test]
async fn nothing_is_asked_if_the_readings_agree_or_one_is_far_likelier() {
    let agreeing = cheap_with(&[(" <", 0.5), (" <=", 0.4)], [writing(10), writing(10)]).await;
    let unlikely = cheap_with(&[(" <", 0.6), (" <=", 0.01)], [writing(10), writing(12)]).await;
    for desk in [agreeing, unlikely] {
        assert_eq!((operator(&desk), desk.session.is_finished()), (json!("less_than"), true));
    }
}

#[tokio::test]
async fn a_guess_waits_for_the_user_and_can_be_confirmed() {
    let mut desk = cheap_with(&[(" <", 1e-6), (" <=", 1e-9)], [writing(10), writing(12)]).await;
    assert!(desk.session.doubt().unwrap().question.en.contains("partly a guess"));
    desk.play(confirm(Stage::Selection), []).await.unwrap();
    assert!(desk.session.is_finished() && desk.session.doubt().is_none());
}

/// Builds `request` from these lines of a requirement. `plan` gives the text to go on with.
async fn scripted(
    request: &str,
    lines: &'static str,
    preview: Preview,
    plan: impl Fn(&Request) -> Vec<(String, f32)> + Send + Sync + 'static,
) -> Desk {
    let models = local(move |stage, request, _| match stage {
        Stage::Requirement => vec![(lines.into(), 1.0)],
        Stage::Skeleton => vec![("1\n2".into(), 1.0)],
        Stage::Selection => plan(request),
    });
    let mut desk = Desk { models, files: Names(vec!["shops.csv"]), ..Desk::new() };
    desk.previews.0.lock().unwrap().extend(vec![Some(preview); 6]);
    desk.turn(say(request), true, []).await.unwrap();
    desk
}

fn sure(line: String) -> Vec<(String, f32)> {
    vec![(line, 1.0)]
}

#[tokio::test]
async fn a_comment_has_the_words_that_the_requirement_left_out() {
    let request = "In shops.csv keep only prices under 40, in any city. Put them in cheap.csv";
    let lines = "title: Cheap\nfrom: shops.csv\nto: cheap.csv\n- filter rows: under 40\n- save table: Put them";
    let seen = Arc::new(Mutex::new(String::new()));
    let noted = seen.clone();
    scripted(request, lines, writing(1), move |request| {
        noted.lock().unwrap().clone_from(&request.prefill);
        sure(next_line(PLAN, request))
    })
    .await;
    let seen = seen.lock().unwrap();
    assert_eq!(
        Vec::from_iter(seen.lines().filter(|it| it.starts_with('#'))),
        [
            "# filter rows: In shops.csv keep only prices under 40 … in any city",
            "# save table: Put them in cheap.csv"
        ]
    );
}

#[tokio::test]
async fn a_line_that_does_not_fit_is_begun_with_the_likely_node() {
    let desk = scripted(CHEAP, CHEAP_LINES, writing(1), |request| {
        let line = next_line(PLAN, request);
        sure(match line.strip_prefix("t = table.filter") {
            Some(rest) if request.prefill.ends_with("t = table.filter") => rest.to_owned(),
            Some(_) => "t = table.sort(t, order=1)\n".to_owned(),
            None => line,
        })
    })
    .await;
    assert_eq!((operator(&desk), desk.session.is_finished()), (json!("less_than"), true));
}

#[tokio::test]
async fn an_action_that_no_call_fits_is_declined_in_the_users_words() {
    let desk = scripted(CHEAP, CHEAP_LINES, writing(1), |request| {
        sure(next_line(&PLAN.replace("table.filter(t", "table.filter(nothing"), request))
    })
    .await;
    let Some(Obstacle::Declined(why)) = desk.session.obstacle() else { panic!("it was built") };
    assert!(why.contains("no step") && why.contains("under 40"), "{why}");
}

#[tokio::test]
async fn a_plan_that_still_fails_is_asked_about() {
    let (code, message) = ("table.bad".into(), "it broke".into());
    let failure =
        TrialFailure { step: Some("a1".into()), code, message, hint: String::new(), zh: None };
    let failing = Preview { failure: Some(failure), ..Preview::default() };
    let desk =
        scripted(CHEAP, CHEAP_LINES, failing, |request| sure(next_line(PLAN, request))).await;
    assert!(desk.session.doubt().unwrap().question.en.contains("it broke"));
}

#[tokio::test]
async fn a_word_from_an_example_stays_out_of_a_file_name() {
    let desk = scripted(CHEAP, CHEAP_LINES, writing(1), |request| match next_line(PLAN, request) {
        _ if request.avoid == ["_signed"] => vec![(".csv\")\n".into(), 0.2)],
        line if line.starts_with("table.save") => {
            ["table.save(t, f\"cheap", "_signed", ".csv\")\n"].map(|it| (it.into(), 0.9)).into()
        }
        line => sure(line),
    })
    .await;
    let plan = desk.session.selection().unwrap().notation.clone().unwrap();
    assert!(plan.contains("f\"cheap.csv\""), "{plan}");
}
