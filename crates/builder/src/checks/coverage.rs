//! Whether all that the user said has a step, and every step has words that asked for it.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value as Json;
use tenon_workflow::{Catalog, Label, Language, Param, Step, StepKind, Workflow};

use crate::literals::{ADDRESS, clauses, extension, masked, mentions, numbers, quoted, regex};
use crate::search::terms;
use crate::stages::{fold, pieces};
use crate::{FileSummary, Finding, Requirement, Selection, Skeleton};

/// A clause with fewer terms than this asks for nothing.
const CLAUSE_TERMS: usize = 2;

/// Digits that are no value: in a name such as UTF-8, A4 or scan_002, or before an item of a list.
static LABEL: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"(?m)(?-u:\b)[A-Za-z]+-?[0-9]+|_[0-9]+|(?:^|[\s(（])[0-9](?:\. |[)）、])")
});

pub struct Coverage<'a> {
    /// The user's newest message. It may have overruled any of those before, so only it is checked.
    pub message: &'a str,
    /// What `message` corrects: the messages before it. A correction may name a value to be rid of it.
    pub earlier: &'a [&'a str],
    /// The workflow that is being revised.
    pub original: Option<&'a Workflow>,
    /// The files that the messages name.
    pub files: &'a [(String, FileSummary)],
    pub requirement: &'a Requirement,
}

impl Coverage<'_> {
    pub fn of_requirement(&self) -> Vec<Finding> {
        if !self.earlier.is_empty() {
            return Vec::new();
        }
        let Requirement { objects, actions, remarks, .. } = self.requirement;
        let paths: Vec<&str> = objects.iter().filter_map(|thing| thing.path.as_deref()).collect();
        let unlisted = self
            .named_files()
            .filter(|named| !paths.iter().any(|path| path.contains(named) || named.contains(path)));
        let unlisted = unlisted.map(|path| Finding::UnusedPath { path: path.to_owned() });

        let text = fold(self.message);
        let places = |words: &str| -> Vec<Range<usize>> {
            text.match_indices(&fold(words)).map(|(at, it)| at..at + it.len()).collect()
        };
        let quotes = actions.iter().map(|action| &action.words).chain(remarks);
        let claimed: Vec<_> = quotes.flat_map(|words| pieces(words)).flat_map(places).collect();
        let is_claimed = |clause: &str| {
            let overlaps =
                |at: &Range<usize>| claimed.iter().any(|it| it.start < at.end && at.start < it.end);
            places(clause).iter().any(overlaps)
        };
        // What is left of a clause that only names a file says nothing.
        let asks = |clause: &str| {
            let rest = paths.iter().fold(clause.to_owned(), |rest, path| rest.replace(path, " "));
            let has_path = usize::from(rest != clause);
            let per_word = 1 + usize::from(rest.contains(Language::is_han));
            terms(&rest).len() >= (CLAUSE_TERMS + has_path) * per_word
        };
        // A request opens with greetings and background, so a lost step is looked for after that.
        let all = clauses(self.message).into_iter().skip_while(|clause| !is_claimed(clause));
        let unused = all.filter(|clause| asks(clause) && !is_claimed(clause));
        unlisted
            .chain(unused.map(|words| Finding::UnusedWords { words: words.to_owned() }))
            .collect()
    }

    pub fn of_selection(
        &self,
        selection: &Selection,
        skeleton: &Skeleton,
        workflow: &Workflow,
        catalog: &dyn Catalog,
    ) -> Vec<Finding> {
        let mut findings = self.unused_actions(selection, workflow);
        let known = self.original.map(values).unwrap_or_default() + &self.earlier.join("\n");
        let paths: Vec<&str> = match self.earlier {
            [] => self.requirement.objects.iter().filter_map(|it| it.path.as_deref()).collect(),
            _ => self.named_files().filter(|path| !known.contains(path)).collect(),
        };
        let unused = paths.into_iter().filter(|path| *path != "." && !selection.takes(path));
        findings.extend(unused.map(|path| Finding::UnusedPath { path: path.to_owned() }));

        let tasks = selection.details.values().filter_map(|details| details.task.clone());
        let spoken_for = [values(workflow), known].into_iter().chain(tasks);
        let spoken_for: Vec<String> = spoken_for.chain(self.requirement.remarks.clone()).collect();
        findings.extend(self.unused_values(&spoken_for.join("\n")));

        findings.extend(workflow.all_steps().into_iter().filter_map(|step| {
            let StepKind::Node { node, .. } = &step.kind else { return None };
            let is_asked = step.origin.is_some() || self.requirement.owner(&step.id).is_some();
            let title = catalog.form(node).map_or_else(Label::default, |form| form.title.clone());
            (!is_asked).then(|| Finding::UnaskedStep { step: step.id.clone(), title })
        }));
        if selection.flow.as_ref().is_some_and(|flow| flow.outline() != skeleton.outline()) {
            findings.push(Finding::FlowMended);
        }
        findings
    }

    /// The files in the message that exist. A folder's name may be a plain word too.
    fn named_files(&self) -> impl Iterator<Item = &str> {
        let existing =
            self.files.iter().filter(|(path, it)| it.exists && extension(path).is_some());
        existing.map(|(path, _)| path.as_str()).filter(|path| {
            mentions(self.message, path)
                && !self.requirement.remarks.iter().any(|it| mentions(it, path))
        })
    }

    /// An action whose step the user had taken out of the original is done with.
    fn unused_actions(&self, selection: &Selection, workflow: &Workflow) -> Vec<Finding> {
        let steps = workflow.all_steps().into_iter().map(|step| &step.id);
        let also = selection.details.values().flat_map(|details| &details.also);
        let done: Vec<_> = steps.chain(also).filter_map(|id| self.requirement.owner(id)).collect();
        let is_news = |words: &str| pieces(words).any(|it| fold(self.message).contains(&fold(it)));
        let unused = self.requirement.actions.iter().filter(|action| {
            is_news(&action.words) && done.iter().all(|other| other.words != action.words)
        });
        unused.map(|action| Finding::UnusedWords { words: action.words.clone() }).collect()
    }

    fn unused_values(&self, used: &str) -> Vec<Finding> {
        let mut unused = Vec::new();
        // The requirement has told the actions' words from examples and background.
        let actions = self.requirement.actions.iter().map(|action| action.words.as_str());
        let stated = match self.earlier {
            [] => actions.collect::<Vec<_>>().join("\n"),
            _ => self.message.to_owned(),
        };
        let paths = self.requirement.objects.iter().filter_map(|thing| thing.path.as_deref());
        let paths: Vec<&str> =
            paths.chain(self.files.iter().map(|(path, _)| path.as_str())).collect();
        let mut rest = masked(&ADDRESS.replace_all(&stated, " "), &paths, |_| " ".to_owned());
        let folded = fold(used);
        for quote in quoted(&rest.clone()).map(|quote| quote.as_str()) {
            // Part of it may be a placeholder, or an example of what varies.
            let mut words = quote.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty());
            if words.clone().next().is_some() && !words.any(|word| folded.contains(&fold(word))) {
                unused.push(quote.to_owned());
            }
            rest = rest.replacen(quote, " ", 1);
        }
        // A name such as "date" is as often a plain word.
        let is_distinct =
            |name: &&str| name.contains('_') && mentions(&rest, name) && !mentions(used, name);
        let columns = self.files.iter().flat_map(|(_, summary)| summary.column_names());
        unused.extend(
            columns.filter(is_distinct).map(str::to_owned).collect::<indexmap::IndexSet<_>>(),
        );
        let sizes = |text: &str| -> Vec<f64> {
            numbers(text).iter().filter_map(Json::as_f64).map(f64::abs).collect()
        };
        let used = sizes(&format!("{used} {}", used.replace(',', " ")));
        for number in sizes(&LABEL.replace_all(&rest, " ")) {
            // As it stands, as a share, as a share more or less, or in bytes.
            let share = number / 100.0;
            let bytes = [1e3, 1024.0, 1e6, 1_048_576.0].map(|unit| number * unit);
            let forms = [[number, share, 1.0 + share, 1.0 - share], bytes].concat();
            let is_used = used.iter().any(|it| forms.iter().any(|form| (it - form).abs() < 1e-9));
            // "1" is as often a word as a value.
            if !is_used && number > 1.0 && !unused.contains(&number.to_string()) {
                unused.push(number.to_string());
            }
        }
        unused.into_iter().map(|value| Finding::UnusedValue { value }).collect()
    }
}

