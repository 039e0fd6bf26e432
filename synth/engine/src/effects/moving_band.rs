//! An EQ band that is being moved: a state-variable filter (Simper, "Solving the Continuous SVF Equations Using
//! Trapezoidal Integration").
//!
//! It has the same response as the cookbook's biquad. But what it remembers still makes sense at another frequency,
//! where a biquad's past would burst out of it. A far jump is crossfaded, as a boost would ring on every partial that
//! it swept past.

use std::f64::consts::PI;

use fearless_simd::f64x2;

use crate::dsp::biquad::{Biquad, Shape};
use crate::dsp::follower::{Follower, approach};
use crate::dsp::prelude::*;
use crate::dsp::svf::HIGHEST_CUTOFF_SHARE;

/// A band glides to a frequency that is within this many octaves, divided by its Q.
const GLIDE_OCTAVES: f32 = 0.5;

/// The band-pass and low-pass integrators, each for left and right.
type Integrators = [[f64; 2]; 2];

#[derive(Clone, Copy, PartialEq)]
pub struct BandSetting {
    pub shape: Shape,
    pub hz: f32,
    pub q: f32,
}

#[derive(Clone, Copy)]
pub struct MovingBand {
    setting: BandSetting,
    /// At the start of the cell and at its end.
    coeffs: [BandCoeffs; 2],
    integrators: Integrators,
    /// The band as it was before a jump, and its share.
    leaving: (BandCoeffs, Integrators, Follower),
}

impl MovingBand {
    /// It carries on exactly as the biquad would, given that one's last two inputs and outputs.
    pub fn taking_over(
        setting: BandSetting,
        rate_hz: f32,
        inputs: [[f64; 2]; 2],
        outputs: [[f64; 2]; 2],
    ) -> MovingBand {
        let coeffs = BandCoeffs::of(setting, rate_hz);
        let integrators =
            coeffs.matching(&Biquad::design(setting.shape, setting.hz, setting.q, rate_hz), inputs, outputs);
        MovingBand { setting, coeffs: [coeffs; 2], integrators, leaving: (coeffs, integrators, Follower::default()) }
    }

    /// Sets out for the next cell. `fade` is the share of a crossfade that a cell covers.
    pub fn head_for(&mut self, wanted: BandSetting, fade: f32, rate_hz: f32) {
        self.coeffs[0] = self.coeffs[1];
        self.leaving.2.set((self.leaving.2.to - fade).max(0.0), false);
        if wanted == self.setting {
            return;
        }
        let octaves = (self.setting.hz / wanted.hz).log2();
        let is_far = octaves.abs() * wanted.q.max(1.0) > GLIDE_OCTAVES;
        let jumps = is_far && self.leaving.2.is_always(0.0);
        let hz = match (jumps, is_far) {
            (true, _) => wanted.hz,
            (false, true) => self.setting.hz,
            (false, false) => wanted.hz * approach(octaves, 0.0, (4.0 * fade).min(1.0)).exp2(),
        };
        self.setting = BandSetting { hz, ..wanted };
        self.coeffs[1] = BandCoeffs::of(self.setting, rate_hz);
        if jumps {
            self.leaving = (self.coeffs[0], std::mem::take(&mut self.integrators), Follower::at(1.0));
            self.coeffs[0] = self.coeffs[1];
        }
    }

    #[inline(always)]
    pub fn process<S: Simd>(&mut self, simd: S, span: Span, signal: &mut [f64x2<S>; CELL]) {
        let load = |[band, low]: Integrators| [band.simd_into(simd), low.simd_into(simd)];
        let (mut integrators, mut leaving) = (load(self.integrators), load(self.leaving.1));
        let (share, is_still) = (self.leaving.2, self.coeffs[0] == self.coeffs[1]);
        for frame in span.frames() {
            let (input, position) = (signal[frame], frame as i32 as f32);
            let coeffs = if is_still {
                self.coeffs[0]
            } else {
                self.coeffs[0].toward(&self.coeffs[1], f64::from(position) / CELL as f64)
            };
            signal[frame] = coeffs.step(&mut integrators, input);
            if share.from > 0.0 {
                let difference = self.leaving.0.step(&mut leaving, input) - signal[frame];
                signal[frame] = difference.mul_add(f64::from(share.from + share.step() * position), signal[frame]);
            }
        }
        (self.integrators, self.leaving.1) = ([*integrators[0], *integrators[1]], [*leaving[0], *leaving[1]]);
    }
}

