//! How two sounds differ, counting only what is large enough to hear.

use super::units::{self, MONO_DB, decibels, frequency, loudness, percent_change, time};
use crate::{BANDS, Heard, Measures, Modulation};

/// A band with less of the energy than this is masked by the others.
const MASKED_BAND_DB: f32 = -36.0;
const LEAST_VIBRATO_CENTS: f32 = 10.0;
const LEAST_BAND_CHANGE_DB: f32 = 2.0;
const LEAST_PITCH_CHANGE_SEMITONES: f32 = 0.12;
const MOST_DIFFERENCES_IN_A_LINE: usize = 3;

/// One audible way in which two sounds differ.
pub(crate) struct Difference {
    /// Its size, as a multiple of the least that can be heard.
    pub thresholds: f32,
    pub is_of_loudness: bool,
    text: String,
}

impl Difference {
    fn new(thresholds: f32, text: impl Into<String>) -> Self {
        Self { thresholds, is_of_loudness: false, text: text.into() }
    }
}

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
const BALANCE: &str = "another balance";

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
    fn difference(&self, first: &Measures, second: &Measures) -> Option<Difference> {
        let (from, to) = ((self.read)(first)?, (self.read)(second)?);
        let thresholds = (to - from).abs() / (self.least.0 + self.least.1 * from.min(to));
        (thresholds >= 1.0).then(|| {
            let share = if self.name == CENTROID { format!(", {}", percent_change(from, to)) } else { String::new() };
            let word = self.words[usize::from(to > from)];
            let text = format!("{word} ({} {} -> {}{share})", self.name, (self.show)(from), (self.show)(to));
            Difference { thresholds, is_of_loudness: self.name == LOUDNESS, text }
        })
    }
}

/// Each audible way in which the second note differs from the first, as "darker (centroid 2 kHz -> 1.4 kHz, -30 %)".
pub fn differences(first: &Measures, second: &Measures) -> Vec<String> {
    texts(differences_in(first, second, true))
}

fn texts(differences: Vec<Difference>) -> Vec<String> {
    differences.into_iter().map(|difference| difference.text).collect()
}

/// The largest few, in one line. `wished` are changes that come first, each opening with its measure's name.
pub(crate) fn in_a_line(mut differences: Vec<Difference>, wished: &[String]) -> String {
    // The bands' figures run high, and mostly say again what another has said in a word.
    let rank = |it: &Difference| if it.text.starts_with(BALANCE) { it.thresholds.min(1.5) } else { it.thresholds };
    differences.sort_by(|first, second| rank(second).total_cmp(&rank(first)));
    let mut rest = texts(differences);
    let mut told: Vec<String> = (wished.iter())
        .map(|change| {
            let opening = format!("({} ", change.split(' ').next().unwrap_or_default());
            rest.iter()
                .position(|text| text.contains(&opening))
                .map_or_else(|| change.clone(), |same| rest.remove(same))
        })
        .collect();
    told.extend(rest);
    told.truncate(MOST_DIFFERENCES_IN_A_LINE);
    told.join("; ")
}

pub(crate) fn differences_in(first: &Measures, second: &Measures, are_notes: bool) -> Vec<Difference> {
    let utter = |text: String| vec![Difference::new(f32::INFINITY, text)];
    match (first.is_silent(), second.is_silent()) {
        (true, true) => return Vec::new(),
        (false, true) => return utter("silent".into()),
        (true, false) => return utter(format!("no longer silent ({})", loudness(second.level.integrated_lufs))),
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
    let mut found: Vec<Difference> = figures.filter_map(|figure| figure.difference(first, second)).collect();
    found.extend(
        [pitch(first, second), holding(first, second).filter(|_| are_notes), bands(first, second)]
            .into_iter()
            .flatten(),
    );
    found
}

fn pitch(first: &Measures, second: &Measures) -> Option<Difference> {
    let (from, to) = (first.pitch?, second.pitch?);
    let way = if to.hz > from.hz { "higher" } else { "lower" };
    let thresholds = (to.note() - from.note()).abs() / LEAST_PITCH_CHANGE_SEMITONES;
    (thresholds >= 1.0)
        .then(|| Difference::new(thresholds, format!("{way} (pitch {} -> {})", units::pitch(from), units::pitch(to))))
}

/// It counts as just audible, since a faint sustain is all that may lie between the two.
fn holding(first: &Measures, second: &Measures) -> Option<Difference> {
    match (first.envelope.sustain_db, second.envelope.sustain_db) {
        (Some(_), None) => Some(Difference::new(1.0, "dies away instead of holding")),
        (None, Some(_)) => Some(Difference::new(1.0, "holds instead of dying away")),
        _ => None,
    }
}

fn bands(first: &Measures, second: &Measures) -> Option<Difference> {
    let (sizes, moved): (Vec<f32>, Vec<String>) = (BANDS.iter().enumerate())
        .filter_map(|(place, band)| {
            let [from, to] = [first, second].map(|sound| sound.tone.bands_db[place]);
            let thresholds = (to.max(MASKED_BAND_DB) - from.max(MASKED_BAND_DB)).abs() / LEAST_BAND_CHANGE_DB;
            (thresholds >= 1.0).then(|| (thresholds, format!("{} {:+.0}", band.name, to.max(-60.0) - from.max(-60.0))))
        })
        .unzip();
    let largest = sizes.into_iter().reduce(f32::max)?;
    Some(Difference::new(largest, format!("{BALANCE} ({} dB)", moved.join(", "))))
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
        texts(differences_in(&other.measures, &self.measures, self.is_one_note && other.is_one_note))
    }

    /// The largest few of those, in one line.
    pub fn plainest_differences_from(&self, other: &Heard) -> String {
        in_a_line(differences_in(&other.measures, &self.measures, self.is_one_note && other.is_one_note), &[])
    }
}
