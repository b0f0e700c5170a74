//! Reading only regular files, and writing so that a failure leaves the old file whole.

use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;
use std::time::SystemTime;

use atomic_write_file::AtomicWriteFile;

use crate::error::{Fallible, InFile, refused};
use crate::{Error, OpenOptions, limits};

/// Tells whether a file has changed, without reading it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    modified: Option<SystemTime>,
    length: u64,
}

impl Stamp {
    /// `None` when there is no such file.
    pub fn of(path: &Path) -> Option<Self> {
        fs::metadata(path).ok().as_ref().map(Self::new)
    }

    fn new(metadata: &Metadata) -> Self {
        Self { modified: metadata.modified().ok(), length: metadata.len() }
    }
}

/// Opens a regular file within the size limit. The kind is checked first, since opening a pipe would block.
fn open_regular(path: &Path) -> Fallible<(File, Stamp)> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(refused(if metadata.is_dir() { "it is a folder" } else { "it is not a regular file" }));
    }
    if metadata.len() > limits::FILE_BYTES {
        return Err(refused(format!("it is larger than the limit of {} GiB", limits::FILE_BYTES >> 30)));
    }
    Ok((File::open(path)?, Stamp::new(&metadata)))
}

/// Reads a file whose first bytes pass `accept`, so that the wrong kind of file is turned down before it is loaded.
pub(crate) fn read(
    path: &Path,
    options: &OpenOptions<'_>,
    accept: impl FnOnce(&[u8]) -> Fallible<()>,
) -> Fallible<(Vec<u8>, Stamp)> {
    const HEAD: u64 = 4 << 10;
    const STEP: u64 = 32 << 20;
    let (file, stamp) = open_regular(path)?;
    let mut file = file.take(stamp.length);
    let mut bytes = Vec::new();
    file.by_ref().take(HEAD).read_to_end(&mut bytes)?;
    if bytes.starts_with(b"version https://git-lfs.") {
        return Err(refused("it is a Git LFS pointer, not the file itself; run `git lfs pull`"));
    }
    accept(&bytes)?;
    bytes.try_reserve_exact(file.limit() as usize).map_err(|_| refused("there is not enough memory to read it"))?;
    while file.by_ref().take(STEP).read_to_end(&mut bytes)? > 0 {
        options.reach(bytes.len() as f32 / stamp.length as f32)?;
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

/// A synced temporary file beside its target. Dropping it leaves no trace.
pub(crate) struct Staged {
    file: AtomicWriteFile,
    pub(crate) stamp: Stamp,
}

impl Staged {
    pub(crate) fn new(path: &Path, parts: &[impl AsRef<[u8]>]) -> Fallible<Self> {
        // Renaming over a link would replace the link instead of the file it names.
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        match fs::metadata(&target) {
            Ok(old) if !old.is_file() => return Err(refused("it is not a regular file")),
            Ok(old) if old.permissions().readonly() => return Err(refused("it is read-only")),
            _ => {}
        }
        let mut writer = BufWriter::new(AtomicWriteFile::open(&target)?);
        parts.iter().try_for_each(|part| writer.write_all(part.as_ref()))?;
        let file = writer.into_inner().map_err(io::IntoInnerError::into_error)?;
        file.sync_all()?;
        Ok(Self { stamp: Stamp::new(&file.metadata()?), file })
    }

    pub(crate) fn commit(self) -> Fallible<Stamp> {
        self.file.commit()?;
        Ok(self.stamp)
    }
}

/// Writes to a temporary file in the same folder, syncs it, then renames it over `path`.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<Stamp, Error> {
    Staged::new(path, &[bytes]).and_then(Staged::commit).in_file(path)
}
