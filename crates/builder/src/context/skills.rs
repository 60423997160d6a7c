//! Recipes in Markdown, each for the requests that use one of its phrases.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};
use tenon_agent::{ContextNote, ContextProvider, NotesHeading};
use ts_rs::TS;

use crate::literals::mentions;

const MAX_RECIPE_CHARS: usize = 2_000;
const BUILT_IN: [(&str, &str); 4] = [
    ("anonymize", include_str!("../../skills/anonymize.md")),
    ("dated-backup", include_str!("../../skills/dated-backup.md")),
    ("email-photos", include_str!("../../skills/email-photos.md")),
    ("legible-scans", include_str!("../../skills/legible-scans.md")),
];

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct Skill {
    /// Its file's name, without `.md`.
    pub name: String,
    pub description: String,
    /// It is loaded if a message has one of these phrases.
    pub when: Vec<String>,
    /// Markdown.
    pub recipe: String,
    pub built_in: bool,
}

#[derive(Deserialize)]
struct FrontMatter {
    #[serde(default)]
    description: String,
    when: Option<Phrases>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "`when` takes phrases, separated by commas or as a list")]
enum Phrases {
    Line(String),
    List(Vec<String>),
}

impl Skill {
    /// The error says what is wrong with `text`.
    pub fn read(name: &str, text: &str) -> Result<Self, String> {
        let lines: Vec<&str> = text.trim().lines().collect();
        let parts: Vec<&[&str]> = lines.splitn(3, |line| line.trim_end() == "---").collect();
        let [[], front, recipe] = parts[..] else {
            return Err("it doesn't begin with a front matter between two lines of ---".to_owned());
        };
        // The empty line stands for the first ---, so that an error has the file's line number.
        let FrontMatter { description, when } =
            serde_saphyr::from_str(&format!("\n{}", front.join("\n"))).map_err(|error| {
                let error = error.to_string();
                format!("its front matter is wrong: {}", error.lines().next().unwrap_or_default())
            })?;
        let when = match when {
            Some(Phrases::Line(line)) => line,
            Some(Phrases::List(list)) => list.join(","),
            None => String::new(),
        };
        let when = when.split([',', '，', '、']).map(str::trim).filter(|it| !it.is_empty());
        let when: Vec<String> = when.map(str::to_owned).collect();
        let recipe = recipe.join("\n").trim().to_owned();
        match recipe.chars().count() {
            _ if when.is_empty() => Err("it has no phrases under `when`".to_owned()),
            0 => Err("it has no recipe below its front matter".to_owned()),
            count if count > MAX_RECIPE_CHARS => Err(format!(
                "its recipe has {count} characters, and the limit is {MAX_RECIPE_CHARS}"
            )),
            _ => Ok(Self { name: name.to_owned(), description, when, recipe, built_in: false }),
        }
    }
}

#[derive(Debug, Clone)]
pub struct Skills(Vec<Skill>);

impl Skills {
    /// The user's `own`, then the built-in ones whose names those haven't taken.
    pub fn new(mut own: Vec<Skill>) -> Self {
        for (name, text) in BUILT_IN {
            if own.iter().all(|skill| !skill.name.eq_ignore_ascii_case(name)) {
                let skill = Skill::read(name, text).expect("the built-in skills are valid");
                own.push(Skill { built_in: true, ..skill });
            }
        }
        Self(own)
    }

    pub fn all(&self) -> &[Skill] {
        &self.0
    }
}

impl ContextProvider for Skills {
    fn heading(&self) -> NotesHeading {
        let guidance = "Recipes for what the user asks. Follow one where it fits, and quote the \
                        user's words that call for it. Their messages outrank it.";
        NotesHeading { name: "skills", guidance, max_notes: 2 }
    }

    /// The user's own come first, and a longer phrase says more than a shorter.
    fn provide(&self, messages: &[&str]) -> Vec<ContextNote> {
        let said = messages.join("\n");
        let mut called: Vec<_> = (self.0.iter())
            .filter_map(|skill| {
                let used = skill.when.iter().filter(|phrase| mentions(&said, phrase));
                Some((used.map(String::len).max()?, skill))
            })
            .collect();
        called.sort_by_key(|(length, skill)| (skill.built_in, Reverse(*length)));
        let note =
            |skill: &Skill| ContextNote { title: skill.name.clone(), text: skill.recipe.clone() };
        called.into_iter().map(|(_, skill)| note(skill)).collect()
    }
}
