//! Renders a patch on one key and reads its measures.

use std::cell::OnceCell;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use moondust_engine::groups::{FILTERS, FilterParams};
use moondust_engine::{Param::*, Patch};

use super::dirt::UndrivenRender;
use super::figures::{Analysed, low_end_hz, reverb_time_s, stereo_movement_db};
use super::measure::Measure;
use super::metric::{Metric, SoundPart};
use super::parts::{self, energy};
use super::stages::{DELAYS, REVERBS};
use crate::decibels::{balance_db, power_db};
use crate::measure::envelope::{Contour, Envelope};
use crate::measure::movement::Movement;
use crate::measure::spectrum::Spectrum;
use crate::{Audio, Audition, DEFAULT_RATE_HZ, Error, Pitch};

/// These come with every reading, as they take no render of their own.
pub(super) const ALWAYS_READ: [Measure; 8] = {
    use Measure::*;
    [Loudness, Brightness, Warmth, Mud, Bite, Punch, Bass, Width]
};
const AMBIENCE_LIMIT_DB: f32 = 30.0;
/// What rings on longer than this past the release hardly moves the figures, unless the ringing is what changes.
const TAIL_S: f32 = 0.4;
const CHANGING_TAIL_S: f32 = 1.2;
pub(super) const TAP_S: f32 = 0.25;
/// A note that is cut dead is over this long after its key lifts.
const CUT_S: f32 = 0.05;
const RING_FROM_S: f32 = 0.3;
const WOBBLE_HOLD_S: f32 = 2.5;
const LONGEST_ECHOES_S: f32 = 20.0;
const NO_SUSTAIN_DB: f32 = -40.0;
/// A search takes this much of a release, unless it is about the ringing.
const QUICK_RELEASE_S: f32 = 0.3;
const QUICK_TAIL_S: f32 = 0.1;
/// A rough reading holds a key for this long after its attack, and plays this much of a phrase.
const ROUGH_HOLD_S: f32 = 0.5;
const REVERB_HOLD_S: f32 = 1.2;
const ROUGH_PHRASE_S: f32 = 4.0;
const PITCH_FRAMES: usize = 5;

/// How closely a probe reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ProbeDetail {
    /// As `listen` does.
    Full,
    /// Without the end of a long release, which hardly changes how two variants compare.
    Quick,
    /// With a shorter note, or at half the sample rate, or both, as far as the measures allow.
    Rough,
}

/// What one patch does on one key.
#[derive(Clone, Debug, Default)]
pub(super) struct KeyReading {
    /// A metric is absent unless it was asked for or is always read, and if it cannot be told.
    values: Vec<(Metric, f32)>,
    pub is_silent: bool,
    pub peak_dbfs: f32,
    pub balance_db: f32,
    pub sharpness_acum: f32,
    pub flatness_db: f32,
    /// Where the lowest partial of some strength lies.
    pub lowest_hz: f32,
    pub pitch: Option<Pitch>,
}

impl KeyReading {
    pub fn get(&self, metric: impl Into<Metric>) -> Option<f32> {
        let metric = metric.into();
        self.values.iter().find(|(known, _)| *known == metric).map(|&(_, value)| value)
    }

    /// 0 for a metric that is absent.
    pub fn value(&self, metric: impl Into<Metric>) -> f32 {
        self.get(metric).unwrap_or(0.0)
    }

    /// A guess at what lies `share` of the way from this reading to another, or beyond it.
    pub fn towards(&self, other: &KeyReading, share: f32) -> KeyReading {
        let mix = |from: f32, to: f32| from + share * (to - from);
        let mixed = |&(metric, to): &(Metric, f32)| Some((metric, mix(self.get(metric)?, to)));
        KeyReading {
            values: other.values.iter().filter_map(mixed).collect(),
            peak_dbfs: mix(self.peak_dbfs, other.peak_dbfs),
            balance_db: mix(self.balance_db, other.balance_db),
            sharpness_acum: mix(self.sharpness_acum, other.sharpness_acum).max(0.01),
            flatness_db: mix(self.flatness_db, other.flatness_db),
            ..*other
        }
    }
}

/// The fixed conditions under which an original and its variants are compared on one key.
pub(super) struct KeyProbe {
    pub audition: Audition,
    pub original: KeyReading,
    /// What a reading takes: the seconds of audio that a patch of usual heaviness would give for as much work.
    pub work_s: f32,
    attack_s: f32,
    /// The tail that the longest variant may need, once the original has been read.
    longest_s: f32,
    low_end_hz: Option<f32>,
    undriven: Mutex<Option<Arc<UndrivenRender>>>,
    detail: ProbeDetail,
    longest_release_s: f32,
    tail_s: f32,
    rendered_frames: AtomicUsize,
}

