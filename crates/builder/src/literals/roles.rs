//! What each path of a request is for: a source, a target, or only an example.

use std::sync::LazyLock;

use regex::Regex;

use super::paths::{Mention, extension, named_in};
use super::{Literals, NamedPath, addresses, regex};
use crate::{ThingRole, Workspace};

/// Looking at a file costs time, and a request that names more is a list, not a chore.
const MAX_PATHS: usize = 16;

/// Stands for each file's own name or number.
pub static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"[<{][^>}]+[>}]|(?-u:\b)(?:(?:FILE)?NAME|NN*|XXX?)(?-u:\b)|(?:原|子?文件夹?)(?:文件)?名[字称]?|页码|序号",
    )
});
static INTRODUCES_EXAMPLE: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r#"(?i)(?:\b(?:like|is named|are named|e\.g\.?|such as|for example|for instance|so|i\.e\.?)|比如说?|例如|像|如|形如|类似)[\s,:：，“"']*$"#,
    )
});
static ENDS_EXAMPLE: LazyLock<Regex> = LazyLock::new(|| {
    regex(r#"(?i)^[\s,，、”"']*(?:etc|and so on|\.\.\.|…|这样|这种|之类|等等|以此类推|依此类推)"#)
});
static JOINS_EXAMPLES: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r#"(?i)^[\s,，、“”"']*(?:->|→|=>|and|then|or|becomes?|gives|(?:turns|goes) (?:in)?to|就?(?:[变改存转]成|叫|变为))?[\s“”"']*$"#,
    )
});
static EACH: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?i)\b(?:each|every|all the)\b|每一?[个张份]|所有"));
static PLACES: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"(?i)put|save|move|copy|send|go|split|unzip|unpack|extract|[放存移挪拆]|复制|解压")
});
static REFUSES: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?i)(?:\bnot|instead of|rather than|不是|不要|别叫|不叫)\s*$"));
static IS_SKIPPED: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?i)(?:skip|except|ignore|leave out|leave|but|除了|跳过|排除)\s*\x00|\x00\s*(?:跳过|除外|不用|不要|别)",
    )
});
static IS_UNWANTED: LazyLock<Regex> = LazyLock::new(|| regex(r"^\s*就?(?:不用|不要)(?:生成|了)"));

impl Literals {
    pub fn find(messages: &[&str], workspace: &dyn Workspace) -> Self {
        let (names, mut literals) = (workspace.names(), Self::default());
        let mut pointed_to: Vec<String> = Vec::new();
        for (message, text) in messages.iter().enumerate() {
            let mentions = named_in(text, &names);
            let path = |mention: &Mention| &text[mention.place.clone()];
            let is_new = |mention: &&Mention| {
                !mention.is_doubtful
                    && (!workspace.look(path(mention)).exists || mention.is_pointed_to)
            };
            let has_target =
                mentions.iter().take(MAX_PATHS).filter(is_new).any(|it| {
                    !is_example(it, &mentions, text, workspace) || path(it).contains('/')
                });
            let works_on_a_file = |it: &Mention| {
                let sighting = workspace.look(path(it));
                sighting.exists
                    && !sighting.is_folder
                    && sighting.family.as_deref() != Some("image")
            };
            let is_file_chore = (message == 0
                && !mentions.iter().take(MAX_PATHS).any(works_on_a_file))
                || mentions
                    .iter()
                    .any(|it| it.is_doubtful && PLACES.is_match(&text[..it.place.start]));
            let last_doubtful =
                mentions.iter().rposition(|it| it.is_doubtful).filter(|_| is_file_chore);
            let sorts = mentions
                .iter()
                .filter(|it| it.is_doubtful && text[..it.place.start].ends_with(['o', ' ', '到']))
                .count()
                > 1;
            for (place, mention) in mentions.iter().enumerate().take(MAX_PATHS) {
                if mention.is_doubtful && (has_target || (last_doubtful != Some(place) && !sorts)) {
                    continue;
                }
                let (before, after) = (&text[..mention.place.start], &text[mention.place.end..]);
                let is_example = is_example(mention, &mentions, text, workspace);
                let is_skipped = IS_SKIPPED.is_match(&format!("{before}\0{after}"))
                    && extension(path(mention)).is_some()
                    && !workspace.look(path(mention)).exists;
                let is_aside = is_example
                    || is_skipped
                    || REFUSES.is_match(before)
                    || IS_UNWANTED.is_match(after);
                pointed_to.extend(mention.is_pointed_to.then(|| path(mention).to_owned()));
                let list = if is_aside { &mut literals.asides } else { &mut literals.paths };
                let is_same = |known: &&mut NamedPath| {
                    known.path.trim_end_matches('/') == path(mention).trim_end_matches('/')
                };
                match list.iter_mut().find(is_same) {
                    Some(known) => {
                        known.message = message;
                        known.spellings.push(path(mention).to_owned());
                    }
                    None => {
                        list.push(NamedPath::new(path(mention), message, is_example, workspace))
                    }
                }
            }
        }
        literals.join_files_to_folders(&pointed_to, messages, workspace);
        literals.assign_roles(&pointed_to, &messages.join("\n"));
        literals
    }

