//! How numbers, counts, names and reasons are written for people.

use std::fmt::Display;

/// `value` without the noise in its last digits.
pub(super) fn tidy(value: f64) -> f64 {
    format!("{value:.13e}").parse().unwrap_or(value) + 0.0
}

/// Three decimals at most, but more where a small value would otherwise read as zero.
pub(super) fn number(value: f64) -> String {
    let decimals = match value.abs() {
        size if (1e-6..0.01).contains(&size) => (2.0 - size.log10().floor()) as usize,
        size if size >= 1e12 => return format!("{value:.3e}"),
        _ => 3,
    };
    maquette_gizmo::format_number(value, decimals)
}

/// A value to edit: all its digits, less those that only came from widening a file's 32-bit number.
pub(super) fn exact_number(value: f64) -> String {
    let narrow = value as f32;
    match value.abs() {
        size if size < 1e-12 => "0".to_owned(),
        size if size < 1e4 && f64::from(narrow) == value => narrow.to_string(),
        _ => tidy(value).to_string(),
    }
}

/// A whole number with its thousands set apart.
pub(crate) fn grouped(count: impl Display) -> String {
    let digits = count.to_string();
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// "1 node", "2 nodes".
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// An error's text, which starts in lower case, as it should stand alone.
pub(super) fn sentence(text: impl Display) -> String {
    let text = text.to_string();
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

/// egui shapes a Hebrew or Arabic word rightly, but sets words from left to right. This turns each run of them round.
pub(super) fn in_visual_order(text: &str) -> String {
    let runs_leftwards = |word: &str| {
        word.contains(|c| matches!(c, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}'))
    };
    let mut words: Vec<&str> = text.split(' ').collect();
    words.chunk_by_mut(|a, b| runs_leftwards(a) && runs_leftwards(b)).for_each(<[&str]>::reverse);
    words.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_short_but_never_falsely_zero() {
        let shown = [1.0, -0.0, 0.123_456, 0.000_123_4, 4_500_000.123, -1e-17].map(number);
        assert_eq!(shown, ["1", "0", "0.123", "0.000123", "4500000.123", "0"]);
    }

    #[test]
    fn numbers_to_edit_keep_their_digits_and_lose_their_noise() {
        let shown = [f64::from(0.1_f32), 0.1 + 0.2, 4_500_000.123, 89.999_999_999_999_99].map(exact_number);
        assert_eq!(shown, ["0.1", "0.3", "4500000.123", "90"]);
    }

    #[test]
    fn only_right_to_left_words_change_places() {
        let [chair, wood] = ["כיסא", "עץ"];
        assert_eq!(in_visual_order(&format!("old oak {chair} {wood} 2")), format!("old oak {wood} {chair} 2"));
    }

    #[test]
    fn counts_are_grouped() {
        assert_eq!([counted(1, "node"), counted(1_234_567, "node")], ["1 node", "1,234,567 nodes"]);
    }
}
