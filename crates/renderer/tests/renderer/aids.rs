use glam::{DQuat, DVec3};
use maquette_geom::{Color, Shading};
use maquette_renderer::{Background, Renderer};
use maquette_scene::*;

use crate::stage::*;

fn on_black(shading: Shading) -> Stage {
    let mut stage = Stage::new(shading);
    stage.settings.background = Background::Solid(Color::hex(0));
    stage
}

#[test]
fn edges_are_smooth_in_the_first_frame_and_in_the_last() {
    let mut stage = on_black(Shading::Albedo);
    stage.add(card(), matte(WHITE), Transform { rotation: DQuat::from_rotation_z(0.3), ..placed(0.0, 0.0, 0.0, 2.0) });
    let is_grey = |value: u8| (30..230).contains(&value);
    assert!(stage.picture().all().filter(|pixel| is_grey(pixel[0])).count() > 80);
    stage.camera.eye.x += 0.01;
    assert_eq!(stage.with_frame(Renderer::render).statistics.samples, 1);
    assert!(stage.renderer.read_pixels().unwrap().rgba.chunks(4).filter(|pixel| is_grey(pixel[0])).count() > 80);
}

#[test]
fn active_selected_and_hovered_subtrees_each_have_their_outline() {
    let mut stage = on_black(Shading::Albedo);
    let [active, selected, hovered] =
        [-1.25, 0.0, 1.25].map(|y| stage.add(card(), matte([0; 3]), placed(0.0, y, 0.0, 1.0)));
    stage.selected = vec![stage.scene.parent(selected).unwrap(), active];
    stage.hovered = Some(hovered);
    let picture = stage.picture();
    assert_near(picture.at(0.52, -1.25), [0xff, 0xb8, 0x47]);
    assert_near(picture.at(0.52, 0.0), [0xf0, 0x72, 0x1a]);
    assert_near(picture.at(0.52, 1.25), [0x8f_u8, 0xc8, 0xff].map(|part| (f32::from(part) * 0.75) as u8));
    assert_eq!((picture.at(0.0, 0.0), picture.at(0.8, 0.0)), ([0; 3], [0; 3]));

    (stage.selected, stage.hovered) = (Vec::new(), None);
    assert!(stage.picture().all().all(|pixel| pixel == [0; 3]));
}

#[test]
fn a_hidden_outline_is_dimmed() {
    let mut stage = on_black(Shading::Albedo);
    stage.selected = vec![stage.add(card(), matte([0; 3]), placed(0.0, 0.0, 0.0, 2.0))];
    stage.add(card(), matte([0; 3]), placed(1.0, 0.0, 1.0, 1.0));
    let picture = stage.picture();
    assert!(picture.at(-1.02, 0.0)[0] > 240 && (60..130).contains(&picture.at(1.02, 0.0)[0]));
}

#[test]
fn the_grid_has_coloured_axes_and_gives_way_to_a_floor_in_its_plane() {
    let mut stage = on_black(Shading::Albedo);
    (stage.settings.grid, stage.camera.viewport) = (true, stage.camera.viewport * 4.0);
    stage.add(shape(Shape::Plane), matte(GREEN), placed(0.0, 0.0, 0.0, 1.0));
    stage.look(DVec3::new(1.0, 5.0, 3.0), DVec3::ZERO);
    let picture = stage.picture();
    let (x_axis, z_axis) = (picture.of(DVec3::X * 1.55), picture.of(DVec3::Z * 1.55));
    assert!(x_axis[0] > x_axis[2] + 30 && z_axis[2] > z_axis[0] + 30, "{x_axis:?} {z_axis:?}");
    assert!(picture.of(DVec3::new(1.0, 0.0, 1.55))[1] > picture.of(DVec3::new(1.45, 0.0, 1.55))[1] + 10);
    assert!((-8..8).all(|step| picture.of(DVec3::X * f64::from(step) * 0.05) == GREEN));
}

#[test]
fn a_front_view_has_an_upright_grid_behind_everything() {
    let mut stage = on_black(Shading::Albedo);
    stage.settings.grid = true;
    stage.add(card(), matte(BLUE), placed(0.0, 0.0, -5.0, 1.0));
    let picture = stage.picture();
    assert!(picture.at(0.0, 1.5)[1] > picture.at(0.0, 1.5)[0] + 20);
    assert_eq!(picture.at(0.0, 0.0), BLUE);
}

#[test]
fn solid_wireframe_and_x_ray_show_form_edges_and_insides() {
    let mut stage = on_black(Shading::Solid);
    stage.add(shape(Shape::Cube), matte(RED), placed(0.03, 0.03, 0.0, 3.0));
    stage.add(shape(Shape::Cube), matte(GREEN), placed(-0.5, 0.0, 0.0, 0.4));
    let solid = stage.picture();
    assert!(solid.at(-0.5, 0.1)[1] > 150 && solid.at(-0.5, 0.1)[0] == solid.at(-0.5, 0.1)[1]);

    stage.settings.shading = Shading::XRay;
    let x_ray = stage.picture();
    assert!(x_ray.at(-0.5, 0.1)[1] > x_ray.at(0.5, 0.1)[1] + 10 && x_ray.at(0.5, 0.1)[1] > 20);

    stage.settings.shading = Shading::Wireframe;
    let wires = stage.picture();
    assert!(wires.at(1.53, 0.5)[1] > 80 && (wires.at(1.0, 0.1) == [0; 3] || !wires.report.notices.is_empty()));
}
