//! An element is its text, or a record of `@attributes`, child elements and `#text`. Children of
//! one name make a list.

use std::error::Error;
use std::io;
use std::sync::LazyLock;

use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesDecl, BytesStart, BytesText, Event};
use quick_xml::{Reader, Writer, XmlVersion};
use regex::Regex;
use serde_json::{Map, Value as Json, json};
use tenon_engine::{About, Context, Fault, Node, Value, excerpt, fault, fields};
use tenon_messages::{Label, msg};

use super::{Data, MAX_DEPTH};
use crate::text::{Text, text_of};

const TEXT: &str = "#text";

static NAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^[\p{L}_][\p{L}\p{Nd}_.:-]*$").expect("the pattern is valid"));

fields! {
    pub struct Parse {
        text: String => ("Text", "文本"),
        lists: Option<Vec<String>> => ("Always lists", "总是作为列表的元素")
            .help((
                "Names of elements that make a list even when there is only one.",
                "填写元素的名称。这些元素即使只出现一次，也当作列表。",
            )),
    }

    pub struct Stringify {
        data: Value => ("Data", "数据"),
        root: Option<String> => ("Root element", "根元素")
            .help((
                "If not given: the data's only name, or else root.",
                "不填时，数据里只有一个名称就用它，否则用 root。",
            )),
    }
}

impl Node for Parse {
    type Output = Data;

    fn about() -> About {
        About::new("xml.parse", "Parse XML", "解析 XML")
            .description(
                "Turns XML text into data. Values stay text, attributes start with @, and repeated elements make a list.",
                "把 XML 文本解析成数据：值保持为文本，属性以 @ 开头，重复的元素组成列表。",
            )
            .keywords("read xml, xml to json, elements, attributes", "解析, 元素, 属性, 节点")
            .example(
                ("read the text as XML", "按 XML 解析"),
                json!({ "text": r#"<pet id="07"><name>Rex</name></pet>"# }),
                json!({ "data": { "pet": { "@id": "07", "name": "Rex" } } }),
            )
            .example(
                ("parse the XML, with song always as a list", "解析 XML，song 总是作为列表"),
                json!({ "text": "<album><song>Blue</song></album>", "lists": ["song"] }),
                json!({ "data": { "album": { "song": ["Blue"] } } }),
            )
    }

    fn run(self, _: &Context) -> Result<Data, Fault> {
        let mut reader = Reader::from_str(&self.text);
        reader.config_mut().expand_empty_elements = true;
        let json = read(&mut reader, &self.lists.unwrap_or_default()).map_err(|cause| {
            let before = self.text.bytes().take(reader.buffer_position() as usize);
            let line = before.filter(|&byte| byte == b'\n').count() + 1;
            fault!("xml.invalid", line, cause = Label::of_error(&*cause))
        })?;
        Ok(Data { data: Value::from_json(&json) })
    }
}

#[derive(Default)]
struct Element {
    entries: Map<String, Json>,
    text: String,
}

impl Element {
    fn open(tag: &BytesStart) -> Result<Self, Box<dyn Error>> {
        let mut entries = Map::new();
        for attribute in tag.attributes() {
            let attribute = attribute?;
            let value = attribute.normalized_value(XmlVersion::default())?;
            entries.insert(format!("@{}", attribute.key.0), value.into());
        }
        Ok(Self { entries, text: String::new() })
    }

    fn close(mut self) -> Json {
        let text = self.text.trim_ascii();
        if self.entries.is_empty() {
            return text.into();
        }
        if !text.is_empty() {
            self.entries.insert(TEXT.to_owned(), text.into());
        }
        self.entries.into()
    }

    fn add(&mut self, name: &str, child: Json, is_list: bool) {
        match self.entries.get_mut(name) {
            Some(Json::Array(siblings)) => siblings.push(child),
            Some(first) => *first = vec![first.take(), child].into(),
            None => {
                let child = if is_list { vec![child].into() } else { child };
                self.entries.insert(name.to_owned(), child);
            }
        }
    }
}

fn read(reader: &mut Reader<&[u8]>, lists: &[String]) -> Result<Json, Box<dyn Error>> {
    let (mut parents, mut current) = (Vec::new(), Element::default());
    loop {
        match reader.read_event()? {
            Event::Start(_) if parents.len() == MAX_DEPTH => {
                return Err(msg!("data.too_deep", limit = MAX_DEPTH).into());
            }
            Event::Start(tag) => {
                parents.push(std::mem::replace(&mut current, Element::open(&tag)?))
            }
            Event::End(tag) => {
                let parent = parents.pop().ok_or_else(|| msg!("xml.stray_end_tag"))?;
                let child = std::mem::replace(&mut current, parent).close();
                let name = tag.name().0;
                current.add(name, child, lists.iter().any(|list| list == name));
            }
            Event::Text(text) => current.text.push_str(&text.xml10_content()),
            Event::CData(text) => current.text.push_str(&text.xml10_content()),
            Event::GeneralRef(entity) => match entity.resolve_char_ref()? {
                Some(character) => current.text.push(character),
                None => {
                    let name = entity.xml10_content();
                    let known = resolve_xml_entity(&name);
                    current.text.push_str(
                        known.ok_or_else(|| msg!("xml.unknown_entity", name = excerpt(&name)))?,
                    );
                }
            },
            Event::Eof if !parents.is_empty() => return Err(msg!("xml.truncated").into()),
            Event::Eof if current.entries.is_empty() => return Err(msg!("xml.no_element").into()),
            Event::Eof => return Ok(current.close()),
            _ => {}
        }
    }
}

impl Node for Stringify {
    type Output = Text;

    fn about() -> About {
        About::new("xml.stringify", "Data to XML text", "数据转 XML 文本")
            .description("Writes data as XML text. Names that start with @ become attributes.", "把数据写成 XML 文本，以 @ 开头的键成为属性。")
            .keywords("write xml, json to xml, serialize, markup", "序列化, 生成, 导出, 标记")
            .example(
                ("write it as XML", "写成 XML"),
                json!({ "data": { "pet": { "@id": 7, "#text": "Rex" } } }),
                json!({ "text": "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<pet id=\"7\">Rex</pet>\n" }),
            )
            .example(
                ("as XML, inside trees", "转成 XML，根元素叫 trees"),
                json!({ "data": ["oak"], "root": "trees" }),
                json!({ "text": "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<trees>\n  <item>oak</item>\n</trees>\n" }),
            )
    }

    fn run(self, _: &Context) -> Result<Text, Fault> {
        let only = match &self.data {
            Value::Record(record) if record.len() == 1 => record.first(),
            _ => None,
        };
        let (root, data) = match (&self.root, only) {
            (None, Some((name, data))) if !matches!(data, Value::List(_)) => (name.as_str(), data),
            (root, _) => (root.as_deref().unwrap_or("root"), &self.data),
        };
        let mut writer = Writer::new_with_indent(Vec::new(), b' ', 2);
        let declared = writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)));
        declared
            .and_then(|()| write(&mut writer, root, data))
            .map_err(|error| fault!("xml.unwritable", cause = Label::of_error(&error)))?;
        Ok(Text { text: String::from_utf8_lossy(&writer.into_inner()).into_owned() + "\n" })
    }
}

