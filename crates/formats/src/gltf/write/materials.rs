//! Patches the values of a material that were edited, and appends the materials that the editor made.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use maquette_scene::{AlphaMode, Material, MaterialId, Scene, StableId, TextureSlot};

use super::Offsets;
use super::draft::Draft;
use super::textures::Textures;
use crate::error::Fallible;
use crate::gltf::material_fields::{self as fields, SPEC_GLOSS, UNLIT};
use crate::gltf::references::each_reference;
use crate::gltf::tables::Table;
use crate::json::{self, Json};

pub(super) struct Materials<'a> {
    scene: &'a Scene,
    offsets: &'a Offsets,
    textures: Textures<'a>,
    made: HashMap<StableId, u32>,
    /// How many sets of texture coordinates each material needs that was given textures or assigned.
    pub(super) uv_sets: BTreeMap<u32, u32>,
    pub(super) written: usize,
    /// The textures that an edited material no longer uses.
    pub(super) released: Vec<u32>,
}

impl<'a> Materials<'a> {
    pub(super) fn new(scene: &'a Scene, offsets: &'a Offsets) -> Self {
        Self {
            scene,
            offsets,
            textures: Textures::new(scene, offsets),
            made: HashMap::new(),
            uv_sets: BTreeMap::new(),
            written: 0,
            released: Vec::new(),
        }
    }

    pub(super) fn write_edited(&mut self, draft: &mut Draft<'_>) -> Fallible<()> {
        for (id, new) in self.scene.edited_materials() {
            let (Some(old), Some(index)) = (self.scene.source_material(id), self.source_index(id)) else { continue };
            if old != new {
                let text = self.patch(draft, draft[Table::Materials].get(index).text().to_owned(), old, new)?;
                let before = textures_of(draft[Table::Materials].get(index));
                self.released.extend(before.difference(&textures_of(Json::new(&text))));
                draft[Table::Materials].replace(index, text);
            }
            if old.textures != new.textures {
                self.note_uv_sets(index, new);
            }
        }
        Ok(())
    }

    /// The index of an assigned material, which is written now if the editor made it. `None` if it no longer exists.
    pub(super) fn index(&mut self, draft: &mut Draft<'_>, id: MaterialId) -> Fallible<Option<u32>> {
        let Some(material) = self.scene.material(id) else { return Ok(None) };
        let index = match id {
            MaterialId::Source { .. } => self.source_index(id),
            MaterialId::Made(key) if self.made.contains_key(&key) => Some(self.made[&key]),
            MaterialId::Made(key) => {
                let text = self.patch(draft, "{}".to_owned(), &Material::default(), material)?;
                Some(*self.made.entry(key).or_insert(draft[Table::Materials].push(text)))
            }
        };
        Ok(index.inspect(|&index| self.note_uv_sets(index, material)))
    }

    fn source_index(&self, id: MaterialId) -> Option<u32> {
        let MaterialId::Source { asset, index } = id else { return None };
        Some(self.offsets.get(&asset)?[Table::Materials] + index)
    }

    fn note_uv_sets(&mut self, index: u32, material: &Material) {
        self.uv_sets.extend(
            material.textures.values().map(|texture| texture.uv_set.min(7) + 1).max().map(|sets| (index, sets)),
        );
    }

    fn patch(&mut self, draft: &mut Draft<'_>, mut text: String, old: &Material, new: &Material) -> Fallible<String> {
        self.written += 1;
        let is_spec_gloss = new.specular_glossiness.is_some();
        // The two workflows keep the base colour in different places, so after a switch it must be written anew.
        let has_switched = old.specular_glossiness.is_some() != is_spec_gloss;
        if has_switched {
            text = json::remove(&text, SPEC_GLOSS);
        }
        for (slot, path) in fields::textures(is_spec_gloss) {
            let is_moved = has_switched && slot == TextureSlot::BaseColor;
            let (before, after) = (old.textures.get(&slot).filter(|_| !is_moved), new.textures.get(&slot));
            if before != after || is_moved {
                let info = after
                    .map(|after| self.textures.info(draft, Json::new(&text).get(path), before, after))
                    .transpose()?;
                text = put(draft, &text, path, info);
            }
        }
        text = patch_numbers(draft, text, old, new, has_switched);
        let flags = |material: &Material| {
            [
                ("name", material.name.as_deref().map(json::string)),
                ("alphaMode", Some(json::string(fields::code(&fields::ALPHA_MODES, material.alpha_mode)))),
                ("doubleSided", material.double_sided.then(|| "true".to_owned())),
                (UNLIT, material.unlit.then(|| "{}".to_owned())),
            ]
        };
        for ((path, after), _) in flags(new).into_iter().zip(flags(old)).filter(|(after, before)| after != before) {
            text = put(draft, &text, path, after);
        }
        if is_spec_gloss && !Json::new(&text).get(SPEC_GLOSS).exists() {
            text = put(draft, &text, SPEC_GLOSS, Some("{}".to_owned()));
        }
        let has_left_mask = old.alpha_mode == AlphaMode::Mask && new.alpha_mode != AlphaMode::Mask;
        Ok(if has_left_mask { json::remove(&text, "alphaCutoff") } else { text })
    }
}

fn textures_of(material: Json<'_>) -> BTreeSet<u32> {
    let mut textures = BTreeSet::new();
    each_reference(Table::Materials, material, |_, index| textures.extend(index.index()));
    textures
}

fn patch_numbers(
    draft: &mut Draft<'_>,
    mut text: String,
    old: &Material,
    new: &Material,
    has_switched: bool,
) -> String {
    let (is_masked, is_spec_gloss) = (new.alpha_mode == AlphaMode::Mask, new.specular_glossiness.is_some());
    let (mut old, mut new) = (old.clone(), new.clone());
    for (path, field) in fields::numbers(is_spec_gloss) {
        let is_moved = has_switched && (path.starts_with(SPEC_GLOSS) || path.ends_with("baseColorFactor"));
        let holder = path.rsplit_once('/').map_or("", |(holder, _)| holder);
        let has_no_effect = (holder.ends_with("Texture") && !Json::new(&text).get(holder).exists())
            || (path == "alphaCutoff" && !is_masked);
        if (field(&mut old) == field(&mut new) && !is_moved) || has_no_effect {
            continue;
        }
        let values: Vec<f64> = field(&mut new).iter().map(|&value| fields::allowed(path, value)).collect();
        let value = if let [only] = values[..] { json::number(only) } else { json::numbers(&values) };
        text = put(draft, &text, path, values.iter().all(|value| value.is_finite()).then_some(value));
    }
    text
}

/// Sets or removes a value, declaring its extension.
pub(super) fn put(draft: &mut Draft<'_>, text: &str, path: &str, value: Option<String>) -> String {
    if value.is_some() {
        draft.declare(path);
    }
    json::put(text, path, value)
}
