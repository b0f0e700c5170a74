//! Checks the glTF files that tests export with two readers that are not Maquette's own: the Khronos validator and the
//! `gltf` crate. Only tests depend on this crate. `scripts/test` installs Node.js and the validator.

#![warn(missing_docs)]

mod khronos;
mod read_back;

use std::path::Path;

use serde::Deserialize;

/// An error or a warning about a file.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Issue {
    /// The validator's code, such as `UNRESOLVED_REFERENCE`, or `GLTF_CRATE` if that crate refuses the file.
    pub code: String,
    /// Where in the file, and what is wrong.
    pub message: String,
    /// Whether it is an error rather than a warning.
    pub is_error: bool,
}

/// Returns the file's errors and warnings.
pub fn issues(path: &Path) -> Vec<Issue> {
    let mut issues = khronos::validate(path);
    // The `gltf` crate panics on some invalid files.
    if !issues.iter().any(|issue| issue.is_error)
        && let Err(error) = read_back::read(path)
    {
        issues.push(Issue { code: "GLTF_CRATE".to_owned(), message: error.to_string(), is_error: true });
    }
    issues
}

/// Returns the file's errors.
pub fn errors(path: &Path) -> Vec<Issue> {
    issues(path).into_iter().filter(|issue| issue.is_error).collect()
}

/// Panics if the file has an error.
#[track_caller]
pub fn assert_valid(path: &Path) {
    assert_no_new_errors(path, &[]);
}

/// Panics if an exported file has a kind of error that is not among `inherited`, the errors of its sources.
#[track_caller]
pub fn assert_no_new_errors(path: &Path, inherited: &[Issue]) {
    let mut added = errors(path);
    added.retain(|error| !inherited.iter().any(|old| old.code == error.code));
    assert!(added.is_empty(), "{} is not valid glTF: {added:#?}", path.display());
}

/// Panics unless Google's decoder reads every Draco stream of a GLB file.
#[track_caller]
pub fn assert_draco_decodes(path: &Path) {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/decode-draco.js");
    let output = std::process::Command::new("node").arg(script).arg(path).output().expect("Node.js is installed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
