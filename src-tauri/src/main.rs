//! The window: a thin shell that passes commands to `tenon_app` and its events back.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod settings;
mod tray;

use std::ffi::OsString;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value as Json;
use tauri::async_runtime::{block_on, spawn, spawn_blocking};
use tauri::{AppHandle, Emitter, Manager, RunEvent, State};
use tauri_plugin_window_state::StateFlags;
use tenon_app::{AT_LOGIN, App, AppError, Environment, Host, SystemKeychain};
use tenon_messages::msg;
use tokio_util::sync::CancellationToken;

use crate::settings::PluginSettings;

const HOME: &str = "TENON_HOME";
const EVENT: &str = "tenon";
/// For a triggered run to note that it was stopped.
const STOPPING_TIME: Duration = Duration::from_secs(3);

/// If the app can't be opened, every command fails with the reason, and the window shows it.
type Opened = Result<App, AppError>;

fn main() -> tauri::Result<()> {
    tenon_app::run_if_worker();
    tenon_app::start_logging();
    let mut context = tauri::generate_context!();
    // A second instance finds the first by this name, so each data folder gets its own.
    if let Ok(environment) = environment()
        && Environment::read(|name| variable_with_home(name, None))
            .is_ok_and(|usual| usual.home != environment.home)
    {
        let mut hasher = DefaultHasher::new();
        environment.home.hash(&mut hasher);
        context.config_mut().identifier += &format!(".h{:x}", hasher.finish());
    }
    let is_at_login = home_at_login().is_some();
    context.config_mut().app.windows.iter_mut().for_each(|window| window.visible = !is_at_login);
    let placement = StateFlags::SIZE | StateFlags::POSITION | StateFlags::MAXIMIZED;
    let (stop, stopped) = (CancellationToken::new(), CancellationToken::new());
    let serving = (stop.clone(), stopped.clone());
    tauri::Builder::default()
        .plugin(tauri_plugin_single_instance::init(|shell, arguments, _| {
            if !arguments.iter().any(|argument| argument == AT_LOGIN) {
                tray::show_window(shell);
            }
        }))
        .plugin(tauri_plugin_window_state::Builder::new().with_state_flags(placement).build())
        .plugin(tauri_plugin_store::Builder::new().build())
        .plugin(tauri_plugin_dialog::init())
        .invoke_handler(tauri::generate_handler![dispatch, reveal, tray::set_language])
        .on_window_event(tray::keep_serving)
        .setup(move |shell| {
            shell.manage::<Opened>(open(shell.handle().clone()));
            if is_at_login {
                tray::wait_or_quit(shell.handle());
            }
            spawn(serve(shell.handle().clone(), serving));
            Ok(())
        })
        .build(context)?
        .run(move |shell, event| {
            // A click on the Dock's icon starts no second program.
            #[cfg(target_os = "macos")]
            if let RunEvent::Reopen { .. } = event {
                tray::show_window(shell);
            }
            if let RunEvent::Exit = event
                && let Ok(app) = shell.state::<Opened>().inner()
            {
                stop.cancel();
                app.cancel_all();
                block_on(async {
                    tokio::time::timeout(STOPPING_TIME, stopped.cancelled()).await.ok();
                    app.close().await;
                });
            }
        });
    Ok(())
}

/// The folder of Tenon's data, if the program was started at login.
fn home_at_login() -> Option<OsString> {
    std::env::args_os().skip_while(|argument| argument != AT_LOGIN).nth(1)
}

fn environment() -> Result<Environment, AppError> {
    let home = home_at_login().or_else(|| std::env::var_os(HOME));
    Environment::read(|name| variable_with_home(name, home.clone()))
}

fn variable_with_home(name: &str, home: Option<OsString>) -> Option<OsString> {
    if name == HOME { home } else { std::env::var_os(name) }
}

fn open(shell: AppHandle) -> Opened {
    let environment = environment()?;
    let settings = Box::new(PluginSettings::open(&shell, environment.settings_file())?);
    let listener = Arc::new(move |event| {
        if let Err(error) = shell.emit(EVENT, event) {
            tracing::warn!(%error, "an event didn't reach the window");
        }
    });
    let keychain = Arc::new(SystemKeychain);
    block_on(App::open(Host { environment, settings, keychain, listener }))
}

async fn serve(shell: AppHandle, (stop, stopped): (CancellationToken, CancellationToken)) {
    if let Ok(app) = shell.state::<Opened>().inner()
        && let Err(error) = app.triggers.serve(&stop).await
    {
        let title = tray::text(msg!("trigger.not_served"));
        tenon_app::notify(&title, &tray::text(error.explanation())).await;
    }
    stopped.cancel();
}

#[tauri::command]
async fn dispatch(app: State<'_, Opened>, name: String, arguments: Json) -> Result<Json, AppError> {
    app.as_ref().map_err(AppError::clone)?.dispatch(&name, arguments).await
}

/// Shows where a file or folder is in the file manager. It never opens one, which could run it.
#[tauri::command]
async fn reveal(path: PathBuf) -> Result<(), AppError> {
    let message = msg!("file.not_revealed", path = path.display());
    let shown = spawn_blocking(move || tauri_plugin_opener::reveal_item_in_dir(path));
    shown.await.map_err(AppError::internal)?.map_err(|cause| {
        let hint = msg!("file.not_revealed.hint");
        AppError::new("file.not_revealed", message, hint).caused_by(cause)
    })
}
