//! A registered workflow as a team's tool.

use std::path::{Path, PathBuf};

use async_trait::async_trait;
use serde_json::{Value as Json, json};
use tenon_agent::{Trace, clip, parse};
use tenon_llm::ToolSpec;
use tenon_store::DefinitionId;
use tenon_teams::{Observation, Team, TeamTool, ToolContext};
use tenon_workflow::{Field, Label, as_schema};

use super::Teams;
use crate::error::AppError;
use crate::inputs::{RunInputs, refuse_named_paths};
use crate::runs::Runs;
use crate::workflows::Source;

const RESULT_CHARACTERS: usize = 2000;

struct WorkflowTool<'a> {
    runs: &'a Runs,
    spec: ToolSpec,
    /// The inputs that the model knows by another name: that name, then their own.
    aliases: Vec<(String, String)>,
    /// The model may not change these.
    named_paths: Vec<Field>,
    id: DefinitionId,
    version: u32,
    folder: PathBuf,
}

impl Teams {
    pub(crate) fn with_workflow(&self, id: DefinitionId) -> Vec<String> {
        let teams = self.team_registry();
        let has_it = |team: &&Team| team.workflows.values().any(|entry| entry.id == id);
        teams.all().flatten().filter(has_it).map(|team| team.name.clone()).collect()
    }

    pub(crate) async fn workflow_tools(
        &self,
        team: &Team,
        chat_folder: Option<&Path>,
    ) -> Result<Vec<Box<dyn TeamTool + '_>>, AppError> {
        let mut tools: Vec<Box<dyn TeamTool>> = Vec::new();
        for (name, entry) in &team.workflows {
            let definition = self.workflows.get(entry.id, None).await?;
            let (named_paths, mut inputs): (Vec<_>, Vec<_>) =
                definition.inputs.into_iter().partition(|input| input.is_named_path);
            let aliases = rename_inputs(&mut inputs);
            let parameters = as_schema::serialize(&inputs, serde_json::value::Serializer);
            let parameters = parameters.map_err(AppError::internal)?;
            let folder = entry.folder.as_deref().or(chat_folder);
            tools.push(Box::new(WorkflowTool {
                runs: &self.runs,
                spec: ToolSpec {
                    name: name.clone(),
                    description: entry.description.clone(),
                    parameters,
                },
                aliases,
                named_paths,
                id: entry.id,
                version: definition.version,
                folder: folder.unwrap_or(&self.default_folder).to_owned(),
            }));
        }
        Ok(tools)
    }
}

/// Anthropic refuses an argument unless its name is up to 64 of `a-zA-Z0-9_.-`. Any other input
/// gets a number instead, and keeps its name in its description.
fn rename_inputs(inputs: &mut [Field]) -> Vec<(String, String)> {
    let is_plain = |name: &str| {
        name.len() <= 64 && name.chars().all(|c| c.is_ascii_alphanumeric() || "_.-".contains(c))
    };
    let taken: Vec<String> = inputs.iter().map(|input| input.name.clone()).collect();
    let free = (1_u32..).map(|number| format!("input_{number}")).filter(|it| !taken.contains(it));
    let mut aliases = Vec::new();
    for (input, alias) in inputs.iter_mut().filter(|input| !is_plain(&input.name)).zip(free) {
        let name = std::mem::replace(&mut input.name, alias.clone());
        input.help = Label::verbatim(format!("{name}. {}", input.help.en).trim_end().to_owned());
        aliases.push((alias, name));
    }
    aliases
}

#[async_trait]
impl TeamTool for WorkflowTool<'_> {
    fn spec(&self) -> ToolSpec {
        self.spec.clone()
    }

    fn writes(&self) -> bool {
        true
    }

    async fn call(
        &self,
        arguments: &str,
        context: &ToolContext,
        _: &Trace,
    ) -> Result<Observation, String> {
        let source = Source::Definition { id: self.id, version: Some(self.version) };
        let mut inputs: RunInputs = parse(arguments)?;
        for (alias, name) in &self.aliases {
            if let Some(value) = inputs.shift_remove(alias) {
                inputs.insert(name.clone(), value);
            }
        }
        refuse_named_paths(&self.named_paths, &inputs).map_err(|error| error.message)?;
        let run = match self.runs.run(source, self.folder.clone(), inputs).await {
            Ok(run) => run,
            Err(error) if error.code == AppError::grant_needed().code => {
                let folder = self.folder.display();
                return Ok(Observation::for_user(context.pick(
                    format!("You haven't allowed this workflow to touch that. Run it once yourself in {folder}, and allow it."),
                    format!("您还没有授权这个工作流。请先在 {folder} 中自己运行一次并授权。"),
                )));
            }
            Err(error) => {
                let problems = error.problems.iter().map(|problem| format!("\n- {problem}"));
                return Err(format!("{error}{}", problems.collect::<String>()));
            }
        };
        let report = run.report.ok_or("the run has no report")?;
        if let Some(failure) = report.failure {
            return Err(failure.fault.message);
        }
        let result: Json =
            json!({ "outputs": report.outputs, "files_changed": report.changes.len() });
        Ok(Observation::for_model(clip(&result.to_string(), RESULT_CHARACTERS)))
    }
}
