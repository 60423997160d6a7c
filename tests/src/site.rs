//! A web server and a mail server on loopback, which keep what they are sent.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::Value as Json;

#[derive(Clone)]
pub struct Site {
    pub port: u16,
    heard: Arc<Mutex<Vec<Heard>>>,
}

/// A web request. Of a mail, `line` is the commands before it.
#[derive(Debug, Clone, Default)]
pub struct Heard {
    /// Such as `GET /a?b=c`.
    pub line: String,
    pub headers: HashMap<String, String>,
    pub body: String,
}

pub fn reply(status: u16, headers: &[(&str, &str)], body: impl AsRef<[u8]>) -> Vec<u8> {
    let (body, mut head) = (body.as_ref(), format!("HTTP/1.1 {status} \r\nconnection: close\r\n"));
    head.extend(headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")));
    [head.as_bytes(), b"\r\n", body].concat()
}

pub fn ok(json: Json) -> Vec<u8> {
    reply(200, &[("content-type", "application/json")], json.to_string())
}

impl Site {
    pub fn web(answer: impl Fn(&Heard) -> Vec<u8> + Send + 'static) -> Self {
        Self::start(move |mut stream, log| {
            let mut reader = BufReader::new(stream);
            let mut lines = (&mut reader).lines().map_while(Result::ok);
            let line = lines.next().unwrap_or_default().replace(" HTTP/1.1", "");
            let header = |line: String| line.split_once(": ").map(|(a, b)| (a.into(), b.into()));
            let headers: HashMap<String, String> = lines.map_while(header).collect();
            let length = headers.get("content-length").map_or(0, |it| it.parse().unwrap());
            let mut heard = Heard { line, headers, body: String::new() };
            reader.take(length).read_to_string(&mut heard.body)?;
            log.lock().unwrap().push(heard.clone());
            stream.write_all(&answer(&heard))
        })
    }

    /// Gives the replies in turn, and then the last one for ever.
    pub fn replying<const N: usize>(replies: [Vec<u8>; N]) -> Self {
        let count = Mutex::new(0..);
        Self::web(move |_| replies[count.lock().unwrap().next().unwrap().min(N - 1)].clone())
    }

    /// `login` is its reply to a login. It can't encrypt.
    pub fn mail(login: &'static str) -> Self {
        Self::start(move |mut stream, log| {
            let (mut lines, mut heard) = (BufReader::new(stream).lines(), Heard::default());
            stream.write_all(b"220 ready\r\n")?;
            while let Some(command) = lines.next().transpose()? {
                heard.line += &format!("{command}\n");
                let reply = match command.get(..4).unwrap_or_default() {
                    "EHLO" => "250-hello\r\n250 AUTH PLAIN",
                    "AUTH" => login,
                    "DATA" => {
                        stream.write_all(b"354 go on\r\n")?;
                        let text = (&mut lines).map_while(Result::ok).take_while(|it| it != ".");
                        heard.body = text.collect::<Vec<_>>().join("\n");
                        log.lock().unwrap().push(heard.clone());
                        "250 taken"
                    }
                    _ => "250 fine",
                };
                stream.write_all(format!("{reply}\r\n").as_bytes())?;
            }
            Ok(())
        })
    }

    fn start(
        serve: impl Fn(&TcpStream, &Mutex<Vec<Heard>>) -> io::Result<()> + Send + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let site = Self { port: listener.local_addr().unwrap().port(), heard: Arc::default() };
        let log = site.heard.clone();
        thread::spawn(move || {
            for stream in listener.incoming() {
                // A client may hang up at any point.
                serve(&stream.unwrap(), &log).ok();
            }
        });
        site
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.port)
    }

    pub fn heard(&self) -> Vec<Heard> {
        self.heard.lock().unwrap().clone()
    }
}
