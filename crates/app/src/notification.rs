/// Shows a desktop notification. `false` if there is no desktop to show it on.
pub async fn notify(title: &str, message: &str) -> bool {
    // Freedesktop's notifications read their body as markup.
    let body = if cfg!(any(windows, target_os = "macos")) {
        message.to_owned()
    } else {
        message.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
    };
    let mut notification = notify_rust::Notification::new();
    notification.appname("Tenon").summary(title).body(&body);
    tokio::task::spawn_blocking(move || notification.show().is_ok()).await.unwrap_or(false)
}
