//! Ten synthesised drum hits. Envelopes and phases are formulas of the time since the strike.

use std::f32::consts::LOG2_E;

use rand_mt::Mt;

use crate::dsp::prelude::*;
use crate::dsp::random::BIPOLAR_PER_UNIT;
use crate::dsp::svf::Quad;
use crate::dsp::white_noise_gain;
use crate::menus::Drum;

const MIDDLE_C_HZ: f32 = 261.63;
/// The six squares of the hats, for a hit at middle C.
const METAL_HZ: [f32; 6] = [204.68, 295.64, 365.54, 430.08, 540.54, 800.0];
/// A hit ends when its slowest envelope has fallen to 1e-7.
const LIFE_IN_TIME_CONSTANTS: f32 = 16.118;

const BAND_PASS: [f32; 3] = [0.0, 1.0, 0.0];
const HIGH_PASS: [f32; 3] = [0.0, 0.0, 1.0];

/// Each drum's slowest time constant in ms, and its filter: the mode, the cutoff as a multiple of the pitch, and Q.
fn design(drum: Drum) -> (f32, Option<([f32; 3], f32, f32)>) {
    match drum {
        Drum::Kick808 => (350.0, None),
        Drum::Snare808 => (180.0, Some((BAND_PASS, 8.0, 1.2))),
        Drum::Hat => (40.0, Some((HIGH_PASS, 16.0, 1.0))),
        Drum::OpenHat => (300.0, Some((HIGH_PASS, 16.0, 0.8))),
        Drum::Clap => (200.0, Some((BAND_PASS, 4.0, 2.0))),
        Drum::Tom => (220.0, None),
        Drum::Rim => (15.0, None),
        Drum::Cowbell => (80.0, Some((BAND_PASS, 2.0, 3.0))),
        Drum::Kick909 => (300.0, None),
        Drum::Snare909 => (160.0, Some((BAND_PASS, 12.0, 1.0))),
    }
}

/// One strike. Its settings are fixed when it starts.
pub struct Hit {
    drum: Drum,
    rate_hz: f32,
    turns_per_frame: f32,
    /// Frames for each ms of a time constant, after the length knob.
    frames_per_ms: f32,
    bursts: f32,
    life_frames: i32,
    /// It draws noise for this long.
    noisy_frames: i32,
    /// At the start of this cell.
    age_frames: i32,
    filter_mode: Option<[f32; 3]>,
    filter: Quad,
}

impl Hit {
    pub fn strike(patch: &Patch, key: u8, position: usize, rate_hz: f32) -> Hit {
        let drum = patch.menu(Param::TransientType);
        let (slowest_ms, filter_recipe) = design(drum);
        // Only the note's name counts, not its octave.
        let hz = patch[Param::MasterTune] * ((f32::from(key % 12) - 9.0 + patch[Param::TransientCoarse]) / 12.0).exp2();
        let length = patch[Param::TransientLength];
        let frames_per_ms = (length * length).max(0.02) * rate_hz / 1000.0;
        let bursts = (4.0 * length).floor().max(1.0);
        let life_frames = (LIFE_IN_TIME_CONSTANTS * slowest_ms * frames_per_ms) as i32;
        let mut filter = Quad::default();
        if let Some((_, multiple, q)) = filter_recipe {
            filter.tune((hz * multiple).clamp(200.0, 18_000.0), [q; 4], rate_hz, true);
        }
        Hit {
            drum,
            rate_hz,
            turns_per_frame: hz / rate_hz,
            frames_per_ms,
            bursts,
            life_frames,
            // A kick's click stops when its envelope reaches 0.01.
            noisy_frames: match drum {
                Drum::Kick808 => (3.0 * frames_per_ms * 80f32.ln()).ceil() as i32,
                Drum::Kick909 => (frames_per_ms * 100f32.ln()).ceil() as i32,
                Drum::Cowbell => 0,
                _ => i32::MAX,
            },
            age_frames: -(position as i32),
            filter_mode: filter_recipe.map(|(mode, ..)| mode),
            filter,
        }
    }

    pub fn end_cell(&mut self) {
        self.age_frames += CELL as i32;
    }

    pub fn is_over(&self) -> bool {
        self.age_frames >= self.life_frames
    }

    #[inline(always)]
    pub fn render<S: Simd>(&mut self, simd: S, span: Span, generator: &mut Mt) -> Frames {
        let mut noise = [Frames::ZEROS; 2];
        let scale = BIPOLAR_PER_UNIT * white_noise_gain(self.rate_hz);
        for frame in span.frames().take_while(|&frame| self.age_frames + (frame as i32) < self.noisy_frames) {
            for stream in &mut noise[..1 + usize::from(self.drum == Drum::Rim)] {
                stream[frame] = (generator.next_u32() ^ 1 << 31).cast_signed() as f32 * scale;
            }
        }
        let mut output = Frames::ZEROS;
        if let Some(mode) = self.filter_mode {
            for at in span.chunks::<S>() {
                output.store(simd, at, self.moment(simd, at).filter_input(noise[0].load(simd, at)));
            }
            let mut filter = self.filter.load(simd);
            for frame in span.frames() {
                output[frame] = filter.mix(frame, f32x4::splat(simd, output[frame]), mode)[0];
            }
            self.filter.keep(filter);
        }
        for at in span.chunks::<S>() {
            let noise = [noise[0].load(simd, at), noise[1].load(simd, at)];
            output.store(simd, at, math::saturate(self.moment(simd, at).driven(noise, output.load(simd, at))));
        }
        output
    }

    #[inline(always)]
    fn moment<S: Simd>(&self, simd: S, at: usize) -> Moment<'_, S> {
        Moment { hit: self, age: (positions(simd, at) + self.age_frames as f32).max(0.0) }
    }
}

