//! The command line: the same commands and gates as the window, as lines of text.

mod account;
mod args;
mod building;
mod cards;
mod changes;
mod chatting;
mod checks;
mod consent;
mod exporting;
mod gates;
mod granting;
mod history;
mod library;
mod mail;
mod mcp;
mod memory;
mod models;
mod nodes;
mod outcome;
mod progress;
mod running;
mod secrets;
mod serving;
mod shop;
mod templates;
mod terminal;
mod triggers;

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use clap::{CommandFactory, Parser};
use serde_json::json;
use tenon_app::{
    App, AppError, Environment, Host, RunInputs, SettingsFile, Source, SystemKeychain, app_error,
};
use tenon_messages::msg;

use crate::args::{Args, Build, Command};
use crate::exporting::Format;
use crate::outcome::Outcome;
use crate::progress::Progress;
use crate::terminal::Terminal;

fn main() -> ExitCode {
    tenon_app::run_if_worker();
    tenon_app::start_logging();
    match Args::try_parse() {
        Ok(Args { command, json }) => {
            let terminal = Arc::new(Terminal::new());
            let outcome = start(command, terminal.clone()).unwrap_or_else(Outcome::from);
            outcome.print(json, terminal.own_language())
        }
        Err(usage) => outcome::print_usage(&usage),
    }
}

fn start(command: Option<Command>, terminal: Arc<Terminal>) -> Result<Outcome, AppError> {
    // A shell asks for these at every start, so they open no database.
    if let Some(Command::Completions { shell }) = command {
        return Ok(completions(shell));
    }
    let runtime = tokio::runtime::Runtime::new().map_err(AppError::internal)?;
    let outcome = runtime.block_on(async {
        let cli = Cli::open(terminal).await?;
        let outcome = cli.execute(command).await;
        cli.app.close().await;
        outcome
    });
    // A thread may still be waiting for a line of input.
    runtime.shutdown_background();
    outcome
}

struct Cli {
    app: Arc<App>,
    terminal: Arc<Terminal>,
    progress: Arc<Progress>,
}

impl Cli {
    async fn open(terminal: Arc<Terminal>) -> Result<Self, AppError> {
        let environment = Environment::of_process()?;
        let progress = Arc::new(Progress::new(terminal.clone()));
        let listening = progress.clone();
        let host = Host {
            settings: Box::new(SettingsFile(environment.settings_file())),
            environment,
            keychain: Arc::new(SystemKeychain),
            listener: Arc::new(move |event| listening.handle_event(event)),
        };
        let app = Arc::new(App::open(host).await?);
        // A command that needs the settings says what is wrong with them.
        if let Some(language) = app.settings.get().await.ok().and_then(|settings| settings.language)
        {
            terminal.set_language(language);
        }
        Ok(Self { app, terminal, progress })
    }

    async fn execute(&self, command: Option<Command>) -> Result<Outcome, AppError> {
        if matches!(command, None | Some(Command::Build(Build { yes: false, .. }))) {
            self.ask_about_samples().await?;
        }
        match command {
            None => self.build_and_offer_to_run().await,
            Some(Command::Build(mut build)) => {
                if let Some(source) = build.from.take() {
                    build.from = Some(self.find(source).await?);
                }
                Ok(self.build(build).await?.0)
            }
            Some(Command::Check { file }) => self.check(file).await,
            Some(Command::Compile { plan, out }) => {
                self.export(Source::Plan { path: plan }, Format::Canvas, out, Vec::new()).await
            }
            Some(Command::Templates) => self.templates().await,
            Some(Command::Workflows) => self.workflows().await,
            Some(Command::Import { file }) => self.import(file).await,
            Some(Command::Run { workflow, paths, inputs, preview, yes }) => {
                let workflow = self.find(workflow).await?;
                let inputs = self.with_files(&workflow, paths, inputs).await?;
                if preview {
                    return self.preview(workflow, inputs, yes).await;
                }
                let ran = self.run(workflow, inputs, yes).await?;
                if yes { Ok(ran) } else { self.offer_to_fix(ran).await }
            }
            Some(Command::Show { run_id }) => self.show_run(&run_id).await,
            Some(Command::Runs) => self.runs().await,
            Some(Command::Retry { run_id }) => self.retry(&run_id).await,
            Some(Command::Undo { run_id }) => self.undo(&run_id).await,
            Some(Command::Erase(erase)) => self.erase(erase).await,
            Some(Command::Grant(grant)) => self.grant(grant).await,
            Some(Command::Revoke) => self.revoke().await,
            Some(Command::Trigger(command)) => self.triggers(command).await,
            Some(Command::Serve) => self.serve().await,
            Some(Command::Chat(chat)) => self.chat(chat).await,
            Some(Command::Shop(shop)) => self.shop(shop).await,
            Some(Command::Nodes(nodes)) => self.nodes(nodes).await,
            Some(Command::Export { workflow, to, out, with }) => {
                self.export(self.find(workflow).await?, to, out, with).await
            }
            Some(Command::Memory(memory)) => self.memory(memory).await,
            Some(Command::Skills) => self.skills().await,
            Some(Command::Models(models)) => self.models(models).await,
            Some(Command::Secrets(secrets)) => self.secrets(secrets).await,
            Some(Command::Mail(mail)) => self.mail(mail).await,
            Some(Command::Mcp { command }) => self.mcp(command).await,
            Some(Command::Completions { shell }) => Ok(completions(shell)),
        }
    }

    async fn build_and_offer_to_run(&self) -> Result<Outcome, AppError> {
        let (built, source) = self.build(Build::default()).await?;
        let Some(source) = source else { return Ok(built) };
        let question = self.terminal.text(msg!("cli.ask_to_run"));
        if !self.terminal.ask_default_yes(&question).await {
            return Ok(built);
        }
        self.terminal.say(built.lines());
        let ran = self.run(source, RunInputs::new(), false).await?;
        self.offer_to_fix(ran).await
    }

    async fn check(&self, path: PathBuf) -> Result<Outcome, AppError> {
        let workflow = self.app.workflows.check(Source::File { path: path.clone() }).await?;
        let missing =
            self.app.workflows.missing_programs(Source::File { path: path.clone() }).await?;
        let language = self.terminal.follow_workflow_language(&workflow.name);
        let verdict = self.terminal.text(msg!("cli.valid_workflow", path = path.display()));
        let lines = [
            vec![verdict],
            cards::steps(&workflow.diagram, language),
            cards::inputs(&workflow.inputs, language),
            missing.iter().map(|it| format!("! {}", it.explanation().get(language))).collect(),
        ];
        let json = json!({ "name": workflow.name, "inputs": workflow.inputs, "missing_programs": missing });
        Ok(Outcome::done(json, lines.concat()))
    }

    /// Ctrl-C cancels `work`, and waits for it to end. A second Ctrl-C ends the program.
    async fn interruptible<T>(&self, work: impl Future<Output = T>) -> T {
        let interrupted = async {
            terminal::interrupt().await;
            self.app.cancel_all();
            terminal::interrupt().await;
        };
        let result = tokio::select! {
            biased;
            () = interrupted => std::process::exit(outcome::FAILED.into()),
            result = work => result,
        };
        self.terminal.clear_status();
        result
    }
}

fn completions(shell: clap_complete::Shell) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Args::command(), "tenon", &mut script);
    let script = String::from_utf8_lossy(&script);
    Outcome::done(json!({ "text": script }), script.lines().map(str::to_owned))
}

fn current_folder() -> Result<PathBuf, AppError> {
    std::env::current_dir()
        .map_err(|cause| app_error!("folder.not_found.current_folder", cause).caused_by(cause))
}
