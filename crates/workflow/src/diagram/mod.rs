//! A workflow as people see it: boxes with words on them. The window and the terminal draw this.

mod describe;
mod layout;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use self::layout::Spacing;
use crate::tree::END;
use crate::{Label, Origin, START};

/// One box, with the boxes inside it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Figure {
    pub id: String,
    pub kind: FigureKind,
    pub title: Label,
    /// The node's id, for a step.
    pub node: Option<String>,
    pub origin: Option<Origin>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub disabled: bool,
    pub chips: Vec<Chip>,
    pub children: Vec<Figure>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum FigureKind {
    Start,
    End,
    Step,
    /// A placeholder for an action whose node isn't chosen yet.
    Slot,
    ForEach,
    While,
    If,
    Parallel,
    Try,
    Branch,
}

impl FigureKind {
    /// Whether its children are branches, side by side.
    pub fn forks(self) -> bool {
        matches!(self, Self::If | Self::Parallel | Self::Try)
    }
}

/// A setting of a step, as a name and a value to display.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Chip {
    pub name: Label,
    pub value: Label,
    pub source: ChipSource,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ChipSource {
    /// The request gave this value.
    Given,
    Default,
    /// The user gives it with each run.
    Input,
    /// It comes from an earlier step.
    Linked,
}

/// Figures with their places. A container comes before what it holds.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, TS)]
pub struct Diagram {
    pub boxes: Vec<Placed>,
    pub links: Vec<Link>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct Placed {
    /// Without its children, which are boxes of their own.
    pub figure: Figure,
    pub parent: Option<String>,
    /// From the parent's top left corner.
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

/// `to` runs after `from`, in the same container.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct Link {
    pub from: String,
    pub to: String,
}

impl Figure {
    pub fn new(id: impl Into<String>, kind: FigureKind, title: Label) -> Self {
        let (id, chips, children) = (id.into(), Vec::new(), Vec::new());
        Self { id, kind, title, node: None, origin: None, disabled: false, chips, children }
    }

    pub fn start() -> Self {
        Self::new(START, FigureKind::Start, Label::new("Start", "开始"))
    }

    pub fn end() -> Self {
        Self::new(END, FigureKind::End, Label::new("End", "结束"))
    }

    pub fn for_each(id: &str, body: Vec<Figure>) -> Self {
        Self {
            children: body,
            ..Self::new(id, FigureKind::ForEach, Label::new("For each", "逐个处理"))
        }
    }

    /// An if-block, from each branch's condition in words and its steps.
    pub fn branches(id: &str, branches: Vec<(Option<String>, Vec<Figure>)>) -> Self {
        let spaced = |words: String| Label::new(&words, format!(" {words}"));
        Self::decision(id, branches.into_iter().map(|(words, steps)| (words.map(spaced), steps)))
    }

    fn decision(id: &str, branches: impl Iterator<Item = (Option<Label>, Vec<Figure>)>) -> Self {
        let titled = branches.map(|(condition, steps)| match condition {
            Some(Label { en, zh }) => (Label::new(format!("If {en}"), format!("如果{zh}")), steps),
            None => (Label::new("Otherwise", "否则"), steps),
        });
        Self::new(id, FigureKind::If, Label::new("Decide", "条件判断")).forking(titled)
    }

    pub fn repeat(id: &str, body: Vec<Figure>) -> Self {
        Self {
            children: body,
            ..Self::new(id, FigureKind::While, Label::new("Repeat", "重复执行"))
        }
    }

    pub fn lanes(id: &str, lanes: impl IntoIterator<Item = Vec<Figure>>) -> Self {
        let titles = (1..).map(|n| Label::new(format!("Lane {n}"), format!("第 {n} 路")));
        Self::new(id, FigureKind::Parallel, Label::new("At the same time", "同时执行"))
            .forking(titles.zip(lanes))
    }

    pub fn attempt(id: &str, body: Vec<Figure>, catch: Vec<Figure>) -> Self {
        Self::new(id, FigureKind::Try, Label::new("Try", "尝试")).forking([
            (Label::new("First", "先执行"), body),
            (Label::new("If that fails", "如果失败"), catch),
        ])
    }

    /// This figure with a branch for each title and its steps.
    fn forking(self, branches: impl IntoIterator<Item = (Label, Vec<Figure>)>) -> Self {
        let branch = |(place, (title, children))| Self {
            children,
            ..Self::new(branch_id(&self.id, place), FigureKind::Branch, title)
        };
        Self { children: branches.into_iter().enumerate().map(branch).collect(), ..self }
    }
}

/// The id of a branch's figure. It contains a dot, so it can't equal a step's id.
pub fn branch_id(block: &str, place: usize) -> String {
    format!("{block}.{}", place + 1)
}
