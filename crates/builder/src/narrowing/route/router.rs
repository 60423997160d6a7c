//! Follows the content from its source to its target, and adds the steps that change its kind.

use super::Wanted;
use crate::literals::extension;
use crate::narrowing::Chore;
use crate::narrowing::chore::Place;
use crate::narrowing::conversions::{reaches, way};
use crate::narrowing::kind::Kind;
use crate::narrowing::naming::Part;
use crate::narrowing::pattern::pattern;
use crate::narrowing::phrasebook::{Operation, Role, phrasebook};

#[derive(Clone)]
pub(super) struct Router<'c> {
    pub chore: &'c Chore,
    pub steps: Vec<Wanted>,
    pub kind: Kind,
    /// Whether the content has been read.
    is_open: bool,
    is_many: bool,
    pub is_placed: bool,
    pub case: Option<usize>,
}

impl<'c> Router<'c> {
    pub fn new(chore: &'c Chore, is_many: bool) -> Self {
        let (steps, kind) = (Vec::new(), chore.source_kind());
        Self { chore, steps, kind, is_open: false, is_many, is_placed: false, case: None }
    }

    fn unasked(&self, operation: &'static Operation, place: Option<&Place>) -> Wanted {
        Wanted::unasked(operation, place, self.chore, self.case)
    }

    pub fn push(&mut self, wanted: Wanted) {
        let operation = wanted.operation;
        self.kind = operation.gives.unwrap_or(self.kind);
        self.is_open |= operation.takes != Kind::File || operation.gives.is_some();
        self.is_placed = matches!(operation.role, Role::Placer | Role::Writer);
        self.is_many = match operation.role {
            Role::Splitter => true,
            role => self.is_many && role != Role::Combiner && !operation.gathers,
        };
        self.steps.push(wanted);
    }

    pub fn apply(&mut self, wanted: Wanted) -> Option<()> {
        let Operation { takes, role, .. } = *wanted.operation;
        match takes {
            _ if self.is_placed => return None,
            Kind::File
                if self.is_open
                    && self.steps.iter().any(|it| {
                        it.operation.is_asked_for() && it.operation.takes != Kind::File
                    }) =>
            {
                return None;
            }
            Kind::File | Kind::Nothing => {}
            // It reads its files itself.
            Kind::Image | Kind::Table | Kind::Pdf
                if role == Role::Combiner && self.kind == takes => {}
            _ => self.turn_into(takes)?,
        }
        self.push(wanted);
        Some(())
    }

    pub fn turn_into(&mut self, wanted: Kind) -> Option<()> {
        let source = self.chore.sources.first();
        let is_json_table = !self.is_open && self.kind == Kind::Json && wanted == Kind::Table;
        if is_json_table && !self.chore.columns.is_empty() {
            self.kind = Kind::Table;
        }
        let is_web_page = self.chore.url.as_ref().is_some_and(|url| {
            match extension(url.split('?').next().unwrap_or(url)).map(Kind::of_extension) {
                Some(Kind::Json) => false,
                Some(kind) if kind != Kind::File => true,
                _ => {
                    !url.contains("api")
                        && !self.chore.whole().has(pattern!("<key>|api|json|.*接口"))
                }
            }
        });
        if self.chore.url.as_ref().is_some_and(|it| it.ends_with(".csv")) && wanted == Kind::Table {
            return None;
        }
        let may_use =
            |it: &Operation| it.takes != Kind::Url || (it.gives == Some(Kind::Html)) == is_web_page;
        let mut way = way(self.kind, wanted, &may_use)?;
        let is_combined = way.first().is_some_and(|it| it.role == Role::Combiner);
        if !self.is_open && !is_combined && way.first().is_none_or(|it| it.role != Role::Reader) {
            let reads = |it: &&Operation| {
                it.role == Role::Reader && it.gives.is_none() && it.takes.accepts(self.kind)
            };
            way.insert(0, phrasebook().all().find(reads)?);
        }
        for operation in way {
            let place = if operation.role == Role::Reader {
                source
            } else {
                self.chore.target(self.case).or(source)
            };
            self.push(self.unasked(operation, place));
        }
        Some(())
    }

    pub fn fill_template(&mut self, target: Option<&Place>) -> Option<()> {
        let template = self.chore.sources.get(1)?;
        let verb = if template.kind() == Kind::Word { "fill word" } else { "fill text" };
        self.turn_into(Kind::Table)?;
        self.push(self.unasked(phrasebook().known("rows table"), self.chore.sources.first()));
        self.push(self.unasked(phrasebook().known(verb), Some(template)));
        let is_named_by_row = self
            .chore
            .naming
            .as_ref()?
            .parts
            .iter()
            .any(|it| matches!(it, Part::Column(_) | Part::Number { .. }));
        (is_named_by_row && target.is_none_or(|it| it.is_folder)).then_some(())
    }

    pub fn finish(&mut self, target: Option<&Place>) -> Option<()> {
        let chore = self.chore;
        if self.is_placed {
            return Some(());
        }
        let wanted = chore.target_kind();
        if let Some(url) = chore.url.as_ref().filter(|_| self.kind == Kind::Url) {
            let is_same = extension(url.split('?').next().unwrap_or(url))
                .map(Kind::of_extension)
                .is_none_or(|it| wanted.is_none_or(|wanted| it == wanted || !reaches(it, wanted)));
            if is_same && wanted != Some(Kind::Table) || url.ends_with(".csv") {
                self.push(self.unasked(phrasebook().known("download http"), target));
                return Some(());
            }
        }
        let is_in_place = chore.is_in_place() || chore.naming.is_some();
        if target.is_none() && wanted.is_none() && !is_in_place {
            // An image, a table or a PDF is saved beside its source. Anything else is shown.
            return (!self.steps.is_empty()).then_some(());
        }
        let usual =
            if self.kind == Kind::List || self.kind == Kind::Word { Kind::Text } else { self.kind };
        let wanted = match wanted.unwrap_or(usual) {
            Kind::Json if self.kind == Kind::Table => Kind::Table,
            Kind::Json if self.is_open && self.kind == Kind::Text => Kind::Text,
            // Text can be written under any of these endings.
            kind if kind.is_text() && self.kind == Kind::Text && kind != Kind::Html => Kind::Text,
            kind => kind,
        };
        self.turn_into(wanted)?;
        if self.kind == Kind::Html && chore.target_kind() == Some(Kind::Text) {
            self.push(self.unasked(phrasebook().known("to_text html"), target));
        }
        if self.is_many && target.is_some_and(|it| !it.is_folder) {
            return None;
        }
        let writer =
            phrasebook().all().find(|it| it.role == Role::Writer && it.takes.accepts(self.kind))?;
        self.push(self.unasked(writer, target));
        Some(())
    }
}
