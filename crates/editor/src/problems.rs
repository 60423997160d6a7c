//! The validator's problems in the user's terms and both languages, each at its setting.

use serde::Serialize;
use tenon_messages::msg;
use tenon_workflow::{
    Code, ConditionRule, Field, Label, Names, Param, Problem, START, Shape, Step, StepKind,
    TextPiece, Trigger, Type, validate,
};
use ts_rs::TS;

use crate::inspection::Outline;
use crate::lost_work::{bypassed_steps, fixed_names};
use crate::{Draft, SettingKey};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct DraftProblem {
    /// Empty for one of the whole workflow.
    pub step: String,
    pub key: Option<SettingKey>,
    pub text: Label,
}

impl Draft<'_> {
    /// Empty if the draft can be saved.
    pub fn problems(&self) -> Vec<DraftProblem> {
        let names = self.names();
        let found = validate(&self.workflow, self.catalog).err().into_iter().flat_map(|it| it.0);
        let enabled = self.workflow.enabled(self.catalog);
        let steps = enabled.all_steps().into_iter();
        let comparisons: Vec<DraftProblem> =
            steps.flat_map(|it| comparisons_without_number(it, &names)).collect();
        // The validator finds those too, and says less about them.
        let is_repeated = |problem: &Problem| {
            problem.code == Code::BadFormula
                && comparisons.iter().any(|it| Some(&it.step) == problem.step.as_ref())
        };
        let found = found.filter(|problem| !is_repeated(problem));
        let mut problems: Vec<DraftProblem> =
            found.map(|problem| self.reword(&problem, &names)).collect();
        problems.extend(comparisons);
        let lost = [bypassed_steps, fixed_names].map(|find| find(&enabled, self.catalog)).concat();
        for problem in lost {
            // Lost work is reported only for a step that has no other problem.
            if problems.iter().all(|other| other.step != problem.step) {
                problems.push(problem);
            }
        }
        if self.workflow.name.is_empty() {
            let text = msg!("editor.give_workflow_name");
            problems.push(DraftProblem { step: String::new(), key: None, text });
        }
        problems
    }

    fn reword(&self, problem: &Problem, names: &Names) -> DraftProblem {
        let step = problem.step.clone().unwrap_or_default();
        let (key, text) = match self.setting_of(&step, problem) {
            Some((key, field, param)) => {
                (Some(key), of_setting(problem.code, &field, &param, names))
            }
            None => (None, self.of_step(&step, problem)),
        };
        DraftProblem { step, key, text }
    }

    /// The setting that a problem is about. Several branches can have one of the same name.
    fn setting_of(&self, id: &str, problem: &Problem) -> Option<(SettingKey, Field, Param)> {
        let Outline { main, sections, policy } = self.outline(id).ok()?;
        let listed = sections.into_iter().flat_map(|(_, items)| items).flatten();
        let keys = main.into_iter().chain(listed).chain(policy);
        let settings = keys.filter_map(|key| {
            let field = self.field(id, &key).ok()?;
            let param = self.get(id, &key).ok()?;
            (problem.field.as_ref() == Some(&field.name)).then_some((key, field, param))
        });
        let settings: Vec<_> = settings.collect();
        let is_ambiguous = settings.len() > 1;
        settings.into_iter().min_by_key(|(key, _, param)| match problem.code {
            Code::BadReference => is_ambiguous && !self.reads_out_of_scope(id, key, param),
            Code::BadFormula => param.formula().is_none_or(|formula| formula.paths().is_ok()),
            _ => false,
        })
    }

    fn reads_out_of_scope(&self, id: &str, key: &SettingKey, param: &Param) -> bool {
        let in_scope = self.seen_from(id, key).and_then(|place| self.in_scope(&place));
        let in_scope = in_scope.unwrap_or_default();
        steps_read(param).iter().any(|step| in_scope.iter().all(|(it, _)| it.step != *step))
    }

    fn of_step(&self, id: &str, problem: &Problem) -> Label {
        let kind = self.step(id).ok().map(|step| &step.kind);
        match (problem.code, kind, &self.workflow.trigger) {
            (Code::MissingInput, Some(StepKind::Node { node, .. }), _) => {
                let either =
                    self.catalog.form(node).into_iter().flat_map(|form| {
                        form.needs_one_of.iter().filter_map(|name| form.input(name))
                    });
                let titles = Label::list(either.map(|it| &it.title));
                msg!("editor.fill_in_one_of", titles)
            }
            (Code::Empty, ..) => msg!("editor.add_step"),
            (Code::BadBlock, Some(StepKind::If { .. } | StepKind::Try { .. }), _) => {
                msg!("editor.branches_differ")
            }
            (_, _, Some(Trigger::Schedule(_))) if id == START => {
                msg!("editor.schedule_never_comes")
            }
            (_, _, Some(Trigger::Folder(watched))) if id == START => match watched.folder.trim() {
                "" => msg!("editor.choose_folder_watch"),
                _ => msg!("editor.new_file_input_no_file"),
            },
            _ => problem.explanation(),
        }
    }
}

