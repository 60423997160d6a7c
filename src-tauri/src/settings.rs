//! The settings, kept by the store plugin.

use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use serde_json::{Map, Value as Json};
use tauri::{AppHandle, Wry};
use tauri_plugin_store::{Error, Store, StoreExt};
use tenon_app::{AppError, SettingsStore, app_error};

pub struct PluginSettings {
    path: PathBuf,
    /// Locked so that no load comes between the entries of one save.
    store: Mutex<Arc<Store<Wry>>>,
}

impl PluginSettings {
    pub fn open(shell: &AppHandle, path: PathBuf) -> Result<Self, AppError> {
        let store = shell.store_builder(&path).disable_auto_save().build();
        let store = store.map_err(AppError::internal)?;
        // The plugin writes every open store on exit, which would empty a file that it couldn't read.
        store.close_resource();
        Ok(Self { path, store: Mutex::new(store) })
    }
}

impl SettingsStore for PluginSettings {
    fn load(&self) -> Result<Map<String, Json>, AppError> {
        let store = self.store.lock().unwrap_or_else(PoisonError::into_inner);
        match store.reload_ignore_defaults() {
            Ok(()) => Ok(store.entries().into_iter().collect()),
            Err(Error::Io(cause)) if cause.kind() == ErrorKind::NotFound => Ok(Map::new()),
            Err(cause) => {
                Err(app_error!("settings.damaged.store", path = self.path.display())
                    .caused_by(cause))
            }
        }
    }

    fn save(&self, entries: Map<String, Json>) -> Result<(), AppError> {
        let store = self.store.lock().unwrap_or_else(PoisonError::into_inner);
        for (key, value) in entries {
            store.set(key, value);
        }
        store.save().map_err(|cause| {
            app_error!("settings.not_saved", path = self.path.display(), cause).caused_by(cause)
        })
    }
}
