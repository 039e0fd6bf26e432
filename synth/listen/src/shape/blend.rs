//! A patch part of the way between two others, or further along the same line.

use moondust_engine::{Kind, Param, Patch, Unit};

use super::equalizer;
use super::stages::{switch_off_the_silenced, with_silent_stages_of};

/// At a `share` of 0 it sounds as `from` does, and at 1 as `to`. Switches and menus change just past half way.
pub(super) fn blend(from: &Patch, to: &Patch, share: f32) -> Patch {
    let from = equalizer::aligned_with(from, to);
    let (start, end) = (with_silent_stages_of(&from, to), with_silent_stages_of(to, &from));
    let mut blended = end.clone();
    for param in start.differences(&end) {
        blended.set(param, between(param, start[param], end[param], share));
    }
    switch_off_the_silenced(if share < 0.5 { to } else { &from }, &mut blended);
    blended
}

pub(crate) fn between(param: Param, from: f32, to: f32, share: f32) -> f32 {
    let is_ratio = matches!(param.unit(), Unit::Hertz | Unit::Seconds | Unit::Milliseconds | Unit::Gain | Unit::Q);
    match param.kind() {
        Kind::Number { .. } if is_ratio && from > 0.0 && to > 0.0 => from * (to / from).powf(share),
        Kind::Number { .. } => from + share * (to - from),
        Kind::Switch | Kind::Choice(_) if share > 0.5 => to,
        Kind::Switch | Kind::Choice(_) => from,
    }
}

#[cfg(test)]
mod tests {
    use moondust_engine::Param::*;

    use super::*;

    #[test]
    fn frequencies_move_by_ratio_and_a_new_effect_fades_in() {
        let from = Patch::default().with(FilterCutoff, 4_000.0);
        let to = from.clone().with(FilterCutoff, 1_000.0).with(ReverbEnabled, 1.0).with(ReverbWetMix, 0.2);
        let half = blend(&from, &to, 0.5);
        assert_eq!((half[FilterCutoff], half[ReverbWetMix], half.is_on(ReverbEnabled)), (2_000.0, 0.1, true));
        assert_eq!(blend(&from, &to, 1.5)[FilterCutoff], 500.0);
        assert!(!blend(&from, &to, 0.0).is_on(ReverbEnabled));
    }
}
