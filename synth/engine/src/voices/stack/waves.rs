//! Draws one copy's wave for a chunk, and finds the moments of its steps and corners.
//!
//! Each waveform is one or two pieces: a ramp, a parabola or a sine of a phase that wraps at ±0.5 turns. A piece breaks
//! only where its phase wraps, or where hard sync restarts it. Breaks are found from the very phases that were drawn,
//! so rounding can neither lose one nor count it twice.

use std::f32::consts::TAU;

use super::breaks::{Accumulator, Break};
use super::settings::WaveShape;
use super::{SAMPLES, Samples, across, sample_numbers, vectors};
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

#[derive(Clone, Copy)]
struct Piece {
    waveform: Waveform,
    curve: Curve,
    sign: f32,
    /// Its phase is ahead by `offset_turns`, less the duty times `duty_share`.
    offset_turns: f32,
    duty_share: f32,
}

const fn piece(waveform: Waveform, curve: Curve, sign: f32, offset_turns: f32, duty_share: f32) -> Piece {
    Piece { waveform, curve, sign, offset_turns, duty_share }
}

/// A pulse is the difference of two ramps, which has no offset at any duty.
const PIECES: [Piece; 6] = [
    piece(Waveform::Sine, Curve::Sine, 1.0, 0.0, 0.0),
    piece(Waveform::Triangle, Curve::Parabola, 1.0, 0.0, 0.0),
    piece(Waveform::Triangle, Curve::Parabola, -1.0, 0.5, 0.0),
    piece(Waveform::Saw, Curve::Ramp, 1.0, 0.0, 0.0),
    piece(Waveform::Square, Curve::Ramp, 1.0, 0.5, 1.0),
    piece(Waveform::Square, Curve::Ramp, -1.0, 0.5, 0.0),
];

/// A copy's phases at the last sample of the last chunk.
#[derive(Clone, Copy, Default)]
pub(super) struct WaveEnds {
    note: f32,
    pieces: [f32; PIECES.len()],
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

/// The samples before a chunk that the modulator keeps. It reads three; the rest keep the chunk aligned.
const KEPT: usize = 16;

/// Oscillator 2's band-limited wave, as it moves oscillator 1's phase.
#[derive(Clone, Default)]
pub(super) struct Modulator {
    wave: Samples<{ KEPT + SAMPLES }>,
    depth_turns: Follower,
}

impl Modulator {
    pub fn set_depth(&mut self, turns: f32, jump: bool) {
        self.depth_turns.set(turns, jump);
    }

    pub fn is_heard(&self) -> bool {
        !self.depth_turns.is_always(0.0)
    }

    #[inline(always)]
    pub fn take<S: Simd>(&mut self, simd: S, left: &Samples, right: &Samples) {
        self.wave.0.copy_within(SAMPLES.., 0);
        for at in vectors::<S>() {
            self.wave.store(simd, KEPT + at, (left.load(simd, at) + right.load(simd, at)) * 0.5);
        }
    }

    /// How far it moves the phase `back` samples before the sample after each of these.
    #[inline(always)]
    fn turns<S: Simd>(&self, simd: S, at: usize, back: usize) -> Wide<S> {
        self.wave.load(simd, KEPT + at - back) * across::<S>(self.depth_turns, sample_numbers(simd, at))
    }
}

/// What all copies of an oscillator are drawn with.
pub(super) struct Drawing<'a> {
    /// How many samples early.
    pub lead: usize,
    pub sides: usize,
    pub modulator: Option<&'a Modulator>,
}

/// One copy's phase across a chunk.
pub(super) struct Phases {
    turns: Samples,
    /// Where hard sync restarts the wave, as a share of the way from the sample before; or else -1.
    restarts: Samples,
    is_synced: bool,
    step: Follower,
}

/// How the phase moves from the sample before to each of a vector's.
struct Travel<V> {
    /// In turns for each sample.
    speed: V,
    /// Half its second derivative.
    bend: V,
    modulation: V,
    modulation_speed: V,
}

impl Phases {
    #[inline(always)]
    pub fn of<S: Simd>(
        simd: S,
        start_turns: f32,
        step: Follower,
        (motion, drawing): (&WaveMotion, &Drawing),
        ends: &mut WaveEnds,
    ) -> Phases {
        let is_synced = !motion.sync_ratio.is_always(1.0);
        let mut phases = Phases { turns: Samples::default(), restarts: Samples::default(), is_synced, step };
        let mut before = Wide::<S>::splat(simd, ends.note);
        for at in vectors::<S>() {
            let time = sample_numbers(simd, at + drawing.lead);
            let mut turns = across::<S>(step, time * 0.5).mul_add(time, start_turns);
            if is_synced {
                let note = math::wrap(turns - 0.5);
                let previous = shifted_in::<S>(std::mem::replace(&mut before, note), note);
                let share = (-previous + 0.5) / (note - previous + 1.0).max(1e-9);
                let none = Wide::<S>::splat(simd, -1.0);
                phases.restarts.store(simd, at, (note - previous).simd_lt(-0.5).select(share.limit(0.0, 1.0), none));
                turns = (note + 0.5) * across::<S>(motion.sync_ratio, sample_numbers(simd, at));
            }
            if let Some(modulator) = drawing.modulator {
                turns += modulator.turns(simd, at, 1);
            }
            phases.turns.store(simd, at, turns);
        }
        // Unsynced, this is a phase that no restart can follow.
        ends.note = if is_synced { before[Wide::<S>::LEN - 1] } else { 0.0 };
        phases
    }

