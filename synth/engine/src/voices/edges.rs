//! What to add to a naive wave near its steps and corners so that it is band-limited.
//!
//! The wave is in effect convolved with a Kaiser-windowed sinc that reaches six frames either way (Brandt, "Hard Sync
//! Without Aliasing"; Esqueda and others, "Rounding Corners with BLAMP"). The distance to an edge is predicted from
//! the phase, so there is no latency and no state. The residuals are polynomials, as vectors cannot look up tables.

use std::sync::LazyLock;

use crate::dsp::kernel::{Kernel, fit};
use crate::dsp::prelude::*;

pub const REACH_FRAMES: f32 = 6.0;
const KERNEL: Kernel = Kernel { reach: REACH_FRAMES as f64, cutoff: 0.475, kaiser_beta: 7.5 };
const TERMS: usize = 18;

/// Powers of x, which runs from -1 at the edge to 1 at the end of the reach.
#[derive(Clone, Copy)]
pub struct Residual([f32; TERMS]);

#[derive(Clone, Copy)]
pub struct Edges {
    /// The part of a unit step that is still missing at a distance: 0.5 at the edge.
    pub step: Residual,
    /// How far a corner with a unit change of slope is rounded at a distance.
    pub corner: Residual,
}

impl Edges {
    pub fn get() -> Edges {
        static EDGES: LazyLock<Edges> = LazyLock::new(|| {
            let area = KERNEL.area();
            let residual =
                |left: fn(Kernel, f64) -> f64| Residual(fit(|x| left(KERNEL, (x + 1.0) * KERNEL.reach / 2.0) / area));
            Edges { step: residual(Kernel::step_left), corner: residual(Kernel::rounding) }
        });
        *EDGES
    }
}

impl Residual {
    #[inline(always)]
    pub fn at<S: Simd>(&self, simd: S, distance_frames: Wide<S>) -> Wide<S> {
        let x = distance_frames.min(REACH_FRAMES).mul_sub(2.0 / REACH_FRAMES, 1.0);
        let square = x * x;
        let (mut even, mut odd) =
            (Wide::<S>::splat(simd, self.0[TERMS - 2]), Wide::<S>::splat(simd, self.0[TERMS - 1]));
        for pair in (0..TERMS / 2 - 1).rev() {
            even = even.mul_add(square, self.0[2 * pair]);
            odd = odd.mul_add(square, self.0[2 * pair + 1]);
        }
        distance_frames.simd_lt(REACH_FRAMES).select(odd.mul_add(x, even), Wide::<S>::splat(simd, 0.0))
    }

    /// The sum over the edges beyond the nearest one, which reach a frame only on the highest notes.
    #[inline(always)]
    pub fn beyond<S: Simd>(&self, simd: S, nearest: Wide<S>, train: Train<Wide<S>>) -> Wide<S> {
        let mut sum = Wide::<S>::splat(simd, 0.0);
        let (mut distance, mut sign) = (train.spacing_frames, train.alternation);
        while (distance - nearest).simd_lt(REACH_FRAMES).any_true() {
            let pair = self.at(simd, distance - nearest).mul_add(train.mirror, self.at(simd, distance + nearest));
            sum = pair.mul_add(sign, sum);
            distance += train.spacing_frames;
            sign *= train.alternation;
        }
        sum
    }
}

/// Evenly spaced edges. Each is `alternation` times the one before, and those on the far side count `mirror` times.
pub struct Train<V> {
    pub spacing_frames: V,
    pub alternation: f32,
    pub mirror: f32,
}