/// The renders that several metrics of one reading share.
struct SharedRenders {
    audition: Analysed,
    envelope: OnceCell<Envelope>,
    held: OnceCell<(Option<Movement>, Option<f32>)>,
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
        let attack_s = original.attack_s(EnvAttack);
        let lies_in_spectrum =
            |metric: &Metric| metric.measure.is_tone() || matches!(metric.measure, Measure::Dirt | Measure::Flatness);
        // A reverb takes time to build up on the notes that it favours.
        let least_s = if REVERBS.iter().any(|it| it.is_heard(original)) { REVERB_HOLD_S } else { ROUGH_HOLD_S };
        let brief = |hold_s: f32| audition.opening((attack_s + least_s).max(0.4 * hold_s));
        let audition = match (detail, audition.key_up_s()) {
            (ProbeDetail::Full | ProbeDetail::Quick, _) => audition,
            (_, None) => audition.opening(attack_s + ROUGH_PHRASE_S),
            (_, Some(hold_s)) if wanted.iter().any(lies_in_spectrum) && !is_about_ringing => brief(hold_s),
            // One long note then serves for the movement too.
            (_, Some(hold_s)) if wanted.iter().any(|metric| metric.measure.is_of_movement()) => {
                audition.one_note(hold_s.max(attack_s + WOBBLE_HOLD_S))
            }
            // The image of a note drifts as its oscillators and echoes beat, so its opening would mislead.
            (_, Some(hold_s)) if !is_about_ringing && !wanted.contains(&Measure::Width.into()) => {
                brief(hold_s).at_rate(DEFAULT_RATE_HZ / 2)
            }
            _ => audition.at_rate(DEFAULT_RATE_HZ / 2),
        };
        let is_cut = detail != ProbeDetail::Full && !is_about_ringing;
        let mut probe = Self {
            audition,
            original: KeyReading::default(),
            work_s: 0.0,
            attack_s,
            longest_s: original[EnvRelease] + 6.0,
            low_end_hz: None,
            undriven: Mutex::default(),
            detail,
            longest_release_s: if is_cut { QUICK_RELEASE_S } else { 10.0 },
            tail_s: if is_about_ringing {
                CHANGING_TAIL_S
            } else if is_cut {
                QUICK_TAIL_S
            } else {
                TAIL_S
            },
            rendered_frames: AtomicUsize::new(0),
        };
        probe.original = probe.read(original, wanted)?;
        probe.work_s = heaviness(original) * *probe.rendered_frames.get_mut() as f32 / DEFAULT_RATE_HZ as f32;
        probe.low_end_hz = Some(low_end_hz(probe.original.lowest_hz));
        probe.longest_s = probe.longest_s.min(2.2 * probe.original.value(Measure::Length).exp2() + 0.8);
        Ok(probe)
    }

    fn render(&self, audition: &Audition, patch: &Patch, max_tail_s: f32) -> Result<Audio, Error> {
        let audio = audition.render_with_tail(patch, max_tail_s)?;
        self.rendered_frames.fetch_add(audio.frames(), Ordering::Relaxed);
        Ok(audio)
    }

    pub fn read(&self, patch: &Patch, wanted: &[Metric]) -> Result<KeyReading, Error> {
        let audio =
            self.render(&self.audition, patch, 0.7 * patch[EnvRelease].min(self.longest_release_s) + self.tail_s)?;
        let is_rough = self.detail == ProbeDetail::Rough;
        let renders =
            SharedRenders { audition: Analysed::of(audio)?, envelope: OnceCell::new(), held: OnceCell::new() };
        let whole = &renders.audition;
        let mut reading = KeyReading {
            values: Vec::new(),
            is_silent: whole.level.is_silent(),
            peak_dbfs: whole.level.peak_dbfs,
            balance_db: whole.stereo.balance_db,
            sharpness_acum: whole.sharpness_acum(),
            flatness_db: whole.flatness_db(),
            lowest_hz: whole.spectrum.lowest_partial_hz(),
            pitch: (!is_rough).then(|| Pitch::of_frames(&whole.audio, PITCH_FRAMES)).flatten(),
        };
        let ring = wanted.contains(&Measure::Space.into()).then_some(Measure::Ring);
        for metric in ALWAYS_READ.into_iter().chain(ring).map(Metric::from).chain(wanted.iter().copied()) {
            if reading.get(metric).is_none() {
                reading.values.extend(self.value(metric, patch, &renders)?.map(|value| (metric, value)));
            }
        }
        Ok(reading)
    }

    fn value(&self, metric: Metric, patch: &Patch, renders: &SharedRenders) -> Result<Option<f32>, Error> {
        let whole = &renders.audition;
        if metric.part != SoundPart::Whole {
            let Some((part, reference)) = self.part(metric.part, patch, &whole.audio)? else { return Ok(None) };
            if metric.measure == Measure::PartLevel {
                return Ok(Some(power_db(energy(&part) / reference)));
            }
            let part = Analysed::of(part)?;
            return Ok(part.figure(metric, self.low_end_hz).filter(|_| !part.level.is_silent()));
        }
        Ok(match metric.measure {
            Measure::Space => {
                let (echoes, note_energy) = self.echoes(patch, 2.0)?;
                Some(balance_db(energy(&echoes), note_energy, AMBIENCE_LIMIT_DB))
            }
            Measure::Ring => {
                let [note, after] = [0.0..self.end_s(), self.end_s() + RING_FROM_S..f32::MAX];
                let [note, after] = [note, after].map(|span| energy(&parts::stretch(&whole.audio, span)));
                Some(balance_db(after, note, 2.0 * AMBIENCE_LIMIT_DB))
            }
            Measure::ReverbTime => {
                let reverb = self.echoes_of(SoundPart::Reverb, patch, LONGEST_ECHOES_S)?;
                reverb.and_then(|(echoes, _)| reverb_time_s(&echoes)).map(f32::log2)
            }
            Measure::Length => Some(self.length_s(patch)?.log2()),
            Measure::Dirt => Some(self.distortion_db(patch, &whole.audio)?),
            measure if measure.is_of_envelope() => {
                let envelope = cached(&renders.envelope, || self.envelope(patch))?;
                let octaves = |seconds: f32| seconds.max(1e-3).log2();
                Some(match measure {
                    Measure::Attack => octaves(envelope.attack_s),
                    Measure::Decay => octaves(envelope.decay_s),
                    Measure::Tail => octaves(envelope.tail_s),
                    _ => envelope.sustain_db.unwrap_or(NO_SUSTAIN_DB),
                })
            }
            measure if measure.is_of_movement() => {
                let (movement, stereo_movement_db) = cached(&renders.held, || self.held_note(patch, whole))?;
                let modulation = || movement.as_ref().map(Movement::modulation);
                match measure {
                    Measure::Wobble => movement.as_ref().map(Movement::wobble_db),
                    Measure::StereoMovement => *stereo_movement_db,
                    Measure::Rate => modulation().flatten().and_then(|found| found.rate_hz).map(f32::log2),
                    Measure::Tremolo => modulation().map(|found| found.map_or(0.0, |found| found.level_db)),
                    Measure::Vibrato => modulation().map(|found| found.map_or(0.0, |found| found.pitch_cents)),
                    _ => modulation().map(|found| found.map_or(0.0, |found| found.brightness_semitones)),
                }
            }
            _ => whole.figure(metric, self.low_end_hz),
        })
    }

    fn note(&self, hold_s: f32) -> Audition {
        self.audition.one_note(hold_s)
    }

    fn end_s(&self) -> f32 {
        self.audition.phrase().length_s() as f32
    }

    /// One part's audio, and the energy that its level is set against. `None` if the sound has no such part.
    fn part(&self, part: SoundPart, patch: &Patch, whole: &Audio) -> Result<Option<(Audio, f32)>, Error> {
        let attack_end_s = self.attack_s + parts::STRIKE_S;
        let audio = match part {
            SoundPart::Whole => whole.clone(),
            SoundPart::Attack => parts::stretch(whole, 0.0..attack_end_s),
            SoundPart::Held => parts::stretch(whole, attack_end_s + parts::SETTLING_S..self.end_s()),
            SoundPart::Tail => parts::tail(whole, self.end_s()),
            SoundPart::Lows => parts::band(
                whole,
                0.0..self.low_end_hz.unwrap_or_else(|| low_end_hz(Spectrum::of(whole).lowest_partial_hz())),
            ),
            SoundPart::Highs => parts::band(whole, parts::HIGHS_HZ..f32::MAX),
            SoundPart::Reverb => return self.echoes_of(part, patch, 2.0),
            SoundPart::Delay => return self.echoes_of(part, patch, 8.0),
        };
        Ok((audio.frames() > 0).then(|| (audio, energy(whole))))
    }

    /// What rings on after a tapped note is cut dead, and the energy of that note.
    fn echoes(&self, patch: &Patch, longest_s: f32) -> Result<(Audio, f32), Error> {
        let cut_dead = patch.clone().with(EnvAttack, 0.0).with(EnvRelease, 0.0).with(TransientKaDonk, 0.0);
        // A drum hit rings by itself, so it is cut short too.
        let cut_dead = cut_dead.with(TransientLength, patch[TransientLength].min(0.3));
        let audio = self.render(&self.note(TAP_S), &cut_dead, longest_s)?;
        let end_s = TAP_S + CUT_S;
        Ok((parts::stretch(&audio, end_s..f32::MAX), energy(&parts::stretch(&audio, 0.0..end_s))))
    }

    /// The echoes of the reverbs alone, or of the delays alone.
    fn echoes_of(&self, part: SoundPart, patch: &Patch, longest_s: f32) -> Result<Option<(Audio, f32)>, Error> {
        let (kept, silenced) = if part == SoundPart::Reverb { (REVERBS, DELAYS) } else { (DELAYS, REVERBS) };
        if !kept.iter().any(|stage| stage.is_heard(patch)) {
            return Ok(None);
        }
        let alone = silenced.iter().fold(patch.clone(), |patch, stage| patch.with(stage.switch, 0.0));
        Ok(Some(self.echoes(&alone, longest_s)?).filter(|(echoes, _)| echoes.frames() > 0))
    }

    fn held_note(&self, patch: &Patch, whole: &Analysed) -> Result<(Option<Movement>, Option<f32>), Error> {
        let least_s = self.attack_s + WOBBLE_HOLD_S;
        let longer;
        let (audio, spectrum, hold_s) = match self.audition.key_up_s() {
            Some(hold_s) if hold_s >= least_s - 0.05 => (&whole.audio, &whole.spectrum, hold_s),
            _ => {
                let audio = self.render(&self.note(least_s), patch, 0.0)?;
                longer = (Spectrum::of(&audio), audio);
                (&longer.1, &longer.0, least_s)
            }
        };
        let body_s = Contour::of(audio).body_s(Some(hold_s));
        let stereo_movement_db = stereo_movement_db(&parts::stretch(audio, body_s.clone()));
        Ok((Movement::of(audio, spectrum, body_s), stereo_movement_db))
    }

    /// Of the note that `listen` would play on this variant, so that the two agree.
    fn envelope(&self, patch: &Patch) -> Result<Envelope, Error> {
        let hold_s = Audition::suiting(patch, "", self.audition.tempo_bpm()).key_up_s().unwrap_or(WOBBLE_HOLD_S);
        let audio = self.note(hold_s).render(patch)?;
        self.rendered_frames.fetch_add(audio.frames(), Ordering::Relaxed);
        Ok(Contour::of(&audio).envelope(Some(hold_s)))
    }

    fn length_s(&self, patch: &Patch) -> Result<f32, Error> {
        let tail_s = self.longest_s.max(patch[EnvRelease]);
        Ok(Contour::of(&self.render(&self.note(self.attack_s + TAP_S), patch, tail_s)?).length_s())
    }

    fn distortion_db(&self, patch: &Patch, audio: &Audio) -> Result<f32, Error> {
        let kept = || self.undriven.lock().unwrap_or_else(PoisonError::into_inner);
        let known = kept().clone().filter(|render| render.is_of(patch));
        let render = known.map_or_else(|| UndrivenRender::of(patch, &self.audition).map(Arc::new), Ok)?;
        *kept() = Some(Arc::clone(&render));
        Ok(render.distortion_db(audio))
    }
}

/// About how long a patch takes to render and measure, where 1 is usual. The figures follow the engine's benchmark.
fn heaviness(patch: &Patch) -> f32 {
    let is_live = |param| patch.inert(param).is_none();
    let is_oversampled =
        |it: &&FilterParams| is_live(it.cutoff) && (patch.is_on(it.warm) || patch[it.resonance] > 0.35);
    let filters = FILTERS.iter().filter(is_oversampled).count() + usize::from(is_live(FilterDrive));
    let effects = [ReverbWetMix, HallMix, GrainDelayMix, PhaserMix, FlangerMix].into_iter().filter(|&mix| is_live(mix));
    let clipper = if is_live(SoftClipperDrive) { 0.06 * patch[SoftClipperOversample].exp2() } else { 0.0 };
    0.45 + 0.45 * filters as f32 + 0.25 * effects.count() as f32 + clipper
}

fn cached<T>(cell: &OnceCell<T>, make: impl FnOnce() -> Result<T, Error>) -> Result<&T, Error> {
    match cell.get() {
        Some(known) => Ok(known),
        None => make().map(|made| cell.get_or_init(|| made)),
    }
}
