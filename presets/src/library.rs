//! Presets by name: the user's folder, the factory bank and Init.

use std::path::{Component, Path, PathBuf};
use std::sync::Once;

use crate::entry::INIT;
use crate::format::PRESET_FILES;
use crate::names::{folded, not_found, shortened, split_subfolder};
use crate::versioned::UndoContents;
use crate::{
    Deleted, EditNote, Entry, Error, Folders, History, LockedFolder, Origin, Preset, StoredFile, Version, VersionId,
    VersionedFolder, factory_names, write_atomically,
};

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

/// The presets that a name can refer to. A user's file hides a factory sound of the same name, unless it is
/// in a subfolder: unpacking a pack must not change what a song plays.
/// It caches nothing, and opening one is cheap.
#[derive(Clone, Debug)]
pub struct Library {
    folder: VersionedFolder,
    is_detected: bool,
}

impl Library {
    /// The library of the chosen folder, else Space Dust's, else Moondust's own, with its subfolders.
    /// Creates nothing on disk. If the settings cannot be read, it has only the built-in sounds.
    pub fn open(folders: &Folders) -> Library {
        let at = |path| VersionedFolder::new(folders, path, PRESET_FILES).with_subfolders();
        match folders.chosen_presets() {
            Ok(Some(path)) => Library { folder: at(path), is_detected: false },
            Ok(None) => Library { folder: at(folders.detected_presets()), is_detected: true },
            Err(cause) => {
                Library { folder: at(folders.detected_presets()).unknown_because(&cause), is_detected: false }
            }
        }
    }

    /// The presets that lie directly in any folder, such as that of a preset opened by its path.
    pub fn at(folders: &Folders, folder: impl Into<PathBuf>) -> Library {
        Library { folder: VersionedFolder::new(folders, folder, PRESET_FILES), is_detected: false }
    }

