//! A short swept delay with feedback through a tanh that is always there. A deep sweep asks for a negative delay and
//! rests at the shortest one for part of each cycle, which presets rely on.

use super::slot::Effect;
use crate::dsp::phasor::Phasor;
use crate::dsp::prelude::*;
use crate::dsp::svf::both_sides;

const CENTRE_S: f32 = 0.003;
const SWEEP_S: f32 = 0.0145;
const INPUT_LIMIT: f32 = 2.0;

#[derive(Default)]
pub struct Flanger {
    /// Both sides' lines, one after the other, each a power of two long.
    pub lines: Box<[f32]>,
    head: usize,
    lfo: Phasor,
    right_offset_turns: Ramp,
    sweep_frames: Ramp,
    centre_frames: f32,
    shortest_frames: f32,
    feedback: Ramp,
}

/// Where each frame of one side reads.
#[derive(Default)]
struct Reads {
    whole_frames: [i32; CELL],
    fractions: Frames,
}

impl Reads {
    #[inline(always)]
    fn get(&self, line: &[f32], head: usize, frame: usize) -> f32 {
        let place = (head + frame).wrapping_sub(self.whole_frames[frame] as usize);
        let mask = line.len() - 1;
        let (newer, older) = (line[place & mask], line[place.wrapping_sub(1) & mask]);
        newer + (older - newer) * self.fractions[frame]
    }
}

impl Flanger {
    pub fn lines(rate_hz: f32) -> Box<[f32]> {
        vec![0.0; 2 * (((CENTRE_S + SWEEP_S) * rate_hz) as usize + 2 * CELL).next_power_of_two()].into()
    }

    pub fn new(mut lines: Box<[f32]>) -> Flanger {
        lines.fill(0.0);
        Flanger { lines, ..Flanger::default() }
    }
}

impl Effect for Flanger {
    const SECTION: Section = Section::Flanger;
    const IS_LIFTED: bool = true;

    fn layout(patch: &Patch) -> Option<usize> {
        patch.is_on(Param::FlangerEnabled).then_some(0)
    }

    fn mix(controls: &Controls) -> f32 {
        controls[Param::FlangerMix]
    }

    fn configure(&mut self, controls: &Controls, _: usize, jump: bool) {
        let rate_hz = controls.rate_hz;
        self.lfo.set_speed(f64::from(controls.patch[Param::FlangerRate]) / f64::from(rate_hz));
        self.right_offset_turns.set(controls[Param::FlangerWidth] / 2.0, jump);
        self.sweep_frames.set(SWEEP_S * rate_hz * controls[Param::FlangerDepth], jump);
        self.centre_frames = CENTRE_S * rate_hz;
        self.shortest_frames = (rate_hz / REFERENCE_RATE_HZ).max(1.0);
        self.feedback.set(controls[Param::FlangerFeedback].clamp(-0.99, 0.99), jump);
    }

    fn clear(&mut self) {
        self.lines.fill(0.0);
    }

    fn keep_time(&mut self, _: bool) {
        self.lfo.end_cell();
    }

    fn end_cell(&mut self) {
        self.head = (self.head + CELL) & (self.lines.len() / 2 - 1);
    }

    fn memory_frames(&self) -> usize {
        self.lines.len() / 2
    }

    #[inline(always)]
    fn process<S: Simd>(&mut self, simd: S, span: Span, signal: &mut StereoFrames) {
        let mut reads = [Reads::default(), Reads::default()];
        let mut shortest = Wide::<S>::splat(simd, f32::MAX);
        for at in span.chunks::<S>() {
            let left_turns = self.lfo.turns(simd, at);
            let right_turns = math::wrap(left_turns + self.right_offset_turns.load(simd, at));
            for (reads, turns) in reads.iter_mut().zip([left_turns, right_turns]) {
                let delay = math::sine(turns).mul_add(self.sweep_frames.load(simd, at), self.centre_frames);
                let delay = delay.max(self.shortest_frames);
                let whole = delay.to_int::<S::i32s>();
                whole.store_slice(&mut reads.whole_frames[at..at + S::i32s::LEN]);
                reads.fractions.store(simd, at, delay - whole.to_float::<Wide<S>>());
                shortest = shortest.min(delay);
            }
        }

        let (head, length) = (self.head, self.lines.len() / 2);
        let (left, right) = self.lines.split_at_mut(length);
        if length < CELL {
            return;
        }
        if !self.feedback.is_zero() && shortest.reduce_min() < CELL as f32 {
            for frame in span.frames() {
                let wet = [reads[0].get(left, head, frame), reads[1].get(right, head, frame)];
                let fed_back: f32x4<S> = [wet[0], wet[1], wet[0], wet[1]].simd_into(simd);
                let input = fed_back.mul_add(self.feedback[frame], both_sides(simd, signal, frame));
                [left[head + frame], right[head + frame], _, _] = *math::tanh_within(input, INPUT_LIMIT);
                [signal[0][frame], signal[1][frame]] = wet;
            }
            return;
        }
        // No frame of this cell feeds another, so the same arithmetic can run on whole vectors.
        for ((line, reads), side) in [left, right].into_iter().zip(&reads).zip(signal) {
            let mut wet = Frames::ZEROS;
            if !self.feedback.is_zero() {
                span.frames().for_each(|frame| wet[frame] = reads.get(line, head, frame));
            }
            for at in span.chunks::<S>() {
                let input = wet.load(simd, at).mul_add(self.feedback.load(simd, at), side.load(simd, at));
                math::tanh_within(input, INPUT_LIMIT).store_slice(&mut side[at..at + Wide::<S>::LEN]);
            }
            span.copy(side, &mut line[head..]);
            if self.feedback.is_zero() {
                span.frames().for_each(|frame| wet[frame] = reads.get(line, head, frame));
            }
            *side = wet;
        }
    }
}
