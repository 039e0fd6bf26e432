//! Parameter values as CLAP counts them.

use crate::params::steps;
use moondust_engine::Param;

/// CLAP's number for a value: the knob's position, or which step it is on.
pub(super) fn clap_value(param: Param, value: f32) -> f64 {
    let knob = f64::from(param.to_knob(value));
    steps(param).map_or(knob, |steps| (knob * f64::from(steps)).round())
}

pub(super) fn knob_position(param: Param, clap_value: f64) -> f64 {
    clap_value / f64::from(steps(param).unwrap_or(1))
}
