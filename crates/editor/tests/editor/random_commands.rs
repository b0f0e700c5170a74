//! Commands with random arguments. The application's tests use this file too.

use maquette_editor::{Command, Parameter, ParameterKind};
use proptest::prelude::*;
use proptest::sample::select;

const NUMBERS: &[&str] = &["1", "2", "0.5", "3", "0.25", "45", "-1", "0", "1e-9", "1e9", "1/3"];
const VALUES: &[&str] = &["0.5", "1", "30", "0", "ff8800", "0.2 0.4 0.6", "spot", "orthographic", "on"];

fn argument(parameter: &Parameter) -> BoxedStrategy<String> {
    let one_of = |words: &'static [&'static str]| select(words).prop_map(str::to_owned).boxed();
    match (parameter.kind, parameter.name) {
        (ParameterKind::Number(_), _) => one_of(NUMBERS),
        (ParameterKind::Count { min, max }, _) => (min..=max.min(min + 3)).prop_map(|count| count.to_string()).boxed(),
        (ParameterKind::Choice(choices), _) => one_of(choices),
        (ParameterKind::Fraction, _) => one_of(&["0.5", "0.01", "1"]),
        (ParameterKind::Toggle, _) => one_of(&["on", "off"]),
        (ParameterKind::Path, _) => one_of(&["room.glb"]),
        (_, "Value") => one_of(VALUES),
        (_, "Material") => one_of(&["Oak"]),
        (_, "Variant") => one_of(&["Oak"]),
        (_, "Joint") => one_of(&["Knee"]),
        (_, "Scene" | "Clip") => one_of(&["1", "Rise"]),
        _ => one_of(&["Oak", "none", "'木 {'"]),
    }
}

/// A `run` step with an argument of the right kind for each parameter.
pub(crate) fn run_step(command: &Command) -> impl Strategy<Value = String> + use<> {
    let id = command.id;
    let arguments: Vec<_> = command.parameters.iter().map(argument).collect();
    arguments.prop_map(move |arguments| format!("run {id} {}", arguments.join(" ")))
}
