//! The voices' noise and filters, in vector lanes.
//!
//! A voice takes one lane while its left and right are the same, and two neighbouring lanes once they differ.

use std::ops::Range;

use fearless_simd::f32x8;

use super::filter::{FilterStage, Steering};
use super::lanes::{Columns, LaneRamp, Lanes, MOST_VOICES};
use super::models::{Comb, Models};
use super::noise::Noise;
use super::settings::LaneValues;
use super::voice::{Signals, tracked};
use crate::dsp::follower::Follower;
use crate::dsp::prelude::*;
use crate::dsp::random::Random;
use crate::dsp::set_bits;
use crate::dsp::transpose::{WIDEST, gather, transpose};
use crate::groups::FILTERS;
use crate::menus::FilterModel;
use crate::shared_lfos::{MOD_CUTOFFS, SharedLfos, Swept};

const CUTOFF_LAG_S: f32 = 0.004;
/// A voice that is taken over moves its cutoff this slowly at first, so that it does not chirp.
const SLOW_LAG_S: f32 = 0.035;
const SLOW_FOR_S: f32 = 0.004;
/// A mod filter has no lag, so even an audio-rate LFO acts at full strength.
const MOD_FILTER_PACE: f32 = 1.0;

#[derive(Default)]
struct ModFilter {
    presence: Ramp,
    cutoff_hz: Ramp,
    key_tracking: Ramp,
    /// Each lane's own, while routes move it.
    own_cutoff_hz: LaneRamp,
    has_own_cutoff: bool,
}

#[derive(Default)]
pub struct Bank {
    is_stereo: bool,
    pub models: Models,
    noise: Noise,
    /// Each lane's own, while routes move it.
    own_noise_level: LaneRamp,
    has_own_noise: bool,
    /// Routes move something here, so each voice must hand in its values.
    pub has_own_values: bool,
    stages: [FilterStage; 3],
    mod_filters: [ModFilter; 2],
    lag_share: f32,
    slow_lag_share: f32,
    slow_for_cells: u32,
    /// For each voice, and a bit for those that have any.
    slow_cells_left: [u32; MOST_VOICES],
    slowed: u32,
    lag_shares: Lanes,
    gain: LaneRamp,
}

impl Bank {
    pub fn new(comb: Comb) -> Bank {
        let mut bank = Bank::default();
        bank.models.comb = comb;
        bank
    }

    pub fn configure(&mut self, controls: &Controls, jump: bool) {
        if jump {
            self.lag_share = 1.0 - decay_per_frame(CUTOFF_LAG_S, controls.rate_hz);
            self.slow_lag_share = 1.0 - decay_per_frame(SLOW_LAG_S, controls.rate_hz);
            self.slow_for_cells = (SLOW_FOR_S * controls.rate_hz / CELL as f32).ceil() as u32;
        }
        if jump || controls.changed(&[Section::Noise]) {
            self.noise.configure(controls, jump);
            self.models.noise.configure(controls, jump);
        }
        if jump || controls.changed(&[Section::Filter, Section::ModFilter1, Section::ModFilter2]) {
            let had_classic = !self.classic_share().is_zero();
            self.models.configure(controls, jump);
            if !had_classic && !self.classic_share().is_zero() {
                self.stages[0].memory().for_each(|row| *row = Lanes::default());
            }
            self.stages[0].configure(controls, FILTERS[0], jump);
            for (index, (filter, stage)) in self.mod_filters.iter_mut().zip(&mut self.stages[1..]).enumerate() {
                let (params, was_absent) = (FILTERS[index + 1], filter.presence.is_zero());
                filter.presence.set(controls.mod_filter_presence(index), jump);
                if filter.presence.is_zero() {
                    continue;
                } else if was_absent {
                    stage.memory().for_each(|row| *row = Lanes::default());
                }
                filter.cutoff_hz.set(controls[params.cutoff], jump || was_absent);
                filter.key_tracking.set(controls[params.key_track], jump || was_absent);
                stage.configure(controls, params, jump || was_absent);
            }
        }
    }

