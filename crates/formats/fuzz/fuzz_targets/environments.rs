#![no_main]

// The application is no library, so its reader is included by path.
#[path = "../../../app/src/picture/hdr_images.rs"]
mod hdr_images;

const MAX_BYTES: u64 = 1 << 22;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    drop(hdr_images::decode_exr(std::io::Cursor::new(bytes), MAX_BYTES));
    drop(hdr_images::decode_radiance(bytes, MAX_BYTES));
});
