//! A delay line that is read and written a cell at a time, and cleared in constant time.

use super::crossfade::Crossfaded;
use super::grid::load;
use super::prelude::*;
use super::processor::prefetch;

/// The frames that one read returns: a cell, and as many again for interpolation and short filters.
const WINDOW: usize = 2 * CELL;
const FLOATS_PER_PAGE: usize = 1024;

#[derive(Default)]
pub struct Ring {
    /// `length` frames, then a copy of the first `WINDOW`, so that no read has to wrap.
    data: Box<[f32]>,
    /// Where they start, so that a cell is written to whole cache lines.
    origin: usize,
    length: usize,
    /// Where the present cell starts.
    head: usize,
    /// Until the head has been round once, what lies before the start is stale and reads as silence.
    has_wrapped: bool,
}

impl Ring {
    pub fn new(longest_delay_frames: usize) -> Ring {
        let length = (longest_delay_frames + 2 * WINDOW).next_multiple_of(CELL);
        let data: Box<[f32]> = vec![0.0; length + WINDOW + CELL].into();
        let origin = data.as_ptr().align_offset(align_of::<Frames>()) % CELL;
        Ring { data, origin, length, head: 0, has_wrapped: false }
    }

    pub fn clear(&mut self) {
        self.data[self.origin + self.length - WINDOW..].fill(0.0);
        self.data[..self.origin + CELL].fill(0.0);
        (self.head, self.has_wrapped) = (0, false);
    }

    pub fn touch_pages(&mut self) {
        touch_pages(&mut self.data);
    }

    /// Element i is what was written `delay_frames` before frame i of this cell. Feedback needs a delay of a cell.
    #[inline(always)]
    pub fn read(&self, delay_frames: usize) -> &[f32; WINDOW] {
        const SILENCE: &[f32; WINDOW] = &[0.0; WINDOW];
        let start = match self.head.checked_sub(delay_frames) {
            Some(start) => start,
            None if self.has_wrapped || delay_frames - self.head <= WINDOW => self.head + self.length - delay_frames,
            None => return SILENCE,
        };
        prefetch(&self.data, self.origin + start + WINDOW + CELL);
        self.data.get(self.origin + start..).and_then(<[f32]>::first_chunk).unwrap_or(SILENCE)
    }

    /// Reads at a delay that changes from frame to frame, by under a third of a frame each. It must be at least two
    /// frames, and this span must have been written.
    #[inline(always)]
    pub fn read_moving<S: Simd>(&self, simd: S, span: Span, delay_frames: &Frames) -> Frames {
        let longest = delay_frames[span.start] as i32 as usize + CELL / 2;
        let (window, mut taps) = (self.read(longest), [Frames::ZEROS; 4]);
        for frame in span.frames() {
            let newest = (frame + longest + 1).saturating_sub(delay_frames[frame] as i32 as usize).clamp(3, WINDOW - 1);
            for (age, tap) in taps.iter_mut().enumerate() {
                tap[frame] = window[newest - age];
            }
        }
        let mut output = Frames::ZEROS;
        for at in span.chunks::<S>() {
            let delay = delay_frames.load(simd, at);
            let points =
                [taps[0].load(simd, at), taps[1].load(simd, at), taps[2].load(simd, at), taps[3].load(simd, at)];
            output.store(simd, at, math::cubic(points, delay - delay.to_int::<S::i32s>().to_float::<Wide<S>>()));
        }
        output
    }

    #[inline(always)]
    pub fn write(&mut self, span: Span, frames: &Frames) {
        let start = self.origin + self.head;
        prefetch(&self.data, start + WINDOW);
        span.copy(frames, &mut self.data[start..]);
        if self.head < WINDOW {
            span.copy(frames, &mut self.data[start + self.length..]);
        }
    }

    #[inline(always)]
    pub fn end_cell(&mut self) {
        self.head += CELL;
        if self.head == self.length {
            (self.head, self.has_wrapped) = (0, true);
        }
    }
}

/// Makes the system hand over the zeroed memory now, and not page by page on the audio thread.
pub fn touch_pages(data: &mut [f32]) {
    data.iter_mut().step_by(FLOATS_PER_PAGE).for_each(|value| *value = std::hint::black_box(0.0));
}

/// Reads a ring at a fractional delay.
#[inline(always)]
pub fn read_tap<S: Simd>(simd: S, span: Span, ring: &Ring, delay_frames: &Crossfaded) -> Frames {
    let mut output = read_between(simd, span, ring, delay_frames.value);
    if let Some((previous_frames, share)) = delay_frames.fading() {
        let previous = read_between(simd, span, ring, previous_frames);
        for at in span.chunks::<S>() {
            output.store(simd, at, output.load(simd, at).toward(previous.load(simd, at), share.load(simd, at)));
        }
    }
    output
}

/// Linear interpolation. In a feedback loop it is a mild low-pass on each trip, which is part of the sound.
#[inline(always)]
fn read_between<S: Simd>(simd: S, span: Span, ring: &Ring, delay_frames: f32) -> Frames {
    let whole = delay_frames as i32;
    let window = ring.read(whole as usize + 1);
    let mut output = Frames::ZEROS;
    for at in span.chunks::<S>() {
        output.store(simd, at, load(simd, window, at + 1).toward(load(simd, window, at), delay_frames - whole as f32));
    }
    output
}
