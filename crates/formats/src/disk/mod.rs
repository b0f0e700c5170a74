//! Reading only regular files, and writing so that a failure leaves the old file whole.

mod file_set;
mod lock;
mod staged;

use std::fs::{self, File, Metadata};
use std::io::Read;
use std::path::Path;
use std::time::SystemTime;

pub use self::file_set::FileSet;
pub(crate) use self::lock::{WriteLock, remove_stale_files};
pub(crate) use self::staged::Staged;
use crate::error::{Fallible, InFile, refused};
use crate::{Error, ErrorKind, OpenOptions, limits};

/// How much of a file tells its kind.
pub(crate) const HEAD_BYTES: usize = 4 << 10;

/// Tells whether a file has changed, without reading it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    modified: Option<SystemTime>,
    length: u64,
}

impl Stamp {
    /// Stands for content that was never in a file.
    pub(crate) const IN_MEMORY: Self = Self { modified: None, length: 0 };

    /// The file's present stamp, or `None` if there is no such file.
    pub fn of(path: &Path) -> Option<Self> {
        fs::metadata(path).ok().as_ref().map(Self::new)
    }

    fn new(metadata: &Metadata) -> Self {
        Self { modified: metadata.modified().ok(), length: metadata.len() }
    }
}

/// When a write may replace the file that is there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Overwrite {
    /// The file is replaced whatever it holds.
    #[default]
    Always,
    /// The file is replaced only while it has this stamp, and with `None` never. One that has gone is written again.
    IfUnchanged(Option<Stamp>),
}

impl Overwrite {
    /// Fails with [`ErrorKind::ChangedOnDisk`] if the file at `path` may not be replaced.
    pub(crate) fn check(self, path: &Path) -> Result<(), Error> {
        match self {
            Self::IfUnchanged(known) if Stamp::of(path).is_some_and(|now| Some(now) != known) => {
                Err(ErrorKind::ChangedOnDisk).in_file(path)
            }
            _ => Ok(()),
        }
    }
}

/// Opens a regular file within the size limit. The kind is checked first, since opening a pipe would block.
pub(crate) fn open_regular(path: &Path) -> Fallible<(File, Stamp)> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(refused(if metadata.is_dir() { "it is a folder" } else { "it is not a regular file" }));
    }
    if metadata.len() > limits::MAX_FILE_BYTES {
        return Err(refused(format!("it is larger than the limit of {} GiB", limits::MAX_FILE_BYTES >> 30)));
    }
    Ok((File::open(path)?, Stamp::new(&metadata)))
}

/// Reads a file whose first bytes pass `accept`, so that the wrong kind of file is turned down before it is loaded.
pub(crate) fn read(
    path: &Path,
    options: &OpenOptions<'_>,
    accept: impl FnOnce(&[u8]) -> Fallible<()>,
) -> Fallible<(Vec<u8>, Stamp)> {
    const STEP: u64 = 32 << 20;
    let (file, stamp) = open_regular(path)?;
    let mut file = file.take(stamp.length);
    let mut bytes = Vec::new();
    file.by_ref().take(HEAD_BYTES as u64).read_to_end(&mut bytes)?;
    if bytes.starts_with(b"version https://git-lfs.") {
        return Err(refused("it is a Git LFS pointer, not the file itself; run `git lfs pull`"));
    }
    accept(&bytes)?;
    bytes.try_reserve_exact(file.limit() as usize).map_err(|_| refused("there is not enough memory to read it"))?;
    while file.by_ref().take(STEP).read_to_end(&mut bytes)? > 0 {
        options.report_progress(bytes.len() as f32 / stamp.length as f32)?;
    }
    Ok((bytes, stamp))
}

/// Whether the file at `path` holds exactly `parts`, end to end.
pub(crate) fn holds(path: &Path, parts: &[impl AsRef<[u8]>]) -> bool {
    let Ok((mut file, stamp)) = open_regular(path) else { return false };
    let mut block = vec![0; 1 << 16];
    stamp.length == parts.iter().map(|part| part.as_ref().len() as u64).sum::<u64>()
        && parts.iter().flat_map(|part| part.as_ref().chunks(1 << 16)).all(|expected| {
            let block = &mut block[..expected.len()];
            file.read_exact(block).is_ok() && block == expected
        })
}

/// The hash of a regular file's content.
pub(crate) fn hash_file(path: &Path) -> Option<blake3::Hash> {
    Some(blake3::Hasher::new().update_reader(open_regular(path).ok()?.0).ok()?.finalize())
}

/// The hash that [`hash_file`] gives for a file that holds `parts`.
pub(crate) fn hash_parts(parts: &[impl AsRef<[u8]>]) -> blake3::Hash {
    let mut hasher = blake3::Hasher::new();
    for part in parts {
        hasher.update(part.as_ref());
    }
    hasher.finalize()
}

/// Writes to a temporary file in the same folder, syncs it, then renames it over `path`.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<Stamp, Error> {
    let _lock = WriteLock::acquire([path])?;
    Staged::new(path, &[bytes]).and_then(Staged::commit).in_file(path)
}
