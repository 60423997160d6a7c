//! A small model chooses a verb before it quotes the words, and then keeps to it. Where the recipes
//! have another verb for such words, the model is asked again about the words alone.

use indexmap::IndexSet;
use tenon_agent::ReAct;
use tenon_llm::logprob;
use tenon_workflow::{Form, Language};

use crate::literals::clauses;
use crate::recipes::{NOTE, PhraseMatch, TermSet};
use crate::stages::{MAX_ACTIONS, fold, overlaps, pieces};
use crate::subagents::{AgentContext, has_effects, split_prompt};
use crate::{Action, Requirement, grammar};

const PROMPT: &str = include_str!("../../../prompts/verbs.md");
/// By the recipes, a verb below `UNLIKELY` is in doubt if another one is above `LIKELY`.
const UNLIKELY: f32 = 0.15;
const LIKELY: f32 = 0.35;
/// From this likelihood the recipes are clear about a verb.
const CLEAR: f32 = 0.45;
/// A second answer counts if the model is `SURE`. `INCLINED` is enough where the recipes are clear
/// about it, or don't know the first verb.
const SURE: f32 = 0.8;
const INCLINED: f32 = 0.45;
const OTHER_VERBS: usize = 3;
const EXAMPLES_OF_EACH: usize = 2;

pub struct VerbCheck<'a> {
    pub context: &'a AgentContext<'a>,
    /// The user's newest message.
    pub message: &'a str,
    pub language: Language,
    /// Those of the files that the request names.
    pub kinds: TermSet,
    /// The actions from before `message`.
    pub earlier: &'a [Action],
}

