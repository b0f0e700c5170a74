//! Materials and their textures, from a scene to records and back.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;
use std::sync::Arc;

use maquette_scene::{Edit, Image, ImageChannel, Material, MaterialId, Scene, TextureUse};

use super::bindings::Subject;
use super::links::{Expansion, Link};
use super::material_records::{ChannelRecord, ColorChannel, MaterialRecord, TextureRecord};
use super::namer::Namer;
use super::references::{ImageRef, MaterialRef};
use super::unresolved::UnresolvedEdits;
use super::usage::owner_of;
use super::values::is_default;
use crate::error::{Fallible, refused};
use crate::{Error, ProblemKind, images, paths};

type Records = BTreeMap<MaterialRef, MaterialRecord>;

/// The made materials, and the edited ones of the assets that the document uses.
pub(super) fn capture_materials(scene: &Scene, namer: &mut Namer<'_>, folder: &Path) -> Fallible<Records> {
    let mut records = Records::new();
    for (id, material) in scene.edited_materials() {
        if matches!(id, MaterialId::Source { asset, .. } if !namer.is_used(asset)) {
            continue;
        }
        let base = scene.source_material(id).cloned().unwrap_or_default();
        let mut record = between(&base, material, &mut |image| image_ref(scene, namer, image, folder))?;
        record.copy_of = original_ref(scene, namer, id, material);
        if matches!(id, MaterialId::Made(_)) || !is_default(&record) {
            records.insert(namer.material(id), record);
        }
    }
    for (material, record) in &UnresolvedEdits::of(scene).materials {
        if matches!(material, MaterialRef::Source(asset, _) if namer.is_id_used(asset)) {
            let mut record = record.clone();
            for image in record.images_mut() {
                match image {
                    ImageRef::File(path) => *path = paths::relative(&paths::from_stored(folder, path), folder)?,
                    ImageRef::Asset(asset, _) => namer.keep(asset),
                }
            }
            records.insert(material.clone(), record);
        }
    }
    Ok(records)
}

/// Names the material that a made one is a copy of, even while that is an orphan.
fn original_ref(scene: &Scene, namer: &mut Namer<'_>, id: MaterialId, material: &Material) -> Option<MaterialRef> {
    if let Some(original) = material.copied_from {
        return Some(namer.material(original));
    }
    let orphan = UnresolvedEdits::of(scene).material_originals.get(&id)?;
    namer.keep(orphan.source()?.0);
    Some(orphan.clone())
}

fn between(
    base: &Material,
    material: &Material,
    name: &mut dyn FnMut(&Arc<Image>) -> Fallible<ImageRef>,
) -> Fallible<MaterialRecord> {
    let mut textures = BTreeMap::new();
    for (slot, texture) in material.textures.iter().filter(|(slot, texture)| base.textures.get(slot) != Some(texture)) {
        let old = base.textures.get(slot);
        let plain = TextureUse::new(texture.image.clone());
        let mut record = TextureRecord::of(texture).minus(&TextureRecord::of(old.unwrap_or(&plain)));
        if let Some(packed) = material.packing_of(&texture.image) {
            let records = record.packed.insert(BTreeMap::new());
            for (target, source) in ColorChannel::ALL.into_iter().zip(&packed.channels) {
                let Some(source) = source else { continue };
                let channel = ColorChannel::ALL[usize::from(source.channel) % 4];
                records.insert(
                    target,
                    ChannelRecord { image: name(&source.image)?, channel, inverted: source.is_inverted },
                );
            }
        } else if !old.is_some_and(|old| Arc::ptr_eq(&old.image, &texture.image)) {
            record.image = Some(name(&texture.image)?);
        }
        textures.insert((*slot).into(), record);
    }
    let without: BTreeSet<_> =
        base.textures.keys().filter(|slot| !material.textures.contains_key(slot)).map(|&slot| slot.into()).collect();
    Ok(MaterialRecord {
        textures: (!textures.is_empty()).then_some(textures),
        without: (!without.is_empty()).then_some(without),
        ..MaterialRecord::of(material).minus(&MaterialRecord::of(base))
    })
}

fn image_ref(scene: &Scene, namer: &mut Namer<'_>, image: &Arc<Image>, folder: &Path) -> Fallible<ImageRef> {
    if let Some((asset, index)) = owner_of(scene, image) {
        return Ok(ImageRef::Asset(namer.asset(asset), namer.binding(asset, Subject::Image, index)));
    }
    if let Some((_, orphan @ ImageRef::Asset(asset, _))) =
        UnresolvedEdits::of(scene).images.iter().find(|unresolved| Arc::ptr_eq(&unresolved.0, image))
    {
        namer.keep(asset);
        return Ok(orphan.clone());
    }
    let path = image.path.as_ref().ok_or_else(|| refused(format!("the image \"{}\" has no file", image.label)))?;
    paths::relative(path, folder).map(ImageRef::File)
}

