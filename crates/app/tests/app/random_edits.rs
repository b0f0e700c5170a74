//! After any command, among random others, the scene saves, reopens, exports as valid glTF and undoes to the start. The
//! picture and the picks that followed it are those of a scene that was just opened.
//!
//! `MAQUETTE_TEST_SEED` chooses other sequences.

use glam::{DVec2, DVec3};
use maquette_editor::{Command, Editor, Step, commands};
use maquette_formats::{ExportOptions, OpenOptions, export, open, save};
use maquette_geom::{Camera, DrawList, Projection, Shading};
use maquette_picker::Picker;
use maquette_renderer::{Frame, Gpu, Highlights, Quality, Renderer, Settings};
use maquette_scene::Scene;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::{RngSeed, TestRunner};

use crate::random_commands::run_step;
use crate::rigged_model::{parts, write_model};
use crate::sandbox::Sandbox;

const SELECTIONS: &[&str] = &[
    "select House",
    "select Lift",
    "select Hip",
    "select Knee",
    "select Body",
    "select Eye",
    "select Bulb",
    "select Cup",
    "select Table",
    "select Cube",
    "select Plane",
    "select Cup Lamp",
    "select Lamp Plane",
    "select House Table Cube",
    "run select-all",
];
/// How many commands share one saved and exported scene.
const COMMANDS_PER_CASE: usize = 6;
/// How many selections and arguments a command is offered before it counts as refused.
const MAX_TRIES: usize = 30;

fn draw<S: Strategy>(strategy: S, runner: &mut TestRunner) -> S::Value {
    strategy.new_tree(runner).unwrap().current()
}

/// Writes `start.ron`, with what only the commands that read files can add: a second model, a nested scene, a texture
/// and imported clips. It also has keys, scattered copies and a mirrored node.
fn write_start(sandbox: &Sandbox, runner: &mut TestRunner) {
    write_model(sandbox, "model.gltf", &draw(parts(), runner));
    sandbox.write("wood.png", include_bytes!("../../../../assets/icon.png"));
    let steps = [
        "import room.gltf",
        "select Hip",
        "run import-clips model.gltf",
        "select Lamp",
        "run set-scale -1 2 1",
        "run key 0 Rise",
        "run move-by 0 1 0",
        "run key 1 Rise",
        "run rest-pose",
        "run add-sphere",
        "run make-reusable ball.ron",
        "run add-plane 20",
        "run add-cube",
        "run new-material Oak",
        "run set-texture color wood.png",
        "select Cube Plane",
        "run scatter 5 0 1",
        "run new-variant Oak",
        "select Plane",
        "run assign-in-variant Oak",
    ];
    sandbox.write("start.txt", steps.join("\n"));
    sandbox.succeed("edit model.gltf -o start.ron --script start.txt");
}

/// Plays the command on random selections until it makes an undo step, and returns the steps that were accepted.
fn try_command(editor: &mut Editor, command: &Command, runner: &mut TestRunner) -> Vec<String> {
    let start = editor.history().position();
    for _ in 0..MAX_TRIES {
        let steps = [draw(select(SELECTIONS), runner).to_owned(), draw(run_step(command), runner)];
        let is_accepted = steps.iter().all(|step| editor.step(&Step::parse(step).unwrap()).is_ok());
        if editor.is_busy() {
            let gesture = ["keys x 2 Enter", "keys Escape", "keys Escape"];
            gesture.iter().for_each(|step| drop(editor.step(&Step::parse(step).unwrap())));
        }
        if is_accepted && editor.history().position() != start {
            return steps.into();
        }
    }
    Vec::new()
}

fn exported(sandbox: &Sandbox, scene: &Scene, name: &str) -> Vec<u8> {
    export(scene, &sandbox.path(name), &ExportOptions::default()).unwrap();
    sandbox.read(name)
}

fn saved(sandbox: &Sandbox, scene: &Scene, name: &str) -> String {
    save(scene, &sandbox.path(name)).unwrap();
    String::from_utf8(sandbox.read(name)).unwrap()
}

/// Returns how many of the commands changed the scene.
fn check(sandbox: &Sandbox, case: &[&Command], runner: &mut TestRunner) -> usize {
    let read = |name: &str| open(&sandbox.path(name), &OpenOptions::default()).unwrap().scene;
    let mut editor = Editor::new(read("start.ron"));
    let start = saved(sandbox, editor.scene(), "before.ron");
    let played: Vec<Vec<String>> = case.iter().map(|command| try_command(&mut editor, command, runner)).collect();
    let changed = played.iter().filter(|steps| !steps.is_empty()).count();
    if changed == 0 {
        return 0;
    }
    // A failure below is shown with this.
    println!("{:?}", played.concat());

    let document = saved(sandbox, editor.scene(), "edited.ron");
    let reopened = read("edited.ron");
    assert_eq!(saved(sandbox, &reopened, "again.ron"), document);
    let model = exported(sandbox, editor.scene(), "edited.glb");
    assert!(exported(sandbox, &reopened, "again.glb") == model, "the reopened scene exports other bytes");
    maquette_validator::assert_no_new_errors(&sandbox.path("edited.glb"), &[]);

    while editor.step(&Step::parse("run undo").unwrap()).is_ok() && editor.history().position() > 0 {}
    assert_eq!(saved(sandbox, editor.scene(), "undone.ron"), start);
    changed
}

