//! What another assistant may do. It names workflows by id and never by path, and nothing here
//! grants or arms.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde::Deserialize;
use serde_json::{Value as Json, json};
use tenon_app::{App, AppError, Source, app_error, remove_translations};
use tenon_engine::UndoState;
use tenon_store::DefinitionId;
use tokio::sync::Mutex;
use tokio_util::sync::CancellationToken;

use super::answers::{self, Answer};
use super::tools::{self, Call, INSTRUCTIONS, Run, Submission};

const CANCELLING_INTERVAL: Duration = Duration::from_millis(100);

pub struct Server {
    app: Arc<App>,
    folder: PathBuf,
    /// The only workflows that it may give a new version.
    submitted: Mutex<HashSet<DefinitionId>>,
    /// Held during a run or a preview, so that cancelling a call stops no other.
    turn: Mutex<()>,
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("tenon", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(tools::all()))
    }

    async fn call_tool(
        &self,
        CallToolRequestParams { name, arguments, .. }: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        if tools::all().iter().all(|tool| tool.name != name) {
            return Err(ErrorData::invalid_params(format!("there is no tool \"{name}\""), None));
        }
        let call = json!({ "name": name, "arguments": arguments.unwrap_or_default() });
        let answer = match Call::deserialize(call) {
            Ok(call) => self.answer(call, &context.ct).await,
            Err(cause) => Err(app_error!("mcp.bad_arguments.misfit", cause)),
        };
        Ok(match answer.unwrap_or_else(Answer::from) {
            Answer::Done(json) => CallToolResult::structured(json).into(),
            Answer::Failed(mut json) => {
                remove_translations(&mut json);
                CallToolResult::structured_error(json).into()
            }
        })
    }
}

impl Server {
    pub fn new(app: Arc<App>, folder: PathBuf) -> Self {
        Self { app, folder, submitted: Mutex::default(), turn: Mutex::default() }
    }

    async fn answer(&self, call: Call, cancel: &CancellationToken) -> Result<Answer, AppError> {
        let app = &self.app;
        let json = match call {
            Call::SearchNodes(search) => answers::nodes(&match search.query.trim() {
                "" => app.catalog.list().await?,
                words => app.catalog.search(words.to_owned()).await?,
            }),
            Call::GetNode(node) => app.catalog.form(node.id).await?,
            Call::SubmitPlan(submission) => self.submit(submission).await?,
            Call::ListWorkflows(_) => {
                answers::workflows(&app.workflows.list().await?, &app.workflows.templates().await?)
            }
            Call::GetWorkflow(workflow) => self.describe(&workflow.id).await?,
            Call::PreviewWorkflow(run) => return self.run(run, true, cancel).await,
            Call::RunWorkflow(run) => return self.run(run, false, cancel).await,
        };
        Ok(Answer::Done(json))
    }

    async fn submit(&self, Submission { plan, replaces }: Submission) -> Result<Json, AppError> {
        let mut submitted = self.submitted.lock().await;
        let own = |id: String| {
            id.parse::<DefinitionId>()
                .ok()
                .filter(|id| submitted.contains(id))
                .ok_or_else(|| app_error!("mcp.not_yours", id))
        };
        let existing = replaces.map(own).transpose()?;
        let id = self.app.workflows.register_plan(plan, existing).await?.id;
        submitted.insert(id);
        self.describe(&id.to_string()).await
    }

    async fn describe(&self, id: &str) -> Result<Json, AppError> {
        answers::workflow(id, &self.app.workflows.check(source(id)?).await?)
    }

    async fn run(
        &self,
        Run { id, inputs, folder }: Run,
        is_preview: bool,
        cancel: &CancellationToken,
    ) -> Result<Answer, AppError> {
        let folder = folder.map_or_else(|| self.folder.clone(), |it| self.folder.join(it));
        let Some(_turn) = cancel.run_until_cancelled(self.turn.lock()).await else {
            return Err(answers::cancelled());
        };
        // The version that is reviewed is the one that runs, whatever is registered meanwhile.
        let source = match source(&id)? {
            Source::Definition { id, .. } => {
                let version = Some(self.app.workflows.get(id, None).await?.version);
                Source::Definition { id, version }
            }
            template => template,
        };
        // A preview needs the grant too. It could leak a file's content through its outputs, its
        // errors, the names and sizes of its files, or even its duration.
        let review = self.app.grants.review(source.clone(), folder.clone(), inputs.clone()).await?;
        if !review.granted {
            let name = self.app.workflows.check(source).await?.name;
            return Ok(answers::grant_needed(&id, &name, &folder, &inputs, &review));
        }
        if is_preview {
            let preview =
                self.cancellable(self.app.runs.preview(source, folder, inputs), cancel).await?;
            return Ok(answers::report(json!({ "preview": true }), preview.report));
        }
        let run = self.cancellable(self.app.runs.run(source, folder, inputs), cancel).await?;
        let mut json = json!({ "run_id": run.summary.id });
        if run.undo == UndoState::Ready {
            json["user_can_undo_with"] = format!("tenon undo {}", run.summary.id).into();
        }
        Ok(answers::report(json, run.report.expect("a run that has ended has a report")))
    }

    /// On cancellation, stops the run and waits for it, so that its end is stored. The stop is
    /// repeated, since the run may not have begun yet.
    async fn cancellable<T>(&self, work: impl Future<Output = T>, cancel: &CancellationToken) -> T {
        let cancelling = async {
            cancel.cancelled().await;
            loop {
                self.app.cancel_all();
                tokio::time::sleep(CANCELLING_INTERVAL).await;
            }
        };
        tokio::select! {
            done = work => done,
            never = cancelling => never,
        }
    }
}

fn source(id: &str) -> Result<Source, AppError> {
    Source::named(id).ok_or_else(|| app_error!("mcp.bad_arguments.not_id", id))
}
