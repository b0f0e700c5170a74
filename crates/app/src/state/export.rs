//! The export dialog's choices, and the preview that the workbench keeps up to date for them.

use maquette_scene::{ExportSettings, Scene};

use crate::document::ExportPreview;

pub(crate) struct ExportDialog {
    /// The choices. Their path is that of the last export, or empty.
    pub(crate) settings: ExportSettings,
    /// The latest finished preview. It is out of date while `progress` is set.
    pub(crate) preview: Option<Result<ExportPreview, String>>,
    /// The share that is done, from 0 to 1, while a new preview is being worked out.
    pub(crate) progress: Option<f32>,
    /// Whether the viewport shows before and after.
    pub(crate) compares: bool,
    /// Where before and after meet, as a share of the viewport's width.
    pub(crate) divider: f32,
}

impl ExportDialog {
    pub(crate) fn new(settings: ExportSettings) -> Self {
        Self { settings, preview: None, progress: Some(0.0), compares: true, divider: 0.5 }
    }

    /// The optimised scene, while it is to be shown beside the open one.
    pub(crate) fn compared_scene(&self) -> Option<&Scene> {
        let optimised = self.preview.as_ref()?.as_ref().ok()?.optimised.as_ref()?;
        (self.compares && self.settings.optimise.is_some()).then_some(&optimised.scene)
    }

    /// Makes the optimised scene show what the open one does.
    pub(crate) fn follow_view(&mut self, open: &Scene) {
        if let Some(Ok(ExportPreview { optimised: Some(optimised), .. })) = &mut self.preview {
            optimised.follow_view(open);
        }
    }
}
