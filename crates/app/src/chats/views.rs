use serde::{Deserialize, Serialize};
use tenon_bitmall::Approval;
use tenon_builder::coding::Declaration;
use tenon_llm::Usage;
use tenon_store::Chat;
use ts_rs::TS;

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct ChatView {
    pub chat: Chat,
    pub turns: Vec<ChatTurn>,
    /// A turn is under way.
    pub busy: bool,
    /// What that turn is waiting for.
    pub approval: Option<Approval>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct ChatTurn {
    pub message: String,
    /// It may be Markdown, and a model may have written it.
    pub answer: String,
    /// The roles that worked on it.
    pub route: Vec<String>,
    /// The tools that gave a result.
    pub tools: Vec<String>,
    /// How a review team's loop ended.
    pub declaration: Option<Declaration>,
    pub usage: Usage,
    /// What the command `timeline` takes.
    pub trace: String,
    /// It was cut short after a refund, and the answer tells only of that.
    #[serde(default)]
    pub unfinished: bool,
}