fn seeded_runner() -> TestRunner {
    let seed = std::env::var("MAQUETTE_TEST_SEED").map_or(1, |seed| seed.parse().unwrap());
    TestRunner::new(ProptestConfig { rng_seed: RngSeed::Fixed(seed), ..ProptestConfig::default() })
}

fn shuffled_commands(runner: &mut TestRunner) -> Vec<&'static Command> {
    draw(Just(commands().collect::<Vec<_>>()).prop_shuffle(), runner)
}

#[test]
fn every_command_saves_reopens_exports_and_undoes() {
    let (sandbox, mut runner) = (Sandbox::new(), seeded_runner());
    write_start(&sandbox, &mut runner);
    let order = shuffled_commands(&mut runner);
    let changed: usize = order.chunks(COMMANDS_PER_CASE).map(|case| check(&sandbox, case, &mut runner)).sum();
    // Refusals alone would pass everything above. About a third of the commands are edits.
    assert!(changed > 100, "only {changed} commands changed the scene");
}

/// A renderer and a picker that catch up with whatever scene they are shown.
struct Observer {
    renderer: Renderer,
    picker: Picker,
}

impl Observer {
    const SIDE: u32 = 96;

    fn new(gpu: &Gpu) -> Self {
        Self { renderer: Renderer::new(gpu), picker: Picker::default() }
    }

    /// The picture, and how far away the surface is under a grid of its pixels.
    fn observe(&mut self, scene: &Scene) -> (Vec<u8>, Vec<f64>) {
        let lens = Projection::Perspective { fov_y: 0.9 };
        let camera = Camera::look_at(DVec3::new(7.1, 6.3, 9.2), DVec3::Y, lens, DVec2::splat(Self::SIDE.into()));
        let mut settings = Settings::default();
        (settings.shading, settings.quality) = (Shading::Albedo, Quality::Low);
        let (highlights, draw_list) = (Highlights::default(), &DrawList::default());
        let frame = Frame { scene, camera, pixels_per_point: 1.0, highlights, draw_list, settings: &settings };
        let picture = self.renderer.snapshot(&frame).unwrap().0.rgba.to_vec();
        let aims = (0..Self::SIDE.pow(2)).step_by(7).map(|at| glam::uvec2(at % Self::SIDE, at / Self::SIDE).as_dvec2());
        let picks = aims.map(|aim| self.picker.first_under_pointer(scene, &camera, aim, 0.0, &|_| true));
        (picture, picks.map(|hit| hit.map_or(0.0, |hit| hit.distance)).collect())
    }
}

#[test]
fn the_picture_and_the_picks_follow_every_command_and_its_undo() {
    let (sandbox, mut runner) = (Sandbox::new(), seeded_runner());
    write_start(&sandbox, &mut runner);
    let gpu = Gpu::headless().unwrap();
    let (mut following, mut fresh) = (Observer::new(&gpu), Observer::new(&gpu));
    let mut compare = |scene: &Scene, steps: &[String]| {
        // A clone has a history of its own, so nothing is kept for it.
        let (got, expected) = (following.observe(scene), fresh.observe(&scene.clone()));
        let pixels = got.0.chunks(4).zip(expected.0.chunks(4)).filter(|(got, expected)| got != expected).count();
        let picks = got.1.iter().zip(&expected.1).filter(|&(a, b)| (a - b).abs() > 1e-3).count();
        assert_eq!((pixels, picks), (0, 0), "pixels and picks that differ after {steps:?}");
    };
    for case in shuffled_commands(&mut runner).chunks(COMMANDS_PER_CASE) {
        let mut editor = Editor::new(open(&sandbox.path("start.ron"), &OpenOptions::default()).unwrap().scene);
        let mut steps = Vec::new();
        compare(editor.scene(), &steps);
        for command in case {
            let revision = editor.scene().revision();
            steps.push(command.id.to_owned());
            steps.extend(try_command(&mut editor, command, &mut runner));
            if editor.scene().revision() != revision {
                compare(editor.scene(), &steps);
            }
        }
        while editor.history().position() > 0 && editor.step(&Step::parse("run undo").unwrap()).is_ok() {
            steps.push("run undo".to_owned());
            compare(editor.scene(), &steps);
        }
    }
}
