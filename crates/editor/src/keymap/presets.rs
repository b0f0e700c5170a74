//! The built-in bindings: a command's id, then its keys with spaces between.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::Chord;

/// A built-in keymap, with its way of navigating.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Preset {
    /// G, R and S, and the middle button orbits.
    #[default]
    Blender,
    /// W, E and R choose the tools, with Maya's and Unity's navigation.
    Industry,
}

const COMMON: &[(&str, &str)] = &[
    ("new", "ctrl+n"),
    ("open", "ctrl+o"),
    ("save", "ctrl+s"),
    ("save-as", "ctrl+shift+s"),
    ("export", "ctrl+e"),
    ("export-again", "ctrl+shift+e"),
    ("import", "ctrl+shift+o"),
    ("render", "F12"),
    ("screenshot", "shift+F12"),
    ("new-tab", "ctrl+t"),
    ("open-in-tab", "ctrl+shift+t"),
    ("close-tab", "ctrl+w"),
    ("next-tab", "ctrl+Tab"),
    ("previous-tab", "ctrl+shift+Tab"),
    ("quit", "ctrl+q"),
    ("undo", "ctrl+z"),
    ("redo", "ctrl+shift+z ctrl+y"),
    ("repeat", "shift+r"),
    ("cut", "ctrl+x"),
    ("copy", "ctrl+c"),
    ("paste", "ctrl+v"),
    ("rename", "F2"),
    ("palette", "F3"),
    ("shortcuts", "F1"),
    ("search", "ctrl+f"),
    ("preferences", "ctrl+,"),
    ("assets", "ctrl+b"),
    ("history", "ctrl+h"),
    ("select-invert", "ctrl+i"),
    ("select-parent", "["),
    ("select-children", "]"),
    ("select-model", "shift+g"),
    ("select-box", "b"),
    ("clear-position", "alt+g"),
    ("clear-rotation", "alt+r"),
    ("clear-scale", "alt+s"),
    ("mirror", "ctrl+m"),
    ("shear", "ctrl+alt+shift+s"),
    ("select-lasso", "l"),
    ("section-box", "alt+b"),
    ("pilot", "alt+0"),
    ("snap-toggle", "shift+Tab"),
    ("space-menu", ","),
    ("pivot-menu", "."),
    ("snap-menu", "shift+s"),
    ("add-menu", "shift+a"),
    ("shading-menu", "z"),
    ("context-menu", "shift+F10"),
    ("duplicate-move", "shift+d"),
    ("hide", "h"),
    ("hide-others", "shift+h"),
    ("reveal", "alt+h"),
    ("lock", "ctrl+l"),
    ("unlock-all", "alt+l"),
    ("isolate", "/"),
    ("group", "ctrl+g"),
    ("drop-to-floor", "End"),
    ("measure", "m"),
    ("cursor-to-origin", "shift+c"),
    ("view-front", "1"),
    ("view-back", "ctrl+1"),
    ("view-right", "3"),
    ("view-left", "ctrl+3"),
    ("view-top", "7"),
    ("view-bottom", "ctrl+7"),
    ("view-opposite", "9"),
    ("orthographic", "5"),
    ("view-camera", "0"),
    ("camera-to-view", "ctrl+alt+0"),
    ("orbit-left", "4"),
    ("orbit-right", "6"),
    ("orbit-up", "8"),
    ("orbit-down", "2"),
    ("pan-left", "ctrl+4"),
    ("pan-right", "ctrl+6"),
    ("pan-up", "ctrl+8"),
    ("pan-down", "ctrl+2"),
    ("zoom-in", "+ ="),
    ("zoom-out", "-"),
    ("frame-selection", "f NumpadDecimal"),
    ("frame-in-all-views", "alt+f ctrl+NumpadDecimal"),
    ("four-views", "ctrl+alt+q"),
    ("two-views", "ctrl+alt+w"),
    ("fly", "shift+f"),
    ("toggle-x-ray", "alt+z"),
    ("play", "Space"),
    ("key", "i"),
    ("previous-frame", "Left"),
    ("next-frame", "Right"),
    ("first-frame", "shift+Left"),
    ("last-frame", "shift+Right"),
    ("previous-key", "Down"),
    ("next-key", "Up"),
];

const BLENDER: &[(&str, &str)] = &[
    ("move", "g"),
    ("rotate", "r"),
    ("scale", "s"),
    ("select-all", "a ctrl+a"),
    ("select-none", "alt+a"),
    ("delete", "Delete x"),
    ("parent", "ctrl+p"),
    ("unparent", "alt+p"),
    ("frame-all", "Home"),
];

const INDUSTRY: &[(&str, &str)] = &[
    ("tool-select", "q"),
    ("tool-move", "w"),
    ("tool-rotate", "e"),
    ("tool-scale", "r"),
    ("move", "g"),
    ("select-all", "ctrl+a"),
    ("select-none", "ctrl+shift+a"),
    ("delete", "Delete Backspace"),
    ("duplicate", "ctrl+d"),
    ("parent", "p ctrl+p"),
    ("unparent", "shift+p alt+p"),
    ("frame-all", "a Home"),
];

impl Preset {
    /// Every preset, the default first.
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Blender, Self::Industry].into_iter()
    }

    /// Its name for people.
    pub fn label(self) -> &'static str {
        ["Blender", "Maya and Unity"][self as usize]
    }

    pub(super) fn bindings(self) -> &'static [(&'static str, Chord)] {
        static BINDINGS: LazyLock<[Vec<(&str, Chord)>; 2]> = LazyLock::new(|| {
            [BLENDER, INDUSTRY].map(|own| {
                let spellings =
                    COMMON.iter().chain(own).flat_map(|&(id, keys)| keys.split(' ').map(move |key| (id, key)));
                spellings.filter_map(|(id, key)| Some((id, key.parse().ok()?))).collect()
            })
        });
        &BINDINGS[self as usize]
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn every_binding_names_a_command_and_a_key_of_its_own() {
        for (preset, own) in Preset::all().zip([BLENDER, INDUSTRY]) {
            let spelt: usize = COMMON.iter().chain(own).map(|(_, keys)| keys.split(' ').count()).sum();
            assert_eq!(preset.bindings().iter().map(|binding| binding.1).collect::<HashSet<_>>().len(), spelt);
            for (id, _) in preset.bindings() {
                assert!(crate::command(id).is_some(), "{id}");
            }
        }
    }
}
