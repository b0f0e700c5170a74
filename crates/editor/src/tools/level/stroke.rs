//! One stroke of the scatter brush.
//!
//! The surface is divided into cells, each with one random candidate that is tried when the brush first covers it. So
//! the density is even however fast or slow the hand is. Only the chunks near a dab are read.

use foldhash::HashSet;
use glam::{DAffine3, DVec3, I64Vec2};
use maquette_geom::{Aabb, Ray, invert};
use maquette_scene::{Instance, InstanceChunk, MAX_INSTANCES};

use super::landing::SurfacePoint;
use super::palette::chosen_pieces;
use crate::BrushSettings;
use crate::context::Context;
use crate::document::Document;
use crate::node_set::NodeSet;
use crate::operations::level::layers::ScatterLayer;
use crate::operations::level::piece::Piece;
use crate::operations::level::resting::is_support;
use crate::operations::level::spacing::SpacingGrid;
use crate::operations::level::variation::Random;
use crate::refusal::Outcome;

/// A brush that is both wide and dense is thinned to this many cells across, so that a dab stays quick.
const MAX_CELLS_ACROSS: f64 = 512.0;

pub(super) struct BrushStroke {
    settings: BrushSettings,
    /// The pieces that it paints; none for a stroke that erases.
    pieces: Vec<Piece>,
    /// Every layer in reach of an eraser, or the layer of each piece.
    layers: Vec<ScatterLayer>,
    /// For each layer, the copies that it has not been given yet.
    added: Vec<Vec<Instance>>,
    /// How many more instances the scene may have.
    room: usize,
    is_full: bool,
    is_dirty: bool,
    seed: u64,
    /// The cells that were tried, each with the axis that it is seen along.
    tried: HashSet<(usize, I64Vec2)>,
    grid: SpacingGrid,
    /// The chunks that were there before the stroke and are not in `grid` yet, each with its layer's origin.
    unread: Vec<(DVec3, InstanceChunk)>,
}

impl BrushStroke {
    /// Begins a stroke. New layers get their origin near `start`.
    pub(super) fn new(context: &mut Context, erases: bool, start: DVec3) -> Outcome<Self> {
        let pieces = if erases { Vec::new() } else { chosen_pieces(context)? };
        let scene = &mut context.document.scene;
        let mut existing = ScatterLayer::all(scene);
        let mut layers = if erases { std::mem::take(&mut existing) } else { Vec::new() };
        // Copies of one piece may be selected, which share a layer.
        let mut distinct: Vec<Piece> = Vec::new();
        for piece in pieces {
            if distinct.iter().any(|other| other.is_same_as(&piece)) {
                continue;
            }
            let layer = match existing.iter().position(|layer| layer.takes(scene, &piece)) {
                Some(at) => existing.swap_remove(at),
                None => ScatterLayer::new(scene, &piece, start.round() + 0.0, layers.len())?,
            };
            layers.push(layer);
            distinct.push(piece);
        }
        let chunks_of = |layer: &ScatterLayer| {
            let origin = layer.world_from_layer.translation;
            layer.copies.chunks().iter().map(|chunk| (origin, chunk.clone())).collect::<Vec<_>>()
        };
        let settings = context.session.settings.brush;
        Ok(Self {
            unread: layers.iter().filter(|_| !erases && settings.spacing > 0.0).flat_map(chunks_of).collect(),
            added: vec![Vec::new(); layers.len()],
            room: MAX_INSTANCES.saturating_sub(scene.total_instances()),
            is_full: false,
            is_dirty: false,
            // The same steps paint the same copies, and a second stroke over the same ground paints others.
            seed: scene.total_instances() as u64,
            tried: HashSet::default(),
            grid: SpacingGrid::new(settings.spacing),
            pieces: distinct,
            settings,
            layers,
        })
    }

    pub(super) fn erases(&self) -> bool {
        self.pieces.is_empty()
    }

    pub(super) fn dab(&mut self, document: &mut Document, dab: SurfacePoint) {
        if self.erases() { self.erase(dab) } else { self.paint(document, dab) }
    }

    /// Shows the stroke so far.
    pub(super) fn preview(&mut self, document: &mut Document) -> Outcome {
        if !self.is_dirty {
            return Ok(());
        }
        for (layer, added) in self.layers.iter_mut().zip(&mut self.added).filter(|(_, added)| !added.is_empty()) {
            layer.copies = layer.copies.extended(std::mem::take(added));
        }
        document.preview(self.layers.iter().flat_map(ScatterLayer::edits).collect())?;
        document.drop_dead_references();
        self.is_dirty = false;
        Ok(())
    }

