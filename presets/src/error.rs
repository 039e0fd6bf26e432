//! What can go wrong, in words that a musician or an assistant can act on.

use std::io;
use std::path::{Path, PathBuf};

/// Why a preset, song or setting could not be read or changed. Whatever was on disk is still there.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("cannot {action} {}: {cause}", path.display())]
    Io { action: &'static str, path: PathBuf, cause: io::Error },
    #[error("{file}, line {line}: {problem}")]
    Malformed { file: String, line: usize, problem: String },
    #[error("{file} is larger than the limit of {} MB", limit_bytes.div_ceil(1 << 20))]
    TooLarge { file: String, limit_bytes: u64 },
    #[error("{} was written by a newer Moondust; update Moondust to use it", path.display())]
    Newer { path: PathBuf },
    #[error("{name:?} cannot be used as a name: {problem}")]
    BadName { name: String, problem: String },
    #[error("there is no {noun} named {name:?}{}", suggestion(near))]
    NotFound { noun: &'static str, name: String, near: Vec<String> },
    #[error("{name:?} could mean {}; give the exact name", quoted(matches, " or "))]
    Ambiguous { name: String, matches: Vec<String> },
    #[error("a {noun} named {name:?} already exists; choose another name")]
    Exists { noun: &'static str, name: String },
    #[error("{name:?} is built in and cannot be changed; make a copy under another name and change that")]
    BuiltIn { name: String },
    #[error("{name:?} has no {wanted}")]
    NoVersion { name: String, wanted: String },
    #[error("the folder {} is missing; reconnect its drive, or choose another with `moondust presets folder`", .0.display())]
    FolderMissing(PathBuf),
    #[error("another Moondust has kept {} locked for too long; try again, or quit it", .0.display())]
    Busy(PathBuf),
    #[error("cannot find your home folder; set MOONDUST_HOME to a folder that Moondust may use")]
    NoHome,
    #[error(
        "the settings do not say where your presets are: {cause}; mend that file, or delete it and choose the folder again"
    )]
    FolderUnknown { cause: String },
    #[error("nothing was undone, as {name:?} has been changed outside Moondust since the edit: {problem}")]
    ChangedSince { name: String, problem: String },
    #[error("{name:?} was not saved, as its samples were left out when it was read")]
    SamplesLeftOut { name: String },
}

impl Error {
    /// For `map_err`: names the action and the path that an I/O error leaves out.
    pub(crate) fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Error {
        move |cause| Error::Io { action, path: path.to_owned(), cause }
    }

    pub(crate) fn json(path: &Path, cause: &serde_json::Error) -> Error {
        Error::Malformed { file: path.display().to_string(), line: cause.line().max(1), problem: cause.to_string() }
    }

    pub(crate) fn is_missing_file(&self) -> bool {
        matches!(self, Error::Io { cause, .. } if cause.kind() == io::ErrorKind::NotFound)
    }
}

/// Turns a missing file into `None`.
pub(crate) fn optional<T>(outcome: Result<T, Error>) -> Result<Option<T>, Error> {
    match outcome {
        Err(error) if error.is_missing_file() => Ok(None),
        outcome => outcome.map(Some),
    }
}

fn suggestion(near: &[String]) -> String {
    if near.is_empty() { String::new() } else { format!("; did you mean {}?", quoted(near, " or ")) }
}

fn quoted(names: &[String], separator: &str) -> String {
    names.iter().map(|name| format!("{name:?}")).collect::<Vec<_>>().join(separator)
}
