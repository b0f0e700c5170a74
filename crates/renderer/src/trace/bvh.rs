//! A four-wide bounding volume hierarchy, used for both levels.
//!
//! Unlike the picker's tree it is built by the surface area heuristic, because it serves billions of rays. A node's
//! children are neighbours, and a leaf holds exactly one item, so node n becomes record n on the GPU.

use glam::{UVec3, UVec4, Vec3A};

use super::records::{Record, RecordKind, texel};

const BINS: usize = 16;
/// From this depth on, nodes are split in half. That bounds the depth, and with it the stack in `traversal.wesl`.
const MAX_SAH_DEPTH: u32 = 12;
/// A child's box is stored in this many steps of its parent's.
const STEPS: f32 = 255.0;
/// Widens each stored box by this share of a step, which is more than the rounding of the GPU's test.
const MARGIN: f32 = 0.01;

/// An axis-aligned box in `f32`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct FloatBox {
    pub(super) min: Vec3A,
    pub(super) max: Vec3A,
}

impl FloatBox {
    pub(super) const EMPTY: Self = Self { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY };

    pub(super) fn of_points(points: impl IntoIterator<Item = Vec3A>) -> Self {
        points.into_iter().fold(Self::EMPTY, |all, point| all.union(Self { min: point, max: point }))
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Half the surface area.
    pub(super) fn area(self) -> f32 {
        let size = (self.max - self.min).max(Vec3A::ZERO);
        size.x * size.y + size.y * size.z + size.z * size.x
    }

    fn centre(self) -> Vec3A {
        0.5 * (self.min + self.max)
    }
}

#[derive(Clone, Copy)]
pub(super) struct BvhNode {
    pub(super) bounds: FloatBox,
    parent: u32,
    /// The first child, or a leaf's item.
    first: u32,
    /// The number of children, which is zero for a leaf.
    child_count: u32,
}

impl BvhNode {
    /// The item of a leaf.
    pub(super) fn item(&self) -> Option<usize> {
        (self.child_count == 0).then_some(self.first as usize)
    }
}

/// The nodes of a tree, root first. It has none if there are no items.
#[derive(Default)]
pub(super) struct Bvh {
    pub(super) nodes: Vec<BvhNode>,
}

#[derive(Clone, Copy)]
struct BuildItem {
    bounds: FloatBox,
    number: u32,
}

impl Bvh {
    /// A tree over items with these boxes.
    pub(super) fn build(boxes: impl IntoIterator<Item = FloatBox>) -> Self {
        let mut items: Vec<BuildItem> = (0..).zip(boxes).map(|(number, bounds)| BuildItem { bounds, number }).collect();
        let mut tree = Self { nodes: Vec::with_capacity(items.len() * 3 / 2) };
        if !items.is_empty() {
            tree.nodes.push(BvhNode { bounds: bounds_of(&items), parent: 0, first: 0, child_count: 0 });
            tree.divide(0, &mut items, 0);
        }
        tree
    }

    fn divide(&mut self, node: usize, items: &mut [BuildItem], depth: u32) {
        if let [only] = items {
            self.nodes[node].first = only.number;
            return;
        }
        let mut groups = vec![(self.nodes[node].bounds, items)];
        while groups.len() < 4 {
            let priority = |(bounds, items): &(FloatBox, &mut [BuildItem])| {
                if depth < MAX_SAH_DEPTH { bounds.area() } else { items.len() as f32 }
            };
            let divisible = (0..groups.len()).filter(|&at| groups[at].1.len() > 1);
            let Some(at) = divisible.max_by(|&a, &b| priority(&groups[a]).total_cmp(&priority(&groups[b]))) else {
                break;
            };
            let (_, items) = groups.swap_remove(at);
            // Items that all get a child of their own need no sorting.
            let is_roomy = groups.is_empty() && items.len() <= 4 || items.len() == 2;
            let middle = if is_roomy { 1 } else { partition(items, depth < MAX_SAH_DEPTH) };
            let (left, right) = items.split_at_mut(middle);
            groups.extend([left, right].map(|half| (bounds_of(half), half)));
        }
        let first = self.nodes.len();
        self.nodes[node].first = first as u32;
        self.nodes[node].child_count = groups.len() as u32;
        let child = |&(bounds, _): &(FloatBox, _)| BvhNode { bounds, parent: node as u32, first: 0, child_count: 0 };
        self.nodes.extend(groups.iter().map(child));
        for (child, (_, items)) in (first..).zip(groups) {
            self.divide(child, items, depth + 1);
        }
    }

    /// Gives leaves new boxes and fits their ancestors round them. Returns every node that this touched, in order.
    pub(super) fn refit(&mut self, leaves: impl IntoIterator<Item = (u32, FloatBox)>) -> Vec<u32> {
        let mut touched = foldhash::HashSet::default();
        for (leaf, bounds) in leaves {
            self.nodes[leaf as usize].bounds = bounds;
            let mut node = leaf;
            while touched.insert(node) {
                node = self.nodes[node as usize].parent;
            }
        }
        let mut touched: Vec<u32> = touched.into_iter().collect();
        touched.sort_unstable();
        // Children come after their parents.
        for &node in touched.iter().rev() {
            let boxes = self.children(node as usize).iter().map(|child| child.bounds);
            if let Some(bounds) = boxes.reduce(FloatBox::union) {
                self.nodes[node as usize].bounds = bounds;
            }
        }
        touched
    }

    fn children(&self, node: usize) -> &[BvhNode] {
        let BvhNode { first, child_count, .. } = self.nodes[node];
        if child_count == 0 { &[] } else { &self.nodes[first as usize..][..child_count as usize] }
    }

