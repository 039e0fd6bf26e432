//! Presets by name: the user's folder, the factory bank and Init.

use std::path::{Path, PathBuf};

use crate::format::PRESET_FILES;
use crate::names::{folded, not_found};
use crate::{
    Deleted, EditNote, Error, Folders, History, LockedFolder, Preset, StoredFile, Version, VersionId, VersionedFolder,
    factory_names, factory_sound, write_atomically,
};

const INIT: &str = "Init";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// Every parameter at its default.
    Init,
    /// Built in, and read-only.
    Factory,
    File(PathBuf),
}

/// A preset's name, as it is spelled in the library, and where it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub name: String,
    pub origin: Origin,
}

impl Entry {
    pub fn init() -> Entry {
        Entry { name: INIT.into(), origin: Origin::Init }
    }

    pub fn path(&self) -> Option<&Path> {
        if let Origin::File(path) = &self.origin { Some(path) } else { None }
    }

    pub fn read(&self) -> Result<Preset, Error> {
        match &self.origin {
            Origin::Init => Ok(Preset::default()),
            Origin::Factory => {
                factory_sound(&self.name).ok_or_else(|| not_found("preset", &self.name, factory_names()))
            }
            Origin::File(path) => Preset::read(path),
        }
    }

    fn factory(name: &str) -> Entry {
        Entry { name: name.into(), origin: Origin::Factory }
    }

    fn built_in(name: &str) -> Option<Entry> {
        let wanted = folded(PRESET_FILES.stem(name));
        if wanted == folded(INIT) {
            return Some(Entry::init());
        }
        factory_names().find(|name| folded(name) == wanted).map(Entry::factory)
    }
}

impl From<StoredFile> for Entry {
    fn from(file: StoredFile) -> Entry {
        Entry { name: file.name, origin: Origin::File(file.path) }
    }
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Listing {
    /// The user's presets by name, then the factory bank.
    pub entries: Vec<Entry>,
    /// Why the user's presets may be missing from `entries`.
    pub problem: Option<Error>,
}

/// A change to a preset's file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Saved<T> {
    pub entry: Entry,
    pub before: Preset,
    pub after: Preset,
    pub outcome: T,
}

/// The presets that a name can refer to. A user's file hides a factory sound of the same name.
/// It caches nothing, and opening one is cheap.
#[derive(Clone, Debug)]
pub struct Library {
    folder: VersionedFolder,
    is_detected: bool,
}

impl Library {
    /// The library of the chosen folder, else Space Dust's, else Moondust's own. Creates nothing on disk.
    pub fn open(folders: &Folders) -> Library {
        // Damaged settings must not take the presets away; `list` reports them.
        match folders.chosen_presets().ok().flatten() {
            Some(folder) => Library::at(folders, folder),
            None => Library { is_detected: true, ..Library::at(folders, folders.detected_presets()) },
        }
    }

