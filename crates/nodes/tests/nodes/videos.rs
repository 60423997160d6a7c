use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde_json::{Value as Json, json};
use tenon_engine::Fault;
use tenon_tests::video::mp4;

use crate::test_env::TestEnv;

fn shot(name: &str, content: &[u8]) -> Result<Json, Fault> {
    TestEnv::new().with(name, content).run("image.exif", json!({ "path": name }))
}

fn taken(shot: &Json) -> String {
    shot["taken"].as_str().unwrap().replace('T', " ")
}

#[test]
fn a_phone_video_has_the_time_on_its_own_clock() {
    let tags = [
        ("creationdate", "2024-01-01T00:30:15+0800"),
        ("make", "Apple"),
        ("model", "iPhone 12"),
        ("location.ISO6709", "+30.2500+120.1250+010.000/"),
    ];
    let found = shot("a.MOV", &mp4(1_704_040_215, &tags)).unwrap();
    assert_eq!(taken(&found), "2024-01-01 00:30:15");
    assert_eq!(found["camera"], "Apple iPhone 12");
    assert_eq!([&found["latitude"], &found["longitude"]], [30.25, 120.125]);
}

#[test]
fn a_time_in_utc_is_given_in_this_computers_zone() {
    let local = TimeZone::system().to_datetime(Timestamp::from_second(1_600_000_000).unwrap());
    let found = shot("a.mp4", &mp4(1_600_000_000, &[])).unwrap();
    assert_eq!(taken(&found), local.to_string().replace('T', " "));
}

#[test]
fn a_video_without_a_date_has_none_and_a_cut_one_is_named() {
    let start_of_1904 = -2_082_844_800;
    assert_eq!(shot("a.mp4", &mp4(start_of_1904, &[])).unwrap()["taken"], Json::Null);
    assert_eq!(shot("a.avi", b"RIFF\0\0\0\0AVI LIST").unwrap()["taken"], Json::Null);
    assert_eq!(shot("a.mp4", &mp4(1, &[])[..5060]).unwrap_err().code, "video.unreadable");
}
