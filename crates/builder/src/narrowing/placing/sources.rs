//! Which files the first step gets, and which a loop goes over.

use serde_json::{Map, Value as Json, json};
use tenon_workflow::{Field, Shape, Type};

use super::{Placer, Slot};
use crate::narrowing::kind::Kind;
use crate::narrowing::pattern::pattern;
use crate::narrowing::phrasebook::{Operation, Role, phrasebook};
use crate::narrowing::values::{Draft, Reading, Sheet};

const LISTER: &str = "file.list";

impl Placer<'_> {
    /// `only` with what the words say of which files to take.
    pub fn listing(&self, only: Map<String, Json>, slots: &[Slot]) -> Map<String, Json> {
        let (chore, operation) = (self.chore, phrasebook().known("list file"));
        let Some(form) = self.catalog.form(LISTER) else { return only };
        let mut reading = Reading::new(operation, form, vec![Draft::new(LISTER, only.into())]);
        let is_for_content = |clause: &usize| {
            let owners =
                slots.iter().filter(|it| it.clauses.contains(clause)).filter_map(|it| it.operation);
            owners.clone().any(|it| {
                it.is_asked_for() && matches!(it.takes, Kind::Table | Kind::Text | Kind::List)
            }) || chore.clauses[*clause].case.is_some()
        };
        for message in self.news {
            let said = chore.said(message.clauses().filter(|it| !is_for_content(it)));
            reading.read(&said, &Sheet::default());
            message.spend(said.spent());
        }
        let mut only = reading.drafts.remove(0).arguments;
        let first = slots.iter().filter_map(|it| it.operation).find(|it| it.role != Role::Probe);
        let (kind, opens) = (
            chore.source_kind(),
            first.is_some_and(|it| {
                let measures_content = it.gives == Some(Kind::Record)
                    && slots[0].drafts.iter().any(|draft| draft.node != it.node);
                it.takes != Kind::File || measures_content || it.name() == "encoding"
            }),
        );
        let tests_content = chore.cases.iter().any(|it| {
            it.test.as_ref().is_some_and(|it| {
                it.expression.contains("image.") || it.expression.contains("pdf.")
            })
        });
        if !only.contains_key("pattern") && !only.contains_key("kind") {
            let usual = chore.folder().and_then(|it| {
                it.sighting.extensions.iter().find(|it| Kind::of_extension(it) == kind)
            });
            match (first.and_then(|it| it.lists.as_deref()), kind) {
                (Some(extension), _) => only.insert("pattern".into(), extension.into()),
                _ if !opens && !tests_content => None,
                (_, Kind::Image | Kind::Table | Kind::Pdf) => {
                    only.insert("kind".into(), format!("{kind:?}").to_lowercase().into())
                }
                (_, Kind::File) => None,
                _ => only.insert(
                    "pattern".into(),
                    usual.map_or(kind.extension(), String::as_str).into(),
                ),
            };
        }
        if !chore.cases.is_empty() && !tests_content && !opens {
            only.retain(|input, _| input != "kind");
        }
        only
    }

    /// What the loop that begins at `first` goes over.
    pub fn items(&self, slots: &[Slot], first: usize) -> Option<Json> {
        match (first.checked_sub(1).map(|it| &slots[it]), &self.chore.sources[..]) {
            (Some(before), _) if before.role() == Some(Role::Splitter) => {
                Some(json!({ "expression": before.output().0 }))
            }
            (_, [folder, ..]) if folder.is_folder => Some(json!(folder.path)),
            (_, []) => None,
            _ => Some(json!(self.chore.sources_in_order())),
        }
    }

    pub fn give_sources(&self, slots: &mut [Slot]) {
        let chore = self.chore;
        let only = self.listing(
            slots
                .iter()
                .flat_map(|it| &it.drafts)
                .find(|it| it.node == LISTER)
                .map(|it| it.arguments.clone())
                .unwrap_or_default(),
            slots,
        );
        let (mut is_first, is_listed) = (true, chore.folder().is_none() && chore.sources.len() > 1);
        let has = |name| slots.iter().any(|it| it.operation.is_some_and(|it| it.name() == name));
        let (is_listed, is_by_sheet) = (is_listed || has("listed files"), has("each sheet"));
        for slot in slots.iter_mut() {
            let (Some(operation), Some(subject)) = (slot.operation, slot.form.subject()) else {
                continue;
            };
            self.give_other(slot, operation);
            if operation.name() == "attach" {
                self.attach(slot);
            }
            let takes_files = operation.takes == Kind::File
                && operation.role != Role::Probe
                && operation.gives != Some(Kind::Record);
            is_first &= !operation.has_own_sources;
            if operation.role == Role::Probe
                || operation.has_own_sources
                || operation.name() == "write words"
                || !(takes_files || operation.role == Role::Reader || std::mem::take(&mut is_first))
                || operation.gives == Some(Kind::Record)
            {
                continue;
            }
            is_first = false;
            let (input, takes_many) =
                (subject.name.as_str(), matches!(subject.shape, Shape::List { .. }));
            let is_whole =
                only.keys().all(|it| ["recursive", "exclude", "folder"].contains(&&**it));
            match &chore.sources[..] {
                [workbook] if slot.is_in_loop && is_by_sheet => {
                    slot.main().set(input, workbook.path.as_str());
                    slot.main().set("sheet", json!({ "expression": "item" }));
                }
                _ if slot.is_in_loop && takes_many => {
                    slot.main().set(input, json!({ "expression": "[item]" }))
                }
                _ if slot.is_in_loop && is_listed => {
                    slot.main().set(input, json!({ "expression": "item" }))
                }
                _ if slot.is_in_loop => drop(slot.main().arguments.remove(input)),
                [] if operation.takes != Kind::Nothing => {
                    chore.url.iter().for_each(|url| slot.main().set(input, url.as_str()))
                }
                [] => {}
                [folder, ..]
                    if folder.is_folder
                        && takes_many
                        && !(operation.name() == "zip" && is_whole) =>
                {
                    slot.drafts.retain(|it| it.node != LISTER);
                    slot.drafts.insert(0, Draft::new(LISTER, only.clone().into()));
                    slot.drafts[0].set("folder", folder.path.as_str());
                    slot.main().arguments.remove(input);
                }
                _ if takes_many => slot.main().set(input, chore.sources_in_order()),
                [first, ..] => slot.main().set(input, first.path.as_str()),
            }
        }
        // A join has chosen which of its two tables is the main one.
        if let [reader, join, ..] = slots
            && let Some(main) =
                join.main().arguments.remove("table").filter(|_| join.form.id == "table.join")
        {
            reader.main().set("path", main);
        }
    }

    /// Joins the loop's PDF and the second source.
    fn attach(&self, slot: &mut Slot) {
        let Some(other) = self.chore.sources.get(1) else { return };
        let mut both = [0, 1].map(|place| format!("{}.pdf", slot.step_id(place)));
        if self.chore.whole().has(pattern!("<in_front>")) {
            both.reverse();
        }
        let both = json!({ "expression": format!("[{}]", both.join(", ")) });
        slot.drafts = vec![
            Draft::new("pdf.read", Json::Null),
            Draft::new("pdf.read", json!({ "path": other.path })),
            Draft::new(&slot.form.id, json!({ "pdfs": both })),
        ];
    }

    fn give_other(&self, slot: &mut Slot, operation: &Operation) {
        let (Some(input), Some(other)) = (&operation.with_other, self.chore.sources.get(1)) else {
            return;
        };
        let reads = |it: &&Operation| it.role == Role::Reader && it.takes.accepts(other.kind());
        match (
            slot.form.input(input).map(Field::ty),
            phrasebook().all().find(reads).and_then(|it| self.catalog.form(&it.node)),
        ) {
            (Some(Type::Text | Type::Json), Some(reader)) => {
                slot.drafts.retain(|it| it.node != reader.id);
                slot.drafts.insert(
                    0,
                    Draft::new(&reader.id, json!({ &reader.inputs[0].name: other.path })),
                );
                let read = format!("{}.{}", slot.id, reader.outputs[0].name);
                slot.main().set(input, json!({ "expression": read }));
            }
            _ if slot.main().arguments.contains_key(input) => {}
            _ => slot.main().set(input, other.path.as_str()),
        }
    }
}
