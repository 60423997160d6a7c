use serde_json::json;
use tenon_engine::{About, Context, Fault, Image, Node, fields};

use super::frames;
use crate::destination::extension;
use crate::document::part_name;

fields! {
    pub struct Split {
        image: Image => ("Image", "图片"),
    }

    pub struct Parts {
        images: Vec<Image> => ("Pages or frames", "各页或各帧")
            .help(("Named NAME-1, NAME-2 and so on.", "依次命名为“原名-1”“原名-2”等。")),
    }
}

impl Node for Split {
    type Output = Parts;

    fn about() -> About {
        About::new("image.split", "Split an image into frames", "拆出图片的各帧")
            .description(
                "Gives each page of a TIFF, or each frame of an animation, as a picture of its own.",
                "把多页 TIFF 的每一页，或动图的每一帧，拆成单独的图片。",
            )
            .keywords("frames, animation, animated gif, multipage tiff", "帧, 动图, 逐帧, 拆帧")
            .example(
                ("take the animation apart into its frames", "把动图拆成一帧一帧的"),
                json!({ "image": "blink.gif" }),
                json!({ "images": [{ "width": 16 }, { "width": 16 }, { "width": 16 }] }),
            )
            .example(
                ("get each page of the TIFF as a picture", "把 TIFF 的每一页取出来"),
                json!({ "image": "lease.tif" }),
                json!({ "images": [{ "width": 40 }, { "width": 50 }] }),
            )
    }

    fn run(self, context: &Context) -> Result<Parts, Fault> {
        let mut images = frames::flattened(std::slice::from_ref(&self.image), context)?;
        if let Some(whole) = self.image.source.filter(|_| images.len() > 1) {
            let extension = extension(&whole).unwrap_or_else(|| "png".to_owned());
            for (number, image) in (1..).zip(&mut images) {
                image.source = Some(part_name(&whole, number, &extension));
            }
        }
        Ok(Parts { images })
    }
}
