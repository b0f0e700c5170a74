//! Builds the palette's list for a query.

use maquette_editor::{Command, Editor, Group, commands};

use super::arguments;
use super::ranking::{Rank, rank};

/// One row of the palette.
#[derive(Clone)]
pub(super) struct PaletteEntry {
    pub(super) command: &'static Command,
    pub(super) arguments: Vec<String>,
    /// The other name that matched, shown so that the row explains itself.
    pub(super) keyword: Option<&'static str>,
    rank: Rank,
}

impl PaletteEntry {
    /// Whether the command cannot run until arguments are typed after it.
    pub(super) fn lacks_arguments(&self) -> bool {
        self.command.is_for_scripts && self.arguments.is_empty()
    }
}

/// The matching commands, best first. Among equals, those in `recent` come first, then those that can run.
pub(super) fn find(query: &str, recent: &[&str], editor: &Editor) -> Vec<PaletteEntry> {
    let words = query.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    let is_offered = |command: &&Command| command.id != "palette" && !(command.is_for_scripts && words.is_empty());
    let by_name = commands().filter(is_offered).filter_map(|command| {
        let (rank, keyword) = rank(command, &words)?;
        Some(PaletteEntry { command, arguments: Vec::new(), keyword, rank })
    });
    let with_arguments = arguments::parse(query).map(|(command, arguments)| {
        let rank = if command.parameters.is_empty() { Rank::UnwantedArguments } else { Rank::Arguments };
        PaletteEntry { command, arguments, keyword: None, rank }
    });
    let named = with_arguments.as_ref().map(|entry| entry.command.id);
    let mut entries: Vec<PaletteEntry> = by_name.chain(with_arguments).collect();
    if entries.len() > 1 {
        entries.retain(|entry| entry.rank != Rank::UnwantedArguments);
    }
    entries.sort_by_cached_key(|entry| {
        // A command that runs at once is a better guess than one that needs more typing, unless that is named in full.
        // Each such command for meshes has menu items of like names.
        let has_menu_items = entry.command.group() == Group::Mesh;
        let rank = if entry.lacks_arguments() && (entry.rank > Rank::Keyword || has_menu_items) {
            entry.rank.max(Rank::KeywordWords)
        } else {
            entry.rank
        };
        let recency = recent.iter().position(|id| *id == entry.command.id).unwrap_or(usize::MAX);
        // "delete selection" means Delete, although the help of Cut has both words too.
        let is_other = named != Some(entry.command.id);
        (rank, is_other, entry.lacks_arguments(), recency, editor.refusal(entry.command.id).is_some())
    });
    entries
}

#[cfg(test)]
mod tests {
    use maquette_editor::command;
    use maquette_scene::Scene;

    use super::super::keywords::KEYWORDS;
    use super::*;

    fn best(query: &str) -> String {
        let mut editor = Editor::new(Scene::new());
        for id in ["add-cube", "add-sphere", "select-all"] {
            editor.run(id, &[]).unwrap();
        }
        let entry = find(query, &[], &editor).into_iter().next().unwrap_or_else(|| panic!("nothing for {query}"));
        [vec![entry.command.id.to_owned()], entry.arguments].concat().join(" ")
    }

    #[test]
    fn other_spellings_and_other_programs_words_find_the_command_first() {
        for (query, id) in [
            ("center", "set-origin-centre"),
            ("centre", "set-origin-centre"),
            ("Center Pivot", "set-origin-centre"),
            ("origin to cente", "set-origin-centre"),
            ("origin to centr", "set-origin-centre"),
            ("origin-to-center", "origin-to-centre"),
            ("box center", "pivot-bounds"),
            ("color", "new-material"),
            ("colour", "new-material"),
            ("randomiz", "randomise"),
            ("make child", "parent"),
            ("detach", "detach-pieces"),
            ("unlink", "unparent"),
            ("freeze", "lock"),
            ("freeze trans", "apply-transform"),
            ("grab", "move"),
            ("local view", "isolate"),
            ("locator", "add-empty"),
            ("directional", "add-sun"),
            ("focus", "frame-selection"),
            ("hdri", "environment"),
            ("array", "array-linear"),
            ("settings", "preferences"),
            ("millimetres", "unit-and-up-axis"),
            ("millimeters", "unit-and-up-axis"),
            ("roughness", "set-material"),
        ] {
            assert_eq!(best(query), id, "{query}");
        }
    }

    #[test]
    fn a_name_comes_before_arguments_and_arguments_before_a_loose_match() {
        for (query, expected) in [
            ("open sample", "open-sample"),
            ("duplicate move", "duplicate-move"),
            ("export glb", "export"),
            ("cursor to sel", "cursor-to-selection"),
            ("delete selection", "delete"),
            ("rename node", "rename node"),
            ("rename R", "rename R"),
            ("open room.glb", "open room.glb"),
            ("align x", "align x"),
            ("save room.ron", "save room.ron"),
        ] {
            assert_eq!(best(query), expected, "{query}");
        }
    }

    #[test]
    fn every_command_is_found_first_by_its_id_and_every_keyword_has_a_command() {
        for command in commands().filter(|command| command.id != "palette") {
            let found = best(command.id);
            let is_its_menu_item =
                command.group() == Group::Mesh && command.is_for_scripts && found.starts_with(command.id);
            // The shading mode has this very word as its label, and runs with no arguments.
            let is_its_namesake = command.id == "normals" && found == "shading-normals";
            assert!(found == command.id || is_its_menu_item || is_its_namesake, "{} finds {found}", command.id);
        }
        for (id, _) in KEYWORDS {
            assert!(command(id).is_some(), "{id}");
        }
    }
}
