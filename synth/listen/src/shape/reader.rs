//! Renders a patch on a probe's key, as often as its measures need, and reads them.

use std::cell::{Cell, OnceCell};
use std::sync::{Arc, PoisonError};

use moondust_engine::{Param::*, Patch};

use super::dirt::UndrivenRender;
use super::figures::{Analysed, low_end_hz, reverb_time_s, stereo_movement_db};
use super::measure::Measure;
use super::metric::{Metric, SoundPart};
use super::parts::{self, energy};
use super::probe::{KeyProbe, ProbeDetail, TAP_S, WOBBLE_HOLD_S};
use super::reading::KeyReading;
use super::stages::{DELAYS, REVERBS};
use super::work;
use crate::decibels::{balance_db, power_db};
use crate::measure::envelope::{Contour, Envelope};
use crate::measure::movement::Movement;
use crate::measure::spectrum::Spectrum;
use crate::{Audio, Audition, Error, Pitch};

/// These come with every reading, as they take no render of their own.
const ALWAYS_READ: [Measure; 8] = {
    use Measure::*;
    [Loudness, Brightness, Warmth, Mud, Bite, Punch, Bass, Width]
};
const AMBIENCE_LIMIT_DB: f32 = 30.0;
/// A note that is cut dead is over this long after its key lifts.
const CUT_S: f32 = 0.05;
const RING_FROM_S: f32 = 0.3;
const LONGEST_ECHOES_S: f32 = 20.0;
const NO_SUSTAIN_DB: f32 = -40.0;
const PITCH_FRAMES: usize = 5;

/// The renders that several metrics of one reading share.
struct SharedRenders {
    audition: Analysed,
    envelope: OnceCell<Envelope>,
    held: OnceCell<(Option<Movement>, Option<f32>)>,
}

/// One reading in progress.
pub(super) struct KeyReader<'a> {
    probe: &'a KeyProbe,
    work_s: Cell<f32>,
}

impl KeyReader<'_> {
    pub fn read(probe: &KeyProbe, patch: &Patch, wanted: &[Metric]) -> Result<KeyReading, Error> {
        let reader = KeyReader { probe, work_s: Cell::new(0.0) };
        let audio = reader.render(&probe.audition, patch, probe.tail_s(patch))?;
        let is_rough = probe.detail == ProbeDetail::Rough;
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
            work_s: 0.0,
        };
        let ring = wanted.contains(&Measure::Space.into()).then_some(Measure::Ring);
        for metric in ALWAYS_READ.into_iter().chain(ring).map(Metric::from).chain(wanted.iter().copied()) {
            if reading.get(metric).is_none() {
                reading.values.extend(reader.value(metric, patch, &renders)?.map(|value| (metric, value)));
            }
        }
        Ok(KeyReading { work_s: reader.work_s.get(), ..reading })
    }

    fn render(&self, audition: &Audition, patch: &Patch, max_tail_s: f32) -> Result<Audio, Error> {
        audition.render_with_tail(patch, max_tail_s).inspect(|audio| self.count(patch, audio))
    }

    fn count(&self, patch: &Patch, audio: &Audio) {
        self.work_s.update(|work_s| work_s + work::estimate_s(patch, audio.frames()));
    }

    fn value(&self, metric: Metric, patch: &Patch, renders: &SharedRenders) -> Result<Option<f32>, Error> {
        let whole = &renders.audition;
        if metric.part != SoundPart::Whole {
            let Some((part, reference)) = self.part(metric.part, patch, &whole.audio)? else { return Ok(None) };
            if metric.measure == Measure::PartLevel {
                return Ok(Some(power_db(energy(&part) / reference)));
            }
            let part = Analysed::of(part)?;
            return Ok(part.figure(metric, self.probe.low_end_hz).filter(|_| !part.level.is_silent()));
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
            _ => whole.figure(metric, self.probe.low_end_hz),
        })
    }

    fn note(&self, hold_s: f32) -> Audition {
        self.probe.audition.one_note(hold_s)
    }

    fn end_s(&self) -> f32 {
        self.probe.audition.phrase().length_s() as f32
    }

    /// One part's audio, and the energy that its level is set against. `None` if the sound has no such part.
    fn part(&self, part: SoundPart, patch: &Patch, whole: &Audio) -> Result<Option<(Audio, f32)>, Error> {
        let attack_end_s = self.probe.attack_s + parts::STRIKE_S;
        let audio = match part {
            SoundPart::Whole => whole.clone(),
            SoundPart::Attack => parts::stretch(whole, 0.0..attack_end_s),
            SoundPart::Held => parts::stretch(whole, attack_end_s + parts::SETTLING_S..self.end_s()),
            SoundPart::Tail => parts::tail(whole, self.end_s()),
            SoundPart::Lows => parts::band(
                whole,
                0.0..self.probe.low_end_hz.unwrap_or_else(|| low_end_hz(Spectrum::of(whole).lowest_partial_hz())),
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
        let least_s = self.probe.attack_s + WOBBLE_HOLD_S;
        let longer;
        let (audio, spectrum, hold_s) = match self.probe.audition.key_up_s() {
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
        let hold_s = Audition::suiting(patch, "", self.probe.audition.tempo_bpm()).key_up_s().unwrap_or(WOBBLE_HOLD_S);
        let audio = self.note(hold_s).render(patch)?;
        self.count(patch, &audio);
        Ok(Contour::of(&audio).envelope(Some(hold_s)))
    }

    fn length_s(&self, patch: &Patch) -> Result<f32, Error> {
        let tail_s = self.probe.longest_s.max(patch[EnvRelease]);
        Ok(Contour::of(&self.render(&self.note(self.probe.attack_s + TAP_S), patch, tail_s)?).length_s())
    }

    fn distortion_db(&self, patch: &Patch, audio: &Audio) -> Result<f32, Error> {
        let kept = || self.probe.undriven.lock().unwrap_or_else(PoisonError::into_inner);
        let known = kept().clone().filter(|render| render.is_of(patch));
        let render = known.map_or_else(|| UndrivenRender::of(patch, &self.probe.audition).map(Arc::new), Ok)?;
        *kept() = Some(Arc::clone(&render));
        // Counted even if it was kept, as that depends on which thread came first.
        self.count(patch, audio);
        Ok(render.distortion_db(audio))
    }
}

pub(super) fn cached<T>(cell: &OnceCell<T>, make: impl FnOnce() -> Result<T, Error>) -> Result<&T, Error> {
    match cell.get() {
        Some(known) => Ok(known),
        None => make().map(|made| cell.get_or_init(|| made)),
    }
}
