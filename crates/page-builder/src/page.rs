//! Splits the page into the wasm of its first screen, and the code that it loads later.

use std::collections::BTreeMap;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use wasm_split_cli_support::{Options, SplitWasm, transform};

use crate::tools::{cargo, glue_maker};

/// The module from which the first wasm imports its loaders.
const LOADERS: &str = "loaders.js";

fn split(whole: &Path, first: &Path, folder: &Path) -> Result<SplitWasm> {
    let bytes = fs::read(whole)?;
    let mut options = Options::new(&bytes);
    (options.output_dir, options.main_out_path, options.link_name) = (folder, first, LOADERS);
    transform(options).map_err(|error| anyhow!("the page could not be split: {error:#}"))
}

/// Code fits only the first wasm that it was split from. So its name holds a digest of that, and a page that is open
/// while its site is replaced gets an error, and not another build's code.
fn file_name(stem: &str, digest: u64) -> String {
    format!("hare-code-{stem}-{digest:016x}.wasm")
}

/// What the glue gets in place of the splitter's own loaders, which can only fetch. `assets/boot.js` has `loadCode`.
fn loaders(stems_by_part: &BTreeMap<String, Vec<String>>, digest: u64) -> String {
    let loader = |(part, stems): (&String, &Vec<String>)| {
        let files: Vec<String> = stems.iter().map(|stem| file_name(stem, digest)).collect();
        format!("__wasm_split_load_{part}: (callback, data) => loadCode({files:?}, callback, data)")
    };
    format!("{{ {} }}", stems_by_part.iter().map(loader).collect::<Vec<_>>().join(", "))
}

pub fn build(target: &Path, out: &Path) -> Result<()> {
    let arguments = ["rustc", "--package", "hare-tagger", "--bin", "hare", "--", "-Clink-arg=--emit-relocs"];
    let built = cargo(&arguments, "page", target)?;
    let (whole, folder) = (built.join("hare.wasm"), built.join("split"));
    let first = folder.join("hare.wasm");
    let SplitWasm { split_modules, prefetch_map, .. } = split(&whole, &first, &folder)?;
    let mut hasher = DefaultHasher::new();
    fs::read(&whole)?.hash(&mut hasher);
    let digest = hasher.finish();

    glue_maker(&first)?.keep_lld_exports(true).generate(out)?;
    let glue = fs::read_to_string(out.join("hare.js"))?;
    let import = format!("require(\"{LOADERS}\")");
    ensure!(glue.contains(&import), "the page's glue does not import its loaders by {import}");
    fs::write(out.join("hare.js"), glue.replace(&import, &loaders(&prefetch_map.into_iter().collect(), digest)))?;
    for module in split_modules {
        let file = out.join(file_name(&module.file_stem().unwrap_or_default().to_string_lossy(), digest));
        // Writing it anew drops its names, and the padding that the linker left.
        walrus::ModuleConfig::new().generate_name_section(false).parse_file(module)?.emit_wasm_file(&file)?;
    }
    Ok(())
}
