#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    drop(maquette_editor::parse_script(text));
    drop(maquette_editor::Keymap::from_ron(text));
});
