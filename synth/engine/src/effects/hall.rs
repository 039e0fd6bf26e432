//! A hall: all-pass diffusers into a feedback delay network of sixteen lines (Jot and Chaigne, "Digital Delay Networks
//! for Designing Artificial Reverberators").
//!
//! Each line loses exactly what its length asks for at 1 kHz, and more above. The lines are mixed by a Hadamard matrix,
//! which keeps energy, and their lengths drift, so that no mode stands still long enough to ring out of the tail.

use std::f32::consts::{FRAC_1_SQRT_2, PI};

use super::reverb::Line;
use super::slot::Effect;
use crate::dsp::crossfade::Crossfaded;
use crate::dsp::grid::load;
use crate::dsp::prelude::*;
use crate::dsp::ring::{Ring, read_tap};
use crate::dsp::svf::{Quad, both_sides};
use crate::dsp::transpose::{gather, scatter};

const LINES: usize = 16;
/// At the largest size. They are unevenly spaced, so that their echoes seldom coincide.
const LINES_S: [f32; LINES] = [
    0.0293, 0.0971, 0.0433, 0.1361, 0.0599, 0.0347, 0.1093, 0.0733, 0.0389, 0.1217, 0.0541, 0.0811, 0.1511, 0.0487,
    0.0887, 0.0661,
];
const SMALLEST_SCALE: f32 = 0.35;
const DIFFUSERS_S: [[f32; 4]; 2] = [[0.00413, 0.00307, 0.01123, 0.00791], [0.00449, 0.00331, 0.01051, 0.00859]];
const MOST_DIFFUSION: f32 = 0.68;
/// How far each line's length drifts either way, and the slowest drift. The others are up to twice as fast.
const DRIFT_S: f32 = 0.000_22;
const DRIFT_HZ: f32 = 0.37;
const LONGEST_PRE_DELAY_S: f32 = 0.25;
/// The decay time holds at the first, and the damping is set at the second.
const DECAY_AT_HZ: f32 = 1_000.0;
const DAMPING_AT_HZ: f32 = 6_000.0;
/// How many times sooner the highs die at full damping.
const MOST_DAMPING: f32 = 12.0;

/// A value for each line.
type EachLine = [f32; LINES];

#[derive(Default)]
pub struct HallMemory {
    pre_delay: [Ring; 2],
    diffusers: [[Line; 4]; 2],
    lines: [Ring; LINES],
}

impl HallMemory {
    pub fn new(rate_hz: f32) -> HallMemory {
        HallMemory {
            pre_delay: [(); 2].map(|()| Ring::new((LONGEST_PRE_DELAY_S * rate_hz) as usize + 2)),
            diffusers: DIFFUSERS_S.map(|side| side.map(|length_s| Line::new(length_s * rate_hz, 0))),
            lines: LINES_S.map(|length_s| Ring::new(((length_s + DRIFT_S) * rate_hz) as usize + 4)),
        }
    }

    pub fn rings(&mut self) -> impl Iterator<Item = &mut Ring> {
        let diffusers = self.diffusers.as_flattened_mut().iter_mut().map(|line| &mut line.ring);
        self.pre_delay.iter_mut().chain(diffusers).chain(&mut self.lines)
    }
}

#[derive(Default)]
pub struct Hall {
    pub memory: HallMemory,
    rate_hz: f32,
    pre_delay_frames: Crossfaded,
    low_cut: Quad,
    diffusion: Ramp,
    input_gain: Ramp,
    /// The lines' lengths, as a share of the largest.
    scale: Crossfaded,
    /// The decay time, damping and scale that the losses were worked out for.
    losses_for: [f32; 3],
    /// Each line's one-pole low-pass, at the start of the cell and at its end: its pole and its input gain.
    poles: [EachLine; 2],
    gains: [EachLine; 2],
    low_passed: EachLine,
    /// In turns, and as frames at the start of the cell and at its end.
    drift_turns: EachLine,
    drift_frames: [EachLine; 2],
}

impl Hall {
    pub fn new(memory: HallMemory) -> Hall {
        Hall { memory, ..Hall::default() }
    }

