use serde_json::json;
use tenon_engine::{About, Context, Fault, Image, Node, Utility, fault, fields};
use tenon_messages::msg;

use super::ocr::{self, LANGUAGE_HELP, Language};
use super::{codec, name_of};

fields! {
    pub struct Text {
        image: Image => ("Image", "图片"),
        language: Language => ("Language", "语言").help(LANGUAGE_HELP).default("auto"),
    }

    pub struct Recognized {
        text: String => ("Text", "文本"),
        pages: Vec<String> => ("Text of each page", "每页的文本"),
    }
}

impl Node for Text {
    type Output = Recognized;

    const UTILITIES: &[Utility] = &[Utility::Tesseract];

    fn about() -> About {
        About::new("image.text", "Read the text in an image", "识别图片文字")
            .description(
                "Recognizes the printed words in a scan, photo or screenshot (OCR), on this computer.",
                "在本机识别扫描件、照片或截图里的印刷文字（OCR）。",
            )
            .keywords(
                "ocr, recognize, scan, screenshot, receipt, image to text, tesseract",
                "文字识别, 图片转文字, 扫描件, 截图, 识字",
            )
            .example(
                ("read the words in the scan", "识别扫描件里的文字"),
                json!({ "image": "sign.png" }),
                json!({ "text": "Closed on Monday" }),
            )
            .example(
                ("recognize the English text in the picture", "识别图片里的英文"),
                json!({ "image": "sign.png", "language": "english" }),
                json!({ "pages": ["Closed on Monday"] }),
            )
    }

    fn run(self, context: &Context) -> Result<Recognized, Fault> {
        let pages = codec::frames(&self.image)
            .map(|page| Ok(ocr::read(&ocr::prepare(&page?.image)?, self.language, context)?.text()))
            .collect::<Result<Vec<_>, Fault>>()?;
        if pages.iter().all(String::is_empty) {
            return Err(fault!("image.no_text", name = name_of(&self.image)));
        }
        for (number, _) in (1..).zip(&pages).filter(|(_, text)| text.is_empty()) {
            context.note("image.illegible", msg!("image.illegible", number));
        }
        Ok(Recognized { text: pages.join("\n\n"), pages })
    }
}
