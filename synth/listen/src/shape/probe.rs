//! Renders a patch on one key and reads its measures.

use std::cell::RefCell;
use std::ops::{Index, Range};

use moondust_engine::{Param::*, Patch};

use super::dirt::UndrivenRender;
use super::measure::Measure;
use crate::decibels::balance_db;
use crate::measure::envelope::Contour;
use crate::measure::level::LevelMeter;
use crate::measure::movement::Movement;
use crate::measure::spectrum::{HEARD_HZ, Spectrum};
use crate::measure::stats::dot;
use crate::measure::tone::{LOW_MIDS_HZ, PRESENCE_HZ, flatness_db, sharpness_acum};
use crate::{Audio, Audition, Error, Pitch};

const WARM_HZ: Range<f32> = 100.0..800.0;
const LOW_END_HZ: f32 = 200.0;
/// A part of a sound that is further than this under the rest no longer counts.
const BALANCE_LIMIT_DB: f32 = 40.0;
const IMAGE_LIMIT_DB: f32 = 30.0;
/// What rings on longer than this past the release hardly moves the figures, unless the ringing is what changes.
const TAIL_S: f32 = 0.4;
const CHANGING_TAIL_S: f32 = 1.2;
pub(super) const TAP_S: f32 = 0.25;
const WOBBLE_HOLD_S: f32 = 2.5;

/// What one patch does on one key.
#[derive(Clone, Debug)]
pub(super) struct KeyReading {
    /// Those that take a render of their own are absent unless they were asked for, or cannot be told.
    values: [Option<f32>; Measure::ALL.len()],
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
    pub fn get(&self, measure: Measure) -> Option<f32> {
        self.values[measure as usize]
    }

    /// A guess at what lies `share` of the way from this reading to another, or beyond it.
    pub fn towards(&self, other: &KeyReading, share: f32) -> KeyReading {
        let mix = |from: f32, to: f32| from + share * (to - from);
        KeyReading {
            values: std::array::from_fn(|place| Some(mix(self.values[place]?, other.values[place]?))),
            peak_dbfs: mix(self.peak_dbfs, other.peak_dbfs),
            balance_db: mix(self.balance_db, other.balance_db),
            sharpness_acum: mix(self.sharpness_acum, other.sharpness_acum).max(0.01),
            flatness_db: mix(self.flatness_db, other.flatness_db),
            ..other.clone()
        }
    }
}

/// 0 for a measure that is absent.
impl Index<Measure> for KeyReading {
    type Output = f32;

    fn index(&self, measure: Measure) -> &f32 {
        self.values[measure as usize].as_ref().unwrap_or(&0.0)
    }
}

/// The fixed conditions under which an original and its variants are compared on one key.
pub(super) struct KeyProbe {
    pub audition: Audition,
    pub original: KeyReading,
    attack_s: f32,
    /// The tail that the longest variant may need, once the original has been read.
    longest_s: f32,
    low_end_hz: Option<f32>,
    undriven: RefCell<Option<UndrivenRender>>,
    reads_pitch: bool,
    tail_s: f32,
}

impl KeyProbe {
    pub fn new(original: &Patch, audition: Audition, wanted: &[Measure], reads_pitch: bool) -> Result<Self, Error> {
        let blank = KeyReading {
            values: [None; Measure::ALL.len()],
            is_silent: true,
            peak_dbfs: 0.0,
            balance_db: 0.0,
            sharpness_acum: 0.0,
            flatness_db: 0.0,
            lowest_hz: 0.0,
            pitch: None,
        };
        let mut probe = Self {
            audition,
            original: blank,
            attack_s: original[EnvAttack],
            longest_s: original[EnvRelease] + 6.0,
            low_end_hz: None,
            undriven: RefCell::default(),
            reads_pitch,
            tail_s: if wanted.contains(&Measure::Space) || wanted.contains(&Measure::Length) {
                CHANGING_TAIL_S
            } else {
                TAIL_S
            },
        };
        probe.original = probe.read(original, wanted)?;
        probe.low_end_hz = Some(low_end_hz(probe.original.lowest_hz));
        probe.longest_s = probe.longest_s.min(2.2 * probe.original[Measure::Length].exp2() + 0.8);
        Ok(probe)
    }

