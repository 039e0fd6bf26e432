//! Something for one synth to play: events at their times, with a tempo.

use moondust_engine::Event;

use crate::midi::{MidiError, MidiFile};
use crate::midi::{ignored, paired};
use crate::pattern::{Grid, Pattern, PatternError};
use crate::time::{TEMPO_RANGE_BPM, TempoMap, to_beats};

/// The longest phrase or song.
pub const MAX_LENGTH_S: f64 = 3600.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TimedEvent {
    pub at_s: f64,
    pub event: Event,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Note {
    pub start_s: f64,
    pub length_s: f64,
    pub key: u8,
    /// From 0 to 1.
    pub velocity: f32,
}

/// Why a pattern cannot be played.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum PhraseError {
    #[error("in the notes, {0}")]
    Pattern(PatternError),
    #[error("the tempo is {0}, but must be from {low} to {high} BPM", low = TEMPO_RANGE_BPM.start(), high = TEMPO_RANGE_BPM.end())]
    Tempo(f64),
    #[error("the pattern holds no notes; try \"C3 E3 G3 [C]:4\"")]
    NoNotes,
    #[error("the notes last {0:.0} s, and the limit is {MAX_LENGTH_S} s")]
    TooLong(f64),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Phrase {
    events: Vec<TimedEvent>,
    tempo: TempoMap,
    length_s: f64,
    ignored: Vec<String>,
}

impl Phrase {
    /// Reads the language that [`PATTERN_HELP`](crate::PATTERN_HELP) describes.
    pub fn from_pattern(text: &str, tempo_bpm: f64) -> Result<Self, PhraseError> {
        if !TEMPO_RANGE_BPM.contains(&tempo_bpm) {
            return Err(PhraseError::Tempo(tempo_bpm));
        }
        let pattern = Pattern::parse(text, Grid::default()).map_err(PhraseError::Pattern)?;
        let tempo = TempoMap::constant(tempo_bpm);
        let seconds_at = |ticks| tempo.seconds_at(to_beats(ticks));
        let presses = pattern.notes.iter().map(|note| Press {
            down: seconds_at(note.start),
            up: seconds_at(note.release()),
            key: note.key,
            velocity: f32::from(note.velocity) / 127.0,
        });
        let mut phrase = Self::from_presses(presses.collect(), tempo.clone());
        phrase.length_s = phrase.length_s.max(seconds_at(pattern.length));
        match phrase.length_s {
            _ if phrase.events.is_empty() => Err(PhraseError::NoNotes),
            length_s if length_s > MAX_LENGTH_S => Err(PhraseError::TooLong(length_s)),
            _ => Ok(phrase),
        }
    }

    /// Reads a Standard MIDI File of type 0 or 1, with all its tracks and channels together.
    pub fn from_midi(bytes: &[u8]) -> Result<Self, MidiError> {
        let MidiFile { events, tempo } = MidiFile::read(bytes)?;
        let timed = events
            .iter()
            .filter_map(|event| Some(TimedEvent { at_s: tempo.seconds_at(event.beat), event: event.to_engine()? }));
        let mut phrase = Self::from_events(paired(timed.collect()), tempo.clone());
        phrase.ignored = ignored(&events);
        if !phrase.events.iter().any(|timed| matches!(timed.event, Event::NoteOn { .. })) {
            return Err(MidiError::NoNotes);
        }
        if phrase.length_s > MAX_LENGTH_S {
            let found = format!("a length of {:.0} s", phrase.length_s);
            return Err(MidiError::OverLimit { found, limit: format!("{MAX_LENGTH_S} s") });
        }
        Ok(phrase)
    }

    pub fn from_notes(notes: impl IntoIterator<Item = Note>, tempo_bpm: f64) -> Self {
        let press =
            |Note { start_s, length_s, key, velocity }| Press { down: start_s, up: start_s + length_s, key, velocity };
        Self::from_presses(notes.into_iter().map(press).collect(), TempoMap::constant(tempo_bpm))
    }

    /// Simultaneous events keep their order.
    pub fn from_events(mut events: Vec<TimedEvent>, tempo: TempoMap) -> Self {
        events.sort_by(|first, second| first.at_s.total_cmp(&second.at_s));
        let length_s = events.last().map_or(0.0, |last| last.at_s);
        Self { events, tempo, length_s, ignored: Vec::new() }
    }

    fn from_presses(mut presses: Vec<Press>, tempo: TempoMap) -> Self {
        separate(&mut presses);
        // Releases come first, so that a key can be struck again at the moment of its release.
        let releases = presses.iter().map(|press| (press.up, Event::NoteOff { channel: 0, key: press.key }));
        let strikes = presses
            .iter()
            .map(|&Press { down, key, velocity, .. }| (down, Event::NoteOn { channel: 0, key, velocity }));
        Self::from_events(releases.chain(strikes).map(|(at_s, event)| TimedEvent { at_s, event }).collect(), tempo)
    }

    /// In order of time.
    pub fn events(&self) -> &[TimedEvent] {
        &self.events
    }

    /// In order of their starts. One that is never released lasts to the end.
    pub fn notes(&self) -> Vec<Note> {
        let mut notes: Vec<Note> = Vec::new();
        let mut held = std::collections::HashMap::<_, Vec<usize>>::new();
        for &TimedEvent { at_s, event } in &self.events {
            if let Event::NoteOn { channel, key, velocity } = event {
                held.entry((channel, key)).or_default().push(notes.len());
                notes.push(Note { start_s: at_s, length_s: self.length_s - at_s, key, velocity });
            } else if let Event::NoteOff { channel, key } = event {
                for index in held.remove(&(channel, key)).unwrap_or_default() {
                    notes[index].length_s = at_s - notes[index].start_s;
                }
            }
        }
        notes
    }

    /// What its MIDI file holds that the synth does not play, such as "2 tuning SysEx messages".
    pub fn ignored(&self) -> &[String] {
        &self.ignored
    }

    pub fn tempo(&self) -> &TempoMap {
        &self.tempo
    }

    /// Up to the last event, or the last rest of a pattern. The sound's own tail comes after it.
    pub fn length_s(&self) -> f64 {
        self.length_s
    }
}

/// A key going down and up, in seconds.
#[derive(Clone, Copy)]
struct Press {
    down: f64,
    up: f64,
    key: u8,
    velocity: f32,
}

/// Sorts presses, and ends each before its key goes down again: else its release would cut the next note short.
fn separate(presses: &mut Vec<Press>) {
    presses.sort_by(|first, second| first.down.total_cmp(&second.down));
    let mut latest_of_key = [None::<usize>; 256];
    for index in 0..presses.len() {
        let Press { down, key, .. } = presses[index];
        if let Some(earlier) = latest_of_key[usize::from(key)].replace(index) {
            presses[index].up = presses[index].up.max(presses[earlier].up);
            presses[earlier].up = presses[earlier].up.min(down);
        }
    }
    presses.retain(|press| press.up > press.down);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn midi_file(format: u8, tracks: &[&[u8]]) -> Vec<u8> {
        let mut bytes = [&b"MThd\0\0\0\x06\0"[..], &[format, 0, tracks.len() as u8, 0, 96]].concat();
        for track in tracks {
            bytes.extend([&b"MTrk"[..], &(track.len() as u32 + 4).to_be_bytes(), track, b"\0\xff\x2f\0"].concat());
        }
        bytes
    }

    /// A beat at 120 BPM and then 60 BPM; two notes in running status, on either side of a text event; a bend.
    fn two_track_file() -> Vec<u8> {
        let conductor = b"\x60\xff\x51\x03\x0f\x42\x40";
        midi_file(1, &[conductor, b"\0\x91\x3c\x7f\x60\x3c\0\0\xff\x01\x01a\0\x3e\x7f\x60\x3e\0\0\xe1\0\0"])
    }

    #[test]
    fn a_midi_file_keeps_its_times_order_and_channels() {
        let phrase = Phrase::from_midi(&two_track_file()).unwrap();
        let events: Vec<_> = phrase.events().iter().map(|timed| (timed.at_s, timed.event)).collect();
        let expected = [
            (0.0, Event::NoteOn { channel: 1, key: 60, velocity: 1.0 }),
            (0.5, Event::NoteOff { channel: 1, key: 60 }),
            (0.5, Event::NoteOn { channel: 1, key: 62, velocity: 1.0 }),
            (1.5, Event::NoteOff { channel: 1, key: 62 }),
            (1.5, Event::Bend { channel: 1, amount: -1.0 }),
        ];
        assert_eq!(events, expected);
        assert_eq!(phrase.tempo().transport_at(1.0).tempo_bpm, 60.0);
    }

    #[test]
    fn a_cut_midi_file_is_refused_and_a_changed_one_never_panics() {
        let whole = two_track_file();
        // The last byte is the length of the end mark, and nothing is lost with it.
        for at in 0..whole.len() - 1 {
            assert!(Phrase::from_midi(&whole[..at]).is_err(), "cut at byte {at}");
            for byte in [0, 0x7f, 0x80, 0xff] {
                let mut changed = whole.clone();
                changed[at] = byte;
                assert!(Phrase::from_midi(&changed).map_or(true, |phrase| phrase.length_s().is_finite()));
            }
        }
        assert!(Phrase::from_midi(&[&whole[..], &[0x1a; 30]].concat()).is_ok(), "padding after the last track");
        assert_eq!(Phrase::from_midi(&midi_file(2, &[b"", b""])), Err(MidiError::SeparateSequences));
        assert_eq!(Phrase::from_midi(&midi_file(0, &[b""])), Err(MidiError::NoNotes));
    }

    #[test]
    fn a_file_that_strikes_a_key_before_lifting_it_loses_no_note_and_leaves_none_hanging() {
        let spans = |track: &[u8]| -> Vec<_> {
            let phrase = Phrase::from_midi(&midi_file(0, &[track])).unwrap();
            phrase.notes().iter().map(|note| (note.start_s, note.length_s)).collect()
        };
        // On, on, off, off; then the same without its last note-off, and a later note.
        assert_eq!(spans(b"\0\x90\x3c\x7f\x60\x3c\x7f\x60\x3c\0\x60\x3c\0"), [(0.0, 0.5), (0.5, 1.0)]);
        let missing = b"\0\x90\x3c\x7f\x60\x3c\x7f\x60\x3c\0\x60\x3c\x7f\x60\x3c\0";
        assert_eq!(spans(missing), [(0.0, 0.5), (0.5, 0.5), (1.5, 0.5)]);
    }

    #[test]
    fn what_a_file_holds_in_vain_is_named() {
        let tuning = b"\0\xf0\x0b\x7f\x7f\x08\x02\0\x01\x45\x45\x20\0\xf7";
        let controllers = b"\0\xb0\x0a\x10\0\x0a\x20\0\x40\x7f\0\x65\0\0\x64\0\0\x06\x0c\0\x63\x01\0\x06\x01";
        let phrase = Phrase::from_midi(&midi_file(1, &[tuning, controllers, b"\0\xc0\x05\0\x90\x3c\x7f"])).unwrap();
        let expected =
            ["2 CC 10 messages", "1 NRPN or unknown RPN message", "1 program change", "1 tuning SysEx message"];
        assert_eq!(phrase.ignored(), expected);
    }

    #[test]
    fn a_repeated_key_is_released_before_it_is_struck_again() {
        let phrase = Phrase::from_pattern("150% C4 C4 .", 60.0).unwrap();
        let spans: Vec<_> = phrase.notes().iter().map(|note| (note.start_s, note.length_s)).collect();
        assert_eq!(spans, [(0.0, 1.0), (1.0, 1.5)]);
        assert_eq!(phrase.length_s(), 3.0);
    }

    #[test]
    fn an_unplayable_pattern_says_why() {
        assert_eq!(Phrase::from_pattern(". .", 120.0), Err(PhraseError::NoNotes));
        assert_eq!(Phrase::from_pattern("C4", 0.0), Err(PhraseError::Tempo(0.0)));
        assert_eq!(Phrase::from_pattern("C4:4000", 60.0), Err(PhraseError::TooLong(4000.0)));
    }
}
