//! A section: some bars, and what each track plays in them.

use std::cell::Cell;

use moondust_engine::Patch;

use super::error::SongError;
use super::fields::{Field, Fields, parse_number, text_of};
use super::lane::{Lane, split_key};
use super::read::MAX_BEATS;
use super::{KeySignature, TimeSignature, Track};
use crate::chord::Chord;
use crate::pattern::{Grid, MAX_NOTES, MAX_STEPS, NOTE_VALUE, Pattern, WrittenNote, note_value};
use crate::time::{DEFAULT_TEMPO_BPM, TICKS_PER_BEAT, Ticks, rounded_for_daws, show_beats, to_ticks};

/// The settings that a song gives all its sections, and that each may change.
pub const STYLE_KEYS: [&str; 6] = ["tempo", "time", "key", "swing", "swing_step", "step"];
pub const SECTION_KEYS: [&str; 2] = ["bars", "tempo_changes"];
/// A MIDI file can be as slow as 3.58.
pub const SONG_TEMPO_RANGE_BPM: std::ops::RangeInclusive<f64> = 3.5..=999.0;
/// Lines of automation in the file.
pub const MAX_LANES: usize = 20_000;
/// Points of automation, both in the file and in the arrangement.
pub const MAX_POINTS: usize = 250_000;
const STRAIGHT_PERCENT: f64 = 50.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    pub tempo_bpm: f64,
    pub meter: TimeSignature,
    pub key: KeySignature,
    /// How much of a pair of steps the first one takes.
    swing_percent: f64,
    swing_step: Ticks,
    step: Ticks,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            tempo_bpm: DEFAULT_TEMPO_BPM,
            meter: TimeSignature::COMMON,
            key: KeySignature::C_MAJOR,
            swing_percent: STRAIGHT_PERCENT,
            swing_step: TICKS_PER_BEAT / 4,
            step: TICKS_PER_BEAT,
        }
    }
}

impl Style {
    /// This style with what a table changes of it.
    pub fn changed_by(self, fields: &Fields) -> Result<Self, SongError> {
        let meter =
            |field: &Field| field.parsed("a time signature such as \"4/4\", \"3/4\" or \"6/8\"", TimeSignature::parse);
        let key = |field: &Field| {
            field.parsed("a key such as \"C major\", \"F# minor\" or \"D dorian\"", KeySignature::parse)
        };
        let swing = |field: &Field| {
            field.parsed("a percentage from 50 (straight) to 75 (67 is triplets)", |text| {
                // 0 can only mean no swing, and a fraction such as 0.6 can only mean 60 %.
                let percent =
                    parse_number(text, "%").map(|number| if number < 1.0 { number * 100.0 } else { number })?;
                (percent == 0.0).then_some(STRAIGHT_PERCENT).or((50.0..=75.0).contains(&percent).then_some(percent))
            })
        };
        let swing_step = |field: &Field| {
            let is_usual = |step: &Ticks| [2, 4].contains(&(TICKS_PER_BEAT / step)) && TICKS_PER_BEAT % step == 0;
            field.parsed("\"1/8\" or \"1/16\"", |text| note_value(text).filter(is_usual))
        };
        Ok(Self {
            tempo_bpm: fields
                .read("tempo", |field| field.number(SONG_TEMPO_RANGE_BPM, "BPM"))?
                .unwrap_or(self.tempo_bpm),
            meter: fields.read("time", meter)?.unwrap_or(self.meter),
            key: fields.read("key", key)?.unwrap_or(self.key),
            swing_percent: fields.read("swing", swing)?.unwrap_or(self.swing_percent),
            swing_step: fields.read("swing_step", swing_step)?.unwrap_or(self.swing_step),
            step: read_step(fields)?.unwrap_or(self.step),
        })
    }

    /// The note value that is swung, if any is.
    pub fn swung_step(&self) -> Option<Ticks> {
        (self.swing_percent != STRAIGHT_PERCENT).then_some(self.swing_step)
    }

    fn play(&self, note: &WrittenNote) -> PlayedNote {
        // Triplets, and notes placed off the grid, have their own feel already.
        let is_on_grid = note.start % (self.swing_step / 2) == 0;
        let [down, up] = [note.start, note.release()].map(|time| if is_on_grid { self.swung(time) } else { time });
        PlayedNote { down, up: up.max(down + 1), key: note.key, velocity: note.velocity }
    }

    /// Stretches the first of each pair of steps, and squeezes the second. A last step without a pair is not moved.
    fn swung(&self, time: Ticks) -> Ticks {
        let (step, bar) = (self.swing_step, self.meter.bar());
        let into_pair = time % bar % (2 * step);
        if time % bar - into_pair + 2 * step > bar {
            return time;
        }
        let from_edge = into_pair.min(2 * step - into_pair);
        time + rounded_for_daws(from_edge as f64 * (self.swing_percent / STRAIGHT_PERCENT - 1.0))
    }
}

