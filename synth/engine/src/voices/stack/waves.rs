//! Draws one copy's wave for a chunk, and finds the moments of its steps and corners.
//!
//! Each waveform is one or two pieces: a ramp, a parabola or a sine of a phase that wraps at ±0.5 turns. A piece breaks
//! only where its phase wraps, or where hard sync restarts it. Breaks are found from the very phases that were drawn,
//! so rounding can neither lose one nor count it twice.

use std::f32::consts::TAU;

use super::breaks::{Accumulator, Moments};
use super::modulator::Modulator;
use super::settings::WaveShape;
use super::{across, sample_numbers, vectors};
use crate::dsp::follower::Follower;
use crate::dsp::grid::shifted_in;
use crate::dsp::prelude::*;
use crate::menus::Waveform;

#[derive(Clone, Copy, PartialEq)]
enum Curve {
    Sine,
    /// 2p, which drops by 2 as it wraps.
    Ramp,
    /// 4p², whose slope drops by 8 as it wraps.
    Parabola,
}

impl Curve {
    #[inline(always)]
    fn value<S: Simd>(self, turns: Wide<S>) -> Wide<S> {
        match self {
            Curve::Sine => math::sine(turns),
            Curve::Ramp => turns + turns,
            Curve::Parabola => turns * turns * 4.0,
        }
    }

    /// For each turn, but for the ramp's, which never changes.
    #[inline(always)]
    fn slope<S: Simd>(self, turns: Wide<S>) -> Wide<S> {
        if self == Curve::Sine { math::sine(-turns.abs() + 0.25) * TAU } else { turns * 8.0 }
    }
}

/// A copy's phases at the last sample of the last chunk.
#[derive(Clone, Copy, Default)]
pub(super) struct WaveEnds {
    note: f32,
    /// By waveform and piece.
    pieces: [[f32; 2]; Waveform::ALL.len()],
}

/// How an oscillator's shape moves across a chunk.
#[derive(Clone, Copy, Default)]
pub(super) struct WaveMotion {
    weights: [Follower; Waveform::ALL.len()],
    sync_ratio: Follower,
    duty: Follower,
}

impl WaveMotion {
    pub fn set(&mut self, shape: &WaveShape, sync_ratio: f32, fade: f32, jump: bool) {
        self.weights.iter_mut().zip(shape.weights).for_each(|(weight, wanted)| weight.set(wanted, jump));
        self.sync_ratio.set(sync_ratio, jump);
        // A duty wraps, as 99 % is -1 %. The short way round keeps a thin pulse from swelling as it passes 50 %.
        self.duty.to += (shape.duty - self.duty.to).round();
        if jump {
            self.duty = Follower::at(shape.duty);
        }
        self.duty.follow(shape.duty, (6.0 * fade).min(1.0));
    }
}

/// What all copies of an oscillator are drawn with.
pub(super) struct Drawing<'a> {
    /// How many samples early.
    pub lead: usize,
    pub is_wide: bool,
    pub modulator: Option<&'a Modulator>,
}

/// One copy across a chunk.
pub(super) struct CopyMotion<'a> {
    pub start_turns: f32,
    /// In turns for each sample.
    pub step: Follower,
    pub gains: [Follower; 2],
    pub motion: &'a WaveMotion,
    pub drawing: &'a Drawing<'a>,
}

/// A piece's phase at a vector's samples and at those before them, and how far it is ahead of the wave's.
#[derive(Clone, Copy)]
struct PiecePhase<V> {
    previous: V,
    now: V,
    offset: V,
}

/// How the wave's phase moves from the sample before to each of a vector's.
struct Travel<V> {
    /// In turns for each sample.
    speed: V,
    /// Half its second derivative, under FM.
    bend: Option<V>,
    modulation: V,
    modulation_speed: V,
}

