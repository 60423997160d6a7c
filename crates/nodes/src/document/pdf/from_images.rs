use lopdf::{Dictionary, Document, Object, Stream, dictionary};
use serde_json::json;
use tenon_engine::{About, Context, Fault, Image, Node, choices, fields};
use tenon_messages::msg;

use super::picture::{Embedded, Pictures};
use super::{A4, LETTER, Made, bind, finish, nothing_given};
use crate::image::{codec, frames};

choices! {
    pub enum Paper {
        A4 = ("a4", "A4", "A4"),
        Letter = ("letter", "US Letter", "美式信纸"),
        Picture = ("picture", "The picture's shape", "与图片形状相同"),
    }
}

fields! {
    pub struct FromImages {
        images: Vec<Image> => ("Images", "图片"),
        paper: Paper => ("Paper", "纸张").default("a4")
            .help(("A wide picture gets a landscape page.", "横向的图片会放在横向的页面上。")),
    }
}

impl Node for FromImages {
    type Output = Made;

    fn about() -> About {
        About::new("pdf.from_images", "Make a PDF of images", "图片转 PDF")
            .description(
                "Puts pictures into one PDF, each on its own page.",
                "把多张图片做成一个 PDF，每张一页。",
            )
            .keywords(
                "convert, photos, pictures, scans, jpg to pdf, album",
                "图片转, 照片, 扫描件, 合成, 转成, 相册",
            )
            .example(
                ("turn the pictures in inbox into a PDF", "把 inbox 里的图片做成 PDF"),
                json!({ "images": "inbox" }),
                json!({ "pdf": { "page_count": 2 } }),
            )
            .example(
                ("put garden.jpg in a PDF on Letter paper", "用美式信纸把 garden.jpg 转成 PDF"),
                json!({ "images": ["garden.jpg"], "paper": "letter" }),
                json!({ "pdf": { "page_count": 1 } }),
            )
    }

    fn run(self, context: &Context) -> Result<Made, Fault> {
        let first = self.images.first().ok_or_else(|| nothing_given(msg!("pdf.pictures")))?;
        let mut document = Document::with_version("1.7");
        let tree = document.new_object_id();
        let (mut pages, mut pictures) = (Vec::new(), Pictures::default());
        for whole in &self.images {
            frames::note_all_used(whole, context);
            for frame in codec::frames(whole) {
                context.checkpoint()?;
                let image = frame?.image;
                let picture = pictures.add(&mut document, &image, context)?;
                let mut page = page(&mut document, &image, &picture, self.paper);
                page.set("Parent", tree);
                pages.push(document.add_object(page).into());
            }
        }
        bind(&mut document, tree, pages, Dictionary::new());
        let name = first.source.as_ref().map(|path| path.with_extension("pdf"));
        Ok(Made { pdf: finish(document, name)? })
    }
}

/// A page that shows the picture as large as it fits. Lengths are in points.
fn page(pdf: &mut Document, image: &Image, picture: &Embedded, paper: Paper) -> Dictionary {
    let (width, height) = (image.width() as f32, image.height() as f32);
    let (short, long) = match paper {
        Paper::A4 => A4,
        Paper::Letter => LETTER,
        Paper::Picture => (A4.1 * width.min(height) / width.max(height), A4.1),
    };
    let (across, down) = if width > height { (long, short) } else { (short, long) };
    let scale = (across / width).min(down / height);
    let (width, height) = (width * scale, height * scale);
    let (left, bottom) = ((across - width) / 2.0, (down - height) / 2.0);
    let turn = picture.turn;
    let drawing = format!("q {width} 0 0 {height} {left} {bottom} cm {turn} cm /Picture Do Q");
    dictionary! {
        "Type" => "Page",
        "MediaBox" => [0.0, 0.0, across, down].map(Object::from).to_vec(),
        "Resources" => dictionary! { "XObject" => dictionary! { "Picture" => picture.id } },
        "Contents" => pdf.add_object(Stream::new(Dictionary::new(), drawing.into_bytes())),
    }
}
