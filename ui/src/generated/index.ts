// Generated from the Rust types by `make types`. Do not edit.

export type Commands = {
  status: { args: Record<string, never>; result: Status };
  settings: { args: Record<string, never>; result: Settings };
  set_settings: { args: { settings: Settings }; result: Status };
  providers: { args: Record<string, never>; result: Array<ProviderView> };
  /** Puts the key in the system's keychain. No command gives it back. */
  set_api_key: { args: { service: Service; key: ApiKey }; result: null };
  clear_api_key: { args: { service: Service }; result: null };
  /** Where the service's key is, if it has one. */
  has_api_key: { args: { service: Service }; result: KeySource | null };
  /** Makes a model call of a build's size: with `key`, or else with the service's own. */
  test_endpoint: { args: { endpoint: EndpointChoice; key: ApiKey | null }; result: null };
  /** The names of the models that the service offers, asked for with `key` or else its own. */
  endpoint_models: { args: { service: Service; key: ApiKey | null }; result: Array<string> };
  /** The Ollama and LM Studio servers that run on this computer and have a model. */
  local_servers: { args: Record<string, never>; result: Array<LocalServer> };
  /** Whether the service may see samples of the user's files, and their earlier workflows. */
  sample_consent: { args: { service: Service }; result: SampleConsent };
  /** Show the user what is then sent, before allowing it. */
  set_sample_consent: { args: { service: Service; allowed: boolean }; result: null };
  /** The names of the secrets in the keychain, in lower case and with `_` for `-`. */
  secrets: { args: Record<string, never>; result: Array<string> };
  /** Puts a secret that workflows can name in the keychain. No command gives it back. */
  set_secret: { args: { name: string; value: ApiKey }; result: null };
  remove_secret: { args: { name: string }; result: null };
  /** The servers of common mail providers. */
  mail_providers: { args: Record<string, never>; result: Array<MailProvider> };
  /** A workflow that names no mailbox uses the first. */
  mailboxes: { args: Record<string, never>; result: Array<MailAccount> };
  /** Logs in, and only if that works keeps the mailbox, with its password in the keychain. */
  connect_mailbox: { args: { setup: MailSetup }; result: ConnectedMailbox };
  /** Makes a `connect_mailbox` that waits for the browser fail with `mail.cancelled`. */
  cancel_mail_sign_in: { args: Record<string, never>; result: null };
  /** Forgets the mailbox and its password. Ask first. */
  remove_mailbox: { args: { address: string }; result: null };
  /** The embedded models. */
  models: { args: Record<string, never>; result: Array<ModelInfo> };
  /** Ends when the model is installed, or fails with `library.cancelled` if it is stopped. */
  pull_model: { args: { name: string }; result: null };
  cancel_pull: { args: { name: string }; result: null };
  /** Deletes an embedded model or its unfinished download, and all saved prompts. Ask first. */
  remove_model: { args: { name: string }; result: null };
  /** Where the embedded models are kept. */
  models_folder: { args: Record<string, never>; result: ModelsFolder };
  /** Those that have a request, the most recent first. */
  conversations: { args: Record<string, never>; result: Array<ConversationSummary> };
  create_conversation: { args: { folder: string | null }; result: ConversationView };
  conversation: { args: { conversation: ConversationId }; result: ConversationView };
  set_folder: { args: { conversation: ConversationId; folder: string }; result: ConversationView };
  /** Plays a move up to the next gate, or with `accept_all` through all of them. It fails only if the move is refused, and then nothing has changed. */
  turn: { args: { conversation: ConversationId; played: Move; accept_all: boolean }; result: TurnOutcome };
  cancel_turn: { args: { conversation: ConversationId }; result: null };
  /** The nodes that the move `swap` can put in a step's place, the likeliest first. */
  alternatives: { args: { conversation: ConversationId; step: string }; result: Array<NodeSummary> };
  /** The workflow that it made stays. Ask first. */
  delete_conversation: { args: { conversation: ConversationId }; result: null };
  /** Requests to try on the files of `make_samples`. */
  examples: { args: Record<string, never>; result: Array<ExampleRequest> };
  /** Adds the sample files that are missing to a folder of their own, and gives that folder. */
  make_samples: { args: { language: Language }; result: string };
  /** Opens a conversation on a workflow, to change it or ask about it with the move `say`. A confirmed change is the definition's next version; of a file or a template, a new definition. */
  revise: { args: { source: WorkflowSource; folder: string | null }; result: ConversationView };
  /** Opens a conversation on the workflow of a failed run, with its repair pending. The move `resume` sends the failure to the model, so it needs the user's consent. */
  fix_run: { args: { run: RunId }; result: ConversationView };
  /** What the builder remembers, the newest first. A `turn` can add to it. */
  facts: { args: Record<string, never>; result: Array<RememberedFact> };
  /** Keeps `text` in place of any fact on where the same thing is. A relative path in it lies in `folder`, or else in the default folder. */
  remember_fact: { args: { text: string; folder: string | null }; result: RememberedFact };
  forget_fact: { args: { id: number }; result: null };
  /** The built-in skills and the user's own, and what is wrong with each file that is left out. */
  skills: { args: Record<string, never>; result: SkillList };
  /** Those that are not deleted, the most recent first. */
  definitions: { args: Record<string, never>; result: Array<DefinitionSummary> };
  /** Without a `version`, the latest. */
  definition: { args: { id: DefinitionId; version: number | null }; result: DefinitionView };
  /** The name is that of every version, so this makes no new one and grants stay. */
  rename_definition: { args: { id: DefinitionId; name: string }; result: null };
  /** A new definition with the latest version's steps. Its trigger is not armed. */
  duplicate_definition: { args: { id: DefinitionId; name: string }; result: DefinitionView };
  /** Show it before `delete_definition`. */
  dependents: { args: { id: DefinitionId }; result: Dependents };
  /** Disarms it, and from then on any use of it fails with `workflow.deleted`. Its versions stay, and its runs can still be undone. */
  delete_definition: { args: { id: DefinitionId }; result: null };
  /** The most recently deleted first. */
  deleted_definitions: { args: Record<string, never>; result: Array<DefinitionSummary> };
  /** Takes back `delete_definition`, except that it stays disarmed. */
  bring_back_definition: { args: { id: DefinitionId }; result: null };
  /** The latest first. */
  versions: { args: { id: DefinitionId }; result: Array<VersionSummary> };
  /** What the version `to` has otherwise than `from`. */
  version_changes: { args: { id: DefinitionId; from: number; to: number }; result: VersionChanges };
  /** Registers an earlier version again as the next one, so that none is lost. */
  restore_version: { args: { id: DefinitionId; version: number }; result: DefinitionView };
  /** The workflow, or an error with all its problems. */
  check: { args: { source: WorkflowSource }; result: WorkflowView };
  /** Registers a canvas file or a bundle as a new definition. */
  import_canvas: { args: { path: string }; result: DefinitionView };
  /** The text and what the user has to know of it. With a `path` it is also written there, whole or not at all. `language` is that of a picture's words; the notes come in both. Dify fails with `export.unsupported`, whose problems name the steps. */
  export: { args: { source: WorkflowSource; format: ExportFormat; language: Language; path: string | null }; result: Export };
  /** The files that `export_bundle` can carry. */
  bundle_files: { args: { source: WorkflowSource }; result: Array<BundleFile> };
  /** Writes a zip file of the canvas and the files of these `inputs`, as found from `folder`. */
  export_bundle: { args: { source: WorkflowSource; folder: string; inputs: Array<string>; path: string }; result: null };
  /** A workflow without steps, to be made by hand. */
  new_draft: { args: { name: string }; result: DraftView };
  /** The latest version, to be changed by hand. */
  open_draft: { args: { id: DefinitionId }; result: DraftView };
  /** The draft after an edit. Nothing is stored. */
  edit_draft: { args: { draft: string; edit: DraftEdit }; result: DraftView };
  /** The settings of the box with this id. */
  inspect_draft: { args: { draft: string; id: string }; result: Inspection };
  /** The earlier results that a setting can use, the nearest first. For a condition, those that it can test, or those that its test of `compared_with` can compare with. */
  draft_candidates: { args: { draft: string; step: string; key: SettingKey; compared_with: Pointer | null }; result: Array<LinkCandidate> };
  /** The columns of the step's tables, on the files where an `existing` workflow last ran, or else in the default folder. None while a step before it is unfinished or fails. */
  draft_columns: { args: { draft: string; step: string; existing: DefinitionId | null }; result: Array<string> };
  /** Registers a draft without problems, as a new definition or the next version of an `existing` one. */
  save_draft: { args: { draft: string; existing: DefinitionId | null }; result: DefinitionId };
  /** The gallery of ready workflows. */
  templates: { args: Record<string, never>; result: Array<TemplateView> };
  /** Registers a template as a new definition, named by its title in `language`. */
  import_template: { args: { name: string; language: Language }; result: DefinitionView };
  /** The inputs that run a workflow on these files or folders. It runs nothing. */
  inputs_for_files: { args: { source: WorkflowSource; folder: string; paths: Array<string> }; result: Dropped };
  /** What a run may touch, and whether the user has allowed that. It runs nothing. */
  review: { args: { source: WorkflowSource; folder: string; inputs: { [key in string]: JsonValue } }; result: Review };
  /** Remembers the user's yes to a review. */
  grant: { args: { fingerprint: string }; result: null };
  /** Forgets every yes, and says how many there were. */
  revoke_grants: { args: Record<string, never>; result: number };
  /** Runs on an overlay, with a run's events. It changes nothing. */
  preview: { args: { source: WorkflowSource; folder: string; inputs: { [key in string]: JsonValue } }; result: PreviewView };
  /** A file of the newest preview, as it is and as it would be. */
  compare: { args: { preview: RunId; change: Change }; result: Comparison };
  /** Ends with the run. It fails only if the run can't start, as with `grant.needed`: a failed step is in the report. */
  run: { args: { source: WorkflowSource; folder: string; inputs: { [key in string]: JsonValue } }; result: RunView };
  /** As `run`. Its `run_started` repeats `watcher`, and with one its values stay in memory for `step_outputs` until the next watched run or preview. */
  watch_run: { args: { watcher: string | null; source: WorkflowSource; folder: string; inputs: { [key in string]: JsonValue } }; result: RunView };
  /** As `preview`, and watched as by `watch_run`. */
  watch_preview: { args: { watcher: string | null; source: WorkflowSource; folder: string; inputs: { [key in string]: JsonValue } }; result: PreviewView };
  /** A new run of the same version, which does only the items that failed or weren't reached. It is watched as by `watch_run`. A run can be retried once, and its retry again. */
  retry_run: { args: { watcher: string | null; run: RunId }; result: RunView };
  cancel_run: { args: { run: RunId }; result: null };
  /** The most recent first. */
  runs: { args: Record<string, never>; result: Array<RunSummary> };
  /** The latest 500 runs, `of` one workflow or of any, whose name then or now has `words` in it. */
  find_runs: { args: { words: string; of: DefinitionId | null }; result: Array<RunSummary> };
  past_run: { args: { run: RunId }; result: RunView };
  /** The workflow as it was run, even if it has been changed or deleted since. */
  run_workflow: { args: { run: RunId }; result: WorkflowView };
  /** What a step gave the first time that it succeeded, or without a `step` what the run gave. */
  step_outputs: { args: { run: RunId; step: string | null }; result: StepOutputs };
  /** Up to 500 rows of the output `at` that place. It fails with `run.values_gone` once another run is watched. */
  output_rows: { args: { run: RunId; step: string | null; at: Array<number>; from: number; count: number }; result: Array<Array<string>> };
  /** Takes back what the run and its retries changed, except files that were edited since. */
  undo: { args: { run: RunId }; result: UndoReport };
  /** Forgets a run that has ended, with the earlier versions that it keeps for `undo`. Ask first. */
  erase_run: { args: { run: RunId }; result: null };
  /** As `erase_run` for all runs, and deletes every conversation, chat and trace. Workflows, triggers, grants, facts and the shop stay. It gives the number of runs. Ask first. */
  erase_history: { args: Record<string, never>; result: number };
  /** A small picture as a data URL, or nothing for a file that is no picture. */
  thumbnail: { args: { folder: string; path: string }; result: string | null };
  /** Every workflow that has a trigger, armed or not. */
  triggers: { args: Record<string, never>; result: Array<TriggerView> };
  /** Nothing if the workflow has no trigger. */
  trigger: { args: { id: DefinitionId }; result: TriggerView | null };
  /** What the trigger's runs would touch. Show it, and `grant` it, before arming. `inputs` need not hold the new file of a watched folder, nor what a webhook's caller gives, except paths. */
  review_trigger: { args: { id: DefinitionId; version: number | null; folder: string; inputs: { [key in string]: JsonValue } }; result: Review };
  /** Lets this version, or without one the latest, start by itself. It replaces an earlier arming, and fails with `grant.needed` unless granted. A webhook without a `port` gets one. */
  arm_trigger: { args: { id: DefinitionId; version: number | null; folder: string; inputs: { [key in string]: JsonValue }; port: number | null }; result: Armed };
  /** Whether it was armed. A run that is under way goes on. */
  disarm_trigger: { args: { id: DefinitionId }; result: boolean };
  /** Whether Tenon starts at login, without its window, while a trigger is armed. */
  autostart: { args: Record<string, never>; result: boolean };
  set_autostart: { args: { on: boolean }; result: null };
  /** The built-in teams and the user's own. */
  teams: { args: Record<string, never>; result: TeamList };
  /** The conversations with teams that have a turn, the most recent first. */
  chats: { args: Record<string, never>; result: Array<Chat> };
  /** Without a `customer`, the sample shop's, or else a visitor. The researcher may search `folder`. */
  create_chat: { args: { team: string; customer: string | null; folder: string | null }; result: ChatView };
  chat: { args: { chat: ChatId }; result: ChatView };
  set_chat_folder: { args: { chat: ChatId; folder: string | null }; result: ChatView };
  /** Ends with the team's answer, and emits the `chat_` events meanwhile. If it fails, as with `model.not_chosen` or `chat.cancelled`, the message is not saved. After a refund it ends with an `unfinished` turn instead. */
  send_chat: { args: { chat: ChatId; message: string }; result: ChatTurn };
  /** Answers the event `chat_approval`. */
  answer_approval: { args: { id: number; decision: RefundDecision }; result: null };
  /** Those that wait for an approval. */
  waiting_chats: { args: Record<string, never>; result: Array<ChatId> };
  cancel_chat: { args: { chat: ChatId }; result: null };
  delete_chat: { args: { chat: ChatId }; result: null };
  shop: { args: Record<string, never>; result: ShopView };
  /** Prices are in hundredths. */
  shop_products: { args: Record<string, never>; result: Array<Product> };
  /** Amounts are in hundredths. */
  shop_orders: { args: { customer: string }; result: Array<ShopOrder> };
  /** Adds a table's rows, all or none, and removes the whole sample. Articles may also be a document, or a folder of them. */
  import_shop: { args: { kind: ImportKind; path: string; options: ImportOptions }; result: ShopView };
  configure_shop: { args: { changes: ShopChanges }; result: ShopView };
  /** Deletes everything in the shop, refunds too, and restores the sample. Ask first. */
  reset_shop: { args: Record<string, never>; result: ShopView };
  /** The latest 500 turns of the builder and the teams, the most recent first. */
  traces: { args: Record<string, never>; result: Array<TraceSummary> };
  /** A trace's calls in the order of their starts. Each names its parent. */
  timeline: { args: { trace: string }; result: Array<SpanRecord> };
  /** Over the traces that are kept, the most used first. */
  tool_totals: { args: Record<string, never>; result: Array<ToolTotal> };
  nodes: { args: Record<string, never>; result: Array<NodeSummary> };
  /** The best match first. */
  search_nodes: { args: { words: string }; result: Array<NodeSummary> };
  /** The node's `form.json`. */
  node: { args: { id: string }; result: JsonValue };
};