    pub fn read(&self, patch: &Patch, wanted: &[Measure]) -> Result<KeyReading, Error> {
        let audio = self.audition.render_with_tail(patch, 0.7 * patch[EnvRelease].min(10.0) + self.tail_s)?;
        let (level, stereo) = LevelMeter::of(&audio)?;
        let spectrum = Spectrum::of(&audio);
        let lowest_hz = spectrum.lowest_partial_hz();
        let against_rest = |band: Range<f32>| {
            let inside = spectrum.power_in(band);
            balance_db(inside, (spectrum.power_in(HEARD_HZ) - inside).max(0.0), BALANCE_LIMIT_DB)
        };
        let mut values = [None; Measure::ALL.len()];
        for measure in Measure::ALL {
            values[measure as usize] = match measure {
                Measure::Brightness => Some(spectrum.centroid_hz().max(HEARD_HZ.start).log2()),
                Measure::Warmth => {
                    let [warm, cold] = [WARM_HZ, PRESENCE_HZ.start..HEARD_HZ.end].map(|band| spectrum.power_in(band));
                    Some(balance_db(warm, cold, BALANCE_LIMIT_DB))
                }
                Measure::Body => Some(against_rest(LOW_MIDS_HZ).clamp(-IMAGE_LIMIT_DB, IMAGE_LIMIT_DB)),
                Measure::Bite => Some(against_rest(PRESENCE_HZ)),
                Measure::Bass => {
                    let top_hz = self.low_end_hz.unwrap_or_else(|| low_end_hz(lowest_hz));
                    Some(against_rest(HEARD_HZ.start..top_hz).clamp(-IMAGE_LIMIT_DB, IMAGE_LIMIT_DB))
                }
                Measure::Punch => Some(Contour::of(&audio).punch_db()),
                // Past unrelated channels a sound gets no wider, and only cancels in mono.
                Measure::Width => Some(stereo.width_db.clamp(-IMAGE_LIMIT_DB, 1.0)),
                Measure::Loudness => Some(level.integrated_lufs),
                _ if !wanted.contains(&measure) => None,
                Measure::Space => Some(self.ambience_db(patch)?),
                Measure::Wobble => self.wobble_db(patch)?,
                Measure::Length => Some(self.length_s(patch)?.log2()),
                Measure::Dirt => Some(self.distortion_db(patch, &audio)?),
            };
        }
        Ok(KeyReading {
            values,
            is_silent: level.is_silent(),
            peak_dbfs: level.peak_dbfs,
            balance_db: stereo.balance_db,
            sharpness_acum: sharpness_acum(&spectrum),
            flatness_db: flatness_db(&spectrum),
            lowest_hz,
            pitch: self.reads_pitch.then(|| Pitch::of(&audio)).flatten(),
        })
    }

    fn note(&self, hold_s: f32) -> Audition {
        Audition::note(self.audition.key(), hold_s, self.audition.tempo_bpm())
    }

    fn ambience_db(&self, patch: &Patch) -> Result<f32, Error> {
        const CUT_S: f32 = 0.05;
        let cut_dead = patch.clone().with(EnvAttack, 0.0).with(EnvRelease, 0.0).with(TransientKaDonk, 0.0);
        // A drum hit rings by itself, so it is cut short too.
        let cut_dead = cut_dead.with(TransientLength, patch[TransientLength].min(0.3));
        let audio = self.note(TAP_S).render_with_tail(&cut_dead, 2.0)?;
        let end = audio.frames().min(((TAP_S + CUT_S) * audio.rate_hz as f32) as usize);
        let energy = |span: Range<usize>| [&audio.left, &audio.right].map(|x| dot(&x[span.clone()], &x[span.clone()]));
        Ok(balance_db(energy(end..audio.frames()).iter().sum(), energy(0..end).iter().sum(), IMAGE_LIMIT_DB))
    }

    fn wobble_db(&self, patch: &Patch) -> Result<Option<f32>, Error> {
        let hold_s = (self.attack_s + WOBBLE_HOLD_S).max(self.audition.key_up_s().unwrap_or(0.0));
        let audio = self.note(hold_s).render_with_tail(patch, 0.0)?;
        let movement = Movement::of(&audio, &Spectrum::of(&audio), Contour::of(&audio).body_s(Some(hold_s)));
        Ok(movement.map(|movement| movement.wobble_db()))
    }

    fn length_s(&self, patch: &Patch) -> Result<f32, Error> {
        let tail_s = self.longest_s.max(patch[EnvRelease]);
        Ok(Contour::of(&self.note(self.attack_s + TAP_S).render_with_tail(patch, tail_s)?).length_s())
    }

    fn distortion_db(&self, patch: &Patch, audio: &Audio) -> Result<f32, Error> {
        let mut known = self.undriven.borrow_mut();
        let render = match known.take().filter(|render| render.is_of(patch)) {
            Some(render) => render,
            None => UndrivenRender::of(patch, &self.audition)?,
        };
        Ok(known.insert(render).distortion_db(audio))
    }
}

pub(super) fn low_end_hz(lowest_hz: f32) -> f32 {
    LOW_END_HZ.max(1.5 * lowest_hz)
}
