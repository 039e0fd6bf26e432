//! Reads and checks a song's text.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::control::VOLUME_RANGE_DB;
use super::duck::{Duck, forbid_circles};
use super::error::{SongError, choices};
use super::fields::{Field, Fields, SongText, folded, text_of};
use super::section::{MAX_POINTS, PatternWork, STYLE_KEYS, SongSection, Style, read_step};
use super::sounds::{Override, RouteLines};
use super::{Placement, Song, Track};
use crate::pattern::{MAX_NOTES, split_repeat};
use crate::phrase::MAX_LENGTH_S;
use crate::time::{TEMPO_RANGE_BPM, TICKS_PER_BEAT, TempoMap, Ticks, to_beats};

/// Version 2 only adds to version 1, so the number decides nothing here. It tells an older release why it cannot read
/// the song.
const FORMAT_VERSION: i32 = 2;
pub const MAX_SONG_BYTES: usize = 4 << 20;
pub const MAX_TRACKS: usize = 32;
/// Any gap within this many beats fits a MIDI file at our finest resolution.
pub const MAX_BEATS: Ticks = 16_000;
pub const MAX_SECTIONS: usize = 2_000;
pub const MAX_TEMPO_CHANGES: usize = 50_000;
const MAX_NAME_CHARACTERS: usize = 40;

const SONG_KEYS: [&str; 9] =
    ["format", "title", "volume", "limiter", "arrangement", "loop", "read_only", "tracks", "sections"];
const TRACK_KEYS: [&str; 14] = [
    "preset",
    "overrides",
    "routes",
    "volume",
    "pan",
    "duck",
    "mute",
    "solo",
    "transpose",
    "step",
    "midi_port",
    "midi_channel",
    "midi_bank",
    "midi_program",
];
/// A section's settings and its tracks' names are keys of one table, so no track may be named like a setting.
pub const RESERVED_NAMES: [&[&str]; 2] = [&STYLE_KEYS, &super::section::SECTION_KEYS];

impl Song {
    /// Checks everything but the presets, which [`patches`](Self::patches) looks up.
    pub fn parse(text: &str) -> Result<Self, SongError> {
        if text.len() > MAX_SONG_BYTES {
            let problem = format!("found {} bytes, expected at most {} MB", text.len(), MAX_SONG_BYTES >> 20);
            return Err(SongError::at(1, problem));
        }
        let source = SongText::new(text);
        let document = source.document()?;
        let fields = Fields::of(&source, document.as_table());
        check_version(&fields)?;
        fields.allow_only("a song's setting", &[&SONG_KEYS[..], &STYLE_KEYS].concat())?;
        let style = Style::default().changed_by(&fields)?;

        let tracks = named_tables(&fields, "tracks", "[tracks.bass]", MAX_TRACKS)?;
        let names: Vec<_> = tracks.0.iter().map(|track| track.name).collect();
        let tracks = SongError::gather(tracks.0.iter().map(|track| read_track(track, &names)))?;
        forbid_circles(&tracks)?;
        let spent = PatternWork::default();
        let section_fields = named_tables(&fields, "sections", "[sections.verse]", MAX_SECTIONS)?;
        let within_limits = section_fields.0.iter().take_while(|_| !spent.is_over_limit());
        let sections = SongError::gather(within_limits.map(|field| SongSection::read(field, style, &tracks, &spent)))?;

        let mut song = Self {
            title: fields.read("title", Field::text)?.unwrap_or_default(),
            tracks,
            sections,
            arrangement: Vec::new(),
            tempo: TempoMap::constant(style.tempo_bpm),
            volume_db: read_volume(&fields)?,
            has_limiter: fields.read("limiter", Field::switch)?.unwrap_or(false),
            looped: None,
        };
        fields.read("read_only", Field::switch)?;
        song.arrange(fields.get("arrangement"), &section_fields)?;
        let read_loop =
            |field: &Field| song.loop_of(&field.text()?).map_err(|problem| SongError::at(field.line(), problem));
        song.looped = fields.read("loop", read_loop)?.flatten();
        Ok(song)
    }

    /// Undoes what chats, web pages and macOS do to text: code fences, no-break spaces and split accents.
    /// Every line keeps its number.
    pub fn cleaned(text: &str) -> String {
        let lines = text.split_inclusive('\n').map(|line| if line.starts_with("```") { "\n" } else { line });
        let text = lines.collect::<String>().replace(['\u{a0}', '\u{202f}'], " ");
        if text.is_ascii() { text } else { text.nfc().collect() }
    }

