//! Runs one recipe in a temporary folder.

use std::fs::{self, File};
use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use serde::Deserialize;
use serde_json::{Map, Value as Json};
use tempfile::TempDir;
use tenon_builder::Recipe;
use tenon_engine::{CalledWorkflows, Effects, Files, Grant, Inputs, Overlay, Registry, RunReport};
use tenon_workflow::{StepKind, Workflow};
use tokio_util::sync::CancellationToken;

use crate::compare::{self, Snapshot};
use crate::host::{Email, ScriptedHost};
use crate::web::{self, StandIns};
use crate::{Result, formats};

/// They need what only a user has, so a recipe with one of them may expect nothing.
const COMPILED_ONLY: [&str; 2] = ["mcp.call", "workflow.call"];

/// The keys of a recipe that only this test reads.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Checks {
    modified: IndexMap<String, Date>,
    inputs: Map<String, Json>,
    answers: Vec<String>,
    mailbox: Vec<Email>,
    expect: IndexMap<String, String>,
    highlighted: IndexMap<String, Vec<u32>>,
    outputs: Vec<String>,
    sends: Vec<String>,
}

pub fn nodes(workflow: &Workflow) -> Vec<&str> {
    let steps = workflow.all_steps().into_iter();
    let ids = steps.filter_map(|step| match &step.kind {
        StepKind::Node { node, .. } => Some(node.as_str()),
        _ => None,
    });
    ids.collect()
}

/// The recipe, and then each revision.
pub fn turns(recipe: &Recipe) -> impl Iterator<Item = &Recipe> {
    std::iter::successors(Some(recipe), |turn| turn.revision.as_deref())
}

/// Checks a recipe, and then each revision on the same files.
pub fn check(recipe: &Recipe, registry: &Registry) -> Result<()> {
    let mut workflows = recipe.workflows(registry)?;
    let is_online = workflows.iter().flatten().flat_map(nodes).any(web::is_web_node);
    let stand_ins = StandIns::start(recipe, is_online)?;
    if let Some(local) = stand_ins.localized(recipe) {
        workflows = local.workflows(registry)?;
    }
    let mut case = Case { registry, stand_ins, files: IndexMap::new(), checks: Checks::default() };
    for (number, (turn, workflow)) in turns(recipe).zip(workflows).enumerate() {
        let label = if number == 0 { String::new() } else { format!("in revision {number}, ") };
        let outcome = case.advance(turn).and_then(|()| workflow.map_or(Ok(()), |it| case.run(&it)));
        outcome.map_err(|why| format!("{label}{why}"))?;
    }
    Ok(())
}

struct Case<'a> {
    registry: &'a Registry,
    stand_ins: StandIns,
    files: IndexMap<String, String>,
    checks: Checks,
}

