//! Runs a workflow. The engine knows no node: they are handed to it in a [`Registry`], and reach
//! files, the network, commands and models only through the [`Context`] that it passes them.

mod effects;
mod fault;
mod file_name;
mod formula;
mod grant;
mod journal;
mod node;
mod run;
mod text_order;
pub mod triggers;
mod value;

pub use effects::{
    Address, Change, ChangeKind, Clash, Credential, Effects, Exit, FileEntry, Files, Host,
    HttpRequest, HttpResponse, Mask, McpAnswer, McpCall, Overlay, Pipes, Process, Question,
    Withheld, web_address,
};
pub use effects::{Bot, TextEncoding, Utility};
pub use effects::{MailChange, MailReader, MailRelay, Outgoing};
pub use fault::{Fault, excerpt};
pub use file_name::{path_text, split_extension, text_path};
pub use formula::{Compiled, compact_date, escape_for_url};
pub use grant::{CalledWorkflows, CommandLine, Grant, GrantedFolder, SecretUse, ToolUse};
pub use grant::{MailAction, MailboxUse};
pub use journal::{
    Journal, Journals, SkipReason, SkippedFile, UNDO_TIME, UndoReport, UndoState, WrittenFiles,
};
pub use node::{
    About, Column, Context, FieldType, Fields, Node, Registry, SourceFile, SourceFolder,
    TargetFile, TargetFolder, Values,
};
pub use reqwest::Method as HttpMethod;
pub use run::{Checkpoint, Count, CountUnit, ITEM_FAILED, LoopRecord};
pub use run::{Fingerprint, fingerprints_of_changes};
pub use run::{
    ITEMS_FAILED, Inputs, KeptValues, PassRecord, Progress, RunOutcome, RunReport, StepFailure,
    StepNote, StepRecord, run, run_keeping, run_node,
};
pub use tenon_platform::PathKey;
pub use text_order::SortKey;
pub use value::{
    Cell, DateOrder, DecimalMark, Frame, Image, ImageContent, Notation, Original, Pdf, Row, Table,
    Value,
};
pub use value::{
    Container, Formatted, RowBuilder, RowKind, SECONDS_A_DAY, SheetArea, Style, TableOrigin,
    TextLayout, UnreadSheets, column_letters, currency, currency_in, duration_seconds,
    duration_text,
};

#[doc(hidden)]
pub use tenon_messages as __messages;
#[doc(hidden)]
pub use tenon_workflow as __workflow;
