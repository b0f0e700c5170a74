//! What is worked out about a file once, whatever the tolerance: its shapes, and how each image is used.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::dedup::first_equal_positions;
use crate::error::Result;
use crate::geometry::{ShapeEncoder, UniqueMeshes};
use crate::images::{self, ImageStatistics, ImageUsage, TexturedSurface, TrialCache};
use crate::json::items;
use crate::materials::{AlphaUse, ChannelUse, MaterialReads, TextureRead, fold_flat_images, primitive_materials};
use crate::model::Model;
use crate::monitor::Stage;
use crate::placement::Placements;
use crate::write::blank_unused;

pub(crate) struct Analysis {
    /// The file's JSON, with flat images turned into factors and unused elements emptied.
    pub(crate) root: Value,
    pub(crate) placements: Placements,
    pub(crate) shapes: UniqueMeshes,
    pub(crate) shape_encoder: ShapeEncoder,
    /// For each image, the first one that has the same bytes.
    pub(crate) first_equal_image: Vec<usize>,
    /// Those first images that a material reads and that can be decoded.
    pub(crate) images: BTreeMap<usize, (ImageUsage, TrialCache)>,
    /// Whether attributes and channels that no material reads must stay.
    pub(crate) keeps_everything: bool,
}

impl Analysis {
    /// Analyses a file. `stage` counts the pixels of all images.
    pub(crate) fn of(model: &Model, is_lossless: bool, stage: &Stage<'_>) -> Result<Self> {
        let first_equal_image = first_equal_positions(model.asset.images.iter().map(|image| image.bytes()));
        let statistics = image_statistics(model, &first_equal_image, stage)?;
        let keeps_everything = is_lossless || model.has_unknown_shading();
        let mut root = model.root.clone();
        if !keeps_everything {
            crate::json::visit_mut(&mut root, "materials/*", &mut |material| {
                fold_flat_images(material, &model.root, &statistics)
            });
        }
        blank_unused(&mut root, model);

        let materials = items(&root["materials"]).iter().chain([&Value::Null]);
        let reads: Vec<_> = materials.map(|material| MaterialReads::of(material, &root, &statistics)).collect();
        let reads_of = |material: Option<usize>| &reads[material.unwrap_or(reads.len() - 1)];
        let placements = Placements::of(&model.asset);
        let shapes = UniqueMeshes::of(model, &root, &placements, reads_of);
        let mut usages = UsageTable { usages: BTreeMap::new(), first_equal_image: &first_equal_image };
        usages.add_surfaces(&root, &shapes, &placements, &reads);
        let images = usages.usages.into_iter().filter_map(|(image, mut usage)| {
            if keeps_everything {
                usage.channels = usage.channels.merged(ChannelUse::EVERYTHING);
                usage.is_read_everywhere = true;
            }
            if statistics[image]?.is_opaque() {
                usage.channels.weights[3] = 0.0;
                usage.channels.alpha = AlphaUse::Unread;
            }
            Some((image, (usage, TrialCache::default())))
        });
        let images = images.collect();
        let shape_encoder = ShapeEncoder::default();
        Ok(Self { root, placements, shapes, shape_encoder, first_equal_image, images, keeps_everything })
    }
}

/// Each image's statistics, or `None` for one that cannot be decoded.
fn image_statistics(model: &Model, first_equal: &[usize], stage: &Stage<'_>) -> Result<Vec<Option<ImageStatistics>>> {
    let images: Vec<_> = model.asset.images.iter().enumerate().collect();
    let statistics = images::map_in_batches(
        &images,
        |entry| entry.1,
        |&(at, image)| {
            let pixels = (first_equal[at] == at).then(|| image.decode().ok()).flatten();
            stage.advance(images::pixel_count(image))?;
            Ok(pixels.as_ref().map(ImageStatistics::of))
        },
    )?;
    Ok(first_equal.iter().map(|&first| statistics[first]).collect())
}

struct UsageTable<'a> {
    usages: BTreeMap<usize, ImageUsage>,
    first_equal_image: &'a [usize],
}

impl UsageTable<'_> {
    fn add(&mut self, read: &TextureRead) -> &mut ImageUsage {
        let TextureRead { channels, is_nearest, .. } = *read;
        let first = || ImageUsage { channels, is_nearest, surfaces: Vec::new(), is_read_everywhere: false, share: 0.0 };
        let usage = self.usages.entry(self.first_equal_image[read.image]).or_insert_with(first);
        usage.channels = usage.channels.merged(channels);
        usage.is_nearest |= is_nearest;
        usage
    }

    /// Adds the surfaces that show each image. The last of `reads` is the default material's.
    fn add_surfaces(&mut self, root: &Value, shapes: &UniqueMeshes, placements: &Placements, reads: &[MaterialReads]) {
        let mut is_placed = vec![false; reads.len()];
        let mut total_area = 0.0;
        for (index, shape) in shapes.all.iter().enumerate() {
            // By material: the least view size of the shape's meshes, and the sum of their shares.
            let mut views = BTreeMap::<usize, (f64, f64)>::new();
            for &(mesh, primitive) in &shape.users {
                let placement = &placements.meshes[mesh];
                total_area += shape.area * placement.view_share_per_area;
                for material in
                    primitive_materials(&root["meshes"][mesh]["primitives"][primitive], root).into_iter().flatten()
                {
                    let view = views.entry(material).or_insert((placement.view_size, 0.0));
                    view.0 = view.0.min(placement.view_size);
                    view.1 += placement.view_share_per_area;
                }
            }
            for (material, (view_size, view_share_per_area)) in views {
                is_placed[material] = true;
                for read in &reads[material].textures {
                    let TextureRead { uv_set, texture_from_uv, wraps, .. } = *read;
                    let usage = self.add(read);
                    usage.share += (shape.area * view_share_per_area) as f32;
                    let view_size = view_size as f32;
                    let view_share_per_area = view_share_per_area as f32;
                    usage.surfaces.push(TexturedSurface {
                        shape: index,
                        uv_set,
                        texture_from_uv,
                        wraps,
                        view_size,
                        view_share_per_area,
                    });
                }
            }
        }
        for usage in self.usages.values_mut() {
            usage.share =
                Some(usage.share / total_area as f32).filter(|share| share.is_normal()).unwrap_or(1.0).min(1.0);
        }
        // Nothing says how such a material will be shown, so its images count in full.
        for (reads, _) in reads.iter().zip(is_placed).filter(|(_, is_placed)| !is_placed) {
            for read in &reads.textures {
                let usage = self.add(read);
                usage.is_read_everywhere = true;
                usage.share = 1.0;
            }
        }
    }
}
