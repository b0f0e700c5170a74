//! Chooses the model of a ZIP archive, and finds its side files there. Nothing outside the archive is looked at.

use std::collections::HashMap;
use std::path::Path;

use maquette_importers::{Archive, ImportLimits};

use super::search::{bare_name, loose_stem};
use crate::error::{Fallible, refused};
use crate::gltf::folder_index::folded;
use crate::problem::ProblemSink;
use crate::{ProblemKind, decode_text, images};

/// The models that an archive may hold, best first. Those before [`GLTF_RANKS`] are glTF.
const RANKED_EXTENSIONS: [&str; 7] = ["glb", "gltf", "vrm", "fbx", "obj", "ply", "stl"];
const GLTF_RANKS: usize = 3;
/// Models that cannot be opened, which a refusal names.
const FOREIGN_EXTENSIONS: [&str; 12] =
    ["blend", "dae", "3ds", "max", "ma", "mb", "c4d", "usdz", "3mf", "step", "rar", "7z"];
const MAX_NESTED_ARCHIVES: usize = 16;
/// How many other models a problem names.
const MAX_NAMED_MODELS: usize = 20;

pub(super) struct ModelArchive {
    archive: Archive,
    model: usize,
    /// The entries by their folded bare name, and images also by their loose stem.
    by_name: HashMap<String, Vec<usize>>,
    images_by_stem: HashMap<String, Vec<usize>>,
}

impl ModelArchive {
    pub(super) fn open(bytes: Vec<u8>, limits: ImportLimits, problems: &ProblemSink) -> Fallible<Self> {
        let mut archive = Archive::new(bytes, limits, decode_text)?;
        let mut unopened = Vec::new();
        let mut failure = None;
        let mut has_gltf = holds_gltf(&archive);
        let mut nested_count = 0;
        let mut entry = 0;
        while entry < archive.paths().len() {
            if extension(archive.path(entry)) == "zip" {
                nested_count += 1;
                if has_gltf || nested_count > MAX_NESTED_ARCHIVES {
                    unopened.push(entry);
                } else if let Err(error) = archive.open_nested(entry) {
                    problems.note(ProblemKind::NotImported, "", &error);
                    failure.get_or_insert(error);
                } else {
                    has_gltf = holds_gltf(&archive);
                }
            }
            entry += 1;
        }
        let ranked = archive
            .paths()
            .zip(0..)
            .filter_map(|(path, entry)| Some((rank(path)?, path.matches('/').count(), path, entry)));
        let mut models: Vec<_> = ranked.collect();
        models.sort_unstable();
        let Some(&(_, _, chosen, model)) = models.first() else {
            return Err(failure.map_or_else(|| refused(no_model(&archive)), Into::into));
        };
        let others = models[1..].iter().map(|model| model.2).chain(unopened.iter().map(|&entry| archive.path(entry)));
        let others: Vec<&str> = others.collect();
        if !others.is_empty() {
            let message = format!("{chosen} was opened; to open {}, unpack the archive", listed(&others));
            problems.note(ProblemKind::NotImported, "", message);
        }
        let mut by_name = HashMap::<_, Vec<usize>>::new();
        let mut images_by_stem = HashMap::<_, Vec<usize>>::new();
        for (entry, path) in archive.paths().enumerate() {
            by_name.entry(folded(bare_name(path).as_ref())).or_default().push(entry);
            if images::has_image_name(Path::new(path)) {
                images_by_stem.entry(loose_stem(path)).or_default().push(entry);
            }
        }
        Ok(Self { archive, model, by_name, images_by_stem })
    }

    pub(super) fn model_path(&self) -> &str {
        self.path(self.model)
    }

    pub(super) fn read_model(&self) -> Fallible<Vec<u8>> {
        self.read(self.model)
    }

    pub(super) fn path(&self, entry: usize) -> &str {
        self.archive.path(entry)
    }

    pub(super) fn read(&self, entry: usize) -> Fallible<Vec<u8>> {
        Ok(self.archive.read(entry)?)
    }

    /// The path in the archive of what the model calls `relative`.
    pub(super) fn expected_path(&self, relative: &str) -> String {
        let mut parts: Vec<&str> = self.model_path().split('/').collect();
        parts.pop();
        for part in relative.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")) {
            if part == ".." {
                parts.pop();
            } else {
                parts.push(part);
            }
        }
        parts.join("/")
    }

    /// The entry with that bare name, in any case and any folder.
    pub(super) fn find(&self, path: &str) -> Option<usize> {
        self.nearest(self.by_name.get(&folded(bare_name(path).as_ref()))?, path)
    }

    /// An image of that name in another format. Download sites convert and rename them.
    pub(super) fn find_similar_image(&self, path: &str) -> Option<usize> {
        self.nearest(self.images_by_stem.get(&loose_stem(path))?, path)
    }

    /// The entry whose path ends most like the expected one, and then the one nearest to the model.
    fn nearest(&self, entries: &[usize], path: &str) -> Option<usize> {
        let expected = self.expected_path(path);
        let closeness = |&entry: &usize| {
            let own = self.path(entry);
            let folders = own.rsplit('/').zip(expected.rsplit('/')).skip(1);
            let same_end = folders.take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count();
            let same_start = own.split('/').zip(self.model_path().split('/')).take_while(|(a, b)| a == b).count();
            (own == expected, same_end, same_start, std::cmp::Reverse(own))
        };
        entries.iter().copied().max_by_key(closeness)
    }
}

fn extension(path: &str) -> String {
    bare_name(path).rsplit_once('.').map_or_else(String::new, |(_, extension)| extension.to_ascii_lowercase())
}

fn rank(path: &str) -> Option<usize> {
    let extension = extension(path);
    RANKED_EXTENSIONS.iter().position(|known| *known == extension)
}

fn holds_gltf(archive: &Archive) -> bool {
    archive.paths().filter_map(rank).any(|rank| rank < GLTF_RANKS)
}

fn no_model(archive: &Archive) -> String {
    let foreign: Vec<&str> = archive.paths().filter(|path| FOREIGN_EXTENSIONS.contains(&&*extension(path))).collect();
    let message = "the archive holds no glTF, FBX, OBJ, STL or PLY model";
    if foreign.is_empty() {
        message.to_owned()
    } else {
        format!("{message}, and {} cannot be opened", listed(&foreign))
    }
}

fn listed(names: &[&str]) -> String {
    match names.split_at(names.len().min(MAX_NAMED_MODELS)) {
        (named, []) => named.join(", "),
        (named, others) => format!("{} and {} more", named.join(", "), others.len()),
    }
}