fn write(writer: &mut Writer<Vec<u8>>, name: &str, value: &Value) -> io::Result<()> {
    let mut tag = BytesStart::new(checked_name(name)?);
    let (mut children, mut text) = (Vec::new(), String::new());
    match value {
        Value::Record(record) => {
            for (name, value) in record.iter() {
                match (name.strip_prefix('@'), value) {
                    (Some(name), _) => {
                        tag.push_attribute((checked_name(name)?, &*checked_text(value)?))
                    }
                    _ if name == TEXT => text = checked_text(value)?,
                    (_, Value::List(items)) => {
                        children.extend(items.iter().map(|item| (&**name, item)))
                    }
                    _ => children.push((name, value)),
                }
            }
        }
        Value::List(items) => children.extend(items.iter().map(|item| ("item", item))),
        _ => text = checked_text(value)?,
    }
    if children.is_empty() && text.is_empty() {
        return writer.write_event(Event::Empty(tag));
    }
    writer.write_event(Event::Start(tag.borrow()))?;
    if !text.is_empty() {
        writer.write_event(Event::Text(BytesText::new(&text)))?;
    }
    children.into_iter().try_for_each(|(name, child)| write(writer, name, child))?;
    writer.write_event(Event::End(tag.to_end()))
}

fn checked_name(name: &str) -> io::Result<&str> {
    let refused = || io::Error::other(msg!("xml.bad_name", name = excerpt(name)));
    NAME.is_match(name).then_some(name).ok_or_else(refused)
}

fn checked_text(value: &Value) -> io::Result<String> {
    let text = text_of(value.plain());
    match text.chars().find(|&c| c < ' ' && !matches!(c, '\t' | '\n' | '\r')) {
        Some(control) => {
            Err(io::Error::other(msg!("xml.control_character", character = format!("{control:?}"))))
        }
        None => Ok(text),
    }
}
