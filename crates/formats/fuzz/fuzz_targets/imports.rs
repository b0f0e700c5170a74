#![no_main]

// FBX, OBJ, STL, PLY and ZIP are told by their content. A path after a space could lead out of the scratch folder.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let has_absolute_path = bytes.windows(2).any(|pair| matches!(pair, [b' ' | b'\t', b'/' | b'\\']));
    if !has_absolute_path && !matches!(bytes, [b'{' | b'(', ..] | [b'g', b'l', b'T', b'F', ..]) {
        maquette_fuzz::exercise(bytes);
    }
});
