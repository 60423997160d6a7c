//! From a text to a list, and back.

use serde_json::json;
use tenon_engine::{About, Context, Fault, Node, Value, fields};

use super::{Text, check_size, lines_of, text_of};
use crate::data::check_length;

fields! {
    pub struct Lines {
        text: String => ("Text", "文本"),
        trim: bool => ("Trim each line", "去掉每行首尾空格").default(true),
        keep_blank: bool => ("Keep blank lines", "保留空行").default(false),
    }

    pub struct Split {
        text: String => ("Text", "文本"),
        separator: Option<String> => ("Separator", "分隔符")
            .help((
                "\\t is a tab. If not given: commas, semicolons, tabs and line breaks, Chinese ones too.",
                "\\t 表示制表符。不填，就按中英文的逗号、分号，以及制表符和换行拆分。",
            )),
        trim: bool => ("Trim each part", "去掉各项首尾空格").default(true),
        keep_blank: bool => ("Keep blank parts", "保留空项").default(false),
    }

    pub struct Pieces {
        items: Vec<String> => ("Items", "列表"),
        count: u64 => ("Count", "数量"),
    }

    pub struct Join {
        items: Vec<Value> => ("Items", "列表"),
        separator: Option<String> => ("Separator", "分隔符")
            .help((
                "\\t is a tab. If not given, each item gets a line.",
                "\\t 表示制表符。不填，就每项占一行。",
            )),
    }
}

impl Node for Lines {
    type Output = Pieces;

    fn about() -> About {
        About::new("text.lines", "List the lines", "按行拆成列表")
            .description(
                "Makes a list with an item for each line.",
                "把文本的每一行变成列表中的一项。",
            )
            .keywords(
                "each line, line by line, one per line, rows of text, newline, line breaks",
                "每一行, 逐行, 一行一个, 分行, 换行, 按行",
            )
            .example(
                ("go through it line by line", "逐行取出"),
                json!({ "text": "oak\n\n elm \n" }),
                json!({ "items": ["oak", "elm"], "count": 2 }),
            )
            .example(
                ("list the lines, the empty ones too", "列出每一行，空行也要"),
                json!({ "text": "oak\n\nelm", "keep_blank": true }),
                json!({ "items": ["oak", "", "elm"] }),
            )
    }

    fn run(self, _: &Context) -> Result<Pieces, Fault> {
        gather(lines_of(&self.text).map(|(line, _)| line), self.trim, self.keep_blank)
    }
}

impl Node for Split {
    type Output = Pieces;

    fn about() -> About {
        About::new("text.split", "Split text", "拆分文本")
            .description("Cuts a text into a list at each separator.", "按分隔符把文本拆成列表。")
            .keywords(
                "separate, delimiter, comma separated, break up, cut",
                "分割, 分隔符, 切开, 拆开, 逗号分隔",
            )
            .example(
                ("cut it at each |", "按 | 拆开"),
                json!({ "text": "red | green", "separator": "|" }),
                json!({ "items": ["red", "green"] }),
            )
            .example(
                ("break the enumeration up into a list", "把列举的内容拆成列表"),
                json!({ "text": "梅、兰，竹; 菊" }),
                json!({ "items": ["梅", "兰", "竹", "菊"] }),
            )
    }

    fn run(self, _: &Context) -> Result<Pieces, Fault> {
        const USUAL: [char; 7] = [',', ';', '\t', '\n', '，', '；', '、'];
        match self.separator.as_deref().map(typed) {
            None | Some("") => gather(self.text.split(USUAL), self.trim, self.keep_blank),
            Some(separator) => gather(self.text.split(separator), self.trim, self.keep_blank),
        }
    }
}

impl Node for Join {
    type Output = Text;

    fn about() -> About {
        About::new("text.join", "Join into text", "把列表连成文本")
            .description("Makes one text of a list's items.", "把列表的各项连接成一段文本。")
            .keywords(
                "concatenate, combine, one per line, list to text, glue",
                "连接, 拼接, 合成一段, 每行一个, 列表转文本",
            )
            .example(
                ("put each on a line of its own", "每项各占一行"),
                json!({ "items": ["oak", "elm"] }),
                json!({ "text": "oak\nelm" }),
            )
            .example(
                ("string them together with /", "用 / 连起来"),
                json!({ "items": [3, "b"], "separator": "/" }),
                json!({ "text": "3/b" }),
            )
    }

    fn run(self, _: &Context) -> Result<Text, Fault> {
        let separator = self.separator.as_deref().map_or("\n", typed);
        let (mut text, mut is_ended) = (String::new(), false);
        for (place, item) in self.items.iter().enumerate() {
            // A file's text ends its last line itself.
            let gap = separator.strip_prefix('\n').filter(|_| is_ended).unwrap_or(separator);
            let item = text_of(item);
            is_ended = item.ends_with('\n');
            text.extend([if place == 0 { "" } else { gap }, &item]);
            check_size(text.len())?;
        }
        Ok(Text { text })
    }
}

/// A tab or a line break can't be typed into a form.
fn typed(separator: &str) -> &str {
    match separator {
        r"\t" => "\t",
        r"\n" => "\n",
        r"\n\n" => "\n\n",
        other => other,
    }
}

fn gather<'t>(
    pieces: impl Iterator<Item = &'t str> + Clone,
    trim: bool,
    keep_blank: bool,
) -> Result<Pieces, Fault> {
    let pieces = pieces.filter(|piece| keep_blank || !piece.trim().is_empty());
    let count = pieces.clone().count();
    check_length(count)?;
    let items = pieces.map(|piece| if trim { piece.trim() } else { piece }.to_owned()).collect();
    Ok(Pieces { items, count: count as u64 })
}