    /// A song's text with the oldest version of the format that holds it stated at the top, if it was not stated.
    pub fn with_format_line(text: &str) -> String {
        let source = SongText::new(text);
        let is_missing =
            source.document().is_ok_and(|document| Fields::of(&source, document.as_table()).get("format").is_none());
        if !is_missing {
            return text.into();
        }
        format!("format = {}\n{text}", if Self::parse(text).is_ok_and(|song| song.needs_format_2()) { 2 } else { 1 })
    }

    fn needs_format_2(&self) -> bool {
        let is_new = |track: &Track| {
            track.duck.is_some() || !track.routes.is_empty() || track.midi_port.or(track.midi_bank).is_some()
        };
        let names = self.tracks.iter().map(|it| &it.name).chain(self.sections.iter().map(|it| &it.name));
        self.has_limiter
            || self.tracks.iter().any(is_new)
            || self.sections.iter().any(|section| section.point_count() > 0)
            || self.tempo.changes().iter().any(|change| !TEMPO_RANGE_BPM.contains(&change.bpm))
            || names.flat_map(|name| name.chars()).any(|letter| is_letter(letter) && !letter.is_alphanumeric())
    }

    /// Without an arrangement, each section plays once in the file's order.
    fn arrange(&mut self, arrangement: Option<&Field>, section_fields: &Fields) -> Result<(), SongError> {
        let mut arranged = Arranged::default();
        let Some(field) = arrangement else {
            return section_fields.0.iter().enumerate().try_for_each(|(section, field)| {
                self.append(section, &mut arranged).map_err(|expected| field.bad_name(expected))
            });
        };
        let expected = "a list of sections such as [\"intro\", \"verse*2\"]";
        let by_name: HashMap<String, usize> =
            self.sections.iter().enumerate().map(|(index, section)| (folded(&section.name).collect(), index)).collect();
        for entry in field.list(expected)? {
            let text = text_of(entry).unwrap_or_default().replace(" *", "*").replace("* ", "*");
            let (name, times) = split_repeat(text.trim()).map_err(|_| field.bad_element(entry, expected))?;
            let section = *by_name.get(&folded(name).collect::<String>()).ok_or_else(|| {
                let known = choices(name, self.sections.iter().map(|section| section.name.as_str()));
                field.bad_element(entry, format!("a section's name ({known})"))
            })?;
            for _ in 0..times {
                self.append(section, &mut arranged).map_err(|expected| field.bad_element(entry, expected))?;
            }
        }
        if self.arrangement.is_empty() { Err(field.bad_value(expected)) } else { Ok(()) }
    }

    fn append(&mut self, index: usize, so_far: &mut Arranged) -> Result<(), String> {
        let section = &self.sections[index];
        self.arrangement.push(Placement { section: index, start: so_far.length, first_bar: so_far.bars });
        for &(at, bpm) in [(0, section.style.tempo_bpm)].iter().chain(&section.tempo_changes) {
            self.tempo.change(to_beats(so_far.length + at), bpm);
        }
        let reach = section.parts.iter().map(|part| part.reach).fold(section.length(), Ticks::max) + so_far.length;
        so_far.length += section.length();
        so_far.bars += section.bars;
        so_far.notes += section.parts.iter().map(|part| part.strikes.len()).sum::<usize>();
        so_far.tempo_changes += section.tempo_changes.len();
        so_far.points += section.point_count();
        if reach > MAX_BEATS * TICKS_PER_BEAT || self.tempo.seconds_at(to_beats(reach)) > MAX_LENGTH_S + 1e-6 {
            Err(format!("a song of at most {} minutes and {MAX_BEATS} beats", MAX_LENGTH_S / 60.0))
        } else if so_far.notes > MAX_NOTES || so_far.tempo_changes > MAX_TEMPO_CHANGES {
            Err(format!("a song of at most {MAX_NOTES} notes and {MAX_TEMPO_CHANGES} tempo changes"))
        } else if so_far.points > MAX_POINTS {
            Err(format!("a song of at most {MAX_POINTS} points of automation"))
        } else {
            Ok(())
        }
    }
}

