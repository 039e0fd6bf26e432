//! Stereo or ping-pong echoes. The first echo is at full level whatever the feedback.

use super::echo_time::{EXTRA_S, EchoTime};
use super::slot::Effect;
use super::tone::{ECHO_WARMTH, ToneFilters};
use crate::dsp::prelude::*;
use crate::dsp::ring::{Ring, read_tap};
use crate::groups::DELAY_TONE;
use crate::params::timing::LONGEST_DELAY_S;

pub struct Delay {
    pub lines: [Ring; 2],
    time: EchoTime,
    tone: ToneFilters,
    feedback: Ramp,
    ping_pong: Ramp,
}

impl Delay {
    pub fn lines(rate_hz: f32) -> [Ring; 2] {
        [(); 2].map(|()| Ring::new(((LONGEST_DELAY_S as f32 + EXTRA_S) * rate_hz) as usize + 4 * CELL))
    }

    pub fn new(lines: [Ring; 2]) -> Delay {
        Delay {
            lines,
            time: EchoTime::default(),
            tone: ToneFilters::default(),
            feedback: Ramp::default(),
            ping_pong: Ramp::default(),
        }
    }
}

impl Effect for Delay {
    const SECTION: Section = Section::Delay;
    const IS_LIFTED: bool = true;

    fn layout(patch: &Patch) -> Option<usize> {
        patch.has_delay().then_some(0)
    }

    fn mix(controls: &Controls) -> f32 {
        controls[Param::DelayDryWet] / 100.0
    }

    fn configure(&mut self, controls: &Controls, _: usize, jump: bool) {
        self.time.configure(controls, jump);
        self.tone.configure(controls, DELAY_TONE, &ECHO_WARMTH, jump);
        self.feedback.set((controls[Param::DelayDecay] / 100.0).min(0.99), jump);
        self.ping_pong.set(controls[Param::DelayPingPong], jump);
    }

    fn clear(&mut self) {
        self.lines.iter_mut().for_each(Ring::clear);
        self.tone.clear();
    }

    fn keep_time(&mut self, is_awake: bool) {
        self.time.end_cell(&self.lines[0], is_awake);
    }

    fn end_cell(&mut self) {
        self.lines.iter_mut().for_each(Ring::end_cell);
    }

    fn memory_frames(&self) -> usize {
        self.time.frames.greatest() as usize + 2 * CELL
    }

    #[inline(always)]
    fn process<S: Simd>(&mut self, simd: S, span: Span, signal: &mut StereoFrames) {
        let mut echoes = [
            read_tap(simd, span, &self.lines[0], &self.time.frames),
            read_tap(simd, span, &self.lines[1], &self.time.frames),
        ];
        let mut looped = self.tone.filter(simd, span, &mut echoes);
        for at in span.chunks::<S>() {
            let (left, right) = (signal[0].load(simd, at), signal[1].load(simd, at));
            let (from_left, from_right) = (looped[0].load(simd, at), looped[1].load(simd, at));
            let (feedback, ping_pong) = (self.feedback.load(simd, at), self.ping_pong.load(simd, at));
            // In ping-pong the left line feeds the right as it is, so the feedback counts once for each pair.
            let first = from_left.toward(from_right, ping_pong).mul_add(feedback, left.toward(right, ping_pong * 0.5));
            let second = self.limit(simd, at, from_right.mul_add(feedback, right));
            looped[0].store(simd, at, self.limit(simd, at, first));
            looped[1].store(simd, at, second.toward(from_left, ping_pong));
        }
        self.lines[0].write(span, &looped[0]);
        self.lines[1].write(span, &looped[1]);
        self.tone.warm(simd, span, &mut echoes);
        *signal = echoes;
    }
}

impl Delay {
    #[inline(always)]
    fn limit<S: Simd>(&self, simd: S, at: usize, input: Wide<S>) -> Wide<S> {
        if self.tone.warmth.is_zero() {
            return input.clip(4.0);
        }
        input.clip(4.0).toward(math::tanh_within(input, 2.0), self.tone.warmth.load(simd, at))
    }
}