    /// The library of any folder, such as that of a preset opened by its path.
    pub fn at(folders: &Folders, folder: impl Into<PathBuf>) -> Library {
        Library { folder: VersionedFolder::new(folders, folder, PRESET_FILES), is_detected: false }
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Opens no preset, so it is quick, and a damaged file is listed with the others.
    pub fn list(&self) -> Listing {
        let (files, problem) = match self.folder.files() {
            Ok(files) => (files, self.folder.folders().chosen_presets().err()),
            Err(error) => (Vec::new(), Some(error)),
        };
        let taken: std::collections::HashSet<String> = files.iter().map(|file| folded(&file.name)).collect();
        let factory = factory_names().filter(|name| !taken.contains(&folded(name))).map(Entry::factory);
        Listing { entries: files.into_iter().map(Entry::from).chain(factory).collect(), problem }
    }

    /// Matches whatever the case, the accents' encoding or a `.sdpreset` ending, unless that is ambiguous.
    /// `Init` is always the default sound; a file of that name is `Init.sdpreset`.
    pub fn find(&self, name: &str) -> Result<Entry, Error> {
        if folded(name) == folded(INIT) {
            return Ok(Entry::init());
        }
        let files = match self.folder.unsorted_files() {
            Ok(files) => files,
            Err(error) => return Entry::built_in(name).ok_or(error),
        };
        let found = self.folder.pick(&files, name)?.cloned().map(Entry::from);
        found.or_else(|| Entry::built_in(name)).ok_or_else(|| {
            let mut known: Vec<&str> = files.iter().map(|file| file.name.as_str()).chain([INIT]).collect();
            for name in factory_names() {
                known.push(name);
            }
            not_found("preset", PRESET_FILES.stem(name), known)
        })
    }

    pub fn load(&self, name: &str) -> Result<(Entry, Preset), Error> {
        let entry = self.find(name)?;
        entry.read().map(|preset| (entry, preset))
    }

    /// For a PRESET on the command line: a file if it is a path or ends in `.sdpreset` and exists, else a name.
    pub fn load_name_or_path(&self, argument: &str) -> Result<(Entry, Preset), Error> {
        let path = Path::new(argument);
        let is_path = argument.contains(std::path::is_separator);
        let is_file_here = PRESET_FILES.stem(argument) != argument && path.is_file();
        if !is_path && !is_file_here {
            return self.load(argument);
        }
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let absolute = std::path::absolute(path).map_err(Error::io("read", path))?;
        Ok((Entry { name, origin: Origin::File(absolute) }, Preset::read(path)?))
    }

    /// Whether `create` would take this name now, for asking before long work.
    pub fn check_new_name(&self, name: &str) -> Result<(), Error> {
        refuse_built_in_name(name)?;
        self.lock()?.free_name(name).map(drop)
    }

    /// Saves a new preset. Never overwrites.
    pub fn create(&self, name: &str, preset: &Preset) -> Result<Entry, Error> {
        refuse_built_in_name(name)?;
        let locked = self.lock()?;
        let name = locked.free_name(name)?;
        Ok(locked.create(&name, preset.without_live_saves().to_xml(&name).as_bytes())?.into())
    }

    /// Reads, changes and writes a preset, with every other Moondust kept out, and keeps the version before.
    /// Nothing is written if `change` fails or changes nothing. Every instance that has the preset loaded follows.
    pub fn edit<T, E: From<Error>>(
        &self,
        name: &str,
        note: &EditNote,
        change: impl FnOnce(&mut Preset) -> Result<T, E>,
    ) -> Result<Saved<T>, E> {
        self.save(name, note, false, change)
    }

    /// Like `edit`, for values that an instance already plays. No instance follows them.
    pub fn edit_for_instance<T, E: From<Error>>(
        &self,
        name: &str,
        note: &EditNote,
        change: impl FnOnce(&mut Preset) -> Result<T, E>,
    ) -> Result<Saved<T>, E> {
        self.save(name, note, true, change)
    }

    /// A built-in sound has an empty history.
    pub fn history(&self, name: &str) -> Result<(Entry, History), Error> {
        let entry = self.find(name)?;
        if entry.path().is_none() {
            return Ok((entry, History::default()));
        }
        let (locked, file) = self.lock_file(name)?;
        Ok((entry, locked.history(&file)?))
    }

    /// Goes back one version, and after the last to the original. The outcome is the version that is now current.
    pub fn undo(&self, name: &str, author: &str) -> Result<Saved<Version>, Error> {
        let (locked, file) = self.lock_file(name)?;
        let before = Preset::read(&file.path)?;
        let outcome = locked.undo(&file, author, |content| fit_to(&file, content))?;
        Ok(Saved { before, after: Preset::read(&file.path)?, entry: file.into(), outcome })
    }

    /// Makes any version current, as a new edit that can be undone. This also repairs a damaged file, whose
    /// content is kept as a version; `before` is then Init.
    pub fn restore(&self, name: &str, version: VersionId, author: &str) -> Result<Saved<()>, Error> {
        let (locked, file) = self.lock_file(name)?;
        let before = Preset::read(&file.path).unwrap_or_default();
        let content = fit_to(&file, locked.version(&file, version)?)?;
        locked.replace(&file, &content, &EditNote::new(format!("restored version {version}"), author))?;
        Ok(Saved { before, after: Preset::parse(&content, &file.name)?, entry: file.into(), outcome: () })
    }

    /// Returns the old entry and the new. The history goes along. Never overwrites.
    pub fn rename(&self, name: &str, new_name: &str) -> Result<(Entry, Entry), Error> {
        refuse_built_in_name(new_name)?;
        let (locked, file) = self.lock_file(name)?;
        let renamed = locked.rename(&file, new_name)?;
        update_recorded_name(&renamed);
        Ok((file.into(), renamed.into()))
    }

    /// Moves a preset and its history to the trash.
    pub fn delete(&self, name: &str) -> Result<Entry, Error> {
        let (locked, file) = self.lock_file(name)?;
        locked.delete(&file)?;
        Ok(file.into())
    }

    /// What is in the trash, oldest first.
    pub fn deleted(&self) -> Result<Vec<Deleted>, Error> {
        self.lock()?.deleted()
    }

    /// Brings back the preset last deleted under `name`, under that name or `new_name`. Never overwrites.
    pub fn undelete(&self, name: &str, new_name: Option<&str>) -> Result<Entry, Error> {
        new_name.map_or(Ok(()), refuse_built_in_name)?;
        let locked = self.lock()?;
        let file = locked.undelete(name, new_name)?;
        if new_name.is_some() {
            update_recorded_name(&file);
        }
        Ok(file.into())
    }

    pub(crate) fn folders(&self) -> &Folders {
        self.folder.folders()
    }

    fn save<T, E: From<Error>>(
        &self,
        name: &str,
        note: &EditNote,
        for_instance: bool,
        change: impl FnOnce(&mut Preset) -> Result<T, E>,
    ) -> Result<Saved<T>, E> {
        let (locked, file) = self.lock_file(name)?;
        let before = Preset::read(&file.path)?;
        let mut after = before.clone();
        let outcome = change(&mut after)?;
        if after != before {
            after.mark_save(&before, for_instance);
            locked.replace(&file, after.to_xml(&file.name).as_bytes(), note)?;
        }
        Ok(Saved { entry: file.into(), before, after, outcome })
    }

    fn lock(&self) -> Result<LockedFolder<'_>, Error> {
        let locked = self.folder.lock()?;
        if self.is_detected
            && let Err(error) = self.folder.folders().remember_presets(self.folder())
        {
            tracing::warn!("the preset folder was not remembered: {error}");
        }
        Ok(locked)
    }

