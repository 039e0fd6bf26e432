//! Measuring a patch, a recording or a song, in one form so that any two can be compared.

use std::path::Path;

use anyhow::Result;
use moondust_engine::Patch;
use moondust_listen::{Audio, Audition, Budget, Heard, edit_effect, listen, listen_to_file, picture};
use moondust_songs::SongReport;

#[non_exhaustive]
pub struct Measured {
    pub name: String,
    pub heard: Heard,
    /// For a patch: what was played, and how it came out.
    pub rendered: Option<(Audition, Audio)>,
}

impl Measured {
    pub fn of_patch(name: impl Into<String>, patch: &Patch, audition: Audition) -> Result<Self> {
        let (heard, audio) = listen(patch, &audition)?;
        Ok(Self { name: name.into(), heard, rendered: Some((audition, audio)) })
    }

    /// `progress` gets the share that is done.
    pub fn of_recording(path: &Path, budget: &Budget, progress: impl FnMut(f64)) -> Result<Self> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { name, heard: listen_to_file(path, budget, progress)?, rendered: None })
    }

    pub fn of_song(name: impl Into<String>, report: SongReport) -> Self {
        Self { name: name.into(), heard: report.mix, rendered: None }
    }

    /// The notes that a patch was played with. Two patches only compare on the same ones.
    pub fn audition(&self) -> Option<&Audition> {
        self.rendered.as_ref().map(|(audition, _)| audition)
    }

    /// What was measured: the notes for a patch, and otherwise the audio's length and format.
    pub fn material(&self) -> String {
        self.audition().map_or_else(|| self.heard.format(), Audition::to_string)
    }

    pub fn comparison(&self, other: &Measured) -> String {
        self.heard.comparison(&self.name, &other.heard, &other.name)
    }

    /// A PNG, with the other sound first if there is one.
    pub fn picture(&self, other: Option<&Measured>) -> Result<Vec<u8>> {
        let titled: Vec<_> = other.into_iter().chain([self]).map(|sound| (sound.name.as_str(), &sound.heard)).collect();
        Ok(picture(&titled)?)
    }
}

/// What a change did to a sound. It renders, so call it once the change has been made. The sound's name says where on
/// the keyboard it is played.
pub fn measure_change(name: &str, tempo_bpm: f64, before: &Patch, after: &Patch) -> String {
    let [old, new] = [before, after].map(|patch| Audition::suiting(patch, name, tempo_bpm));
    edit_effect(before, after, if new.phrase().length_s() > old.phrase().length_s() { &new } else { &old })
}
