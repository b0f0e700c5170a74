//! No sequence of events gives a NaN, a stuck gesture or an undo step that changes nothing.

use std::cell::RefCell;
use std::collections::BTreeMap;

use maquette_editor::{Command, commands};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{TestCaseResult, TestRunner};

use crate::animated::rig;
use crate::random_commands::run_step;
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
    "i",
    "Right",
    "w",
    "[",
    "]",
    "Space",
    "ctrl+alt+q",
    "ctrl+alt+w",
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
    "snap vertex+edge+midpoint+face-centre+corner",
    "tool cage",
    "tool shear",
    "tool mirror",
    "tool align",
    "tool all",
    "snap off",
    "select @0",
    "select @1 @2",
    "select @3 @1",
    "run adjust 1 2",
    "run adjust 1 0",
    "camera 0 9 0 0 0 0 ortho 5",
    "camera 0 0 0 0 0 -1 fov 170",
];

/// Steps that select something for a command to work on.
const SETUPS: &[&str] = &["select @0", "select @3", "select @1 @2", "run select-all"];

/// A command with arguments, after steps that give it something to work on.
fn command_with_arguments() -> impl Strategy<Value = String> {
    let with_parameters: Vec<&Command> = commands().filter(|command| !command.parameters.is_empty()).collect();
    (select(SETUPS), select(with_parameters).prop_flat_map(run_step))
        .prop_map(|(setup, step)| format!("blur; {setup}; {step}"))
}

fn steps() -> impl Strategy<Value = String> {
    let ids: Vec<&str> = commands().map(|command| command.id).collect();
    prop_oneof![
        8 => prop::sample::select(KEYS).prop_map(|key| format!("keys {key}")),
        5 => prop::sample::select(OTHERS).prop_map(str::to_owned),
        3 => (500..780, 220..500).prop_map(|(x, y)| format!("pointer {x} {y}")),
        1 => (-9000..9000, -9000..9000).prop_map(|(x, y)| format!("pointer {x} {y}")),
        1 => prop::array::uniform3(-9..9).prop_map(|[x, y, z]| format!("camera {x} {y} {z} 0 0 0.5 fov 50")),
        4 => prop::sample::select(ids).prop_map(|id| format!("run {id}")),
        4 => command_with_arguments(),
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
    let scene = driver.0.scene();
    let clips = (scene.edited_clips().collect::<Vec<_>>(), scene.all_clip_choices().collect::<Vec<_>>());
    let materials = (scene.edited_materials().collect::<Vec<_>>(), scene.variant_changes());
    format!("{:?} {materials:?} {clips:?} {:?}", driver.snapshot(), scene.lighting())
}

/// How often each command was given arguments, and how often it then succeeded.
type Outcomes = BTreeMap<String, (u32, u32)>;

fn play_and_undo(steps: &[String], is_rig: bool, is_interactive: bool, outcomes: &mut Outcomes) -> TestCaseResult {
    let mut driver = if is_rig { Driver::of(rig()) } else { awkward() };
    driver.0.set_interactive(is_interactive);
    let start = driver.snapshot();
    driver.play("select @3; run new-material Oak; run add-spot-light; run add-camera; run new-variant Oak; select");
    for step in steps {
        let outcome = driver.attempt(step);
        if let Some((_, command)) = step.rsplit_once("; run ") {
            let counts = outcomes.entry(command.split(' ').next().unwrap().to_owned()).or_default();
            counts.0 += 1;
            counts.1 += u32::from(outcome.is_ok());
        }
        driver.0.advance(0.05);
        let editor = &driver.0;
        let scene = editor.scene();
        prop_assert!(scene.walk().all(|id| scene.world(id).is_finite()), "after {step}");
        let views = editor.views();
        prop_assert!(
            views.iter().all(|view| view.camera.eye.is_finite()) && editor.cursor().is_finite(),
            "after {step}"
        );
        prop_assert!(!format!("{:?} {:?}", views, editor.readout()).contains("NaN"), "after {step}");
        prop_assert!(!editor.hints().is_empty());
        if scene.node_count() > 60 {
            break;
        }
    }
    driver.play("keys Escape; keys Escape; release; release; release");
    prop_assert!(!driver.0.is_busy() && !driver.0.is_previewing());
    while driver.steps_taken() > 0 {
        let before = document(&driver);
        // A pose for the next key is not in the document.
        let label = driver.0.history().labels().nth(driver.steps_taken() - 1).unwrap().to_owned();
        prop_assert!(
            before != document(driver.play("run undo")) || label.starts_with("Pose"),
            "{label} changed nothing"
        );
    }
    prop_assert_eq!(driver.snapshot(), start);
    Ok(())
}

#[test]
fn random_input_leaves_a_sound_scene_that_undoes_exactly() {
    let outcomes = RefCell::new(Outcomes::new());
    let cases = (prop::collection::vec(steps(), 20..120), any::<bool>(), any::<bool>());
    let result = TestRunner::new(seeded(300)).run(&cases, |(steps, is_rig, is_interactive)| {
        play_and_undo(&steps, is_rig, is_interactive, &mut outcomes.borrow_mut())
    });
    result.unwrap_or_else(|failure| panic!("{failure}"));

    // Refusals alone would pass everything above.
    let outcomes = outcomes.into_inner();
    let tried: u32 = outcomes.values().map(|counts| counts.0).sum();
    let succeeded: u32 = outcomes.values().map(|counts| counts.1).sum();
    let never_succeeded = outcomes.values().filter(|counts| counts.1 == 0).count();
    println!("{succeeded} of {tried} commands with arguments succeeded: {outcomes:?}");
    assert!(succeeded * 2 > tried && never_succeeded * 10 < outcomes.len());
}
