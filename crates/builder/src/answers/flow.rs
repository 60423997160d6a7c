//! A skeleton as an outline: the actions' numbers, indented under their blocks' headers.

use std::collections::HashSet;
use std::iter::Peekable;

use tenon_workflow::MAX_DEPTH;

use super::{one_line, unfenced};
use crate::{Case, Requirement, Skeleton, SkeletonBlock};

/// One line of an outline.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Line {
    pub depth: usize,
    pub kind: LineKind,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum LineKind {
    /// With the action's place in the requirement.
    Action(usize),
    Header {
        keyword: &'static str,
        words: String,
    },
}

pub fn read(answer: &str, wanted: &Requirement) -> Result<Skeleton, String> {
    let lines = unfenced(answer).lines().filter(|line| !line.trim().is_empty());
    let lines = lines.map(|line| (line.len() - line.trim_start().len(), line.trim()));
    let mut reader = Reader { lines: lines.peekable(), wanted };
    Skeleton::new(once_each(reader.blocks(0, 0)?, &mut HashSet::new()), wanted)
}

/// What ends both ways through an if goes after it. Any other action keeps its first place, and a
/// block that is left without one goes.
fn once_each(blocks: Vec<SkeletonBlock>, placed: &mut HashSet<String>) -> Vec<SkeletonBlock> {
    let mut kept = Vec::new();
    for mut block in blocks {
        let mut shared = Vec::new();
        if let SkeletonBlock::If { then, else_if, otherwise, .. } = &mut block {
            while let Some(last) = then.last().cloned().filter(|it| otherwise.last() == Some(it))
                && else_if.iter().all(|case| case.then.last() == Some(&last))
            {
                let cases = else_if.iter_mut().map(|case| &mut case.then);
                cases.chain([&mut *then, &mut *otherwise]).for_each(|body| drop(body.pop()));
                shared.insert(0, last);
            }
        }
        let is_new = match &block {
            SkeletonBlock::Slot { id } => placed.insert(id.clone()),
            _ => true,
        };
        for body in block.bodies_mut() {
            *body = once_each(std::mem::take(body), placed);
        }
        kept.extend((is_new && !block.slots().is_empty()).then_some(block));
        kept.extend(once_each(shared, placed));
    }
    kept
}

struct Reader<'a, L: Iterator> {
    lines: Peekable<L>,
    wanted: &'a Requirement,
}

impl<'a, L: Iterator<Item = (usize, &'a str)>> Reader<'a, L> {
    /// Those that are indented by at least `least`.
    fn blocks(&mut self, least: usize, depth: usize) -> Result<Vec<SkeletonBlock>, String> {
        if depth > MAX_DEPTH {
            return Err("the blocks are nested too deep".to_owned());
        }
        let mut blocks = Vec::new();
        while let Some((indent, line)) = self.lines.next_if(|(indent, _)| *indent >= least) {
            let digits = line.split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default();
            if let Ok(number) = digits.parse::<usize>() {
                let action = self.wanted.actions.get(number.wrapping_sub(1));
                let action = action.ok_or_else(|| format!("there is no action {number}"))?;
                blocks.push(SkeletonBlock::Slot { id: action.id.clone() });
            } else if ["elif", "else", "except", "lane"].iter().any(|it| header(line, it).is_some())
            {
                // It goes on with no block, so what is under it just follows.
                blocks.extend(self.blocks(indent + 1, depth + 1)?);
            } else if line != "pass" {
                blocks.push(self.block(line, indent, depth + 1)?);
            }
        }
        Ok(blocks)
    }

    fn block(&mut self, line: &str, indent: usize, depth: usize) -> Result<SkeletonBlock, String> {
        let id = String::new();
        if let Some(words) = header(line, "parallel") {
            let (inner, mut lanes) = (self.lines.peek().map_or(0, |line| line.0), Vec::new());
            while let Some((_, lane)) = self.clause("lane", inner, depth)? {
                lanes.push(lane);
            }
            return Ok(SkeletonBlock::Parallel { id, words, lanes });
        }
        let body = self.blocks(indent + 1, depth)?;
        if let Some(words) = header(line, "for each") {
            Ok(SkeletonBlock::ForEach { id, words, body })
        } else if let Some(words) = header(line, "while") {
            Ok(SkeletonBlock::While { id, words, body })
        } else if let Some(words) = header(line, "try") {
            let (_, catch) = self.clause("except", indent, depth)?.unwrap_or_default();
            Ok(SkeletonBlock::Try { id, words, body, catch })
        } else if let Some(words) = header(line, "if") {
            let mut else_if = Vec::new();
            while let Some((words, then)) = self.clause("elif", indent, depth)? {
                else_if.push(Case { words, then });
            }
            let (_, otherwise) = self.clause("else", indent, depth)?.unwrap_or_default();
            Ok(SkeletonBlock::If { id, words, then: body, else_if, otherwise })
        } else {
            Err(format!(
                "\"{line}\" is neither an action's number nor a block that can begin there"
            ))
        }
    }

    /// The words and the blocks of the next line, if it is this header at this indent.
    fn clause(
        &mut self,
        keyword: &str,
        indent: usize,
        depth: usize,
    ) -> Result<Option<(String, Vec<SkeletonBlock>)>, String> {
        let next = self.lines.peek().filter(|line| line.0 == indent);
        let Some(words) = next.and_then(|line| header(line.1, keyword)) else { return Ok(None) };
        self.lines.next();
        Ok(Some((words, self.blocks(indent + 1, depth)?)))
    }
}

