//! Embeddings that were computed before, shared by every process that uses the folder.
//!
//! The file is a list of records: the SHA-256 of a text, the vector's length, its values, and a
//! CRC-32 of these. The texts themselves aren't kept.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

/// About 20,000 vectors. A larger file is emptied.
const CAP_BYTES: usize = 32_000_000;
const FORMAT: &str = "tenon vector cache 1";

type Key = [u8; 32];

pub struct VectorCache {
    path: PathBuf,
    vectors: HashMap<Key, Vec<f32>>,
}

impl VectorCache {
    /// `identity` tells one embedding model from another.
    pub fn open(folder: &Path, identity: &str) -> Self {
        let name = Sha256::digest(format!("{FORMAT}\n{identity}"));
        let path = folder.join(format!("{name:x}.vectors"));
        // Without the cache, answers are only slower.
        let vectors = load(&path).unwrap_or_default();
        Self { path, vectors }
    }

    pub fn get(&self, text: &str) -> Option<&Vec<f32>> {
        self.vectors.get(&key(text))
    }

    /// Holds the vectors in memory even if the file can't be written.
    pub fn extend(&mut self, texts: &[String], vectors: Vec<Vec<f32>>) -> io::Result<()> {
        let mut records = Vec::new();
        for (text, vector) in texts.iter().zip(vectors) {
            records.extend(record(key(text), &vector));
            self.vectors.insert(key(text), vector);
        }
        if let Some(folder) = self.path.parent() {
            fs::create_dir_all(folder)?;
        }
        let mut file = File::options().read(true).append(true).create(true).open(&self.path)?;
        file.lock()?;
        file.write_all(&records)
    }
}

/// Also cuts the file off at its first damaged record, so that later ones can be read.
fn load(path: &Path) -> io::Result<HashMap<Key, Vec<f32>>> {
    let mut file = File::options().read(true).write(true).open(path)?;
    file.lock()?;
    let mut bytes = Vec::new();
    if file.metadata()?.len() <= CAP_BYTES as u64 {
        file.read_to_end(&mut bytes)?;
    }
    let (mut vectors, mut rest) = (HashMap::new(), bytes.as_slice());
    while let Some((key, vector, after)) = parse(rest) {
        vectors.insert(key, vector);
        rest = after;
    }
    file.set_len((bytes.len() - rest.len()) as u64)?;
    Ok(vectors)
}

fn key(text: &str) -> Key {
    Sha256::digest(text).into()
}

fn record(key: Key, vector: &[f32]) -> Vec<u8> {
    let mut bytes = key.to_vec();
    bytes.extend((vector.len() as u16).to_le_bytes());
    bytes.extend(vector.iter().flat_map(|value| value.to_le_bytes()));
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// The first record, and the bytes after it.
fn parse(bytes: &[u8]) -> Option<(Key, Vec<f32>, &[u8])> {
    let (key, rest) = bytes.split_first_chunk()?;
    let (length, rest) = rest.split_first_chunk()?;
    let (values, rest) = rest.split_at_checked(usize::from(u16::from_le_bytes(*length)) * 4)?;
    let (checksum, after) = rest.split_first_chunk()?;
    let is_intact = crc32fast::hash(&bytes[..bytes.len() - rest.len()]).to_le_bytes() == *checksum;
    let vector = values.as_chunks().0.iter().map(|value| f32::from_le_bytes(*value));
    is_intact.then(|| (*key, vector.collect(), after))
}
