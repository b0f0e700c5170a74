#![no_main]

use maquette_gizmo::{Unit, evaluate};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for unit in [Unit::Length, Unit::Angle, Unit::Plain] {
        assert!(evaluate(text, unit).is_none_or(f64::is_finite));
    }
});
