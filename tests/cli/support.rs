//! A temporary folder to run `hare` in.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use flate2::read::GzDecoder;
use serde_json::Value;
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::corpus::{jsonl, notes};

pub const HARE: &str = env!("CARGO_BIN_EXE_hare");
pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Options that make a sequence model small, and quick to learn the rule of `notes`.
pub const SMALL: &str = "--hidden 8 --epochs 4 --batch-size 64 --learning-rate 0.02";
/// The same for the paper's tagger.
pub const SMALL_PAPER: &str = "--hidden 32 --epochs 40 --patience 15 --batch-size 16 --learning-rate 0.02 --dropout 0";

pub struct Dir(TempDir);

impl Dir {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Holds `train.jsonl` and `test.jsonl`.
    pub fn with_notes() -> Self {
        let dir = Self::new();
        dir.write("train.jsonl", jsonl(&notes("train", 40)));
        dir.write("test.jsonl", jsonl(&notes("test", 12)));
        dir
    }

    /// Also holds `model`, trained on `train.jsonl`.
    pub fn with_model() -> Self {
        let dir = Self::with_notes();
        dir.run(&format!("train train.jsonl --group-by= {SMALL} -o model"));
        dir
    }

    /// Holds the files that version 1 wrote.
    pub fn with_version_1() -> Self {
        let dir = Self::new();
        dir.copy(&Path::new(ROOT).join("tests/fixtures/v1"), ".");
        dir
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn read(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    pub fn unzipped(&self, name: &str) -> String {
        std::io::read_to_string(GzDecoder::new(&self.bytes(name)[..])).unwrap()
    }

    pub fn read_json(&self, name: &str) -> Value {
        serde_json::from_slice(&self.bytes(name)).unwrap()
    }

    pub fn read_jsonl(&self, name: &str) -> Vec<Value> {
        self.read(name).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Without `assert_eq`, which would print megabytes.
    #[track_caller]
    pub fn assert_same(&self, a: &str, b: &str) {
        let first = self.bytes(a);
        let second = self.bytes(b);
        let shared = first.iter().zip(&second).take_while(|(a, b)| a == b).count();
        assert!(first == second, "{a} and {b} differ from byte {shared}");
    }

    /// Every file under a folder, by its path within it.
    pub fn files(&self, folder: &str) -> Vec<String> {
        files_under(&self.path(folder))
    }

    /// Every file's name and bytes.
    pub fn contents(&self) -> Vec<(String, Vec<u8>)> {
        self.files("").into_iter().map(|name| (name.clone(), self.bytes(&name))).collect()
    }

    /// Copies a file or folder here, so that commands need no quoting and a test may change it.
    pub fn copy(&self, from: &Path, name: &str) {
        if from.is_file() {
            return self.write(name, fs::read(from).unwrap());
        }
        for file in files_under(from).iter() {
            self.copy(&from.join(file), &format!("{name}/{file}"));
        }
    }

    /// Copies from `tests/fixtures`, under the last part of the path.
    pub fn fixture(&self, path: &str) {
        self.copy(&Path::new(ROOT).join("tests/fixtures").join(path), path.rsplit('/').next().unwrap());
    }

    /// A program that runs here, with caches of its own and no downloads.
    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env("HARE_CACHE", self.path("cache")).env("HF_HOME", self.path("hub"));
        command.env("HF_HUB_OFFLINE", "1").env_remove("HF_HUB_CACHE").env("RAYON_NUM_THREADS", "2");
        command
    }

    /// `line` is split at spaces.
    pub fn command(&self, line: &str) -> Command {
        let mut command = self.program(HARE);
        command.args(line.split_whitespace());
        command
    }

    #[track_caller]
    pub fn run(&self, line: &str) -> Printed {
        succeeded(line, self.command(line).output().unwrap())
    }

    #[track_caller]
    pub fn pipe(&self, input: &str, line: &str) -> Printed {
        succeeded(line, self.command(line).stdin(fs::File::open(self.path(input)).unwrap()).output().unwrap())
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --json")).stdout).unwrap()
    }

    /// Expects one error that holds all of `words`, and no file made, changed or removed.
    #[track_caller]
    pub fn refuses(&self, line: &str, words: &[&str]) {
        let before = self.contents();
        assert_refused(line, &self.command(line).output().unwrap(), words);
        assert!(self.contents() == before, "hare {line} changed a file; they are now {:?}", self.files(""));
    }
}

pub struct Printed {
    pub stdout: String,
    pub stderr: String,
}

#[track_caller]
fn succeeded(line: &str, output: Output) -> Printed {
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.success(), "hare {line}: {}\n{stderr}", output.status);
    Printed { stdout, stderr }
}

#[track_caller]
pub fn assert_refused(line: &str, output: &Output, words: &[&str]) {
    let stderr = String::from_utf8_lossy(&output.stderr);
    // A panic exits with 101, and a signal gives no code.
    assert!(matches!(output.status.code(), Some(1 | 2)), "hare {line}: {}\n{stderr}", output.status);
    let errors: Vec<&str> = stderr.lines().filter(|line| line.starts_with("error: ")).collect();
    assert!(errors.len() == 1 && output.stdout.is_empty(), "hare {line} should print one error only:\n{stderr}");
    for word in words.iter() {
        assert_holds(errors[0], word);
    }
}

#[track_caller]
pub fn assert_holds(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}

#[track_caller]
pub fn assert_at_least(report: &Value, key: &str, least: f64) {
    assert!(number(&report[key]) >= least, "{key} is below {least} in {report}");
}

/// Each of `expected`'s figures is in `found`, within 1e-4.
#[track_caller]
pub fn assert_figures(found: &Value, expected: &Value) {
    for (key, value) in expected.as_object().unwrap() {
        let close = found[key].as_f64().zip(value.as_f64()).is_some_and(|(a, b)| (a - b).abs() <= 1e-4);
        assert!(close || found.get(key) == Some(value), "{key} should be {value} in {found}");
    }
}

/// As many rows as `expected`, each with its figures.
#[track_caller]
pub fn assert_rows(found: &Value, expected: Value) {
    assert_eq!(items(found).len(), items(&expected).len(), "{found}");
    for (found, expected) in items(found).iter().zip(items(&expected)) {
        assert_figures(found, expected);
    }
}

#[track_caller]
pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is not a number"))
}

#[track_caller]
pub fn items(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is not a list"))
}

/// One key of each object in a list.
#[track_caller]
pub fn column(rows: &Value, key: &str) -> Vec<Value> {
    items(rows).iter().map(|row| row[key].clone()).collect()
}

/// The scores in the last column of a predictions TSV.
pub fn token_scores(tsv: &str) -> Vec<f64> {
    tsv.lines().map(|line| line.rsplit('\t').next().unwrap().parse().unwrap()).collect()
}

pub fn files_under(folder: &Path) -> Vec<String> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter().map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_type().is_file());
    files.map(|file| file.path().strip_prefix(folder).unwrap().to_string_lossy().replace('\\', "/")).collect()
}

/// Reference data that is kept beside the checkout.
pub fn shared(name: &str) -> PathBuf {
    Path::new(ROOT).join("../shared").join(name)
}
