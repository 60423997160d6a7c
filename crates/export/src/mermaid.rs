//! A Mermaid flowchart, with a subgraph for each control block.

use tenon_workflow::{Catalog, Figure, FigureKind, Language, Workflow};

use crate::Export;

pub fn mermaid(workflow: &Workflow, catalog: &dyn Catalog, language: Language) -> Export {
    let mut chart = Chart { language, lines: vec!["flowchart TD".to_owned()], count: 0 };
    chart.sequence(&workflow.figures(catalog), 1);
    Export { text: chart.lines.join("\n") + "\n", notes: Vec::new() }
}

struct Chart {
    language: Language,
    lines: Vec<String>,
    count: usize,
}

impl Chart {
    fn sequence(&mut self, figures: &[Figure], depth: usize) {
        let ids: Vec<_> = figures.iter().map(|figure| self.figure(figure, depth)).collect();
        ids.windows(2).for_each(|pair| self.line(depth, pair.join(" --> ")));
    }

    /// Writes a figure, and returns its id in the chart. A step's own id could be a Mermaid
    /// keyword, such as `end` or `class`.
    fn figure(&mut self, figure: &Figure, depth: usize) -> String {
        self.count += 1;
        let id = format!("n{}", self.count);
        let lines = self.words(figure);
        match figure.kind {
            FigureKind::Start | FigureKind::End => {
                self.line(depth, format!("{id}([\"{}\"])", lines.join("<br>")));
            }
            _ if figure.children.is_empty() => {
                self.line(depth, format!("{id}[\"{}\"]", lines.join("<br>")));
            }
            kind => {
                // Mermaid leaves room for one line above a subgraph.
                self.line(depth, format!("subgraph {id}[\"{}\"]", lines.join(" · ")));
                self.line(
                    depth + 1,
                    format!("direction {}", if kind.forks() { "LR" } else { "TB" }),
                );
                if kind.forks() {
                    figure.children.iter().for_each(|it| drop(self.figure(it, depth + 1)));
                } else {
                    self.sequence(&figure.children, depth + 1);
                }
                self.line(depth, "end".to_owned());
            }
        }
        id
    }

    fn words(&self, figure: &Figure) -> Vec<String> {
        let language = self.language;
        let chips = figure.chips.iter().map(|chip| {
            format!("{}: {}", escaped(chip.name.get(language)), escaped(chip.value.get(language)))
        });
        std::iter::once(escaped(figure.title.get(language))).chain(chips).collect()
    }

    fn line(&mut self, depth: usize, text: String) {
        self.lines.push("  ".repeat(depth) + &text);
    }
}

/// Every sign that Mermaid, Markdown or HTML could read as its own becomes an entity. Mermaid also
/// obeys `direction TB` anywhere in a line, and an entity is the only way to break that up.
fn escaped(text: &str) -> String {
    let one = |character: char| match character {
        _ if character.is_control() || character.is_whitespace() => " ".to_owned(),
        _ if character.is_ascii_punctuation() && !",./".contains(character) => {
            format!("#{};", u32::from(character))
        }
        _ => character.to_string(),
    };
    text.chars().map(one).collect::<String>().replace("direction ", "direction#32;")
}