    /// "owl.png in birds" is one file. In "each one in birds, so owl.png …" it is an example.
    fn join_files_to_folders(
        &mut self,
        pointed_to: &[String],
        messages: &[&str],
        workspace: &dyn Workspace,
    ) {
        let Some(place) = self
            .paths
            .iter()
            .position(|it| it.sighting.is_folder && !pointed_to.contains(&it.path))
        else {
            return;
        };
        let (folder, mut is_joined) = (self.paths[place].clone(), false);
        if EACH.is_match(messages[folder.message]) {
            let is_inside = |it: &mut NamedPath| {
                !it.sighting.exists
                    && workspace.look(&format!("{}/{}", folder.path, it.path)).exists
                    && !pointed_to.contains(&it.path)
            };
            return self.asides.extend(self.paths.extract_if(.., is_inside));
        }
        for file in self.paths.iter_mut().filter(|it| {
            !it.sighting.exists && !pointed_to.contains(&it.path) && it.message == folder.message
        }) {
            let path = format!("{}/{}", folder.path.trim_end_matches('/'), file.path);
            if workspace.look(&path).exists {
                (file.sighting, file.path, is_joined) = (workspace.look(&path), path, true);
            }
        }
        if is_joined {
            let folder = self.paths.remove(place);
            self.asides.push(folder);
        }
    }

    /// What exists is read and what doesn't is written, unless the words say otherwise.
    fn assign_roles(&mut self, pointed_to: &[String], wording: &str) {
        let is_pointed_to =
            |named: &NamedPath| named.spellings.iter().any(|it| pointed_to.contains(it));
        let any_exists = addresses(wording).next().is_some()
            || self.paths.iter().any(|named| named.sighting.exists);
        let has_new_file = self.paths.iter().any(|it| !it.sighting.exists && !it.is_folder());
        let has_plain_source = self.paths.iter().any(|it| it.sighting.exists && !is_pointed_to(it));
        for (place, named) in self.paths.iter_mut().enumerate() {
            let is_target = match named.sighting.exists {
                true => {
                    is_pointed_to(named) && has_plain_source && (named.is_folder() || !has_new_file)
                }
                false => {
                    is_pointed_to(named)
                        || any_exists
                        || (place > 0 && named.sighting.nearest.is_none())
                }
            };
            if is_target {
                named.role = ThingRole::Target;
            }
        }
        // "Take the photos from inbox and put them in done."
        if self.paths.len() > 1
            && self.asides.is_empty()
            && self.paths.iter().all(|it| it.role == ThingRole::Source)
        {
            let is_taken_from = |it: &NamedPath| {
                ["from ", "out of ", "从", "从 "]
                    .iter()
                    .any(|word| wording.contains(&format!("{word}{}", it.path)))
            };
            let has_source = self.paths.last().is_some_and(is_taken_from);
            let target = if has_source { self.paths.first_mut() } else { self.paths.last_mut() };
            target
                .filter(|it| it.sighting.is_folder)
                .into_iter()
                .for_each(|it| it.role = ThingRole::Target);
        }
    }
}

impl NamedPath {
    fn new(path: &str, message: usize, is_example: bool, workspace: &dyn Workspace) -> Self {
        let (sighting, role, spellings) =
            (workspace.look(path), ThingRole::Source, vec![path.to_owned()]);
        Self { path: path.to_owned(), role, sighting, message, spellings, is_example }
    }
}

fn is_example(mention: &Mention, all: &[Mention], text: &str, workspace: &dyn Workspace) -> bool {
    let path = |mention: &Mention| &text[mention.place.clone()];
    let is_file = |it: &Mention| extension(path(it)).is_some();
    let place = all.iter().position(|it| it.place == mention.place).unwrap_or(0);
    let are_joined = |pair: &[Mention]| {
        is_file(&pair[0])
            && is_file(&pair[1])
            && JOINS_EXAMPLES.is_match(&text[pair[0].place.end..pair[1].place.start])
    };
    let first = (0..place).rev().take_while(|it| are_joined(&all[*it..])).last().unwrap_or(place);
    let last = (place..all.len() - 1)
        .take_while(|it| are_joined(&all[*it..]))
        .last()
        .map_or(place, |it| it + 1);
    let (row, before) = (&all[first..=last], &text[..all[first].place.start]);
    let is_a_wish =
        ["'d like", "’d like", "would like"].iter().any(|it| before.trim_end().ends_with(it));
    let without_digits = |it: &Mention| path(it).replace(|c: char| c.is_ascii_digit(), "");
    let is_numbered =
        row.len() > 1 && row.iter().all(|it| without_digits(it) == without_digits(&row[0]));
    let is_introduced = (INTRODUCES_EXAMPLE.is_match(before) && !is_a_wish)
        || ENDS_EXAMPLE.is_match(&text[all[last].place.end..]);
    let is_in_a_folder = |it: &Mention| !workspace.look(path(it)).exists || path(it).contains('/');
    let has_many = all.iter().any(|it| workspace.look(path(it)).is_folder);
    let is_before_and_after = row.len() == 2
        && has_many
        && !workspace.look(path(&row[0])).exists
        && !text[row[0].place.end..row[1].place.start].contains("and");
    let is_bare_so = before.trim_end().ends_with("so") && row.len() == 1;
    let is_unreal = row.iter().all(|it| !workspace.look(path(it)).exists);
    let is_a_subfolder = !is_file(mention) && path(mention).trim_end_matches('/').contains('/');
    let follows_one = place > 0 && {
        let earlier = &all[place - 1];
        JOINS_EXAMPLES.is_match(&text[earlier.place.end..mention.place.start])
            && INTRODUCES_EXAMPLE.is_match(&text[..earlier.place.start])
    };
    if is_a_subfolder {
        return has_many && is_unreal && ((is_introduced && !is_bare_so) || follows_one);
    }
    is_file(mention)
        && ((is_introduced
            && !is_bare_so
            && row.iter().all(is_in_a_folder)
            && (is_unreal || has_many))
            || (is_numbered && is_unreal)
            || is_before_and_after
            || (PLACEHOLDER.is_match(path(mention)) && is_unreal))
}
