//! Building blocks that voices and effects share.

pub mod biquad;
pub mod blend;
pub mod crossfade;
pub mod declick;
pub mod follower;
pub mod grid;
pub mod instruction_set;
pub mod kernel;
pub mod math;
pub mod phasor;
pub mod processor;
pub mod random;
pub mod ring;
pub mod svf;
pub mod transpose;

/// What nearly every piece of signal code needs.
pub mod prelude {
    pub use fearless_simd::f32x4;
    pub use fearless_simd::prelude::*;

    pub use super::grid::{CELL, Frames, Ramp, Span, StereoFrames, Wide, positions};
    pub use super::math::{self, Float};
    pub use super::{REFERENCE_RATE_HZ, decay_per_frame, gain_from_db};
    pub use crate::controls::Controls;
    pub use crate::menus::Menu;
    pub use crate::{Param, Patch, Section};
}

/// Presets were made at this rate. Whatever Space Dust counts in samples is scaled from it.
pub const REFERENCE_RATE_HZ: f32 = 48_000.0;

/// What is left after one frame of a decay with this time constant.
pub fn decay_per_frame(time_constant_s: f32, rate_hz: f32) -> f32 {
    (-1.0 / (time_constant_s * rate_hz)).exp()
}

/// The pole that decays in the same time as `reference_pole` does at the reference rate.
pub fn pole_at_rate(reference_pole: f32, rate_hz: f32) -> f32 {
    reference_pole.powf(REFERENCE_RATE_HZ / rate_hz)
}

/// Keeps white noise at the same level in each band, as a higher rate spreads it more thinly.
pub fn white_noise_gain(rate_hz: f32) -> f32 {
    (rate_hz / REFERENCE_RATE_HZ).sqrt()
}

pub fn gain_from_db(db: f32) -> f32 {
    (db * (std::f32::consts::LOG2_10 / 20.0)).exp2()
}

/// The places of the ones in a mask, lowest first.
#[inline(always)]
pub fn set_bits(mut mask: u32) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let place = (mask != 0).then_some(mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        place
    })
}