    #[inline(always)]
    pub fn draw<S: Simd>(
        &self,
        simd: S,
        gains: [Follower; 2],
        (motion, drawing): (&WaveMotion, &Drawing),
        ends: &mut WaveEnds,
        accumulator: &mut Accumulator,
    ) {
        for (piece, end) in PIECES.iter().zip(&mut ends.pieces) {
            let weight = motion.weights[piece.waveform.index()];
            if weight.is_always(0.0) {
                continue;
            }
            let gains = gains.map(|gain| gain.times(weight).times(Follower::at(piece.sign)));
            let offset_at = |duty: f32| piece.offset_turns - piece.duty_share * duty;
            let offset = Follower { from: offset_at(motion.duty.from), to: offset_at(motion.duty.to) };
            let mut before = Wide::<S>::splat(simd, *end);
            for at in vectors::<S>() {
                let samples = sample_numbers(simd, at);
                let offset = across::<S>(offset, samples);
                let now = math::wrap(self.turns.load(simd, at) + offset);
                let previous = shifted_in::<S>(std::mem::replace(&mut before, now), now);
                let gains = [across::<S>(gains[0], samples), across::<S>(gains[1], samples)];
                let gains = &gains[..drawing.sides];
                accumulator.add_wave(simd, at, piece.curve.value::<S>(now), gains);

                let is_restarted = self.is_synced && self.restarts.load(simd, at).simd_ge(0.0).any_true();
                if is_restarted || (piece.curve != Curve::Sine && (now - previous).abs().simd_gt(0.5).any_true()) {
                    let breaks = self.breaks(simd, at, piece.curve, [previous, now, offset], (motion, drawing));
                    for found in breaks.iter().take(if is_restarted { 3 } else { 1 }) {
                        accumulator.add_break(simd, at, found, gains);
                    }
                }
            }
            *end = before[Wide::<S>::LEN - 1];
        }
    }

    /// The wrap before any restart, the restart itself, and the wrap after it.
    #[inline(always)]
    fn breaks<S: Simd>(
        &self,
        simd: S,
        at: usize,
        curve: Curve,
        [previous, now, offset]: [Wide<S>; 3],
        (motion, drawing): (&WaveMotion, &Drawing),
    ) -> [Break<Wide<S>>; 3] {
        let (zero, one) = (Wide::<S>::splat(simd, 0.0), Wide::<S>::splat(simd, 1.0));
        let ratio = across::<S>(motion.sync_ratio, sample_numbers(simd, at));
        let speed = across::<S>(self.step, sample_numbers(simd, at)) * ratio;
        let mut travel = Travel { speed, bend: zero, modulation: zero, modulation_speed: zero };
        if let Some(modulator) = drawing.modulator {
            let (next, here) = (modulator.turns(simd, at, 0), modulator.turns(simd, at, 1));
            let (last, earlier) = (modulator.turns(simd, at, 2), modulator.turns(simd, at, 3));
            let bend = (next - here - last + earlier) * 0.25;
            travel = Travel { speed: speed + here - last, bend, modulation: here, modulation_speed: here - last };
        }
        if !self.is_synced {
            return [travel.wrap::<S>(curve, [previous, now], [zero, one]); 3];
        }
        let restarts = self.restarts.load(simd, at).simd_ge(0.0);
        let share = restarts.select(self.restarts.load(simd, at), one);
        let start = travel.modulation_speed.mul_add(share - 1.0, travel.modulation) + offset;
        let (left, begun) = (restarts.select(math::wrap(start + ratio), now), restarts.select(math::wrap(start), now));
        let corner = (curve.slope::<S>(begun) - curve.slope::<S>(left)) * travel.speed;
        let step = curve.value::<S>(begun) - curve.value::<S>(left);
        [
            travel.wrap::<S>(curve, [previous, left], [zero, share]),
            Break { share, step: Some(step), corner: (curve != Curve::Ramp).then_some(corner) },
            travel.wrap::<S>(curve, [begun, now], [share, one]),
        ]
    }
}

impl<V: Copy> Travel<V> {
    /// Where the phase wraps, in either direction, on its way between two shares of a sample. FM bends that way, so
    /// the moment is the root of a parabola.
    #[inline(always)]
    fn wrap<S: Simd>(&self, curve: Curve, [from, to]: [V; 2], [start, end]: [V; 2]) -> Break<V>
    where
        V: Float<S>,
    {
        let (zero, leap, length) = (V::splat(from.token(), 0.0), to - from, end - start);
        let direction = leap.abs().simd_gt(0.5).select((zero + 1.0).copysign(-leap), zero);
        let (distance, bend) = (from.mul_add(-direction, 0.5), self.bend * length * length * direction);
        let speed = (leap + direction) * direction - bend;
        let root = (bend * distance).mul_add(4.0, speed * speed).max(0.0).sqrt();
        let share = ((distance + distance) / (speed + root).max(1e-12)).min(1.0);
        Break {
            share: share.mul_add(length, start),
            step: (curve == Curve::Ramp).then_some(direction * -2.0),
            corner: (curve == Curve::Parabola).then_some(direction * self.speed * -8.0),
        }
    }
}
