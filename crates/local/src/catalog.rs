//! The models that can be downloaded by name, each pinned to a revision and to its files' hashes.

use serde::{Deserialize, Serialize};

pub const RECOMMENDED: &str = "smollm3-3b";
/// The largest context that any model gets. More would take too much memory and time.
pub const CONTEXT_TOKENS: u32 = 8192;

#[derive(Debug, Clone, Copy)]
pub struct CatalogModel {
    pub name: &'static str,
    pub title: &'static str,
    /// Where to download it. Later sources are fallbacks for a mirror that lacks the earlier ones.
    pub sources: &'static [ModelSource],
    /// The size of the installed GGUF file.
    pub disk_bytes: u64,
    pub context_tokens: u32,
    /// The embedding model that is installed with it.
    pub embedder: Option<&'static CatalogModel>,
    /// Tenon hasn't been benchmarked with it.
    pub unmeasured: bool,
}

#[derive(Debug, Clone, Copy)]
pub struct ModelSource {
    pub repository: &'static str,
    pub revision: &'static str,
    pub files: &'static [RemoteFile],
    /// `None` for one GGUF file. Otherwise the files are safetensors, to be converted.
    pub conversion: Option<Quantization>,
}

#[derive(Debug, Clone, Copy)]
pub struct RemoteFile {
    pub name: &'static str,
    pub bytes: u64,
    pub sha256: &'static str,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Quantization {
    Q4_0,
    Q8_0,
}

impl CatalogModel {
    /// The download size of the first source.
    pub fn download_bytes(&self) -> u64 {
        self.sources.first().map_or(0, ModelSource::bytes)
    }
}

impl ModelSource {
    pub fn bytes(&self) -> u64 {
        self.files.iter().map(|file| file.bytes).sum()
    }
}

