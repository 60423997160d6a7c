use jiff::civil::Date;
use jiff::tz::TimeZone;

use crate::Result;

/// For `taken 2021-07-04`, an MP4 file's headers. Any other description is the file's content.
pub fn make(description: &str) -> Result<Vec<u8>> {
    let Some(day) = description.strip_prefix("taken ") else { return Ok(description.into()) };
    let noon = day.parse::<Date>()?.at(12, 0, 0, 0).to_zoned_datetime(TimeZone::system())?;
    Ok(tenon_tests::video::mp4(noon.timestamp().as_second(), &[]))
}
