//! The validator's problems in the user's terms and both languages, each at its setting.

use serde::Serialize;
use tenon_workflow::{
    Code, Field, Label, Names, Param, Piece, Problem, Rule, START, Shape, Step, StepKind, Trigger,
    Type, validate,
};
use ts_rs::TS;

use super::inspection::Outline;
use super::lost_work::{bypassed_steps, fixed_names};
use super::{Draft, Key};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[ts(rename = "DraftFlaw")]
pub struct Flaw {
    /// Empty for one of the whole workflow.
    pub step: String,
    pub key: Option<Key>,
    pub text: Label,
}

impl Draft<'_> {
    pub(super) fn flaws(&self) -> Vec<Flaw> {
        let names = self.names();
        let problems = validate(&self.workflow, self.catalog).err().into_iter().flat_map(|it| it.0);
        let enabled = self.workflow.enabled(self.catalog);
        let steps = enabled.all_steps().into_iter();
        let comparisons: Vec<Flaw> =
            steps.flat_map(|it| comparisons_without_number(it, &names)).collect();
        // The validator finds those too, and says less about them.
        let is_said = |problem: &Problem| {
            problem.code == Code::BadFormula
                && comparisons.iter().any(|it| Some(&it.step) == problem.step.as_ref())
        };
        let problems = problems.filter(|problem| !is_said(problem));
        let mut flaws: Vec<Flaw> = problems.map(|problem| self.flaw(&problem, &names)).collect();
        flaws.extend(comparisons);
        let lost = [bypassed_steps, fixed_names].map(|find| find(&enabled, self.catalog)).concat();
        for flaw in lost {
            // Those come first that keep a step from running at all.
            if flaws.iter().all(|other| other.step != flaw.step) {
                flaws.push(flaw);
            }
        }
        if self.workflow.name.is_empty() {
            let text = Label::new("Give the workflow a name.", "请给工作流起个名字。");
            flaws.push(Flaw { step: String::new(), key: None, text });
        }
        flaws
    }

    fn flaw(&self, problem: &Problem, names: &Names) -> Flaw {
        let step = problem.step.clone().unwrap_or_default();
        let (key, text) = match self.culprit(&step, problem) {
            Some((key, field, param)) => {
                (Some(key), of_setting(problem.code, &field, &param, names))
            }
            None => (None, self.of_step(&step, problem)),
        };
        Flaw { step, key, text }
    }

    /// The setting that a problem is about. Several branches can have one of the same name.
    fn culprit(&self, id: &str, problem: &Problem) -> Option<(Key, Field, Param)> {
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

    fn reads_out_of_scope(&self, id: &str, key: &Key, param: &Param) -> bool {
        let in_scope = self.seen_from(id, key).and_then(|place| self.in_scope(&place));
        let in_scope = in_scope.unwrap_or_default();
        steps_read(param).iter().any(|step| in_scope.iter().all(|(it, _)| it.step != *step))
    }

    fn of_step(&self, id: &str, problem: &Problem) -> Label {
        let kind = self.step(id).ok().map(|step| &step.kind);
        let (en, zh) = match (problem.code, kind, &self.workflow.trigger) {
            (Code::MissingInput, Some(StepKind::Node { node, .. }), _) => {
                let either =
                    self.catalog.form(node).into_iter().flat_map(|form| {
                        form.needs_one_of.iter().filter_map(|name| form.input(name))
                    });
                let (en, zh): (Vec<_>, Vec<_>) =
                    either.map(|it| (&*it.title.en, &*it.title.zh)).unzip();
                let (en, zh) = (en.join(", "), zh.join("、"));
                return Label::new(
                    format!("Fill in one of: {en}."),
                    format!("请至少填写一项：{zh}。"),
                );
            }
            (Code::Empty, ..) => ("Add a step.", "请至少添加一个步骤。"),
            (Code::BadBlock, Some(StepKind::If { .. } | StepKind::Try { .. }), _) => (
                "Every branch must hand on the same kind of value.",
                "每个分支交出的值必须是同一类型。",
            ),
            (_, _, Some(Trigger::Schedule(_))) if id == START => {
                ("The schedule names no time that comes.", "无法从这个时间表得出运行时间。")
            }
            (_, _, Some(Trigger::Folder(watched))) if id == START => match watched.folder.trim() {
                "" => ("Choose the folder to watch.", "请选择要监视的文件夹。"),
                _ => (
                    "The input for the new file must be a file.",
                    "用于新文件的那项输入必须是文件。",
                ),
            },
            _ => return Label::verbatim(format!("{}. {}", problem.message, problem.hint)),
        };
        Label::new(en, zh)
    }
}

