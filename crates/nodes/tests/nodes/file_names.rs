//! Names that keep their meaning: extensions, old encodings, and two sources with one result.

use encoding_rs::{BIG5, EUC_KR, Encoding, GBK, SHIFT_JIS};
use oem_cp::code_table::{ENCODING_TABLE_CP850, ENCODING_TABLE_CP852, ENCODING_TABLE_CP866};
use serde_json::{Value as Json, json};

use crate::test_env::{TestEnv, gbk, photo};

/// One member as Windows packs it: the name is in no stated encoding.
fn windows_zip(name: &[u8], method: u16, packed: &[u8], bytes: u32, crc: u32) -> Vec<u8> {
    let short = |number: usize| (number as u16).to_le_bytes().to_vec();
    let long = |number: usize| (number as u32).to_le_bytes().to_vec();
    let sizes = [long(crc as usize), long(packed.len()), long(bytes as usize)].concat();
    let shared =
        [short(21), short(0), short(method.into()), long(0), sizes, short(name.len()), short(0)]
            .concat();
    let local = [b"PK\x03\x04", &shared[..], name, packed].concat();
    let central = [&b"PK\x01\x02\x14\0"[..], &shared, &[0; 14], name].concat();
    let end = [long(0), short(1), short(1), long(central.len()), long(local.len()), short(0)];
    [&local[..], &central, b"PK\x05\x06", &end.concat()].concat()
}

fn listed(name: &[u8], encoding: Option<&str>) -> Json {
    let env = TestEnv::new().with("a.zip", windows_zip(name, 0, b"", 0, 0));
    let listed = env.run("zip.list", json!({ "file": "a.zip", "encoding": encoding }));
    listed.map_or_else(|fault| fault.message.into(), |mut listed| listed["names"][0].take())
}

#[test]
fn a_single_short_name_is_read_in_its_own_code_page() {
    let web = |encoding: &'static Encoding, names: &'static str| {
        names.split(' ').map(move |name| (name, encoding.encode(name).0.into_owned()))
    };
    let dos = |table, names: &'static str| {
        names
            .split(',')
            .map(move |name| (name, oem_cp::encode_string_checked(name, table).unwrap()))
    };
    let names = web(GBK, "发票 报价单 营业执照 合同 简历 图片 目录 学习 通知 工资表 身份证 张伟 猫 附件1 2024年报 蔬菜 培根 菜谱 鼎盛科技 PPT模板")
        .chain(web(BIG5, "報價單 會議記錄 發票 履歷表"))
        .chain(web(SHIFT_JIS, "請求書 見積書 テスト 写真 議事録"))
        .chain(web(EUC_KR, "견적서 계약서 이력서 회의록 사진"))
        .chain(web(encoding_rs::UTF_8, "café 发票 Größe Отчет"))
        .chain(dos(&ENCODING_TABLE_CP850, "Übersicht März,Größe,Müller,résumé,Año,Relatório,café"))
        .chain(dos(&ENCODING_TABLE_CP852, "Załącznik,Příloha"))
        .chain(dos(&ENCODING_TABLE_CP866, "Отчет,Договор,фото"));
    let read = names.map(|(name, bytes)| (name, listed(&[&bytes[..], b".pdf"].concat(), None)));
    let wrong: Vec<_> = read.filter(|(name, read)| *read != format!("{name}.pdf")).collect();
    assert_eq!(wrong, []);
    assert_eq!(listed(b"\x9b", Some("cp437")), "¢");
}

#[test]
fn a_few_words_of_chinese_are_read_as_such() {
    for text in ["发票", "报价单", "营业执照", "姓名,金额\n张三,5"] {
        let read =
            TestEnv::new().with("a.txt", gbk(text)).run("file.read", json!({ "file": "a.txt" }));
        assert_eq!(read.unwrap()["text"], text);
    }
    let korean = TestEnv::new().with("a.txt", EUC_KR.encode("회의록 정리").0);
    assert_eq!(korean.run("file.read", json!({ "file": "a.txt" })).unwrap()["text"], "회의록 정리");
}

