//! The one place where bytes become text.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

/// How much text the detector sees. It is slow, and more would not change its guess.
const MAX_SAMPLE_BYTES: usize = 64 << 10;
/// A Western domain makes the detector prefer Windows-1252 when a few short names are all that it has.
const WESTERN_DOMAIN: &[u8] = b"de";

pub(crate) struct Decoded<'a> {
    pub(crate) text: Cow<'a, str>,
    pub(crate) encoding: &'static Encoding,
    pub(crate) had_bom: bool,
}

/// The text of a file in UTF-8, UTF-16 with a byte-order mark, or a legacy encoding, which is detected.
pub fn decode_text(bytes: &[u8]) -> String {
    decode(bytes).text.into_owned()
}

pub(crate) fn decode(bytes: &[u8]) -> Decoded<'_> {
    let had_bom = Encoding::for_bom(bytes).is_some();
    let (text, encoding, is_malformed) = UTF_8.decode(bytes);
    if !is_malformed || encoding != UTF_8 {
        return Decoded { text, encoding, had_bom };
    }
    // Exporters copy names byte for byte from several sources, so each line and quoted string is decoded alone.
    let strings = bytes.split_inclusive(|&byte| matches!(byte, b'"' | b'\n'));
    let legacy = strings.clone().filter(|string| str::from_utf8(string).is_err());
    let sample: Vec<u8> = legacy.flatten().copied().take(MAX_SAMPLE_BYTES).collect();
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&sample, false);
    let encoding = detector.guess(Some(WESTERN_DOMAIN), Utf8Detection::Deny);
    let text = strings.map(|string| if str::from_utf8(string).is_ok() { UTF_8 } else { encoding }.decode(string).0);
    Decoded { text: text.collect::<String>().into(), encoding, had_bom }
}
