//! Small files of the formats that the templates take.

use std::fs::{self, File};
use std::io::{Cursor, Write};

use lopdf::{Dictionary, Document, Object, Stream, dictionary};
use tenon_tests::TestEnv;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

/// A page for each text.
pub fn pdf(texts: &[&str]) -> Vec<u8> {
    let mut pdf = Document::with_version("1.5");
    let tree = pdf.new_object_id();
    let font = dictionary! {
        "Type" => "Font", "Subtype" => "Type1", "BaseFont" => "Helvetica",
        "Encoding" => "WinAnsiEncoding",
    };
    let font = pdf.add_object(font);
    let page = |text: &&str| {
        let content = format!("BT /F1 12 Tf 50 500 Td ({text}) Tj ET");
        let content = pdf.add_object(Stream::new(Dictionary::new(), content.into()));
        Object::from(pdf.add_object(dictionary! {
            "Type" => "Page", "Parent" => tree, "Contents" => content,
            "MediaBox" => [0, 0, 420, 595].map(Object::from).to_vec(),
            "Resources" => dictionary! { "Font" => dictionary! { "F1" => font } },
        }))
    };
    let kids: Vec<_> = texts.iter().map(page).collect();
    let count = kids.len() as i64;
    pdf.set_object(tree, dictionary! { "Type" => "Pages", "Count" => count, "Kids" => kids });
    let root = pdf.add_object(dictionary! { "Type" => "Catalog", "Pages" => tree });
    pdf.trailer.set("Root", root);
    let mut bytes = Vec::new();
    pdf.save_to(&mut bytes).unwrap();
    bytes
}

pub fn pages(env: &TestEnv, path: &str) -> Vec<String> {
    let pdf = Document::load(env.folder().join(path)).unwrap();
    let text = |page| pdf.extract_text(&[page]).unwrap().trim().to_owned();
    pdf.get_pages().into_keys().map(text).collect()
}

pub fn zip(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn unzip(env: &TestEnv, path: &str, folder: &str) {
    let mut zip = ZipArchive::new(File::open(env.folder().join(path)).unwrap()).unwrap();
    zip.extract(env.folder().join(folder)).unwrap();
}

/// Writes a JPEG whose EXIF says when it was `taken`, such as `2024:03:05 10:00:00`.
pub fn dated_photo(env: &TestEnv, path: &str, taken: &str) {
    const HEADER: &[u8] = b"\xFF\xE1\0\x48Exif\0\0MM\0*\0\0\0\x08";
    const LINK_TO_DETAILS: &[u8] = b"\0\x01\x87\x69\0\x04\0\0\0\x01\0\0\0\x1A\0\0\0\0";
    const TIME_TAKEN: &[u8] = b"\0\x01\x90\x03\0\x02\0\0\0\x14\0\0\0\x2C\0\0\0\0";
    env.photo(path, 64, 48);
    let jpeg = bytes(env, path);
    let exif = [HEADER, LINK_TO_DETAILS, TIME_TAKEN, taken.as_bytes(), b"\0"].concat();
    env.write(path, [&jpeg[..2], &exif, &jpeg[2..]].concat());
}

pub fn bytes(env: &TestEnv, path: &str) -> Vec<u8> {
    fs::read(env.folder().join(path)).unwrap()
}

/// The files below a folder, sorted.
pub fn names(env: &TestEnv, folder: &str) -> Vec<String> {
    let mut found = Vec::new();
    for entry in env.folder().join(folder).read_dir().unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            let inner = names(env, &format!("{folder}/{name}"));
            found.extend(inner.iter().map(|inner| format!("{name}/{inner}")));
        } else {
            found.push(name);
        }
    }
    found.sort();
    found
}
