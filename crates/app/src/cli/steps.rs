//! Reads steps from flags or a script, all before the scene is opened, and names the one that fails.

use anyhow::{Context, Result, bail};
use maquette_editor::{Step, parse_script};

use super::arguments::Steps;
use super::batch::Batch;

/// Each step, with how to name it in a message.
pub(super) struct Script(Vec<(String, Step)>);

impl Script {
    pub(super) fn read(arguments: &Steps) -> Result<Self> {
        let Some(path) = &arguments.script else {
            let parse = |text: &String| {
                let name = format!("step `{text}`");
                Ok((name.clone(), Step::parse(text).context(name)?))
            };
            return arguments.steps.iter().map(parse).collect::<Result<_>>().map(Self);
        };
        let file = || path.display().to_string();
        let text = maquette_formats::decode_text(&std::fs::read(path).with_context(file)?);
        let lines = parse_script(&text).with_context(file)?;
        let named =
            lines.into_iter().map(|line| (format!("{}: line {}, `{}`", file(), line.number, line.text), line.step));
        Ok(Self(named.collect()))
    }

    /// Runs the steps. Returns the one that began a gesture, if that is still running at the end.
    pub(super) fn run(&self, batch: &mut Batch) -> Result<Option<&str>> {
        let mut gesture = None;
        for (name, step) in &self.0 {
            let done = batch.editor.step(step).map_err(Into::into).and_then(|()| batch.serve_effects());
            done.with_context(|| name.clone())?;
            gesture = gesture.or(Some(name.as_str())).filter(|_| batch.editor.is_busy());
        }
        Ok(gesture)
    }

    pub(super) fn run_to_the_end(&self, batch: &mut Batch) -> Result<()> {
        match self.run(batch)? {
            Some(name) => {
                bail!("{name}: its gesture is left open; end it with `keys Enter`, `keys Escape` or `release`")
            }
            None => Ok(()),
        }
    }
}
