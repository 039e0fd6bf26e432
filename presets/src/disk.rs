//! Bounded reads, atomic writes and the lock between processes.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::Path;
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use moondust_listen::retry_while_in_use;
use serde::{Deserialize, Serialize};

use crate::Error;

/// Waiting for ever would let one stopped process hang every other.
const LOCK_PATIENCE: Duration = Duration::from_secs(20);
const LOCK_RETRY: Duration = Duration::from_millis(1);

/// Reads a whole file, but refuses one over `limit_bytes` without reading it.
pub fn read_limited(path: &Path, limit_bytes: u64) -> Result<Vec<u8>, Error> {
    let too_large = || Error::TooLarge { file: path.display().to_string(), limit_bytes };
    let metadata = fs::metadata(path).map_err(Error::io("read", path))?;
    // Opening a pipe would block.
    if !metadata.is_file() {
        return Err(Error::io("read", path)(io::Error::other("it is not a file")));
    }
    if metadata.len() > limit_bytes {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    retry_while_in_use(|| File::open(path))
        .and_then(|file| file.take(limit_bytes.saturating_add(1)).read_to_end(&mut bytes))
        .map_err(Error::io("read", path))?;
    if bytes.len() as u64 > limit_bytes { Err(too_large()) } else { Ok(bytes) }
}

/// Writes a file so that a reader, or a restart after a crash, finds all of the old content or all of the new.
/// A symbolic link is followed and kept. A read-only file is refused. The folder must exist.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let write = || {
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        // A rename ignores the permissions of the file that it replaces, and would replace a device too.
        match fs::metadata(&target) {
            Ok(metadata) if !metadata.is_file() => return Err(io::Error::other("it is not a file")),
            Ok(metadata) if metadata.permissions().readonly() => {
                return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
            }
            _ => {}
        }
        replace(&target, bytes)
    };
    write().map_err(Error::io("write", path))
}

#[cfg(unix)]
fn replace(target: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = atomic_write_file::AtomicWriteFile::open(target)?;
    file.write_all(bytes)?;
    file.commit()
}

/// `AtomicWriteFile` tries its rename only once, and leaves its temporary file behind if that fails.
#[cfg(not(unix))]
fn replace(target: &Path, bytes: &[u8]) -> io::Result<()> {
    let target = std::path::absolute(target)?;
    let folder = target.parent().unwrap_or(&target);
    let draft = tempfile::Builder::new().prefix(".moondust-").make_in(folder, |path| File::create_new(path))?;
    let (mut file, draft) = draft.into_parts();
    file.write_all(bytes)?;
    file.sync_all()?;
    drop(file);
    rename(&draft, &target)
}

pub(crate) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    retry_while_in_use(|| fs::rename(from, to))
}

pub(crate) fn create_folder(folder: &Path) -> Result<(), Error> {
    fs::create_dir_all(folder).map_err(Error::io("create the folder", folder))
}

pub(crate) fn remove_file(path: &Path) -> Result<(), Error> {
    retry_while_in_use(|| fs::remove_file(path)).map_err(Error::io("remove", path))
}

/// The entries of a folder whose names are Unicode, in no order. A missing folder has none.
pub(crate) fn folder_entries(folder: &Path) -> Result<Vec<(String, fs::DirEntry)>, Error> {
    let entries = crate::error::optional(fs::read_dir(folder).map_err(Error::io("list", folder)))?;
    Ok(entries.into_iter().flatten().flatten().filter_map(|e| Some((e.file_name().into_string().ok()?, e))).collect())
}

/// Excludes other threads and processes until it is dropped, or its process dies.
#[derive(Debug)]
pub(crate) struct Lock(File);

impl Lock {
    pub(crate) fn take(path: &Path) -> Result<Lock, Error> {
        let opened = File::options().create(true).truncate(false).write(true).open(path);
        let file = opened.map_err(Error::io("lock", path))?;
        let started = Instant::now();
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Lock(file)),
                Err(TryLockError::Error(cause)) => return Err(Error::io("lock", path)(cause)),
                Err(TryLockError::WouldBlock) if started.elapsed() > LOCK_PATIENCE => {
                    return Err(Error::Busy(path.to_owned()));
                }
                Err(TryLockError::WouldBlock) => std::thread::sleep(LOCK_RETRY),
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing is not enough if the host has forked: the child shares the lock.
        let _ = self.0.unlock();
    }
}

/// Tells, without reading a file, that it has probably not changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct FileStamp {
    modified_ns: u64,
    bytes: u64,
}

impl FileStamp {
    pub(crate) fn of(path: &Path) -> Option<FileStamp> {
        let metadata = fs::metadata(path).ok()?;
        Some(FileStamp { modified_ns: since_1970(metadata.modified().ok()?).as_nanos() as u64, bytes: metadata.len() })
    }

    /// Whether another save would be sure to change the stamp. Some file systems keep time to 2 seconds.
    pub(crate) fn is_settled(&self) -> bool {
        (self.modified_ns / 1_000_000).abs_diff(now_ms()) > 2_000
    }
}

pub(crate) fn now_ms() -> u64 {
    since_1970(SystemTime::now()).as_millis() as u64
}

fn since_1970(time: SystemTime) -> Duration {
    time.duration_since(UNIX_EPOCH).unwrap_or_default()
}

/// A hash that is the same in every release and on every platform, as it names things on disk.
pub(crate) fn stable_hash(bytes: &[u8]) -> u64 {
    xxhash_rust::xxh64::xxh64(bytes, 0)
}
