//! The kinds of file that dialogs offer.

#[derive(Clone, Copy, Debug)]
pub(crate) struct FileType {
    pub(crate) name: &'static str,
    /// The extensions, without a dot. When saving, the first is the default.
    pub(crate) extensions: &'static [&'static str],
}

pub(crate) const SCENES: FileType = FileType {
    name: "Scenes and models",
    extensions: &["ron", "glb", "gltf", "vrm", "fbx", "obj", "stl", "ply", "zip"],
};
pub(crate) const DOCUMENTS: FileType = FileType { name: "Maquette documents", extensions: &["ron"] };
pub(crate) const GLTF_FILES: FileType = FileType { name: "glTF files", extensions: &["glb", "gltf", "vrm"] };
pub(crate) const IMAGES: FileType = FileType { name: "Images", extensions: &["png", "jpg", "jpeg", "webp", "ktx2"] };
/// Image files, including those that only the textures of FBX, OBJ and PLY files may be.
pub(crate) const RELINKED_IMAGES: FileType = FileType {
    name: "Images",
    extensions: &["png", "jpg", "jpeg", "webp", "ktx2", "tga", "bmp", "tif", "tiff", "dds"],
};
pub(crate) const ENVIRONMENTS: FileType = FileType { name: "HDR images", extensions: &["hdr", "exr"] };
pub(crate) const RENDERS: FileType = FileType { name: "Pictures", extensions: &["png", "jpg", "jpeg", "webp", "exr"] };
pub(crate) const PICTURES: FileType = FileType { name: "PNG images", extensions: &["png"] };
pub(crate) const GLB: FileType = FileType { name: "Binary glTF files", extensions: &["glb", "vrm"] };