#[derive(Clone, Copy, PartialEq)]
struct BandCoeffs {
    /// 1/d, g/d and g²/d, with g the warped frequency, k the damping and d = 1 + g·(g + k).
    steps: [f64; 3],
    /// The shares of the input, the band-pass and the low-pass.
    mix: [f64; 3],
}

impl BandCoeffs {
    fn of(BandSetting { shape, hz, q }: BandSetting, rate_hz: f32) -> BandCoeffs {
        let (g, k) = ((PI * f64::from((hz / rate_hz).min(HIGHEST_CUTOFF_SHARE))).tan(), f64::from(q).recip());
        let root = |gain: f32| f64::from(gain).sqrt();
        let (g, k, mix) = match shape {
            Shape::LowPass => (g, k, [0.0, 0.0, 1.0]),
            Shape::HighPass => (g, k, [1.0, -k, -1.0]),
            Shape::Bell(gain) => (g, k / root(gain), [1.0, k / root(gain) * (f64::from(gain) - 1.0), 0.0]),
            Shape::LowShelf(gain) => (g / root(gain).sqrt(), k, [1.0, k * (root(gain) - 1.0), f64::from(gain) - 1.0]),
            Shape::HighShelf(gain) => (
                g * root(gain).sqrt(),
                k,
                [f64::from(gain), k * (1.0 - root(gain)) * root(gain), 1.0 - f64::from(gain)],
            ),
        };
        let scale = (1.0 + g * (g + k)).recip();
        BandCoeffs { steps: [scale, g * scale, g * g * scale], mix }
    }

    #[inline(always)]
    fn toward(&self, other: &BandCoeffs, share: f64) -> BandCoeffs {
        let between =
            |from: [f64; 3], to: [f64; 3]| std::array::from_fn(|term| from[term] + (to[term] - from[term]) * share);
        BandCoeffs { steps: between(self.steps, other.steps), mix: between(self.mix, other.mix) }
    }

    #[inline(always)]
    fn step<S: Simd>(&self, [first, second]: &mut [f64x2<S>; 2], input: f64x2<S>) -> f64x2<S> {
        let drive = input - *second;
        let band = drive.mul_add(self.steps[1], *first * self.steps[0]);
        let low = drive.mul_add(self.steps[2], first.mul_add(self.steps[1], *second));
        (*first, *second) = (band + band - *first, low + low - *second);
        low.mul_add(self.mix[2], band.mul_add(self.mix[1], input * self.mix[0]))
    }

    fn matching(&self, Biquad { b, a }: &Biquad, inputs: [[f64; 2]; 2], outputs: [[f64; 2]; 2]) -> Integrators {
        // Two frames without input tell two states apart. Lane 0 starts from the first integrator, and lane 1 from
        // the second.
        let simd = fearless_simd::Fallback::new();
        let mut units: [f64x2<_>; 2] = [[1.0, 0.0].simd_into(simd), [0.0, 1.0].simd_into(simd)];
        let [now, next] = [(); 2].map(|()| self.step(&mut units, f64x2::splat(simd, 0.0)));
        let determinant = now[0] * next[1] - now[1] * next[0];
        let mut integrators = Integrators::default();
        for side in (0..2).filter(|_| determinant != 0.0) {
            let ([x1, x2], [y1, y2]) = (inputs.map(|past| past[side]), outputs.map(|past| past[side]));
            let wanted_now = b[1] * x1 + b[2] * x2 - a[0] * y1 - a[1] * y2;
            let wanted_next = b[2] * x1 - a[0] * wanted_now - a[1] * y1;
            integrators[0][side] = (wanted_now * next[1] - wanted_next * now[1]) / determinant;
            integrators[1][side] = (wanted_next * now[0] - wanted_now * next[0]) / determinant;
        }
        integrators
    }
}
