//! What the lead knows besides the message at hand. All of it is code, and calls no model.

mod compaction;
mod facts;
mod skills;
mod statements;
mod title;

pub(crate) use self::compaction::condense;
pub(crate) use self::facts::Facts;
pub use self::facts::{Fact, MAX_FACT_CHARS, MAX_FACTS, Memory, RememberedPlace};
pub use self::skills::{Skill, Skills};
pub(crate) use self::statements::Statements;
pub use self::title::shorten_title;
pub(crate) use self::title::title;
