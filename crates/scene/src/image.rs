//! Images stay encoded until someone needs their pixels, so opening and exporting never pay for decoding.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use crate::decode_budget::DecodeBudget;

/// The whole process's memory for decoding: eight images of 4096 pixels a side, or one that is much larger.
static DECODE_BUDGET: DecodeBudget = DecodeBudget::new(1 << 30);

/// Rows of 8-bit RGBA from the top, with straight alpha.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pixels {
    /// The width, in pixels.
    pub width: u32,
    /// The height, in pixels.
    pub height: u32,
    /// Four bytes a pixel, with no padding between rows.
    pub rgba: Vec<u8>,
}

type Decoder = dyn Fn(&[u8]) -> Result<Pixels, String> + Send + Sync;

/// An encoded image. It is shared as `Arc<Image>`, and two are the same image when their pointers are equal.
#[derive(Clone)]
pub struct Image {
    /// The text that people see: its name, file name or index.
    pub label: String,
    /// The file it was read from, unless it is embedded.
    pub path: Option<PathBuf>,
    /// Width and height from the header; `None` for a missing or unreadable image.
    pub size: Option<[u32; 2]>,
    /// Its file's bytes, which export writes as they are.
    pub encoded: Arc<dyn AsRef<[u8]> + Send + Sync>,
    /// Turns `encoded` into pixels, so that this crate needs no image formats.
    pub decoder: Arc<Decoder>,
}

impl Image {
    /// An image made in memory. It can be shown, but has no bytes to save or export.
    pub fn from_pixels(label: &str, pixels: Pixels) -> Self {
        Self {
            label: label.to_owned(),
            path: None,
            size: Some([pixels.width, pixels.height]),
            encoded: Arc::new([]),
            decoder: Arc::new(move |_| Ok(pixels.clone())),
        }
    }

    /// The content of `encoded`.
    pub fn bytes(&self) -> &[u8] {
        (*self.encoded).as_ref()
    }

    /// Decodes afresh on each call. The error is the cause, for people.
    pub fn decode(&self) -> Result<Pixels, String> {
        (self.decoder)(self.bytes())
    }

    /// About the most memory that decoding takes: the RGBA pixels, and as much again for the decoder's own form.
    pub fn decoding_bytes(&self) -> u64 {
        self.size.map_or(0, |[width, height]| (u64::from(width) * u64::from(height)).saturating_mul(8))
    }

    /// Decodes the image and passes it to `consume`, after waiting until the images that other threads are consuming
    /// leave enough memory. Background work should use this, and must not nest it.
    pub fn with_pixels<T>(&self, consume: impl FnOnce(Pixels) -> T) -> Result<T, String> {
        let _permit = DECODE_BUDGET.acquire(self.decoding_bytes());
        self.decode().map(consume)
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Image").field("label", &self.label).field("size", &self.size).finish_non_exhaustive()
    }
}
