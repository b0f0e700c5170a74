//! Runs a mending operation: at once, or for a long one in the window as a job of the host's.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use glam::DVec3;
use maquette_scene::MeshStep::{Simplify, SmoothNormals};
use maquette_scene::{Edit, NodeId, Scene};

use super::MendOperation;
use super::workspace::Workspace;
use crate::context::Context;
use crate::document::Document;
use crate::last_operation::complete_operation;
use crate::refusal::{Outcome, Refusal, require};
use crate::view::actions::frame_selection;
use crate::{Request, StateId};

/// Work on fewer triangles than this ends within a few frames.
const MIN_BACKGROUND_TRIANGLES: usize = 40_000;

/// A command that changes meshes, for a host to run off its UI thread. A clone is the same job.
#[derive(Clone, Debug)]
pub struct MendJob(Arc<JobData>);

#[derive(Debug)]
struct JobData {
    operation: MendOperation,
    selection: Arc<[NodeId]>,
    cursor: DVec3,
    /// The state that it was asked for in.
    state: StateId,
    /// Whether the same command has been given other values since.
    is_superseded: AtomicBool,
}

/// What a [`MendJob`] made of a scene, for [`crate::Editor::finish_mending`].
#[derive(Debug)]
pub struct MendResult {
    job: MendJob,
    edits: Vec<Edit>,
    /// The scene's id limit before and after.
    id_limits: [usize; 2],
    selection: Arc<[NodeId]>,
    notices: Vec<String>,
    summary: Vec<(&'static str, String)>,
}

/// What a document remembers of mending.
#[derive(Debug, Default)]
pub(crate) struct MendState {
    /// The job that the host was last asked for.
    requested: Option<MendJob>,
    /// The label of the last operation.
    label: &'static str,
    /// What the adjust panel says about the last result.
    pub(crate) summary: Vec<(&'static str, String)>,
}

impl PartialEq for MendJob {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl MendJob {
    /// The name of its undo step.
    pub fn label(&self) -> &'static str {
        self.0.operation.label()
    }

    /// Does the work on a copy of `scene`. `progress` takes the share that is done, and says whether to go on.
    pub fn run(&self, scene: &Scene, progress: &dyn Fn(f32) -> bool) -> Result<MendResult, Refusal> {
        let mut document = Document::new(scene.clone());
        let _playing = document.scene.suspend_pose();
        document.cursor = self.0.cursor;
        require(self.0.selection.iter().all(|&id| scene.contains(id)), "its nodes were deleted meanwhile")?;
        document.selection.set(&self.0.selection);
        let should_continue = |share| !self.is_superseded() && progress(share);
        let outcome = document.plan(|document| {
            let mut workspace = Workspace::new(document, &should_continue);
            workspace.report_progress(0, 1)?;
            self.0.operation.run(&mut workspace)?;
            let reports = workspace.take_reports();
            workspace.document.notices.extend(reports);
            Ok(workspace.summary)
        });
        let (summary, edits) = if self.is_superseded() { Default::default() } else { outcome? };
        Ok(MendResult {
            job: self.clone(),
            edits,
            id_limits: [scene.id_limit(), document.scene.id_limit()],
            selection: document.selection.snapshot(),
            notices: document.notices,
            summary,
        })
    }

    fn is_superseded(&self) -> bool {
        self.0.is_superseded.load(Ordering::Relaxed)
    }

    fn is_long(&self, scene: &Scene) -> bool {
        let JobData { operation, selection, .. } = &*self.0;
        let tops = match operation {
            MendOperation::Detach(chosen) => chosen.iter().map(|chosen| chosen.node).collect(),
            _ if selection.is_empty() => scene.roots().collect(),
            _ => scene.topmost(selection),
        };
        let meshes = tops.into_iter().flat_map(|top| scene.subtree(top)).filter_map(|id| scene.mesh(id));
        let indices = meshes.flat_map(|mesh| &mesh.primitives).map(|primitive| primitive.geometry.indices.len());
        operation.reads_vertices() && indices.sum::<usize>() / 3 >= MIN_BACKGROUND_TRIANGLES
    }
}

/// Does `operation` to the selection as one undo step.
pub(crate) fn mend(context: &mut Context, operation: MendOperation) -> Outcome {
    let document = &mut context.document;
    if !document.selection.is_empty() && !matches!(operation, MendOperation::Detach(_)) {
        document.require_movable()?;
    }
    let job = MendJob(Arc::new(JobData {
        operation,
        selection: document.selection.snapshot(),
        cursor: document.cursor,
        state: document.state(),
        is_superseded: AtomicBool::new(false),
    }));
    // Dragging a value in the adjust panel asks for many results, of which only the last is wanted.
    let is_replaced = |old: &MendJob| {
        let is_adjustable = matches!(
            job.0.operation,
            MendOperation::Step(_, Simplify(_) | SmoothNormals(_)) | MendOperation::CleanUp(_)
        );
        is_adjustable && old.label() == job.label() && old.0.selection == job.0.selection
    };
    if document.mending.requested.as_ref().is_some_and(is_replaced) {
        abandon(document);
    }
    let is_repeated = std::mem::replace(&mut document.mending.label, job.label()) == job.label();
    if context.session.is_interactive && job.is_long(&document.scene) {
        // The rows of the last result stay while it is adjusted, so that the panel keeps its size.
        document.mending.summary.retain(|_| is_repeated);
        document.mending.summary.iter_mut().for_each(|line| line.1 = "…".to_owned());
        document.mending.requested = Some(job.clone());
        return context.request(Request::Mend(job));
    }
    let result = job.run(&document.scene, &|_| true)?;
    apply(context, result)
}

/// Makes the job that was last asked for come to nothing.
pub(crate) fn abandon(document: &mut Document) {
    if let Some(job) = document.mending.requested.take() {
        job.0.is_superseded.store(true, Ordering::Relaxed);
    }
}

/// Implements [`crate::Editor::finish_mending`].
pub(crate) fn finish(context: &mut Context, result: MendResult) -> Outcome {
    if result.job.is_superseded() {
        return Ok(());
    }
    // A gesture that was cancelled meanwhile has taken the ids of the new nodes.
    if context.document.scene.id_limit() != result.id_limits[0] {
        return context.request(Request::Mend(result.job));
    }
    context.document.mending.requested.take_if(|job| *job == result.job);
    complete_operation(context, result.job.0.state, |context| apply(context, result))
}

fn apply(context: &mut Context, result: MendResult) -> Outcome {
    let MendResult { job, edits, id_limits, selection, notices, summary } = result;
    let document = &mut context.document;
    while document.scene.id_limit() < id_limits[1] {
        document.scene.reserve_id();
    }
    let is_selection_kept = document.selection.nodes() == &*job.0.selection;
    document.transact(job.label(), |document| {
        document.stage(edits)?;
        if is_selection_kept {
            document.selection.set(&selection);
        }
        Ok(())
    })?;
    document.notices.extend(notices);
    document.mending.summary = summary;
    // The model may be a thousand times smaller now.
    let is_resized = matches!(job.0.operation, MendOperation::CleanUp(_)) && context.looking_through().is_none();
    if is_resized { frame_selection(context) } else { Ok(()) }
}
