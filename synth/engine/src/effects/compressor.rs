//! A feed-forward compressor with a shared peak detector. Attack and release act on the gain in dB.

use std::f32::consts::LOG2_10;

use super::slot::Effect;
use crate::dsp::blend::Blend;
use crate::dsp::prelude::*;
use crate::menus::CompressorType;

const OCTAVES_PER_DB: f32 = LOG2_10 / 20.0;
/// The auto release is at its slowest from this much reduction on.
const SLOWEST_FROM_DB: f32 = 12.0;

#[derive(Default)]
pub struct Compressor {
    /// How much of each type's colour is heard.
    types: Blend<CompressorType, 3>,
    threshold_db: Ramp,
    slope: Ramp,
    makeup_db: Ramp,
    soft_clip: Ramp,
    detector_pole: f32,
    attack_pole: f32,
    release_pole: f32,
    /// How much the release's pole grows for each dB of reduction.
    release_slowing: f32,
    level: f32,
    reduction_db: f32,
}

impl Effect for Compressor {
    const SECTION: Section = Section::Compressor;

    fn layout(patch: &Patch) -> Option<usize> {
        patch.is_on(Param::CompressorEnabled).then_some(0)
    }

    fn mix(controls: &Controls) -> f32 {
        controls[Param::CompressorMix]
    }

    fn configure(&mut self, controls: &Controls, _: usize, jump: bool) {
        let (attack, release) = (controls[Param::CompressorAttack], controls[Param::CompressorRelease]);
        let times_ms = match controls.patch.menu(Param::CompressorType) {
            CompressorType::Clean => [attack, release, 5.0, 80.0, 1200.0],
            CompressorType::Fast => [0.05 + attack / 4.0, release.max(10.0), 2.0, 60.0, 800.0],
            CompressorType::Soft => [1.5 + 0.375 * attack, 60.0 + 0.95 * release, 5.0, 120.0, 1000.0],
        };
        let [attack, release, detector, fast, slow] = times_ms.map(|ms| decay_per_frame(ms / 1000.0, controls.rate_hz));
        (self.attack_pole, self.detector_pole) = (attack, detector);
        let is_auto = controls.patch.is_on(Param::CompressorAutoRelease);
        (self.release_pole, self.release_slowing) =
            if is_auto { (fast, (slow - fast) / SLOWEST_FROM_DB) } else { (release, 0.0) };
        self.types.set(controls, Param::CompressorType, jump);
        self.threshold_db.set(controls[Param::CompressorThreshold], jump);
        self.slope.set(1.0 - controls[Param::CompressorRatio].recip(), jump);
        self.makeup_db.set(controls[Param::CompressorMakeup], jump);
        self.soft_clip.set(controls[Param::CompressorSoftClip], jump);
    }

    fn clear(&mut self) {
        self.level = 0.0;
        if !self.reduction_db.is_finite() {
            self.reduction_db = 0.0;
        }
    }

    /// The release carries on through silence.
    fn keep_time(&mut self, is_awake: bool) {
        if !is_awake {
            let pole = self.release_pole + self.release_slowing * self.reduction_db.min(SLOWEST_FROM_DB);
            self.reduction_db *= pole.powi(CELL as i32);
        }
    }

    fn memory_frames(&self) -> usize {
        // Long enough for the detector to fall by 80 dB.
        (9.2 / (1.0 - self.detector_pole)) as usize
    }

    #[inline(always)]
    fn process<S: Simd>(&mut self, simd: S, span: Span, signal: &mut StereoFrames) {
        let mut control = Frames::ZEROS;
        for at in span.chunks::<S>() {
            control.store(simd, at, signal[0].load(simd, at).abs().max(signal[1].load(simd, at).abs()));
        }
        let mut level = f32x4::splat(simd, self.level);
        for frame in span.frames() {
            level = level.mul_add(self.detector_pole, control[frame] * (1.0 - self.detector_pole)).max(control[frame]);
            control[frame] = level[0];
        }
        self.level = level[0];
        for at in span.chunks::<S>() {
            control.store(simd, at, self.wanted_db(simd, at, control.load(simd, at)));
        }
        if self.release_slowing == 0.0 {
            self.smooth::<S, false>(simd, span, &mut control);
        } else {
            self.smooth::<S, true>(simd, span, &mut control);
        }
        for at in span.chunks::<S>() {
            let reduction_db = control.load(simd, at);
            let gain = math::exp2::<S>((self.makeup_db.load(simd, at) - reduction_db) * OCTAVES_PER_DB);
            for side in signal.iter_mut() {
                side.store(simd, at, self.colour(simd, at, side.load(simd, at) * gain, reduction_db));
            }
        }
    }
}

impl Compressor {
    #[inline(always)]
    fn wanted_db<S: Simd>(&self, simd: S, at: usize, level: Wide<S>) -> Wide<S> {
        let over_db =
            math::log2::<S>(level.max(1e-10)).mul_sub(OCTAVES_PER_DB.recip(), self.threshold_db.load(simd, at));
        // The third type's knee is a cubic, 12 dB wide.
        let into_knee = (over_db + 6.0).max(0.0);
        let soft = over_db.simd_lt(6.0).select(into_knee * into_knee * into_knee * (1.0 / 288.0), over_db);
        over_db.max(0.0).toward(soft, self.types[CompressorType::Soft].load(simd, at)) * self.slope.load(simd, at)
    }

    #[inline(always)]
    fn smooth<S: Simd, const IS_AUTO: bool>(&mut self, simd: S, span: Span, control: &mut Frames) {
        let mut reduction = f32x4::splat(simd, self.reduction_db);
        for frame in span.frames() {
            let wanted = f32x4::splat(simd, control[frame]);
            let attacked = reduction.mul_add(self.attack_pole, wanted * (1.0 - self.attack_pole));
            let mut released = reduction.mul_add(self.release_pole, wanted * (1.0 - self.release_pole));
            if IS_AUTO {
                released =
                    reduction.min(SLOWEST_FROM_DB).mul_add((reduction - wanted) * self.release_slowing, released);
            }
            reduction = wanted.simd_gt(reduction).select(attacked, released);
            control[frame] = reduction[0];
        }
        self.reduction_db = reduction[0];
    }

    /// The second and third types saturate even when they are not compressing.
    #[inline(always)]
    fn colour<S: Simd>(&self, simd: S, at: usize, input: Wide<S>, reduction_db: Wide<S>) -> Wide<S> {
        let mut output = input * self.types[CompressorType::Clean].load(simd, at);
        if !self.types[CompressorType::Fast].is_zero() {
            let driven = input * reduction_db.mul_add(0.015, 1.0);
            let is_negative = driven.simd_lt(0.0);
            let shaped = math::saturate(is_negative.select(driven * 0.95, driven * 1.05));
            output = is_negative
                .select(shaped * 1.02, shaped)
                .mul_add(self.types[CompressorType::Fast].load(simd, at), output);
        }
        if !self.types[CompressorType::Soft].is_zero() {
            let driven = input * reduction_db.mul_add(0.008, 1.0);
            output = math::saturate(driven)
                .toward(driven, 0.02)
                .mul_add(self.types[CompressorType::Soft].load(simd, at), output);
        }
        if self.soft_clip.is_zero() {
            return output;
        }
        output.toward(math::saturate(output * 1.2), self.soft_clip.load(simd, at))
    }
}
