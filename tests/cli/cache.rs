//! The feature cache, which derives from private text.

use crate::support::*;

const TRAIN: &str = "train train.jsonl --features bert --encoder bert --hidden 8 --epochs 1";

#[test]
fn training_fills_a_private_cache_that_clear_empties() {
    let dir = Dir::with_notes();
    dir.fixture("encoders/bert");
    assert_holds(&dir.run("cache").stdout, "of 0 documents");
    let folder = dir.path("cache").join("features").display().to_string();
    assert_holds(&dir.run(&format!("{TRAIN} -o model")).stderr, &folder);
    let shown = dir.run("cache show").stdout;
    for part in ["of 40 documents", &folder].iter() {
        assert_holds(&shown, part);
    }
    let cached = dir.files("cache/features");
    #[cfg(unix)]
    for name in cached.iter().map(String::as_str).chain([""]) {
        let metadata = dir.path("cache/features").join(name).metadata().unwrap();
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&metadata) & 0o077, 0, "others can read {name:?}");
    }

    dir.run("predict model test.jsonl -o scores.json");
    assert_eq!(dir.files("cache/features"), cached, "predict should cache nothing");

    // A file of the wrong length is computed again.
    dir.write(&format!("cache/features/{}", cached[0]), "cut off");
    dir.run(&format!("{TRAIN} -o again"));
    dir.assert_same("model/weights.safetensors", "again/weights.safetensors");

    dir.write("cache/features/mine.txt", "not a feature");
    assert_holds(&dir.run("cache clear").stdout, "Removed the features of 40 documents");
    assert_eq!(dir.files("cache/features"), ["mine.txt"]);
}

#[test]
fn the_cache_fits_its_limit_once_a_run_ends() {
    let dir = Dir::with_notes();
    dir.fixture("encoders/bert");
    dir.run(&format!("{TRAIN} --cache-limit 0.00002 -o model"));
    let size: usize =
        dir.files("cache/features").iter().map(|name| dir.bytes(&format!("cache/features/{name}")).len()).sum();
    assert!((10_000..=20_000).contains(&size), "the cache holds {size} bytes");
}
