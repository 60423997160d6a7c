//! The real window, driven through WebKitWebDriver. It needs a display, as `make test` gives it.

#![allow(clippy::unwrap_used)]

mod accessibility;
mod corrections;
mod editing;
mod journeys;
mod library;
mod mail;
mod results;
mod reuse;
mod running;
mod shell;
mod teams;
mod triggers;
mod window;