impl Expansion<'_> {
    pub(super) fn material(&self, material: &MaterialRef, records: &Records) -> Link<MaterialId> {
        match material {
            MaterialRef::Made(key) if records.contains_key(material) => Link::Found(MaterialId::Made(*key)),
            MaterialRef::Made(_) => Link::Dangling,
            MaterialRef::Source(asset, key) => self
                .follow(self.asset(asset), Subject::Material, key)
                .and_then(|(asset, index)| Link::Found(MaterialId::Source { asset, index })),
        }
    }

    pub(super) fn expand_materials(&mut self, records: &Records) -> Result<(), Error> {
        let mut edited = BTreeMap::<MaterialId, Material>::new();
        let mut files = HashMap::new();
        for (name, record) in records {
            match self.material(name, records) {
                Link::Found(id) => {
                    let source = || self.scene.source_material(id).map(|source| (**source).clone()).unwrap_or_default();
                    let material = edited.entry(id).or_insert_with(source);
                    record.apply(material);
                    material.copied_from = self.original(id, record, records);
                    self.apply_textures(record, material, &mut files)?;
                }
                Link::Orphan => self.keep_material(name, record.clone()),
                Link::Dangling => {
                    self.note(
                        ProblemKind::Orphan,
                        format!("materials[\"{name}\"]"),
                        "it names no binding, and was dropped",
                    );
                }
            }
        }
        self.edits.extend(edited.into_iter().map(|(id, material)| Edit::Material(id, Some(Arc::new(material)))));
        Ok(())
    }

    /// The source material that the made material `id` is a copy of. An orphaned one is kept for the next save.
    fn original(&mut self, id: MaterialId, record: &MaterialRecord, records: &Records) -> Option<MaterialId> {
        let name = record.copy_of.as_ref().filter(|name| name.source().is_some() && id.asset().is_none())?;
        match self.material(name, records) {
            Link::Found(original) => Some(original),
            Link::Orphan => {
                self.unresolved.material_originals.insert(id, name.clone());
                None
            }
            Link::Dangling => None,
        }
    }

    /// Keeps an orphaned material's record. Its paths are made absolute, as the document may next be saved elsewhere.
    fn keep_material(&mut self, name: &MaterialRef, mut record: MaterialRecord) {
        for image in record.images_mut() {
            if let ImageRef::File(path) = image {
                *path = paths::to_stored(&self.locate(path)).unwrap_or_else(|_| path.clone());
            }
        }
        self.unresolved.materials.insert(name.clone(), record);
    }

    fn apply_textures(
        &mut self,
        record: &MaterialRecord,
        material: &mut Material,
        files: &mut HashMap<String, Arc<Image>>,
    ) -> Result<(), Error> {
        material
            .textures
            .retain(|&slot, _| !record.without.as_ref().is_some_and(|without| without.contains(&slot.into())));
        for (&slot, record) in record.textures.iter().flatten() {
            let image = match (&record.packed, &record.image) {
                (Some(channels), _) => Some(self.packed_image(channels, material, files)?),
                (None, image) => image.as_ref().map(|image| self.image(image, files)).transpose()?,
            };
            if let Some(image) = image {
                let texture = material.textures.entry(slot.into()).or_insert_with(|| TextureUse::new(image.clone()));
                texture.image = image;
            }
            if let Some(texture) = material.textures.get_mut(&slot.into()) {
                record.apply(texture);
            }
        }
        Ok(())
    }

    /// An image that is packed from the same images already is used again, so that slots share it and a reload does not
    /// pack it anew.
    fn packed_image(
        &mut self,
        records: &BTreeMap<ColorChannel, ChannelRecord>,
        material: &mut Material,
        files: &mut HashMap<String, Arc<Image>>,
    ) -> Result<Arc<Image>, Error> {
        let mut channels: [Option<ImageChannel>; 4] = Default::default();
        for (&target, source) in records {
            let image = self.image(&source.image, files)?;
            channels[target as usize] =
                Some(ImageChannel { image, channel: source.channel as u8, is_inverted: source.inverted });
        }
        let earlier = self
            .provider
            .previous
            .into_iter()
            .flat_map(Scene::edited_materials)
            .flat_map(|entry| &entry.1.packed_images);
        let known = self.packed_images.iter().chain(earlier).find(|packed| packed.channels == channels).cloned();
        let packed = known.unwrap_or_else(|| images::pack(channels));
        for list in [&mut self.packed_images, &mut material.packed_images] {
            if !list.contains(&packed) {
                list.push(packed.clone());
            }
        }
        Ok(packed.image)
    }

    fn image(&mut self, name: &ImageRef, files: &mut HashMap<String, Arc<Image>>) -> Result<Arc<Image>, Error> {
        match name {
            ImageRef::File(path) => {
                if !files.contains_key(path) {
                    files.insert(path.clone(), self.provider.image(&self.locate(path))?);
                }
                Ok(files[path].clone())
            }
            ImageRef::Asset(asset, key) => Ok(match self.follow(self.asset(asset), Subject::Image, key) {
                Link::Found((asset, index)) => self.scene.asset(asset).images[index as usize].clone(),
                Link::Orphan | Link::Dangling => {
                    let placeholder = images::placeholder(key.clone(), None, format!("it is no longer in \"{asset}\""));
                    self.unresolved.images.push((placeholder.clone(), name.clone()));
                    placeholder
                }
            }),
        }
    }
}
