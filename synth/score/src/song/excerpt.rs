//! A few seconds of a track's own notes, to judge its sound on.

use super::Song;
use crate::time::to_beats;
use crate::{Note, Phrase};

/// Enough for a bar or two, and short enough to be rendered hundreds of times in a search.
const LONGEST_S: f64 = 4.0;
/// A note that would be cut shorter than this is left out.
const SHORTEST_S: f64 = 0.25;

impl Song {
    /// The opening notes of the section in which the track plays most. `None` if it never plays.
    pub fn excerpt(&self, track: usize) -> Option<Phrase> {
        let (placement, section) =
            self.placed().min_by_key(|(_, section)| std::cmp::Reverse(section.parts[track].strikes.len()))?;
        let strikes = &section.parts[track].strikes;
        let song_s = |at| self.tempo.seconds_at(to_beats(placement.start + at));
        let first_s = song_s(strikes.first()?.down);
        let notes = strikes.iter().map(|strike| {
            let (start_s, end_s) = (song_s(strike.down) - first_s, (song_s(strike.up) - first_s).min(LONGEST_S));
            Note { start_s, length_s: end_s - start_s, key: strike.key, velocity: f32::from(strike.velocity) / 127.0 }
        });
        let notes = notes.take_while(|note| note.start_s <= LONGEST_S - SHORTEST_S);
        Some(Phrase::from_notes(notes, self.tempo.transport_at(first_s).tempo_bpm))
    }
}
