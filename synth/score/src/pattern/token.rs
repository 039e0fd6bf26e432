//! Splits a pattern into tokens, and reads what each one says.

use std::ops::Range;
use std::rc::Rc;

use super::{PatternError, check_size};
use crate::chord::Chord;
use crate::pitch::{SpelledKey, Spelling};
use crate::time::{TICKS_PER_WHOLE_NOTE, Ticks, to_ticks};

const DEFAULT_CHORD_OCTAVE: i32 = 3;
const ACCENT_VELOCITY: u8 = 127;
const MAX_NESTING: usize = 8;
/// No number in a pattern is larger, which keeps all arithmetic on ticks far from overflow.
const MAX_NUMBER: f64 = 100_000.0;
const DASHES: [char; 4] = ['-', '–', '—', '−'];

const ANY_TOKEN: &str = "a note (C4, F#3), a chord ([Am7]), a rest (.), a hold (-), a hit (x), a step length (1/8), \
                         a velocity (v90), a beat (@2.5) or a bar line (|)";
pub const NOTE_VALUE: &str = "a note value such as 1/4, 1/16, 1/8t (triplet) or 1/8. (dotted)";

pub struct PatternToken {
    pub span: Range<usize>,
    pub meaning: Meaning,
    pub times: u32,
}

pub enum Meaning {
    Step(PatternStep),
    /// Steps of one character each. They stay as text, as a token apiece would take far more memory.
    Run(String),
    Group(Vec<PatternToken>),
    BarLine,
    /// Counted from the bar line.
    Jump(Ticks),
    SetStep(Ticks),
    SetVelocity(u8),
    SetGate(f64),
    SetTransposition(i32),
}

pub struct PatternStep {
    pub action: StepKind,
    pub length: StepLength,
    pub velocity: Option<u8>,
}

pub enum StepKind {
    Play(Rc<StepPitches>),
    Again,
    Rest,
    Hold,
}

pub struct StepPitches {
    pub pitches: Vec<SpelledKey>,
    pub chord: Option<Chord>,
}

#[derive(Clone, Copy)]
pub enum StepLength {
    Steps(f64),
    Fixed(Ticks),
}

type Expected = String;

pub fn read(text: &str) -> Result<Vec<PatternToken>, PatternError> {
    let mut tokens = Vec::new();
    let mut open_groups: Vec<(usize, Vec<PatternToken>)> = Vec::new();
    let (mut position, mut sounds, mut steps) = (0, 0, 0);
    while let Some(span) = next_word(text, position) {
        position = span.end;
        let word = &text[span.clone()];
        let fail = |expected: &str| PatternError::new(text, span.clone(), expected);
        if word == "(" {
            if open_groups.len() == MAX_NESTING {
                return Err(fail(&format!("at most {MAX_NESTING} groups inside each other")));
            }
            open_groups.push((span.start, std::mem::take(&mut tokens)));
            continue;
        }
        let (word, times) = split_repeat(word).map_err(|expected| fail(&expected))?;
        let meaning = if let Some(after) = word.strip_prefix(')') {
            let (_, outer) = open_groups.pop().ok_or_else(|| fail("a ( before it"))?;
            if !after.is_empty() {
                return Err(fail("a repeat count such as )*4"));
            }
            Meaning::Group(std::mem::replace(&mut tokens, outer))
        } else {
            read_word(word).map_err(|expected| fail(&expected))?
        };
        // Each token is written out at least once, so too many can be refused before they fill the memory.
        sounds += usize::from(matches!(meaning, Meaning::Step(PatternStep { action: StepKind::Play(_), .. })));
        steps += 1;
        check_size(sounds, steps).map_err(|expected| fail(&expected))?;
        tokens.push(PatternToken { span, meaning, times });
    }
    match open_groups.pop() {
        Some((start, _)) => Err(PatternError::new(text, start..start + 1, "a ) after it")),
        None => Ok(tokens),
    }
}

fn is_separator(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | '\u{feff}' | '\u{200b}')
}

