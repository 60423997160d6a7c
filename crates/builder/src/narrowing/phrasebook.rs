//! The operations that a small model can pick from, with the words that may ask for each. They are
//! data, in `phrasebook/`: one file a family, one entry an operation.

use std::sync::LazyLock;

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value as Json;
use tenon_workflow::Catalog;

use super::kind::Kind;
use super::pattern::Pattern;
use super::values::Reader;

const FILES: [&str; 6] = [
    include_str!("../../phrasebook/image.toml"),
    include_str!("../../phrasebook/table.toml"),
    include_str!("../../phrasebook/document.toml"),
    include_str!("../../phrasebook/text.toml"),
    include_str!("../../phrasebook/data.toml"),
    include_str!("../../phrasebook/file.toml"),
];

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Operation {
    pub node: String,
    /// What the model and other entries call it, if not the node's verb.
    name: Option<String>,
    /// Tells it from another operation with the same node.
    verb: Option<String>,
    pub takes: Kind,
    /// What it takes, if not given.
    pub gives: Option<Kind>,
    /// The output that the next step works on, if not the first.
    pub output: Option<String>,
    #[serde(default)]
    pub role: Role,
    /// It is put in, unasked, to get from the source's kind to the target's.
    #[serde(default)]
    pub bridges: bool,
    /// It takes all the files at once.
    #[serde(default)]
    pub gathers: bool,
    /// The input that takes a second source.
    pub with_other: Option<String>,
    /// It gets its sources in a way of its own.
    #[serde(default)]
    pub has_own_sources: bool,
    /// In a folder, it is for the files with this extension.
    pub lists: Option<String>,
    /// Lower ranks run first. Equal ones run as they were said.
    #[serde(default)]
    pub rank: i8,

    /// Words that ask for it.
    #[serde(default)]
    pub sure: Vec<Pattern>,
    /// Words that may, if nothing else is asked for there.
    #[serde(default)]
    pub maybe: Vec<Pattern>,
    /// A clause with these words doesn't ask for it.
    pub unless_said: Option<Pattern>,
    /// Words that belong to it, once it is asked for.
    #[serde(default)]
    pub claims: Vec<Pattern>,
    /// "No blank lines" asks for it, where "no cropping" refuses.
    #[serde(default)]
    pub despite_no: bool,
    /// In a correction, its words mean a change to the workflow and not to the data.
    #[serde(default)]
    pub only_first_message: bool,
    /// It isn't meant by a clause that asks for one of these.
    #[serde(default)]
    pub yields_to: Vec<String>,
    /// It isn't meant by a message that asks for one of these.
    #[serde(default)]
    pub unless: Vec<String>,
    /// It is meant only together with one of these.
    #[serde(default)]
    pub with: Vec<String>,
    /// It isn't meant if the content is worked on: "a copy that is 800 wide".
    #[serde(default)]
    pub gives_way: bool,

    /// It isn't meant unless the words give one of these inputs.
    #[serde(default)]
    pub needs: Vec<String>,
    /// The first rule that gives an input counts.
    #[serde(default)]
    pub values: Vec<Rule>,
    /// Inputs that a correction replaces together.
    #[serde(default)]
    pub replaces: Vec<String>,
    /// For values that rules can't read.
    pub reader: Option<Reader>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Role {
    #[default]
    Editor,
    Lister,
    Reader,
    Writer,
    /// Puts files in their place by itself, so that no writer follows.
    Placer,
    /// Makes one of many.
    Combiner,
    /// Makes many of one. What follows is done for each.
    Splitter,
    /// Finds out what an "if" needs to know.
    Probe,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Rule {
    pub said: Pattern,
    pub unless_said: Option<Pattern>,
    #[serde(default)]
    pub negated_too: bool,
    /// `$1` is the first value that `said` captures. It may go on with `*100` or `+1`.
    #[serde(flatten)]
    pub inputs: IndexMap<String, Json>,
}

impl Operation {
    pub fn name(&self) -> &str {
        self.name.as_deref().unwrap_or_else(|| self.node.split_once('.').map_or("", |it| it.1))
    }

    /// How an action names it: `crop image`.
    pub fn verb(&self) -> String {
        let usual = || self.node.rsplit('.').collect::<Vec<_>>().join(" ");
        self.verb.clone().unwrap_or_else(usual)
    }

    pub fn is(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }

    /// Whether it is there for the user's words, and not for the paths.
    pub fn is_asked_for(&self) -> bool {
        !self.sure.is_empty()
    }

    fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        let of_rules = self.values.iter().flat_map(|it| it.unless_said.iter().chain([&it.said]));
        let cues = self.sure.iter().chain(&self.maybe).chain(&self.unless_said);
        cues.chain(&self.claims).chain(of_rules)
    }
}

pub(crate) struct Phrasebook(Vec<Operation>);

pub(crate) fn phrasebook() -> &'static Phrasebook {
    #[derive(Deserialize)]
    struct File {
        operation: Vec<Operation>,
    }
    static BOOK: LazyLock<Phrasebook> = LazyLock::new(|| {
        let read = |text| toml::from_str::<File>(text).expect("a test reads the phrasebook");
        Phrasebook(FILES.into_iter().flat_map(|text| read(text).operation).collect())
    });
    &BOOK
}

impl Phrasebook {
    pub fn all(&self) -> impl Iterator<Item = &Operation> + Clone {
        self.0.iter()
    }

    pub fn by_verb(&self, verb: &str) -> Option<&Operation> {
        self.all().find(|it| it.verb() == verb)
    }

    /// For the verbs that code itself names.
    pub(super) fn known(&self, verb: &str) -> &Operation {
        self.by_verb(verb).expect("the phrasebook has the operations that routing names")
    }
}

/// Whatever the phrasebook says that `catalog` doesn't bear out, and each of its patterns and of
/// `more` that can't be compiled.
pub fn check_phrasebook(catalog: &dyn Catalog, more: Vec<String>) -> Vec<String> {
    let book = phrasebook();
    let mut faults: Vec<String> =
        more.into_iter().filter_map(|it| Pattern::from(it).compile().err()).collect();
    for operation in book.all() {
        faults.extend(operation.patterns().filter_map(|pattern| pattern.compile().err()));
        let node = &operation.node;
        let Some(form) = catalog.form(node) else {
            faults.push(format!("there is no node {node}"));
            continue;
        };
        let inputs = operation.values.iter().flat_map(|rule| rule.inputs.keys());
        let inputs =
            inputs.chain(&operation.needs).chain(&operation.replaces).chain(&operation.with_other);
        faults.extend(
            inputs
                .filter(|it| form.input(it).is_none())
                .map(|it| format!("{node} has no input {it}")),
        );
        let lacks = |output: &&String| form.outputs.iter().all(|it| it.name != **output);
        faults.extend(
            operation.output.iter().filter(lacks).map(|it| format!("{node} has no output {it}")),
        );
        let others = operation.yields_to.iter().chain(&operation.unless).chain(&operation.with);
        let is_unknown = |name: &&String| book.all().all(|it| it.name() != *name);
        faults
            .extend(others.filter(is_unknown).map(|it| format!("{node} names no operation: {it}")));
        if !book.by_verb(&operation.verb()).is_some_and(|first| first.is(operation)) {
            faults.push(format!("{node} needs a verb of its own"));
        }
    }
    faults
}
