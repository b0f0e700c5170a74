//! Replaces a model and its documents as one step, although each file needs its own rename.
//!
//! A document first gains its next version as comment lines, with the hash of the new model. Then the model is
//! renamed, which is the commit point, and then the next version replaces the document. Whoever opens the document in
//! between takes the version that fits the model, so no edit is lost or applied twice.

use std::path::{Path, PathBuf};

use crate::disk::{self, Staged};
use crate::error::{Fallible, InFile};
use crate::{Error, OpenOptions, Stamp, paths};

const MARKER: &str = "\n// The lines below are this document once its model has been replaced: ";
const COMMENT: &str = "// ";

/// The version of a document that waits for its model.
pub(crate) struct PendingVersion {
    /// Where in the file its comment lines start.
    start: usize,
    model: PathBuf,
    hash: blake3::Hash,
    text: String,
}

impl PendingVersion {
    /// Reads it from the `bytes` of the document at `path`, if there is one.
    pub(crate) fn find(bytes: &[u8], path: &Path) -> Option<Self> {
        let start = memchr::memmem::rfind(bytes, MARKER.as_bytes())?;
        let mut lines = str::from_utf8(&bytes[start + MARKER.len()..]).ok()?.lines();
        let (model, hash): (String, String) = serde_json::from_str(lines.next()?).ok()?;
        let text = lines.filter_map(|line| line.strip_prefix(COMMENT)).flat_map(|line| [line, "\n"]).collect();
        let model = paths::from_stored(&paths::base_folder(path), &model);
        Some(Self { start, model, hash: hash.parse().ok()?, text })
    }

    /// Whether the model has been replaced.
    pub(crate) fn is_committed(&self) -> bool {
        disk::hash_file(&self.model) == Some(self.hash)
    }

    /// This version if it is committed, and otherwise the rest of the file's `bytes`.
    pub(crate) fn choose<'a>(&'a self, bytes: &'a [u8], is_committed: bool) -> &'a [u8] {
        if is_committed { self.text.as_bytes() } else { &bytes[..self.start] }
    }
}

/// The staged versions of one document.
pub(super) struct DocumentSwitch<'a> {
    path: &'a Path,
    /// The file as it was, to put back after a failure. `None` if there was none.
    old: Option<(Vec<u8>, Stamp)>,
    /// Both versions. A document that does not exist needs no such step.
    both: Option<Staged>,
    new: Staged,
}

impl<'a> DocumentSwitch<'a> {
    /// `text` is the document for the model at `model` once that has the content with this `hash`.
    pub(super) fn prepare(path: &'a Path, text: &str, model: &Path, hash: blake3::Hash) -> Fallible<Self> {
        let new = Staged::new(path, &[text])?;
        if !path.exists() {
            return Ok(Self { path, old: None, both: None, new });
        }
        let (bytes, stamp) = disk::read(path, &OpenOptions::default(), |_| Ok(()))?;
        let earlier = PendingVersion::find(&bytes, path);
        let current = earlier.as_ref().map_or(&bytes[..], |earlier| earlier.choose(&bytes, earlier.is_committed()));
        let model = paths::relative(&paths::absolute(model), &paths::base_folder(path))?;
        let header = format!("{MARKER}{}\n", serde_json::json!([model, hash.to_hex().as_str()]));
        let comments: String = text.lines().flat_map(|line| [COMMENT, line, "\n"]).collect();
        let both = Staged::new(path, &[current, header.as_bytes(), comments.as_bytes()])?;
        Ok(Self { path, old: Some((bytes, stamp)), both: Some(both), new })
    }

    /// If this fails too, the document holds both versions, and still opens as the old one.
    fn roll_back(&self) {
        if let Some((bytes, stamp)) = &self.old
            && let Ok(mut staged) = Staged::new(self.path, &[bytes])
        {
            staged.set_stamp(*stamp);
            staged.commit().ok();
        }
    }
}

/// Replaces the model at `path` and the documents, or none of them. Returns their stamps.
pub(super) fn commit(
    model: Staged,
    path: &Path,
    mut switches: Vec<DocumentSwitch<'_>>,
) -> Result<(Stamp, Vec<Option<Stamp>>), Error> {
    let mut interim_stamps = Vec::new();
    let prepared = switches.iter_mut().try_for_each(|switch| {
        interim_stamps.push(switch.both.take().map(Staged::commit).transpose().in_file(switch.path)?);
        Ok(())
    });
    let committed = prepared.and_then(|()| model.commit().in_file(path));
    let stamp =
        committed.inspect_err(|_| switches[..interim_stamps.len()].iter().for_each(DocumentSwitch::roll_back))?;
    // A document that holds both versions already opens as the new one, so a failure from here on loses nothing.
    let finish = |(switch, interim): (DocumentSwitch<'_>, _)| switch.new.commit().ok().or(interim);
    Ok((stamp, switches.into_iter().zip(interim_stamps).map(finish).collect()))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    const OLD_MODEL: &str = r#"{"asset": {"version": "2.0"}, "nodes": [{}]}"#;
    const NEW_MODEL: &str = r#"{"asset": {"version": "2.0"}, "nodes": [{}, {}, {}]}"#;
    /// It adds one node to its model.
    const OLD_DOCUMENT: &str = r#"(version: 1, main: "m", assets: {"m": (path: "m.gltf")}, nodes: {"1": ()})"#;
    const NEW_DOCUMENT: &str = "(version: 1, main: \"m\",\nassets: {\"m\": (path: \"m.gltf\")})";

    /// Writes the old files, and stages the new ones.
    fn stage<'a>(model: &Path, document: &'a Path) -> (Staged, DocumentSwitch<'a>) {
        fs::write(model, OLD_MODEL).unwrap();
        fs::write(document, OLD_DOCUMENT).unwrap();
        let switch = DocumentSwitch::prepare(document, NEW_DOCUMENT, model, disk::hash_parts(&[NEW_MODEL]));
        (Staged::new(model, &[NEW_MODEL]).unwrap(), switch.unwrap())
    }

    #[test]
    fn after_any_of_the_renames_the_document_opens_as_the_old_or_the_new_scene() {
        let folder = tempfile::tempdir().unwrap();
        let [model, document] = ["m.gltf", "d.ron"].map(|name| folder.path().join(name));
        let (staged, switch) = stage(&model, &document);
        for (rename, nodes) in [(switch.both.unwrap(), 2), (staged, 3), (switch.new, 3)] {
            rename.commit().unwrap();
            assert_eq!(crate::open(&document, &OpenOptions::default()).unwrap().scene.node_count(), nodes);
        }
    }

    #[test]
    fn a_model_that_cannot_be_replaced_leaves_the_document_as_it_was() {
        let folder = tempfile::tempdir().unwrap();
        let [model, document] = ["m.gltf", "d.ron"].map(|name| folder.path().join(name));
        let (staged, switch) = stage(&model, &document);
        let stamp = Stamp::of(&document);
        fs::remove_file(&model).unwrap();
        fs::create_dir(&model).unwrap();
        commit(staged, &model, vec![switch]).unwrap_err();
        assert_eq!((fs::read_to_string(&document).unwrap().as_str(), Stamp::of(&document)), (OLD_DOCUMENT, stamp));
    }
}
