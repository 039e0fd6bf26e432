//! One track's notes, sorted into voices and printed bar by bar.

use std::collections::BTreeMap;
use std::ops::Range;

use super::rhythm::{Rhythm, Value};
use crate::pattern::WrittenNote;
use crate::pitch::SpelledKey;
use crate::time::Ticks;

/// What notation programs allow on a staff.
const MAX_VOICES: usize = 4;

/// Notes that start and end together, with their velocities. In divisions.
struct Stack {
    span: Range<Ticks>,
    notes: BTreeMap<SpelledKey, u8>,
}

pub struct Staff {
    rhythm: Rhythm,
    voices: Vec<Vec<Stack>>,
    middle_key: u8,
}

impl Staff {
    /// `notes` are timed from the start of the song, and in order.
    pub fn new(notes: &[WrittenNote], bars: impl Iterator<Item = Range<Ticks>>) -> Self {
        let starts: Vec<_> = notes.iter().map(|note| note.start).collect();
        let mut ends: Vec<_> = notes.iter().map(|note| note.start + note.length).collect();
        ends.sort();
        let rhythm = Rhythm::fitting(bars, &starts, &ends);

        let mut stacks = BTreeMap::<_, BTreeMap<_, _>>::new();
        for note in notes {
            let span = rhythm.snap(note.start..note.start + note.length);
            let pitch = SpelledKey { key: note.key.into(), spelling: note.spelling };
            stacks.entry((span.start, span.end)).or_default().insert(pitch, note.velocity);
        }
        let mut voices = vec![Vec::new()];
        for ((start, end), notes) in stacks {
            place(&mut voices, Stack { span: start..end, notes });
        }
        let mut keys: Vec<_> = notes.iter().map(|note| note.key).collect();
        keys.sort();
        Self { rhythm, voices, middle_key: keys.get(keys.len() / 2).copied().unwrap_or(60) }
    }

    pub fn clef(&self) -> &'static str {
        match self.middle_key {
            ..38 => "<sign>F</sign><line>4</line><clef-octave-change>-1</clef-octave-change>",
            38..60 => "<sign>F</sign><line>4</line>",
            60..86 => "<sign>G</sign><line>2</line>",
            86.. => "<sign>G</sign><line>2</line><clef-octave-change>1</clef-octave-change>",
        }
    }

    pub fn write_bar(&self, bar: &Range<Ticks>, xml: &mut String) {
        let length = bar.end - bar.start;
        for (index, voice) in self.voices.iter().enumerate() {
            let from_here = &voice[voice.partition_point(|stack| stack.span.end <= bar.start)..];
            let stacks = &from_here[..from_here.partition_point(|stack| stack.span.start < bar.end)];
            match (index, stacks) {
                (0, []) => {
                    *xml +=
                        &format!("<note><rest measure=\"yes\"/><duration>{length}</duration><voice>1</voice></note>\n");
                }
                (_, []) => {}
                (0, _) => self.write_voice(1, stacks, bar, xml),
                _ => {
                    *xml += &format!("<backup><duration>{length}</duration></backup>\n");
                    self.write_voice(index + 1, stacks, bar, xml);
                }
            }
        }
    }

    fn write_voice(&self, voice: usize, stacks: &[Stack], bar: &Range<Ticks>, xml: &mut String) {
        let rest = |span: Range<Ticks>, xml: &mut String| {
            let values = if span.is_empty() { Vec::new() } else { self.rhythm.values(span) };
            values.iter().for_each(|value| *xml += &note_element("", "<rest/>", value, voice, &[], true));
        };
        let mut now = bar.start;
        for stack in stacks {
            rest(now..stack.span.start, xml);
            now = stack.span.end.min(bar.end);
            for value in self.rhythm.values(stack.span.start.max(bar.start)..now) {
                let ties = [("stop", value.span.start > stack.span.start), ("start", value.span.end < stack.span.end)];
                for (index, (pitch, velocity)) in stack.notes.iter().enumerate() {
                    // MusicXML gives velocity as a percentage of 90.
                    let dynamics = format!(" dynamics=\"{:.2}\"", f64::from(*velocity) / 0.9);
                    let head = format!("{}{}", if index > 0 { "<chord/>" } else { "" }, pitch_element(*pitch));
                    *xml += &note_element(&dynamics, &head, &value, voice, &ties, index == 0);
                }
            }
        }
        rest(now..bar.end, xml);
    }
}

/// Puts a stack into the first voice that is free. If none is, the stack that would end soonest makes room.
fn place(voices: &mut Vec<Vec<Stack>>, stack: Stack) {
    let busy_until = |voice: &Vec<Stack>| voice.last().map_or(0, |last| last.span.end);
    if let Some(free) = voices.iter_mut().find(|voice| busy_until(voice) <= stack.span.start) {
        return free.push(stack);
    }
    if voices.len() < MAX_VOICES {
        return voices.push(vec![stack]);
    }
    let Some(voice) = voices.iter_mut().min_by_key(|voice| busy_until(voice)) else { return };
    match voice.last_mut() {
        Some(last) if last.span.start == stack.span.start => last.notes.extend(stack.notes),
        Some(last) => {
            last.span.end = stack.span.start;
            voice.push(stack);
        }
        None => voice.push(stack),
    }
}

fn pitch_element(pitch: SpelledKey) -> String {
    // MusicXML's octaves start at 0.
    let (letter, sharps, octave) = (pitch.spelling.letter(), pitch.spelling.sharps(), pitch.octave().max(0));
    format!("<pitch><step>{letter}</step><alter>{sharps}</alter><octave>{octave}</octave></pitch>")
}

/// Only the first note of a chord carries the triplet's bracket.
fn note_element(
    attributes: &str,
    head: &str,
    value: &Value,
    voice: usize,
    ties: &[(&str, bool)],
    is_first: bool,
) -> String {
    let marks = |element: &str, ends: &[(&str, bool)]| -> String {
        ends.iter().filter(|(_, is_there)| *is_there).map(|(end, _)| format!("<{element} type=\"{end}\"/>")).collect()
    };
    let Value { span, name, dots, triplet } = value;
    let mut notations = marks("tied", ties);
    if let Some(beat) = triplet.as_ref().filter(|_| is_first) {
        notations += &marks("tuplet", &[("start", span.start == beat.start), ("stop", span.end == beat.end)]);
    }
    let squeeze = "<time-modification><actual-notes>3</actual-notes><normal-notes>2</normal-notes>\
                   <normal-type>eighth</normal-type></time-modification>";
    format!(
        "<note{attributes}>{head}<duration>{}</duration>{}<voice>{voice}</voice><type>{name}</type>{}{}{}</note>\n",
        span.end - span.start,
        marks("tie", ties),
        "<dot/>".repeat(*dots),
        if triplet.is_some() { squeeze } else { "" },
        if notations.is_empty() { notations } else { format!("<notations>{notations}</notations>") },
    )
}
