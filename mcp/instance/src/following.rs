//! Hot reload: following the loaded preset's file, and publishing the live sound to ours.

use std::path::Path;

use moondust_engine::Param;
use moondust_presets::{Entry, Preset, Watcher, write_atomically};

use crate::chores::Chore;
use crate::control_state::Subsystem;
use crate::followed_file::stamp_of;
use crate::instance::Instance;
use crate::side_effects::SideEffects;
use crate::status::{Role, indexed};
use crate::step::Author;
use crate::threads::lock;

impl Instance {
    /// False if it has begun already.
    pub(crate) fn begin_following(&self) -> bool {
        let mut following = lock(&self.0.following);
        if std::mem::replace(&mut following.started, true) {
            return false;
        }
        let link = self.0.link.clone();
        following.watcher = Some(Watcher::new(move |_| link.chores.request(Chore::FollowFile)));
        following.aim_watcher();
        true
    }

    pub(crate) fn end_following(&self) {
        let watcher = lock(&self.0.following).watcher.take();
        drop(watcher);
    }

    pub(crate) fn follow(&self, path: Option<&Path>, known: Option<Preset>) {
        let mut following = lock(&self.0.following);
        (following.path, following.known, following.stamp) = (path.map(Path::to_owned), known, None);
        following.aim_watcher();
        drop(following);
        self.report(Subsystem::PresetFile, None);
    }

    pub(crate) fn known_preset(&self) -> Option<Preset> {
        lock(&self.0.following).known.clone()
    }

    pub(crate) fn follow_file_if_changed(&self) {
        let following = lock(&self.0.following);
        let (path, stamp) = (following.path.clone(), following.stamp);
        drop(following);
        if path.is_some_and(|path| stamp.is_none() || stamp != stamp_of(&path)) {
            self.follow_file();
        }
    }

    pub(crate) fn follow_file(&self) {
        let _disk = self.lock_disk();
        let Some(path) = lock(&self.0.following).path.clone() else { return };
        let stamp = stamp_of(&path);
        let read = Preset::read_without_samples(&path);
        let problem = read.as_ref().err().map(|error| format!("the sound stays as it was without its preset: {error}"));
        if let Ok(preset) = read {
            self.take_file(preset, &[]);
        }
        lock(&self.0.following).stamp = stamp;
        self.report(Subsystem::PresetFile, problem);
    }

    /// Our own save is no news, but what it found in the file may be.
    pub(crate) fn note_own_save(&self, path: &Path, found: Preset, written: Preset, params: &[Param]) {
        if lock(&self.0.following).path.as_deref() == Some(path) {
            self.take_file(found.without_samples(), params);
            self.take_file(written.without_samples(), &Param::ALL);
            lock(&self.0.following).stamp = stamp_of(path);
        }
    }

    /// Moves the values that changed in the file, and no others, so that unsaved knob moves survive.
    fn take_file(&self, preset: Preset, but_for: &[Param]) {
        let earlier = lock(&self.0.following).known.replace(preset.clone());
        if earlier.as_ref() == Some(&preset) {
            return;
        }
        let moved = earlier.as_ref().map(|earlier| preset.values_to_follow(earlier)).unwrap_or_default();
        let is_renamed =
            |&(index, name): &(usize, &str)| earlier.as_ref().is_some_and(|earlier| earlier.macro_names[index] != name);
        self.change(|control| {
            control.preset.warnings = preset.warnings();
            (control.stored_patch, control.stored_macro_names) = (preset.patch.clone(), preset.macro_names.clone());
            if !control.options.refuse_outside_edits {
                let changes = control.set(moved.into_iter().filter(|(param, _)| !but_for.contains(param)));
                let macro_names = control.name_macros(indexed(&preset.macro_names).filter(is_renamed));
                control.record_edit(Author::File, "", changes, SideEffects { macro_names, ..SideEffects::default() });
            }
        });
    }

    /// Writes `current.sdpreset` as Space Dust does: under the loaded name, or Init if no file is behind the sound.
    pub(crate) fn publish(&self) {
        if self.0.role == Role::Track {
            return;
        }
        let loaded = self.control().preset.clone();
        let entry = loaded.entry().filter(|entry| entry.path().is_some()).unwrap_or_else(Entry::init);
        let mut sound = Preset::new(self.patch());
        sound.macro_names = self.macro_names();
        let xml = sound.to_xml(entry.short_name());
        // If this fails, so does the write, which names the cause.
        let _ = std::fs::create_dir_all(self.folders().data());
        let failure = write_atomically(&self.folders().current_sound_file(), xml.as_bytes()).err();
        self.report(
            Subsystem::Publishing,
            failure.map(|error| format!("the live sound is not being published: {error}")),
        );
    }
}
