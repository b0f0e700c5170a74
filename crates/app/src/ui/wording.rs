//! How numbers, counts, names and reasons are written for people.

use std::fmt::Display;

/// `value` without the noise in its last digits.
pub(super) fn tidy(value: f64) -> f64 {
    format!("{value:.13e}").parse().unwrap_or(value) + 0.0
}

/// Formats a number with three decimals at most, or with more where a small value would otherwise read as zero.
pub(super) fn number(value: f64) -> String {
    let decimals = match value.abs() {
        _ if is_noise_around_zero(value) => 3,
        size if (1e-6..0.01).contains(&size) => (2.0 - size.log10().floor()) as usize,
        size if size >= 1e12 => return format!("{value:.3e}"),
        _ => 3,
    };
    maquette_gizmo::format_number(value, decimals)
}

/// A value to edit: all its digits, less the noise of the 32-bit arithmetic that made a file's number.
pub(super) fn exact_number(value: f64) -> String {
    let narrow = value as f32;
    let short = with_digits(value, 5);
    match value.abs() {
        size if size < 1e-12 || is_noise_around_zero(value) => "0".to_owned(),
        size if size < 1e3 && (short - value).abs() < size * 3e-7 && with_digits(value, 7) != value => {
            short.to_string()
        }
        size if size < 1e4 && f64::from(narrow) == value => narrow.to_string(),
        _ => tidy(value).to_string(),
    }
}

/// `value` rounded to this many significant digits.
fn with_digits(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}

/// Whether `value` is a zero with rounding error. A tiny value that someone meant has few digits.
fn is_noise_around_zero(value: f64) -> bool {
    value.abs() < 1e-5 && (with_digits(value, 4) - value).abs() > value.abs() * 1e-7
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

/// A count with its noun, such as "1 node" or "2 nodes".
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// Capitalises the first letter, so that an error's text can stand alone.
pub(super) fn sentence(text: impl Display) -> String {
    let text = text.to_string();
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

/// Reverses each run of Hebrew or Arabic words. egui shapes such a word rightly, but sets words from left to right.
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
    fn the_noise_of_32_bit_arithmetic_does_not_fill_a_field() {
        let noisy = [0.999_999_94, 1.000_000_119_209_289_6, 0.800_000_012, -2.384_185_8e-6];
        assert_eq!(noisy.map(exact_number), ["1", "1", "0.8", "0"]);
        assert_eq!([-2.384_185_8e-6, 2.5e-6].map(number), ["0", "0.0000025"]);
        assert_eq!([100.000_1, 0.123_456_789, 2.5e-6].map(exact_number), ["100.0001", "0.123456789", "0.0000025"]);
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
