//! One of a voice's three filter stages: a state-variable filter that can oscillate, then tanh, then a hard clip.

use std::f32::consts::PI;

use super::lanes::{Columns, LaneRamp, Lanes};
use super::resampler::{DEPTH, Taps};
use crate::dsp::blend::Blend;
use crate::dsp::declick::smooth_step;
use crate::dsp::follower::Follower;
use crate::dsp::prelude::*;
use crate::dsp::svf::{Coeffs, HIGHEST_CUTOFF_SHARE, Svf};
use crate::groups::FilterParams;
use crate::menus::{FilterMode, FilterModel};

/// Resonance from here on makes the filter oscillate.
pub const RINGING_FROM: f32 = 0.8;
const HEADROOM_AFTER_MODEL: f32 = 64.0;

pub fn q_of(resonance: f32) -> f32 {
    0.25 * 80f32.powf((resonance / RINGING_FROM).min(1.0))
}

/// What a resonance comes to.
#[derive(Clone, Copy, Default)]
pub struct Resonance {
    pub amount: Follower,
    damping: Follower,
    /// How far the damping is handed to the loop that holds the oscillation's amplitude.
    ringing: f32,
    ring_amplitude: f32,
}

impl Resonance {
    pub fn set(&mut self, amount: f32, jump: bool) {
        if jump || !self.amount.is_always(amount) {
            self.amount.set(amount, jump);
            self.damping.set(q_of(amount).recip(), jump);
            self.ringing = smooth_step((amount - RINGING_FROM) / 0.08);
            self.ring_amplitude = 0.9 + 1.6 * smooth_step((amount - RINGING_FROM) / 0.2);
        }
    }
}

/// Each lane's own resonance, while routes move it.
#[derive(Default)]
pub struct LaneResonances {
    pub is_used: bool,
    pub any_rings: bool,
    amount: LaneRamp,
    damping: LaneRamp,
    ringing: Lanes,
    ring_amplitude: Lanes,
}

impl LaneResonances {
    #[inline(always)]
    pub fn set(&mut self, lane: usize, resonance: &Resonance) {
        self.amount.set(lane, resonance.amount);
        self.damping.set(lane, resonance.damping);
        (self.ringing.0[lane], self.ring_amplitude.0[lane]) = (resonance.ringing, resonance.ring_amplitude);
        self.any_rings |= resonance.ringing > 0.0;
    }
}

#[derive(Default)]
pub struct FilterStage {
    rate_hz: f32,
    pub(super) modes: Blend<FilterMode, 3>,
    pub(super) damping: Ramp,
    pub(super) warmth: Ramp,
    /// `None` while it is being switched.
    is_warm: Option<bool>,
    pub(super) drive: Ramp,
    resonance: Resonance,
    pub(super) own: LaneResonances,
    /// Where it clips. After a model other than Classic, that is far above any signal.
    ceiling: f32,
    wants_oversampling: bool,
    /// The two rates are crossfaded, as their delays differ.
    pub(super) oversampling: Ramp,
    oversampling_progress: f32,
    pub(super) taps: Taps,
    /// The integrators, the oscillation's level and the cutoff, at the base rate and at four times that. A cutoff of
    /// zero jumps to its target.
    pub(super) filters: [[Lanes; 4]; 2],
    pub(super) recent: [Lanes; DEPTH],
    pub(super) coming: [Lanes; DEPTH],
}

impl FilterStage {
    pub fn configure(&mut self, controls: &Controls, params: FilterParams, jump: bool) {
        let resonance = controls[params.resonance];
        self.rate_hz = controls.rate_hz;
        self.modes.set(controls, params.mode, jump);
        self.resonance.set(resonance, jump);
        self.damping.set(self.resonance.damping.to, jump);
        let is_after_model = params.cutoff != Param::FilterCutoff;
        let model_share = 1.0 - controls.weight(Param::FilterModel, FilterModel::Classic);
        self.ceiling = if is_after_model { HEADROOM_AFTER_MODEL.powf(model_share) } else { 1.0 };
        self.warmth.set(controls[params.warm], jump);
        self.is_warm = [false, true].into_iter().find(|&is_warm| self.warmth.is_always(is_warm.into()));
        self.drive.set(1.0 + 2.0 * resonance, jump);
        self.wants_oversampling = params.is_oversampled(&controls.patch);
        if jump {
            self.oversampling_progress = f32::from(self.wants_oversampling);
            self.oversampling.set(self.oversampling_progress, true);
        }
    }

