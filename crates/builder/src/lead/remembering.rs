//! The lead's context providers: what it keeps of a message, and what it adds to a brief.

use tenon_agent::{ContextNotes, ContextProvider};
use tenon_messages::msg;
use tenon_workflow::Language;

use super::{Lead, Move};
use crate::context::{Facts, Statements, condense};
use crate::{
    Brief, BuildError, Fact, MAX_MESSAGE_CHARS, Obstacle, Output, Session, TranscriptEntry,
};

impl Lead<'_> {
    /// The facts in a move, and whether it is nothing else. "My photos are in trip" corrects a
    /// workflow that is there, and any words answer an open question.
    pub(super) fn facts_in(&self, played: &Move, session: &Session) -> (Vec<Fact>, bool) {
        let Statements { facts, is_explicit, has_more } = match played {
            Move::Say { text } | Move::Adjust { text, .. }
                if text.trim().chars().count() <= MAX_MESSAGE_CHARS =>
            {
                Statements::of(text, self.workspace)
            }
            _ => Statements::default(),
        };
        let is_answer = matches!(session.obstacle(), Some(Obstacle::Question(_)));
        let is_aside = (is_explicit && !is_answer) || session.latest().is_none();
        let is_all = !facts.is_empty() && !has_more && is_aside;
        (facts, is_all)
    }

    /// Tells the user what became of each fact. One that can't be kept fails the turn only if the
    /// message `is_all` facts.
    pub(super) async fn remember(
        &self,
        facts: &[Fact],
        is_all: bool,
        session: &mut Session,
    ) -> Result<(), BuildError> {
        for fact in facts {
            let kept = async {
                fact.check()?;
                self.memory.remember(fact).await
            };
            let text = &fact.text;
            let told = match kept.await {
                Ok(()) => msg!("fact.remembered", text),
                Err(error @ (BuildError::BadFact { .. } | BuildError::MemoryFull)) if !is_all => {
                    msg!("fact.not_remembered", cause = error.message())
                }
                Err(error) => return Err(error),
            };
            session.show(TranscriptEntry::Answer { text: told.get(Language::of(text)).to_owned() });
        }
        Ok(())
    }

    /// `brief` as a SubAgent gets it.
    pub(super) fn inform(&self, brief: &Brief, session: &Session) -> Brief {
        let mut informed = brief.clone();
        let facts = Facts(self.memory.facts());
        let providers = self.providers.iter().map(|&it| it as &dyn ContextProvider);
        let providers = [&facts as &dyn ContextProvider].into_iter().chain(providers);
        informed.context = ContextNotes::gather(providers, &brief.messages());
        let cited = informed.context.citations();
        let given = facts.0.into_iter().filter(|fact| cited.iter().any(|it| it.title == fact.text));
        informed.remembered_paths = given.filter_map(|fact| Some(fact.place?.path)).collect();
        condense(&mut informed, session);
        if let Some(values) = session.values_set_by_hand(self.catalog)
            && matches!(brief.previous, Some(Output::Selection(_)))
        {
            // Just before the message that asks for the change, which stays the newest.
            let messages = match informed.adjustments.is_empty() {
                true => &mut informed.clarifications,
                false => &mut informed.adjustments,
            };
            messages.insert(messages.len().saturating_sub(1), values);
        }
        informed
    }
}
