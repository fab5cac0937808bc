//! The real program, in a folder of its own.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

pub use crate::corpus::corpus;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_phrasewise");

/// A setting from the environment, for the long runs of `make soak`.
pub fn scale(name: &str, short: usize) -> usize {
    std::env::var(name).map_or(short, |value| value.parse().unwrap())
}

pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(60), "it never happened that {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[track_caller]
pub fn assert_has(text: impl AsRef<str>, part: &str) {
    assert!(text.as_ref().contains(part), "{part:?} is not in {:?}", text.as_ref());
}

/// A working folder, with the store at `store`.
pub struct Home(tempfile::TempDir);

impl Home {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With a model `en` that knows just these phrases.
    pub fn knowing(phrases: &[&str]) -> Self {
        let home = Self::new();
        home.teach("en", phrases);
        home
    }

    pub fn teach(&self, name: &str, phrases: &[&str]) -> String {
        self.write("taught.txt", phrases.repeat(20).join("\n\n"));
        self.run(&format!("train taught.txt --language en --name {name} --keep-duplicates"));
        self.version(name)
    }

    pub fn version(&self, name: &str) -> String {
        let models = self.json("models list --format json");
        models.as_array().unwrap().iter().find(|model| model["name"] == name).unwrap()["version"]
            .as_str()
            .unwrap()
            .into()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Every path under `folder`.
    pub fn tree(&self, folder: &str) -> Vec<PathBuf> {
        walkdir::WalkDir::new(self.path(folder))
            .sort_by_file_name()
            .into_iter()
            .flatten()
            .map(|entry| entry.into_path())
            .collect()
    }

    /// A shell line, in which `phrasewise` is the program.
    pub fn shell(&self, line: &str) -> Command {
        let mut command = Command::new("sh");
        let path = format!(
            "{}:{}",
            PathBuf::from(PROGRAM).parent().unwrap().display(),
            std::env::var("PATH").unwrap()
        );
        command
            .args(["-c", line])
            .current_dir(self.0.path())
            .env("PHRASEWISE_STORE", "store")
            .env("PATH", path)
            .stdin(Stdio::null());
        command
    }

    pub fn command(&self, arguments: &str) -> Command {
        self.shell(&format!("exec phrasewise {arguments}"))
    }

    #[track_caller]
    pub fn run(&self, arguments: &str) -> String {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        assert!(status.success(), "{arguments}: {}", String::from_utf8_lossy(&stderr));
        String::from_utf8(stdout).unwrap()
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.run(arguments)).unwrap()
    }

    #[track_caller]
    pub fn segment(&self, text: &str, arguments: &str) -> String {
        self.write("input", text);
        self.run(&format!("segment {arguments} < input")).trim_end().into()
    }

    #[track_caller]
    pub fn fails(&self, arguments: &str, cause: &str) {
        let Output { status, stderr, .. } = self.command(arguments).output().unwrap();
        assert!(matches!(status.code(), Some(1 | 2)), "{arguments} ended with {status}");
        assert_has(String::from_utf8_lossy(&stderr), cause);
    }

    pub fn serve(&self, arguments: &str) -> Server {
        let log = tempfile::NamedTempFile::new().unwrap();
        let child = self
            .command(&format!("serve --listen 127.0.0.1:0 {arguments}"))
            .stderr(log.reopen().unwrap())
            .spawn()
            .unwrap();
        let agent =
            ureq::Agent::config_builder().http_status_as_error(false).proxy(None).build().into();
        let mut server = Server { child, log, agent, address: String::new() };
        eventually("the server listened", || server.log().contains("\"listening\""));
        server.address =
            server.log().split_once("http://").unwrap().1.split('"').next().unwrap().into();
        server
    }
}

pub struct Server {
    pub child: Child,
    pub address: String,
    log: tempfile::NamedTempFile,
    agent: ureq::Agent,
}

pub struct Reply {
    pub status: u16,
    pub headers: ureq::http::HeaderMap,
    pub text: String,
}

