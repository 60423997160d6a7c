//! Sends a request, with its retries and redirects. A node names a secret; only this module sees
//! its value.

use std::sync::LazyLock;
use std::time::{Duration, SystemTime};

use base64::prelude::{BASE64_STANDARD, Engine};
use indexmap::IndexMap;
use reqwest::header::{self, HeaderMap, HeaderName, HeaderValue};
use reqwest::{Client, Method, Response, redirect};
use secrecy::ExposeSecret;
use url::Url;

use super::{Address, Credential, HttpRequest, HttpResponse, NO_ANSWER, no_answer};
use crate::effects::host::is_this_computer;
use crate::grant::host_of;
use crate::{Context, Fault, Mask, Withheld, excerpt, fault};

const MAX_REDIRECTS: usize = 10;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
const SILENCE_TIMEOUT: Duration = Duration::from_secs(60);
const FIRST_PAUSE: Duration = Duration::from_millis(500);
/// A request isn't retried if the server asks for a longer pause than this.
const MAX_PAUSE: Duration = Duration::from_secs(60);

impl Context<'_> {
    /// Fails only if no response arrives. An error status is still a response.
    pub fn http(&self, request: &HttpRequest) -> Result<HttpResponse, Fault> {
        if let Some(withheld) = self.perform(async { self.admit(request) })? {
            return Ok(withheld);
        }
        let mut backoff = FIRST_PAUSE;
        for _ in 0..request.retries {
            let outcome = self.perform(self.exchange(request.clone()));
            let pause = match &outcome {
                Ok(answer) if matches!(answer.status, 408 | 429 | 500 | 502..=504) => {
                    retry_after(answer).unwrap_or(backoff)
                }
                Err(fault) if fault.code == NO_ANSWER => backoff,
                _ => return outcome,
            };
            if pause > MAX_PAUSE {
                return outcome;
            }
            self.wait(pause)?;
            backoff = MAX_PAUSE.min(backoff * 2);
        }
        self.perform(self.exchange(request.clone()))
    }

    /// Checks the request against the grant. In a preview, returns a stand-in response for a
    /// request that must not be sent.
    fn admit(&self, request: &HttpRequest) -> Result<Option<HttpResponse>, Fault> {
        let grant = &self.outside.grant;
        let shown = request.address.shown();
        let withholds = || {
            let body =
                excerpt(&String::from_utf8_lossy(request.body.as_deref().unwrap_or_default()));
            Withheld::Request { method: request.method.to_string(), address: shown.clone(), body }
        };
        match &request.address {
            Address::Secret(name) => grant.admit_webhook(name)?,
            Address::Url(url) if request.method == Method::GET => grant.admit_url(url, None)?,
            Address::Url(url) => {
                grant.admit_url(url, None).and_then(|()| grant.admit_changing())?
            }
        }
        if request.method == Method::GET || !self.outside.withholds(withholds) {
            return Ok(None);
        }
        let (headers, mask) = Default::default();
        Ok(Some(HttpResponse { status: 200, headers, url: None, shown, body: None, mask }))
    }

    /// One try, with its redirects.
    async fn exchange(&self, mut request: HttpRequest) -> Result<HttpResponse, Fault> {
        let mut secrets = Vec::new();
        let shown = request.address.shown();
        let mut url = match &request.address {
            Address::Url(url) => url.clone(),
            Address::Secret(name) => {
                let url = Url::parse(self.outside.host.secret(name).await?.expose_secret().trim());
                let url = url.map_err(|_| not_web(&shown))?;
                secrets.extend(tokens(&url));
                url
            }
        };
        if let Some(Credential::Signature { bot, secret }) = &request.credential {
            self.outside.grant.admit_webhook(secret)?;
            let key = self.outside.host.secret(secret).await?;
            bot.sign(key.expose_secret().trim(), &mut url, &mut request.body);
        }
        let is_public = matches!(request.address, Address::Url(_));
        for _ in 0..=MAX_REDIRECTS {
            let host = url.host_str().filter(|_| matches!(url.scheme(), "http" | "https"));
            let host = host.ok_or_else(|| not_web(&shown))?;
            let mut sent = client(host)?.request(request.method.clone(), url.clone());
            sent = sent.headers(self.headers(&request, &url, &mut secrets).await?);
            if let Some(body) = &request.body {
                sent = sent.header(header::CONTENT_LENGTH, body.len()).body(body.clone());
            }
            let body = sent.send().await.map_err(|error| no_answer(&shown, error))?;
            let status = body.status().as_u16();
            let Some(next) = redirection(&body) else {
                let mask = Mask::of(&secrets);
                let url = Url::parse(&mask.text(url.as_str())).ok().filter(|_| is_public);
                let headers = joined(body.headers(), &mask);
                return Ok(HttpResponse { status, headers, url, shown, body: Some(body), mask });
            };
            if !matches!(next.scheme(), "http" | "https") {
                return Err(not_web(&shown));
            }
            self.outside.grant.admit_url(&next, Some(&url))?;
            let turns_into_get = match status {
                301 | 302 => request.method == Method::POST,
                _ => status == 303 && request.method != Method::HEAD,
            };
            if turns_into_get {
                (request.method, request.body) = (Method::GET, None);
                request.headers.retain(|(name, _)| !name.eq_ignore_ascii_case("content-type"));
            }
            request.follow(next.clone());
            url = next;
        }
        Err(fault!("http.redirect_loop", shown, limit = MAX_REDIRECTS))
    }

    /// Builds the headers, and adds each secret in them to `secrets` for masking.
    async fn headers(
        &self,
        request: &HttpRequest,
        url: &Url,
        secrets: &mut Vec<String>,
    ) -> Result<HeaderMap, Fault> {
        let mut headers = HeaderMap::new();
        for (name, value) in &request.headers {
            let (name, value) = checked(name, value)?;
            if name != header::CONTENT_LENGTH && name != header::TRANSFER_ENCODING {
                headers.append(name, value);
            }
        }
        let Some(
            credential @ (Credential::Bearer { secret }
            | Credential::Basic { secret, .. }
            | Credential::Header { secret, .. }),
        ) = &request.credential
        else {
            return Ok(headers);
        };
        self.outside.grant.admit_secret(secret, &host_of(url))?;
        let secret = self.outside.host.secret(secret).await?.expose_secret().to_owned();
        let (name, mut value) = match credential {
            Credential::Header { name, .. } => checked(name, &secret)?,
            Credential::Basic { user, .. } => {
                let pair = BASE64_STANDARD.encode(format!("{user}:{secret}"));
                secrets.push(pair.clone());
                checked("authorization", &format!("Basic {pair}"))?
            }
            _ => checked("authorization", &format!("Bearer {secret}"))?,
        };
        secrets.push(secret);
        value.set_sensitive(true);
        headers.insert(name, value);
        Ok(headers)
    }
}

