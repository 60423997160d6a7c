//! Everything that a front end can ask for, in one list.
//!
//! Each line ends with the async method that does the work, as reached from [`App`]. The command
//! line calls that method directly. The window calls the command by name through
//! [`App::dispatch`], with the arguments as one JSON object.

use std::path::PathBuf;

use futures::future::BoxFuture;
use serde::Deserialize;
use serde_json::Value as Json;
use tenon_bitmall::{ImportKind, Order, Product, RefundDecision, ShopChanges, ShopView};
use tenon_builder::Move;
use tenon_editor::{DraftEdit, DraftView, Inspection, LinkCandidate, SettingKey};
use tenon_engine::{Change, UndoReport};
use tenon_export::Export;
use tenon_local::ModelInfo;
use tenon_mail::{MailAccount, MailProvider};
use tenon_store::{
    Chat, ChatId, ConversationId, ConversationSummary, DefinitionId, DefinitionSummary,
    RememberedFact, RunId, RunSummary, SpanRecord, ToolTotal, TraceSummary, VersionSummary,
};
use tenon_workflow::{Language, Pointer};

use crate::app::{App, Dependents, Status};
use crate::catalog::NodeSummary;
use crate::chats::{ChatTurn, ChatView};
use crate::conversations::TurnOutcome;
use crate::error::AppError;
use crate::events::Event;
use crate::grants::Review;
use crate::history::RunView;
use crate::inputs::RunInputs;
use crate::mailboxes::{ConnectedMailbox, MailSetup};
use crate::models::{LocalServer, ModelsFolder, ProviderView, SampleConsent};
use crate::outputs::StepOutputs;
use crate::runs::{Comparison, PreviewView};
use crate::samples::ExampleRequest;
use crate::secrets::{ApiKey, KeySource};
use crate::settings::{EndpointChoice, Service, Settings};
use crate::shop::ImportOptions;
use crate::skills::SkillList;
use crate::teams::TeamList;
use crate::triggers::{Armed, TriggerView};
use crate::typescript::Declarations;
use crate::views::ConversationView;
use crate::workflows::{
    BundleFile, DefinitionView, Dropped, ExportFormat, Source, TemplateView, VersionChanges,
    WorkflowView,
};

/// Each has a function and a boxed future of its own: in one frame, they would overflow the stack.
type Command = fn(&App, Json) -> BoxFuture<'_, Result<Json, AppError>>;

