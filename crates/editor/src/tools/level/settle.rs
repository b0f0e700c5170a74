//! Settling in the window: it plays live, a click keeps what is shown, and Escape takes it back.

use std::time::{Duration, Instant};

use maquette_physics::Simulation;

use crate::context::Context;
use crate::operations::level::settle::{Settling, settle};
use crate::refusal::Outcome;
use crate::tools::{Tool, ToolEvent, ToolResponse};
use crate::{Button, Hint, Key};

/// A heavy simulation plays slower than life instead of holding up the window.
const MAX_TIME_PER_FRAME: Duration = Duration::from_millis(25);

struct SettleTool {
    settling: Settling,
    /// The time that has passed and is not simulated yet.
    owed_seconds: f64,
    is_moving: bool,
}

/// Starts settling the selection. Without a window there is nothing to watch, so it runs to the end at once.
pub(crate) fn start(context: &mut Context) -> Outcome {
    if !context.session.is_interactive {
        return settle(&mut context.document);
    }
    let settling = Settling::new(&mut context.document)?;
    context.document.begin("Settle");
    context.start_tool(SettleTool { settling, owed_seconds: 0.0, is_moving: true })
}

impl Tool for SettleTool {
    fn handle(&mut self, context: &mut Context, event: ToolEvent) -> Outcome<ToolResponse> {
        match event {
            ToolEvent::Press(Button::Left) => {}
            ToolEvent::Key(press) if press.key == Key::Enter => while self.settling.simulation.step() {},
            _ => return Ok(ToolResponse::Ignored),
        }
        context.document.preview(self.settling.edits()).map(|()| ToolResponse::Confirm)
    }

    fn advance(&mut self, context: &mut Context, seconds: f64) -> bool {
        if !self.is_moving {
            return false;
        }
        let start = Instant::now();
        self.owed_seconds += seconds;
        while self.is_moving && self.owed_seconds >= Simulation::STEP_SECONDS {
            self.is_moving = self.settling.simulation.step();
            let is_late = start.elapsed() > MAX_TIME_PER_FRAME;
            self.owed_seconds = if is_late { 0.0 } else { self.owed_seconds - Simulation::STEP_SECONDS };
        }
        // A result too large to hold leaves the last good preview showing; keeping it says why.
        let _ = context.document.preview(self.settling.edits());
        true
    }

    fn hints(&self, _: &Context) -> Vec<Hint> {
        let finish = self.is_moving.then_some(("Enter", "Skip to the end"));
        Hint::list([("Click", "Keep")].into_iter().chain(finish).chain([("Esc", "Undo")]))
    }
}
