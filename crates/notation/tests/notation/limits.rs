use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{FORMS, refusal};

#[test]
fn a_text_past_a_limit_is_refused() {
    assert!(refusal(&"#".repeat(tenon_notation::MAX_BYTES + 1)).contains("larger than 1 MB"));
    assert!(refusal(&format!("x = {}", "[".repeat(9999))).contains("64 brackets"));
    assert!(refusal(&format!("x = {}", "f'{".repeat(9999))).contains("64 brackets"));
    assert!(refusal(&format!("x = 1{}", " + 1".repeat(9999))).contains("operators"));
    assert!(refusal(&format!("x = {}1", "not ".repeat(9999))).contains("operators"));
    assert!(refusal(&format!("x = [1]\n{}", "x = [x, x]\n".repeat(99))).contains("too large"));
    assert!(refusal(&format!("x = 1\n{}", "x = -x\n".repeat(9999))).contains("too large"));
    assert!(refusal(&"date.now()\n".repeat(2001)).contains("more than 2000 steps"));
    let nested: String = (0..99).map(|depth| format!("{}if True:\n", " ".repeat(depth))).collect();
    assert!(refusal(&nested).contains("nested more than"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_text_is_read_or_refused_at_one_of_its_lines(at in 0usize..150, cut in 0usize..9, noise in "[ \n(){}'\"\\[\\]:,.=fx0中\\\\#@]{0,3}") {
        let text = "rows = []\nfor f in file.list('in'):\n    if f.size > 1e3:\n        rows.append(f'{f.stem:>3}')\n\
                    t = table.filter('a.csv', lambda r: r['a'][1:] in rows)\nprint(t.row_count, 'rows')\n";
        let damaged = format!("{}{noise}{}", &text[..at], &text[at + cut..]);
        if let Err(error) = tenon_notation::read(&damaged, &*FORMS) {
            prop_assert!((1..=damaged.lines().count()).contains(&error.line));
        }
    }
}
