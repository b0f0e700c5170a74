//! Turns a file's bytes into text, in the encodings that exporters and Windows editors really write.

pub(crate) struct Decoded {
    pub(crate) text: String,
    /// What was not plain UTF-8, with its byte offset.
    pub(crate) oddities: Vec<(usize, &'static str)>,
}

pub(crate) fn decode(mut bytes: Vec<u8>) -> Decoded {
    let mut oddities = Vec::new();
    let unit: Option<fn([u8; 2]) -> u16> = match bytes[..] {
        [0xFF, 0xFE, ..] => Some(u16::from_le_bytes),
        [0xFE, 0xFF, ..] => Some(u16::from_be_bytes),
        _ => None,
    };
    if let Some(unit) = unit {
        let units: Vec<u16> = bytes[2..].as_chunks().0.iter().map(|&pair| unit(pair)).collect();
        return Decoded {
            text: String::from_utf16_lossy(&units),
            oddities: vec![(0, "the text is UTF-16, not UTF-8")],
        };
    }
    if bytes.starts_with("\u{FEFF}".as_bytes()) {
        bytes.drain(..3);
        oddities.push((0, "the text starts with a byte-order mark"));
    }
    let text = String::from_utf8(bytes).unwrap_or_else(|error| {
        oddities.push((error.utf8_error().valid_up_to(), "bytes that are not UTF-8 were read as Latin-1"));
        let chunks = error.as_bytes().utf8_chunks();
        chunks
            .flat_map(|chunk| chunk.valid().chars().chain(chunk.invalid().iter().map(|&byte| char::from(byte))))
            .collect()
    });
    Decoded { text, oddities }
}