fn of_setting(code: Code, field: &Field, param: &Param, names: &Names) -> Label {
    let title = &field.title;
    let said = match code {
        Code::MissingInput => msg!("editor.needs_value"),
        Code::BadValue => expectation(field),
        Code::WrongType => msg!("editor.given_wrong_kind"),
        Code::BadFormula => msg!("editor.bad_formula"),
        _ => lost_result(param, names),
    };
    msg!("editor.about_setting", title, said)
}

fn steps_read(param: &Param) -> Vec<String> {
    match param {
        Param::Ref(reference) => vec![reference.step.clone()],
        _ => param.formula().into_iter().flat_map(|formula| formula.roots()).collect(),
    }
}

fn lost_result(param: &Param, names: &Names) -> Label {
    let read = steps_read(param);
    if let Some(off) = read.iter().find(|id| names.step(id).is_some_and(|step| step.disabled)) {
        let title = names.title(off);
        msg!("editor.needs_disabled_step", title)
    } else if read.iter().any(|id| id == START || names.step(id).is_none()) {
        msg!("editor.result_gone")
    } else {
        msg!("editor.result_not_ready")
    }
}

fn expectation(field: &Field) -> Label {
    let kind = match field.shape {
        Shape::Integer => msg!("editor.whole_number"),
        Shape::Number => msg!("editor.number"),
        Shape::Date => {
            return msg!("editor.must_be_date");
        }
        Shape::List { .. } | Shape::Record { .. } => {
            return msg!("editor.bad_part");
        }
        _ => return msg!("editor.cannot_take_value"),
    };
    let range = match (field.minimum, field.maximum) {
        (Some(least), Some(most)) => msg!("editor.from_to", least, most),
        (Some(least), None) => msg!("editor.from_least", least),
        (None, Some(most)) => msg!("editor.up_to_most", most),
        (None, None) => Label::default(),
    };
    msg!("editor.must_be", kind, range)
}

/// A number compared with text is a valid formula, but never what was meant.
fn comparisons_without_number(step: &Step, names: &Names) -> Vec<DraftProblem> {
    let conditions = match &step.kind {
        StepKind::If { branches, .. } => branches.iter().map(|it| &it.condition).collect(),
        StepKind::While { condition, .. } => vec![condition],
        _ => Vec::new(),
    };
    let problem = |(branch, condition): (usize, &Param)| {
        let test = ConditionRule::of(condition, names)?.tests.into_iter().find(|test| {
            test.operator.takes_operand()
                && matches!(test.operand, TextPiece::Text { .. })
                && names.shape(&test.subject).ty() == Type::Number
                && test.number(names).is_none()
        })?;
        let title = names.words(&test.subject);
        let text = msg!("editor.compare_with_number", title);
        Some(DraftProblem {
            step: step.id.clone(),
            key: Some(SettingKey::Condition { branch }),
            text,
        })
    };
    conditions.into_iter().enumerate().filter_map(problem).collect()
}