pub fn read_step(fields: &Fields) -> Result<Option<Ticks>, SongError> {
    fields.read("step", |field| field.parsed(NOTE_VALUE, note_value))
}

/// A note as it is played, after swing and gate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PlayedNote {
    pub down: Ticks,
    pub up: Ticks,
    pub key: u8,
    pub velocity: u8,
}

impl PlayedNote {
    pub fn later_by(self, ticks: Ticks) -> Self {
        Self { down: self.down + ticks, up: self.up + ticks, ..self }
    }
}

/// What one track plays in a section, with repeats written out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TrackPart {
    pub notes: Vec<WrittenNote>,
    pub chords: Vec<(Ticks, Chord)>,
    /// In order of their starts.
    pub strikes: Vec<PlayedNote>,
    /// The last release, which may lie past the section's end.
    pub reach: Ticks,
    pub lanes: Vec<Lane>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SongSection {
    pub name: String,
    pub bars: usize,
    pub style: Style,
    /// After its start, in order.
    pub tempo_changes: Vec<(Ticks, f64)>,
    /// One for each track.
    pub parts: Vec<TrackPart>,
}

/// The work spent on a song's patterns so far, which the limits bound for the song as a whole.
#[derive(Default)]
pub struct PatternWork {
    notes: Cell<usize>,
    steps: Cell<usize>,
    lanes: Cell<usize>,
    points: Cell<usize>,
}

impl PatternWork {
    pub fn is_over_limit(&self) -> bool {
        [(&self.notes, MAX_NOTES), (&self.steps, MAX_STEPS), (&self.lanes, MAX_LANES), (&self.points, MAX_POINTS)]
            .iter()
            .any(|(count, limit)| count.get() > *limit)
    }

    fn add_lane(&self, lane: &Lane, field: &Field) -> Result<(), SongError> {
        self.lanes.set(self.lanes.get() + 1);
        self.points.set(self.points.get() + lane.points.len());
        if self.is_over_limit() {
            return Err(
                field.bad_name(format!("a song of at most {MAX_POINTS} points of automation on {MAX_LANES} lines"))
            );
        }
        Ok(())
    }

    fn add(&self, notes: usize, steps: usize, field: &Field) -> Result<(), SongError> {
        self.notes.set(self.notes.get().saturating_add(notes));
        self.steps.set(self.steps.get().saturating_add(steps));
        if self.is_over_limit() {
            return Err(field.bad_name(format!("a song of at most {MAX_NOTES} notes and {MAX_STEPS} steps")));
        }
        Ok(())
    }
}

impl SongSection {
    pub fn length(&self) -> Ticks {
        self.bars as Ticks * self.style.meter.bar()
    }

    pub fn point_count(&self) -> usize {
        self.parts.iter().flat_map(|part| &part.lanes).map(|lane| lane.points.len()).sum()
    }

    pub fn read(own: &Field, song_style: Style, tracks: &[Track], spent: &PatternWork) -> Result<Self, SongError> {
        // No track or setting has a dot in its name, so automation can take no key that a song already uses.
        let (automation, fields) =
            own.table("a table of each track's notes")?.0.into_iter().partition(|it| it.name.contains('.'));
        let (automation, fields) = (Fields(automation), Fields(fields));
        let names = tracks.iter().map(|track| track.name.as_str()).chain(SECTION_KEYS).chain(STYLE_KEYS);
        fields.allow_only("a track's name or a section's setting", &names.collect::<Vec<_>>())?;
        let style = song_style.changed_by(&fields)?;
        let (bar, section_step) = (style.meter.bar(), read_step(&fields)?);
        let most_bars = MAX_BEATS * TICKS_PER_BEAT / bar;
        let given_bars = fields.read("bars", |field| field.whole_number(1..=most_bars as i32))?.map(Ticks::from);

        let patterns = SongError::gather(tracks.iter().take_while(|_| !spent.is_over_limit()).map(|track| {
            let Some(field) = fields.get(&track.name) else { return Ok(None) };
            let step = section_step.or(track.step).unwrap_or(style.step);
            let grid = Grid { step, bar: Some(bar), transposition: track.transposition };
            let place = format!("section {}, track {}", own.name, track.name);
            Ok(Some((field, read_pattern(field, &place, grid, given_bars.unwrap_or(most_bars) * bar, spent)?)))
        }))?;
        let longest = patterns.iter().flatten().map(|(_, pattern)| pattern.length).max().filter(|&length| length > 0);
        let bars = given_bars.or(longest.map(|length| (length + bar - 1) / bar));
        let bars = bars.ok_or_else(|| own.bad_name("notes in this section, or its length such as bars = 4"))?;

        let part = |written: Option<(&Field, Pattern)>| match written {
            Some((field, pattern)) if !pattern.notes.is_empty() => {
                let repeats = ((bars * bar + pattern.length - 1) / pattern.length) as usize;
                spent.add(pattern.notes.len().saturating_mul(repeats - 1), 0, field)?;
                Ok(TrackPart::filling(bars * bar, &pattern, &style))
            }
            _ => Ok(TrackPart::default()),
        };
        let mut parts = patterns.into_iter().map(part).collect::<Result<Vec<_>, SongError>>()?;
        add_lanes(&mut parts, &automation, tracks, bars * bar, spent)?;
        Ok(Self {
            name: own.name.into(),
            bars: bars as usize,
            style,
            tempo_changes: fields
                .read("tempo_changes", |field| read_tempo_changes(field, bars * bar))?
                .unwrap_or_default(),
            parts,
        })
    }
}

