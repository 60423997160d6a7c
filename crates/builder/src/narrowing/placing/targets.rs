//! Where each step that writes puts its result, and under which name.

use std::ffi::OsStr;
use std::path::Path;

use serde_json::{Value as Json, json};
use tenon_workflow::{Access, Form, Shape, Type};

use super::{Placer, Slot};
use crate::literals::extension;
use crate::narrowing::Chore;
use crate::narrowing::kind::Kind;
use crate::narrowing::naming::Part;
use crate::narrowing::pattern::pattern;
use crate::narrowing::phrasebook::Role;
use crate::narrowing::places::parent;

/// What a step that writes is about to write.
struct Outcome<'a> {
    chore: &'a Chore,
    form: &'a Form,
    kind: Kind,
    is_in_loop: bool,
    /// The step that split a table, whose keys can name the parts.
    splitter: Option<&'a str>,
    /// The name of a result that can't take it from its source.
    stem: Option<&'static str>,
}

impl Placer<'_> {
    pub fn give_targets(&self, slots: &mut [Slot]) {
        let splitter = slots.iter().find(|it| it.form.id == "table.split").map(|it| it.id.clone());
        let stem = slots.iter().find_map(|slot| match slot.operation?.name() {
            "each sheet" => Some("{{ item }}"),
            "attach" => Some("{{ item.stem }}"),
            _ => None,
        });
        let (chore, mut kind) = (self.chore, self.chore.source_kind());
        for slot in slots.iter_mut() {
            kind = slot.operation.and_then(|it| it.gives).unwrap_or(kind);
            if matches!(slot.role(), Some(Role::Writer | Role::Placer)) {
                let (form, is_in_loop, splitter) =
                    (slot.form, slot.is_in_loop, splitter.as_deref());
                let outcome = Outcome { chore, form, kind, is_in_loop, splitter, stem };
                let own = [outcome.file_input(), outcome.folder_input(), Some("format")];
                let arguments = outcome.arguments(slot.case);
                slot.main().arguments.retain(|input, _| !own.contains(&Some(input)));
                arguments.into_iter().for_each(|(input, value)| slot.main().set(input, value));
            }
        }
    }
}

