use std::path::Path;

use tenon_engine::choices;

use crate::destination::extension;

choices! {
    /// The options that are named like a type let the enricher list only files of that type.
    pub enum Kind {
        Any = ("any", "All files", "所有文件"),
        Image = ("image", "Images", "图片"),
        Table = ("table", "Tables", "表格"),
        Pdf = ("pdf", "PDF files", "PDF 文件"),
        Document = ("document", "Documents and slides", "文档和演示文稿"),
        Text = ("text", "Text files", "文本文件"),
        Audio = ("audio", "Audio", "音频"),
        Video = ("video", "Videos", "视频"),
        Archive = ("archive", "Archives", "压缩包"),
    }
}

impl Kind {
    pub fn includes(self, path: &Path) -> bool {
        self == Self::Any || extension(path).is_some_and(|found| self.has(&found))
    }

    /// Whether some kind has this extension, which is in lower case.
    pub fn is_known(extension: &str) -> bool {
        use Kind::{Archive, Audio, Document, Image, Pdf, Table, Text, Video};
        [Image, Table, Pdf, Document, Text, Audio, Video, Archive]
            .iter()
            .any(|it| it.has(extension))
    }

    fn has(self, extension: &str) -> bool {
        let extensions = match self {
            Self::Any => return true,
            Self::Image => "jpg jpeg jfif png gif webp bmp tif tiff heic heif avif",
            Self::Table => "csv tsv xlsx xlsm xlsb xls ods",
            Self::Pdf => "pdf",
            Self::Document => "doc docx odt rtf pages wps ppt pptx odp",
            Self::Text => "txt md markdown log",
            Self::Audio => "mp3 wav flac m4a aac ogg opus wma",
            Self::Video => "mp4 mov mkv avi webm m4v wmv flv",
            Self::Archive => "zip rar 7z tar gz tgz bz2 xz",
        };
        extensions.split(' ').any(|known| known == extension)
    }
}
