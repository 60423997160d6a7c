use std::path::Path;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use serde_json::{Value as Json, json};
use tenon_engine::triggers::*;
use tenon_workflow::Schedule;

fn timetable(cron: &str, zone: &str) -> Timetable {
    Timetable::new(&Schedule { cron: cron.into(), time_zone: Some(zone.into()) }).unwrap()
}

fn at(time: &str) -> Timestamp {
    time.parse().unwrap()
}

/// When it fires, for a clock that is looked at each minute.
fn firings(timetable: &Timetable, from: &str, hours: i64) -> Vec<String> {
    let mut served = at(from);
    let minute = |n: i64| Timestamp::from_second(at(from).as_second() + n * 60).unwrap();
    let due = (1..=hours * 60).map(minute).filter(|now| timetable.take_due(&mut served, *now));
    due.map(|time| time.to_string()).collect()
}

#[test]
fn a_schedule_keeps_to_its_time_zone() {
    let next = timetable("0 9 * * 1", "Asia/Shanghai").next_after(at("2026-03-01T00:00:00.5Z"));
    assert_eq!(next, Some(at("2026-03-02T01:00:00Z")));
}

#[test]
fn a_time_that_the_clocks_skip_comes_right_after_the_gap() {
    let fired = firings(&timetable("30 2 * * *", "Europe/Berlin"), "2026-03-28T22:00:00Z", 28);
    assert_eq!(fired, ["2026-03-29T01:00:00Z", "2026-03-30T00:30:00Z"]);
}

#[test]
fn a_time_that_the_clocks_repeat_comes_once_and_an_interval_goes_on() {
    let night = |cron| firings(&timetable(cron, "Europe/Berlin"), "2026-10-24T23:30:00Z", 3);
    assert_eq!(night("30 2 * * *"), ["2026-10-25T00:30:00Z"]);
    assert_eq!(night("30 2,14 * * *"), ["2026-10-25T00:30:00Z"]);
    let hourly = ["2026-10-25T00:00:00Z", "2026-10-25T01:00:00Z", "2026-10-25T02:00:00Z"];
    assert_eq!(night("0 * * * *"), hourly);
}

#[test]
fn a_computer_that_was_off_for_a_week_catches_up_once() {
    let (daily, mut served) = (timetable("0 9 * * *", "UTC"), at("2026-05-01T09:00:00Z"));
    assert!(daily.take_due(&mut served, at("2026-05-08T14:00:00Z")));
    assert!(!daily.take_due(&mut served, at("2026-05-08T14:00:01Z")));
    assert_eq!(daily.next_after(served), Some(at("2026-05-09T09:00:00Z")));
}

#[test]
fn a_clock_that_is_set_back_repeats_no_run_and_stalls_none() {
    let (daily, mut served) = (timetable("0 9 * * *", "UTC"), at("2026-05-01T09:00:00Z"));
    for now in ["2026-05-01T08:55:00Z", "2026-05-01T09:00:00Z", "2025-05-01T08:00:00Z"] {
        assert!(!daily.take_due(&mut served, at(now)));
    }
    assert!(daily.take_due(&mut served, at("2025-05-01T09:00:00Z")));
}

fn listing(files: &[(&str, i64)]) -> Listing {
    files.iter().map(|&(name, bytes)| (name.to_owned(), FileStamp { bytes, modified: 1 })).collect()
}

#[test]
fn a_file_that_is_still_being_written_comes_once_after_it_has_settled() {
    let (mut arrivals, start) = (Arrivals::new(listing(&[("old.pdf", 5)])), Instant::now());
    let mut fired = Vec::new();
    for second in 0..30 {
        let files = listing(&[("old.pdf", 5), ("new.pdf", 1 + second.min(10) / 2)]);
        for name in arrivals.settled(&files, start + Duration::from_secs(second as u64)) {
            arrivals.note(&name, files[&name]);
            fired.push((name, second as u64));
        }
    }
    assert_eq!(fired, [("new.pdf".to_owned(), 10 + SETTLING_TIME.as_secs())]);
    assert!(!arrivals.is_waiting());
}

fn settle(arrivals: &mut Arrivals, files: &[(&str, i64)]) -> Vec<String> {
    let start = Instant::now();
    arrivals.settled(&listing(files), start);
    arrivals.settled(&listing(files), start + SETTLING_TIME)
}

