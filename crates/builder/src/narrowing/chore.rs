//! All that code can tell of a chore before the model is asked.

use std::collections::BTreeSet;

use tenon_workflow::Language;

use super::cases::{Case, find_cases};
use super::clauses::{Clause, add_clauses};
use super::kind::Kind;
use super::marks::{Class, Finder, Marks, Vocabulary};
use super::naming::Naming;
use super::pattern::pattern;
use super::phrasebook::{Role, phrasebook};
use super::said::Said;
use crate::literals::{Literals, addresses, extension, mentions, places_of};
use crate::stages::pieces;
use crate::{Action, Brief, ColumnKind, ColumnSample, Sighting, Thing, ThingRole, Workspace};

/// Stands between the clauses of an action's words.
const GAP: &str = " … ";

pub(crate) struct Chore {
    pub language: Language,
    /// The one that is worked on comes first.
    pub sources: Vec<Place>,
    pub targets: Vec<Place>,
    pub url: Option<String>,
    pub columns: Vec<ColumnSample>,
    pub(super) clauses: Vec<Clause>,
    pub(super) marks: Marks,
    pub(super) cases: Vec<Case>,
    pub(super) naming: Option<Naming>,
    /// The place of the newest message.
    pub newest: usize,
}

#[derive(Debug, Clone)]
pub(crate) struct Place {
    pub path: String,
    pub is_folder: bool,
    pub sighting: Sighting,
}

impl Place {
    /// For a folder, that of most of its files.
    pub(super) fn kind(&self) -> Kind {
        let commonest = self.sighting.extensions.first().map(String::as_str);
        match self.sighting.family.as_deref().filter(|_| self.is_folder) {
            Some("image") => Kind::Image,
            Some("table") => Kind::Table,
            _ if self.is_folder => commonest.map_or(Kind::File, Kind::of_extension),
            _ => extension(&self.path).map_or(Kind::File, Kind::of_extension),
        }
    }
}

impl Chore {
    pub fn new(brief: &Brief, objects: &[Thing], workspace: &dyn Workspace) -> Self {
        let (messages, wording) = (brief.messages(), brief.wording());
        let literals = Literals::find(&messages, workspace);
        let places = |role| -> Vec<Place> {
            let paths =
                objects.iter().filter(|it| it.role == role).filter_map(|it| it.path.clone());
            let place = |path: String| {
                let sighting = workspace.look(&path);
                let is_bare = path.ends_with(['/', '\\']) || extension(&path).is_none();
                Place {
                    is_folder: if sighting.exists { sighting.is_folder } else { is_bare },
                    path,
                    sighting,
                }
            };
            paths.map(place).collect()
        };
        let (mut sources, targets) = (places(ThingRole::Source), places(ThingRole::Target));
        // A template or a logo is used on the others.
        let has_table = sources.iter().any(|it| it.kind() == Kind::Table);
        let is_logo = |it: &Place| {
            pattern!(".*(logo|watermark|stamp|badge|水印|标志|印章).*").is_in(&it.path)
        };
        sources.sort_by_key(|it| {
            (
                !it.is_folder,
                has_table && it.kind() != Kind::Table,
                it.kind() == Kind::Image && is_logo(it),
            )
        });
        let url = messages
            .iter()
            .rev()
            .find_map(|text| addresses(text).next().map(|it| text[it].to_owned()));

        let mut chore = Self {
            language: brief.language(),
            newest: messages.len() - 1,
            url,
            columns: columns(&sources, &wording),
            sources,
            targets,
            clauses: Vec::new(),
            marks: Marks::default(),
            cases: Vec::new(),
            naming: None,
        };
        chore.mark(&messages, &literals);
        if chore.columns.is_empty()
            && chore.sources.iter().all(|it| !it.sighting.exists || it.kind() == Kind::Html)
        {
            chore.columns = chore.guessed_columns();
            chore.mark(&messages, &literals);
        }
        let has_many_results = chore.targets.iter().all(|it| it.is_folder);
        chore.naming =
            has_many_results.then(|| Naming::find(&chore, &literals, workspace)).flatten();
        find_cases(&mut chore);
        tracing::debug!(clauses = ?chore.outline(), naming = ?chore.naming);
        chore
    }

