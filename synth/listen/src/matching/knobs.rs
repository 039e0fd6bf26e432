//! The continuous controls that the search turns. The parameter table gives each a scale on which one step is a modest,
//! audible change.

use fastrand::Rng;
use moondust_engine::groups::{ENVELOPES, LFOS, ROUTES};
use moondust_engine::{Param, Part, Patch, Search, SearchScale, SearchStage, Section, Unit};

use super::evaluator::{Evaluator, PlayedPatch};
use super::extras::moving_routes;

#[derive(Clone, Copy, Debug)]
pub(super) struct SearchKnob {
    /// `None` for the time that the key is held.
    pub param: Option<Param>,
    scale: SearchScale,
}

pub(super) const HOLD: SearchKnob = SearchKnob {
    param: None,
    scale: SearchScale {
        stage: SearchStage::Core,
        log_offset: None,
        step: 0.04,
        usual: (0.08, 4.0),
        limits: Some((0.08, 10.0)),
    },
};
/// By ratio, as a vibrato takes a hundredth of what a filter sweep does.
const ROUTE_AMOUNT: SearchScale =
    SearchScale { stage: SearchStage::Core, log_offset: Some(0.1), step: 0.2, usual: (1.0, 30.0), limits: None };

/// In the table's order.
pub(super) fn table_knobs() -> impl Iterator<Item = SearchKnob> {
    Param::ALL.into_iter().filter_map(|param| match param.search() {
        Search::Turned(scale) => Some(SearchKnob { param: Some(param), scale }),
        Search::Fixed | Search::Block => None,
    })
}

/// The knobs up to `stage` that are not locked and do something in this sound.
pub(super) fn live_knobs(evaluator: &Evaluator, sound: &PlayedPatch, stage: SearchStage) -> Vec<SearchKnob> {
    let patch = sound.patch.clone().with(Param::FinalEqEnabled, 1.0);
    let is_let_go = sound.hold_s < evaluator.seconds();
    let is_live = |param: Param| {
        let is_unreached = !is_let_go && ENVELOPES.iter().any(|envelope| envelope.release == param);
        let is_in_steps = LFOS.iter().any(|lfo| lfo.rate == param && patch.is_on(lfo.sync));
        let is_centred = param.unit() == Unit::Pan && patch[param] == 0.0 && !evaluator.is_wide;
        !(evaluator.is_locked(param)
            || is_centred
            || is_unreached
            || is_in_steps
            || is_dormant(&patch, param)
            || patch.inert(param).is_some())
    };
    let amounts =
        moving_routes(&patch).map(|slot| SearchKnob { param: Some(ROUTES[slot].amount), scale: ROUTE_AMOUNT });
    let knobs = [HOLD].into_iter().chain(table_knobs()).chain(amounts);
    knobs.filter(|knob| knob.scale.stage <= stage && knob.param.map_or(is_let_go, is_live)).collect()
}

/// A trace of sync, FM or ring explains nothing and slows every render, so such knobs wait until a move has raised them.
pub(super) fn is_dormant(patch: &Patch, param: Param) -> bool {
    param.is_added() && param.part() == Part::Source && patch[param] == param.default_value()
}

impl SearchKnob {
    pub fn section(&self) -> Option<Section> {
        self.param.map(Param::section)
    }

    pub fn is_equalizer(&self) -> bool {
        self.scale.stage == SearchStage::Equalizer
    }

    /// In steps.
    pub fn position(&self, sound: &PlayedPatch) -> f32 {
        self.position_of(self.param.map_or(sound.hold_s, |param| sound.patch[param]))
    }

    /// How many steps it can go down (as a negative number) and up.
    pub fn room(&self, sound: &PlayedPatch) -> (f32, f32) {
        let ((min, max), here) = (self.range(), self.position(sound));
        ((self.position_of(min) - here).min(0.0), (self.position_of(max) - here).max(0.0))
    }

    pub fn turn(&self, sound: &mut PlayedPatch, steps: f32) {
        self.move_to(sound, self.position(sound) + steps);
    }

    /// Moves it anywhere in its usual range.
    pub fn roll(&self, sound: &mut PlayedPatch, rng: &mut Rng) {
        let (low, high) = (self.position_of(self.scale.usual.0), self.position_of(self.scale.usual.1));
        self.move_to(sound, low + rng.f32() * (high - low));
    }

    fn move_to(&self, sound: &mut PlayedPatch, position: f32) {
        let scaled = position * self.scale.step;
        let (min, max) = self.range();
        let value = match self.scale.log_offset {
            None => scaled,
            Some(0.0) => scaled.exp(),
            Some(offset) => offset * scaled.abs().exp_m1().copysign(scaled),
        };
        let value = value.clamp(min, max);
        match self.param {
            Some(param) => sound.patch.set(param, value),
            None => sound.hold_s = value,
        }
        if self.is_equalizer() {
            sound.patch.set(Param::FinalEqEnabled, 1.0);
        }
    }

    fn position_of(&self, value: f32) -> f32 {
        let scaled = match self.scale.log_offset {
            None => value,
            Some(0.0) => value.ln(),
            Some(offset) => (value.abs() / offset).ln_1p().copysign(value),
        };
        scaled / self.scale.step
    }

    fn range(&self) -> (f32, f32) {
        self.scale.limits.or(self.param.map(Param::range)).unwrap_or(self.scale.usual)
    }
}
