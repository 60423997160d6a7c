use std::sync::Arc;

use serde::Serialize;
use tenon_agent::Activity;
use tenon_bitmall::Approval;
use tenon_engine::Progress;
use tenon_local::PullProgress;
use tenon_store::{ChatId, ConversationId, DefinitionId, RunId};
use tenon_teams::GraphState;
use ts_rs::TS;

use crate::error::AppError;
use crate::views::ConversationView;

/// What happens while a command is under way.
#[derive(Debug, Clone, Serialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
#[ts(rename = "AppEvent")]
pub enum Event {
    /// After every save. The last one of a turn is no longer `busy`.
    Conversation {
        view: Box<ConversationView>,
    },
    /// What the agents of a turn are doing.
    Activity {
        conversation: ConversationId,
        activity: Activity,
    },
    /// What a team's agents are doing.
    ChatActivity {
        chat: ChatId,
        activity: Activity,
    },
    /// A routing team's state, after each step of its graph.
    ChatState {
        chat: ChatId,
        state: GraphState,
    },
    /// The turn waits until the command `answer_approval` or `cancel_chat` comes.
    ChatApproval {
        chat: ChatId,
        approval: Approval,
    },
    Pull {
        name: String,
        progress: PullProgress,
    },
    /// The page that the user has to open, for `connect_mailbox` to go on.
    MailSignIn {
        url: String,
    },
    /// Gives the id that `cancel_run` takes.
    RunStarted {
        run: RunId,
        /// What `watch_run` or `watch_preview` was given. A trigger's or a team's run has none.
        watcher: Option<String>,
    },
    /// A step's newest state. In a fast loop, those between are passed over.
    RunProgress {
        run: RunId,
        progress: Progress,
    },
    /// Whether this process serves the armed triggers, or waits for another to end.
    Serving {
        here: bool,
    },
    /// An armed trigger is being served, and nothing is in its way.
    TriggerReady {
        id: DefinitionId,
        name: String,
    },
    /// A trigger's run has ended. Without a `run`, it was refused or the trigger can't fire.
    Triggered {
        id: DefinitionId,
        name: String,
        run: Option<RunId>,
        error: Option<AppError>,
    },
}

/// Called from any thread. It should return quickly.
pub type Listener = Arc<dyn Fn(Event) + Send + Sync>;

#[derive(Clone)]
pub(crate) struct Events(pub Listener);

impl Events {
    pub fn emit(&self, event: Event) {
        (self.0)(event);
    }
}