    /// The clauses with each mark spelled out, for the log.
    fn outline(&self) -> Vec<String> {
        let spelled = |mark| {
            self.marks
                .get(mark)
                .map_or(String::from(mark), |it| format!("<{:?} {}>", it.class, it.value))
        };
        self.clauses.iter().map(|it| it.marked.chars().map(spelled).collect()).collect()
    }

    fn mark(&mut self, messages: &[&str], literals: &Literals) {
        let sightings = || self.sources.iter().map(|it| &it.sighting);
        let is_data = |it: &Place| matches!(it.kind(), Kind::Json | Kind::Yaml | Kind::Xml);
        let mut vocabulary = Vocabulary {
            columns: self.columns.clone(),
            sheets: sightings().flat_map(|it| &it.sheets).map(|it| it.name.clone()).collect(),
            keys: sightings().flat_map(|it| it.keys.clone()).collect(),
            has_keys: self.url.is_some() || self.sources.iter().any(is_data),
            is_text: self
                .sources
                .iter()
                .any(|it| it.kind().is_text() || matches!(it.kind(), Kind::Pdf | Kind::Word)),
            names: self.sources.iter().map(|it| it.path.to_lowercase()).collect(),
        };
        (self.clauses, self.marks) = Default::default();
        for (place, text) in messages.iter().enumerate() {
            let (earlier, first) = (messages[..place].join("\n"), self.clauses.len());
            let found = Finder::find(text, &earlier, literals, &vocabulary);
            add_clauses(&mut self.clauses, &mut self.marks, (place, text), found);
            // A column that a message adds is one that its other words can name.
            let added = super::values::added_column(&self.message(place));
            let Some(name) = added.filter(|_| !self.columns.is_empty()) else { continue };
            let is_named_again = places_of(text, &name).count() > 1;
            vocabulary.columns.push(ColumnSample {
                name,
                kind: ColumnKind::Number,
                values: Vec::new(),
            });
            if is_named_again {
                self.clauses.truncate(first);
                let found = Finder::find(text, &earlier, literals, &vocabulary);
                add_clauses(&mut self.clauses, &mut self.marks, (place, text), found);
            }
        }
    }

    /// For a table that can't be looked at: the words that stand where only a column can.
    fn guessed_columns(&self) -> Vec<ColumnSample> {
        let as_text = pattern!(
            "(where|whose) (the )?<token> (is|=|equals|contains)\
             |(只留|只要|保留|筛选出?|挑出)<words>(是|为|等于)|(by|per) (the )?<token>\
             |按照?<words>(从|排|升|降|分组|去重|汇总)|(^|,|把) <token> (是|为|等于)\
             |(only|just|只要|只留) (the )?<token> (and|和|、) <token>"
        );
        let as_number = pattern!(
            "(where|whose|with) (the |an? )?<token> (is )?(<greater_than>|<less_than>\
             |<at_least>|<at_most>)|(has|have) <token> (<greater_than>|<less_than>)|<token> (大于|小于|超过|低于|高于)|(只留|只要|保留|筛选出?|挑出|^|,)<words>(大于|小于|超过\
             |低于|高于|不低于|不超过|(最?(便宜|贵|高|低|大|小|多|少))的排)\
             |(highest|lowest) -? <token>"
        );
        let (said, mut columns) = (self.whole(), Vec::<ColumnSample>::new());
        if self.target_kind() != Some(Kind::Table) && !said.has(pattern!(".*(<tables>)")) {
            return columns;
        }
        // Among Chinese words, an English one is a name in the data.
        let as_foreign = pattern!("(^|,|、|和|的|要|把) <token> (、|和|,|$|<number> 列|[导写存])");
        let as_foreign = (self.language == Language::Zh).then_some((as_foreign, ColumnKind::Text));
        let usual = [(as_number, ColumnKind::Number), (as_text, ColumnKind::Text)];
        for (pattern, kind) in usual.into_iter().chain(as_foreign) {
            let hits = said.hits(pattern);
            for name in hits.iter().flat_map(|hit| (0..hit.captures()).map(|it| hit.take(it))) {
                if columns.iter().all(|known| known.name != name) && name.chars().count() <= 12 {
                    columns.push(ColumnSample { name, kind, values: Vec::new() });
                }
            }
        }
        columns
    }

