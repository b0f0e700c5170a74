//! Any edits survive saving exactly, and exporting as far as glTF can hold them.

use std::path::Path;
use std::sync::Arc;

use glam::{DQuat, DVec3, DVec4, Vec2};
use maquette_formats::load_image;
use maquette_scene::*;
use proptest::prelude::*;

use crate::edits::*;
use crate::models::*;
use crate::support::*;

const KINDS_OF_EDIT: u32 = 17;

/// Applies edit number `kind` to nodes picked by `a` and `b`, if it is one that an editor would allow.
fn edit(scene: &mut Scene, (kind, a, b): (u32, usize, usize), other: &Path, picture: &Path) {
    let all: Vec<NodeId> = scene.walk().collect();
    let (Some(&id), Some(&second)) = (all.get(a % all.len().max(1)), all.get(b % all.len().max(1))) else { return };
    let (old, amount) = (scene[id].transform, (b % 7 + 1) as f64 / 8.0);
    let material = scene.material_of(id, 0).unwrap_or(MaterialId::Made(Key(b as u64 % 2 + 1)));
    let is_in_a_skin = |id: NodeId| {
        let lists = |(asset, index)| scene.asset(asset).skins.iter().any(|skin| skin.joints.contains(&index));
        scene.source(id).is_some_and(lists)
    };
    let is_joint = scene.subtree(id).any(is_in_a_skin);
    let is_rigged = is_joint || scene.subtree(id).any(|below| scene.skin(below).is_some());
    let edit = match kind {
        0 => Edit::Transform(id, Transform { translation: DVec3::splat(amount), ..old }),
        1 => Edit::Transform(
            id,
            Transform { rotation: DQuat::from_rotation_x(amount), scale: DVec3::new(-amount, 1.0, 2.0), ..old },
        ),
        2 => Edit::Transform(id, Transform { shear: DVec3::Z * amount, ..old }),
        3 if !is_joint => Edit::Remove(id),
        4 if !is_joint => Edit::Place(id, scene.last_slot(Some(second))),
        5 if !is_joint => Edit::Place(id, scene.last_slot(None)),
        6 => Edit::Variant(AssetId(0), Some(0).filter(|_| !scene.asset(AssetId(0)).variants.is_empty())),
        7 if !is_rigged => {
            duplicate(scene, id);
            return;
        }
        8 => {
            import(scene, other);
            return;
        }
        9 => {
            let made = add(scene, "Made", Some(id));
            return alter(scene, made, |details| details.shape = Some(Shape::ALL[b % 6]));
        }
        14 => return repaint(scene, material, |material| repaint_values(material, b, amount)),
        15 => {
            let loaded =
                scene.assets().flat_map(|(_, asset)| asset.images.first()).last().filter(|_| b % 2 == 0).cloned();
            let mut texture = TextureUse::new(loaded.unwrap_or_else(|| load_image(scene, picture).unwrap()));
            (texture.sampler.wrap[0], texture.transform.offset) = (Wrap::Clamp, Vec2::splat(0.1));
            return repaint(scene, material, |material| {
                let has_sheen = a % 2 == 1 && material.specular_glossiness.is_none();
                material
                    .textures
                    .insert(if has_sheen { TextureSlot::SheenColor } else { TextureSlot::BaseColor }, texture);
            });
        }
        16 if scene.mesh(second).is_some() => {
            repaint(scene, material, |_| ());
            return alter(scene, second, |details| details.materials = vec![(0, material)]);
        }
        _ => return alter(scene, id, |details| alter_details(details, kind, b, amount)),
    };
    let _ = scene.apply(vec![edit]);
}