export type Access = "read" | "write";

export type Account = {
/**
 * In the order of the steps.
 */
lines: Array<AccountLine>,
/**
 * The report's notes, without those that the lines say too.
 */
notes: Array<StepNote>,
/**
 * The outputs that say more than the lines and the changes do.
 */
outputs: Array<AccountOutput>, };

export type AccountLine = {
/**
 * Such as "3 of 4 files read. 1 failed."
 */
text: Label, is_warning: boolean,
/**
 * The first of the items that failed.
 */
failures: Array<StepFailure>, more_failures: number, };

export type AccountOutput = { name: string, title: Label, };

export type Action = {
/**
 * `a1`, `a2` and so on. It becomes the id of the action's step.
 */
id: string,
/**
 * In English, for searching the nodes.
 */
verb: string,
/**
 * In the language of the request.
 */
name: string,
/**
 * Gaps are marked with `…`. Empty for a step that was made by hand or by code.
 */
words: string, };

export type Activity = { "type": "started", trace: string, span: string, parent: string | null, kind: SpanKind, name: string,
/**
 * Milliseconds into the trace, by [`Trace::worked`].
 */
start: number, } | { "type": "wrote", span: string, text: string, } | { "type": "restarted", span: string, } | { "type": "completed", trace: string, span: string, parent: string | null, succeeded: boolean, milliseconds: number, cost: Cost,
/**
 * The start of its answer or error.
 */
result: string, };

