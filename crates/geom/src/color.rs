//! Colours as screens take them, and the light that they stand for.

/// An sRGB colour with straight alpha, each part from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Color(pub [f32; 4]);

impl Color {
    pub const WHITE: Self = Self([1.0; 4]);

    /// X red, Y green and Z blue.
    pub const AXES: [Self; 3] = [Self::hex(0xf5_45_5c), Self::hex(0x84_d1_2e), Self::hex(0x3d_8b_ff)];

    /// An opaque colour written as `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, r, g, b] = rgb.to_be_bytes();
        Self([r as f32 / 255.0, g as f32 / 255.0, b as f32 / 255.0, 1.0])
    }

    /// This colour with its alpha multiplied by `opacity`.
    pub fn faded(self, opacity: f32) -> Self {
        let [r, g, b, a] = self.0;
        Self([r, g, b, a * opacity])
    }

    /// Blends from this colour at an `amount` of 0 to `other` at 1.
    pub fn mix(self, other: Self, amount: f32) -> Self {
        Self(std::array::from_fn(|i| self.0[i] + (other.0[i] - self.0[i]) * amount))
    }
}

/// The linear light of one sRGB channel, both from 0 to 1 (IEC 61966-2-1).
pub fn linear_from_srgb(code: f64) -> f64 {
    if code <= 0.04045 { code / 12.92 } else { ((code + 0.055) / 1.055).powf(2.4) }
}
