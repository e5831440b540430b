#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| hare_fuzz::read_file("a.zip", bytes));
