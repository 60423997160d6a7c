use std::io::Read;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use crate::{Team, TeamError};

const BUILT_IN: [(&str, &str); 2] = [
    ("research", include_str!("../teams/research.toml")),
    ("review", include_str!("../teams/review.toml")),
];
const MAX_KILOBYTES: usize = 256;

/// The teams and tools that another crate adds to this one's.
pub struct Extension {
    /// Each team's name, and the text of its file.
    pub teams: &'static [(&'static str, &'static str)],
    /// The names that a team's file may list as tools.
    pub tools: &'static [&'static str],
    /// Those of `tools` that change something.
    pub writing_tools: &'static [&'static str],
}

/// The built-in teams and the user's. A bad file doesn't keep the other teams from loading.
pub struct TeamRegistry(IndexMap<String, Result<Team, TeamError>>);

impl TeamRegistry {
    /// A file in `folder` that has a built-in team's name replaces that team.
    pub fn load(folder: &Path, extension: &Extension) -> Self {
        let mut teams = IndexMap::new();
        for (name, text) in extension.teams.iter().copied().chain(BUILT_IN) {
            let team = Team::parse(name, text, extension);
            teams.insert(name.to_owned(), Ok(team.expect("a test parses each built-in team")));
        }
        let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
        let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
        paths.retain(|path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml")));
        paths.sort();
        for path in paths.into_iter().filter(|path| path.is_file()) {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
            let team = read(&path).and_then(|text| Team::parse(&name, &text, extension));
            teams.insert(name, team.map_err(|reason| TeamError::BadFile { path, reason }));
        }
        Self(teams)
    }

    pub fn all(&self) -> impl Iterator<Item = &Result<Team, TeamError>> {
        self.0.values()
    }

    pub fn get(&self, name: &str) -> Result<Team, TeamError> {
        self.0.get(&name.to_lowercase()).cloned().unwrap_or_else(|| {
            let known = self.0.keys().cloned().collect();
            Err(TeamError::Unknown { name: name.to_owned(), known })
        })
    }
}

fn read(path: &Path) -> Result<String, String> {
    let (mut bytes, limit) = (Vec::new(), MAX_KILOBYTES * 1000);
    std::fs::File::open(path)
        .and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| error.to_string())?;
    if bytes.len() > limit {
        return Err(format!("it is larger than {MAX_KILOBYTES} kB"));
    }
    String::from_utf8(bytes).map_err(|_| "it isn't saved as UTF-8, which TOML requires".to_owned())
}
