//! A node's record: the fields in which it differs from its source, or for a made node from an empty one.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{DQuat, DVec4};
use maquette_scene::{CameraProjection, Light, Node, NodeProperties, Shape};
use serde::{Deserialize, Serialize};

use super::clip_records::TrackRecords;
use super::instance_records::InstancesRecord;
use super::light_records::{CameraRecord, LightRecord};
use super::mesh_records::{MeshRef, RigRecord};
use super::references::{ClipRef, MaterialRef, NodeRef};
use super::syntax::unique_keys;
use super::values::{Real, Real32, file_enum, is_default, reals, vector};
use super::variants::VariantAssignments;
use crate::json;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct NodeRecord {
    /// Makes the record a placement of this asset.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) asset: Option<String>,
    /// The bindings at the top of a placement that brings only some subtrees. It has no node of its own.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) subtrees: Option<Vec<String>>,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) removed: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) name: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) parent: Option<NodeRef>,
    #[serde(skip_serializing_if = "is_default")]
    scene: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    scenes: BTreeSet<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) order: Option<Real>,
    #[serde(skip_serializing_if = "is_default")]
    translation: Option<[Real; 3]>,
    #[serde(skip_serializing_if = "is_default")]
    rotation: Option<[Real; 4]>,
    #[serde(skip_serializing_if = "is_default")]
    shear: Option<[Real; 3]>,
    #[serde(skip_serializing_if = "is_default")]
    scale: Option<[Real; 3]>,
    #[serde(skip_serializing_if = "is_default")]
    visible: Option<bool>,
    #[serde(skip_serializing_if = "is_default")]
    hidden: bool,
    #[serde(skip_serializing_if = "is_default")]
    locked: bool,
    #[serde(skip_serializing_if = "is_default")]
    shape: Option<FileShape>,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) instances: Option<Box<InstancesRecord>>,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) mesh: Option<MeshRef>,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) rig: Option<Box<RigRecord>>,
    #[serde(skip_serializing_if = "is_default")]
    light: Option<Box<LightRecord>>,
    #[serde(skip_serializing_if = "is_default")]
    camera: Option<Box<CameraRecord>>,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) extras: Option<String>,
    /// The assigned materials, by primitive.
    #[serde(skip_serializing_if = "is_default", deserialize_with = "unique_keys")]
    pub(super) materials: BTreeMap<u32, MaterialRef>,
    /// The materials assigned in variants, by variant and primitive.
    #[serde(skip_serializing_if = "is_default", deserialize_with = "unique_keys")]
    pub(super) variants: VariantAssignments,
    #[serde(skip_serializing_if = "is_default")]
    weights: Vec<Real32>,
    /// The node's own keys, by clip.
    #[serde(skip_serializing_if = "is_default", deserialize_with = "unique_keys")]
    pub(super) keys: BTreeMap<ClipRef, TrackRecords>,
    /// What the source has and the node no longer does.
    #[serde(skip_serializing_if = "is_default")]
    without: BTreeSet<RemovableProperty>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum RemovableProperty {
    Name,
    Light,
    Camera,
    Extras,
}

file_enum!(FileShape for Shape { Cube, Sphere, Cylinder, Cone, Plane, Torus });

impl NodeRecord {
    pub(super) fn removed() -> Self {
        Self { removed: true, ..Self::default() }
    }

    pub(super) fn is_bare_placement(&self) -> bool {
        is_default(&Self { asset: None, subtrees: None, ..self.clone() })
    }

