use std::io::{Read, Write};
use std::path::Path;

use serde_json::json;
use sha2::{Digest, Sha256, Sha512};
use tenon_engine::{About, Context, Fault, Node, SourceFile, choices, fields};
use tenon_workflow::Effect;

use super::stream::pour;

choices! {
    pub enum Algorithm {
        Sha256 = ("sha256", "SHA-256", "SHA-256"),
        Sha512 = ("sha512", "SHA-512", "SHA-512"),
    }
}

fields! {
    pub struct Hash {
        file: SourceFile => ("File", "文件"),
        algorithm: Algorithm => ("Algorithm", "算法").default("sha256"),
    }

    pub struct Hashed {
        hash: String => ("Checksum", "校验值")
            .help(("Hexadecimal, in lower case.", "小写的十六进制形式。")),
    }
}

impl Node for Hash {
    type Output = Hashed;

    fn about() -> About {
        About::new("file.hash", "Get a file's checksum", "计算文件校验值")
            .description(
                "Gives the SHA-256 or SHA-512 fingerprint of a file of any size.",
                "计算任意大小文件的 SHA-256 或 SHA-512 指纹。",
            )
            .keywords(
                "hash, digest, fingerprint, sha256, verify, md5, integrity, corrupted, tampered",
                "哈希, 散列, 校验, 指纹, 摘要, 完整性, 篡改, 校验和",
            )
            .effects(&[Effect::ReadsFiles])
            .example(
                ("work out the checksum of notes.txt", "算出 notes.txt 的校验值"),
                json!({ "file": "notes.txt" }),
                json!({ "hash": "2acf28dfa9d4ea51e4d6c52bee50409b53da19b2dbb677e6c492ab67b82a8058" }),
            )
            .example(
                ("give me its SHA-512", "给出它的 SHA-512 值"),
                json!({ "file": "notes.txt", "algorithm": "sha512" }),
                json!({ "hash": "143cf049654d57a466998a133c4749ce7756233456d8ebff707d55e69b3cfafac4cf315f4bf80e7c0de2a56439bca1a5e195a3755a12fac9d0a8e6d1804cdfc0" }),
            )
    }

    fn run(self, context: &Context) -> Result<Hashed, Fault> {
        let hash = match self.algorithm {
            Algorithm::Sha256 => digest::<Sha256>(context, &self.file, u64::MAX),
            Algorithm::Sha512 => digest::<Sha512>(context, &self.file, u64::MAX),
        };
        Ok(Hashed { hash: hash? })
    }
}

/// The hash of a file's first `bytes`.
pub fn digest<D: Digest + Write>(
    context: &Context,
    path: &Path,
    bytes: u64,
) -> Result<String, Fault> {
    let mut hasher = D::new();
    pour(context, (&mut context.files.open(path)?.take(bytes), path), (&mut hasher, path))?;
    Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}
