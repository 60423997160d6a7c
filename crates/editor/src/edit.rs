//! Everything that can be done to a draft.

use serde::{Deserialize, Serialize};
use tenon_workflow::{Code, Trigger, validate};
use ts_rs::TS;

use crate::{Draft, EditError, Key, NewStep, Place, SectionKind, SettingEntry};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[ts(rename = "DraftEdit")]
pub enum Edit {
    Rename { name: String },
    SetTrigger { trigger: Option<Trigger> },
    Insert { new: NewStep, at: Place },
    Move { step: String, to: Place },
    Nudge { step: String, up: bool },
    Duplicate { step: String },
    Disable { step: String, disabled: bool },
    Delete { step: String },
    Set { step: String, key: Key, entry: SettingEntry },
    AskEachRun { step: String, input: String },
    AddItem { step: String, section: SectionKind, name: String },
    RenameItem { step: String, section: SectionKind, place: usize, name: String },
    RemoveItem { step: String, section: SectionKind, place: usize },
}

impl Draft<'_> {
    /// Gives the step to select, if that changes.
    pub(crate) fn apply(&mut self, edit: Edit) -> Result<Option<String>, EditError> {
        match edit {
            Edit::Insert { new, at } => return self.within_limits(|this| this.insert(new, at)),
            Edit::Move { step, to } => return self.within_limits(|this| this.move_to(step, to)),
            Edit::Nudge { step, up } => return self.within_limits(|this| this.nudge(step, up)),
            Edit::Duplicate { step } => return self.within_limits(|this| this.duplicate(&step)),
            Edit::Delete { step } => return self.delete(&step).map(Some),
            Edit::Rename { name } => self.workflow.name = name.trim().to_owned(),
            Edit::SetTrigger { trigger } => self.set_trigger(trigger),
            Edit::Disable { step, disabled } => self.step_mut(&step)?.disabled = disabled,
            Edit::Set { step, key, entry } => self.set(&step, &key, entry)?,
            Edit::AskEachRun { step, input } => self.ask_each_run(&step, input)?,
            Edit::AddItem { step, section, name } => self.add_item(&step, section, &name)?,
            Edit::RenameItem { step, section, place, name } => {
                self.rename_item(&step, section, place, &name)?;
            }
            Edit::RemoveItem { step, section, place } => self.remove_item(&step, section, place)?,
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