    /// Records how `node` differs from `base`, except for the references to a parent and to materials.
    pub(super) fn between(base: &Node, node: &Node) -> Self {
        fn changed<T: PartialEq>(old: T, new: T) -> Option<T> {
            (old != new).then_some(new)
        }
        let (old, new) = (&base.details, &node.details);
        let has = |details: &NodeProperties| {
            [details.name.is_some(), details.light.is_some(), details.lens.is_some(), details.extras.is_some()]
        };
        let parts =
            [RemovableProperty::Name, RemovableProperty::Light, RemovableProperty::Camera, RemovableProperty::Extras]
                .into_iter()
                .zip(has(old))
                .zip(has(new));
        let light = |light: Option<&Light>| light.map(LightRecord::of).unwrap_or_default();
        let camera = |lens: Option<&CameraProjection>| lens.map(CameraRecord::of).unwrap_or_default();
        Self {
            name: changed(old.name.as_deref(), new.name.as_deref()).flatten().map(str::to_owned),
            scene: node.slot.file_scene,
            scenes: new.file_scenes.as_deref().unwrap_or_default().iter().copied().collect(),
            order: changed(base.slot.order, node.slot.order).map(Real),
            translation: changed(base.transform.translation, node.transform.translation).map(reals),
            rotation: changed(base.transform.rotation, node.transform.rotation).map(reals),
            shear: changed(base.transform.shear, node.transform.shear).map(reals),
            scale: changed(base.transform.scale, node.transform.scale).map(reals),
            visible: changed(!old.invisible, !new.invisible),
            hidden: new.hidden,
            locked: new.locked,
            weights: new.weights.iter().copied().map(Real32).collect(),
            shape: new.shape.map(Into::into),
            light: (changed(old.light.as_deref(), new.light.as_deref()).flatten())
                .map(|new| light(Some(new)).minus(&light(old.light.as_deref())).into()),
            camera: (changed(old.lens.as_deref(), new.lens.as_deref()).flatten())
                .map(|new| camera(Some(new)).minus(&camera(old.lens.as_deref())).into()),
            extras: changed(old.extras.as_deref(), new.extras.as_deref()).flatten().map(str::to_owned),
            without: parts.filter(|&((_, had), has)| had && !has).map(|((part, _), _)| part).collect(),
            ..Self::default()
        }
    }

    /// Applies everything but the references. Fails with the cause.
    pub(super) fn apply(&self, node: &mut Node) -> Result<(), String> {
        let Node { slot, transform, details, .. } = node;
        slot.file_scene = self.scene.or(slot.file_scene);
        slot.order = self.order.map_or(slot.order, f64::from);
        transform.translation = self.translation.map_or(transform.translation, vector);
        transform.rotation = self.rotation.map_or(Ok(transform.rotation), unit_rotation)?;
        transform.shear = self.shear.map_or(transform.shear, vector);
        transform.scale = self.scale.map_or(transform.scale, vector);
        if !self.scenes.is_empty() {
            details.file_scenes = Some(self.scenes.iter().copied().collect());
        }
        details.invisible = self.visible.map_or(details.invisible, |visible| !visible);
        details.hidden |= self.hidden;
        details.locked |= self.locked;
        details.weights = self.weights.iter().map(|weight| weight.0).collect();
        details.shape = self.shape.map(Into::into).or(details.shape);
        if let Some(extras) = &self.extras {
            json::check(extras, 0).map_err(|cause| format!("in its extras, {cause}"))?;
        }
        self.set(RemovableProperty::Name, &mut details.name, self.name.as_deref().map(Arc::from));
        self.set(RemovableProperty::Extras, &mut details.extras, self.extras.as_deref().map(Arc::from));
        let light = self.light.as_ref().map(|record| record.over(details.light.as_deref()).into());
        self.set(RemovableProperty::Light, &mut details.light, light);
        let lens = self.camera.as_ref().map(|record| record.over(details.lens.as_deref()).into());
        self.set(RemovableProperty::Camera, &mut details.lens, lens);
        Ok(())
    }

    fn set<T>(&self, part: RemovableProperty, field: &mut Option<T>, value: Option<T>) {
        if value.is_some() || self.without.contains(&part) {
            *field = value;
        }
    }
}

/// Normalises a stored rotation. One that is already of unit length keeps its exact digits.
pub(super) fn unit_rotation(parts: [Real; 4]) -> Result<DQuat, &'static str> {
    let written: DVec4 = vector(parts);
    let unit = if (written.length() - 1.0).abs() < 1e-6 { Some(written) } else { written.try_normalize() };
    unit.map(DQuat::from_vec4).ok_or("its rotation has no length")
}
