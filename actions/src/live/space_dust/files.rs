//! What the original Space Dust's files say, and writing them so that it notices.
//!
//! Once a second it reloads the loaded preset's file if that has a new modification time, and writes its values to
//! `current.sdpreset` if any has moved. A new name alone is not published, and the file outlives the plugin.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result};
use moondust_engine::Param;
use moondust_instance::{LoadedPreset, PresetSource};
use moondust_presets::{EditNote, Entry, Folders, Library, Preset, Saved};

use crate::live::synth::BUILT_IN;

pub const LOOK_EVERY: Duration = Duration::from_millis(25);
/// Files are stamped from a coarser clock than ours.
const FILE_CLOCK_LAG: Duration = Duration::from_millis(20);

pub struct SpaceDustFiles(pub Folders);

/// One writing of `current.sdpreset`.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Publication {
    pub time: SystemTime,
    pub path: PathBuf,
}

/// What the files say that it plays.
pub struct PublishedSound {
    pub publication: Publication,
    pub name: String,
    /// `None` if the sound has never been saved.
    pub file: Option<(Entry, Preset)>,
    /// The file's content with the musician's unsaved knob moves.
    pub sound: Preset,
}

impl SpaceDustFiles {
    /// The newest, of the places where it may publish.
    pub fn publication(&self) -> Option<Publication> {
        let paths = self.0.space_dust_data().iter().map(|folder| folder.join("current.sdpreset"));
        paths.filter_map(|path| Some(Publication { time: modified(&path)?, path })).max()
    }

    pub fn sound(&self) -> Result<PublishedSound> {
        let publication = self.publication().context(
            "The original Space Dust has not published a sound on this computer. That takes version 1.0.18 or later.",
        )?;
        // It may be half written just now.
        let live = Preset::read(&publication.path).or_else(|_| {
            std::thread::sleep(10 * LOOK_EVERY);
            Preset::read(&publication.path)
        });
        let live = live.with_context(|| {
            format!("What the original Space Dust plays is unreadable (instance=\"{BUILT_IN}\" works without it)")
        })?;
        let name = live.recorded_name().to_owned();
        let entry = self.library().find(&name).ok().filter(|entry| entry.path().is_some());
        let Some(entry) = entry else { return Ok(PublishedSound { publication, name, file: None, sound: live }) };
        let stored = entry.read()?;
        let mut sound = stored.clone();
        // Values published before the file last changed are not knob moves: they are out of date.
        if entry.path().and_then(modified).is_none_or(|written_at| written_at <= publication.time) {
            let is_knob_move = |&param: &Param| !param.is_added() && !is_stand_in(&stored, param);
            sound.copy_values(&live, stored.patch.differences(&live.patch).filter(is_knob_move));
        }
        Ok(PublishedSound { publication, name, file: Some((entry, stored)), sound })
    }

    /// Writes only what differs from the file as it is now, so that an edit by another program meanwhile is kept.
    pub fn write(&self, entry: &Entry, sound: &Preset, note: &EditNote) -> Result<Saved<()>> {
        let known = entry.read()?;
        // Where times are kept in whole seconds, a second write within one would go unnoticed.
        let second = |time: SystemTime| time.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
        while entry.path().and_then(modified).map(second) == Some(second(SystemTime::now() - FILE_CLOCK_LAG)) {
            std::thread::sleep(LOOK_EVERY);
        }
        let saved = self.library().edit_for_instance(&entry.name, note, |stored| {
            stored.copy_values(sound, known.patch.differences(&sound.patch));
            anyhow::Ok(())
        })?;
        // Putting a moved knob back leaves the file as it is, and Space Dust must reload it all the same.
        if let Some(path) = entry.path().filter(|_| saved.before == saved.after) {
            let touched = File::options().write(true).open(path).and_then(|file| file.set_modified(SystemTime::now()));
            touched.with_context(|| format!("cannot touch {}", path.display()))?;
        }
        Ok(saved)
    }

    /// Undoes a [`write`](Self::write) that was the last step of the preset's history.
    pub fn take_back(&self, saved: &Saved<()>, author: &str) -> Result<()> {
        if saved.before != saved.after {
            self.library().undo(&saved.entry.name, author)?;
        }
        Ok(())
    }

    /// Another preset with just these values, the newest of them, with the time that it was written. Saving it or
    /// loading it moves no value, so Space Dust may be on it without having said so.
    pub fn twin_of(&self, published: &PublishedSound) -> Option<(SystemTime, String)> {
        let own = published.file.as_ref().map(|(entry, _)| entry);
        let others = self.library().list().entries.into_iter().filter(|entry| Some(entry) != own);
        let twin = |entry: Entry| {
            let time = modified(entry.path()?)?;
            let patch = entry.read_without_samples().ok()?.patch;
            let is_same = patch.differences(&published.sound.patch).all(Param::is_added);
            is_same.then_some((time, entry.name))
        };
        others.filter_map(twin).max()
    }

    /// Its own preset folder, which need not be ours.
    pub fn library(&self) -> Library {
        self.0.space_dust_presets().map_or_else(|| Library::open(&self.0), |folder| Library::at(&self.0, folder))
    }
}

impl PublishedSound {
    pub fn entry(&self) -> Result<&Entry> {
        self.file.as_ref().map(|(entry, _)| entry).with_context(|| {
            format!(
                "Space Dust is on an unsaved sound ({:?}), and a preset's file is the only way to change it. Nothing \
                 changed. Ask the musician to save the sound in Space Dust, then move any knob, which makes it report \
                 the new name. If Space Dust is not running, use instance=\"{BUILT_IN}\".",
                self.name
            )
        })
    }

    pub fn loaded(&self) -> LoadedPreset {
        let path = self.file.as_ref().and_then(|(entry, _)| entry.path());
        let source = path.map_or(PresetSource::Init, |path| PresetSource::File(path.into()));
        LoadedPreset { name: self.name.clone(), source, warnings: self.sound.warnings() }
    }
}

/// Whether the file holds a V2 value here, which Space Dust 1 publishes clamped.
fn is_stand_in(preset: &Preset, param: Param) -> bool {
    let mut plain = preset.clone();
    plain.set(param, preset.patch[param]);
    plain != *preset
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|metadata| metadata.modified()).ok()
}
