//! Sine, triangle, saw and square, a cell at a time. The phase is an integer, so it never drifts.

use super::edges::{Edges, REACH_FRAMES, Train};
use crate::dsp::phasor::TURNS_PER_UNIT;
use crate::dsp::prelude::*;
use crate::menus::Waveform::{self, Saw, Sine, Square, Triangle};

/// A frequency, in the forms that rendering needs.
#[derive(Clone, Copy, Default)]
pub struct Speed {
    step: u32,
    turns_per_frame: f32,
}

impl Speed {
    #[inline(always)]
    pub fn new(turns_per_frame: f32) -> Speed {
        Speed { step: (turns_per_frame / TURNS_PER_UNIT) as i32 as u32, turns_per_frame }
    }
}

/// One oscillator's phase across a cell.
pub struct Phases {
    /// Between -0.5 and 0.5.
    turns: Frames,
    turns_per_frame: Frames,
    /// At the start of the span, and the most that it grows in a frame.
    first: u32,
    top_step: u32,
}

#[derive(Clone, Copy, Default)]
pub struct Oscillator {
    /// At the next frame to be rendered.
    phase: u32,
}

impl Oscillator {
    pub fn turns(self) -> f64 {
        f64::from(self.phase) * f64::from(TURNS_PER_UNIT)
    }

    #[inline(always)]
    pub fn steady<S: Simd>(&mut self, simd: S, span: Span, Speed { step, turns_per_frame }: Speed) -> Phases {
        let first = self.phase;
        self.phase = first.wrapping_add(step.wrapping_mul((span.end - span.start) as u32));
        let at_cell_start = first.wrapping_sub(step.wrapping_mul(span.start as u32));
        let mut phases = positions(simd, 0).to_int::<S::i32s>() * step.cast_signed() + at_cell_start.cast_signed();
        let mut turns = Frames::ZEROS;
        for at in Span::WHOLE.chunks::<S>() {
            turns.store(simd, at, phases.to_float::<Wide<S>>() * TURNS_PER_UNIT);
            phases += step.wrapping_mul(S::i32s::LEN as u32).cast_signed();
        }
        Phases { turns, turns_per_frame: Frames([turns_per_frame; CELL]), first, top_step: step }
    }

    /// For a pitch that changes from frame to frame, and never passes `top`.
    #[inline(always)]
    pub fn moving<S: Simd>(&mut self, simd: S, span: Span, turns_per_frame: &Frames, top: Speed) -> Phases {
        let mut cell =
            Phases { turns: Frames::ZEROS, turns_per_frame: *turns_per_frame, first: self.phase, top_step: top.step };
        for at in Span::WHOLE.chunks::<S>() {
            let steps = (turns_per_frame.load(simd, at) * TURNS_PER_UNIT.recip()).to_int::<S::i32s>();
            let steps = span.covers(simd, at).select(steps, S::i32s::splat(simd, 0));
            let mut sums = steps + steps.shift_elements_right::<1>(0);
            sums += sums.shift_elements_right::<2>(0);
            if S::i32s::LEN > 4 {
                sums += sums.shift_elements_right::<4>(0);
            }
            if S::i32s::LEN > 8 {
                sums += sums.shift_elements_right::<8>(0);
            }
            let phases = sums - steps + self.phase.cast_signed();
            self.phase = self.phase.wrapping_add_signed(sums[S::i32s::LEN - 1]);
            cell.turns.store(simd, at, phases.to_float::<Wide<S>>() * TURNS_PER_UNIT);
        }
        cell
    }
}

impl Phases {
    /// `cleanness` scales the band-limiting, from 0 for Space Dust's aliasing to 1.
    #[inline(always)]
    pub fn wave<S: Simd>(&self, simd: S, waveform: Waveform, edges: &Edges, cleanness: &Ramp) -> Frames {
        let (mut wave, one) = (Frames::ZEROS, Wide::<S>::splat(simd, 1.0));
        for at in Span::WHOLE.chunks::<S>() {
            let turns = self.turns.load(simd, at);
            let naive = match waveform {
                Sine => math::sine(turns),
                Triangle => turns.abs().mul_sub(4.0, 1.0),
                Saw => turns + turns,
                Square => turns.simd_gt(0.0).select(one, -one),
            };
            wave.store(simd, at, naive);
        }
        if waveform != Sine && !cleanness.is_zero() && self.may_meet_edge(waveform) {
            self.round_edges(simd, waveform, edges, cleanness, &mut wave);
        }
        wave
    }

    /// Most cells of a low note are far from any edge. This tells so before any vector is ready.
    #[inline(always)]
    fn may_meet_edge(&self, waveform: Waveform) -> bool {
        let margin_frames = REACH_FRAMES as u64 + 1;
        let (spacing, step) = (if waveform == Saw { 1 << 32 } else { 1 << 31 }, u64::from(self.top_step));
        let since_edge = (u64::from(self.first) + (1 << 31)).wrapping_sub(margin_frames * step) & (spacing - 1);
        since_edge + (CELL as u64 + 2 * margin_frames) * step >= spacing
    }

    #[inline(always)]
    fn round_edges<S: Simd>(&self, simd: S, waveform: Waveform, edges: &Edges, cleanness: &Ramp, wave: &mut Frames) {
        let (residual, spacing_turns, alternation, mirror) = match waveform {
            Triangle => (&edges.corner, 0.5, -1.0, 1.0),
            Saw => (&edges.step, 1.0, 1.0, -1.0),
            Square | Sine => (&edges.step, 0.5, -1.0, -1.0),
        };
        let is_dense = self.top_step as f32 * (2.0 * (REACH_FRAMES + 1.0) * TURNS_PER_UNIT) > spacing_turns;
        let [mut period_frames, mut nearest, mut sums] = [Frames::ZEROS; 3];
        for at in Span::WHOLE.chunks::<S>() {
            period_frames.store(simd, at, self.turns_per_frame.load(simd, at).recip());
            let from_start = self.turns.load(simd, at).abs();
            let turns = if waveform == Saw { -from_start + 0.5 } else { from_start.min(-from_start + 0.5) };
            nearest.store(simd, at, turns * period_frames.load(simd, at));
            sums.store(simd, at, residual.at(simd, nearest.load(simd, at)));
        }
        if is_dense {
            for at in Span::WHOLE.chunks::<S>() {
                let train = Train { spacing_frames: period_frames.load(simd, at) * spacing_turns, alternation, mirror };
                sums.store(simd, at, sums.load(simd, at) + residual.beyond(simd, nearest.load(simd, at), train));
            }
        }
        for at in Span::WHOLE.chunks::<S>() {
            let (naive, cleanness) = (wave.load(simd, at), cleanness.load(simd, at));
            let size =
                if waveform == Triangle { cleanness * 8.0 / period_frames.load(simd, at) } else { cleanness * 2.0 };
            // Every correction pulls the wave towards zero.
            wave.store(simd, at, sums.load(simd, at).mul_add(size.copysign(-naive), naive));
        }
    }
}
