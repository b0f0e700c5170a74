//! Finds where values end, without reading them.

use wide::u8x16;

use super::Json;

/// The values, keys among them, up to the end of the enclosing list or object.
#[derive(Clone)]
pub(super) struct Values<'a> {
    pub(super) rest: &'a str,
}

impl<'a> Values<'a> {
    /// The next key, as written between its quotes.
    #[inline]
    pub(super) fn next_key(&mut self) -> Option<&'a str> {
        let key = self.next()?.0;
        key.get(1..key.len() - 1)
    }

    /// The next value. If it is a list, its first `max_items` items are found in the same scan.
    pub(super) fn next_with_items(&mut self, max_items: usize) -> Option<(Json<'a>, Vec<Json<'a>>)> {
        let text = &self.rest[self.next_start()?..];
        let Some(rest) = text.strip_prefix('[') else { return Some((self.next()?, Vec::new())) };
        let mut inner = Self { rest };
        let items = inner.by_ref().take(max_items).collect();
        inner.by_ref().for_each(drop);
        let end = inner.next_start().map_or(text.len(), |closing| text.len() - inner.rest.len() + closing + 1);
        let (list, rest) = text.split_at_checked(end)?;
        self.rest = rest;
        Some((Json(list), items))
    }

    #[inline]
    fn next_start(&self) -> Option<usize> {
        self.rest.bytes().position(|byte| byte > b' ' && byte != b',' && byte != b':')
    }
}

impl<'a> Iterator for Values<'a> {
    type Item = Json<'a>;

    fn next(&mut self) -> Option<Json<'a>> {
        let bytes = self.rest.as_bytes();
        let start = self.next_start()?;
        let end = match bytes[start] {
            b']' | b'}' => return None,
            b'"' => string_end(bytes, start),
            b'[' | b'{' => container_end(bytes, start),
            _ => word_end(bytes, start),
        };
        let value = self.rest.get(start..end)?;
        self.rest = &self.rest[end..];
        Some(Json(value))
    }
}

/// The position after the string that opens at `start`.
pub(super) fn string_end(bytes: &[u8], start: usize) -> usize {
    let mut at = start + 1;
    while let Some(found) = bytes.get(at..).and_then(|rest| memchr::memchr2(b'"', b'\\', rest)) {
        if bytes[at + found] == b'"' {
            return at + found + 1;
        }
        at += found + 2;
    }
    bytes.len()
}

/// The position after the number or literal that begins at `start`.
pub(super) fn word_end(bytes: &[u8], start: usize) -> usize {
    let length = bytes[start + 1..].iter().position(|&byte| byte <= b' ' || matches!(byte, b',' | b']' | b'}'));
    length.map_or(bytes.len(), |length| start + 1 + length)
}

/// The position after the list or object that opens at `start`.
fn container_end(bytes: &[u8], start: usize) -> usize {
    let mut depth = 0_usize;
    let mut is_in_string = false;
    let mut escaped_at = None;
    for block_start in (start..bytes.len()).step_by(16) {
        let mut marks = structural_bytes(&bytes[block_start..]);
        while marks != 0 {
            let at = block_start + marks.trailing_zeros() as usize;
            marks &= marks - 1;
            match (bytes[at], is_in_string) {
                _ if escaped_at == Some(at) => {}
                (b'"', _) => is_in_string = !is_in_string,
                (b'\\', true) => escaped_at = Some(at + 1),
                (b'[' | b'{', false) => depth += 1,
                (b']' | b'}', false) if depth == 1 => return at + 1,
                (b']' | b'}', false) => depth -= 1,
                _ => {}
            }
        }
    }
    bytes.len()
}

/// A bit for each of the first 16 bytes that is a quote, a backslash, a bracket or a brace.
#[inline]
fn structural_bytes(bytes: &[u8]) -> u32 {
    let padded = || std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0));
    let block = u8x16::from_array(bytes.first_chunk().copied().unwrap_or_else(padded));
    let equal = |byte: u8| block.simd_eq(u8x16::splat(byte));
    (equal(b'"') | equal(b'\\') | equal(b'[') | equal(b']') | equal(b'{') | equal(b'}')).to_bitmask()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_count_wherever_they_fall_in_a_block() {
        for padding in 0..40 {
            let list = format!(r#"[{}"\\", "\"]", {{"a": ["}}"]}}]"#, " ".repeat(padding));
            let text = format!("{list}, 7");
            assert_eq!(Values { rest: &text }.next().unwrap().text(), list);

            let mut values = Values { rest: &text };
            let (whole, items) = values.next_with_items(2).unwrap();
            assert_eq!((whole.text(), items), (&*list, vec![Json(r#""\\""#), Json(r#""\"]""#)]));
            assert_eq!(values.next(), Some(Json("7")));
        }
    }
}
