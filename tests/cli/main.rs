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
use tenon_tests::{TestEnv, chores};

async fn env(script: impl IntoIterator<Item = Answer>) -> (TestEnv, Scripted) {
    let server = Scripted::start(script).await;
    (TestEnv::with_endpoint(&server.base_url()), server)
}

/// Has `crop.json` and `photo.png`.
async fn env_with_canvas() -> TestEnv {
    let (env, _server) = env(chores::crop()).await;
    env.tenon(&["build", chores::CROP, "--yes", "--out", "crop.json"]).await.exits(0);
    env.photo("photo.png", 200, 100);
    env
}
