//! Asks the user to confirm each stage of a build, with one line of input.

use tenon_app::{AppError, ConversationView, Runnable, TurnEnd, app_error};
use tenon_builder::{Move, Obstacle, Session, Stage};
use tenon_llm::Usage;
use tenon_messages::msg;

use crate::Cli;

pub struct Dialogue {
    pub view: ConversationView,
    pub usage: Usage,
    /// With `--yes`: nothing is asked, so a question ends the command.
    pub unattended: bool,
    pub accept_all: bool,
    /// The error that ended the last turn, if any.
    pub last_error: Option<AppError>,
}

impl Cli {
    /// `None` if the conversation waits for an answer that doesn't come, or left a file as it was.
    pub async fn pass_gates(
        &self,
        dialogue: &mut Dialogue,
        first: Option<Move>,
    ) -> Result<Option<Runnable>, AppError> {
        if let Some(played) = first {
            self.play(dialogue, played).await?;
        }
        loop {
            let ConversationView { session, definition, .. } = &dialogue.view;
            let is_settled = !session.has_open_correction() && dialogue.last_error.is_none();
            if session.is_finished() && session.pending().is_none() && is_settled {
                return Ok(definition.clone());
            }
            if dialogue.unattended {
                return Ok(None);
            }
            self.terminal.say(dialogue.last_error.iter().flat_map(|it| self.terminal.describe(it)));
            let Some(line) = self.terminal.ask(&self.question(session)).await else {
                return Ok(None);
            };
            let played = match Key::of(&line) {
                Key::Enter => match (session.pending(), session.latest()) {
                    (Some(_), _) => Move::Resume,
                    (None, _) if session.proposal().is_some() => Move::Undo,
                    (None, Some(stage)) => Move::Confirm { stage },
                    (None, None) => Move::Say { text: line },
                },
                Key::AcceptAll => {
                    dialogue.accept_all = true;
                    Move::Resume
                }
                Key::Back(number) => match move_back(session, number) {
                    Some(played) => {
                        dialogue.accept_all = false;
                        played
                    }
                    None => {
                        let none = self.terminal.text(msg!("cli.no_stage"));
                        self.terminal.say([none]);
                        continue;
                    }
                },
                Key::Play(played) => {
                    dialogue.accept_all = false;
                    played
                }
                Key::Remove => match self.choose_step(&dialogue.view).await {
                    Some(step) => Move::Remove { step },
                    None => continue,
                },
                Key::Other if offers_other(session) => Move::TakeOther,
                Key::Other | Key::Text => Move::Say { text: line },
            };
            // These edit a card in place and add nothing to the transcript, so the card is printed
            // again.
            let is_edit = matches!(played, Move::Remove { .. } | Move::TakeOther);
            match self.play(dialogue, played).await {
                Ok(()) if is_edit => self.progress.join(&dialogue.view),
                Ok(()) => {}
                Err(refusal) => self.terminal.say(self.terminal.describe(&refusal)),
            }
        }
    }

    /// Fails only if the move is refused.
    async fn play(&self, dialogue: &mut Dialogue, mut played: Move) -> Result<(), AppError> {
        loop {
            let turn = self.app.conversations.turn(dialogue.view.id, played, dialogue.accept_all);
            let outcome = self.interruptible(turn).await?;
            dialogue.view = outcome.conversation;
            dialogue.usage += outcome.usage;
            dialogue.last_error = match outcome.end {
                TurnEnd::Done => None,
                TurnEnd::Failed { error } => Some(error),
                TurnEnd::Cancelled => {
                    dialogue.accept_all = false;
                    Some(app_error!("build.cancelled.nothing_lost"))
                }
                TurnEnd::NeedsModel { error } => {
                    match self.get_model(error, dialogue.unattended).await {
                        Ok(()) => {
                            played = Move::Resume;
                            continue;
                        }
                        Err(error) => {
                            dialogue.unattended = true;
                            Some(error)
                        }
                    }
                }
            };
            return Ok(());
        }
    }

    /// Asks which of the steps that can be removed is meant.
    async fn choose_step(&self, view: &ConversationView) -> Option<String> {
        let can_remove = |id: &str| view.controls.iter().any(|it| it.step == id && it.can_remove);
        let figures = view.diagram.boxes.iter().map(|placed| &placed.figure);
        let steps: Vec<_> = figures.filter(|figure| can_remove(&figure.id)).collect();
        if steps.is_empty() {
            let none = self.terminal.text(msg!("cli.no_step_to_remove"));
            self.terminal.say([none]);
            return None;
        }
        let language = self.terminal.language();
        let lines = (1..).zip(&steps).map(|(n, it)| format!("  {n}. {}", it.title.get(language)));
        self.terminal.say(lines);
        let question = self.terminal.text(msg!("cli.ask_which_step"));
        let number: usize = self.terminal.ask(&question).await?.parse().ok()?;
        Some(steps.get(number.checked_sub(1)?)?.id.clone())
    }

    fn question(&self, session: &Session) -> String {
        let question = match (session.pending(), session.obstacle(), session.latest()) {
            (Some(_), ..) => msg!("cli.prompt_retry"),
            (None, Some(Obstacle::Question(_)), _) if session.proposal().is_some() => {
                msg!("cli.prompt_answer_or_leave")
            }
            (None, Some(Obstacle::Declined(_)), _) if session.proposal().is_some() => {
                msg!("cli.prompt_leave")
            }
            (None, Some(Obstacle::Question(_)), _) => msg!("cli.prompt_answer"),
            (None, Some(Obstacle::Declined(_)), _) => msg!("cli.prompt_other_words"),
            (None, None, Some(_)) if offers_other(session) => msg!("cli.prompt_other_reading"),
            (None, None, Some(Stage::Selection)) => msg!("cli.prompt_confirm_steps"),
            (None, None, Some(_)) => msg!("cli.prompt_confirm"),
            (None, None, None) => msg!("cli.prompt_request"),
        };
        self.terminal.text(question)
    }
}

enum Key {
    Enter,
    AcceptAll,
    /// Takes the alternative plan that the builder offered.
    Other,
    /// Goes back to the stage with this number, or to the previous one.
    Back(Option<usize>),
    Play(Move),
    Remove,
    Text,
}

impl Key {
    fn of(line: &str) -> Self {
        let line = line.to_lowercase();
        match line.as_str() {
            "" => Self::Enter,
            "a" => Self::AcceptAll,
            "o" => Self::Other,
            "u" => Self::Play(Move::Undo),
            "r" => Self::Play(Move::Redo),
            "d" => Self::Remove,
            "b" => Self::Back(None),
            _ => match line.strip_prefix('b').and_then(|rest| rest.trim().parse().ok()) {
                Some(number) => Self::Back(Some(number)),
                None => Self::Text,
            },
        }
    }
}

fn offers_other(session: &Session) -> bool {
    session.doubt().is_some_and(|doubt| doubt.other.is_some())
}

fn move_back(session: &Session, number: Option<usize>) -> Option<Move> {
    let Some(number) = number else { return Move::back(session) };
    Stage::ALL.get(number.checked_sub(1)?).map(|&stage| Move::GoBack { stage })
}
