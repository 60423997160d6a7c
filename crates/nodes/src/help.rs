//! Help that the fields of several nodes share.

/// In English and in Chinese.
pub type Help = (&'static str, &'static str);

pub const BYTES: Help = ("In bytes.", "单位是字节。");
pub const PIXELS: Help = ("In pixels.", "单位是像素。");
pub const OPACITY: Help = ("In percent.", "填百分数，100 是完全不透明。");
pub const LOCAL_TIME: Help = ("In this computer's time zone.", "按这台电脑的时区。");
pub const PLACE: Help = ("The first is 1, and the last is -1.", "1 是第一个，-1 是最后一个。");
pub const INCLUDED: Help = ("It is included.", "这一个也包括在内。");
pub const ENCODING: Help =
    ("Such as gbk. Detected if not given.", "例如 gbk。不填会自动识别，出现乱码时再填。");
pub const BESIDE_SOURCE: Help = (
    "With neither path nor folder, it is saved beside its source as NAME-edited.",
    "这里和目标文件夹都不填，就存在原文件旁边，名为“原名-edited”。",
);
pub const FILE_FORMAT: Help = ("By the extension if not given.", "不选，就由扩展名决定。");
pub const ALL_COLUMNS: Help = ("All if not given.", "不填，就处理所有列。");
pub const IF_AMBIGUOUS: Help =
    ("Needed only where a column leaves it open.", "只有从整列内容判断不出来时才需要选。");
pub const SQL_PARAMETERS: Help =
    ("A value for each ? in the query.", "按顺序给查询语句里的每个 ? 一个值。");
pub const PAIRS: Help = ("Names with values.", "每项填一个名称和它的值。");
pub const ESCAPED_PAIRS: Help =
    ("Names with values, which are escaped.", "每项填一个名称和它的值，特殊符号会自动转换。");
pub const HEADER_ROW: Help = (
    "Its number, or 0 if there is no header. Detected if not given.",
    "填行号，没有表头就填 0。不填会自动识别。",
);
pub const ROW_FORMULA: Help = (
    "Such as price * qty > 100. It has to hold as well as the conditions.",
    "例如：单价 * 数量 > 100。要和上面的条件同时满足。",
);
