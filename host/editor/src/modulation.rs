//! Where the routes and the two shared LFOs take each knob.

use egui::Rangef;
use moondust_engine::groups::{FILTERS, LFOS, MOD_FILTERS};
use moondust_engine::menus::{LfoTarget, Menu, RouteSource};
use moondust_engine::{Param, Param::*, Patch, Route, RouteTarget};

/// Of a knob's travel, for a route that has just been made.
const FIRST_AMOUNT_PERCENT: f32 = 25.0;
/// A quarter of a semitone's worth of vibrato is plenty, where an envelope wants its octave.
const FIRST_VIBRATO_PERCENT: f32 = 0.5;

/// What the musician is doing with the sources, and what those are doing to the sound.
#[derive(Default)]
pub struct ModulationView {
    /// The source whose routes are picked out.
    pub selected: Option<RouteSource>,
    /// The source that is on its way to a knob.
    pub dragged: Option<RouteSource>,
    /// Each source's value in the newest voice, in the order of [`RouteSource::ALL`]. Empty while none sounds.
    pub source_values: Vec<f32>,
}

impl ModulationView {
    pub fn value_of(&self, source: RouteSource) -> Option<f32> {
        RouteSource::ALL.iter().zip(&self.source_values).find(|(each, _)| **each == source).map(|(_, &value)| value)
    }

    /// The source times the via source, if a note sounds.
    pub fn share_in_use(&self, route: Route) -> Option<f32> {
        let via = if route.via == RouteSource::Off { 1.0 } else { self.value_of(route.via)? };
        Some(self.value_of(route.source)? * via)
    }

    /// The value that is being played, if a note sounds and something moves the parameter.
    pub fn live_value(&self, patch: &Patch, param: Param) -> Option<f32> {
        self.value_of(RouteSource::Velocity).and_then(|_| reach(patch, param))?;
        let turns =
            routes_to(patch, param).filter_map(|(_, it)| Some(it.amount_percent / 100.0 * self.share_in_use(it)?));
        let swings = lfo_depths(patch, param).filter_map(|(source, depth)| Some(depth * self.value_of(source)?));
        Some(moved(patch, param, turns.sum(), swings.sum()))
    }
}

/// Each with its slot.
pub fn routes_to(patch: &Patch, param: Param) -> impl Iterator<Item = (usize, Route)> {
    patch.routes().filter(move |(_, route)| route.target == RouteTarget::Param(param))
}

/// The knob's positions between which the parameter can move. `None` if nothing moves it.
pub fn reach(patch: &Patch, param: Param) -> Option<Rangef> {
    let swing: f32 = lfo_depths(patch, param).map(|(_, depth)| depth).sum();
    let turns = routes_to(patch, param).map(|(_, route)| turns_of(route)).reduce(|a, b| [a[0] + b[0], a[1] + b[1]]);
    let [down, up] = turns.or((swing > 0.0).then_some([0.0; 2]))?;
    Some(Rangef::new(param.to_knob(moved(patch, param, down, -swing)), param.to_knob(moved(patch, param, up, swing))))
}

/// The least and the most that a route adds to its knob's position.
pub fn turns_of(route: Route) -> [f32; 2] {
    let turn = route.amount_percent / 100.0;
    let other_end = if route.source.is_bipolar() || route.via.is_bipolar() { -turn } else { 0.0 };
    [turn.min(other_end), turn.max(other_end)]
}

/// A new route that is plain to hear, in the direction in which its knob has room.
pub fn first_route(patch: &Patch, source: RouteSource, target: RouteTarget) -> Route {
    let amount_percent = match target {
        RouteTarget::Pitch if source.is_bipolar() => FIRST_VIBRATO_PERCENT,
        RouteTarget::Param(param) if param.to_knob(patch[param]) > 0.8 && !source.is_bipolar() => -FIRST_AMOUNT_PERCENT,
        _ => FIRST_AMOUNT_PERCENT,
    };
    Route { source, target, amount_percent, via: RouteSource::Off }
}

/// Routes turn the knob, and the shared LFOs then scale its value.
fn moved(patch: &Patch, param: Param, turn: f32, swing: f32) -> f32 {
    let turned = param.from_knob((param.to_knob(patch[param]) + turn).clamp(0.0, 1.0));
    let (min, max) = param.range();
    (turned * (1.0 + swing).clamp(0.0, 2.0)).clamp(min, max)
}

/// The shared LFOs that scale this parameter, each with the share of its value by which it swings.
fn lfo_depths(patch: &Patch, param: Param) -> impl Iterator<Item = (RouteSource, f32)> {
    LFOS.into_iter().enumerate().filter_map(move |(index, lfo)| {
        let (moves, full_swing) = match patch.menu(lfo.target) {
            LfoTarget::Pitch => return None,
            LfoTarget::Filter => {
                (FILTERS[if patch.is_on(MOD_FILTERS[index].link) { 0 } else { 1 + index }].cutoff, 1.0)
            }
            LfoTarget::MasterVolume => (MasterVolume, 2.0),
            LfoTarget::Osc1Level => (Osc1Level, 2.0),
            LfoTarget::Osc2Level => (Osc2Level, 2.0),
            LfoTarget::NoiseLevel => (NoiseLevel, 2.0),
        };
        (moves == param && patch.is_on(lfo.enabled)).then(|| (lfo.source, full_swing * patch[lfo.depth] / 100.0))
    })
}