fn next_word(text: &str, from: usize) -> Option<Range<usize>> {
    let mut rest = text[from..].trim_start_matches(is_separator);
    while rest.starts_with('#') {
        rest = rest.split_once('\n')?.1.trim_start_matches(is_separator);
    }
    let first = rest.chars().next()?;
    let mut in_brackets = first == '[';
    let ends_word = |character: char| {
        in_brackets = (in_brackets || character == '[') && !matches!(character, ']' | '|' | '\n');
        !in_brackets && (is_separator(character) || matches!(character, '|' | '(' | ')'))
    };
    let tail = &rest[first.len_utf8()..];
    let tail_length = if matches!(first, '|' | '(') { 0 } else { tail.find(ends_word).unwrap_or(tail.len()) };
    let start = text.len() - rest.len();
    Some(start..start + first.len_utf8() + tail_length)
}

pub fn split_repeat(word: &str) -> Result<(&str, u32), Expected> {
    let Some((word, count)) = word.split_once('*') else { return Ok((word, 1)) };
    match count.parse::<u16>() {
        Ok(times) if times > 0 && !word.is_empty() => Ok((word, times.into())),
        _ => Err("a repeat count right after a note or a group, as in C4*3 or (C4 E4)*2".into()),
    }
}

fn read_word(word: &str) -> Result<Meaning, Expected> {
    if word == "|" {
        Ok(Meaning::BarLine)
    } else if let Some(beat) = word.strip_prefix('@') {
        let beat = number(beat).filter(|&beat| beat >= 1.0).ok_or("a beat counted from 1, such as @1 or @2.5")?;
        Ok(Meaning::Jump(to_ticks(beat - 1.0)))
    } else if let Some(digits) = word.strip_prefix(['v', 'V']) {
        velocity(digits).map(Meaning::SetVelocity)
    } else if let Some(semitones) = word.strip_prefix('t') {
        let semitones: i8 = semitones.parse().map_err(|_| "a transposition in semitones, such as t+12, t-5 or t0")?;
        Ok(Meaning::SetTransposition(semitones.into()))
    } else if let Some(percent) = word.strip_suffix('%') {
        let percent = number(percent).filter(|percent| (1.0..=200.0).contains(percent));
        Ok(Meaning::SetGate(percent.ok_or("a gate from 1% to 200%")? / 100.0))
    } else if word.split_once('/').is_some_and(|(numerator, _)| number(numerator).is_some()) {
        Ok(Meaning::SetStep(note_value(word).ok_or(NOTE_VALUE)?))
    } else if word.chars().count() > 1 && word.chars().all(|character| one_character_step(character).is_some()) {
        Ok(Meaning::Run(word.into()))
    } else {
        read_step(word).map(Meaning::Step)
    }
}

/// The steps that may be run together, as in `X..x--x.`.
pub fn one_character_step(character: char) -> Option<PatternStep> {
    let (action, steps, velocity) = match character {
        'x' => (StepKind::Again, 1.0, None),
        'X' => (StepKind::Again, 1.0, Some(ACCENT_VELOCITY)),
        '.' | 'r' | 'R' => (StepKind::Rest, 1.0, None),
        // Word processors turn three dots into one character.
        '…' => (StepKind::Rest, 3.0, None),
        dash if DASHES.contains(&dash) => (StepKind::Hold, 1.0, None),
        _ => return None,
    };
    Some(PatternStep { action, length: StepLength::Steps(steps), velocity })
}

