//! Code, programs, MCP tools, other workflows, and the computer itself.

mod call;
mod command;
mod javascript;
mod mcp;
mod notify;
pub mod sandbox;
mod wait;

use tenon_engine::Registry;

pub fn register(registry: &mut Registry) {
    registry.add::<javascript::JavaScript>();
    registry.add::<command::Command>();
    registry.add::<mcp::CallTool>();
    registry.add::<call::Call>();
    registry.add::<wait::Wait>();
    registry.add::<notify::Notify>();
}
