//! The catalogs against each other, and against the source.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};
use regex::Regex;
use tenon_messages::{Language, word};
use walkdir::WalkDir;

type Names = BTreeSet<String>;

/// One call of a macro: the ids that it words, and the names of its arguments.
struct Use {
    ids: Vec<String>,
    arguments: Names,
}

fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap();
    let paths = WalkDir::new(root.join(folder)).into_iter().map(|it| it.unwrap().into_path());
    paths.filter(|path| path.extension().is_some_and(|it| it == extension)).collect()
}

/// Each id with its placeholders.
fn catalog(language: &str) -> BTreeMap<String, Names> {
    let placeholder = Regex::new(r"\{\{|\}\}|\{([^{}]*)\}").unwrap();
    let mut catalog = BTreeMap::new();
    for file in files(&format!("crates/messages/catalog/{language}"), "toml") {
        let texts: BTreeMap<String, String> =
            toml::from_str(&fs::read_to_string(file).unwrap()).unwrap();
        for (id, text) in texts {
            let names = placeholder.captures_iter(&text).filter_map(|it| it.get(1));
            catalog.insert(id, names.map(|name| name.as_str().to_owned()).collect());
        }
    }
    catalog
}

fn uses() -> Vec<Use> {
    let mut found = Vec::new();
    for file in [files("crates", "rs"), files("src-tauri/src", "rs")].concat() {
        if file.ancestors().take(3).all(|it| !it.ends_with("tests")) {
            collect(fs::read_to_string(file).unwrap().parse().unwrap(), &mut found);
        }
    }
    found
}

fn collect(stream: TokenStream, found: &mut Vec<Use>) {
    let tokens = Vec::from_iter(stream);
    for (place, token) in tokens.iter().enumerate() {
        let TokenTree::Group(group) = token else { continue };
        collect(group.stream(), found);
        let [.., TokenTree::Ident(name), TokenTree::Punct(mark)] = &tokens[..place] else {
            continue;
        };
        let is_error = name == "fault" || name == "app_error";
        if mark.as_char() == '!' && (is_error || name == "msg") {
            let inside = Vec::from_iter(group.stream().into_iter().map(|it| it.to_string()));
            let mut parts = inside.split(|it| it == ",").filter_map(|part| part.first().cloned());
            let id = parts.next().unwrap().trim_matches('"').to_owned();
            let hint = is_error.then(|| format!("{id}.hint"));
            found.push(Use {
                ids: hint.into_iter().chain([id]).collect(),
                arguments: parts.collect(),
            });
        }
    }
}

#[test]
fn both_languages_have_the_same_messages_with_the_same_placeholders() {
    let (english, chinese) = (catalog("en"), catalog("zh"));
    let ids = english.keys().chain(chinese.keys());
    let differing = BTreeSet::from_iter(ids.filter(|id| english.get(*id) != chinese.get(*id)));
    assert_eq!(differing, BTreeSet::new());
}

#[test]
fn every_use_names_a_message_and_gives_exactly_its_arguments() {
    let english = catalog("en");
    for Use { ids, arguments } in uses() {
        let placeholders = |id| english.get(id).unwrap_or_else(|| panic!("{id} is in no catalog"));
        let wanted: Names = ids.iter().flat_map(placeholders).cloned().collect();
        assert_eq!(arguments, wanted, "the arguments of {ids:?}");
    }
}

#[test]
fn every_message_is_used() {
    let used: Names = uses().into_iter().flat_map(|it| it.ids).collect();
    let unused = Vec::from_iter(catalog("en").into_keys().filter(|id| !used.contains(id)));
    assert_eq!(unused, Vec::<String>::new());
}

#[test]
fn every_file_of_the_catalogs_is_built_in() {
    for id in catalog("en").keys() {
        let message = word(id, &[]);
        assert!(message.en != *id && message.zh != *id, "{id}");
    }
}

#[test]
fn no_sentence_is_left_in_english() {
    let sentence = Regex::new("[a-z]+ [a-z]+ [a-z]+").unwrap();
    let is_english = |id: &String| {
        let text = word(id, &[]).zh;
        sentence.is_match(&text) && !text.contains(Language::is_han)
    };
    assert_eq!(Vec::from_iter(catalog("zh").into_keys().filter(is_english)), Vec::<String>::new());
}
