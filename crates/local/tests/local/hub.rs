//! A model hub on loopback, and a library that downloads from it.

use std::collections::{HashMap, VecDeque};
use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::body::Body;
use axum::extract::Path;
use axum::http::header::{CONTENT_RANGE, RANGE};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use futures::{StreamExt, stream};
use sha2::{Digest, Sha256};
use tempfile::TempDir;
use tenon_local::catalog::{CatalogModel, MODELS, ModelSource, Quantization, RemoteFile};
use tenon_local::{Library, LibraryError};

/// How the hub spoils one response.
#[derive(Clone, Copy)]
pub enum Fault {
    Status(u16),
    IgnoreRange,
    /// The body ends after this many bytes.
    Cut(usize),
    /// The body hangs after this many bytes.
    Stall(usize),
    WrongBytes,
    SignInPage,
    OtherFile,
}

pub struct Hub {
    /// Knows the files as the model `tiny`, beside the recommended one.
    pub library: Library,
    pub tiny: CatalogModel,
    pub folder: TempDir,
    offsets: Arc<Mutex<Vec<usize>>>,
}

impl Hub {
    /// One file is a GGUF model, and several are a safetensors model.
    pub async fn serve(files: Vec<(&'static str, Vec<u8>)>, faults: &[Fault]) -> Self {
        let pin = |(name, bytes): &(&'static str, Vec<u8>)| RemoteFile {
            name,
            bytes: bytes.len() as u64,
            sha256: format!("{:x}", Sha256::digest(bytes)).leak(),
        };
        let pins = &*Vec::from_iter(files.iter().map(pin)).leak();
        let conversion = (pins.len() > 1).then_some(Quantization::Q4_0);
        let source = ModelSource { repository: "a/b", revision: "r1", files: pins, conversion };
        let tiny = CatalogModel {
            name: "tiny",
            sources: vec![source].leak(),
            embedder: None,
            ..MODELS[0]
        };

        let files: Arc<HashMap<_, _>> = Arc::new(files.into_iter().collect());
        let faults = Arc::new(Mutex::new(VecDeque::from(faults.to_vec())));
        let offsets = Arc::new(Mutex::new(Vec::new()));
        let seen = offsets.clone();
        let handler = move |Path(name): Path<String>, headers: HeaderMap| async move {
            let offset = headers.get(RANGE).map_or(0, |range| {
                range.to_str().unwrap()["bytes=".len()..].trim_end_matches('-').parse().unwrap()
            });
            seen.lock().unwrap().push(offset);
            respond(&files[name.as_str()], offset, faults.lock().unwrap().pop_front())
        };
        let router = Router::new().route("/a/b/resolve/r1/{name}", get(handler));
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let endpoint = format!("http://{}/", listener.local_addr().unwrap());
        tokio::spawn(axum::serve(listener, router).into_future());

        let folder = TempDir::new().unwrap();
        let library = Library::new(folder.path())
            .with_catalog(vec![tiny, MODELS[0]])
            .with_endpoint(endpoint)
            .with_program(crate::WORKER);
        Self { library, tiny, folder, offsets }
    }

    pub async fn pull(&self) -> Result<PathBuf, LibraryError> {
        self.library.pull("tiny", &|_| {}).await
    }

    /// Where each request so far asked to start.
    pub fn offsets(&self) -> Vec<usize> {
        self.offsets.lock().unwrap().clone()
    }

    pub fn staging(&self) -> PathBuf {
        self.folder.path().join("tiny.download")
    }
}

fn respond(file: &[u8], offset: usize, fault: Option<Fault>) -> Response {
    let rest = &file[offset..];
    let start = |count: usize| stream::iter([io::Result::Ok(rest[..count].to_vec())]);
    let body = match fault {
        Some(Fault::Status(code)) => return StatusCode::from_u16(code).unwrap().into_response(),
        Some(Fault::IgnoreRange) => return file.to_vec().into_response(),
        Some(Fault::SignInPage) => return Html(Body::from_stream(start(20))).into_response(),
        Some(Fault::OtherFile) => return "moved".into_response(),
        Some(Fault::Cut(count)) => Body::from_stream(start(count)),
        Some(Fault::Stall(count)) => Body::from_stream(start(count).chain(stream::pending())),
        Some(Fault::WrongBytes) => vec![0; rest.len()].into(),
        None => rest.to_vec().into(),
    };
    if offset == 0 {
        return body.into_response();
    }
    let range = format!("bytes {offset}-{}/{}", file.len() - 1, file.len());
    (StatusCode::PARTIAL_CONTENT, [(CONTENT_RANGE, range)], body).into_response()
}
