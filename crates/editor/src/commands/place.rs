//! Commands that drop, line up, repeat, scatter and measure.

use glam::DVec3;
use maquette_gizmo::Unit;

use super::{Command, Parameter};
use crate::operations::arrays::{linear_array, radial_array, suggested_centre, suggested_spacing};
use crate::operations::dimensions::selection_bounds;
use crate::operations::drop_to_floor::drop_to_floor;
use crate::operations::placing::{AlignTo, BoxSide, RandomRange, align, distribute, randomise};
use crate::refusal::require;
use crate::tools::measure;

const COPIES: Parameter = Parameter::count("Count", 1, 10_000, "4");

const MEASURED: &[Parameter] = &[
    Parameter::length("From X"),
    Parameter::length("From Y"),
    Parameter::length("From Z"),
    Parameter::length("To X"),
    Parameter::length("To Y"),
    Parameter::length("To Z"),
];

pub(super) const PLACE: &[Command] = &[
    Command::on_document(
        "drop-to-floor",
        "Drop to floor",
        "Lower each selected node until it rests on what is below, or on the ground.",
        |document, given| drop_to_floor(document, given.number("Gap")),
    )
    .adjusts(&[Parameter::length("Gap")])
    .needs_selection(),
    Command::on_document("align", "Align", "Line up the selected nodes' boxes along an axis.", |document, given| {
        let side = given.chosen("Side", &[BoxSide::Min, BoxSide::Centre, BoxSide::Max]);
        let to = given.chosen("To", &[AlignTo::Selection, AlignTo::Active, AlignTo::Cursor, AlignTo::Origin]);
        align(document, given.whole("Axis"), side, to)
    })
    .adjusts(&[
        Parameter::axis(0),
        Parameter::choice("Side", &["min", "centre", "max"], 1),
        Parameter::choice("To", &["selection", "active", "cursor", "origin"], 0),
    ])
    .needs_selection(),
    Command::on_document(
        "distribute",
        "Distribute",
        "Space the selected nodes evenly between the outer two.",
        |document, given| distribute(document, given.whole("Axis"), given.whole("Even") == 0),
    )
    .adjusts(&[Parameter::axis(0), Parameter::choice("Even", &["gaps", "centres"], 0)])
    .suggests(|context| vec![selection_bounds(&context.document).size().max_position() as f64])
    .needs(|context| require(context.document.selection.nodes().len() >= 3, "select three nodes or more")),
    Command::on_document(
        "array-linear",
        "Linear array",
        "Repeat the selection in a row; the count includes the original.",
        |document, given| linear_array(document, given.whole("Count"), given.vector("Spacing X")),
    )
    .adjusts(&[COPIES, Parameter::length("Spacing X"), Parameter::length("Spacing Y"), Parameter::length("Spacing Z")])
    .suggests(|context| vec![4.0, suggested_spacing(&context.document)])
    .needs_selection(),
    Command::on_document(
        "array-radial",
        "Radial array",
        "Repeat the selection round a centre, by default the 3D cursor.",
        |document, given| {
            radial_array(
                document,
                given.whole("Count"),
                given.number("Angle"),
                given.whole("Axis"),
                given.vector("Centre X"),
                given.is_on("Turn copies"),
            )
        },
    )
    .adjusts(&[
        COPIES,
        Parameter::number("Angle", Unit::Angle, "360"),
        Parameter::axis(1),
        Parameter::length("Centre X"),
        Parameter::length("Centre Y"),
        Parameter::length("Centre Z"),
        Parameter::toggle("Turn copies", true),
    ])
    .suggests(|context| [[6.0, 360.0, 1.0], suggested_centre(&context.document).to_array()].concat())
    .needs_selection(),
    Command::on_document(
        "randomise",
        "Randomise",
        "Vary each selected node's position, turn and size; a seed always gives the same result.",
        |document, given| {
            randomise(
                document,
                given.whole("Seed") as u64,
                RandomRange {
                    reach: DVec3::new(given.number("Position"), given.number("Height"), given.number("Position")),
                    degrees: DVec3::new(given.number("Tilt"), given.number("Turn"), given.number("Tilt")),
                    size: given.number("Size"),
                },
            )
        },
    )
    .adjusts(&[
        Parameter::count("Seed", 0, 999_999, "1"),
        Parameter::number("Position", Unit::Length, "0.1"),
        Parameter::length("Height"),
        Parameter::number("Turn", Unit::Angle, "15"),
        Parameter::number("Tilt", Unit::Angle, "0"),
        Parameter::number("Size", Unit::Plain, "0.1"),
    ])
    .needs_selection(),
    Command::new(
        "measure",
        "Measure",
        "Click two points to see the distance between them; Escape clears it.",
        |context, _| measure::start(context),
    ),
    Command::new("measure-between", "Measure", "Show the distance between two points.", |context, given| {
        measure::show(context, [given.vector("From X"), given.vector("To X")])
    })
    .adjusts(MEASURED)
    .needs_arguments(),
];
