//! Steps, refusals, and the commands that set values.

use glam::DVec3;
use maquette_editor::{Step, parse_script};
use maquette_scene::{CameraProjection, Edit, LightKind, Transform};

use crate::support::{Driver, cube};

#[test]
fn wrong_steps_say_what_is_wrong() {
    for (step, word) in [
        ("jump", "no step"),
        ("keys g Entr", "Entr"),
        ("pointer 1 nan", "X Y"),
        ("select 'a", "quote"),
        ("camera 0 0 0 0 0 0 fov 50", "differ"),
    ] {
        assert!(Step::parse(step).unwrap_err().to_string().contains(word), "{step}");
    }
    assert!(parse_script("# a note\r\n\r\nkeys g # grab\r\nsnap up").unwrap_err().to_string().starts_with("line 4"));
}

#[test]
fn wrong_commands_are_refused_by_name() {
    let mut driver = Driver::one_cube();
    for (step, word) in [
        ("run fly-away", "fly-away"),
        ("run align w", "x, y, z"),
        ("run delete now", "usage"),
        ("select Cub", "Cub"),
        ("run set-light range 1", "no light"),
    ] {
        driver.refuse(step, word);
    }
    driver.play("select").refuse("keys x", "nothing is selected");
    driver.play("keys ctrl+z ctrl+y shift+r g");
}

