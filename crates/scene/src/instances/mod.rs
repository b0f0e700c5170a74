//! GPU instances that the scene owns.
//!
//! They lie in immutable chunks. A change copies the list of chunks and the chunks that it touches, and shares the
//! rest, so a brush stroke and its undo step cost the same however many instances there are.

mod chunk;
mod in_scene;

use std::collections::HashSet;
use std::sync::{Arc, OnceLock};

use glam::{DAffine3, Vec3};

use self::chunk::InstanceRows;
pub use self::chunk::{Instance, InstanceChunk};
pub use self::in_scene::{InstanceEdit, MAX_INSTANCES};

/// The places where a node's mesh is drawn. A clone is cheap.
///
/// A piece of several meshes has a node for each. Their lists share the same chunks and differ only in
/// [`Instances::copy_from_mesh`].
#[derive(Clone, Debug, Default)]
pub struct Instances(Arc<InstanceList>);

#[derive(Debug, Default)]
struct InstanceList {
    /// The instances in order. No chunk is empty.
    chunks: Arc<[InstanceChunk]>,
    len: usize,
    copy_from_mesh: DAffine3,
    /// The instances of the file's node that these were taken from.
    file: Option<Arc<[DAffine3]>>,
    /// All the node-from-mesh matrices, filled only for [`crate::Scene::instances`].
    flattened: OnceLock<Vec<DAffine3>>,
}

impl Instances {
    fn new(chunks: Arc<[InstanceChunk]>, copy_from_mesh: DAffine3, file: Option<Arc<[DAffine3]>>) -> Self {
        let len = chunks.iter().map(InstanceChunk::len).sum();
        Self(Arc::new(InstanceList { chunks, len, copy_from_mesh, file, flattened: OnceLock::new() }))
    }

    fn with_chunks(&self, chunks: impl Iterator<Item = InstanceChunk>) -> Self {
        Self::new(chunks.filter(|chunk| !chunk.is_empty()).collect(), self.0.copy_from_mesh, self.0.file.clone())
    }

    /// A list whose chunks are these runs, as a document stores them. A run that is too long is split.
    pub fn from_runs(runs: &[Vec<Instance>]) -> Self {
        Self::default().with_chunks(runs.iter().flat_map(|run| owned_chunks(run)))
    }

    /// One copy at the node's origin. It draws a mesh plainly, without its source's instances, skin or clips.
    pub fn once_in_place() -> Self {
        Self::from_runs(&[vec![Instance::from_matrix(&DAffine3::IDENTITY)]])
    }

    /// Whether it is [`Instances::once_in_place`], wherever the mesh is within that copy.
    pub fn is_once_in_place(&self) -> bool {
        self.is_scattered() && self.len() == 1 && self.copy_matrix(0) == Some(DAffine3::IDENTITY)
    }

    /// All the instances of a file's node.
    pub fn in_file(matrices: &Arc<[DAffine3]>) -> Self {
        let chunk = |start: usize| {
            let indices = (start as u32..matrices.len().min(start + InstanceChunk::MAX_LEN) as u32).collect();
            InstanceChunk::new(InstanceRows::InFile { matrices: matrices.clone(), indices })
        };
        let chunks = (0..matrices.len()).step_by(InstanceChunk::MAX_LEN).map(chunk).collect();
        Self::new(chunks, DAffine3::IDENTITY, Some(matrices.clone()))
    }

    /// How many instances there are.
    pub fn len(&self) -> usize {
        self.0.len
    }

    /// Whether there are none, so that the mesh is not drawn.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The instances in order. No chunk is empty.
    pub fn chunks(&self) -> &[InstanceChunk] {
        &self.0.chunks
    }

    /// Where the mesh is within each copy of its piece.
    pub fn copy_from_mesh(&self) -> DAffine3 {
        self.0.copy_from_mesh
    }

    /// The same copies, for a mesh that lies elsewhere within them.
    pub fn with_copy_from_mesh(&self, copy_from_mesh: DAffine3) -> Self {
        Self::new(self.0.chunks.clone(), copy_from_mesh, self.0.file.clone())
    }

    /// Whether the editor made them. The others are what is left of a file's.
    pub fn is_scattered(&self) -> bool {
        self.0.file.is_none()
    }

