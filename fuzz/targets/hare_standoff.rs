#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| hare_fuzz::read(&["txt/a.txt", "csv/a.csv"], "hare-standoff", bytes));
