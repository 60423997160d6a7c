//! Where a link of an xls sheet leads: the hyperlink object of MS-OSHARED 2.3.7.1.

use encoding_rs::{UTF_16LE, WINDOWS_1252};

const HAS_TARGET: u32 = 0x01;
const HAS_PLACE: u32 = 0x08;
const HAS_TITLE: u32 = 0x10;
const HAS_FRAME: u32 = 0x80;
const TARGET_IS_TEXT: u32 = 0x100;
/// The first bytes of the class ids of a web address and of a file's path.
const WEB: u32 = 0x79EA_C9E0;
const FILE: u32 = 0x0303;

/// `data` is a link's record after its cells. None if it is damaged.
pub fn address(data: &[u8]) -> Option<String> {
    let mut fields = Fields(data.get(20..)?);
    let flags = fields.number()?;
    let has = |flag: u32| flags & flag != 0;
    for _ in [HAS_TITLE, HAS_FRAME].into_iter().filter(|&flag| has(flag)) {
        fields.text(2)?;
    }
    let target = match (has(HAS_TARGET), has(TARGET_IS_TEXT)) {
        (false, _) => String::new(),
        (true, true) => fields.text(2)?,
        (true, false) => fields.target()?,
    };
    Some(if has(HAS_PLACE) { format!("{target}#{}", fields.text(2)?) } else { target })
}

struct Fields<'d>(&'d [u8]);

impl<'d> Fields<'d> {
    fn bytes(&mut self, count: usize) -> Option<&'d [u8]> {
        self.0.split_off(..count)
    }

    fn number(&mut self) -> Option<u32> {
        self.bytes(4)?.first_chunk().copied().map(u32::from_le_bytes)
    }

    /// A length in units of `width` bytes, and that much.
    fn counted(&mut self, width: usize) -> Option<&'d [u8]> {
        let length = self.number()? as usize;
        self.bytes(length.checked_mul(width)?)
    }

    fn text(&mut self, width: usize) -> Option<String> {
        Some(until_zero(&UTF_16LE.decode_without_bom_handling(self.counted(width)?).0))
    }

    fn target(&mut self) -> Option<String> {
        let class = self.number()?;
        self.bytes(12)?;
        match class {
            WEB => self.text(1),
            FILE => self.path(),
            _ => None,
        }
    }

    /// How many folders up it starts, the path in bytes, and in Unicode too if those won't do.
    fn path(&mut self) -> Option<String> {
        let up = "../".repeat(self.bytes(2)?[0].into());
        let narrow = self.counted(1)?;
        self.bytes(24)?;
        let path = match self.counted(1)?.get(6..) {
            Some(wide) => UTF_16LE.decode_without_bom_handling(wide).0,
            None => WINDOWS_1252.decode_without_bom_handling(narrow).0,
        };
        Some(up + &until_zero(&path))
    }
}

fn until_zero(text: &str) -> String {
    text.split('\0').next().unwrap_or_default().to_owned()
}