export type AfterDrop = "run" | "preview" | "ask";

/**
 * It can't be serialized, and debug output hides it.
 */
export type ApiKey = string;

/**
 * Why a command failed. It holds no API key.
 */
export type AppError = {
/**
 * Stable, such as `model.unauthorized`.
 */
code: string,
/**
 * In English, for programs and models.
 */
message: string,
/**
 * What the user can do about it.
 */
hint: string,
/**
 * The message and the hint in Chinese.
 */
zh?: Translation,
/**
 * Each thing that is wrong with a canvas, or with the inputs of a run.
 */
problems: Array<Problem>, };

/**
 * What happens while a command is under way.
 */
export type AppEvent = { "type": "conversation", view: ConversationView, } | { "type": "activity", conversation: ConversationId, activity: Activity, } | { "type": "chat_activity", chat: ChatId, activity: Activity, } | { "type": "chat_state", chat: ChatId, state: GraphState, } | { "type": "chat_approval", chat: ChatId, approval: Approval, } | { "type": "pull", name: string, progress: PullProgress, } | { "type": "mail_sign_in", url: string, } | { "type": "run_started", run: RunId,
/**
 * What `watch_run` or `watch_preview` was given. A trigger's or a team's run has none.
 */
watcher: string | null, } | { "type": "run_progress", run: RunId, progress: Progress, } | { "type": "serving", here: boolean, } | { "type": "trigger_ready", id: DefinitionId, name: string, } | { "type": "triggered", id: DefinitionId, name: string, run: RunId | null, error: AppError | null, };

export type Approval = {
/**
 * What the command `answer_approval` takes.
 */
id: number, request: RefundRequest, };

export type Armed = { trigger: TriggerView,
/**
 * For a webhook. Tenon keeps only its hash, so this is the one time that it can be shown.
 */
token: string | null, };

export type ArmedState = { folder: string, inputs: JsonValue,
/**
 * For a schedule. In the past if it has a run to catch up on.
 */
next_time: string | null,
/**
 * For a webhook.
 */
url: string | null,
/**
 * The last run that the trigger started, once it has ended.
 */
last_run: RunSummary | null,
/**
 * Why it can't fire, or why its last run failed or was refused.
 */
problem: AppError | null,
/**
 * Whether the window or `tenon serve` is there to start it.
 */
is_served: boolean, };

/**
 * A file that a workflow reads, and that a bundle can carry.
 */
export type BundleFile = { input: string, title: Label, path: string,
/**
 * A template or a logo. Any other is the user's data, and goes along only if it is chosen.
 */
is_asset: boolean, };

/**
 * A further branch of an if.
 */
export type Case = { words: string, then: Array<SkeletonBlock>, };

export type Change = { kind: ChangeKind, path: string,
/**
 * Where a moved file was.
 */
from: string | null,
/**
 * The file's size in bytes. A folder has none.
 */
before: number | null, after: number | null, };

export type ChangeKind = "created" | "replaced" | "moved" | "deleted";

export type Chat = { id: ChatId, team: string,
/**
 * Whom the team's tools act for. Empty for a visitor.
 */
customer: string,
/**
 * What the researcher may search.
 */
folder: string | null,
/**
 * Empty before the first turn.
 */
title: string, updated_at: string, };

export type ChatId = string;

export type ChatTurn = { message: string,
/**
 * It may be Markdown, and a model may have written it.
 */
answer: string,
/**
 * The roles that worked on it.
 */
route: Array<string>,
/**
 * The tools that gave a result.
 */
tools: Array<string>,
/**
 * How a review team's loop ended.
 */
declaration: Declaration | null, usage: Usage,
/**
 * What the command `timeline` takes.
 */
trace: string,
/**
 * It was cut short after a refund, and the answer tells only of that.
 */
unfinished: boolean, };

export type ChatView = { chat: Chat, turns: Array<ChatTurn>,
/**
 * A turn is under way.
 */
busy: boolean,
/**
 * What that turn is waiting for.
 */
approval: Approval | null, };

/**
 * A setting of a step, as a name and a value to display.
 */
export type Chip = { name: Label, value: Label, source: ChipSource, };

export type ChipSource = "given" | "default" | "input" | "linked";

export type Choice = { value: string, title: Label, };

export type Code = "not_a_canvas" | "not_a_plan" | "newer_format" | "not_a_tree" | "too_large" | "empty" | "bad_id" | "duplicate_id" | "unknown_node" | "unknown_input" | "missing_input" | "bad_value" | "bad_reference" | "wrong_type" | "bad_formula" | "bad_block";

/**
 * How the Coder and the Reviewer left the script of a step.
 */
export type CodeReview = { step: string, declaration: Declaration, };

export type CodingVerdict = "passed" | "partial";

export type CommandLine = { program: string,
/**
 * As written in the workflow. An argument that depends on the data is shown as its formula.
 */
arguments: Array<string>, };

export type Comparison = { before: FileExcerpt | null, after: FileExcerpt | null, };

export type ConditionRule = {
/**
 * Whether one test is enough. Otherwise all must hold.
 */
any: boolean, tests: Array<ConditionTest>, };

export type ConditionTest = { subject: Pointer, operator: TestOperator,
/**
 * Unused by an operator that looks at the subject alone.
 */
operand: TextPiece, };

export type ConnectedMailbox = { account: MailAccount,
/**
 * Why it can't send. It can still be read, and take drafts.
 */
sending_problem: AppError | null, };

/**
 * A note that a model was given, for showing to the user.
 */
export type ContextCitation = { provider: string, title: string, };

export type ConversationId = string;

export type ConversationSummary = { id: ConversationId, title: string, folder: string, definition_id: DefinitionId | null, created_at: string, updated_at: string, };

export type ConversationView = { id: ConversationId,
/**
 * Empty before the request.
 */
title: string,
/**
 * What relative paths resolve against.
 */
folder: string, session: Session,
/**
 * Whether the moves `undo` and `redo` have anything to do.
 */
can_undo: boolean, can_redo: boolean,
/**
 * A turn is under way. Otherwise, a pending task waits for the move `resume`.
 */
busy: boolean,
/**
 * The workflow as far as it is known.
 */
diagram: Diagram,
/**
 * What the moves `set_value` and `swap` can change.
 */
controls: Array<StepControls>,
/**
 * There once the last stage is confirmed.
 */
definition: Runnable | null, };

/**
 * The cost of a span, including the spans inside it.
 */
export type Cost = { usage: Usage, tool_calls: number, };

export type Count = { number: number, unit: CountUnit, };

