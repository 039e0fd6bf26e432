//! The compact note pattern that auditions and songs share.

mod token;

use std::ops::Range;
use std::rc::Rc;

use crate::chord::Chord;
use crate::pitch::{SpelledKey, Spelling};
use crate::time::{TICKS_PER_BEAT, Ticks, rounded_for_daws, show_beats};
use token::{Meaning, PatternStep, PatternToken, StepKind, StepLength, StepPitches};
pub use token::{NOTE_VALUE, note_value, split_repeat};

/// The pattern language in a few lines, for tool descriptions and `--help`.
pub const PATTERN_HELP: &str = "Space-separated steps, each a quarter note until a token such as 1/16, 1/8t (triplet) \
or 1/8. (dotted) sets another length: a note (C4 is middle C, F#3, Bb2), stacked notes (C4+E4+G4), a chord symbol in \
brackets ([Am7], [G7], [C/E]; root in octave 3, or [Am7]4), . to rest, - to hold, x to strike the last note again (X \
accented; x..x..x. needs no spaces). C4:3 lasts 3 steps, C4v60 has velocity 60 of 127, and C4*4 or (C4 E4)*2 repeats. \
From there on, v80 sets the velocity, 50% shortens the notes and t+12 transposes. | is a bar line, and @2.5 jumps to \
that beat of the bar, counted from 1. Example: \"1/8 C3 . Eb3 G3 - - Bb2v70 C3 | [Cm7]:8\".";

/// The longest pattern text.
const MAX_TEXT_BYTES: usize = 4 << 20;
/// The most notes in a pattern, a song or a MIDI file.
pub const MAX_NOTES: usize = 250_000;
/// Repeats inside repeats multiply, so the work of writing them out is bounded too.
pub const MAX_STEPS: usize = 8 * MAX_NOTES;
const MAX_LENGTH: Ticks = 100_000 * TICKS_PER_BEAT;
const MAX_SHOWN_CHARACTERS: usize = 40;
const DEFAULT_VELOCITY: u8 = 100;

/// A token that does not belong where it stands.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: found \"{token}\", expected {expected}")]
pub struct PatternError {
    line: usize,
    column: usize,
    pub(crate) token: String,
    pub(crate) expected: String,
    pub(crate) span: Range<usize>,
}

impl PatternError {
    pub(crate) fn new(text: &str, span: Range<usize>, expected: impl Into<String>) -> Self {
        let before = &text[..span.start];
        let line_start = before.rfind('\n').map_or(0, |at| at + 1);
        let token = shortened(&text[span.clone()]);
        let (line, column) = (before.matches('\n').count() + 1, before[line_start..].chars().count() + 1);
        Self { line, column, token, expected: expected.into(), span }
    }
}

/// The start of a user's text, so that quoting it cannot flood a message.
pub fn shortened(text: &str) -> String {
    let start: String = text.lines().next().unwrap_or("").chars().take(MAX_SHOWN_CHARACTERS).collect();
    if start.len() < text.len() { start + "…" } else { start }
}

/// A note in musical time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WrittenNote {
    pub start: Ticks,
    pub length: Ticks,
    /// The part of its length for which the key is down.
    pub gate: f64,
    pub key: u8,
    pub spelling: Spelling,
    pub velocity: u8,
}

impl WrittenNote {
    pub fn release(&self) -> Ticks {
        let held = if self.gate == 1.0 { self.length } else { rounded_for_daws(self.length as f64 * self.gate) };
        self.start + held.max(1)
    }
}

/// The settings in force at a pattern's start.
#[derive(Clone, Copy)]
pub struct Grid {
    pub step: Ticks,
    /// Bar lines are checked against this. Without it, a bar ends wherever its line stands.
    pub bar: Option<Ticks>,
    pub transposition: i32,
}

impl Default for Grid {
    fn default() -> Self {
        Self { step: TICKS_PER_BEAT, bar: None, transposition: 0 }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pattern {
    /// In order of their starts.
    pub notes: Vec<WrittenNote>,
    pub chords: Vec<(Ticks, Chord)>,
    /// Where its last step or bar ends. Notes placed with `@` may ring on past a last bar line.
    pub length: Ticks,
    /// How much expanding its repeats took, which counts against the limit.
    pub steps_taken: usize,
}

impl Pattern {
    pub fn parse(text: &str, grid: Grid) -> Result<Self, PatternError> {
        if text.len() > MAX_TEXT_BYTES {
            let expected = format!("a pattern of at most {} MB", MAX_TEXT_BYTES >> 20);
            return Err(PatternError::new(text, 0..text.len(), expected));
        }
        let tokens = token::read(text)?;
        let middle_c = StepPitches { pitches: vec![SpelledKey::of_key(60, 0)], chord: None };
        let mut writer = Writer {
            text,
            grid,
            pattern: Self::default(),
            step: grid.step,
            velocity: DEFAULT_VELOCITY,
            gate: 1.0,
            transposition: 0,
            position: 0,
            bar_start: 0,
            has_jumped: false,
            furthest_start: 0,
            last_sound: Rc::new(middle_c),
            held: None,
        };
        writer.write_all(&tokens)?;
        let mut pattern = writer.finish();
        pattern.notes.sort_by_key(|note| note.start);
        pattern.chords.sort_by_key(|(start, _)| *start);
        Ok(pattern)
    }
}

fn check_size(notes: usize, steps: usize) -> Result<(), String> {
    if notes > MAX_NOTES || steps > MAX_STEPS {
        return Err(format!("at most {MAX_NOTES} notes and {MAX_STEPS} steps, with the repeats written out"));
    }
    Ok(())
}

/// Writes tokens out as notes.
struct Writer<'a> {
    text: &'a str,
    grid: Grid,
    pattern: Pattern,
    step: Ticks,
    velocity: u8,
    gate: f64,
    transposition: i32,
    position: Ticks,
    bar_start: Ticks,
    /// Set once this bar has used `@`: its steps then need not add up.
    has_jumped: bool,
    /// The latest place at which a note starts, or to which it has jumped.
    furthest_start: Ticks,
    last_sound: Rc<StepPitches>,
    /// The notes that a hold lengthens: none after a rest, and a hold is out of place before any step.
    held: Option<Range<usize>>,
}

impl Writer<'_> {
    fn write_all(&mut self, tokens: &[PatternToken]) -> Result<(), PatternError> {
        for token in tokens {
            for _ in 0..token.times {
                self.pattern.steps_taken += 1;
                let outcome = if let Meaning::Group(inner) = &token.meaning {
                    self.write_all(inner)?;
                    Ok(())
                } else {
                    self.write(&token.meaning)
                };
                (outcome.and_then(|()| self.check_limits()))
                    .map_err(|expected| PatternError::new(self.text, token.span.clone(), expected))?;
            }
        }
        Ok(())
    }

