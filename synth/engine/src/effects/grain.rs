//! Echoes made of overlapping Hann-windowed grains, read from one mono ring at any pitch.
//!
//! Space Dust sums each grain's position and window in single precision. The rounding detunes pitched grains and sets
//! where they overlap, which presets rely on, so it is reproduced here as it happens at 48 kHz.

use super::slot::Effect;
use super::tone::{ECHO_WARMTH, ToneFilters};
use crate::dsp::prelude::*;
use crate::dsp::random::Random;
use crate::groups::GRAIN_TONE;

const MOST_GRAINS: usize = 8;
/// A grain that overtakes the write point plays what is this old.
const USUAL_RING_S: f64 = 88_200.0 / REFERENCE_RATE_HZ as f64;
/// For the delay times that the usual ring is too short for.
const LONG_RING_S: f64 = 2.01;

#[derive(Clone, Copy, Default)]
struct Grain {
    /// In the ring at the start of this cell, not wrapped.
    position: f64,
    ratio: f32,
    /// The ratio after rounding, for this cell.
    step: f32,
    /// At the start of this cell; negative if it starts within it.
    age_frames: i32,
    life_frames: i32,
    gains: [f32; 2],
}

impl Grain {
    fn is_alive_at(&self, frame: i32) -> bool {
        self.age_frames + frame < self.life_frames
    }

    fn round_step(&mut self, reference_scale: f64) {
        let position = (self.position * reference_scale) as f32;
        self.step = if position.abs() < 4.0 { self.ratio } else { (position + self.ratio) - position };
    }
}

/// How many steps of 1/`size_frames` reach 1 in single precision.
fn life_at_reference_rate(size_frames: f32) -> u32 {
    let (step, mut phase, mut steps) = (size_frames.recip(), 0.0f32, 0);
    while phase < 1.0 {
        // Between two powers of two, every step after the first rounds alike.
        let next = phase + step;
        let rounded = (next + step) - next;
        let ceiling = f32::from_bits((phase.to_bits() & 0x7f80_0000) + 0x0080_0000);
        let skipped = if phase > 8.0 * step { ((ceiling - next) / rounded - 2.0).max(0.0) as u32 } else { 0 };
        phase = (f64::from(next) + f64::from(skipped) * f64::from(rounded)) as f32;
        steps += 1 + skipped;
    }
    steps
}

pub struct GrainDelay {
    pub ring: Box<[f32]>,
    ring_frames: usize,
    /// Where this cell will be written. A cell becomes readable only once it is whole.
    head: usize,
    /// How many frames before the head were written since the ring was cleared.
    filled_frames: usize,
    incoming: Frames,
    /// Those that die in a cell keep their place to its end.
    grains: [Grain; 2 * MOST_GRAINS],
    frames_to_birth: f64,
    is_right_next: bool,
    pub random: Random,
    reference_scale: f64,
    delay_frames: usize,
    size_frames: f32,
    life_frames: i32,
    interval_frames: f64,
    semitones: f32,
    jitter: f32,
    ping_pong: bool,
    feedback: Ramp,
    tone: ToneFilters,
}

impl GrainDelay {
    pub fn ring(rate_hz: f32) -> Box<[f32]> {
        vec![0.0; (LONG_RING_S * f64::from(rate_hz)).round() as usize].into()
    }

    pub fn new(ring: Box<[f32]>) -> GrainDelay {
        GrainDelay {
            ring_frames: 0,
            ring,
            head: 0,
            filled_frames: 0,
            incoming: Frames::ZEROS,
            grains: Default::default(),
            frames_to_birth: 0.0,
            is_right_next: false,
            random: Random::new(2),
            reference_scale: 1.0,
            delay_frames: 0,
            size_frames: 0.0,
            life_frames: 0,
            interval_frames: 0.0,
            semitones: 0.0,
            jitter: 0.0,
            ping_pong: false,
            feedback: Ramp::default(),
            tone: ToneFilters::default(),
        }
    }

    /// Starts the grains that are due in the coming cell.
    fn bear_grains(&mut self) {
        while self.frames_to_birth <= CELL as f64 {
            let frame = (self.frames_to_birth.ceil() as i32 - 1).max(0);
            self.frames_to_birth += self.interval_frames;
            let alive = self.grains.iter().filter(|grain| grain.is_alive_at(frame)).count();
            if let Some(place) =
                self.grains.iter().position(|grain| !grain.is_alive_at(0)).filter(|_| alive < MOST_GRAINS)
            {
                self.grains[place] = self.new_grain(frame);
            }
        }
    }

