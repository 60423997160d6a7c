//! A DOM for the small XML parts. It preserves everything that isn't explicitly changed.

use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

use quick_xml::Reader;
use quick_xml::escape::{partial_escape, unescape};
use quick_xml::events::{BytesStart, Event};
use tenon_messages::msg;

use crate::error::{Result, damaged};

pub const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n";

pub const SPREADSHEET: &str = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";

/// Far above what Excel writes, and low enough for the tree to be walked by recursion.
const MAX_DEPTH: usize = 100;

/// Elements are found by their name without its prefix.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Element {
    qualified_name: String,
    attributes: Vec<(String, String)>,
    nodes: Vec<Node>,
}

#[derive(Debug, Clone, PartialEq)]
enum Node {
    Element(Element),
    Text(String),
}

impl Element {
    pub fn parse(xml: &str) -> Result<Self> {
        let mut reader = Reader::from_str(xml);
        reader.config_mut().expand_empty_elements = true;
        let mut open: Vec<Self> = Vec::new();
        loop {
            let text = match reader.read_event()? {
                Event::Start(_) if open.len() == MAX_DEPTH => {
                    return Err(damaged(msg!("workbook.part_too_deep")));
                }
                Event::Start(tag) => {
                    open.push(Self::from_tag(&tag)?);
                    continue;
                }
                Event::End(_) => {
                    let closed =
                        open.pop().ok_or_else(|| damaged(msg!("workbook.stray_end_tag")))?;
                    match open.last_mut() {
                        Some(parent) => parent.push(closed),
                        None => return Ok(closed),
                    }
                    continue;
                }
                Event::Text(text) => text.xml10_content().into_owned(),
                Event::CData(text) => text.xml10_content().into_owned(),
                Event::GeneralRef(name) => {
                    unescape(&format!("&{};", &*name)).map_err(damaged)?.into_owned()
                }
                Event::Eof => return Err(damaged(msg!("workbook.part_truncated"))),
                _ => continue,
            };
            if let Some(parent) = open.last_mut() {
                parent.nodes.push(Node::Text(text));
            }
        }
    }

    fn from_tag(tag: &BytesStart) -> Result<Self> {
        let qualified_name = tag.name().into_inner().to_owned();
        let mut element = Self { qualified_name, ..Self::default() };
        for attribute in tag.attributes() {
            let attribute = attribute.map_err(damaged)?;
            let value = unescape(&attribute.value).map_err(damaged)?.into_owned();
            element.attributes.push((attribute.key.into_inner().to_owned(), value));
        }
        Ok(element)
    }

    /// A new element in the same namespace as this one.
    pub fn make(&self, name: &str) -> Self {
        Self { qualified_name: format!("{}{name}", self.prefix()), ..Self::default() }
    }

    pub fn name(&self) -> &str {
        &self.qualified_name[self.prefix().len()..]
    }

    pub fn rename(&mut self, name: &str) {
        self.qualified_name = format!("{}{name}", self.prefix());
    }

    /// The namespace prefix, with its colon.
    pub fn prefix(&self) -> &str {
        &self.qualified_name[..self.qualified_name.find(':').map_or(0, |colon| colon + 1)]
    }

    /// Puts it and all below it in the namespace that has this prefix.
    pub fn set_prefix(&mut self, prefix: &str) {
        self.walk(&mut |element| element.qualified_name = format!("{prefix}{}", element.name()));
    }

    /// The name of the attribute `r:id` below this root. Its namespace is declared if need be.
    pub fn relationship_key(&mut self) -> String {
        let is_declaration = |it: &&(String, String)| it.1.ends_with("/relationships");
        let declared = self.attributes.iter().find(is_declaration);
        if let Some(prefix) = declared.and_then(|(key, _)| key.strip_prefix("xmlns:")) {
            return format!("{prefix}:id");
        }
        self.set("xmlns:r", crate::package::RELATIONSHIPS);
        "r:id".to_owned()
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.attributes.iter().find(|(known, _)| known == key).map(|(_, value)| value.as_str())
    }

    pub fn number<T: FromStr>(&self, key: &str) -> Option<T> {
        self.get(key)?.parse().ok()
    }

    pub fn is_on(&self, key: &str) -> bool {
        matches!(self.get(key), Some("1" | "true"))
    }

    /// Its `r:id`, under any prefix.
    pub fn relationship_id(&self) -> Option<&str> {
        let found = self.attributes.iter().find(|(key, _)| key.ends_with(":id"));
        found.map(|(_, value)| value.as_str())
    }

    pub fn set(&mut self, key: &str, value: impl Display) {
        match self.attributes.iter_mut().find(|(known, _)| known == key) {
            Some((_, old)) => *old = value.to_string(),
            None => self.attributes.push((key.to_owned(), value.to_string())),
        }
    }

