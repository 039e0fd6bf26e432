//! The main filter's models other than Classic, with a voice or one side of it in each vector lane.
//!
//! ```text
//! oscillators + noise ─ up 4× ─ drive ─ Steep | Ladder | Acid | Notch ─ down ─ Comb ─ amp envelope
//! ```

mod acid;
mod comb;
mod drive;
mod ladder;
mod notch;
mod oversampler;
mod steep;

use std::f32::consts::PI;
use std::ops::Range;

use fearless_simd::f32x8;

use self::acid::Acid;
pub use self::comb::Comb;
use self::drive::Drive;
use self::ladder::Ladder;
use self::notch::Notch;
use self::oversampler::{Oversampler, STEPS};
use self::steep::Steep;
use super::lanes::{Columns, LaneRamp, Lanes, MOST_VOICES};
use super::noise::Noise;
use super::settings::LaneValues;
use super::voice::Signals;
use crate::InstructionSet;
use crate::dsp::blend::Blend;
use crate::dsp::instruction_set::vectorized;
use crate::dsp::prelude::*;
use crate::dsp::svf::HIGHEST_CUTOFF_SHARE;
use crate::dsp::transpose::{gather, scatter};
use crate::menus::{FilterMode, FilterModel};
use crate::shared_lfos::{SharedLfos, Swept};

/// Short enough for the snappiest envelope, and long enough to hide the steps of a knob.
const CUTOFF_LAG_S: f32 = 0.001;
const POLES: usize = 4;

/// A model's controls on one frame.
#[derive(Clone, Copy)]
struct Knobs<V> {
    /// tan(π·cutoff/rate).
    warped_cutoff: V,
    resonance: V,
    /// What a signal is scaled by before a ladder's saturation. It grows with the drive.
    sensitivity: V,
    /// The shares of low-pass, band-pass and high-pass.
    modes: [f32; 3],
}

/// The coefficients of one model on one frame.
trait Model<S: Simd, V: Float<S>> {
    fn tuned(knobs: Knobs<V>) -> Self;

    fn step(&self, memory: &mut [V; POLES], input: V) -> V;
}

/// A model's gain for small signals at `ratio` times its cutoff. The comb's cutoff is its first peak.
pub fn response(model: FilterModel, mode: FilterMode, resonance: f32, ratio: f32) -> f32 {
    match model {
        FilterModel::Classic | FilterModel::Steep => steep::response(mode, resonance, ratio),
        FilterModel::Ladder => ladder::response(mode, resonance, ratio),
        FilterModel::Acid => acid::response(resonance, ratio),
        FilterModel::Notch => notch::response(resonance, ratio),
        FilterModel::Comb => comb::response(resonance, ratio),
    }
}

#[derive(Default)]
pub struct Models {
    pub weights: Blend<FilterModel, 6>,
    /// Runs at the base rate, with no oversampling.
    pub is_draft: bool,
    modes: Blend<FilterMode, 3>,
    rate_hz: f32,
    lag_share: f32,
    /// The Classic filter draws its own, as both run while they are crossfaded.
    pub noise: Noise,
    pub comb: Comb,
    resonance: LaneRamp,
    drive_gain: LaneRamp,
    noise_level: LaneRamp,
    /// A cutoff of zero jumps to its target.
    cutoff_hz: Lanes,
    oversampler: Oversampler,
    /// Of Steep, Ladder, Acid and Notch.
    memories: [[Lanes; POLES]; 4],
}

/// One group of lanes across a cell.
struct Group<V> {
    lane: usize,
    span: Span,
    cutoff_hz: Columns<V>,
    sensitivity: Columns<V>,
    driven: Columns<[V; STEPS]>,
    filtered: Columns<[V; STEPS]>,
}

impl Models {
    pub fn configure(&mut self, controls: &Controls, jump: bool) {
        let was_heard = self.is_heard();
        self.rate_hz = controls.rate_hz;
        self.lag_share = 1.0 - decay_per_frame(CUTOFF_LAG_S, controls.rate_hz);
        self.weights.set(controls, Param::FilterModel, jump);
        self.modes.set(controls, Param::FilterMode, jump);
        if self.is_heard() && !was_heard {
            self.memory().for_each(|row| *row = Lanes::default());
        }
        if self.weights[FilterModel::Comb].is_zero() {
            self.comb.forget(..);
        }
    }

