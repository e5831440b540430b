//! Puts the built page where the binary can embed it: from `dist/`, or else by building it here.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const FILES: [&str; 8] = [
    "style.css",
    "boot.js",
    "hare.js",
    "hare_bg.wasm",
    "hare-worker.js",
    "hare-worker_bg.wasm",
    "hare-review-worker.js",
    "hare-review-worker_bg.wasm",
];
/// `scripts/build` takes them from npm. Without them, a page cannot be given recognition.
const OCR_FILES: [&str; 4] = ["lib.js", "tesseract-core.wasm", "eng.traineddata.gz", "LICENSE.md"];
const WASM: &str = "wasm32-unknown-unknown";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(no_page)");
    // trunk runs this script too, and so does the build below.
    if env::var("TARGET")? == WASM {
        return Ok(());
    }
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let page = out.join("page");
    let dist = Path::new("dist");
    fs::create_dir_all(&page)?;
    write_index(&page)?;
    copy_recognition(&dist.join("ocr"), &out.join("ocr"))?;
    // While `dist` is missing, this makes every build look again.
    println!("cargo::rerun-if-changed=dist");
    if FILES.iter().all(|file| dist.join(file).is_file()) {
        return FILES.iter().try_for_each(|file| Ok(fs::write(page.join(file), fs::read(dist.join(file))?)?));
    }
    if env::var_os("CARGO_FEATURE_PAGE_REQUIRED").is_some() && !has_wasm_target() {
        add_wasm_target()?;
    }
    if has_wasm_target() {
        return build_page(&out, &page);
    }
    println!("cargo::rustc-cfg=no_page");
    println!("cargo::warning=building without the page; for `view` and `export`, run `rustup target add {WASM}` first");
    FILES.iter().try_for_each(|file| Ok(fs::write(page.join(file), "")?))
}

fn write_index(page: &Path) -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=index.html");
    let index = fs::read_to_string("index.html")?;
    let lines: Vec<&str> = index.lines().filter(|line| !line.contains("data-trunk")).collect();
    Ok(fs::write(page.join("index.html"), lines.join("\n"))?)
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

/// Builds one package's binary for wasm, and puts it in `page` with its glue.
fn build_wasm(package: &str, binary: &str, profile: &str, out: &Path, page: &Path) -> Result<(), Box<dyn Error>> {
    let target = out.join("wasm");
    let mut cargo = Command::new(env::var("CARGO")?);
    cargo.args(["build", "--locked", "--package", package, "--bin", binary, "--profile", profile, "--target", WASM]);
    cargo.arg("--target-dir").arg(&target);
    // The outer build's flags are for another processor, and its linter is not a compiler.
    cargo.env("CARGO_ENCODED_RUSTFLAGS", "-Ctarget-feature=+simd128\x1f--cfg=erase_components");
    cargo.env_remove("RUSTC_WORKSPACE_WRAPPER");
    if !cargo.status()?.success() {
        return Err("the page did not build".into());
    }
    let mut glue = wasm_bindgen_cli_support::Bindgen::new();
    glue.input_path(target.join(WASM).join(profile).join(format!("{binary}.wasm")));
    Ok(glue.no_modules(true)?.remove_name_section(true).generate(page)?)
}

/// What trunk does, without trunk.
fn build_page(out: &Path, page: &Path) -> Result<(), Box<dyn Error>> {
    build_wasm("hare-tagger", "hare", "page", out, page)?;
    build_wasm("hare-worker", "hare-worker", "worker", out, page)?;
    build_wasm("hare-worker", "hare-review-worker", "worker", out, page)?;
    fs::copy("style/style.css", page.join("style.css"))?;
    fs::copy("assets/boot.js", page.join("boot.js"))?;
    Ok(())
}
