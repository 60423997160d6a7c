//! The elements that a page's own styles hide, such as the sort key in a table's cell.

use std::collections::HashSet;

use ego_tree::NodeId;
use scraper::{ElementRef, Html};
use simplecss::{AttributeOperator, PseudoClass, Rule, StyleSheet};
use tenon_engine::{Context, Fault};

use super::is_block;

/// Each is tried on each element.
const MAX_RULES: usize = 500;
/// Classes that the common linked style sheets hide, which aren't fetched.
const HIDDEN_CLASSES: [&str; 4] = ["sr-only", "visually-hidden", "screen-reader-text", "sortkey"];

pub fn find(html: &Html, context: &Context) -> Result<HashSet<NodeId>, Fault> {
    let elements = || html.root_element().descendent_elements();
    let is_for_screen =
        |style: &ElementRef| style.attr("media").is_none_or(|it| matches!(it, "all" | "screen"));
    let styles =
        elements().filter(|element| element.value().name() == "style").filter(is_for_screen);
    let css: String = styles.flat_map(|style| style.text()).collect();
    let sheet = StyleSheet::parse(&css);
    let hiding = |rule: &Rule| verdict(rule.declarations.iter().map(|it| (it.name, it.value)));
    let rules: Vec<_> = sheet
        .rules
        .iter()
        .filter_map(|rule| Some((&rule.selector, hiding(rule)?)))
        .take(MAX_RULES)
        .collect();
    let mut hidden = HashSet::new();
    for element in elements().filter(|element| !matches!(element.value().name(), "html" | "body")) {
        context.checkpoint()?;
        let own = element
            .attr("style")
            .unwrap_or_default()
            .split(';')
            .filter_map(|it| it.split_once(':'));
        // A hidden block is mostly a tab or a layout for another screen, which a click or a rule
        // that isn't read here brings back.
        let by_sheet = || {
            let is_small = !is_block(element.value()) || element.value().name() == "tr";
            let mut rules = rules.iter().rev().filter(|_| is_small);
            rules.find(|(selector, _)| selector.matches(&Styled(element))).map(|(_, hides)| *hides)
        };
        let is_marked = || {
            element.attr("hidden").is_some()
                || element.value().classes().any(|class| HIDDEN_CLASSES.contains(&class))
        };
        if verdict(own).or_else(by_sheet).unwrap_or_else(is_marked) {
            hidden.insert(element.id());
        }
    }
    Ok(hidden)
}

/// Whether these properties hide an element, if they say so either way.
fn verdict<'a>(properties: impl Iterator<Item = (&'a str, &'a str)>) -> Option<bool> {
    let (mut display, mut visibility) = (None, None);
    for (name, value) in properties {
        let value = value.split('!').next().unwrap_or_default().trim().to_ascii_lowercase();
        match &*name.trim().to_ascii_lowercase() {
            "display" => display = Some(value == "none"),
            "visibility" => visibility = Some(value == "hidden" || value == "collapse"),
            _ => {}
        }
    }
    display.max(visibility)
}

struct Styled<'h>(ElementRef<'h>);

impl simplecss::Element for Styled<'_> {
    fn parent_element(&self) -> Option<Self> {
        self.0.parent().and_then(ElementRef::wrap).map(Self)
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.0.prev_siblings().find_map(ElementRef::wrap).map(Self)
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.0.value().name().eq_ignore_ascii_case(name)
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator) -> bool {
        self.0.attr(name).is_some_and(|value| operator.matches(value))
    }

    fn pseudo_class_matches(&self, class: PseudoClass) -> bool {
        matches!(class, PseudoClass::FirstChild) && self.prev_sibling_element().is_none()
    }
}
