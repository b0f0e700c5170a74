//! How every search field matches: all the typed words must occur, in any order and any case.

#[derive(Default)]
pub(super) struct SearchQuery {
    words: Vec<String>,
    /// A buffer for the lower-case text. It is reused, since a scene can have a million names.
    lowered: String,
}

impl SearchQuery {
    pub(super) fn new(typed: &str) -> Self {
        Self { words: typed.split_whitespace().map(str::to_lowercase).collect(), lowered: String::new() }
    }

    /// Whether `text` has all the words. An empty query matches everything.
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
        let mut search = SearchQuery::new("  СТУЛ  oak ");
        assert_eq!(["Oak стул 2", "Oak chair", "Стул"].map(|name| search.matches(name)), [true, false, false]);
        assert!(SearchQuery::new("oak").matches("OAK") && SearchQuery::new(" ").matches(""));
    }
}