#[test]
fn hidden_empty_and_partly_downloaded_files_are_passed_over() {
    let mut arrivals = Arrivals::default();
    let names = [".a.pdf", "~$b.docx", "c.pdf.CRDOWNLOAD", "d.pdf", "d.pdf.part", "e.tmp", "f.pdf"];
    let files = [&names.map(|name| (name, 9))[..], &[("empty.pdf", 0)]].concat();
    assert_eq!(settle(&mut arrivals, &files), ["f.pdf"]);
    assert_eq!(settle(&mut arrivals, &[("c.pdf", 9), ("d.pdf", 9)]), ["c.pdf", "d.pdf"]);
}

#[test]
fn a_known_name_comes_again_with_new_content_or_after_it_was_gone() {
    let mut arrivals = Arrivals::new(listing(&[("a.pdf", 5), ("b.pdf", 5)]));
    assert_eq!(settle(&mut arrivals, &[("a.pdf", 6)]), ["a.pdf"]);
    assert_eq!(arrivals.take_unsaved(), [("b.pdf".to_owned(), None)]);
    assert_eq!(settle(&mut arrivals, &[("b.pdf", 5)]), ["b.pdf"]);
}

#[test]
fn a_folder_lists_its_own_files() {
    let base = tempfile::tempdir().unwrap();
    std::fs::create_dir_all(base.path().join("in/sub")).unwrap();
    std::fs::write(base.path().join("in/a.txt"), "abc").unwrap();
    let watch = FolderWatch::new(base.path(), Path::new("./in/")).unwrap();
    assert_eq!(watch.list().unwrap(), [("a.txt".to_owned(), watch.stamp("a.txt").unwrap())].into());
    let missing = FolderWatch::new(base.path(), Path::new("out")).err().unwrap();
    assert_eq!(missing.code, "file.not_found");
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_is_being_written_until_its_writer_closes_it() {
    let base = tempfile::tempdir().unwrap();
    let watch = FolderWatch::new(base.path(), Path::new(".")).unwrap();
    let writer = std::fs::File::create(base.path().join("a.txt")).unwrap();
    let _reader = std::fs::File::open(base.path().join("a.txt")).unwrap();
    assert_eq!(watch.being_written(), ["a.txt".to_owned()].into());
    drop(writer);
    // Another test's new child process may share the handle for a moment.
    while !watch.being_written().is_empty() {
        std::thread::yield_now();
    }
}

/// A webhook with the token "right" that answers with its inputs.
async fn echo() -> impl Fn() -> reqwest::RequestBuilder {
    let mut webhook = Webhook::open(0, TokenDigest::of("right")).await.unwrap();
    let url = Webhook::url(webhook.port());
    tokio::spawn(async move {
        while let Some(Call { inputs, answer }) = webhook.next_call().await {
            answer.send(Ok(inputs.into())).unwrap();
        }
    });
    let client = reqwest::Client::builder().no_proxy().build().unwrap();
    move || client.post(&url)
}

async fn answer(request: reqwest::RequestBuilder) -> (u16, Json) {
    let response = request.send().await.unwrap();
    (response.status().as_u16(), response.json().await.unwrap())
}

#[tokio::test]
async fn a_webhook_takes_inputs_only_from_a_small_json_object_with_the_token() {
    let post = echo().await;
    let allowed = || post().bearer_auth("right");
    assert_eq!(answer(allowed().body(r#"{"名":1}"#)).await, (200, json!({ "名": 1 })));
    assert_eq!(answer(allowed()).await, (200, json!({})));
    for (request, status, code) in [
        (post(), 401, "webhook.token"),
        (post().bearer_auth("righ"), 401, "webhook.token"),
        (allowed().header("host", "tenon.example"), 403, "webhook.host"),
        (allowed().body("[1]"), 400, "webhook.body"),
        (allowed().body("{"), 400, "webhook.body"),
        (allowed().body(vec![b' '; MAX_BODY_BYTES + 1]), 413, "webhook.too_large"),
    ] {
        let (got, body) = answer(request).await;
        assert_eq!((got, &body["error"]["code"]), (status, &json!(code)));
    }
}

#[tokio::test]
async fn a_webhook_limits_the_calls_of_a_minute() {
    let post = echo().await;
    assert_eq!(answer(post()).await.0, 401);
    for _ in 0..MAX_CALLS_A_MINUTE {
        assert_eq!(answer(post().bearer_auth("right")).await.0, 200);
    }
    assert_eq!(answer(post().bearer_auth("right")).await.0, 429);
    tokio::time::pause();
    tokio::time::advance(Duration::from_secs(60)).await;
    tokio::time::resume();
    assert_eq!(answer(post().bearer_auth("right")).await.0, 200);
}
