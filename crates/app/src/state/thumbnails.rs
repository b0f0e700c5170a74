//! Small pictures of assets, textures and materials. Panels ask for the ones they show, and a worker fills them in.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use maquette_scene::{Image, Material};

/// How many pictures are kept, besides those on screen.
const MAX_CACHED: usize = 512;

#[derive(Clone, Debug)]
pub(crate) enum ThumbnailSubject {
    Asset(PathBuf),
    Image(Arc<Image>),
    /// A large, opaque picture of an image, or of one of its channels.
    Preview(Arc<Image>, Option<usize>),
    /// A ball with this material.
    Material(Arc<Material>),
}

impl PartialEq for ThumbnailSubject {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Asset(a), Self::Asset(b)) => a == b,
            (Self::Image(a), Self::Image(b)) => Arc::ptr_eq(a, b),
            (Self::Preview(a, channel), Self::Preview(b, other)) => Arc::ptr_eq(a, b) && channel == other,
            (Self::Material(a), Self::Material(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }
}

impl Eq for ThumbnailSubject {}

impl Hash for ThumbnailSubject {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        match self {
            Self::Asset(path) => path.hash(hasher),
            Self::Image(image) | Self::Preview(image, _) => Arc::as_ptr(image).hash(hasher),
            Self::Material(material) => Arc::as_ptr(material).hash(hasher),
        }
    }
}

#[derive(Clone)]
pub(crate) enum Thumbnail {
    Pending,
    Ready(egui::TextureHandle),
    /// The picture could not be made, for this reason.
    Failed(String),
}

#[derive(Default)]
pub(crate) struct Thumbnails {
    made: HashMap<ThumbnailSubject, Thumbnail>,
    /// What the last pass showed, in order.
    shown: Vec<ThumbnailSubject>,
}

impl Thumbnails {
    pub(crate) fn of_asset(&mut self, path: &Path) -> Thumbnail {
        self.of(ThumbnailSubject::Asset(path.to_owned()))
    }

    pub(crate) fn of_image(&mut self, image: &Arc<Image>) -> Thumbnail {
        self.of(ThumbnailSubject::Image(image.clone()))
    }

    pub(crate) fn of(&mut self, subject: ThumbnailSubject) -> Thumbnail {
        let thumbnail = self.made.get(&subject).cloned().unwrap_or(Thumbnail::Pending);
        self.shown.push(subject);
        thumbnail
    }

    /// Ends a pass, and gives the first picture that it lacked. What has scrolled away is never made.
    pub(crate) fn next_wanted(&mut self) -> Option<ThumbnailSubject> {
        let shown = std::mem::take(&mut self.shown);
        if self.made.len() > MAX_CACHED + shown.len() {
            self.made.retain(|subject, _| shown.contains(subject));
        }
        shown.into_iter().find(|subject| !self.made.contains_key(subject))
    }

    pub(crate) fn insert(&mut self, subject: ThumbnailSubject, thumbnail: Thumbnail) {
        self.made.insert(subject, thumbnail);
    }

    pub(crate) fn forget_asset(&mut self, path: &Path) {
        self.made.remove(&ThumbnailSubject::Asset(path.to_owned()));
    }
}