impl<'a> Outcome<'a> {
    fn file_input(&self) -> Option<&'a str> {
        self.input(&Shape::File { access: Access::Write })
    }

    fn folder_input(&self) -> Option<&'a str> {
        self.input(&Shape::Folder { access: Access::Write })
    }

    fn input(&self, shape: &Shape) -> Option<&'a str> {
        self.form.inputs.iter().find(|it| it.shape == *shape).map(|it| it.name.as_str())
    }

    fn arguments(&self, case: Option<usize>) -> Vec<(&'a str, Json)> {
        let chore = self.chore;
        let lone = chore.targets.first().filter(|_| chore.targets.len() == 1);
        let target = chore.target(case).or(chore.target(None)).or(lone);
        match (target.filter(|it| !it.is_folder), self.file_input()) {
            (Some(file), Some(input)) => return vec![(input, json!(file.path))],
            (Some(file), None) => {
                return vec![("name", json!(text(Path::new(&file.path).file_name())))];
            }
            (None, _) => {}
        }
        let Some(place) = target.map(|it| it.path.clone()).or_else(|| self.beside_the_source())
        else {
            return Vec::new();
        };
        let place = place.trim_end_matches(['/', '\\']);
        // The parts of a table are named by their keys anyway.
        let parts = chore
            .naming
            .as_ref()
            .map(|it| &it.parts[..])
            .filter(|it| self.splitter.is_none() || it.len() > 1);
        let needs_a_name = parts.is_some() || self.stem.is_some() || self.zips_each();
        match self.folder_input().filter(|_| !needs_a_name) {
            Some(input) => [(input, self.folder(place))].into_iter().chain(self.format()).collect(),
            None => self
                .file_input()
                .map(|input| (input, self.path(place, parts)))
                .into_iter()
                .collect(),
        }
    }

    /// The source's folder, if the words say how results are to differ from their sources there.
    fn beside_the_source(&self) -> Option<String> {
        let (chore, source) = (self.chore, self.chore.sources.first()?);
        let is_renamed =
            chore.naming.is_some() || self.new_extension().is_some() || self.splitter.is_some();
        let folder = if source.is_folder {
            source.path.clone()
        } else {
            parent(&source.path).unwrap_or(".".into())
        };
        let is_here = self.form.id == "zip.extract"
            && chore.whole().has(pattern!("here|same folder|current folder|.*(当前|这里)"));
        let is_in_place =
            chore.is_in_place() && !matches!(&*self.form.id, "file.copy" | "file.move");
        (is_renamed || is_here || is_in_place || self.sorts_by_type()).then_some(folder)
    }

    fn folder(&self, place: &str) -> Json {
        let keeps_tree = pattern!(
            "same (sub-? ?folders|structure|layout|paths?)\
             |(keep|preserv|mirror)~ … (sub-? ?folders|structure|layout)\
             |<whole_folder>|.*(结构|层级)"
        );
        let below = |part: String| json!({ "expression": format!("{} ~ {part}", json!(format!("{place}/"))) });
        match self.chore.folder().filter(|_| self.is_for_each_file()) {
            Some(_)
                if self.form.id == "zip.extract"
                    && self.chore.whole().has(pattern!("<own_folder>")) =>
            {
                below("item.stem".to_owned())
            }
            Some(_) if self.sorts_by_type() => below("item.extension".to_owned()),
            Some(top) if self.chore.whole().find(keeps_tree).is_some() => below(format!(
                "item.folder[{}:]",
                top.path.trim_end_matches('/').chars().count() + 1
            )),
            _ => json!(place),
        }
    }

    fn format(&self) -> Option<(&'a str, Json)> {
        let of_source = || Some(extension(&self.chore.sources.first()?.path)?.to_lowercase());
        let ending = self.new_extension().or_else(|| self.splitter.and_then(|_| of_source()))?;
        let format = json!(if ending == "jpg" { "jpeg" } else { &ending });
        self.form.input("format")?.coerce(&format).is_ok().then_some(("format", format))
    }

    fn path(&self, place: &str, parts: Option<&[Part]>) -> Json {
        let stem: String =
            parts.unwrap_or(&[Part::Stem]).iter().map(|it| self.spelled(it)).collect();
        let path = format!("{}/{stem}.{}", as_text(place), self.extension());
        // An extension in capitals stays so.
        let path = path.replace("{{ item.stem }}.{{ item.extension }}", "{{ item.name }}");
        if path.contains("{{") { json!({ "template": path }) } else { json!(path) }
    }

    fn spelled(&self, part: &Part) -> String {
        match (part, self.splitter) {
            (Part::Text(text), _) => as_text(text),
            (Part::Stem, _) if let Some(stem) = self.stem => stem.to_owned(),
            (Part::Stem, _) if self.zips_each() => "{{ item.name }}".to_owned(),
            (Part::Stem, _) if self.is_for_each_file() => "{{ item.stem }}".to_owned(),
            (Part::Stem, _) => as_text(&text(
                self.chore.sources.first().and_then(|it| Path::new(&it.path).file_stem()),
            )),
            (Part::Number { start, digits: 1 }, _) => format!("{{{{ index + {start} }}}}"),
            (Part::Number { start, digits }, _) => {
                format!("{{{{ '%0{digits}d' | format(index + {start}) }}}}")
            }
            (Part::Column(_), Some(splitter)) => format!("{{{{ {splitter}.keys[index] }}}}"),
            (Part::Column(name), None) => format!("{{{{ item[{}] }}}}", json!(name)),
        }
    }

    fn extension(&self) -> String {
        let is_same_kind = self.takes_the_file() || self.kind == self.chore.source_kind();
        let is_text =
            |ending: &str| self.kind == Kind::Text && Kind::of_extension(ending).is_text();
        match (self.new_extension(), self.chore.sources.last().and_then(|it| extension(&it.path))) {
            _ if self.form.id == "zip.create" => "zip".to_owned(),
            (Some(ending), _) => ending,
            (None, _) if self.is_for_each_file() && is_same_kind => {
                "{{ item.extension }}".to_owned()
            }
            (None, Some(ending)) if is_same_kind || is_text(ending) => ending.to_owned(),
            _ => self.kind.extension().to_owned(),
        }
    }

    fn new_extension(&self) -> Option<String> {
        self.chore
            .target_extension()
            .filter(|_| !self.takes_the_file() || self.form.id == "word.fill")
    }

    fn takes_the_file(&self) -> bool {
        self.form
            .subject()
            .is_some_and(|it| it.ty() == Type::Path || it.ty() == Type::list_of(Type::Path))
    }

    fn is_for_each_file(&self) -> bool {
        self.chore.folder().is_some() && self.splitter.is_none()
    }

    fn zips_each(&self) -> bool {
        self.form.id == "zip.create" && self.is_in_loop
    }

    fn sorts_by_type(&self) -> bool {
        self.chore.whole().has(pattern!("<by_type>"))
    }
}

fn text(part: Option<&OsStr>) -> String {
    part.unwrap_or_default().to_string_lossy().into_owned()
}

/// So that no brace of the user's begins a formula.
fn as_text(text: &str) -> String {
    text.replace('{', "{{ '{' }}")
}