    #[inline(always)]
    pub fn begin_cell(&mut self, controls: &Controls) {
        let (now, wanted) = (self.oversampling_progress, f32::from(self.wants_oversampling));
        if self.oversampling.is_always(wanted) {
            return;
        }
        if self.oversampling.is_always(1.0 - wanted) {
            self.filters[usize::from(self.wants_oversampling)] = self.filters[usize::from(!self.wants_oversampling)];
            if self.wants_oversampling {
                (self.recent, self.coming) = Default::default();
            }
        }
        let reach = controls.fade_per_cell();
        self.oversampling_progress = wanted.clamp(now - reach, now + reach);
        self.oversampling.set(smooth_step(self.oversampling_progress), false);
    }

    pub fn rings(&self) -> bool {
        if self.own.is_used { self.own.any_rings } else { self.resonance.ringing > 0.0 }
    }

    pub fn memory(&mut self) -> impl Iterator<Item = &mut Lanes> {
        self.filters.as_flattened_mut().iter_mut().chain(&mut self.recent).chain(&mut self.coming)
    }

    #[inline(always)]
    pub fn process<S: Simd, V: Float<S>>(
        &mut self,
        simd: S,
        span: Span,
        lane: usize,
        drive: Steering<V>,
        signal: &mut Columns<V>,
    ) {
        let (has_plain, has_oversampled) = (!self.oversampling.is_always(1.0), !self.oversampling.is_zero());
        let mut copy = None;
        if has_plain {
            let signal = if has_oversampled { copy.insert(*signal) } else { &mut *signal };
            if self.rings() {
                self.run::<S, V, 1, true>(simd, span, lane, drive, signal);
            } else {
                self.run::<S, V, 1, false>(simd, span, lane, drive, signal);
            }
        }
        if has_oversampled && self.rings() {
            self.run::<S, V, 4, true>(simd, span, lane, drive, signal);
        } else if has_oversampled {
            self.run::<S, V, 4, false>(simd, span, lane, drive, signal);
        }
        if let Some(plain) = &copy {
            for frame in span.frames() {
                signal[frame] = plain[frame].toward(signal[frame], self.oversampling[frame]);
            }
        }
    }

    /// The cutoff as the filter needs it: tan(π·cutoff/rate), as a fraction.
    #[inline(always)]
    pub(super) fn warp<S: Simd, V: Float<S>, const STEPS: usize>(&self, cutoff_hz: V) -> (V, V) {
        math::tan_fraction((cutoff_hz * (PI / (self.rate_hz * STEPS as f32))).min(PI * HIGHEST_CUTOFF_SHARE))
    }

    /// The warm saturation, or else the hard clip.
    #[inline(always)]
    pub(super) fn limit<S: Simd, V: Float<S>>(&self, value: V, drive: V, warmth: V) -> V {
        match self.is_warm {
            Some(false) => value.clip(self.ceiling),
            Some(true) => math::tanh(value * drive),
            None => value.clip(self.ceiling).toward(math::tanh(value * drive), warmth),
        }
    }

