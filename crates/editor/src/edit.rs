//! Everything that can be done to a draft.

use serde::{Deserialize, Serialize};
use tenon_workflow::{Code, Trigger, validate};
use ts_rs::TS;

use crate::{Draft, DraftPlace, EditError, NewStep, SettingEntry, SettingKey, StepSectionKind};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum DraftEdit {
    Rename { name: String },
    SetTrigger { trigger: Option<Trigger> },
    Insert { new: NewStep, at: DraftPlace },
    Move { step: String, to: DraftPlace },
    Nudge { step: String, up: bool },
    Duplicate { step: String },
    Disable { step: String, disabled: bool },
    Delete { step: String },
    Set { step: String, key: SettingKey, entry: SettingEntry },
    AskEachRun { step: String, input: String },
    AddItem { step: String, section: StepSectionKind, name: String },
    RenameItem { step: String, section: StepSectionKind, place: usize, name: String },
    RemoveItem { step: String, section: StepSectionKind, place: usize },
}

impl Draft<'_> {
    /// Gives the step to select, if that changes.
    pub(crate) fn apply(&mut self, edit: DraftEdit) -> Result<Option<String>, EditError> {
        match edit {
            DraftEdit::Insert { new, at } => {
                return self.within_limits(|this| this.insert(new, at));
            }
            DraftEdit::Move { step, to } => {
                return self.within_limits(|this| this.move_to(step, to));
            }
            DraftEdit::Nudge { step, up } => {
                return self.within_limits(|this| this.nudge(step, up));
            }
            DraftEdit::Duplicate { step } => {
                return self.within_limits(|this| this.duplicate(&step));
            }
            DraftEdit::Delete { step } => return self.delete(&step).map(Some),
            DraftEdit::Rename { name } => self.workflow.name = name.trim().to_owned(),
            DraftEdit::SetTrigger { trigger } => self.set_trigger(trigger),
            DraftEdit::Disable { step, disabled } => self.step_mut(&step)?.disabled = disabled,
            DraftEdit::Set { step, key, entry } => self.set(&step, &key, entry)?,
            DraftEdit::AskEachRun { step, input } => self.ask_each_run(&step, input)?,
            DraftEdit::AddItem { step, section, name } => self.add_item(&step, section, &name)?,
            DraftEdit::RenameItem { step, section, place, name } => {
                self.rename_item(&step, section, place, &name)?;
            }
            DraftEdit::RemoveItem { step, section, place } => {
                self.remove_item(&step, section, place)?
            }
        }
        Ok(None)
    }

    /// A change that can take the tree past its limits, and is refused if it does.
    fn within_limits(
        &mut self,
        change: impl FnOnce(&mut Self) -> Result<String, EditError>,
    ) -> Result<Option<String>, EditError> {
        let focus = change(self)?;
        let mut problems =
            validate(&self.workflow, self.catalog).err().into_iter().flat_map(|it| it.0);
        if problems.any(|problem| problem.code == Code::TooLarge) {
            return Err(EditError::TooLarge);
        }
        Ok(Some(focus))
    }
}