    pub fn with(mut self, key: &str, value: impl Display) -> Self {
        self.set(key, value);
        self
    }

    pub fn unset(&mut self, key: &str) {
        self.attributes.retain(|(known, _)| known != key);
    }

    pub fn text(&self) -> String {
        let texts = self.nodes.iter().filter_map(|node| match node {
            Node::Text(text) => Some(text.as_str()),
            Node::Element(_) => None,
        });
        texts.collect()
    }

    pub fn set_text(&mut self, text: &str) {
        if self.text() != text {
            self.nodes = vec![Node::Text(text.to_owned())];
        }
    }

    pub fn children(&self) -> impl Iterator<Item = &Self> {
        self.nodes.iter().filter_map(|node| match node {
            Node::Element(child) => Some(child),
            Node::Text(_) => None,
        })
    }

    pub fn children_mut(&mut self) -> impl Iterator<Item = &mut Self> {
        self.nodes.iter_mut().filter_map(|node| match node {
            Node::Element(child) => Some(child),
            Node::Text(_) => None,
        })
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children().find(|child| child.name() == name)
    }

    pub fn child_mut(&mut self, name: &str) -> Option<&mut Self> {
        self.children_mut().find(|child| child.name() == name)
    }

    /// The children of the child `list`, if there is one.
    pub fn items(&self, list: &str) -> impl Iterator<Item = &Self> + use<'_> {
        self.child(list).into_iter().flat_map(Self::children)
    }

    pub fn items_mut(&mut self, list: &str) -> impl Iterator<Item = &mut Self> + use<'_> {
        self.child_mut(list).into_iter().flat_map(Self::children_mut)
    }

    /// Keeps some children of the child `list`, which goes too if none is left.
    pub fn retain_items(&mut self, list: &str, mut keep: impl FnMut(&mut Self) -> bool) {
        self.retain(|child| {
            if child.name() != list || child.children().next().is_none() {
                return true;
            }
            child.retain(&mut keep);
            child.children().next().is_some()
        });
    }

    /// The child `name`. If it is missing, it is inserted before the first of the `later` elements,
    /// to keep the schema's order.
    pub fn ensure(&mut self, name: &str, later: &[&str]) -> &mut Self {
        if self.child(name).is_none() {
            let is_later =
                |node: &Node| matches!(node, Node::Element(e) if later.contains(&e.name()));
            let place = self.nodes.iter().position(is_later).unwrap_or(self.nodes.len());
            self.nodes.insert(place, Node::Element(self.make(name)));
        }
        self.child_mut(name).expect("it is there by now")
    }

    pub fn push(&mut self, child: Self) {
        self.nodes.push(Node::Element(child));
    }

    pub fn holding(mut self, child: Self) -> Self {
        self.push(child);
        self
    }

    pub fn set_children(&mut self, children: impl IntoIterator<Item = Self>) {
        self.nodes = children.into_iter().map(Node::Element).collect();
        self.recount();
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&mut Self) -> bool) {
        let before = self.nodes.len();
        self.nodes.retain_mut(|node| match node {
            Node::Element(child) => keep(child),
            Node::Text(_) => true,
        });
        if self.nodes.len() != before {
            self.recount();
        }
    }

    /// As [`Element::retain`] at every depth. A list that loses its last item goes too, since the
    /// schema allows no empty one.
    pub fn retain_deep(&mut self, keep: &mut impl FnMut(&mut Self) -> bool) {
        self.retain(|child| {
            if !keep(child) {
                return false;
            }
            let had_children = child.children().next().is_some();
            child.retain_deep(keep);
            !had_children || child.children().next().is_some()
        });
    }

    pub fn recount(&mut self) {
        if self.get("count").is_some() {
            self.set("count", self.children().count());
        }
    }

    /// Visits this element and all below it.
    pub fn walk(&mut self, visit: &mut impl FnMut(&mut Self)) {
        visit(self);
        self.children_mut().for_each(|child| child.walk(visit));
    }
}

impl Display for Element {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "<{}", self.qualified_name)?;
        for (key, value) in &self.attributes {
            let value = escape(value).replace('"', "&quot;");
            write!(out, " {key}=\"{}\"", value.replace('\n', "&#10;").replace('\t', "&#9;"))?;
        }
        if self.nodes.is_empty() {
            return out.write_str("/>");
        }
        out.write_str(">")?;
        for node in &self.nodes {
            match node {
                Node::Element(child) => child.fmt(out)?,
                Node::Text(text) => out.write_str(&escape(text))?,
            }
        }
        write!(out, "</{}>", self.qualified_name)
    }
}

fn escape(text: &str) -> String {
    partial_escape(text).replace('\r', "&#13;")
}
