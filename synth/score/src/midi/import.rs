//! Makes a song from a MIDI file: decides what its tracks and sections are, within a song's limits.

use std::collections::HashMap;

use midly::{MetaMessage, TrackEventKind};

use super::channel::{ChannelEvent, ChannelMessage, Standard, channel_events, part_mode};
use super::left_out::LeftOut;
use super::moves::channel_moves;
use super::names::Names;
use super::outline::outline;
use super::song_text::{NamedTrack, song_text};
use super::voices::{ImportedTrack, Merged, voices};
use super::{MidiError, MidiFile};
use crate::MAX_LENGTH_S;
use crate::pattern::MAX_NOTES;
use crate::song::{
    Control, MAX_BEATS, MAX_LANES, MAX_POINTS, MAX_SECTIONS, MAX_SONG_BYTES, MAX_TEMPO_CHANGES, MAX_TRACKS,
    RESERVED_NAMES, SONG_TEMPO_RANGE_BPM, Song,
};
use crate::time::{TICKS_PER_BEAT, TempoMap, Ticks, to_beats, to_ticks};

/// Controllers may lengthen the song by this much after its last note, as a fade or a held pedal does.
const LONGEST_AFTERMATH: Ticks = 16 * TICKS_PER_BEAT;

/// A song made from a MIDI file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Imported {
    pub text: String,
    /// What a song has no place for, such as "12 CC 91 messages".
    pub left_out: Vec<String>,
}

/// Keeps every note, velocity and tempo and the controllers that a song has, and picks factory sounds by the file's
/// General MIDI programs.
pub fn import_midi(bytes: &[u8], title: &str) -> Result<Imported, MidiError> {
    let file = MidiFile::read(bytes)?;
    let mut left_out = left_out_beside_channels(&file);
    let (events, voices) = fitting_voices(&file, &mut left_out);
    let strikes = || voices.iter().flat_map(|voice| &voice.strikes);
    let notes_end = strikes().map(|strike| strike.up).max().ok_or(MidiError::NoNotes)?;
    within(to_beats(notes_end).ceil() as usize, MAX_BEATS as usize, "beats")?;
    within(strikes().count(), MAX_NOTES, "notes")?;

    let latest = (notes_end + LONGEST_AFTERMATH).min(MAX_BEATS * TICKS_PER_BEAT);
    let channels = channel_moves(&events, latest, &mut left_out);
    let (mut names, written_names) = (Names::new(&file, &RESERVED_NAMES.concat()), track_names(&file));
    let mut tracks: Vec<NamedTrack> = Vec::new();
    for voice in &voices {
        let written = voice.file_track.filter(|_| is_whole_track(voice, &voices)).and_then(|it| written_names.get(&it));
        let moves = channels.get(&voice.channel);
        tracks.push(NamedTrack {
            name: names.unique(written.copied(), voice.instrument.0),
            voice,
            lanes: moves.map(|moves| moves.lanes(voice.file_track)).unwrap_or_default(),
            bend_range_semitones: moves.map_or(0.0, |moves| moves.bend_range_semitones()),
        });
    }
    let changes = || tracks.iter().flat_map(|track| &track.lanes).flat_map(|lane| &lane.changes);
    let (end, point_count) = (changes().map(|&(at, _)| at).fold(notes_end, Ticks::max), changes().count());
    let stretches = outline(&file, end);
    let end_beat = to_beats(stretches.last().map_or(end, |last| last.end()).max(end));
    let tempo = playable_tempo(&file.tempo, end_beat, &mut left_out);
    within(end_beat.ceil() as usize, MAX_BEATS as usize, "beats")?;
    within((tempo.seconds_at(end_beat) / 60.0 - 1e-8).ceil() as usize, (MAX_LENGTH_S / 60.0) as usize, "minutes")?;
    within(tempo.changes().len() - 1, MAX_TEMPO_CHANGES, "tempo changes")?;

    let write = |tracks: &[NamedTrack]| song_text(title, &stretches, &tempo, tracks, Names::new(&file, &[]));
    let with_moves = (point_count <= MAX_POINTS).then(|| write(&tracks));
    let written =
        with_moves.filter(|it| it.text.len() <= MAX_SONG_BYTES && it.lanes <= MAX_LANES && it.sections <= MAX_SECTIONS);
    // The notes are worth more than the controllers.
    let written = written.unwrap_or_else(|| {
        tracks.iter_mut().flat_map(|track| &mut track.lanes).for_each(|lane| lane.changes.clear());
        let is_move =
            |it: &&ChannelEvent| matches!(it.message, ChannelMessage::Midi(it) if Control::of_message(it).is_some());
        left_out.add("surplus controller message", events.iter().filter(is_move).count());
        write(&tracks)
    });
    within(written.sections, MAX_SECTIONS, "different sections")?;
    within(written.text.len().div_ceil(1 << 20), MAX_SONG_BYTES >> 20, "MB of notes when written as a song")?;
    Song::parse(&written.text).map_err(|error| MidiError::NoSong(error.without_lines()))?;
    Ok(Imported { text: written.text, left_out: left_out.lines() })
}

