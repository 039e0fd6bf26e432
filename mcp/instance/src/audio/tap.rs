//! The last few seconds of output, for meters and scopes.
//!
//! The writer overwrites a ring of atomics and readers copy from it when they want to. So there is no metering thread,
//! any number can look, and nothing is worked out while nobody does.

use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::time::{Duration, Instant};

use super::link::AtomicInstant;

/// Short-term loudness needs three seconds. The rest is room for the writer while a reader copies.
const HISTORY_S: f32 = 3.25;
/// A writer that has been away for longer than any block was put to sleep, which reads as silence.
const ASLEEP_AFTER: Duration = Duration::from_millis(500);
/// Silence is entered this many frames at a time. As zeros, a long one would cost its first note a megabyte of writes.
const PAGE_FRAMES: usize = 256;

struct TapRing {
    /// Left in the low half and right in the high, so that a frame is never torn.
    frames: Box<[AtomicU64]>,
    /// For each page: it stands for silence, whatever its frames hold.
    blank: Box<[AtomicBool]>,
    rate_hz: f32,
    /// Frames written in all.
    written: AtomicU64,
    /// Silent frames since the last one written. They are only counted, so silence costs nothing.
    silence: AtomicUsize,
    wrote: AtomicInstant,
}

/// Reads the latest output. Clones read the same.
#[derive(Clone)]
pub struct Tap(Arc<TapRing>);

/// Feeds a [`Tap`] from the audio thread, without waiting.
pub struct TapWriter {
    ring: Arc<TapRing>,
    next: usize,
}

impl Tap {
    pub fn new(rate_hz: f32) -> (TapWriter, Tap) {
        let pages = ((rate_hz * HISTORY_S) as usize / PAGE_FRAMES).max(1);
        let ring = Arc::new(TapRing {
            frames: (0..pages * PAGE_FRAMES).map(|_| AtomicU64::new(0)).collect(),
            blank: (0..pages).map(|_| AtomicBool::new(false)).collect(),
            rate_hz,
            written: AtomicU64::new(0),
            silence: AtomicUsize::new(usize::MAX),
            wrote: AtomicInstant::never(),
        });
        (TapWriter { ring: ring.clone(), next: 0 }, Tap(ring))
    }

    pub fn rate_hz(&self) -> f32 {
        self.0.rate_hz
    }

    /// Grows with every frame of sound, and stands still in silence.
    pub fn position(&self) -> u64 {
        self.0.written.load(Acquire)
    }

    /// Whether the last `frames` frames were all silent.
    pub fn is_silent(&self, frames: usize) -> bool {
        self.0.silent_frames(Instant::now()) >= frames.min(self.0.frames.len())
    }

    /// Fills both slices with the latest frames, oldest first. It reaches three seconds back, and gives zeros beyond.
    pub fn latest(&self, left: &mut [f32], right: &mut [f32]) {
        let ring = &self.0;
        let silence = ring.silent_frames(Instant::now());
        let next = (self.position() % ring.frames.len() as u64) as usize;
        let history = (next..ring.frames.len()).chain(0..next).rev().map(|at| ring.frame(at));
        let newest_first = std::iter::repeat_n(0, silence).chain(history).take(ring.frames.len());
        let outputs = left.iter_mut().rev().zip(right.iter_mut().rev());
        for ((left, right), frame) in outputs.zip(newest_first.chain(std::iter::repeat(0))) {
            (*left, *right) = (f32::from_bits(frame as u32), f32::from_bits((frame >> 32) as u32));
        }
    }
}

impl TapRing {
    fn frame(&self, at: usize) -> u64 {
        if self.blank[at / PAGE_FRAMES].load(Acquire) { 0 } else { self.frames[at].load(Relaxed) }
    }

    fn silent_frames(&self, now: Instant) -> usize {
        let asleep = self.wrote.age(now).filter(|age| *age > ASLEEP_AFTER).unwrap_or_default();
        let slept = (asleep.as_secs_f32() * self.rate_hz) as usize;
        self.silence.load(Acquire).saturating_add(slept).min(self.frames.len())
    }
}

impl TapWriter {
    pub fn write(&mut self, left: &[f32], right: &[f32]) {
        self.write_at(Instant::now(), left, right);
    }

    /// As writing that many zeros, at no cost.
    pub fn write_silence(&mut self, frames: usize) {
        self.write_silence_at(Instant::now(), frames);
    }

    pub(super) fn write_at(&mut self, now: Instant, left: &[f32], right: &[f32]) {
        let silence = if self.ring.written.load(Relaxed) == 0 { 0 } else { self.ring.silent_frames(now) };
        self.append_silence(silence);
        let frames = left.len().min(right.len());
        self.append(frames, |at| u64::from(left[at].to_bits()) | u64::from(right[at].to_bits()) << 32);
        self.ring.silence.store(0, Release);
        self.ring.wrote.set(now);
    }

    pub(super) fn write_silence_at(&mut self, now: Instant, frames: usize) {
        self.ring.silence.store(self.ring.silent_frames(now).saturating_add(frames), Release);
        self.ring.wrote.set(now);
    }

    fn append_silence(&mut self, count: usize) {
        let head = count.min(self.next.next_multiple_of(PAGE_FRAMES) - self.next);
        let (pages, tail) = ((count - head) / PAGE_FRAMES, (count - head) % PAGE_FRAMES);
        self.append(head, |_| 0);
        for _ in 0..pages {
            self.ring.blank[self.next / PAGE_FRAMES].store(true, Release);
            self.next = (self.next + PAGE_FRAMES) % self.ring.frames.len();
        }
        self.ring.written.fetch_add((pages * PAGE_FRAMES) as u64, Release);
        self.append(tail, |_| 0);
    }

    fn append(&mut self, count: usize, frame: impl Fn(usize) -> u64) {
        let ring = &self.ring.frames;
        let mut done = 0;
        while done < count {
            let (page, start) = (self.next / PAGE_FRAMES, self.next % PAGE_FRAMES);
            let slots = &ring[page * PAGE_FRAMES..][..PAGE_FRAMES];
            if self.ring.blank[page].load(Relaxed) {
                slots.iter().for_each(|slot| slot.store(0, Relaxed));
                self.ring.blank[page].store(false, Release);
            }
            let run = (count - done).min(PAGE_FRAMES - start);
            for (offset, slot) in slots[start..start + run].iter().enumerate() {
                slot.store(frame(done + offset), Relaxed);
            }
            done += run;
            self.next = (self.next + run) % ring.len();
        }
        self.ring.written.fetch_add(count as u64, Release);
    }
}
