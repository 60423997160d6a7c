//! All that the inspector shows of one step.

use serde::Serialize;
use tenon_workflow::{
    Choice, END, Field, Figure, FigureKind, Label, MAX_LANES, Pointer, Reference, START, Shape,
    StepKind, Trigger, file_kinds,
};
use ts_rs::TS;

use crate::{
    Draft, DraftPlace, DraftProblem, EditError, LinkCandidate, SettingEntry, SettingKey,
    StepSectionKind,
};

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Inspection {
    /// For a branch, its block's.
    pub step: String,
    pub kind: FigureKind,
    pub title: Label,
    pub node: Option<String>,
    pub description: Option<Label>,
    pub disabled: bool,
    /// Those that belong to no one setting.
    pub problems: Vec<Label>,
    pub settings: Vec<StepSetting>,
    pub sections: Vec<StepSection>,
    /// What happens when it fails or takes too long.
    pub policy: Vec<StepSetting>,
    /// For the start.
    pub trigger: Option<TriggerSetting>,
    /// Where a step that is added now belongs.
    pub next_place: DraftPlace,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct StepSetting {
    pub key: SettingKey,
    pub field: Field,
    pub entry: SettingEntry,
    /// The same as a formula, if it can be one.
    pub formula: Option<SettingEntry>,
    /// What the pointers in the entry are called.
    pub named: Vec<LinkCandidate>,
    /// The user can have it asked for with each run.
    pub can_ask: bool,
    pub problem: Option<Label>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct StepSection {
    pub kind: StepSectionKind,
    pub items: Vec<StepSectionItem>,
    pub can_add: bool,
    pub can_remove: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct StepSectionItem {
    /// Of an input, or of a value that the user names.
    pub name: Option<Label>,
    pub settings: Vec<StepSetting>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct TriggerSetting {
    pub trigger: Option<Trigger>,
    pub words: Option<Label>,
    pub file_kinds: Vec<Choice>,
    pub problem: Option<Label>,
}

/// The keys of one step's settings, as they are grouped.
pub(crate) struct Outline {
    pub main: Vec<SettingKey>,
    pub sections: Vec<(StepSectionKind, Vec<Vec<SettingKey>>)>,
    pub policy: Vec<SettingKey>,
}

impl Draft<'_> {
    pub(crate) fn outline(&self, id: &str) -> Result<Outline, EditError> {
        let results = |bodies: usize| {
            let keys = |name: String| {
                (0..bodies)
                    .map(|body| SettingKey::Result { body, name: name.clone() })
                    .collect::<Vec<_>>()
            };
            let items = self.value_names(id, StepSectionKind::Results)?.into_iter().map(keys);
            Ok::<_, EditError>((StepSectionKind::Results, items.collect::<Vec<_>>()))
        };
        if id == START || id == END {
            let inputs =
                (StepSectionKind::Inputs, self.workflow.inputs.iter().map(input_keys).collect());
            let sections = vec![if id == START { inputs } else { results(1)? }];
            return Ok(Outline { main: Vec::new(), sections, policy: Vec::new() });
        }
        let (main, sections) = match &self.step(id)?.kind {
            StepKind::Node { node, .. } => {
                let inputs = self.catalog.form(node).into_iter().flat_map(|form| &form.inputs);
                (
                    inputs.map(|field| SettingKey::Input { name: field.name.clone() }).collect(),
                    Vec::new(),
                )
            }
            StepKind::If { branches, .. } => {
                let conditions =
                    (0..branches.len()).map(|branch| vec![SettingKey::Condition { branch }]);
                let conditions = (StepSectionKind::Branches, conditions.collect());
                (Vec::new(), vec![conditions, results(branches.len() + 1)?])
            }
            StepKind::ForEach { batch, .. } => {
                let keys = [
                    Some(SettingKey::Items),
                    batch.map(|_| SettingKey::Batch),
                    Some(SettingKey::KeepGoing),
                ];
                (keys.into_iter().flatten().collect(), vec![results(1)?])
            }
            StepKind::While { state, .. } => {
                let keys = |name: &String| {
                    vec![
                        SettingKey::State { name: name.clone() },
                        SettingKey::Next { name: name.clone() },
                    ]
                };
                let state = (StepSectionKind::State, state.keys().map(keys).collect());
                (
                    vec![SettingKey::Condition { branch: 0 }, SettingKey::MaxPasses],
                    vec![state, results(1)?],
                )
            }
            StepKind::Parallel { lanes } => {
                (Vec::new(), vec![(StepSectionKind::Lanes, vec![Vec::new(); lanes.len()])])
            }
            StepKind::Try { .. } => (Vec::new(), vec![results(2)?]),
        };
        Ok(Outline {
            main,
            sections,
            policy: vec![SettingKey::Retries, SettingKey::RetryDelay, SettingKey::Timeout],
        })
    }

    /// `selected` is the id of any box.
    pub fn inspect(&self, selected: &str) -> Result<Inspection, EditError> {
        let id = selected.split_once('.').map_or(selected, |(block, _)| block);
        let figure = find(self.workflow.figures(self.catalog), id).ok_or(EditError::NotFound)?;
        let problems: Vec<DraftProblem> =
            self.problems().into_iter().filter(|it| it.step == id).collect();
        let settings = |keys: Vec<SettingKey>| -> Result<Vec<StepSetting>, EditError> {
            keys.into_iter().map(|key| self.setting(&figure, key, &problems)).collect()
        };
        let section = |(kind, items): (StepSectionKind, Vec<Vec<SettingKey>>)| {
            let item = |keys: Vec<SettingKey>| {
                let name = match keys.first() {
                    Some(SettingKey::State { name } | SettingKey::Result { name, .. }) => {
                        Some(self.names().words(&Reference::new(id, name).into()))
                    }
                    Some(SettingKey::AnswerKind { name }) => Some(self.input(name)?.title.clone()),
                    _ => None,
                };
                settings(keys).map(|settings| StepSectionItem { name, settings })
            };
            let forks = matches!(kind, StepSectionKind::Branches | StepSectionKind::Lanes);
            let can_add = kind != StepSectionKind::Lanes || items.len() < MAX_LANES;
            let can_remove = !forks || items.len() > 1;
            let items: Result<_, EditError> = items.into_iter().map(item).collect();
            items.map(|items| StepSection { kind, items, can_add, can_remove })
        };
        let Outline { main, sections, policy } = self.outline(id)?;
        let form = figure.node.as_deref().and_then(|node| self.catalog.form(node));
        let of_the_whole = problems.iter().filter(|it| it.key.is_none()).map(|it| it.text.clone());
        let (trigger, whole) = match id {
            START => (Some(self.trigger_setting(Label::join(of_the_whole, " "))), Vec::new()),
            _ => (None, of_the_whole.collect()),
        };
        Ok(Inspection {
            step: id.to_owned(),
            kind: figure.kind,
            title: figure.title.clone(),
            node: figure.node.clone(),
            description: form.map(|form| form.description.clone()),
            disabled: figure.disabled,
            problems: whole,
            settings: settings(main)?,
            sections: sections.into_iter().map(section).collect::<Result<_, _>>()?,
            policy: settings(policy)?,
            trigger,
            next_place: self.next_place(selected, &figure)?,
        })
    }

    fn setting(
        &self,
        figure: &Figure,
        key: SettingKey,
        problems: &[DraftProblem],
    ) -> Result<StepSetting, EditError> {
        let names = self.names();
        let (mut field, param) = (self.field(&figure.id, &key)?, self.get(&figure.id, &key)?);
        if let (SettingKey::Result { body, .. }, true) = (&key, figure.kind.forks()) {
            field.title = figure.children.get(*body).ok_or(EditError::NotFound)?.title.clone();
        }
        let entry = SettingEntry::of(&param, &key, &field.shape, &names);
        // A field of untyped data has no title, so the data is named and the user types the field.
        let nameable = |pointer: &Pointer| {
            let whole = Pointer::from(pointer.reference());
            if names.shape(&whole) == Shape::Json && !pointer.count {
                whole
            } else {
                pointer.clone()
            }
        };
        Ok(StepSetting {
            named: self.describe(entry.pointers().into_iter().map(nameable), &field.shape),
            formula: key.can_link().then(|| SettingEntry::formula(&param)),
            can_ask: matches!(key, SettingKey::Input { .. }) && !field.ty().holds_handles(),
            problem: problems
                .iter()
                .find(|it| it.key.as_ref() == Some(&key))
                .map(|it| it.text.clone()),
            key,
            field,
            entry,
        })
    }

    fn trigger_setting(&self, problem: Label) -> TriggerSetting {
        let trigger = self.workflow.trigger.clone();
        TriggerSetting {
            words: trigger.as_ref().map(|trigger| trigger.words(self.catalog)),
            trigger,
            file_kinds: file_kinds(self.catalog).to_vec(),
            problem: Some(problem).filter(|problem| !problem.en.is_empty()),
        }
    }

    /// In a selected branch or an empty block, and otherwise after the step.
    fn next_place(&self, selected: &str, figure: &Figure) -> Result<DraftPlace, EditError> {
        let id = figure.id.as_str();
        let branch = figure.children.iter().position(|branch| branch.id == selected);
        match (id, branch) {
            (START, _) => Ok(DraftPlace::default()),
            (END, _) => self.end_of(None, 0),
            (_, Some(body)) => self.end_of(Some(id), body),
            _ if self.step(id)?.bodies().first().is_some_and(|body| body.is_empty()) => {
                Ok(DraftPlace::inside(id, 0, 0))
            }
            _ => Ok(self.place_of(id)?.next()),
        }
    }
}

fn input_keys(input: &Field) -> Vec<SettingKey> {
    let name = || input.name.clone();
    let mut keys =
        vec![SettingKey::AnswerKind { name: name() }, SettingKey::DefaultAnswer { name: name() }];
    keys.extend(input.default.is_none().then(|| SettingKey::MayBeEmpty { name: name() }));
    keys
}

fn find(figures: Vec<Figure>, id: &str) -> Option<Figure> {
    figures.into_iter().find_map(|it| if it.id == id { Some(it) } else { find(it.children, id) })
}
