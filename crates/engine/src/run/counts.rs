//! Counts of each step's inputs and outputs, and of a loop's finished and failed items.

use serde::{Deserialize, Serialize};
use tenon_workflow::Shape;
use ts_rs::TS;

use super::StepFailure;
use crate::Value;

/// How many failures of one loop a report lists.
const MAX_LISTED: usize = 50;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Count {
    pub number: usize,
    pub unit: CountUnit,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CountUnit {
    Files,
    Rows,
    Pictures,
    Pages,
    Items,
}

impl Count {
    /// Nothing for a value that isn't counted, such as a text or a folder.
    pub(super) fn of(value: &Value, shape: &Shape) -> Option<Self> {
        let (number, unit) = match (value, shape) {
            (Value::Table(table), _) => (table.row_count(), CountUnit::Rows),
            (Value::Pdf(pdf), _) => (pdf.page_count as usize, CountUnit::Pages),
            (Value::Image(_), _) => (1, CountUnit::Pictures),
            (Value::Path(_), Shape::File { .. }) => (1, CountUnit::Files),
            (Value::List(items), Shape::List { item }) => match **item {
                Shape::File { .. } => (items.len(), CountUnit::Files),
                Shape::Table | Shape::Pdf | Shape::Image => {
                    return items.iter().map(|value| Self::of(value, item)).fold(None, Self::sum);
                }
                _ => (items.len(), CountUnit::Items),
            },
            (Value::List(items), _) => (items.len(), CountUnit::Items),
            _ => return None,
        };
        Some(Self { number, unit })
    }

    pub(super) fn sum(first: Option<Self>, second: Option<Self>) -> Option<Self> {
        match (first, second) {
            (Some(first), Some(more)) => Some(Self { number: first.number + more.number, ..first }),
            _ => first.or(second),
        }
    }
}

/// How the items of a for-each ended, summed over every time that it ran. Items that are neither
/// done nor failed were not reached.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct LoopRecord {
    pub step: String,
    pub total: usize,
    pub done: usize,
    /// How many of `done` an earlier run had already finished.
    pub done_before: usize,
    pub failed: usize,
    /// The first few failures.
    pub failures: Vec<StepFailure>,
}

impl LoopRecord {
    pub(super) fn add_failure(&mut self, failure: &StepFailure) {
        self.failed += 1;
        if self.failures.len() < MAX_LISTED {
            self.failures.push(failure.clone());
        }
    }

    pub(super) fn merge(&mut self, later: Self) {
        self.total += later.total;
        self.done += later.done;
        self.done_before += later.done_before;
        self.failed += later.failed;
        self.failures.extend(later.failures);
        self.failures.truncate(MAX_LISTED);
    }
}
