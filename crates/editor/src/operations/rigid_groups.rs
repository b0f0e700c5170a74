//! Sorts a selection into the groups of nodes that must move together.
//!
//! Usually each selected subtree is a group. A character is one group however much of it is selected: glTF ignores a
//! skinned mesh's own transform, so the mesh needs its joints, and they take along every other mesh that they deform.

use std::collections::{HashMap, HashSet};

use maquette_geom::Aabb;
use maquette_scene::{NodeId, Scene};

/// A node, and the index of its group.
pub(crate) type Member = (NodeId, usize);

#[derive(Debug, Default)]
pub(crate) struct RigidGroups {
    /// For each group, the selected node that gives it its origin and axes.
    pub(crate) heads: Vec<NodeId>,
    /// The subtrees that move, none inside another, ordered by group.
    pub(crate) roots: Vec<Member>,
    /// Skinned meshes outside those subtrees whose joints all move.
    pub(crate) skinned: Vec<Member>,
}

impl RigidGroups {
    pub(crate) fn new(scene: &Scene, selected: &[NodeId]) -> Self {
        let tops = scene.topmost(selected);
        if scene.skinned_nodes().next().is_none() {
            return Self { roots: tops.iter().copied().zip(0..).collect(), heads: tops, skinned: Vec::new() };
        }
        let mut search = GroupSearch::new(scene, tops.len());
        for (top, &id) in tops.iter().enumerate() {
            search.add_subtree(id, top);
        }
        search.add_skeletons();
        search.add_deformed_meshes();
        search.finish(&tops)
    }

    /// The subtrees that hold everything in the groups, skinned meshes included.
    pub(crate) fn roots_with_skinned(&self, scene: &Scene) -> Vec<NodeId> {
        let shown = self.skinned.iter().filter(|member| scene.is_shown(member.0));
        scene.topmost(&self.roots.iter().chain(shown).map(|member| member.0).collect::<Vec<_>>())
    }

    /// Every node that moves, with its group.
    pub(crate) fn members<'a>(&'a self, scene: &'a Scene) -> impl Iterator<Item = Member> + 'a {
        let subtrees = self.roots.iter().flat_map(|&(root, group)| scene.subtree(root).map(move |id| (id, group)));
        subtrees.chain(self.skinned.iter().copied().filter(|member| scene.is_shown(member.0)))
    }

    pub(crate) fn members_by_group(&self, scene: &Scene) -> Vec<Vec<NodeId>> {
        let mut groups = vec![Vec::new(); self.heads.len()];
        for (id, group) in self.members(scene) {
            groups[group].push(id);
        }
        groups
    }

    /// For each group, the world box round its visible geometry, or without any round its origin.
    pub(crate) fn bounds(&self, scene: &Scene) -> Vec<Aabb> {
        let bounds = |(members, &head): (Vec<NodeId>, &NodeId)| {
            let counted = members.into_iter().filter(|&id| scene.is_visible(id) || !scene.is_visible(head));
            let bounds = scene.exact_bounds(counted);
            if bounds.is_empty() { Aabb::from_points([scene.world(head).translation]) } else { bounds }
        };
        self.members_by_group(scene).into_iter().zip(&self.heads).map(bounds).collect()
    }
}

/// The world box round the visible geometry that moves with `nodes`.
pub(crate) fn bounds_of(scene: &Scene, nodes: &[NodeId]) -> Aabb {
    RigidGroups::new(scene, nodes).bounds(scene).into_iter().fold(Aabb::EMPTY, Aabb::union)
}

/// Follows skins outwards from the selected subtrees. Sets are named by the position of a selected subtree.
struct GroupSearch<'a> {
    scene: &'a Scene,
    /// A disjoint-set forest.
    links: Vec<usize>,
    /// The set of each node that moves.
    moving: HashMap<NodeId, usize>,
    /// The same nodes in the order found, since hash order must not decide anything.
    found: Vec<NodeId>,
    /// The set of each skinned mesh that was reached.
    meshes: HashMap<NodeId, usize>,
    queue: Vec<Member>,
    /// The sets that a skinned mesh was reached from.
    holds_mesh: Vec<bool>,
    joints: Vec<NodeId>,
    outside: Vec<NodeId>,
}

