//! Which recipes a model is shown.

use std::sync::Arc;

use async_trait::async_trait;
use tenon_builder::*;
use tenon_llm::{Delta, Embedder, Model, ModelError, Profile, Reply, Request};

use crate::bench::*;
use crate::script::text;

async fn shown(desk: &mut Desk, request: &str) -> String {
    desk.play(say(request), [text("ask: How?")]).await.unwrap();
    desk.script.sent().pop().unwrap().concat()
}

#[tokio::test]
async fn the_selector_gets_a_recipe_for_each_action() {
    let mut desk = Desk::new();
    desk.build(CHEAP, [filter("price", "40")]).await;
    let mut messages = desk.script.sent().pop().unwrap();
    messages.pop();
    let examples = messages[1..].concat();
    assert!(examples.contains("table.filter(") && examples.contains("table.save("), "{examples}");
}

#[tokio::test]
async fn a_request_about_one_file_is_shown_no_folder() {
    let request = |source| format!("convert the pictures in {source} to jpg, all into done");
    for (source, has_folder) in [("poster.png", false), ("posters", true)] {
        let mut desk = Desk { files: Names(vec![source]), ..Desk::new() };
        desk.play(say(&request(source)), [text("ask: How?")]).await.unwrap();
        let mut messages = desk.script.sent().pop().unwrap();
        messages.pop();
        assert_eq!(messages.concat().contains("\": folder"), has_folder, "{source}");
    }
}

/// To it, "blorp" means what the request for QR codes does.
struct Bilingual(Arc<dyn Model>);

#[async_trait]
impl Embedder for Bilingual {
    fn name(&self) -> &str {
        "bilingual"
    }

    async fn embed(&self, texts: &[String]) -> Result<Vec<Vec<f32>>, ModelError> {
        let is_code = |text: &String| f32::from(text.contains("blorp") || text.contains("二维码"));
        Ok(texts.iter().map(|text| vec![is_code(text), 1.0 - is_code(text)]).collect())
    }
}

#[async_trait]
impl Model for Bilingual {
    fn profile(&self) -> &Profile {
        self.0.profile()
    }

    async fn complete(
        &self,
        request: &Request,
        on_delta: &(dyn Fn(Delta) + Send + Sync),
    ) -> Result<Reply, ModelError> {
        self.0.complete(request, on_delta).await
    }

    fn embedder(&self) -> Option<&dyn Embedder> {
        Some(self)
    }
}

#[tokio::test]
async fn a_recipe_is_found_by_meaning_with_no_word_in_common() {
    assert!(!shown(&mut Desk::new(), "blorp").await.contains("二维码"));
    let mut desk = Desk::new();
    desk.models = Models::all(Arc::new(Bilingual(desk.models.default.clone())));
    assert!(shown(&mut desk, "blorp").await.contains("二维码"));
}

#[tokio::test]
async fn a_workflow_of_the_user_s_own_is_shown_for_a_like_request_where_samples_may_go() {
    let mut first = Desk::new();
    first.build(CHEAP, [filter("price", "40")]).await;
    let learned = Recipe::learned(&first.session, &*first.catalog).unwrap();
    let like = "keep rows of malls.csv with price under 9, save as cheap.csv";
    for (request, may_see_samples, is_shown) in
        [(like, true, true), (like, false, false), ("rotate it", true, false)]
    {
        let mut desk = Desk { learned: vec![learned.clone()], ..Desk::new() };
        desk.models = Models::all(desk.script.model("default", may_see_samples));
        assert_eq!(shown(&mut desk, request).await.contains(CHEAP), is_shown, "{request}");
    }
}
