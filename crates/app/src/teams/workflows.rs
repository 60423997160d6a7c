//! A registered workflow as a team's tool.

use std::path::{Path, PathBuf};

use async_trait::async_trait;
use serde_json::{Value as Json, json};
use tenon_agent::{Trace, clip, parse};
use tenon_llm::ToolSpec;
use tenon_store::DefinitionId;
use tenon_teams::{Observation, Roster, Team, TeamTool, ToolContext};
use tenon_workflow::as_schema;

use crate::{App, AppError, Source};

const RESULT_CHARACTERS: usize = 2000;

struct WorkflowTool<'a> {
    app: &'a App,
    spec: ToolSpec,
    id: DefinitionId,
    version: u32,
    folder: PathBuf,
}

impl App {
    pub(crate) fn teams_with_workflow(&self, id: DefinitionId) -> Vec<String> {
        let roster = Roster::load(&self.teams_folder());
        let has_it = |team: &&Team| team.workflows.values().any(|entry| entry.id == id);
        roster.all().flatten().filter(has_it).map(|team| team.name.clone()).collect()
    }

    pub(super) async fn workflow_tools(
        &self,
        team: &Team,
        chat_folder: Option<&Path>,
    ) -> Result<Vec<Box<dyn TeamTool + '_>>, AppError> {
        let mut tools: Vec<Box<dyn TeamTool>> = Vec::new();
        for (name, entry) in &team.workflows {
            let definition = self.definition(entry.id, None).await?;
            let parameters =
                as_schema::serialize(&definition.inputs, serde_json::value::Serializer);
            let parameters = parameters.map_err(AppError::internal)?;
            let folder = entry.folder.as_deref().or(chat_folder);
            tools.push(Box::new(WorkflowTool {
                app: self,
                spec: ToolSpec {
                    name: name.clone(),
                    description: entry.description.clone(),
                    parameters,
                },
                id: entry.id,
                version: definition.version,
                folder: folder.unwrap_or(&self.environment.default_folder).to_owned(),
            }));
        }
        Ok(tools)
    }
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
        let run = match self.app.run(source, self.folder.clone(), parse(arguments)?).await {
            Ok(run) => run,
            Err(error) if error.code == AppError::grant_needed().code => {
                let folder = self.folder.display();
                return Ok(Observation::ready(context.pick(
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
        Ok(Observation { text: clip(&result.to_string(), RESULT_CHARACTERS), sentences: None })
    }
}