export type CountUnit = "files" | "rows" | "pictures" | "pages" | "items";

/**
 * How a Coder and Reviewer loop ended. Code writes it from what happened, so it can't overstate.
 */
export type Declaration = { verdict: CodingVerdict,
/**
 * The versions of the code that were written.
 */
rounds: number,
/**
 * What the Reviewer still holds against `code`.
 */
risks: Array<Finding>, summary: string,
/**
 * The body of a function of `input`: the last version that ran, or else the last.
 */
code: string,
/**
 * What it was run on.
 */
input: JsonValue,
/**
 * What it returned, or nothing if it failed.
 */
result: JsonValue | null, };

export type DefinitionId = string;

export type DefinitionSummary = { id: DefinitionId, name: string,
/**
 * The latest version.
 */
version: number, created_at: string, updated_at: string, deleted_at: string | null, };

export type DefinitionView = { id: DefinitionId, version: number, name: string, diagram: Diagram, inputs: Array<Field>, };

/**
 * What stops working while a workflow is deleted.
 */
export type Dependents = {
/**
 * The names of the workflows that call it.
 */
workflows: Array<string>,
/**
 * The teams that have it as a tool.
 */
teams: Array<string>, is_armed: boolean, };

/**
 * Figures with their places. A container comes before what it holds.
 */
export type Diagram = { boxes: Array<Placed>, links: Array<Link>, };

export type Difference = { kind: DifferenceKind,
/**
 * `start` for the name, the trigger and the inputs.
 */
step: string, title: Label, settings: Array<SettingChange>, };

export type DifferenceKind = "added" | "removed" | "changed" | "moved";

export type Doubt = { question: Label,
/**
 * The other reading, which [`crate::Move::TakeOther`] puts in this one's place.
 */
other: unknown, };

export type DraftEdit = { "kind": "rename", name: string, } | { "kind": "set_trigger", trigger: Trigger | null, } | { "kind": "insert", new: NewStep, at: DraftPlace, } | { "kind": "move", step: string, to: DraftPlace, } | { "kind": "nudge", step: string, up: boolean, } | { "kind": "duplicate", step: string, } | { "kind": "disable", step: string, disabled: boolean, } | { "kind": "delete", step: string, } | { "kind": "set", step: string, key: SettingKey, entry: SettingEntry, } | { "kind": "ask_each_run", step: string, input: string, } | { "kind": "add_item", step: string, section: StepSectionKind, name: string, } | { "kind": "rename_item", step: string, section: StepSectionKind, place: number, name: string, } | { "kind": "remove_item", step: string, section: StepSectionKind, place: number, };

/**
 * A place, with its point in the diagram.
 */
export type DraftGap = { place: DraftPlace, x: number, y: number,
/**
 * The title of the box before it, or for the first place in a block, of the box around it.
 */
anchor: Label,
/**
 * There is no step before or after it.
 */
is_alone: boolean, };

/**
 * Where a step is, or can be put.
 */
export type DraftPlace = {
/**
 * The control block around it.
 */
block: string | null,
/**
 * Which of that block's branches or lanes.
 */
body: number,
/**
 * How many steps come before it there.
 */
index: number, };

export type DraftProblem = {
/**
 * Empty for one of the whole workflow.
 */
step: string, key: SettingKey | null, text: Label, };

export type DraftView = {
/**
 * What the other commands take.
 */
draft: string, name: string, diagram: Diagram,
/**
 * Every place where a step can be put, in reading order.
 */
gaps: Array<DraftGap>,
/**
 * It can be saved when there are none.
 */
problems: Array<DraftProblem>,
/**
 * The step to select after this edit.
 */
focus: string | null, };

export type Dropped = { inputs: { [key in string]: JsonValue },
/**
 * A file would fit several inputs, and has been given to the likeliest.
 */
is_guess: boolean, next: AfterDrop, };

export type EditableValue = { field: Field,
/**
 * Null if it is left out, or asked for at each run.
 */
value: JsonValue, };

export type Effect = "reads_files" | "writes_files" | "moves_files" | "network" | "sends_messages" | "reads_mail" | "changes_mail" | "runs_commands" | "asks_model" | "calls_workflow" | "notifies";

export type EndpointChoice = { provider: Provider,
/**
 * Empty for the provider's own.
 */
base_url: string, model: string, };

/**
 * A request that works on the sample files of its language.
 */
export type ExampleRequest = { request: Label,
/**
 * The node that it is mostly about.
 */
node: string, };

export type Export = { text: string, notes: Array<ExportNote>, };

export type ExportFormat = "canvas" | "plan" | "n8n" | "dify" | "mermaid" | "svg" | "png";

/**
 * Something that the user has to set up or know before using the export.
 */
export type ExportNote = {
/**
 * Stable, such as `calls_tenon`.
 */
code: string,
/**
 * The ids of the steps that it is about. None if it is about the whole workflow.
 */
steps: Array<string>, text: Label, };

/**
 * Why a step failed. The engine adds which step it was.
 */
export type Fault = {
/**
 * Stable, such as `file.not_found`.
 */
code: string,
/**
 * In English, for programs and models.
 */
message: string,
/**
 * What the user can do about it.
 */
hint: string,
/**
 * The message and the hint in Chinese.
 */
zh?: Translation, };

/**
 * One input or output, of a node or of a workflow.
 */
export type Field = { name: string, title: Label,
/**
 * Anything that the title doesn't explain. May be empty.
 */
help: Label, shape: Shape,
/**
 * May be left without a value.
 */
optional: boolean, default: JsonValue | null, minimum: number | null, maximum: number | null,
/**
 * Common values of a free text, such as colours. The node takes each by its titles too.
 */
known_values?: Array<Choice>, };

/**
 * One box, with the boxes inside it.
 */
export type Figure = { id: string, kind: FigureKind, title: Label,
/**
 * The node's id, for a step.
 */
node: string | null, origin: Origin | null, disabled?: boolean, chips: Array<Chip>, children: Array<Figure>, };

export type FigureKind = "start" | "end" | "step" | "slot" | "for_each" | "while" | "if" | "parallel" | "try" | "branch";

export type FileExcerpt = { "kind": "image", thumbnail: string, width: number, height: number, } | { "kind": "table" } & TableExcerpt | { "kind": "text", text: string, } | { "kind": "pdf", page_count: number, };

export type Finding = { problem: string, severity: FindingSeverity,
/**
 * In words, never code.
 */
suggestion: string,
/**
 * The Reviewer isn't sure that this is a fault.
 */
doubt: boolean, };

export type FindingSeverity = "high" | "medium" | "low";

/**
 * The default allows nothing.
 */
export type Grant = { read: Array<GrantedFolder>,
/**
 * Files there may be read, created, replaced, moved and deleted.
 */
write: Array<GrantedFolder>,
/**
 * As `example.com`, or `example.com:8080` with a port of its own.
 */
hosts: Array<string>,
/**
 * Some addresses come from the data, so a request may go to any host. A redirect may not.
 */
any_host: boolean,
/**
 * Requests other than GET.
 */
changes_websites: boolean, mail_servers: Array<string>,
/**
 * Omitted if empty, so that stored grants without mailboxes keep their fingerprints.
 */
mailboxes?: Array<MailboxUse>,
/**
 * The names of the secrets that are addresses to post to.
 */
webhooks: Array<string>, secrets: Array<SecretUse>, commands: Array<CommandLine>, tools: Array<ToolUse>, model: boolean, workflows: Array<string>, };

/**
 * A folder, by its real path.
 */
export type GrantedFolder = { folder: string, with_subfolders: boolean, };

export type GraphMessage = {
/**
 * A role's name, or `None` for the user.
 */
from: string | null, text: string, };

export type GraphState = {
/**
 * An update appends to these.
 */
messages: Array<GraphMessage>,
/**
 * An update replaces this: a worker's name, or FINISH.
 */
next: string | null, };

export type ImportKind = "products" | "bundles" | "orders" | "articles";

/**
 * The inputs of `table.read`, for a file that leaves one of them open.
 */
