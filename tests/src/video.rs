//! The headers of a video, with no frames.

const SECONDS_FROM_1904_TO_1970: i64 = 2_082_844_800;

/// An MP4 file that was recorded at a Unix time, with QuickTime's `tags` such as `make`.
pub fn mp4(recorded: i64, tags: &[(&str, &str)]) -> Vec<u8> {
    let mut header = [0; 100];
    header[4..8].copy_from_slice(&((recorded + SECONDS_FROM_1904_TO_1970) as u32).to_be_bytes());
    header[12..16].copy_from_slice(&1000u32.to_be_bytes());
    let (mut keys, mut values) = ((tags.len() as u64).to_be_bytes().to_vec(), Vec::new());
    for (number, (key, value)) in (1u32..).zip(tags) {
        keys.extend(atom(b"mdta", format!("com.apple.quicktime.{key}").as_bytes()));
        let text = [&[0, 0, 0, 1, 0, 0, 0, 0], value.as_bytes()].concat();
        values.extend(atom(&number.to_be_bytes(), &atom(b"data", &text)));
    }
    let tags = [atom(b"keys", &keys), atom(b"ilst", &values)].concat();
    let movie = [atom(b"mvhd", &header), atom(b"meta", &tags)].concat();
    [atom(b"ftyp", b"isom\0\0\0\0isommp42"), atom(b"mdat", &[0; 5000]), atom(b"moov", &movie)]
        .concat()
}

fn atom(kind: &[u8; 4], body: &[u8]) -> Vec<u8> {
    [&(body.len() as u32 + 8).to_be_bytes()[..], &kind[..], body].concat()
}
