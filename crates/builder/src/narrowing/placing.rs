//! Hands the paths to the steps, and says what loops go over and what branches test.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Map, Value as Json, json};
use tenon_workflow::{Access, Catalog, Field, Form, Shape, Type};

use super::Chore;
use super::cases::PROBE;
use super::chore::Place;
use super::kind::Kind;
use super::naming::Part;
use super::pattern::pattern;
use super::phrasebook::{Operation, Role, phrasebook};
use super::places::parent;
use super::said::Said;
use super::values::{Draft, Reading, Sheet, facts};
use crate::literals::extension;

const LISTER: &str = "file.list";

/// An action while its steps are made.
pub(crate) struct Slot<'f> {
    pub id: String,
    /// `None` for a step that the phrasebook doesn't know, which stays as it is.
    pub operation: Option<&'static Operation>,
    pub form: &'f Form,
    pub clauses: BTreeSet<usize>,
    pub case: Option<usize>,
    pub is_in_loop: bool,
    pub drafts: Vec<Draft>,
}

impl Slot<'_> {
    fn role(&self) -> Option<Role> {
        self.operation.map(|it| it.role)
    }

    fn main(&mut self) -> &mut Draft {
        let place = self.drafts.iter().position(|it| it.node == self.form.id).unwrap_or(0);
        &mut self.drafts[place]
    }

    fn step_id(&self, place: usize) -> String {
        if place == 0 { self.id.clone() } else { format!("{}_{}", self.id, place + 1) }
    }

    /// What the next step works on.
    fn output(&self) -> (String, Option<Type>) {
        let named = self.operation.and_then(|it| it.output.as_ref());
        let field = self.form.outputs.iter().find(|it| named.is_none_or(|name| it.name == *name));
        let id = self.step_id(self.drafts.len() - 1);
        (format!("{id}.{}", field.map_or("", |it| &it.name)), field.map(Field::ty))
    }
}

pub(crate) struct Placer<'a> {
    pub chore: &'a Chore,
    pub catalog: &'a dyn Catalog,
    /// The messages that haven't been acted on yet.
    pub news: &'a [Said<'a>],
}

