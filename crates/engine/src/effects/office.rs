//! Runs LibreOffice. Unlike the other utilities, it needs files and can't use pipes.

use std::fs;
use std::io;
use std::path::Path;

use tempfile::TempDir;
use url::Url;

use super::Utility;
use crate::{Context, Fault};

/// A document may run no macro and load nothing that it links to, since no grant covers those.
const SETTINGS: &str = include_str!("office.xcu");
const SECONDS: u64 = 300;

impl Context<'_> {
    /// `document` as a PDF, or `None` if LibreOffice can't open it.
    pub fn office_to_pdf(
        &self,
        document: &[u8],
        extension: &str,
    ) -> Result<Option<Vec<u8>>, Fault> {
        let failed = |error: io::Error| Fault::io(&std::env::temp_dir(), &error);
        let folder = TempDir::new().map_err(failed)?;
        let input = folder.path().join("document").with_extension(extension);
        fs::write(&input, document).map_err(failed)?;
        let profile = create_profile(&folder.path().join("profile")).map_err(failed)?;
        let arguments = [
            &format!("-env:UserInstallation={profile}"),
            "--headless",
            "--convert-to",
            "pdf",
            "--outdir",
            &folder.path().to_string_lossy(),
            &input.to_string_lossy(),
        ];
        self.utility_within(SECONDS, Utility::LibreOffice, &arguments, &[])?;
        Ok(fs::read(input.with_extension("pdf")).ok())
    }
}

/// Creates a temporary profile. With the user's own, the job would go to any LibreOffice that is
/// already open.
fn create_profile(folder: &Path) -> io::Result<Url> {
    fs::create_dir_all(folder.join("user"))?;
    fs::write(folder.join("user/registrymodifications.xcu"), SETTINGS)?;
    Url::from_file_path(folder).map_err(|()| io::ErrorKind::InvalidFilename.into())
}
