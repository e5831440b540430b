//! A hub on loopback that serves one tiny checkpoint, with a fault on request.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::{fs, thread};

use crate::support::ROOT;

pub const MAIN: &str = "1111111111111111111111111111111111111111";
pub const TAGGED: &str = "2222222222222222222222222222222222222222";

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub method: String,
    pub path: String,
    /// In lower case, as `name: value`.
    pub headers: Vec<String>,
    pub came_by_socks: bool,
}

impl Request {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
    }
}

pub enum Fault {
    Status(u16),
    /// A 429 that says when to come back in `RateLimit` alone.
    QuotaUsedUp,
    /// Sends this many bytes of the file, and then nothing.
    Stall(usize),
    /// The same, but hangs up.
    Cut(usize),
}

/// It gets each request, and how many before it had the same method and path.
type Faults = dyn Fn(&Request, usize) -> Option<Fault> + Send + Sync;

pub struct Hub {
    pub address: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Hub {
    /// `new/name` is the checkpoint, and `old/name` redirects there. It also answers as a SOCKS proxy to itself.
    pub fn start(faults: impl Fn(&Request, usize) -> Option<Fault> + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let hub = Self { address: listener.local_addr().unwrap().to_string(), requests: Arc::default() };
        let requests = hub.requests.clone();
        let faults: Arc<Faults> = Arc::new(faults);
        thread::spawn(move || {
            for stream in listener.incoming() {
                let (requests, faults) = (requests.clone(), faults.clone());
                thread::spawn(move || serve(&stream?, &requests, &*faults));
            }
            Ok::<(), std::io::Error>(())
        });
        hub
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}

/// Accepts a SOCKS5 client with no password that asks for an IPv4 address.
fn greet_socks(reader: &mut impl BufRead, mut stream: &TcpStream) -> std::io::Result<()> {
    let mut greeting = [0; 2];
    reader.read_exact(&mut greeting)?;
    reader.read_exact(&mut vec![0; greeting[1].into()])?;
    stream.write_all(&[5, 0])?;
    reader.read_exact(&mut [0; 10])?;
    stream.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0])
}

fn serve(mut stream: &TcpStream, requests: &Mutex<Vec<Request>>, faults: &Faults) -> std::io::Result<()> {
    let mut reader = BufReader::new(stream);
    let came_by_socks = reader.fill_buf()?.first() == Some(&5);
    if came_by_socks {
        greet_socks(&mut reader, stream)?;
    }
    let lines: Vec<String> =
        reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let [method, path, _] = lines[0].split(' ').collect::<Vec<_>>()[..] else { panic!("{lines:?}") };
    let headers = lines[1..].iter().map(|line| line.to_lowercase()).collect();
    let request = Request { method: method.to_owned(), path: path.to_owned(), headers, came_by_socks };
    let earlier = requests.lock().unwrap().iter().filter(|other| other.method == method && other.path == path).count();
    requests.lock().unwrap().push(request.clone());

    let mut head =
        |status: u16, headers: String| write!(stream, "HTTP/1.1 {status} -\r\nconnection: close\r\n{headers}\r\n");
    let fault = faults(&request, earlier);
    if let Some(Fault::Status(status)) = fault {
        return head(status, "retry-after: 0\r\ncontent-length: 0\r\n".to_owned());
    } else if let Some(Fault::QuotaUsedUp) = fault {
        return head(429, "RateLimit: \"resolvers\";r=0;t=1\r\ncontent-length: 0\r\n".to_owned());
    } else if let Some(rest) = path.strip_prefix("/old/") {
        return head(307, format!("location: /new/{rest}\r\ncontent-length: 0\r\n"));
    }
    let (revision, name) = path.trim_start_matches("/new/name/resolve/").split_once('/').unwrap();
    let commit = if ["refs%2Fpr%2F1", TAGGED].contains(&revision) { TAGGED } else { MAIN };
    let Ok(file) = fs::read(Path::new(ROOT).join("tests/fixtures/checkpoints/bert").join(name)) else {
        return head(404, format!("x-repo-commit: {commit}\r\ncontent-length: 0\r\n"));
    };
    let start: usize =
        request.header("range").map_or(0, |range| range["bytes=".len()..range.len() - 1].parse().unwrap());
    let range = format!("content-range: bytes {start}-{}/{}\r\n", file.len() - 1, file.len());
    let headers = format!("x-repo-commit: {commit}\r\ncontent-length: {}\r\n", file.len() - start);
    if start > 0 { head(206, headers + &range) } else { head(200, headers) }?;
    match fault {
        _ if method == "HEAD" => Ok(()),
        Some(Fault::Cut(bytes)) => stream.write_all(&file[start..start + bytes]),
        Some(Fault::Stall(bytes)) => {
            stream.write_all(&file[start..start + bytes])?;
            reader.read_to_end(&mut Vec::new()).map(drop)
        }
        _ => stream.write_all(&file[start..]),
    }
}
