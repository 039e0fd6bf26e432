//! "Void Verb": the lengths and taps of Dattorro's plate ("Effect Design, Part 1", 1997), altered as Space Dust alters
//! it. Combs stand in for the input all-passes, the input is low-passed at 233 Hz, nothing is modulated, and every
//! write saturates. That is its dark, ringing sound.

use super::reverb::Line;
use crate::dsp::grid::load;
use crate::dsp::pole_at_rate;
use crate::dsp::prelude::*;
use crate::dsp::ring::Ring;

const TUNING_RATE_HZ: f32 = 29_761.0;
/// Length and input gain. The rest of each comb's gain is feedback.
const INPUT_COMBS: [(f32, f32); 4] = [(142.0, 0.75), (107.0, 0.75), (379.0, 0.625), (277.0, 0.625)];
/// Each half of the tank is an all-pass, a delay, another all-pass and another delay.
const TANK_FRAMES: [[f32; 4]; 2] = [[672.0, 4453.0, 1800.0, 3720.0], [908.0, 4217.0, 2656.0, 3163.0]];
/// For each side: the half, the line, how far along it, and the sign.
#[rustfmt::skip]
const OUTPUT_TAPS: [[(usize, usize, f32, f32); 7]; 2] = [
    [(1, 1, 266.0, 1.0), (1, 1, 2974.0, 1.0), (1, 2, 1913.0, -1.0), (1, 3, 1996.0, 1.0),
     (0, 1, 1990.0, -1.0), (0, 2, 187.0, -1.0), (0, 3, 1066.0, -1.0)],
    [(0, 1, 353.0, 1.0), (0, 1, 3627.0, 1.0), (0, 2, 1228.0, -1.0), (0, 3, 2673.0, 1.0),
     (1, 1, 2111.0, -1.0), (1, 2, 335.0, -1.0), (1, 3, 121.0, -1.0)],
];
const OUTPUT_GAIN: f32 = 4.0;

#[derive(Default)]
pub struct Plate {
    combs: [Line; 4],
    tank: [[Line; 4]; 2],
    tap_frames: [[usize; 7]; 2],
    blocker_pole: f32,
    bandwidth_pole: f32,
    damping_pole: f32,
    /// The damping loop saturates once a frame, so at higher rates it must saturate less each time.
    damping_softness: f32,
    memory: Memory,
}

#[derive(Default)]
struct Memory {
    input: f32,
    blocked: f32,
    narrowed: f32,
    damped: [f32; 4],
}

/// 2·tanh(x/2), a hair under unity gain.
#[inline(always)]
fn soft_limit<S: Simd, V: Float<S>>(x: V) -> V {
    math::tanh(x * 0.5) * 1.999_96
}

impl Plate {
    pub fn new(rate_hz: f32) -> Plate {
        let scaled = |frames: f32| (frames * rate_hz / TUNING_RATE_HZ).round();
        let damping_pole = pole_at_rate(0.65, rate_hz);
        Plate {
            combs: INPUT_COMBS.map(|(frames, _)| Line::new(scaled(frames), 0)),
            tank: TANK_FRAMES.map(|half| half.map(|frames| Line::new(scaled(frames), 0))),
            tap_frames: OUTPUT_TAPS.map(|taps| taps.map(|(_, _, frames, _)| scaled(frames) as usize - 1)),
            blocker_pole: pole_at_rate(0.995, rate_hz),
            bandwidth_pole: pole_at_rate(0.97, rate_hz),
            damping_pole,
            damping_softness: 0.5 * ((1.0 - damping_pole) / 0.35).sqrt(),
            memory: Memory::default(),
        }
    }

    #[inline(always)]
    pub fn rings(&mut self) -> impl Iterator<Item = &mut Ring> {
        self.combs.iter_mut().chain(self.tank.as_flattened_mut()).map(|line| &mut line.ring)
    }

    pub fn clear(&mut self) {
        self.rings().for_each(Ring::clear);
        self.memory = Memory::default();
    }

    #[inline(always)]
    pub fn process<S: Simd>(
        &mut self,
        simd: S,
        span: Span,
        decay: &Ramp,
        mut input: Frames,
        output: &mut StereoFrames,
    ) {
        self.prepare_input(simd, span, &mut input);
        // By half and line.
        let mut written = [[Frames::ZEROS; 4]; 2];
        for (half, written) in written.iter_mut().enumerate() {
            let (lines, other_end) = (&self.tank[half], self.tank[1 - half][3].output());
            let past = [lines[0].output(), lines[1].output(), lines[2].output()];
            for at in span.chunks::<S>() {
                let decay = decay.load(simd, at);
                let (first_past, second_past) = (load(simd, past[0], at), load(simd, past[2], at));
                let first = first_past.mul_add(0.7, load(simd, other_end, at).mul_add(decay, input.load(simd, at)));
                let second = load(simd, past[1], at).mul_sub(decay, second_past * 0.5);
                written[0].store(simd, at, soft_limit(first));
                written[1].store(simd, at, first.mul_add(-0.7, first_past));
                written[2].store(simd, at, soft_limit(second));
                written[3].store(simd, at, soft_limit(second.mul_add(0.5, second_past)));
            }
        }
        let softness = self.damping_softness;
        let (kept, taken) = (self.damping_pole * 0.999_98, (1.0 - self.damping_pole) * softness);
        let mut damped: f32x4<S> = self.memory.damped.simd_into(simd);
        for frame in span.frames() {
            let fresh: f32x4<S> = [written[0][1][frame], written[1][1][frame], 0.0, 0.0].simd_into(simd);
            damped = math::tanh(damped.mul_add(kept, fresh * taken));
            [written[0][1][frame], written[1][1][frame], _, _] = *(damped * (0.999_98 / softness));
        }
        self.memory.damped = *damped;
        for (line, frames) in self.tank.as_flattened_mut().iter_mut().zip(written.as_flattened()) {
            line.ring.write(span, frames);
        }
        for (side, output) in output.iter_mut().enumerate() {
            *output = Frames::ZEROS;
            for (&(half, line, _, sign), &frames) in OUTPUT_TAPS[side].iter().zip(&self.tap_frames[side]) {
                let past = self.tank[half][line].ring.read(frames);
                for at in Span::WHOLE.chunks::<S>() {
                    output.store(simd, at, load(simd, past, at).mul_add(sign * OUTPUT_GAIN, output.load(simd, at)));
                }
            }
        }
    }

    /// These stages are linear, so the combs can come first and both one-poles can share a loop.
    #[inline(always)]
    fn prepare_input<S: Simd>(&mut self, simd: S, span: Span, signal: &mut Frames) {
        for (comb, (_, gain)) in self.combs.iter_mut().zip(INPUT_COMBS) {
            let past = comb.output();
            for at in span.chunks::<S>() {
                signal.store(simd, at, load(simd, past, at).toward(signal.load(simd, at), gain));
            }
            comb.ring.write(span, signal);
        }
        let Memory { mut input, blocked, narrowed, .. } = self.memory;
        let (mut blocked, mut narrowed) = (f32x4::splat(simd, blocked), f32x4::splat(simd, narrowed));
        for frame in span.frames() {
            blocked = blocked.mul_add(self.blocker_pole, signal[frame] - input);
            narrowed = narrowed.mul_add(self.bandwidth_pole, blocked * (0.5 * (1.0 - self.bandwidth_pole)));
            input = std::mem::replace(&mut signal[frame], narrowed[0]);
        }
        (self.memory.input, self.memory.blocked, self.memory.narrowed) = (input, blocked[0], narrowed[0]);
    }
}
