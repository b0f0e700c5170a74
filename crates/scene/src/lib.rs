//! The scene hierarchy, its assets and reversible edits.
