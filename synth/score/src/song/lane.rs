//! One line of automation in a section, as it is written: `"pad.filterCutoff" = "400 Hz -> @9 2 kHz @13 8 kHz"`.

use std::collections::HashMap;

use moondust_engine::Patch;

use super::Track;
use super::control::Control;
use super::error::{SongError, choices};
use super::fields::{Field, same_name};
use crate::pattern::shortened;
use crate::time::{TICKS_PER_BEAT, Ticks, show_beats, to_ticks};

const FORMS: &str =
    "a value, a ramp such as \"400 Hz -> 8 kHz\", or points at beats such as \"@1 0% -> @9 80% @13 20%\"";

#[derive(Clone, Debug, PartialEq)]
pub struct Lane {
    pub control: Control,
    /// In order of time.
    pub points: Vec<WrittenPoint>,
    line: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct WrittenPoint {
    pub at: Ticks,
    /// Whether a ramp leads to it from the point before.
    pub ramps_in: bool,
    /// Empty before an opening arrow, which starts from wherever the control stands.
    value: Box<str>,
}

/// The track and the control that a key such as `"pad.volume"` names.
pub fn split_key(field: &Field, tracks: &[Track]) -> Result<(usize, Control), SongError> {
    let (name, control) = field.name.split_once('.').unwrap_or_default();
    let track = tracks.iter().position(|track| same_name(&track.name, name.trim())).ok_or_else(|| {
        let known = choices(name, tracks.iter().map(|track| track.name.as_str()));
        field.bad_name(format!("a track's name before the dot ({known})"))
    })?;
    Ok((track, Control::find(control.trim()).map_err(|expected| field.bad_name(expected))?))
}

impl Lane {
    /// `length` is the section's.
    pub fn read(field: &Field, control: Control, length: Ticks) -> Result<Self, SongError> {
        let text = field.text().map_err(|_| field.bad_value(FORMS))?.replace('→', "->");
        let fault = |found: &str, expected: &str| fault_at(field.line(), control, found, expected);
        if let Some(kind) = control.stepped_kind().filter(|_| text.contains("->")) {
            let expected = format!("one value, or steps such as \"@1 A @9 B\": it is {kind}, which cannot ramp");
            return Err(fault(&text, &expected));
        }
        let (mut points, mut times, mut latest) = (Vec::new(), Vec::new(), 0);
        for (arrows, piece) in text.split("->").enumerate() {
            let count_before = points.len();
            for (marks, part) in piece.split('@').map(trimmed).enumerate().filter(|it| *it != (0, "")) {
                let (mut at, mut value) = (None, part);
                if marks > 0 {
                    let beat;
                    (beat, value) = part.split_once(char::is_whitespace).ok_or_else(|| fault(&text, FORMS))?;
                    latest =
                        read_beat(beat, latest, length).map_err(|expected| fault(&format!("@{beat}"), &expected))?;
                    at = Some(latest);
                }
                let ramps_in = arrows > 0 && points.len() == count_before;
                points.push(WrittenPoint { at: 0, ramps_in, value: value.trim().into() });
                times.push(at);
            }
            if points.len() == count_before {
                if arrows > 0 || !text.contains("->") {
                    return Err(fault(&text, FORMS));
                }
                points.push(WrittenPoint { at: 0, ramps_in: false, value: "".into() });
                times.push(None);
            }
        }
        place(&mut points, times, length);
        Ok(Self { control, points, line: field.line() })
    }

    /// One for each point, with `None` for wherever the control stands.
    pub fn values(&self, track: &Track, patch: &Patch) -> Result<Vec<Option<f32>>, SongError> {
        let mut known = HashMap::from([("", None)]);
        let mut values = Vec::with_capacity(self.points.len());
        for WrittenPoint { value: text, .. } in &self.points {
            if !known.contains_key(&**text) {
                let value = self.control.read(text, track, patch);
                known.insert(text, Some(value.map_err(|expected| fault_at(self.line, self.control, text, &expected))?));
            }
            values.push(known[&**text]);
        }
        Ok(values)
    }
}

fn fault_at(line: usize, control: Control, found: &str, expected: &str) -> SongError {
    let (name, found) = (control.name(), shortened(found.trim()));
    SongError::at(line, format!("in the automation of {name}, found \"{found}\", expected {expected}"))
}

/// Commas and bar lines may stand between points, and mean nothing.
fn trimmed(part: &str) -> &str {
    part.trim_matches(|character: char| character.is_whitespace() || ",;|".contains(character))
}

fn read_beat(text: &str, earliest: Ticks, length: Ticks) -> Result<Ticks, String> {
    let beat = text.trim_end_matches(':').parse::<f64>().ok().filter(|beat| beat.is_finite());
    beat.map(|beat| to_ticks(beat - 1.0)).filter(|at| (earliest..=length).contains(at)).ok_or_else(|| {
        let [first, last] = [earliest, length].map(|at| show_beats(at + TICKS_PER_BEAT));
        format!("a beat from {first} to {last}: they run in order, from 1 to the section's end")
    })
}

/// Without a beat, the first point is at the start, the last at the end, and others evenly between their neighbours.
fn place(points: &mut [WrittenPoint], mut times: Vec<Option<Ticks>>, length: Ticks) {
    let mut earlier = (0, *times[0].get_or_insert(0));
    times[points.len() - 1].get_or_insert(length);
    for (index, at) in times.into_iter().enumerate().filter_map(|(index, at)| Some((index, at?))) {
        let (first, start) = std::mem::replace(&mut earlier, (index, at));
        points[index].at = at;
        for (steps, point) in points[first..index].iter_mut().enumerate() {
            point.at = start + (at - start) * steps as Ticks / (index - first) as Ticks;
        }
    }
}
