//! A team's file: its roles, and who leads.

use std::collections::BTreeMap;
use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;

use indexmap::IndexSet;
use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer, Serialize};
use tenon_store::DefinitionId;
use tenon_workflow::Label;
use ts_rs::TS;

use crate::routing::FINISH;
use crate::{Extension, RoleExample, TriageExample, research};

const FORMAT: u32 = 1;
const MAX_ROLES: usize = 32;
const MAX_DEPTH: usize = 4;

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Team {
    pub format: u32,
    /// The name of its file, without the extension.
    #[serde(skip)]
    pub name: String,
    #[serde(default)]
    pub kind: TeamKind,
    #[serde(deserialize_with = "label")]
    pub title: Label,
    #[serde(default, deserialize_with = "label")]
    pub description: Label,
    /// Messages to start with.
    #[serde(default)]
    pub suggestions: Vec<String>,
    /// More suggestions, offered only while its tools work on sample data.
    #[serde(default)]
    pub sample_suggestions: Vec<String>,
    /// The role that reads each message.
    #[serde(default)]
    pub lead: String,
    /// The role that answers a simple question in the lead's place.
    pub general: Option<String>,
    /// Examples of which messages go to `general`, for a small model.
    #[serde(default)]
    pub triage: Vec<TriageExample>,
    pub roles: BTreeMap<String, TeamRole>,
    /// Registered workflows, by their names as tools.
    #[serde(default)]
    pub workflows: BTreeMap<String, WorkflowEntry>,
    /// Two keys of format 1 that have no effect.
    #[serde(default, rename = "examples")]
    _examples: IgnoredAny,
    #[serde(default, rename = "glossary")]
    _glossary: IgnoredAny,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum TeamKind {
    /// The lead calls its members as tools, and merges what they find.
    #[default]
    Supervisor,
    /// The lead names the next worker of a state graph, until it names FINISH.
    Routing,
    /// The builder's Coder and Reviewer.
    Review,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TeamRole {
    /// The description from which a supervisor decides what to delegate to it.
    pub card: String,
    #[serde(default)]
    pub persona: String,
    /// Built-in tools, workflows and other roles.
    #[serde(default)]
    pub tools: Vec<String>,
    /// It may not answer before it has used a tool.
    #[serde(default)]
    pub must_call: bool,
    /// Only a small model is shown these.
    #[serde(default)]
    pub examples: Vec<RoleExample>,
    /// A name, as `TENON_MODEL` takes it.
    pub model: Option<String>,
    pub steps: Option<NonZeroUsize>,
    /// The largest request, in tokens.
    pub context: Option<NonZeroUsize>,
    pub seconds: Option<NonZeroU64>,
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WorkflowEntry {
    pub id: DefinitionId,
    pub description: String,
    /// Where it runs. Without one, the chat's folder.
    pub folder: Option<PathBuf>,
}

/// One text for both languages, or one for each.
fn label<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Label, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a text, or { en = \"…\", zh = \"…\" }")]
    enum Written {
        Once(String),
        Twice(Label),
    }
    Ok(match Written::deserialize(deserializer)? {
        Written::Once(text) => Label::verbatim(text),
        Written::Twice(label) => label,
    })
}

impl Team {
    /// The team, or what is wrong with `text`.
    pub fn parse(name: &str, text: &str, extension: &Extension) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Head {
            format: u32,
        }
        let with_line = |error: toml::de::Error| {
            let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
            format!("line {}: {}", before.matches('\n').count() + 1, error.message())
        };
        // The format is read first, since a newer one may have keys that this release refuses.
        if toml::from_str::<Head>(text).map_err(with_line)?.format > FORMAT {
            return Err("it is for a newer release of Tenon".to_owned());
        }
        let mut team = Self { name: name.to_owned(), ..toml::from_str(text).map_err(with_line)? };
        team.check(extension)?;
        // Searching a folder skips its tables, so such a role also needs the tool for those.
        for TeamRole { tools, .. } in team.roles.values_mut() {
            let has = |name: &str| tools.iter().any(|tool| tool == name);
            if has(research::FOLDER_TOOL) && !has(research::TABLE_TOOL) {
                tools.push(research::TABLE_TOOL.to_owned());
            }
        }
        Ok(team)
    }

    /// The tools of `role` and of all roles under it that are no roles themselves.
    pub fn leaf_tools(&self, role: &str) -> IndexSet<&str> {
        let mut leaves = IndexSet::new();
        for tool in self.roles.get(role).into_iter().flat_map(|role| &role.tools) {
            if self.roles.contains_key(tool) {
                leaves.extend(self.leaf_tools(tool));
            } else {
                leaves.insert(tool.as_str());
            }
        }
        leaves
    }

    /// Whether any role has one of `tools`.
    pub fn uses(&self, tools: &[&str]) -> bool {
        self.roles.values().flat_map(|role| &role.tools).any(|tool| tools.contains(&&**tool))
    }

    pub fn supervises(&self, role: &TeamRole) -> bool {
        role.tools.iter().any(|tool| self.roles.contains_key(tool))
    }

    fn check(&self, extension: &Extension) -> Result<(), String> {
        if self.kind == TeamKind::Review {
            let is_pair = self.roles.keys().eq(["coder", "reviewer"]);
            require(is_pair, || "its roles must be coder and reviewer".into())?;
            let is_bare = |role: &TeamRole| {
                *role
                    == TeamRole {
                        card: role.card.clone(),
                        model: role.model.clone(),
                        ..TeamRole::default()
                    }
            };
            return require(self.roles.values().all(is_bare), || {
                "its roles take only a card and a model".into()
            });
        }
        require(self.roles.len() <= MAX_ROLES, || format!("it has over {MAX_ROLES} roles"))?;
        let mut known: IndexSet<&str> =
            extension.tools.iter().copied().chain(research::TOOLS).collect();
        for name in self.roles.keys().chain(self.workflows.keys()) {
            let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            require(is_plain && (1..=64).contains(&name.len()), || {
                format!("the name \"{name}\" may hold only up to 64 of a-z, A-Z, 0-9 and _")
            })?;
            let is_reserved = FINISH.eq_ignore_ascii_case(name);
            require(!is_reserved && known.insert(name), || format!("the name {name} is taken"))?;
        }
        for (name, role) in &self.roles {
            require(!role.persona.trim().is_empty(), || format!("{name} has no persona"))?;
            let mut listed = IndexSet::new();
            for tool in &role.tools {
                require(known.contains(&**tool), || {
                    let known = Vec::from_iter(known.iter().copied()).join(", ");
                    format!("{name} has the tool \"{tool}\", which is none of: {known}")
                })?;
                require(listed.insert(tool), || format!("{name} lists {tool} twice"))?;
            }
            for call in role.examples.iter().flat_map(|example| &example.calls) {
                require(listed.contains(&call.tool), || {
                    format!("an example of {name} calls {}, which is none of its tools", call.tool)
                })?;
            }
        }
        self.check_depth()?;
        let lead = self.roles.get(&self.lead).ok_or("`lead` must name one of its roles")?;
        if self.kind == TeamKind::Routing {
            let are_roles = lead.tools.iter().all(|tool| self.roles.contains_key(tool));
            require(are_roles && !lead.tools.is_empty(), || {
                "the tools of a routing lead must be roles".into()
            })?;
        }
        let Some(general) = &self.general else { return Ok(()) };
        require(self.roles.contains_key(general), || {
            "`general` must name one of its roles".into()
        })?;
        let writes = |tool: &&str| {
            extension.writing_tools.iter().any(|it| it == tool)
                || self.workflows.contains_key(*tool)
        };
        match self.leaf_tools(general).into_iter().find(writes) {
            Some(tool) => Err(format!("{general} may only read, so it can't have {tool}")),
            None => Ok(()),
        }
    }

    /// Walks down one level at a time. A circle of roles never reaches the bottom.
    fn check_depth(&self) -> Result<(), String> {
        let mut level: IndexSet<&String> = self.roles.keys().collect();
        for _ in 0..MAX_DEPTH {
            let below = level.iter().flat_map(|name| &self.roles[*name].tools);
            level = below.filter(|tool| self.roles.contains_key(*tool)).collect();
        }
        level.first().map_or(Ok(()), |name| {
            Err(format!("{name} is under itself, or more than {MAX_DEPTH} levels deep"))
        })
    }
}

fn require(holds: bool, otherwise: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(otherwise()) }
}
