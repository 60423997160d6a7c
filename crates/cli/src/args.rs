use std::convert::Infallible;
use std::path::PathBuf;

use clap::{Parser, Subcommand};
use serde_json::Value as Json;
use tenon_app::{Source, TEMPLATE_PREFIX};
use tenon_store::ConversationId;

use crate::exporting::Format;
use crate::triggers::Triggers;

const AFTER_HELP: &str = "\
With no command, tenon asks for a chore, builds its workflow and offers to run it.

The model is the one chosen in the window, or else an embedded one that is installed.
TENON_MODEL names another. With TENON_BASE_URL and TENON_API_KEY, it is a model behind an API.

Exit status: 0 done, 1 failed, 2 wrong usage, 3 build has a question or declines.";

/// Turns a chore, described in English or Chinese, into a workflow, and runs it
#[derive(Parser)]
#[command(name = "tenon", version, after_help = AFTER_HELP)]
pub struct Args {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// Print the result, or the error, as one JSON value
    #[arg(long, global = true)]
    pub json: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Build a workflow from a request, in three stages that you confirm
    Build(Build),
    /// List all that is wrong with a canvas file
    Check { file: PathBuf },
    /// Turn a plan file into a canvas, and print it
    Compile {
        plan: PathBuf,
        /// Write the canvas to this file instead
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
    /// List the ready workflows
    Templates,
    /// List your workflows, with their inputs
    Workflows,
    /// Add the workflow of a canvas file or a bundle to yours
    Import { file: PathBuf },
    /// Run a workflow in the current folder
    Run {
        /// The name or id of one of `tenon workflows`, a canvas file, or one of `tenon templates`
        #[arg(value_name = "NAME|ID|FILE|template:NAME", value_parser = source)]
        workflow: Source,
        /// Files or folders to run it on, in place of those that it names
        paths: Vec<PathBuf>,
        /// The value of one of the workflow's inputs
        #[arg(long = "input", value_name = "NAME=VALUE", value_parser = input)]
        inputs: Vec<(String, Json)>,
        /// List what the run would change, and change nothing
        #[arg(long)]
        preview: bool,
        /// Allow what the workflow asks for, and fail if an input is missing
        #[arg(long, short)]
        yes: bool,
    },
    /// List past runs, the most recent first
    Runs,
    /// Run again only the items of a run that failed or weren't reached
    Retry { run_id: String },
    /// Show what a past run was given, and what it did
    Show { run_id: String },
    /// Take back a run's changes to files
    Undo { run_id: String },
    /// Forget a run, with the files that it keeps for undo, or all history
    Erase(crate::history::Erase),
    /// Allow what a workflow would touch, without running it
    Grant(crate::granting::Grant),
    /// Forget what you have allowed, so that every workflow asks again
    Revoke,
    /// Workflows that start by themselves: on a schedule, for a new file or email, or by a webhook
    #[command(subcommand)]
    Trigger(Triggers),
    /// Keep the armed triggers working, with no window
    Serve,
    /// Send a message to a team of agents
    Chat(crate::chatting::Chat),
    /// The products, orders and articles of the customer-service team
    #[command(subcommand)]
    Shop(crate::shop::Shop),
    /// The steps that workflows are made of
    #[command(subcommand)]
    Nodes(Nodes),
    /// Write a workflow for Tenon, n8n or Dify, or as a picture
    Export {
        /// The name or id of one of `tenon workflows`, a canvas file, or one of `tenon templates`
        #[arg(value_name = "NAME|ID|FILE|template:NAME", value_parser = source)]
        workflow: Source,
        #[arg(long, value_name = "FORMAT")]
        to: Format,
        #[arg(long, value_name = "FILE", required_if_eq("to", "bundle"))]
        out: Option<PathBuf>,
        /// For a bundle: an input whose file goes along, beside templates and logos
        #[arg(long, value_name = "INPUT")]
        with: Vec<String>,
    },
    /// The facts that the builder remembers, such as where your invoices are
    #[command(subcommand)]
    Memory(crate::memory::Memory),
    /// List the recipes that the builder follows, your own too
    Skills,
    /// The models that run on this computer, and the endpoint in use
    #[command(subcommand)]
    Models(Models),
    /// The passwords and tokens that workflows name
    #[command(subcommand)]
    Secrets(Secrets),
    /// The mailboxes that workflows read and send from
    #[command(subcommand)]
    Mail(crate::mail::Mail),
    /// Serve another assistant over MCP, on stdin and stdout
    Mcp {
        #[command(subcommand)]
        command: Option<crate::mcp::Mcp>,
    },
    /// Print the completions for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Default, clap::Args)]
pub struct Build {
    /// The chore. With --resume, your next message
    #[arg(required_unless_present = "resume")]
    pub request: Option<String>,
    /// Go on with a conversation that was left
    #[arg(long, value_name = "CONVERSATION_ID")]
    pub resume: Option<ConversationId>,
    /// Change this workflow as the request says. The result is its next version
    #[arg(long, value_name = "NAME|ID|FILE", value_parser = source, conflicts_with = "resume")]
    pub from: Option<Source>,
    /// Confirm every stage, and the model's download
    #[arg(long, short)]
    pub yes: bool,
    /// Also write the workflow to this canvas file
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
}

#[derive(Subcommand)]
pub enum Nodes {
    /// List every node
    List,
    /// Find nodes by what they do, in English or Chinese
    Search {
        #[arg(required = true)]
        words: Vec<String>,
    },
    /// Print a node's form: its inputs, outputs, effects and examples
    Show { id: String },
}

#[derive(Subcommand)]
pub enum Models {
    /// List the embedded models, and which are installed
    List,
    /// Download a model
    Pull { name: String },
    /// List the models that the endpoint offers
    Offered,
    /// Check that the endpoint's model can answer a build
    Test,
    /// Show or choose whether the endpoint may see samples of your files
    #[command(long_about = crate::consent::meaning().en)]
    Samples { choice: Option<crate::consent::Choice> },
}

#[derive(Subcommand)]
pub enum Secrets {
    /// Put a secret in the system's keychain. Its value is read from stdin
    Set { name: String },
    /// Take a secret out of the keychain
    Remove { name: String },
}

pub fn source(text: &str) -> Result<Source, Infallible> {
    if let Some(name) = text.strip_prefix(TEMPLATE_PREFIX) {
        return Ok(Source::Template { name: name.to_owned() });
    }
    let path = PathBuf::from(text);
    Ok(match text.parse() {
        Ok(id) if !path.is_file() => Source::Definition { id, version: None },
        _ => Source::File { path },
    })
}

pub fn input(text: &str) -> Result<(String, Json), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE")?;
    Ok((name.trim().to_owned(), value.into()))
}