fn of_setting(code: Code, field: &Field, param: &Param, names: &Names) -> Label {
    let Label { en, zh } = &field.title;
    let said = match code {
        Code::MissingInput => Label::new("needs a value", "还没有填写"),
        Code::BadValue => expectation(field),
        Code::WrongType => Label::new("is given the wrong kind of value", "得到的值类型不对"),
        Code::BadFormula => Label::new("has a formula that can't be read", "的公式无法识别"),
        _ => lost_result(param, names),
    };
    Label::new(format!("“{en}” {}.", said.en), format!("“{zh}”{}。", said.zh))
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
        let Label { en, zh } = names.title(off);
        Label::new(format!("needs “{en}”, which is off"), format!("要用到已停用的“{zh}”"))
    } else if read.iter().any(|id| id == START || names.step(id).is_none()) {
        Label::new("uses something that is no longer there", "用到的内容已不存在")
    } else {
        Label::new("uses a result that isn't there at this point", "用到的结果在这一步还拿不到")
    }
}

fn expectation(field: &Field) -> Label {
    let (en, zh) = match field.shape {
        Shape::Integer => ("a whole number", "整数"),
        Shape::Number => ("a number", "数字"),
        Shape::Date => {
            return Label::new("must be a date like 2024-03-05", "须为 2024-03-05 这样的日期");
        }
        Shape::List { .. } | Shape::Record { .. } => {
            return Label::new("has a part that is missing or doesn't fit", "有一处没填或填得不对");
        }
        _ => return Label::new("can't take this value", "不能用这个值"),
    };
    let range = match (field.minimum, field.maximum) {
        (Some(least), Some(most)) => {
            Label::new(format!(" from {least} to {most}"), format!(" {least} 到 {most} 的"))
        }
        (Some(least), None) => {
            Label::new(format!(" from {least} up"), format!("不小于 {least} 的"))
        }
        (None, Some(most)) => Label::new(format!(" up to {most}"), format!("不大于 {most} 的")),
        (None, None) => Label::default(),
    };
    Label::new(format!("must be {en}{}", range.en), format!("须为{}{zh}", range.zh))
}

/// A number compared with text is a valid formula, but never what was meant.
fn comparisons_without_number(step: &Step, names: &Names) -> Vec<Flaw> {
    let conditions = match &step.kind {
        StepKind::If { branches, .. } => branches.iter().map(|it| &it.condition).collect(),
        StepKind::While { condition, .. } => vec![condition],
        _ => Vec::new(),
    };
    let flaw = |(branch, condition): (usize, &Param)| {
        let test = Rule::of(condition, names)?.tests.into_iter().find(|test| {
            test.operator.takes_operand()
                && matches!(test.operand, Piece::Text { .. })
                && names.shape(&test.subject).ty() == Type::Number
                && test.number(names).is_none()
        })?;
        let Label { en, zh } = names.words(&test.subject);
        let text = Label::new(
            format!("Give a number to compare with {en}."),
            format!("请填写与{zh}比较的数字。"),
        );
        Some(Flaw { step: step.id.clone(), key: Some(Key::Condition { branch }), text })
    };
    conditions.into_iter().enumerate().filter_map(flaw).collect()
}
