use serde_json::json;
use tenon_llm::{Endpoint, EndpointConfig, ModelError, Provider};
use tenon_scripted::{Answer, Received, Scripted};

use crate::harness::{KEY, config, refusal};

async fn list(provider: Provider, answer: Answer) -> (Result<Vec<String>, ModelError>, Received) {
    let server = Scripted::start([answer]).await;
    let config = EndpointConfig { model: String::new(), ..config(provider, &server.base_url()) };
    (Endpoint::offered(config).await, server.received().remove(0))
}

#[tokio::test]
async fn each_format_lists_its_models() {
    let by_id = json!({ "data": [{ "id": "oak" }, { "id": "elm" }, { "id": "oak" }, {}] });
    let by_name = json!({ "models": [{ "name": "oak" }, { "name": "elm" }] });
    for (provider, answer, path, header) in [
        (Provider::Custom, &by_id, "/v1/models", "authorization"),
        (Provider::Anthropic, &by_id, "/v1/models?limit=1000", "x-api-key"),
        (Provider::Ollama, &by_name, "/api/tags", "authorization"),
    ] {
        let (names, request) = list(provider, Answer::status(200, format!("{answer:#}"))).await;
        assert_eq!(names.unwrap(), ["elm", "oak"]);
        assert_eq!(request.path, path);
        assert!(request.headers[header].ends_with(KEY));
    }
}

#[tokio::test]
async fn no_list_is_an_error_that_hides_the_key() {
    for (answer, code) in [
        (refusal(401, &format!("{KEY} is wrong")), "model.unauthorized"),
        (Answer::status(200, "<html></html>"), "model.garbled"),
        (Answer::status(200, "{}"), "model.garbled"),
    ] {
        let error = list(Provider::Custom, answer).await.0.unwrap_err();
        assert_eq!(error.code(), code);
        assert!(!error.to_string().contains(KEY));
    }
}
