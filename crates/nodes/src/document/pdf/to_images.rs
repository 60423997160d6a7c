use serde_json::json;
use tenon_engine::{About, Context, Fault, Image, Node, Pdf, Utility, fields};
use tenon_messages::msg;

use super::assemble::Source;
use super::selection::{HELP, select};
use super::{check_size, render};
use crate::document::part_name;
use crate::image::{self, codec};

fields! {
    pub struct ToImages {
        pdf: Pdf => ("PDF", "PDF 文件"),
        dpi: u32 => ("Dots per inch", "分辨率（DPI）").min(10).max(1200).default(150),
        pages: Option<String> => ("Only these pages", "仅这些页").help(HELP),
    }

    pub struct Drawn {
        images: Vec<Image> => ("Images", "图片")
            .help(("Named NAME-1.png and so on, by their pages.", "按页码命名为“原名-1.png”等。")),
    }
}

impl Node for ToImages {
    type Output = Drawn;

    const UTILITIES: &[Utility] = &[Utility::Poppler];

    fn about() -> About {
        About::new("pdf.to_images", "Turn a PDF's pages into images", "PDF 转图片")
            .description("Gives each page of a PDF as a picture.", "把 PDF 的每一页变成一张图片。")
            .keywords(
                "pdf to png, pdf to jpg, render, rasterize, page thumbnail",
                "转图片, 每页一张, 导出为图片, 页面截图",
            )
            .example(
                ("make a picture of each page", "每一页转成一张图片"),
                json!({ "pdf": "poem.pdf" }),
                json!({ "images": [{ "width": 875 }] }),
            )
            .example(
                ("draw pages 1-2 at 72 dpi", "把 1-2 页按 72 DPI 转成图片"),
                json!({ "pdf": "atlas.pdf", "dpi": 72, "pages": "1-2" }),
                json!({ "images": [{ "width": 420 }, { "width": 420 }] }),
            )
    }

    fn run(self, context: &Context) -> Result<Drawn, Fault> {
        let (whole, dpi) = (Source::open(&self.pdf)?, self.dpi as f32);
        let (mut images, mut bytes) = (Vec::new(), 0);
        for place in select(self.pages.as_deref().unwrap_or("1-last"), whole.pages.len())? {
            image::check_size(
                &msg!("pdf.page", place = place + 1),
                render::size(&whole, place, dpi),
            )?;
            let file = render::png(&whole, place, dpi, context)?;
            bytes += file.len();
            check_size(bytes)?;
            images.push(codec::open(file, &part_name(&whole.path, place + 1, "png"))?);
        }
        Ok(Drawn { images })
    }
}
