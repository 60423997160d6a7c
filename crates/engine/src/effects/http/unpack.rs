//! Decompresses responses that a server compressed without being asked. reqwest's decompression
//! would apply to every client in the program, and would unpack a `.gz` download, which a browser
//! saves as it is.

use std::io::{self, Write};
use std::mem::take;

use flate2::write::{DeflateDecoder, MultiGzDecoder, ZlibDecoder};
use indexmap::IndexMap;
use tenon_messages::{MessageArgument, msg};
use url::Url;

use crate::{Fault, fault};

type Sink<'s> = &'s mut dyn FnMut(&[u8]) -> Result<(), Fault>;

pub struct Unpacker<'a> {
    encoding: String,
    shown: &'a str,
    /// Chosen at the first byte, so an empty body has none.
    decoder: Option<Decoder>,
}

enum Decoder {
    Gzip(MultiGzDecoder<Vec<u8>>),
    Zlib(ZlibDecoder<Vec<u8>>),
    Raw(DeflateDecoder<Vec<u8>>),
}

impl<'a> Unpacker<'a> {
    pub fn new(headers: &IndexMap<String, String>, url: &Url, shown: &'a str) -> Self {
        let is_archive = [".gz", ".tgz", ".svgz"].iter().any(|end| url.path().ends_with(end));
        let encoding = headers.get("content-encoding").filter(|_| !is_archive);
        Self {
            encoding: encoding.map(|it| it.to_lowercase()).unwrap_or_default(),
            shown,
            decoder: None,
        }
    }

    pub fn feed(&mut self, piece: &[u8], sink: Sink) -> Result<(), Fault> {
        /// Unpacks to about 8 MB at most, so the sink's limit is checked in time.
        const STEP: usize = 8192;
        let decoder = match (&mut self.decoder, self.encoding.as_str(), piece.first()) {
            (Some(decoder), ..) => decoder,
            (none, "gzip" | "x-gzip", Some(_)) => {
                none.insert(Decoder::Gzip(MultiGzDecoder::new(Vec::new())))
            }
            (none, "deflate", Some(first)) if first & 0x0F == 8 => {
                none.insert(Decoder::Zlib(ZlibDecoder::new(Vec::new())))
            }
            // Against the standard, many servers leave out zlib's header.
            (none, "deflate", Some(_)) => {
                none.insert(Decoder::Raw(DeflateDecoder::new(Vec::new())))
            }
            (_, name @ ("br" | "zstd" | "compress"), Some(_)) => {
                return Err(fault(self.shown, msg!("http.unknown_compression", name)));
            }
            _ => return sink(piece),
        };
        piece.chunks(STEP).try_for_each(|part| {
            sink(&decoder.unpack(Some(part)).map_err(|error| fault(self.shown, error))?)
        })
    }

    pub fn finish(self, sink: Sink) -> Result<(), Fault> {
        let Some(mut decoder) = self.decoder else { return Ok(()) };
        sink(&decoder.unpack(None).map_err(|error| fault(self.shown, error))?)
    }
}

impl Decoder {
    /// `None` is the end of the body.
    fn unpack(&mut self, packed: Option<&[u8]>) -> io::Result<Vec<u8>> {
        macro_rules! step {
            ($decoder:ident) => {
                match packed {
                    Some(packed) => $decoder.write_all(packed),
                    None => $decoder.try_finish(),
                }
                .map(|()| take($decoder.get_mut()))
            };
        }
        match self {
            Self::Gzip(decoder) => step!(decoder),
            Self::Zlib(decoder) => step!(decoder),
            Self::Raw(decoder) => step!(decoder),
        }
    }
}

fn fault(shown: &str, cause: impl MessageArgument) -> Fault {
    fault!("http.bad_encoding", shown, cause)
}
