//! Every example of every node runs, on the sample files made here.

use std::sync::LazyLock;

use image::{ImageFormat, Rgba, RgbaImage};
use rust_xlsxwriter::Workbook;
use serde_json::Value as Json;
use tenon_workflow::Catalog;

use crate::test_env::{TestEnv, encoded, gbk, photo};

const BOOKS: &str = "\
title,author,pages,lent,note
Emma,Austen,474,2023-05-20,
Orlando,Woolf,228,2023-02-11,signed
The Waves,Woolf,297,2023-06-15,
Candide,Voltaire,94,2023-11-30,torn cover
Emma,Austen,474,2023-05-20,
";

fn samples() -> TestEnv {
    static GARDEN: LazyLock<Vec<u8>> =
        LazyLock::new(|| encoded(photo(480, 360), ImageFormat::Jpeg));
    let mut plants = Workbook::new();
    for (season, plant) in [("Spring", "tulip"), ("Autumn", "aster")] {
        let sheet = plants.add_worksheet().set_name(season).unwrap();
        sheet.write_row(0, 0, ["plant", "pots"]).unwrap();
        sheet.write(1, 0, plant).unwrap().write(1, 1, 12).unwrap();
    }
    let badge =
        RgbaImage::from_fn(96, 96, |x, y| Rgba([200, 40, y as u8, if x < 48 { 255 } else { 0 }]));
    let env = crate::archives::samples(crate::file_upkeep::samples(crate::world_samples::samples(
        TestEnv::new(),
    )));
    let env = crate::image_metadata::samples(env);
    let env = crate::image_keeping::samples(crate::scans::samples(crate::saved_mail::samples(env)));
    let env = crate::data_formats::samples(env);
    let env = crate::table_samples::samples(env);
    let env = crate::pdf_forms::samples(crate::pdf_tables::samples(env));
    let env = crate::office_files::samples(env);
    crate::word::samples(crate::pdfs::samples(env))
        .with("notes.txt", "Buy milk.")
        .with("choir.txt", "Choir meets in the old chapel on Friday.")
        .with("letter.txt", gbk("你好"))
        .with("inbox/memo.txt", "Call Jo.")
        .with("inbox/old/draft.txt", "")
        .with_image("inbox/scan2.png", photo(2, 2))
        .with_image("inbox/scan10.png", photo(2, 2))
        .with("garden.jpg", &*GARDEN)
        .with_image("badge.png", badge)
        .with("books.csv", BOOKS)
        .with("pupils.csv", gbk("姓名,班级\n王芳,三班\n"))
        .with("plants.xlsx", plants.save_to_buffer().unwrap())
}

/// Whether `whole` has all that `part` has. A list is given in full, except for a table's row.
fn includes(whole: &Json, part: &Json, is_row: bool) -> bool {
    match (whole, part) {
        (Json::Object(whole), Json::Object(part)) => part
            .iter()
            .all(|(key, part)| whole.get(key).is_some_and(|whole| includes(whole, part, false))),
        (Json::Array(whole), Json::Array(part)) => {
            (whole.len() == part.len() || (is_row && whole.len() > part.len()))
                && whole.iter().zip(part).all(|(whole, part)| includes(whole, part, true))
        }
        (Json::String(whole), Json::String(part)) => whole.replace('\\', "/") == *part,
        _ => whole == part,
    }
}

#[test]
fn every_example_gives_what_it_says() {
    for form in tenon_nodes::registry().forms() {
        // It would fill the real trash, so its examples run in a process of their own.
        if form.id == "file.trash" {
            continue;
        }
        for example in &form.examples {
            let name = format!("{}: {}", form.id, example.request.en);
            let outputs = samples().run(&form.id, example.arguments.clone().into());
            let outputs = outputs.unwrap_or_else(|fault| panic!("{name}: {fault}"));
            assert!(includes(&outputs, &example.gives, false), "{name} gave {outputs}");
        }
    }
}
