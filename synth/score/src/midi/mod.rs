//! Standard MIDI Files: reading them, and making songs from them and them from songs.

mod export;
mod import;
mod instruments;
mod outline;
mod playing;
mod read;
mod voices;

pub use import::{Imported, import_midi};
pub(crate) use playing::{ignored, paired};
pub use read::{MAX_MIDI_BYTES, MidiError, MidiFile};

/// Channel 10, counted from 0.
const DRUM_CHANNEL: u8 = 9;
const VOLUME_CONTROLLER: u8 = 7;
const PAN_CONTROLLER: u8 = 10;
/// General MIDI's default volume stands for a track's 0 dB, and the scale is 40 log10.
const UNITY_VOLUME: f64 = 100.0;
const CENTRE_PAN: f64 = 64.0;

fn microseconds_per_beat(bpm: f64) -> u32 {
    (60e6 / bpm).round() as u32
}

#[cfg(test)]
mod tests;
