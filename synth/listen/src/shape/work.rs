//! How much work a render is. A search is bounded by this and not by a clock, so that it ends alike on every machine.

use moondust_engine::groups::{FILTERS, FilterParams, OSCILLATORS};
use moondust_engine::{Param, Param::*, Patch};

use super::stages::oscillates;

/// The costs are nanoseconds a frame for one note, fitted to timed renders on the machine of docs/performance.md.
/// This one is for the oscillators and the measuring.
const BASE_NS: f32 = 42.0;
/// Each counts while its parameter has an effect.
const STAGES_NS: [(Param, f32); 12] = [
    (FilterDrive, 117.0),
    (ReverbWetMix, 26.0),
    (GrainDelayMix, 21.0),
    (HallDecay, 13.0),
    (CompressorMix, 13.0),
    (DelayDryWet, 11.0),
    (FlangerMix, 8.0),
    (LofiAmount, 7.0),
    (BitCrusherMix, 7.0),
    (PhaserMix, 5.0),
    (TransientMix, 5.0),
    (ChorusMix, 4.0),
];
const FILTER_NS: f32 = 16.0;
const OVERSAMPLING_NS: f32 = 13.0;
const OSCILLATING_NS: f32 = 43.0;
const UNISON_COPY_NS: f32 = 5.0;
/// At its lowest oversampling. Each further choice doubles it.
const CLIPPER_NS: f32 = 5.4;
/// A heavier patch is allowed more time, or it would hardly be searched.
const MOST_NS: f32 = 290.0;

/// About how many seconds one core takes to render and measure this many frames of a patch.
pub(super) fn estimate_s(patch: &Patch, frames: usize) -> f32 {
    let is_live = |param: Param| patch.inert(param).is_none();
    let filter_ns = |filter: &FilterParams| match filter.is_oversampled(patch) {
        _ if !is_live(filter.cutoff) => 0.0,
        true => FILTER_NS + OVERSAMPLING_NS,
        false => FILTER_NS,
    };
    let stacks = OSCILLATORS.iter().map(|it| it.unison_voices).filter(|&it| is_live(it) && patch[it] > 1.0);
    let frame_ns = BASE_NS
        + FILTERS.iter().map(filter_ns).sum::<f32>()
        + if oscillates(patch) { OSCILLATING_NS } else { 0.0 }
        + stacks.map(|copies| UNISON_COPY_NS * patch[copies]).sum::<f32>()
        + STAGES_NS.iter().filter(|(param, _)| is_live(*param)).map(|(_, ns)| ns).sum::<f32>()
        + if is_live(SoftClipperDrive) { CLIPPER_NS * patch[SoftClipperOversample].exp2() } else { 0.0 };
    1e-9 * frame_ns.min(MOST_NS) * frames as f32
}
