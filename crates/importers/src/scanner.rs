//! Reads the words and numbers of the line-based formats, with any line ending and spacing.

use crate::ImportError;
use crate::error::invalid;

/// How much of a word a message quotes.
const MAX_QUOTED_CHARS: usize = 40;

/// A fault at a byte offset. Its line is counted only when it is reported, since that reads the whole text.
#[derive(Debug)]
pub(crate) struct SyntaxError {
    pub(crate) offset: usize,
    pub(crate) cause: String,
}

impl SyntaxError {
    pub(crate) fn in_text(self, text: &str) -> ImportError {
        invalid(line_at(text, self.offset), self.cause)
    }
}

/// "line N" for a byte offset.
pub(crate) fn line_at(text: &str, offset: usize) -> String {
    let count = |ending| memchr::memchr_iter(ending, &text.as_bytes()[..offset]).count();
    format!("line {}", count(b'\n').max(count(b'\r')) + 1)
}

/// A word as a message quotes it.
pub(crate) fn quoted(word: &str) -> String {
    format!("{:?}", word.chars().take(MAX_QUOTED_CHARS).collect::<String>())
}

#[derive(Clone)]
pub(crate) struct Scanner<'a> {
    text: &'a str,
    offset: usize,
}

impl<'a> Scanner<'a> {
    pub(crate) fn new(text: &'a str, offset: usize) -> Self {
        Self { text, offset }
    }

    pub(crate) fn offset(&self) -> usize {
        self.offset
    }

    pub(crate) fn error(&self, cause: impl Into<String>) -> SyntaxError {
        SyntaxError { offset: self.offset, cause: cause.into() }
    }

    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.offset..]
    }

    /// Skips spaces, and a line ending that a backslash escapes.
    #[inline]
    fn skip_spaces(&mut self) {
        loop {
            self.offset += match self.rest() {
                [b' ', ..] => 1,
                [b'!'..=b'[' | b'\n' | b'\r', ..] => return,
                // With the byte-order mark that joining two files leaves.
                [b'\\', b'\r', b'\n', ..] | [0xEF, 0xBB, 0xBF, ..] => 3,
                // With the no-break space.
                [b'\\', b'\n' | b'\r', ..] | [0xC2, 0xA0, ..] => 2,
                [..b' ', ..] => 1,
                _ => return,
            };
        }
    }

    /// Whether only a comment, or nothing, is left of the line.
    #[inline]
    pub(crate) fn is_at_line_end(&mut self) -> bool {
        self.skip_spaces();
        matches!(self.rest(), [] | [b'\n' | b'\r' | b'#', ..])
    }

    #[inline]
    pub(crate) fn skip_line(&mut self) {
        if !matches!(self.rest(), [b'\n' | b'\r', ..]) {
            self.offset += memchr::memchr2(b'\n', b'\r', self.rest()).unwrap_or(self.rest().len());
        }
    }

    /// Moves past empty lines and comments. Returns false at the end of the text.
    #[inline]
    pub(crate) fn find_statement(&mut self) -> bool {
        while self.is_at_line_end() {
            self.skip_line();
            if self.rest().is_empty() {
                return false;
            }
            self.offset += 1;
        }
        true
    }

    /// The next word of the line; empty at its end.
    #[inline]
    pub(crate) fn word(&mut self) -> &'a str {
        self.skip_spaces();
        let start = self.offset;
        while !matches!(self.rest(), [] | [..=b' ', ..] | [0xC2, 0xA0, ..]) {
            self.offset += 1;
        }
        &self.text[start..self.offset]
    }

    pub(crate) fn rest_of_line(&mut self) -> &'a str {
        let start = self.offset;
        self.skip_line();
        self.text[start..self.offset].trim_matches(|letter: char| letter.is_whitespace() || letter.is_control())
    }

    /// Moves past an ASCII character if it comes next.
    #[inline]
    pub(crate) fn take(&mut self, byte: u8) -> bool {
        let is_next = self.rest().first() == Some(&byte);
        self.offset += usize::from(is_next);
        is_next
    }

    /// The whole number that starts right here, if one does.
    #[inline]
    pub(crate) fn integer(&mut self) -> Option<i64> {
        let sign = if self.take(b'-') { -1 } else { 1 };
        let start = self.offset;
        let mut value: i64 = 0;
        while let [digit @ b'0'..=b'9', ..] = self.rest() {
            value = value.saturating_mul(10).saturating_add(i64::from(digit - b'0'));
            self.offset += 1;
        }
        (self.offset > start).then_some(sign * value)
    }

    #[inline]
    pub(crate) fn number(&mut self) -> Result<f64, SyntaxError> {
        self.skip_spaces();
        match fast_float2::parse_partial(self.rest()) {
            Ok((value, length)) if self.rest().get(length).is_none_or(|&next| next <= b' ') => {
                self.offset += length;
                Ok(value)
            }
            _ => self.unusual_number(),
        }
    }

    /// Exporters print numbers with their locale's decimal comma, and NaN as `-1.#IND` or `nan(ind)`.
    #[cold]
    fn unusual_number(&mut self) -> Result<f64, SyntaxError> {
        let word = self.word();
        if word.is_empty() {
            return Err(self.error("a number is missing; the file may be truncated"));
        }
        if word.contains(".#") || word.contains("nan(") {
            return Ok(f64::NAN);
        }
        let (digits, comment) = word.split_at(word.find('#').unwrap_or(word.len()));
        self.offset -= comment.len();
        let plain = digits.trim_end_matches(',').replace(',', ".").replace('\u{2212}', "-");
        plain.parse().map_err(|_| self.error(format!("{} is not a number", quoted(word))))
    }

    #[inline]
    pub(crate) fn numbers<const N: usize>(&mut self) -> Result<[f64; N], SyntaxError> {
        let mut values = [0.0; N];
        for value in &mut values {
            *value = self.number()?;
        }
        Ok(values)
    }
}