#[test]
fn deflate64_is_unpacked_and_checked() {
    // "ab", and one match of 39,998 bytes, which plain deflate can't express.
    const PACKED: &[u8] = &[75, 76, 26, 221, 225, 132, 0];
    const CRC: u32 = 0xe5cd_ff10;
    let unpack = |bytes, crc| {
        let env = TestEnv::new().with("a.zip", windows_zip(b"b.txt", 9, PACKED, bytes, crc));
        env.run("zip.extract", json!({ "file": "a.zip" })).ok().map(|_| env.text("a/b.txt"))
    };
    assert_eq!(unpack(40_000, CRC), Some("ab".repeat(20_000)));
    assert_eq!([unpack(100, CRC), unpack(40_000, 1)], [None, None]);
}

#[cfg(unix)]
#[test]
fn a_zip_file_keeps_a_key_private_and_a_program_runnable() {
    use std::os::unix::fs::PermissionsExt;
    let env = TestEnv::new().with("in/key", "k").with("in/tool", "t");
    let modes = [("key", 0o600), ("tool", 0o700)];
    for (name, mode) in modes {
        std::fs::set_permissions(env.path("in").join(name), PermissionsExt::from_mode(mode))
            .unwrap();
    }
    let create = json!({ "files": "in", "path": "out.zip" });
    env.chain(&[("zip.create", create), ("zip.extract", json!({}))]).unwrap();
    for (name, mode) in modes {
        assert_eq!(
            env.path("out").join(name).metadata().unwrap().permissions().mode() & 0o777,
            mode
        );
    }
}

#[test]
fn a_renamed_file_keeps_its_whole_extension() {
    for (old, name, new) in [
        ("x.pdf", "Letter to Mr.Birch", "Letter to Mr.Birch.pdf"),
        ("x.pdf", "Invoice 2024.03", "Invoice 2024.03.pdf"),
        ("x.pdf", "john.smith", "john.smith.pdf"),
        ("x.pdf", "Order from example.com", "Order from example.com.pdf"),
        ("x.pdf", "y.PDF", "y.PDF"),
        ("x.txt", "y.md", "y.md"),
        ("x.qqq", "y.qqq", "y.qqq"),
        ("site.tar.gz", "backup", "backup.tar.gz"),
    ] {
        let renamed =
            TestEnv::new().with(old, "").run("file.rename", json!({ "file": old, "name": name }));
        assert_eq!(renamed.unwrap()["path"], new);
    }
    let env = TestEnv::new().with("site.tar.gz", "").with("to/site.tar.gz", "").with("x.pdf", "");
    let copy = env.run("file.copy", json!({ "file": "site.tar.gz", "folder": "to" }));
    assert_eq!(copy.unwrap()["path"], "to/site (2).tar.gz");
    let all = json!({ "files": ["site.tar.gz", "x.pdf"], "name": "{n} Dr.Lee" });
    assert_eq!(
        env.run("file.rename_all", all).unwrap()["files"],
        json!(["1 Dr.Lee.tar.gz", "2 Dr.Lee.pdf"])
    );
    let save = json!({ "image": "a.png", "path": "Mr.Birch" });
    assert_eq!(
        env.with_image("a.png", photo(2, 2)).run("image.save", save).unwrap()["path"],
        "Mr.Birch.png"
    );
}

#[test]
fn renames_by_regular_expression() {
    let env = TestEnv::new().with("scan 25.03.2024.pdf", "");
    let rename = |find: &str| {
        let files = ["scan 25.03.2024.pdf"];
        env.run(
            "file.rename_all",
            json!({ "files": files, "find": find, "replace": r"$3_\2_$1", "regex": true }),
        )
    };
    assert_eq!(rename("(").unwrap_err().code, "file.bad_pattern");
    assert_eq!(rename(r"(\d+)\.(\d+)\.(\d+)").unwrap()["files"][0], "scan 2024_03_25.pdf");
}

