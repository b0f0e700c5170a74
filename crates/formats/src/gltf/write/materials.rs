//! Patches the values of a material that were edited, and appends the materials that the editor made.

use std::collections::{BTreeSet, HashMap};

use maquette_scene::{AlphaMode, Material, MaterialId, Scene, StableId, TextureSlot};

use super::attributes::Requirements;
use super::draft::Draft;
use super::textures::Textures;
use super::{ElementCopy, Offsets};
use crate::Report;
use crate::error::Fallible;
use crate::gltf::material_fields::{self as fields, SPEC_GLOSS, UNLIT};
use crate::gltf::references::each_owned_reference;
use crate::gltf::tables::Table;
use crate::json::{self, Json};

pub(super) struct Materials<'a> {
    scene: &'a Scene,
    offsets: &'a Offsets,
    report: &'a mut Report,
    textures: Textures<'a>,
    made: HashMap<StableId, u32>,
    /// The text that each edited material had before it was patched.
    unedited: HashMap<u32, String>,
    /// The materials that were assigned, or whose requirements changed.
    pub(super) reassigned: BTreeSet<u32>,
    /// The textures that an edited material no longer uses.
    pub(super) released: Vec<u32>,
    pub(super) copies: Vec<ElementCopy>,
}

impl<'a> Materials<'a> {
    pub(super) fn new(scene: &'a Scene, offsets: &'a Offsets, report: &'a mut Report) -> Self {
        Self {
            scene,
            offsets,
            report,
            textures: Textures::new(scene, offsets),
            made: HashMap::new(),
            unedited: HashMap::new(),
            reassigned: BTreeSet::new(),
            released: Vec::new(),
            copies: Vec::new(),
        }
    }

    pub(super) fn write_edited(&mut self, draft: &mut Draft<'_>) -> Fallible<()> {
        for (id, new) in self.scene.edited_materials() {
            let (Some(old), Some(index)) = (self.scene.source_material(id), self.source_index(id)) else { continue };
            if old == new {
                continue;
            }
            let before = draft[Table::Materials].get(index).text().to_owned();
            let after = self.patch(draft, &before, old, new)?;
            self.released.extend(textures_of(&before).difference(&textures_of(&after)));
            if old.textures != new.textures
                || Requirements::of(Json::new(&before)) != Requirements::of(Json::new(&after))
            {
                self.reassigned.insert(index);
            }
            draft[Table::Materials].replace(index, after);
            self.unedited.insert(index, before);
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
                let index = self.append(draft, material)?;
                self.made.insert(key, index);
                Some(index)
            }
        };
        self.reassigned.extend(index);
        Ok(index)
    }

    /// Appends a material that the editor made. A copy starts from its original's text, so that it keeps the extras
    /// and extensions that the editor does not hold.
    fn append(&mut self, draft: &mut Draft<'_>, material: &Material) -> Fallible<u32> {
        let source = material.copied_from.and_then(|id| self.source_index(id).zip(self.scene.source_material(id)));
        let Some((original, old)) = source else {
            let text = self.patch(draft, "{}", &Material::default(), material)?;
            return Ok(draft[Table::Materials].push(text));
        };
        let unedited = self.unedited.get(&original).cloned();
        let text = unedited.unwrap_or_else(|| draft[Table::Materials].get(original).text().to_owned());
        let text = self.patch(draft, &text, old, material)?;
        let index = draft[Table::Materials].push(text);
        self.copies.push(ElementCopy { table: Table::Materials, original, index });
        Ok(index)
    }

    fn source_index(&self, id: MaterialId) -> Option<u32> {
        let MaterialId::Source { asset, index } = id else { return None };
        Some(self.offsets.get(&asset)?[Table::Materials] + index)
    }

    /// Returns `text`, which describes `old`, changed to describe `new` as far as glTF allows. An extension that the
    /// shading model excludes is left out, unless the source had the two together already.
    fn patch(&mut self, draft: &mut Draft<'_>, text: &str, old: &Material, new: &Material) -> Fallible<String> {
        self.report.materials += 1;
        let path_of = |name: &str| format!("extensions/{name}");
        let was_tolerated = |name: &&str| {
            fields::excluded_extensions(old).contains(name) && Json::new(text).get(&path_of(name)).exists()
        };
        let excluded: Vec<&str> =
            fields::excluded_extensions(new).iter().copied().filter(|name| !was_tolerated(name)).collect();
        let is_excluded = |path: &str| excluded.iter().any(|name| path.starts_with(&path_of(name)));
        let mut allowed = new.clone();
        // The base colour of an unlit material is that of the metallic-roughness model.
        allowed.specular_glossiness = new.specular_glossiness.filter(|_| !is_excluded(SPEC_GLOSS));
        let mut dropped = Vec::new();
        for (slot, path) in
            fields::textures(allowed.specular_glossiness.is_some()).filter(|(_, path)| is_excluded(path))
        {
            dropped.extend(allowed.textures.remove(&slot).map(|_| path));
        }
        let mut text = self.patch_values(draft, text.to_owned(), old, &allowed)?;
        for name in &excluded {
            let path = path_of(name);
            if Json::new(&text).get(&path).exists() || dropped.iter().any(|texture| texture.starts_with(&path)) {
                let model = if new.unlit { "an unlit" } else { "a spec-gloss" };
                self.report.note(format!("{name} left out of {model} material, where glTF forbids it"));
                text = json::remove(&text, &path);
            }
        }
        Ok(text)
    }

    fn patch_values(
        &mut self,
        draft: &mut Draft<'_>,
        mut text: String,
        old: &Material,
        new: &Material,
    ) -> Fallible<String> {
        let is_spec_gloss = new.specular_glossiness.is_some();
        // The two workflows keep the base colour in different places, so after a switch it must be written anew.
        let has_switched = old.specular_glossiness.is_some() != is_spec_gloss;
        if has_switched {
            text = json::remove(&text, SPEC_GLOSS);
        }
        for (slot, path) in fields::textures(is_spec_gloss) {
            let is_moved = has_switched && slot == TextureSlot::BaseColor;
            let before = old.textures.get(&slot).filter(|_| !is_moved);
            let after = new.textures.get(&slot);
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

fn textures_of(material: &str) -> BTreeSet<u32> {
    let mut textures = BTreeSet::new();
    each_owned_reference(Table::Materials, Json::new(material), |table, index| {
        textures.extend((table == Table::Textures).then_some(index));
    });
    textures
}

fn patch_numbers(
    draft: &mut Draft<'_>,
    mut text: String,
    old: &Material,
    new: &Material,
    has_switched: bool,
) -> String {
    let is_masked = new.alpha_mode == AlphaMode::Mask;
    let is_spec_gloss = new.specular_glossiness.is_some();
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