/// A vector of frames of a hit.
struct Moment<'a, S: Simd> {
    hit: &'a Hit,
    age: Wide<S>,
}

impl<S: Simd> Moment<'_, S> {
    #[inline(always)]
    fn decay(&self, time_constant_ms: f32) -> Wide<S> {
        math::exp2::<S>((self.age * (-LOG2_E / (time_constant_ms * self.hit.frames_per_ms))).max(-60.0))
    }

    /// The phase at a multiple of the pitch. The first frame is already one step in.
    #[inline(always)]
    fn turns(&self, multiple: f32) -> Wide<S> {
        (self.age + 1.0) * (multiple * self.hit.turns_per_frame)
    }

    /// The same for a pitch that starts `1 + excess` times as high and falls back.
    #[inline(always)]
    fn falling_turns(&self, multiple: f32, excess: f32, time_constant_ms: f32) -> Wide<S> {
        let lost_per_frame = -(-1.0 / (time_constant_ms * self.hit.frames_per_ms)).exp_m1();
        let summed_decay = self.decay(time_constant_ms).mul_add(lost_per_frame - 1.0, 1.0) * lost_per_frame.recip();
        summed_decay.mul_add(excess * multiple * self.hit.turns_per_frame, self.turns(multiple))
    }

    #[inline(always)]
    fn sine(&self, multiple: f32) -> Wide<S> {
        math::sine(math::wrap(self.turns(multiple)))
    }

    #[inline(always)]
    fn square(&self, multiple: f32) -> Wide<S> {
        Wide::<S>::splat(self.age.token(), 1.0).copysign(math::wrap(self.turns(multiple)))
    }

    #[inline(always)]
    fn metal(&self) -> Wide<S> {
        let mut sum = Wide::<S>::splat(self.age.token(), 0.0);
        for hz in METAL_HZ {
            sum += self.square(hz / MIDDLE_C_HZ);
        }
        sum * (1.0 / 6.0)
    }

    /// A clap is up to four bursts of 5 ms, 15 ms apart.
    #[inline(always)]
    fn bursts(&self) -> Wide<S> {
        let (simd, rate_hz) = (self.age.token(), self.hit.rate_hz);
        let length = (rate_hz / 200.0).floor();
        let period = length + (rate_hz * 3.0 / 200.0).floor();
        let burst = ((self.age + 0.5) / period - 0.5).nearest_whole();
        let within = burst.mul_add(-period, self.age);
        let fall = math::exp2::<S>(within * (0.998f32.log2() * REFERENCE_RATE_HZ / rate_hz));
        let level = burst.simd_lt(1.0).select(fall, fall * 0.8);
        (within.simd_lt(length) & burst.simd_lt(self.hit.bursts)).select(level, Wide::<S>::splat(simd, 0.0))
    }

    #[inline(always)]
    fn filter_input(&self, noise: Wide<S>) -> Wide<S> {
        match self.hit.drum {
            Drum::Snare808 => noise * self.decay(150.0),
            Drum::Snare909 => noise * self.decay(120.0),
            Drum::Hat => self.decay(40.0) * (self.metal() + noise * self.decay(30.0) * 0.18),
            Drum::OpenHat => self.decay(300.0) * (self.metal() + noise * self.decay(250.0) * 0.125),
            Drum::Clap => noise * (self.bursts() + self.decay(180.0) * 0.6),
            _ => (self.square(1.0) + self.square(1.498)) * 0.5,
        }
    }

    /// What goes into the saturator.
    #[inline(always)]
    fn driven(&self, [noise, second_noise]: [Wide<S>; 2], filtered: Wide<S>) -> Wide<S> {
        match self.hit.drum {
            Drum::Kick808 => {
                let body = math::sine(math::wrap(self.falling_turns(0.25, 2.6, 6.0)));
                self.decay(350.0) * (body + noise * self.decay(3.0) * 0.32) * 1.3
            }
            Drum::Kick909 => {
                let (turns, click) = (self.falling_turns(0.25, 2.2, 4.0), self.decay(1.0));
                let click = click.simd_gt(0.01).select(click, click * 0.0);
                let beater = noise * 0.3 + math::sine(math::wrap(turns * 4.0)) * 0.7;
                self.decay(300.0) * (math::sine(math::wrap(turns)) * 0.9 + click * beater * 0.5) * 1.5
            }
            Drum::Tom => {
                let body = math::sine(math::wrap(self.falling_turns(0.5, 1.8, 8.0)));
                self.decay(220.0) * (body + noise * self.decay(5.0) * 0.06) * 1.2
            }
            Drum::Snare808 => {
                (self.decay(180.0) * (self.sine(0.5) * 0.5 + self.sine(1.0) * 0.3) + filtered * 0.7) * 1.2
            }
            Drum::Snare909 => {
                let shell = (self.sine(0.5) * 0.4 + self.sine(1.0) * 0.3) * (self.decay(3.0) * 0.15 + 1.0);
                (self.decay(160.0) * shell + filtered * 0.9) * 1.4
            }
            Drum::Rim => {
                let body = self.sine(4.0) * 0.6 + self.sine(1.0) * 0.4 + noise * self.decay(8.0) * 0.5;
                (self.decay(15.0) * body + second_noise * self.decay(2.0) * 0.15) * 2.0
            }
            Drum::Hat => filtered * 1.5,
            Drum::OpenHat => filtered * 1.3,
            Drum::Clap => self.decay(200.0) * filtered * 1.5,
            Drum::Cowbell => self.decay(80.0) * filtered * 1.5,
        }
    }
}
