//! The signatures that some chat bots require. Each signs only a timestamp, so it soon expires.

use base64::prelude::{BASE64_STANDARD, Engine};
use hmac_sha256::HMAC;
use jiff::Timestamp;
use serde_json::{Map, Value as Json};
use url::Url;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Bot {
    /// Takes its signature in the query.
    DingTalk,
    /// Takes its signature in the JSON body.
    Feishu,
}

impl Bot {
    pub(super) fn sign(self, key: &str, url: &mut Url, body: &mut Option<Vec<u8>>) {
        match self {
            Self::DingTalk => {
                let time = Timestamp::now().as_millisecond().to_string();
                let sign = BASE64_STANDARD.encode(HMAC::mac(format!("{time}\n{key}"), key));
                url.query_pairs_mut().append_pair("timestamp", &time).append_pair("sign", &sign);
            }
            Self::Feishu => {
                let time = Timestamp::now().as_second().to_string();
                let sign = BASE64_STANDARD.encode(HMAC::mac("", format!("{time}\n{key}")));
                let mut fields: Map<String, Json> =
                    serde_json::from_slice(body.as_deref().unwrap_or_default()).unwrap_or_default();
                fields.extend([("timestamp".into(), time.into()), ("sign".into(), sign.into())]);
                *body = Some(Json::Object(fields).to_string().into_bytes());
            }
        }
    }
}
