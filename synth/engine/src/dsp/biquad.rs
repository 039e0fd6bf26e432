//! Second-order filter designs from Bristow-Johnson's Audio EQ Cookbook.

use std::f64::consts::TAU;

use super::svf::HIGHEST_CUTOFF_SHARE;

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    LowPass,
    HighPass,
    /// Shelves and bells carry their gain as an amplitude ratio.
    LowShelf(f32),
    HighShelf(f32),
    Bell(f32),
}

/// y[n] = b₀·x[n] + b₁·x[n−1] + b₂·x[n−2] − a₁·y[n−1] − a₂·y[n−2]
#[derive(Clone, Copy, PartialEq)]
pub struct Biquad {
    pub b: [f64; 3],
    pub a: [f64; 2],
}

impl Default for Biquad {
    /// A wire.
    fn default() -> Self {
        Biquad { b: [1.0, 0.0, 0.0], a: [0.0, 0.0] }
    }
}

impl Biquad {
    pub fn design(shape: Shape, hz: f32, q: f32, rate_hz: f32) -> Biquad {
        let (sin, cos) = (TAU * f64::from((hz / rate_hz).min(HIGHEST_CUTOFF_SHARE))).sin_cos();
        let alpha = sin / (2.0 * f64::from(q));
        let resonator = |width: f64| [1.0 + width, -2.0 * cos, 1.0 - width];
        // `side` is 1 for a low shelf and -1 for a high one.
        let shelf = |gain: f32, side: f64| {
            let root = f64::from(gain).sqrt();
            let slope = 2.0 * alpha * root.sqrt();
            let terms = |cos: f64, sign: f64| {
                let centre = (root + 1.0) - (root - 1.0) * cos;
                [centre + slope, 2.0 * sign * ((root - 1.0) - (root + 1.0) * cos), centre - slope]
            };
            (terms(side * cos, side).map(|term| root * term), terms(-side * cos, -side))
        };
        let (b, a) = match shape {
            Shape::LowPass => ([0.5, 1.0, 0.5].map(|term| term * (1.0 - cos)), resonator(alpha)),
            Shape::HighPass => ([0.5, -1.0, 0.5].map(|term| term * (1.0 + cos)), resonator(alpha)),
            Shape::LowShelf(gain) => shelf(gain, 1.0),
            Shape::HighShelf(gain) => shelf(gain, -1.0),
            Shape::Bell(gain) => {
                let root = f64::from(gain).sqrt();
                (resonator(alpha * root), resonator(alpha / root))
            }
        };
        Biquad { b: b.map(|term| term / a[0]), a: [a[1] / a[0], a[2] / a[0]] }
    }

    pub fn response(&self, hz: f32, rate_hz: f32) -> f32 {
        let (sin, cos) = (TAU * f64::from(hz / rate_hz)).sin_cos();
        let magnitude = |[first, middle, last]: [f64; 3]| ((first + last) * cos + middle).hypot((first - last) * sin);
        (magnitude(self.b) / magnitude([1.0, self.a[0], self.a[1]])) as f32
    }
}
