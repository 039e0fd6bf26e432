//! Either reverb, followed by the tone controls.

use super::plate::Plate;
use super::room::Room;
use super::slot::Effect;
use super::tone::{ToneFilters, Warmth};
use crate::dsp::prelude::*;
use crate::dsp::ring::Ring;
use crate::groups::REVERB_TONE;
use crate::menus::ReverbType;
use crate::params::timing::reverb_feedback;

const WARMTH: Warmth = Warmth { base: 1.6, per_q: 0.25, input_limit: 2.0 };
const SIDE_GAINS: [f32; 2] = [1.03, 0.97];
/// Longer than any path through either reverb without an output.
const MEMORY_S: f32 = 0.4;

/// A delay line of a fixed length.
#[derive(Default)]
pub struct Line {
    pub ring: Ring,
    pub frames: usize,
}

impl Line {
    /// `extra_frames` can be read beyond the length.
    pub fn new(frames: f32, extra_frames: usize) -> Line {
        let frames = (frames as usize).max(CELL);
        Line { ring: Ring::new(frames + extra_frames), frames }
    }

    #[inline(always)]
    pub fn output(&self) -> &[f32] {
        self.ring.read(self.frames)
    }
}

pub struct Reverb {
    pub room: Room,
    pub plate: Plate,
    is_plate: bool,
    feedback: Ramp,
    tone: ToneFilters,
    memory_frames: usize,
}

impl Reverb {
    pub fn new(room: Room, plate: Plate) -> Reverb {
        Reverb {
            room,
            plate,
            is_plate: false,
            feedback: Ramp::default(),
            tone: ToneFilters::default(),
            memory_frames: 0,
        }
    }
}

impl Effect for Reverb {
    const SECTION: Section = Section::Reverb;
    const IS_LIFTED: bool = true;

    fn layout(patch: &Patch) -> Option<usize> {
        patch.has_reverb().then(|| patch.reverb_type().index())
    }

    fn mix(controls: &Controls) -> f32 {
        controls[Param::ReverbWetMix]
    }

    fn configure(&mut self, controls: &Controls, layout: usize, jump: bool) {
        let kind = ReverbType::ALL[layout];
        self.is_plate = kind == ReverbType::VoidVerb;
        // Nearly all of the feedback's range lies in the first 0.8 of the knob's 640, so it is eased by itself.
        let (now, wanted) = (self.feedback[CELL - 1], reverb_feedback(kind, controls.patch[Param::ReverbDecayTime]));
        self.feedback.set(controls.ease(Param::ReverbDecayTime, now, wanted, jump), jump);
        self.tone.configure(controls, REVERB_TONE, &WARMTH, jump);
        self.memory_frames = (MEMORY_S * controls.rate_hz) as usize;
    }

    fn clear(&mut self) {
        self.room.clear();
        self.plate.clear();
        self.tone.clear();
    }

    fn end_cell(&mut self) {
        if self.is_plate {
            self.plate.rings().for_each(Ring::end_cell);
        } else {
            self.room.rings().for_each(Ring::end_cell);
        }
    }

    fn memory_frames(&self) -> usize {
        self.memory_frames
    }

    #[inline(always)]
    fn process<S: Simd>(&mut self, simd: S, span: Span, signal: &mut StereoFrames) {
        let mut sum = Frames::ZEROS;
        for at in span.chunks::<S>() {
            sum.store(simd, at, signal[0].load(simd, at) + signal[1].load(simd, at));
        }
        if self.is_plate {
            self.plate.process(simd, span, &self.feedback, sum, signal);
        } else {
            self.room.process(simd, span, &self.feedback, &sum, signal);
        }
        self.tone.filter(simd, span, signal);
        self.tone.warm(simd, span, signal);
        for (side, gain) in signal.iter_mut().zip(SIDE_GAINS) {
            for at in span.chunks::<S>() {
                side.store(simd, at, side.load(simd, at) * gain);
            }
        }
    }
}
