//! The comments that code writes into a small model's plan. It reads little else, so each has all
//! that the user said about its action, also where the requirement quoted less.

use crate::answers::one_line;
use crate::answers::plan::full_comment;
use crate::literals::clauses;
use crate::stages::{fold, overlaps, pieces};
use crate::{Action, Requirement, ThingRole};

/// One for each action.
pub fn comments(request: &str, wanted: &Requirement) -> Vec<String> {
    let mut said = vec![Vec::<&str>::new(); wanted.actions.len()];
    let mut last = None;
    for clause in clauses(request) {
        let touches = |words: &str| overlaps(words, clause);
        let mut owners = (0..said.len()).filter(|&it| touches(&wanted.actions[it].words));
        last = match (owners.next(), owners.next()) {
            _ if wanted.remarks.iter().any(|it| touches(it)) => None,
            (Some(only), None) => Some(only),
            // A clause that no line quotes goes on with the action before it.
            (None, _) => last,
            (Some(_), Some(_)) => None,
        };
        last.into_iter().for_each(|place| said[place].push(clause));
    }
    let mut comments: Vec<String> = Vec::new();
    for (action, said) in wanted.actions.iter().zip(said) {
        let mut words = one_line(&action.words);
        for clause in said {
            let is_inside = |piece: &str| fold(clause).contains(&fold(piece));
            let inside = pieces(&words).find(|it| is_inside(it)).map(str::to_owned);
            if fold(&words).contains(&fold(clause)) {
                continue;
            }
            words = match inside {
                Some(piece) => words.replacen(&piece, clause, 1),
                None => format!("{words} … {clause}"),
            };
        }
        comments.push(full_comment(&Action { words, ..action.clone() }));
    }
    let is_named = |path: &&str| comments.iter().any(|it| it.contains(path.trim_end_matches('/')));
    let unnamed = wanted.paths(ThingRole::Target).filter(|path| !is_named(path));
    let unnamed: String = unnamed.map(|path| format!(" … {path}")).collect();
    comments.last_mut().into_iter().for_each(|last| *last += &unnamed);
    comments
}
