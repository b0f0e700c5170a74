//! Changing, making and assigning materials.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use maquette_gizmo::Unit;
use maquette_scene::{AlphaMode, Edit, Image, Material, MaterialId, NodeId, StableId, TextureSlot, TextureUse};

use super::words::{read_color, read_number};
use crate::Editor;
use crate::refusal::{Outcome, Refusal, require};

pub(crate) const MATERIAL_FIELDS: &[&str] = &[
    "name",
    "color",
    "alpha",
    "metallic",
    "roughness",
    "emissive",
    "emissive-strength",
    "normal-scale",
    "occlusion",
    "alpha-mode",
    "alpha-cutoff",
    "double-sided",
    "unlit",
    "ior",
    "specular",
    "clearcoat",
    "clearcoat-roughness",
    "sheen",
    "sheen-roughness",
    "transmission",
    "thickness",
];
pub(crate) const TEXTURE_NAMES: &[&str] = &["color", "metallic-roughness", "normal", "occlusion", "emissive"];
pub(crate) const TEXTURE_SLOTS: &[TextureSlot] = &[
    TextureSlot::BaseColor,
    TextureSlot::MetallicRoughness,
    TextureSlot::Normal,
    TextureSlot::Occlusion,
    TextureSlot::Emissive,
];

impl Editor {
    /// Replaces or removes one of a material's textures. A replacement keeps the sampler and UV settings.
    pub fn set_texture(&mut self, id: MaterialId, slot: TextureSlot, image: Option<Arc<Image>>) -> Result<(), Refusal> {
        self.change_materials("Change texture", [id], |material| {
            match (&image, material.textures.get_mut(&slot)) {
                (Some(image), Some(texture)) => texture.image = image.clone(),
                (Some(image), None) => _ = material.textures.insert(slot, TextureUse::new(image.clone())),
                (None, _) => _ = material.textures.remove(&slot),
            }
            Ok(())
        })
    }

    /// A mesh that has no material yet is given one.
    pub(crate) fn set_material_field(&mut self, field: &str, value: &str) -> Outcome {
        let meshes = self.selected_meshes()?;
        self.transact("Change material", |editor| {
            let is_bare = |id: &NodeId| editor.materials_of(*id).next().is_none();
            let bare: Vec<NodeId> = meshes.iter().copied().filter(is_bare).collect();
            if !bare.is_empty() {
                editor.assign_new(&bare, Material::clay("Material"))?;
            }
            let materials: BTreeSet<MaterialId> = meshes.iter().flat_map(|&id| editor.materials_of(id)).collect();
            editor.change_materials("Change material", materials, |material| change_field(material, field, value))
        })
    }

    pub(crate) fn new_material(&mut self, name: &str) -> Outcome {
        let meshes = self.selected_meshes()?;
        let template = self.active_material().ok().and_then(|id| self.scene.material_copy(id));
        let is_copy = template.is_some();
        let mut material = template.unwrap_or_else(|| Material::clay("Material"));
        if !name.is_empty() || is_copy {
            let copied = format!("{} copy", material.name.as_deref().unwrap_or("Material"));
            material.name = Some(if name.is_empty() { &copied } else { name }.into());
        }
        self.transact("New material", |editor| editor.assign_new(&meshes, material))
    }

    pub(crate) fn set_named_material_field(&mut self, name: &str, field: &str, value: &str) -> Outcome {
        self.change_materials("Change material", [self.material_named(name)?], |material| {
            change_field(material, field, value)
        })
    }

    /// Without a primitive, to all of them.
    pub(crate) fn assign_material_named(&mut self, name: &str, primitive: Option<u32>) -> Outcome {
        self.assign(&self.selected_meshes()?, self.material_named(name)?, primitive)
    }

    /// An empty name means the active node's first material.
    pub(crate) fn material_named(&self, name: &str) -> Outcome<MaterialId> {
        if name.is_empty() {
            return self.active_material();
        }
        match self.scene.material_ids().filter(|&id| self.scene.material_label(id) == name).collect::<Vec<_>>()[..] {
            [material] => Ok(material),
            [] => Err(Refusal::new(format!("no material is named \"{name}\""))),
            _ => Err(Refusal::new(format!("several materials are named \"{name}\""))),
        }
    }

    /// Every asset that has a variant of this name shows it.
    pub(crate) fn choose_variant(&mut self, name: &str) -> Outcome {
        let choices = self.scene.assets().filter_map(|(id, asset)| {
            let found = asset.variants.iter().position(|variant| **variant == *name).map(|index| index as u32);
            (found.is_some() || name == "none").then_some(Edit::Variant(id, found))
        });
        let edits: Vec<Edit> = choices.collect();
        require(!edits.is_empty(), &format!("no variant is named \"{name}\""))?;
        self.edit("Choose variant", edits)
    }

