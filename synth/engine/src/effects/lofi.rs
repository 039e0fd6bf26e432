//! Lo-fi: tremolo, sample and hold, a low-pass, a quantiser, saturation and noise, each coming in as the amount grows.

use super::slot::Effect;
use crate::dsp::phasor::Phasor;
use crate::dsp::prelude::*;
use crate::dsp::random::Random;
use crate::dsp::svf::Quad;
use crate::dsp::white_noise_gain;

const WOW_HZ: f64 = 0.62;
const FLUTTER_HZ: f64 = 6.0;

#[derive(Default)]
pub struct LoFi {
    wow: Phasor,
    flutter: Phasor,
    wow_depth: Ramp,
    flutter_depth: Ramp,
    hold_clock: Phasor,
    hold_share: Ramp,
    low_pass: Quad,
    steps: f32,
    quantised_share: Ramp,
    drive: Ramp,
    makeup: Ramp,
    hiss: Ramp,
    /// A crackle's height against the hiss, and its chance on a frame out of 2^32.
    crackle: f32,
    crackle_chance: u32,
    attack_pole: f32,
    release_pole: f32,
    pub random: Random,
    held: [f32; 2],
    level: f32,
}

impl Effect for LoFi {
    const SECTION: Section = Section::LoFi;

    fn layout(patch: &Patch) -> Option<usize> {
        (patch.is_on(Param::LofiEnabled) && patch[Param::LofiAmount] > 0.0).then_some(0)
    }

    fn configure(&mut self, controls: &Controls, _: usize, jump: bool) {
        let (amount, rate_hz) = (controls[Param::LofiAmount], controls.rate_hz);
        let past = |start: f32| ((amount - start) / (1.0 - start)).max(0.0);
        let reference_scale = REFERENCE_RATE_HZ / rate_hz;
        self.wow.set_speed(WOW_HZ / f64::from(rate_hz));
        self.flutter.set_speed(FLUTTER_HZ / f64::from(rate_hz));
        self.wow_depth.set(0.0293 * amount, jump);
        self.flutter_depth.set(0.003 * past(0.2), jump);
        // A hair fast, so that a whole number of frames is not missed by rounding.
        self.hold_clock.set_speed(f64::from(reference_scale) / f64::from(1.0 + 7.0 * past(0.3)) + 1e-12);
        self.hold_share.set(0.7 * past(0.3), jump);
        self.low_pass.tune(20_000.0 * 10f32.powf(-amount), [0.707 + 0.3 * amount; 4], rate_hz, jump);
        self.steps = (16.0 - 10.0 * past(0.4)).exp2();
        self.quantised_share.set(0.8 * past(0.4), jump);
        let drive = 1.0 + 2.5 * amount;
        self.drive.set(drive, jump);
        self.makeup.set(math::saturate(f32x4::splat(fearless_simd::Fallback::new(), drive))[0].recip(), jump);
        self.hiss.set(0.06 * past(0.1) * white_noise_gain(rate_hz), jump);
        self.crackle = 0.075 / 0.06 * white_noise_gain(rate_hz);
        let chance = if amount >= 0.28 { 0.0008 * past(0.1) * reference_scale } else { 0.0 };
        self.crackle_chance = (chance * u32::MAX as f32) as u32;
        (self.attack_pole, self.release_pole) = (decay_per_frame(0.001, rate_hz), decay_per_frame(0.15, rate_hz));
    }

    fn clear(&mut self) {
        (self.held, self.level) = Default::default();
        self.low_pass.clear();
    }

    fn keep_time(&mut self, _: bool) {
        [&mut self.wow, &mut self.flutter, &mut self.hold_clock].into_iter().for_each(Phasor::end_cell);
    }

    #[inline(always)]
    fn process<S: Simd>(&mut self, simd: S, span: Span, signal: &mut StereoFrames) {
        let (mut tremolo, mut levels) = (Frames::ZEROS, Frames::ZEROS);
        for at in span.chunks::<S>() {
            let wow = math::sine(self.wow.turns(simd, at)).mul_add(self.wow_depth.load(simd, at), 1.0);
            let gain = math::sine(self.flutter.turns(simd, at)).mul_add(self.flutter_depth.load(simd, at), wow);
            tremolo.store(simd, at, gain * (-self.hold_share.load(simd, at) + 1.0));
            levels.store(simd, at, signal[0].load(simd, at).abs().max(signal[1].load(simd, at).abs()));
        }
        let mut noise = [Frames::ZEROS; 2];
        self.hold_and_filter(simd, span, &tremolo, signal, (&mut levels, &mut noise));
        for (side, noise) in signal.iter_mut().zip(&noise) {
            for at in span.chunks::<S>() {
                let input = side.load(simd, at);
                let quantised = (input.clip(32.0) * self.steps).nearest_whole() * self.steps.recip();
                let driven = input.toward(quantised, self.quantised_share.load(simd, at)) * self.drive.load(simd, at);
                let noise = noise.load(simd, at) * (levels.load(simd, at) * 8.0).min(1.0) * self.hiss.load(simd, at);
                side.store(simd, at, math::saturate(driven).mul_add(self.makeup.load(simd, at), noise));
            }
        }
    }
}

impl LoFi {
    /// Everything that goes frame by frame shares one loop, so that their waits overlap.
    #[inline(always)]
    fn hold_and_filter<S: Simd>(
        &mut self,
        simd: S,
        span: Span,
        tremolo: &Frames,
        signal: &mut StereoFrames,
        (levels, noise): (&mut Frames, &mut StereoFrames),
    ) {
        let mut filter = self.low_pass.load(simd);
        let mut held: f32x4<S> = [self.held[0], self.held[1], self.held[0], self.held[1]].simd_into(simd);
        let (mut level, mut random) = (f32x4::splat(simd, self.level), self.random);
        let (mut phase, has_noise) = (self.hold_clock.phase_before(span.start), !self.hiss.is_zero());
        for frame in span.frames() {
            let input = crate::dsp::svf::both_sides(simd, signal, frame);
            let is_due;
            (phase, is_due) = phase.overflowing_add(self.hold_clock.step());
            held = if is_due { input } else { held };
            let blended = input.mul_add(tremolo[frame], held * self.hold_share[frame]);
            [signal[0][frame], signal[1][frame], _, _] = *filter.low_pass(frame, blended);
            if has_noise {
                let attacked = level.mul_add(self.attack_pole, levels[frame] * (1.0 - self.attack_pole));
                level = attacked.max(level.mul_add(self.release_pole, levels[frame] * (1.0 - self.release_pole)));
                levels[frame] = level[0];
                let crackle = if random.bits() < self.crackle_chance { self.crackle * random.bipolar() } else { 0.0 };
                [noise[0][frame], noise[1][frame]] = random.bipolar_pair().map(|hiss| hiss + crackle);
            }
        }
        self.low_pass.keep(filter);
        (self.held, self.level, self.random) = ([held[0], held[1]], level[0], random);
    }
}
