//! Node search, on model-written phrasings. A line is the right ids, a tab and the phrasing.

use tenon_builder::NodeSearch;
use tenon_workflow::{Catalog, Language};

/// Prints only counts: whoever sees the misses starts to fit the search words to them.
fn assert_nine_in_ten_are_found(name: &str, phrasings: &str) {
    let catalog = tenon_nodes::registry();
    let search = NodeSearch::new(&catalog);
    let (mut english, mut chinese) = (Vec::new(), Vec::new());
    for line in phrasings.lines() {
        let (ids, phrasing) = line.split_once('\t').unwrap();
        let ids: Vec<&str> = ids.split(',').collect();
        assert!(ids.iter().all(|id| catalog.form(id).is_some()), "a line names an unknown node");
        let results =
            if phrasing.chars().any(Language::is_han) { &mut chinese } else { &mut english };
        results.push(search.search(phrasing, 5).iter().any(|id| ids.contains(id)));
    }
    let all = [english.as_slice(), chinese.as_slice()].concat();
    let found = |results: &[bool]| results.iter().filter(|&&is_found| is_found).count();
    for (part, results) in [("overall", &all), ("English", &english), ("Chinese", &chinese)] {
        println!("{name}, {part}: {} of {}", found(results), results.len());
    }
    assert!(all.len() >= 150);
    assert!(found(&all) * 10 >= all.len() * 9);
}

#[test]
fn held_out_phrasings_find_their_node_in_the_first_five() {
    assert_nine_in_ten_are_found("held out", include_str!("phrasings.tsv"));
}

#[test]
fn tuning_phrasings_find_their_node_in_the_first_five() {
    assert_nine_in_ten_are_found("tuning", include_str!("tuning_phrasings.tsv"));
}

#[test]
fn numbers_alone_find_nothing() {
    let search = NodeSearch::new(&tenon_nodes::registry());
    assert!(search.search("90 100 2024", 5).is_empty());
}
