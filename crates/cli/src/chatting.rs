//! `tenon chat`: one message to a team.

use std::path::PathBuf;

use serde_json::json;
use tenon_agent::{Activity, SpanKind, clip};
use tenon_app::{AppError, Approval, ChatTurn, Event, RefundDecision, app_error};
use tenon_messages::msg;
use tenon_store::ChatId;
use tokio::sync::watch;

use crate::Cli;
use crate::outcome::Outcome;
use crate::terminal::{Terminal, is_yes};

#[derive(clap::Args)]
pub struct Chat {
    pub message: String,
    /// bitmall, research, review, or one of your own in the teams folder
    #[arg(long, required_unless_present = "conversation")]
    pub team: Option<String>,
    /// The shop's customer that you speak for. If not given, the sample's, or in your own shop a visitor
    #[arg(long, value_name = "ID")]
    pub customer: Option<String>,
    /// Go on with an earlier conversation
    #[arg(long, value_name = "ID")]
    pub conversation: Option<ChatId>,
    /// The folder that the researcher searches, and in which workflows run
    #[arg(long)]
    pub folder: Option<PathBuf>,
    /// Approve every refund, and the model's download
    #[arg(long, short)]
    pub yes: bool,
}

/// Carries an approval from the listener, which can't wait for an answer, to the command.
pub type Asked = watch::Sender<Option<Approval>>;

pub fn handle_event(terminal: &Terminal, asked: &Asked, event: Event) {
    match event {
        Event::ChatApproval { approval, .. } => drop(asked.send_replace(Some(approval))),
        Event::ChatActivity { activity: Activity::Started { kind, name, .. }, .. }
            if kind != SpanKind::Model =>
        {
            terminal.show_status(&format!("{name}…"));
        }
        Event::ChatState { state, .. } => {
            let next = state.next.as_deref();
            terminal.say([
                match state.messages.last().filter(|last| last.from.as_deref() == next) {
                    Some(result) => format!("  {}", clip(&result.text, 200)),
                    None => format!("→ {}", next.unwrap_or_default()),
                },
            ]);
        }
        _ => {}
    }
}

impl Cli {
    pub async fn chat(&self, chat: Chat) -> Result<Outcome, AppError> {
        self.terminal.follow_language_of(&chat.message);
        let id = self.open_chat(&chat).await?;
        let turn = match self.send(id, &chat).await {
            Err(error)
                if ["model.not_chosen", "library.not_downloaded"].contains(&&*error.code) =>
            {
                self.get_model(error, chat.yes).await?;
                self.send(id, &chat).await?
            }
            sent => sent?,
        };
        if turn.unfinished {
            self.terminal.say([self.terminal.text(msg!("cli.answer_cut_short"))]);
        }
        self.terminal.say([self.terminal.text(msg!("cli.to_continue_chat", id))]);
        let mut json = json!(turn);
        json["conversation_id"] = json!(id);
        Ok(Outcome::done(json, turn.answer.lines().map(str::to_owned)))
    }

    async fn open_chat(&self, options: &Chat) -> Result<ChatId, AppError> {
        let Chat { team, customer, conversation, folder, .. } = options;
        let Some(id) = *conversation else {
            let team = team.clone().unwrap_or_default();
            return Ok(self
                .app
                .chats
                .create(team, customer.clone(), folder.clone())
                .await?
                .chat
                .id);
        };
        let chat = self.app.chats.get(id).await?.chat;
        if team.as_ref().is_some_and(|team| team.to_lowercase() != chat.team)
            || customer.as_ref().is_some_and(|customer| customer.trim() != chat.customer)
        {
            return Err(app_error!("chat.mismatch", customer = chat.customer, team = chat.team));
        }
        if folder.is_some() {
            self.app.chats.set_folder(id, folder.clone()).await?;
        }
        Ok(id)
    }

    async fn send(&self, id: ChatId, chat: &Chat) -> Result<ChatTurn, AppError> {
        let mut asked = self.progress.asked.subscribe();
        let answering = async {
            while asked.changed().await.is_ok() {
                let approval = asked.borrow_and_update().clone();
                if let Some(approval) = approval {
                    let decision = if chat.yes {
                        RefundDecision::Approve
                    } else {
                        self.decide(&approval).await
                    };
                    // It is no longer open if the turn was stopped meanwhile.
                    self.app.chats.answer_approval(approval.id, decision).await.ok();
                }
            }
            std::future::pending().await
        };
        tokio::select! {
            turn = self.interruptible(self.app.chats.send(id, chat.message.clone())) => turn,
            never = answering => never,
        }
    }

    /// Money moves, so a bare Enter is a no.
    async fn decide(&self, Approval { request, .. }: &Approval) -> RefundDecision {
        let question = request.question.get(self.terminal.language());
        let choices = match request.fault {
            Some(_) => self.terminal.text(msg!("cli.refund_choices")),
            None => "[y/N]".to_owned(),
        };
        match self.terminal.ask(&format!("{question} {choices}")).await {
            Some(answer) if is_yes(&answer) => RefundDecision::Approve,
            Some(answer) if request.fault.is_some() && answer.eq_ignore_ascii_case("c") => {
                RefundDecision::NotFaulty
            }
            _ => RefundDecision::Decline,
        }
    }
}
