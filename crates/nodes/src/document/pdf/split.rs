use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, Pdf, fields};
use tenon_messages::msg;

use super::assemble::{Assembly, Source};
use super::{check_size, finish, source};
use crate::document::part_name;

fields! {
    pub struct Split {
        pdf: Pdf => ("PDF", "PDF 文件"),
        every: u32 => ("Pages in each part", "每份页数").min(1).default(1),
    }

    pub struct Parts {
        pdfs: Vec<Pdf> => ("Parts", "拆出的文件")
            .help(("Named NAME-1, NAME-2 and so on.", "依次命名为“原名-1”“原名-2”等。")),
    }
}

impl Node for Split {
    type Output = Parts;

    fn about() -> About {
        About::new("pdf.split", "Split a PDF", "拆分 PDF")
            .description(
                "Cuts a PDF into single pages, or into parts of equal length.",
                "把 PDF 拆成单页，或每几页一份。",
            )
            .keywords(
                "separate, divide, burst, break up, parts, single pages, chapters",
                "拆分, 拆开, 分割, 分成, 单页, 每页一个",
            )
            .example(
                ("cut it into parts of 4 pages", "每 4 页拆成一份"),
                json!({ "pdf": "atlas.pdf", "every": 4 }),
                json!({ "pdfs": [{ "page_count": 4 }, { "page_count": 2 }] }),
            )
            .example(
                ("break it up into single pages", "拆成单页"),
                json!({ "pdf": "atlas.pdf" }),
                json!({ "pdfs": vec![json!({ "page_count": 1 }); 6] }),
            )
    }

    fn run(self, context: &Context) -> Result<Parts, Fault> {
        let whole = Source::open(&self.pdf)?;
        let (mut pdfs, mut bytes) = (Vec::new(), 0);
        for (number, places) in (1..).zip(whole.all().chunks(self.every as usize)) {
            context.checkpoint()?;
            let mut assembly = Assembly::new();
            match number {
                1 => assembly.add(&whole, places),
                _ => assembly.add_pages(&whole, places),
            }
            let name = part_name(source(&self.pdf), number, "pdf");
            let part = finish(assembly.into_document(), Some(name))?;
            // Each part has its own copy of the fonts, so the parts can far outgrow the whole.
            bytes += part.bytes.len();
            check_size(bytes)?;
            pdfs.push(part);
        }
        if pdfs.len() > 1 && whole.has_attachments() {
            context.note("pdf.attachments_in_first", msg!("pdf.attachments_in_first"));
        }
        Ok(Parts { pdfs })
    }
}