    /// Whether both lists hold the same chunks, as the meshes of one piece do.
    pub fn shares_copies_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0.chunks, &other.0.chunks)
            || self.chunks().iter().map(InstanceChunk::id).eq(other.chunks().iter().map(InstanceChunk::id))
    }

    /// The node-from-mesh matrices, in order.
    pub fn matrices(&self) -> impl Iterator<Item = DAffine3> + '_ {
        self.chunks().iter().flat_map(InstanceChunk::matrices).map(|matrix| matrix * self.0.copy_from_mesh)
    }

    /// The node-from-copy matrix of one instance.
    pub fn copy_matrix(&self, mut index: usize) -> Option<DAffine3> {
        for chunk in self.chunks() {
            if index < chunk.len() {
                return Some(chunk.matrix(index));
            }
            index -= chunk.len();
        }
        None
    }

    /// If they are a selection from `file`: the index there of each, ascending.
    pub fn indices_in(&self, file: &Arc<[DAffine3]>) -> Option<Vec<u32>> {
        self.0.file.as_ref().filter(|own| Arc::ptr_eq(own, file) && self.0.copy_from_mesh == DAffine3::IDENTITY)?;
        let mut all = Vec::with_capacity(self.len());
        for chunk in self.chunks() {
            let InstanceRows::InFile { indices, .. } = chunk.rows() else { return None };
            all.extend_from_slice(indices);
        }
        Some(all)
    }

    /// The list with `added` at its end. More than a chunk's worth are reordered, so that each chunk is compact.
    pub fn extended(&self, mut added: Vec<Instance>) -> Self {
        let mut kept = self.chunks();
        if let Some((last, others)) = kept.split_last()
            && last.len() + added.len() <= InstanceChunk::MAX_LEN
            && let InstanceRows::Owned(instances) = last.rows()
        {
            added.splice(..0, instances.iter().copied());
            kept = others;
        }
        sort_into_chunks(&mut added);
        self.with_chunks(kept.iter().cloned().chain(owned_chunks(&added)))
    }

    /// The list without the instances that `erases` accepts, given their index and their node-from-copy matrix.
    /// Only the chunks that `may_erase` accepts are read.
    pub fn without(
        &self,
        may_erase: impl Fn(&InstanceChunk) -> bool,
        mut erases: impl FnMut(usize, &DAffine3) -> bool,
    ) -> Self {
        let mut chunks = Vec::with_capacity(self.chunks().len());
        let mut first = 0;
        for chunk in self.chunks() {
            chunks.push(match may_erase(chunk) {
                true => chunk.filtered(|index| !erases(first + index, &chunk.matrix(index))),
                false => chunk.clone(),
            });
            first += chunk.len();
        }
        self.with_chunks(chunks.into_iter())
    }

    /// The list without one instance.
    pub fn without_index(&self, erased: usize) -> Self {
        let mut chunks = self.chunks().to_vec();
        let mut first = 0;
        for chunk in &mut chunks {
            let end = first + chunk.len();
            if (first..end).contains(&erased) {
                *chunk = chunk.filtered(|index| first + index != erased);
            }
            first = end;
        }
        self.with_chunks(chunks.into_iter())
    }

    pub(crate) fn flattened(&self) -> &[DAffine3] {
        self.0.flattened.get_or_init(|| self.matrices().collect())
    }

    /// The memory that it holds and `other` does not share.
    pub(crate) fn bytes_beyond(&self, other: Option<&Self>) -> usize {
        let others = other.map_or(&[][..], Self::chunks);
        // A stroke changes only the last few chunks.
        let same = self.chunks().iter().zip(others).take_while(|(own, other)| own.id() == other.id()).count();
        let shared: HashSet<u64> = others[same..].iter().map(InstanceChunk::id).collect();
        let own = self.chunks()[same..].iter().filter(|chunk| !shared.contains(&chunk.id()));
        size_of::<InstanceList>() + size_of_val(self.chunks()) + own.map(InstanceChunk::size_in_bytes).sum::<usize>()
    }
}

impl PartialEq for Instances {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len()
            && self.copy_from_mesh() == other.copy_from_mesh()
            && self.is_scattered() == other.is_scattered()
            && (self.shares_copies_with(other) || self.matrices().eq(other.matrices()))
    }
}

fn owned_chunks(instances: &[Instance]) -> impl Iterator<Item = InstanceChunk> {
    instances.chunks(InstanceChunk::MAX_LEN).map(|run| InstanceChunk::new(InstanceRows::Owned(run.into())))
}

/// Splits at the median of the longest axis until each part is one chunk, as a k-d tree is built.
fn sort_into_chunks(instances: &mut [Instance]) {
    let chunk_count = instances.len().div_ceil(InstanceChunk::MAX_LEN);
    if chunk_count < 2 {
        return;
    }
    let grow = |(min, max): (Vec3, Vec3), one: &Instance| (min.min(one.translation), max.max(one.translation));
    let (min, max) = instances.iter().fold((Vec3::INFINITY, Vec3::NEG_INFINITY), grow);
    let axis = (max - min).max_position();
    let middle = chunk_count / 2 * InstanceChunk::MAX_LEN;
    instances.select_nth_unstable_by(middle, |a, b| a.translation[axis].total_cmp(&b.translation[axis]));
    let (low, high) = instances.split_at_mut(middle);
    sort_into_chunks(low);
    sort_into_chunks(high);
}