    fn check_limits(&self) -> Result<(), String> {
        check_size(self.pattern.notes.len(), self.pattern.steps_taken)?;
        if self.position > MAX_LENGTH {
            return Err(format!("a pattern of at most {} beats", show_beats(MAX_LENGTH)));
        }
        Ok(())
    }

    fn write(&mut self, meaning: &Meaning) -> Result<(), String> {
        match *meaning {
            Meaning::Step(ref step) => self.take_step(step)?,
            Meaning::Run(ref run) => {
                for step in run.chars().filter_map(token::one_character_step) {
                    self.pattern.steps_taken += 1;
                    self.take_step(&step)?;
                    self.check_limits()?;
                }
            }
            Meaning::BarLine => self.end_bar()?,
            Meaning::Jump(offset) => {
                self.position = self.bar_start + offset;
                (self.has_jumped, self.furthest_start) = (true, self.furthest_start.max(self.position));
                self.held = None;
            }
            Meaning::SetStep(step) => self.step = step,
            Meaning::SetVelocity(velocity) => self.velocity = velocity,
            Meaning::SetGate(gate) => self.gate = gate,
            Meaning::SetTransposition(semitones) => self.transposition = semitones,
            Meaning::Group(_) => {}
        }
        Ok(())
    }

    fn take_step(&mut self, step: &PatternStep) -> Result<(), String> {
        let length = match step.length {
            StepLength::Steps(steps) => ((steps * self.step as f64).round() as Ticks).max(1),
            StepLength::Fixed(ticks) => ticks,
        };
        match &step.action {
            StepKind::Play(sound) => self.play(sound.clone(), length, step.velocity)?,
            StepKind::Again => self.play(self.last_sound.clone(), length, step.velocity)?,
            StepKind::Rest => self.held = Some(0..0),
            StepKind::Hold => {
                let held = self.held.clone().ok_or("a note for it to hold (a rest is a dot)")?;
                self.pattern.steps_taken += held.len() / 8;
                self.pattern.notes[held].iter_mut().for_each(|note| note.length += length);
            }
        }
        self.position += length;
        self.pattern.length = self.pattern.length.max(self.position);
        Ok(())
    }

    fn play(&mut self, sound: Rc<StepPitches>, length: Ticks, velocity: Option<u8>) -> Result<(), String> {
        let semitones = self.grid.transposition + self.transposition;
        let (start, gate, velocity) = (self.position, self.gate, velocity.unwrap_or(self.velocity));
        let first = self.pattern.notes.len();
        for pitch in sound.pitches.iter().map(|pitch| pitch.transposed(semitones)) {
            let key = pitch.midi_key().ok_or_else(|| format!("notes from C-1 to G9, but this reaches {pitch}"))?;
            self.pattern.notes.push(WrittenNote { start, length, gate, key, spelling: pitch.spelling, velocity });
        }
        self.pattern.chords.extend(sound.chord.iter().map(|chord| (start, chord.transposed(semitones))));
        self.last_sound = sound;
        self.furthest_start = self.furthest_start.max(start);
        self.held = Some(first..self.pattern.notes.len());
        Ok(())
    }

    fn end_bar(&mut self) -> Result<(), String> {
        if std::mem::take(&mut self.has_jumped) {
            let bar = self.grid.bar.unwrap_or(4 * TICKS_PER_BEAT);
            let bar_end = self.bar_start + ((self.furthest_start - self.bar_start) / bar + 1) * bar;
            if self.position != bar_end {
                self.held = None;
            }
            self.position = bar_end;
        } else if let Some(bar) = self.grid.bar.filter(|bar| self.position % bar != 0) {
            let count = |ticks: Ticks| show_beats(ticks * TICKS_PER_BEAT / self.step);
            let filled = self.position - self.bar_start;
            return Err(format!(
                "{} steps ({} beats) before it, but bar {} of this pattern has {} ({} beats)",
                count(bar),
                show_beats(bar),
                self.bar_start / bar + 1,
                count(filled),
                show_beats(filled),
            ));
        }
        self.bar_start = self.position;
        self.pattern.length = self.position;
        Ok(())
    }

    fn finish(mut self) -> Pattern {
        // In a song, a last bar of exact beats is a whole bar whether or not its line is written.
        if self.grid.bar.is_some() && self.has_jumped {
            self.end_bar().ok();
        }
        self.pattern
    }
}

#[cfg(test)]
mod tests;
