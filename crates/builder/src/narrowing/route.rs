//! Puts the chosen operations in order, with the reading, converting and saving that they need.

use std::collections::BTreeSet;

use super::Chore;
use super::candidates::have_the_same_columns;
use super::chore::Place;
use super::conversions::{reaches, way};
use super::kind::Kind;
use super::naming::Part;
use super::pattern::pattern;
use super::phrasebook::{Operation, Role, phrasebook};
use crate::literals::extension;

/// An operation, with the clauses that ask for it and their branch.
#[derive(Debug, Clone)]
pub(crate) struct Wanted {
    pub operation: &'static Operation,
    pub clauses: BTreeSet<usize>,
    pub case: Option<usize>,
}

#[derive(Clone)]
struct Router<'c> {
    chore: &'c Chore,
    steps: Vec<Wanted>,
    kind: Kind,
    /// Whether the content has been read.
    is_open: bool,
    is_many: bool,
    is_placed: bool,
    case: Option<usize>,
}

/// `None` if no steps lead from the sources to the targets.
pub(crate) fn route(chore: &Chore, mut wanted: Vec<Wanted>) -> Option<Vec<Wanted>> {
    wanted.sort_by_key(|it| (it.operation.rank, said_at(it, chore)));
    let has_placeholder = chore.targets.iter().any(|it| it.path.contains(['<', '{']));
    if has_placeholder || (chore.url.is_some() && !chore.sources.is_empty()) {
        return None;
    }
    let kind = chore.source_kind();
    let is_put_together =
        |it: &Wanted| it.operation.role == Role::Combiner || it.operation.with_other.is_some();
    // Tables with other columns don't stack: one says more of the other's rows.
    if let ([_, second], false) = (&chore.sources[..], wanted.iter().any(is_put_together))
        && (kind, second.kind()) == (Kind::Table, Kind::Table)
        && chore.target_kind() == Some(Kind::Table)
        && !chore.columns.is_empty()
        && !have_the_same_columns(chore)
    {
        let clauses = chore.naming(&second.path).into_iter().collect();
        wanted
            .insert(0, Wanted { operation: phrasebook().known("join table"), clauses, case: None });
    }
    let has_template =
        kind == Kind::Table && chore.sources.get(1).is_some_and(|it| it.kind() != Kind::Table);
    let takes_other = has_template || wanted.iter().any(|it| it.operation.with_other.is_some());
    let is_many = chore.folder().is_some() || (chore.sources.len() > 1 && !takes_other);
    let mut router = Router {
        chore,
        steps: Vec::new(),
        kind,
        is_open: false,
        is_many,
        is_placed: false,
        case: None,
    };
    let (common, in_cases): (Vec<_>, Vec<_>) = wanted.into_iter().partition(|it| it.case.is_none());
    if !chore.cases.is_empty() {
        return router.branch(common, &in_cases).map(|()| router.steps);
    }
    let target = chore.targets.first();
    let mut common = common;
    if common.iter().all(|it| it.operation.role != Role::Placer) {
        let unpacks = kind == Kind::Zip && target.is_some_and(|it| it.is_folder);
        let verb = if chore.target_kind() == Some(Kind::Zip) {
            Some("create zip")
        } else {
            unpacks.then_some("extract zip")
        };
        common.extend(verb.map(|verb| router.unasked(phrasebook().known(verb), target)));
    }
    let makes_one = router.is_many && target.is_some_and(|it| !it.is_folder);
    let gathers =
        common.iter().any(|it| it.operation.role == Role::Combiner || it.operation.gathers);
    let is_per_file = |it: &Wanted| {
        chore.said(it.clauses.clone()).has(pattern!("(of|from) (each|every)|.*每[个份本]"))
    };
    // "Page 3" of one of several files is not page 3 of them all.
    if kind == Kind::Pdf
        && chore.sources.len() > 1
        && common.iter().any(|it| it.operation.name() == "pick pages" && !is_per_file(it))
    {
        return None;
    }
    let lists_files = chore.whole().has(pattern!(
        "list~ (of )?(every|each|all|the) files?|file ?name.* (size|bytes)|.*文件名.*(大小|字节)"
    ));
    if makes_one
        && chore.target_kind() == Some(Kind::Table)
        && (lists_files || !matches!(kind, Kind::Table | Kind::Json))
    {
        if chore
            .whole()
            .has(pattern!("(<sum>|<count>) … (per|by) [a-z]+|.*按[^,]*(汇总|统计|合计)"))
        {
            return None;
        }
        let words: BTreeSet<_> = chore.whole().clauses().collect();
        common = ["measure file", "tabulate facts"]
            .map(|verb| Wanted {
                operation: phrasebook().known(verb),
                clauses: words.clone(),
                case: None,
            })
            .into();
    } else if makes_one && !gathers && kind != Kind::Image {
        let kind = if kind.is_text() || kind == Kind::Word { Kind::Text } else { kind };
        let combiner =
            phrasebook().all().find(|it| it.role == Role::Combiner && it.takes == kind)?;
        common.insert(0, router.unasked(combiner, target));
    }
    if makes_one && !gathers && (kind, chore.target_kind()) == (Kind::Image, Some(Kind::Image)) {
        common.push(router.unasked(phrasebook().known("stitch image"), target));
    }
    if (kind, chore.target_kind()) == (Kind::Pdf, Some(Kind::Pdf)) {
        common.sort_by_key(|it| {
            (
                !is_per_file(it) || it.operation.role == Role::Combiner,
                it.operation.role != Role::Combiner,
            )
        });
    }
    // An example of the names that there are is no wish to number them.
    let is_numbered = chore
        .naming
        .as_ref()
        .is_some_and(|it| it.parts.iter().any(|it| matches!(it, Part::Number { .. })));
    if is_numbered && common.iter().any(|it| matches!(it.operation.name(), "copy" | "move")) {
        return None;
    }
    // Folders that are named after a part of each file's name, or its date.
    let needs_new_folders = chore.whole().has(pattern!("<own_folder>"))
        && !chore.whole().has(pattern!("<by_type>"))
        && !common.iter().any(|it| matches!(it.operation.name(), "unzip" | "zip"));
    if needs_new_folders && chore.folder().is_some() {
        return None;
    }
    common.into_iter().try_for_each(|it| router.apply(it))?;
    if has_template {
        router.fill_template(target)?;
    }
    router.finish(target)?;
    (chore.targets.len() <= 1).then_some(router.steps)
}