impl Reply {
    #[track_caller]
    pub fn json(&self) -> Value {
        assert_eq!(self.status, 200, "{}", self.text);
        serde_json::from_str(&self.text).unwrap()
    }

    #[track_caller]
    pub fn is_error(&self, status: u16, cause: &str) {
        assert_eq!(self.status, status, "{}", self.text);
        let error = &serde_json::from_str::<Value>(&self.text).unwrap()["error"];
        assert!(error["code"].is_string());
        assert_has(error["message"].as_str().unwrap(), cause);
    }
}

impl Server {
    pub fn log(&self) -> String {
        std::fs::read_to_string(self.log.path()).unwrap()
    }

    pub fn call(
        &self,
        method: &str,
        path: &str,
        headers: &[(&str, &str)],
        body: impl ureq::AsSendBody,
    ) -> Reply {
        let request = ureq::http::Request::builder()
            .method(method)
            .uri(format!("http://{}{path}", self.address));
        let request =
            headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
        let (head, body) = self.agent.run(request.body(body).unwrap()).unwrap().into_parts();
        Reply {
            status: head.status.as_u16(),
            headers: head.headers,
            text: body.into_with_config().limit(u64::MAX).read_to_string().unwrap(),
        }
    }

    pub fn get(&self, path: &str) -> Reply {
        self.call("GET", path, &[], ())
    }

    pub fn post(&self, path: &str, body: Value) -> Reply {
        self.call("POST", path, &[("content-type", "application/json")], body.to_string())
    }

    pub fn upload(&self, path: &str, name: &str, file: &[u8], fields: &[(&str, &str)]) -> Reply {
        let part =
            |about: String| format!("--edge\r\nContent-Disposition: form-data; {about}\r\n\r\n");
        let fields: String = fields
            .iter()
            .map(|(name, value)| part(format!("name=\"{name}\"")) + value + "\r\n")
            .collect();
        let head = fields + &part(format!("name=\"file\"; filename=\"{name}\""));
        self.call(
            "POST",
            path,
            &[("content-type", "multipart/form-data; boundary=edge")],
            [head.as_bytes(), file, b"\r\n--edge--\r\n"].concat(),
        )
    }

    /// A connection on which `start` has been sent.
    pub fn begin(&self, start: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        stream.write_all(start.as_bytes()).unwrap();
        stream
    }

    pub fn metric(&self, name: &str) -> Option<f64> {
        self.get("/metrics").text.lines().find_map(|line| {
            line.strip_prefix("phrasewise_")?.strip_prefix(name)?.trim().parse().ok()
        })
    }
}

pub fn rest_of(mut stream: TcpStream) -> String {
    let mut text = String::new();
    stream.read_to_string(&mut text).unwrap();
    text
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// One field of each item of an array.
pub fn column(rows: &Value, field: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[field].clone()).collect()
}

pub fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// A book whose reading order is not the order of its files.
pub fn epub(first: &str, second: &str, more: &[(&str, &[u8])]) -> Vec<u8> {
    let page = |text| {
        format!(
            "<html xmlns='http://www.w3.org/1999/xhtml'><head><title/></head><body><p>{text}</p></body></html>"
        )
    };
    let container = "<container version='1.0'><rootfiles><rootfile full-path='book.opf' media-type='application/oebps-package+xml'/></rootfiles></container>";
    let package = "<package version='3.0'><metadata></metadata><manifest><item id='a' href='a.xhtml' media-type='application/xhtml+xml'/>\
        <item id='z' href='z.xhtml' media-type='application/xhtml+xml'/></manifest><spine><itemref idref='z'/><itemref idref='a'/></spine></package>";
    let (first, second) = (page(first), page(second));
    let files = [
        ("mimetype", "application/epub+zip"),
        ("META-INF/container.xml", container),
        ("book.opf", package),
        ("a.xhtml", &second),
        ("z.xhtml", &first),
    ];
    zip(&[&files.map(|(name, text)| (name, text.as_bytes()))[..], more].concat())
}
