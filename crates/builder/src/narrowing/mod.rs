//! What code does for a small model: it narrows a request down to a few options, and the model picks.
//!
//! The user's words become [`Clause`]s in which every path, column, cell and number is one mark. The
//! phrasebook says which operations such words may ask for, and which values they may give. The model
//! then says of each whether it is meant, and chooses wherever the words leave several readings.
//! Reading, converting and saving follow from the paths.

mod asking;
mod candidates;
mod cases;
mod chore;
mod clauses;
mod conversions;
mod kind;
mod limits;
mod marks;
mod naming;
mod ordering;
mod pattern;
mod phrasebook;
mod places;
mod placing;
mod revising;
mod route;
mod said;
mod spelling;
mod values;

pub(crate) use self::asking::{asks_for_conversion, choose_operations, pick, settle};
pub(crate) use self::chore::Chore;
pub(crate) use self::limits::{
    beyond_a_small_model, beyond_reach, missing_heading, question, unexplained, unread_choice,
};
pub use self::phrasebook::check_phrasebook;
pub(crate) use self::phrasebook::{Operation, Role, phrasebook};
pub(crate) use self::places::objects;
pub(crate) use self::placing::{Placer, Slot};
pub(crate) use self::revising::{change_loose_values, changed_stage, revised};
pub(crate) use self::route::{Wanted, route};
pub(crate) use self::said::Said;
pub(crate) use self::values::{Draft, Reading, Sheet};
