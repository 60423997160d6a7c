use std::fs;
use std::path::Path;

use sqlx::Connection;
use tenon_store::{Store, StoreError};
use tokio::task::JoinSet;

use crate::Home;

const PAGE: usize = 4096;

async fn used_home() -> Home {
    let home = Home::new();
    let store = home.open().await;
    store.register(None, "crop", "{}").await.unwrap();
    store.create_conversation("crop", Path::new(".")).await.unwrap();
    store.close().await;
    home.execute("PRAGMA wal_checkpoint(TRUNCATE)").await.unwrap();
    home
}

async fn refused_and_untouched(home: &Home) -> StoreError {
    let before = fs::read(home.file()).unwrap();
    let error = Store::open(home.file()).await.unwrap_err();
    assert!(fs::read(home.file()).unwrap() == before, "the file was changed");
    assert!(error.to_string().contains(home.file().to_str().unwrap()), "{error}");
    error
}

/// Overwrites the first page of the table of definitions.
async fn scribble(home: &Home) {
    let mut connection = home.connect().await;
    let page = sqlx::query_scalar("SELECT rootpage FROM sqlite_schema WHERE name = 'definitions'");
    let page: u32 = page.fetch_one(&mut connection).await.unwrap();
    connection.close().await.unwrap();
    let mut bytes = fs::read(home.file()).unwrap();
    bytes[(page as usize - 1) * PAGE..][..PAGE].fill(0xAB);
    fs::write(home.file(), bytes).unwrap();
}

#[tokio::test]
async fn the_folder_is_made_whatever_its_name() {
    let home = Home::new();
    let file = home.folder.path().join("我的 #1 100%25").join("deeper").join("tenon.db");
    Store::open(&file).await.unwrap();
    assert!(file.is_file());
}

#[tokio::test]
async fn many_first_starts_at_once_all_succeed() {
    for _ in 0..10 {
        let home = Home::new();
        let starts = (0..6).map(|_| home.file()).map(|file| async move {
            Store::open(file).await.unwrap().register(None, "crop", "{}").await.unwrap()
        });
        JoinSet::from_iter(starts).join_all().await;
        assert_eq!(home.open().await.definitions().await.unwrap().len(), 6);
        let mode = sqlx::query_scalar::<_, String>("PRAGMA journal_mode");
        assert_eq!(mode.fetch_one(&mut home.connect().await).await.unwrap(), "wal");
    }
}

#[tokio::test]
async fn reading_goes_on_while_another_program_writes() {
    let home = used_home().await;
    let store = home.open().await;
    let mut writer = home.connect().await;
    sqlx::raw_sql("BEGIN EXCLUSIVE; DELETE FROM conversations").execute(&mut writer).await.unwrap();
    assert_eq!(store.conversations(10).await.unwrap().len(), 1);
}

#[tokio::test]
async fn a_database_from_a_newer_release_is_refused() {
    let home = used_home().await;
    let migration = "INSERT INTO _sqlx_migrations (version, description, success, checksum,
        execution_time) VALUES (9999, 'newer', TRUE, x'00', 0)";
    home.execute(migration).await.unwrap();
    let error = refused_and_untouched(&home).await;
    assert_eq!(error.code(), "store.newer");
    assert!(error.hint().en.starts_with("Update Tenon"));
}

#[tokio::test]
async fn a_file_that_is_cut_short_or_no_database_is_refused() {
    let home = used_home().await;
    let whole = fs::read(home.file()).unwrap();
    for bytes in [&whole[..PAGE * 3 + 7], "some notes, 一些笔记".as_bytes()] {
        let home = Home::new();
        fs::write(home.file(), bytes).unwrap();
        assert_eq!(refused_and_untouched(&home).await.code(), "store.damaged");
    }
}

#[tokio::test]
async fn another_programs_database_is_refused() {
    let home = Home::new();
    home.execute("CREATE TABLE recipes (name)").await.unwrap();
    assert_eq!(refused_and_untouched(&home).await.code(), "store.damaged");
}

#[tokio::test]
async fn a_damaged_database_is_not_migrated() {
    let home = used_home().await;
    home.execute("DELETE FROM _sqlx_migrations").await.unwrap();
    scribble(&home).await;
    assert_eq!(refused_and_untouched(&home).await.code(), "store.damaged");
}

#[tokio::test]
async fn a_damaged_page_fails_only_the_calls_that_meet_it() {
    let home = used_home().await;
    scribble(&home).await;
    let before = fs::read(home.file()).unwrap();
    let store = home.open().await;
    assert_eq!(store.definitions().await.unwrap_err().code(), "store.damaged");
    assert_eq!(store.register(None, "crop", "{}").await.unwrap_err().code(), "store.damaged");
    assert_eq!(store.conversations(10).await.unwrap().len(), 1);
    store.close().await;
    assert!(fs::read(home.file()).unwrap() == before, "the file was changed");
}

#[tokio::test]
async fn a_damaged_value_is_an_error() {
    let home = used_home().await;
    home.execute("UPDATE conversations SET state = '{'").await.unwrap();
    let store = home.open().await;
    let id = store.conversations(1).await.unwrap()[0].id;
    assert_eq!(store.conversation(id).await.unwrap_err().code(), "store.damaged");
}

#[tokio::test]
async fn a_place_that_cannot_hold_a_database_is_an_error() {
    let home = Home::new();
    fs::write(home.file(), "").unwrap();
    for path in [home.folder.path().to_owned(), home.file().join("tenon.db")] {
        assert_eq!(Store::open(path).await.unwrap_err().code(), "store.unavailable");
    }
}
