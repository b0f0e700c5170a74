//! A node's light, lens and custom properties in the form that people edit them.
//!
//! Commands and the inspector both go through these, so both keep to glTF's rules in the same way.

mod lens;
mod light;
mod properties;
pub(crate) mod temperature;

pub use lens::LensValues;
pub use light::{LightType, LightValues};
pub use properties::Properties;