    #[inline(always)]
    pub fn is_heard(&self) -> bool {
        !self.weights[FilterModel::Classic].is_always(1.0)
    }

    fn memory(&mut self) -> impl Iterator<Item = &mut Lanes> {
        self.memories.as_flattened_mut().iter_mut().chain(self.oversampler.memory()).chain([&mut self.cutoff_hz])
    }

    pub fn widen(&mut self) {
        self.memory().for_each(Lanes::double);
        self.noise.memory().for_each(Lanes::double);
        self.comb.widen();
    }

    pub fn clear(&mut self, lanes: Range<usize>) {
        if self.is_heard() {
            self.memory().for_each(|row| row.0[lanes.clone()].fill(0.0));
            self.comb.forget(lanes);
        }
    }

    #[inline(always)]
    pub fn set_values(&mut self, lane: usize, values: &LaneValues) {
        self.resonance.set(lane, values.resonances[0].amount);
        self.drive_gain.set(lane, values.drive_gain);
        self.noise_level.set(lane, values.noise_level);
    }

    /// Replaces the `modelled` signal of each voice in `sounding` by what the filter makes of it.
    #[inline(never)]
    pub fn render(
        &mut self,
        set: InstructionSet,
        span: Span,
        voices: (u32, usize),
        inputs: (&mut [Signals; MOST_VOICES], &SharedLfos),
        has_noise: bool,
    ) {
        vectorized!(set, simd => self.render_groups(simd, span, voices, inputs, has_noise));
    }

    #[inline(always)]
    fn render_groups<S: Simd>(
        &mut self,
        simd: S,
        span: Span,
        (sounding, sides): (u32, usize),
        (signals, lfos): (&mut [Signals; MOST_VOICES], &SharedLfos),
        has_noise: bool,
    ) {
        let voices_per_group = Wide::<S>::LEN / sides;
        for first_voice in (0..MOST_VOICES).step_by(voices_per_group) {
            let group = sounding >> first_voice & ((1 << voices_per_group) - 1);
            let Some(last) = group.checked_ilog2() else { continue };
            // Many processors work on their widest vectors in two halves.
            if const { Wide::<S>::LEN > 8 } && (last as usize + 1) * sides <= 8 {
                self.render_group::<S, f32x8<S>>(simd, span, (first_voice, sides), (signals, lfos), has_noise);
            } else {
                self.render_group::<S, Wide<S>>(simd, span, (first_voice, sides), (signals, lfos), has_noise);
            }
        }
    }

    #[inline(always)]
    fn render_group<S: Simd, V: Float<S>>(
        &mut self,
        simd: S,
        span: Span,
        (first_voice, sides): (usize, usize),
        (signals, lfos): (&mut [Signals; MOST_VOICES], &SharedLfos),
        has_noise: bool,
    ) {
        let (lane, shift, zero) = (first_voice * sides, sides - 1, V::splat(simd, 0.0));
        let voice = |offset: usize| &signals[(first_voice + (offset >> shift)) % MOST_VOICES];
        let [mut signal, mut amp] = [[zero; CELL]; 2];
        let (cutoff_hz, sensitivity) = ([zero; CELL], [zero; CELL]);
        let mut group = Group {
            lane,
            span,
            cutoff_hz,
            sensitivity,
            driven: [[zero; STEPS]; CELL],
            filtered: [[zero; STEPS]; CELL],
        };
        gather(simd, span, &mut signal, |offset| &voice(offset).modelled[offset & shift]);
        gather(simd, span, &mut group.cutoff_hz, |offset| &voice(offset).cutoff_hz);
        gather(simd, span, &mut amp, |offset| &voice(offset).amp);
        if has_noise {
            let levels = self.noise_level.columns(simd, span, lane);
            self.noise.add_to(simd, span, lane, (lfos.factor(Swept::NoiseLevel), None), &levels, &mut signal);
        }
        self.filter(simd, &mut group, &mut signal);
        for frame in span.frames() {
            signal[frame] *= amp[frame];
        }
        scatter(span, &signal, |offset, at, row: V| {
            row.write(&mut signals[(first_voice + (offset >> shift)) % MOST_VOICES].modelled[offset & shift].0, at);
        });
    }

