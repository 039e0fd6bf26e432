//! The fixed conditions under which an original and its variants are compared on one key.

use std::sync::{Arc, Mutex};

use moondust_engine::{Param::*, Patch};

use super::dirt::UndrivenRender;
use super::figures::low_end_hz;
use super::measure::Measure;
use super::metric::{Metric, SoundPart};
use super::reader::KeyReader;
use super::reading::KeyReading;
use super::stages::{REVERBS, oscillates};
use crate::{Audition, DEFAULT_RATE_HZ, Error};

/// What rings on longer than this past the release hardly moves the figures, unless the ringing is what changes.
const TAIL_S: f32 = 0.4;
const CHANGING_TAIL_S: f32 = 1.2;
pub(super) const TAP_S: f32 = 0.25;
pub(super) const WOBBLE_HOLD_S: f32 = 2.5;
/// A search takes this much of a release, unless it is about the ringing.
const QUICK_RELEASE_S: f32 = 0.3;
const QUICK_TAIL_S: f32 = 0.1;
/// A rough reading holds a key for this long after its attack, and plays this much of a phrase.
const ROUGH_HOLD_S: f32 = 0.5;
const REVERB_HOLD_S: f32 = 1.2;
const ROUGH_PHRASE_S: f32 = 4.0;

/// How closely a probe reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ProbeDetail {
    /// As `listen` does.
    Full,
    /// Without the end of a long release, which hardly changes how two variants compare.
    Quick,
    /// With a shorter note and at a lower sample rate, as far as the measures allow.
    Rough,
}

pub(super) struct KeyProbe {
    pub audition: Audition,
    pub original: KeyReading,
    pub detail: ProbeDetail,
    pub attack_s: f32,
    /// The tail that the longest variant may need, once the original has been read.
    pub longest_s: f32,
    pub low_end_hz: Option<f32>,
    pub undriven: Mutex<Option<Arc<UndrivenRender>>>,
    is_about_ringing: bool,
}

impl KeyProbe {
    pub fn new(original: &Patch, audition: Audition, wanted: &[Metric]) -> Result<Self, Error> {
        Self::with_detail(original, audition, wanted, ProbeDetail::Full)
    }

    pub fn with_detail(
        original: &Patch,
        audition: Audition,
        wanted: &[Metric],
        detail: ProbeDetail,
    ) -> Result<Self, Error> {
        let is_about_ringing = wanted.iter().any(|metric| {
            metric.part == SoundPart::Tail || matches!(metric.measure, Measure::Space | Measure::Length | Measure::Ring)
        });
        let mut probe = Self {
            audition,
            original: KeyReading::default(),
            detail,
            attack_s: original.attack_s(EnvAttack),
            longest_s: original[EnvRelease] + 6.0,
            low_end_hz: None,
            undriven: Mutex::default(),
            is_about_ringing,
        };
        if detail == ProbeDetail::Rough {
            // A filter that oscillates against a note is chaotic, and takes another course at another rate.
            let rate_hz = wanted.iter().map(|&metric| rough_rate_hz(metric)).max().filter(|_| !oscillates(original));
            probe.audition = probe.shortened_audition(original, wanted).at_rate(rate_hz.unwrap_or(DEFAULT_RATE_HZ));
        }
        probe.original = probe.read(original, wanted)?;
        probe.low_end_hz = Some(low_end_hz(probe.original.lowest_hz));
        probe.longest_s = probe.longest_s.min(2.2 * probe.original.value(Measure::Length).exp2() + 0.8);
        Ok(probe)
    }

    pub fn read(&self, patch: &Patch, wanted: &[Metric]) -> Result<KeyReading, Error> {
        KeyReader::read(self, patch, wanted)
    }

    /// How long after the audition a render of this patch may go on.
    pub fn tail_s(&self, patch: &Patch) -> f32 {
        let (longest_release_s, ring_s) = match self.detail {
            _ if self.is_about_ringing => (10.0, CHANGING_TAIL_S),
            ProbeDetail::Full => (10.0, TAIL_S),
            ProbeDetail::Quick | ProbeDetail::Rough => (QUICK_RELEASE_S, QUICK_TAIL_S),
        };
        0.7 * patch[EnvRelease].min(longest_release_s) + ring_s
    }

    fn shortened_audition(&self, original: &Patch, wanted: &[Metric]) -> Audition {
        let Some(hold_s) = self.audition.key_up_s() else {
            return self.audition.opening(self.attack_s + ROUGH_PHRASE_S);
        };
        let wants = |is_it: fn(Measure) -> bool| wanted.iter().any(|metric| is_it(metric.measure));
        let lies_in_spectrum = wants(|it| it.is_tone() || matches!(it, Measure::Dirt | Measure::Flatness));
        if wants(Measure::is_of_movement) && (self.is_about_ringing || !lies_in_spectrum) {
            // One long note then serves for the movement too.
            return self.audition.one_note(hold_s.max(self.attack_s + WOBBLE_HOLD_S));
        }
        // The image of a note drifts as its oscillators and echoes beat, so its opening would mislead.
        if self.is_about_ringing || wanted.contains(&Measure::Width.into()) && !lies_in_spectrum {
            return self.audition.clone();
        }
        // A reverb takes time to build up on the notes that it favours.
        let least_s = if REVERBS.iter().any(|it| it.is_heard(original)) { REVERB_HOLD_S } else { ROUGH_HOLD_S };
        self.audition.opening((self.attack_s + least_s).max(0.4 * hold_s))
    }
}

/// The lowest sample rate that still holds the part of the spectrum on which a measure depends.
fn rough_rate_hz(metric: Metric) -> u32 {
    match metric.measure {
        Measure::BandShare | Measure::BandBalance => DEFAULT_RATE_HZ,
        // Echoes beat against other notes once their delays are rounded to another rate.
        measure if measure.is_of_movement() => DEFAULT_RATE_HZ,
        Measure::Dirt | Measure::Flatness => DEFAULT_RATE_HZ * 2 / 3,
        measure if measure.is_height() => DEFAULT_RATE_HZ * 2 / 3,
        _ => DEFAULT_RATE_HZ / 2,
    }
}
