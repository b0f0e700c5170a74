//! After any command, among random others, the scene saves, reopens, exports as valid glTF and undoes to the start. The
//! picture and the picks that followed it are those of a scene that was just opened.
//!
//! `MAQUETTE_TEST_SEED` chooses other sequences.

use glam::{DVec2, DVec3};
use maquette_editor::{Command, Editor, Group, ParameterKind, Step, commands};
use maquette_formats::{ExportOptions, OpenOptions, export, open, save};
use maquette_geom::{Camera, DrawList, Projection, Shading};
use maquette_picker::Picker;
use maquette_renderer::{Frame, Gpu, Highlights, Quality, Renderer, Settings};
use maquette_scene::Scene;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::{RngSeed, TestRunner};
use serde_json::{Value, json};

use crate::random_commands::run_step;
use crate::rigged_model::{parts, write_model};
use crate::sandbox::{Sandbox, room};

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
    "select Kite",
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

/// The groups whose commands leave the scene alone, but for those that read files.
const GROUPS_WITHOUT_EDITS: &[Group] = &[
    Group::File,
    Group::Select,
    Group::Tool,
    Group::Space,
    Group::Pivot,
    Group::Snapping,
    Group::View,
    Group::Shading,
    Group::Window,
];
/// The commands of other groups that leave the scene alone.
const COMMANDS_WITHOUT_EDITS: &str = "copy pilot isolate show-scene section section-box section-off measure \
    measure-between cursor cursor-to-active cursor-to-grid cursor-to-origin cursor-to-selection materials select-users \
    auto-key play pose rest-pose first-frame last-frame next-frame previous-frame next-key previous-key timeline \
    pick-copy pick-models pick-parts tool-option";
/// Steps for the edits that random selections and arguments seldom suit. Each is for the last command that it runs.
const PREPARED_EDITS: &[&str] = &[
    "select Lift; run move-by 1 0 0; run adjust 1 3",
    "select Hip; run copy; run paste",
    "select Lamp; run hide; select Body; run delete; run undo",
    "select Body; run delete; run undo; run redo",
    "select Lamp; keys r y 3 0 Enter; select Hip; run repeat",
    "select Lift; run set-shear 0.5 0 0; run clear-shear",
    "select Body; run hide; run reveal",
    "select Lamp; run hide; select Lamp; run unhide",
    "select Hip; run lock; run unlock-all",
    "select Bulb; run set-light type spot",
    "select Hip; run set-clip 1; run set-clip-timing 2 off 0.5",
    "select Kite; run set-morph 1 0.5",
    "select 'Cube copies'; run pick-copy 2; run erase-copy",
    "select 'Cube copies'; run pick-copy 2; run extract-copy",
    "run edit-texture color wrap-u clamp Oak",
    "select Cube; run set-tiling color 2 3 0.5 0 45",
    "run variant none; select Body; run set-material roughness 0.1; run revert-material",
    "run variant none; select Kite; run remove-texture color; run revert-texture color",
    "select Body; run normals-flip; run normals-outward",
    "select Lamp; run group; run ungroup",
    "select Lamp; run group; run group; run flatten",
    "select Cube Cup; run join; run separate material",
    "select Cube Cup; run join; run separate-material",
    "select Cup; run move-by 0 1 0; select Cup Table; run join; run separate-loose",
    "select Cup; run move-by 0 1 0; select Cup Table; run join; run detach 0 2 0",
    "select Table; run new-material Plain; run new-material Same; select Cup; run assign-material Plain; run select-none; run merge-materials",
    "select Table; run normals-flat; select Cup; run normals-flat; run select-none; run share-meshes",
    "select Cup; run move-by 0 1 0; select Cup Table; run join; camera 0 2 2 0 2 0 fov 50; run detach-pieces; pointer 640 360; press; release",
];

fn draw<S: Strategy>(strategy: S, runner: &mut TestRunner) -> S::Value {
    strategy.new_tree(runner).unwrap().current()
}

