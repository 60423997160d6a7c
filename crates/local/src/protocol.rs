//! What a parent and its worker say to each other, as one JSON value a line.
//!
//! The parent writes a [`Job`] and then any number of [`Instruction`]s; the worker writes [`Event`]s. A
//! worker that can't do its job says why on stderr and exits with one of the codes below.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use tenon_llm::{ScoredToken, Stop};

use crate::catalog::Quantization;
use crate::template::PromptTurn;

pub const SUBCOMMAND: &str = "__model-worker";
pub const EXIT_UNUSABLE: i32 = 3;
pub const EXIT_DISK_FULL: i32 = 4;

#[derive(Debug, Serialize, Deserialize)]
pub enum Job {
    Serve(Serve),
    Import(Import),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Serve {
    pub gguf: PathBuf,
    pub cache_dir: PathBuf,
    /// Less is used if the model was trained on less.
    pub context_tokens: u32,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Import {
    /// Holds the `.safetensors` files, and those that describe them.
    pub folder: PathBuf,
    pub gguf: PathBuf,
    pub quantization: Quantization,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Instruction {
    /// `call` counts up from 1.
    Call { call: u64, task: Task },
    /// Ends this call and all before it.
    Cancel { call: u64 },
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Task {
    Generate(Generation),
    /// The embedding model is loaded at the first of these, and kept.
    Embed {
        gguf: PathBuf,
        texts: Vec<String>,
    },
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Generation {
    pub turns: Vec<PromptTurn>,
    pub fixed_turns: usize,
    pub grammar: Option<String>,
    pub prefill: String,
    pub avoid: Vec<String>,
    pub max_tokens: u32,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Event {
    /// The fixed part of the prompt is being read, which happens only once.
    Preparing {
        call: u64,
    },
    Text {
        call: u64,
        text: String,
    },
    Ended {
        call: u64,
        outcome: Result<Summary, Failure>,
    },
    Embedded {
        call: u64,
        outcome: Result<Vec<Vec<f32>>, Failure>,
    },
    Converted {
        done: u64,
        total: u64,
    },
}

impl Event {
    pub fn call(&self) -> Option<u64> {
        match self {
            Self::Preparing { call }
            | Self::Text { call, .. }
            | Self::Ended { call, .. }
            | Self::Embedded { call, .. } => Some(*call),
            Self::Converted { .. } => None,
        }
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Summary {
    pub stop: Stop,
    pub input_tokens: u32,
    /// Input tokens whose state was in memory or on disk.
    pub reused_tokens: u32,
    pub from_disk: bool,
    pub output_tokens: u32,
    /// Output tokens that the grammar left no choice about.
    pub forced_tokens: u32,
    pub read_ms: u64,
    pub write_ms: u64,
    pub tokens: Vec<ScoredToken>,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Failure {
    Cancelled,
    TooLong { tokens: u32, limit: u32 },
    Rejected { detail: String },
    Unusable { detail: String },
}
