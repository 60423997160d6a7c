use serde_json::json;
use tenon_llm::Provider::{
    self, Anthropic, Custom, DashScope, DeepSeek, Gemini, LmStudio, Ollama, OpenAi,
};
use tenon_llm::{Endpoint, EndpointConfig, base_address};

use crate::harness::*;

#[test]
fn every_provider_is_known_by_its_id_and_its_address() {
    let ids = [
        "dashscope",
        "deepseek",
        "openai",
        "anthropic",
        "gemini",
        "openrouter",
        "ollama",
        "lmstudio",
        "custom",
    ];
    assert_eq!(Provider::ALL.map(Provider::id), ids);
    assert_eq!(json!(Provider::ALL), json!(ids));
    for provider in Provider::ALL {
        assert_eq!(Provider::from_base_url(provider.default_base_url().unwrap_or("")), provider);
    }
    for (url, provider) in [
        (" HTTPS://API.DeepSeek.com ", DeepSeek),
        ("https://dashscope-intl.aliyuncs.com/compatible-mode/v1", DashScope),
        ("https://ws-1.eu-central-1.maas.aliyuncs.com/api/v1", DashScope),
        ("https://not-maas.aliyuncs.com/v1", Custom),
        ("http://desk.example:11434/v1", Ollama),
        ("https://api.openai.com.example/v1", Custom),
        ("https://proxy.example/api.openai.com", Custom),
    ] {
        assert_eq!(Provider::from_base_url(url), provider, "{url}");
    }
}

#[tokio::test]
async fn an_address_works_however_much_of_it_was_pasted() {
    for (provider, pasted, path) in [
        (Custom, "/v1/ ", "/v1/chat/completions"),
        (Custom, "/v1/chat/completions", "/v1/chat/completions"),
        (Custom, "/ai?api-version=1", "/ai/chat/completions?api-version=1"),
        (Gemini, "", "/v1beta/openai/chat/completions"),
        (OpenAi, "/v1/chat/completions", "/v1/responses"),
        (DashScope, "/api/v1", "/compatible-mode/v1/chat/completions"),
        (LmStudio, "", "/v1/chat/completions"),
        (Anthropic, "", "/v1/messages"),
        (Anthropic, "/relay/v1/messages", "/relay/v1/messages"),
        (Ollama, "", "/api/chat"),
        (Ollama, "/api/chat", "/api/chat"),
        (Ollama, "/v1/chat/completions", "/api/chat"),
    ] {
        let rig = TestEndpoint::new(provider, []).await;
        let rig = rig.with(provider, |c| c.base_url = c.base_url.replace("/v1", pasted));
        rig.ask(&question()).await.unwrap_err();
        assert_eq!(rig.server.received()[0].path, path);
    }
}

#[tokio::test]
async fn a_key_is_trimmed_and_a_blank_one_is_not_sent() {
    for (key, header) in [(" sk-pasted\n", Some("Bearer sk-pasted")), (" ", None)] {
        let rig =
            TestEndpoint::new(Custom, []).await.with(Custom, |c| c.api_key = Some(key.into()));
        rig.ask(&question()).await.unwrap_err();
        let headers = &rig.server.received()[0].headers;
        assert_eq!(headers.get("authorization").map(String::as_str), header);
    }
}

#[test]
fn unusable_settings_are_refused_before_any_request() {
    let good = || config(DeepSeek, "");
    assert!(Endpoint::new(good()).is_ok());
    for (config, code, detail) in [
        (config(Custom, ""), "model.misconfigured", "address"),
        (config(Ollama, "localhost:11434"), "model.misconfigured", "http://"),
        (config(Custom, KEY), "model.misconfigured", "address"),
        (EndpointConfig { model: " ".into(), ..good() }, "model.misconfigured", "no name"),
        (EndpointConfig { api_key: Some("密钥".into()), ..good() }, "model.misconfigured", "key"),
        (EndpointConfig { api_key: Some("a\nb".into()), ..good() }, "model.misconfigured", "key"),
        (EndpointConfig { api_key: None, ..good() }, "model.no_key", "DeepSeek"),
    ] {
        let error = Endpoint::new(config).unwrap_err();
        assert_eq!(error.code(), code);
        assert!(error.to_string().contains(detail) && !error.to_string().contains(KEY), "{error}");
    }
}

#[test]
fn an_address_has_one_spelling_and_no_secret() {
    for (provider, pasted, base) in [
        (DeepSeek, "", "https://api.deepseek.com/v1"),
        (Custom, " HTTPS://api.deepseek.com:443/ ", "https://api.deepseek.com/v1"),
        (Custom, "http://desk.example:1234", "http://desk.example:1234/v1"),
        (Custom, "https://a:b@ai.example/v1/chat/completions?key=c", "https://ai.example/v1"),
    ] {
        assert_eq!(base_address(provider, pasted).unwrap(), base);
    }
}
