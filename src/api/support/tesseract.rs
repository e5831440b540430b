//! The installed `tesseract` program, which reads scans for `--ocr`.

use std::io::{ErrorKind, Write};
use std::process::{Command, Output, Stdio};
use std::thread;

use super::progress;
use hare_core::report::wording::counted;
use hare_documents::engine::{DOTS_PER_INCH, Engine, GreyPicture};

const ENGLISH: &str = "eng";
const NOT_INSTALLED: &str = "reading scans needs the program tesseract, which is not on the PATH. Install it with \
    `apt install tesseract-ocr`, `brew install tesseract`, `winget install UB-Mannheim.TesseractOCR` or \
    `conda install -c conda-forge tesseract`";

#[derive(Debug)]
pub struct Tesseract {
    /// Tesseract's codes, joined by `+`.
    languages: String,
}

fn run(arguments: &[&str], input: &[u8]) -> Result<String, String> {
    let mut command = Command::new("tesseract");
    // Pages are read side by side, and its own threads would only be in each other's way.
    command.args(arguments).env("OMP_THREAD_LIMIT", "1");
    let started = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let mut child = started.map_err(|error| match error.kind() {
        ErrorKind::NotFound => NOT_INSTALLED.to_owned(),
        _ => format!("tesseract did not start: {error}"),
    })?;
    let pipe = child.stdin.take();
    let ended = thread::scope(|scope| {
        // If it stops reading, its own message says why.
        scope.spawn(move || pipe.map(|mut pipe| pipe.write_all(input)));
        child.wait_with_output()
    });
    let Output { status, stdout, stderr } = ended.map_err(|error| error.to_string())?;
    if status.success() {
        return Ok(String::from_utf8_lossy(&stdout).into_owned());
    }
    let said = String::from_utf8_lossy(&stderr);
    Err(said.lines().next().map_or_else(|| status.to_string(), str::to_owned))
}

impl Tesseract {
    pub fn new(languages: &[String]) -> Self {
        Self { languages: if languages.is_empty() { ENGLISH.to_owned() } else { languages.join("+") } }
    }

    /// Fails unless it is installed, with all of its languages. It would leave out one that it lacks.
    pub fn check(&self) -> Result<(), String> {
        let listed = run(&["--list-langs"], &[])?;
        let installed: Vec<&str> = listed.lines().skip(1).map(str::trim).filter(|code| *code != "osd").collect();
        match self.languages.split('+').find(|code| !installed.contains(code)) {
            None => Ok(()),
            Some(code) => Err(format!(
                "tesseract has no language {code:?}, only {installed:?}. Install it, as with \
                `apt install tesseract-ocr-{code}` or `brew install tesseract-lang`"
            )),
        }
    }
}

impl Engine for Tesseract {
    fn hocr(&self, picture: &GreyPicture) -> Result<String, String> {
        let mut input = format!("P5 {} {} 255\n", picture.width, picture.height).into_bytes();
        input.extend(&picture.pixels);
        let resolution = DOTS_PER_INCH.to_string();
        run(&["stdin", "stdout", "-l", &self.languages, "--dpi", &resolution, "-c", "tessedit_create_hocr=1"], &input)
    }

    fn begin(&self, path: &str, pages: usize) {
        progress::say(format_args!("Recognising {} of {path}", counted(pages, "page")));
    }
}
