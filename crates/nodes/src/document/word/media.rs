//! The pictures and links that are added to a document, with the parts that declare them.

use std::collections::BTreeMap;

use quick_xml::escape::escape;
use tenon_engine::{Context, Fault, Image};

use super::substitute::legal;
use crate::image::codec::{self, Format, metadata};
use crate::image::frames;

pub const RELATIONSHIPS: &str =
    "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
pub const NO_RELATIONSHIPS: &str = r#"<?xml version="1.0" encoding="UTF-8" standalone="yes"?><Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"></Relationships>"#;

#[derive(Default)]
pub struct Media {
    /// By their names in the package.
    pub files: BTreeMap<String, Vec<u8>>,
    /// For `[Content_Types].xml`.
    pub types: String,
    /// For the part that is being written.
    pub relationships: String,
    /// The last number that went into an id.
    count: usize,
}

impl Media {
    /// Its ids start above `count`.
    pub fn after(count: usize) -> Self {
        Self { count, ..Self::default() }
    }

    /// The id of a link to `address`.
    pub fn link(&mut self, address: &str) -> String {
        self.count += 1;
        self.relate("hyperlink", &format!(r#"Target="{}" TargetMode="External""#, escape(address)))
    }

    fn relate(&mut self, kind: &str, target: &str) -> String {
        let id = format!("added{}", self.count);
        self.relationships +=
            &format!(r#"<Relationship Id="{id}" Type="{RELATIONSHIPS}/{kind}" {target}/>"#);
        id
    }

    /// What shows `image` in a run, at a size in points. `w` is the prefix of Word's elements.
    pub fn picture(
        &mut self,
        image: &Image,
        (width, height): (f32, f32),
        description: &str,
        w: &str,
        context: &Context,
    ) -> Result<String, Fault> {
        const DRAWING: &str = "http://schemas.openxmlformats.org/drawingml/2006";
        const UNITS_PER_POINT: f32 = 12_700.0;
        frames::require_one(image)?;
        // Word ignores the tag that says which way is up, and the reader needn't get the location.
        let is_turned = image.original().is_some_and(|file| file.orientation.to_exif() != 1);
        let upright = if is_turned { frames::decoded(image, context)? } else { image.clone() };
        let bare = metadata::replaced(upright, None, context)?;
        let (format, ending) =
            if image.is_lossy { (Format::Jpeg, "jpeg") } else { (Format::Png, "png") };
        self.count += 1;
        let (number, name) = (self.count, format!("media/added{}.{ending}", self.count));
        self.files
            .insert(format!("word/{name}"), codec::encode(&bare, format, context)?.into_owned());
        self.types +=
            &format!(r#"<Override PartName="/word/{name}" ContentType="image/{ending}"/>"#);
        let id = self.relate("image", &format!(r#"Target="{name}""#));
        let [cx, cy] = [width, height].map(|points| (points * UNITS_PER_POINT) as u64);
        let description = escape(legal(description)).into_owned();
        Ok(format!(
            "<{w}drawing><wp:inline distT='0' distB='0' distL='0' distR='0' \
             xmlns:wp='{DRAWING}/wordprocessingDrawing'>\
             <wp:extent cx='{cx}' cy='{cy}'/>\
             <wp:docPr id='{number}' name='Picture {number}' descr='{description}'/>\
             <a:graphic xmlns:a='{DRAWING}/main'><a:graphicData uri='{DRAWING}/picture'>\
             <pic:pic xmlns:pic='{DRAWING}/picture'>\
             <pic:nvPicPr><pic:cNvPr id='0' name='Picture {number}'/><pic:cNvPicPr/></pic:nvPicPr>\
             <pic:blipFill><a:blip xmlns:r='{RELATIONSHIPS}' r:embed='{id}'/>\
             <a:stretch><a:fillRect/></a:stretch></pic:blipFill>\
             <pic:spPr><a:xfrm><a:off x='0' y='0'/><a:ext cx='{cx}' cy='{cy}'/></a:xfrm>\
             <a:prstGeom prst='rect'><a:avLst/></a:prstGeom></pic:spPr>\
             </pic:pic></a:graphicData></a:graphic></wp:inline></{w}drawing>"
        ))
    }
}

/// `xml` with `children` at the end of its root element.
pub fn appended(xml: &str, children: &str) -> String {
    let (start, end) = xml.split_at(xml.rfind("</").unwrap_or(xml.len()));
    [start, children, end].concat()
}