export type ImportOptions = { sheet?: string, header_row?: number, encoding?: string, decimal_mark?: string, date_order?: string, };

export type Inspection = {
/**
 * For a branch, its block's.
 */
step: string, kind: FigureKind, title: Label, node: string | null, description: Label | null, disabled: boolean,
/**
 * Those that belong to no one setting.
 */
problems: Array<Label>, settings: Array<StepSetting>, sections: Array<StepSection>,
/**
 * What happens when it fails or takes too long.
 */
policy: Array<StepSetting>,
/**
 * For the start.
 */
trigger: TriggerSetting | null,
/**
 * Where a step that is added now belongs.
 */
next_place: DraftPlace, };

export type JsonValue = number | string | boolean | Array<JsonValue> | { [key in string]: JsonValue } | null;

export type KeySource = "environment" | "keychain";

/**
 * A text for people, in English and Chinese.
 */
export type Label = { en: string, zh: string, };

export type Language = "en" | "zh";

/**
 * `to` runs after `from`, in the same container.
 */
export type Link = { from: string, to: string, };

export type LinkCandidate = { pointer: Pointer, name: Label,
/**
 * The title of its step, numbered if others have the same.
 */
step: Label,
/**
 * As a formula spells it.
 */
source: string, usage: PointerUsage,
/**
 * It is plain data, of which the user may name a field.
 */
has_fields: boolean,
/**
 * What a condition can ask about it.
 */
operators: Array<OperatorView>, };

/**
 * A model server that runs on this computer.
 */
export type LocalServer = { provider: Provider, base_url: string, models: Array<string>, };

/**
 * How the items of a for-each ended, summed over every time that it ran. Items that are neither
 * done nor failed were not reached.
 */
export type LoopRecord = { step: string, total: number, done: number,
/**
 * How many of `done` an earlier run had already finished.
 */
done_before: number, failed: number,
/**
 * The first few failures.
 */
failures: Array<StepFailure>, };

/**
 * A mailbox that the user has connected. It holds nothing secret.
 */
export type MailAccount = {
/**
 * In lower case.
 */
address: string, user: string, imap: MailServer, smtp: MailServer,
/**
 * The name of the secret that is its password, or with `oauth` its refresh token.
 */
secret: string, oauth: OAuthClient | null, };

export type MailAction = "read" | "change" | "draft" | "send";

export type MailChange = { "kind": "read" } | { "kind": "unread" } | { "kind": "flag" } | { "kind": "unflag" } | { "kind": "move", folder: string, };

export type MailLogin = { "kind": "password", password: ApiKey, } | { "kind": "secret", name: string, } | { "kind": "sign_in", client: OAuthClient, };

export type MailProvider = { id: string, name: string,
/**
 * None for a provider that hosts a firm's own domain.
 */
domains: Array<string>, imap: string, smtp: string,
/**
 * For a provider that takes no passwords.
 */
oauth: OAuthService | null, };

export type MailSecurity = "tls" | "starttls" | "none";

export type MailServer = { host: string, port: number, security: MailSecurity, };

export type MailSetup = { address: string,
/**
 * Without one, the address.
 */
user: string | null,
/**
 * `host` or `host:port`, after an optional `tls://`, `starttls://` or `none://`.
 */
imap: string,
/**
 * As `imap`.
 */
smtp: string, login: MailLogin, };

export type MailboxUse = {
/**
 * Its address, or empty for the mailbox that was connected first.
 */
account: string, action: MailAction, };

export type ModelChoice = { "kind": "embedded", name: string, } | { "kind": "endpoint" } & EndpointChoice;

export type ModelInfo = { name: string, title: string, download_bytes: number, disk_bytes: number,
/**
 * What it takes now, with any unfinished download.
 */
used_bytes: number, installed: boolean, recommended: boolean,
/**
 * Tenon hasn't been benchmarked with it.
 */
unmeasured: boolean, };

/**
 * The model of every agent that has none of its own.
 */
export type ModelStatus = {
/**
 * Nothing at the first start.
 */
choice: ModelChoice | null, name: string | null,
/**
 * If so, the settings' models are not used.
 */
from_environment: boolean, ready: boolean,
/**
 * Why it isn't ready: `model.not_chosen`, `library.not_downloaded`, `model.no_key` and so on.
 */
problem: AppError | null, };

export type ModelsFolder = { path: string,
/**
 * Of the prompts that are saved so that a model needn't read them again.
 */
cache_bytes: number, };

/**
 * What the user does.
 */
export type Move = { "kind": "say", text: string, } | { "kind": "confirm", stage: Stage, } | { "kind": "adjust", stage: Stage, text: string, } | { "kind": "go_back", stage: Stage, } | { "kind": "set_value", step: string, input: string, value: JsonValue, } | { "kind": "swap", step: string, node: string, } | { "kind": "remove", step: string, } | { "kind": "undo" } | { "kind": "redo" } | { "kind": "recheck" } | { "kind": "take_other" } | { "kind": "resume" };

export type NewStep = { "kind": "node", node: string, } | { "kind": "if" } | { "kind": "for_each" } | { "kind": "batch" } | { "kind": "while" } | { "kind": "parallel" } | { "kind": "try" };

export type NodeSummary = { id: string, title: Label, description: Label, effects: Array<Effect>, };

/**
 * Said by code, from what really happened.
 */
export type Notice = { "kind": "went_back", stage: Stage, } | { "kind": "unchanged", stage: Stage, } | { "kind": "not_understood" } | { "kind": "starts_by_hand" } | { "kind": "needs_arming" } | { "kind": "cancelled" } | { "kind": "undone" } | { "kind": "redone" } | { "kind": "nothing_earlier" } | { "kind": "cards_set_aside" } | { "kind": "change_declined" } | { "kind": "change_dropped" } | { "kind": "value_kept", setting: Label, value: Label, } | { "kind": "value_changed", setting: Label, value: Label, now: Label, } | { "kind": "value_replaced", setting: Label, value: Label, now: Label, } | { "kind": "value_dropped", setting: Label, value: Label, } | { "kind": "step_removed", title: Label, } | { "kind": "newer_version", version: number, } | { "kind": "changes_set_aside" };

/**
 * An application that is registered with a provider.
 */
export type OAuthClient = { client_id: string, authorize_url: string, token_url: string, scope: string, };

/**
 * A provider's OAuth endpoints and scope.
 */
export type OAuthService = { authorize_url: string, token_url: string, scope: string, };

/**
 * In the language of the request.
 */
export type Obstacle = { "kind": "question", "text": string } | { "kind": "declined", "text": string };

export type OperatorView = { operator: TestOperator, words: Label, takes_operand: boolean, };

export type OrderItem = { product: string, quantity: number,
/**
 * For the whole quantity, if the shop's table gave it.
 */
amount: number | null, };

export type OrderStatus = "paid" | "shipped" | "delivered" | "closed";

/**
 * Why a step is there.
 */
export type Origin = { "kind": "asked", words: string, } | { "kind": "added" };

export type PassRecord = {
/**
 * Counted from 1.
 */
number: number, milliseconds: number,
/**
 * Summaries of the outputs.
 */
outputs: { [key in string]: JsonValue }, fault: Fault | null, };

export type PendingTask = { "kind": "read", text: string, } | { "kind": "run", stage: Stage, adjustment: string | null, } | { "kind": "check" };

export type Permission = { kind: PermissionKind, text: Label,
/**
 * Undo can't take it back.
 */
lasting: boolean, };

export type PermissionKind = "read" | "write" | "web" | "message" | "secret" | "command" | "model";

export type Placed = {
/**
 * Without its children, which are boxes of their own.
 */
figure: Figure, parent: string | null,
/**
 * From the parent's top left corner.
 */
x: number, y: number, width: number, height: number, };

/**
 * A reference to an earlier step's output, to one of its attributes, or to its length.
 */
export type Pointer = { step: string, output: string,
/**
 * An attribute, or a record's field.
 */
part: string | null,
/**
 * Whether it stands for the number of items.
 */
count: boolean, };

/**
 * What it would be in the setting.
 */
