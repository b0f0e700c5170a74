//! What was odd about a file that opened anyway, and what can be done about it.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use crate::document::Subject;
use crate::gltf::FixCategory;

/// How much a problem matters, least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// Nothing looks wrong and nothing is lost.
    Info,
    /// Something may look wrong, here or in other tools.
    Warning,
    /// Part of the scene is absent.
    Error,
}

impl Severity {
    /// The name in lower case, as the command line prints it.
    pub fn name(self) -> &'static str {
        ["info", "warning", "error"][self as usize]
    }
}

/// What sort of oddity a problem is, gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum ProblemKind {
    /// A glTF file that a document refers to cannot be read.
    MissingAsset,
    /// An edit whose node, material or image is no longer in its source.
    Orphan,
    /// An image that is absent or cannot be decoded.
    MissingImage,
    /// A required extension that is not understood.
    RequiredExtension,
    /// A value that glTF does not allow.
    Value,
    /// Parents and children that disagree.
    Hierarchy,
    /// A side file that was found under another spelling.
    Path,
    /// A fault of syntax or container, which export repairs.
    Syntax,
    /// Something that is kept on export but not shown.
    NotShown,
    /// A feature of a later version of glTF, which is kept but not shown.
    NewerVersion,
    /// Something of an FBX, OBJ, STL, PLY or ZIP file that could not be carried over.
    NotImported,
}

/// One oddity of a file. It prints as its place and message.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Problem {
    /// How much it matters, which follows from `kind`.
    pub severity: Severity,
    /// What sort it is.
    pub kind: ProblemKind,
    /// The document, model or image that has it.
    pub file: PathBuf,
    /// A JSON path, a byte offset or a document's record; empty for the file as a whole.
    pub place: String,
    /// What is odd, in words for the artist.
    pub message: String,
    /// Ways to deal with it, for [`crate::apply_fix`].
    pub fixes: Vec<Fix>,
}

impl Problem {
    pub(crate) fn new(kind: ProblemKind, file: &Path, place: impl fmt::Display, message: impl fmt::Display) -> Self {
        let severity = match kind {
            ProblemKind::MissingAsset => Severity::Error,
            ProblemKind::Path | ProblemKind::Syntax | ProblemKind::NotShown => Severity::Info,
            _ => Severity::Warning,
        };
        let place = place.to_string();
        let message = message.to_string();
        Self { severity, kind, file: file.to_owned(), place, message, fixes: Vec::new() }
    }

    pub(crate) fn with(mut self, action: FixAction) -> Self {
        self.fixes.push(Fix(action));
        self
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.place.is_empty() {
            write!(formatter, "{}: ", self.place)?;
        }
        formatter.write_str(&self.message)
    }
}

/// A way to deal with a problem.
#[derive(Clone, Debug, PartialEq)]
pub struct Fix(pub(crate) FixAction);

/// The change that a [`Fix`] makes to the document.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum FixAction {
    Correct {
        asset: PathBuf,
        category: FixCategory,
    },
    RelinkImage {
        asset: PathBuf,
        uri: String,
    },
    /// An image that the artist gave a material.
    RelinkTexture {
        image: PathBuf,
    },
    RelinkAsset {
        asset: PathBuf,
    },
    RelinkOrphan {
        asset: String,
        subject: Subject,
        binding: String,
    },
    DiscardOrphan {
        asset: String,
        subject: Subject,
        binding: String,
    },
}

/// What the artist must choose before a fix can be applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Needs {
    /// It can be applied at once.
    Nothing,
    /// An image, as [`crate::Choice::File`].
    ImageFile,
    /// A model, as [`crate::Choice::File`].
    ModelFile,
    /// A node of the same model, as [`crate::Choice::Node`].
    Node,
    /// A material of the same model, as [`crate::Choice::Material`].
    Material,
}

impl Fix {
    /// The text of its button.
    pub fn label(&self) -> &'static str {
        match &self.0 {
            FixAction::Correct { category: FixCategory::Transforms, .. } => "Normalise",
            FixAction::Correct { category: FixCategory::Bounds, .. } => "Correct bounds",
            FixAction::Correct { category: FixCategory::ImageTypes, .. } => "Correct label",
            FixAction::Correct { category: FixCategory::References, .. } => "Remove references",
            FixAction::RelinkImage { .. } | FixAction::RelinkTexture { .. } | FixAction::RelinkAsset { .. } => {
                "Relink…"
            }
            FixAction::RelinkOrphan { .. } => "Relink to selection",
            FixAction::DiscardOrphan { .. } => "Discard",
        }
    }

    /// What to ask the artist for.
    pub fn needs(&self) -> Needs {
        match &self.0 {
            FixAction::Correct { .. } | FixAction::DiscardOrphan { .. } => Needs::Nothing,
            FixAction::RelinkImage { .. } | FixAction::RelinkTexture { .. } => Needs::ImageFile,
            FixAction::RelinkAsset { .. } => Needs::ModelFile,
            FixAction::RelinkOrphan { subject: Subject::Material, .. } => Needs::Material,
            FixAction::RelinkOrphan { .. } => Needs::Node,
        }
    }
}

/// Collects one file's problems from any thread.
pub(crate) struct ProblemSink {
    file: PathBuf,
    problems: Mutex<Vec<Problem>>,
}

impl ProblemSink {
    /// A fault found in more places than this is listed once, with a count.
    const MAX_REPEATS: usize = 5;

    pub(crate) fn new(file: &Path) -> Self {
        Self { file: file.to_owned(), problems: Mutex::default() }
    }

    pub(crate) fn note(&self, kind: ProblemKind, place: impl fmt::Display, message: impl fmt::Display) {
        self.add(Problem::new(kind, &self.file, place, message));
    }

    pub(crate) fn add(&self, problem: Problem) {
        self.problems.lock().unwrap_or_else(PoisonError::into_inner).push(problem);
    }

    /// The problems, gravest first, in an order that does not depend on threads.
    pub(crate) fn into_problems(self) -> Vec<Problem> {
        let mut all = self.problems.into_inner().unwrap_or_else(PoisonError::into_inner);
        fn rank(problem: &Problem) -> impl Ord {
            (problem.kind, &problem.message, problem.place.len(), &problem.place)
        }
        all.sort_by(|a, b| rank(a).cmp(&rank(b)));
        all.dedup();
        let mut listed = Vec::new();
        for alike in all.chunk_by(|a, b| (a.kind, &a.message, &a.fixes) == (b.kind, &b.message, &b.fixes)) {
            if alike.len() > Self::MAX_REPEATS {
                let message = format!("{} (also in {} other places)", alike[0].message, alike.len() - 1);
                listed.push(Problem { message, ..alike[0].clone() });
            } else {
                listed.extend_from_slice(alike);
            }
        }
        listed
    }
}
