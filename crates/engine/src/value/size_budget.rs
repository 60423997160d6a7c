//! Limits the size of the values that a workflow builds. Their parts are shared, so a list that
//! holds another twice takes little memory, but doubles the work of every later step.

use tenon_messages::msg;
use tenon_workflow::Label;

use super::Value;

const MAX_MEGABYTES: usize = 200;
/// The same limit as for reading JSON. Values are walked and dropped recursively.
const MAX_DEPTH: usize = 128;

/// The bytes that a value may still take. An error says which limit was exceeded.
pub(crate) struct SizeBudget(usize);

impl SizeBudget {
    pub fn new() -> Self {
        Self(MAX_MEGABYTES * 1_000_000)
    }

    /// Charges one value that has `text_bytes` of text and is nested `depth` levels deep.
    pub fn take(&mut self, text_bytes: usize, depth: usize) -> Result<(), Label> {
        if depth > MAX_DEPTH {
            return Err(msg!("value.too_deep", limit = MAX_DEPTH));
        }
        let left = self.0.checked_sub(text_bytes.saturating_add(size_of::<Value>()));
        self.0 = left.ok_or_else(|| msg!("value.too_large", limit = MAX_MEGABYTES))?;
        Ok(())
    }

    /// Charges all of `value`. A shared part is counted each time that it occurs.
    pub fn take_all(&mut self, value: &Value, depth: usize) -> Result<(), Label> {
        self.take(if let Value::Text(text) = value { text.len() } else { 0 }, depth)?;
        let inner = |value| self.take_all(value, depth + 1);
        match value {
            Value::List(items) => items.iter().try_for_each(inner),
            Value::Record(record) => record.values().try_for_each(inner),
            _ => Ok(()),
        }
    }
}
