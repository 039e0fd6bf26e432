//! Sorts a MIDI file's notes into what will be a song's tracks.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};

use midly::MidiMessage;

use super::channel::{Channel, ChannelEvent, ChannelMessage, Standard};
use super::instruments::{self, Instrument};
use super::{BANK_CONTROLLER, DRUM_CHANNEL};
use crate::song::PlayedNote;
use crate::time::{DAW_TICKS_PER_BEAT, TICKS_PER_BEAT, Ticks};

/// What is no longer told apart, so that a large file fits a song's tracks. Each includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Merged {
    Nothing,
    FileTracks,
    Programs,
    /// And the drum parts, which all go to channel 10.
    Ports,
}

pub struct ImportedTrack {
    /// The file's track that it comes from, unless those are merged.
    pub file_track: Option<usize>,
    pub channel: Channel,
    pub is_drums: bool,
    pub program: Option<u8>,
    pub instrument: Instrument,
    pub strikes: Vec<PlayedNote>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum PartSound {
    Program(u8),
    Drum(Instrument),
}

/// The program of each channel, with the time at which it was chosen. Tracks that share a channel may each choose their
/// own, and a track without notes on it chooses for all.
#[derive(Default)]
struct Programs(HashMap<Channel, HashMap<Option<usize>, (u8, Ticks)>>);

impl Programs {
    fn choose(&mut self, event: &ChannelEvent, program: u8, is_for_all: bool) {
        let chosen = self.0.entry(event.channel).or_default();
        if is_for_all {
            chosen.clear();
        }
        chosen.extend([None, Some(event.track)].map(|track| (track, (program, event.at))));
    }

    fn of(&self, event: &ChannelEvent) -> Option<(u8, Ticks)> {
        let chosen = self.0.get(&event.channel)?;
        chosen.get(&Some(event.track)).or(chosen.get(&None)).copied()
    }
}

/// A track for each program or kind of drum on each channel of each of the file's tracks, and the number of program
/// changes that got none. A note that is never released lasts until `file_end`.
pub fn voices(
    events: &[ChannelEvent],
    standard: Standard,
    merged: Merged,
    file_end: Ticks,
) -> (Vec<ImportedTrack>, usize) {
    let players: HashSet<_> =
        events.iter().filter(|it| it.strike().is_some()).map(|it| (it.track, it.channel)).collect();
    let (mut programs, mut banks, mut part_modes) = (Programs::default(), HashMap::new(), HashMap::new());
    let (mut voices, mut first_programs, mut lost_changes) = (BTreeMap::new(), HashMap::new(), HashSet::new());
    let mut held = HashMap::<_, VecDeque<(_, usize)>>::new();
    for event @ &ChannelEvent { at, track, channel, message } in events {
        if let Some((key, velocity)) = event.strike() {
            let is_drums =
                standard.plays_drums(channel, banks.get(&channel).copied(), part_modes.get(&channel).copied());
            let chosen = programs.of(event);
            let mut program = chosen.map(|(program, _)| program);
            if is_drums || merged >= Merged::Programs {
                let first = *first_programs.entry((channel, is_drums)).or_insert(program);
                let lost = chosen.filter(|&(program, _)| program != first.unwrap_or(0));
                lost_changes.extend(lost.map(|(_, chosen_at)| (channel, chosen_at)));
                program = first;
            }
            let instrument = if is_drums { instruments::drum(key) } else { instruments::melodic(program.unwrap_or(0)) };
            let sound = if is_drums { PartSound::Drum(instrument) } else { PartSound::Program(program.unwrap_or(0)) };
            let file_track = (merged < Merged::FileTracks).then_some(track);
            let own =
                if is_drums && merged == Merged::Ports { Channel { number: DRUM_CHANNEL, ..channel } } else { channel };
            let id = (file_track, own, sound);
            let new = ImportedTrack { file_track, channel: own, is_drums, program, instrument, strikes: Vec::new() };
            let strikes = &mut voices.entry(id).or_insert(new).strikes;
            held.entry((track, channel, key)).or_default().push_back((id, strikes.len()));
            strikes.push(PlayedNote { down: at, up: at, key, velocity });
            continue;
        }
        match message {
            ChannelMessage::Midi(MidiMessage::NoteOn { key, .. } | MidiMessage::NoteOff { key, .. }) => {
                let oldest = held.get_mut(&(track, channel, key.as_int())).and_then(VecDeque::pop_front);
                if let Some((id, index)) = oldest
                    && let Some(voice) = voices.get_mut(&id)
                {
                    let strike = &mut voice.strikes[index];
                    // Drum hits are often of no length at all.
                    strike.up = if at > strike.down { at } else { at + TICKS_PER_BEAT / DAW_TICKS_PER_BEAT };
                }
            }
            ChannelMessage::Midi(MidiMessage::ProgramChange { program }) => {
                programs.choose(event, program.as_int(), !players.contains(&(track, channel)));
            }
            ChannelMessage::Midi(MidiMessage::Controller { controller, value }) if controller == BANK_CONTROLLER => {
                banks.insert(channel, value.as_int());
            }
            ChannelMessage::PartMode(is_drums) => _ = part_modes.insert(channel, is_drums),
            ChannelMessage::Midi(_) => {}
        }
    }
    let mut voices: Vec<_> = voices.into_values().collect();
    for voice in &mut voices {
        let longest = if voice.is_drums { 0 } else { file_end };
        for never_released in voice.strikes.iter_mut().filter(|strike| strike.up == strike.down) {
            never_released.up = longest.max(never_released.down + TICKS_PER_BEAT / 4);
        }
    }
    // A track's programs follow each other as they come in.
    voices.sort_by_key(|it| (it.file_track, it.channel, if it.is_drums { Ticks::MAX } else { it.strikes[0].down }));
    (voices, lost_changes.len())
}