#[test]
fn converting_in_place_replaces_no_other_source() {
    for other in ["a.jpg", "a.webp"] {
        for target in [
            json!({ "folder": "in", "format": "png" }),
            json!({ "path": { "template": "in/{{ item.stem }}.png" } }),
        ] {
            let env = TestEnv::new().with_image(&format!("in/{other}"), photo(4, 2));
            let env = env.with_image("in/a.png", photo(6, 2));
            let save =
                json!({ "kind": "node", "id": "save", "node": "image.save", "arguments": target });
            let steps = json!([{ "kind": "for_each", "id": "each", "over": "in", "body": [save] }]);
            env.steps(steps, "each").unwrap();
            assert_eq!([env.image("in/a.png").width(), env.image("in/a (2).png").width()], [6, 4]);
        }
    }
}

#[test]
fn converting_one_picture_spares_its_namesake_and_repeats_no_result() {
    let convert = |env: &TestEnv| {
        let save = json!({ "image": "in/a.jpg", "folder": "in", "format": "png" });
        env.run("image.save", save).unwrap()["path"].take()
    };
    let env = TestEnv::new().with_image("in/a.jpg", photo(4, 2));
    assert_eq!([convert(&env), convert(&env)], ["in/a.png"; 2]);
    let env = env.with_image("in/a.png", photo(6, 2));
    assert_eq!(convert(&env), "in/a (2).png");
    assert_eq!(env.image("in/a.png").width(), 6);
}

#[test]
fn a_loop_mirrors_subfolders() {
    let env = TestEnv::new().with("in/a.txt", "top").with("in/x/y/a.txt", "deep");
    let node = |id: &str, node: &str, arguments: Json| json!({ "kind": "node", "id": id, "node": node, "arguments": arguments });
    let item = json!({ "expression": "item" });
    let body = [
        node("place", "file.relative_path", json!({ "file": item, "folder": "in" })),
        node(
            "copy",
            "file.copy",
            json!({ "file": item, "folder": { "template": "out/{{ place.subfolder }}" } }),
        ),
    ];
    let list = node("list", "file.list", json!({ "folder": "in", "recursive": true }));
    let each = json!({ "kind": "for_each", "id": "each", "over": { "expression": "list.files" }, "body": body });
    env.steps(json!([list, each]), "each").unwrap();
    assert_eq!([env.text("out/a.txt"), env.text("out/x/y/a.txt")], ["top", "deep"]);
}

#[test]
fn an_ending_that_came_with_the_old_stem_is_no_new_extension() {
    for (old, name, new) in [
        ("scan.jpg.pdf", "2024-scan.jpg", "2024-scan.jpg.pdf"),
        ("site.tar.gz", "old-site.tar", "old-site.tar.gz"),
        ("notes.txt.bak", "notes.txt", "notes.txt"),
    ] {
        let renamed =
            TestEnv::new().with(old, "").run("file.rename", json!({ "file": old, "name": name }));
        assert_eq!(renamed.unwrap()["path"], new);
    }
}

#[test]
fn chinese_names_are_listed_by_pinyin() {
    let env = TestEnv::new().with("张三.txt", "").with("李四.txt", "").with("安娜.txt", "");
    let listed = env.run("file.list", json!({ "folder": "." })).unwrap().to_string();
    let places = ["安娜", "李四", "张三"].map(|name| listed.find(name).unwrap());
    assert!(places.is_sorted(), "{listed}");
}

#[test]
fn of_equal_files_the_original_is_no_copy() {
    let env = TestEnv::new().with("a (2).jpg", "x").with("a - Copy.jpg", "x").with("a.jpg", "x");
    let found =
        env.run("file.duplicates", json!({ "files": ["a (2).jpg", "a - Copy.jpg", "a.jpg"] }));
    assert_eq!(found.unwrap()["groups"][0][0], "a.jpg");
}

#[cfg(unix)]
#[test]
fn a_link_that_is_not_packed_is_named() {
    let env = TestEnv::new().with("in/a.txt", "a");
    std::os::unix::fs::symlink("a.txt", env.path("in/b.txt")).unwrap();
    let notes = env.notes_of(&[("zip.create", json!({ "files": ["in"], "path": "a.zip" }))]);
    assert_eq!(notes, ["Left out \"in/b.txt\", which is only a link."]);
}
