//! Judges a file of wishes by renders and by the controls that moved. It uses `listen`'s figures and plain sums, not
//! the solver's own readings.
//!
//! A line has a factory sound, a wish and its checks, with tabs between. The checks, separated by `;`:
//!
//! | Check | Holds if |
//! |---|---|
//! | `refused WORD…` | The wish is refused, with each word in the reason |
//! | `FIGURE up`, `down`, `same`, `not up`, `not down` | A figure of the render moved that way audibly, or did not |
//! | `FIGURE by N` | It moved by N dB or semitones |
//! | `ID up`, `ID down`, `ID is VALUE` | A control moved that way, or has that value |
//! | `only PREFIX…`, `not PREFIX…` | Only these controls moved, beside the level; or none of them did |

use moondust_engine::{Param, Patch};
use moondust_listen::{Audio, Audition, Budget, Error, LastStep, Measures, ShapeRequest, listen, shape_by_request};
use moondust_presets::factory_sound;

/// What may move in any wish, to hold the loudness.
const LEVEL_CONTROLS: [Param; 1] = [Param::MasterVolume];

pub struct WishCase<'a> {
    pub sound: &'a str,
    pub wish: &'a str,
    checks: &'a str,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WishVerdict {
    Met,
    /// It should have been done, but was refused or reported as falling short.
    Declined,
    /// It reported success, and did something other than was meant.
    Wrong,
}

struct Played {
    patch: Patch,
    measures: Measures,
    audio: Audio,
    /// When the voices themselves have stopped.
    voices_end_s: f32,
}

pub fn cases(text: &str) -> Vec<WishCase<'_>> {
    let rows = text.lines().filter(|line| !line.starts_with('#')).skip(1);
    rows.map(|row| match row.split('\t').collect::<Vec<_>>()[..] {
        [sound, wish, checks] => WishCase { sound, wish, checks },
        _ => panic!("{row:?} does not have three columns"),
    })
    .collect()
}

impl WishCase<'_> {
    /// The verdict, and what was reported and found.
    pub fn judge(&self) -> (WishVerdict, String) {
        let mut patch = factory_sound(self.sound).expect("a factory sound").patch;
        let audition = Audition::suiting(&patch, self.sound, 120.0);
        let (mut last_step, mut report, mut is_all_met) = (None, String::new(), true);
        for words in self.wish.split(">>") {
            let mut request = ShapeRequest::new(words);
            request.last_step = last_step;
            let shaped = match shape_by_request(&patch, &request, &audition, &Budget::default()) {
                Ok(shaped) => shaped,
                Err(Error::Request(reason) | Error::NoRoom(reason)) => {
                    let words = self.checks.strip_prefix("refused").map(str::split_whitespace);
                    let is_meant = words.is_some_and(|mut words| words.all(|word| reason.contains(word)));
                    return (if is_meant { WishVerdict::Met } else { WishVerdict::Declined }, reason);
                }
                Err(error) => panic!("{}: {error}", self.wish),
            };
            (report, is_all_met) = (shaped.to_string(), shaped.results.iter().all(|result| result.is_met));
            last_step = Some(LastStep { before: std::mem::replace(&mut patch, shaped.patch), note: shaped.note });
        }
        let before = last_step.expect("a wish").before;
        let [before, after] = [before, patch].map(|patch| Played::new(patch, &audition));
        let failed: Vec<&str> =
            self.checks.split(';').map(str::trim).filter(|it| !holds(it, &before, &after)).collect();
        let moved: Vec<String> =
            before.patch.differences(&after.patch).map(|it| format!("{} {}", it.id(), after.patch.show(it))).collect();
        let verdict = match (failed.is_empty(), is_all_met) {
            (true, _) => WishVerdict::Met,
            (false, false) => WishVerdict::Declined,
            (false, true) => WishVerdict::Wrong,
        };
        (verdict, format!("failed {failed:?}. {report} [{}]", moved.join(", ")))
    }
}