fn within(count: usize, limit: usize, unit: &str) -> Result<(), MidiError> {
    if count > limit {
        Err(MidiError::OverLimit { found: format!("{count} {unit}"), limit: format!("{limit} {unit}") })
    } else {
        Ok(())
    }
}

/// The finest split that has few enough tracks. The coarsest always has.
fn fitting_voices(file: &MidiFile, left_out: &mut LeftOut) -> (Vec<ChannelEvent>, Vec<ImportedTrack>) {
    let (standard, file_end) = (Standard::of(file), file.events.last().map_or(0, |last| to_ticks(last.beat)));
    let events = channel_events(file, true);
    for merged in [Merged::Nothing, Merged::FileTracks, Merged::Programs] {
        let (voices, lost_changes) = voices(&events, standard, merged, file_end);
        if voices.len() <= MAX_TRACKS {
            left_out.add("later program change", lost_changes);
            return (events, voices);
        }
    }
    let ports: std::collections::HashSet<_> = events.iter().map(|event| event.channel.port).collect();
    drop(events);
    let events = channel_events(file, false);
    let (voices, lost_changes) = voices(&events, standard, Merged::Ports, file_end);
    left_out.add("later program change", lost_changes);
    left_out.add("extra port", ports.len() - 1);
    (events, voices)
}

fn left_out_beside_channels(file: &MidiFile) -> LeftOut {
    let mut left_out = LeftOut::default();
    for event in &file.events {
        match event.kind {
            TrackEventKind::SysEx(bytes) if Standard::of_reset(bytes).is_some() || part_mode(bytes).is_some() => {}
            TrackEventKind::SysEx(_) | TrackEventKind::Escape(_) => left_out.add("SysEx message", 1),
            TrackEventKind::Meta(MetaMessage::Lyric(_)) => left_out.add("lyric", 1),
            _ => {}
        }
    }
    left_out
}

fn track_names<'a>(file: &MidiFile<'a>) -> HashMap<usize, &'a [u8]> {
    let names = file.events.iter().rev().filter_map(|event| match event.kind {
        TrackEventKind::Meta(MetaMessage::TrackName(name)) => Some((event.track, name)),
        _ => None,
    });
    names.collect()
}

/// Whether its track in the file holds nothing else, but for other programs of the same part.
fn is_whole_track(voice: &ImportedTrack, all: &[ImportedTrack]) -> bool {
    let mut others = all.iter().filter(|other| other.file_track == voice.file_track && !std::ptr::eq(*other, voice));
    others.all(|other| other.channel == voice.channel && !other.is_drums && !voice.is_drums)
}

fn playable_tempo(tempo: &TempoMap, end_beat: f64, left_out: &mut LeftOut) -> TempoMap {
    let fastest_bpm = *SONG_TEMPO_RANGE_BPM.end();
    let mut playable = TempoMap::constant(fastest_bpm);
    for change in tempo.changes().iter().take_while(|change| change.beat < end_beat) {
        playable.change(change.beat, change.bpm.min(fastest_bpm));
        left_out.add("over-fast tempo", usize::from(change.bpm.round() > fastest_bpm));
    }
    playable
}
