//! The texts that the stages answer with, read and written. Recipes hold the same texts, and
//! `recipes/README.md` describes them.

pub mod flow;
pub mod plan;
pub mod requirement;

use crate::Obstacle;

/// The question or the refusal that an answer is.
pub fn obstacle_in(answer: &str) -> Option<Obstacle> {
    let (key, text) = unfenced(answer).trim().split_once([':', '：'])?;
    let text = text.trim().lines().next()?.to_owned();
    match key.to_lowercase().as_str() {
        "ask" => Some(Obstacle::Question(text)),
        "decline" => Some(Obstacle::Declined(text)),
        _ => None,
    }
}

/// What stands in an answer's code fence, or else all of it.
fn unfenced(answer: &str) -> &str {
    let is_fence = |at: &usize| *at == 0 || answer[..*at].ends_with('\n');
    let mut fences = answer.match_indices("```").map(|(at, _)| at).filter(is_fence);
    let Some(start) = fences.next() else { return answer };
    let inside = &answer[start..fences.next().unwrap_or(answer.len())];
    inside.split_once('\n').map_or("", |(_language, code)| code)
}

pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
