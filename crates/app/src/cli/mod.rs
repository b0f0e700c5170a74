//! The command line. Results go to standard output, and everything else to standard error.

mod arguments;
mod audit;
mod batch;
mod bench;
mod describe;
mod drawing;
mod listing;
mod manual;
mod optimise;
mod progress_line;
mod render;
mod render_arguments;
mod steps;
mod teams;

use std::io::{self, BufWriter, ErrorKind, Write};
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, Result};
use clap::{CommandFactory, Parser};

use self::arguments::{CliCommand, CommandLine, EditArguments, InputArguments, Steps, Writing};
use self::batch::Batch;
use crate::document::{Permissions, Task};
use crate::message;

pub(crate) fn main() -> ExitCode {
    let started = Instant::now();
    let CommandLine { command, files, reading } = CommandLine::parse();
    let outcome = match command {
        Some(command) => run(command, started),
        None => crate::window::run(files, Permissions { allow_outside: reading.allow_outside, ..Default::default() }),
    };
    outcome.map_or_else(
        |error| {
            message::report("error", &message::of_error(&error));
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run(command: CliCommand, started: Instant) -> Result<()> {
    match command {
        CliCommand::Info { input, json } => info(&input, json),
        CliCommand::Convert { input, output, writing } => {
            edit(&EditArguments { input, steps: Steps::default(), output: Some(output), json: false, writing })
        }
        CliCommand::Edit(arguments) => edit(&arguments),
        CliCommand::Optimise(arguments) => optimise::run(&arguments),
        CliCommand::Audit(arguments) => audit::run(&arguments),
        CliCommand::Render(arguments) => render::run(&arguments),
        CliCommand::Diff(arguments) => teams::diff(&arguments),
        CliCommand::Merge(arguments) => teams::merge(&arguments),
        CliCommand::Bench(arguments) => bench::run(&arguments, started),
        CliCommand::Commands => print(listing::write),
        CliCommand::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut CommandLine::command(), "maquette", &mut script);
            print(|out| out.write_all(&script))
        }
        CliCommand::Manual => print(|out| manual::write(CommandLine::command(), out)),
    }
}

fn info(input: &InputArguments, json: bool) -> Result<()> {
    let batch = Batch::open(input, &Writing::default(), None)?;
    let problems = batch.problems();
    if json {
        batch::report_problems(&problems);
        print(|out| describe::json(&batch.editor, &problems, out))
    } else {
        print(|out| describe::text(batch.editor.scene(), &problems, out))
    }
}

fn edit(arguments: &EditArguments) -> Result<()> {
    let output = arguments.output.as_deref().map(|path| batch::output_task(path, &arguments.writing)).transpose()?;
    let script = steps::Script::read(&arguments.steps)?;
    let mut batch = Batch::open(&arguments.input, &arguments.writing, None)?;
    script.run_to_the_end(&mut batch)?;
    batch.editor.set_playback(None);
    // Before the output is written, since an export over the source renumbers nodes and mends problems.
    let problems = batch.problems();
    let mut json = Vec::new();
    if arguments.json {
        describe::json(&batch.editor, &problems, &mut json)?;
    }
    if let Some(mut task) = output {
        if let Task::Export(request) = &mut task {
            request.selection = batch.editor.selection().nodes().to_vec();
        }
        batch.perform(&task)?;
    }
    batch.report(&problems);
    print(|out| out.write_all(&json))
}

/// Writes to standard output. A reader that stops early, such as `head`, is not a failure.
fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("standard output"),
    }
}