    fn new_grain(&mut self, frame: i32) -> Grain {
        let [scatter, detune, pan] = [(); 3].map(|()| self.jitter * self.random.bipolar());
        let start = (self.head + frame as usize + self.ring_frames - self.delay_frames) % self.ring_frames;
        let right = if self.ping_pong { f32::from(self.is_right_next) } else { 0.5 + pan / 4.0 };
        self.is_right_next ^= self.ping_pong;
        let mut grain = Grain {
            position: start as f64 + f64::from(scatter * self.size_frames / 2.0),
            ratio: ((self.semitones + if self.jitter > 0.001 { 6.0 * detune } else { 0.0 }) / 12.0).exp2(),
            step: 0.0,
            age_frames: -frame,
            life_frames: self.life_frames,
            gains: [1.0 - right, right],
        };
        grain.round_step(self.reference_scale);
        grain.position -= f64::from(frame) * f64::from(grain.step);
        grain
    }

    /// The stretch of the ring that a grain reads in this cell, with silence for what was never written.
    #[inline(always)]
    fn stretch(&self, start: i64, stretch: &mut [f32]) {
        let mut place = start.rem_euclid(self.ring_frames as i64) as usize;
        let age =
            |place: usize| if place < self.head { self.head - place } else { self.head + self.ring_frames - place };
        let end = place + stretch.len();
        if end <= self.ring_frames
            && (self.filled_frames == self.ring_frames || (stretch.len()..=self.filled_frames).contains(&age(place)))
        {
            return stretch.copy_from_slice(&self.ring[place..end]);
        }
        for value in stretch {
            *value = if age(place) <= self.filled_frames { self.ring[place] } else { 0.0 };
            place = if place + 1 == self.ring_frames { 0 } else { place + 1 };
        }
    }

    #[inline(always)]
    fn read<S: Simd>(&self, simd: S, span: Span, grain: &Grain) -> Frames {
        let start = grain.position.floor();
        let offset = (grain.position - start) as f32;
        // A grain is at most 18 semitones up.
        let mut stretch = [0.0; 4 * CELL];
        self.stretch(start as i64, &mut stretch[..((CELL as f32 * grain.step) as usize + 2).min(4 * CELL)]);
        let mut output = Frames::ZEROS;
        for at in span.chunks::<S>() {
            let places = positions(simd, at).mul_add(grain.step, offset);
            let whole = places.to_int::<S::i32s>();
            let (mut before, mut after) = (places, places);
            for lane in 0..Wide::<S>::LEN {
                let place = whole[lane] as usize;
                (before[lane], after[lane]) = (stretch[place % stretch.len()], stretch[(place + 1) % stretch.len()]);
            }
            output.store(simd, at, before.toward(after, places - whole.to_float::<Wide<S>>()));
        }
        output
    }
}

impl Effect for GrainDelay {
    const SECTION: Section = Section::GrainDelay;
    const IS_LIFTED: bool = true;

    fn layout(patch: &Patch) -> Option<usize> {
        let needs_long_ring = f64::from(patch[Param::GrainDelayTime]) / 1000.0 >= USUAL_RING_S;
        patch.is_on(Param::GrainDelayEnabled).then_some(needs_long_ring.into())
    }

    fn mix(controls: &Controls) -> f32 {
        controls[Param::GrainDelayMix] / 100.0
    }

    fn configure(&mut self, controls: &Controls, layout: usize, jump: bool) {
        let (patch, rate_hz) = (&controls.patch, controls.rate_hz);
        self.reference_scale = f64::from(REFERENCE_RATE_HZ / rate_hz);
        self.ring_frames = ([USUAL_RING_S, LONG_RING_S][layout] * f64::from(rate_hz)).round() as usize;
        self.head %= self.ring_frames;
        self.delay_frames = ((patch[Param::GrainDelayTime] * rate_hz / 1000.0) as usize).min(self.ring_frames - 1);
        // Space Dust's default size is the float just above 50, which puts every birth a frame later.
        let size_ms = patch[Param::GrainDelaySize];
        let size_ms = if size_ms == Param::GrainDelaySize.default_value() { size_ms.next_up() } else { size_ms };
        self.size_frames = size_ms * rate_hz / 1000.0;
        let reference_frames = size_ms * REFERENCE_RATE_HZ / 1000.0;
        self.life_frames = (f64::from(life_at_reference_rate(reference_frames)) / self.reference_scale).round() as i32;
        let (was_running, interval_frames) =
            (self.interval_frames > 0.0, self.size_frames / patch[Param::GrainDelayDensity]);
        self.interval_frames = f64::from(interval_frames);
        self.frames_to_birth = if was_running {
            self.frames_to_birth.min(self.interval_frames + CELL as f64)
        } else {
            self.interval_frames
        };
        self.semitones = patch[Param::GrainDelayPitch];
        self.jitter = patch[Param::GrainDelayJitter] / 100.0;
        self.ping_pong = patch.is_on(Param::GrainDelayPingPong);
        self.feedback.set(0.5 * (controls[Param::GrainDelayDecay] / 150.0).min(0.999), jump);
        self.tone.configure(controls, GRAIN_TONE, &ECHO_WARMTH, jump);
        self.bear_grains();
    }

