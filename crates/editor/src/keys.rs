//! Every setting of a step, by one key: its field, and reading and writing its value.

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use tenon_workflow::{
    Access, Choice, END, Field, Label, MAX_PASSES, Param, Params, START, Shape, StepKind,
    condition_field,
};
use ts_rs::TS;

use crate::inserting::UNSET;
use crate::{Draft, EditError};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum SettingKey {
    /// One of a node's form.
    Input {
        name: String,
    },
    Items,
    Batch,
    KeepGoing,
    Condition {
        branch: usize,
    },
    MaxPasses,
    State {
        name: String,
    },
    Next {
        name: String,
    },
    /// What a block's body hands on, or at the end, an output of the workflow.
    Result {
        body: usize,
        name: String,
    },
    Retries,
    RetryDelay,
    Timeout,
    /// This and the next two are about an input of the workflow.
    AnswerKind {
        name: String,
    },
    DefaultAnswer {
        name: String,
    },
    MayBeEmpty {
        name: String,
    },
}

const ANSWER_KINDS: [(Shape, &str, &str); 9] = [
    (Shape::Text, "Text", "文字"),
    (Shape::Integer, "A whole number", "整数"),
    (Shape::Number, "A number", "数字"),
    (Shape::Boolean, "Yes or no", "是或否"),
    (Shape::Date, "A date", "日期"),
    (Shape::File { access: Access::Read }, "A file to read", "要读取的文件"),
    (Shape::Folder { access: Access::Read }, "A folder to read", "要读取的文件夹"),
    (Shape::File { access: Access::Write }, "A file to save", "要保存的文件"),
    (Shape::Folder { access: Access::Write }, "A folder to save in", "保存到的文件夹"),
];
/// The kind of an input that has none of those, such as a list.
const OTHER_KIND: &str = "Other";

impl SettingKey {
    /// Whether it can hold an earlier result or a formula.
    pub(crate) fn can_link(&self) -> bool {
        use SettingKey::*;
        matches!(
            self,
            Input { .. } | Items | Condition { .. } | State { .. } | Next { .. } | Result { .. }
        )
    }
}