impl<'a> GroupSearch<'a> {
    fn new(scene: &'a Scene, count: usize) -> Self {
        Self {
            scene,
            links: (0..count).collect(),
            moving: HashMap::new(),
            found: Vec::new(),
            meshes: HashMap::new(),
            queue: Vec::new(),
            holds_mesh: vec![false; count],
            joints: Vec::new(),
            outside: Vec::new(),
        }
    }

    fn find(&mut self, mut set: usize) -> usize {
        while self.links[set] != set {
            self.links[set] = self.links[self.links[set]];
            set = self.links[set];
        }
        set
    }

    /// The joined set is named by its first subtree that holds a skinned mesh.
    fn join(&mut self, a: usize, b: usize) {
        let mut sets = [self.find(a), self.find(b)];
        sets.sort_by_key(|&set| (!self.holds_mesh[set], set));
        self.links[sets[1]] = sets[0];
    }

    fn add_subtree(&mut self, root: NodeId, set: usize) {
        let mut stack = vec![root];
        while let Some(id) = stack.pop() {
            if let Some(&other) = self.moving.get(&id) {
                self.join(set, other);
                continue;
            }
            self.moving.insert(id, set);
            self.found.push(id);
            if self.scene.skin(id).is_some() {
                self.holds_mesh[set] = true;
                self.queue.push((id, set));
            }
            stack.extend(self.scene.children(id));
        }
    }

    /// Adds the joints of each mesh that was reached, and the meshes that share them, until nothing is new.
    fn add_skeletons(&mut self) {
        let mut seen_joints = HashSet::new();
        while let Some((mesh, set)) = self.queue.pop() {
            if let Some(other) = self.meshes.insert(mesh, set) {
                self.join(set, other);
                continue;
            }
            self.outside.push(mesh);
            for joint in self.scene.joints(mesh) {
                if !self.moving.contains_key(&joint) {
                    self.joints.push(joint);
                }
                self.add_subtree(joint, set);
                if seen_joints.insert(joint) {
                    self.queue.extend(self.scene.skinned_by(joint).map(|other| (other, set)));
                }
            }
        }
    }

    /// Adds the meshes that were not reached but have all their joints moved, as when a skeleton is selected.
    fn add_deformed_meshes(&mut self) {
        let scene = self.scene;
        let mut seen = HashSet::new();
        for mesh in std::mem::take(&mut self.found).into_iter().flat_map(|joint| scene.skinned_by(joint)) {
            if self.meshes.contains_key(&mesh) || !seen.insert(mesh) {
                continue;
            }
            let sets: Option<Vec<usize>> =
                scene.joints(mesh).iter().map(|joint| self.moving.get(joint).copied()).collect();
            let Some((&first, others)) = sets.as_deref().and_then(<[usize]>::split_first) else { continue };
            for &other in others {
                self.join(first, other);
            }
            self.meshes.insert(mesh, first);
            self.outside.push(mesh);
        }
    }

    fn finish(mut self, tops: &[NodeId]) -> RigidGroups {
        let mut heads = Vec::new();
        let mut group_of_name = HashMap::new();
        let mut group_of_set = Vec::with_capacity(tops.len());
        for set in 0..tops.len() {
            let name = self.find(set);
            let group = *group_of_name.entry(name).or_insert(heads.len());
            if group == heads.len() {
                heads.push(tops[name]);
            }
            group_of_set.push(group);
        }
        let is_root = |id: &NodeId| self.scene.parent(*id).is_none_or(|parent| !self.moving.contains_key(&parent));
        let roots = tops.iter().chain(&self.joints).copied().filter(is_root);
        let mut roots: Vec<Member> = roots.map(|id| (id, group_of_set[self.moving[&id]])).collect();
        roots.sort_by_key(|member| member.1);
        let outside = self.outside.iter().filter(|id| !self.moving.contains_key(id));
        let skinned = outside.map(|id| (*id, group_of_set[self.meshes[id]])).collect();
        RigidGroups { heads, roots, skinned }
    }
}
