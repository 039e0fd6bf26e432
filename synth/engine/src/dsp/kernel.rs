//! Kaiser-windowed sincs, and polynomials that stand for their integrals, as vectors cannot look up tables.

use std::f64::consts::PI;

/// A low-pass kernel, in samples.
#[derive(Clone, Copy)]
pub struct Kernel {
    /// It is zero beyond this, on either side.
    pub reach: f64,
    /// As a share of the rate.
    pub cutoff: f64,
    pub kaiser_beta: f64,
}

impl Kernel {
    /// Not normalised.
    pub fn at(self, distance: f64) -> f64 {
        let quarter_square = self.kaiser_beta.powi(2) * (1.0 - (distance / self.reach).powi(2)) / 4.0;
        let bessel = (1..18).rev().fold(1.0, |sum, k| 1.0 + sum * (quarter_square / f64::from(k * k)));
        let angle = 2.0 * PI * self.cutoff * distance;
        bessel * if angle == 0.0 { 1.0 } else { angle.sin() / angle }
    }

    pub fn area(self) -> f64 {
        2.0 * self.step_left(0.0)
    }

    /// The part of a step that is still missing at a distance after it, times the area.
    pub fn step_left(self, distance: f64) -> f64 {
        self.integrate_from(distance, |t| self.at(t))
    }

    /// How far a corner with a unit change of slope is rounded at a distance, times the area.
    pub fn rounding(self, distance: f64) -> f64 {
        self.integrate_from(distance, |t| (t - distance) * self.at(t))
    }

    /// Simpson's rule, up to the end of the reach.
    fn integrate_from(self, start: f64, function: impl Fn(f64) -> f64) -> f64 {
        const STEPS: u32 = 64;
        let step = (self.reach - start) / f64::from(STEPS);
        let weight = |i: u32| if i == 0 || i == STEPS { 1.0 } else { f64::from(2 + 2 * (i % 2)) };
        (0..=STEPS).map(|i| weight(i) * function(start + step * f64::from(i))).sum::<f64>() * step / 3.0
    }
}

/// The coefficients of the powers of x that follow a function between -1 and 1. It interpolates at the Chebyshev
/// nodes, in Newton's form, then multiplies out.
pub fn fit<const TERMS: usize>(function: impl Fn(f64) -> f64) -> [f32; TERMS] {
    let nodes: [f64; TERMS] = std::array::from_fn(|i| (PI * (i as f64 + 0.5) / TERMS as f64).cos());
    let mut terms = nodes.map(function);
    for order in 1..TERMS {
        for i in (order..TERMS).rev() {
            terms[i] = (terms[i] - terms[i - 1]) / (nodes[i] - nodes[i - order]);
        }
    }
    for order in (0..TERMS - 1).rev() {
        for i in order..TERMS - 1 {
            terms[i] -= nodes[order] * terms[i + 1];
        }
    }
    terms.map(|term| term as f32)
}
