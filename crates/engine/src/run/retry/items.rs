//! Matches a loop's items from an earlier run with the retry's list, which may have changed.

use std::collections::{HashMap, VecDeque};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::CompletedSteps;
use crate::value::SavedValues;
use crate::{Fault, Value, fault};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(in crate::run) struct Item {
    /// A hash of its value.
    key: u64,
    pub state: ItemState,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(in crate::run) enum ItemState {
    /// Holds the results of its pass.
    Finished(SavedValues),
    /// It failed or wasn't reached. Holds the steps that its pass did finish.
    Unfinished(CompletedSteps),
}

impl Item {
    pub fn new(value: &Value, state: ItemState) -> Self {
        Self { key: key_of(value), state }
    }

    pub fn is_finished(&self) -> bool {
        matches!(self.state, ItemState::Finished(_))
    }
}

/// The `earlier` items in their order, each with its value in `now`. A finished item that is gone
/// has no value. Unfinished items that are gone, and new items, are left out.
///
/// A row that the user has corrected looks like a new one. It replaces the failed row only if
/// nothing else has changed, since it could otherwise be a row that is already finished.
pub(in crate::run) fn match_items(
    earlier: &[Item],
    now: &[Value],
) -> Result<Vec<(Value, Item)>, Fault> {
    let mut places = HashMap::<u64, VecDeque<usize>>::new();
    for (place, value) in now.iter().enumerate() {
        places.entry(key_of(value)).or_default().push_back(place);
    }
    let found: Vec<Option<usize>> =
        earlier.iter().map(|item| places.get_mut(&item.key)?.pop_front()).collect();
    let gone = || earlier.iter().zip(&found).filter(|(_, place)| place.is_none()).map(|it| it.0);
    let unfinished_gone = gone().filter(|item| !item.is_finished()).count();

    let mut corrected: Vec<usize> = places.into_values().flatten().collect();
    corrected.retain(|place| unfinished_gone > 0 && can_be_corrected(&now[*place]));
    corrected.sort_unstable();
    if !corrected.is_empty() && (corrected.len() > unfinished_gone || gone().any(Item::is_finished))
    {
        return Err(fault!("retry.items_changed"));
    }

    let mut corrected = corrected.into_iter();
    let pair = |(item, place): (&Item, &Option<usize>)| match place {
        Some(place) => Some((now[*place].clone(), item.clone())),
        None if item.is_finished() => Some((Value::Null, item.clone())),
        None => {
            let value = &now[corrected.next()?];
            Some((
                value.clone(),
                Item::new(value, ItemState::Unfinished(CompletedSteps::default())),
            ))
        }
    };
    Ok(earlier.iter().zip(&found).filter_map(pair).collect())
}

/// False for files and emails, where a different value always means a different item.
fn can_be_corrected(value: &Value) -> bool {
    !matches!(value, Value::Path(_)) && value.email_id().is_none()
}

fn key_of(value: &Value) -> u64 {
    let text = value.email_id().map_or_else(|| value.to_json().to_string(), str::to_owned);
    let digest = Sha256::digest(text);
    u64::from_be_bytes(std::array::from_fn(|place| digest[place]))
}
