//! The options of the brush and the path array: one table for the panel and for the `tool-option` command.

use glam::DVec3;
use maquette_gizmo::Unit;
use serde::{Deserialize, Serialize};

use crate::context::Context;
use crate::operations::level::variation::Variation;
use crate::refusal::{Outcome, Refusal, require};
use crate::settings::within;
use crate::{Field, ParameterKind, Settings};

/// How the scatter brush paints.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct BrushSettings {
    /// The brush's radius, in metres.
    pub radius: f64,
    /// The copies that a stroke adds to a square metre.
    pub density: f64,
    /// The least distance between the origins of the painted pieces' copies.
    pub spacing: f64,
    /// The width of the range of random turns, in degrees.
    pub turn: f64,
    /// The most that a copy leans, in degrees.
    pub tilt: f64,
    /// The most that a copy is larger or smaller, as a share.
    pub size: f64,
    /// Whether copies stand along the surface's normal instead of upright.
    pub align_to_normal: bool,
    /// The steepest surface that is painted, in degrees. A wall is 90 and a ceiling 180.
    pub max_slope: f64,
    /// Whether only the heights from `lowest` to `highest` are painted.
    pub limits_height: bool,
    /// The lowest height that takes copies, in metres.
    pub lowest: f64,
    /// The greatest height that takes copies, in metres.
    pub highest: f64,
}

impl Default for BrushSettings {
    fn default() -> Self {
        Self {
            radius: 1.0,
            density: 2.0,
            spacing: 0.3,
            turn: 360.0,
            tilt: 0.0,
            size: 0.2,
            align_to_normal: false,
            max_slope: 45.0,
            limits_height: false,
            lowest: 0.0,
            highest: 10.0,
        }
    }
}

impl BrushSettings {
    /// The radius, brought into its range.
    pub(super) fn clamped_radius(&self) -> f64 {
        within(self.radius, 1e-4, 1e5)
    }

    pub(super) fn variation(&self) -> Variation {
        Variation {
            turn_degrees: within(self.turn, 0.0, 360.0),
            tilt_degrees: within(self.tilt, 0.0, 180.0),
            size: within(self.size, 0.0, 1.0),
            aligns: self.align_to_normal,
        }
    }

    /// Whether a point of a surface with this unit normal is within the limits of slope and height.
    pub(super) fn allows(&self, point: DVec3, normal: DVec3) -> bool {
        normal.y.clamp(-1.0, 1.0).acos().to_degrees() <= self.max_slope + 1e-3
            && (!self.limits_height || (self.lowest..=self.highest).contains(&point.y))
    }
}

/// How the path array lays its pieces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct PathSettings {
    /// The distance between pieces. With zero they lie end to end, stretched a little to fit.
    pub spacing: f64,
    /// Whether the path curves through its points.
    pub smooth: bool,
    /// How far each piece is turned from lying along the path, in degrees.
    pub turn: f64,
}

enum OptionValue {
    Number(Unit, [f64; 2], fn(&mut Settings) -> &mut f64),
    Toggle(fn(&mut Settings) -> &mut bool),
}

const ANY: [f64; 2] = [-1e9, 1e9];

const BRUSH: &[(&str, OptionValue)] = &[
    ("Radius", OptionValue::Number(Unit::Length, [1e-4, 1e5], |all| &mut all.brush.radius)),
    ("Density", OptionValue::Number(Unit::Plain, [1e-6, 1e6], |all| &mut all.brush.density)),
    ("Spacing", OptionValue::Number(Unit::Length, [0.0, 1e5], |all| &mut all.brush.spacing)),
    ("Turn", OptionValue::Number(Unit::Angle, [0.0, 360.0], |all| &mut all.brush.turn)),
    ("Tilt", OptionValue::Number(Unit::Angle, [0.0, 180.0], |all| &mut all.brush.tilt)),
    ("Size", OptionValue::Number(Unit::Plain, [0.0, 1.0], |all| &mut all.brush.size)),
    ("Align", OptionValue::Toggle(|all| &mut all.brush.align_to_normal)),
    ("Max slope", OptionValue::Number(Unit::Angle, [0.0, 180.0], |all| &mut all.brush.max_slope)),
    ("Limit height", OptionValue::Toggle(|all| &mut all.brush.limits_height)),
    ("Lowest", OptionValue::Number(Unit::Length, ANY, |all| &mut all.brush.lowest)),
    ("Highest", OptionValue::Number(Unit::Length, ANY, |all| &mut all.brush.highest)),
];

const PATH: &[(&str, OptionValue)] = &[
    ("Spacing", OptionValue::Number(Unit::Length, [0.0, 1e5], |all| &mut all.path.spacing)),
    ("Smooth", OptionValue::Toggle(|all| &mut all.path.smooth)),
    ("Turn", OptionValue::Number(Unit::Angle, [-360.0, 360.0], |all| &mut all.path.turn)),
];

fn table(context: &Context) -> &'static [(&'static str, OptionValue)] {
    match context.session.tool.map(|tool| tool.id) {
        Some("tool-scatter") => BRUSH,
        Some("tool-path") => PATH,
        _ => &[],
    }
}

/// Implements [`crate::Editor::tool_options`].
pub(crate) fn tool_options(context: &Context) -> Vec<Field> {
    let mut settings = context.session.settings;
    let limits_height = settings.brush.limits_height;
    let shown = table(context).iter().filter(|(name, _)| limits_height || !matches!(*name, "Lowest" | "Highest"));
    let field = |(name, value): &(&'static str, OptionValue)| match value {
        OptionValue::Number(unit, _, field) => {
            Field { name, kind: ParameterKind::Number(*unit), value: *field(&mut settings) }
        }
        OptionValue::Toggle(field) => {
            Field { name, kind: ParameterKind::Toggle, value: (*field(&mut settings)).into() }
        }
    };
    shown.map(field).collect()
}

/// Sets an option of the chosen tool. `read` gives the value for the option's kind, and that is brought into range.
pub(crate) fn set_tool_option(
    context: &mut Context,
    name: &str,
    read: impl FnOnce(ParameterKind) -> Outcome<f64>,
) -> Outcome {
    let options = table(context);
    require(!options.is_empty(), "the chosen tool has no options")?;
    let word = |name: &str| name.to_lowercase().replace(' ', "-");
    let Some((_, value)) = options.iter().find(|option| word(option.0) == word(name)) else {
        let known: Vec<String> = options.iter().map(|option| word(option.0)).collect();
        return Err(Refusal::new(format!("the option must be one of {}, not \"{name}\"", known.join(", "))));
    };
    let settings = &mut context.session.settings;
    match value {
        OptionValue::Number(unit, [least, most], field) => {
            *field(settings) = within(read(ParameterKind::Number(*unit))?, *least, *most)
        }
        OptionValue::Toggle(field) => *field(settings) = read(ParameterKind::Toggle)? != 0.0,
    }
    Ok(())
}