    /// Notes which of its values the voices have for themselves. While routes leave one where the knob has it, the
    /// shared value serves, which is quicker and rounds as it does with no routes.
    pub fn choose_values<'a>(&mut self, shared: &LaneValues, routed: impl Iterator<Item = &'a LaneValues>) {
        let (mut noise, mut resonances, mut cutoffs) = (false, [false; FILTERS.len()], [false; 2]);
        for own in routed {
            noise |= own.noise_level != shared.noise_level;
            for (index, differs) in resonances.iter_mut().enumerate() {
                *differs |= own.resonances[index].amount != shared.resonances[index].amount;
            }
            for (index, differs) in cutoffs.iter_mut().enumerate() {
                *differs |= own.mod_cutoffs_hz[index] != shared.mod_cutoffs_hz[index];
            }
        }
        self.stages.iter_mut().zip(resonances).for_each(|(stage, differs)| stage.own.is_used = differs);
        self.mod_filters.iter_mut().zip(cutoffs).for_each(|(filter, differs)| filter.has_own_cutoff = differs);
        self.has_own_noise = noise;
        self.has_own_values = noise || resonances.contains(&true) || cutoffs.contains(&true);
    }

    #[inline(always)]
    fn classic_share(&self) -> &Ramp {
        &self.models.weights[FilterModel::Classic]
    }

    #[inline(always)]
    pub fn has_noise(&self) -> bool {
        self.has_own_noise || self.noise.is_heard()
    }

    #[inline(always)]
    pub fn needs_values(&self) -> bool {
        self.has_own_values || self.models.is_heard()
    }

    /// Takes the values of the sounding voices, for this span.
    pub fn set_values<'a>(&mut self, voices: impl Iterator<Item = (usize, &'a LaneValues)>) {
        self.stages.iter_mut().for_each(|stage| stage.own.any_rings = false);
        for (voice, values) in voices {
            for lane in self.lanes_of(voice) {
                self.models.set_values(lane, values);
                if self.has_own_values {
                    self.own_noise_level.set(lane, values.noise_level);
                    self.stages.iter_mut().zip(&values.resonances).for_each(|(stage, it)| stage.own.set(lane, it));
                    for (filter, &cutoff_hz) in self.mod_filters.iter_mut().zip(&values.mod_cutoffs_hz) {
                        filter.own_cutoff_hz.set(lane, cutoff_hz);
                    }
                }
            }
        }
    }

    pub fn begin_cell(&mut self, controls: &Controls) {
        self.stages.iter_mut().for_each(|stage| stage.begin_cell(controls));
    }

    pub fn end_cell(&mut self) {
        self.noise.end_cell();
        self.models.noise.end_cell();
        self.models.comb.end_cell();
        for voice in set_bits(self.slowed) {
            self.slow_for(voice, self.slow_cells_left[voice] - 1);
        }
    }

    #[inline(always)]
    pub fn sides(&self) -> usize {
        1 + usize::from(self.is_stereo)
    }

    fn lanes_of(&self, voice: usize) -> Range<usize> {
        voice * self.sides()..(voice + 1) * self.sides()
    }

    /// Gives each voice two lanes, without a break in the sound.
    pub fn widen(&mut self) {
        if !std::mem::replace(&mut self.is_stereo, true) {
            self.models.widen();
            let own = [&mut self.lag_shares, &mut self.gain.from, &mut self.gain.step];
            self.stages
                .iter_mut()
                .flat_map(FilterStage::memory)
                .chain(self.noise.memory())
                .chain(own)
                .for_each(Lanes::double);
        }
    }

    /// Only while no voice sounds.
    pub fn choose_width(&mut self, is_stereo: bool) {
        self.is_stereo = is_stereo;
    }

    pub fn start_noise(&mut self, voice: usize, random: &mut Random) {
        self.models.noise.start(self.lanes_of(voice), &mut random.clone());
        self.noise.start(self.lanes_of(voice), random);
    }

    pub fn clear_filters(&mut self, voice: usize) {
        let lanes = self.lanes_of(voice);
        self.stages.iter_mut().flat_map(FilterStage::memory).for_each(|row| row.0[lanes.clone()].fill(0.0));
        self.models.clear(lanes);
        self.slow_for(voice, 0);
    }

    pub fn slow_cutoff(&mut self, voice: usize) {
        self.slow_for(voice, self.slow_for_cells);
    }

    fn slow_for(&mut self, voice: usize, cells: u32) {
        let lanes = self.lanes_of(voice);
        self.lag_shares.0[lanes].fill(if cells > 0 { self.slow_lag_share } else { self.lag_share });
        self.slow_cells_left[voice] = cells;
        self.slowed = self.slowed & !(1 << voice) | u32::from(cells > 0) << voice;
    }

    #[inline(always)]
    pub fn set_gain(&mut self, voice: usize, side: usize, gain: Follower) {
        self.gain.set(voice * self.sides() + side, gain);
    }

    #[inline(always)]
    pub fn suits_solo(&self) -> bool {
        let suits = |(filter, stage): (&ModFilter, &FilterStage)| {
            filter.presence.is_zero() || (filter.presence.is_always(1.0) && stage.suits_solo())
        };
        !self.needs_values() && self.stages[0].suits_solo() && self.mod_filters.iter().zip(&self.stages[1..]).all(suits)
    }

    /// The same as [`render`](Self::render) when only the first voice sounds.
    #[inline(always)]
    pub fn render_solo<S: Simd>(
        &mut self,
        simd: S,
        span: Span,
        Inputs { signals, lfos }: Inputs,
        output: &mut StereoFrames,
    ) {
        let (voice, sides) = (&signals[0], self.sides());
        *output = voice.mix;
        if self.noise.is_heard() {
            let level = *self.noise.level;
            let (mut noise, ones) = ([f32x4::splat(simd, 0.0); CELL], [f32x4::splat(simd, 1.0); CELL]);
            self.noise.add_to(simd, span, 0, (lfos.factor(Swept::NoiseLevel), Some(&level)), &ones, &mut noise);
            for side in output.iter_mut() {
                (0..CELL).for_each(|frame| side[frame] += noise[frame][0] * voice.amp[frame]);
            }
        }
        let (mut cutoff_hz, mut pace) = (voice.cutoff_hz, self.lag_shares.0[0]);
        for (index, stage) in self.stages.iter_mut().enumerate() {
            if let Some(filter) = self.mod_filters.get(index.wrapping_sub(1)) {
                if filter.presence.is_zero() {
                    continue;
                }
                let sweep = lfos.factor(MOD_CUTOFFS[index - 1]);
                for at in Span::WHOLE.chunks::<S>() {
                    let swept_hz = filter.cutoff_hz.load(simd, at) * sweep.load(simd, at);
                    cutoff_hz.store(
                        simd,
                        at,
                        tracked(swept_hz, voice.key_ratio.load(simd, at), filter.key_tracking.load(simd, at)),
                    );
                }
                pace = MOD_FILTER_PACE;
            }
            stage.process_solo(simd, span, &cutoff_hz, pace, &mut output[..sides]);
        }
        for side in [1, 0] {
            let lane = side % sides;
            for at in Span::WHOLE.chunks::<S>() {
                let gain = positions(simd, at).mul_add(self.gain.step.0[lane], self.gain.from.0[lane]);
                let value = output[lane].load(simd, at) * gain;
                output[side].store(simd, at, value);
            }
        }
    }

    /// Filters the voices in `sounding` and adds them to the output.
    #[inline(always)]
    pub fn render<S: Simd>(&mut self, simd: S, span: Span, sounding: u32, inputs: Inputs, output: &mut StereoFrames) {
        let voices_per_group = Wide::<S>::LEN >> usize::from(self.is_stereo);
        let mut waiting = u64::from(sounding);
        while waiting != 0 {
            let first_voice = waiting.trailing_zeros() as usize & !(voices_per_group - 1);
            let group = (waiting >> first_voice) & ((1 << voices_per_group) - 1);
            waiting ^= group << first_voice;
            // A narrower vector is quicker to fill and, on many processors, to work on.
            let lanes = (group.ilog2() as usize + 1) * self.sides();
            if const { Wide::<S>::LEN > 4 } && lanes <= 4 {
                self.render_group::<S, f32x4<S>>(simd, span, first_voice, inputs, output);
            } else if const { Wide::<S>::LEN > 8 } && lanes <= 8 {
                self.render_group::<S, f32x8<S>>(simd, span, first_voice, inputs, output);
            } else {
                self.render_group::<S, Wide<S>>(simd, span, first_voice, inputs, output);
            }
        }
    }

    #[inline(always)]
    fn render_group<S: Simd, V: Float<S>>(
        &mut self,
        simd: S,
        span: Span,
        first_voice: usize,
        Inputs { signals, lfos }: Inputs,
        output: &mut StereoFrames,
    ) {
        let (lane, shift) = (first_voice * self.sides(), usize::from(self.is_stereo));
        let voice = |offset: usize| &signals[(first_voice + (offset >> shift)) % MOST_VOICES];
        let [mut signal, mut amp, mut cutoff_hz] = [[V::splat(simd, 0.0); CELL]; 3];
        let has_classic = !self.classic_share().is_zero();
        if has_classic {
            gather(simd, span, &mut signal, |offset| &voice(offset).mix[offset & shift]);
            gather(simd, span, &mut cutoff_hz, |offset| &voice(offset).cutoff_hz);
        }
        if self.has_noise() || self.stages.iter().any(FilterStage::rings) {
            gather(simd, span, &mut amp, |offset| &voice(offset).amp);
        }
        if has_classic && self.has_noise() {
            let (shared_level, mut own_gains) = (*self.noise.level, None);
            if self.has_own_noise {
                let gains: &mut Columns<V> = own_gains.insert(self.own_noise_level.columns(simd, span, lane));
                for frame in span.frames() {
                    gains[frame] *= amp[frame];
                }
            }
            let levels = (lfos.factor(Swept::NoiseLevel), own_gains.is_none().then_some(&shared_level));
            self.noise.add_to(simd, span, lane, levels, own_gains.as_ref().unwrap_or(&amp), &mut signal);
        }
        for (index, stage) in self.stages.iter_mut().enumerate() {
            let (mut pace, mut bypass) = (self.lag_shares.load(simd, lane), None);
            if let Some(filter) = self.mod_filters.get(index.wrapping_sub(1)) {
                if filter.presence.is_zero() {
                    continue;
                } else if !filter.presence.is_always(1.0) {
                    bypass = Some((signal, &filter.presence));
                }
                if !filter.key_tracking.is_zero() {
                    gather(simd, span, &mut cutoff_hz, |offset| &voice(offset).key_ratio);
                }
                let sweep = lfos.factor(MOD_CUTOFFS[index - 1]);
                for frame in span.frames() {
                    let swept_hz = match filter.has_own_cutoff {
                        true => filter.own_cutoff_hz.at::<S, V>(simd, lane, frame) * sweep[frame],
                        false => V::splat(simd, filter.cutoff_hz[frame] * sweep[frame]),
                    };
                    cutoff_hz[frame] = tracked(swept_hz, cutoff_hz[frame], filter.key_tracking[frame]);
                }
                pace = V::splat(simd, MOD_FILTER_PACE);
            }
            if index > 0 || has_classic {
                stage.process(simd, span, lane, Steering { cutoff_hz: &cutoff_hz, pace, amp: &amp }, &mut signal);
            }
            if let Some((bypass, presence)) = &bypass {
                for frame in span.frames() {
                    signal[frame] = bypass[frame].toward(signal[frame], presence[frame]);
                }
            }
            if index == 0 && self.models.is_heard() {
                // The models have run already, each at its own share.
                let (mut modelled, share) = (amp, &self.models.weights[FilterModel::Classic]);
                gather(simd, span, &mut modelled, |offset| &voice(offset).modelled[offset & shift]);
                for frame in span.frames() {
                    signal[frame] = signal[frame].mul_add(share[frame], modelled[frame]);
                }
            }
        }
        self.add_lanes(simd, span, lane, &signal, output);
    }

    #[inline(always)]
    fn add_lanes<S: Simd, V: Float<S>>(
        &self,
        simd: S,
        span: Span,
        lane: usize,
        signal: &Columns<V>,
        output: &mut StereoFrames,
    ) {
        let (gain, gain_step): (V, V) = (self.gain.from.load(simd, lane), self.gain.step.load(simd, lane));
        for at in span.chunks_of(V::LEN) {
            let mut vectors = [gain; WIDEST];
            let chunk_gain = gain_step.mul_add(at as i32 as f32, gain);
            for offset in 0..V::LEN {
                vectors[offset] = signal[at + offset] * gain_step.mul_add(offset as f32, chunk_gain);
            }
            let rows = transpose(vectors);
            let (mut even, mut odd) = (rows[0], rows[1]);
            for pair in 1..V::LEN / 2 {
                (even, odd) = (even + rows[2 * pair], odd + rows[2 * pair + 1]);
            }
            let sums = if self.is_stereo { [even, odd] } else { [even + odd; 2] };
            for (side, sum) in output.iter_mut().zip(sums) {
                (V::read(simd, &side.0, at) + sum).write(&mut side.0, at);
            }
        }
    }
}

#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub signals: &'a [Signals; MOST_VOICES],
    pub lfos: &'a SharedLfos,
}
