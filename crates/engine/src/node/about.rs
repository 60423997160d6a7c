use serde_json::Value as Json;
use tenon_workflow::{Effect, Example, Form, Label, NodeRole};

/// A node's id, title, description, effects and examples: the part of its [`Form`] that isn't
/// derived from its fields. Each pair is English, then Chinese.
pub struct About(pub(super) Form);

impl About {
    pub fn new(id: &str, en: &str, zh: &str) -> Self {
        Self(Form {
            id: id.to_owned(),
            title: Label::new(en, zh),
            description: Label::default(),
            keywords: Vec::new(),
            inputs: Vec::new(),
            needs_one_of: Vec::new(),
            outputs: Vec::new(),
            effects: Vec::new(),
            role: None,
            examples: Vec::new(),
        })
    }

    pub fn description(mut self, en: &str, zh: &str) -> Self {
        self.0.description = Label::new(en, zh);
        self
    }

    /// Search words, separated by commas.
    pub fn keywords(mut self, en: &str, zh: &str) -> Self {
        let words = [en, zh].into_iter().flat_map(|words| words.split(','));
        self.0.keywords = words.map(|word| word.trim().to_owned()).collect();
        self
    }

    /// The first becomes an input of the workflow when a request gives none of them.
    pub fn needs_one_of(mut self, inputs: &[&str]) -> Self {
        self.0.needs_one_of = inputs.iter().map(|&name| name.to_owned()).collect();
        self
    }

    pub fn effects(mut self, effects: &[Effect]) -> Self {
        self.0.effects = effects.to_vec();
        self
    }

    pub fn role(mut self, role: NodeRole) -> Self {
        self.0.role = Some(role);
        self
    }

    /// See [`Example`].
    pub fn example(mut self, (en, zh): (&str, &str), arguments: Json, gives: Json) -> Self {
        let Json::Object(arguments) = arguments else {
            panic!("the arguments in an example of {} are no object", self.0.id);
        };
        self.0.examples.push(Example { request: Label::new(en, zh), arguments, gives });
        self
    }
}
