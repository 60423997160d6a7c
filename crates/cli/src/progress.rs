//! Shows the app's events as they come.

use std::io::{self, IsTerminal};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use indicatif::DecimalBytes;
use tenon_agent::{Activity, SpanKind};
use tenon_app::{ConversationView, Event};
use tenon_builder::{Stage, Task, TranscriptEntry};
use tenon_local::{PullPhase, PullProgress};
use tenon_messages::msg;
use tenon_workflow::Diagram;

use crate::cards;
use crate::terminal::Terminal;

pub struct Progress {
    terminal: Arc<Terminal>,
    seen: Mutex<Seen>,
    pub asked: crate::chatting::Asked,
}

#[derive(Default)]
struct Seen {
    transcript: Vec<TranscriptEntry>,
    /// A download's phase, and how many tenths of it are done.
    pull: Option<(PullPhase, u64)>,
    running: Diagram,
}

impl Progress {
    pub fn new(terminal: Arc<Terminal>) -> Self {
        Self { terminal, seen: Mutex::default(), asked: Default::default() }
    }

    /// Shows a conversation's current state, without its history.
    pub fn join(&self, view: &ConversationView) {
        self.seen().transcript = view.session.transcript().to_vec();
        let language = self.terminal.follow_language_of(view.session.request());
        if let Some(stage) = view.session.latest() {
            self.terminal.say(cards::entry(&TranscriptEntry::Card { stage }, view, language));
        }
    }

    /// Gives the titles of the steps that are about to run.
    pub fn expect_run(&self, diagram: Diagram) {
        self.seen().running = diagram;
    }

    pub fn handle_event(&self, event: Event) {
        match event {
            Event::Conversation { view } => self.conversation(&view),
            Event::Activity {
                activity: Activity::Started { kind: SpanKind::Agent, name, .. },
                ..
            } => self.agent(&name),
            Event::Serving { .. } | Event::TriggerReady { .. } | Event::Triggered { .. } => {
                crate::serving::handle_event(&self.terminal, &event);
            }
            Event::ChatActivity { .. } | Event::ChatState { .. } | Event::ChatApproval { .. } => {
                crate::chatting::handle_event(&self.terminal, &self.asked, event);
            }
            Event::MailSignIn { url } => {
                let request = self.terminal.text(msg!("cli.sign_in"));
                self.terminal.say([&request, &url]);
            }
            Event::Pull { name, progress } => self.pull(&name, progress),
            Event::RunProgress { progress, .. } if progress.running => {
                let seen = self.seen();
                let mut figures = seen.running.boxes.iter().map(|placed| &placed.figure);
                if let Some(figure) = figures.find(|figure| figure.id == progress.step) {
                    let title = figure.title.get(self.terminal.language());
                    self.terminal.show_status(&format!("{title} ({})", progress.passes + 1));
                }
            }
            Event::Activity { .. } | Event::RunStarted { .. } | Event::RunProgress { .. } => {}
        }
    }

    /// Prints the transcript's new entries. Entries are only added at the end, but cards can be
    /// removed anywhere, so the old transcript is matched as a subsequence.
    fn conversation(&self, view: &ConversationView) {
        // A card is printed only once, so it waits until its trial has finished.
        if view.busy && view.session.pending() == Some(&Task::Check) {
            return;
        }
        let language = self.terminal.follow_language_of(view.session.request());
        let now = view.session.transcript();
        let mut old = std::mem::replace(&mut self.seen().transcript, now.to_vec()).into_iter();
        for entry in now.iter().skip_while(|entry| old.any(|seen| seen == **entry)) {
            self.terminal.say(cards::entry(entry, view, language));
        }
    }

    fn agent(&self, name: &str) {
        let doing = match Stage::named(name) {
            Some(Stage::Requirement) => msg!("cli.reading_request"),
            Some(Stage::Skeleton) => msg!("cli.laying_out_flow"),
            Some(Stage::Selection) => msg!("cli.choosing_steps"),
            None if name == "coder" => msg!("cli.writing_code"),
            None if name == "reviewer" => msg!("cli.reviewing_code"),
            None => msg!("cli.reading_message"),
        };
        self.status(&self.terminal.text(doing), true);
    }

    fn pull(&self, name: &str, PullProgress { phase, done, total }: PullProgress) {
        let doing = match phase {
            PullPhase::Downloading => self.terminal.text(msg!("cli.downloading")),
            PullPhase::Checking => self.terminal.text(msg!("cli.checking")),
            PullPhase::Converting => self.terminal.text(msg!("cli.converting")),
        };
        let percent = (done * 100).checked_div(total).unwrap_or(0);
        let mark = (phase, percent / 10);
        let is_news = self.seen().pull.replace(mark) != Some(mark);
        let (done, total) = (DecimalBytes(done), DecimalBytes(total));
        self.status(&format!("{doing} {name}: {percent}% ({done} / {total})"), is_news);
    }

    /// A terminal shows every update on one line. A log gets only those for which `is_news` is set.
    fn status(&self, text: &str, is_news: bool) {
        if io::stderr().is_terminal() {
            self.terminal.show_status(text);
        } else if is_news {
            self.terminal.say([text]);
        }
    }

    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
