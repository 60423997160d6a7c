use std::sync::Arc;

use tenon_engine::{Journals, Registry};
use tenon_store::Store;

use crate::environment::Environment;
use crate::events::Events;

/// What the services are made from. Each copies the parts that it needs.
pub(crate) struct Resources {
    pub environment: Environment,
    pub store: Store,
    pub registry: Arc<Registry>,
    pub journals: Journals,
    pub events: Events,
}
