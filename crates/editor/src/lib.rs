//! The editor's behaviour, with no UI, GPU or file access: selection, history, commands, keymap, gestures and camera.
//!
//! An [`Event`] goes in, and [`Effect`]s come out. The window, the command line and the tests all drive it that way.
//!
//! ```
//! use maquette_editor::{Editor, parse_script};
//!
//! let mut editor = Editor::new(maquette_scene::Scene::new());
//! for line in parse_script("run add-cube\nkeys g x 2 Enter")? {
//!     editor.step(&line.step)?;
//! }
//! let cube = editor.selection().active().expect("what is added is selected");
//! assert_eq!(editor.scene().world(cube).translation.x, 2.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_docs)]

mod animated_models;
mod commands;
mod context;
mod document;
mod editor;
mod effect;
mod event;
mod history;
mod input;
mod keymap;
mod last_operation;
mod mending;
mod migration;
mod model_keys;
mod node_set;
mod operations;
mod overlay;
mod playback;
mod properties;
mod refusal;
mod scene_swap;
mod selection;
mod session;
mod settings;
mod snap_modes;
mod steps;
mod tools;
mod values;
mod view;

pub use animated_models::{AnimatedModel, animated_models, selected_models};
pub use commands::{Command, Group, Parameter, ParameterKind, command, commands};
pub use editor::Editor;
pub use effect::{Effect, Menu, Panel, PointerCapture, Request};
pub use event::{Button, Event, Key, KeyPress, Modifiers};
pub use history::{History, StateId};
pub use keymap::{Chord, Keymap, KeymapError, Preset};
pub use last_operation::{Field, LastOperation};
pub use mending::job::{MendJob, MendResult};
pub use migration::Migration;
pub use model_keys::{KeyTimes, model_keys};
pub use operations::level::reusable::Reusable;
pub use operations::{
    KeyChange, KeySpan, MaterialReplacement, euler_degrees, from_euler_degrees, morph_target_names, tiling,
};
pub use overlay::{Hint, PointerShape};
pub use playback::{Clip, FRAMES_PER_SECOND, Timeline};
pub use properties::{
    NumberType, PropertyChoice, PropertyDef, PropertyOwner, PropertyType, PropertyUnit, PropertyValue, TEXTURE_SLOTS,
    TransformId,
};
pub use refusal::Refusal;
pub use selection::{SelectMode, Selection};
pub use settings::{Display, Navigation, Pivot, Settings, SnapSettings};
pub use snap_modes::SnapMode;
pub use steps::{ScriptLine, Step, StepError, parse_script};
pub use tools::level::options::{BrushSettings, PathSettings};
pub use values::{LensValues, LightType, LightValues, Properties};
pub use view::{SceneView, ViewId, Viewport, ViewportArrangement, ViewportLayout, Viewports};