/// A sound, rest or hold, then its length and velocity in either order, or else holds: `C4:2v90`, `C4---`.
fn read_step(word: &str) -> Result<PatternStep, Expected> {
    let after_brackets = word.rfind(']').unwrap_or(0);
    let suffix_start = word[after_brackets..].find([':', 'v']).map_or(word.len(), |at| after_brackets + at);
    let (head, mut suffixes) = word.split_at(suffix_start);
    let mut characters = head.chars();
    let (action, mut length, mut own_velocity) =
        match (characters.next().and_then(one_character_step), characters.next()) {
            (Some(PatternStep { action, length, velocity }), None) => (action, length, velocity),
            _ => {
                let sound = if suffixes.is_empty() { head.trim_end_matches(DASHES) } else { head };
                let holds = head[sound.len()..].chars().count();
                (StepKind::Play(read_sound(sound)?.into()), StepLength::Steps(1.0 + holds as f64), None)
            }
        };
    while !suffixes.is_empty() {
        let end = suffixes[1..].find([':', 'v']).map_or(suffixes.len(), |at| at + 1);
        let value = &suffixes[1..end];
        if suffixes.starts_with('v') {
            own_velocity = Some(velocity(value)?);
        } else {
            let steps = number(value).filter(|&steps| steps > 0.0).map(StepLength::Steps);
            length = (steps.or_else(|| note_value(value).map(StepLength::Fixed)))
                .ok_or("a length after the colon, in steps (C4:3, C4:0.5) or as a note value (C4:1/2)")?;
        }
        suffixes = &suffixes[end..];
    }
    Ok(PatternStep { action, length, velocity: own_velocity })
}

fn read_sound(text: &str) -> Result<StepPitches, Expected> {
    let Some(bracketed) = text.strip_prefix('[') else {
        let pitches = text.split('+').map(SpelledKey::parse).collect::<Option<_>>().ok_or_else(|| advice_for(text))?;
        return Ok(StepPitches { pitches, chord: None });
    };
    let (inside, octave) = bracketed.split_once(']').ok_or("a ] to close the chord")?;
    // A symbol comes first, as G7+5 would also read as two notes.
    let chord = Chord::parse(inside.trim());
    let names = inside.split(|character| is_separator(character) || character == '+').filter(|name| !name.is_empty());
    if chord.is_none()
        && let Some(pitches) = names.map(SpelledKey::parse).collect::<Option<Vec<_>>>()
        && pitches.len() > 1
        && octave.is_empty()
    {
        return Ok(StepPitches { pitches, chord: None });
    }
    let chord = chord.ok_or("one chord symbol such as [C], [Am7], [Fmaj9], [G7sus4], [Bdim], [Eaug] or [C/E]")?;
    let octave = match octave.as_bytes() {
        [] => DEFAULT_CHORD_OCTAVE,
        [digit @ b'0'..=b'8'] => (digit - b'0').into(),
        _ => return Err("the root's octave ([Am7]4), a length ([Am7]:4) or a space after the chord".into()),
    };
    Ok(StepPitches { pitches: chord.pitches(octave), chord: Some(chord) })
}

/// Names the likely slip in a word that is no note.
fn advice_for(word: &str) -> Expected {
    match Spelling::read(word) {
        Some((_, "")) => format!("a note with its octave ({word}4) or a chord in brackets ([{word}])"),
        Some(_) if Chord::parse(word).is_some() => format!("brackets around a chord symbol: [{word}]"),
        Some((_, rest)) if rest.starts_with(|character: char| character.is_ascii_digit()) => {
            "a note from C-1 to G9, then a space, a stacked note (C4+E4), a length (C4:2) or a velocity (C4v90)".into()
        }
        _ => ANY_TOKEN.into(),
    }
}

fn number(text: &str) -> Option<f64> {
    let is_plain = text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    text.parse().ok().filter(|&value| is_plain && value <= MAX_NUMBER)
}

fn velocity(digits: &str) -> Result<u8, Expected> {
    digits.parse().ok().filter(|velocity| (1..=127).contains(velocity)).ok_or("a velocity from v1 to v127".into())
}

/// The length of "1/8", "3/16", "1/8t" or "1/8.".
pub fn note_value(text: &str) -> Option<Ticks> {
    let (fraction, longer, shorter) = match text.as_bytes().last()? {
        b't' | b'T' => (&text[..text.len() - 1], 2, 3),
        b'.' | b'd' | b'D' => (&text[..text.len() - 1], 3, 2),
        _ => (text, 1, 1),
    };
    let (numerator, denominator) = fraction.split_once('/')?;
    let ticks = Ticks::from(numerator.parse::<u8>().ok()?) * longer * TICKS_PER_WHOLE_NOTE;
    let divisor = Ticks::from(denominator.parse::<u8>().ok()?) * shorter;
    (ticks > 0 && divisor > 0 && ticks % divisor == 0).then(|| ticks / divisor)
}
