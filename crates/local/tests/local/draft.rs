use tenon_local::draft::draft;

#[test]
fn a_draft_goes_on_as_the_best_match_did() {
    assert_eq!(draft(b"xab123456 ab7890 xab", 1), b"123");
    assert_eq!(draft(b"ab1234 ab5678-ab", 2), b"56");
    assert_eq!(draft(b"abcd12345678-abcd", 1), b"1234567");
    assert_eq!(draft(b"ab1234 b", 1), b"");
}
