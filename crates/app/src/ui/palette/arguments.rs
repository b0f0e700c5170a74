//! Reads a command followed by its arguments, such as `move-by 0 1 0`, `add cube 2` or `open C:\My Art\room.glb`.
//!
//! Unlike a script, the palette has no escapes or comments, so names and paths can be typed or pasted as they are.

use maquette_editor::{Command, ParameterKind, commands};

use super::keywords::american;

const QUOTES: [char; 2] = ['"', '\''];

/// The command whose id or label begins `query`, and the arguments after it. The longest name wins.
pub(super) fn parse(query: &str) -> Option<(&'static Command, Vec<String>)> {
    let named = commands().flat_map(|command| [(command, command.id), (command, command.label)]);
    let candidates = named.filter_map(|(command, name)| Some((command, strip_name(query, name)?)));
    let (command, rest) = candidates.min_by_key(|(command, rest)| (rest.len(), command.parameters.is_empty()))?;
    (!rest.is_empty()).then(|| (command, split(command, rest)))
}

/// What follows `name` in `query`. Case and spelling do not matter, and a space can stand for a hyphen.
fn strip_name<'a>(query: &'a str, name: &str) -> Option<&'a str> {
    let normalise = |word: &str| american(&word.to_lowercase());
    let is_separator = |character: char| character == '-' || character.is_whitespace();
    let mut rest = query;
    for word in name.trim_end_matches('…').split(is_separator) {
        let text = rest.trim_start_matches(is_separator);
        let (typed, after) = text.split_at(text.find(is_separator).unwrap_or(text.len()));
        if normalise(typed) != normalise(word) {
            return None;
        }
        rest = after;
    }
    (!rest.starts_with('-')).then(|| rest.trim())
}

/// Splits at spaces outside quotes. A last parameter that is text or a path takes all that is left.
fn split(command: &Command, mut text: &str) -> Vec<String> {
    let takes_the_rest =
        command.parameters.last().is_some_and(|last| matches!(last.kind, ParameterKind::Text | ParameterKind::Path));
    let mut words = Vec::new();
    while !text.is_empty() {
        let is_last = takes_the_rest && words.len() + 1 == command.parameters.len();
        let (word, rest) = match split_quoted(text) {
            Some((word, rest)) if !is_last || rest.is_empty() => (word, rest),
            _ if is_last => (text, ""),
            _ => text.split_once(char::is_whitespace).unwrap_or((text, "")),
        };
        words.push(word.to_owned());
        text = rest.trim_start();
    }
    words
}

/// The contents of the quotes that `text` begins with, and what follows them.
fn split_quoted(text: &str) -> Option<(&str, &str)> {
    QUOTES.into_iter().find_map(|quote| text.strip_prefix(quote)?.split_once(quote))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_paths_are_taken_as_typed() {
        for (query, id, words) in [
            ("rename Box", "rename", &["Box"][..]),
            ("Rename Bob's  #1", "rename", &["Bob's  #1"]),
            ("rename \"A\" frame", "rename", &["\"A\" frame"]),
            (r"open C:\My Art\room.glb", "open", &[r"C:\My Art\room.glb"]),
            ("save as '/art/my room.ron'", "save-as", &["/art/my room.ron"]),
            ("edit-material \"Old oak\" color 1 0 0", "edit-material", &["Old oak", "color", "1 0 0"]),
            ("move by -1 0 2", "move-by", &["-1", "0", "2"]),
            ("Linear array 3", "array-linear", &["3"]),
            ("randomize 7", "randomise", &["7"]),
        ] {
            let (command, arguments) = parse(query).unwrap();
            assert_eq!(command.id, id);
            assert_eq!(arguments, words);
        }
        assert!(["rename", "save as", "open-sample", "renamed box"].into_iter().all(|query| parse(query).is_none()));
    }
}
