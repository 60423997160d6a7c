//! Looks a message up in each language, and puts its arguments in.

use std::collections::HashMap;
use std::fmt::Display;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::{Label, Language};

type Catalog = LazyLock<HashMap<String, String>>;

macro_rules! catalog {
    ($language:literal) => {
        catalog!($language: "app" "building" "data" "documents" "exports" "files" "models" "network" "notation" "pictures" "runs" "tables" "teams" "terminal" "triggers" "workflows")
    };
    ($language:literal: $($file:literal)*) => {
        LazyLock::new(|| {
            let text = concat!($(include_str!(concat!("../catalog/", $language, "/", $file, ".toml"))),*);
            toml::from_str(text).expect("the catalogs are tested")
        })
    };
}

static ENGLISH: Catalog = catalog!("en");
static CHINESE: Catalog = catalog!("zh");

/// `{name}`, or a doubled brace, which stands for one.
static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{\{|\}\}|\{([a-z_]+)\}").expect("the pattern is fixed"));

/// What can fill a placeholder. A [`Label`] follows the message's language, and anything else
/// reads the same in both.
pub trait MessageArgument {
    fn to_label(&self) -> Label;
}

impl<T: Display + ?Sized> MessageArgument for T {
    fn to_label(&self) -> Label {
        Label::verbatim(self.to_string())
    }
}

impl MessageArgument for Label {
    fn to_label(&self) -> Label {
        self.clone()
    }
}

impl MessageArgument for &Label {
    fn to_label(&self) -> Label {
        Label::clone(self)
    }
}

/// Call it through [`msg!`](crate::msg), where a test finds the id and checks the arguments.
#[doc(hidden)]
pub fn word(id: &str, arguments: &[(&str, Label)]) -> Label {
    let fill = |catalog: &Catalog, language| {
        let text = catalog.get(id).map_or(id, String::as_str);
        let filled = PLACEHOLDER.replace_all(text, |found: &Captures| {
            let Some(name) = found.get(1) else { return found[0][..1].to_owned() };
            let argument = arguments.iter().find(|(known, _)| *known == name.as_str());
            argument.map_or(&found[0], |(_, value)| value.get(language)).to_owned()
        });
        filled.into_owned()
    };
    Label::new(fill(&ENGLISH, Language::En), fill(&CHINESE, Language::Zh))
}

/// The first two parts of an id. A third tells apart the messages of one code.
#[doc(hidden)]
pub fn code_of(id: &str) -> &str {
    id.match_indices('.').nth(1).map_or(id, |(end, _)| &id[..end])
}