/// Every value and formula of a workflow, a line each.
pub(super) fn values(workflow: &Workflow) -> String {
    let text = |param: &Param| match param {
        Param::Constant(Json::String(text)) | Param::Template(text) | Param::Expression(text) => {
            text.clone()
        }
        Param::Constant(value) => value.to_string(),
        Param::Ref(_) => String::new(),
    };
    let of_step = |step: &Step| {
        let own = match &step.kind {
            StepKind::ForEach { batch, .. } => *batch,
            StepKind::While { max_passes, .. } => Some(*max_passes),
            _ => None,
        };
        // "Try 3 times" is 2 retries.
        let policy = step.policy;
        let counts = [own.unwrap_or_default(), policy.retries, policy.retries + 1].map(f64::from);
        let seconds = [policy.retry_delay_seconds, policy.timeout_seconds.unwrap_or_default()];
        let figures = counts.into_iter().chain(seconds).map(|number| number.to_string());
        step.params().into_iter().map(text).chain(figures).collect::<Vec<_>>()
    };
    let defaults = workflow.inputs.iter().filter_map(|it| Some(it.default.as_ref()?.to_string()));
    let trigger = workflow.trigger.iter().map(|trigger| serde_json::json!(trigger).to_string());
    let steps = workflow.all_steps().into_iter().flat_map(of_step);
    steps.chain(defaults).chain(trigger).map(|line| line + "\n").collect()
}
