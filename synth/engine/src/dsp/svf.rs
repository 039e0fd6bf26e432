//! The two-pole trapezoidal state-variable filter (Zavalishin, "The Art of VA Filter Design"). Its cutoff may change
//! on every frame. The band-pass is not normalised: its peak gain is Q.

use std::f32::consts::PI;

use super::prelude::*;
use crate::menus::FilterMode;

/// tan() diverges at half the rate.
pub const HIGHEST_CUTOFF_SHARE: f32 = 0.49;

/// How the two integrators move in one step. With g = tan(π·cutoff/rate), damping k = 1/Q and d = 1 + g·k + g².
#[derive(Clone, Copy, Default)]
pub struct Coeffs<V> {
    /// 2/d − 1
    keep: V,
    /// 2g/d
    cross: V,
    /// 2g²/d
    direct: V,
    damping: V,
}

impl<V: Copy> Coeffs<V> {
    #[inline(always)]
    pub fn splat(value: V) -> Self {
        Coeffs { keep: value, cross: value, direct: value, damping: value }
    }

    /// What one step without input makes of a unit in the band and in the low integrator.
    #[inline(always)]
    pub fn columns<S: Simd>(&self) -> [Svf<V>; 2]
    where
        V: Float<S>,
    {
        [Svf { band: self.keep, low: self.cross }, Svf { band: -self.cross, low: -self.direct + 1.0 }]
    }

