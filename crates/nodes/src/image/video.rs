//! When, where and with which camera a video was taken.

use std::fs::File;
use std::path::Path;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::{Offset, TimeZone};
use nom_exif::{Error, MediaParser, MediaSource, TrackInfo, TrackInfoTag};
use tenon_engine::{Fault, fault};

use super::read_exif::{Shot, camera};

/// Only the file's headers are read, so it may have any size.
pub fn shot(file: File, path: &Path) -> Result<Shot, Fault> {
    let track = MediaSource::seekable(file).and_then(|it| MediaParser::new().parse_track(it));
    let track = match track {
        Ok(track) => track,
        // Such as AVI.
        Err(Error::UnsupportedFormat) => return Ok(Shot::unknown()),
        Err(error) => {
            return Err(fault!("video.unreadable", path = path.display(), error));
        }
    };
    let text = |tag| Some(track.get(tag)?.as_str()?.to_owned());
    Ok(Shot {
        taken: taken(&track),
        camera: camera(text(TrackInfoTag::Make), text(TrackInfoTag::Model)),
        latitude: track.gps_info().and_then(|place| place.latitude_decimal()),
        longitude: track.gps_info().and_then(|place| place.longitude_decimal()),
        ..Shot::unknown()
    })
}

/// Apple's cameras record their own clock's time beside their make. Others record only UTC.
fn taken(track: &TrackInfo) -> Option<DateTime> {
    let moment = track.get(TrackInfoTag::CreateDate)?.as_datetime()?.aware()?;
    // A file without a date has the start of 1904 or of 1970.
    let seconds = Some(moment.timestamp()).filter(|&seconds| seconds > 0)?;
    let zone = match moment.offset().local_minus_utc() {
        0 if track.get(TrackInfoTag::Make).is_none() => TimeZone::system(),
        offset => TimeZone::fixed(Offset::from_seconds(offset).ok()?),
    };
    Some(zone.to_datetime(Timestamp::from_second(seconds).ok()?))
}
