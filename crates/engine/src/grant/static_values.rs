//! Static analysis: what is known about a workflow's values before it runs.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use tenon_workflow::{Formula, Param, Reference};

use super::GrantedFolder;
use crate::{Compiled, Value, Values};

/// A value with more possibilities than this is treated as unknown.
const MAX_CANDIDATES: usize = 2_000;
/// How many cuts are tried in search of a formula's constant prefix.
const MAX_CUTS: usize = 12;

pub(super) type GrantedFolders = BTreeSet<GrantedFolder>;

/// What is known about one value. The default knows nothing, as for a value that comes from the
/// data.
#[derive(Clone, Default)]
pub(super) struct StaticValue {
    /// Every value that it can have, if the workflow and its inputs fix them.
    pub candidates: Option<Vec<Value>>,
    /// The folders of the files that it names, or that it was read from.
    pub areas: GrantedFolders,
}

#[derive(Default)]
pub(super) struct Scope(HashMap<Reference, StaticValue>);

impl Scope {
    pub fn set(&mut self, step: &str, output: &str, known: StaticValue) {
        self.0.insert(Reference::new(step, output), known);
    }

    pub fn known(&self, param: &Param) -> StaticValue {
        match param {
            Param::Ref(reference) => self.0.get(reference).cloned().unwrap_or_default(),
            _ => {
                StaticValue { candidates: self.candidates(param), areas: self.areas_read_by(param) }
            }
        }
    }

    /// The constant prefixes of a formula's result: `out/` for `out/{{ item.name }}`.
    pub fn beginnings(&self, param: &Param) -> Vec<String> {
        let Some(formula) = param.formula() else { return Vec::new() };
        let (source, is_template) = (formula.source(), matches!(formula, Formula::Template(_)));
        let cuts = source.match_indices(if is_template { &['{'][..] } else { &['~', '+'] });
        let cuts: Vec<_> = cuts.map(|(place, _)| &source[..place]).take(MAX_CUTS).collect();
        let evaluate = |head| {
            self.evaluate(if is_template {
                Formula::Template(head)
            } else {
                Formula::Expression(head)
            })
        };
        let heads = cuts.into_iter().rev().filter(|head| !head.ends_with('{')).find_map(evaluate);
        heads.iter().flatten().flat_map(texts).filter(|text| !text.is_empty()).collect()
    }

    fn candidates(&self, param: &Param) -> Option<Vec<Value>> {
        match param {
            Param::Constant(json) => Some(vec![Value::from_json(json)]),
            _ => self.evaluate(param.formula()?),
        }
    }

    fn evaluate(&self, formula: Formula) -> Option<Vec<Value>> {
        let mut worlds = vec![HashMap::<&str, Values>::new()];
        let paths = formula.paths().ok()?;
        let read: BTreeSet<_> =
            paths.iter().map(|path| split(path)).map(|it| (it.0, it.1)).collect();
        for (step, output) in read {
            let values = self.0.get(&Reference::new(step, output))?.candidates.as_ref()?;
            if worlds.len() * values.len() > MAX_CANDIDATES {
                return None;
            }
            let with = |world: &HashMap<_, Values>, value: &Value| {
                let mut world = world.clone();
                world.entry(step).or_default().insert(output.to_owned(), value.clone());
                world
            };
            worlds = worlds.iter().flat_map(|it| values.iter().map(|v| with(it, v))).collect();
        }
        let compiled = Compiled::new(formula).ok()?;
        let result = |world: &HashMap<&str, Values>| {
            compiled.evaluate(|step| Some(Value::Record(Arc::new(world.get(step)?.clone())))).ok()
        };
        worlds.iter().map(result).collect()
    }

    /// The folders of the paths that `param` reads. Reading only a file's name doesn't count.
    fn areas_read_by(&self, param: &Param) -> GrantedFolders {
        let paths = param.formula().and_then(|formula| formula.paths().ok()).unwrap_or_default();
        let whole = paths.iter().map(|path| split(path));
        let whole = whole.filter(|(.., rest)| !matches!(*rest, "name" | "stem" | "extension"));
        let known = whole.filter_map(|(step, output, _)| self.0.get(&Reference::new(step, output)));
        known.flat_map(|known| known.areas.iter().cloned()).collect()
    }
}

/// The step, the output and the next attribute of a dotted path.
fn split(path: &str) -> (&str, &str, &str) {
    let mut parts = path.split('.').chain(std::iter::repeat(""));
    let mut next = || parts.next().unwrap_or_default();
    (next(), next(), next())
}

/// A text or a path, or those of a list.
pub(super) fn texts(value: &Value) -> Vec<String> {
    match value {
        Value::Text(text) => vec![text.to_string()],
        Value::Path(path) => vec![path.display().to_string()],
        Value::Number(_) => vec![value.to_json().to_string()],
        Value::List(items) => items.iter().flat_map(texts).collect(),
        _ => Vec::new(),
    }
}