export type PointerUsage = "whole" | "piece" | "item";

export type PreviewView = {
/**
 * For `compare`. A preview is not in the history of runs.
 */
id: RunId, report: RunReport, account: Account, };

/**
 * One thing that is wrong with a plan, a workflow or a canvas, for people and models alike.
 */
export type Problem = { code: Code, step: string | null, field: string | null, message: string, hint: string,
/**
 * The message and the hint in Chinese.
 */
zh?: Translation, };

export type Product = { name: string, price: number,
/**
 * A recommended set holds one product of each category. If empty, the name is the category.
 */
category: string, features: string,
/**
 * Empty if `features` serves both languages.
 */
features_zh: string,
/**
 * What else customers call it.
 */
keywords: Array<string>,
/**
 * What it is good for.
 */
uses: Array<string>,
/**
 * Whether it can be returned without a fault.
 */
returnable: boolean, };

/**
 * A step began or ended.
 */
export type Progress = { step: string, running: boolean,
/**
 * How often it has finished so far.
 */
passes: number,
/**
 * The total time of those passes.
 */
milliseconds: number,
/**
 * Whether any pass failed.
 */
has_failed: boolean,
/**
 * For a for-each, the number of items done and the total.
 */
items: [number, number] | null, };

/**
 * A correction that has met a question or a refusal. The cards stand as they were.
 */
export type Proposal = { stage: Stage,
/**
 * The correction, and the answers to earlier questions about it.
 */
messages: Array<string>, obstacle: Obstacle, };

export type Provider = "dashscope" | "deepseek" | "openai" | "anthropic" | "gemini" | "openrouter" | "ollama" | "lmstudio" | "custom";

export type ProviderView = { id: Provider, title: string, default_base_url: string | null, needs_key: boolean,
/**
 * Each region's name and address, where a key works in only one.
 */
regions: Array<[string, string]>, };

export type PullPhase = "downloading" | "checking" | "converting";

/**
 * How many bytes of a phase are done.
 */
export type PullProgress = { phase: PullPhase, done: number, total: number, };

export type Refund = { kind: RefundKind,
/**
 * `None` for a refund of all that was left of the order.
 */
product: string | null, quantity: number,
/**
 * Zero for an exchange.
 */
amount: number, };

export type RefundDecision = "approve" | "decline" | "not_faulty";

export type RefundKind = "refund" | "exchange";

/**
 * A refund or an exchange that the rules allow, and that waits for the user.
 */
export type RefundRequest = { order: string, kind: RefundKind,
/**
 * The customer's words about a fault, if the rules allow this only for a faulty item.
 */
fault: string | null,
/**
 * The question that the user is asked. No model writes it.
 */
question: Label, };

export type RememberedFact = { id: number,
/**
 * In the user's own words.
 */
text: string,
/**
 * What lies at `path`, if the fact says where something is.
 */
subject: string | null, path: string | null,
/**
 * The conversation's folder, which a relative `path` is resolved against.
 */
folder: string, noted_at: string, };

/**
 * What is to be done to what, each part tied to the words that asked for it.
 */
export type Requirement = { title: string, objects: Array<Thing>, actions: Array<Action>, traits: Array<Trait>,
/**
 * Words of the user's that ask for no step, such as background and examples.
 */
remarks?: Array<string>, trigger?: Trigger, };

export type RetryState = { "kind": "unavailable" } | { "kind": "ready" } | { "kind": "blocked", reason: Label, };

/**
 * What to show the user before a run.
 */
export type Review = { grant: Grant,
/**
 * The grant in plain words.
 */
permissions: Array<Permission>,
/**
 * What the command `grant` takes.
 */
fingerprint: string,
/**
 * The user has allowed just this before, or there is nothing to allow.
 */
granted: boolean,
/**
 * A preview changes nothing, so it needs the grant only if it sends data somewhere.
 */
preview_needs_grant: boolean, };

export type RoleView = { name: string, card: string,
/**
 * Tools and other roles.
 */
tools: Array<string>,
/**
 * Its key in [`Settings::agent_models`](crate::Settings).
 */
model_key: string, };

export type RunId = string;

export type RunOutcome = "succeeded" | "failed" | "cancelled";

/**
 * What a run did. `changes` is complete even if the run failed.
 */
export type RunReport = { status: RunOutcome, outputs: { [key in string]: JsonValue }, changes: Array<Change>,
/**
 * What a preview listed instead of doing it.
 */
withheld: Array<Withheld>,
/**
 * How steps interpreted their input.
 */
notes: Array<StepNote>, steps: Array<StepRecord>, loops: Array<LoopRecord>, failure: StepFailure | null,
/**
 * From the engine's start to its end.
 */
milliseconds: number, };

export type RunStatus = "succeeded" | "failed" | "cancelled" | "interrupted";

export type RunSummary = { id: RunId, name: string, definition_id: DefinitionId | null, version: number | null, folder: string,
/**
 * `None` while it runs.
 */
status: RunStatus | null, started_at: string, finished_at: string | null, undone: RunUndone | null, };

/**
 * How much of a run was taken back.
 */
export type RunUndone = "partly" | "wholly";

export type RunView = { summary: RunSummary, inputs: JsonValue,
/**
 * Nothing while it runs, or if its process died.
 */
report: RunReport | null,
/**
 * Empty without a report.
 */
account: Account, retry: RetryState,
/**
 * Of the run and its retries, which are undone together.
 */
undo: UndoState,
/**
 * How many changes to files the others of those made.
 */
other_changes: number,
/**
 * What the latest undo left alone.
 */
left: Array<SkippedFile>, };

export type Runnable = { id: DefinitionId, version: number, inputs: Array<Field>, };

export type SampleConsent = {
/**
 * Whom it is for.
 */
address: string,
/**
 * Nothing until the user has decided, which counts as a no.
 */
allowed: boolean | null,
/**
 * If so, the saved choice is not used.
 */
from_environment: boolean, };

export type Schedule = {
/**
 * Minute, hour, day, month and weekday. A sixth field in front is the second.
 */
cron: string,
/**
 * Such as `Asia/Shanghai`. Without one, the computer's.
 */
time_zone?: string, };

export type SecretUse = { name: string,
/**
 * `None` if the data names the host.
 */
host: string | null, };

/**
 * Whom a key is for. The address is part of it, so a changed address is not sent the old key.
 */
export type Service = { provider: Provider,
/**
 * Empty for the provider's own.
 */
base_url: string, };

/**
 * One conversation about one workflow.
 */
export type Session = { request: string,
/**
 * The stages so far, in order. All but the last are confirmed.
 */
stages: Array<StageRecord>,
/**
 * Whether the last stage of all is confirmed too.
 */
finished: boolean,
/**
 * Work that is under way, or that failed or was cut short and can be tried again.
 */
pending: PendingTask | null, transcript: Array<TranscriptEntry>, proposal: Proposal | null, };

export type SettingChange = { name: Label, before: Label | null, after: Label | null, };

export type SettingEntry = { "kind": "fixed", value: JsonValue, } | { "kind": "text", pieces: Array<TextPiece>, } | { "kind": "link", pointer: Pointer, } | { "kind": "links", pointers: Array<Pointer>, } | { "kind": "rule", rule: ConditionRule, } | { "kind": "formula", source: string, is_template: boolean, };

export type SettingKey = { "kind": "input", name: string, } | { "kind": "items" } | { "kind": "batch" } | { "kind": "keep_going" } | { "kind": "condition", branch: number, } | { "kind": "max_passes" } | { "kind": "state", name: string, } | { "kind": "next", name: string, } | { "kind": "result", body: number, name: string, } | { "kind": "retries" } | { "kind": "retry_delay" } | { "kind": "timeout" } | { "kind": "answer_kind", name: string, } | { "kind": "default_answer", name: string, } | { "kind": "may_be_empty", name: string, };

