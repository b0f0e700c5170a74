//! No sequence of events gives a NaN, a stuck gesture or an undo step that changes nothing.

use maquette_editor::commands;
use proptest::prelude::*;

use crate::animated::rig;
use crate::support::{Driver, cube, scaled, seeded, turned, under};

const KEYS: &[&str] = &[
    "g",
    "g",
    "r",
    "r",
    "s",
    "s",
    "x",
    "y",
    "z",
    "shift+x",
    "shift+z",
    "c",
    "0",
    "1",
    "9",
    "9999999999",
    ".",
    "-",
    "/",
    "*",
    "=",
    "e",
    "(",
    "Tab",
    "Backspace",
    "Enter",
    "Enter",
    "Enter",
    "Escape",
    "a",
    "a",
    "shift+d",
    "shift+r",
    "ctrl+m",
    "ctrl+z",
    "ctrl+y",
    "shift+Tab",
    "b",
    "w",
    "[",
    "]",
    "Space",
];
const OTHERS: &[&str] = &[
    "press",
    "press",
    "press middle",
    "press right",
    "release",
    "release",
    "blur",
    "hold ctrl",
    "hold shift",
    "hold alt",
    "hold none",
    "hold none",
    "wheel 3",
    "wheel -40",
    "viewport 1 1",
    "viewport 1280 720",
    "pointer 640 360",
    "snap vertex",
    "snap surface",
    "snap grid",
    "snap off",
    "select @0",
    "select @1 @2",
    "select @3 @1",
    "run adjust 1 2",
    "run adjust 1 0",
    "camera 0 9 0 0 0 0 ortho 5",
    "camera 0 0 0 0 0 -1 fov 170",
];

fn steps() -> impl Strategy<Value = String> {
    let ids: Vec<&str> = commands().map(|command| command.id).collect();
    prop_oneof![
        8 => prop::sample::select(KEYS).prop_map(|key| format!("keys {key}")),
        5 => prop::sample::select(OTHERS).prop_map(str::to_owned),
        3 => (500..780, 220..500).prop_map(|(x, y)| format!("pointer {x} {y}")),
        1 => (-9000..9000, -9000..9000).prop_map(|(x, y)| format!("pointer {x} {y}")),
        1 => prop::array::uniform3(-9..9).prop_map(|[x, y, z]| format!("camera {x} {y} {z} 0 0 0.5 fov 50")),
        4 => prop::sample::select(ids).prop_map(|id| format!("run {id}")),
    ]
}

fn awkward() -> Driver {
    Driver::new(vec![
        turned(scaled(cube("Mirrored", [0.0; 3]), [-2.0, 1.0, 0.5]), [0.3, 0.6, 0.2]),
        under(0, turned(cube("Sheared", [1.0, 0.0, 0.0]), [0.9, 0.1, 0.4])),
        scaled(cube("Flat", [-2.0, 0.0, 1.0]), [1.0, 0.0, 1.0]),
        under(2, cube("Trapped", [0.0, 1.0, 0.0])),
    ])
}

fn document(driver: &Driver) -> String {
    format!("{:?} {:?}", driver.snapshot(), driver.0.scene().edited_materials().collect::<Vec<_>>())
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn random_input_leaves_a_sound_scene_that_undoes_exactly(
        steps in prop::collection::vec(steps(), 20..120), is_rig: bool, is_interactive: bool,
    ) {
        let mut driver = if is_rig { Driver::of(rig()) } else { awkward() };
        driver.0.set_interactive(is_interactive);
        let start = driver.snapshot();
        for step in &steps {
            let _ = driver.attempt(step);
            driver.0.advance(0.05);
            let (editor, scene) = (&driver.0, driver.0.scene());
            prop_assert!(scene.walk().all(|id| scene.world(id).is_finite()), "after {step}");
            prop_assert!(editor.camera().eye.is_finite() && editor.cursor().is_finite(), "after {step}");
            prop_assert!(!format!("{:?} {:?}", editor.draw_list(), editor.readout()).contains("NaN"), "after {step}");
            prop_assert!(!editor.hints().is_empty());
            if scene.node_count() > 60 {
                break;
            }
        }
        driver.play("keys Escape; keys Escape; release; release; release");
        prop_assert!(!driver.0.is_busy() && !driver.0.is_previewing());
        while driver.steps_taken() > 0 {
            let before = document(&driver);
            prop_assert_ne!(before, document(driver.play("run undo")));
        }
        prop_assert_eq!(driver.snapshot(), start);
    }
}
