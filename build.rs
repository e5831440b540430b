//! Puts the built page where the binary can embed it: from `dist/`, or else by building it here.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const FILES: [&str; 6] = [
    "hare.js",
    "hare_bg.wasm",
    "hare-worker.js",
    "hare-worker_bg.wasm",
    "hare-review-worker.js",
    "hare-review-worker_bg.wasm",
];
/// The page's further code is in files whose names change with each build.
const CODE_PREFIX: &str = "hare-code-";
/// `scripts/build` takes them from npm. Without them, a page cannot be given recognition.
const OCR_FILES: [&str; 4] = ["lib.js", "tesseract-core.wasm", "eng.traineddata.gz", "LICENSE.md"];
const WASM: &str = "wasm32-unknown-unknown";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(no_page)");
    // Building the page runs this script too.
    if env::var("TARGET")? == WASM {
        return Ok(());
    }
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let (page, dist) = (out.join("page"), Path::new("dist"));
    if page.exists() {
        fs::remove_dir_all(&page)?;
    }
    fs::create_dir_all(&page)?;
    copy_recognition(&dist.join("ocr"), &out.join("ocr"))?;
    // While `dist` is missing, this makes every build look again.
    println!("cargo::rerun-if-changed=dist");
    let is_built = FILES.iter().all(|file| dist.join(file).is_file());
    if !is_built && env::var_os("CARGO_FEATURE_PAGE_REQUIRED").is_some() && !has_wasm_target() {
        add_wasm_target()?;
    }
    if is_built {
        for file in FILES.map(String::from).into_iter().chain(code_files(dist)?) {
            fs::write(page.join(&file), fs::read(dist.join(&file))?)?;
        }
    } else if has_wasm_target() {
        // Its profiles have folders of their own, so it can share a target folder with this build.
        let shared = env::var_os("CARGO_TARGET_DIR").map(PathBuf::from).filter(|folder| folder.is_absolute());
        build_page(&shared.unwrap_or(out.join("wasm")), &page)?;
    } else {
        println!("cargo::rustc-cfg=no_page");
        println!(
            "cargo::warning=building without the page; for `view` and `export`, run `rustup target add {WASM}` first"
        );
        FILES.iter().try_for_each(|file| fs::write(page.join(file), ""))?;
    }
    let embedded: String = code_files(&page)?.iter().map(|file| format!("built!({file:?}),")).collect();
    Ok(fs::write(out.join("code.rs"), format!("&[{embedded}]"))?)
}

fn code_files(folder: &Path) -> std::io::Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        names.extend(entry?.file_name().into_string().ok().filter(|name| name.starts_with(CODE_PREFIX)));
    }
    names.sort();
    Ok(names)
}

fn copy_recognition(from: &Path, to: &Path) -> std::io::Result<()> {
    fs::create_dir_all(to)?;
    let is_there = OCR_FILES.iter().all(|file| from.join(file).is_file());
    let content = |file| if is_there { fs::read(from.join(file)) } else { Ok(Vec::new()) };
    OCR_FILES.iter().try_for_each(|file| fs::write(to.join(file), content(file)?))
}

fn has_wasm_target() -> bool {
    let asked = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()))
        .args(["--print", "target-libdir", "--target", WASM])
        .output();
    asked.is_ok_and(|answer| Path::new(String::from_utf8_lossy(&answer.stdout).trim()).is_dir())
}

fn add_wasm_target() -> Result<(), Box<dyn Error>> {
    let added = Command::new("rustup").args(["target", "add", WASM]).status();
    if added.is_ok_and(|status| status.success()) && has_wasm_target() {
        return Ok(());
    }
    Err(format!("the page needs Rust's {WASM} target, and rustup could not add it. Add it, or install a wheel").into())
}

fn build_page(target: &Path, page: &Path) -> Result<(), Box<dyn Error>> {
    let mut cargo = Command::new(env::var("CARGO")?);
    cargo.args(["run", "--locked", "--package", "hare-page-builder", "--profile", "builder", "--target-dir"]);
    cargo.arg(target).arg("--").args([target, page]);
    // The outer build may be for another platform, and its linter is not a compiler.
    cargo.env_remove("CARGO_BUILD_TARGET").env_remove("CARGO_ENCODED_RUSTFLAGS").env_remove("RUSTC_WORKSPACE_WRAPPER");
    if cargo.status()?.success() { Ok(()) } else { Err("the page did not build".into()) }
}
