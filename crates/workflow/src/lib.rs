//! What a workflow is, and every step from a plan to canvas JSON that needs no model and no I/O.
//!
//! [`enrich`] completes a [`Plan`] into a [`Workflow`], [`validate`] lists its problems, and
//! [`Canvas`] is its file format. Nodes are known only by their [`Form`], through a [`Catalog`].

mod canvas;
mod diagram;
mod disabled;
mod enrich;
mod form;
mod formula;
mod paths;
mod phrase;
mod plan;
mod plan_file;
mod problem;
mod segmenter;
mod tree;
mod trigger;
mod types;
mod validate;

pub use canvas::{Canvas, FORMAT_VERSION, MAX_CANVAS_BYTES};
pub use diagram::{
    Chip, ChipSource, Diagram, Figure, FigureKind, Link, Placed, Spacing, branch_id,
};
pub use enrich::{enrich, unique};
pub use form::{
    Access, Catalog, Choice, Effect, Example, Field, Form, NodeRole, Outside, Shape, as_schema,
};
pub use formula::{FORMULA_FUNCTIONS, Formula};
pub use paths::{NamedPath, PathRole};
pub use phrase::{ConditionRule, ConditionTest, Names, Pointer, TestOperator, TextPiece};
pub use plan::{Argument, Arguments, Plan, PlanBranch, PlanKind, PlanStep};
pub use plan_file::PlanFile;
pub use problem::{Code, Problem, Problems, closest};
pub use segmenter::Segmenter;
pub use tenon_messages::{Label, Language};
pub use tree::{
    Block, Branch, END, Origin, Param, Params, Policy, Redirection, Reference, START, Step,
    StepKind, Workflow, output,
};
pub use trigger::{
    NEW_FILE, NEW_MAIL, Schedule, Trigger, WatchedFolder, WatchedMailbox, file_kinds,
};
pub use types::Type;
pub use validate::{
    MAX_DEPTH, MAX_LANES, MAX_PASSES, MAX_STEPS, condition_field, is_step_id, validate, visible_to,
};
