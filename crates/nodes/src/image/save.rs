use std::path::{Path, PathBuf};

use serde_json::json;
use tenon_engine::{
    About, Clash, Context, Fault, Files, Image, Node, SourceFile, TargetFile, TargetFolder, fields,
};
use tenon_messages::msg;
use tenon_workflow::{Effect, NodeRole};

use super::codec::{self, Format, metadata};
use super::size_limit;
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
        keep_location: bool => ("Keep the location", "保留拍摄位置").default(false)
            .help((
                "An edited or converted photo keeps its date and camera, but its GPS position only with this.",
                "编辑或转换过的照片会保留拍摄时间和相机信息；打开这一项，才保留 GPS 位置。",
            )),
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
            .role(NodeRole::Writer)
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
        let source = self.image.source.clone().unwrap_or_else(|| "image".into());
        let usual = usual_format(&self.image, &source);
        let mut destination = Destination::new(context.files, self.path, self.folder)?;
        let mut clash = self.if_exists;
        // Pictures that steps made all have the same name, and must not replace each other.
        if self.image.source.is_none() && !matches!(destination, Destination::File(_)) {
            clash = Clash::KeepBoth;
            if matches!(destination, Destination::Unspecified) {
                destination = Destination::Folder(PathBuf::new());
            }
        }
        let is_named = matches!(destination, Destination::File(_));
        let mut target = destination.target(context.files, &source, self.format, usual, clash)?;
        let stored = self.image.original().and_then(|original| original.format);
        let is_copy = !self.image.is_edited && stored == Some(target.format.into());
        let image = match is_copy || self.keep_location {
            true => self.image,
            false => metadata::without_location(self.image, context)?,
        };
        if image.exif.is_some() && matches!(target.format, Format::Gif | Format::Bmp) {
            context.note("image.no_exif", msg!("image.no_exif"));
        }
        let bytes = match image.max_bytes {
            Some(limit) => size_limit::encode(&image, target.format, limit, context)?.into(),
            None => codec::encode(&image, target.format, context)?,
        };
        let is_replacing = target.clash == Clash::Replace && !is_named;
        if is_replacing && is_namesake(context.files, &source, &target.path, &bytes) {
            let name = target.path.display();
            context.note("file.kept_both", msg!("file.kept_both", name));
            target.clash = Clash::KeepBoth;
        }
        let path = content::write(context.files, &target.path, target.clash, &bytes)?;
        Ok(Placed { path: SourceFile(path) })
    }
}

/// Whether `target` is a different picture beside `source`, as `a.png` may be beside `a.jpg`.
fn is_namesake(files: &Files, source: &Path, target: &Path, result: &[u8]) -> bool {
    let (Ok(from), Ok(to)) = (files.locate(source), files.locate(target)) else { return false };
    !files.is_same_file(source, target)
        && from.parent() == to.parent()
        && content::read(files, target).is_ok_and(|there| there != result)
}

/// The format of the source's name, unless that can't hold the picture as it now is.
fn usual_format(image: &Image, source: &Path) -> Format {
    let is_compressed = image.quality.is_some() || image.max_bytes.is_some();
    let asked =
        image.format.and_then(|it| Format::of(&source.with_extension(it.extensions_str()[0])));
    if let Some(format) = asked {
        return format;
    }
    match Format::of(source) {
        Some(format) if image.frame_count() > 1 && format.can_hold(image) => format,
        _ if image.plays.is_some() => Format::Gif,
        _ if image.frame_count() > 1 => Format::Tiff,
        Some(Format::Bmp | Format::Tiff) if is_compressed && !image.is_lossy => Format::Png,
        Some(format) => format,
        None if image.is_lossy => Format::Jpeg,
        None => Format::Png,
    }
}
