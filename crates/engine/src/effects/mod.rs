//! Every side effect of a node goes through this module: files, the network, mail, programs and
//! models.

mod command;
mod files;
mod gate;
mod host;
mod http;
mod mail;
mod office;
mod outside;
mod secret;
mod tool;
mod utility;

use std::collections::HashSet;
use std::sync::Arc;

pub use command::Exit;
pub use files::{Change, ChangeKind, Clash, FileEntry, Files, Overlay, TextEncoding};
pub(crate) use files::{
    FolderLock, LoopItems, TempFile, duplicate, if_present, is_address, real_path, resolve,
};
pub(crate) use gate::{EffectGate, Pass, PassOrder};
pub use host::{Host, Question};
pub use http::{Address, Bot, Credential, HttpRequest, HttpResponse, web_address};
pub use mail::{MailChange, MailReader, MailRelay, Outgoing};
pub(crate) use outside::ExternalAccess;
pub use outside::Withheld;
pub use secret::Mask;
pub use tenon_platform::process::{Pipes, Process};
pub(crate) use tool::named;
pub use tool::{McpAnswer, McpCall};
pub use utility::Utility;

use crate::{Checkpoint, Fingerprint, Grant};

/// What a run can reach.
pub struct Effects {
    pub(crate) files: Files,
    pub(crate) outside: ExternalAccess,
    /// What the earlier run has already done, if this run is a retry.
    pub(crate) earlier: Option<Checkpoint>,
}

impl Effects {
    /// Allows only what `grant` allows. With [`Files::previewed`], external effects are listed and
    /// not performed.
    pub fn new(files: Files, host: Arc<dyn Host>, grant: Grant) -> Self {
        let grant = Arc::new(grant);
        let outside = ExternalAccess::new(host, grant.clone(), files.is_preview());
        Self { files: files.within(grant), outside, earlier: None }
    }

    /// Makes the run a retry, which does only what the `earlier` run didn't finish.
    pub fn retrying(self, earlier: Option<Checkpoint>) -> Self {
        Self { earlier, ..self }
    }

    /// Sets the items that earlier runs have handled, which [`crate::Context::only_new`] leaves
    /// out.
    pub fn after(mut self, handled: Arc<HashSet<Fingerprint>>) -> Self {
        self.outside.handled.earlier = handled;
        self
    }
}

impl From<Files> for Effects {
    /// For Tenon's own use of its nodes: any file, and nothing else.
    fn from(files: Files) -> Self {
        let outside =
            ExternalAccess::new(Arc::new(host::NoHost), Arc::default(), files.is_preview());
        Self { files, outside, earlier: None }
    }
}
