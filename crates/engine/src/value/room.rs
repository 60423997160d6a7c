//! Bounds a value that a workflow builds up. Its parts are shared, so a list that holds itself
//! twice takes no memory, yet doubles what every later step has to walk or write.

use tenon_messages::msg;
use tenon_workflow::Label;

use super::Value;

const MAX_MEGABYTES: usize = 200;
/// As deep as JSON is read. Values are walked, and dropped, by recursion.
const MAX_DEPTH: usize = 128;

/// The bytes that a value may still take. An error says which limit it is past.
pub(crate) struct Room(usize);

impl Room {
    pub fn new() -> Self {
        Self(MAX_MEGABYTES * 1_000_000)
    }

    /// For the text of one value that lies inside `depth` others.
    pub fn take(&mut self, text_bytes: usize, depth: usize) -> Result<(), Label> {
        if depth > MAX_DEPTH {
            return Err(msg!("value.too_deep", limit = MAX_DEPTH));
        }
        let left = self.0.checked_sub(text_bytes.saturating_add(size_of::<Value>()));
        self.0 = left.ok_or_else(|| msg!("value.too_large", limit = MAX_MEGABYTES))?;
        Ok(())
    }

    /// For all of `value`, with a shared part counted each time that it occurs.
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
