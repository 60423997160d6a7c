//! Starts the window's program at login, so that armed triggers go on after a restart.
//!
//! The entry stays while the user wants it, and the program ends at once if nothing is armed. So it
//! doesn't matter which process arms or disarms.

use std::path::PathBuf;

use auto_launch::{AutoLaunch, AutoLaunchBuilder};

use crate::app_error;
use crate::error::AppError;
use crate::resources::Resources;

/// Followed by the folder of Tenon's data, since a login has no `TENON_HOME`.
pub const AT_LOGIN: &str = "--at-login";
const PROGRAM: &str = "tenon-desktop";

pub struct Autostart {
    /// The window's executable.
    program: PathBuf,
    home: PathBuf,
}

impl Autostart {
    pub(crate) fn new(resources: &Resources) -> Self {
        Self {
            program: resources
                .environment
                .worker
                .with_file_name(PROGRAM)
                .with_extension(std::env::consts::EXE_EXTENSION),
            home: resources.environment.home.clone(),
        }
    }

    pub async fn is_on(&self) -> Result<bool, AppError> {
        self.login_entry()?.is_enabled().map_err(refused)
    }

    pub async fn set(&self, on: bool) -> Result<(), AppError> {
        let entry = self.login_entry()?;
        if on && !self.program.is_file() {
            return Err(app_error!("autostart.no_window", program = PROGRAM));
        }
        match on {
            true => entry.enable().map_err(refused),
            false if self.is_on().await? => entry.disable().map_err(refused),
            false => Ok(()),
        }
    }

    fn login_entry(&self) -> Result<AutoLaunch, AppError> {
        let [program, home] = [&self.program, &self.home].map(|it| quoted(&it.to_string_lossy()));
        let mut entry = AutoLaunchBuilder::new();
        entry.set_app_name("Tenon").set_app_path(&program).set_args(&[AT_LOGIN, &home]);
        entry.set_use_launch_agent(true).build().map_err(refused)
    }
}

/// The library puts arguments into the entry as they are.
fn quoted(argument: &str) -> String {
    if cfg!(target_os = "macos") {
        argument.to_owned()
    } else if cfg!(windows) {
        format!("\"{argument}\"")
    } else {
        // A desktop entry's Exec is unescaped twice: as a string, and as a command line.
        let escaped = |character| match character {
            '\\' => r"\\\\".to_owned(),
            '"' | '`' | '$' => format!(r"\\{character}"),
            '%' => "%%".to_owned(),
            '\n' => r"\n".to_owned(),
            _ => character.to_string(),
        };
        format!("\"{}\"", argument.chars().map(escaped).collect::<String>())
    }
}

fn refused(cause: auto_launch::Error) -> AppError {
    app_error!("autostart.refused", cause).caused_by(cause)
}
