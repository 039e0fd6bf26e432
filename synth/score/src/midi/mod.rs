//! Standard MIDI Files: reading them, and making songs from them and them from songs.

mod channel;
mod export;
mod import;
mod instruments;
mod left_out;
mod moves;
mod names;
mod outline;
mod playing;
mod read;
mod song_text;
mod values;
mod voices;

pub use export::MidiExport;
pub use import::{Imported, import_midi};
pub(crate) use playing::{ignored, paired};
pub use read::{MAX_MIDI_BYTES, MidiError, MidiFile};

/// Channel 10, counted from 0.
const DRUM_CHANNEL: u8 = 9;
/// General MIDI 2's banks, which make any channel play drums or not.
const DRUM_BANK: u8 = 120;
const MELODY_BANK: u8 = 121;
const BANK_CONTROLLER: u8 = 0;
const VOLUME_CONTROLLER: u8 = 7;
const PAN_CONTROLLER: u8 = 10;

fn microseconds_per_beat(bpm: f64) -> u32 {
    (60e6 / bpm).round() as u32
}

#[cfg(test)]
mod real_files_tests;
#[cfg(test)]
mod tests;
