//! The table of properties: every value of a node, transform, light, camera, material or texture that can be edited.
//!
//! Each entry gives a name, a type with its unit and range, and how to read and write the value. The inspector's rows,
//! the `set-*` commands and reverting are all made from these entries, so they cannot drift apart.

mod camera;
mod light;
mod lighting;
mod material;
mod node;
mod texture;
mod transform;
mod value;
mod value_type;

use maquette_scene::{Edit, Scene};
pub use texture::TEXTURE_SLOTS;
pub(crate) use texture::texture_slot;
pub use transform::TransformId;
use value::Accessor;
pub use value::PropertyValue;
pub use value_type::{NumberType, PropertyChoice, PropertyType, PropertyUnit};

use crate::Refusal;

/// The values of one thing that has properties, and how they are taken from a scene and put back.
///
/// ```
/// use maquette_editor::{PropertyOwner, PropertyValue};
/// use maquette_scene::Material;
///
/// let (clay, default) = (Material::clay("Clay"), Material::default());
/// let metallic = Material::property("metallic").expect("materials have this property");
/// assert_eq!(metallic.get(&clay), PropertyValue::Number(0.0));
/// assert!(metallic.differs(&clay, &default));
/// ```
pub trait PropertyOwner: Clone + PartialEq + 'static {
    /// Names one owner in a scene.
    type Id: Copy;

    /// Its properties, in the inspector's order.
    const PROPERTIES: &'static [PropertyDef<Self>];

    /// The present values, if the scene has this owner.
    fn current(scene: &Scene, id: Self::Id) -> Option<Self>;

    /// The values in its glTF file, if it came from one.
    fn source(scene: &Scene, id: Self::Id) -> Option<Self>;

    /// The edits that give some owners new values.
    fn edits(scene: &Scene, changed: Vec<(Self::Id, Self)>) -> Result<Vec<Edit>, Refusal>;

    /// The owner's name, for messages.
    fn label(scene: &Scene, id: Self::Id) -> String;

    /// The property with this name.
    fn property(name: &str) -> Option<&'static PropertyDef<Self>> {
        Self::PROPERTIES.iter().find(|property| property.name == name)
    }
}

/// A test of an owner. Its error is the part of a message that says what is wrong.
type Rule<T> = fn(&T) -> Result<(), &'static str>;

fn ensure(condition: bool, otherwise: &'static str) -> Result<(), &'static str> {
    if condition { Ok(()) } else { Err(otherwise) }
}

/// One property of a `T`.
#[derive(Debug)]
pub struct PropertyDef<T> {
    /// The word for it in steps, which never changes once released.
    pub name: &'static str,
    /// Its label in the inspector.
    pub label: &'static str,
    /// Whether it is listed apart from the commonly used properties.
    pub is_advanced: bool,
    value_type: PropertyType,
    type_override: fn(&T) -> Option<PropertyType>,
    accessor: Accessor<T>,
    applies: Rule<T>,
    pub(crate) has_effect: Rule<T>,
    pub(crate) is_valid: Rule<T>,
    is_listed: fn(&T) -> bool,
    enable: fn(&mut T),
}

impl<T> PropertyDef<T> {
    const fn new(name: &'static str, label: &'static str, value_type: PropertyType, accessor: Accessor<T>) -> Self {
        Self {
            name,
            label,
            is_advanced: false,
            value_type,
            type_override: |_| None,
            accessor,
            applies: |_| Ok(()),
            has_effect: |_| Ok(()),
            is_valid: |_| Ok(()),
            is_listed: |_| true,
            enable: |_| (),
        }
    }

    const fn advanced(self) -> Self {
        Self { is_advanced: true, ..self }
    }

    /// Gives some kinds of owner another type or unit.
    const fn type_override(self, type_override: fn(&T) -> Option<PropertyType>) -> Self {
        Self { type_override, ..self }
    }

    /// Only some owners have the property. The error names the kind that lacks it, as in "an unlit material".
    const fn applies(self, applies: Rule<T>) -> Self {
        Self { applies, ..self }
    }

    /// The value is stored, but shows only once another is set. The error names that other, as in "clearcoat".
    const fn has_effect(self, has_effect: Rule<T>) -> Self {
        Self { has_effect, ..self }
    }

    /// Checks the owner after a step has set the value. A field adjusts the values instead, since a drag cannot stop.
    const fn valid_if(self, is_valid: Rule<T>) -> Self {
        Self { is_valid, ..self }
    }

    /// Says when the inspector lists the property. It is left out where another row stands for the same value.
    const fn listed_if(self, is_listed: fn(&T) -> bool) -> Self {
        Self { is_listed, ..self }
    }

    /// Turns on, after the value is set, whatever it needs in order to show.
    const fn enables(self, enable: fn(&mut T)) -> Self {
        Self { enable, ..self }
    }

    /// The type, unit and range that the property has on `owner`.
    pub fn value_type(&self, owner: &T) -> PropertyType {
        (self.type_override)(owner).unwrap_or(self.value_type)
    }

    /// Whether this kind of owner has the property.
    pub fn applies_to(&self, owner: &T) -> bool {
        (self.applies)(owner).is_ok()
    }

    /// Whether the inspector shows a row for it.
    pub fn is_shown(&self, owner: &T) -> bool {
        self.applies_to(owner) && (self.has_effect)(owner).is_ok() && (self.is_listed)(owner)
    }

    /// The owner's value.
    pub fn get(&self, owner: &T) -> PropertyValue {
        (self.accessor.read)(owner)
    }

    /// Whether two owners, or two versions of one, have different values.
    pub fn differs(&self, one: &T, other: &T) -> bool {
        self.get(one) != self.get(other)
    }

    /// What messages call the property.
    pub(crate) fn noun(&self) -> String {
        match self.value_type {
            PropertyType::Texture(_) => format!("{} texture", self.name),
            _ => self.name.to_owned(),
        }
    }

    /// Refuses for a kind of owner that lacks the property.
    pub(crate) fn require_applies(&self, owner: &T, owner_name: impl FnOnce() -> String) -> Result<(), Refusal> {
        let reason = |kind| format!("\"{}\" is not changed, as {kind} has no {}", owner_name(), self.noun());
        (self.applies)(owner).map_err(|kind| Refusal::new(reason(kind)))
    }

    pub(crate) fn set(&self, owner: &mut T, value: PropertyValue) -> Result<(), Refusal> {
        let wrong_type = || Refusal::new(format!("{} takes another type of value", self.name));
        let is_present = value != PropertyValue::None;
        (self.accessor.write)(owner, value).ok_or_else(wrong_type)?;
        if is_present {
            (self.enable)(owner);
        }
        Ok(())
    }

    /// Gives `owner` the value that `source` has, and changes nothing else.
    pub(crate) fn revert(&self, owner: &mut T, source: &T) {
        (self.accessor.write)(owner, self.get(source));
    }
}

/// The names of a table's properties, as the choices of a command's parameter.
macro_rules! names {
    ($table:expr) => {
        &const {
            let mut names = [""; $table.len()];
            let mut index = 0;
            while index < names.len() {
                names[index] = $table[index].name;
                index += 1;
            }
            names
        }
    };
}

pub(crate) use names;