/// The best first.
pub const MODELS: &[CatalogModel] = &[
    CatalogModel {
        name: RECOMMENDED,
        title: "SmolLM3 3B",
        sources: &[
            ModelSource {
                repository: "ggml-org/SmolLM3-3B-GGUF",
                revision: "4965cb60b150737b68a0408c36aeefb65078f894",
                files: &[RemoteFile {
                    name: "SmolLM3-Q4_K_M.gguf",
                    bytes: 1_915_305_312,
                    sha256: "8334b850b7bd46238c16b0c550df2138f0889bf433809008cc17a8b05761863e",
                }],
                conversion: None,
            },
            ModelSource {
                repository: "HuggingFaceTB/SmolLM3-3B",
                revision: "fcdab600285a1a9288ed2b08a38e2499bb9cca79",
                files: &[
                    RemoteFile {
                        name: "config.json",
                        bytes: 1915,
                        sha256: "c72b1031274ff4626e434d0019e88e95a767460135db9ee492eb80652b786af1",
                    },
                    RemoteFile {
                        name: "tokenizer.json",
                        bytes: 17_208_819,
                        sha256: "7b6a500b662a34eb3f0374db856ba4ad7de4c81040571d78dc0d357238930005",
                    },
                    RemoteFile {
                        name: "tokenizer_config.json",
                        bytes: 50_387,
                        sha256: "59a64b39f05ee0acf7479bbccf99a44d9e481c1a4a494eb03838ae3c35eb29be",
                    },
                    RemoteFile {
                        name: "chat_template.jinja",
                        bytes: 5572,
                        sha256: "a67c8ce5792ac7cabbdd2c00d55bcea8e5f634408502ac27473e5a02366cab39",
                    },
                    RemoteFile {
                        name: "model-00001-of-00002.safetensors",
                        bytes: 4_966_315_264,
                        sha256: "e5eed4113a925264c33e3cdf76cd9f547c06a207ef2270914a7274a2bf685ffd",
                    },
                    RemoteFile {
                        name: "model-00002-of-00002.safetensors",
                        bytes: 1_183_919_744,
                        sha256: "6c3ad90646457295723e4da5ee8afac47006e20407b122df5174693dd8d68a43",
                    },
                ],
                conversion: Some(Quantization::Q4_0),
            },
        ],
        disk_bytes: 1_915_305_312,
        context_tokens: CONTEXT_TOKENS,
        embedder: Some(&EMBEDDER),
        unmeasured: false,
    },
    CatalogModel {
        name: "qwen3-4b",
        title: "Qwen3 4B",
        sources: &[ModelSource {
            repository: "Qwen/Qwen3-4B-GGUF",
            revision: "bc640142c66e1fdd12af0bd68f40445458f3869b",
            files: &[RemoteFile {
                name: "Qwen3-4B-Q4_K_M.gguf",
                bytes: 2_497_280_256,
                sha256: "7485fe6f11af29433bc51cab58009521f205840f5b4ae3a32fa7f92e8534fdf5",
            }],
            conversion: None,
        }],
        disk_bytes: 2_497_280_256,
        context_tokens: CONTEXT_TOKENS,
        embedder: Some(&EMBEDDER),
        unmeasured: true,
    },
    CatalogModel {
        name: "smollm2-1.7b",
        title: "SmolLM2 1.7B",
        sources: &[ModelSource {
            repository: "HuggingFaceTB/SmolLM2-1.7B-Instruct",
            revision: "31b70e2e869a7173562077fd711b654946d38674",
            files: &[
                RemoteFile {
                    name: "config.json",
                    bytes: 908,
                    sha256: "994f50b16abb4ae00880baefe03c10260b5bd608d2bf586f7056ca05a534feea",
                },
                SMOLLM2_TOKENIZER,
                SMOLLM2_TOKENIZER_CONFIG,
                RemoteFile {
                    name: "model.safetensors",
                    bytes: 3_422_777_952,
                    sha256: "f55217be716b6a997b97b9d8d7eb6fad02e00858f5010ec24f64603c3a98a0e8",
                },
            ],
            conversion: Some(Quantization::Q4_0),
        }],
        disk_bytes: 990_728_288,
        context_tokens: SMOLLM2_CONTEXT_TOKENS,
        embedder: Some(&EMBEDDER),
        unmeasured: false,
    },
    CatalogModel {
        name: "smollm2-135m",
        title: "SmolLM2 135M",
        sources: &[ModelSource {
            repository: "HuggingFaceTB/SmolLM2-135M-Instruct",
            revision: "12fd25f77366fa6b3b4b768ec3050bf629380bac",
            files: &[
                RemoteFile {
                    name: "config.json",
                    bytes: 861,
                    sha256: "8eb740e8bbe4cff95ea7b4588d17a2432deb16e8075bc5828ff7ba9be94d982a",
                },
                SMOLLM2_TOKENIZER,
                SMOLLM2_TOKENIZER_CONFIG,
                RemoteFile {
                    name: "model.safetensors",
                    bytes: 269_060_552,
                    sha256: "5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c",
                },
            ],
            conversion: Some(Quantization::Q8_0),
        }],
        disk_bytes: 144_810_496,
        context_tokens: SMOLLM2_CONTEXT_TOKENS,
        embedder: None,
        unmeasured: false,
    },
];

/// Finds texts of the same meaning, also across languages.
pub const EMBEDDER: CatalogModel = CatalogModel {
    name: "multilingual-minilm",
    title: "Multilingual MiniLM",
    sources: &[ModelSource {
        repository: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        revision: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        files: &[
            RemoteFile {
                name: "config.json",
                bytes: 645,
                sha256: "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e",
            },
            RemoteFile {
                name: "tokenizer.json",
                bytes: 9_081_518,
                sha256: "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
            },
            RemoteFile {
                name: "model.safetensors",
                bytes: 470_641_600,
                sha256: "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
            },
        ],
        conversion: Some(Quantization::Q8_0),
    }],
    disk_bytes: 132_000_000,
    context_tokens: 128,
    embedder: None,
    unmeasured: false,
};

/// SmolLM2 1.7B shares no keys between heads, so its state takes 200 kB a token.
const SMOLLM2_CONTEXT_TOKENS: u32 = 4096;

const SMOLLM2_TOKENIZER: RemoteFile = RemoteFile {
    name: "tokenizer.json",
    bytes: 2_104_556,
    sha256: "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c",
};

const SMOLLM2_TOKENIZER_CONFIG: RemoteFile = RemoteFile {
    name: "tokenizer_config.json",
    bytes: 3764,
    sha256: "4ec77d44f62efeb38d7e044a1db318f6a939438425312dfa333b8382dbad98df",
};
