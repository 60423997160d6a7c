//! Converts a model from safetensors to GGUF, a few rows at a time.

mod bert;
mod llama;

use std::fs::{self, File};
use std::io::{BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use safetensors::tensor::{Dtype, Metadata, TensorInfo};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::Fallible;
use super::ffi::{Float, Storage};
use super::gguf::{ALIGNMENT, Header};
use crate::catalog::Quantization;
use crate::protocol::Import;

const BAND_ROWS: usize = 64;

/// GGUF's kinds of token.
const NORMAL_TOKEN: i32 = 1;
const UNKNOWN_TOKEN: i32 = 2;
const CONTROL_TOKEN: i32 = 3;
const USER_DEFINED_TOKEN: i32 = 4;
const UNUSED_TOKEN: i32 = 5;

/// What differs between families of models.
trait Architecture {
    /// Writes the sizes and the tokenizer.
    fn describe(&self, header: &mut Header, folder: &Path) -> Fallible<()>;

    /// Whether llama.cpp has no use for a tensor.
    fn skips(&self, _name: &str) -> bool {
        false
    }

    /// `None` for a tensor that the architecture doesn't have.
    fn target(&self, name: &str, level: Quantization) -> Option<Target>;
}

/// How GGUF holds a tensor.
struct Target {
    name: String,
    /// For a matrix. A vector is never quantized.
    storage: Storage,
    /// The size of a head, if its rows are rotary pairs.
    rotary_rows: Option<usize>,
}

struct Tensor {
    file: PathBuf,
    offset: u64,
    float: Float,
    rows: usize,
    columns: usize,
    target: Target,
    stored_bytes: usize,
}

impl Tensor {
    fn source_bytes(&self) -> u64 {
        (self.rows * self.columns * self.float.bytes()) as u64
    }
}

#[derive(Deserialize)]
struct AddedToken {
    id: u32,
    content: String,
    special: bool,
}

/// `report` is called with the bytes of the weights that are done, and their total.
pub fn run(job: &Import, report: impl Fn(u64, u64)) -> Fallible<()> {
    let architecture = architecture(&job.folder)?;
    let mut header = Header::default();
    architecture.describe(&mut header, &job.folder)?;

    let mut tensors = Vec::new();
    for file in shards(&job.folder)? {
        let (index, start) = read_index(&file)?;
        for name in index.offset_keys().iter().filter(|name| !architecture.skips(name)) {
            let info = index.info(name).expect("the name came from the index");
            let target = architecture.target(name, job.quantization);
            let tensor = target.and_then(|target| plan(target, info, &file, start));
            let tensor = tensor.ok_or_else(|| format!("the tensor {name} can't be converted"))?;
            let Target { name, storage, .. } = &tensor.target;
            header.add_tensor(name, &info.shape, *storage, tensor.stored_bytes);
            tensors.push(tensor);
        }
    }

    let mut output = BufWriter::new(File::create(&job.gguf)?);
    output.write_all(&header.into_bytes())?;
    let (mut done, total) = (0, tensors.iter().map(Tensor::source_bytes).sum());
    for tensor in tensors {
        report(done, total);
        copy(&tensor, &mut output)?;
        done += tensor.source_bytes();
    }
    output.flush()?;
    report(done, total);
    Ok(())
}

fn architecture(folder: &Path) -> Fallible<Box<dyn Architecture>> {
    let config: serde_json::Value = read_json(folder, "config.json")?;
    match config["model_type"].as_str().unwrap_or_default() {
        "llama" | "smollm3" => Ok(Box::new(llama::Llama::deserialize(config)?)),
        "bert" => Ok(Box::new(bert::Bert::deserialize(config)?)),
        other => Err(format!("a model of the type “{other}” can't be converted").into()),
    }
}

fn shards(folder: &Path) -> Fallible<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in folder.read_dir()? {
        files.push(entry?.path());
    }
    files.retain(|file| file.extension().is_some_and(|end| end == "safetensors"));
    files.sort();
    Ok(files)
}

fn plan(mut target: Target, info: &TensorInfo, file: &Path, start: u64) -> Option<Tensor> {
    let float = match info.dtype {
        Dtype::BF16 => Float::Bf16,
        Dtype::F32 => Float::F32,
        _ => return None,
    };
    let (rows, columns) = match info.shape[..] {
        [columns] => (1, columns),
        [rows, columns] => (rows, columns),
        _ => return None,
    };
    if rows == 1 {
        target.storage = Storage::F32;
    }
    let stored_bytes = rows * target.storage.row_bytes(columns)?;
    let (file, offset) = (file.to_owned(), start + info.data_offsets.0 as u64);
    Some(Tensor { file, offset, float, rows, columns, target, stored_bytes })
}

/// Translates `<block><number>.<part>.<suffix>`, or `<part>.<suffix>`, by a table of parts.
fn gguf_name(name: &str, block: &str, parts: &[(&str, &str)]) -> Option<String> {
    let (name, suffix) = name.rsplit_once('.')?;
    let (prefix, part) = match name.strip_prefix(block) {
        Some(rest) => rest.split_once('.').map(|(layer, part)| (format!("blk.{layer}."), part))?,
        None => (String::new(), name),
    };
    let (_, renamed) = parts.iter().find(|(original, _)| *original == part)?;
    Some(format!("{prefix}{renamed}.{suffix}"))
}

fn copy(tensor: &Tensor, output: &mut impl Write) -> Fallible<()> {
    let mut input = File::open(&tensor.file)?;
    input.seek(SeekFrom::Start(tensor.offset))?;
    let Target { storage, rotary_rows, .. } = tensor.target;
    let band_rows = rotary_rows.unwrap_or(BAND_ROWS);
    let row_bytes = tensor.columns * tensor.float.bytes();
    for first in (0..tensor.rows).step_by(band_rows) {
        let mut band = vec![0; band_rows.min(tensor.rows - first) * row_bytes];
        input.read_exact(&mut band)?;
        if rotary_rows.is_some() {
            band = interleave(&band, row_bytes);
        }
        output.write_all(&storage.encode(&band, tensor.float, tensor.columns))?;
    }
    let padding = tensor.stored_bytes.next_multiple_of(ALIGNMENT) - tensor.stored_bytes;
    Ok(output.write_all(&[0; ALIGNMENT][..padding])?)
}

/// Hugging Face stores a head's rotary pairs as two halves; GGUF stores each pair together.
fn interleave(head: &[u8], row_bytes: usize) -> Vec<u8> {
    let (firsts, seconds) = head.split_at(head.len() / 2);
    let pairs = firsts.chunks(row_bytes).zip(seconds.chunks(row_bytes));
    pairs.flat_map(<[_; 2]>::from).collect::<Vec<_>>().concat()
}

/// A file's list of tensors, and where their data starts.
fn read_index(file: &Path) -> Fallible<(Metadata, u64)> {
    let mut input = File::open(file)?;
    let mut length = [0; 8];
    input.read_exact(&mut length)?;
    let mut index = String::new();
    (&input).take(u64::from_le_bytes(length)).read_to_string(&mut index)?;
    let index = serde_json::from_str(&index).map_err(|error| format!("{file:?}: {error}"))?;
    Ok((index, input.stream_position()?))
}

fn read_json<T: DeserializeOwned>(folder: &Path, name: &str) -> Fallible<T> {
    let text = fs::read_to_string(folder.join(name))?;
    Ok(serde_json::from_str(&text).map_err(|error| format!("{name}: {error}"))?)
}
