//! Finds a band of the final EQ for a job, without taking one that is doing another.

use moondust_engine::groups::{EQ_BANDS, EqBandParams};
use moondust_engine::{Param::FinalEqEnabled, Patch};

use super::stages::is_routed;

pub(super) const LOW_SHELF: EqBandParams = EQ_BANDS[0];
pub(super) const HIGH_SHELF: EqBandParams = EQ_BANDS[4];
pub(super) const BELLS: [EqBandParams; 3] = [EQ_BANDS[1], EQ_BANDS[2], EQ_BANDS[3]];
/// Next to the default, so that a shelf placed by a wish can be told from one that came with the sound.
pub(super) const SHELF_Q: f32 = 0.7;
/// A band set to less than this is free for another job.
const IDLE_GAIN_DB: f32 = 0.5;

/// Switches the EQ on, flat, unless it is on.
pub(super) fn switch_on(patch: &mut Patch) {
    if !patch.is_on(FinalEqEnabled) {
        EQ_BANDS.iter().for_each(|band| patch.set(band.gain, 0.0));
        patch.set(FinalEqEnabled, 1.0);
    }
}

pub(super) fn is_idle(patch: &Patch, band: EqBandParams) -> bool {
    !patch.is_on(FinalEqEnabled) || patch[band.gain].abs() < IDLE_GAIN_DB && !is_routed(patch, band.gain)
}

pub(super) fn octaves_away(patch: &Patch, band: EqBandParams, hz: f32) -> f32 {
    (patch[band.frequency] / hz).log2().abs()
}

/// A bell in use that is about as wide and within `reach` octaves, or else the nearest idle one.
pub(super) fn bell_for(patch: &Patch, hz: f32, q: f32, reach: f32) -> Option<EqBandParams> {
    let fits = |&band: &EqBandParams| {
        is_idle(patch, band) || octaves_away(patch, band, hz) <= reach && (patch[band.q] / q).log2().abs() < 1.4
    };
    let effort = |&band: &EqBandParams| octaves_away(patch, band, hz) + if is_idle(patch, band) { 100.0 } else { 0.0 };
    BELLS.into_iter().filter(fits).min_by(|first, second| effort(first).total_cmp(&effort(second)))
}

/// Puts an idle band where it is needed. One in use stays where it is.
pub(super) fn place(patch: &mut Patch, band: EqBandParams, hz: f32, q: f32) {
    switch_on(patch);
    if is_idle(patch, band) {
        patch.set(band.frequency, hz);
        patch.set(band.q, q);
    }
}

fn with_bells_in_order(patch: &Patch, order: [usize; 3]) -> Patch {
    let mut moved = patch.clone();
    for (to, from) in BELLS.into_iter().zip(order.map(|place| BELLS[place])) {
        for (to, from) in [(to.frequency, from.frequency), (to.gain, from.gain), (to.q, from.q)] {
            moved.set(to, patch[from]);
        }
    }
    moved
}

/// The same sound with its bells in whichever order costs least. Bells that routes move keep their places.
fn reordered(patch: &Patch, cost: impl Fn(&Patch) -> f32) -> Patch {
    const ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [1, 0, 2], [0, 2, 1], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
    let is_fixed = BELLS.iter().flat_map(|bell| [bell.frequency, bell.gain, bell.q]).any(|it| is_routed(patch, it));
    let orders = ORDERS.into_iter().take(if is_fixed { 1 } else { ORDERS.len() });
    let choices = orders.map(|order| with_bells_in_order(patch, order));
    choices.min_by(|first, second| cost(first).total_cmp(&cost(second))).unwrap_or_else(|| patch.clone())
}

/// The same sound with the bells that are in use running from low to high.
pub(super) fn sorted(patch: &Patch) -> Patch {
    reordered(patch, |patch| {
        let used = BELLS.into_iter().filter(|&bell| !is_idle(patch, bell));
        f32::from(!used.map(|bell| patch[bell.frequency]).is_sorted())
    })
}

/// The same sound with each bell in the place that it has in `other`.
pub(crate) fn aligned_with(patch: &Patch, other: &Patch) -> Patch {
    reordered(patch, |patch| {
        let cost = |bell: EqBandParams| match (is_idle(patch, bell), is_idle(other, bell)) {
            (true, true) => 0.0,
            (false, false) => octaves_away(patch, bell, other[bell.frequency]),
            _ => 0.5,
        };
        BELLS.into_iter().map(cost).sum()
    })
}
