//! Loading and saving whole presets.

use moondust_engine::{Param, Patch};
use moondust_presets::{EditNote, Entry, Library, Origin, Preset};

use crate::chores::Chore;
use crate::error::{Result, refused};
use crate::instance::Instance;
use crate::notices::Notice;
use crate::side_effects::SideEffects;
use crate::status::{LoadedPreset, PresetSource, indexed};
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
            let edit = Edit::between(author, &self.patch(), &entry.read_without_samples().map_err(refused)?.patch);
            return self.apply(edit.with_note(format!("The sound of {}", entry.name)).with_save(true));
        }
        let _disk = self.lock_disk();
        let preset = entry.read_without_samples().map_err(refused)?;
        let loaded = LoadedPreset::of(entry, &preset);
        let applied = self.change(|control| {
            control.admit(&author)?;
            let before = control.patch.clone();
            let changes = control.set_all(&preset.patch);
            let earlier = std::mem::replace(&mut control.preset, loaded.clone());
            let macro_names = control.name_macros(indexed(&preset.macro_names));
            (control.stored_patch, control.stored_macro_names) = (preset.patch.clone(), preset.macro_names.clone());
            let step = (!changes.is_empty() || macro_names.is_some() || earlier != loaded).then(|| {
                let effects =
                    SideEffects { presets: Some((earlier, loaded.clone())), macro_names, ..SideEffects::default() };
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
        let is_loaded = |entry: &Entry| entry.path() == applied.preset.path();
        let target = match (name, existing) {
            (Some(_), Some(entry)) if overwrite && !is_loaded(&entry) => {
                let sound = self.whole_sound(&applied);
                let replace = |stored: &mut Preset| {
                    stored.take_sound_of(&sound);
                    Ok::<_, moondust_presets::Error>(())
                };
                let saved = library.edit_for_instance(&entry.name, &EditNote::new(note, author.to_string()), replace);
                LoadedPreset::of(saved.map_err(refused)?.entry, &sound)
            }
            (Some(name), existing) if !existing.as_ref().is_some_and(is_loaded) => {
                let sound = self.whole_sound(&applied);
                LoadedPreset::of(library.create(name, &sound).map_err(refused)?, &sound)
            }
            _ => {
                applied.saving = self.save_differences(&applied, &author, note)?;
                applied.preset = self.control().preset.clone();
                return Ok(applied);
            }
        };
        applied.saving = Saving::Preset(target.name.clone());
        if self.0.song_writer.is_none() {
            self.control().preset = target;
            self.adopt_preset();
        }
        applied.preset = self.control().preset.clone();
        Ok(applied)
    }

    /// Keeps up with a preset of the library that has been renamed, if it is the loaded one or an undo leads to it.
    pub fn preset_renamed(&self, from: &str, to: &str) {
        let library = Library::open(self.folders());
        let Ok(Entry { name, origin: Origin::File(path) }) = library.find(to) else { return };
        let rename = |preset: &mut LoadedPreset| {
            let renamed = preset.path().is_some_and(|old| old.with_extension("") == library.folder().join(from));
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
        match entry.read_without_samples() {
            Ok(preset) => self.link_preset(LoadedPreset::of(entry, &preset), Some(preset)),
            Err(_) => self.link_preset(loaded, None),
        }
    }

    fn link_preset(&self, loaded: LoadedPreset, content: Option<Preset>) {
        let mut control = self.control();
        control.preset = loaded.clone();
        if let Some(content) = &content {
            (control.stored_patch, control.stored_macro_names) = (content.patch.clone(), content.macro_names.clone());
        }
        drop(control);
        self.follow(loaded.path(), content);
        self.0.link.chores.request(Chore::Publish);
        self.tell(Notice::Redraw);
    }

    /// The live values, with all else that the loaded preset holds. Its samples are not kept in memory, so the file is
    /// read again; if it has gone, the sound is saved without them.
    fn whole_sound(&self, live: &Applied) -> Preset {
        let from_file = live.preset.entry().and_then(|entry| entry.read().ok());
        let mut sound = from_file.unwrap_or_else(|| {
            let (known, mut sound) = (self.known_preset().unwrap_or_default(), Preset::default());
            sound.copy_values(&known, Param::ALL);
            (sound.tags, sound.description) = (known.tags, known.description);
            sound
        });
        (sound.patch, sound.macro_names) = (live.after.clone(), self.macro_names());
        sound
    }

    /// Writes only what differs, so that values which we cannot play, and did not touch, stay in the file.
    fn save_differences(&self, live: &Applied, author: &Author, note: &str) -> Result<Saving> {
        let target = &live.preset;
        let stored = match target.entry() {
            Some(entry) => entry.read_without_samples().map_err(refused)?.patch,
            None => self.control().stored_patch.clone(),
        };
        let params: Vec<Param> = stored.differences(&live.after).collect();
        let wanted = StoredChange::wanted(target, &live.after, params).with_macro_names(indexed(&self.macro_names()));
        match self.store(&wanted, author, note).0 {
            Saving::NoFile => {
                Err(refused(format!("{:?} is built in and cannot be changed; give the sound a name", target.name)))
            }
            Saving::Failed(cause) => Err(refused(cause)),
            saving => Ok(saving),
        }
    }
}