    #[inline(always)]
    fn run<S: Simd, V: Float<S>, const STEPS: usize, const RINGS: bool>(
        &mut self,
        simd: S,
        span: Span,
        lane: usize,
        drive: Steering<V>,
        signal: &mut Columns<V>,
    ) {
        let path = usize::from(STEPS > 1);
        let [band, low, level, cutoff_hz] = &self.filters[path];
        let mut filter = Svf { band: band.load(simd, lane), low: low.load(simd, lane) };
        let (mut level, cutoff_hz): (V, V) = (level.load(simd, lane), cutoff_hz.load(simd, lane));
        let mut cutoff_hz = cutoff_hz.simd_eq(0.0).select(drive.cutoff_hz[span.start], cutoff_hz);
        let (mut recent, mut coming) = ([level; DEPTH], [level; DEPTH]);
        if STEPS > 1 {
            for delay in 0..DEPTH {
                (recent[delay], coming[delay]) =
                    (self.recent[delay].load(simd, lane), self.coming[delay].load(simd, lane));
            }
        }
        let step_rate_hz = self.rate_hz * STEPS as f32;
        let level_fall = 0.0008 * REFERENCE_RATE_HZ / step_rate_hz;
        let (taps, is_low_pass) = (self.taps, self.modes[FilterMode::LowPass].is_always(1.0));
        let (ringing, ring_amplitude) = match self.own.is_used {
            true => (self.own.ringing.load(simd, lane), self.own.ring_amplitude.load(simd, lane)),
            false => (V::splat(simd, self.resonance.ringing), V::splat(simd, self.resonance.ring_amplitude)),
        };

        for frame in span.frames() {
            cutoff_hz = cutoff_hz.toward(drive.cutoff_hz[frame], drive.pace);
            let (damping, warm_drive) = match self.own.is_used {
                true => (
                    self.own.damping.at(simd, lane, frame),
                    self.own.amount.at::<S, V>(simd, lane, frame).mul_add(2.0, 1.0),
                ),
                false => (V::splat(simd, self.damping[frame]), V::splat(simd, self.drive[frame])),
            };
            let cutoff = self.warp::<S, V, STEPS>(cutoff_hz);
            let mut coeffs = Coeffs::from_fraction(cutoff, damping);
            let [low, band, high] = self.modes.at(frame);
            let modes = [V::splat(simd, low), V::splat(simd, band), V::splat(simd, high)];
            let mut steps = if STEPS > 1 { taps.up(&mut recent, signal[frame]) } else { [signal[frame]; 4] };
            for value in &mut steps[..STEPS] {
                if RINGS {
                    // Negative damping while the oscillation is below its target, which follows the amp envelope.
                    let excess = drive.amp[frame].min(1.0).mul_add(-ring_amplitude, level);
                    coeffs = Coeffs::from_fraction(cutoff, damping.toward((excess * 0.2).limit(-0.15, 0.5), ringing));
                    let band_before = filter.band;
                    *value = filter.mix(&coeffs, *value, modes);
                    let magnitude = (band_before + filter.band).abs() * 0.5;
                    level = level.toward(magnitude, level_fall).max(magnitude);
                    filter = Svf { band: filter.band.clip(8.0), low: filter.low.clip(8.0) };
                } else if is_low_pass {
                    *value = filter.low_pass(&coeffs, *value);
                } else {
                    *value = filter.mix(&coeffs, *value, modes);
                }
            }
            for value in &mut steps[..STEPS] {
                *value = self.limit(*value, warm_drive, V::splat(simd, self.warmth[frame]));
            }
            signal[frame] = if STEPS > 1 { taps.down(&mut coming, steps) } else { steps[0] };
        }

        for (row, vector) in self.filters[path].iter_mut().zip([filter.band, filter.low, level, cutoff_hz]) {
            row.store(simd, lane, vector);
        }
        if STEPS > 1 {
            for delay in 0..DEPTH {
                self.recent[delay].store(simd, lane, recent[delay]);
                self.coming[delay].store(simd, lane, coming[delay]);
            }
        }
    }
}

/// What steers a stage, frame by frame.
#[derive(Clone, Copy)]
pub struct Steering<'a, V> {
    pub cutoff_hz: &'a Columns<V>,
    /// The share of the way to its cutoff that the stage goes in a frame.
    pub pace: V,
    /// Only read while it rings.
    pub amp: &'a Columns<V>,
}