    pub(super) fn finish(&mut self, document: &mut Document) -> Outcome {
        if self.is_full {
            document
                .notify(format!("The scene has reached its limit of {} million instances", MAX_INSTANCES / 1_000_000));
        }
        self.preview(document)
    }

    /// Erases the copies whose middles stand within the ring.
    fn erase(&mut self, dab: SurfacePoint) {
        let radius = self.settings.clamped_radius();
        let ring = Aabb::new(dab.point - radius * 1.5, dab.point + radius * 1.5);
        for layer in self.layers.iter_mut().filter(|layer| invert(&layer.world_from_layer).is_some()) {
            let world = layer.world_from_layer;
            let in_copy = layer.in_copy;
            let is_near = |chunk: &InstanceChunk| chunk.loose_bounds(&in_copy).transformed(&world).intersects(&ring);
            let is_covered = |_, copy: &DAffine3| {
                let bounds = in_copy.transformed(&(world * *copy));
                let apart = bounds.centre() - dab.point;
                apart.reject_from_normalized(dab.normal).length() <= radius
                    && apart.dot(dab.normal).abs() <= radius + bounds.size().dot(dab.normal.abs()) / 2.0
            };
            let left = layer.copies.without(is_near, is_covered);
            self.is_dirty |= left.len() < layer.copies.len();
            layer.copies = left;
        }
    }

    fn paint(&mut self, document: &mut Document, dab: SurfacePoint) {
        let radius = self.settings.clamped_radius();
        self.read_chunks_near(dab.point, 2.0 * radius + self.settings.spacing);
        let side = self.settings.density.max(1e-12).sqrt().recip().max(2.0 * radius / MAX_CELLS_ACROSS);
        let along = dab.normal.abs().max_position();
        let across = [(along + 1) % 3, (along + 2) % 3];
        let cell_at = |reach: f64| I64Vec2::from(across.map(|axis| ((dab.point[axis] + reach) / side).floor() as i64));
        let (first, last) = (cell_at(-radius), cell_at(radius));
        for cell in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| I64Vec2::new(x, y))) {
            let mut random = Random::new([self.seed, along as u64, cell.x as u64, cell.y as u64]);
            let mut apart = DVec3::ZERO;
            for (axis, index) in across.into_iter().zip(cell.to_array()) {
                apart[axis] = (index as f64 + random.unit()) * side - dab.point[axis];
            }
            apart[along] = -apart.dot(dab.normal) / dab.normal[along];
            if apart.length() <= radius && self.tried.insert((along, cell)) {
                self.try_candidate(document, dab, apart, &mut random);
            }
        }
    }

    /// Looks for the surface at a point of the dab's plane, and adds a copy there if the settings allow.
    fn try_candidate(&mut self, document: &mut Document, dab: SurfacePoint, apart: DVec3, random: &mut Random) {
        let Document { scene, picker, .. } = document;
        let clearance = self.settings.clamped_radius() * 1e-3 + apart.length() * 0.75;
        let ray = Ray::new(dab.point + apart + dab.normal * clearance, -dab.normal);
        let hit = picker.cast(scene, &ray, &|id| is_support(scene, &NodeSet::default(), id));
        let hit = hit.filter(|hit| hit.distance <= clearance + self.settings.clamped_radius());
        let ground = dab.is_ground.then_some((dab.point + apart, DVec3::Y));
        let Some((point, normal)) = hit.map(|hit| (hit.point, hit.normal)).or(ground) else { return };
        if !self.settings.allows(point, normal) {
            return;
        }
        let at = random.below(self.pieces.len());
        let piece = &self.pieces[at];
        let origin = self.layers[at].world_from_layer.translation;
        let copy = self.settings.variation().copy_at(piece, point - origin, normal, random);
        self.is_full |= self.room < piece.parts.len();
        if !self.is_full && copy.translation.is_finite() && self.grid.try_insert(origin + copy.translation.as_dvec3()) {
            self.room -= piece.parts.len();
            self.added[at].push(copy);
            self.is_dirty = true;
        }
    }

    /// Puts the older copies near a point into the spacing grid.
    fn read_chunks_near(&mut self, point: DVec3, reach: f64) {
        let reach = reach + 2.0 * self.pieces.iter().map(|piece| piece.base().length()).fold(0.0, f64::max);
        let is_near = |(origin, chunk): &mut (DVec3, InstanceChunk)| {
            chunk.origins().intersects(&Aabb::new(point - *origin - reach, point - *origin + reach))
        };
        for (origin, chunk) in self.unread.extract_if(.., is_near) {
            chunk.instances().for_each(|copy| self.grid.insert(origin + copy.translation.as_dvec3()));
        }
    }
}