    fn clear(&mut self) {
        (self.filled_frames, self.incoming) = (0, Frames::ZEROS);
        self.tone.clear();
    }

    fn keep_time(&mut self, is_awake: bool) {
        if is_awake {
            let (first, rest) = self.incoming.split_at(CELL.min(self.ring_frames - self.head));
            self.ring[self.head..][..first.len()].copy_from_slice(first);
            self.ring[..rest.len()].copy_from_slice(rest);
            self.filled_frames = (self.filled_frames + CELL).min(self.ring_frames);
        }
        self.head += CELL;
        if self.head >= self.ring_frames {
            self.head -= self.ring_frames;
        }
        for grain in self.grains.iter_mut().filter(|grain| grain.is_alive_at(0)) {
            grain.age_frames += CELL as i32;
            grain.position += CELL as f64 * f64::from(grain.step);
            grain.round_step(self.reference_scale);
        }
        self.frames_to_birth -= CELL as f64;
        self.bear_grains();
    }

    fn memory_frames(&self) -> usize {
        let can_overtake = self.semitones > 0.0 || self.jitter > 0.0;
        2 * self.life_frames as usize + if can_overtake { self.ring_frames } else { self.delay_frames }
    }

    #[inline(always)]
    fn process<S: Simd>(&mut self, simd: S, span: Span, signal: &mut StereoFrames) {
        let (zero, one) = (Wide::<S>::splat(simd, 0.0), Wide::<S>::splat(simd, 1.0));
        let (mut sum, mut count) = ([Frames::ZEROS; 2], Frames::ZEROS);
        for grain in &self.grains {
            if !grain.is_alive_at(0) {
                continue;
            }
            let (audio, life) = (self.read(simd, span, grain), grain.life_frames as f32);
            for at in span.chunks::<S>() {
                let age = positions(simd, at) + grain.age_frames as f32;
                let window = math::sine((age * (0.5 / life)).limit(0.0, 0.5));
                let windowed = audio.load(simd, at) * window * window;
                for (side, gain) in sum.iter_mut().zip(grain.gains) {
                    side.store(simd, at, windowed.mul_add(gain, side.load(simd, at)));
                }
                let survives = age.simd_ge(0.0) & age.simd_lt(life - 1.0);
                count.store(simd, at, count.load(simd, at) + survives.select(one, zero));
            }
        }
        // The steps in this gain lay a faint broadband floor under dark sounds, which is part of the effect.
        for at in span.chunks::<S>() {
            let gain = count.load(simd, at).max(1.0).sqrt().recip();
            sum[0].store(simd, at, sum[0].load(simd, at) * gain);
            sum[1].store(simd, at, sum[1].load(simd, at) * gain);
        }
        let mut looped = self.tone.filter(simd, span, &mut sum);
        self.tone.warm(simd, span, &mut sum);
        self.tone.warm(simd, span, &mut looped);
        for at in span.chunks::<S>() {
            let fresh = (signal[0].load(simd, at) + signal[1].load(simd, at)) * 0.5;
            let written =
                (looped[0].load(simd, at) + looped[1].load(simd, at)).mul_add(self.feedback.load(simd, at), fresh);
            self.incoming.store(simd, at, span.covers(simd, at).select(written, self.incoming.load(simd, at)));
        }
        *signal = sum;
    }
}

#[cfg(test)]
mod tests {
    use super::life_at_reference_rate;

    #[test]
    fn a_grain_lives_as_long_as_a_single_precision_sum_takes() {
        for size_ms in 10..=500 {
            let size_frames = size_ms as f32 * 48.0;
            let sums = std::iter::successors(Some(0.0f32), |phase| Some(phase + size_frames.recip()));
            assert_eq!(life_at_reference_rate(size_frames) as usize, sums.take_while(|&phase| phase < 1.0).count());
        }
    }
}
