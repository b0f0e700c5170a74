//! How every search field matches: all the typed words must occur, in any order and any case.

#[derive(Default)]
pub(super) struct SearchField {
    words: Vec<String>,
    /// Reused for each text, since a scene can have a million names.
    lowered: String,
}

impl SearchField {
    pub(super) fn new(typed: &str) -> Self {
        Self { words: typed.split_whitespace().map(str::to_lowercase).collect(), lowered: String::new() }
    }

    /// Without words, everything matches.
    pub(super) fn matches(&mut self, text: &str) -> bool {
        if text.is_ascii() {
            text.clone_into(&mut self.lowered);
            self.lowered.make_ascii_lowercase();
        } else {
            self.lowered = text.to_lowercase();
        }
        self.words.iter().all(|word| self.lowered.contains(word))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_match_in_any_order_case_and_script() {
        let mut search = SearchField::new("  СТУЛ  oak ");
        assert_eq!(["Oak стул 2", "Oak chair", "Стул"].map(|name| search.matches(name)), [true, false, false]);
        assert!(SearchField::new("oak").matches("OAK") && SearchField::new(" ").matches(""));
    }
}
