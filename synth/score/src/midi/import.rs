//! Writes a MIDI file out as a song's text, with every note at its exact beat.

use std::collections::{HashMap, HashSet};

use super::outline::{ImportedSection, outline};
use super::voices::{ImportedTrack, voices};
use super::{CENTRE_PAN, DRUM_CHANNEL, MidiError, MidiFile, UNITY_VOLUME, microseconds_per_beat};
use crate::pattern::MAX_NOTES;
use crate::pitch::SpelledKey;
use crate::song::{
    FORMAT_VERSION, MAX_BEATS, MAX_SECTIONS, MAX_TRACKS, PlayedNote, RESERVED_NAMES, Song, is_plain_name,
};
use crate::time::{TICKS_PER_BEAT, TempoMap, Ticks, show_beats, to_beats, to_ticks};

/// The factory sounds are levelled to play alone, and need this much room for each doubling of tracks.
const HEADROOM_DB_PER_DOUBLING: f64 = 2.0;
const DEFAULT_POLYPHONY: usize = 8;
const MAX_POLYPHONY: usize = 32;

/// A song made from a MIDI file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Imported {
    pub text: String,
    /// What a song has no place for, such as "12 pitch bend".
    pub left_out: Vec<String>,
}

/// Keeps every note, velocity and tempo, and picks factory sounds by the file's General MIDI programs.
pub fn import_midi(bytes: &[u8], title: &str) -> Result<Imported, MidiError> {
    let file = MidiFile::read(bytes)?;
    let (mut tracks, mut left_out) = voices(&file, false);
    if tracks.len() > MAX_TRACKS {
        (tracks, left_out) = voices(&file, true);
    }
    let strikes = || tracks.iter().flat_map(|voice| &voice.strikes);
    let end = strikes().map(|strike| strike.up).max().ok_or(MidiError::NoNotes)?;
    let over = |found, limit| Err(MidiError::OverLimit { found, limit });
    if end > MAX_BEATS * TICKS_PER_BEAT {
        return over(format!("{:.0} beats", to_beats(end)), format!("{MAX_BEATS} beats"));
    }
    if strikes().count() > MAX_NOTES {
        return over(format!("{} notes", strikes().count()), format!("{MAX_NOTES} notes"));
    }

    let stretches = outline(&file, end);
    let mut track_names = Names(RESERVED_NAMES.concat().into_iter().map(Into::into).collect());
    let names: Vec<_> = tracks.iter().map(|voice| track_names.unique(voice.name, voice.instrument.0)).collect();
    let (arrangement, sections) = sections_text(&stretches, &file.tempo, &names, &tracks);
    let mut lines = vec![
        format!("format = {FORMAT_VERSION}"),
        format!("title = {}", toml_edit::Value::from(title)),
        format!("tempo = {}", show_tempo(file.tempo.changes()[0].bpm)),
        format!("time = \"{}\"", stretches[0].meter),
    ];
    lines.extend(stretches[0].key.map(|key| format!("key = \"{key}\"")));
    lines.push(format!("volume = {}", 0.0 - (HEADROOM_DB_PER_DOUBLING * (tracks.len() as f64).log2()).round()));
    lines.push(format!("arrangement = {}", toml_edit::Array::from_iter(arrangement)));
    lines.extend(names.iter().zip(&tracks).map(|(name, voice)| track_text(name, voice)));
    let text = format!("{}\n{sections}", lines.join("\n"));

    Song::parse(&text).map_err(|error| MidiError::NoSong(error.to_string()))?;
    Ok(Imported { text, left_out: left_out.iter().map(|(kind, count)| format!("{count} {kind}")).collect() })
}

/// The names that are taken.
struct Names(HashSet<String>);

impl Names {
    /// A name that needs no quotes in TOML.
    fn unique(&mut self, written: Option<&[u8]>, fallback: &str) -> String {
        let words = String::from_utf8_lossy(written.unwrap_or_default()).to_lowercase();
        let words: Vec<_> =
            words.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let stem: String = words.join("_").chars().take(24).collect();
        let stem = if is_plain_name(&stem) { &stem } else { fallback };
        let mut candidates = std::iter::once(stem.to_owned()).chain((2..).map(|number| format!("{stem}_{number}")));
        candidates.find(|name| self.0.insert(name.clone())).unwrap_or_default()
    }
}

/// The shortest number that gives the file's own microseconds.
fn show_tempo(bpm: f64) -> String {
    let is_exact = |text: &String| text.parse().map(microseconds_per_beat) == Ok(microseconds_per_beat(bpm));
    (0..8).map(|places| format!("{bpm:.places$}")).find(is_exact).unwrap_or_else(|| bpm.to_string())
}

fn track_text(name: &str, voice: &ImportedTrack) -> String {
    let mut lines = vec![format!("\n[tracks.{name}]"), format!("preset = \"{}\"", voice.instrument.1)];
    let volume_db = voice.setup.volume.map(|volume| 40.0 * (f64::from(volume.max(1)) / UNITY_VOLUME).log10());
    lines.extend(volume_db.filter(|&db| db != 0.0).map(|db| format!("volume = {db:.1}")));
    let pan = voice.setup.pan.map(|pan| ((f64::from(pan) - CENTRE_PAN) / 63.0).max(-1.0));
    lines.extend(pan.filter(|&pan| pan != 0.0).map(|pan| format!("pan = {pan:.2}")));
    let has_chords = voice.strikes.windows(2).any(|pair| pair[0].down == pair[1].down);
    if has_chords && voice.channel != DRUM_CHANNEL {
        // Twice the keys that are down leaves voices for the notes that are dying away.
        let polyphony = (2 * most_at_once(&voice.strikes)).clamp(DEFAULT_POLYPHONY, MAX_POLYPHONY);
        lines.push(format!("overrides = {{ voiceMode = \"Poly\", polyphony = {polyphony} }}"));
    }
    lines.push(format!("midi_channel = {}", voice.channel + 1));
    lines.extend(voice.setup.program.map(|program| format!("midi_program = {}", program + 1)));
    lines.join("\n")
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
    names: &[String],
    tracks: &[ImportedTrack],
) -> (Vec<String>, String) {
    let (mut arrangement, mut text) = (Vec::new(), String::new());
    let (mut section_names, mut known) = (Names(HashSet::new()), HashMap::new());
    for stretch in stretches {
        let mut lines = vec![format!("bars = {}", stretch.bars)];
        lines.extend(tempo_lines(stretch, tempo));
        lines.extend((stretch.meter != stretches[0].meter).then(|| format!("time = \"{}\"", stretch.meter)));
        lines.extend(stretch.key.filter(|&key| Some(key) != stretches[0].key).map(|key| format!("key = \"{key}\"")));
        for (name, voice) in names.iter().zip(tracks) {
            lines.extend(pattern_text(stretch, &voice.strikes).map(|pattern| format!("{name} = '''\n{pattern}'''")));
        }
        let fallback = format!("part_{}", known.len() + 1);
        let name = known.entry((stretch.marker, lines.join("\n"))).or_insert_with_key(|(marker, body)| {
            let name = section_names.unique(*marker, &fallback);
            text += &format!("\n[sections.{name}]\n{body}\n");
            name
        });
        arrangement.push(name.clone());
        // One too many is enough for the song to be refused.
        if known.len() > MAX_SECTIONS {
            break;
        }
    }
    (arrangement, text)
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