macro_rules! commands {
    ($($(#[doc = $doc:literal])* $name:ident($($argument:ident: $type:ty),*) -> $result:ty = $($method:ident).+;)*) => {
        impl App {
            pub async fn dispatch(&self, name: &str, arguments: Json) -> Result<Json, AppError> {
                let command: Command = match name {
                    $(stringify!($name) => $name,)*
                    _ => return Err(AppError::bad_call(name, "there is no such command")),
                };
                command(self, arguments).await
            }
        }

        $(fn $name(app: &App, arguments: Json) -> BoxFuture<'_, Result<Json, AppError>> {
            #[derive(Deserialize)]
            #[serde(deny_unknown_fields)]
            struct Arguments { $($argument: $type),* }

            Box::pin(async move {
                let Arguments { $($argument),* } = serde_json::from_value(arguments)
                    .map_err(|cause| AppError::bad_call(stringify!($name), cause))?;
                let result: $result = app.$($method).+($($argument),*).await?;
                serde_json::to_value(result).map_err(AppError::internal)
            })
        })*

        fn declare(declarations: &mut Declarations) {
            $(
                let arguments = [$((stringify!($argument), declarations.name::<$type>())),*];
                let result = declarations.name::<$result>();
                declarations.command(&[$($doc),*], stringify!($name), &arguments, &result);
            )*
        }
    };
}

/// The text of `ui/src/generated/index.ts`: `Commands`, `AppEvent`, `AppError` and all their parts.
pub fn typescript() -> String {
    let mut declarations = Declarations::new();
    declare(&mut declarations);
    declarations.name::<Event>();
    declarations.name::<AppError>();
    declarations.into_text()
}

commands! {
    status() -> Status = status;
    settings() -> Settings = settings.get;
    set_settings(settings: Settings) -> Status = set_settings;

    providers() -> Vec<ProviderView> = endpoints.providers;
    /// Puts the key in the system's keychain. No command gives it back.
    set_api_key(service: Service, key: ApiKey) -> () = secrets.set_api_key;
    clear_api_key(service: Service) -> () = secrets.clear_api_key;
    /// Where the service's key is, if it has one.
    has_api_key(service: Service) -> Option<KeySource> = secrets.api_key_source;
    /// Makes a model call of a build's size: with `key`, or else with the service's own.
    test_endpoint(endpoint: EndpointChoice, key: Option<ApiKey>) -> () = endpoints.test;
    /// The names of the models that the service offers, asked for with `key` or else its own.
    endpoint_models(service: Service, key: Option<ApiKey>) -> Vec<String> = endpoints.model_names;
    /// The Ollama and LM Studio servers that run on this computer and have a model.
    local_servers() -> Vec<LocalServer> = endpoints.local_servers;
    /// Whether the service may see samples of the user's files, and their earlier workflows.
    sample_consent(service: Service) -> SampleConsent = endpoints.sample_consent;
    /// Show the user what is then sent, before allowing it.
    set_sample_consent(service: Service, allowed: bool) -> () = endpoints.set_sample_consent;

    /// The names of the secrets in the keychain, in lower case and with `_` for `-`.
    secrets() -> Vec<String> = secrets.names;
    /// Puts a secret that workflows can name in the keychain. No command gives it back.
    set_secret(name: String, value: ApiKey) -> () = secrets.set;
    remove_secret(name: String) -> () = secrets.remove;

    /// The servers of common mail providers.
    mail_providers() -> Vec<MailProvider> = mailboxes.providers;
    /// A workflow that names no mailbox uses the first.
    mailboxes() -> Vec<MailAccount> = mailboxes.list;
    /// Logs in, and only if that works keeps the mailbox, with its password in the keychain.
    connect_mailbox(setup: MailSetup) -> ConnectedMailbox = mailboxes.connect;
    /// Makes a `connect_mailbox` that waits for the browser fail with `mail.cancelled`.
    cancel_mail_sign_in() -> () = mailboxes.cancel_sign_in;
    /// Forgets the mailbox and its password. Ask first.
    remove_mailbox(address: String) -> () = mailboxes.remove;

    /// The embedded models.
    models() -> Vec<ModelInfo> = models.list;
    /// Ends when the model is installed, or fails with `library.cancelled` if it is stopped.
    pull_model(name: String) -> () = models.pull;
    cancel_pull(name: String) -> () = models.cancel_pull;
    /// Deletes an embedded model or its unfinished download, and all saved prompts. Ask first.
    remove_model(name: String) -> () = models.remove;
    /// Where the embedded models are kept.
    models_folder() -> ModelsFolder = models.folder;

    /// Those that have a request, the most recent first.
    conversations() -> Vec<ConversationSummary> = conversations.list;
    create_conversation(folder: Option<PathBuf>) -> ConversationView = conversations.create;
    conversation(conversation: ConversationId) -> ConversationView = conversations.get;
    set_folder(conversation: ConversationId, folder: PathBuf) -> ConversationView = conversations.set_folder;
    /// Plays a move up to the next gate, or with `accept_all` through all of them.
    /// It fails only if the move is refused, and then nothing has changed.
    turn(conversation: ConversationId, played: Move, accept_all: bool) -> TurnOutcome = conversations.turn;
    cancel_turn(conversation: ConversationId) -> () = conversations.cancel_turn;
    /// The nodes that the move `swap` can put in a step's place, the likeliest first.
    alternatives(conversation: ConversationId, step: String) -> Vec<NodeSummary> = conversations.alternatives;
    /// The workflow that it made stays. Ask first.
    delete_conversation(conversation: ConversationId) -> () = conversations.delete;
    /// Requests to try on the files of `make_samples`.
    examples() -> Vec<ExampleRequest> = samples.examples;
    /// Adds the sample files that are missing to a folder of their own, and gives that folder.
    make_samples(language: Language) -> PathBuf = samples.write_files;
    /// Opens a conversation on a workflow, to change it or ask about it with the move `say`. A
    /// confirmed change is the definition's next version; of a file or a template, a new definition.
    revise(source: Source, folder: Option<PathBuf>) -> ConversationView = conversations.revise;
    /// Opens a conversation on the workflow of a failed run, with its repair pending. The move
    /// `resume` sends the failure to the model, so it needs the user's consent.
    fix_run(run: RunId) -> ConversationView = conversations.fix_run;

    /// What the builder remembers, the newest first. A `turn` can add to it.
    facts() -> Vec<RememberedFact> = facts.list;
    /// Keeps `text` in place of any fact on where the same thing is. A relative path in it lies in
    /// `folder`, or else in the default folder.
    remember_fact(text: String, folder: Option<PathBuf>) -> RememberedFact = facts.remember;
    forget_fact(id: u32) -> () = facts.forget;
    /// The built-in skills and the user's own, and what is wrong with each file that is left out.
    skills() -> SkillList = skills.list;

    /// Those that are not deleted, the most recent first.
    definitions() -> Vec<DefinitionSummary> = workflows.list;
    /// Without a `version`, the latest.
    definition(id: DefinitionId, version: Option<u32>) -> DefinitionView = workflows.get;
    /// The name is that of every version, so this makes no new one and grants stay.
    rename_definition(id: DefinitionId, name: String) -> () = workflows.rename;
    /// A new definition with the latest version's steps. Its trigger is not armed.
    duplicate_definition(id: DefinitionId, name: String) -> DefinitionView = workflows.duplicate;
    /// Show it before `delete_definition`.
    dependents(id: DefinitionId) -> Dependents = dependents;
    /// Disarms it, and from then on any use of it fails with `workflow.deleted`. Its versions stay,
    /// and its runs can still be undone.
    delete_definition(id: DefinitionId) -> () = workflows.delete;
    /// The most recently deleted first.
    deleted_definitions() -> Vec<DefinitionSummary> = workflows.deleted;
    /// Takes back `delete_definition`, except that it stays disarmed.
    bring_back_definition(id: DefinitionId) -> () = workflows.bring_back;
    /// The latest first.
    versions(id: DefinitionId) -> Vec<VersionSummary> = workflows.versions;
    /// What the version `to` has otherwise than `from`.
    version_changes(id: DefinitionId, from: u32, to: u32) -> VersionChanges = workflows.version_changes;
    /// Registers an earlier version again as the next one, so that none is lost.
    restore_version(id: DefinitionId, version: u32) -> DefinitionView = workflows.restore_version;
    /// The workflow, or an error with all its problems.
    check(source: Source) -> WorkflowView = workflows.check;
    /// Registers a canvas file or a bundle as a new definition.
    import_canvas(path: PathBuf) -> DefinitionView = workflows.import;
    /// The text and what the user has to know of it. With a `path` it is also written there, whole
    /// or not at all. `language` is that of a picture's words; the notes come in both. Dify fails
    /// with `export.unsupported`, whose problems name the steps.
    export(source: Source, format: ExportFormat, language: Language, path: Option<PathBuf>) -> Export = workflows.export;
    /// The files that `export_bundle` can carry.
    bundle_files(source: Source) -> Vec<BundleFile> = workflows.bundle_files;
    /// Writes a zip file of the canvas and the files of these `inputs`, as found from `folder`.
    export_bundle(source: Source, folder: PathBuf, inputs: Vec<String>, path: PathBuf) -> () = workflows.export_bundle;

    /// A workflow without steps, to be made by hand.
    new_draft(name: String) -> DraftView = drafts.create;
    /// The latest version, to be changed by hand.
    open_draft(id: DefinitionId) -> DraftView = drafts.open;
    /// The draft after an edit. Nothing is stored.
    edit_draft(draft: String, edit: DraftEdit) -> DraftView = drafts.edit;
    /// The settings of the box with this id.
    inspect_draft(draft: String, id: String) -> Inspection = drafts.inspect;
    /// The earlier results that a setting can use, the nearest first. For a condition, those that
    /// it can test, or those that its test of `compared_with` can compare with.
    draft_candidates(draft: String, step: String, key: SettingKey, compared_with: Option<Pointer>) -> Vec<LinkCandidate> = drafts.candidates;
    /// The columns of the step's tables, on the files where an `existing` workflow last ran, or else
    /// in the default folder. None while a step before it is unfinished or fails.
    draft_columns(draft: String, step: String, existing: Option<DefinitionId>) -> Vec<String> = drafts.columns;
    /// Registers a draft without problems, as a new definition or the next version of an `existing` one.
    save_draft(draft: String, existing: Option<DefinitionId>) -> DefinitionId = drafts.save;

    /// The gallery of ready workflows.
    templates() -> Vec<TemplateView> = workflows.templates;
    /// Registers a template as a new definition, named by its title in `language`.
    import_template(name: String, language: Language) -> DefinitionView = workflows.import_template;

    /// The inputs that run a workflow on these files or folders. It runs nothing.
    inputs_for_files(source: Source, folder: PathBuf, paths: Vec<PathBuf>) -> Dropped = workflows.inputs_for_files;
    /// What a run may touch, and whether the user has allowed that. It runs nothing.
    review(source: Source, folder: PathBuf, inputs: RunInputs) -> Review = grants.review;
    /// Remembers the user's yes to a review.
    grant(fingerprint: String) -> () = grants.grant;
    /// Forgets every yes, and says how many there were.
    revoke_grants() -> u64 = grants.revoke_all;
    /// Runs on an overlay, with a run's events. It changes nothing.
    preview(source: Source, folder: PathBuf, inputs: RunInputs) -> PreviewView = runs.preview;
    /// A file of the newest preview, as it is and as it would be.
    compare(preview: RunId, change: Change) -> Comparison = runs.compare;
    /// Ends with the run. It fails only if the run can't start, as with `grant.needed`: a failed
    /// step is in the report.
    run(source: Source, folder: PathBuf, inputs: RunInputs) -> RunView = runs.run;
    /// As `run`. Its `run_started` repeats `watcher`, and with one its values stay in memory for
    /// `step_outputs` until the next watched run or preview.
    watch_run(watcher: Option<String>, source: Source, folder: PathBuf, inputs: RunInputs) -> RunView = runs.watch_run;
    /// As `preview`, and watched as by `watch_run`.
    watch_preview(watcher: Option<String>, source: Source, folder: PathBuf, inputs: RunInputs) -> PreviewView = runs.watch_preview;
    /// A new run of the same version, which does only the items that failed or weren't reached. It
    /// is watched as by `watch_run`. A run can be retried once, and its retry again.
    retry_run(watcher: Option<String>, run: RunId) -> RunView = runs.retry;
    cancel_run(run: RunId) -> () = runs.cancel;
    /// The most recent first.
    runs() -> Vec<RunSummary> = history.list;
    /// The latest 500 runs, `of` one workflow or of any, whose name then or now has `words` in it.
    find_runs(words: String, of: Option<DefinitionId>) -> Vec<RunSummary> = history.find;
    past_run(run: RunId) -> RunView = history.get;
    /// The workflow as it was run, even if it has been changed or deleted since.
    run_workflow(run: RunId) -> WorkflowView = history.workflow;
    /// What a step gave the first time that it succeeded, or without a `step` what the run gave.
    step_outputs(run: RunId, step: Option<String>) -> StepOutputs = runs.step_outputs;
    /// Up to 500 rows of the output `at` that place. It fails with `run.values_gone` once another
    /// run is watched.
    output_rows(run: RunId, step: Option<String>, at: Vec<u32>, from: u32, count: u32) -> Vec<Vec<String>> = runs.output_rows;
    /// Takes back what the run and its retries changed, except files that were edited since.
    undo(run: RunId) -> UndoReport = history.undo;
    /// Forgets a run that has ended, with the earlier versions that it keeps for `undo`. Ask first.
    erase_run(run: RunId) -> () = runs.erase;
    /// As `erase_run` for all runs, and deletes every conversation, chat and trace. Workflows,
    /// triggers, grants, facts and the shop stay. It gives the number of runs. Ask first.
    erase_history() -> u64 = erase_history;
    /// A small picture as a data URL, or nothing for a file that is no picture.
    thumbnail(folder: PathBuf, path: PathBuf) -> Option<String> = runs.thumbnail;

    /// Every workflow that has a trigger, armed or not.
    triggers() -> Vec<TriggerView> = triggers.list;
    /// Nothing if the workflow has no trigger.
    trigger(id: DefinitionId) -> Option<TriggerView> = triggers.get;
    /// What the trigger's runs would touch. Show it, and `grant` it, before arming. `inputs` need
    /// not hold the new file of a watched folder, nor what a webhook's caller gives, except paths.
    review_trigger(id: DefinitionId, version: Option<u32>, folder: PathBuf, inputs: RunInputs) -> Review = triggers.review;
    /// Lets this version, or without one the latest, start by itself. It replaces an earlier
    /// arming, and fails with `grant.needed` unless granted. A webhook without a `port` gets one.
    arm_trigger(id: DefinitionId, version: Option<u32>, folder: PathBuf, inputs: RunInputs, port: Option<u16>) -> Armed = triggers.arm;
    /// Whether it was armed. A run that is under way goes on.
    disarm_trigger(id: DefinitionId) -> bool = triggers.disarm;
    /// Whether Tenon starts at login, without its window, while a trigger is armed.
    autostart() -> bool = autostart.is_on;
    set_autostart(on: bool) -> () = autostart.set;

    /// The built-in teams and the user's own.
    teams() -> TeamList = teams.list;
    /// The conversations with teams that have a turn, the most recent first.
    chats() -> Vec<Chat> = chats.list;
    /// Without a `customer`, the sample shop's, or else a visitor. The researcher may search
    /// `folder`.
    create_chat(team: String, customer: Option<String>, folder: Option<PathBuf>) -> ChatView = chats.create;
    chat(chat: ChatId) -> ChatView = chats.get;
    set_chat_folder(chat: ChatId, folder: Option<PathBuf>) -> ChatView = chats.set_folder;
    /// Ends with the team's answer, and emits the `chat_` events meanwhile. If it fails, as with
    /// `model.not_chosen` or `chat.cancelled`, the message is not saved. After a refund it ends
    /// with an `unfinished` turn instead.
    send_chat(chat: ChatId, message: String) -> ChatTurn = chats.send;
    /// Answers the event `chat_approval`.
    answer_approval(id: u32, decision: RefundDecision) -> () = chats.answer_approval;
    /// Those that wait for an approval.
    waiting_chats() -> Vec<ChatId> = chats.waiting;
    cancel_chat(chat: ChatId) -> () = chats.cancel;
    delete_chat(chat: ChatId) -> () = chats.delete;

    shop() -> ShopView = shop.view;
    /// Prices are in hundredths.
    shop_products() -> Vec<Product> = shop.products;
    /// Amounts are in hundredths.
    shop_orders(customer: String) -> Vec<Order> = shop.orders;
    /// Adds a table's rows, all or none, and removes the whole sample. Articles may also
    /// be a document, or a folder of them.
    import_shop(kind: ImportKind, path: PathBuf, options: ImportOptions) -> ShopView = shop.import;
    configure_shop(changes: ShopChanges) -> ShopView = shop.configure;
    /// Deletes everything in the shop, refunds too, and restores the sample. Ask first.
    reset_shop() -> ShopView = shop.reset;

    /// The latest 500 turns of the builder and the teams, the most recent first.
    traces() -> Vec<TraceSummary> = traces.list;
    /// A trace's calls in the order of their starts. Each names its parent.
    timeline(trace: String) -> Vec<SpanRecord> = traces.timeline;
    /// Over the traces that are kept, the most used first.
    tool_totals() -> Vec<ToolTotal> = traces.tool_totals;

    nodes() -> Vec<NodeSummary> = catalog.list;
    /// The best match first.
    search_nodes(words: String) -> Vec<NodeSummary> = catalog.search;
    /// The node's `form.json`.
    node(id: String) -> Json = catalog.form;
}
