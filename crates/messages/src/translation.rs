//! An error keeps its English in `message` and `hint`, where programs and models read it, and its
//! Chinese beside them in `zh`.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Label, msg};

/// An error's message and hint in Chinese. An error that was stored without them shows in English.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Translation {
    pub message: String,
    pub hint: String,
}

impl Translation {
    /// An error's `message`, `hint` and `zh`. The box keeps every `Result` small.
    pub fn split(message: Label, hint: Label) -> (String, String, Option<Box<Self>>) {
        (message.en, hint.en, Some(Box::new(Self { message: message.zh, hint: hint.zh })))
    }

    #[doc(hidden)]
    pub fn sentences(message: Label, hint: Label) -> Label {
        msg!("error.with_hint", message, hint)
    }
}

/// Lets a struct with `message`, `hint` and `zh` read and replace them as [`Label`]s.
#[macro_export]
macro_rules! impl_explanation {
    ($error:ty) => {
        impl $error {
            pub fn message(&self) -> $crate::Label {
                let zh = self.zh.as_ref().map_or(&self.message, |zh| &zh.message);
                $crate::Label::new(&self.message, zh)
            }

            pub fn hint(&self) -> $crate::Label {
                $crate::Label::new(&self.hint, self.zh.as_ref().map_or(&self.hint, |zh| &zh.hint))
            }

            /// The message, and then the hint.
            pub fn explanation(&self) -> $crate::Label {
                $crate::Translation::sentences(self.message(), self.hint())
            }

            pub fn with_message(self, message: $crate::Label) -> Self {
                let (message, hint, zh) = $crate::Translation::split(message, self.hint());
                Self { message, hint, zh, ..self }
            }

            pub fn with_hint(self, hint: $crate::Label) -> Self {
                let (message, hint, zh) = $crate::Translation::split(self.message(), hint);
                Self { message, hint, zh, ..self }
            }
        }
    };
}