impl CopyMotion<'_> {
    #[inline(always)]
    pub fn draw<S: Simd>(&self, simd: S, ends: &mut WaveEnds, accumulator: &mut Accumulator) {
        let (note, none, half) = (ends.note, Follower::at(0.0), Follower::at(0.5));
        let falling = Follower { from: 0.5 - self.motion.duty.from, to: 0.5 - self.motion.duty.to };
        self.draw_wave(simd, (Waveform::Sine, Curve::Sine, [none]), (note, ends), accumulator);
        self.draw_wave(simd, (Waveform::Triangle, Curve::Parabola, [none, half]), (note, ends), accumulator);
        self.draw_wave(simd, (Waveform::Saw, Curve::Ramp, [none]), (note, ends), accumulator);
        // A pulse is the difference of two ramps, which has no offset at any duty.
        self.draw_wave(simd, (Waveform::Square, Curve::Ramp, [falling, half]), (note, ends), accumulator);
    }

    /// The wave is its first piece less its second. Each piece's phase is ahead by its offset, in turns.
    #[inline(always)]
    fn draw_wave<S: Simd, const PIECES: usize>(
        &self,
        simd: S,
        (waveform, curve, offsets): (Waveform, Curve, [Follower; PIECES]),
        (last_note, ends): (f32, &mut WaveEnds),
        accumulator: &mut Accumulator,
    ) {
        let weight = self.motion.weights[waveform.index()];
        if weight.is_always(0.0) {
            return;
        }
        let (gains, zero) = ([self.gains[0].times(weight), self.gains[1].times(weight)], Wide::<S>::splat(simd, 0.0));
        let is_synced = !self.motion.sync_ratio.is_always(1.0);
        let (mut note, mut phases) =
            (zero + last_note, [PiecePhase { previous: zero, now: zero, offset: zero }; PIECES]);
        for (phase, &end) in phases.iter_mut().zip(&ends.pieces[waveform.index()]) {
            phase.now += end;
        }
        for at in vectors::<S>() {
            let samples = sample_numbers(simd, at);
            let time = samples + self.drawing.lead as i32 as f32;
            let (mut turns, mut restarts) = (across::<S>(self.step, time * 0.5).mul_add(time, self.start_turns), None);
            if is_synced {
                let before = std::mem::replace(&mut note, math::wrap(turns - 0.5));
                let previous = shifted_in::<S>(before, note);
                let wraps = (note - previous).simd_lt(-0.5);
                if wraps.any_true() {
                    restarts = Some((wraps, ((-previous + 0.5) / (note - previous + 1.0).max(1e-9)).min(1.0)));
                }
                turns = (note + 0.5) * across::<S>(self.motion.sync_ratio, samples);
            }
            if let Some(modulator) = self.drawing.modulator {
                turns += modulator.turns(simd, at, 1);
            }
            let (mut value, mut leap) = (zero, zero);
            for (piece, phase) in phases.iter_mut().enumerate() {
                let offset = across::<S>(offsets[piece], samples);
                let now = math::wrap(turns + offset);
                *phase = PiecePhase { previous: shifted_in::<S>(phase.now, now), now, offset };
                value = if piece == 0 { curve.value::<S>(now) } else { value - curve.value::<S>(now) };
                leap = leap.max((now - phase.previous).abs());
            }
            let gains =
                (across::<S>(gains[0], samples), self.drawing.is_wide.then_some(across::<S>(gains[1], samples)));
            accumulator.add_wave(simd, at, value, gains);
            if restarts.is_some() || (curve != Curve::Sine && leap.simd_gt(0.5).any_true()) {
                let [steps, corners] = self.breaks(simd, at, (curve, &phases), restarts);
                if curve == Curve::Ramp || restarts.is_some() {
                    accumulator.add_steps(simd, at, &steps, gains);
                }
                if curve != Curve::Ramp {
                    accumulator.add_corners(simd, at, &corners, gains);
                }
            }
        }
        // Unsynced, this is a phase that no restart can follow.
        ends.note = if is_synced { note[Wide::<S>::LEN - 1] } else { 0.0 };
        for (end, phase) in ends.pieces[waveform.index()].iter_mut().zip(&phases) {
            *end = phase.now[Wide::<S>::LEN - 1];
        }
    }

    /// The steps and the corners that lead up to a vector's samples. `restarts` are the lanes in which hard sync
    /// restarts the wave, and when, as a share of the way from the sample before.
    #[inline(always)]
    fn breaks<S: Simd, const PIECES: usize>(
        &self,
        simd: S,
        at: usize,
        (curve, phases): (Curve, &[PiecePhase<Wide<S>>; PIECES]),
        restarts: Option<(S::mask32s, Wide<S>)>,
    ) -> [Moments<S>; 2] {
        let (zero, one) = (Wide::<S>::splat(simd, 0.0), Wide::<S>::splat(simd, 1.0));
        let ratio = across::<S>(self.motion.sync_ratio, sample_numbers(simd, at));
        let speed = across::<S>(self.step, sample_numbers(simd, at)) * ratio;
        let mut travel = Travel { speed, bend: None, modulation: zero, modulation_speed: zero };
        if let Some(modulator) = self.drawing.modulator {
            let (next, here) = (modulator.turns(simd, at, 0), modulator.turns(simd, at, 1));
            let (last, earlier) = (modulator.turns(simd, at, 2), modulator.turns(simd, at, 3));
            let bend = Some((next - here - last + earlier) * 0.25);
            travel = Travel { speed: speed + here - last, bend, modulation: here, modulation_speed: here - last };
        }
        let (mut wraps, mut step, mut corner) = (Moments::none(simd), zero, zero);
        let share = if let Some((lanes, share)) = restarts { lanes.select(share, one) } else { one };
        for (piece, &PiecePhase { previous, now, offset }) in phases.iter().enumerate() {
            let (sign, mut left) = (if piece == 0 { 1.0 } else { -1.0 }, now);
            if let Some((lanes, _)) = restarts {
                let start = travel.modulation_speed.mul_add(share - 1.0, travel.modulation) + offset;
                let begun = lanes.select(math::wrap(start), now);
                left = lanes.select(math::wrap(start + ratio), now);
                step = (curve.value::<S>(begun) - curve.value::<S>(left)).mul_add(sign, step);
                corner = (curve.slope::<S>(begun) - curve.slope::<S>(left)).mul_add(sign, corner);
                travel.add_wraps((curve, sign), [begun, now], [share, one], &mut wraps);
            }
            travel.add_wraps((curve, sign), [previous, left], [zero, share], &mut wraps);
        }
        let [mut steps, mut corners] =
            if curve == Curve::Ramp { [wraps, Moments::none(simd)] } else { [Moments::none(simd), wraps] };
        if restarts.is_some() {
            steps.add(share, step);
            corners.add(share, corner * travel.speed);
        }
        [steps, corners]
    }
}

