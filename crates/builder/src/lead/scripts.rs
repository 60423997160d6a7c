//! The steps that no node fits: the lead has the Coder write each, and the Reviewer review it.

use tenon_agent::{Cost, Trace};
use tenon_workflow::{Argument, Language};

use super::{Lead, charge};
use crate::coding::{Assignment, Coding, CodingRole};
use crate::{Brief, BuildError, CodeReview, Disclosure, Selection, Trial};

/// Stands in for a script that isn't written yet, and shows what it will be given.
const ECHO: &str = "return input;";

impl Lead<'_> {
    /// Gives each step that has a task and no code its code.
    pub(super) async fn write_code(
        &self,
        selection: &mut Selection,
        brief: &Brief,
        cost: &mut Cost,
        trace: &Trace,
    ) -> Result<Vec<CodeReview>, BuildError> {
        let tasks =
            selection.details.iter().filter_map(|(id, it)| Some((id.clone(), it.task.clone()?)));
        let mut tasks: Vec<(String, String)> = tasks.collect();
        tasks.retain(|(step, _)| {
            selection.pick_mut(step).is_some_and(|it| !it.arguments.contains_key(Selection::CODE))
        });
        tasks.iter().for_each(|(step, _)| set_code(selection, step, ECHO));

        let mut reviews = Vec::new();
        for (step, mut request) in tasks {
            let (_, mut preview) =
                Trial::of(self.workflow(selection, brief)?, self.previewer).await;
            let may_see =
                |role: CodingRole| self.models.of(role.card().name).profile().may_see_samples;
            let level = match CodingRole::ALL.into_iter().all(may_see) {
                true => Disclosure::Samples { values: usize::MAX, said: "" },
                false => Disclosure::Structure,
            };
            if let Some(failure) =
                brief.failure.as_ref().filter(|it| it.step.as_ref() == Some(&step))
            {
                let failure = level.failure(failure, &brief.wording());
                request += &format!("\nOn the whole data, an earlier version failed: {failure}");
            }
            let sample = preview.samples.remove(&step).map(|sample| level.data(sample));
            let language = Language::of(&brief.wording());
            let mut coding = Coding::new(Assignment { request, sample, language });
            let model_of = |role: CodingRole| self.models.of(role.card().name);
            let before = trace.cost();
            let declaration = coding.lead(model_of, self.sandbox, trace).await;
            charge(cost, before, trace);
            let declaration = declaration?;
            set_code(selection, &step, &declaration.code);
            reviews.push(CodeReview { step, declaration });
        }
        Ok(reviews)
    }
}

fn set_code(selection: &mut Selection, step: &str, code: &str) {
    if let Some(pick) = selection.pick_mut(step) {
        pick.arguments.insert(Selection::CODE.to_owned(), Argument::constant(code));
    }
}
