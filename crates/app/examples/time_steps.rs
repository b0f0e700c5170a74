//! Times steps on an open file, for `scripts/compare`. It prints the clock seconds of each as a JSON object.
//!
//! Usage: `time_steps FILE STEP...`

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, anyhow};
use maquette_editor::{Editor, Step};
use maquette_formats::{OpenOptions, open};
use serde_json::{Map, json};

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let file = arguments.next().context("the usage is: time_steps FILE STEP...")?;
    let mut editor = Editor::new(open(Path::new(&file), &OpenOptions::default())?.scene);
    let mut times = Map::new();
    for text in arguments {
        let step = Step::parse(&text).map_err(|cause| anyhow!("{text}: {cause}"))?;
        let start = Instant::now();
        editor.step(&step)?;
        let seconds = start.elapsed().as_secs_f64();
        let scene = editor.scene();
        let triangles: u64 = scene.walk().map(|id| scene.triangle_count(id)).sum();
        times.insert(text, json!({"wall_s": seconds, "nodes": scene.node_count(), "triangles": triangles}));
    }
    println!("{}", serde_json::Value::Object(times));
    Ok(())
}
