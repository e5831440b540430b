//! Imports point up the table of modules, never down, and the core does no I/O.

use std::path::Path;

use crate::support::{ROOT, files_under};

const ORDER: [&str; 8] = ["corpus", "scores", "analysis", "formats", "kd", "model", "cli", "web"];
const CORE: usize = 5;
const OUTSIDE_THE_CORE: [&str; 8] =
    ["std::fs", "std::net", "std::process", "std::env", "leptos::", "web_sys::", "safetensors::", "rten_tensor::"];

/// Each file of a module, with its code less comments and the tests at its end.
fn sources(module: &str) -> Vec<(String, String)> {
    let folder = Path::new(ROOT).join("src").join(module);
    let source = |name: String| {
        let text = std::fs::read_to_string(folder.join(&name)).unwrap();
        let code = text.lines().take_while(|line| *line != "mod tests {").filter(|line| !line.trim().starts_with("//"));
        (format!("{module}/{name}"), code.collect::<Vec<_>>().join("\n"))
    };
    files_under(&folder).into_iter().filter(|name| name.rsplit('/').next() != Some("tests.rs")).map(source).collect()
}

/// The names that directly follow `prefix`, as `a` and `c` do in `prefix{a::b, c}`.
fn names_after<'a>(code: &'a str, prefix: &str) -> Vec<&'a str> {
    let first_word =
        |text: &'a str| text.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
    let mut names = Vec::new();
    for rest in code.split(prefix).skip(1) {
        names.push(first_word(rest));
        let mut depth = 0;
        for (at, c) in rest.char_indices() {
            depth += i32::from(c == '{') - i32::from(c == '}');
            match (depth, c) {
                (..=0, _) => break,
                (1, '{' | ',') => names.push(first_word(&rest[at + 1..])),
                _ => {}
            }
        }
    }
    names.retain(|name| !name.is_empty());
    names
}

#[test]
fn the_scan_sees_into_grouped_imports() {
    let code = "use crate::{a::{x, y}, b};\nuse crate::c::{z};\nfn f() { crate::d::g(1, e) }";
    assert_eq!(names_after(code, "crate::"), ["a", "b", "c", "d"]);
}

#[test]
fn every_folder_is_in_the_table() {
    for file in files_under(&Path::new(ROOT).join("src")) {
        assert!(file.split_once('/').is_none_or(|(folder, _)| ORDER.contains(&folder)), "{file} has no place");
    }
}

#[test]
fn imports_point_one_way() {
    for (place, module) in ORDER.into_iter().enumerate() {
        // The page cannot use the modules that build natively only.
        let (above, mut seen) = (&ORDER[..if module == "web" { CORE } else { place }], 0);
        for (file, code) in sources(module) {
            let to_root = "super::".repeat(file.split('/').count() - usize::from(file.ends_with("/mod.rs")));
            let names = [names_after(&code, "crate::"), names_after(&code, &to_root)].concat();
            for name in names.into_iter().filter(|&name| name != module) {
                assert!(above.contains(&name), "{file} imports {name}");
                seen += 1;
            }
        }
        assert_eq!(seen > 0, place > 0, "the scan found {seen} imports in {module}");
    }
}

#[test]
fn the_core_does_no_io_and_knows_no_page_or_tensors() {
    for (file, code) in ORDER[..CORE].iter().flat_map(|module| sources(module)) {
        let of_std: Vec<String> = names_after(&code, "std::").iter().map(|name| format!("std::{name}")).collect();
        for path in OUTSIDE_THE_CORE {
            assert!(!code.contains(path) && !of_std.iter().any(|used| used == path), "{file} uses {path}");
        }
    }
}