fn holds(check: &str, before: &Played, after: &Played) -> bool {
    let mut moved = before.patch.differences(&after.patch);
    let has_prefix = |param: Param, prefixes: &[&str]| prefixes.iter().any(|prefix| param.id().starts_with(prefix));
    let words: Vec<&str> = check.split(' ').collect();
    if let Some(param) = Param::from_id(words[0]) {
        let (from, to) = (before.patch[param], after.patch[param]);
        return match words[1..] {
            ["up"] => to > from,
            ["down"] => to < from,
            _ => {
                let wanted = after.patch.parse(param, &words[2..].join(" ")).expect("a value").value;
                after.patch.show_brief(param, wanted) == after.patch.show_brief(param, to)
            }
        };
    }
    let (figure, way) = words.split_at(if words[0] == "band" { 3 } else { 1 });
    let change = || {
        let ((from, least), (to, _)) = (before.figure(figure), after.figure(figure));
        (to - from, least)
    };
    match (figure[0], way) {
        ("refused", _) => false,
        ("only", prefixes) => moved.all(|param| has_prefix(param, prefixes) || LEVEL_CONTROLS.contains(&param)),
        ("not", prefixes) => !moved.any(|param| has_prefix(param, prefixes)),
        (_, way) => match (way, change()) {
            (["up"], (change, least)) => change >= least,
            (["down"], (change, least)) => change <= -least,
            (["same"], (change, least)) => change.abs() < 1.5 * least,
            (["not", "up"], (change, least)) => change < 1.5 * least,
            (["not", "down"], (change, least)) => change > -1.5 * least,
            (["by", size], (change, least)) => (change - size.parse::<f32>().expect("a number")).abs() < 0.5 * least,
            _ => panic!("{check:?} is not a check"),
        },
    }
}

impl Played {
    fn new(patch: Patch, audition: &Audition) -> Self {
        let (heard, audio) = listen(&patch, audition).expect("a render");
        let voices_end_s = audition.phrase().length_s() as f32 + patch[Param::EnvRelease];
        Self { patch, measures: heard.measures().clone(), audio, voices_end_s }
    }

    /// Its value, and the least change that counts.
    fn figure(&self, name: &[&str]) -> (f32, f32) {
        let Measures { level, tone, envelope, stereo, modulation, pitch, .. } = &self.measures;
        let decibels = |power: f32| 10.0 * (power + 1e-9).log10();
        match *name {
            ["band", low, high] => (decibels(self.power_in([low, high].map(|hz| hz.parse().expect("a number")))), 0.7),
            ["loudness"] => (level.integrated_lufs, 1.0),
            ["centroid"] => (tone.centroid_hz.log2(), 0.07),
            ["pitch"] => (pitch.map_or(f32::NAN, |pitch| pitch.note()), 0.12),
            ["attack"] => (envelope.attack_s.log2(), 0.4),
            ["punch"] => (envelope.punch_db, 1.0),
            ["sustain"] => (envelope.sustain_db.unwrap_or(-60.0), 1.0),
            ["length"] => ((envelope.decay_s + envelope.tail_s).log2(), 0.15),
            ["width"] => (stereo.width_db, 1.5),
            ["balance"] => (stereo.balance_db, 1.5),
            ["wobble"] => (modulation.map_or(0.0, |found| found.wobble_db), 0.4),
            ["vibrato"] => (modulation.map_or(0.0, |found| found.pitch_cents), 8.0),
            ["rate"] => (modulation.and_then(|found| found.rate_hz).map_or(f32::NAN, f32::log2), 0.15),
            ["echoes"] => {
                let after = self.audio.left.iter().skip((self.voices_end_s * self.audio.rate_hz as f32) as usize);
                (decibels(after.map(|sample| sample * sample).sum()), 1.0)
            }
            _ => panic!("there is no figure {name:?}"),
        }
    }

    fn power_in(&self, [low_hz, high_hz]: [f32; 2]) -> f32 {
        let size = self.audio.frames().next_power_of_two();
        let transform = realfft::RealFftPlanner::new().plan_fft_forward(size);
        let bin = |hz: f32| (hz * size as f32 / self.audio.rate_hz as f32) as usize;
        let of_side = |side: &Vec<f32>| {
            let (mut samples, mut bins) = (side.clone(), transform.make_output_vec());
            samples.resize(size, 0.0);
            transform.process(&mut samples, &mut bins).expect("buffers of the transform's size");
            bins[bin(low_hz)..bin(high_hz)].iter().map(|bin| bin.norm_sqr()).sum::<f32>() / size as f32
        };
        of_side(&self.audio.left) + of_side(&self.audio.right)
    }
}
