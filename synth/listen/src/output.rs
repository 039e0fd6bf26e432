//! Output files that appear whole or not at all.
//!
//! They can always be made again, so unlike presets they are not forced to the disk.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::Error;

/// The temporary files of all outputs that are being written.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// For a process that is about to end without unwinding, as on Ctrl-C: removes what has been written of unfinished
/// outputs. Any thread that then starts or finishes one waits for ever.
pub fn discard_unfinished_files() {
    let drafts = drafts();
    drafts.iter().for_each(|draft| _ = fs::remove_file(draft));
    std::mem::forget(drafts);
}

/// Runs a file operation, and on Windows tries it again for a moment while it is refused. There a file cannot be
/// replaced, moved or removed while a DAW, a virus scanner or a backup is reading it.
pub fn retry_while_in_use<T>(mut operation: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    const PATIENCE: Duration = Duration::from_secs(3);
    const PAUSE: Duration = Duration::from_millis(2);
    /// Access denied, a sharing violation and a lock violation.
    const IN_USE: [i32; 3] = [5, 32, 33];
    let started = Instant::now();
    loop {
        match operation() {
            Err(error)
                if cfg!(windows)
                    && error.raw_os_error().is_some_and(|code| IN_USE.contains(&code))
                    && started.elapsed() < PATIENCE =>
            {
                std::thread::sleep(PAUSE)
            }
            outcome => return outcome,
        }
    }
}

/// A temporary file that is listed in [`DRAFTS`] for as long as it exists.
struct Draft(PathBuf);

impl Draft {
    fn create_in(folder: &Path) -> io::Result<(File, Self)> {
        let mut drafts = drafts();
        let (file, path) =
            tempfile::Builder::new().prefix(".moondust-").make_in(folder, |it| File::create_new(it))?.keep()?;
        drafts.push(path.clone());
        Ok((file, Self(path)))
    }

    fn rename_to(&self, path: &Path) -> io::Result<()> {
        let _drafts = drafts();
        retry_while_in_use(|| fs::rename(&self.0, path))
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let mut drafts = drafts();
        _ = fs::remove_file(&self.0);
        drafts.retain(|draft| *draft != self.0);
    }
}

/// A file that takes its name on `finish`. Dropped before that, it leaves the old file as it was.
pub(crate) struct OutputFile {
    file: File,
    path: PathBuf,
    /// Absent for a device or a pipe, which must be written to and not replaced.
    draft: Option<Draft>,
}

impl OutputFile {
    pub fn create(path: &Path) -> Result<Self, Error> {
        Self::open(path).map_err(|reason| Error::Write { path: path.into(), reason })
    }

    fn open(path: &Path) -> io::Result<Self> {
        let path = match fs::metadata(path) {
            // Through a link, it is the file behind it that gets replaced.
            Ok(found) if found.is_file() => fs::canonicalize(path)?,
            Ok(_) => return Ok(Self { file: File::create(path)?, path: path.into(), draft: None }),
            Err(_) => path.into(),
        };
        let folder = path.parent().unwrap_or(Path::new("."));
        let (file, draft) = Draft::create_in(folder)?;
        Ok(Self { file, path, draft: Some(draft) })
    }

    /// Runs `write` on the file, naming the file in any error.
    pub fn with<T>(&mut self, write: impl FnOnce(&mut File) -> io::Result<T>) -> Result<T, Error> {
        write(&mut self.file).map_err(|reason| Error::Write { path: self.path.clone(), reason })
    }

    pub fn can_seek(&self) -> bool {
        self.draft.is_some()
    }

    pub fn finish(self) -> Result<(), Error> {
        let Self { file, path, draft } = self;
        drop(file);
        draft.map_or(Ok(()), |draft| draft.rename_to(&path)).map_err(|reason| Error::Write { path, reason })
    }
}

/// Writes `bytes` to `path`, replacing an old file only once the new one is whole.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let mut output = OutputFile::create(path)?;
    output.with(|file| io::Write::write_all(file, bytes))?;
    output.finish()
}