fn add_lanes(
    parts: &mut [TrackPart],
    fields: &Fields,
    tracks: &[Track],
    length: Ticks,
    spent: &PatternWork,
) -> Result<(), SongError> {
    let any_sound = Patch::default();
    let add = |field: &Field| {
        let (track, control) = split_key(field, tracks)?;
        if parts[track].lanes.iter().any(|lane| lane.control == control) {
            return Err(field.bad_name(format!("one line for {} in a section", control.name())));
        }
        let lane = Lane::read(field, control, length)?;
        spent.add_lane(&lane, field)?;
        if control.is_same_for_any_sound() {
            lane.values(&tracks[track], &any_sound)?;
        }
        parts[track].lanes.push(lane);
        Ok(())
    };
    SongError::gather(fields.0.iter().take_while(|_| !spent.is_over_limit()).map(add)).map(drop)
}

fn read_pattern(
    field: &Field,
    place: &str,
    grid: Grid,
    room: Ticks,
    spent: &PatternWork,
) -> Result<Pattern, SongError> {
    if field.is_table() {
        return Err(
            field.bad_name(format!("notes, or automation with its key in quotes, as in \"{}.volume\"", field.name))
        );
    }
    let text = field.text()?;
    let pattern = Pattern::parse(&text, grid).map_err(|error| field.bad_pattern(&text, &error, place))?;
    spent.add(pattern.notes.len(), pattern.steps_taken, field)?;
    let (length, bar) = (pattern.length, grid.bar.unwrap_or(room));
    let expected = if length > room {
        format!("at most the section's {} beats", show_beats(room))
    } else if length > 0 && length % bar != 0 && bar % length != 0 {
        // Repeating it would drift against the bars, which is nearly always a slip in counting.
        format!("whole bars of {} beats, or an even part of one (a rest is a dot)", show_beats(bar))
    } else {
        return Ok(pattern);
    };
    Err(SongError::at(field.line(), format!("in {place}, found {} beats, expected {expected}", show_beats(length))))
}

fn read_tempo_changes(field: &Field, length: Ticks) -> Result<Vec<(Ticks, f64)>, SongError> {
    let expected = format!(
        "[beat, tempo] pairs such as [[5, 110], [9.5, 100]], with beats counted from 1 within the section's {} and \
         tempos from {} to {}",
        show_beats(length),
        SONG_TEMPO_RANGE_BPM.start(),
        SONG_TEMPO_RANGE_BPM.end(),
    );
    let read_pair = |pair: &toml_edit::Value| {
        let numbers = pair.as_array()?.iter().map(|value| parse_number(&text_of(value)?, ""));
        let [beat, bpm] = numbers.collect::<Option<Vec<_>>>()?[..] else { return None };
        let at = to_ticks(beat - 1.0);
        (beat >= 1.0 && at < length && SONG_TEMPO_RANGE_BPM.contains(&bpm)).then_some((at, bpm))
    };
    let pairs = field.list(&expected)?.map(|pair| read_pair(pair).ok_or_else(|| field.bad_element(pair, &expected)));
    let mut changes = pairs.collect::<Result<Vec<_>, _>>()?;
    changes.sort_by_key(|&(at, _)| at);
    Ok(changes)
}

impl TrackPart {
    fn filling(length: Ticks, pattern: &Pattern, style: &Style) -> Self {
        let mut part = Self::default();
        for offset in (0..length).step_by(pattern.length as usize) {
            let room = length - offset;
            let notes = pattern.notes.iter().filter(|note| note.start < room).map(|note| {
                // A last repeat that does not fit is cut off, so its notes end with the section.
                let length = if pattern.length > room { note.length.min(room - note.start) } else { note.length };
                WrittenNote { start: note.start + offset, length, ..*note }
            });
            part.notes.extend(notes);
            let chords = pattern.chords.iter().filter(|(start, _)| *start < room);
            part.chords.extend(chords.map(|(start, chord)| (start + offset, chord.clone())));
        }
        part.strikes = part.notes.iter().map(|note| style.play(note)).collect();
        part.strikes.sort_by_key(|strike| strike.down);
        part.reach = part.strikes.iter().map(|strike| strike.up).max().unwrap_or(0);
        part
    }
}