/// A textured cube with a morph target.
fn kite() -> Value {
    let mut kite = room();
    kite["nodes"] = json!([{"name": "Kite", "mesh": 0}]);
    kite["scenes"][0]["nodes"] = json!([0]);
    kite["meshes"][0]["primitives"][0]["targets"] = json!([{"POSITION": 0}]);
    kite["meshes"][0]["primitives"][0]["material"] = 0.into();
    kite["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_0"] = 2.into();
    kite["accessors"]
        .as_array_mut()
        .unwrap()
        .push(json!({"bufferView": 2, "componentType": 5126, "count": 8, "type": "VEC2"}));
    kite["bufferViews"].as_array_mut().unwrap().push(json!({"buffer": 0, "byteLength": 64}));
    kite["materials"] = json!([{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]);
    kite["textures"] = json!([{"source": 0}]);
    kite["images"] = json!([{"uri": "wood.png"}]);
    kite["bufferViews"][0]["byteStride"] = 12.into();
    kite
}

/// Writes `start.ron`, with what only the commands that read files can add: a second model, a nested scene, a texture
/// and imported clips. It also has keys, scattered copies, a morph target and a mirrored node.
fn write_start(sandbox: &Sandbox, runner: &mut TestRunner) {
    write_model(sandbox, "model.gltf", &draw(parts(), runner));
    sandbox.write("wood.png", include_bytes!("../../../../assets/icon.png"));
    sandbox.write_json("kite.gltf", &kite());
    let steps = [
        "import room.gltf",
        "import kite.gltf",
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

/// Plays prepared steps, of which the last must change the scene.
fn play_prepared(editor: &mut Editor, steps: &str) {
    let mut revision = editor.scene().revision();
    for step in steps.split("; ") {
        revision = editor.scene().revision();
        editor.step(&Step::parse(step).unwrap()).unwrap_or_else(|refusal| panic!("`{step}` of `{steps}`: {refusal}"));
    }
    assert_ne!(editor.scene().revision(), revision, "`{steps}` changed nothing: {:?}", editor.take_effects());
}

/// Lets `edit` change the starting scene, and checks the result. `edit` returns its steps, to show with a failure.
fn check(sandbox: &Sandbox, edit: impl FnOnce(&mut Editor) -> Vec<String>) {
    let read = |name: &str| open(&sandbox.path(name), &OpenOptions::default()).unwrap().scene;
    let mut editor = Editor::new(read("start.ron"));
    let start = saved(sandbox, editor.scene(), "before.ron");
    let steps = edit(&mut editor);
    if steps.is_empty() {
        return;
    }
    println!("{steps:?}");

    let document = saved(sandbox, editor.scene(), "edited.ron");
    let reopened = read("edited.ron");
    assert_eq!(saved(sandbox, &reopened, "again.ron"), document);
    let model = exported(sandbox, editor.scene(), "edited.glb");
    assert!(exported(sandbox, &reopened, "again.glb") == model, "the reopened scene exports other bytes");
    maquette_validator::assert_no_new_errors(&sandbox.path("edited.glb"), &[]);

    while editor.step(&Step::parse("run undo").unwrap()).is_ok() && editor.history().position() > 0 {}
    assert_eq!(saved(sandbox, editor.scene(), "undone.ron"), start);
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
    // Refusals alone would pass every check, so each edit must also have changed the scene once.
    let mut missed = Vec::new();
    for case in shuffled_commands(&mut runner).chunks(COMMANDS_PER_CASE) {
        check(&sandbox, |editor| {
            let played = case.iter().map(|&command| (command, try_command(editor, command, &mut runner)));
            let (idle, changed): (Vec<_>, Vec<_>) = played.partition(|(_, steps)| steps.is_empty());
            missed.extend(idle.into_iter().map(|(command, _)| command).filter(|command| is_edit(command)));
            changed.into_iter().flat_map(|(_, steps)| steps).collect()
        });
    }
    for &steps in PREPARED_EDITS {
        check(&sandbox, |editor| {
            play_prepared(editor, steps);
            vec![steps.to_owned()]
        });
        let last_command = steps.rsplit("run ").next().unwrap().split([' ', ';']).next().unwrap();
        missed.retain(|command| command.id != last_command);
    }
    for command in missed {
        check(&sandbox, |editor| {
            let steps =
                (0..MAX_TRIES).map(|_| try_command(editor, command, &mut runner)).find(|steps| !steps.is_empty());
            steps.unwrap_or_else(|| panic!("{} never changed the scene", command.id))
        });
    }
}

/// Whether the editor itself changes the scene for a command. One that takes a file leaves that to the application.
fn is_edit(command: &Command) -> bool {
    let takes_file = command.parameters.iter().any(|parameter| matches!(parameter.kind, ParameterKind::Path));
    let is_listed = COMMANDS_WITHOUT_EDITS.split_whitespace().any(|id| id == command.id);
    !takes_file && !is_listed && !GROUPS_WITHOUT_EDITS.contains(&command.group())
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
    for &steps in PREPARED_EDITS {
        let mut editor = Editor::new(open(&sandbox.path("start.ron"), &OpenOptions::default()).unwrap().scene);
        compare(editor.scene(), &[]);
        for step in steps.split("; ").chain(["run undo"]) {
            let revision = editor.scene().revision();
            editor.step(&Step::parse(step).unwrap()).unwrap();
            if editor.scene().revision() != revision {
                compare(editor.scene(), &[format!("`{step}` of `{steps}`")]);
            }
        }
    }
}
