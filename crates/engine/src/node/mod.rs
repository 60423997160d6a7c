//! How a node is declared: one struct of inputs, one of outputs, what it is, and what it does.

mod about;
mod context;
mod field_types;
mod macros;
mod registry;

use indexmap::IndexMap;
use tenon_workflow::Field;

pub use about::About;
pub use context::Context;
pub(crate) use context::sleep;
pub use field_types::{Column, FieldType, SourceFile, SourceFolder, TargetFile, TargetFolder};
pub use registry::Registry;

use crate::{Fault, Utility, Value};

pub type Values = IndexMap<String, Value>;

/// Implemented by the struct of a node's inputs.
pub trait Node: Fields {
    type Output: Fields;

    /// The programs that it can do nothing without.
    const UTILITIES: &[Utility] = &[];

    fn about() -> About;

    fn run(self, context: &Context) -> Result<Self::Output, Fault>;
}

/// A struct made by [`fields!`](crate::fields).
pub trait Fields: Sized {
    fn fields() -> Vec<Field>;

    fn from_values(values: Values) -> Result<Self, Fault>;

    fn into_values(self) -> Values;
}