    #[inline(always)]
    fn filter<S: Simd, V: Float<S>>(&mut self, simd: S, group: &mut Group<V>, signal: &mut Columns<V>) {
        let (lane, span) = (group.lane, group.span);
        if self.is_draft {
            for frame in span.frames() {
                group.driven[frame][0] = signal[frame];
            }
        } else {
            self.oversampler.up(simd, span, lane, signal, &mut group.driven);
        }
        let cutoff_hz: V = self.cutoff_hz.load(simd, lane);
        let mut cutoff_hz = cutoff_hz.simd_eq(0.0).select(group.cutoff_hz[span.start], cutoff_hz);
        for frame in span.frames() {
            cutoff_hz = cutoff_hz.toward(group.cutoff_hz[frame], self.lag_share);
            group.cutoff_hz[frame] = cutoff_hz.min(HIGHEST_CUTOFF_SHARE * self.rate_hz);
            let gain: V = self.drive_gain.at(simd, lane, frame);
            group.sensitivity[frame] = V::splat(simd, drive::SENSITIVITY);
            if gain.simd_gt(1.0).any_true() {
                let drive = Drive::of(gain);
                group.sensitivity[frame] = drive.sensitivity;
                for value in &mut group.driven[frame] {
                    *value = drive.apply(*value);
                }
            }
        }
        // The comb comes later, so its share passes as it is.
        let passed = &self.weights[FilterModel::Comb];
        for frame in span.frames().filter(|_| !passed.is_zero()) {
            for step in 0..STEPS {
                group.filtered[frame][step] = group.driven[frame][step] * passed[frame];
            }
        }
        self.cutoff_hz.store(simd, lane, cutoff_hz);
        self.run::<S, V, Steep<V>>(simd, FilterModel::Steep, 0, group);
        self.run::<S, V, Ladder<V>>(simd, FilterModel::Ladder, 1, group);
        self.run::<S, V, Acid<V>>(simd, FilterModel::Acid, 2, group);
        self.run::<S, V, Notch<V>>(simd, FilterModel::Notch, 3, group);
        if self.is_draft {
            for frame in span.frames() {
                signal[frame] = group.filtered[frame][0];
            }
        } else {
            self.oversampler.down(simd, span, lane, &group.filtered, signal);
        }
        let weight = &self.weights[FilterModel::Comb];
        if !weight.is_zero() {
            self.comb.process(simd, (span, lane), (&group.cutoff_hz, &self.resonance), weight, signal);
        }
    }

    #[inline(always)]
    fn run<S: Simd, V: Float<S>, M: Model<S, V>>(
        &mut self,
        simd: S,
        model: FilterModel,
        kept: usize,
        group: &mut Group<V>,
    ) {
        let (weight, kept) = (&self.weights[model], &mut self.memories[kept]);
        if weight.is_zero() {
            return;
        }
        let steps = if self.is_draft { 1 } else { STEPS };
        let mut memory = [V::splat(simd, 0.0); POLES];
        for (vector, row) in memory.iter_mut().zip(kept.iter()) {
            *vector = row.load(simd, group.lane);
        }
        for frame in group.span.frames() {
            let (top, bottom) = math::tan_fraction(group.cutoff_hz[frame] * (PI / (steps as f32 * self.rate_hz)));
            let filter = M::tuned(Knobs {
                warped_cutoff: top / bottom,
                resonance: self.resonance.at(simd, group.lane, frame),
                sensitivity: group.sensitivity[frame],
                modes: self.modes.at(frame),
            });
            for step in 0..STEPS {
                let output = &mut group.filtered[frame][step];
                *output = filter.step(&mut memory, group.driven[frame][step]).mul_add(weight[frame], *output);
                if self.is_draft {
                    break;
                }
            }
        }
        for (vector, row) in memory.into_iter().zip(kept) {
            row.store(simd, group.lane, vector);
        }
    }
}
