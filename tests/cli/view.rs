//! The local server gives its own files to whoever has its address, and nothing else.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use flate2::read::GzDecoder;
use serde_json::Value;

use crate::support::*;

struct Server {
    child: Child,
    /// The address and port.
    host: String,
    token: String,
}

impl Server {
    fn start(dir: &Dir) -> Self {
        let mut command = dir.command("view scores.json --no-open --port 0");
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let part = |at| line.split('/').nth(at).unwrap_or_default().to_owned();
        let server = Self { child, host: part(2), token: part(3) };
        assert!(server.host.starts_with("127.0.0.1:"), "{line}");
        server
    }

    /// The status, headers and body. Written by hand, since a client would tidy the path and set the host.
    fn ask(&self, method: &str, path: &str, host: &str) -> (u16, String, Vec<u8>) {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let mut answer = Vec::new();
        write!(stream, "{method} {path} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n").unwrap();
        stream.read_to_end(&mut answer).unwrap();
        let body = answer.split_off(answer.windows(4).position(|four| four == b"\r\n\r\n").unwrap() + 4);
        let head = String::from_utf8(answer).unwrap().to_lowercase();
        (head.split(' ').nth(1).unwrap().parse().unwrap(), head, body)
    }

    fn get(&self, name: &str) -> (u16, String, Vec<u8>) {
        self.ask("GET", &format!("/{}/{name}", self.token), &self.host)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn serving() -> (Dir, Server) {
    let dir = Dir::new();
    dir.fixture("v1/scores.json");
    let server = Server::start(&dir);
    (dir, server)
}

#[test]
#[cfg_attr(no_page, ignore = "needs the page")]
fn it_serves_the_page_and_the_scores() {
    let (dir, server) = serving();
    let (status, head, body) = server.get("");
    assert_eq!(status, 200);
    for header in ["content-type: text/html", "cache-control: no-store", "referrer-policy: no-referrer"] {
        assert_holds(&head, header);
    }
    assert_holds(&String::from_utf8(body).unwrap(), "scores.json.gz");
    let (_, head, body) = server.get("hare_bg.wasm");
    assert!(head.contains("content-type: application/wasm") && body.starts_with(b"\0asm"));
    let served: Value = serde_json::from_reader(GzDecoder::new(&server.get("scores.json.gz").2[..])).unwrap();
    let mut stored = dir.read_json("scores.json");
    // One set missed this document.
    stored["documents"][1]["sets"]["plain"] = served.pointer("/documents/1/sets/plain").unwrap().clone();
    assert_eq!(served, stored);
}

#[test]
#[cfg_attr(no_page, ignore = "needs the page")]
fn it_needs_its_own_token() {
    let (dir, server) = serving();
    let other = Server::start(&dir);
    assert!(server.token.len() >= 32 && server.token != other.token);
    for folder in ["/", "//", &format!("/{}/", other.token), &format!("/{}/", &server.token[..31])] {
        for name in ["", "scores.json.gz"] {
            let (status, head, body) = server.ask("GET", &format!("{folder}{name}"), &server.host);
            assert_eq!(status, 404, "{folder}{name}");
            assert!(!(head + &String::from_utf8_lossy(&body)).contains(&server.token));
        }
    }
}

#[test]
#[cfg_attr(no_page, ignore = "needs the page")]
fn it_answers_to_loopback_names_only() {
    let (_dir, server) = serving();
    let path = format!("/{}/scores.json.gz", server.token);
    let port = server.host.rsplit(':').next().unwrap();
    for (name, status) in [("localhost", 200), ("example.test", 403), ("127.0.0.1.example.test", 403), ("", 403)] {
        assert_eq!(server.ask("GET", &path, &format!("{name}:{port}")).0, status, "{name}");
    }
}

#[test]
#[cfg_attr(no_page, ignore = "needs the page")]
fn it_serves_nothing_from_disk() {
    let (dir, server) = serving();
    dir.write("private.txt", "not for the viewer");
    let absolute = dir.path("private.txt").display().to_string().replace(' ', "%20");
    for name in ["private.txt", "scores.json", "../private.txt", "%2e%2e/private.txt", &absolute] {
        assert_eq!(server.get(name).0, 404, "{name}");
    }
    assert_eq!(server.ask("DELETE", &format!("/{}/scores.json.gz", server.token), &server.host).0, 404);
}

#[test]
#[cfg(no_page)]
fn a_build_without_the_page_gives_the_remedy() {
    let output = Dir::new().command("export -o report.html").output().unwrap();
    assert_refused("export", &output, &["without its page", "rustup target add"]);
}
