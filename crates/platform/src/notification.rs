//! Desktop notifications, under Tenon's own name.

use notify_rust::Notification;

use crate::System;

const NAME: &str = "Tenon";
/// The `identifier` of `tauri.conf.json`, which the installers register.
#[cfg(any(windows, target_os = "macos"))]
const IDENTIFIER: &str = "app.tenon.desktop";

/// Shows a desktop notification. `false` if there is no desktop to show it on.
pub async fn notify(title: &str, message: &str) -> bool {
    let body = match System::CURRENT {
        // Freedesktop's notifications read their body as markup.
        System::Linux => message.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;"),
        System::MacOs | System::Windows => message.to_owned(),
    };
    let mut notification = Notification::new();
    notification.appname(NAME).summary(title).body(&body);
    let show = move || {
        #[cfg(windows)]
        if register().is_ok() {
            notification.app_id(IDENTIFIER);
        }
        // Without this call, the library asks the user to choose an app. It counts only once.
        #[cfg(target_os = "macos")]
        notify_rust::set_application(IDENTIFIER).ok();
        notification.show().is_ok()
    };
    tokio::task::spawn_blocking(show).await.unwrap_or(false)
}

/// Windows drops the notifications of an app that it doesn't know, such as one from `cargo install`.
#[cfg(windows)]
fn register() -> windows_registry::Result<()> {
    let key = format!(r"Software\Classes\AppUserModelId\{IDENTIFIER}");
    windows_registry::CURRENT_USER.create(key)?.set_string("DisplayName", NAME)
}
