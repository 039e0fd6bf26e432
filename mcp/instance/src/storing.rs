//! Writes some of the live values to the loaded preset's file, or to a song, and leaves the rest there as it is.

use std::path::Path;

use moondust_presets::{Library, Note, Preset};

use crate::error::{Result, refused};
use crate::instance::Instance;
use crate::status::PresetSource;
use crate::step::{Author, Saving};
use crate::stored_change::{StoredChange, changed_since};

impl Instance {
    /// The caller has called [`lock_disk`](Self::lock_disk).
    pub(crate) fn store(&self, wanted: &StoredChange, author: &Author, note: &str) -> (Saving, Option<StoredChange>) {
        let outcome = match &wanted.preset.source {
            PresetSource::Init | PresetSource::Factory => Ok((Saving::NoFile, None)),
            PresetSource::File(path) => self.store_in_file(path, wanted, author, note),
            PresetSource::Song => self.store_in_song(wanted, author, note),
        };
        outcome.unwrap_or_else(|cause| (Saving::Failed(cause.to_string()), None))
    }

    fn store_in_file(
        &self,
        path: &Path,
        wanted: &StoredChange,
        by: &Author,
        note: &str,
    ) -> Result<(Saving, Option<StoredChange>)> {
        let (Some(folder), Some(file_name)) = (path.parent().filter(|_| path.exists()), path.file_name()) else {
            return Err(refused(format!("{} is no longer there; save the sound under a name", path.display())));
        };
        let write = |preset: &mut Preset| Ok::<_, moondust_presets::Error>(wanted.write_to(preset));
        let saved = Library::at(self.folders(), folder)
            .edit_for_instance(&file_name.to_string_lossy(), &Note::new(note, by.to_string()), write)
            .map_err(refused)?;
        let not_ours = wanted.changed_in(&saved.before);
        self.note_own_save(path, saved.before, saved.after, &wanted.params);
        let saving = if not_ours.is_empty() {
            Saving::Preset(wanted.preset.name.clone())
        } else {
            Saving::Failed(changed_since(&not_ours))
        };
        Ok((saving, saved.outcome))
    }

    fn store_in_song(
        &self,
        wanted: &StoredChange,
        author: &Author,
        note: &str,
    ) -> Result<(Saving, Option<StoredChange>)> {
        let song_writer = self.0.song_writer.as_ref().ok_or_else(|| refused("this instance is not part of a song"))?;
        // The song reaches the live sound only at the next bar, so it may be ahead: write all that is asked.
        let wanted = StoredChange { before: None, ..wanted.clone() };
        let values: Vec<_> = wanted.params.iter().map(|&param| (param, wanted.after.patch[param])).collect();
        let place = song_writer.keep(&values, author, note).map_err(refused)?;
        let stored = self.change(|control| {
            let mut track = Preset::new(control.stored_patch.clone());
            let stored = wanted.write_to(&mut track);
            control.stored_patch = track.patch;
            stored
        });
        Ok((Saving::Song(place), stored))
    }
}