fn header(line: &str, keyword: &str) -> Option<String> {
    Some(line.strip_prefix(keyword)?.trim_end_matches([':', '：']).trim().to_owned())
}

/// A slot whose action is gone is left out.
pub fn lines(skeleton: &Skeleton, wanted: &Requirement) -> Vec<Line> {
    let mut lines = Vec::new();
    add_lines(&skeleton.blocks, 0, wanted, &mut lines);
    lines
}

fn add_lines(blocks: &[SkeletonBlock], depth: usize, wanted: &Requirement, lines: &mut Vec<Line>) {
    for block in blocks {
        let own = block.words().unwrap_or_default();
        let clauses: Vec<(&'static str, &str, &[SkeletonBlock])> = match block {
            SkeletonBlock::Slot { id } => {
                let place = wanted.actions.iter().position(|action| action.id == *id);
                lines.extend(place.map(|place| Line { depth, kind: LineKind::Action(place) }));
                continue;
            }
            SkeletonBlock::ForEach { body, .. } => vec![("for each", own, body)],
            SkeletonBlock::While { body, .. } => vec![("while", own, body)],
            SkeletonBlock::Try { body, catch, .. } => {
                vec![("try", own, body), ("except", "", catch)]
            }
            SkeletonBlock::If { then, else_if, otherwise, .. } => {
                let cases = else_if.iter().map(|case| ("elif", &*case.words, &*case.then));
                let last = (!otherwise.is_empty()).then_some(("else", "", &**otherwise));
                [("if", own, &**then)].into_iter().chain(cases).chain(last).collect()
            }
            SkeletonBlock::Parallel { lanes, .. } => {
                let kind = LineKind::Header { keyword: "parallel", words: String::new() };
                lines.push(Line { depth, kind });
                lanes.iter().map(|lane| ("lane", "", &**lane)).collect()
            }
        };
        for (keyword, words, body) in clauses {
            let depth = depth + usize::from(keyword == "lane");
            lines.push(Line { depth, kind: LineKind::Header { keyword, words: one_line(words) } });
            add_lines(body, depth + 1, wanted, lines);
        }
    }
}

/// `label` gives the line of the action at a place.
pub fn write(skeleton: &Skeleton, wanted: &Requirement, label: impl Fn(usize) -> String) -> String {
    let line = |Line { depth, kind }| {
        let text = match kind {
            LineKind::Action(place) => label(place),
            LineKind::Header { keyword, words } => {
                format!("{}:", format!("{keyword} {words}").trim())
            }
        };
        "    ".repeat(depth) + &text
    };
    lines(skeleton, wanted).into_iter().map(line).collect::<Vec<_>>().join("\n")
}

pub fn number(place: usize) -> String {
    (place + 1).to_string()
}
