//! While a trigger is armed, closing the window puts Tenon in the tray.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};

use tauri::async_runtime::{block_on, spawn};
use tauri::menu::MenuBuilder;
use tauri::tray::TrayIconBuilder;
use tauri::{AppHandle, Manager, Window, WindowEvent};
use tenon_app::notify;
use tenon_messages::msg;
use tenon_workflow::{Label, Language};

use crate::Opened;

const TRAY: &str = "tray";
const OPEN: &str = "open";
const QUIT: &str = "quit";

static IS_CHINESE: AtomicBool = AtomicBool::new(false);
/// Tenon has started without its window, and the icon's menu needs the language.
static AWAITS_ICON: AtomicBool = AtomicBool::new(false);

/// The page says which language it speaks, since only it knows the system's.
#[tauri::command]
pub fn set_language(shell: AppHandle, language: Language) {
    IS_CHINESE.store(language == Language::Zh, Ordering::Relaxed);
    if AWAITS_ICON.swap(false, Ordering::Relaxed) {
        show_icon(&shell);
    }
}

pub fn keep_serving(window: &Window, event: &WindowEvent) {
    let WindowEvent::CloseRequested { api, .. } = event else { return };
    let Some(Ok(app)) = window.try_state::<Opened>().map(|opened| opened.inner()) else { return };
    if !block_on(app.triggers.any_armed()).unwrap_or(false) {
        return;
    }
    api.prevent_close();
    let has_icon = show_icon(window.app_handle());
    let window = window.clone();
    spawn(async move {
        let title = text(msg!("tray.keeps_running"));
        let body = text(msg!("tray.how_to_return"));
        // Some desktops show no tray icon. If a notification works, D-Bus does too, so starting
        // Tenon again brings the window back. With neither, a hidden window would be lost.
        let can_return = notify(&title, &body).await || (has_icon && !cfg!(target_os = "linux"));
        if let Err(error) = if can_return { window.hide() } else { window.minimize() } {
            tracing::warn!(%error, "the window can't be put away");
        }
    });
}

/// After a start at login, Tenon stays only for an armed trigger.
pub fn wait_or_quit(shell: &AppHandle) {
    let opened = shell.state::<Opened>().inner().as_ref().map_err(Clone::clone);
    match opened.and_then(|app| block_on(app.triggers.any_armed())) {
        Ok(true) => AWAITS_ICON.store(true, Ordering::Relaxed),
        Ok(false) => shell.exit(0),
        // The window says what is wrong.
        Err(_) => show_window(shell),
    }
}

pub fn show_window(shell: &AppHandle) {
    for window in shell.webview_windows().values() {
        let shown =
            window.show().and_then(|()| window.unminimize()).and_then(|()| window.set_focus());
        if let Err(error) = shown {
            tracing::warn!(%error, "the window can't be shown");
        }
    }
}

pub fn text(message: Label) -> String {
    message.text(if IS_CHINESE.load(Ordering::Relaxed) { Language::Zh } else { Language::En })
}

/// Returns whether the tray has an icon now.
fn show_icon(shell: &AppHandle) -> bool {
    // On Linux the tray's library is loaded on first use, and its absence is a panic.
    let add = || add_icon(shell, &text(msg!("tray.open_tenon")), &text(msg!("tray.quit")));
    matches!(catch_unwind(AssertUnwindSafe(add)), Ok(Ok(())))
}

fn add_icon(shell: &AppHandle, open: &str, quit: &str) -> tauri::Result<()> {
    if shell.tray_by_id(TRAY).is_some() {
        return Ok(());
    }
    let menu = MenuBuilder::new(shell).text(OPEN, open).text(QUIT, quit).build()?;
    let mut tray = TrayIconBuilder::with_id(TRAY).tooltip("Tenon").menu(&menu);
    if let Some(icon) = shell.default_window_icon() {
        tray = tray.icon(icon.clone());
    }
    let tray = tray.on_menu_event(|shell, event| match event.id().as_ref() {
        OPEN => show_window(shell),
        QUIT => shell.exit(0),
        _ => {}
    });
    tray.build(shell).map(drop)
}