export type Settings = {
/**
 * Of the window. Without one, the system's.
 */
language: Language | null,
/**
 * Without one, the system's.
 */
theme?: Theme | null,
/**
 * Without one, an embedded model that is already installed.
 */
model: ModelChoice | null,
/**
 * For the agents that don't use `model`, by name.
 */
agent_models: { [key in string]: ModelChoice },
/**
 * The address of the SearXNG server that a researcher may search.
 */
searxng?: string | null,
/**
 * The first start's screen has been left, and doesn't come back.
 */
is_welcomed?: boolean | null, };

/**
 * The values that a field takes. Finer than [`Type`]: it also picks the control in a form and
 * the options that a small model gets.
 */
export type Shape = { "kind": "text" } | { "kind": "column" } | { "kind": "integer" } | { "kind": "number" } | { "kind": "boolean" } | { "kind": "date" } | { "kind": "file", access: Access, } | { "kind": "folder", access: Access, } | { "kind": "image" } | { "kind": "table" } | { "kind": "pdf" } | { "kind": "json" } | { "kind": "choice", options: Array<Choice>, } | { "kind": "list", item: Shape, } | { "kind": "record", fields: Array<Field>, };

/**
 * The settings to change. The others stay.
 */
export type ShopChanges = { currency?: string, return_days?: number, fault_days?: number, };

export type ShopCounts = { products: number, bundles: number, orders: number, articles: number, refunds: number, };

export type ShopOrder = { id: string, customer: string,
/**
 * One for each product.
 */
items: Array<OrderItem>, amount: number, status: OrderStatus,
/**
 * An ISO date.
 */
delivered_on: string | null, carrier: string, tracking: string,
/**
 * Where the parcel was last seen.
 */
location: string,
/**
 * The oldest first. Only [`Shop::record_refund`] adds one.
 */
refunds: Array<Refund>, };

export type ShopSettings = {
/**
 * The shop is the one that Tenon comes with. The first import ends that.
 */
is_sample: boolean,
/**
 * The sign or code that is written before an amount. Empty if it is unknown.
 */
currency: string,
/**
 * Days after delivery for a return without a reason. Unknown until the shop sets it.
 */
return_days: number | null,
/**
 * The same for a faulty item, if that is longer.
 */
fault_days: number | null, };

export type ShopView = { counts: ShopCounts, settings: ShopSettings,
/**
 * The customers who have an order.
 */
customers: Array<string>,
/**
 * Whom a chat is with unless it names another. Only the sample has one.
 */
default_customer: string | null, };

export type Shown = { "kind": "nothing" } | { "kind": "boolean", value: boolean, } | { "kind": "text", text: string, more: number, } | { "kind": "picture", url: string | null, width: number, height: number, } | { "kind": "pdf", page_count: number, } | { "kind": "rows", columns: Array<string> | null, row_count: number, first_rows: Array<Array<string>>,
/**
 * What `output_rows` takes. Without it, `first_rows` are all that is left.
 */
at: Array<number> | null, } | { "kind": "list", items: Array<Shown>, more: number, } | { "kind": "record", fields: Array<ShownOutput>, more: number, };

export type ShownOutput = { name: string, title: Label, value: Shown, };

/**
 * The control blocks, with a slot for each action.
 */
export type Skeleton = { blocks: Array<SkeletonBlock>, };

export type SkeletonBlock = { "kind": "slot", id: string, } | { "kind": "for_each", id: string, words: string, body: Array<SkeletonBlock>, } | { "kind": "while", id: string, words: string, body: Array<SkeletonBlock>, } | { "kind": "if", id: string, words: string, then: Array<SkeletonBlock>, else_if?: Array<Case>, otherwise: Array<SkeletonBlock>, } | { "kind": "parallel", id: string, words: string, lanes: Array<Array<SkeletonBlock>>, } | { "kind": "try", id: string, words: string, body: Array<SkeletonBlock>, catch: Array<SkeletonBlock>, };

export type Skill = {
/**
 * Its file's name, without `.md`.
 */
name: string, description: string,
/**
 * It is loaded if a message has one of these phrases.
 */
when: Array<string>,
/**
 * Markdown.
 */
recipe: string, built_in: boolean, };

export type SkillList = {
/**
 * The user's own first.
 */
skills: Array<Skill>,
/**
 * One for each file that was left out.
 */
problems: Array<AppError>,
/**
 * Where the user's own go. It may not exist yet.
 */
folder: string, };

export type SkipReason = { "kind": "edited" } | { "kind": "gone" } | { "kind": "place_taken", place: string, } | { "kind": "failed", cause: string, };

/**
 * A file that undo left alone.
 */
export type SkippedFile = { path: string, because: SkipReason,
/**
 * The backup from before the run, if the run replaced or deleted the file.
 */
earlier_version: string | null, };

export type SpanKind = "agent" | "model" | "tool";

/**
 * One call. Its tokens include those of the calls inside it.
 */
export type SpanRecord = { id: string, parent: string | null, kind: "agent" | "model" | "tool", name: string,
/**
 * In milliseconds since its trace began.
 */
start: number, milliseconds: number, succeeded: boolean, input_tokens: number, output_tokens: number, result: string, };

export type Stage = "requirement" | "skeleton" | "selection";

/**
 * Something that is valid, and may still not be what the user meant.
 */
export type StageFinding = { "code": "unused_words", words: string, } | { "code": "unused_path", path: string, } | { "code": "unused_value", value: string, } | { "code": "unasked_step", step: string, title: Label, } | { "code": "unused_result", step: string, title: Label, } | { "code": "impossible_schedule", words: string, } | { "code": "missing_path", path: string, nearest: string | null, } | { "code": "unknown_column", step: string, column: string, nearest: string | null, } | { "code": "flow_mended" } | { "code": "unwritten_target", path: string, } | { "code": "nothing_changed" } | { "code": "no_rows" };

export type StageOutput = { "kind": "requirement", "value": Requirement } | { "kind": "skeleton", "value": Skeleton } | { "kind": "selection", "value": unknown } | { "kind": "obstacle", "value": Obstacle };

export type StageRecord = { stage: Stage, output: StageOutput,
/**
 * What the user asked to have changed at this stage, in order.
 */
adjustments: Array<string>,
/**
 * How often the user changed a value or a node on the card.
 */
edits: number, cost: Cost,
/**
 * What code still holds against the result.
 */
findings: Array<StageFinding>,
/**
 * How often the result went back to the model, for its findings or a failed trial.
 */
repairs: number,
/**
 * How a selection fared on the user's files.
 */
trial: Trial | null,
/**
 * For a revised selection: how the workflow differs from the one before.
 */
difference: Array<Difference> | null, reviews: Array<CodeReview>,
/**
 * The remembered facts and the skills that the model was given.
 */
context?: Array<ContextCitation>, doubt?: Doubt, };

export type Status = { model: ModelStatus,
/**
 * The lead's key in [`Settings::agent_models`](crate::Settings). A SubAgent's is its name.
 */
lead: string, subagents: Array<SubAgentCard>,
/**
 * The folder of a new conversation.
 */
default_folder: string, };

/**
 * What can be changed of one step.
 */
export type StepControls = { step: string, values: Array<EditableValue>, can_swap: boolean, can_remove: boolean, };

export type StepFailure = { step: string | null,
/**
 * What the innermost loop was working on.
 */
item: string | null, fault: Fault, };

/**
 * Something that a step interpreted, such as a Total row that it left out.
 */
export type StepNote = { step: string,
/**
 * Stable, such as `table.total_row`.
 */
code: string, message: Label,
/**
 * What the innermost loop was working on.
 */
item: string | null,
/**
 * How many later notes of this step and code are not listed.
 */
more: number, };

export type StepOutputs = { outputs: Array<ShownOutput>,
/**
 * The values are no longer in memory, and these are what the report kept of them.
 */
is_stored: boolean, };

export type StepRecord = { step: string, passes: number,
/**
 * How many of the passes failed or were stopped.
 */
failed_passes: number, milliseconds: number,
/**
 * The size of its main input, summed over all passes. `given` is the same for its main output.
 */
taken: Count | null, given: Count | null,
/**
 * Its first passes, followed by the earliest later ones that failed. At most ten.
 */
history: Array<PassRecord>, };