impl Draft<'_> {
    /// Its name is the one by which the validator reports its problems.
    pub(crate) fn field(&self, id: &str, key: &SettingKey) -> Result<Field, EditError> {
        let field =
            |name: &str, en: &str, zh: &str, shape| Field::new(name, Label::new(en, zh), shape);
        let texts = Shape::List { item: Box::new(Shape::Text) };
        Ok(match key {
            SettingKey::Input { name } => {
                let StepKind::Node { node, .. } = &self.step(id)?.kind else {
                    return Err(EditError::NotFound);
                };
                let form = self.catalog.form(node);
                form.and_then(|form| form.input(name)).ok_or(EditError::NotFound)?.clone()
            }
            SettingKey::Items => field("items", "Items", "处理对象", texts),
            SettingKey::Batch => {
                field("batch", "How many at a time", "每批数量", Shape::Integer).min(1).default(1)
            }
            SettingKey::KeepGoing => {
                field("keep_going", "Go on if one fails", "某一项出错时继续", Shape::Boolean)
            }
            SettingKey::Condition { branch } => {
                field(&condition_field(*branch), "Condition", "条件", Shape::Boolean)
            }
            SettingKey::MaxPasses => {
                let (en, zh) = ("Fail after this many passes", "超过多少次算失败");
                field("max_passes", en, zh, Shape::Integer).min(1).max(MAX_PASSES)
            }
            SettingKey::State { name } => field(name, "At first", "初始值", Shape::Json),
            SettingKey::Next { name } => {
                field(name, "After each pass", "每次之后变为", Shape::Json).optional(true)
            }
            SettingKey::Result { name, .. } => {
                field(name, "Value", "值", Shape::Json).optional(true)
            }
            SettingKey::Retries => {
                field("retries", "Retries", "重试次数", Shape::Integer).min(0).default(0)
            }
            SettingKey::RetryDelay => {
                let (en, zh) = ("Seconds between tries", "重试间隔秒数");
                field("retry_delay_seconds", en, zh, Shape::Number).min(0).default(0)
            }
            SettingKey::Timeout => {
                field("timeout_seconds", "Seconds allowed", "限时秒数", Shape::Number)
                    .optional(true)
            }

            SettingKey::AnswerKind { name } => {
                let choice =
                    |en: &str, zh: &str| Choice { value: en.into(), title: Label::new(en, zh) };
                let mut options: Vec<_> =
                    ANSWER_KINDS.iter().map(|it| choice(it.1, it.2)).collect();
                if kind_of(self.input(name)?) == OTHER_KIND {
                    options.push(choice(OTHER_KIND, "其他"));
                }
                field("", "Kind of answer", "回答的类型", Shape::Choice { options })
            }
            SettingKey::DefaultAnswer { name } => Field {
                title: Label::new("Suggested answer", "默认回答"),
                help: Label::default(),
                optional: true,
                default: None,
                ..self.input(name)?.clone()
            },
            SettingKey::MayBeEmpty { .. } => {
                field("", "May be left empty", "可以不填", Shape::Boolean)
            }
        })
    }

    /// [`UNSET`] for a setting without a value.
    pub(crate) fn get(&self, id: &str, key: &SettingKey) -> Result<Param, EditError> {
        let among = |params: &Params, name: &String| Ok(params.get(name).cloned().unwrap_or(UNSET));
        let constant: Json = match key {
            SettingKey::AnswerKind { name } => kind_of(self.input(name)?).into(),
            SettingKey::DefaultAnswer { name } => self.input(name)?.default.clone().into(),
            SettingKey::MayBeEmpty { name } => self.input(name)?.optional.into(),
            SettingKey::Result { name, .. } if id == END => {
                return among(&self.workflow.outputs, name);
            }
            _ => {
                let step = self.step(id)?;
                match (key, &step.kind) {
                    (SettingKey::Retries, _) => step.policy.retries.into(),
                    (SettingKey::RetryDelay, _) => step.policy.retry_delay_seconds.into(),
                    (SettingKey::Timeout, _) => step.policy.timeout_seconds.into(),
                    (SettingKey::Batch, StepKind::ForEach { batch, .. }) => (*batch).into(),
                    (SettingKey::KeepGoing, StepKind::ForEach { keep_going, .. }) => {
                        (*keep_going).into()
                    }
                    (SettingKey::MaxPasses, StepKind::While { max_passes, .. }) => {
                        (*max_passes).into()
                    }
                    (SettingKey::Input { name }, StepKind::Node { params, .. })
                    | (SettingKey::State { name }, StepKind::While { state: params, .. })
                    | (SettingKey::Next { name }, StepKind::While { next: params, .. }) => {
                        return among(params, name);
                    }
                    (SettingKey::Items, StepKind::ForEach { items: param, .. })
                    | (SettingKey::Condition { .. }, StepKind::While { condition: param, .. }) => {
                        return Ok(param.clone());
                    }
                    (SettingKey::Condition { branch }, StepKind::If { branches, .. }) => {
                        return Ok(branches
                            .get(*branch)
                            .ok_or(EditError::NotFound)?
                            .condition
                            .clone());
                    }
                    (SettingKey::Result { body, name }, _) => {
                        let block =
                            step.blocks().into_iter().nth(*body).ok_or(EditError::NotFound)?;
                        return among(&block.results, name);
                    }
                    _ => return Err(EditError::NotFound),
                }
            }
        };
        Ok(Param::Constant(constant))
    }

    pub(crate) fn put(
        &mut self,
        id: &str,
        key: &SettingKey,
        param: Param,
    ) -> Result<(), EditError> {
        let constant = if let Param::Constant(value) = &param { value.clone() } else { Json::Null };
        if id == START {
            return self.put_in_input(key, constant);
        }
        if let (END, SettingKey::Result { name, .. }) = (id, key) {
            self.workflow.outputs.insert(name.clone(), param);
            return Ok(());
        }
        // A number out of range is kept, for the validator to flag.
        let number = constant.as_f64().or_else(|| constant.as_str()?.trim().parse().ok());
        let number = number.filter(|number| number.is_finite());
        let count = number.map(|number| number as u32);
        let step = self.step_mut(id)?;
        if let SettingKey::Result { body, name } = key {
            let block = step.blocks_mut().into_iter().nth(*body).ok_or(EditError::NotFound)?;
            block.results.insert(name.clone(), param);
            return Ok(());
        }
        match (key, &mut step.kind) {
            (SettingKey::Retries, _) => step.policy.retries = count.unwrap_or(0),
            (SettingKey::RetryDelay, _) => step.policy.retry_delay_seconds = number.unwrap_or(0.0),
            (SettingKey::Timeout, _) => step.policy.timeout_seconds = number,
            (SettingKey::Batch, StepKind::ForEach { batch, .. }) => *batch = count.or(Some(1)),
            (SettingKey::KeepGoing, StepKind::ForEach { keep_going, .. }) => {
                *keep_going = constant == true
            }
            (SettingKey::MaxPasses, StepKind::While { max_passes, .. }) => {
                *max_passes = count.unwrap_or(0)
            }
            (SettingKey::Input { name }, StepKind::Node { params, .. })
            | (SettingKey::Next { name }, StepKind::While { next: params, .. }) => {
                match param == UNSET {
                    true => params.shift_remove(name),
                    false => params.insert(name.clone(), param),
                };
            }
            (SettingKey::State { name }, StepKind::While { state, .. }) => {
                state.insert(name.clone(), param);
            }
            (SettingKey::Items, StepKind::ForEach { items: slot, .. })
            | (SettingKey::Condition { .. }, StepKind::While { condition: slot, .. }) => {
                *slot = param
            }
            (SettingKey::Condition { branch }, StepKind::If { branches, .. }) => {
                branches.get_mut(*branch).ok_or(EditError::NotFound)?.condition = param;
            }
            _ => return Err(EditError::NotFound),
        }
        Ok(())
    }

    fn put_in_input(&mut self, key: &SettingKey, value: Json) -> Result<(), EditError> {
        let (SettingKey::AnswerKind { name }
        | SettingKey::DefaultAnswer { name }
        | SettingKey::MayBeEmpty { name }) = key
        else {
            return Err(EditError::NotFound);
        };
        let mut inputs = self.workflow.inputs.iter_mut();
        let input = inputs.find(|input| input.name == *name).ok_or(EditError::NotFound)?;
        match key {
            SettingKey::DefaultAnswer { .. } => {
                input.default = Some(value).filter(|it| !it.is_null())
            }
            SettingKey::MayBeEmpty { .. } => input.optional = value == true,
            _ => {
                if let Some((shape, ..)) = ANSWER_KINDS.into_iter().find(|kind| value == kind.1) {
                    *input = Field::new(name, input.title.clone(), shape).optional(input.optional);
                }
            }
        }
        Ok(())
    }

    pub(crate) fn input(&self, name: &str) -> Result<&Field, EditError> {
        self.workflow.inputs.iter().find(|input| input.name == name).ok_or(EditError::NotFound)
    }
}

fn kind_of(input: &Field) -> &'static str {
    ANSWER_KINDS.into_iter().find(|kind| kind.0 == input.shape).map_or(OTHER_KIND, |kind| kind.1)
}
