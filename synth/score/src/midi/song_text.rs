//! Writes an imported MIDI file out as a song's text, with every note and controller at its exact beat.

use std::collections::HashMap;

use toml_edit::Key;

use super::moves::ImportedLane;
use super::names::Names;
use super::outline::ImportedSection;
use super::voices::ImportedTrack;
use super::{DRUM_BANK, DRUM_CHANNEL, MELODY_BANK, microseconds_per_beat};
use crate::pitch::SpelledKey;
use crate::song::{Control, Controller, MAX_SECTIONS, PlayedNote, Song};
use crate::time::{TICKS_PER_BEAT, TempoMap, Ticks, show_beats, to_ticks};

/// The factory sounds are levelled to play alone, and need this much room for each doubling of tracks.
const HEADROOM_DB_PER_DOUBLING: f64 = 2.0;
const DEFAULT_POLYPHONY: usize = 8;
const MAX_POLYPHONY: usize = 32;

pub struct NamedTrack<'a> {
    pub name: String,
    pub voice: &'a ImportedTrack,
    pub lanes: Vec<ImportedLane>,
    pub bend_range_semitones: f32,
}

/// With the counts that a song's limits apply to.
#[derive(Default)]
pub struct WrittenSong {
    pub text: String,
    pub sections: usize,
    pub lanes: usize,
}

pub fn song_text(
    title: &str,
    stretches: &[ImportedSection],
    tempo: &TempoMap,
    tracks: &[NamedTrack],
    section_names: Names,
) -> WrittenSong {
    let (arrangement, sections) = sections_text(stretches, tempo, tracks, section_names);
    let mut lines = vec![
        format!("title = {}", toml_edit::Value::from(title)),
        format!("tempo = {}", show_tempo(tempo.changes()[0].bpm)),
        format!("time = \"{}\"", stretches[0].meter),
    ];
    lines.extend(stretches[0].key.map(|key| format!("key = \"{key}\"")));
    lines.push(format!("volume = {}", 0.0 - (HEADROOM_DB_PER_DOUBLING * (tracks.len() as f64).log2()).round()));
    lines.push(format!("arrangement = {}", toml_edit::Array::from_iter(arrangement)));
    lines.extend(tracks.iter().map(track_text));
    WrittenSong { text: Song::with_format_line(&format!("{}\n{}", lines.join("\n"), sections.text)), ..sections }
}

/// The shortest number that gives the file's own microseconds.
fn show_tempo(bpm: f64) -> String {
    let is_exact = |text: &String| text.parse().map(microseconds_per_beat) == Ok(microseconds_per_beat(bpm));
    (0..8).map(|places| format!("{bpm:.places$}")).find(is_exact).unwrap_or_else(|| bpm.to_string())
}

fn track_text(track: &NamedTrack) -> String {
    let voice = track.voice;
    let mut lines =
        vec![format!("\n[tracks.{}]", Key::new(&track.name)), format!("preset = \"{}\"", voice.instrument.1)];
    for lane in track.lanes.iter().filter(|lane| lane.opening != lane.control.opening_number()) {
        lines.push(format!("{} = {}", lane.control.name(), lane.control.show_number(lane.opening)));
    }
    let mut overrides = Vec::new();
    if !voice.is_drums && voice.strikes.windows(2).any(|pair| pair[0].down == pair[1].down) {
        // Twice the keys that are down leaves voices for the notes that are dying away.
        let needed = if track.moves(Controller::Pedal) { MAX_POLYPHONY } else { 2 * most_at_once(&voice.strikes) };
        overrides.push(format!("voiceMode = \"Poly\", polyphony = {}", needed.clamp(DEFAULT_POLYPHONY, MAX_POLYPHONY)));
    }
    overrides
        .extend(track.moves(Controller::Bend).then(|| format!("pitchBendAmount = {}", track.bend_range_semitones)));
    lines.extend((!overrides.is_empty()).then(|| format!("overrides = {{ {} }}", overrides.join(", "))));
    lines.extend((voice.channel.port > 0).then(|| format!("midi_port = {}", voice.channel.port + 1)));
    lines.push(format!("midi_channel = {}", voice.channel.number + 1));
    if voice.is_drums != (voice.channel.number == DRUM_CHANNEL) {
        lines.push(format!("midi_bank = {}", if voice.is_drums { DRUM_BANK } else { MELODY_BANK }));
    }
    lines.extend(voice.program.map(|program| format!("midi_program = {}", program + 1)));
    lines.join("\n")
}

impl NamedTrack<'_> {
    fn moves(&self, controller: Controller) -> bool {
        self.lanes.iter().any(|lane| lane.control == Control::Controller(controller) && !lane.changes.is_empty())
    }
}

fn most_at_once(strikes: &[PlayedNote]) -> usize {
    let mut releases: Vec<_> = strikes.iter().map(|strike| strike.up).collect();
    releases.sort();
    let down_at = |(index, strike): (usize, &PlayedNote)| index + 1 - releases.partition_point(|&up| up <= strike.down);
    strikes.iter().enumerate().map(down_at).max().unwrap_or(0)
}

