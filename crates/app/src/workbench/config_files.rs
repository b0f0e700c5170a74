//! Reads the settings into the state and back, in three files so that a fault in one spares the others.

use std::path::{Path, PathBuf};

use maquette_editor::Keymap;

use crate::config::{PreferencesFile, SettingsFile, VERSION, WindowShape, WorkspaceFile, Write, from_ron, to_ron};
use crate::state::AppState;

pub(crate) struct ConfigFiles {
    preferences: SettingsFile<PreferencesFile>,
    keymap: SettingsFile<Keymap>,
    workspace: SettingsFile<WorkspaceFile>,
    pub(crate) window: Option<WindowShape>,
}

impl ConfigFiles {
    /// Reads the files in `folder` into `state`, with a notice for each that is broken.
    pub(crate) fn load(folder: &Path, state: &mut AppState) -> Self {
        let notices = &mut state.notices;
        let preferences = SettingsFile::load(folder.join("preferences.ron"), from_ron, notices);
        let keymap = SettingsFile::load(folder.join("keymap.ron"), |text| Ok(Keymap::from_ron(text)?), notices);
        let workspace = SettingsFile::load(folder.join("workspace.ron"), from_ron, notices);

        let PreferencesFile { window, editor, .. } = PreferencesFile::clone(&preferences.stored);
        state.preferences = window.within_limits();
        *state.editor.settings_mut() = editor;
        state.editor.set_keymap(keymap.stored.clone());
        let WorkspaceFile { window, layout, display, viewports, recent_files, .. } =
            WorkspaceFile::clone(&workspace.stored);
        state.layout = layout.with_finite_sizes();
        state.recent_files = recent_files;
        state.editor.set_display(display);
        state.editor.arrange_viewports(&viewports);
        Self { preferences, keymap, workspace, window }
    }

    /// The writes that bring the files up to date with `state`.
    pub(crate) fn changes(&mut self, state: &AppState) -> Vec<Write> {
        // RON cannot hold a path that is not Unicode, and one such path would fail the whole file.
        let is_unicode = |path: &PathBuf| path.to_str().is_some();
        let mut window = state.preferences.clone();
        window.asset_folder = window.asset_folder.filter(is_unicode);
        window.favourite_assets.retain(is_unicode);
        let preferences = PreferencesFile { version: VERSION, window, editor: *state.editor.settings() };
        let recent_files = state.recent_files.iter().filter(|path| is_unicode(path)).cloned().collect();
        let viewports = state.editor.viewports();
        // The active viewport changes as the pointer moves, which is no reason to write the file.
        let first_viewport = viewports.iter().next().map_or(viewports.active(), |(_, viewport)| viewport);
        let workspace = WorkspaceFile {
            version: VERSION,
            window: self.window,
            layout: state.layout.clone(),
            display: *first_viewport.display(),
            viewports: viewports.arrangement(),
            recent_files,
        };
        let writes = [
            self.preferences.update(preferences, to_ron),
            self.keymap.update(state.editor.keymap().clone(), |keymap| Ok(keymap.to_ron())),
            self.workspace.update(workspace, to_ron),
        ];
        writes.into_iter().flatten().collect()
    }
}
