//! The rows of a material's factors and colours.

use egui::Ui;
use glam::{DVec3, DVec4};
use maquette_scene::{AlphaMode, Material, TextureSlot};

use super::fields::Fields;
use crate::ui::widgets::Quantity;

const UNBOUNDED: std::ops::RangeInclusive<f64> = 0.0..=f64::MAX;

/// What nearly every material needs.
pub(super) fn basic(ui: &mut Ui, fields: &mut Fields<Material>) {
    let material = fields.first().clone();
    fields.color(ui, "Base colour", |material| rgb(&mut material.base_color));
    if material.specular_glossiness.is_some() {
        fields.color(ui, "Reflection", |material| rgb(material.specular_glossiness.get_or_insert_default()));
        fields.fraction(ui, "Glossiness", |material| &mut material.specular_glossiness.get_or_insert_default().w);
    } else if !material.unlit {
        fields.fraction(ui, "Metallic", |material| &mut material.metallic);
        fields.fraction(ui, "Roughness", |material| &mut material.roughness);
    }
    fields.color(ui, "Emission", |material| material.emissive.as_mut());
    if material.emissive != DVec3::ZERO {
        fields.number(ui, "Glow", Quantity::Open("×"), UNBOUNDED, |material| &mut material.emissive_strength);
    }
    let modes = [(AlphaMode::Opaque, "Opaque"), (AlphaMode::Mask, "Mask"), (AlphaMode::Blend, "Blend")];
    fields.choice(ui, "Alpha", &modes, |material| &mut material.alpha_mode);
    if material.alpha_mode != AlphaMode::Opaque {
        fields.fraction(ui, "Opacity", |material| &mut material.base_color.w);
    }
    if material.alpha_mode == AlphaMode::Mask {
        fields.fraction(ui, "Cutoff", |material| &mut material.alpha_cutoff);
    }
    fields.switch(ui, "Double-sided", |material| &mut material.double_sided);
}

/// The extensions. A layer's particulars appear once the layer is there.
pub(super) fn finish(ui: &mut Ui, fields: &mut Fields<Material>) {
    let material = fields.first().clone();
    if material.textures.contains_key(&TextureSlot::Normal) {
        fields.number(ui, "Normal scale", Quantity::Factor, -100.0..=100.0, |material| &mut material.normal_scale);
    }
    if material.textures.contains_key(&TextureSlot::Occlusion) {
        fields.fraction(ui, "Occlusion", |material| &mut material.occlusion_strength);
    }
    if material.specular_glossiness.is_some() {
        return;
    }
    fields.switch(ui, "Unlit", |material| &mut material.unlit);
    if material.unlit {
        return;
    }
    fields.number(ui, "IOR", Quantity::Factor, 1.0..=10.0, |material| &mut material.ior);
    fields.fraction(ui, "Specular", |material| &mut material.specular);
    fields.color(ui, "Specular tint", |material| material.specular_color.as_mut());
    fields.fraction(ui, "Clearcoat", |material| &mut material.clearcoat);
    if material.clearcoat > 0.0 {
        fields.fraction(ui, "Coat roughness", |material| &mut material.clearcoat_roughness);
    }
    fields.color(ui, "Sheen", |material| material.sheen_color.as_mut());
    if material.sheen_color != DVec3::ZERO {
        fields.fraction(ui, "Sheen roughness", |material| &mut material.sheen_roughness);
    }
    fields.fraction(ui, "Transmission", |material| &mut material.transmission);
    if material.transmission > 0.0 {
        fields.number(ui, "Thickness", Quantity::Metres, UNBOUNDED, |material| &mut material.thickness);
        fields.color(ui, "Volume colour", |material| material.attenuation_color.as_mut());
        fields.number(ui, "Colour depth", Quantity::Metres, 0.001..=f64::MAX, |material| {
            &mut material.attenuation_distance
        });
    }
    fields.fraction(ui, "Anisotropy", |material| &mut material.anisotropy);
    if material.anisotropy > 0.0 {
        fields.angle(ui, "Grain angle", -360.0..=360.0, |material| &mut material.anisotropy_rotation);
    }
    fields.fraction(ui, "Iridescence", |material| &mut material.iridescence);
    if material.iridescence > 0.0 {
        fields.number(ui, "Film", Quantity::Open(" nm"), UNBOUNDED, |material| &mut material.iridescence_thickness[1]);
    }
}

/// The fourth number has a row of its own.
fn rgb(color: &mut DVec4) -> &mut [f64; 3] {
    let [rgb @ .., _] = color.as_mut();
    rgb
}
