//! Picks and edits, without drawing. Each edit goes through the keymap and records its undo step.

use std::hint::black_box;

use anyhow::Result;
use glam::DVec2;
use maquette_editor::{Editor, Event, SelectMode, Step};
use maquette_picker::Picker;
use maquette_scene::NodeId;

use super::Figures;
use super::sampling::{Samples, TimeSampler, milliseconds, timed};

const PICKS: usize = 2000;
const EDITS: usize = 100;
const REACH_PT: f64 = 4.0;
const MOVE: &str = "keys g x 1 Enter";

pub(super) fn measure(editor: &mut Editor, sampler: &TimeSampler, figures: &mut Figures) -> Result<()> {
    let scene = editor.scene();
    let meshes: Vec<_> = scene.walk().filter(|&id| scene.mesh(id).is_some() && !scene.is_locked(id)).collect();
    let all: Vec<_> = scene.walk().collect();
    let root: Vec<_> = scene.roots().take(1).collect();
    let one = &meshes[..meshes.len().min(1)];
    let thousand = &meshes[..meshes.len().min(1000)];
    let aims = aims(editor, &meshes);
    picks(editor, &aims, sampler, figures)?;

    // Edits come before hovering, so that they do not wait for a picker to follow them.
    for (name, selected, keys) in [
        ("move_one_ms", one, MOVE),
        ("move_root_ms", &root, MOVE),
        ("move_all_ms", &all, MOVE),
        ("duplicate_1000_ms", thousand, "keys shift+d x 1 Enter"),
    ] {
        figures
            .add(name, edit(editor, selected, keys, TimedHalf::Doing, sampler)?.as_ref().map(Samples::in_milliseconds));
    }
    figures
        .add("undo_ms", edit(editor, one, MOVE, TimedHalf::Undoing, sampler)?.as_ref().map(Samples::in_milliseconds));
    let select_all = Step::parse("keys a")?;
    let samples = sampler.take(EDITS, |_| {
        editor.select(&[], SelectMode::Replace);
        timed(|| {
            // An empty scene refuses.
            editor.step(&select_all).ok();
            Ok(())
        })
    })?;
    figures.add("select_all_ms", samples.in_milliseconds());

    editor.select(one, SelectMode::Replace);
    figures.add("hover_us", hover(editor, &aims, sampler)?.in_microseconds());
    Ok(())
}

/// Screen points spread over the meshes' boxes, so that picks meet geometry rather than sky.
fn aims(editor: &Editor, meshes: &[NodeId]) -> Vec<DVec2> {
    let scene = editor.scene();
    let camera = editor.camera();
    let aim = |round: usize| {
        // Roberts' low-discrepancy sequence.
        let spread = (glam::DVec4::new(0.8566748839, 0.7338918566, 0.6287067210, 0.5385972572) * round as f64).fract();
        let bounds = scene.loose_bounds(*meshes.get((spread.w * meshes.len() as f64) as usize)?);
        camera.project(bounds.min + bounds.size() * spread.truncate())
    };
    (1..=PICKS).map(|round| aim(round).unwrap_or(camera.viewport / 2.0)).collect()
}

fn picks(editor: &Editor, aims: &[DVec2], sampler: &TimeSampler, figures: &mut Figures) -> Result<()> {
    let scene = editor.scene();
    let camera = editor.camera();
    let mut picker = Picker::default();
    let mut pick = |aim: DVec2| picker.first_under_pointer(scene, &camera, aim, REACH_PT, &|_| true).is_some();
    // A tree is built when a ray first reaches it.
    let mut hits = 0;
    let building = timed(|| {
        hits = aims.iter().filter(|&&aim| pick(aim)).count();
        Ok(())
    })?;
    let samples = sampler.take(PICKS, |round| {
        timed(|| {
            black_box(pick(aims[round]));
            Ok(())
        })
    })?;
    figures.add("first_picks_ms", milliseconds(building));
    figures.add("pick_us", samples.in_microseconds());
    figures.add("pick_hit_share", hits as f64 / aims.len() as f64);
    Ok(())
}

/// Times a pointer move in the window: the handles' hit test, then the pick for the hover outline.
fn hover(editor: &mut Editor, aims: &[DVec2], sampler: &TimeSampler) -> Result<Samples> {
    editor.set_interactive(true);
    aims.iter().for_each(|&aim| _ = editor.surface_under(aim));
    sampler.take(PICKS, |round| {
        timed(|| {
            editor.handle(Event::PointerMoved(aims[round]));
            editor.advance(0.0);
            black_box(editor.hovered());
            Ok(())
        })
    })
}

#[derive(Clone, Copy)]
enum TimedHalf {
    Doing,
    Undoing,
}

/// Times an edit or its undo. Returns `None` if the scene has nothing to do it to, or refuses.
fn edit(
    editor: &mut Editor,
    selected: &[NodeId],
    keys: &str,
    half: TimedHalf,
    sampler: &TimeSampler,
) -> Result<Option<Samples>> {
    let edit = Step::parse(keys)?;
    let undo = Step::parse("keys ctrl+z")?;
    let samples = sampler.take(EDITS, |_| {
        editor.select(selected, SelectMode::Replace);
        let before = editor.state();
        let doing = timed(|| Ok(editor.step(&edit)?))?;
        anyhow::ensure!(editor.state() != before, "nothing changed");
        let undoing = timed(|| Ok(editor.step(&undo)?))?;
        Ok(match half {
            TimedHalf::Doing => doing,
            TimedHalf::Undoing => undoing,
        })
    });
    editor.handle(Event::FocusLost);
    Ok(samples.ok())
}