impl<V: Copy> Travel<V> {
    /// Where a piece's phase wraps, in either direction, on its way between two shares of a sample. FM bends that
    /// way, and the moment is then the root of a parabola.
    #[inline(always)]
    fn add_wraps<S: Simd<f32s = V>>(
        &self,
        (curve, sign): (Curve, f32),
        [from, to]: [V; 2],
        [start, end]: [V; 2],
        wraps: &mut Moments<S>,
    ) where
        V: Float<S>,
    {
        let (zero, leap, length) = (V::splat(from.token(), 0.0), to - from, end - start);
        let lanes = leap.abs().simd_gt(0.5);
        if curve == Curve::Sine || !lanes.any_true() {
            return;
        }
        let direction = lanes.select((zero + 1.0).copysign(-leap), zero);
        let (distance, mut speed) = (from.mul_add(-direction, 0.5), (leap + direction) * direction);
        if let Some(bend) = self.bend {
            let bend = bend * length * length * direction;
            let at_start = speed - bend;
            speed = (at_start + (bend * distance).mul_add(4.0, at_start * at_start).max(0.0).sqrt()) * 0.5;
        }
        let size =
            if curve == Curve::Ramp { direction * (-2.0 * sign) } else { direction * self.speed * (-8.0 * sign) };
        wraps.add((distance / speed.max(1e-12)).min(1.0).mul_add(length, start), size);
    }
}
