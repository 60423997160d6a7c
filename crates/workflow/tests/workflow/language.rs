use tenon_workflow::{Language, Segmenter};

#[test]
fn a_long_latin_path_leaves_a_chinese_request_chinese() {
    for request in [
        "压缩 /home/someone/Pictures/holiday-photos/summer_vacation_2024/IMG_2041.jpeg",
        r#"把 "C:\Users\someone\My Pictures\Summer Trip" 变灰"#,
        "下载 https://example.com/reports/quarterly/financial-summary.pdf",
        "排序quarterly_revenue_by_region_final.xlsx",
    ] {
        assert_eq!(Language::of(request), Language::Zh, "{request}");
    }
    for request in ["shrink 照片/a.png", "sort a.csv by the column 名", "/a/b.png"] {
        assert_eq!(Language::of(request), Language::En, "{request}");
    }
}

#[test]
fn terms_are_stems_and_overlapping_runs_without_the_fillers() {
    let terms = |width, fillers| Segmenter { width, fillers }.terms("The Photos改成灰, 图 2x");
    assert_eq!(terms(2, "a the"), ["photo", "改成", "成灰", "图", "2x"]);
    assert_eq!(terms(1, ""), ["the", "photo", "改", "成", "灰", "图", "2x"]);
}