fn client(host: &str) -> Result<&'static Client, Fault> {
    fn builder() -> reqwest::ClientBuilder {
        Client::builder()
            .user_agent(concat!("tenon/", env!("CARGO_PKG_VERSION")))
            .connect_timeout(CONNECT_TIMEOUT)
            .read_timeout(SILENCE_TIMEOUT)
            // The library's own redirects would take a key in a custom header to any host.
            .redirect(redirect::Policy::none())
    }
    static DIRECT: LazyLock<reqwest::Result<Client>> =
        LazyLock::new(|| builder().no_proxy().build());
    static PROXIED: LazyLock<reqwest::Result<Client>> = LazyLock::new(|| builder().build());
    let client = if is_this_computer(host) { &DIRECT } else { &PROXIED };
    client.as_ref().map_err(|error| fault!("http.unavailable", error))
}

fn checked(name: &str, value: &str) -> Result<(HeaderName, HeaderValue), Fault> {
    name.trim()
        .parse()
        .ok()
        .zip(HeaderValue::from_str(value).ok())
        .ok_or_else(|| fault!("http.bad_header", name = format!("{name:?}")))
}

fn joined(headers: &HeaderMap, mask: &Mask) -> IndexMap<String, String> {
    let values = |name| {
        let all = headers.get_all(name).iter().map(|value| mask.text(value.as_bytes()));
        all.collect::<Vec<_>>().join(", ")
    };
    headers.keys().map(|name| (name.to_string(), values(name))).collect()
}

fn redirection(response: &Response) -> Option<Url> {
    let location = response.headers().get(header::LOCATION)?;
    let next = response.url().join(&String::from_utf8_lossy(location.as_bytes())).ok();
    next.filter(|_| matches!(response.status().as_u16(), 301..=303 | 307 | 308))
}

fn retry_after(response: &HttpResponse) -> Option<Duration> {
    let text = response.headers.get("retry-after")?;
    text.parse().map(Duration::from_secs).ok().or_else(|| {
        let date = httpdate::parse_http_date(text).ok()?;
        Some(date.duration_since(SystemTime::now()).unwrap_or_default())
    })
}

/// The texts to mask for a secret URL: the whole URL, and each part that is long enough to be a
/// token.
fn tokens(url: &Url) -> impl Iterator<Item = String> {
    const LONGEST_WORD: usize = 12;
    let parts = url.as_str().split(['/', '?', '&', '=']).skip(3);
    [url.as_str()].into_iter().chain(parts).filter(|it| it.len() > LONGEST_WORD).map(str::to_owned)
}

fn not_web(shown: &str) -> Fault {
    fault!("http.bad_url.target", shown)
}
