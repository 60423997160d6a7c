//! Grammars, token scores and second readings, on the real `smollm2-135m`.

use tenon_llm::{Model, Reply, Request, Stop};

use crate::smoke::{Fixture, assert_answers, capital, complete};

fn under(grammar: &str) -> Request {
    Request { grammar: Some(grammar.into()), max_tokens: Some(40), ..capital() }
}

fn one_of(cities: &str) -> Request {
    under(&format!(r#"root ::= "The capital of France is " ({cities}) ".""#))
}

fn joined(reply: &Reply) -> String {
    reply.tokens.iter().map(|token| token.text.as_str()).collect()
}

#[tokio::test]
async fn scores_only_the_tokens_that_the_model_chose() {
    let fixture = Fixture::new().await;
    let reply = complete(&fixture.model(), &one_of(r#""Paris" | "Lyon""#)).await;
    assert_eq!(
        (reply.text.as_str(), reply.stop),
        ("The capital of France is Paris.", Stop::Finished)
    );
    assert_eq!(joined(&reply), reply.text);
    let chosen: Vec<_> = reply.tokens.iter().filter(|token| token.logprob != 0.0).collect();
    let [city] = chosen[..] else { panic!("{reply:?}") };
    assert_eq!((city.text.as_str(), &city.wanted), (" Paris", &None));
    assert!((-1.0..0.0).contains(&city.logprob), "{city:?}");
}

#[tokio::test]
async fn says_what_the_model_wanted_where_the_grammar_overruled_it() {
    let fixture = Fixture::new().await;
    let reply = complete(&fixture.model(), &one_of(r#""东京" | "北京🙂""#)).await;
    assert!(reply.text.contains('京') && joined(&reply) == reply.text, "{reply:?}");
    let overruled = reply.tokens.iter().find(|token| token.wanted.is_some()).unwrap();
    assert_eq!(overruled.wanted.as_deref(), Some(" Paris"));
    assert!(overruled.logprob < -3.0, "{overruled:?}");
}

#[tokio::test]
async fn gives_a_second_reading_that_is_not_the_first_in_smaller_tokens() {
    let fixture = Fixture::new().await;
    let model = fixture.model();
    let (prefill, avoid) = ("The capital of France is".to_owned(), vec![" Paris".to_owned()]);
    let again = |request| Request { prefill: prefill.clone(), avoid: avoid.clone(), ..request };
    for other in ["Lyon", "Parma"] {
        let reply = complete(&model, &again(one_of(&format!(r#""Paris" | "{other}""#)))).await;
        assert_eq!(reply.text, format!("The capital of France is {other}."));
        assert_eq!(joined(&reply), reply.text);
    }
    let free = complete(&model, &again(capital())).await.text;
    assert!(free.starts_with(&prefill) && !free.starts_with("The capital of France is Paris"));
}

#[tokio::test]
async fn refuses_a_grammar_or_a_prefill_that_cannot_be_followed() {
    let fixture = Fixture::new().await;
    let model = fixture.model();
    let only = one_of(r#""Paris""#);
    for request in [
        under("root ::= missing"),
        Request { prefill: "A".into(), ..only.clone() },
        Request {
            prefill: "The capital of France is".into(),
            avoid: vec![" Paris".into()],
            ..only
        },
    ] {
        assert_eq!(model.complete(&request, &drop).await.unwrap_err().code(), "model.rejected");
    }
    assert_answers(&model).await;
}

#[tokio::test]
async fn a_forced_token_is_not_cut_short() {
    let fixture = Fixture::new().await;
    let reply =
        complete(&fixture.model(), &under(r#"root ::= "{\"city\":\"" [^"]{0,20} "\"}""#)).await;
    assert!(reply.tokens.iter().any(|token| token.text.starts_with("\":\"")), "{reply:?}");
}
