#![no_main]

use maquette_importers::{ImportLimits, to_png_or_jpeg};

const LIMITS: ImportLimits =
    ImportLimits { max_file_bytes: 1 << 24, max_decoded_bytes: 1 << 24, max_nodes: 0, max_image_side: 1024 };

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    drop(maquette_formats::raw::decode_image(bytes));
    drop(to_png_or_jpeg(bytes.to_vec().into(), "image.tga", &LIMITS));
});
