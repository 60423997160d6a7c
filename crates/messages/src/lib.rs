//! Errors, notes and terminal output in English and Chinese. Code refers to a message by its id and
//! passes arguments. The texts are in `catalog/`, with a folder for each language.

mod catalog;
mod label;
mod language;
mod translation;

pub use catalog::{MessageArgument, code_of, word};
pub use label::{Label, LabelError};
pub use language::Language;
pub use translation::Translation;

/// The message `id` as a [`Label`]. Its arguments are written as the named ones of `format!`:
/// `msg!("table.no_column", name, path = path.display())`.
#[macro_export]
macro_rules! msg {
    ($id:literal $($arguments:tt)*) => {
        $crate::word($id, &$crate::__arguments!($($arguments)*))
    };
}

/// The code, the message `id` and the hint `id.hint` of an error. Both texts get the arguments.
#[macro_export]
macro_rules! explain {
    ($id:literal $($arguments:tt)*) => {{
        let arguments = $crate::__arguments!($($arguments)*);
        let hint = $crate::word(concat!($id, ".hint"), &arguments);
        ($crate::code_of($id), $crate::word($id, &arguments), hint)
    }};
}

#[doc(hidden)]
#[macro_export]
macro_rules! __arguments {
    (@value $name:ident) => {
        $crate::MessageArgument::to_label(&$name)
    };
    (@value $name:ident $value:expr) => {
        $crate::MessageArgument::to_label(&$value)
    };
    ($(, $name:ident $(= $value:expr)?)* $(,)?) => {
        [$((stringify!($name), $crate::__arguments!(@value $name $($value)?))),*]
    };
}
