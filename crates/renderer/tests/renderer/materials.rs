use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

use glam::{DQuat, DVec3, DVec4, Vec2, Vec4};
use maquette_geom::Shading;
use maquette_scene::*;

use crate::stage::*;

fn quarters() -> TextureUse {
    texture(2, &[[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [90, 90, 90, 255]])
}

/// The top left, top right and bottom left of a card with this base colour texture.
fn corners(geometry: Geometry, texture: TextureUse) -> [Rgb; 3] {
    let mut stage = Stage::new(Shading::Albedo);
    stage.add(geometry, with_texture(matte(WHITE), TextureSlot::BaseColor, texture), placed(0.0, 0.0, 0.0, 4.0));
    let picture = stage.picture();
    [picture.at(-1.0, 1.0), picture.at(1.0, 1.0), picture.at(-1.0, -1.0)]
}

fn card_of(mut stage: Stage, material: Material) -> Rgb {
    stage.add(card(), material, placed(0.0, 0.0, 0.0, 3.0));
    stage.centre()
}

fn lit_ball(material: Material) -> Picture {
    let mut stage = Stage::dark();
    stage.add(shape(Shape::Sphere), material, placed(0.0, 0.0, 0.0, 3.8));
    stage.add_light(LightKind::Directional, 1.0, None, Transform::IDENTITY);
    stage.picture()
}

#[test]
fn textures_follow_their_coordinates_transform_and_wrap() {
    let transformed = |offset, rotation, wrap| {
        let sampler = Sampler { wrap: [wrap; 2], ..quarters().sampler };
        corners(
            card(),
            TextureUse { transform: UvTransform { offset, rotation, scale: Vec2::ONE }, sampler, ..quarters() },
        )
    };
    // Drivers round sRGB differently.
    let assert_corners = |got: [Rgb; 3], wanted: [Rgb; 3]| (0..3).for_each(|at| assert_near(got[at], wanted[at]));
    assert_corners(transformed(Vec2::ZERO, 0.0, Wrap::Repeat), [RED, GREEN, BLUE]);
    assert_corners(transformed(Vec2::X * 0.5, 0.0, Wrap::Repeat), [GREEN, RED, [90; 3]]);
    assert_corners(transformed(Vec2::X, 0.0, Wrap::Clamp), [GREEN, GREEN, [90; 3]]);
    assert_corners(transformed(Vec2::X, 0.0, Wrap::Mirror), [GREEN, RED, [90; 3]]);
    assert_corners(transformed(Vec2::Y, FRAC_PI_2, Wrap::Clamp), [BLUE, RED, [90; 3]]);

    let mut two_sets = card();
    two_sets.uvs[1] = two_sets.uvs[0].iter().map(|uv| Vec2::new(uv.y, uv.x)).collect();
    assert_eq!(corners(two_sets, TextureUse { uv_set: 1, ..quarters() }), [RED, BLUE, GREEN]);
}

#[test]
fn a_fine_pattern_averages_as_light() {
    let checks: Vec<_> = (0..512 * 512).map(|at| [255 * ((at + at / 512) % 2) as u8; 4]).collect();
    assert_near(corners(card(), texture(512, &checks))[0], [188; 3]);
}

#[test]
fn vertex_colours_multiply_the_base_colour() {
    let mut stage = Stage::new(Shading::Albedo);
    let tinted = Geometry { colors: vec![Vec4::new(0.5, 1.0, 1.0, 1.0); 4], ..card() };
    stage.add(tinted, matte([255, 255, 0]), placed(0.0, 0.0, 0.0, 3.0));
    assert_near(stage.centre(), [188, 255, 0]);
}

#[test]
fn alpha_is_ignored_cut_or_blended() {
    let green = |alpha_mode, alpha| {
        card_of(Stage::new(Shading::Albedo), Material { alpha_mode, base_color: color(GREEN, alpha), ..matte(GREEN) })
    };
    assert_eq!(green(AlphaMode::Opaque, 0.2), GREEN);
    assert_eq!((green(AlphaMode::Mask, 0.4), green(AlphaMode::Mask, 0.6)), (BEHIND, GREEN));
    assert_near(green(AlphaMode::Blend, 0.5), [188; 3]);
}

#[test]
fn blended_surfaces_are_drawn_from_back_to_front() {
    for (red_z, expected) in [(1.0, [0.8125, 0.1875, 0.0625]), (-1.0, [0.25, 0.75, 0.0625])] {
        let mut stage = Stage::new(Shading::Albedo);
        for (rgb, z) in [(RED, red_z), (GREEN, 0.0)] {
            let material = Material { alpha_mode: AlphaMode::Blend, base_color: color(rgb, 0.75), ..matte(rgb) };
            stage.add(card(), material, placed(0.0, 0.0, z, 3.0));
        }
        assert_near(stage.centre(), expected.map(encoded));
    }
}

#[test]
fn a_back_face_shows_only_if_double_sided_and_then_faces_the_viewer() {
    for (double_sided, expected) in [(false, BEHIND), (true, [137, 137, 255])] {
        let mut stage = Stage::new(Shading::Normals);
        let turned = Transform { rotation: DQuat::from_rotation_y(std::f64::consts::PI), ..Transform::IDENTITY };
        stage.add(card(), Material { double_sided, ..matte(WHITE) }, turned);
        assert_near(stage.centre(), expected);
    }
}

#[test]
fn a_normal_map_leans_right_and_up_with_generated_tangents_also_when_mirrored() {
    for (x, leans_right) in [(3.0, true), (-3.0, false)] {
        let mut stage = Stage::new(Shading::Normals);
        let bumped = with_texture(matte(WHITE), TextureSlot::Normal, texture(1, &[[200, 200, 200, 255]]));
        stage.add(card(), bumped, Transform { scale: DVec3::new(x, 3.0, 3.0), ..Transform::IDENTITY });
        let [right, up, _] = stage.centre();
        assert!(up > 190 && if leans_right { right > 190 } else { right < 70 }, "{right}, {up}");
    }
}

#[test]
fn tangents_without_normals_are_ignored() {
    let bumped = |geometry| {
        let mut stage = Stage::new(Shading::Normals);
        let material = with_texture(matte(WHITE), TextureSlot::Normal, texture(1, &[[200, 200, 200, 255]]));
        stage.add(geometry, material, Transform::IDENTITY);
        stage.centre()
    };
    let backwards = Geometry { tangents: vec![Vec4::new(-1.0, 0.0, 0.0, 1.0); 4], ..card() };
    assert!(gap(bumped(backwards.clone()), bumped(card())) > 100);
    assert_near(bumped(Geometry { normals: Vec::new(), ..backwards }), bumped(card()));
}

#[test]
fn emission_is_scaled_by_strength_and_texture() {
    let glowing = Material { emissive: DVec3::splat(0.25), emissive_strength: 4.0, ..matte([0; 3]) };
    let dimmed = with_texture(glowing, TextureSlot::Emissive, texture(1, &[[188; 4]]));
    assert_near(card_of(Stage::dark(), dimmed), tone_mapped(0.5));
}

#[test]
fn an_unlit_surface_shows_its_colour_in_the_dark() {
    let unlit = Material { unlit: true, base_color: DVec4::new(0.5, 0.2, 0.02, 1.0), ..Material::default() };
    assert_near(card_of(Stage::dark(), unlit), [0.5, 0.2, 0.02].map(encoded));
}

#[test]
fn occlusion_and_metal_come_from_their_channels() {
    let occluded = with_texture(matte([25; 3]), TextureSlot::Occlusion, texture(1, &[[128, 0, 0, 0]]));
    assert_near(card_of(Stage::furnace(4.0), occluded), tone_mapped(0.202));
    let not_metal = texture(1, &[[255, 255, 0, 255]]);
    let painted = with_texture(Material { metallic: 1.0, ..matte(WHITE) }, TextureSlot::MetallicRoughness, not_metal);
    assert_eq!(lit_ball(painted).differences(&lit_ball(matte(WHITE)), 1), 0);
}

#[test]
fn index_of_refraction_specular_and_spec_gloss_set_the_reflectance() {
    let mirror = Material { specular: 1.0, roughness: 0.0, ..matte([0; 3]) };
    let reflected = |material| card_of(Stage::furnace(2.0), material);
    assert_near(reflected(Material { ior: 3.0, ..mirror.clone() }), tone_mapped(0.5));
    assert_near(reflected(Material { ior: 3.0, specular: 0.5, ..mirror.clone() }), tone_mapped(0.25));
    let tinted = [0.6, 0.4, 0.2].map(|luminance| tone_mapped(luminance)[0]);
    assert_near(reflected(Material { specular_color: DVec3::new(7.5, 5.0, 2.5), ..mirror.clone() }), tinted);
    assert_near(reflected(Material { specular_glossiness: Some(DVec4::new(0.3, 0.2, 0.1, 1.0)), ..mirror }), tinted);
}

#[test]
fn the_forward_pass_shades_as_the_deferred_one_does() {
    let plastic = Material { specular: 1.0, roughness: 0.4, ..matte([200, 90, 30]) };
    assert_eq!(lit_ball(Material { clearcoat: 1e-6, ..plastic.clone() }).differences(&lit_ball(plastic), 3), 0);
}

#[test]
fn clearcoat_adds_a_highlight_unless_its_texture_says_not() {
    let coated = Material { clearcoat: 1.0, clearcoat_roughness: 0.3, ..matte([0; 3]) };
    assert!(lit_ball(coated.clone()).at(0.0, 0.0)[0] > 100);
    assert_eq!(
        lit_ball(with_texture(coated, TextureSlot::Clearcoat, texture(1, &[[0, 255, 255, 255]]))).at(0.0, 0.0),
        [0; 3]
    );
}

#[test]
fn sheen_brightens_the_rim() {
    let velvet = lit_ball(Material { sheen_color: DVec3::X, sheen_roughness: 0.5, ..matte([0; 3]) });
    assert!(velvet.at(1.7, 0.0)[0] > velvet.at(0.0, 0.0)[0] + 40 && velvet.at(1.7, 0.0)[1] == 0);
}

#[test]
fn anisotropy_stretches_the_highlight_along_the_tangent() {
    let brushed = lit_ball(Material { metallic: 1.0, roughness: 0.2, anisotropy: 0.8, ..matte(WHITE) });
    assert!(brushed.at(0.6, 0.0)[0] > brushed.at(0.0, 0.6)[0].saturating_add(60));
}

#[test]
fn a_film_reflects_the_colour_that_its_thickness_favours() {
    let film = |nm| {
        let soap = Material { iridescence: 1.0, iridescence_ior: 2.0, iridescence_thickness: [nm; 2], ..matte([0; 3]) };
        card_of(Stage::furnace(2.0), Material { specular: 1.0, roughness: 0.0, ..soap })
    };
    // Three quarters of a wavelength inside the film reflects best: 452 nm, then 612 nm.
    let ([red, _, blue], [thick_red, _, thick_blue]) = (film(170.0), film(230.0));
    assert!(blue > red.saturating_add(40) && thick_red > thick_blue.saturating_add(40));
}

#[test]
fn glass_shows_what_is_behind_it_less_what_its_volume_absorbs() {
    let mut stage = Stage::dark();
    stage.add(card(), Material { emissive: DVec3::splat(0.6), ..matte([0; 3]) }, placed(0.0, 0.0, -2.0, 3.0));
    let volume = Material {
        thickness: 1.0,
        attenuation_color: DVec3::new(1.0, 0.5, 0.5),
        attenuation_distance: 2.0,
        ..matte(WHITE)
    };
    let glass = stage.add(card(), Material { transmission: 1.0, roughness: 0.0, ..volume }, Transform::IDENTITY);
    // Thickness is in mesh units, so only the scale along the ray counts.
    for (scale, passing) in [([2.0, 2.0, 2.0], 0.3), ([9.0, 9.0, 2.0], 0.3), ([1.0, 1.0, 4.0], 0.15)] {
        stage.edit(Edit::Transform(glass, Transform { scale: scale.into(), ..Transform::IDENTITY }));
        assert_near(stage.centre(), [0.6, passing, passing].map(|luminance| tone_mapped(luminance)[0]));
    }
}

#[test]
fn a_variant_and_an_edited_material_show_at_once() {
    let mut stage = Stage::new(Shading::Albedo);
    let mut two_tone = asset(card(), matte(RED), [Transform::IDENTITY]);
    two_tone.materials.push(Arc::new(matte(GREEN)));
    Arc::make_mut(&mut two_tone.meshes[0]).primitives[0].variants = vec![(0, 1)];
    let card = stage.import(two_tone)[0];
    assert_eq!(stage.centre(), RED);
    stage.edit(Edit::Variant(AssetId(0), Some(0)));
    assert_eq!(stage.centre(), GREEN);
    stage.edit(Edit::Material(stage.scene.material_of(card, 0).unwrap(), Some(Arc::new(matte(BLUE)))));
    assert_eq!(stage.centre(), BLUE);
}

#[test]
fn an_image_that_does_not_decode_is_reported_once_and_left_out() {
    let mut stage = Stage::new(Shading::Albedo);
    let broken = Image { decoder: Arc::new(|_| Err("it ends early".into())), ..(*quarters().image).clone() };
    let material = with_texture(matte(GREEN), TextureSlot::BaseColor, TextureUse::new(Arc::new(broken)));
    stage.add(card(), material, Transform::IDENTITY);
    let picture = stage.picture();
    assert_eq!(picture.report.notices, ["test.png cannot be shown: it ends early"]);
    assert_eq!(picture.at(0.0, 0.0), GREEN);
    assert!(stage.picture().report.notices.is_empty());
}