    fn set_losses(&mut self, decay_s: f32, damping: f32, scale: f32) {
        let sine_squared = |hz: f32| (PI * (hz / self.rate_hz).min(0.5)).sin().powi(2);
        let (middle, high) = (sine_squared(DECAY_AT_HZ), sine_squared(DAMPING_AT_HZ));
        for (line, length_s) in LINES_S.into_iter().enumerate() {
            let loss_db = 60.0 * length_s * scale / decay_s;
            // A one-pole's power is 1 / (1 + c·sin²(π·hz/rate)). It may take a sixth of the loss at 1 kHz at most, as
            // the lows ring that much longer.
            let for_highs = (gain_from_db(2.0 * (loss_db * (MOST_DAMPING.powf(damping) - 1.0)).min(60.0)) - 1.0) / high;
            let c = for_highs.min((gain_from_db(loss_db / 3.0) - 1.0) / middle);
            let pole = ((1.0 + c).sqrt() - 1.0) / ((1.0 + c).sqrt() + 1.0);
            self.poles[1][line] = pole;
            self.gains[1][line] = (1.0 - pole) * gain_from_db(-loss_db) * (1.0 + c * middle).sqrt();
        }
    }
}

impl Effect for Hall {
    const SECTION: Section = Section::Hall;
    const HAS_ECHOES: bool = true;
    const WAITS_FOR_MIX: bool = true;

    fn layout(patch: &Patch) -> Option<usize> {
        patch.is_on(Param::HallEnabled).then_some(0)
    }

    fn mix(controls: &Controls) -> f32 {
        controls[Param::HallMix]
    }

    fn configure(&mut self, controls: &Controls, _: usize, jump: bool) {
        self.rate_hz = controls.rate_hz;
        let scale_of = |size: f32| SMALLEST_SCALE + (1.0 - SMALLEST_SCALE) * size;
        let (decay_s, scale) = (controls[Param::HallDecay], scale_of(controls[Param::HallSize]));
        self.scale.aim(scale_of(controls.patch[Param::HallSize]), controls, jump);
        self.pre_delay_frames.aim(
            (controls.patch[Param::HallPreDelay] * self.rate_hz / 1000.0).round(),
            controls,
            jump,
        );
        self.low_cut.tune(controls[Param::HallLowCut], [FRAC_1_SQRT_2; 4], self.rate_hz, jump);
        // The diffusers ring too, and must die away well before the lines do.
        self.diffusion.set(gain_from_db(-150.0 * DIFFUSERS_S[0][2] / decay_s).min(MOST_DIFFUSION), jump);
        // A line that keeps the share p of its power on each trip gives p / (1 - p) of what it is fed, all told.
        let kept = LINES_S.iter().map(|length_s| gain_from_db(-120.0 * length_s * scale / decay_s)).sum::<f32>()
            / LINES as f32;
        self.input_gain.set(((1.0 - kept) / kept).sqrt(), jump);
        let wanted = [decay_s, controls[Param::HallDamping], scale];
        if std::mem::replace(&mut self.losses_for, wanted) != wanted {
            self.set_losses(wanted[0], wanted[1], wanted[2]);
        }
        if jump {
            (self.poles[0], self.gains[0]) = (self.poles[1], self.gains[1]);
        }
    }

    fn clear(&mut self) {
        self.memory.rings().for_each(Ring::clear);
        self.low_cut.clear();
        (self.low_passed, self.drift_turns, self.drift_frames) = Default::default();
    }

    fn keep_time(&mut self, _: bool) {
        self.pre_delay_frames.end_cell();
        self.scale.end_cell();
        (self.poles[0], self.gains[0]) = (self.poles[1], self.gains[1]);
    }

    fn end_cell(&mut self) {
        self.memory.rings().for_each(Ring::end_cell);
        self.drift_frames[0] = self.drift_frames[1];
        for (line, turns) in self.drift_turns.iter_mut().enumerate() {
            *turns += DRIFT_HZ * (1.0 + line as f32 / LINES as f32) * CELL as f32 / self.rate_hz;
            *turns -= f32::from(*turns > 0.5);
            // Two parabolas are as smooth as this needs.
            let swing = *turns * (8.0 - 16.0 * turns.abs()) * if line % 2 == 0 { 1.0 } else { -1.0 };
            self.drift_frames[1][line] = swing * DRIFT_S * self.rate_hz;
        }
    }

    fn memory_frames(&self) -> usize {
        self.pre_delay_frames.greatest() as usize + (0.2 * self.rate_hz) as usize
    }

