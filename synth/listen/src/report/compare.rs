//! How two sounds differ, counting only what is large enough to hear.

use super::units::{self, MONO_DB, decibels, frequency, loudness, percent_change, time};
use crate::{BANDS, Heard, Measures, Modulation};

/// A band with less of the energy than this is masked by the others.
const MASKED_BAND_DB: f32 = -36.0;
const LEAST_VIBRATO_CENTS: f32 = 10.0;

/// A figure that is compared.
struct Figure {
    name: &'static str,
    /// What a fall and a rise sound like.
    words: [&'static str; 2],
    read: fn(&Measures) -> Option<f32>,
    show: fn(f32) -> String,
    /// A change is audible from this much, plus this share of the smaller value.
    least: (f32, f32),
}

const fn figure(
    name: &'static str,
    words: [&'static str; 2],
    read: fn(&Measures) -> Option<f32>,
    show: fn(f32) -> String,
    least: (f32, f32),
) -> Figure {
    Figure { name, words, read, show, least }
}

const LOUDNESS: &str = "loudness";
const CENTROID: &str = "centroid";

const OF_SOUND: [Figure; 6] = [
    figure(LOUDNESS, ["quieter", "louder"], |m| Some(two_speaker_lufs(m)), loudness, (0.7, 0.0)),
    figure(CENTROID, ["darker", "brighter"], |m| Some(m.tone.centroid_hz), frequency, (5.0, 0.05)),
    figure("flatness", ["purer", "noisier"], |m| Some(m.tone.flatness_db.max(-30.0)), decibels, (6.0, 0.0)),
    figure("crest", ["denser", "peakier"], |m| Some(m.level.crest_db), decibels, (2.5, 0.0)),
    figure("width", ["narrower", "wider"], |m| Some(m.stereo.width_db.max(MONO_DB)), units::width, (2.0, 0.0)),
    figure("right against left", ["more left", "more right"], |m| Some(m.stereo.balance_db), decibels, (1.5, 0.0)),
];

const OF_NOTE: [Figure; 9] = [
    figure("attack", ["quicker start", "slower start"], |m| Some(m.envelope.attack_s), time, (0.008, 0.4)),
    figure("punch", ["softer", "punchier"], |m| Some(m.envelope.punch_db), decibels, (1.5, 0.0)),
    figure("decay", ["quicker decay", "slower decay"], decay_s, time, (0.04, 0.4)),
    figure("sustain", ["less sustain", "more sustain"], |m| m.envelope.sustain_db, decibels, (2.0, 0.0)),
    figure("tail", ["shorter", "longer"], |m| Some(m.envelope.tail_s), time, (0.03, 0.15)),
    figure("wobble", ["steadier", "wobblier"], |m| Some(wobble_db(m.modulation)), decibels, (0.4, 0.15)),
    figure(
        "pitch swing",
        ["less vibrato", "more vibrato"],
        |m| Some(vibrato_cents(m)),
        units::cents,
        (LEAST_VIBRATO_CENTS, 0.25),
    ),
    figure(
        "inharmonicity",
        ["more harmonic", "more metallic"],
        |m| Some(m.overtones?.inharmonicity),
        units::share,
        (0.1, 0.0),
    ),
    figure("rate", ["slower wobble", "faster wobble"], |m| m.modulation?.rate_hz, frequency, (0.1, 0.1)),
];

/// A mono file is played on both speakers, which the standard's reading leaves out.
fn two_speaker_lufs(measures: &Measures) -> f32 {
    measures.level.integrated_lufs + if measures.channels == 1 { 3.01 } else { 0.0 }
}

/// Only where the level clearly falls, or a chance ripple would be timed.
fn decay_s(measures: &Measures) -> Option<f32> {
    measures.envelope.sustain_db.is_none_or(|db| db < -6.0).then_some(measures.envelope.decay_s)
}

fn vibrato_cents(measures: &Measures) -> f32 {
    measures.modulation.map_or(0.0, |modulation| modulation.pitch_cents)
}

fn wobble_db(modulation: Option<Modulation>) -> f32 {
    modulation.map_or(0.0, |modulation| modulation.wobble_db)
}

impl Figure {
    fn difference(&self, first: &Measures, second: &Measures) -> Option<String> {
        let (from, to) = ((self.read)(first)?, (self.read)(second)?);
        let is_audible = (to - from).abs() >= self.least.0 + self.least.1 * from.min(to);
        is_audible.then(|| {
            let share = if self.name == CENTROID { format!(", {}", percent_change(from, to)) } else { String::new() };
            let word = self.words[usize::from(to > from)];
            format!("{word} ({} {} -> {}{share})", self.name, (self.show)(from), (self.show)(to))
        })
    }
}

/// Each audible way in which the second note differs from the first, as "darker (centroid 2 kHz -> 1.4 kHz, -30 %)".
pub fn differences(first: &Measures, second: &Measures) -> Vec<String> {
    differences_in(first, second, true)
}

fn differences_in(first: &Measures, second: &Measures, are_notes: bool) -> Vec<String> {
    match (first.is_silent(), second.is_silent()) {
        (true, true) => return Vec::new(),
        (false, true) => return vec!["silent".into()],
        (true, false) => return vec![format!("no longer silent ({})", loudness(second.level.integrated_lufs))],
        (false, false) => {}
    }
    // A new tail dilutes a note's integrated loudness, though the note itself is as loud as it was.
    let is_as_loud = are_notes
        && first.channels == second.channels
        && (second.level.momentary_lufs - first.level.momentary_lufs).abs() < 0.7;
    // Vibrato smears each partial over more bins, which raises the centroid though no energy has moved up.
    let is_only_smeared = (vibrato_cents(first) - vibrato_cents(second)).abs() >= LEAST_VIBRATO_CENTS
        && (second.tone.sharpness_acum / first.tone.sharpness_acum - 1.0).abs() < 0.03;
    let misleads =
        |figure: &Figure| is_as_loud && figure.name == LOUDNESS || is_only_smeared && figure.name == CENTROID;
    let figures = OF_SOUND.iter().filter(|figure| !misleads(figure)).chain(OF_NOTE.iter().filter(|_| are_notes));
    let mut found: Vec<String> = figures.filter_map(|figure| figure.difference(first, second)).collect();
    found.extend(
        [pitch(first, second), holding(first, second).filter(|_| are_notes), bands(first, second)]
            .into_iter()
            .flatten(),
    );
    found
}

fn pitch(first: &Measures, second: &Measures) -> Option<String> {
    let (from, to) = (first.pitch?, second.pitch?);
    let way = if to.hz > from.hz { "higher" } else { "lower" };
    ((to.note() - from.note()).abs() >= 0.12)
        .then(|| format!("{way} (pitch {} -> {})", units::pitch(from), units::pitch(to)))
}

fn holding(first: &Measures, second: &Measures) -> Option<String> {
    match (first.envelope.sustain_db, second.envelope.sustain_db) {
        (Some(_), None) => Some("dies away instead of holding".into()),
        (None, Some(_)) => Some("holds instead of dying away".into()),
        _ => None,
    }
}

fn bands(first: &Measures, second: &Measures) -> Option<String> {
    let moved: Vec<String> = (BANDS.iter().enumerate())
        .filter_map(|(place, band)| {
            let [from, to] = [first, second].map(|sound| sound.tone.bands_db[place]);
            let is_audible = (to.max(MASKED_BAND_DB) - from.max(MASKED_BAND_DB)).abs() >= 2.0;
            is_audible.then(|| format!("{} {:+.0}", band.name, to.max(-60.0) - from.max(-60.0)))
        })
        .collect();
    (!moved.is_empty()).then(|| format!("another balance ({} dB)", moved.join(", ")))
}

impl Heard {
    /// [`differences_from`](Self::differences_from) as a sentence about two named sounds.
    pub fn comparison(&self, name: &str, other: &Heard, other_name: &str) -> String {
        match &self.differences_from(other)[..] {
            [] => format!("{name} and {other_name} do not differ audibly in any of these figures."),
            found => format!("Going from {other_name} to {name}:\n  {}", found.join("\n  ")),
        }
    }

    /// Each audible way in which this differs from `other`. Envelopes are left out unless both are single notes.
    pub fn differences_from(&self, other: &Heard) -> Vec<String> {
        differences_in(&other.measures, &self.measures, self.is_one_note && other.is_one_note)
    }
}