    fn lock_file(&self, name: &str) -> Result<(LockedFolder<'_>, StoredFile), Error> {
        let locked = self.lock()?;
        match self.find(name)? {
            Entry { name, origin: Origin::File(path) } => Ok((locked, StoredFile { name, path })),
            Entry { name, .. } => Err(Error::BuiltIn { name }),
        }
    }
}

fn refuse_built_in_name(name: &str) -> Result<(), Error> {
    Entry::built_in(name).map_or(Ok(()), |entry| Err(Error::Exists { noun: "built-in preset", name: entry.name }))
}

/// An old version as it should come back: byte for byte if it can, but under the file's present name, and
/// without marks that would stop instances from following it. A damaged one must not replace a whole file.
fn fit_to(file: &StoredFile, content: Vec<u8>) -> Result<Vec<u8>, Error> {
    let preset = Preset::parse(&content, &format!("the earlier version of {:?}", file.name))?;
    Ok(if preset.suits_as_it_is(&file.name) { content } else { preset.without_live_saves().to_xml(&file.name).into() })
}

/// The file's own name is what counts, so a file that cannot be read or written may keep the old one inside.
fn update_recorded_name(file: &StoredFile) {
    let rewrite = |preset: Preset| write_atomically(&file.path, preset.to_xml(&file.name).as_bytes());
    if let Err(error) = Preset::read(&file.path).and_then(rewrite) {
        tracing::debug!("{error}");
    }
}