/// The arrangement and the sections' tables. Stretches that are alike become one section.
fn sections_text(
    stretches: &[ImportedSection],
    tempo: &TempoMap,
    tracks: &[NamedTrack],
    mut names: Names,
) -> (Vec<String>, WrittenSong) {
    let (mut arrangement, mut written, mut known) = (Vec::new(), WrittenSong::default(), HashMap::new());
    for (index, stretch) in stretches.iter().enumerate() {
        let mut lines = vec![format!("bars = {}", stretch.bars)];
        lines.extend(tempo_lines(stretch, tempo));
        lines.extend((stretch.meter != stretches[0].meter).then(|| format!("time = \"{}\"", stretch.meter)));
        lines.extend(stretch.key.filter(|&key| Some(key) != stretches[0].key).map(|key| format!("key = \"{key}\"")));
        // What happens on the last bar line has no later section to go to.
        let (end, mut lanes) = (stretch.end() + Ticks::from(index + 1 == stretches.len()), 0);
        for NamedTrack { name, voice, lanes: own, .. } in tracks {
            let notes = pattern_text(stretch, &voice.strikes);
            lines.extend(notes.map(|pattern| format!("{} = '''\n{pattern}'''", Key::new(name))));
            for (control, points) in
                own.iter().filter_map(|lane| Some((lane.control, points_text(stretch, end, lane)?)))
            {
                lines.push(format!("\"{name}.{}\" = {points}", control.name()));
                lanes += 1;
            }
        }
        let fallback = format!("part_{}", known.len() + 1);
        let name = known.entry((stretch.marker, lines.join("\n"))).or_insert_with_key(|(marker, body)| {
            let name = names.unique(*marker, &fallback);
            written.text += &format!("\n[sections.{}]\n{body}\n", Key::new(&name));
            (written.sections, written.lanes) = (written.sections + 1, written.lanes + lanes);
            name
        });
        arrangement.push(name.clone());
        // One too many is enough for the song to be refused.
        if written.sections > MAX_SECTIONS {
            break;
        }
    }
    (arrangement, written)
}

/// In quotes, with a line for each bar if they are many. Nothing if the control stands still until `end`.
fn points_text(stretch: &ImportedSection, end: Ticks, lane: &ImportedLane) -> Option<String> {
    const MOST_ON_ONE_LINE: usize = 8;
    let [first, last] = [stretch.start, end].map(|time| lane.changes.partition_point(|&(at, _)| at < time));
    let bar_of = |at: Ticks| (at - stretch.start) / stretch.meter.bar();
    let point = |&(at, number): &(Ticks, i16)| {
        format!("@{} {}", show_beat(at - stretch.start), lane.control.show_number(number))
    };
    let bars = lane.changes[first..last].chunk_by(|first, second| bar_of(first.0) == bar_of(second.0));
    let bars: Vec<_> = bars.map(|bar| bar.iter().map(point).collect::<Vec<_>>().join(" ")).collect();
    match last - first {
        0 => None,
        1..=MOST_ON_ONE_LINE => Some(format!("\"{}\"", bars.join(" "))),
        _ => Some(format!("'''\n{}'''", bars.join("\n"))),
    }
}

fn tempo_lines(stretch: &ImportedSection, tempo: &TempoMap) -> impl Iterator<Item = String> {
    let changes = tempo.changes();
    let [first, last] =
        [stretch.start + 1, stretch.end()].map(|time| changes.partition_point(|each| to_ticks(each.beat) < time));
    let opening = Some(changes[first - 1].bpm).filter(|&bpm| bpm != changes[0].bpm);
    let pairs: Vec<_> = changes[first..last]
        .iter()
        .map(|change| format!("[{}, {}]", show_beat(to_ticks(change.beat) - stretch.start), show_tempo(change.bpm)))
        .collect();
    let later = (!pairs.is_empty()).then(|| format!("tempo_changes = [{}]", pairs.join(", ")));
    opening.map(|bpm| format!("tempo = {}", show_tempo(bpm))).into_iter().chain(later)
}

fn show_beat(offset: Ticks) -> String {
    show_beats(offset + TICKS_PER_BEAT)
}

/// A line for each bar, or nothing if the track rests throughout.
fn pattern_text(stretch: &ImportedSection, strikes: &[PlayedNote]) -> Option<String> {
    let between = |start: Ticks, end: Ticks| {
        &strikes
            [strikes.partition_point(|strike| strike.down < start)..strikes.partition_point(|strike| strike.down < end)]
    };
    between(stretch.start, stretch.end()).first()?;
    let (mut text, mut velocity) = (String::new(), None);
    let fifths = stretch.key.map_or(0, |key| key.fifths);
    for bar_start in (stretch.start..stretch.end()).step_by(stretch.meter.bar() as usize) {
        let mut tokens = Vec::new();
        // Each bar opens with @, which frees it from having to add up.
        let mut position = None;
        let together = |first: &PlayedNote, second: &PlayedNote| PlayedNote { key: second.key, ..*first } == *second;
        for stack in between(bar_start, bar_start + stretch.meter.bar()).chunk_by(together) {
            let PlayedNote { down, up, velocity: own_velocity, .. } = stack[0];
            tokens.extend((position.replace(up) != Some(down)).then(|| format!("@{}", show_beat(down - bar_start))));
            tokens.extend((velocity.replace(own_velocity) != Some(own_velocity)).then(|| format!("v{own_velocity}")));
            let pitches: Vec<_> =
                stack.iter().map(|strike| SpelledKey::of_key(strike.key.into(), fifths).to_string()).collect();
            let length =
                if up - down == TICKS_PER_BEAT { String::new() } else { format!(":{}", show_beats(up - down)) };
            tokens.push(pitches.join("+") + &length);
        }
        text += &if tokens.is_empty() { "@1 . |\n".into() } else { tokens.join(" ") + " |\n" };
    }
    Some(text)
}
