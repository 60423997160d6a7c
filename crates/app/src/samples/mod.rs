//! The first start's example requests, and the files that they are about.

mod landscape;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use image::codecs::jpeg::JpegEncoder;
use serde::Serialize;
use tenon_engine::{Clash, Fault, Files};
use tenon_workflow::{Label, Language};
use ts_rs::TS;

use self::landscape::Landscape;
use crate::error::AppError;
use crate::jobs::blocking;
use crate::resources::Resources;

/// In English and in Chinese.
type Bilingual = [&'static str; 2];

const FOLDER: Bilingual = ["Tenon samples", "Tenon 示例"];
const JPEG_QUALITY: u8 = 90;

/// Each with the node that it is mostly about.
const EXAMPLES: [(&str, Bilingual); 4] = [
    (
        "image.resize",
        [
            "Shrink every picture in postcards to 300 pixels wide and put them in the small folder",
            "把 明信片 里的图片都缩小到 300 像素宽，放到 小图 文件夹",
        ],
    ),
    (
        "table.group",
        [
            "Total the amount for each category in spending.csv and save it as by-category.xlsx",
            "统计 开销.csv 里每个类别的金额合计，存为 分类合计.xlsx",
        ],
    ),
    (
        "pdf.from_images",
        [
            "Combine the pictures in postcards into one PDF called views.pdf",
            "把 明信片 里的图片合成一个 PDF，存为 风景.pdf",
        ],
    ),
    (
        "table.dedupe",
        [
            "Remove the duplicate rows from seeds.csv and save it as to-sow.csv",
            "去掉 种子.csv 里重复的行，存为 待播种.csv",
        ],
    ),
];

/// Names and contents.
const TABLES: [(Bilingual, Bilingual); 2] = [
    (
        ["spending.csv", "开销.csv"],
        [include_str!("../../samples/en/spending.csv"), include_str!("../../samples/zh/开销.csv")],
    ),
    (
        ["seeds.csv", "种子.csv"],
        [include_str!("../../samples/en/seeds.csv"), include_str!("../../samples/zh/种子.csv")],
    ),
];

const PICTURES: [(Bilingual, Landscape); 3] = [
    (
        ["postcards/dawn.jpg", "明信片/清晨.jpg"],
        Landscape {
            zenith: [122, 156, 204],
            horizon: [252, 214, 178],
            ground: [52, 78, 96],
            sun: (0.35, 0.44),
        },
    ),
    (
        ["postcards/noon.jpg", "明信片/正午.jpg"],
        Landscape {
            zenith: [72, 150, 222],
            horizon: [208, 234, 240],
            ground: [38, 104, 66],
            sun: (0.8, 0.18),
        },
    ),
    (
        ["postcards/dusk.jpg", "明信片/黄昏.jpg"],
        Landscape {
            zenith: [70, 56, 124],
            horizon: [244, 142, 104],
            ground: [40, 28, 62],
            sun: (1.15, 0.46),
        },
    ),
];

/// A request that works on the sample files of its language.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct ExampleRequest {
    pub request: Label,
    /// The node that it is mostly about.
    pub node: String,
}

pub struct Samples {
    default_folder: PathBuf,
}

impl Samples {
    pub(crate) fn new(resources: &Resources) -> Self {
        Self { default_folder: resources.environment.default_folder.clone() }
    }

    pub async fn examples(&self) -> Result<Vec<ExampleRequest>, AppError> {
        let example = |(node, [en, zh]): (&str, Bilingual)| ExampleRequest {
            request: Label::new(en, zh),
            node: node.to_owned(),
        };
        Ok(EXAMPLES.map(example).into())
    }

    /// Not in Tenon's data folder, which no workflow may change.
    pub async fn write_files(&self, language: Language) -> Result<PathBuf, AppError> {
        let pick = move |[en, zh]: Bilingual| if language == Language::Zh { zh } else { en };
        let folder = self.default_folder.join(pick(FOLDER));
        blocking(move || {
            for (name, table) in TABLES {
                // Without the mark, Excel misreads a CSV file's Chinese.
                add(&folder, pick(name), |out| write!(out, "\u{feff}{}", pick(table)))?;
            }
            for (name, landscape) in PICTURES {
                add(&folder, pick(name), |out| {
                    let mut encoder = JpegEncoder::new_with_quality(out, JPEG_QUALITY);
                    encoder.encode_image(&landscape.draw()).map_err(io::Error::other)
                })?;
            }
            Ok(folder)
        })
        .await
    }
}

/// A file that is there stays as it is: the user may have changed it.
fn add(
    folder: &Path,
    name: &str,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Fault> {
    let path = folder.join(name);
    let fill = |out: &mut io::BufWriter<&_>| content(out).map_err(|error| Fault::io(&path, &error));
    Files::new(".").write(&path, Clash::Skip, fill).map(drop)
}
