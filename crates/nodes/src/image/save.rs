use std::path::{Path, PathBuf};

use serde_json::json;
use tenon_engine::{
    About, Clash, Context, Fault, Image, Node, SourceFile, TargetFile, TargetFolder, fields,
};
use tenon_workflow::{Effect, Role};

use super::codec::{self, Format};
use crate::content;
use crate::destination::{Destination, FileFormat};
use crate::file::Placed;
use crate::help;

fields! {
    pub struct Save {
        image: Image => ("Image", "图片"),
        path: Option<TargetFile> => ("Save as", "保存为")
            .help(help::BESIDE_SOURCE),
        folder: Option<TargetFolder> => ("Into folder", "目标文件夹")
            .help((
                "The image keeps its file name. A new one, such as a chart, is named image, and numbered if that is taken.",
                "图片的文件名保持不变。新生成的图片（如图表）命名为 image，重名时自动加编号。",
            )),
        format: Option<Format> => ("Format", "格式").help(help::FILE_FORMAT),
        if_exists: Clash => ("If it exists", "如果已存在").default("replace"),
    }
}

impl Node for Save {
    type Output = Placed;

    fn about() -> About {
        About::new("image.save", "Save an image", "保存图片")
            .description(
                "Saves a picture, or converts it to another format.",
                "保存图片，或转换成另一种格式。",
            )
            .keywords(
                "write, export, convert, format, photo, picture, jpg, jpeg, png, webp",
                "另存为, 存到, 导出, 输出, 转换, 转成, 格式, 照片",
            )
            .effects(&[Effect::WritesFiles])
            .role(Role::Writer)
            .example(
                ("save it as cover.png", "另存为 cover.png"),
                json!({ "image": "garden.jpg", "path": "cover.png" }),
                json!({ "path": "cover.png" }),
            )
            .example(
                ("put the result in the folder gallery", "结果放到 gallery 文件夹"),
                json!({ "image": "garden.jpg", "folder": "gallery" }),
                json!({ "path": "gallery/garden.jpg" }),
            )
            .example(
                ("export it to site in JPG format", "以 JPG 格式导出到 site"),
                json!({ "image": "badge.png", "folder": "site", "format": "jpeg" }),
                json!({ "path": "site/badge.jpg" }),
            )
            .example(
                ("convert the picture to WebP", "把图片转成 WebP"),
                json!({ "image": "badge.png", "format": "webp" }),
                json!({ "path": "badge-edited.webp" }),
            )
    }

    fn run(self, context: &Context) -> Result<Placed, Fault> {
        let source = self.image.source.as_deref().unwrap_or(Path::new("image"));
        let can_hold = |format: &Format| self.image.quality.is_none() || format.can_compress();
        let usual = Format::of(source).filter(can_hold).unwrap_or(Format::Png);
        let mut destination = Destination::new(context.files, self.path, self.folder)?;
        let mut clash = self.if_exists;
        // Pictures that steps made all have the same name, and must not replace each other.
        if self.image.source.is_none() && !matches!(destination, Destination::File(_)) {
            clash = Clash::KeepBoth;
            if matches!(destination, Destination::Unspecified) {
                destination = Destination::Folder(PathBuf::new());
            }
        }
        let target = destination.target(context.files, source, self.format, usual, clash)?;
        let bytes = codec::encode(&self.image, target.format)?;
        let path = content::write(context.files, &target.path, target.clash, &bytes)?;
        Ok(Placed { path: SourceFile(path) })
    }
}
