//! An image whose channels come from other images, as glTF wants roughness and metalness in one.

use std::sync::Arc;

use crate::{Image, Material};

/// One channel of an image.
#[derive(Clone, Debug)]
pub struct ImageChannel {
    /// The image, which is compared by pointer.
    pub image: Arc<Image>,
    /// The channel, from 0 for red to 3 for alpha.
    pub channel: u8,
    /// Whether its value is subtracted from one, as for gloss that is to be roughness.
    pub is_inverted: bool,
}

impl PartialEq for ImageChannel {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.image, &other.image) && (self.channel, self.is_inverted) == (other.channel, other.is_inverted)
    }
}

/// An image that the scene owns, with what it is made from. A document saves only that.
#[derive(Clone, Debug)]
pub struct PackedImage {
    /// The result, as textures use it.
    pub image: Arc<Image>,
    /// Red, green, blue and alpha. A channel without a source is white.
    pub channels: [Option<ImageChannel>; 4],
}

impl PartialEq for PackedImage {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.image, &other.image)
    }
}

impl Material {
    /// How one of the material's images was packed, if it was.
    pub fn packing_of(&self, image: &Arc<Image>) -> Option<&PackedImage> {
        self.packed_images.iter().find(|packed| Arc::ptr_eq(&packed.image, image))
    }

    /// The images of its textures, with those that a packed one is made from in its place.
    pub fn source_images(&self) -> impl Iterator<Item = &Arc<Image>> {
        self.textures.values().flat_map(|texture| {
            let packed = self.packing_of(&texture.image);
            let sources = packed.into_iter().flat_map(|packed| packed.channels.iter().flatten());
            sources.map(|source| &source.image).chain(packed.is_none().then_some(&texture.image))
        })
    }

    /// Forgets the packed images that no texture uses any more.
    pub fn drop_unused_packed_images(&mut self) {
        let Self { textures, packed_images, .. } = self;
        packed_images.retain(|packed| textures.values().any(|texture| Arc::ptr_eq(&texture.image, &packed.image)));
    }
}
