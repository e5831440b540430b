use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use tiny_http::{Header, Method, Request, Response, Server};

use super::output::{Consent, Content, Guard, print, write_file};
use super::selection::{ScoresArgs, no_scores};
use super::{account, page, progress};
use crate::api::support::encoder_part::PageEncoder;
use crate::api::support::lazy_part::LazyPart;
use crate::api::support::page_recognition;
use hare_core::scores::collection::Collection;

/// Read scores in a browser, served from this machine to this machine
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hare view fast.json best.json --gold test.jsonl")]
pub struct Args {
    #[arg(required = true)]
    scores: Vec<PathBuf>,
    #[command(flatten)]
    server: ServerArgs,
    #[command(flatten)]
    input: ScoresArgs,
}

/// Open the viewer on the demo: fictional notes, model-written and model-labelled
#[derive(clap::Args)]
pub struct DemoArgs {
    /// Write the demo's scores file instead
    #[arg(short, long, value_name = "SCORES")]
    output: Option<PathBuf>,
    #[command(flatten)]
    consent: Consent,
    #[command(flatten)]
    server: ServerArgs,
}

#[derive(clap::Args)]
struct ServerArgs {
    /// [default: 4273, or any free one if that is taken]
    #[arg(long)]
    port: Option<u16>,
    /// Print the address and do not open a browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    encoder: PageEncoder,
}

/// A browser keeps review marks by port, so each run tries the same one first.
const USUAL_PORT: u16 = 4273;
const MOVED: u16 = 302;
const HEADERS: [(&str, &str); 4] = [
    ("Content-Security-Policy", "connect-src 'self'; frame-ancestors 'none'"),
    ("Cache-Control", "no-store"),
    ("Referrer-Policy", "no-referrer"),
    ("X-Content-Type-Options", "nosniff"),
];

pub fn run(args: &Args) -> Result<()> {
    page::check()?;
    args.input.guard(&args.scores)?;
    let parts = page_recognition::parts(&args.input.read)?;
    if let Some(data) = page::submission(&args.scores)? {
        args.input.no_effect("on an eHealth-KD export");
        return serve(data, parts, &args.server);
    }
    let scores = args.input.load(&args.scores, Collection::keeping_rival_sets_apart())?;
    ensure!(!scores.sets.is_empty(), no_scores(&args.scores[0]));
    let data = page::gzipped(&scores)?;
    drop(scores);
    serve(data, parts, &args.server)
}

pub fn demo(args: &DemoArgs) -> Result<()> {
    match &args.output {
        Some(path) => {
            Guard::without_inputs(args.consent).file(path, Content::Scores)?;
            let flags = [
                ("--port", args.server.port.is_some()),
                ("--no-open", args.server.no_open),
                ("--encoder", args.server.encoder.encoder.is_some()),
            ];
            progress::no_effect(flags, "with --output");
            write_file(path, |out| Ok(std::io::copy(&mut flate2::read::GzDecoder::new(page::DEMO), out).map(drop)?))
        }
        None => serve(page::DEMO.to_vec(), Vec::new(), &args.server),
    }
}

fn serve(data: Vec<u8>, parts: Vec<LazyPart>, args: &ServerArgs) -> Result<()> {
    // The server runs until it is killed.
    account::close()?;
    let parts = [parts, args.encoder.parts()?].concat();
    let mut files = page::site(page::Load { parts, ..page::Load::of_data(data) }, None)?;
    let listen =
        |port: u16| Server::http(("127.0.0.1", port)).map_err(|error| anyhow!("cannot listen on port {port}: {error}"));
    let elsewhere = |_| {
        listen(0).inspect(|_| {
            progress::warn(format_args!(
                "port {USUAL_PORT} is taken. Marks that were made there are kept, and show once it is free again"
            ))
        })
    };
    let server = args.port.map_or_else(|| listen(USUAL_PORT).or_else(elsewhere), listen)?;
    // Others may share this machine, and any of them can reach a loopback port.
    let mut secret = [0; 16];
    getrandom::fill(&mut secret).map_err(|error| anyhow!("cannot make a token: {error}"))?;
    let token = format!("{:032x}", u128::from_le_bytes(secret));
    let is_displaced = args.port.is_none() && server.server_addr().to_ip().is_some_and(|own| own.port() != USUAL_PORT);
    // The page then says where the earlier marks are.
    for (_, index) in files.iter_mut().filter(|(name, _)| is_displaced && *name == page::INDEX_NAME) {
        let told = format!("<meta name=\"hare-usual-port\" content=\"{USUAL_PORT}\"><title>");
        *index = String::from_utf8_lossy(index).replacen("<title>", &told, 1).into_bytes();
    }
    let address = format!("http://{}/{token}/", server.server_addr());
    print(&address)?;
    progress::say("The viewer is at this address until you press Ctrl-C.");
    let _launcher =
        if args.no_open { None } else { launch(&address).inspect_err(|_| progress::say("Open it in a browser.")).ok() };
    let home = format!("/{token}/");
    for request in server.incoming_requests() {
        let (status, kind, body) = answer(&request, &token, &files);
        let headers = HEADERS
            .into_iter()
            .chain([("Content-Type", kind)])
            .chain((status == MOVED).then_some(("Location", home.as_str())))
            .filter_map(|(name, value)| Header::from_bytes(name, value).ok());
        // A length, and no chunks, lets the page show progress.
        let response = Response::new(status.into(), headers.collect(), body, Some(body.len()), None)
            .with_chunked_threshold(usize::MAX);
        let _ = request.respond(response);
    }
    Ok(())
}

/// Opens a private file that leads to the address, since a command line would show the token to all.
fn launch(address: &str) -> std::io::Result<tempfile::NamedTempFile> {
    let mut file = tempfile::Builder::new().prefix("hare-").suffix(".html").tempfile()?;
    write!(file, "<!doctype html><meta http-equiv=\"refresh\" content=\"0; url={address}\"><title>HARE</title>")?;
    open::that_detached(file.path()).map(|()| file)
}

fn answer<'a>(request: &Request, token: &str, files: &'a [(&str, Vec<u8>)]) -> (u16, &'static str, &'a [u8]) {
    // Another site's name can be made to resolve here, but it still shows in this header.
    let host =
        request.headers().iter().find(|header| header.field.equiv("Host")).map_or("", |header| header.value.as_str());
    if !["127.0.0.1", "localhost"].contains(&host.split(':').next().unwrap_or("")) {
        return (403, "text/plain", b"This server answers to 127.0.0.1 and localhost only.\n");
    }
    let path = request.url().split('?').next().unwrap_or_default();
    // The page finds its files beside it, which takes the last slash.
    if path.strip_prefix('/') == Some(token) {
        return (MOVED, "text/plain", b"");
    }
    let name = path.strip_prefix(&format!("/{token}/"));
    let name = name.map(|name| if name.is_empty() { "index.html" } else { name });
    match files.iter().find(|(own, _)| Some(*own) == name) {
        Some((name, content)) if matches!(request.method(), Method::Get | Method::Head) => {
            let kind = match name.rsplit('.').next() {
                Some("html") => "text/html; charset=utf-8",
                Some("css") => "text/css",
                Some("js") => "text/javascript",
                Some("wasm") => "application/wasm",
                Some("txt") => "text/plain; charset=utf-8",
                Some("gz") => "application/gzip",
                _ => "application/octet-stream",
            };
            (200, kind, content)
        }
        _ => (404, "text/plain", b"Not found. Use the whole address that hare printed.\n"),
    }
}