#[derive(Default)]
struct Arranged {
    length: Ticks,
    bars: usize,
    notes: usize,
    tempo_changes: usize,
    points: usize,
}

/// Comes before all other checks, as a newer file may hold keys that we would call mistakes.
fn check_version(fields: &Fields) -> Result<(), SongError> {
    let Some(field) = fields.get("format") else { return Ok(()) };
    match field.whole_number(1..=i32::MAX).map_err(|_| field.bad_value("1 or 2"))? {
        ..=FORMAT_VERSION => Ok(()),
        newer => Err(SongError::at(
            field.line(),
            format!("found format {newer}, expected 1 or 2: a newer Moondust wrote this song; update to open it"),
        )),
    }
}

/// Many scripts write their vowels and tones as marks on a letter.
pub fn is_letter(character: char) -> bool {
    character.is_alphanumeric() || is_combining_mark(character)
}

/// Names become parts of file names, so they keep to characters that are safe there.
fn is_plain_name(name: &str) -> bool {
    let is_plain = |character: char| is_letter(character) || " _-'#+&".contains(character);
    (1..=MAX_NAME_CHARACTERS).contains(&name.chars().count()) && name.trim() == name && name.chars().all(is_plain)
}

fn named_tables<'a>(fields: &Fields<'a>, key: &str, example: &str, limit: usize) -> Result<Fields<'a>, SongError> {
    let missing = || SongError::at(1, format!("found no {key}, expected at least one, such as {example}"));
    let tables = fields.get(key).ok_or_else(missing)?.table(&format!("one named table each, such as {example},"))?;
    if let Some(extra) = tables.0.get(limit) {
        return Err(extra.bad_name(format!("at most {limit} {key}")));
    }
    if let Some(odd) = tables.0.iter().find(|table| !is_plain_name(table.name)) {
        return Err(odd.bad_name(format!("a name of up to {MAX_NAME_CHARACTERS} letters, digits, spaces or _-'#+&")));
    }
    tables.forbid_twins()?;
    if tables.0.is_empty() { Err(missing()) } else { Ok(tables) }
}

fn read_volume(fields: &Fields) -> Result<f32, SongError> {
    Ok(fields.read("volume", |field| field.number(VOLUME_RANGE_DB, "dB"))?.unwrap_or(0.0) as f32)
}

/// `names` are those of all tracks.
fn read_track(own: &Field, names: &[&str]) -> Result<Track, SongError> {
    if RESERVED_NAMES.concat().iter().any(|name| own.is(name)) {
        return Err(own.bad_name("another name for the track, as sections have a setting of this name"));
    }
    let fields = own.table("a table with a preset")?;
    fields.allow_only(
        "a track's setting, with notes under [sections.NAME] and parameters under overrides",
        &TRACK_KEYS,
    )?;
    let preset = fields.get("preset").ok_or_else(|| own.bad_name("a line such as preset = \"Init\" in this track"))?;
    let overrides = fields.read("overrides", |field| field.table("a table such as { filterCutoff = \"400 Hz\" }"))?;
    let counted_from_1 = |key, most| fields.read(key, |field| Ok(field.whole_number(1..=most)? as u8 - 1));
    Ok(Track {
        name: own.name.into(),
        preset: preset.text()?.trim().into(),
        preset_line: preset.line(),
        overrides: SongError::gather(overrides.iter().flat_map(|table| &table.0).map(Override::read))?,
        routes: fields.read("routes", RouteLines::read)?.unwrap_or_default(),
        volume_db: read_volume(&fields)?,
        pan: fields.read("pan", |field| field.number(-1.0..=1.0, ""))?.unwrap_or(0.0) as f32,
        duck: fields.read("duck", |field| Duck::read(field, names))?,
        mute: fields.read("mute", Field::switch)?.unwrap_or(false),
        solo: fields.read("solo", Field::switch)?.unwrap_or(false),
        step: read_step(&fields)?,
        transposition: fields.read("transpose", |field| field.whole_number(-96..=96))?.unwrap_or(0),
        midi_port: counted_from_1("midi_port", 128)?,
        midi_bank: fields.read("midi_bank", |field| Ok(field.whole_number(0..=127)? as u8))?,
        midi_channel: counted_from_1("midi_channel", 16)?,
        midi_program: counted_from_1("midi_program", 128)?,
    })
}
