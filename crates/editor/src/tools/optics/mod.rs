//! The grips of the active light or camera. They show beside the handles of whichever tool is chosen.

mod aim;
mod camera;
mod light;

use std::marker::PhantomData;

pub(crate) use aim::AimGrip;
use glam::{DMat3, DVec3};
use maquette_geom::{Camera, Color};
use maquette_gizmo::{Grip, format_number};
use maquette_scene::NodeId;

use super::grips::GripTool;
use super::slider::{SliderDrag, SliderEdit, SliderQuantity};
use crate::context::Context;
use crate::document::anchor::local_axes;
use crate::operations::properties::preview_owners;
use crate::refusal::{Outcome, Refusal};
use crate::view::upright_rotation;
use crate::{Hint, LensValues, LightValues, PropertyOwner};

const COLOR: Color = Color::hex(0xff_b8_4d);

/// Where the active light or camera is, and which way it faces.
#[derive(Clone, Copy)]
struct NodePose {
    node: NodeId,
    origin: DVec3,
    /// Its right, up and back, square to each other.
    axes: DMat3,
    /// The metres that one point on screen covers at its origin.
    metres_per_point: f64,
}

impl NodePose {
    /// The active node, if it is an unlocked light or camera whose icon `camera` shows.
    fn active(context: &Context, camera: &Camera) -> Option<Self> {
        let scene = &context.document.scene;
        let node = context.document.selection.active()?;
        let details = &scene.get(node)?.details;
        if details.light.is_none() && details.lens.is_none() || scene.is_locked(node) || scene.is_hidden(node) {
            return None;
        }
        let origin = scene.world(node).translation;
        let axes = DMat3::from_quat(upright_rotation(local_axes(scene, node))?);
        let is_looked_through = camera.eye.distance(origin) <= 1e-9 * origin.length().max(1.0);
        let metres_per_point = camera.metres_per_point(origin);
        (context.display().icons && metres_per_point > 0.0 && !is_looked_through).then_some(Self {
            node,
            origin,
            axes,
            metres_per_point,
        })
    }

    fn forward(&self) -> DVec3 {
        -self.axes.z_axis
    }
}

/// A grip that sets one value of a light or a lens.
struct ValueGrip<T> {
    grip: Grip,
    direction: DVec3,
    quantity: SliderQuantity,
    write: fn(&mut T, f64),
}

/// The values of a light or a lens, as far as they have grips.
trait HasGrips: PropertyOwner<Id = NodeId> + Send {
    const GRIP_NAME: &'static str;

    fn value_grips(&self, pose: &NodePose, camera: &Camera) -> Vec<ValueGrip<Self>>;
}

/// The grips of the active node's values of type `T`.
pub(crate) struct ValueGrips<T>(PhantomData<T>);

impl ValueGrips<LightValues> {
    pub(crate) const LIGHT: Self = Self(PhantomData);
}

impl ValueGrips<LensValues> {
    pub(crate) const CAMERA: Self = Self(PhantomData);
}

fn active_grips<T: HasGrips>(context: &Context, camera: &Camera) -> Option<(NodeId, T, Vec<ValueGrip<T>>)> {
    let pose = NodePose::active(context, camera)?;
    let values = T::current(&context.document.scene, pose.node)?;
    let grips = values.value_grips(&pose, camera);
    Some((pose.node, values, grips))
}

impl<T: HasGrips> GripTool for ValueGrips<T> {
    const NAME: &'static str = T::GRIP_NAME;

    fn grips(&self, context: &Context, camera: &Camera) -> Vec<Grip> {
        let all = active_grips::<T>(context, camera).into_iter().flat_map(|(_, _, grips)| grips);
        all.map(|value| value.grip.along(value.direction)).collect()
    }

    fn press_grip(&mut self, context: &mut Context, grips: Vec<Grip>, index: usize) -> Outcome {
        let Some((node, start, all)) = active_grips::<T>(context, &context.camera()) else { return Ok(()) };
        let ValueGrip { direction, quantity, write, .. } = all[index];
        SliderDrag::press(context, ValueEdit { node, start, quantity, write }, grips, index, direction)
    }

    fn grip_hints(&self, context: &Context, hovered: Option<usize>) -> Vec<Hint> {
        let title = |index: usize| Some(active_grips::<T>(context, &context.camera())?.2.get(index)?.quantity.title);
        Hint::list(hovered.and_then(title).map(|title| ("Drag", title)))
    }
}

struct ValueEdit<T> {
    node: NodeId,
    start: T,
    quantity: SliderQuantity,
    write: fn(&mut T, f64),
}

impl<T: HasGrips> SliderEdit for ValueEdit<T> {
    fn quantity(&self, _: &Context) -> SliderQuantity {
        self.quantity
    }

    fn apply(&mut self, context: &mut Context, value: f64, _: bool) -> Outcome {
        let [least, most] = self.quantity.range;
        if !(least..=most).contains(&value) {
            let [least, most] = [least, most].map(|limit| format_number(limit, 6));
            return Err(Refusal::new(format!("the value must be from {least} to {most}")));
        }
        let mut values = self.start.clone();
        (self.write)(&mut values, value);
        preview_owners(&mut context.document, vec![(self.node, values)])
    }
}
