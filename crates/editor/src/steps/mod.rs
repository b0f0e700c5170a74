//! Scripted steps. Each becomes the events or the command that a person's hands would give.

mod find_nodes;
mod play;

use glam::{DVec2, DVec3};
use maquette_geom::Projection;

use crate::{Button, Chord, Event, Modifiers, SnapMode, command};

const MAX_VIEWPORT: f64 = 16_384.0;
const MAX_COORDINATE: f64 = 1e15;

/// Why a text is not a step.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct StepError(String);

/// One scripted action, for [`Editor::step`](crate::Editor::step).
#[derive(Clone, Debug, PartialEq)]
pub struct Step(StepAction);

#[derive(Clone, Debug, PartialEq)]
enum StepAction {
    Select(Vec<String>),
    Keys(Vec<Chord>),
    Events(Vec<Event>),
    Release,
    Camera { eye: DVec3, target: DVec3, projection: Projection },
    Snap { modes: Vec<SnapMode>, metres: Option<f64> },
    Run(String, Vec<String>),
}

/// A step, with its place in its script for messages.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ScriptLine {
    /// The line's number, counted from 1.
    pub number: usize,
    /// The line as it was written.
    pub text: String,
    /// What it says.
    pub step: Step,
}

/// Reads one step a line, skipping blank lines and `#` comments. Lines may end in LF, CRLF or CR. An error names
/// its line.
pub fn parse_script(script: &str) -> Result<Vec<ScriptLine>, StepError> {
    let lines = (1..).zip(script.split("\r\n").flat_map(|part| part.split(['\n', '\r'])).map(str::trim));
    let parse = |(number, text): (usize, &str)| match Step::parse(text) {
        Ok(step) => Ok(ScriptLine { number, text: text.to_owned(), step }),
        Err(error) => Err(StepError(format!("line {number}, `{text}`: {error}"))),
    };
    lines.filter(|(_, text)| !text.is_empty() && !text.starts_with('#')).map(parse).collect()
}

impl Step {
    /// Reads one step, whose words are quoted as in a shell.
    pub fn parse(text: &str) -> Result<Self, StepError> {
        let words = shlex::split(text).ok_or_else(|| StepError("a quote is not closed".to_owned()))?;
        let (name, rest) = words.split_first().ok_or_else(|| StepError("the step is empty".to_owned()))?;
        let usage = USAGES.iter().find(|usage| usage.split(' ').next() == Some(name));
        let usage = usage.ok_or_else(|| StepError(format!("there is no step \"{name}\"")))?;
        if name == "keys" && !rest.is_empty() {
            return Ok(Self(StepAction::Keys(
                rest.iter().map(|word| parse_keys(word)).collect::<Result<Vec<_>, _>>()?.concat(),
            )));
        }
        let rest: Vec<&str> = rest.iter().map(String::as_str).collect();
        parse_action(name, &rest).map(Self).ok_or_else(|| StepError(format!("the usage is: {usage}")))
    }
}

const USAGES: [&str; 17] = [
    "select NODE...",
    "keys KEY...",
    "hold ctrl|shift|alt|ctrl+shift|none",
    "pointer X Y",
    "press [left|middle|right]",
    "release",
    "click X Y",
    "wheel LINES",
    "blur",
    "viewport W H",
    "camera EX EY EZ TX TY TZ fov DEGREES, or ortho HEIGHT at the end; eye and target differ",
    "tool move|rotate|scale|all|select|shear|mirror|align|cage, or the NAME of another command tool-NAME",
    "space auto|world|local|view|parent|custom",
    "pivot median|bounds|active|individual|cursor",
    "snap off|step|grid|vertex|surface|edge|midpoint|face-centre|corner [METRES], or several modes joined by +",
    "import FILE",
    "run COMMAND [ARG...]",
];

/// One key, or a number that stands for its characters.
fn parse_keys(word: &str) -> Result<Vec<Chord>, StepError> {
    let is_number = word.parse::<f64>().is_ok() && !word.contains(char::is_alphabetic);
    let words = if is_number { word.chars().map(String::from).collect() } else { vec![word.to_owned()] };
    words.iter().map(|word| word.parse().map_err(|error: crate::KeymapError| StepError(error.to_string()))).collect()
}

fn parse_action(name: &str, rest: &[&str]) -> Option<StepAction> {
    let number = |word: &str| word.parse::<f64>().ok().filter(|value| value.abs() <= MAX_COORDINATE);
    let point = |x: &str, y: &str| Some(DVec2::new(number(x)?, number(y)?));
    let button = |button, pressed| Event::Button { button, pressed };
    let owned = |words: &[&str]| words.iter().map(|&word| word.to_owned()).collect();
    Some(match (name, rest) {
        ("select", names) => StepAction::Select(owned(names)),
        ("hold", ["none"]) => StepAction::Events(vec![Event::Modifiers(Modifiers::default())]),
        ("hold", [names]) => StepAction::Events(vec![Event::Modifiers(
            names.split('+').try_fold(Modifiers::default(), Modifiers::with_named)?,
        )]),
        ("pointer", [x, y]) => StepAction::Events(vec![Event::PointerMoved(point(x, y)?)]),
        ("press", [] | ["left"]) => StepAction::Events(vec![button(Button::Left, true)]),
        ("press", ["middle"]) => StepAction::Events(vec![button(Button::Middle, true)]),
        ("press", ["right"]) => StepAction::Events(vec![button(Button::Right, true)]),
        ("release", []) => StepAction::Release,
        ("click", [x, y]) => StepAction::Events(vec![
            Event::PointerMoved(point(x, y)?),
            button(Button::Left, true),
            button(Button::Left, false),
        ]),
        ("wheel", [lines]) => StepAction::Events(vec![Event::Wheel(number(lines)?)]),
        ("blur", []) => StepAction::Events(vec![Event::FocusLost]),
        ("viewport", [width, height]) => {
            let size =
                point(width, height).filter(|size| size.min_element() >= 1.0 && size.max_element() <= MAX_VIEWPORT)?;
            StepAction::Events(vec![Event::Resized(size)])
        }
        ("camera", [ex, ey, ez, tx, ty, tz, kind, size]) => {
            let (eye, target) = (point(ex, ey)?.extend(number(ez)?), point(tx, ty)?.extend(number(tz)?));
            let projection = match (*kind, number(size).filter(|&size| size >= 1e-9 && eye != target)?) {
                ("fov", degrees) if degrees < 180.0 => Projection::Perspective { fov_y: degrees.to_radians() },
                ("ortho", height) => Projection::Orthographic { height },
                _ => return None,
            };
            StepAction::Camera { eye, target, projection }
        }
        ("tool" | "space" | "pivot", [choice]) if *choice != "menu" => {
            StepAction::Run(command(&format!("{name}-{choice}"))?.id.to_owned(), Vec::new())
        }
        ("snap", [mode]) => parse_snap(mode, None)?,
        ("snap", [mode, metres]) => parse_snap(mode, Some(number(metres).filter(|&metres| metres > 0.0)?))?,
        ("import", [file]) => StepAction::Run("import".to_owned(), owned(&[file])),
        ("run", [id, words @ ..]) => StepAction::Run((*id).to_owned(), owned(words)),
        _ => return None,
    })
}

fn parse_snap(word: &str, metres: Option<f64>) -> Option<StepAction> {
    let modes = if word == "off" { Vec::new() } else { word.split('+').map(SnapMode::named).collect::<Option<_>>()? };
    Some(StepAction::Snap { modes, metres })
}
