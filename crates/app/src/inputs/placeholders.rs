//! `{today}`, `{month}` and `{source}` in a target that a run is given.

use std::path::{Path, is_separator};

use jiff::ZonedDateTime;
use tenon_engine::split_extension;
use tenon_workflow::NamedPath;

pub(super) struct Placeholders(Vec<(&'static str, String)>);

impl Placeholders {
    pub fn now(source: Option<&str>) -> Self {
        let today = ZonedDateTime::now().date();
        let month = format!("{}-{:02}", today.year(), today.month());
        let name = source.and_then(|path| Path::new(path).file_name()?.to_str());
        let source = name.map(|name| ("{source}", split_extension(name).0.to_owned()));
        // The source's name comes last, so that braces in it stay as they are.
        Self(
            [("{today}", today.to_string()), ("{month}", month)]
                .into_iter()
                .chain(source)
                .collect(),
        )
    }

    pub fn fill(&self, named: &NamedPath, path: &str) -> String {
        self.of(named).fold(path.to_owned(), |path, (mark, value)| path.replace(mark, value))
    }

    /// The folder that `path` lies in whatever fills it, or `path` if only a file's name varies.
    pub fn widen(&self, named: &NamedPath, path: &str) -> String {
        let first = self.of(named).filter_map(|(mark, _)| path.find(mark)).min();
        match first.filter(|&at| named.is_folder || path[at..].contains(is_separator)) {
            Some(at) => path[..at].rfind(is_separator).map_or("./", |end| &path[..=end]).to_owned(),
            None => path.to_owned(),
        }
    }

    /// One that the named path has already is for its step to fill, as from a table's row.
    fn of(&self, named: &NamedPath) -> impl Iterator<Item = &(&'static str, String)> {
        self.0.iter().filter(move |(mark, _)| !named.is_read && !named.path.contains(mark))
    }
}