fn said_at(wanted: &Wanted, chore: &Chore) -> Option<(usize, usize)> {
    let said = chore.said(wanted.clauses.iter().copied());
    let hits = wanted.operation.sure.iter().flat_map(|cue| said.hits(cue));
    hits.filter_map(|hit| Some((hit.clauses().next()?, hit.before().len()))).min()
}

impl Router<'_> {
    /// A step that the paths call for. Its words are those that name `place`, or hold its values.
    fn unasked(&self, operation: &'static Operation, place: Option<&Place>) -> Wanted {
        let named = place
            .map(|it| &it.path)
            .or(self.chore.url.as_ref())
            .and_then(|it| self.chore.naming(it));
        let mut clauses = super::candidates::claimed(operation, &self.chore.whole());
        clauses.retain(|it| self.chore.clauses[*it].case == self.case);
        clauses.extend(named.or(clauses.is_empty().then_some(0)));
        Wanted { operation, clauses, case: self.case }
    }

    fn push(&mut self, wanted: Wanted) {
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

    fn apply(&mut self, wanted: Wanted) -> Option<()> {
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

    fn turn_into(&mut self, wanted: Kind) -> Option<()> {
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

    fn fill_template(&mut self, target: Option<&Place>) -> Option<()> {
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

    fn finish(&mut self, target: Option<&Place>) -> Option<()> {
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

    /// What all branches share comes first, and a target that none of them names last.
    fn branch(&mut self, common: Vec<Wanted>, in_cases: &[Wanted]) -> Option<()> {
        let chore = self.chore;
        let (placers, edits): (Vec<_>, Vec<_>) =
            common.into_iter().partition(|it| it.operation.role == Role::Placer);
        let first_case = chore.clauses.iter().position(|it| it.case.is_some());
        let (before, after): (Vec<_>, Vec<_>) =
            edits.into_iter().partition(|it| it.clauses.first().copied() < first_case);
        let probes: Vec<_> =
            chore.cases.iter().filter_map(|it| it.test.as_ref()?.probe.as_ref()).collect();
        // One file is looked at, and another is worked on.
        if chore.sources.len() > 1 && probes.iter().any(|(node, _)| *node != "file.exists") {
            return None;
        }
        if probes.iter().any(|(node, _)| node.starts_with("text.")) {
            let kind = self.kind;
            self.turn_into(Kind::Text)?;
            self.kind = if kind == Kind::Word { Kind::Text } else { kind };
        } else if probes.iter().any(|(node, _)| node.starts_with("json.")) {
            self.turn_into(Kind::Json)?;
        }
        if !probes.is_empty() {
            self.steps.push(Wanted {
                operation: phrasebook().known("check file"),
                clauses: first_case.into_iter().collect(),
                case: None,
            });
        }
        let works_on_content =
            |it: &&Wanted| !matches!(it.operation.takes, Kind::File | Kind::Nothing);
        if let Some(edit) = in_cases.iter().find(works_on_content) {
            self.turn_into(edit.operation.takes)?;
        }
        // What the test looks at itself needs no step before it.
        let is_probed = |it: &Wanted| probes.iter().any(|(node, _)| *node == it.operation.node);
        before.into_iter().filter(|it| !is_probed(it)).try_for_each(|it| self.apply(it))?;

        let (start, mut placer, mut is_all_placed) = (self.clone(), placers.first().cloned(), true);
        for case in 0..chore.cases.len() {
            let mut own = Router { steps: Vec::new(), case: Some(case), ..start.clone() };
            let wanted: Vec<_> =
                in_cases.iter().filter(|it| it.case == Some(case)).cloned().collect();
            // "If so, save it as b.png. Otherwise shrink it first."
            let shared = || match &chore.targets[..] {
                [only] if !wanted.is_empty() && chore.target(None).is_none() => Some(only),
                _ => None,
            };
            let target = chore.target(Some(case)).or_else(shared);
            placer = wanted.iter().find(|it| it.operation.role == Role::Placer).cloned().or(placer);
            // "Move the PDFs to a, and the rest to b."
            if let Some(earlier) = placer.as_ref().filter(|_| wanted.is_empty() && target.is_some())
            {
                own.push(Wanted {
                    clauses: target.and_then(|it| chore.naming(&it.path)).into_iter().collect(),
                    case: Some(case),
                    ..earlier.clone()
                });
            }
            wanted.into_iter().try_for_each(|it| own.apply(it))?;
            if target.is_some() {
                own.finish(target)?;
            }
            is_all_placed &=
                own.is_placed || (own.steps.is_empty() && chore.target(None).is_none());
            self.steps.append(&mut own.steps);
        }
        after.into_iter().try_for_each(|it| self.apply(it))?;
        let has_branch = self.steps.iter().any(|it| it.case.is_some());
        if is_all_placed && chore.target(None).is_none() {
            Some(())
        } else {
            self.finish(chore.target(None))
        }
        .filter(|()| has_branch)
    }
}

impl Chore {
    pub(super) fn is_in_place(&self) -> bool {
        let phrase = pattern!(
            "in[ -]place|overwrit~|(same|in that|in this) file|save it back|replace the original~\
             |.*(覆盖原|原地|就地|直接改|存回|写回|原文件上)"
        );
        // Who changes a setting in a file means that file.
        let edits = pattern!(
            "change|set|update|replace|switch|turn|.*(改成|改为|换成|设为|替换)\
             |(add|append|prepend|insert|put|stick|.*[加补]) … <quote>"
        );
        let is_edited = matches!(self.source_kind(), Kind::Json | Kind::Yaml | Kind::Text)
            && self.folder().is_none()
            && !self.sources.is_empty()
            && self.whole().find(edits).is_some();
        self.targets.is_empty() && (is_edited || self.whole().find(phrase).is_some())
    }
}
