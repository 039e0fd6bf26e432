//! A song: tracks with their sounds, and sections of notes in an arrangement.

mod automation;
mod control;
mod cursor;
mod curve;
mod duck;
mod error;
mod excerpt;
mod fields;
mod lane;
mod read;
mod read_only;
mod section;
mod signature;
mod sounds;
mod timeline;

use std::f32::consts::{FRAC_PI_4, SQRT_2};

use crate::time::{TempoMap, Ticks};
pub use automation::{ControllerValues, TrackAutomation, TrackMoment};
pub(crate) use control::{Control, Controller, USUAL_BEND_SEMITONES, VOLUME_RANGE_DB, bend_semitones};
pub use cursor::TrackCursor;
pub(crate) use curve::Curve;
pub use error::SongError;
pub use read::MAX_SONG_BYTES;
pub(crate) use read::{MAX_BEATS, MAX_SECTIONS, MAX_TEMPO_CHANGES, MAX_TRACKS, RESERVED_NAMES, is_letter};
pub(crate) use section::{MAX_LANES, MAX_POINTS, PlayedNote, SONG_TEMPO_RANGE_BPM, SongSection, Style, TrackPart};
pub(crate) use signature::{KeySignature, TimeSignature};
pub use timeline::Place;

/// The file format by example, for tool descriptions. [`PATTERN_HELP`](crate::PATTERN_HELP) describes the notes.
pub const SONG_HELP: &str = r#"title = "Sketch"
tempo = 104
time = "4/4"
key = "A minor"
swing = 54 # 50 is straight, 67 triplets; swing_step = "1/8" swings eighths
arrangement = ["verse*2", "chorus"]
loop = "verse" # when playing; or "5-8", or true
limiter = true

[tracks.bass] # one preset each, so a track for each drum
preset = "Crater Bass"
volume = -3 # dB; also pan (-1 to 1), mute, solo, transpose, step
overrides = { filterCutoff = "600 Hz" }
routes = ["Velocity -> filterCutoff 1 oct"]
duck = { by = "kick", depth = "9 dB", release = "180 ms" }

[tracks.kick]
preset = "Impact Kick"
step = "1/16"

[sections.verse]
bars = 4 # shorter patterns repeat to fill them; may set its own tempo, time, key, swing
bass = "1/8 A1 . A1 C2 - . E2 G2 | F1:4 G1:4 |"
kick = "C2 ...x...x...x..."

[sections.chorus] # tracks left out rest
bass = "F1:4 | G1:4 |"
"bass.filterCutoff" = "400 Hz -> 8 kHz" # the last value stays
"bass.bend" = "@5 0 -> @6 2 st @8 0" # at beats; also volume, pan, bend, wheel, pedal, pressure, expression"#;

/// A checked song, ready to play.
#[derive(Clone, Debug, PartialEq)]
pub struct Song {
    pub(crate) title: String,
    pub(crate) tracks: Vec<Track>,
    pub(crate) sections: Vec<SongSection>,
    pub(crate) arrangement: Vec<Placement>,
    pub(crate) tempo: TempoMap,
    volume_db: f32,
    has_limiter: bool,
    looped: Option<String>,
}

/// One sound and its place in the mix.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Track {
    pub name: String,
    /// The name of a preset, which the song does not look up by itself.
    pub preset: String,
    pub(crate) volume_db: f32,
    pub(crate) pan: f32,
    /// From 0, and only for exported MIDI files.
    pub(crate) midi_port: Option<u8>,
    pub(crate) midi_channel: Option<u8>,
    pub(crate) midi_program: Option<u8>,
    pub(crate) midi_bank: Option<u8>,
    pub(crate) duck: Option<duck::Duck>,
    mute: bool,
    solo: bool,
    preset_line: usize,
    overrides: Vec<sounds::Override>,
    routes: sounds::RouteLines,
    step: Option<Ticks>,
    transposition: i32,
}

/// One playing of a section.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Placement {
    pub section: usize,
    pub start: Ticks,
    pub first_bar: usize,
}

impl Song {
    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    pub fn tempo(&self) -> &TempoMap {
        &self.tempo
    }

    /// What the file says to loop, as [`bars_of`](Self::bars_of) takes it.
    pub fn looped(&self) -> Option<&str> {
        self.looped.as_deref()
    }

    /// Whether the mix goes through the master limiter.
    pub fn has_limiter(&self) -> bool {
        self.has_limiter
    }

    /// Whether mute and solo let a track through.
    pub fn is_heard(&self, track: usize) -> bool {
        let own = &self.tracks[track];
        !own.mute && (own.solo || self.tracks.iter().all(|other| !other.solo))
    }

    /// What a track's left and right channels are multiplied by in the mix, before any automation. Panning keeps their power.
    pub fn gains(&self, track: usize) -> [f32; 2] {
        self.gains_at(track, self.tracks[track].volume_db, self.tracks[track].pan)
    }

    fn gains_at(&self, track: usize, volume_db: f32, pan: f32) -> [f32; 2] {
        let gain = if self.is_heard(track) { 10f32.powf((volume_db + self.volume_db) / 20.0) } else { 0.0 };
        let side = |towards: f32| if pan == 0.0 { gain } else { gain * SQRT_2 * ((1.0 + towards) * FRAC_PI_4).sin() };
        [side(-pan), side(pan)]
    }

    /// How many notes a track plays in the whole arrangement.
    pub fn note_count(&self, track: usize) -> usize {
        self.placed().map(|(_, section)| section.parts[track].strikes.len()).sum()
    }

    /// The sections in playing order.
    pub(crate) fn placed(&self) -> impl Iterator<Item = (&Placement, &SongSection)> {
        self.arrangement.iter().map(|placement| (placement, &self.sections[placement.section]))
    }

    /// Every note of a track as it is played, in order, timed from the start of the song.
    pub(crate) fn strikes(&self, track: usize) -> impl Iterator<Item = PlayedNote> {
        self.placed().flat_map(move |(placement, section)| {
            section.parts[track].strikes.iter().map(|strike| strike.later_by(placement.start))
        })
    }
}

#[cfg(test)]
mod automation_tests;
#[cfg(test)]
pub(crate) mod random;
#[cfg(test)]
mod tests;
