use std::path::Path;

use serde_json::{Value as Json, json};
use tenon_store::{Conversation, ConversationId, StageRecord, Store};
use ts_rs::TS;

use crate::{AWKWARD, Home, UNKNOWN_ID};

async fn three_stages_in(store: &Store) -> Conversation {
    let mut conversation = store.create_conversation("photos", Path::new("相册")).await.unwrap();
    conversation.title = AWKWARD.into();
    conversation.state = json!({"stage": "selection", "ratio": 0.1 + 0.2});
    conversation.messages = (0..12).map(|n| json!({"n": n, "text": AWKWARD})).collect();
    conversation.stages = ["requirement", "skeleton", "selection"]
        .map(|name| StageRecord { name: name.into(), output: json!([name, AWKWARD]) })
        .into();
    conversation.definition_id = Some(store.register(None, "photos", "{}").await.unwrap().id);
    store.save_conversation(&conversation).await.unwrap();
    conversation
}

async fn assert_stored(store: &Store, expected: &Conversation) {
    let stored = store.conversation(expected.id).await.unwrap();
    assert_eq!(stored, Conversation { updated_at: stored.updated_at.clone(), ..expected.clone() });
}

#[tokio::test]
async fn a_new_conversation_reads_back_empty() {
    let home = Home::new();
    let store = home.open().await;
    let created = store.create_conversation(AWKWARD, Path::new("a b")).await.unwrap();
    assert_eq!(store.conversation(created.id).await.unwrap(), created);
    assert_eq!((created.title.as_str(), &created.state), (AWKWARD, &Json::Null));
    assert!(created.created_at.parse::<jiff::Timestamp>().is_ok());
    assert_eq!(created.created_at.len(), "2000-01-01T00:00:00.000000Z".len());
}

#[tokio::test]
async fn a_saved_conversation_survives_reopening() {
    let home = Home::new();
    let store = home.open().await;
    let conversation = three_stages_in(&store).await;
    store.close().await;
    assert_stored(&home.open().await, &conversation).await;
}

#[tokio::test]
async fn going_back_removes_later_stages_and_messages_of_that_conversation_only() {
    let home = Home::new();
    let store = home.open().await;
    let (mut conversation, other) = (three_stages_in(&store).await, three_stages_in(&store).await);
    conversation.stages.truncate(1);
    conversation.messages.truncate(3);
    conversation.messages[2] = json!("edited");
    conversation.definition_id = None;
    store.save_conversation(&conversation).await.unwrap();
    assert_stored(&store, &conversation).await;
    assert_stored(&store, &other).await;
}

#[tokio::test]
async fn a_save_that_fails_at_its_last_row_changes_nothing() {
    let nested = |levels| (0..levels).fold(json!(1), |inner, _| json!([inner]));
    let home = Home::new();
    let store = home.open().await;
    let mut before = three_stages_in(&store).await;
    before.stages[2].output = nested(127);
    store.save_conversation(&before).await.unwrap();

    let mut after = Conversation { title: "new".into(), messages: vec![], ..before.clone() };
    after.stages[2].output = nested(128);
    assert_eq!(store.save_conversation(&after).await.unwrap_err().code(), "store.too_deep");
    assert_stored(&store, &before).await;
}

#[tokio::test]
async fn the_list_starts_with_the_last_one_saved() {
    let home = Home::new();
    let store = home.open().await;
    let first = store.create_conversation("first", Path::new(".")).await.unwrap();
    for title in ["second", "third"] {
        store.create_conversation(title, Path::new(".")).await.unwrap();
    }
    store.save_conversation(&first).await.unwrap();
    let list = store.conversations(2).await.unwrap();
    assert_eq!(list.iter().map(|c| c.title.as_str()).collect::<Vec<_>>(), ["first", "third"]);
}

#[tokio::test]
async fn conversations_without_a_title_take_no_place_in_the_list() {
    let home = Home::new();
    let store = home.open().await;
    for title in ["asked", "", ""] {
        store.create_conversation(title, Path::new(".")).await.unwrap();
    }
    let list = store.conversations(2).await.unwrap();
    assert_eq!(list.iter().map(|c| c.title.as_str()).collect::<Vec<_>>(), ["asked"]);
}

#[tokio::test]
async fn unknown_ids_are_named() {
    let home = Home::new();
    let store = home.open().await;
    let known = three_stages_in(&store).await;
    let id = UNKNOWN_ID.parse().unwrap();
    let missing = format!("there is no conversation with the id {UNKNOWN_ID}");
    assert_eq!(store.conversation(id).await.unwrap_err().to_string(), missing);
    let stray = Conversation { id, ..known.clone() };
    assert_eq!(store.save_conversation(&stray).await.unwrap_err().to_string(), missing);
    let dangling = Conversation { definition_id: UNKNOWN_ID.parse().ok(), ..known };
    assert_eq!(store.save_conversation(&dangling).await.unwrap_err().code(), "store.not_found");
}

#[cfg(unix)]
#[tokio::test]
async fn a_folder_that_text_cannot_name_is_refused() {
    use std::os::unix::ffi::OsStrExt;
    let folder = Path::new(std::ffi::OsStr::from_bytes(b"\xcf\xe0\xb2\xe1"));
    let home = Home::new();
    let error = home.open().await.create_conversation("", folder).await.unwrap_err();
    assert_eq!(error.code(), "store.bad_folder");
}

#[test]
fn an_id_is_text_everywhere() {
    let id: ConversationId = format!(" {}\n", UNKNOWN_ID.to_uppercase()).parse().unwrap();
    assert_eq!(id.to_string(), UNKNOWN_ID);
    assert_eq!(json!(id), UNKNOWN_ID);
    assert_eq!(serde_json::from_value::<ConversationId>(json!(UNKNOWN_ID)).unwrap(), id);
    assert_eq!(ConversationId::inline(&ts_rs::Config::default()), "string");
    assert_eq!("0190".parse::<ConversationId>().unwrap_err().code(), "store.bad_id");
}
