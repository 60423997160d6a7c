use tenon_agent::ContextNotes;
use tenon_llm::ScoredToken;
use tenon_workflow::Language;

use crate::grounding::named_files;
use crate::stages::{fold, pieces};
use crate::{
    FileSummary, Finding, Output, Requirement, Skeleton, ThingRole, TrialFailure, Workspace,
};

/// A SubAgent's whole context.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Brief {
    pub request: String,
    /// What the user added to the request: at the requirement's gate, and in revisions.
    pub clarifications: Vec<String>,
    pub requirement: Option<Requirement>,
    pub skeleton: Option<Skeleton>,
    /// The user has shaped the skeleton, so the plan is to keep to it.
    pub keeps_flow: bool,
    /// This SubAgent's last result, if it is to be changed. In a revision that began at an earlier
    /// stage, it is the original's, and there are no `adjustments`.
    pub previous: Option<Output>,
    /// What this SubAgent asked, if the last of `adjustments` is the answer.
    pub question: Option<String>,
    /// The user's own words to this SubAgent, the newest last.
    pub adjustments: Vec<String>,
    /// Its answer to this very brief, if that goes back to it.
    pub attempt: Option<Output>,
    /// What code holds against `attempt`.
    pub findings: Vec<Finding>,
    /// How `attempt`, or else `previous`, failed on the user's files.
    pub failure: Option<TrialFailure>,
    /// Asks for an answer after other examples than the nearest.
    pub has_other_examples: bool,
    /// Asks for another answer than the one that began so.
    pub fork: Option<Fork>,
    /// The notes of the lead's context providers.
    pub context: ContextNotes,
    /// The paths in those notes.
    pub remembered_paths: Vec<String>,
}

/// The beginning of an answer, and how it is not to go on.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Fork {
    pub start: Vec<ScoredToken>,
    pub avoid: Vec<String>,
}

impl Fork {
    /// At each token that the model gave less than `probability`, the least sure first.
    pub(crate) fn all(tokens: &[ScoredToken], probability: f32) -> Vec<Self> {
        let is_unsure = |&place: &usize| tokens[place].logprob < probability.ln();
        let mut places: Vec<usize> = (0..tokens.len()).filter(is_unsure).collect();
        places.retain(|&place| !tokens[place].text.is_empty());
        places.sort_by(|&a, &b| tokens[a].logprob.total_cmp(&tokens[b].logprob));
        let fork = |place: usize| Self {
            start: tokens[..place].to_vec(),
            avoid: vec![tokens[place].text.clone()],
        };
        places.into_iter().map(fork).collect()
    }
}

impl Brief {
    /// Everything that the user said and this SubAgent may see, in order.
    pub(crate) fn messages(&self) -> Vec<&str> {
        let later = self.clarifications.iter().chain(&self.adjustments);
        std::iter::once(&self.request).chain(later).map(String::as_str).collect()
    }

    pub(crate) fn wording(&self) -> String {
        self.messages().join("\n")
    }

    /// Whether `words` are a quotation of the user's messages.
    pub(super) fn has_said(&self, words: &str) -> bool {
        let wording = fold(&self.wording());
        pieces(words).next().is_some() && pieces(words).all(|piece| wording.contains(&fold(piece)))
    }

    /// `words` as a quotation, with a gap marked wherever words were skipped. `None` if the user
    /// didn't say them all.
    pub(super) fn quote(&self, words: &str) -> Option<String> {
        if self.has_said(words) {
            return Some(words.to_owned());
        }
        let mut pieces: Vec<String> = Vec::new();
        for word in words.split_whitespace().filter(|word| *word != "…") {
            match pieces.last_mut() {
                Some(last) if self.has_said(&format!("{last} {word}")) => {
                    *last += &format!(" {word}")
                }
                _ if self.has_said(word) => pieces.push(word.to_owned()),
                _ => return None,
            }
        }
        (!pieces.is_empty()).then(|| pieces.join(" … "))
    }

    /// The message that asks for `previous` to be changed.
    pub(super) fn change(&self) -> Option<&str> {
        let newest = self.adjustments.last().or(self.clarifications.last());
        newest.filter(|_| self.previous.is_some()).map(String::as_str)
    }

    /// The files that the messages, the notes or the requirement name, of those that are there or
    /// are near to one that is.
    pub(crate) fn files(&self, workspace: &dyn Workspace) -> Vec<(String, FileSummary)> {
        let requirement = match &self.previous {
            Some(Output::Requirement(previous)) => Some(previous),
            _ => self.requirement.as_ref(),
        };
        let mut files = named_files(&self.messages(), workspace);
        let objects = requirement.into_iter().flat_map(|it| &it.objects);
        for path in objects.filter_map(|it| it.path.as_ref()).chain(&self.remembered_paths) {
            if files.iter().all(|(known, _)| known != path) && workspace.has(path) {
                files.push((path.clone(), workspace.look(path)));
            }
        }
        // A new file's name is often near to that of its source.
        if let Some(wanted) = &self.requirement {
            files.retain(|(path, it)| {
                it.exists || wanted.paths(ThingRole::Source).any(|it| it == path)
            });
        }
        files
    }

    pub(crate) fn language(&self) -> Language {
        Language::of(&self.request)
    }
}
