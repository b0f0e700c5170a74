//! Tells the names that programs make up from those that people chose.

/// The names that exporters make up, in lower case and without anything but letters.
const GENERATED_STEMS: &[&str] = &[
    "",
    "colladavisualscenegroup",
    "default",
    "defaultmaterial",
    "empty",
    "geom",
    "geometry",
    "gltfscenerootnode",
    "group",
    "instance",
    "mesh",
    "meshes",
    "model",
    "node",
    "null",
    "obj",
    "object",
    "polysurface",
    "primitive",
    "root",
    "rootnode",
    "rootnodegltforientationmatrix",
    "rootnodemodelcorrectionmatrix",
    "scene",
    "sceneroot",
    "shape",
    "sketchfabmodel",
    "sketchfabscene",
    "transform",
    "unnamed",
    "untitled",
    "yup",
    "zup",
];
/// Converters name a wrapper after the file that they read.
const FILE_ENDINGS: &[&str] = &["fbx", "obj", "dae", "stl", "gltf", "glb", "gles", "osgb", "3ds", "blend"];
/// A run of this many hexadecimal digits is an id.
const MIN_ID_LENGTH: usize = 24;

/// Whether a name, or the lack of one, says nothing about its node.
pub(super) fn is_generated(name: Option<&str>) -> bool {
    let name = name.unwrap_or_default().to_lowercase();
    let stem: String = name.chars().filter(|character| character.is_alphabetic()).collect();
    let is_id = name.len() >= MIN_ID_LENGTH && name.chars().all(|own| own.is_ascii_hexdigit() || own == '-');
    let is_file = name.split('.').skip(1).any(|part| FILE_ENDINGS.contains(&part));
    GENERATED_STEMS.contains(&&*stem) || is_id || is_file
}

/// Whether a mesh has the name that Sketchfab makes of its parent's and its material's, such as `Door_Oak_0`.
pub(super) fn is_derived_from(name: &str, parent: &str) -> bool {
    name.strip_prefix(parent).is_some_and(|rest| rest.starts_with('_') && rest.ends_with("_0"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_made_up_names_count() {
        let made_up = ["Object_6", "mesh.001", "RootNode (1)", "17", "chair.FBX", "0f3a9c1d77e24b6f8a5d3c2e1b0f9a8d"];
        assert!(made_up.into_iter().map(Some).chain([None]).all(is_generated));
        assert!(
            ["room.obj.cleaner", "Z_UP", "RootNode (model correction matrix)"].map(Some).into_iter().all(is_generated)
        );
        assert!(!["Canopy", "Door_2", "椅子", "Decade", "Root vegetable"].into_iter().map(Some).any(is_generated));
    }
}
