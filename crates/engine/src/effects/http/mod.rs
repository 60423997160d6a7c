//! Web requests and their responses.

mod exchange;
mod signature;
mod unpack;

use std::error::Error;

use indexmap::IndexMap;
use reqwest::{Method, Response};
use tenon_messages::msg;
use tenon_workflow::Label;
use url::Url;

pub use self::signature::Bot;
use self::unpack::Unpacker;
use super::secret::Mask;
use crate::{Context, Fault, fault};

const MAX_RESPONSE_MEGABYTES: usize = 50;
/// Any other header may hold a credential.
const PUBLIC_HEADERS: [&str; 4] = ["accept", "accept-language", "content-type", "user-agent"];

#[derive(Debug, Clone)]
pub struct HttpRequest {
    pub method: Method,
    pub address: Address,
    pub headers: Vec<(String, String)>,
    pub body: Option<Vec<u8>>,
    pub credential: Option<Credential>,
    /// How often to try again while the server is busy or out of reach.
    pub retries: u32,
}

#[derive(Debug, Clone)]
pub enum Address {
    Url(Url),
    /// The name of a secret that is the URL, as a webhook's is.
    Secret(String),
}

/// How to send the secret that has the name `secret`.
#[derive(Debug, Clone)]
pub enum Credential {
    Bearer {
        secret: String,
    },
    Basic {
        user: String,
        secret: String,
    },
    Header {
        name: String,
        secret: String,
    },
    /// Only a signature made with the secret is sent.
    Signature {
        bot: Bot,
        secret: String,
    },
}

/// A response whose body hasn't been read yet.
pub struct HttpResponse {
    pub status: u16,
    /// By their names in lower case. Repeated ones are joined by commas.
    pub headers: IndexMap<String, String>,
    /// Where the redirects ended, unless the address is a secret.
    pub url: Option<Url>,
    /// The address as a message may show it.
    pub shown: String,
    /// None if a preview withheld the request.
    body: Option<Response>,
    mask: Mask,
}

/// The web address that `text` spells. Without a scheme it is an https one.
pub fn web_address(text: &str) -> Option<Url> {
    let text = text.trim();
    let has_scheme = text.split_once("://").is_some_and(|(start, _)| !start.contains(['/', '?']));
    let url = Url::parse(&if has_scheme { text.to_owned() } else { format!("https://{text}") });
    url.ok().filter(|url| matches!(url.scheme(), "http" | "https"))
}

impl Address {
    fn shown(&self) -> String {
        match self {
            Self::Url(url) => without_secrets(url),
            Self::Secret(name) => format!("the address in the secret \"{name}\""),
        }
    }
}

impl HttpRequest {
    pub fn get(url: Url) -> Self {
        let (method, address) = (Method::GET, Address::Url(url));
        Self { method, address, headers: Vec::new(), body: None, credential: None, retries: 0 }
    }

    /// Points the request at a URL that a server supplied. Credentials are dropped if that is
    /// another server.
    pub fn follow(&mut self, next: Url) {
        if !matches!(&self.address, Address::Url(url) if is_same_server(url, &next)) {
            self.credential = None;
            self.headers.retain(|(name, _)| PUBLIC_HEADERS.contains(&&*name.to_ascii_lowercase()));
        }
        self.address = Address::Url(next);
    }
}

impl HttpResponse {
    pub fn is_ok(&self) -> bool {
        (200..300).contains(&self.status)
    }

    /// Whether a preview listed the request instead of sending it. The response is then an empty
    /// success.
    pub fn is_withheld(&self) -> bool {
        self.body.is_none()
    }

    /// The whole body, without any secret of the request that the server repeats in it.
    pub fn read(&mut self, context: &Context) -> Result<Vec<u8>, Fault> {
        let mut bytes = Vec::new();
        self.stream(context, MAX_RESPONSE_MEGABYTES, &mut |piece| {
            bytes.extend_from_slice(piece);
            Ok(())
        })?;
        Ok(self.mask.bytes(bytes))
    }

    /// Hands the body to `sink` piece by piece. The limit is for its unpacked size.
    pub fn stream(
        &mut self,
        context: &Context,
        max_megabytes: usize,
        sink: &mut dyn FnMut(&[u8]) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let Self { body: Some(body), shown, headers, .. } = self else { return Ok(()) };
        let check = |bytes: u64| {
            if bytes <= max_megabytes as u64 * 1_000_000 {
                return Ok(());
            }
            Err(fault!("http.too_large.over_limit", shown, max_megabytes))
        };
        check(body.content_length().unwrap_or(0))?;
        let mut received = 0;
        let mut counted = |piece: &[u8]| {
            received += piece.len() as u64;
            check(received).and_then(|()| sink(piece))
        };
        let mut unpacker = Unpacker::new(headers, body.url(), shown);
        loop {
            let next = async { body.chunk().await.map_err(|error| no_answer(shown, error)) };
            let Some(piece) = context.perform(next)? else { return unpacker.finish(&mut counted) };
            unpacker.feed(&piece, &mut counted)?;
        }
    }
}

/// Whether `to` has the same origin as `from`, or is the same site over https.
fn is_same_server(from: &Url, to: &Url) -> bool {
    let is_upgrade = to.scheme() == "https" && from.port().or(to.port()).is_none();
    from.origin() == to.origin() || (is_upgrade && from.host() == to.host())
}

/// The URL without its query and its user information, which often hold keys.
fn without_secrets(url: &Url) -> String {
    format!("{}://{}", url.scheme(), &url[url::Position::BeforeHost..url::Position::AfterPath])
}

const NO_ANSWER: &str = "http.no_answer";

fn no_answer(shown: &str, error: reqwest::Error) -> Fault {
    let error = error.without_url();
    let causes = std::iter::successors(Some(&error as &dyn Error), |&error| error.source());
    let cause = causes.last().map(Label::of_error).unwrap_or_default();
    let message = msg!("http.no_answer", shown, cause);
    Fault::new(NO_ANSWER, message, msg!("http.no_answer.hint"))
}