    /// Fails if the settings cannot be read. [`folder`](Self::folder) is then only a guess, and is not used.
    pub fn check(&self) -> Result<(), Error> {
        self.folder.check_known()
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Opens no preset, so it is quick, and a damaged file is listed with the others.
    pub fn list(&self) -> Listing {
        let (files, problem) = match self.folder.files() {
            Ok(files) => (files, None),
            Err(error) => (Vec::new(), Some(error)),
        };
        let taken: std::collections::HashSet<String> = files.iter().map(|file| folded(&file.name)).collect();
        let factory = factory_names().filter(|name| !taken.contains(&folded(name))).map(Entry::factory);
        Listing { entries: files.into_iter().map(Entry::from).chain(factory).collect(), problem }
    }

    /// Matches whatever the case, the accents' encoding or a `.sdpreset` ending, unless that is ambiguous.
    /// A preset in a subfolder needs that folder's name only if another has its name.
    /// `Init` is always the default sound; a file of that name is `Init.sdpreset`.
    pub fn find(&self, name: &str) -> Result<Entry, Error> {
        if folded(name) == folded(INIT) {
            return Ok(Entry::init());
        }
        let built_in = Entry::built_in(name);
        let top_files = match self.folder.contents_of("") {
            Ok(contents) => contents.files,
            Err(error) if built_in.is_none() => return Err(error),
            Err(error) => {
                static SAID: Once = Once::new();
                SAID.call_once(|| tracing::warn!("only built-in sounds can be used, as {error}"));
                Vec::new()
            }
        };
        if let Some(entry) = self.folder.pick(&top_files, name)?.cloned().map(Entry::from).or(built_in) {
            return Ok(entry);
        }
        let files = self.folder.all_contents()?.files;
        self.folder.pick(&files, name)?.cloned().map(Entry::from).ok_or_else(|| {
            let mut known: Vec<&str> = files.iter().map(|file| file.name.as_str()).chain([INIT]).collect();
            for name in factory_names() {
                known.push(name);
            }
            not_found("preset", PRESET_FILES.stem(name), known)
        })
    }

    /// The entry of a file anywhere. One in a subfolder of the library is named as it is listed.
    pub fn entry_at(&self, path: &Path) -> Result<Entry, Error> {
        let path = std::path::absolute(path).map_err(Error::io("read", path))?;
        let subfolder = path.parent().and_then(|parent| parent.strip_prefix(self.folder()).ok());
        let subfolder = subfolder.filter(|it| it.components().all(|part| matches!(part, Component::Normal(_))));
        let parts = subfolder.into_iter().flatten().chain(path.file_stem());
        let name = parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
        Ok(Entry { name, origin: Origin::File(path) })
    }

    pub fn load(&self, name: &str) -> Result<(Entry, Preset), Error> {
        let entry = self.find(name)?;
        entry.read().map(|preset| (entry, preset))
    }

    /// For a PRESET on the command line: a file if it exists and is a path or ends in `.sdpreset`, else a name.
    pub fn load_name_or_path(&self, argument: &str) -> Result<(Entry, Preset), Error> {
        let path = Path::new(argument);
        let is_path = argument.contains(std::path::is_separator);
        let is_file_here = PRESET_FILES.stem(argument) != argument && path.is_file();
        if !is_path && !is_file_here {
            return self.load(argument);
        }
        if !path.exists() && path.is_relative() {
            match self.find(argument) {
                // It starts with no subfolder of the library, so it was meant as a path.
                Err(Error::BadName { .. }) => {}
                found => return found.and_then(|entry| entry.read().map(|preset| (entry, preset))),
            }
        }
        Ok((self.entry_at(path)?, Preset::read(path)?))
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
        Ok(locked.create(&name, &preset.without_live_saves().file_content(split_subfolder(&name).1)?)?.into())
    }

    /// Reads, changes and writes a preset, with every other Moondust kept out, and keeps the version before.
    /// Nothing is written if `change` fails or changes nothing. Every instance that has the preset loaded follows.
    pub fn edit<T, E: From<Error>>(
        &self,
        name: &str,
        note: &EditNote,
        change: impl FnOnce(&mut Preset) -> Result<T, E>,
    ) -> Result<Saved<T>, E> {
        let (locked, file) = self.lock_file(name)?;
        save(&locked, file, note, false, change)
    }

    /// Like `edit`, for a file anywhere. It shares its lock and history with any library that holds it.
    pub fn edit_entry<T, E: From<Error>>(
        &self,
        entry: &Entry,
        note: &EditNote,
        change: impl FnOnce(&mut Preset) -> Result<T, E>,
    ) -> Result<Saved<T>, E> {
        let path = entry.path().ok_or_else(|| Error::BuiltIn { name: entry.name.clone() })?;
        let (folder, file) = self.folder_holding(path)?;
        let saved = save(&folder.lock()?, file, note, false, change)?;
        Ok(Saved { entry: entry.clone(), ..saved })
    }

    /// Like `edit`, for values that an instance already plays. No instance follows them.
    pub fn edit_for_instance<T, E: From<Error>>(
        &self,
        name: &str,
        note: &EditNote,
        change: impl FnOnce(&mut Preset) -> Result<T, E>,
    ) -> Result<Saved<T>, E> {
        let (locked, file) = self.lock_file(name)?;
        save(&locked, file, note, true, change)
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

    /// A preset as it was before its newest edit, and that edit's note, if it still sounds as that edit left it.
    pub fn last_step(&self, entry: &Entry) -> Result<Option<(Preset, EditNote)>, Error> {
        let Some(path) = entry.path() else { return Ok(None) };
        let (folder, file) = self.folder_holding(path)?;
        if !folder.has_records() {
            return Ok(None);
        }
        let Some((note, contents)) = folder.lock()?.last_edit(&file)? else { return Ok(None) };
        let [Ok(before), Ok(after)] = contents.map(|content| parse_version(&file, &content)) else { return Ok(None) };
        Ok((after.patch == entry.read_without_samples()?.patch).then_some((before, note)))
    }

    /// Takes back the last edit, and after the last goes to the original. The outcome is the version before that edit.
    /// What was changed outside Moondust since stays, and if the edit changed the same values, it refuses.
    pub fn undo(&self, name: &str, author: &str) -> Result<Saved<Version>, Error> {
        self.undo_if(name, author, |_, _| Ok(()))
    }

    /// Like `undo`, but `check` sees the preset as it is and as it would be, and can refuse.
    pub fn undo_if<E: From<Error>>(
        &self,
        name: &str,
        author: &str,
        check: impl FnOnce(&Preset, &Preset) -> Result<(), E>,
    ) -> Result<Saved<Version>, E> {
        let (locked, file) = self.lock_file(name)?;
        let (before, mut after) = (Preset::read(&file.path)?, Preset::default());
        let check = |content: &[u8]| {
            after = Preset::parse(content, &file.name)?;
            check(&before, &after)
        };
        let outcome = locked.undo_with(&file, author, |contents| revert_values(&file, &before, contents), check)?;
        Ok(Saved { before, after, entry: file.into(), outcome })
    }

    /// Makes any version current, as a new edit that can be undone. This also repairs a damaged file, whose
    /// content is kept as a version; `before` is then Init.
    pub fn restore(&self, name: &str, version: VersionId, author: &str) -> Result<Saved<()>, Error> {
        self.restore_if(name, version, author, |_, _| Ok(()))
    }

    /// Like `restore`, but `check` sees the preset as it is and as it would be, and can refuse.
    pub fn restore_if<E: From<Error>>(
        &self,
        name: &str,
        version: VersionId,
        author: &str,
        check: impl FnOnce(&Preset, &Preset) -> Result<(), E>,
    ) -> Result<Saved<()>, E> {
        let (locked, file) = self.lock_file(name)?;
        let before = Preset::read(&file.path).unwrap_or_default();
        let content = locked.version(&file, version)?;
        let content = fit_to(&file, &parse_version(&file, &content)?, content)?;
        let after = Preset::parse(&content, &file.name)?;
        check(&before, &after)?;
        locked.replace(&file, &content, &EditNote::new(format!("restored version {version}"), author))?;
        Ok(Saved { before, after, entry: file.into(), outcome: () })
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

    fn folder_holding(&self, path: &Path) -> Result<(VersionedFolder, StoredFile), Error> {
        let path = std::path::absolute(path).map_err(Error::io("read", path))?;
        let folder = VersionedFolder::new(self.folders(), path.parent().unwrap_or(&path), PRESET_FILES);
        let name = PRESET_FILES.stem(&path.file_name().unwrap_or_default().to_string_lossy()).to_owned();
        Ok((folder, StoredFile { name, path }))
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
            Entry { name, origin: Origin::File(path) } => {
                // This locks the file's subfolder too, before the caller reads it.
                locked.versions_folder(&name)?;
                Ok((locked, StoredFile { name, path }))
            }
            Entry { name, .. } => Err(Error::BuiltIn { name }),
        }
    }
}

fn refuse_built_in_name(name: &str) -> Result<(), Error> {
    Entry::built_in(name).map_or(Ok(()), |entry| Err(Error::Exists { noun: "built-in preset", name: entry.name }))
}

fn save<T, E: From<Error>>(
    locked: &LockedFolder,
    file: StoredFile,
    note: &EditNote,
    for_instance: bool,
    change: impl FnOnce(&mut Preset) -> Result<T, E>,
) -> Result<Saved<T>, E> {
    let before = Preset::read(&file.path)?;
    let mut after = before.clone();
    let outcome = change(&mut after)?;
    if after != before {
        after.mark_save(&before, for_instance);
        locked.replace(&file, &after.file_content(file.short_name())?, note)?;
    }
    Ok(Saved { entry: file.into(), before, after, outcome })
}

/// A damaged version must not replace a whole file.
fn parse_version(file: &StoredFile, content: &[u8]) -> Result<Preset, Error> {
    Preset::parse(content, &format!("the earlier version of {:?}", file.name))
}

/// An old version as it should come back: byte for byte if it can, but under the file's present name, and
/// without marks that would stop instances from following it.
fn fit_to(file: &StoredFile, preset: &Preset, content: Vec<u8>) -> Result<Vec<u8>, Error> {
    let name = file.short_name();
    if preset.suits_as_it_is(name) { Ok(content) } else { preset.without_live_saves().file_content(name) }
}

/// The file's content with one edit taken back, value by value.
fn revert_values(file: &StoredFile, current: &Preset, contents: UndoContents) -> Result<Vec<u8>, Error> {
    let (before, after) = (parse_version(file, &contents.before)?, parse_version(file, contents.after)?);
    let reverted = current.without_step(&before, &after).map_err(|conflicts| Error::ChangedSince {
        name: file.name.clone(),
        problem: format!(
            "both changed {}; to go back all the same, restore version {}",
            shortened(&conflicts.join(", ")),
            contents.id
        ),
    })?;
    if reverted == *current && contents.current != contents.after {
        Ok(contents.current.into())
    } else if reverted.has_content_of(&before) {
        fit_to(file, &before, contents.before)
    } else {
        reverted.without_live_saves().file_content(file.short_name())
    }
}

/// The file's own name is what counts, so a file that cannot be read or written may keep the old one inside.
fn update_recorded_name(file: &StoredFile) {
    let rewrite = |preset: Preset| write_atomically(&file.path, &preset.file_content(file.short_name())?);
    if let Err(error) = Preset::read(&file.path).and_then(rewrite) {
        tracing::debug!("{error}");
    }
}
