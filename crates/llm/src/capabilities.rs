//! What a model at one address supports, as learned from its answers and errors.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;
use std::{fs, io};

use serde::{Deserialize, Serialize};

/// Servers are updated, so what was found out is dropped after this long.
const LIFETIME: Duration = Duration::from_secs(7 * 24 * 60 * 60);

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Capabilities {
    pub refused: BTreeSet<Feature>,
    /// Its thinking counts towards the limit on an answer's tokens.
    pub thinks: bool,
    pub context_tokens: Option<u32>,
    pub output_tokens: Option<u32>,
}

/// A part of a request that some servers refuse, and that a request can do without.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Feature {
    Schema,
    ForcedCall,
    /// Without it, the tools are described in the prompt.
    Tools,
    CacheMarks,
    EncryptedReasoning,
    /// Without it, the field is `max_completion_tokens`.
    MaxTokensField,
    /// A higher limit on the answer, for thinking. Without it, the server's own limit applies.
    ThinkingAllowance,
    /// The provider's usual API. Without it, the other one of Responses and chat completions is
    /// used.
    UsualApi,
}

impl Capabilities {
    pub fn has(&self, feature: Feature) -> bool {
        !self.refused.contains(&feature)
    }

    /// `None` for a file that is missing, damaged or old.
    pub fn load(file: &Path) -> Option<Self> {
        let age = file.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default();
        serde_json::from_slice(&fs::read(file).ok()?).ok().filter(|_| age < LIFETIME)
    }

    pub fn save(&self, file: &Path) -> io::Result<()> {
        if let Some(folder) = file.parent() {
            fs::create_dir_all(folder)?;
        }
        fs::write(file, serde_json::to_vec(self)?)
    }
}
