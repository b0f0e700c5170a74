#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if bytes.starts_with(b"(") {
        maquette_fuzz::exercise(bytes);
    }
});
