//! What `info` and `edit --json` print: the shown scene in rest pose, streamed so that size costs no memory.

use std::io::{self, Write};

use glam::DMat4;
use maquette_editor::Editor;
use maquette_geom::Aabb;
use maquette_scene::{NodeId, NodeSource, Scene};
use serde::Serialize;

use crate::message::printable;
use crate::state::{Level, ProblemRow};

/// The deepest level that is indented. Deeper nodes show their depth as a number, or a long chain would print a
/// triangle of spaces.
const MAX_INDENT: usize = 24;

#[derive(Serialize)]
struct NodeJson<'a> {
    id: String,
    name: Option<&'a str>,
    parent: Option<usize>,
    source: Option<u32>,
    selected: bool,
    hidden: bool,
    visible: bool,
    world: [f64; 16],
}

#[derive(Serialize)]
struct BoundsJson {
    min: [f64; 3],
    max: [f64; 3],
}

#[derive(Serialize)]
struct ProblemJson {
    severity: &'static str,
    message: String,
    fixes: Vec<FixJson>,
}

#[derive(Serialize)]
struct FixJson {
    number: usize,
    label: &'static str,
}

pub(super) fn severity(level: Level) -> &'static str {
    match level {
        Level::Info => "info",
        Level::Warning => "warning",
        Level::Error => "error",
    }
}

pub(super) fn problem(row: &ProblemRow) -> String {
    if row.place.is_empty() { row.message.clone() } else { format!("{}: {}", row.place, row.message) }
}

/// Writes the scene as JSON, with one node or problem a line.
pub(super) fn json(editor: &Editor, problems: &[ProblemRow], out: &mut dyn Write) -> io::Result<()> {
    let scene = editor.scene();
    let mut positions = vec![0; scene.id_limit()];
    for (position, id) in scene.walk().enumerate() {
        positions[id.index()] = position;
    }
    let nodes = scene.walk().map(|id| NodeJson {
        id: scene.persistent_id(id).to_string(),
        name: scene[id].name(),
        parent: scene.parent(id).map(|parent| positions[parent.index()]),
        source: scene.source(id).map(|(_, index)| index),
        selected: editor.selection().contains(id),
        hidden: scene[id].details.hidden,
        visible: !scene[id].details.invisible,
        world: DMat4::from(scene.world(id)).to_cols_array(),
    });
    write!(out, "{{\n  \"nodes\": ")?;
    json_list(nodes, out)?;
    write!(out, ",\n  \"triangles\": {},\n  \"bounds\": ", triangles(scene))?;
    let bounds = bounds(scene).map(|bounds| BoundsJson { min: bounds.min.into(), max: bounds.max.into() });
    serde_json::to_writer(&mut *out, &bounds)?;
    write!(out, ",\n  \"problems\": ")?;
    let problems = problems.iter();
    json_list(
        problems.map(|row| ProblemJson {
            severity: severity(row.level),
            message: problem(row),
            fixes: row.fixes.iter().map(|&(number, label)| FixJson { number, label }).collect(),
        }),
        out,
    )?;
    writeln!(out, "\n}}")
}

fn json_list(items: impl Iterator<Item = impl Serialize>, out: &mut dyn Write) -> io::Result<()> {
    let mut empty = true;
    for item in items {
        write!(out, "{}\n    ", if std::mem::take(&mut empty) { "[" } else { "," })?;
        serde_json::to_writer(&mut *out, &item)?;
    }
    write!(out, "{}", if empty { "[]" } else { "\n  ]" })
}

pub(super) fn text(scene: &Scene, problems: &[ProblemRow], out: &mut dyn Write) -> io::Result<()> {
    let mut depths = vec![0; scene.id_limit()];
    for id in scene.walk() {
        let depth = scene.parent(id).map_or(0, |parent| depths[parent.index()] + 1);
        depths[id.index()] = depth;
        let deep = if depth > MAX_INDENT { format!("[{depth}] ") } else { String::new() };
        let indent = "  ".repeat(depth.min(MAX_INDENT));
        let label = printable(&scene.label(id));
        writeln!(out, "{indent}{deep}{label} ({})", facts(scene, id).join(", "))?;
    }
    writeln!(out)?;
    for (name, value) in totals(scene, problems.len()) {
        writeln!(out, "{name:<11}{value}")?;
    }
    for row in problems {
        let fix: String = row.fixes.iter().map(|(number, label)| format!(" [fix {number}: {label}]")).collect();
        writeln!(out, "  {}: {}{fix}", severity(row.level), printable(&problem(row)))?;
    }
    Ok(())
}

fn facts(scene: &Scene, id: NodeId) -> Vec<String> {
    let in_first_asset = match scene[id].origin {
        NodeSource::Source { placement, index } if Some(placement) == scene.primary() => Some(format!("@{index}")),
        _ => None,
    };
    let triangles = Some(scene.triangle_count(id)).filter(|&count| count > 0).map(|count| format!("{count} triangles"));
    let hidden = scene[id].details.hidden.then(|| "hidden".to_owned());
    let invisible = scene[id].details.invisible.then(|| "invisible".to_owned());
    [in_first_asset, Some(format!("{:?}", scene.kind(id)).to_lowercase()), triangles, hidden, invisible]
        .into_iter()
        .flatten()
        .collect()
}

fn totals(scene: &Scene, problems: usize) -> Vec<(&'static str, String)> {
    let count =
        |of: fn(&maquette_scene::Asset) -> usize| scene.assets().map(|(_, asset)| of(asset)).sum::<usize>().to_string();
    let metres = |bounds: Aabb| bounds.size().to_array().map(|side| (side as f32).to_string()).join(" x ") + " m";
    vec![
        ("Nodes", scene.walk().count().to_string()),
        ("Triangles", triangles(scene).to_string()),
        ("Size", bounds(scene).map_or("no geometry".to_owned(), metres)),
        ("Meshes", count(|asset| asset.meshes.len())),
        ("Materials", count(|asset| asset.materials.len())),
        ("Images", count(|asset| asset.images.len())),
        ("Skins", count(|asset| asset.skins.len())),
        ("Animations", count(|asset| asset.animations.len())),
        ("Problems", problems.to_string()),
    ]
}

pub(super) fn triangles(scene: &Scene) -> u64 {
    scene.walk().map(|id| scene.triangle_count(id)).sum()
}

fn bounds(scene: &Scene) -> Option<Aabb> {
    Some(scene.exact_bounds(scene.walk())).filter(|bounds| !bounds.is_empty())
}