    pub(crate) fn said(&self, clauses: impl IntoIterator<Item = usize>) -> Said<'_> {
        Said::new(self, clauses)
    }

    pub(crate) fn whole(&self) -> Said<'_> {
        self.said(0..self.clauses.len())
    }

    pub(crate) fn message(&self, message: usize) -> Said<'_> {
        self.said((0..self.clauses.len()).filter(|it| self.clauses[*it].message == message))
    }

    pub fn message_of(&self, clause: usize) -> usize {
        self.clauses[clause].message
    }

    /// The branch that an action is in. What is read or looked at is so for all of them.
    pub fn case_of(&self, action: &Action) -> Option<usize> {
        let operation = phrasebook().by_verb(&action.verb);
        let is_shared = operation.is_some_and(|it| {
            matches!(it.role, Role::Reader | Role::Probe) || it.node == "pdf.text"
        });
        let cases = self.clauses_of(&action.words).into_iter().map(|it| self.clauses[it].case);
        cases.min().flatten().filter(|_| !is_shared)
    }

    /// An action's words.
    pub fn words(&self, clauses: &BTreeSet<usize>) -> String {
        clauses.iter().map(|it| self.clauses[*it].text.as_str()).collect::<Vec<_>>().join(GAP)
    }

    /// The clauses of an action's words, which a capable model may have cut otherwise.
    pub fn clauses_of(&self, words: &str) -> BTreeSet<usize> {
        let matching = |fits: &dyn Fn(&str) -> bool| -> BTreeSet<usize> {
            (0..self.clauses.len()).filter(|it| fits(&self.clauses[*it].text)).collect()
        };
        let exact = matching(&|text| words.split(GAP).any(|piece| piece == text));
        let overlaps =
            |text: &str| pieces(words).any(|it| text.contains(it.trim()) || it.contains(text));
        if exact.is_empty() { matching(&overlaps) } else { exact }
    }

    /// The newest clause that names `path`, or the start of it.
    pub(super) fn naming(&self, path: &str) -> Option<usize> {
        let names = |mark| {
            let literal = self
                .marks
                .get(mark)
                .filter(|it| matches!(it.class, Class::Path | Class::Url | Class::Aside));
            literal.is_some_and(|it| it.value.starts_with(path) || path.ends_with(&it.value))
        };
        let naming: Vec<usize> = (0..self.clauses.len())
            .filter(|it| self.clauses[*it].marked.chars().any(names))
            .collect();
        let newest = naming.iter().map(|it| self.clauses[*it].message).max()?;
        naming.into_iter().find(|it| self.clauses[*it].message == newest)
    }

    /// The target of a branch, or with `None` of all that is in no branch.
    pub(super) fn target(&self, case: Option<usize>) -> Option<&Place> {
        self.targets
            .iter()
            .find(|it| self.naming(&it.path).and_then(|at| self.clauses[at].case) == case)
    }

    pub fn folder(&self) -> Option<&Place> {
        self.sources.first().filter(|it| it.is_folder)
    }

    pub(super) fn source_kind(&self) -> Kind {
        let (said, target) = (self.whole(), self.target_kind());
        let named = self.source_extensions().first().map(|it| Kind::of_extension(it));
        let by_noun =
            [(pattern!(".*(<images>)"), Kind::Image), (pattern!(".*(<tables>)"), Kind::Table)];
        let by_noun = || by_noun.iter().find(|(noun, _)| said.has(noun)).map(|it| it.1);
        match (self.sources.first(), &self.url) {
            (Some(folder), _) if folder.is_folder => {
                let has_images = folder
                    .sighting
                    .extensions
                    .iter()
                    .any(|it| Kind::of_extension(it) == Kind::Image);
                named
                    .or(by_noun().filter(|it| *it == Kind::Image && has_images))
                    .unwrap_or(folder.kind())
            }
            (Some(file), _)
                if file.kind() == Kind::Json
                    && !self.columns.is_empty()
                    && target != Some(Kind::Yaml) =>
            {
                Kind::Table
            }
            (Some(file), _) => file.kind(),
            _ if said.has(pattern!("qr|.*二维码")) && target == Some(Kind::Image) => {
                Kind::Nothing
            }
            (None, Some(url))
                if pattern!("rss|atom|feed|.*订阅").is_in(url) && target != Some(Kind::Xml) =>
            {
                Kind::Feed
            }
            (None, Some(_)) => Kind::Url,
            (None, None) => named.or_else(by_noun).or(target).unwrap_or(Kind::File),
        }
    }

    /// The format that results are to have, if they go into a folder.
    pub(super) fn target_extension(&self) -> Option<String> {
        let said = self.whole();
        let as_target = said.hits(pattern!("<as_result> <ext>"));
        let said_so =
            as_target.iter().rfind(|hit| !hit.is_negated()).and_then(|hit| hit.literal(0));
        let plain_text =
            said.has(pattern!("(to|as|into) (plain )?text|.*纯文本")).then(|| "txt".to_owned());
        said_so
            .map(|it| it.value.clone())
            .or(self.naming.as_ref().and_then(|it| it.extension.clone()))
            .or(plain_text)
    }

    /// Whether pictures or tables are to come out in another format than they have.
    pub(super) fn changes_format(&self) -> bool {
        let ending = |place: Option<&Place>| {
            Some(extension(&place.filter(|it| !it.is_folder)?.path)?.to_lowercase())
        };
        let old = match self.folder() {
            Some(folder) => folder.sighting.extensions.clone(),
            None => ending(self.sources.first()).into_iter().collect(),
        };
        let old = super::values::with_spellings(old);
        let new = ending(self.targets.first()).or_else(|| self.target_extension());
        matches!(self.source_kind(), Kind::Image | Kind::Table)
            && new.is_some_and(|new| old.iter().any(|it| *it != new) && !old.contains(&new))
    }

    pub(super) fn target_kind(&self) -> Option<Kind> {
        match self.targets.first().filter(|it| !it.is_folder) {
            // Any other ending is that of some text file.
            Some(file) if file.kind() == Kind::File => Some(Kind::Text),
            Some(file) => Some(file.kind()),
            None => self.target_extension().map(|it| Kind::of_extension(&it)),
        }
    }

    /// The extensions that are named as those of the files to take.
    pub(super) fn source_extensions(&self) -> Vec<String> {
        super::values::extensions(&self.whole()).0
    }
}

/// Those of the sheet that is named, and of all the tables. A JSON list of records has them too.
fn columns(sources: &[Place], wording: &str) -> Vec<ColumnSample> {
    let mut columns: Vec<ColumnSample> = Vec::new();
    for Place { sighting, .. } in sources {
        let sheet = sighting.sheets.iter().rfind(|sheet| mentions(wording, &sheet.name));
        let of_records = sighting.keys.iter().filter_map(|key| key.strip_prefix("[0]."));
        let of_records = of_records.map(|name| ColumnSample {
            name: name.to_owned(),
            kind: ColumnKind::Text,
            values: Vec::new(),
        });
        for column in
            sheet.map_or(&sighting.columns, |it| &it.columns).iter().cloned().chain(of_records)
        {
            if columns.iter().all(|known| known.name != column.name) {
                columns.push(column);
            }
        }
    }
    columns
}
