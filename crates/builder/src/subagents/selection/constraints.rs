//! What the next line of a plan can be, from the skeleton, the request and the lines so far.

use std::sync::LazyLock;

use regex::Regex;
use tenon_notation::{Prefix, Variable, read_prefix};
use tenon_workflow::{Code, Effect, Form, NodeRole, PlanKind, Problem, START, Type, enrich};

use super::comments::comments;
use super::{END, FENCE};
use crate::answers::flow;
use crate::answers::plan::PlanText;
use crate::grammar::{self, Layout, Vocabulary};
use crate::literals::regex;
use crate::subagents::has_effects;
use crate::{Action, Brief, FileSummary, ThingRole};

/// Besides four for each action.
const SPARE_LINES: usize = 16;
const SAVING: &str = "# save it: ";

pub struct Constraints<'a> {
    text: &'a PlanText<'a>,
    outline: Vec<flow::Line>,
    messages: Vec<&'a str>,
    paths: Vec<String>,
    /// Those of the sources. Empty if a source's are unknown.
    columns: Vec<String>,
    current: Vec<&'a str>,
    header: String,
    /// For each action, its comment and the nodes that it is likely to take.
    comments: Vec<String>,
    nodes: &'a [Vec<&'a Form>],
    pub keeps_flow: bool,
}

