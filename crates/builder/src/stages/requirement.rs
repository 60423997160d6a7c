use serde::{Deserialize, Serialize};
use tenon_workflow::{Figure, FigureKind, Label, Language, Origin, Trigger};
use ts_rs::TS;

use super::{capitalized, free_id};

/// What is to be done to what, each part tied to the words that asked for it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Requirement {
    pub title: String,
    pub objects: Vec<Thing>,
    pub actions: Vec<Action>,
    pub traits: Vec<Trait>,
    /// Words of the user's that ask for no step, such as background and examples.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub remarks: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub trigger: Option<Trigger>,
    /// Words that ask for times which no schedule can keep.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(skip)]
    pub impossible_schedule: Option<String>,
}

/// Something that the chore starts from or ends in.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Thing {
    pub name: String,
    pub role: ThingRole,
    /// Exactly as the user wrote it. Null if they named none.
    pub path: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ThingRole {
    Source,
    Target,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Action {
    /// `a1`, `a2` and so on. It becomes the id of the action's step.
    pub id: String,
    /// In English, for searching the nodes.
    pub verb: String,
    /// In the language of the request.
    pub name: String,
    /// Gaps are marked with `…`. Empty for a step that was made by hand or by code.
    pub words: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Trait {
    Serial,
    Repeated,
    Conditional,
    Batched,
    Triggered,
}

impl Action {
    pub(crate) fn figure(&self) -> Figure {
        Figure {
            origin: Some(Origin::Asked { words: self.words.clone() }),
            ..Figure::new(&self.id, FigureKind::Slot, self.title())
        }
    }

    /// A request that isn't Chinese gives no Chinese name, so the user's own words stand in.
    fn title(&self) -> Label {
        if self.name.contains(Language::is_han) {
            Label::new(capitalized(&self.verb), &self.name)
        } else if self.words.is_empty() {
            Label::verbatim(&self.name)
        } else {
            Label::new(&self.name, format!("“{}”", self.words))
        }
    }
}

impl Requirement {
    pub fn action(&self, id: &str) -> Option<&Action> {
        self.actions.iter().find(|action| action.id == id)
    }

    /// The action that a step is for: `a1` for `a1` and for `a1_2`.
    pub fn owner(&self, step: &str) -> Option<&Action> {
        let numbered = step.rsplit_once('_').filter(|(_, number)| number.parse::<u32>().is_ok());
        self.action(step).or_else(|| self.action(numbered?.0))
    }

    pub(crate) fn words_of(&self, step: &str) -> &str {
        self.owner(step).map_or("", |action| &action.words)
    }

    pub(crate) fn number_actions(&mut self) {
        for (number, action) in (1..).zip(&mut self.actions) {
            action.id = format!("a{number}");
        }
    }

    /// An action that `earlier` had too takes its id back, and a new one gets an id it never had.
    pub(crate) fn keep_ids(&mut self, earlier: &Self) {
        let mut taken: Vec<String> = earlier.actions.iter().map(|it| it.id.clone()).collect();
        let mut unclaimed: Vec<&Action> = earlier.actions.iter().collect();
        self.actions.iter_mut().for_each(|action| action.id.clear());
        for words_count in [true, false] {
            for action in self.actions.iter_mut().filter(|action| action.id.is_empty()) {
                let is_same = |old: &&Action| {
                    old.verb == action.verb && (!words_count || old.words == action.words)
                };
                if let Some(place) = unclaimed.iter().position(is_same) {
                    action.id = unclaimed.remove(place).id.clone();
                }
            }
        }
        for action in self.actions.iter_mut().filter(|action| action.id.is_empty()) {
            action.id = free_id("a", &mut taken);
        }
    }

    pub fn paths(&self, role: ThingRole) -> impl Iterator<Item = &str> {
        self.objects
            .iter()
            .filter(move |thing| thing.role == role)
            .filter_map(|t| t.path.as_deref())
    }
}
