//! Sorts a MIDI file's notes into what will be a song's tracks.

use std::collections::{BTreeMap, HashMap, VecDeque};

use midly::{MetaMessage, MidiMessage, TrackEventKind};

use super::instruments::{self, Instrument};
use super::{DRUM_CHANNEL, MidiFile, PAN_CONTROLLER, VOLUME_CONTROLLER};
use crate::song::PlayedNote;
use crate::time::{DAW_TICKS_PER_BEAT, TICKS_PER_BEAT, to_ticks};

/// The program and controllers that a channel has received so far.
#[derive(Clone, Copy, Default)]
pub struct ChannelState {
    pub program: Option<u8>,
    pub volume: Option<u8>,
    pub pan: Option<u8>,
}

pub struct ImportedTrack<'a> {
    pub channel: u8,
    /// As it stood at the first note.
    pub setup: ChannelState,
    pub instrument: Instrument,
    /// The name of its track in the file, if it has that track to itself.
    pub name: Option<&'a [u8]>,
    pub strikes: Vec<PlayedNote>,
}

/// How many messages of each kind a song has no place for.
pub type LeftOut = BTreeMap<&'static str, usize>;

/// One voice for each channel of each track, or with `merge_tracks` for each channel, and one for each kind of drum.
pub fn voices<'a>(file: &MidiFile<'a>, merge_tracks: bool) -> (Vec<ImportedTrack<'a>>, LeftOut) {
    let mut voices = BTreeMap::new();
    let mut left_out = LeftOut::new();
    let mut names = HashMap::new();
    // Tracks that share a channel may each set it up for themselves, and a track may set it up for another.
    let (mut of_channel, mut of_track) = ([ChannelState::default(); 16], HashMap::<_, ChannelState>::new());
    let mut held = HashMap::<_, VecDeque<(_, usize)>>::new();
    let mut has_played = std::collections::HashSet::new();
    for event in &file.events {
        let (now, track) = (to_ticks(event.beat), if merge_tracks { 0 } else { event.track });
        let (channel, message) = match event.kind {
            TrackEventKind::Midi { channel, message } => (channel.as_int(), message),
            TrackEventKind::Meta(MetaMessage::TrackName(name)) => {
                names.entry(event.track).or_insert(name);
                continue;
            }
            _ => continue,
        };
        let (shared, own) = (&mut of_channel[usize::from(channel)], of_track.entry((track, channel)).or_default());
        let is_early = !has_played.contains(&(track, channel));
        match message {
            MidiMessage::NoteOn { key, vel } if vel > 0 => {
                let key = key.as_int();
                let (program, volume) = (own.program.or(shared.program), own.volume.or(shared.volume));
                let setup = ChannelState { program, volume, pan: own.pan.or(shared.pan) };
                let drum = (channel == DRUM_CHANNEL).then(|| instruments::drum(key));
                let instrument = drum.unwrap_or(instruments::melodic(program.unwrap_or(0)));
                let id = (track, channel, drum);
                let voice = voices.entry(id).or_insert(ImportedTrack {
                    channel,
                    setup,
                    instrument,
                    name: None,
                    strikes: Vec::new(),
                });
                held.entry((event.track, channel, key)).or_default().push_back((id, voice.strikes.len()));
                voice.strikes.push(PlayedNote { down: now, up: now, key, velocity: vel.as_int() });
                has_played.insert((track, channel));
            }
            MidiMessage::NoteOn { key, .. } | MidiMessage::NoteOff { key, .. } => {
                let oldest = held.get_mut(&(event.track, channel, key.as_int())).and_then(VecDeque::pop_front);
                if let Some((id, index)) = oldest
                    && let Some(voice) = voices.get_mut(&id)
                {
                    let strike = &mut voice.strikes[index];
                    // Drum hits are often of no length at all.
                    strike.up = if now > strike.down { now } else { now + TICKS_PER_BEAT / DAW_TICKS_PER_BEAT };
                }
            }
            MidiMessage::ProgramChange { program } if is_early => {
                (own.program, shared.program) = (Some(program.as_int()), Some(program.as_int()));
            }
            MidiMessage::Controller { controller, value } if is_early && controller == VOLUME_CONTROLLER => {
                (own.volume, shared.volume) = (Some(value.as_int()), Some(value.as_int()));
            }
            MidiMessage::Controller { controller, value } if is_early && controller == PAN_CONTROLLER => {
                (own.pan, shared.pan) = (Some(value.as_int()), Some(value.as_int()));
            }
            other => *left_out.entry(kind_of(other)).or_default() += 1,
        }
    }

    let end = file.events.last().map_or(0, |last| to_ticks(last.beat));
    let tracks: Vec<_> = voices.keys().map(|&(track, ..)| track).collect();
    for (&(track, ..), voice) in &mut voices {
        let first = tracks.partition_point(|&other| other < track);
        let is_alone = !merge_tracks && tracks.get(first + 1) != Some(&track);
        voice.name = names.get(&track).copied().filter(|_| is_alone);
        for never_released in voice.strikes.iter_mut().filter(|strike| strike.up == strike.down) {
            let longest = if voice.channel == DRUM_CHANNEL { 0 } else { end };
            never_released.up = longest.max(never_released.down + TICKS_PER_BEAT / 4);
        }
    }
    (voices.into_values().collect(), left_out)
}

fn kind_of(message: MidiMessage) -> &'static str {
    const SUSTAIN_CONTROLLER: u8 = 64;
    match message {
        MidiMessage::Controller { controller, .. } if controller == SUSTAIN_CONTROLLER => "sustain pedal",
        MidiMessage::Controller { .. } => "controller",
        MidiMessage::PitchBend { .. } => "pitch bend",
        MidiMessage::ProgramChange { .. } => "later program change",
        _ => "aftertouch",
    }
}
