use reqwest::Url;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::wire::Wire;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Provider {
    DashScope,
    DeepSeek,
    OpenAi,
    Anthropic,
    Gemini,
    OpenRouter,
    Ollama,
    LmStudio,
    /// Any OpenAI-compatible server.
    Custom,
}

impl Provider {
    pub const ALL: [Self; 9] = [
        Self::DashScope,
        Self::DeepSeek,
        Self::OpenAi,
        Self::Anthropic,
        Self::Gemini,
        Self::OpenRouter,
        Self::Ollama,
        Self::LmStudio,
        Self::Custom,
    ];

    pub fn id(self) -> &'static str {
        self.facts().id
    }

    pub fn title(self) -> &'static str {
        self.facts().title
    }

    pub fn default_base_url(self) -> Option<&'static str> {
        self.facts().base_url
    }

    /// The environment variable in which the provider's own tools look for the key.
    pub fn key_variable(self) -> Option<&'static str> {
        self.facts().key_variable
    }

    pub fn needs_key(self) -> bool {
        self.key_variable().is_some()
    }

    /// Whether it is a program that people run on their own computer.
    pub fn is_local(self) -> bool {
        self.facts().local_port.is_some()
    }

    /// Each region's name and address, where a key works only in the region that made it.
    pub fn regions(self) -> &'static [(&'static str, &'static str)] {
        self.facts().regions
    }

    /// The provider that lives at `base_url`, or `Custom`.
    pub fn from_base_url(base_url: &str) -> Self {
        let Ok(url) = Url::parse(base_url) else { return Self::Custom };
        let host = url.host_str().unwrap_or_default();
        let is_at = |own: &&str| *own == host || own.starts_with('.') && host.ends_with(own);
        let by_host = Self::ALL.into_iter().find(|known| known.facts().hosts.iter().any(is_at));
        let by_port = url.port().and_then(|port| {
            Self::ALL.into_iter().find(|known| known.facts().local_port == Some(port))
        });
        by_host.or(by_port).unwrap_or(Self::Custom)
    }

    pub(crate) fn facts(self) -> &'static ProviderQuirks {
        match self {
            Self::DashScope => &DASHSCOPE,
            Self::DeepSeek => &DEEPSEEK,
            Self::OpenAi => &OPENAI,
            Self::Anthropic => &ANTHROPIC,
            Self::Gemini => &GEMINI,
            Self::OpenRouter => &OPENROUTER,
            Self::Ollama => &OLLAMA,
            Self::LmStudio => &LM_STUDIO,
            Self::Custom => &CUSTOM,
        }
    }
}

/// Everything that differs between providers. No other code depends on which provider it talks to.
pub(crate) struct ProviderQuirks {
    pub id: &'static str,
    title: &'static str,
    base_url: Option<&'static str>,
    /// A host that starts with a dot matches all of its subdomains.
    hosts: &'static [&'static str],
    local_port: Option<u16>,
    regions: &'static [(&'static str, &'static str)],
    /// The path of another of its APIs, which its console shows beside the one that Tenon uses.
    pub other_api_path: Option<&'static str>,
    key_variable: Option<&'static str>,
    pub wire: Wire,
    /// Whether the end of the fixed messages must be marked for prompt caching. Other providers
    /// cache automatically.
    pub marks_cache: bool,
    /// Whether it takes a JSON Schema for the answer. Otherwise there is only JSON mode.
    pub has_json_schema: bool,
    /// Whether the model can still call tools when a response format is set.
    pub formats_beside_tools: bool,
    pub forces_calls: bool,
    /// A field that must be false for JSON mode or a forced call to be accepted.
    pub thinking_switch: Option<&'static str>,
    /// Whether it supports only a few schema keywords, and tries to resolve any `$ref`, even in a
    /// tool's result.
    pub plain_schemas: bool,
    /// Placeholder reasoning for an assistant turn that the model didn't write.
    pub blank_reasoning: Option<&'static str>,
    /// A placeholder signature for a call that the model didn't make.
    pub blank_signature: Option<&'static str>,
}

