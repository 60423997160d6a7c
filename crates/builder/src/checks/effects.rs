//! What a trial did, held against what was asked for, and against another plan's trial.

use serde_json::Value as Json;
use tenon_workflow::{Catalog, Effect, Form, Param, Step, StepKind, Type, Workflow};

use super::coverage::values;
use crate::{FileChange, Finding, Preview, Requirement, ThingRole, Trial, TrialEnd};

/// Two plans with equal effects do the same on the user's files, as far as a trial shows.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Effects {
    changes: Vec<FileChange>,
    sizes: Vec<Option<u64>>,
    /// The beginning of each value that is written or, if no file changes, handed out.
    results: Vec<Json>,
}

impl Effects {
    /// `None` unless the trial ran to the end.
    pub fn of(
        workflow: &Workflow,
        trial: &Trial,
        preview: Preview,
        catalog: &dyn Catalog,
    ) -> Option<Self> {
        let Preview { changes, sizes, samples, .. } = preview;
        let written = writers(workflow, catalog).filter_map(|(step, form)| match &step.kind {
            // Which files are moved or copied shows in the changes.
            StepKind::Node { params, .. } => {
                params.get(&form.subject().filter(|it| it.ty() != Type::Path)?.name)
            }
            _ => None,
        });
        let shown = workflow.outputs.values().filter(|_| changes.is_empty());
        let sources = written.chain(shown).flat_map(Param::reads);
        let results = sources.filter_map(|source| samples.get(&source.step).cloned()).collect();
        (trial.end == TrialEnd::Passed).then_some(Self { changes, sizes, results })
    }

    /// A workflow with a trigger is for files to come, so it may find nothing to do today.
    pub fn findings(
        &self,
        wanted: Option<&Requirement>,
        workflow: &Workflow,
        catalog: &dyn Catalog,
    ) -> Vec<Finding> {
        let is_if = |step: &Step| matches!(step.kind, StepKind::If { .. });
        let steps = workflow.all_steps();
        // A catch hides what the trial wasn't allowed to do, and an if may rightly skip all work.
        let catches = steps.iter().any(|step| matches!(step.kind, StepKind::Try { .. }));
        if workflow.trigger.is_some() || catches || workflow.steps.iter().any(is_if) {
            return Vec::new();
        }
        if self.changes.is_empty() {
            return Vec::from_iter(
                writers(workflow, catalog).next().map(|_| Finding::NothingChanged),
            );
        }
        // Today's files may all take one branch, so then it is enough that a step names the target.
        let named = match steps.into_iter().any(is_if) {
            true => values(workflow).to_lowercase(),
            false => String::new(),
        };
        let is_written = |target: &&str| {
            let name = target
                .rsplit(['/', '\\'])
                .find(|part| !part.is_empty())
                .unwrap_or(".")
                .to_lowercase();
            let is_pattern = name.contains(['*', '?', '{', '<']);
            name == "."
                || is_pattern
                || named.contains(&name)
                || self.changes.iter().any(|it| it.path.to_lowercase().contains(&name))
        };
        let targets = wanted.into_iter().flat_map(|wanted| wanted.paths(ThingRole::Target));
        let unwritten = targets.filter(|target| !is_written(target));
        let is_empty = self.results.iter().any(|result| result["row_count"] == 0);
        let unwritten = unwritten.map(|path| Finding::UnwrittenTarget { path: path.to_owned() });
        unwritten.chain(is_empty.then_some(Finding::NoRows)).collect()
    }
}

fn writers<'a>(
    workflow: &'a Workflow,
    catalog: &'a dyn Catalog,
) -> impl Iterator<Item = (&'a Step, &'a Form)> {
    workflow.all_steps().into_iter().filter_map(|step| {
        let StepKind::Node { node, .. } = &step.kind else { return None };
        let writes = |effect: &Effect| matches!(effect, Effect::WritesFiles | Effect::MovesFiles);
        Some((step, catalog.form(node).filter(|form| form.effects.iter().any(writes))?))
    })
}