    /// The first material in the active node's subtree.
    fn active_material(&self) -> Outcome<MaterialId> {
        let nodes = self.selection.active().into_iter().flat_map(|active| self.scene.subtree(active));
        nodes.flat_map(|id| self.materials_of(id)).next().ok_or_else(|| Refusal::new("the active node has no material"))
    }

    fn materials_of(&self, id: NodeId) -> impl Iterator<Item = MaterialId> + '_ {
        let count = self.scene.mesh(id).map_or(0, |mesh| mesh.primitives.len());
        (0..count).filter_map(move |primitive| self.scene.material_of(id, primitive))
    }

    /// Selected meshes, and the meshes in selected groups.
    fn selected_meshes(&self) -> Outcome<Vec<NodeId>> {
        let scene = &self.scene;
        let reached = |&id: &NodeId| scene.subtree(id).take(if scene.mesh(id).is_some() { 1 } else { usize::MAX });
        let meshes: BTreeSet<NodeId> =
            self.selection.nodes().iter().flat_map(reached).filter(|&id| scene.mesh(id).is_some()).collect();
        require(!meshes.is_empty(), "no mesh is selected").map(|()| meshes.into_iter().collect())
    }

    fn assign_new(&mut self, meshes: &[NodeId], material: Material) -> Outcome {
        let id = MaterialId::Made(StableId::random());
        self.stage(vec![Edit::Material(id, Some(Arc::new(material)))])?;
        self.assign(meshes, id, None)
    }

    fn assign(&mut self, meshes: &[NodeId], material: MaterialId, only: Option<u32>) -> Outcome {
        let count = |id: NodeId| self.scene.mesh(id).map_or(0, |mesh| mesh.primitives.len() as u32);
        let counts: HashMap<NodeId, u32> = meshes.iter().map(|&id| (id, count(id))).collect();
        self.try_change_details("Assign material", meshes, |id, details| {
            require(only.is_none_or(|only| only < counts[&id]), "a selected mesh has no such primitive")?;
            only.map_or(0..counts[&id], |only| only..only + 1)
                .for_each(|primitive| details.assign_material(primitive, Some(material)));
            Ok(())
        })
    }

    fn change_materials(
        &mut self,
        label: &str,
        ids: impl IntoIterator<Item = MaterialId>,
        change: impl Fn(&mut Material) -> Outcome,
    ) -> Outcome {
        let edit = |id: MaterialId| {
            let mut material =
                Material::clone(self.scene.material(id).ok_or_else(|| Refusal::new("the material no longer exists"))?);
            change(&mut material)?;
            Ok(self.scene.material_edit(id, material))
        };
        let edits = ids.into_iter().map(edit).collect::<Outcome<_>>()?;
        self.edit(label, edits)
    }
}

fn change_field(material: &mut Material, field: &str, value: &str) -> Outcome {
    let between = |least: f64, most: f64| read_number(value, Unit::Plain, least, most);
    let share = || between(0.0, 1.0);
    match (field, value) {
        ("name", _) => material.name = Some(value.into()),
        ("color", _) => material.base_color = read_color(value)?.extend(material.base_color.w),
        ("alpha", _) => material.base_color.w = share()?,
        ("metallic", _) => material.metallic = share()?,
        ("roughness", _) => material.roughness = share()?,
        ("emissive", _) => material.emissive = read_color(value)?,
        ("emissive-strength", _) => material.emissive_strength = between(0.0, 1e9)?,
        ("normal-scale", _) => material.normal_scale = between(-100.0, 100.0)?,
        ("occlusion", _) => material.occlusion_strength = share()?,
        ("alpha-mode", "opaque") => material.alpha_mode = AlphaMode::Opaque,
        ("alpha-mode", "mask") => material.alpha_mode = AlphaMode::Mask,
        ("alpha-mode", "blend") => material.alpha_mode = AlphaMode::Blend,
        ("alpha-mode", _) => return Err(Refusal::new("the alpha mode must be opaque, mask or blend")),
        ("alpha-cutoff", _) => material.alpha_cutoff = share()?,
        ("double-sided", "on" | "off") => material.double_sided = value == "on",
        ("unlit", "on" | "off") => material.unlit = value == "on",
        ("ior", _) => material.ior = between(1.0, 10.0)?,
        ("specular", _) => material.specular = share()?,
        ("clearcoat", _) => material.clearcoat = share()?,
        ("clearcoat-roughness", _) => material.clearcoat_roughness = share()?,
        ("sheen", _) => material.sheen_color = read_color(value)?,
        ("sheen-roughness", _) => material.sheen_roughness = share()?,
        ("transmission", _) => material.transmission = share()?,
        ("thickness", _) => material.thickness = read_number(value, Unit::Length, 0.0, 1e9)?,
        _ => return Err(Refusal::new(format!("{field} must be on or off"))),
    }
    Ok(())
}
