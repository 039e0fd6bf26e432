//! Loading and saving whole presets.

use moondust_engine::{Param, Patch};
use moondust_presets::{Entry, Library, Origin, Preset};

use crate::chores::Chore;
use crate::error::{Result, refused};
use crate::instance::Instance;
use crate::notices::Notice;
use crate::side_effects::SideEffects;
use crate::status::{LoadedPreset, PresetSource};
use crate::step::{Action, Applied, Author, Edit, Saving};
use crate::stored_change::StoredChange;

impl LoadedPreset {
    pub(crate) fn of(entry: Entry, preset: &Preset) -> Self {
        let source = match entry.origin {
            Origin::Init => PresetSource::Init,
            Origin::Factory => PresetSource::Factory,
            Origin::File(path) => PresetSource::File(std::path::absolute(&path).unwrap_or(path)),
        };
        Self { name: entry.name, source, warnings: preset.warnings() }
    }

    pub(crate) fn entry(&self) -> Option<Entry> {
        let origin = match &self.source {
            PresetSource::Init => Origin::Init,
            PresetSource::Factory => Origin::Factory,
            PresetSource::File(path) => Origin::File(path.clone()),
            PresetSource::Song => return None,
        };
        Some(Entry { name: self.name.clone(), origin })
    }
}

impl Instance {
    /// Loads a preset of the library, as one undo step. A song's track takes its values as overrides.
    pub fn load(&self, name: &str, author: Author) -> Result<Applied> {
        self.load_entry(Library::open(self.folders()).find(name).map_err(refused)?, author)
    }

    /// The same for a preset that has been found already, or a file outside the library.
    pub fn load_entry(&self, entry: Entry, author: Author) -> Result<Applied> {
        if self.0.song_writer.is_some() {
            let edit = Edit::between(author, &self.patch(), &entry.read().map_err(refused)?.patch);
            return self.apply(edit.with_note(format!("The sound of {}", entry.name)).with_save(true));
        }
        let _disk = self.lock_disk();
        let preset = entry.read().map_err(refused)?;
        let loaded = LoadedPreset::of(entry, &preset);
        let applied = self.change(|control| {
            control.admit(&author)?;
            let before = control.patch.clone();
            let changes = control.set_all(&preset.patch);
            let earlier = std::mem::replace(&mut control.preset, loaded.clone());
            control.stored_patch = preset.patch.clone();
            let step = (!changes.is_empty() || earlier != loaded).then(|| {
                let effects = SideEffects { presets: Some((earlier, loaded.clone())), ..SideEffects::default() };
                control.journal.record(author, Action::Load, &loaded.name, changes, effects)
            });
            Ok(control.applied(before, step))
        })?;
        self.link_preset(loaded, Some(preset));
        self.tell(Notice::State);
        Ok(applied)
    }

    /// Saves the whole live sound to the loaded preset, or under a name, which is then the one loaded.
    /// Another preset of that name is replaced only if `overwrite` says so, and stays in its history.
    pub fn save(&self, name: Option<&str>, overwrite: bool, author: Author, note: &str) -> Result<Applied> {
        let _disk = self.lock_disk();
        let mut applied =
            self.caught_up(|control| control.admit(&author).map(|()| control.applied(control.patch.clone(), None)))?;
        let library = Library::open(self.folders());
        let existing = name.and_then(|name| library.find(name).ok()).filter(|entry| entry.path().is_some());
        let target = match (name, existing) {
            (None, _) => applied.preset.clone(),
            (_, Some(entry)) if overwrite || entry.path() == applied.preset.path() => {
                LoadedPreset::of(entry, &Preset::default())
            }
            (Some(name), _) => {
                let mut preset = self.known_preset().unwrap_or_default();
                preset.patch = applied.after.clone();
                LoadedPreset::of(library.create(name, &preset).map_err(refused)?, &preset)
            }
        };
        applied.saving = self.save_differences(&target, &applied, &author, note)?;
        if self.0.song_writer.is_none() && target.source != applied.preset.source {
            self.control().preset = target;
            self.adopt_preset();
        }
        applied.preset = self.control().preset.clone();
        Ok(applied)
    }

    /// Keeps up with a preset of the library that has been renamed, if it is the loaded one or an undo leads to it.
    pub fn preset_renamed(&self, from: &str, to: &str) {
        let Ok(Entry { name, origin: Origin::File(path) }) = Library::open(self.folders()).find(to) else { return };
        let rename = |preset: &mut LoadedPreset| {
            let renamed = preset.name == from && preset.path().is_some_and(|old| old.parent() == path.parent());
            if renamed {
                (preset.name, preset.source) = (name.clone(), PresetSource::File(path.clone()));
            }
            renamed
        };
        let _disk = self.lock_disk();
        let was_loaded = self.change(|control| {
            control.journal.extras_mut().flat_map(SideEffects::presets_mut).for_each(|preset| _ = rename(preset));
            rename(&mut control.preset)
        });
        if was_loaded {
            self.adopt_preset();
        }
    }

    /// Tells a song's track what the song now holds for it. The live values are the player's to move, on the bar.
    pub fn set_song_sound(&self, preset_name: &str, stored: Patch) {
        self.change(|control| (control.preset.name, control.stored_patch) = (preset_name.into(), stored));
    }

    /// Follows a preset that has just become the loaded one, and tells the host that there is something to save.
    pub(crate) fn adopt_preset(&self) {
        self.relink_preset();
        self.tell(Notice::State);
    }

    /// Takes the loaded preset's file as it is now for the one to follow, without moving the sound.
    pub(crate) fn relink_preset(&self) {
        let loaded = self.control().preset.clone();
        let Some(entry) = loaded.entry() else { return };
        // A project may have come from a computer that keeps its presets elsewhere.
        let moved = entry
            .path()
            .filter(|path| !path.exists())
            .and_then(|_| Library::open(self.folders()).find(&entry.name).ok().filter(|found| found.path().is_some()));
        let entry = moved.unwrap_or(entry);
        match entry.read() {
            Ok(preset) => self.link_preset(LoadedPreset::of(entry, &preset), Some(preset)),
            Err(_) => self.link_preset(loaded, None),
        }
    }

    fn link_preset(&self, loaded: LoadedPreset, content: Option<Preset>) {
        let mut control = self.control();
        control.preset = loaded.clone();
        if let Some(content) = &content {
            control.stored_patch = content.patch.clone();
        }
        drop(control);
        self.follow(loaded.path(), content);
        self.0.link.chores.request(Chore::Publish);
        self.tell(Notice::Redraw);
    }

    /// Writes only what differs, so that values which we cannot play, and did not touch, stay in the file.
    fn save_differences(&self, target: &LoadedPreset, live: &Applied, author: &Author, note: &str) -> Result<Saving> {
        let stored = match target.entry() {
            Some(entry) => entry.read().map_err(refused)?.patch,
            None => self.control().stored_patch.clone(),
        };
        let params: Vec<Param> = stored.differences(&live.after).collect();
        match self.store(&StoredChange::wanted(target, &live.after, params), author, note).0 {
            Saving::NoFile => {
                Err(refused(format!("{:?} is built in and cannot be changed; give the sound a name", target.name)))
            }
            Saving::Failed(cause) => Err(refused(cause)),
            saving => Ok(saving),
        }
    }
}