    /// From g as a fraction, which saves a division.
    #[inline(always)]
    pub fn from_fraction<S: Simd>((top, bottom): (V, V), damping: V) -> Self
    where
        V: Float<S>,
    {
        let (top_squared, product, bottom_squared) = (top * top, top * bottom, bottom * bottom);
        let scale = V::splat(top.token(), 2.0) / product.mul_add(damping, top_squared + bottom_squared);
        Coeffs {
            keep: bottom_squared.mul_sub(scale, 1.0),
            cross: product * scale,
            direct: top_squared * scale,
            damping,
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Svf<V> {
    pub band: V,
    pub low: V,
}

/// Twice the band-pass and low-pass outputs; the halving folds into whatever scales them next.
#[derive(Clone, Copy)]
pub struct Doubled<V> {
    pub band: V,
    pub low: V,
}

impl<V> Svf<V> {
    #[inline(always)]
    pub fn step<S: Simd>(&mut self, coeffs: &Coeffs<V>, input: V) -> Doubled<V>
    where
        V: Float<S>,
    {
        let Svf { band, low } = *self;
        let drive = input - low;
        self.band = coeffs.cross.mul_add(drive, coeffs.keep * band);
        self.low = coeffs.direct.mul_add(drive, coeffs.cross.mul_add(band, low));
        Doubled { band: band + self.band, low: low + self.low }
    }

    /// One step, with the outputs weighed as low-pass, band-pass and high-pass.
    #[inline(always)]
    pub fn mix<S: Simd>(&mut self, coeffs: &Coeffs<V>, input: V, [low, band, high]: [V; 3]) -> V
    where
        V: Float<S>,
    {
        let outputs = self.step(coeffs, input);
        let band_weight = coeffs.damping.mul_add(-high, band) * 0.5;
        outputs.band.mul_add(band_weight, outputs.low.mul_add((low - high) * 0.5, input * high))
    }

    #[inline(always)]
    pub fn low_pass<S: Simd>(&mut self, coeffs: &Coeffs<V>, input: V) -> V
    where
        V: Float<S>,
    {
        self.step(coeffs, input).low * 0.5
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
struct SvfTuning {
    warped_cutoff: f32,
    damping: [f32; 4],
}

impl SvfTuning {
    #[inline(always)]
    fn coeffs<S: Simd>(self, simd: S) -> Coeffs<f32x4<S>> {
        let cutoff = (f32x4::splat(simd, self.warped_cutoff), f32x4::splat(simd, 1.0));
        Coeffs::from_fraction(cutoff, self.damping.simd_into(simd))
    }
}

/// Four filters side by side with one cutoff, as kept between spans.
#[derive(Clone, Copy, Default)]
pub struct Quad {
    /// At the start and at the end of this cell.
    tunings: [SvfTuning; 2],
    memory: Svf<[f32; 4]>,
}

/// A [`Quad`] in registers.
pub struct Running<S: Simd> {
    filter: Svf<f32x4<S>>,
    start: Option<Coeffs<f32x4<S>>>,
    end: Coeffs<f32x4<S>>,
}

impl Quad {
    /// Like a ramp, it moves across the cell and needs one more call to come to rest.
    pub fn tune(&mut self, cutoff_hz: f32, q: [f32; 4], rate_hz: f32, jump: bool) {
        let warped_cutoff = (PI * (cutoff_hz / rate_hz).min(HIGHEST_CUTOFF_SHARE)).tan();
        let tuning = SvfTuning { warped_cutoff, damping: q.map(f32::recip) };
        self.tunings = [if jump { tuning } else { self.tunings[1] }, tuning];
    }

    pub fn clear(&mut self) {
        self.memory = Svf::default();
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Running<S> {
        let [start, end] = self.tunings;
        Running {
            filter: Svf { band: self.memory.band.simd_into(simd), low: self.memory.low.simd_into(simd) },
            start: if start == end { None } else { Some(start.coeffs(simd)) },
            end: end.coeffs(simd),
        }
    }

    #[inline(always)]
    pub fn keep<S: Simd>(&mut self, Running { filter, .. }: Running<S>) {
        self.memory = Svf { band: *filter.band, low: *filter.low };
    }
}

impl<S: Simd> Running<S> {
    #[inline(always)]
    fn coeffs(&self, frame: usize) -> Coeffs<f32x4<S>> {
        let (Some(start), end) = (self.start, self.end) else { return self.end };
        let share = (frame + 1) as i32 as f32 / CELL as f32;
        Coeffs {
            keep: start.keep.toward(end.keep, share),
            cross: start.cross.toward(end.cross, share),
            direct: start.direct.toward(end.direct, share),
            damping: start.damping.toward(end.damping, share),
        }
    }

    #[inline(always)]
    pub fn low_pass(&mut self, frame: usize, input: f32x4<S>) -> f32x4<S> {
        self.filter.low_pass(&self.coeffs(frame), input)
    }

    #[inline(always)]
    pub fn high_pass(&mut self, frame: usize, input: f32x4<S>) -> f32x4<S> {
        let coeffs = self.coeffs(frame);
        let outputs = self.filter.step(&coeffs, input);
        outputs.band.mul_add(coeffs.damping, outputs.low).mul_add(-0.5, input)
    }

    #[inline(always)]
    pub fn mix(&mut self, frame: usize, input: f32x4<S>, [low, band, high]: [f32; 3]) -> f32x4<S> {
        let modes = [low.simd_into(input.token()), band.simd_into(input.token()), high.simd_into(input.token())];
        self.filter.mix(&self.coeffs(frame), input, modes)
    }
}

/// One frame as left, right, left, right.
#[inline(always)]
pub fn both_sides<S: Simd>(simd: S, [left, right]: &StereoFrames, frame: usize) -> f32x4<S> {
    [left[frame], right[frame], left[frame], right[frame]].simd_into(simd)
}

/// The gain at `hz` of a filter running at `rate_hz`.
pub fn response(mode: FilterMode, cutoff_hz: f32, q: f32, hz: f32, rate_hz: f32) -> f32 {
    let warp = |hz: f32| (PI * (hz / rate_hz).min(HIGHEST_CUTOFF_SHARE)).tan();
    gain_at(mode, q, warp(hz) / warp(cutoff_hz))
}

/// The gain at `ratio` times the cutoff, far below half the rate.
pub fn gain_at(mode: FilterMode, q: f32, ratio: f32) -> f32 {
    let numerator = match mode {
        FilterMode::LowPass => 1.0,
        FilterMode::BandPass => ratio,
        FilterMode::HighPass => ratio * ratio,
    };
    numerator / (1.0 - ratio * ratio).hypot(ratio / q)
}
