//! Runs cargo and wasm-bindgen.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use wasm_bindgen_cli_support::Bindgen;

const WASM: &str = "wasm32-unknown-unknown";

/// Runs a command of cargo's for wasm, and gives the folder that it has built in.
pub fn cargo(arguments: &[&str], profile: &str, target: &Path) -> Result<PathBuf> {
    let (command, rest) = arguments.split_at(1);
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args(command).args(["--locked", "--profile", profile, "--target", WASM, "--target-dir"]).arg(target);
    // These are for another processor, and would take the place of the flags in `.cargo/config.toml`.
    cargo.env_remove("CARGO_ENCODED_RUSTFLAGS").env_remove("RUSTFLAGS");
    ensure!(cargo.args(rest).status()?.success(), "the {profile} did not compile");
    Ok(target.join(WASM).join(profile))
}

/// The glue is a plain script, since a page that is a file may import no module.
pub fn glue_maker(wasm: &Path) -> Result<Bindgen> {
    let mut maker = Bindgen::new();
    maker.input_path(wasm).no_modules(true)?.demangle(false).remove_name_section(true);
    Ok(maker)
}
