//! The tasks that read maps into materials, and write a texture's image.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use maquette_editor::Editor;
use maquette_formats as formats;
use maquette_scene::{Image, Material, MaterialId, NodeId, Scene, SurfaceMap, TextureSlot};

use super::TaskOutcome;
use super::file_types::{IMAGES, SCENES};
use super::outcome::EditorChange;
use crate::paths::{file_name, has_extension};

/// A node, and the index of one of its mesh's primitives.
pub(crate) type NodePrimitive = (NodeId, usize);

/// What a map goes into.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum MapTarget {
    Material(MaterialId),
    /// A primitive that has no material, and is given one.
    Bare(NodePrimitive),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum TextureTask {
    SetMap {
        target: MapTarget,
        map: SurfaceMap,
        path: PathBuf,
    },
    /// Makes materials from image files. Without a primitive, they are for any selected meshes.
    MaterialFromMaps {
        files_or_folders: Vec<PathBuf>,
        primitive: Option<NodePrimitive>,
    },
    SaveImage {
        material: MaterialId,
        slot: TextureSlot,
        path: PathBuf,
    },
}

/// The quick half of a [`TextureTask`].
pub(super) enum TextureChange {
    Map(MaterialId, SurfaceMap, Arc<Image>),
    Materials(Vec<Material>, Option<NodePrimitive>),
}

impl TextureTask {
    pub(super) fn path(&self) -> Option<&Path> {
        match self {
            Self::SetMap { path, .. } | Self::SaveImage { path, .. } => Some(path),
            Self::MaterialFromMaps { files_or_folders, .. } => files_or_folders.first().map(PathBuf::as_path),
        }
    }

    pub(super) fn perform(&self, scene: &Scene) -> Result<TaskOutcome> {
        let change = match self {
            Self::SetMap { target: MapTarget::Material(id), map, path } => {
                TextureChange::Map(*id, *map, formats::load_image(scene, path)?)
            }
            Self::SetMap { target: MapTarget::Bare(primitive), map, path } => {
                let mut material = Material::clay(&path.file_stem().unwrap_or_default().to_string_lossy());
                formats::apply_map(&mut material, *map, formats::load_image(scene, path)?);
                TextureChange::Materials(vec![material], Some(*primitive))
            }
            Self::MaterialFromMaps { files_or_folders, primitive } => {
                TextureChange::Materials(formats::materials_from_maps(scene, files_or_folders)?, *primitive)
            }
            Self::SaveImage { material, slot, path } => {
                let texture = scene.material(*material).and_then(|material| material.textures.get(slot));
                formats::save_image(&texture.context("the texture has been removed")?.image, path)?;
                return Ok(
                    TaskOutcome::new(EditorChange::None).with_notice(format!("Saved {}", file_name(path)), Vec::new())
                );
            }
        };
        let TextureChange::Materials(materials, _) = &change else {
            return Ok(TaskOutcome::new(EditorChange::Textures(change)));
        };
        let names: Vec<String> =
            materials.iter().filter_map(|material| material.name.as_deref()).map(str::to_owned).collect();
        let outcome = TaskOutcome::new(EditorChange::Textures(change));
        Ok(match &names[..] {
            [only] => outcome.with_notice(format!("Made the material {only}"), Vec::new()),
            _ => outcome.with_notice(format!("Made {} materials", names.len()), names),
        })
    }
}

impl TextureChange {
    pub(super) fn apply(self, editor: &mut Editor) -> Result<()> {
        match self {
            Self::Map(id, map, image) => {
                editor.change_material("Set texture", id, |material| formats::apply_map(material, map, image))?
            }
            Self::Materials(materials, primitive) => drop(editor.add_materials(materials, primitive)?),
        }
        Ok(())
    }
}

/// The map that an image is named as.
pub(crate) fn map_named(path: &Path) -> Option<SurfaceMap> {
    SurfaceMap::of_file_name(&file_name(path)).map(|named| named.1)
}

/// Whether a folder holds images that are named as maps, and no models.
pub(crate) fn is_folder_of_maps(folder: &Path) -> bool {
    let files: Vec<PathBuf> = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    let is_map = |file: &PathBuf| has_extension(file, IMAGES.extensions) && map_named(file).is_some();
    files.iter().any(is_map) && !files.iter().any(|file| has_extension(file, SCENES.extensions))
}

/// The name to suggest for saving an image. Its label may be a file's name, or anything that a model calls it.
pub(super) fn image_file_name(image: &Image) -> String {
    let name = image.label.replace(|letter: char| !letter.is_alphanumeric() && !" ._-".contains(letter), "_");
    if has_extension(Path::new(&name), IMAGES.extensions) { name } else { name + ".png" }
}
