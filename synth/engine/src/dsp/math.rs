//! Elementary functions on vectors.

use std::f32::consts::LN_2;

use fearless_simd::prelude::*;

use super::grid::Wide;

/// A vector of `f32`, of any width.
pub trait Float<S: Simd>: SimdFloat<S, Element = f32> {
    #[inline(always)]
    fn read(simd: S, values: &[f32], at: usize) -> Self {
        Self::from_slice(simd, &values[at..at + Self::LEN])
    }

    #[inline(always)]
    fn write(self, values: &mut [f32], at: usize) {
        self.store_slice(&mut values[at..at + Self::LEN]);
    }

    /// Limits to ±`limit`.
    #[inline(always)]
    fn clip(self, limit: f32) -> Self {
        self.min(limit).max(-limit)
    }

    #[inline(always)]
    fn limit(self, low: f32, high: f32) -> Self {
        self.min(high).max(low)
    }

    /// `self` at a share of 0, and `other` at 1.
    #[inline(always)]
    fn toward(self, other: Self, share: impl SimdInto<Self, S>) -> Self {
        (other - self).mul_add(share, self)
    }

    /// Valid below 2^22. Unlike `round`, it is one cheap step on every instruction set.
    #[inline(always)]
    fn nearest_whole(self) -> Self {
        (self + ROUNDER) - ROUNDER
    }
}

impl<S: Simd, V: SimdFloat<S, Element = f32>> Float<S> for V {}

/// 1.5 × 2^23: adding it leaves no bits for a fraction.
const ROUNDER: f32 = 12_582_912.0;

/// Where [`tanh_within`] reaches 1.
const TANH_REACH: f32 = 4.97;

#[inline(always)]
pub fn tanh<S: Simd, V: Float<S>>(x: V) -> V {
    tanh_within(x, TANH_REACH)
}

/// tanh of `x` limited to ±`limit`: the [7/6] Padé approximant, within 1e-4. The terms are paired to keep the chain
/// short, as feedback loops wait on it.
#[inline(always)]
pub fn tanh_within<S: Simd, V: Float<S>>(x: V, limit: f32) -> V {
    let x = x.clip(limit.min(TANH_REACH));
    let square = x * x;
    let fourth = square * square;
    let numerator = ((square + 378.0) * x).mul_add(fourth, square.mul_add(17_325.0, 135_135.0) * x);
    numerator / square.mul_add(28.0, 3_150.0).mul_add(fourth, square.mul_add(62_370.0, 135_135.0))
}

/// Space Dust's saturator. It is like tanh up to 3 and then rises again, which presets rely on.
#[inline(always)]
pub fn saturate<S: Simd, V: Float<S>>(x: V) -> V {
    let x = x.clip(9.0);
    x * x.mul_add(x, 27.0) / (x * x).mul_add(9.0, 27.0)
}

/// tan of an angle up to 1.54 as a numerator and a denominator: the [5/4] Padé approximant.
#[inline(always)]
pub fn tan_fraction<S: Simd, V: Float<S>>(angle: V) -> (V, V) {
    let square = angle * angle;
    let numerator = square.mul_add(1.0 / 945.0, -1.0 / 9.0).mul_add(square, 1.0) * angle;
    (numerator, square.mul_add(1.0 / 63.0, -4.0 / 9.0).mul_add(square, 1.0))
}

/// The sine of a phase between -0.5 and 0.5 turns, within 1e-6.
#[inline(always)]
pub fn sine<S: Simd, V: Float<S>>(turns: V) -> V {
    let folded = turns.abs().min(-turns.abs() + 0.5).copysign(turns);
    let square = folded * folded;
    let series = square.mul_add(39.536_705, -76.549_78).mul_add(square, 81.601_006).mul_add(square, -41.341_656);
    series.mul_add(square, std::f32::consts::TAU) * folded
}

/// The value a `fraction` of the way from the second of four evenly spaced points to the third (Lagrange).
#[inline(always)]
pub fn cubic<S: Simd, V: Float<S>>([before, first, second, after]: [V; 4], fraction: V) -> V {
    let bend = (before + second).mul_sub(0.5, first);
    let twist = (after - before).mul_add(1.0 / 6.0, (first - second) * 0.5);
    twist.mul_add(fraction, bend).mul_add(fraction, second - first - bend - twist).mul_add(fraction, first)
}

/// Any phase, brought between -0.5 and 0.5 turns.
#[inline(always)]
pub fn wrap<S: Simd, V: Float<S>>(turns: V) -> V {
    turns - turns.nearest_whole()
}

/// 2^x within 4e-6 of its value, and exactly 1 at 0.
#[inline(always)]
pub fn exp2<S: Simd>(x: Wide<S>) -> Wide<S> {
    let x = x.clip(125.0);
    let shifted = x + ROUNDER;
    let fraction = (x - (shifted - ROUNDER)) * LN_2;
    let series = fraction.mul_add(1.0 / 120.0, 1.0 / 23.9).mul_add(fraction, 1.0 / 6.0).mul_add(fraction, 0.5);
    let power = series.mul_add(fraction, 1.0).mul_add(fraction, 1.0);
    Wide::<S>::from_bits(power.to_bits() + (shifted.to_bits() << 23))
}

/// log2 of a positive normal number, within 1e-5.
#[inline(always)]
pub fn log2<S: Simd>(x: Wide<S>) -> Wide<S> {
    let exponent = (x.to_bits() - std::f32::consts::FRAC_1_SQRT_2.to_bits()).bitcast::<S::i32s>() >> 23;
    let mantissa = Wide::<S>::from_bits(x.to_bits() - (exponent << 23).bitcast::<S::u32s>());
    let ratio = (mantissa - 1.0) / (mantissa + 1.0);
    let square = ratio * ratio;
    let series = square.mul_add(0.4 / LN_2, 2.0 / 3.0 / LN_2).mul_add(square, 2.0 / LN_2);
    series.mul_add(ratio, exponent.to_float::<Wide<S>>())
}

#[cfg(test)]
mod tests {
    use fearless_simd::Fallback;

    use super::*;

    fn worst_error(from: f64, to: f64, ours: impl Fn(Wide<Fallback>) -> f32, error: impl Fn(f64, f64) -> f64) -> f64 {
        let points = (0..=20_000).map(|step| (from + (to - from) * f64::from(step) / 20_000.0) as f32);
        points
            .map(|x| error(f64::from(x), f64::from(ours(Wide::<Fallback>::splat(Fallback::new(), x)))).abs())
            .fold(0.0, f64::max)
    }

    #[test]
    fn approximations_keep_their_stated_accuracy() {
        assert!(worst_error(-20.0, 20.0, |x| tanh(x)[0], |x, y| y - x.tanh()) < 1e-4);
        assert!(worst_error(-0.5, 0.5, |x| sine(x)[0], |x, y| y - (x * std::f64::consts::TAU).sin()) < 1e-6);
        assert!(worst_error(-30.0, 30.0, |x| exp2::<Fallback>(x)[0], |x, y| y / x.exp2() - 1.0) < 4e-6);
        assert!(worst_error(1e-6, 40.0, |x| log2::<Fallback>(x)[0], |x, y| y - x.log2()) < 1e-5);
        let tan = |x: Wide<Fallback>| (tan_fraction(x).0 / tan_fraction(x).1)[0];
        assert!(worst_error(1e-4, 1.54, tan, |x, y| y.atan() / x - 1.0) < 1e-5);
    }
}
