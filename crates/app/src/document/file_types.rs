//! The kinds of file that dialogs offer.

#[derive(Clone, Copy, Debug)]
pub(crate) struct FileType {
    pub(crate) name: &'static str,
    /// When saving, the first is the default.
    pub(crate) extensions: &'static [&'static str],
}

pub(crate) const SCENES: FileType = FileType { name: "Scenes", extensions: &["ron", "glb", "gltf", "vrm"] };
pub(crate) const DOCUMENTS: FileType = FileType { name: "Maquette documents", extensions: &["ron"] };
pub(crate) const MODELS: FileType = FileType { name: "glTF files", extensions: &["glb", "gltf", "vrm"] };
pub(crate) const IMAGES: FileType = FileType { name: "Images", extensions: &["png", "jpg", "jpeg", "webp", "ktx2"] };
pub(crate) const ENVIRONMENTS: FileType = FileType { name: "HDR images", extensions: &["hdr", "exr"] };
pub(crate) const RENDERS: FileType = FileType { name: "Pictures", extensions: &["png", "jpg", "jpeg", "webp", "exr"] };
pub(crate) const PICTURES: FileType = FileType { name: "PNG images", extensions: &["png"] };
