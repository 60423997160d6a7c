//! The names in a zip file that doesn't say their encoding. Windows writes them in the code page of
//! its language.

use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{BIG5, EUC_KR, Encoding, GBK, SHIFT_JIS, UTF_8, WINDOWS_1252};
use oem_cp::code_table::{
    DECODING_TABLE_CP437, DECODING_TABLE_CP737, DECODING_TABLE_CP850, DECODING_TABLE_CP852,
    DECODING_TABLE_CP866,
};
use tenon_engine::{Context, Fault, fault};
use tenon_messages::msg;
use tenon_workflow::Label;

use crate::content;
use crate::file::legacy_text::cost;

/// Two readings whose costs are closer than this are both likely.
const MARGIN: f64 = 1.5;
/// An archive is likely to be from the country of whoever opens it.
const OWN_LANGUAGE: f64 = 5.0;
/// So many names settle any doubt.
const SAMPLED_NAMES: usize = 200;

#[derive(Clone, Copy)]
enum CodePage {
    Web(&'static Encoding),
    Dos(&'static str, &'static [char; 128]),
}

/// Each with the cost of assuming it, which is lowest for the languages that Tenon speaks.
fn code_pages() -> [(CodePage, f64); 11] {
    use CodePage::{Dos, Web};
    [
        (Web(GBK), 0.0),
        (Dos("cp850", &DECODING_TABLE_CP850), 0.0),
        (Dos("cp437", &DECODING_TABLE_CP437), 3.0),
        (Dos("cp852", &DECODING_TABLE_CP852), 2.5),
        (Dos("cp866", &DECODING_TABLE_CP866), 4.0),
        (Web(SHIFT_JIS), 3.0),
        (Web(WINDOWS_1252), 4.0),
        (Web(UTF_8), 5.5),
        (Web(BIG5), 5.0),
        (Web(EUC_KR), 6.0),
        (Dos("cp737", &DECODING_TABLE_CP737), 9.0),
    ]
}

/// The code page that Windows has for a language, such as `zh-TW`.
fn code_page_of(locale: &str) -> Option<&'static str> {
    let mut parts = locale.split('-');
    Some(match parts.next()? {
        "zh" if parts.any(|part| matches!(part, "Hant" | "TW" | "HK" | "MO")) => BIG5.name(),
        "zh" => GBK.name(),
        "ja" => SHIFT_JIS.name(),
        "ko" => EUC_KR.name(),
        "de" | "fr" | "es" | "pt" | "it" | "nl" | "sv" | "da" | "nb" | "fi" => "cp850",
        "pl" | "cs" | "sk" | "hu" | "ro" | "hr" | "sl" => "cp852",
        "ru" | "uk" | "be" | "bg" => "cp866",
        "el" => "cp737",
        _ => return None,
    })
}

impl CodePage {
    fn named(label: &str) -> Result<Self, Fault> {
        let mut known = code_pages().into_iter().map(|(page, _)| page);
        let listed = known.find(|page| page.name().eq_ignore_ascii_case(label.trim()));
        listed.map_or_else(|| content::named(label).map(Self::Web), Ok)
    }

    fn name(self) -> &'static str {
        match self {
            Self::Web(encoding) => encoding.name(),
            Self::Dos(name, _) => name,
        }
    }

    fn decode(self, bytes: &[u8]) -> Option<String> {
        match self {
            Self::Web(encoding) => {
                encoding.decode_without_bom_handling_and_without_replacement(bytes).map(Into::into)
            }
            Self::Dos(_, table) => Some(oem_cp::decode_string_complete_table(bytes, table)),
        }
    }

    fn decode_all(self, names: &[&[u8]]) -> Option<Vec<String>> {
        names.iter().map(|name| self.decode(name)).collect()
    }
}

/// The `names` of `archive` as text. `label` names their encoding, if the user knows it.
pub fn decode(
    context: &Context,
    archive: &Path,
    names: &[&[u8]],
    label: Option<&str>,
) -> Result<Vec<String>, Fault> {
    let page = match label {
        Some(label) => CodePage::named(label)?,
        None => detect(context, archive, names)?,
    };
    page.decode_all(names)
        .ok_or_else(|| unclear(archive, msg!("zip.not_in_encoding", name = page.name())))
}

fn detect(context: &Context, archive: &Path, names: &[&[u8]]) -> Result<CodePage, Fault> {
    let telling = names.iter().copied().filter(|name| !name.is_ascii());
    let sample = telling.take(SAMPLED_NAMES).collect::<Vec<_>>().join(&b'\n');
    // Only by a rare accident is another encoding's text valid UTF-8, and then it is short.
    let is_sure = |text: &str| {
        let wide = text.chars().filter(|character| !character.is_ascii());
        text.is_empty() || wide.map(|it| it.len_utf8() * 2 - 3).sum::<usize>() > 5
    };
    if str::from_utf8(&sample).is_ok_and(is_sure) {
        return Ok(CodePage::Web(UTF_8));
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&sample, true);
    let guessed = (CodePage::Web(detector.guess(None, Utf8Detection::Deny)), 12.0);
    let local = sys_locale::get_locale().and_then(|locale| code_page_of(&locale));
    let reading = |(page, assumption): (CodePage, f64)| {
        let text = page.decode(&sample)?;
        let language = match page {
            CodePage::Web(encoding) => Some(encoding),
            CodePage::Dos(..) => None,
        };
        let own = match language == Some(UTF_8) && text.chars().any(|it| it.len_utf8() > 2) {
            true => 0.0,
            false => cost(&text, language),
        };
        let favour = if local == Some(page.name()) { OWN_LANGUAGE } else { 0.0 };
        Some((assumption + own - favour, page, text))
    };
    let mut readings: Vec<_> =
        code_pages().into_iter().chain([guessed]).filter_map(reading).collect();
    readings.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (least, page, text) = &readings[0];
    let first = |text: &str| text.lines().next().unwrap_or_default().to_owned();
    if let Some((_, other, rival)) =
        readings.iter().find(|it| it.0 < least + MARGIN && it.2 != *text)
    {
        let (own, rival) = (first(text), first(rival));
        let both =
            msg!("zip.two_encodings", name = page.name(), own, other_name = other.name(), rival);
        return Err(unclear(archive, both));
    }
    if page.name() != UTF_8.name() {
        let (file, name) = (archive.display(), page.name());
        context.note("zip.names_decoded", msg!("zip.names_decoded", file, name));
    }
    Ok(*page)
}

fn unclear(archive: &Path, why: Label) -> Fault {
    fault!("zip.unclear_names", archive = archive.display(), why)
}
