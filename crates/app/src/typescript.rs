//! Writes Rust types and commands as TypeScript, for the window.

use std::any::TypeId;
use std::collections::{BTreeMap, HashSet};

use ts_rs::{Config, TS, TypeVisitor};

const HEADER: &str = "// Generated from the Rust types by `make types`. Do not edit.\n";

pub(crate) struct Declarations {
    config: Config,
    seen: HashSet<TypeId>,
    types: BTreeMap<String, String>,
    commands: String,
}

impl Declarations {
    pub fn new() -> Self {
        Self {
            config: Config::new().with_large_int("number"),
            seen: HashSet::new(),
            types: BTreeMap::new(),
            commands: String::new(),
        }
    }

    pub fn into_text(self) -> String {
        let Self { types, commands, .. } = self;
        let types: String = types.into_values().collect();
        let text = format!("{HEADER}\nexport type Commands = {{\n{commands}}};\n{types}");
        text.lines().flat_map(|line| [line.trim_end(), "\n"]).collect()
    }

    /// Declares `T` with all that it holds, and returns its name.
    pub fn name<T: TS + 'static>(&mut self) -> String {
        self.visit::<T>();
        T::name(&self.config)
    }

    pub fn command(&mut self, doc: &[&str], name: &str, takes: &[(&str, String)], gives: &str) {
        let fields: Vec<_> = takes.iter().map(|(name, ty)| format!("{name}: {ty}")).collect();
        let args = match fields.as_slice() {
            [] => "Record<string, never>".to_owned(),
            fields => format!("{{ {} }}", fields.join("; ")),
        };
        if !doc.is_empty() {
            self.commands += &format!("  /**{} */\n", doc.concat());
        }
        self.commands += &format!("  {name}: {{ args: {args}; result: {gives} }};\n");
    }
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if !self.seen.insert(TypeId::of::<T>()) {
            return;
        }
        if T::output_path().is_some() {
            let (name, docs) = (T::ident(&self.config), T::docs().unwrap_or_default());
            let text = format!("\n{docs}export {}\n", T::decl(&self.config));
            let earlier = self.types.insert(name.clone(), text.clone());
            assert!(earlier.is_none_or(|earlier| earlier == text), "two types are named {name}");
        }
        T::visit_dependencies(self);
        T::visit_generics(self);
    }
}
