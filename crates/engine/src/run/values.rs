use std::sync::Arc;

use indexmap::IndexMap;

use crate::Values;

/// A run's full values. A [`Report`](super::RunReport) has only summaries of them.
#[derive(Debug, Clone, Default)]
pub struct KeptValues {
    /// Each step's outputs from its first success, so a loop adds at most one pass.
    pub steps: IndexMap<String, Arc<Values>>,
    /// The workflow's outputs, if it succeeded.
    pub outputs: Option<Arc<Values>>,
}
