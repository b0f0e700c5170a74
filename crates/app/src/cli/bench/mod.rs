//! `maquette bench`: times the editor through the events and frames that the window would give it.

mod edits;
mod frames;
mod sampling;
mod traced;

use std::io::{self, Write};
use std::time::{Duration, Instant};

use anyhow::Result;
use serde_json::{Map, Value};

use self::sampling::{TimeSampler, milliseconds};
use super::arguments::Bench;
use super::batch::Batch;
use super::describe;
use crate::picture::Overlays;

/// Named results, in the order they were taken.
#[derive(Default)]
struct Figures(Map<String, Value>);

impl Figures {
    fn add(&mut self, name: &str, value: impl Into<Value>) {
        self.0.insert(name.to_owned(), value.into());
    }

    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        self.0.iter().try_for_each(|(name, value)| match value {
            Value::Object(spread) => {
                let [median, p99, samples] = ["median", "p99", "samples"].map(|part| spread[part].to_string());
                writeln!(out, "{name:<26}median {median:<12}p99 {p99:<12}of {samples}")
            }
            Value::String(text) => writeln!(out, "{name:<26}{text}"),
            Value::Null => writeln!(out, "{name:<26}does not apply to this scene"),
            number => writeln!(out, "{name:<26}{number}"),
        })
    }
}

pub(super) fn run(arguments: &Bench, started: Instant) -> Result<()> {
    let (mut batch, mut offscreen, opened) = Batch::open_for_drawing(&arguments.input, arguments.frame.size)?;
    batch.drawing.quality = arguments.frame.quality;
    let look = batch.drawing.look(&batch.editor, Overlays::Shown)?;
    offscreen.snapshot(&mut batch.editor, &look)?;
    let first_frame = started.elapsed();

    let editor = &mut *batch.editor;
    let mut figures = Figures::default();
    figures.add("adapter", offscreen.gpu.name());
    figures.add("size", arguments.frame.size.map(|side| side.to_string()).join("x"));
    figures.add("nodes", editor.scene().node_count());
    figures.add("triangles", describe::triangles(editor.scene()));
    figures.add("open_ms", milliseconds(opened - started));
    figures.add("first_frame_ms", milliseconds(first_frame));

    let sampler = TimeSampler { budget: Duration::from_secs_f64(arguments.seconds.clamp(0.0, 3600.0)) };
    if let Some(samples) = arguments.traced {
        traced::measure(editor, &mut offscreen, &look, samples, &sampler, &mut figures)?;
    } else {
        frames::measure(editor, &mut offscreen, &look, &sampler, &mut figures)?;
        edits::measure(editor, &sampler, &mut figures)?;
    }
    batch.report(&batch.problems());
    super::print(|out| match arguments.json {
        true => writeln!(out, "{:#}", Value::Object(figures.0)),
        false => figures.write_text(out),
    })
}