fn alter_details(details: &mut NodeProperties, kind: u32, choice: usize, amount: f64) {
    let kinds = [LightKind::Point, LightKind::Spot { inner_angle: 0.0625, outer_angle: amount }];
    let lenses = [
        Lens::Perspective { fov_y: amount, aspect: Some(2.0), near: 0.5, far: None },
        Lens::Orthographic { half_width: amount, half_height: 1.0, near: 0.0, far: 9.0 },
    ];
    match kind {
        10 => details.name = ["a \"b\" \\ ), // 椅子", ""].get(choice % 3).map(|&name| name.into()),
        11 => details.extras = ["{\"mass\": 1.50}"].get(choice % 2).map(|&text| text.into()),
        12 => {
            details.light = kinds
                .get(choice % 3)
                .map(|&kind| Arc::new(Light { kind, color: DVec3::X, intensity: 3.0, range: Some(amount) }))
        }
        13 => details.lens = lenses.get(choice % 3).copied().map(Arc::new),
        _ => (details.hidden, details.locked) = (true, choice.is_multiple_of(2)),
    }
}

fn repaint_values(material: &mut Material, choice: usize, amount: f64) {
    match choice % 5 {
        0 => (material.base_color, material.double_sided) = (DVec4::splat(amount), true),
        1 => (material.alpha_mode, material.alpha_cutoff) = (AlphaMode::Mask, amount),
        2 if material.specular_glossiness.is_none() => {
            (material.transmission, material.attenuation_distance) = (amount, 2.0)
        }
        // glTF forbids spec-gloss together with transmission or sheen.
        3 if material.transmission == 0.0 && !material.textures.contains_key(&TextureSlot::SheenColor) => {
            material.specular_glossiness = material.specular_glossiness.xor(Some(DVec4::splat(amount)))
        }
        _ => material.textures.clear(),
    }
}

/// What each node looks like, without ids and without the parents that export adds.
fn looks(scene: &Scene, is_exact: bool) -> Vec<String> {
    let describe = |id: NodeId| {
        let NodeProperties { name, light, lens, extras, hidden, locked, .. } = &scene[id].details;
        let material = scene.material_of(id, 0).and_then(|id| scene.material(id)).map(|material| {
            let textures =
                material.textures.iter().map(|(slot, used)| (slot, used.image.bytes(), used.sampler, used.transform));
            format!(
                "{:?} {:?}",
                Material { textures: Default::default(), ..(**material).clone() },
                textures.collect::<Vec<_>>()
            )
        });
        let world = scene
            .world(id)
            .to_cols_array()
            .map(|part| if is_exact { part + 0.0 } else { (part * 1e4 + 0.123).round() + 0.0 });
        let is_wrapper = matches!(scene[id].origin, Origin::Wrapper(_));
        let (flags, triangles) =
            (is_exact.then_some((hidden, locked, is_wrapper)), scene.mesh(id).map(|mesh| mesh.triangle_count()));
        format!(
            "{name:?} {world:?} {light:?} {lens:?} {extras:?} {flags:?} {triangles:?} {} {material:?}",
            scene.joints(id).len()
        )
    };
    scene.walk().filter(|&id| !scene[id].name().is_some_and(|name| name.ends_with("(shear)"))).map(describe).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_edits_reopen_and_export_equal(edits in prop::collection::vec((0..KINDS_OF_EDIT, 0..99_usize, 0..99_usize), 1..14), is_binary: bool) {
        let folder = Folder::new();
        let (other, picture) = (folder.write_model("kit/other.gltf", &workshop()), folder.write("kit/picture.png", png(9)));
        let mut scene = folder.scene(&workshop());
        edits.into_iter().for_each(|step| edit(&mut scene, step, &other, &picture));

        let text = folder.save(&scene, "room.ron");
        let reopened = folder.open("room.ron");
        prop_assert_eq!(looks(&reopened, true), looks(&scene, true));
        prop_assert_eq!(folder.save(&reopened, "room.ron"), text);

        let name = if is_binary { "out/room.glb" } else { "out/room.gltf" };
        folder.export(&reopened, name);
        let exported = folder.open(name);
        prop_assert_eq!(looks(&exported, false), looks(&scene, false));
        prop_assert_eq!(messages(&reopened) + &messages(&exported), "");
    }
}
