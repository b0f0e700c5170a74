//! Recipes: how a mended mesh is made from the meshes of files. A document stores these and never vertices, so it
//! stays small and follows a source that is exported again.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use glam::{DAffine3, Vec3};

use crate::{AssetId, Shape};

/// How deep recipes may nest. Only separating and joining add a level.
pub const MAX_RECIPE_DEPTH: usize = 200;

/// A mesh to start from, and the steps that change it.
#[derive(Clone, Debug)]
pub struct MeshRecipe {
    input: MeshInput,
    steps: Vec<MeshStep>,
    depth: usize,
}

/// What a recipe starts from.
#[derive(Clone, Debug)]
pub enum MeshInput {
    /// No mesh at all.
    Empty,
    /// The mesh that a file gives one of its nodes.
    Source {
        /// The file.
        asset: AssetId,
        /// An index into its nodes.
        node: u32,
    },
    /// A node that its file no longer has, as the document names it. It is empty until the node comes back.
    Missing(Arc<str>),
    /// A built-in mesh.
    Shape(Shape),
    /// The result of a recipe that others may start from too.
    Recipe(Arc<MeshRecipe>),
    /// Several meshes as one, with a primitive for each material.
    Join(Arc<[JoinedMesh]>),
}

/// One of the meshes of a join.
#[derive(Clone, Debug)]
pub struct JoinedMesh {
    /// The mesh.
    pub recipe: Arc<MeshRecipe>,
    /// The matrix from its space to that of the result.
    pub matrix: DAffine3,
    /// Each primitive that was assigned a material, with the primitive that it is merged into, as a position in the
    /// join and an index. That may be itself. The others are merged by their file's materials.
    pub merged_into: Vec<(u32, [u32; 2])>,
}

/// One change to a mesh. All but `Keep` and `Remove` leave the primitives in their places.
#[derive(Clone, Debug, PartialEq)]
pub enum MeshStep {
    /// Transforms the vertices. A mirror turns the triangles over, so that they face as before.
    Transform(DAffine3),
    /// Keeps about this share of the triangles.
    Simplify(f64),
    /// New normals, smooth across the edges that bend by no more than this many radians. Zero is flat.
    SmoothNormals(f64),
    /// Turns every triangle over.
    FlipNormals,
    /// Turns over the triangles that face inwards.
    OutwardNormals,
    /// Keeps only these parts.
    Keep(MeshParts),
    /// Keeps all but these parts, and so also whatever a later version of the source adds.
    Remove(MeshParts),
}

/// Some of a mesh.
#[derive(Clone, Debug, PartialEq)]
pub enum MeshParts {
    /// Connected pieces.
    Pieces(Arc<[PieceKey]>),
    /// The primitives whose file gives them a material with one of these names.
    Materials(Vec<Arc<str>>),
    /// Primitives by index.
    Primitives(Vec<u32>),
}

/// What a connected piece is known by, also in a later version of its mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PieceKey {
    /// A hash of its distinct positions, in any order.
    pub content: u64,
    /// How many triangles, lines and points it has.
    pub elements: u32,
    /// The least corner of its box.
    pub min: Vec3,
    /// The greatest corner of its box.
    pub max: Vec3,
}

impl MeshRecipe {
    /// Applies `steps` to `input`, in order.
    pub fn new(input: MeshInput, steps: Vec<MeshStep>) -> Arc<Self> {
        let depth = input.recipes().map(|recipe| recipe.depth + 1).max().unwrap_or(0);
        Arc::new(Self { input, steps, depth })
    }

    /// What it starts from.
    pub fn input(&self) -> &MeshInput {
        &self.input
    }

    /// What it does to the input.
    pub fn steps(&self) -> &[MeshStep] {
        &self.steps
    }

    /// How many levels of recipes lie below it.
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// This recipe with more steps.
    pub fn then(&self, steps: impl IntoIterator<Item = MeshStep>) -> Arc<Self> {
        Self::new(self.input.clone(), self.steps.iter().cloned().chain(steps).collect())
    }

    /// The result of this recipe as the input of others, which then do not each repeat its steps.
    pub fn as_input(self: &Arc<Self>) -> MeshInput {
        let is_plain = self.steps.is_empty() && !matches!(self.input, MeshInput::Join(_));
        if is_plain { self.input.clone() } else { MeshInput::Recipe(self.clone()) }
    }

    /// `roots` and all the recipes that they start from, each once.
    pub fn reachable<'a>(roots: impl IntoIterator<Item = &'a Arc<Self>>) -> impl Iterator<Item = &'a Arc<Self>> {
        let mut stack: Vec<&Arc<Self>> = roots.into_iter().collect();
        let mut seen = HashSet::new();
        std::iter::from_fn(move || {
            let recipe = std::iter::from_fn(|| stack.pop()).find(|recipe| seen.insert(Arc::as_ptr(recipe)))?;
            stack.extend(recipe.input.recipes());
            Some(recipe)
        })
    }

    /// The files that these recipes draw on.
    pub fn assets<'a>(recipes: impl IntoIterator<Item = &'a Arc<Self>>) -> BTreeSet<AssetId> {
        let asset = |recipe: &Arc<Self>| match recipe.input {
            MeshInput::Source { asset, .. } => Some(asset),
            _ => None,
        };
        Self::reachable(recipes).filter_map(asset).collect()
    }

    /// The recipe for a scene where assets have other ids. `done` keeps shared inputs shared.
    pub(crate) fn with_assets(
        self: &Arc<Self>,
        new_id: &dyn Fn(AssetId) -> AssetId,
        done: &mut HashMap<*const Self, Arc<Self>>,
    ) -> Arc<Self> {
        if let Some(known) = done.get(&Arc::as_ptr(self)) {
            return known.clone();
        }
        let input = match &self.input {
            MeshInput::Source { asset, node } => MeshInput::Source { asset: new_id(*asset), node: *node },
            MeshInput::Recipe(recipe) => MeshInput::Recipe(recipe.with_assets(new_id, done)),
            MeshInput::Join(meshes) => {
                let moved =
                    |mesh: &JoinedMesh| JoinedMesh { recipe: mesh.recipe.with_assets(new_id, done), ..mesh.clone() };
                MeshInput::Join(meshes.iter().map(moved).collect())
            }
            other => other.clone(),
        };
        let recipe = Self::new(input, self.steps.clone());
        done.insert(Arc::as_ptr(self), recipe.clone());
        recipe
    }
}

impl MeshInput {
    fn recipes(&self) -> impl Iterator<Item = &Arc<MeshRecipe>> {
        let (single, joined) = match self {
            Self::Recipe(recipe) => (Some(recipe), &[][..]),
            Self::Join(meshes) => (None, &meshes[..]),
            _ => (None, &[][..]),
        };
        single.into_iter().chain(joined.iter().map(|mesh| &mesh.recipe))
    }
}