#[test]
fn lights_cameras_and_properties_are_scriptable() {
    let mut driver = Driver::one_cube();
    driver.play("run set-property mass 2.5; run set-property note 'a \"b\"'; run set-property mass");
    assert_eq!(driver.0.scene()[driver.id("Cube")].details.extras.as_deref(), Some(r#"{"note":"a \"b\""}"#));
    driver
        .play("run add-point-light; run set-light type spot; run set-light outer-angle 90; run set-light color 1 0 0");
    let light = driver.0.scene()[driver.id("Point Light")].details.light.clone().unwrap();
    assert_eq!(
        (light.kind, light.color),
        (LightKind::Spot { inner_angle: 0.0, outer_angle: 90_f64.to_radians() }, DVec3::X)
    );
    driver.play("run add-camera; run set-camera height 4").refuse("run set-camera far 1mm", "near");
    assert!(matches!(
        driver.0.scene()[driver.id("Camera")].details.lens.as_deref(),
        Some(CameraProjection::Orthographic { half_height: 2.0, .. })
    ));
}

#[test]
fn reverting_gives_the_files_values_back() {
    let mut driver = Driver::one_cube();
    let before = driver.snapshot();
    driver.play("keys g 1 Enter s 2 Enter; run rename Big box; run new-material; run revert position");
    assert_eq!(driver.local("Big box"), Transform { scale: DVec3::splat(2.0), ..Transform::IDENTITY });
    assert_eq!(driver.play("run revert").snapshot(), before);
}

#[test]
fn a_field_drag_is_one_step_and_none_if_it_ends_where_it_began() {
    let mut driver = Driver::one_cube();
    let id = driver.id("Cube");
    for (last, steps) in [(0.0, 0), (3.0, 1)] {
        driver.0.begin("Position");
        for x in [1.0, 2.0, last] {
            driver.0.preview(vec![Edit::Transform(id, Transform::from_translation(DVec3::X * x))]).unwrap();
        }
        driver.0.commit();
        assert_eq!((driver.steps_taken(), driver.0.is_modified()), (steps, steps > 0));
    }
    assert!(!driver.play("keys ctrl+z").0.is_modified());
    driver.expect_at("Cube", [0.0; 3]);
}

#[test]
fn materials_are_changed_and_assigned_by_name() {
    let mut driver = Driver::one_cube();
    driver.play("run add-sphere; run edit-material Sphere roughness 25%; select Cube; run assign-primitive 1 Sphere");
    driver.refuse("run assign-primitive 2 Sphere", "no such primitive");
    let scene = driver.0.scene();
    assert_eq!(scene.material(scene.material_of(driver.id("Cube"), 0).unwrap()).unwrap().roughness, 0.25);
}

#[test]
fn world_values_are_set_under_a_turned_parent() {
    let mut driver = Driver::one_cube();
    driver.play(
        "run group; keys r x 30 Enter s 2 Enter; select Cube; run set-world-rotation 0 0 0; run set-world-scale 1 2 3",
    );
    assert!(driver.world("Cube").abs_diff_eq(glam::DAffine3::from_scale(DVec3::new(1.0, 2.0, 3.0)), 1e-12));
    driver.play("keys g z 4 Enter a; run set-world-position 5 0 0").expect_at("Cube", [5.0, 0.0, 0.0]);
}

#[test]
fn setting_a_property_leaves_the_others_as_they_were_written() {
    let mut driver = Driver::one_cube();
    driver.play("run set-property id 12345678901234567890123; run set-property mass 1.10");
    let extras = driver.0.scene()[driver.id("Cube")].details.extras.clone();
    assert_eq!(extras.as_deref(), Some(r#"{"id":12345678901234567890123,"mass":1.10}"#));
}

#[test]
fn a_spots_inner_cone_stays_inside_its_outer_one() {
    let mut driver = Driver::one_cube();
    driver.play("run add-spot-light; run set-light outer-angle 10");
    let light = driver.0.scene()[driver.id("Spot Light")].details.light.clone().unwrap();
    assert!(matches!(light.kind, LightKind::Spot { inner_angle, outer_angle } if inner_angle < outer_angle));
}

#[test]
fn several_nodes_are_scaled_as_one_box_whatever_the_pivot() {
    let mut driver = Driver::new(vec![cube("A", [0.0; 3]), cube("B", [2.0, 0.0, 0.0])]);
    driver.play("select A B; pivot individual").0.begin("Dimensions");
    [5.0, 2.0].into_iter().for_each(|factor| driver.0.preview_selection_scaled(factor).unwrap());
    driver.0.commit();
    let scene = driver.0.scene();
    assert_eq!((scene.exact_bounds(scene.walk()).size(), driver.steps_taken()), (DVec3::new(6.0, 2.0, 2.0), 1));
}

#[test]
fn commands_with_nothing_to_do_are_greyed_out_but_do_not_stop_a_script() {
    let mut driver = Driver::one_cube();
    for id in ["reveal", "unlock-all", "rest-pose"] {
        assert!(driver.play(&format!("run {id}")).0.refusal(id).is_some(), "{id}");
    }
    driver.play("run lock; run hide");
    assert_eq!([driver.0.refusal("reveal"), driver.0.refusal("unlock-all")], [None, None]);
}

#[test]
fn a_locked_node_is_neither_reverted_nor_cut() {
    let mut driver = Driver::one_cube();
    driver.play("keys g 1 Enter; run lock; run revert").expect_at("Cube", [1.0, 0.0, 0.0]);
    driver.refuse("run cut", "locked");
    driver.refuse("run paste", "nothing has been copied");
}

#[test]
fn a_script_reads_the_same_with_any_line_ends() {
    let script = "# a note\n\nrun add-cube # a box\nkeys g x 2 Enter\n";
    let expected = parse_script(script).unwrap();
    assert_eq!(expected.iter().map(|line| line.number).collect::<Vec<_>>(), [3, 4]);
    for line_end in ["\r", "\r\n"] {
        assert_eq!(parse_script(&script.replace('\n', line_end)).unwrap(), expected);
    }
}

#[test]
fn choosing_a_snap_mode_turns_snapping_on_in_a_window_but_not_in_a_script() {
    for is_interactive in [false, true] {
        let mut driver = Driver::one_cube();
        driver.0.set_interactive(is_interactive);
        let snap = driver.play("run snap-vertex").0.settings().snap;
        assert_eq!((snap.mode, snap.enabled), (maquette_editor::SnapMode::Vertex, is_interactive));
    }
}

#[test]
fn a_hidden_3d_cursor_is_not_drawn_but_still_places_things() {
    let mut driver = Driver::new(Vec::new());
    let nothing = format!("{:?}", maquette_geom::DrawList::default());
    assert_ne!(format!("{:?}", driver.0.draw_list()), nothing);
    assert_eq!(format!("{:?}", driver.play("run toggle-cursor; run cursor 1 2 3").0.draw_list()), nothing);
    driver.play("run add-cube; run align x center cursor").expect_at("Cube", [1.0, 2.0, 3.0]);
}
