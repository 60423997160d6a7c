mod access;
mod jq;
mod meter;
mod query;
mod read;
mod reshape;
mod write;

use tenon_engine::Registry;

pub fn register(registry: &mut Registry) {
    registry.add::<read::Read>();
    registry.add::<write::Save>();
    registry.add::<read::Parse>();
    registry.add::<write::Stringify>();
    registry.add::<access::Get>();
    registry.add::<access::Set>();
    registry.add::<reshape::Flatten>();
    registry.add::<reshape::Merge>();
    registry.add::<reshape::MakeRecord>();
    registry.add::<query::Query>();
}
