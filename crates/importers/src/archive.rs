//! Reads the entries of a ZIP archive in memory, and those of archives inside it.

use std::io::{Cursor, Read};
use std::sync::atomic::{AtomicU64, Ordering};

use bytes::Bytes;
use zip::ZipArchive;

use crate::ImportLimits;
use crate::error::{Result, invalid, over_budget, refused};

/// Turns the bytes of an entry's name into text. Archives seldom say which encoding they use.
type NameDecoder = fn(&[u8]) -> String;

/// The files of a ZIP archive. An entry is unpacked only when it is read.
pub struct Archive {
    zips: Vec<ZipArchive<Cursor<Bytes>>>,
    entries: Vec<ArchiveEntry>,
    limits: ImportLimits,
    unpacked_bytes: AtomicU64,
    decode_name: NameDecoder,
}

struct ArchiveEntry {
    path: String,
    zip: usize,
    index: usize,
}

impl Archive {
    /// Whether a file that starts with `head` is a ZIP archive.
    pub fn is_archive(head: &[u8]) -> bool {
        matches!(head, [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..])
    }

    /// Lists the archive's files, without folders, links and the resource forks of macOS.
    pub fn new(bytes: Vec<u8>, limits: ImportLimits, decode_name: NameDecoder) -> Result<Self> {
        let unpacked_bytes = AtomicU64::new(0);
        let mut archive = Self { zips: Vec::new(), entries: Vec::new(), limits, unpacked_bytes, decode_name };
        archive.list(bytes, "")?;
        Ok(archive)
    }

    /// Each entry's path, with forward slashes. An entry is known by its position here.
    pub fn paths(&self) -> impl ExactSizeIterator<Item = &str> {
        self.entries.iter().map(|entry| entry.path.as_str())
    }

    /// The path of one entry.
    pub fn path(&self, entry: usize) -> &str {
        &self.entries[entry].path
    }

    /// Appends the files of an entry that is an archive itself, as if it were a folder.
    pub fn open_nested(&mut self, entry: usize) -> Result<()> {
        let path = self.path(entry).to_owned();
        let bytes = self.read(entry)?;
        self.list(bytes, &format!("{path}/")).map_err(|cause| invalid(path, cause))
    }

    /// Unpacks an entry, unless its stated size passes a limit.
    pub fn read(&self, entry: usize) -> Result<Vec<u8>> {
        let ArchiveEntry { path, zip, index } = &self.entries[entry];
        let mut zip = self.zips[*zip].clone();
        let raw = zip.by_index_raw(*index).map_err(|cause| invalid(path, cause))?;
        if raw.encrypted() {
            return Err(invalid(path, "it is protected by a password; unpack the archive first"));
        }
        let size = raw.size();
        drop(raw);
        if size > self.limits.max_file_bytes {
            let cause = format!("it unpacks to more than the limit of {} GiB", self.limits.max_file_bytes >> 30);
            return Err(invalid(path, cause));
        }
        let add = |total: u64| Some(total + size).filter(|&total| total <= self.limits.max_decoded_bytes);
        if self.unpacked_bytes.fetch_update(Ordering::Relaxed, Ordering::Relaxed, add).is_err() {
            return Err(invalid(path, over_budget(self.limits.max_decoded_bytes)));
        }
        let file = zip.by_index(*index).map_err(|cause| invalid(path, format!("{cause}; unpack the archive first")))?;
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(size as usize).map_err(|_| invalid(path, "there is not enough memory to unpack it"))?;
        // One byte more than stated is asked for, so that the checksum is reached and a false size is noticed.
        let read = file.take(size + 1).read_to_end(&mut bytes);
        read.map_err(|cause| invalid(path, format!("it is damaged ({cause})")))?;
        if bytes.len() as u64 != size {
            return Err(invalid(path, "it is damaged: it does not unpack to its stated size"));
        }
        Ok(bytes)
    }

    fn list(&mut self, bytes: Vec<u8>, prefix: &str) -> Result<()> {
        let damaged = |cause| refused(format!("the ZIP archive is damaged or truncated ({cause})"));
        let mut zip = ZipArchive::new(Cursor::new(Bytes::from(bytes))).map_err(damaged)?;
        for index in 0..zip.len() {
            let file = zip.by_index_raw(index).map_err(damaged)?;
            let name = (self.decode_name)(file.name_raw()).replace('\\', "/");
            let parts: Vec<&str> = name.split('/').filter(|part| !matches!(*part, "" | "." | "..")).collect();
            let is_fork = parts.iter().any(|part| *part == "__MACOSX" || part.starts_with("._"));
            if file.is_file() && !is_fork {
                let path = format!("{prefix}{}", parts.join("/"));
                self.entries.push(ArchiveEntry { path, zip: self.zips.len(), index });
            }
        }
        self.zips.push(zip);
        Ok(())
    }
}
