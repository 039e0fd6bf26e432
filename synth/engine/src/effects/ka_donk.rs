//! Holds the voices back, so that the drum hit comes first.

use super::slot::Effect;
use crate::dsp::crossfade::Crossfaded;
use crate::dsp::prelude::*;
use crate::dsp::ring::{Ring, read_tap};

pub struct KaDonk {
    pub lines: [Ring; 2],
    delay_frames: Crossfaded,
}

impl KaDonk {
    pub fn lines(rate_hz: f32) -> [Ring; 2] {
        [(); 2].map(|()| Ring::new((Param::TransientKaDonk.range().1 * rate_hz) as usize + 2))
    }

    pub fn new(lines: [Ring; 2]) -> KaDonk {
        KaDonk { lines, delay_frames: Crossfaded::default() }
    }
}

impl Effect for KaDonk {
    const SECTION: Section = Section::Transient;
    const HAS_ECHOES: bool = true;

    fn layout(patch: &Patch) -> Option<usize> {
        (patch.is_on(Param::TransientEnabled) && patch[Param::TransientKaDonk] > 0.0).then_some(0)
    }

    fn configure(&mut self, controls: &Controls, _: usize, jump: bool) {
        self.delay_frames.aim(controls.patch[Param::TransientKaDonk] * controls.rate_hz, controls, jump);
    }

    fn clear(&mut self) {
        self.lines.iter_mut().for_each(Ring::clear);
    }

    fn keep_time(&mut self, _: bool) {
        self.delay_frames.end_cell();
    }

    fn end_cell(&mut self) {
        self.lines.iter_mut().for_each(Ring::end_cell);
    }

    fn memory_frames(&self) -> usize {
        self.delay_frames.greatest() as usize + 2 * CELL
    }

    #[inline(always)]
    fn process<S: Simd>(&mut self, simd: S, span: Span, signal: &mut StereoFrames) {
        for (line, side) in self.lines.iter_mut().zip(signal) {
            line.write(span, side);
            *side = read_tap(simd, span, line, &self.delay_frames);
        }
    }
}