impl VerbCheck<'_> {
    pub async fn run(&self, wanted: &mut Requirement) {
        let unclaimed = self.unclaimed(wanted);
        self.check_actions(wanted).await;
        for words in unclaimed {
            self.check_words(&words, wanted).await;
        }
        wanted.number_actions();
    }

    /// The notes, and the clauses that no line quotes.
    fn unclaimed(&self, wanted: &Requirement) -> Vec<String> {
        let is_quoted = |words: &str| wanted.actions.iter().any(|it| overlaps(&it.words, words));
        let is_noted = |words: &str| wanted.remarks.iter().any(|it| overlaps(it, words));
        let notes = wanted.remarks.iter().map(String::as_str).filter(|it| self.place(it).is_some());
        let others = clauses(self.message).into_iter().filter(|it| !is_noted(it));
        notes.chain(others).filter(|it| !is_quoted(it)).map(str::to_owned).collect()
    }

    async fn check_actions(&self, wanted: &mut Requirement) {
        for place in (0..wanted.actions.len()).rev() {
            let Action { verb, words, .. } = wanted.actions[place].clone();
            if self.earlier.iter().any(|it| it.verb == verb) {
                continue;
            }
            let found = self.find(&words);
            let has_rival = found.verbs.first().is_some_and(|it| it.1 > LIKELY);
            if found.likelihood(&verb).is_some_and(|own| own >= UNLIKELY || !has_rival) {
                continue;
            }
            let Some(other) = self.other_verb(&words, &verb, &found).await else { continue };
            if other != NOTE {
                wanted.actions[place] = self.action(other, words, &found);
            } else if wanted.actions.len() > 1 {
                wanted.actions.remove(place);
                // Unless they are like the recipes' notes, they are a detail of the step before.
                match place.checked_sub(1).filter(|_| found.likelihood(NOTE) < Some(UNLIKELY)) {
                    Some(before) => wanted.actions[before].words += &format!(" … {words}"),
                    None => wanted.remarks.push(words),
                }
            }
        }
    }

    async fn other_verb(&self, words: &str, own: &str, found: &PhraseMatch<'_>) -> Option<String> {
        let counts = |(verb, probability): &(String, f32)| {
            let is_backed = found.likelihood(own).is_none() || found.likelihood(verb) > Some(CLEAR);
            *probability >= if is_backed { INCLINED } else { SURE }
        };
        let mut answer = self.ask(words, &[NOTE, own], found).await?;
        // Words with both a step and a remark in them leave it torn.
        if answer.0 == NOTE && !counts(&answer) && found.verbs.first()?.0 != NOTE {
            answer = self.ask(words, &[own], found).await?;
        }
        Some(answer).filter(|it| it.0 != own && counts(it)).map(|it| it.0)
    }

    /// Adds an action if `words` ask for one of a new kind. Words about a kind that is there, or was,
    /// are its details or take it back.
    async fn check_words(&self, words: &str, wanted: &mut Requirement) {
        let found = self.find(words);
        let is_new = |verb: &str| {
            verb != NOTE && wanted.actions.iter().chain(self.earlier).all(|it| it.verb != verb)
        };
        // A later message is short, and nearly all of it asks for something.
        let (bound, rivals) = if self.earlier.is_empty() { (CLEAR, 1) } else { (UNLIKELY, 2) };
        let is_likely = found.verbs.iter().take(rivals).any(|it| it.1 >= bound && is_new(it.0));
        if !is_likely || wanted.actions.len() == MAX_ACTIONS {
            return;
        }
        let answer = self.ask(words, &[NOTE], &found).await;
        let Some((verb, _)) = answer.filter(|it| it.1 >= SURE && is_new(&it.0)) else { return };
        let action = self.action(verb, words.to_owned(), &found);
        let Some(form) = self.node_of(&action).filter(|form| form.role.is_none()) else { return };
        // An edit comes before the result is saved or sent, and otherwise keeps the user's order.
        let is_later = |other: &Action| {
            self.place(&other.words) > self.place(words)
                || (!has_effects(form) && self.node_of(other).is_some_and(has_effects))
        };
        let place = wanted.actions.iter().position(is_later).unwrap_or(wanted.actions.len());
        wanted.actions.insert(place, action);
        wanted.remarks.retain(|it| it != words);
    }

    /// The model's choice among `offered` and the verbs that the recipes find likely, with its
    /// probability.
    async fn ask(
        &self,
        words: &str,
        offered: &[&str],
        found: &PhraseMatch<'_>,
    ) -> Option<(String, f32)> {
        let likely =
            found.verbs.iter().take(OTHER_VERBS).filter(|it| it.1 >= UNLIKELY && it.0 != NOTE);
        let verbs: IndexSet<&str> = likely.map(|it| it.0).chain(offered.iter().copied()).collect();
        let verbs = Vec::from_iter(verbs);
        let (instructions, basics) = split_prompt(PROMPT);
        let mut agent =
            ReAct::new(self.context.model, instructions).grammar(grammar::any_of(&verbs));
        for (words, verb) in basics {
            agent = agent.fixed_exchange(words, verb);
        }
        for phrase in found.examples(&verbs, EXAMPLES_OF_EACH) {
            agent = agent.exchange(&phrase.words, &phrase.verb);
        }
        // The first answer stands if there is no second.
        let reply = agent.ask_once(words, self.context.trace).await.ok()?;
        Some((reply.text, logprob(&reply.tokens).exp()))
    }

    fn find(&self, words: &str) -> PhraseMatch<'_> {
        self.context.recipes.phrases_like(words, &self.kinds, self.context.catalog)
    }

    fn action(&self, verb: String, words: String, found: &PhraseMatch) -> Action {
        let name = found.name_of(&verb, self.language).unwrap_or(&verb).to_owned();
        Action { id: String::new(), verb, name, words }
    }

    fn node_of(&self, action: &Action) -> Option<&Form> {
        let AgentContext { recipes, catalog, .. } = self.context;
        catalog.form(recipes.nodes_for(action, &self.kinds, *catalog).first()?.0)
    }

    /// Where a quotation begins in the message.
    fn place(&self, words: &str) -> Option<usize> {
        fold(self.message).find(&fold(pieces(words).next()?))
    }
}
