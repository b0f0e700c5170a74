//! The numbers after a PLY header, in text or binary. They are read straight into the mesh, since a scan has many
//! millions and `ply-rs-bw` would keep each under its name.

use ply_rs_bw::ply::{Encoding, ScalarType};

use crate::ImportError;
use crate::error::{Result, invalid};
use crate::scanner::Scanner;

pub(super) trait PlyValues {
    fn next(&mut self, kind: &ScalarType) -> Result<f64>;

    /// Moves on to the next element.
    fn end_row(&mut self) {}

    /// Whether the rest of the file is long enough for `rows` rows of these values.
    fn has_room<'a>(&self, rows: usize, kinds: impl Iterator<Item = &'a ScalarType>) -> bool;

    /// A fault at the current place.
    fn error(&self, cause: String) -> ImportError;
}

pub(super) struct TextValues<'a> {
    text: &'a str,
    scanner: Scanner<'a>,
    is_in_row: bool,
}

impl<'a> TextValues<'a> {
    pub(super) fn new(text: &'a str, start: usize) -> Self {
        Self { text, scanner: Scanner::new(text, start), is_in_row: false }
    }
}

impl PlyValues for TextValues<'_> {
    #[inline]
    fn next(&mut self, _: &ScalarType) -> Result<f64> {
        if !self.is_in_row {
            self.is_in_row = self.scanner.find_statement();
        }
        self.scanner.number().map_err(|error| error.in_text(self.text))
    }

    fn end_row(&mut self) {
        self.scanner.skip_line();
        self.is_in_row = false;
    }

    fn has_room<'a>(&self, rows: usize, kinds: impl Iterator<Item = &'a ScalarType>) -> bool {
        rows.saturating_mul(kinds.count() * 2) <= self.text.len() - self.scanner.offset() + 1
    }

    fn error(&self, cause: String) -> ImportError {
        self.scanner.error(cause).in_text(self.text)
    }
}

pub(super) struct BinaryValues<'a> {
    rest: &'a [u8],
    file_length: usize,
    is_big_endian: bool,
}

impl<'a> BinaryValues<'a> {
    pub(super) fn new(bytes: &'a [u8], start: usize, encoding: Encoding) -> Self {
        Self { rest: &bytes[start..], file_length: bytes.len(), is_big_endian: encoding == Encoding::BinaryBigEndian }
    }

    /// The next bytes in little-endian order.
    #[inline]
    fn take<const N: usize>(&mut self) -> Result<[u8; N]> {
        let truncated = || self.error("the file is truncated".to_owned());
        let (&(mut bytes), rest) = self.rest.split_first_chunk::<N>().ok_or_else(truncated)?;
        self.rest = rest;
        if self.is_big_endian {
            bytes.reverse();
        }
        Ok(bytes)
    }
}

impl PlyValues for BinaryValues<'_> {
    #[inline]
    fn next(&mut self, kind: &ScalarType) -> Result<f64> {
        Ok(match kind {
            ScalarType::Char => i8::from_le_bytes(self.take()?).into(),
            ScalarType::UChar => u8::from_le_bytes(self.take()?).into(),
            ScalarType::Short => i16::from_le_bytes(self.take()?).into(),
            ScalarType::UShort => u16::from_le_bytes(self.take()?).into(),
            ScalarType::Int => i32::from_le_bytes(self.take()?).into(),
            ScalarType::UInt => u32::from_le_bytes(self.take()?).into(),
            ScalarType::Float => f32::from_le_bytes(self.take()?).into(),
            ScalarType::Double => f64::from_le_bytes(self.take()?),
        })
    }

    fn has_room<'a>(&self, rows: usize, kinds: impl Iterator<Item = &'a ScalarType>) -> bool {
        let size = |kind: &ScalarType| match kind {
            ScalarType::Char | ScalarType::UChar => 1,
            ScalarType::Short | ScalarType::UShort => 2,
            ScalarType::Int | ScalarType::UInt | ScalarType::Float => 4,
            ScalarType::Double => 8,
        };
        rows.saturating_mul(kinds.map(size).sum()) <= self.rest.len()
    }

    fn error(&self, cause: String) -> ImportError {
        invalid(format!("byte {}", self.file_length - self.rest.len()), cause)
    }
}