impl Case<'_> {
    /// A revision keeps the files, inputs and answers that it doesn't give anew.
    fn advance(&mut self, turn: &Recipe) -> Result<()> {
        let earlier = std::mem::replace(&mut self.checks, turn.checks.clone().try_into()?);
        self.files.extend(turn.files.clone());
        for (name, date) in earlier.modified {
            self.checks.modified.entry(name).or_insert(date);
        }
        if !turn.checks.contains_key("inputs") {
            self.checks.inputs = earlier.inputs;
        }
        if !turn.checks.contains_key("answers") {
            self.checks.answers = earlier.answers;
        }
        if !turn.checks.contains_key("mailbox") {
            self.checks.mailbox = earlier.mailbox;
        }
        Ok(())
    }

    fn run(&self, workflow: &Workflow) -> Result<()> {
        let Checks { expect, highlighted, outputs, sends, .. } = &self.checks;
        let nodes = nodes(workflow);
        if expect.is_empty() && outputs.is_empty() && sends.is_empty() {
            let is_excused = nodes.iter().any(|node| COMPILED_ONLY.contains(node));
            return if is_excused { Ok(()) } else { Err("it expects nothing".into()) };
        }
        let temporary = TempDir::new()?;
        let folder = temporary.path();
        self.make_files(folder)?;
        // A test must not fill the real trash.
        let is_preview = !sends.is_empty() || nodes.contains(&"file.trash");
        let overlay = is_preview.then(Overlay::new).transpose()?.map(Arc::new);
        let files = || match &overlay {
            Some(overlay) => Files::previewed(folder, overlay.clone()),
            None => Files::new(folder),
        };
        let before = Snapshot::of(&files())?;
        let report = self.execute(workflow, folder, files(), is_preview)?;
        let after = Snapshot::of(&files())?;

        let mut problems = compare::files(expect, &before, &after, &self.stand_ins);
        problems.extend(compare::highlights(highlighted, &after));
        for (label, wanted, found) in [
            ("the outputs lack", outputs, serde_json::to_value(&report.outputs)?),
            ("what is sent lacks", sends, serde_json::to_value(&report.withheld)?),
        ] {
            let text = self.stand_ins.to_public(&compare::text_of(&found));
            let missing = wanted.iter().filter(|wanted| !compare::mentions(&text, wanted));
            problems.extend(missing.map(|wanted| format!("{label} {wanted:?}: {found}")));
        }
        if problems.is_empty() { Ok(()) } else { Err(problems.join("\n").into()) }
    }

    fn make_files(&self, folder: &Path) -> Result<()> {
        for (name, content) in self.files.iter().filter(|(name, _)| !web::is_address(name)) {
            let path = folder.join(self.stand_ins.to_local(name));
            if name.ends_with('/') {
                fs::create_dir_all(path)?;
            } else {
                let bytes = formats::make(name, &self.stand_ins.to_local(content));
                fs::create_dir_all(path.parent().unwrap())?;
                fs::write(path, bytes.map_err(|why| format!("{name} can't be made: {why}"))?)?;
            }
        }
        for (name, date) in &self.checks.modified {
            let noon = date.at(12, 0, 0, 0).to_zoned_datetime(TimeZone::system())?;
            let path = folder.join(self.stand_ins.to_local(name));
            File::options().write(true).open(path)?.set_modified(noon.try_into()?)?;
        }
        Ok(())
    }

    fn execute(
        &self,
        workflow: &Workflow,
        folder: &Path,
        files: Files,
        is_preview: bool,
    ) -> Result<RunReport> {
        let given = self.stand_ins.to_local(&serde_json::to_string(&self.checks.inputs)?);
        let mut given: Map<String, Json> = serde_json::from_str(&given)?;
        // A revision may have fixed a value that was asked for.
        given.retain(|name, _| workflow.inputs.iter().any(|field| field.name == *name));
        let inputs = Inputs::check(&workflow.inputs, &given).map_err(|why| why.to_string())?;

        // Whatever a recipe says, it reaches only its folder and its own servers.
        let mut grant =
            Grant::derive(workflow, &inputs, folder, self.registry, &CalledWorkflows::new());
        let real = dunce::canonicalize(folder)?;
        grant.read.retain(|area| area.folder.starts_with(&real));
        grant.write.retain(|area| area.folder.starts_with(&real));
        grant.hosts = self.stand_ins.hosts().collect();
        grant.any_host = false;
        if !is_preview {
            grant.mail_servers.clear();
            grant.webhooks.clear();
            grant.commands.clear();
        }

        let host = ScriptedHost::new(&self.checks.answers, &self.checks.mailbox);
        let effects = Effects::new(files, Arc::new(host), grant);
        let cancel = CancellationToken::new();
        let report = tenon_engine::run(workflow, self.registry, inputs, effects, &cancel, &|_| {});
        // A loop that keeps going has done its work, and the expected files judge that.
        match report.failure.as_ref().filter(|it| it.fault.code != tenon_engine::ITEMS_FAILED) {
            Some(failure) => Err(format!("the run failed: {}", failure.fault).into()),
            None => Ok(report),
        }
    }
}
