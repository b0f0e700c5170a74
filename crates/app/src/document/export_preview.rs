//! What an export would give, worked out without writing it.

use std::path::Path;

use anyhow::Result;
use maquette_formats::{self as formats, OpenOptions};
use maquette_optimise::{Audit, BeforeAfter, ImageAudit, MeshAudit, Monitor};
use maquette_scene::{Edit, NodeId, Playhead, Scene};

use super::export::BuiltFile;
use super::{ExportRequest, Permissions};
use crate::jobs::JobProgress;

pub(crate) struct ExportPreview {
    /// The audit of the export as one file.
    pub(crate) audit: Audit,
    /// How many files there would be.
    pub(crate) file_count: usize,
    /// The images that cannot be embedded, as they are missing.
    pub(crate) missing_files: Vec<String>,
    pub(crate) optimised: Option<OptimisedPreview>,
}

pub(crate) struct OptimisedPreview {
    /// The audit of the plain export.
    pub(crate) before: Audit,
    /// The optimised file as it opens.
    pub(crate) scene: Scene,
    pub(crate) geometry: Option<&'static str>,
    pub(crate) simplified_to_fit: bool,
    /// The images before and after, with the largest original first.
    pub(crate) images: Vec<BeforeAfter<ImageAudit>>,
    pub(crate) meshes: Vec<BeforeAfter<MeshAudit>>,
    /// The open scene's node for each of the plain export's.
    nodes: Vec<Option<NodeId>>,
}

impl ExportPreview {
    pub(crate) fn of(scene: &Scene, mut request: ExportRequest, progress: &JobProgress) -> Result<Self> {
        // The export itself asks before it loses an extension.
        let options = request.options(Permissions { accept_loss: true, ..Permissions::default() })?;
        let file_count = if request.settings.split { formats::split_parts(scene, &options).len() } else { 1 };
        // The limit is for each file, so it does not apply to all of them as one.
        if let Some(optimise) = request.settings.optimise.as_mut().filter(|_| file_count > 1) {
            optimise.max_bytes = None;
        }
        let path = Path::new("The export");
        let BuiltFile { plain, optimised } = request.build(scene, path, &options, progress, [0.0, 1.0])?;
        let missing_files = plain.side_files;
        let Some((mut optimised, before)) = optimised else {
            let bytes = plain.bytes.len() as u64;
            let asset = formats::raw::read_asset(path, plain.bytes, &OpenOptions::default())?;
            let audit = Audit::of(asset, bytes, &Monitor::default())?;
            return Ok(Self { audit, file_count, missing_files, optimised: None });
        };
        optimised.images.sort_by_key(|image| std::cmp::Reverse(image.before.bytes));
        optimised.meshes.sort_by_key(|mesh| std::cmp::Reverse(mesh.before.bytes));
        let preview = OptimisedPreview {
            before,
            scene: Scene::from_asset(optimised.asset)?,
            geometry: optimised.geometry,
            simplified_to_fit: optimised.simplified_to_fit,
            images: optimised.images,
            meshes: optimised.meshes,
            nodes: plain.nodes,
        };
        Ok(Self { audit: optimised.audit, file_count, missing_files, optimised: Some(preview) })
    }
}

impl OptimisedPreview {
    /// The open scene's nodes that show a mesh.
    pub(crate) fn nodes_of_mesh(&self, mesh: &MeshAudit) -> Vec<NodeId> {
        mesh.nodes.iter().filter_map(|&node| *self.nodes.get(node as usize)?).collect()
    }

    /// The open scene's nodes that show an image.
    pub(crate) fn nodes_of_image(&self, image: &ImageAudit) -> Vec<NodeId> {
        image.meshes.iter().flat_map(|&mesh| self.nodes_of_mesh(&self.before.meshes[mesh])).collect()
    }

    /// Gives the optimised scene the variant, the file scene and the moment of the clip that `open` shows.
    pub(crate) fn follow_view(&mut self, open: &Scene) {
        let main_asset = |scene: &Scene| Some(scene.placement(scene.primary()?).asset);
        if let (Some(own), Some(other)) = (main_asset(&self.scene), main_asset(open))
            && self.scene.variant(own) != open.variant(other)
        {
            self.scene.apply(vec![Edit::Variant(own, open.variant(other))]).ok();
        }
        let file_scenes = self.scene.primary_asset().map_or(0, |asset| asset.scenes.len());
        if self.scene.shown_scene() != open.shown_scene() && (open.shown_scene() as usize) < file_scenes {
            self.scene.show_scene(open.shown_scene());
        }
        let own_clip =
            |clip| self.scene.clip_ids().into_iter().find(|&own| self.scene.clip_label(own) == open.clip_label(clip));
        let playhead = open.playhead().map(|playhead| Playhead { clip: playhead.clip.and_then(own_clip), ..playhead });
        if self.scene.playhead() != playhead {
            self.scene.set_playhead(playhead);
        }
    }
}
