use std::num::NonZeroUsize;
use std::time::Duration;

use serde_json::json;
use tenon_scripted::Answer;

use crate::fixture::*;

fn compare() -> Answer {
    Answer::call("compareProducts", json!({ "products": ["AirX"] }))
}

#[tokio::test]
async fn an_answer_with_an_unfounded_figure_or_the_workings_goes_back() {
    let fixture = Fixture::new().await;
    for (wrong, objection) in [
        ("It costs ¥349.", "¥349 came from no tool"),
        ("It costs 1,399 yuan.", "¥1399 came from no tool"),
        ("It costs $399.", "$399 came from no tool"),
        ("It costs 349.00.", "349.00 came from no tool"),
        ("It costs ¥28.", "¥28 came from no tool"),
        ("Your order 4471 is fine.", "4471 came from no tool"),
        ("See 88999.", "88999 came from no tool"),
        ("compareProducts says it is good.", "internal name"),
        (r#"Here: {"good": true}"#, "JSON"),
        ("它很好。", "write it in English"),
    ] {
        let right = "At ¥399.00 it is within your ¥2,500, as was order 70001.";
        fixture.script(LEAD, [Answer::text("simple")]);
        fixture.script(GENERAL, [compare(), Answer::text(wrong), Answer::text(right)]);
        assert_eq!(fixture.say("I have 2.5k after order 70001. Is AirX good?").await.answer, right);
        assert!(fixture.last_told(GENERAL).contains(objection), "{wrong}");
    }
}

#[tokio::test]
async fn a_budget_in_chinese_numerals_is_the_customers_own_figure() {
    let fixture = Fixture::new().await;
    for (said, answer) in [
        ("预算两千五", "预算 ¥2500。"),
        ("预算一百二十万", "预算 ¥1200000。"),
        ("预算一万零八十", "预算 10080 元。"),
        ("预算1千5", "一千五百元。"),
    ] {
        fixture.script(LEAD, [Answer::text("chat")]);
        fixture.script(GENERAL, [Answer::text(answer)]);
        assert_eq!(fixture.say(said).await.answer, answer);
    }
}

#[tokio::test]
async fn a_model_that_insists_on_a_wrong_price_gives_way_to_the_tools_own_words() {
    let fixture = Fixture::new().await;
    let wrong = || (0..3).map(|_| Answer::text("AirX is ¥1."));
    fixture.script(LEAD, [Answer::text("team"), delegate([PRODUCT])].into_iter().chain(wrong()));
    fixture.script(PRODUCT, [compare()].into_iter().chain(wrong()));
    assert!(
        fixture.say("How much is AirX?").await.answer.starts_with("AirX (¥399): true wireless")
    );
}

#[tokio::test]
async fn a_specialist_that_fails_or_passes_a_budget_becomes_an_observation() {
    let bad_call = |n: usize| Answer::call("compareProducts", json!({ "products": n }));
    let scripts = [
        (vec![Answer::status(400, "no")], "rejected"),
        ((0..8).map(bad_call).collect(), "after 8 steps"),
        ((0..3).map(|_| bad_call(0)).collect(), "repeating the same call"),
        (
            vec![Answer::call("compareProducts", json!({ "products": "长".repeat(6000) }))],
            "budget is 6000",
        ),
    ];
    let fixture = Fixture::new().await;
    for (script, cause) in scripts {
        fixture.script(LEAD, [Answer::text("team"), delegate([PRODUCT]), Answer::text("Sorry.")]);
        fixture.script(PRODUCT, script);
        assert_eq!(fixture.say("Which is best?").await.answer, "Sorry.");
        let told = fixture.last_told(LEAD);
        assert!(
            told.starts_with("Error: productSpecialist failed") && told.contains(cause),
            "{told}"
        );
    }
}

#[tokio::test]
async fn the_supervisor_has_a_larger_context_and_a_role_can_set_its_own_steps() {
    let mut fixture = Fixture::new().await;
    fixture.script(LEAD, [Answer::text("team"), Answer::call("other", json!("长".repeat(8000)))]);
    let error = fixture.try_say("Hello").await.unwrap_err();
    assert_eq!(error.code(), "agent.out_of_tokens");
    assert!(error.to_string().ends_with("budget is 8000"));

    fixture.team.roles.get_mut(GENERAL).unwrap().steps = NonZeroUsize::new(1);
    fixture.script(LEAD, [Answer::text("simple")]);
    fixture.script(GENERAL, [compare()]);
    let answer = fixture.say("Is AirX good?").await.answer;
    assert!(answer.starts_with("AirX (¥399)") && answer.contains("couldn't finish"));
}

#[tokio::test]
async fn a_model_that_never_answers_is_stopped_by_the_time_budget() {
    let mut fixture = Fixture::new().await;
    fixture.time = Duration::from_millis(50);
    fixture.script(LEAD, [Answer::hang()]);
    assert_eq!(fixture.try_say("Hello").await.unwrap_err().code(), "agent.out_of_time");
}

#[tokio::test]
async fn an_empty_or_overlong_message_costs_no_call() {
    let fixture = Fixture::new().await;
    assert_eq!(fixture.try_say(" \n").await.unwrap_err().code(), "chat.empty");
    assert_eq!(fixture.try_say(&"a".repeat(2001)).await.unwrap_err().code(), "chat.too_long");
    assert!(fixture.servers[LEAD].requests().is_empty());
}
