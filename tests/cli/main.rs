//! The real `tenon` binary, against a scripted endpoint.

#![allow(clippy::unwrap_used)]

mod accounts;
mod bad_input;
mod bombs;
mod chat;
mod completions;
mod contracts;
mod corrections;
mod crashes;
mod endpoints;
mod exports;
mod first_start;
mod gallery;
mod gates;
mod grants;
mod hand_made;
mod handled;
mod history;
mod languages;
mod large_files;
mod limits;
mod mail;
mod mail_to_ledger;
mod memory;
mod plans;
mod planted_secret;
mod previews;
mod races;
mod replays;
mod reuse;
mod revising;
mod samples;
mod secrets;
mod shop;
mod triggers;
mod window_policy;

use tenon_scripted::{Answer, Scripted};
use tenon_tests::{Desk, chores};

async fn desk(script: impl IntoIterator<Item = Answer>) -> (Desk, Scripted) {
    let server = Scripted::start(script).await;
    (Desk::with_endpoint(&server.base_url()), server)
}

/// Has `crop.json` and `photo.png`.
async fn desk_with_canvas() -> Desk {
    let (desk, _server) = desk(chores::crop()).await;
    desk.tenon(&["build", chores::CROP, "--yes", "--out", "crop.json"]).await.exits(0);
    desk.photo("photo.png", 200, 100);
    desk
}