const CUSTOM: ProviderQuirks = ProviderQuirks {
    id: "custom",
    title: "OpenAI-compatible",
    base_url: None,
    hosts: &[],
    local_port: None,
    regions: &[],
    other_api_path: None,
    key_variable: None,
    wire: Wire::Chat,
    marks_cache: false,
    has_json_schema: true,
    formats_beside_tools: false,
    forces_calls: true,
    thinking_switch: None,
    plain_schemas: false,
    blank_reasoning: None,
    blank_signature: None,
};

const DASHSCOPE: ProviderQuirks = ProviderQuirks {
    id: "dashscope",
    title: "DashScope",
    base_url: Some("https://dashscope.aliyuncs.com/compatible-mode/v1"),
    hosts: &[
        "dashscope.aliyuncs.com",
        "dashscope-intl.aliyuncs.com",
        "dashscope-us.aliyuncs.com",
        ".dashscope.aliyuncs.com",
        ".maas.aliyuncs.com",
    ],
    regions: &[
        ("beijing", "https://dashscope.aliyuncs.com/compatible-mode/v1"),
        ("singapore", "https://dashscope-intl.aliyuncs.com/compatible-mode/v1"),
        ("virginia", "https://dashscope-us.aliyuncs.com/compatible-mode/v1"),
        ("hong_kong", "https://cn-hongkong.dashscope.aliyuncs.com/compatible-mode/v1"),
    ],
    other_api_path: Some("/api/v1"),
    key_variable: Some("DASHSCOPE_API_KEY"),
    has_json_schema: false,
    thinking_switch: Some("enable_thinking"),
    ..CUSTOM
};

const DEEPSEEK: ProviderQuirks = ProviderQuirks {
    id: "deepseek",
    title: "DeepSeek",
    base_url: Some("https://api.deepseek.com/v1"),
    hosts: &["api.deepseek.com"],
    key_variable: Some("DEEPSEEK_API_KEY"),
    has_json_schema: false,
    forces_calls: false,
    blank_reasoning: Some(" "),
    ..CUSTOM
};

const OPENAI: ProviderQuirks = ProviderQuirks {
    id: "openai",
    title: "OpenAI",
    base_url: Some("https://api.openai.com/v1"),
    hosts: &["api.openai.com"],
    key_variable: Some("OPENAI_API_KEY"),
    wire: Wire::Responses,
    marks_cache: true,
    formats_beside_tools: true,
    ..CUSTOM
};

const ANTHROPIC: ProviderQuirks = ProviderQuirks {
    id: "anthropic",
    title: "Anthropic",
    base_url: Some("https://api.anthropic.com/v1"),
    hosts: &["api.anthropic.com"],
    key_variable: Some("ANTHROPIC_API_KEY"),
    wire: Wire::Anthropic,
    marks_cache: true,
    formats_beside_tools: true,
    ..CUSTOM
};

const GEMINI: ProviderQuirks = ProviderQuirks {
    id: "gemini",
    title: "Gemini",
    base_url: Some("https://generativelanguage.googleapis.com/v1beta/openai"),
    hosts: &["generativelanguage.googleapis.com"],
    key_variable: Some("GEMINI_API_KEY"),
    plain_schemas: true,
    blank_signature: Some("skip_thought_signature_validator"),
    ..CUSTOM
};

const OPENROUTER: ProviderQuirks = ProviderQuirks {
    id: "openrouter",
    title: "OpenRouter",
    base_url: Some("https://openrouter.ai/api/v1"),
    hosts: &["openrouter.ai"],
    key_variable: Some("OPENROUTER_API_KEY"),
    marks_cache: true,
    ..CUSTOM
};

const LM_STUDIO: ProviderQuirks = ProviderQuirks {
    id: "lmstudio",
    title: "LM Studio",
    base_url: Some("http://localhost:1234/v1"),
    local_port: Some(1234),
    ..CUSTOM
};

const OLLAMA: ProviderQuirks = ProviderQuirks {
    id: "ollama",
    title: "Ollama",
    base_url: Some("http://localhost:11434"),
    wire: Wire::Ollama,
    local_port: Some(11434),
    forces_calls: false,
    ..CUSTOM
};
