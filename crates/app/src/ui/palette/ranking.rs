//! Ranks a command against the words typed into the palette.

use maquette_editor::Command;

use super::keywords::{self, american};

/// How well a command matches, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    Id,
    Label,
    Keyword,
    LabelPrefix,
    /// Each typed word begins a different word of the label.
    LabelWords,
    KeywordPrefix,
    KeywordWords,
    /// The text is the command's name followed by arguments.
    Arguments,
    Initials,
    /// The words occur somewhere in the command's names.
    Names,
    Help,
    /// The text is a command's name followed by arguments, but the command takes none.
    UnwantedArguments,
}

/// The rank of `command` for a lower-case `query`, and the keyword that matched if one did.
pub(super) fn rank(command: &Command, query: &str) -> Option<(Rank, Option<&'static str>)> {
    let label = command.label.trim_end_matches('…').to_lowercase();
    let american_query = american(query);
    if american(command.id) == american_query {
        return Some((Rank::Id, None));
    }
    let by_label = [rank_label(&label, query), rank_label(&american(&label), &american_query)];
    let by_label = by_label.into_iter().flatten().map(|rank| (rank, None));
    let by_keyword =
        keywords::of(command.id).filter_map(|keyword| Some((rank_keyword(keyword, &american_query)?, Some(keyword))));
    let best = by_label.chain(by_keyword).min_by_key(|found| found.0);
    best.or_else(|| Some((rank_anywhere(command, &label, query)?, None)))
}

fn rank_label(label: &str, query: &str) -> Option<Rank> {
    let initials: String = label.split(' ').filter_map(|word| word.chars().next()).collect();
    first_match([
        (label == query, Rank::Label),
        (label.starts_with(query), Rank::LabelPrefix),
        (begins_words(label, query), Rank::LabelWords),
        (initials == query, Rank::Initials),
    ])
}

fn rank_keyword(keyword: &str, query: &str) -> Option<Rank> {
    first_match([
        (keyword == query, Rank::Keyword),
        (keyword.starts_with(query), Rank::KeywordPrefix),
        (begins_words(keyword, query), Rank::KeywordWords),
    ])
}

fn rank_anywhere(command: &Command, label: &str, query: &str) -> Option<Rank> {
    let keywords = keywords::of(command.id).collect::<Vec<_>>().join(" ");
    let names = format!("{label} {} {} {keywords}", command.id, command.group().label().to_lowercase());
    let with_help = format!("{names} {}", command.help.to_lowercase());
    let has_all = |text: &str| {
        let both_spellings = format!("{text} {}", american(text));
        query.split_whitespace().all(|word| both_spellings.contains(word))
    };
    first_match([(has_all(&names), Rank::Names), (has_all(&with_help), Rank::Help)])
}

fn first_match<const N: usize>(tests: [(bool, Rank); N]) -> Option<Rank> {
    tests.into_iter().find_map(|(matches, rank)| matches.then_some(rank))
}

/// Whether each word of `query` begins a different word of `name`, in any order.
fn begins_words(name: &str, query: &str) -> bool {
    let mut unused: Vec<&str> = name.split([' ', '-']).collect();
    for typed in query.split([' ', '-']) {
        let Some(index) = unused.iter().position(|word| word.starts_with(typed)) else { return false };
        unused.remove(index);
    }
    true
}