impl<'a> Constraints<'a> {
    pub fn new(
        text: &'a PlanText<'a>,
        brief: &'a Brief,
        files: &[(String, FileSummary)],
        current: Option<&'a str>,
        nodes: &'a [Vec<&'a Form>],
    ) -> Self {
        let named = text.requirement.objects.iter().filter_map(|thing| thing.path.clone());
        let found = files.iter().map(|(path, it)| it.nearest.as_ref().unwrap_or(path).clone());
        let earlier =
            current.into_iter().flat_map(crate::literals::quoted).map(|it| it.as_str().to_owned());
        let columns = files.iter().flat_map(|(_, summary)| summary.column_names());
        // The files of a folder may differ, and a failure shows that something was misread.
        let is_known = brief.failure.is_none() && files.iter().all(|(_, it)| !it.is_folder);
        Self {
            text,
            outline: flow::lines(text.skeleton, text.requirement),
            messages: brief.messages(),
            paths: named.chain(found).chain(earlier).collect(),
            columns: columns.filter(|_| is_known).map(str::to_owned).collect(),
            current: current.into_iter().flat_map(str::lines).collect(),
            header: text.header(),
            // In a revision, an action's words may hold the very value that is to change.
            comments: match current {
                Some(_) => text.requirement.actions.iter().map(|it| it.verb.clone()).collect(),
                None if brief.messages().len() == 1 => comments(&brief.request, text.requirement),
                // A later message may have overruled the request's other clauses.
                None => comments("", text.requirement),
            },
            nodes,
            keeps_flow: brief.keeps_flow,
        }
    }

    pub fn most_lines(&self) -> usize {
        SPARE_LINES + 4 * self.outline.len() + self.current.len()
    }

    pub fn next_comment(&self, code: &str) -> &str {
        Layout::of(code, &self.outline).next_action().map_or("", |place| &self.comments[place])
    }

    /// What code writes in place of `line`, after the last action: the end if all is saved or sent,
    /// or else a comment that names the target.
    pub fn closing_line(&self, code: &str, prefix: &Prefix, line: &str) -> Option<String> {
        match (self.has_saved(prefix), self.unnamed_target(code)) {
            (true, None) if Layout::of(code, &self.outline).can_end() => Some(END.to_owned()),
            (false, Some(target)) if !code.contains(SAVING) => {
                let margin = &line[..line.len() - line.trim_start_matches(' ').len()];
                Some(format!("{margin}{SAVING}{target}\n"))
            }
            _ => None,
        }
    }

    /// Whether all is saved, and the one action that is left only saves.
    pub fn would_save_again(&self, code: &str, prefix: &Prefix) -> bool {
        let next = Layout::of(code, &self.outline).next_action();
        let node =
            next.filter(|it| it + 1 == self.nodes.len()).and_then(|it| self.nodes[it].first());
        node.is_some_and(|form| form.effects == [Effect::WritesFiles])
            && self.has_saved(prefix)
            && self.unnamed_target(code).is_none()
    }

    /// Whether the last step saves or sends something.
    fn has_saved(&self, prefix: &Prefix) -> bool {
        prefix.plan.all_steps().last().is_some_and(|step| match &step.kind {
            PlanKind::Node { node, .. } => self.text.catalog.form(node).is_some_and(has_effects),
            _ => false,
        })
    }

    fn unnamed_target(&self, code: &str) -> Option<&str> {
        let calls: String = code.lines().filter(|it| !it.trim_start().starts_with('#')).collect();
        let mut targets = self.text.requirement.paths(ThingRole::Target);
        targets.find(|path| !calls.contains(path.trim_end_matches('/')))
    }

    /// The action that `code` has got to.
    pub fn last_action(&self, code: &str) -> Option<&Action> {
        self.text.requirement.actions.get(self.action_of(code).unwrap_or(0))
    }

    /// The place of the action whose comment was the last in `code`.
    fn action_of(&self, code: &str) -> Option<usize> {
        let next = Layout::of(code, &self.outline).next_action();
        next.unwrap_or(self.comments.len()).checked_sub(1)
    }

    /// Other ways to begin `line`, if it is its action's first: with a node that the action is
    /// likely to take.
    pub fn other_starts(&self, code: &str, line: &str) -> Vec<String> {
        let is_first = code.lines().last().is_some_and(|it| it.trim_start().starts_with('#'));
        let nodes = self.action_of(code).filter(|_| is_first).map_or(&[][..], |it| &self.nodes[it]);
        let margin = " ".repeat(Layout::of(code, &self.outline).indent());
        let name = assigned_name(line).map(|name| format!("{} = ", name.trim()));
        let unused = nodes.iter().filter(|form| !line.contains(&format!("{}(", form.id)));
        unused
            .map(|it| format!("{margin}{}{}", name.as_deref().unwrap_or_default(), it.id))
            .collect()
    }

    /// Where `line` has a word in a file's name that the user never said, and so has copied it from
    /// an example. The grammar sees to that only for a name without a formula.
    pub fn foreign_word(&self, line: &str) -> Option<usize> {
        static NAME: LazyLock<Regex> =
            LazyLock::new(|| regex(r#"f"([^"]*)\.(?:[a-z0-9]+|\{[^{}]*\})""#));
        static WORD: LazyLock<Regex> = LazyLock::new(|| regex(r"\{[^{}]*\}|[A-Za-z]{3,}|\p{Han}"));
        let said = (self.messages.iter().chain(&self.current).copied())
            .chain(self.paths.iter().map(String::as_str));
        let said = said.collect::<String>().to_lowercase();
        let name = NAME.captures(line)?.get(1).filter(|it| !it.as_str().contains("://"))?;
        let mut words = WORD.find_iter(name.as_str()).filter(|it| !it.as_str().starts_with('{'));
        Some(name.start() + words.find(|it| !said.contains(&it.as_str().to_lowercase()))?.start())
    }

    /// The plan so far, if nothing is wrong with it.
    pub fn read(&self, code: &str) -> Option<Prefix> {
        let indent = Layout::of(code, &self.outline).indent();
        let text = format!("{}{code}", self.header);
        let mut prefix = read_prefix(&text, indent, self.text.catalog).ok()?;
        // The next line may leave the open blocks, and then sees what they have gathered.
        let outside =
            (0..indent).step_by(4).flat_map(|it| read_prefix(&text, it, self.text.catalog));
        prefix.variables.extend(outside.flat_map(|outside| outside.variables));
        let problems =
            enrich(&prefix.plan, self.text.catalog).err().map(|it| it.0).unwrap_or_default();
        let is_unfinished = |code| matches!(code, Code::Empty | Code::BadBlock);
        let fits = |it: &Problem| is_unfinished(it.code) || it.field.as_deref() == Some("task");
        problems.iter().all(fits).then_some(prefix)
    }

    pub fn grammar(&self, answer: &str, prefix: &Prefix, is_free: bool) -> String {
        let mut layout = Layout::of(&answer[FENCE.len()..], &self.outline);
        layout.is_free |= is_free;
        // After a step that may make other columns, any name may be one.
        let has_new_columns = prefix.plan.all_steps().into_iter().any(|step| {
            let PlanKind::Node { node, arguments } = &step.kind else { return false };
            let form = self.text.catalog.form(node);
            let gives_table =
                form.is_some_and(|it| it.outputs.iter().any(|it| it.ty() == Type::Table));
            let only_reads = form.is_some_and(|it| it.role == Some(NodeRole::Reader))
                && arguments.keys().all(|name| name == "path" || name == "sheet");
            gives_table && !only_reads
        });
        let start = (!self.header.is_empty())
            .then(|| Variable { name: START.into(), ty: Some(Type::Json) });
        let variables: Vec<Variable> = prefix.variables.iter().cloned().chain(start).collect();
        let vocabulary = Vocabulary {
            forms: self.text.catalog.forms(),
            messages: &self.messages,
            paths: &self.paths,
            columns: if has_new_columns { &[] } else { &self.columns },
            variables: &variables,
            lines: &self.current,
        };
        grammar::line(answer, &layout, &vocabulary)
    }
}

/// With the margin before it.
pub fn assigned_name(line: &str) -> Option<&str> {
    let (name, _) = line.split_once(" = ")?;
    name.trim().chars().all(|c| c.is_alphanumeric() || c == '_').then_some(name)
}
