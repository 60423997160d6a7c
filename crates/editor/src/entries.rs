//! A parameter as its control shows it, and back.

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use tenon_workflow::{ConditionRule, Field, Names, Param, Pointer, Shape, TextPiece};
use ts_rs::TS;

use crate::candidates::{PointerUsage, is_textual, usage};
use crate::inserting::UNSET;
use crate::{Draft, EditError, SettingKey};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum SettingEntry {
    /// Null is no value. Text that spells a number is taken for one.
    Fixed {
        value: Json,
    },
    /// Typed text, which may have earlier results in it.
    Text {
        pieces: Vec<TextPiece>,
    },
    Link {
        pointer: Pointer,
    },
    /// A list of earlier results.
    Links {
        pointers: Vec<Pointer>,
    },
    Rule {
        rule: ConditionRule,
    },
    Formula {
        source: String,
        is_template: bool,
    },
}

impl SettingEntry {
    /// The simplest entry that says all that `param` does.
    pub(crate) fn of(param: &Param, key: &SettingKey, shape: &Shape, names: &Names) -> Self {
        let simple = match (param, Pointer::of(param)) {
            _ if matches!(key, SettingKey::Condition { .. }) => {
                let rule = if *param == UNSET {
                    Some(ConditionRule::default())
                } else {
                    ConditionRule::of(param, names)
                };
                rule.map(|rule| Self::Rule { rule })
            }
            (Param::Constant(value), _) => Some(Self::of_constant(value, shape)),
            (Param::Template(source), _) => TextPiece::split(source)
                .filter(|_| is_textual(shape))
                .map(|pieces| Self::Text { pieces }),
            (_, Some(pointer)) if usage(shape, &names.shape(&pointer)) == PointerUsage::Piece => {
                Some(Self::Text { pieces: vec![TextPiece::Pointer { pointer }] })
            }
            (_, Some(pointer)) => Some(Self::Link { pointer }),
            (_, None) => Pointer::several(param).map(|pointers| Self::Links { pointers }),
        };
        simple.unwrap_or_else(|| Self::formula(param))
    }

    pub(crate) fn formula(param: &Param) -> Self {
        let source = match param {
            Param::Constant(Json::Null) => String::new(),
            Param::Constant(value) => value.to_string(),
            Param::Ref(reference) => Pointer::from(reference.clone()).source(),
            Param::Template(source) | Param::Expression(source) => source.clone(),
        };
        Self::Formula { source, is_template: matches!(param, Param::Template(_)) }
    }

    pub(crate) fn pointers(&self) -> Vec<&Pointer> {
        fn pointer_in(piece: &TextPiece) -> Option<&Pointer> {
            if let TextPiece::Pointer { pointer } = piece { Some(pointer) } else { None }
        }
        match self {
            Self::Fixed { .. } | Self::Formula { .. } => Vec::new(),
            Self::Text { pieces } => pieces.iter().filter_map(pointer_in).collect(),
            Self::Link { pointer } => vec![pointer],
            Self::Links { pointers } => pointers.iter().collect(),
            Self::Rule { rule } => (rule.tests.iter())
                .flat_map(|test| [&test.subject].into_iter().chain(pointer_in(&test.operand)))
                .collect(),
        }
    }

    fn of_constant(value: &Json, shape: &Shape) -> Self {
        let text = match value {
            _ if !is_textual(shape) || value.is_array() || value.is_object() => {
                return Self::Fixed { value: value.clone() };
            }
            Json::Null => String::new(),
            Json::String(text) => text.clone(),
            other => other.to_string(),
        };
        Self::Text { pieces: vec![TextPiece::Text { text }] }
    }

    fn into_param(self, field: &Field, names: &Names) -> Param {
        match self {
            Self::Fixed { value } => constant(value, field),
            Self::Link { pointer } => pointer.to_param(),
            Self::Links { pointers } if pointers.is_empty() => UNSET,
            Self::Links { pointers } => {
                let sources: Vec<_> = pointers.iter().map(Pointer::source).collect();
                Param::Expression(format!("[{}]", sources.join(", ")))
            }
            Self::Rule { rule } => rule.to_param(names).unwrap_or(UNSET),
            Self::Formula { source, .. } if source.trim().is_empty() => UNSET,
            Self::Formula { source, is_template: true } => Param::Template(source),
            Self::Formula { source, .. } => Param::Expression(source),
            Self::Text { mut pieces } => {
                pieces
                    .retain(|piece| !matches!(piece, TextPiece::Text { text } if text.is_empty()));
                let text = |piece: &TextPiece| match piece {
                    TextPiece::Text { text } => Some(text.clone()),
                    TextPiece::Pointer { .. } => None,
                };
                match (pieces.iter().map(text).collect::<Option<String>>(), pieces.as_slice()) {
                    (Some(text), _) => constant(text.into(), field),
                    (_, [TextPiece::Pointer { pointer }])
                        if field.ty().accepts(&names.shape(pointer).ty()) =>
                    {
                        pointer.to_param()
                    }
                    _ => Param::Template(TextPiece::join(&pieces)),
                }
            }
        }
    }
}

/// A value that doesn't fit is kept as it was typed, for the validator to flag.
fn constant(value: Json, field: &Field) -> Param {
    if value.is_null() || value == "" {
        return UNSET;
    }
    // Where anything goes, only the usual spelling of a number is one: `01` stays text.
    let spelled = value.as_str().filter(|_| field.shape == Shape::Json).and_then(|text| {
        let json: Json = serde_json::from_str(text).ok()?;
        let spelling = json.to_string();
        ((json.is_number() || json.is_boolean()) && spelling == text).then_some(json)
    });
    Param::Constant(spelled.or_else(|| field.coerce(&value).ok()).unwrap_or(value))
}

impl Draft<'_> {
    pub(crate) fn set(
        &mut self,
        id: &str,
        key: &SettingKey,
        entry: SettingEntry,
    ) -> Result<(), EditError> {
        let param = entry.into_param(&self.field(id, key)?, &self.names());
        self.put(id, key, param)
    }
}
