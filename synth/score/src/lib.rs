//! Notes, chords, patterns, MIDI files and songs. Nothing here touches a file or makes a sound by itself.

mod chord;
mod midi;
mod musicxml;
mod pattern;
mod phrase;
mod pitch;
mod playhead;
mod scale;
mod song;
mod time;

pub use midi::{Imported, MAX_MIDI_BYTES, MidiError, MidiExport, import_midi};
pub use pattern::{PATTERN_HELP, PatternError};
pub use phrase::{MAX_LENGTH_S, Note, Phrase, PhraseError, TimedEvent};
pub use pitch::{note_name, parse_note};
pub use playhead::Playhead;
pub use scale::{MAX_SCALE_BYTES, Scale, ScaleError};
pub use song::{
    ControllerValues, MAX_SONG_BYTES, Place, SONG_HELP, Song, SongError, Track, TrackAutomation, TrackCursor,
    TrackMoment,
};
pub use time::{DEFAULT_TEMPO_BPM, TEMPO_RANGE_BPM, TempoChange, TempoMap};
