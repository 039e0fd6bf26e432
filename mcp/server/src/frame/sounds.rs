//! Arguments that name a sound or say how to change one, worded and read in one place.

use std::path::PathBuf;

use anyhow::{Result, bail};
use moondust_actions::{Snapshot, SoundTarget};
use moondust_listen::is_audio_name;

use super::paths::unquoted;
use super::{ArgumentType, Call, Tool};

impl Call<'_> {
    /// The synth that `instance` names, or else the current one.
    pub fn synth(&self) -> Result<Snapshot> {
        self.workspace().synths.current(self.get("instance"))
    }

    /// The `preset`, or the `track` of a `song`, and otherwise the current sound.
    pub fn target(&self) -> Result<SoundTarget> {
        match ["preset", "song", "track"].map(|name| self.get::<String>(name)) {
            [None, None, None] => self.current_target(),
            [Some(name), None, None] => self.workspace().preset_target(&name),
            [None, Some(song), Some(track)] => self.workspace().track_target(&song, &track),
            _ => bail!("`song` and `track` go together, and without `preset`."),
        }
    }

    /// A preset by name, or for "current" the current sound.
    pub fn target_named(&self, name: &str) -> Result<SoundTarget> {
        if name.trim().eq_ignore_ascii_case("current") {
            self.current_target()
        } else {
            self.workspace().preset_target(name)
        }
    }

    pub fn current_target(&self) -> Result<SoundTarget> {
        self.workspace().current_target(self.get("instance"))
    }

    /// For an argument that names an audio file, a preset or "current": the file, if it is one.
    pub fn audio_path(&self, text: &str) -> Result<Option<PathBuf>> {
        // A preset in a subfolder has a slash in its name too.
        let is_path = text.contains(std::path::is_separator) && self.workspace().library().find(text).is_err();
        (is_path || is_audio_name(unquoted(text))).then(|| self.path(text)).transpose()
    }

    pub fn note_or(&self, default: &str) -> String {
        self.get("note").unwrap_or_else(|| default.to_owned())
    }
}

impl Tool {
    pub fn on_sound(self) -> Self {
        self.optional(
            "instance",
            ArgumentType::Text,
            "Rarely needed: a synth from get_status. Holds until \"auto\"; over HTTP, repeat it.",
        )
    }

    pub fn edits_sound(self) -> Self {
        let save = "false leaves the loaded preset's file alone.";
        self.replaces().noted().optional("save", ArgumentType::Switch, save).guarded().on_sound()
    }

    pub fn keeps_to_space_dust(self) -> Self {
        let description = "true uses only what Space Dust can play.";
        self.optional("space_dust_only", ArgumentType::Switch, description)
    }

    pub fn noted(self) -> Self {
        self.optional("note", ArgumentType::Text, "Why, in a few words, for the history.")
    }

    pub fn guarded(self) -> Self {
        self.optional("confirm", ArgumentType::Switch, "true allows a held-back jump in level. Ask first.")
    }
}
