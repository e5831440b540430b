//! Compiles the page and its workers, and writes their wasm and glue to a folder. Run it in the checkout.

mod page;
mod tools;

use std::path::{Path, PathBuf};
use std::{env, fs, thread};

use anyhow::{Result, bail};

use tools::{cargo, glue_maker};

const WORKERS: [&str; 2] = ["hare-worker", "hare-review-worker"];

fn build_workers(target: &Path, out: &Path) -> Result<()> {
    let built = cargo(&["build", "--package", "hare-worker", "--bins"], "worker", target)?;
    WORKERS.iter().try_for_each(|name| glue_maker(&built.join(name).with_extension("wasm"))?.generate(out))
}

fn main() -> Result<()> {
    let folders: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
    let [target, out] = &folders[..] else { bail!("usage: hare-page-builder TARGET_DIR OUTPUT_DIR") };
    fs::create_dir_all(out)?;
    // Each ends in a long link on one core.
    thread::scope(|scope| {
        let workers = scope.spawn(|| build_workers(target, out));
        let page = page::build(target, out);
        workers.join().expect("building the workers does not panic").and(page)
    })
}
