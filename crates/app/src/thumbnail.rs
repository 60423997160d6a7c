use std::io::Read;
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;
use tenon_engine::{Files, Registry};

use crate::app::blocking;
use crate::chain::chain_on;
use crate::{App, AppError};

/// In pixels.
pub(crate) const LONGEST_SIDE: u32 = 320;

impl App {
    pub async fn thumbnail(
        &self,
        folder: PathBuf,
        path: PathBuf,
    ) -> Result<Option<String>, AppError> {
        let registry = self.registry.clone();
        let is_image = tenon_nodes::content_type(&path) == Some(tenon_workflow::Type::Image);
        let draw = move || thumbnail(&registry, &Files::new(folder), &path, LONGEST_SIDE);
        blocking(move || is_image.then(draw).transpose()).await
    }
}

/// The picture at `path`, small, as a data URL. This blocks.
pub(crate) fn thumbnail(
    registry: &Registry,
    files: &Files,
    path: &Path,
    longest_side: u32,
) -> Result<String, AppError> {
    let scratch = tempfile::tempdir().map_err(AppError::internal)?;
    let small = scratch.path().join("small.png");
    let size = json!({ "width": longest_side, "height": longest_side, "only_shrink": true });
    let nodes = [
        ("image.read", json!({ "path": path.to_string_lossy() })),
        ("image.resize", size),
        ("image.save", json!({ "path": small.to_string_lossy() })),
    ];
    chain_on(registry, files.clone(), &nodes)?;
    let mut png = Vec::new();
    files.open(&small)?.read_to_end(&mut png).map_err(AppError::internal)?;
    Ok(data_url(&png))
}

pub(crate) fn data_url(png: &[u8]) -> String {
    format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png))
}
