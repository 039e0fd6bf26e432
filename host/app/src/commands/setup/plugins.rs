//! The two plugins: where they come from, where they go, and which version is there.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::places::Places;

pub const HOW_TO_GET: &str = "run setup from a release archive, or build them in Moondust's source folder with \
                              `cargo xtask bundle` and run `moondust setup --plugins target/bundled`";

/// The plugin's library holds this, then its version, then `>`.
const VERSION_STAMP: &[u8] = b"<moondust-plugin ";

#[derive(Clone, Copy)]
pub enum PluginBundle {
    Vst3,
    Clap,
}

impl PluginBundle {
    pub const ALL: [PluginBundle; 2] = [PluginBundle::Vst3, PluginBundle::Clap];

    pub fn name(self) -> &'static str {
        match self {
            PluginBundle::Vst3 => "VST3",
            PluginBundle::Clap => "CLAP",
        }
    }

    /// Its bundle in a folder: a file or a folder, depending on the format and the system.
    pub fn inside(self, folder: &Path) -> PathBuf {
        folder.join("Moondust").with_extension(self.name().to_lowercase())
    }

    /// Its place in the format's standard folder for one user, which needs no administrator.
    pub fn installed(self, places: &Places) -> PathBuf {
        self.inside(&if cfg!(windows) {
            places.local_app_data.join(r"Programs\Common").join(self.name())
        } else if cfg!(target_os = "macos") {
            places.home.join("Library/Audio/Plug-Ins").join(self.name())
        } else {
            places.home.join(format!(".{}", self.name().to_lowercase()))
        })
    }

    /// Its place in the standard folder for all users, where it can be put by hand.
    pub fn installed_for_all(self) -> PathBuf {
        self.inside(&if cfg!(windows) {
            PathBuf::from(std::env::var_os("CommonProgramFiles").unwrap_or_default()).join(self.name())
        } else if cfg!(target_os = "macos") {
            Path::new("/Library/Audio/Plug-Ins").join(self.name())
        } else {
            Path::new("/usr/lib").join(self.name().to_lowercase())
        })
    }
}

pub fn has_both(folder: &Path) -> bool {
    PluginBundle::ALL.iter().all(|plugin| plugin.inside(folder).exists())
}

/// The plugins that came with this program: in a release archive, or in cargo's target folder.
pub fn beside_this_program() -> Option<PathBuf> {
    let program = std::env::current_exe().and_then(fs::canonicalize).ok()?;
    let folder = program.parent()?;
    [folder.join("plugins"), folder.with_file_name("bundled")].into_iter().find(|folder| has_both(folder))
}

/// Read from the library's bytes, as loading a damaged one would crash.
pub fn version(bundle: &Path) -> Option<String> {
    files(bundle).ok()?.iter().find_map(|(_, bytes)| {
        let rest = &bytes[memchr::memmem::find(bytes, VERSION_STAMP)? + VERSION_STAMP.len()..];
        let length = rest.iter().take(64).position(|&byte| byte == b'>')?;
        Some(String::from_utf8_lossy(&rest[..length]).into_owned())
    })
}

pub fn are_same(bundle: &Path, other: &Path) -> bool {
    matches!((files(bundle), files(other)), (Ok(one), Ok(other)) if one == other)
}

/// A DAW may have the old library loaded, and would crash if it were written to. So a whole new copy takes its name.
pub fn install(source: &Path, target: &Path) -> Result<()> {
    let replace = || -> io::Result<()> {
        check_removable(target)?;
        let stage = stage_beside(target)?;
        let (new, old) = (stage.path().join("new"), stage.path().join("old"));
        copy(source, &new)?;
        if target.symlink_metadata().is_ok() {
            fs::rename(target, &old)?;
        }
        fs::rename(&new, target).inspect_err(|_| _ = fs::rename(&old, target))?;
        stage.close()
    };
    replace().with_context(|| format!("cannot install {} (if a DAW is open, quit it)", target.display()))
}

pub fn remove(target: &Path) -> Result<()> {
    check_removable(target)
        .and_then(|()| stage_beside(target))
        .and_then(|stage| fs::rename(target, stage.path().join("old")).and_then(|()| stage.close()))
        .with_context(|| format!("cannot remove {} (if a DAW is open, quit it)", target.display()))
}

/// Windows lets a loaded library be moved but not deleted, so the old copy would stay where DAWs scan. It also refuses
/// to open such a library for writing, which tells beforehand.
fn check_removable(bundle: &Path) -> io::Result<()> {
    const SHARING_VIOLATION: i32 = 32;
    let is_loaded = |entry: walkdir::DirEntry| {
        let opened = fs::File::options().write(true).open(entry.path());
        opened.is_err_and(|error| error.raw_os_error() == Some(SHARING_VIOLATION))
    };
    if cfg!(windows) && WalkDir::new(bundle).into_iter().flatten().any(is_loaded) {
        return Err(io::Error::other("another program has it loaded"));
    }
    Ok(())
}

/// A folder on the same disk that is removed with all that is in it.
fn stage_beside(target: &Path) -> io::Result<tempfile::TempDir> {
    let folder = target.parent().unwrap_or(target);
    fs::create_dir_all(folder)?;
    tempfile::tempdir_in(folder)
}

fn copy(source: &Path, target: &Path) -> io::Result<()> {
    if !source.is_dir() {
        return fs::copy(source, target).map(drop);
    }
    fs::create_dir(target)?;
    fs::read_dir(source)?.try_for_each(|entry| entry.and_then(|e| copy(&e.path(), &target.join(e.file_name()))))
}

/// Each file's path within the bundle, and its bytes.
fn files(bundle: &Path) -> io::Result<Vec<(PathBuf, Vec<u8>)>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(bundle).follow_links(true).sort_by_file_name() {
        let path = entry?.into_path();
        if path.is_file() {
            files.push((path.strip_prefix(bundle).unwrap_or(&path).to_owned(), fs::read(&path)?));
        }
    }
    Ok(files)
}
