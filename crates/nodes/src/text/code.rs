use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD, URL_SAFE_NO_PAD};
use percent_encoding::percent_decode_str;
use scraper::Html;
use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, choices, escape_for_url, fields};
use tenon_messages::msg;
use tenon_workflow::Label;

use super::Text;

fields! {
    pub struct Encode {
        text: String => ("Text", "文本"),
        format: Code => ("Format", "格式"),
    }

    pub struct Decode {
        text: String => ("Text", "文本"),
        format: Code => ("Format", "格式"),
    }
}

choices! {
    pub enum Code {
        Base64 = ("base64", "Base64", "Base64 编码"),
        Url = ("url", "URL: %20", "网址编码：%20"),
        Html = ("html", "HTML: &amp;", "HTML 实体：&amp;"),
    }
}

impl Node for Encode {
    type Output = Text;

    fn about() -> About {
        About::new("text.encode", "Encode text", "编码文本")
            .description(
                "Writes a text as Base64, or escapes it for a URL or a web page.",
                "把文本转成 Base64，或转义后用于网址、网页。",
            )
            .keywords(
                "base64, url encode, percent, escape, html entities",
                "转义, 网址编码, 百分号编码, 实体",
            )
            .example(
                ("turn it into base64", "转成 base64"),
                json!({ "text": "你好", "format": "base64" }),
                json!({ "text": "5L2g5aW9" }),
            )
            .example(
                ("make it safe to put in a URL", "转义一下，好放进网址"),
                json!({ "text": "salt & pepper", "format": "url" }),
                json!({ "text": "salt%20%26%20pepper" }),
            )
    }

    fn run(self, _: &Context) -> Result<Text, Fault> {
        let text = match self.format {
            Code::Base64 => STANDARD.encode(&self.text),
            Code::Url => escape_for_url(&self.text),
            Code::Html => quick_xml::escape::escape(self.text).into_owned(),
        };
        Ok(Text { text })
    }
}

impl Node for Decode {
    type Output = Text;

    fn about() -> About {
        About::new("text.decode", "Decode text", "解码文本")
            .description(
                "Turns Base64, URL escapes or HTML entities back into plain text.",
                "把 Base64、网址编码或 HTML 实体还原成文字。",
            )
            .keywords(
                "base64, url decode, percent, unescape, html entities",
                "解码, 还原, 反转义, 网址解码",
            )
            .example(
                ("decode the base64", "把 base64 解出来"),
                json!({ "text": "5L2g5aW9", "format": "base64" }),
                json!({ "text": "你好" }),
            )
            .example(
                ("turn the HTML entities into characters", "把 HTML 实体还原成字符"),
                json!({ "text": "caf&eacute; &lt;3", "format": "html" }),
                json!({ "text": "café <3" }),
            )
    }

    fn run(self, _: &Context) -> Result<Text, Fault> {
        let refused =
            |message: Label| Fault::new("text.not_decodable", message, msg!("text.check_format"));
        let bytes = match self.format {
            Code::Base64 => {
                let digits: String = self.text.split_whitespace().collect();
                let alphabet =
                    if digits.contains(['-', '_']) { URL_SAFE_NO_PAD } else { STANDARD_NO_PAD };
                let bytes = alphabet.decode(digits.trim_end_matches('='));
                bytes.map_err(|error| refused(msg!("text.not_base64", error)))?
            }
            Code::Url => percent_decode_str(&self.text).collect(),
            Code::Html => {
                // Without tags, all that is left for the parser to read is the entities.
                let source = self.text.replace('<', "&lt;").replace('\r', "&#13;");
                Html::parse_fragment(&source).root_element().text().collect::<String>().into_bytes()
            }
        };
        let text = String::from_utf8(bytes).map_err(|_| refused(msg!("text.decoded_not_utf8")))?;
        Ok(Text { text })
    }
}
