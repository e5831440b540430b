#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| hare_fuzz::read(&["a.xml"], "endnote-xml", bytes));
