//! The crate through its public interface, on real files.

mod additions;
mod catalog;
mod factory;
mod folders;
mod format;
mod history;
mod library;
mod processes;
mod samples;
mod subfolders;
mod undo;
mod watcher;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use moondust_engine::Param;
use moondust_presets::{EditNote, Error, Folders, Library, Preset, Saved};
use tempfile::TempDir;

const PATIENCE: Duration = Duration::from_secs(60);
const VERSION_2: &str = include_str!("../fixtures/version-2.sdpreset");

struct Home {
    folder: TempDir,
    folders: Folders,
    library: Library,
}

impl Home {
    fn new() -> Home {
        let folder = tempfile::tempdir().unwrap();
        let folders = Folders::under(folder.path());
        let library = Library::open(&folders);
        fs::create_dir(library.folder()).unwrap();
        Home { folder, folders, library }
    }

    fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Writes a file in place, as another program would.
    fn write(&self, file_name: &str, content: &str) -> PathBuf {
        let path = self.library.folder().join(file_name);
        fs::write(&path, content).unwrap();
        path
    }

    fn cutoff(&self, name: &str) -> f32 {
        self.library.load(name).unwrap().1.patch[Param::FilterCutoff]
    }

    fn user_names(&self) -> Vec<String> {
        self.library.list().entries.into_iter().filter(|entry| entry.path().is_some()).map(|entry| entry.name).collect()
    }
}

fn with_cutoff(hz: f32) -> String {
    format!("<PARAMETERS>\r\n<PARAM id='filterCutoff' value='{hz}'/>\r\n</PARAMETERS>")
}

fn setting(param: Param, value: f32) -> impl FnOnce(&mut Preset) -> Result<(), Error> {
    move |preset| {
        preset.set(param, value);
        Ok(())
    }
}

fn set_cutoff(library: &Library, name: &str, hz: f32) -> Result<Saved<()>, Error> {
    library.edit(name, &EditNote::new(format!("to {hz}"), "test"), setting(Param::FilterCutoff, hz))
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

/// Changes a file as a person with a text editor would.
fn retype(path: &Path, old: &str, new: &str) {
    let text = fs::read_to_string(path).unwrap();
    assert!(text.contains(old), "{text}");
    fs::write(path, text.replacen(old, new, 1)).unwrap();
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(outcome: Result<T, Error>, cause: &str) {
    let message = outcome.expect_err("it should be refused").to_string();
    assert!(message.contains(cause), "{message:?} does not say {cause:?}");
}

#[track_caller]
fn wait_until(mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < PATIENCE, "it never happened");
        std::thread::sleep(Duration::from_millis(2));
    }
}
