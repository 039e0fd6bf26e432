//! The stages that a sound can do without: each has a switch, and an amount at which it is silent.

use moondust_engine::groups::{EQ_BANDS, FILTERS, FilterParams, MACROS};
use moondust_engine::menus::RouteSource;
use moondust_engine::{Param, Param::*, Patch, Route};

#[derive(Clone, Copy, PartialEq)]
pub(super) struct OptionalStage {
    pub switch: Param,
    pub amount: Param,
}

const fn stage(switch: Param, amount: Param) -> OptionalStage {
    OptionalStage { switch, amount }
}

pub(super) const REVERBS: [OptionalStage; 2] = [stage(ReverbEnabled, ReverbWetMix), stage(HallEnabled, HallMix)];
pub(super) const DELAYS: [OptionalStage; 2] =
    [stage(DelayEnabled, DelayDryWet), stage(GrainDelayEnabled, GrainDelayMix)];

pub(super) const OPTIONAL_STAGES: [OptionalStage; 15] = [
    REVERBS[0],
    REVERBS[1],
    DELAYS[0],
    DELAYS[1],
    stage(SubOscOn, SubOscLevel),
    stage(Lfo1Enabled, Lfo1Depth),
    stage(Lfo2Enabled, Lfo2Depth),
    stage(TransientEnabled, TransientMix),
    stage(ChorusEnabled, ChorusMix),
    stage(PhaserEnabled, PhaserMix),
    stage(FlangerEnabled, FlangerMix),
    stage(BitCrusherEnabled, BitCrusherMix),
    stage(TranceGateEnabled, TranceGateMix),
    stage(CompressorEnabled, CompressorMix),
    stage(SoftClipperEnabled, SoftClipperMix),
];

impl OptionalStage {
    pub fn is_heard(self, patch: &Patch) -> bool {
        patch.inert(self.amount).is_none() && patch[self.amount] > 0.0
    }
}

/// Whether a Classic or a mod filter sounds by itself.
pub(super) fn oscillates(patch: &Patch) -> bool {
    let is_classic = |filter: &&FilterParams| filter.cutoff != FilterCutoff || patch.inert(FilterDrive).is_some();
    FILTERS.iter().filter(is_classic).any(|it| patch.inert(it.cutoff).is_none() && it.oscillates(patch))
}

pub(super) fn is_routed(patch: &Patch, param: Param) -> bool {
    patch.routes().any(|(_, route)| Some(route.target) == param.route_target())
}

/// The routes that act while no controller is touched, unlike a vibrato that waits for the wheel.
pub(super) fn routes_at_work(patch: &Patch) -> impl Iterator<Item = (usize, Route)> {
    let is_at_rest = move |via: RouteSource| {
        matches!(via, RouteSource::Wheel | RouteSource::Pressure | RouteSource::Slide | RouteSource::Bend)
            || MACROS.iter().any(|&(knob, source)| source == via && patch[knob] == 0.0)
    };
    patch.routes().filter(move |(_, route)| !is_at_rest(route.via))
}

/// Switches off each stage that a change has turned down to nothing. It keeps its amount, for when it is switched on again.
pub(super) fn switch_off_the_silenced(before: &Patch, after: &mut Patch) {
    let was_silenced = |after: &Patch, amounts: &[Param]| {
        amounts.iter().all(|&amount| after[amount] == 0.0 && !is_routed(after, amount))
            && amounts.iter().any(|&amount| before[amount] != 0.0)
    };
    for stage in OPTIONAL_STAGES {
        // The drum's switch also delays the voices.
        let does_more = stage.switch == TransientEnabled && after[TransientKaDonk] > 0.0;
        if was_silenced(after, &[stage.amount]) && !does_more {
            after.set(stage.switch, 0.0);
            after.set(stage.amount, before[stage.amount]);
        }
    }
    if was_silenced(after, &[LofiAmount, AnalogDrift]) {
        after.set(LofiEnabled, 0.0);
    }
    if was_silenced(after, &EQ_BANDS.map(|band| band.gain)) {
        after.set(FinalEqEnabled, 0.0);
    }
}

/// The same sound, with each stage that only `other` uses switched on as it is there, but silent. From here a stage
/// comes in smoothly.
pub(crate) fn with_silent_stages_of(patch: &Patch, other: &Patch) -> Patch {
    let mut ready = patch.clone();
    let mut bring_in = |switch: Param, amounts: &[Param]| {
        switch.section().params().for_each(|param| ready.set(param, other[param]));
        amounts.iter().for_each(|&amount| ready.set(amount, 0.0));
    };
    for stage in OPTIONAL_STAGES.into_iter().filter(|stage| stage.is_heard(other) && !stage.is_heard(patch)) {
        if stage.switch.section().params().skip(1).all(|param| patch.inert(param).is_some() || param == stage.amount) {
            bring_in(stage.switch, &[stage.amount]);
        }
    }
    for (switch, amounts) in
        [(LofiEnabled, &[LofiAmount, AnalogDrift][..]), (FinalEqEnabled, &EQ_BANDS.map(|band| band.gain))]
    {
        if other.is_on(switch) && !patch.is_on(switch) {
            bring_in(switch, amounts);
        }
    }
    // What cannot be heard yet may as well stand where it will be needed.
    for param in patch.differences(other) {
        if ready.inert(param).is_some() && other.inert(param).is_none() {
            ready.set(param, other[param]);
        }
    }
    ready
}
