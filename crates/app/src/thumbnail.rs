use std::path::PathBuf;

use tenon_inspect::{Reader, THUMBNAIL_SIDE, picture_url};
use tenon_nodes::content_type;
use tenon_workflow::Type;

use crate::app::blocking;
use crate::{App, AppError};

impl App {
    pub async fn thumbnail(
        &self,
        folder: PathBuf,
        path: PathBuf,
    ) -> Result<Option<String>, AppError> {
        if content_type(&path) != Some(Type::Image) {
            return Ok(None);
        }
        let reader = Reader::new(self.registry.clone(), folder);
        blocking(move || Ok(Some(picture_url(&reader.image(&path)?, THUMBNAIL_SIDE)?))).await
    }
}
