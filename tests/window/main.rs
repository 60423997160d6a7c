//! The real window, driven through WebKitWebDriver. It needs a display, as `make test` gives it.

#![allow(clippy::unwrap_used)]

mod journeys;
mod running;
mod teams;
mod window;
