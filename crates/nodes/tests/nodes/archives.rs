use std::fs::{self, File};
use std::io::{Cursor, Read, Write};
use std::time::{Duration, SystemTime};

use serde_json::{Value as Json, json};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::test_env::{TestEnv, gbk};

pub fn samples(env: TestEnv) -> TestEnv {
    env.with("parcel.zip", zipped(&[("card.txt", "Enjoy"), ("gifts/socks.txt", "wool")]))
}

pub fn zipped(members: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for (name, content) in members {
        archive.start_file(name, options).unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub fn member(archive: Vec<u8>, name: &str) -> String {
    let mut text = String::new();
    let mut archive = ZipArchive::new(Cursor::new(archive)).unwrap();
    archive.by_name(name).unwrap().read_to_string(&mut text).unwrap();
    text
}

/// Overwrites the bytes at `offset` after each `mark`.
fn patch(archive: &mut [u8], mark: &[u8], offset: usize, new: &[u8]) {
    for start in 0..archive.len() {
        if archive[start..].starts_with(mark) {
            archive[start + offset..][..new.len()].copy_from_slice(new);
        }
    }
}

const LOCAL_HEADER: &[u8] = b"PK\x03\x04";
const CENTRAL_HEADER: &[u8] = b"PK\x01\x02";

fn packed(env: &TestEnv, arguments: Json) -> Json {
    env.chain(&[("zip.create", arguments), ("zip.list", json!({}))]).unwrap()["names"].take()
}

#[test]
fn a_folder_comes_back_as_it_was() {
    let env = TestEnv::new().with("in/报告/一.txt", "内容").with("in/.settings", "x");
    fs::create_dir(env.path("in/empty")).unwrap();
    let then = SystemTime::UNIX_EPOCH + Duration::from_secs(1_600_000_000);
    File::options().write(true).open(env.path("in/.settings")).unwrap().set_modified(then).unwrap();
    let create = json!({ "files": "in", "path": "copy" });
    env.chain(&[("zip.create", create), ("zip.extract", json!({}))]).unwrap();
    assert_eq!(env.text("copy/报告/一.txt"), "内容");
    assert!(env.path("copy/empty").is_dir());
    assert_eq!(fs::metadata(env.path("copy/.settings")).unwrap().modified().unwrap(), then);
}

#[test]
fn packs_below_the_common_folder_and_never_packs_itself() {
    let names = ["in/a/x.txt", "in/b/x.txt", "in/b/x.BAK", "in/cache/y.txt"];
    let env = names.iter().fold(TestEnv::new(), |env, name| env.with(name, name));
    let some = json!({ "files": ["in/b/x.txt", "in/a", "./in/a/x.txt"], "path": "some.zip" });
    assert_eq!(packed(&env, some), json!(["a/x.txt", "b/x.txt"]));
    for _ in 0..2 {
        let all = json!({ "files": "in", "path": "in/all.zip", "exclude": "bak, cache" });
        assert_eq!(packed(&env, all), json!(["a/x.txt", "b/x.txt"]));
    }
    let nothing = env.run("zip.create", json!({ "files": "in/a", "exclude": "txt" }));
    assert_eq!(nothing.unwrap_err().code, "zip.empty");
}

#[test]
fn reads_names_from_chinese_windows() {
    // The first of these is also valid UTF-8 when written in GBK.
    let names = ["目录.txt", "会议记录\\年度总结.txt"];
    let stand_ins = ["AAAA.txt", "BBBBBBBBBBBBBBBBB.txt"];
    let mut archive = zipped(&[(stand_ins[0], "1"), (stand_ins[1], "2"), ("__MACOSX/._x", "")]);
    for (name, stand_in) in names.iter().zip(stand_ins) {
        patch(&mut archive, stand_in.as_bytes(), 0, &gbk(name));
    }
    let env = TestEnv::new().with("a.zip", archive);
    let files = env.run("zip.extract", json!({ "file": "a.zip" })).unwrap()["files"].take();
    assert_eq!(files.as_array().unwrap().len(), 2);
    assert_eq!([env.text("a/目录.txt"), env.text("a/会议记录/年度总结.txt")], ["1", "2"]);
}

#[test]
fn refuses_a_bad_archive_before_it_writes() {
    let env = TestEnv::new();
    let with = |name: &str| zipped(&[("fine.txt", "1"), (name, "2")]);
    let mut link = ZipWriter::new_append(Cursor::new(with("b.txt"))).unwrap();
    link.add_symlink("link", "fine.txt", SimpleFileOptions::default()).unwrap();
    let mut locked = with("b.txt");
    patch(&mut locked, LOCAL_HEADER, 6, &[1]);
    patch(&mut locked, CENTRAL_HEADER, 8, &[1]);
    let mut huge = zipped(&["a", "b", "c", "d", "e", "f"].map(|name| (name, "")));
    patch(&mut huge, CENTRAL_HEADER, 24, &4_000_000_000u32.to_le_bytes());
    for (archive, code) in [
        (with("../escaped.txt"), "zip.unsafe_entry"),
        (with("a\\..\\..\\escaped.txt"), "zip.unsafe_entry"),
        (with(env.path("escaped.txt").to_str().unwrap()), "zip.unsafe_entry"),
        (link.finish().unwrap().into_inner(), "zip.unsafe_entry"),
        (locked, "zip.encrypted"),
        (huge, "zip.too_large"),
        (with("b.txt")[..60].to_vec(), "zip.unreadable"),
    ] {
        fs::write(env.path("a.zip"), archive).unwrap();
        assert_eq!(env.run("zip.extract", json!({ "file": "a.zip" })).unwrap_err().code, code);
        assert_eq!(fs::read_dir(env.path("")).unwrap().count(), 1, "{code}");
    }
}

#[test]
fn a_member_that_outgrows_its_stated_size_is_not_written() {
    let env = TestEnv::new().with("big.txt", "x".repeat(100_000));
    env.run("zip.create", json!({ "files": "big.txt" })).unwrap();
    let mut archive = env.bytes("big.zip");
    patch(&mut archive, LOCAL_HEADER, 22, &10u32.to_le_bytes());
    patch(&mut archive, CENTRAL_HEADER, 24, &10u32.to_le_bytes());
    let env = env.with("big.zip", archive);
    let refused = env.run("zip.extract", json!({ "file": "big.zip" })).unwrap_err();
    assert!(refused.message.contains("larger than its declared"), "{refused}");
    assert!(!env.path("big/big.txt").exists());
}

#[test]
fn keeps_a_file_that_is_in_the_way() {
    let env = samples(TestEnv::new()).with("parcel/card.txt", "mine");
    env.run("zip.extract", json!({ "file": "parcel.zip" })).unwrap();
    assert_eq!([env.text("parcel/card.txt"), env.text("parcel/card (2).txt")], ["mine", "Enjoy"]);
}

#[test]
fn tar_and_7z_files_are_made_listed_and_unpacked() {
    let long = format!("in/{}.txt", "长".repeat(60));
    for (name, mark) in
        [("copy.7z", &b"7z"[..]), ("copy.tar", b"empty"), ("copy.tar.gz", b"\x1f\x8b")]
    {
        let env =
            TestEnv::new().with("in/报告/一.txt", "内容").with("in/empty", "").with(&long, "x");
        let names = packed(&env, json!({ "files": "in", "path": name }));
        assert_eq!(names, json!(["empty", "报告/一.txt", long["in/".len()..]]));
        assert!(env.bytes(name).starts_with(mark), "{name}");
        env.run("zip.extract", json!({ "file": name })).unwrap();
        assert_eq!([env.text("copy/报告/一.txt"), env.text("copy/empty")], ["内容", ""]);

        let cut = env.bytes(name);
        let env = env.with("cut", &cut[..cut.len() / 2 + 1]);
        let refused = env.run("zip.extract", json!({ "file": "cut", "folder": "none" }));
        assert_eq!(
            (&*refused.unwrap_err().code, env.path("none").exists()),
            ("zip.unreadable", false)
        );
    }
}

#[test]
fn a_tar_file_with_a_link_or_an_endless_name_is_refused() {
    let with = |kind, name: &str| {
        let (mut archive, mut header) = (tar::Builder::new(Vec::new()), tar::Header::new_gnu());
        header.set_entry_type(kind);
        header.set_size(0);
        archive.append_data(&mut header, name, std::io::empty()).unwrap();
        let env = TestEnv::new().with("a.tar", archive.into_inner().unwrap());
        env.run("zip.extract", json!({ "file": "a.tar" })).unwrap_err().code
    };
    assert_eq!(with(tar::EntryType::Symlink, "link"), "zip.unsafe_entry");
    assert_eq!(with(tar::EntryType::Regular, &"n".repeat(2_000_000)), "zip.unreadable");
}
