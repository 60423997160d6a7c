use std::sync::Arc;

use indexmap::IndexMap;

use crate::Values;

/// A run's values themselves, of which a [`Report`](super::Report) has only summaries.
#[derive(Debug, Clone, Default)]
pub struct Kept {
    /// What each step gave the first time that it succeeded, so a loop adds one pass at most.
    pub steps: IndexMap<String, Arc<Values>>,
    /// The workflow's outputs, if it succeeded.
    pub outputs: Option<Arc<Values>>,
}
