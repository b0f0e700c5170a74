//! glTF import and export, the RON document and safe writing.