impl Placer<'_> {
    /// `only` with what the words say of which files to take.
    pub fn listing(&self, only: Map<String, Json>, slots: &[Slot]) -> Map<String, Json> {
        let (chore, operation) = (self.chore, phrasebook().known("list file"));
        let Some(form) = self.catalog.form(LISTER) else { return only };
        let mut reading = Reading::new(operation, form, vec![Draft::new(LISTER, only.into())]);
        let is_for_content = |clause: &usize| {
            let owners = slots.iter().filter(|it| it.clauses.contains(clause)).filter_map(|it| it.operation);
            owners.clone().any(|it| it.is_asked_for() && matches!(it.takes, Kind::Table | Kind::Text | Kind::List)) || chore.clauses[*clause].case.is_some()
        };
        for message in self.news {
            let said = chore.said(message.clauses().filter(|it| !is_for_content(it)));
            reading.read(&said, &Sheet::default());
            message.spend(said.spent());
        }
        let mut only = reading.drafts.remove(0).arguments;
        let first = slots.iter().filter_map(|it| it.operation).find(|it| it.role != Role::Probe);
        let (kind, opens) = (chore.source_kind(), first.is_some_and(|it| it.takes != Kind::File || it.gives == Some(Kind::Record) || it.name() == "encoding"));
        let tests_content = chore.cases.iter().any(|it| it.test.as_ref().is_some_and(|it| it.expression.contains("image.") || it.expression.contains("pdf.")));
        if !only.contains_key("pattern") && !only.contains_key("kind") {
            let usual = chore.folder().and_then(|it| it.sighting.extensions.iter().find(|it| Kind::of_extension(it) == kind));
            match (first.and_then(|it| it.lists.as_deref()), kind) {
                (Some(extension), _) => only.insert("pattern".into(), extension.into()),
                _ if !opens && !tests_content => None,
                (_, Kind::Image | Kind::Table | Kind::Pdf) => only.insert("kind".into(), format!("{kind:?}").to_lowercase().into()),
                (_, Kind::File) => None,
                _ => only.insert("pattern".into(), usual.map_or(kind.extension(), String::as_str).into()),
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
            (Some(before), _) if before.role() == Some(Role::Splitter) => Some(json!({ "expression": before.output().0 })),
            (_, [folder, ..]) if folder.is_folder => Some(json!(folder.path)),
            (_, []) => None,
            (_, files) => Some(files.iter().map(|it| it.path.as_str()).collect()),
        }
    }

    pub fn give_sources(&self, slots: &mut [Slot]) {
        let chore = self.chore;
        let only = self.listing(slots.iter().flat_map(|it| &it.drafts).find(|it| it.node == LISTER).map(|it| it.arguments.clone()).unwrap_or_default(), slots);
        let (mut is_first, is_listed) = (true, chore.folder().is_none() && chore.sources.len() > 1);
        for slot in slots.iter_mut() {
            let (Some(operation), Some(subject)) = (slot.operation, slot.form.subject()) else { continue };
            self.give_other(slot, operation);
            let takes_files = operation.takes == Kind::File && operation.role != Role::Probe && operation.gives != Some(Kind::Record);
            if operation.role == Role::Probe || !(takes_files || operation.role == Role::Reader || std::mem::take(&mut is_first)) || operation.gives == Some(Kind::Record) {
                continue;
            }
            is_first = false;
            let (input, takes_many) = (subject.name.as_str(), matches!(subject.shape, Shape::List { .. }));
            let is_whole = only.keys().all(|it| ["recursive", "exclude", "folder"].contains(&&**it));
            match &chore.sources[..] {
                _ if slot.is_in_loop && takes_many => slot.main().set(input, json!({ "expression": "[item]" })),
                _ if slot.is_in_loop && is_listed => slot.main().set(input, json!({ "expression": "item" })),
                _ if slot.is_in_loop => drop(slot.main().arguments.remove(input)),
                [] if operation.takes != Kind::Nothing => chore.url.iter().for_each(|url| slot.main().set(input, url.as_str())),
                [] => {}
                [folder, ..] if folder.is_folder && takes_many && !(operation.name() == "zip" && is_whole) => {
                    slot.drafts.retain(|it| it.node != LISTER);
                    slot.drafts.insert(0, Draft::new(LISTER, only.clone().into()));
                    slot.drafts[0].set("folder", folder.path.as_str());
                    slot.main().arguments.remove(input);
                }
                all if takes_many => slot.main().set(input, all.iter().map(|it| it.path.as_str()).collect::<Json>()),
                [first, ..] => slot.main().set(input, first.path.as_str()),
            }
        }
        // A join has chosen which of its two tables is the main one.
        if let [reader, join, ..] = slots
            && let Some(main) = join.main().arguments.remove("table").filter(|_| join.form.id == "table.join")
        {
            reader.main().set("path", main);
        }
    }

    fn give_other(&self, slot: &mut Slot, operation: &Operation) {
        let (Some(input), Some(other)) = (&operation.with_other, self.chore.sources.get(1)) else { return };
        let reads = |it: &&Operation| it.role == Role::Reader && it.takes.accepts(other.kind());
        match (slot.form.input(input).map(Field::ty), phrasebook().all().find(reads).and_then(|it| self.catalog.form(&it.node))) {
            (Some(Type::Text | Type::Json), Some(reader)) => {
                slot.drafts.retain(|it| it.node != reader.id);
                slot.drafts.insert(0, Draft::new(&reader.id, json!({ &reader.inputs[0].name: other.path })));
                let read = format!("{}.{}", slot.id, reader.outputs[0].name);
                slot.main().set(input, json!({ "expression": read }));
            }
            _ if slot.main().arguments.contains_key(input) => {}
 _ => slot.main().set(input, other.path.as_str()),
        }
    }

    /// The enricher links a step to the nearest value of its type. That isn't always the one meant.
    pub fn link(&self, slots: &mut [Slot]) {
        for place in 1..slots.len() {
            let (before, [slot, ..]) = slots.split_at_mut(place) else { continue };
            let before = &before[place - 1];
            let (Some(operation), Some(subject)) = (slot.operation, slot.form.subject()) else { continue };
            let is_beside = before.is_in_loop == slot.is_in_loop && before.case.is_none_or(|it| Some(it) == slot.case);
            if subject.ty().holds_handles() || matches!(operation.takes, Kind::File | Kind::Record | Kind::Url) || operation.role == Role::Reader {
                continue;
            }
            let (output, ty) = before.output();
            let is_ambiguous = before.form.outputs.len() > 1 || ty != Some(subject.ty()) || slot.drafts.len() > 1;
            if is_beside && is_ambiguous && before.role() != Some(Role::Probe) {
                slot.main().set(&subject.name, json!({ "expression": output }));
            } else {
                slot.main().arguments.remove(&subject.name);
            }
        }
    }

    pub fn give_targets(&self, slots: &mut [Slot]) {
        let splitter = slots.iter().find(|it| it.form.id == "table.split").map(|it| it.id.clone());
        let mut kind = self.chore.source_kind();
        for slot in slots.iter_mut() {
            kind = slot.operation.and_then(|it| it.gives).unwrap_or(kind);
            if matches!(slot.role(), Some(Role::Writer | Role::Placer)) {
                self.give_target(slot, kind, splitter.as_deref());
            }
        }
    }

    fn give_target(&self, slot: &mut Slot, kind: Kind, splitter: Option<&str>) {
        let (chore, form, is_in_loop) = (self.chore, slot.form, slot.is_in_loop);
        let field = |shape: Shape| form.inputs.iter().find(|it| it.shape == shape).map(|it| it.name.as_str());
        let (file, folder) = (field(Shape::File { access: Access::Write }), field(Shape::Folder { access: Access::Write }));
        let target = chore.target(slot.case).or(chore.target(None));
        let (source, draft) = (chore.sources.first(), slot.main());
        if form.id == "file.rename" {
            return target.and_then(|it| Path::new(&it.path).file_name()?.to_str()).into_iter().for_each(|name| draft.set("name", name));
        }
        draft.arguments.retain(|input, _| Some(&**input) != file && Some(&**input) != folder && input != "format");
        if let (Some(Place { is_folder: false, path, .. }), Some(file)) = (target, file) {
            return draft.set(file, path.as_str());
        }
        let is_from_folder = chore.folder().is_some() && splitter.is_none();
        let is_whole = slot_takes_the_file(form) || kind == chore.source_kind();
        let new_ending = chore.target_extension().filter(|_| !slot_takes_the_file(form) || form.id == "word.fill");
        let beside = source.map(|it| if it.is_folder { it.path.clone() } else { parent(&it.path).unwrap_or(".".into()) });
        let by_type = chore.whole().has(pattern!("(by|per|for each) (file |their )?(extension|type)|.*按(文件)?(扩展名|后缀|类型)"));
        let has_new_name = chore.naming.is_some() || new_ending.is_some() || chore.is_in_place() || by_type || splitter.is_some();
        let Some(place) = target.map(|it| it.path.clone()).or(beside.filter(|_| has_new_name)) else { return };
        let place = place.trim_end_matches(['/', '\\']);

        let parts = chore.naming.as_ref().map(|it| it.parts.clone()).filter(|it| !(splitter.is_some() && it.len() == 1));
        if let (None, Some(folder), false) = (&parts, folder, form.id == "zip.create" && is_in_loop) {
            let keeps_tree = pattern!("same (sub-? ?folders|structure|layout)|(keep|preserv|mirror)~ … (sub-? ?folders|structure|layout)|(whole|entire|exact)( copy of)?( the)? (<path>|folder)|.*(整个|结构|层级)");
            let formula = |part: String| json!({ "expression": format!("{} ~ {part}", json!(format!("{place}/"))) });
            draft.set(folder, match chore.folder().filter(|_| is_from_folder) {
                Some(_) if by_type => formula("item.extension".to_owned()),
                Some(top) if chore.whole().find(keeps_tree).is_some() => formula(format!("item.folder[{}:]", top.path.trim_end_matches('/').chars().count() + 1)),
                _ => json!(place),
            });
            let ending = new_ending.or(source.and_then(|it| extension(&it.path)).filter(|_| splitter.is_some()).map(str::to_lowercase));
            let format = ending.map(|it| if it == "jpg" { "jpeg".into() } else { it });
            return format.filter(|it| form.input("format").is_some_and(|field| field.coerce(&json!(it)).is_ok())).into_iter().for_each(|it| draft.set("format", it));
        }
        let own = source.map(|it| Path::new(&it.path));
        let text = |part: Option<&std::ffi::OsStr>| part.unwrap_or_default().to_string_lossy().into_owned();
        let spelled = |part: &Part| match part {
            Part::Text(text) => text.replace('{', "{{ '{' }}"),
            Part::Stem if form.id == "zip.create" && is_in_loop => "{{ item.name }}".to_owned(),
            Part::Stem if is_from_folder => "{{ item.stem }}".to_owned(),
            Part::Stem => text(own.and_then(Path::file_stem)),
            Part::Number { start, digits: 1 } => format!("{{{{ index + {start} }}}}"),
            Part::Number { start, digits } => format!("{{{{ '%0{digits}d' | format(index + {start}) }}}}"),
            Part::Column(name) => splitter.map_or(format!("{{{{ item[{}] }}}}", json!(name)), |it| format!("{{{{ {it}.keys[index] }}}}")),
        };
        let ending = match (new_ending, chore.sources.last().and_then(|it| extension(&it.path))) {
            _ if form.id == "zip.create" => "zip".to_owned(),
            (Some(ending), _) => ending,
            (None, _) if is_from_folder && is_whole => "{{ item.extension }}".to_owned(),
            (None, Some(ending)) if is_whole || kind == Kind::Text && Kind::of_extension(ending).is_text() => ending.to_owned(),
            _ => kind.extension().to_owned(),
        };
        let stem: String = parts.unwrap_or(vec![Part::Stem]).iter().map(spelled).collect();
        let path = format!("{}/{stem}.{ending}", place.replace('{', "{{ '{' }}")).replace("{{ item.stem }}.{{ item.extension }}", "{{ item.name }}");
        file.into_iter().for_each(|file| draft.set(file, if path.contains("{{") { json!({ "template": path }) } else { json!(path) }));
    }

    /// In steps that were made otherwise, a path that the requirement no longer has gives way to the new one.
    pub fn change_paths(&self, slots: &mut [Slot]) {
        let chore = self.chore;
        for slot in slots {
            let form = slot.form;
            for field in &form.inputs {
                let places = match &field.shape {
                    Shape::File { access: Access::Read } | Shape::Folder { access: Access::Read } => &chore.sources,
                    Shape::File { .. } | Shape::Folder { .. } => &chore.targets,
                    _ => continue,
                };
                let is_folder = matches!(field.shape, Shape::Folder { .. });
                if let ([new], Some(Json::String(old))) = (&places[..], slot.main().arguments.get_mut(&field.name))
                    && new.is_folder == is_folder
                {
                    old.clone_from(&new.path);
                }
            }
        }
    }

    /// The expression of each branch that has a test. The probe's slot gets the steps that they need.
    pub fn tests(&self, slots: &mut [Slot]) -> Vec<String> {
        let mut probe = slots.iter_mut().find(|it| it.role() == Some(Role::Probe));
        probe.iter_mut().for_each(|slot| slot.drafts.clear());
        let mut expressions = Vec::new();
        for test in self.chore.cases.iter().filter_map(|it| it.test.as_ref()) {
            let (Some((node, arguments)), Some(slot)) = (&test.probe, probe.as_mut()) else {
                expressions.push(test.expression.clone());
                continue;
            };
            let mut draft = Draft::new(node, arguments.clone());
            if let (Some(source), "file.facts", false) = (self.chore.sources.first(), *node, slot.is_in_loop) {
                draft.set("file", source.path.as_str());
            }
            expressions.push(test.expression.replace(PROBE, &slot.step_id(slot.drafts.len())));
            slot.drafts.push(draft);
        }
        expressions
    }

    /// For a table with a row for each file: the formula of one row. `Err` if its columns are unclear.
    pub fn tabulate(&self, slots: &mut [Slot]) -> Result<Option<String>, ()> {
        let [measure, table, ..] = slots else { return Ok(None) };
        if let (Some("name files"), [.., names]) = (measure.operation.map(Operation::verb).as_deref(), &mut measure.drafts[..]) {
            names.set("formula", "item.name");
        }
        if measure.operation.is_none_or(|it| it.gives != Some(Kind::Record)) {
            return Ok(None);
        }
        let said = self.chore.whole();
        let (headings, steps, row) = facts(&said, &measure.id).ok_or(())?;
        self.news.iter().for_each(|message| message.spend(said.spent()));
        measure.drafts = steps;
        table.main().set("columns", headings);
        Ok(Some(row))
    }
}

fn slot_takes_the_file(form: &Form) -> bool {
    form.subject().is_some_and(|it| it.ty() == Type::Path || it.ty() == Type::list_of(Type::Path))
}