    /// An inner node as `children_hit` in `traversal.wesl` reads it: its corner, the size of a step, and a byte for
    /// each side of each child.
    pub(super) fn node_record(&self, node: usize) -> Record {
        let BvhNode { bounds, first, child_count, .. } = self.nodes[node];
        let step = (bounds.max - bounds.min) / (STEPS - 1.0);
        let corner = bounds.min - 0.5 * step;
        let steps_to = |point: Vec3A| (point - corner) / step.max(Vec3A::splat(f32::MIN_POSITIVE));
        let bytes = |steps: Vec3A, lane: u32| steps.min(Vec3A::splat(STEPS)).as_uvec3() << (8 * lane);
        let mut lows = UVec3::ZERO;
        let mut highs = UVec3::ZERO;
        for (lane, child) in (0..).zip(self.children(node)) {
            lows |= bytes((steps_to(child.bounds.min) - MARGIN).floor(), lane);
            highs |= bytes((steps_to(child.bounds.max) + MARGIN).ceil(), lane);
        }
        let links = UVec4::new(first - node as u32, child_count, 0, RecordKind::Node.tag());
        [texel(corner, highs.x), texel(step, highs.y), lows.extend(highs.z), links]
    }
}

fn bounds_of(items: &[BuildItem]) -> FloatBox {
    items.iter().fold(FloatBox::EMPTY, |all, item| all.union(item.bounds))
}

/// Reorders two or more items into two groups, and returns where the second starts.
fn partition(items: &mut [BuildItem], by_area: bool) -> usize {
    let centres = FloatBox::of_points(items.iter().map(|item| item.bounds.centre()));
    let extent = centres.max - centres.min;
    let bins_per_unit = (BINS as f32 - 0.5) / extent;
    // An axis without extent gives not-a-number, which converts to bin zero.
    let bins_of = |item: &BuildItem| {
        ((item.bounds.centre() - centres.min) * bins_per_unit).as_uvec3().min(UVec3::splat(BINS as u32 - 1))
    };
    if let Some((axis, first_right_bin)) = by_area.then(|| cheapest_split(items, bins_of)).flatten() {
        let mut middle = 0;
        for at in 0..items.len() {
            if bins_of(&items[at])[axis] < first_right_bin {
                items.swap(at, middle);
                middle += 1;
            }
        }
        return middle;
    }
    let axis = extent.max_position();
    let middle = items.len() / 2;
    items.select_nth_unstable_by(middle, |a, b| a.bounds.centre()[axis].total_cmp(&b.bounds.centre()[axis]));
    middle
}

/// The axis and bin of the split that rays cross least (Wald 2007, "On Fast Construction of SAH-based Bounding Volume
/// Hierarchies"), if any leaves items on both sides.
fn cheapest_split(items: &[BuildItem], bins_of: impl Fn(&BuildItem) -> UVec3) -> Option<(usize, u32)> {
    let mut boxes = [[FloatBox::EMPTY; BINS]; 3];
    let mut counts = [[0_usize; BINS]; 3];
    for item in items {
        for (axis, bin) in bins_of(item).to_array().into_iter().enumerate() {
            boxes[axis][bin as usize] = boxes[axis][bin as usize].union(item.bounds);
            counts[axis][bin as usize] += 1;
        }
    }
    let mut best = None;
    let mut least_cost = f32::INFINITY;
    for (axis, (boxes, counts)) in boxes.iter().zip(counts).enumerate() {
        let mut right_areas = [0.0; BINS];
        let mut right = FloatBox::EMPTY;
        for bin in (0..BINS).rev().filter(|&bin| counts[bin] > 0) {
            right = right.union(boxes[bin]);
            right_areas[bin] = right.area();
        }
        let mut left = FloatBox::EMPTY;
        let mut left_count = 0;
        for bin in (0..BINS).filter(|&bin| counts[bin] > 0) {
            let cost = left.area() * left_count as f32 + right_areas[bin] * (items.len() - left_count) as f32;
            if left_count > 0 && cost < least_cost {
                least_cost = cost;
                best = Some((axis, bin as u32));
            }
            left = left.union(boxes[bin]);
            left_count += counts[bin];
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cube(x: f32, size: f32) -> FloatBox {
        FloatBox { min: Vec3A::splat(x), max: Vec3A::splat(x + size) }
    }

    fn depth_below(tree: &Bvh, node: usize) -> usize {
        let first = tree.nodes[node].first as usize;
        (first..first + tree.children(node).len()).map(|child| 1 + depth_below(tree, child)).max().unwrap_or(0)
    }

    #[test]
    fn every_item_gets_one_leaf_and_no_input_makes_the_tree_deep() {
        let doubling = (0..2000).map(|index| cube(1.02_f32.powi(index), 0.5)).collect();
        for boxes in [vec![cube(1.0, 0.0); 2000], doubling] {
            let tree = Bvh::build(boxes);
            let mut items: Vec<usize> = tree.nodes.iter().filter_map(BvhNode::item).collect();
            items.sort_unstable();
            assert_eq!(items, (0..2000).collect::<Vec<_>>());
            assert!(depth_below(&tree, 0) <= MAX_SAH_DEPTH as usize + 6);
        }
    }

    #[test]
    fn a_refit_touches_only_the_ancestors_of_what_moved() {
        let mut tree = Bvh::build((0..1000).map(|index| cube(index as f32, 1.0)));
        let leaf = tree.nodes.iter().position(|node| node.item() == Some(500)).unwrap() as u32;
        let touched = tree.refit([(leaf, cube(-7.0, 1.0))]);
        assert!(touched.len() <= depth_below(&tree, 0) + 1);
        assert_eq!(tree.nodes[0].bounds, cube(-7.0, 1007.0));
    }
}