export type StepSection = { kind: StepSectionKind, items: Array<StepSectionItem>, can_add: boolean, can_remove: boolean, };

export type StepSectionItem = {
/**
 * Of an input, or of a value that the user names.
 */
name: Label | null, settings: Array<StepSetting>, };

export type StepSectionKind = "inputs" | "branches" | "lanes" | "state" | "results";

export type StepSetting = { key: SettingKey, field: Field, entry: SettingEntry,
/**
 * The same as a formula, if it can be one.
 */
formula: SettingEntry | null,
/**
 * What the pointers in the entry are called.
 */
named: Array<LinkCandidate>,
/**
 * The user can have it asked for with each run.
 */
can_ask: boolean, problem: Label | null, };

/**
 * What the lead knows of a SubAgent.
 */
export type SubAgentCard = { name: string, description: string, };

export type TableExcerpt = { columns: Array<string>, row_count: number, first_rows: Array<Array<JsonValue>>, };

export type TeamKind = "supervisor" | "routing" | "review";

export type TeamList = { teams: Array<TeamView>,
/**
 * One for each team file that can't be used.
 */
problems: Array<AppError>,
/**
 * Where the user's team files go.
 */
folder: string, };

export type TeamView = { name: string, kind: TeamKind, title: Label, description: Label,
/**
 * Messages to start with.
 */
suggestions: Array<string>,
/**
 * The lead first.
 */
roles: Array<RoleView>,
/**
 * Its chats are with one of the shop's customers.
 */
uses_shop: boolean,
/**
 * It can search a chat's folder.
 */
uses_folder: boolean, };

export type TemplateView = { name: string, title: Label, description: Label, inputs: Array<Field>, };

export type TestOperator = "equals" | "differs" | "above" | "at_least" | "below" | "at_most" | "contains" | "lacks" | "starts_with" | "ends_with" | "holds" | "fails";

export type TextPiece = { "kind": "text", text: string, } | { "kind": "pointer", pointer: Pointer, };

export type Theme = "light" | "dark";

/**
 * Something that the chore starts from or ends in.
 */
export type Thing = { name: string, role: ThingRole,
/**
 * Exactly as the user wrote it. Null if they named none.
 */
path: string | null, };

export type ThingRole = "source" | "target";

export type ToolTotal = { name: string, calls: number, failures: number, mean_milliseconds: number, longest_milliseconds: number, };

/**
 * A tool of an MCP server.
 */
export type ToolUse = { server: string, tool: string,
/**
 * As in a [`CommandLine`], each with its name.
 */
arguments: Array<string>, };

/**
 * One turn of the builder or of a team.
 */
export type TraceSummary = { id: string,
/**
 * `None` for a turn of the builder.
 */
team: string | null, title: string, started_at: string, milliseconds: number, model_calls: number, input_tokens: number, output_tokens: number, };

export type Trait = "serial" | "repeated" | "conditional" | "batched" | "triggered";

/**
 * One item of the conversation as it is shown.
 */
export type TranscriptEntry = { "kind": "user", text: string, } | { "kind": "answer", text: string, } | { "kind": "card", stage: Stage, } | { "kind": "notice", notice: Notice, } | { "kind": "failure", code: string, message: string, hint: string,
/**
 * The message and the hint in Chinese.
 */
zh?: Translation, };

/**
 * An error's message and hint in Chinese. An error that was stored without them shows in English.
 */
export type Translation = { message: string, hint: string, };

export type Trial = { end: TrialEnd,
/**
 * The first of those that a run would make, as far as it was tried.
 */
changes: Array<TrialChange>, change_count: number,
/**
 * What the steps interpreted, such as a total row that was left out.
 */
notes: Array<Label>, results: TrialResults, };

export type TrialChange = {
/**
 * As in a run's report.
 */
kind: ChangeKind, path: string, from: string | null, };

export type TrialEnd = { "kind": "passed" } | { "kind": "failed", failure: TrialFailure, } | { "kind": "needs_inputs" } | { "kind": "needs_grant", step: string | null, } | { "kind": "took_too_long" };

export type TrialFailure = { step: string | null, code: string, message: string, hint: string,
/**
 * The message and the hint in Chinese.
 */
zh?: Translation, };

export type TrialLine = { text: Label, is_warning: boolean, };

/**
 * What the user is shown of a trial's work. No model sees it.
 */
export type TrialResults = {
/**
 * What it comes to, such as that a filter leaves nothing.
 */
lines: Array<TrialLine>, steps: Array<TrialStep>, samples: Array<TrialSample>, };

/**
 * The beginning of a result.
 */
export type TrialSample = { "kind": "table", title: Label, columns: Array<string>, rows: Array<Array<string>>, row_count: number, column_count: number, } | { "kind": "picture", path: string, thumbnail: string, } | { "kind": "text", title: Label, text: string, };

/**
 * How many files, rows, pictures, pages or items went into a step, and came out.
 */
export type TrialStep = { step: string, title: Label, taken: number | null, given: number | null,
/**
 * Such as "120 rows → 8 rows".
 */
counts: Label, };

export type Trigger = { "kind": "schedule" } & Schedule | { "kind": "folder" } & WatchedFolder | { "kind": "mail" } & WatchedMailbox | { "kind": "webhook", };

export type TriggerSetting = { trigger: Trigger | null, words: Label | null, file_kinds: Array<Choice>, problem: Label | null, };

export type TriggerView = { id: DefinitionId, name: string,
/**
 * The one that is armed, or else the latest.
 */
version: number,
/**
 * If it is higher than `version`, arming again takes it up.
 */
latest_version: number, trigger: Trigger,
/**
 * When it runs, such as "every weekday at 08:30".
 */
words: Label, armed: ArmedState | null, };

/**
 * Unless it is `done`, the work stays pending, and the move `resume` takes it up again.
 */
export type TurnEnd = { "kind": "done" } | { "kind": "cancelled" } | { "kind": "needs_model", error: AppError, } | { "kind": "failed", error: AppError, };

export type TurnOutcome = { conversation: ConversationView, end: TurnEnd, usage: Usage, };

export type UndoReport = {
/**
 * The files that were restored, or that the run had created and undo has removed.
 */
restored: Array<string>, left: Array<SkippedFile>, };

export type UndoState = "unavailable" | "ready" | "partly" | "done";

export type Usage = { calls: number, input_tokens: number, output_tokens: number, };

export type VersionChanges = { differences: Array<Difference>,
/**
 * False with no `differences` if they differ only in something that isn't described.
 */
is_same: boolean, };

export type VersionSummary = { version: number, created_at: string, };

export type WatchedFolder = { folder: string,
/**
 * One of the kinds of the node that lists files, such as `pdf`.
 */
file_kind?: string,
/**
 * An extension, or a name with wildcards.
 */
pattern?: string, };

export type WatchedMailbox = {
/**
 * The address of a connected mailbox. Without one, the first.
 */
account?: string,
/**
 * Without one, the inbox.
 */
folder?: string,
/**
 * Addresses, `@domain`s or parts of a name, with commas between them.
 */
sender?: string,
/**
 * Words that the subject has to hold.
 */
subject?: string, };

/**
 * An external effect that a preview lists instead of performing.
 */
export type Withheld = { "kind": "request", method: string, address: string, body: string, } | { "kind": "mail", to: Array<string>, subject: string, body: string,
/**
 * The attachments' file names.
 */
attachments: Array<string>, is_draft: boolean, } | { "kind": "mail_change", subject: string, change: MailChange, } | { "kind": "command", program: string, arguments: Array<string>, } | { "kind": "tool", server: string, tool: string, arguments: Array<string>, } | { "kind": "notification", text: string, } | { "kind": "more" };

/**
 * Where a workflow is.
 */
export type WorkflowSource = { "kind": "definition", id: DefinitionId, version: number | null, } | { "kind": "file", path: string, } | { "kind": "plan", path: string, } | { "kind": "template", name: string, };

export type WorkflowView = { name: string, has_trigger: boolean, diagram: Diagram, inputs: Array<Field>, };