    #[inline(always)]
    fn process<S: Simd>(&mut self, simd: S, span: Span, signal: &mut StereoFrames) {
        self.diffuse(simd, span, signal);
        let mut echoes = [Frames::ZEROS; LINES];
        self.read_lines(simd, span, self.scale.value, None, &mut echoes);
        if let Some((previous, share)) = self.scale.fading() {
            self.read_lines(simd, span, previous, Some(share), &mut echoes);
        }
        for at in span.chunks::<S>() {
            let mut mixed = [Wide::<S>::splat(simd, 0.0); LINES];
            for (vector, echo) in mixed.iter_mut().zip(&echoes) {
                *vector = echo.load(simd, at) * 0.25;
            }
            for stride in [1, 2, 4, 8] {
                for line in (0..LINES).filter(|line| line & stride == 0) {
                    (mixed[line], mixed[line + stride]) =
                        (mixed[line] + mixed[line + stride], mixed[line] - mixed[line + stride]);
                }
            }
            // Each side feeds half of the lines, and hears all of them by another row of the matrix.
            for (line, echo) in echoes.iter_mut().enumerate() {
                let input = signal[line / 2 % 2].load(simd, at) * self.input_gain.load(simd, at);
                echo.store(simd, at, mixed[(line * 7 + 3) % LINES] + input);
            }
            signal[0].store(simd, at, mixed[5]);
            signal[1].store(simd, at, mixed[11]);
        }
        // The loss comes before a line, so that a longer decay time never finds louder audio stored there.
        self.absorb(simd, span, &mut echoes);
        self.memory.lines.iter_mut().zip(&echoes).for_each(|(ring, echo)| ring.write(span, echo));
    }
}

impl Hall {
    #[inline(always)]
    fn diffuse<S: Simd>(&mut self, simd: S, span: Span, signal: &mut StereoFrames) {
        let mut filter = self.low_cut.load(simd);
        for frame in span.frames() {
            [signal[0][frame], signal[1][frame], _, _] = *filter.high_pass(frame, both_sides(simd, signal, frame));
        }
        self.low_cut.keep(filter);
        for ((side, ring), diffusers) in
            signal.iter_mut().zip(&mut self.memory.pre_delay).zip(&mut self.memory.diffusers)
        {
            ring.write(span, side);
            *side = read_tap(simd, span, ring, &self.pre_delay_frames);
            for diffuser in diffusers {
                let (past, mut stored) = (diffuser.output(), Frames::ZEROS);
                for at in span.chunks::<S>() {
                    let (delayed, gain) = (load(simd, past, at), self.diffusion.load(simd, at));
                    stored.store(simd, at, delayed.mul_add(gain, side.load(simd, at)));
                    side.store(simd, at, stored.load(simd, at).mul_add(-gain, delayed));
                }
                diffuser.ring.write(span, &stored);
            }
        }
    }

    /// With a share, it is faded against what `echoes` holds.
    #[inline(always)]
    fn read_lines<S: Simd>(&self, simd: S, span: Span, scale: f32, share: Option<&Ramp>, echoes: &mut [Frames; LINES]) {
        for (line, echo) in echoes.iter_mut().enumerate() {
            let (from, to) = (self.drift_frames[0][line], self.drift_frames[1][line]);
            // The drift moves a few hundredths of a frame in a cell, so one set of taps serves all of it.
            let (length, whole) =
                ((LINES_S[line] * scale * self.rate_hz) as i32, (0.5 * (from + to) + 1024.0) as i32 - 1024);
            let window = self.memory.lines[line].read((length + whole + 2) as usize);
            for at in span.chunks::<S>() {
                let fraction = positions(simd, at).mul_add((to - from) / CELL as f32, from - whole as f32);
                let taps = [
                    load(simd, window, at + 3),
                    load(simd, window, at + 2),
                    load(simd, window, at + 1),
                    load(simd, window, at),
                ];
                let value = math::cubic(taps, fraction);
                echo.store(
                    simd,
                    at,
                    match share {
                        Some(share) => echo.load(simd, at).toward(value, share.load(simd, at)),
                        None => value,
                    },
                );
            }
        }
    }

    /// The lines' low-passes, with a line in each lane.
    #[inline(always)]
    fn absorb<S: Simd>(&mut self, simd: S, span: Span, echoes: &mut [Frames; LINES]) {
        for first in (0..LINES).step_by(Wide::<S>::LEN) {
            let mut columns = [Wide::<S>::splat(simd, 0.0); CELL];
            gather(simd, span, &mut columns, |line| &echoes[first + line]);
            let poles = [load(simd, &self.poles[0], first), load(simd, &self.poles[1], first)];
            let gains = [load(simd, &self.gains[0], first), load(simd, &self.gains[1], first)];
            let mut low_passed = load(simd, &self.low_passed, first);
            for frame in span.frames() {
                let share = frame as i32 as f32 / CELL as f32;
                low_passed = low_passed
                    .mul_add(poles[0].toward(poles[1], share), columns[frame] * gains[0].toward(gains[1], share));
                columns[frame] = low_passed;
            }
            low_passed.write(&mut self.low_passed, first);
            scatter(span, &columns, |line, at, row: Wide<S>| echoes[first + line].store(simd, at, row));
        }
    }
}
