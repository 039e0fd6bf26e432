//! Routes: a source, times a second source if there is one, times an amount, moves a target.

use super::groups::{MACROS, ROUTES};
use super::menus::{Menu, RouteSource};
use super::row::Routing;
use super::table::{IDS, ROUTINGS};
use super::{Param, Patch};

/// How far a route at 100 % moves the pitch.
pub(crate) const PITCH_SPAN_SEMITONES: f32 = 48.0;

/// What a route can move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RouteTarget {
    /// Every oscillator of a voice; 100 % is 48 semitones.
    Pitch,
    /// A voice's gain after its filters, which is 1 plus the amount.
    Amp,
    /// A voice's place; 50 % goes from the centre to the right.
    Pan,
    /// One for which [`Param::route_target`] gives a target.
    Param(Param),
}

/// The targets with the first codes. Code 0 is Off.
const VOICE_TARGETS: [RouteTarget; 3] = [RouteTarget::Pitch, RouteTarget::Amp, RouteTarget::Pan];

pub(crate) const TARGET_CODES: usize = {
    let (mut count, mut index) = (1 + VOICE_TARGETS.len(), 0);
    while index < Param::COUNT {
        count += !matches!(ROUTINGS[index], Routing::Unrouted) as usize;
        index += 1;
    }
    count
};

static TARGETS: [Option<RouteTarget>; TARGET_CODES] = {
    let (mut targets, mut index) = ([None; TARGET_CODES], 0);
    while index < VOICE_TARGETS.len() + Param::COUNT {
        let target = match index.checked_sub(VOICE_TARGETS.len()) {
            None => VOICE_TARGETS[index],
            Some(row) => RouteTarget::Param(Param::ALL[row]),
        };
        if target.code() != 0 {
            assert!(target.code() < TARGET_CODES, "a new route code must be the next free one");
            assert!(targets[target.code()].is_none(), "two rows have the same route code");
            targets[target.code()] = Some(target);
        }
        index += 1;
    }
    targets
};

pub(super) static ROUTE_TARGET_LABELS: [&str; TARGET_CODES] = {
    let (mut labels, mut code) = (["Off"; TARGET_CODES], 0);
    while code < TARGET_CODES {
        if let Some(target) = TARGETS[code] {
            labels[code] = target.id();
        }
        code += 1;
    }
    labels
};

impl RouteTarget {
    /// Every target, by code.
    pub fn all() -> impl Iterator<Item = RouteTarget> {
        TARGETS.iter().flatten().copied()
    }

    pub const fn id(self) -> &'static str {
        match self {
            RouteTarget::Pitch => "pitch",
            RouteTarget::Amp => "amp",
            RouteTarget::Pan => "pan",
            RouteTarget::Param(param) => IDS[param.index()],
        }
    }

    /// As a patch stores it. It is 0 for a parameter that routes cannot move.
    pub(crate) const fn code(self) -> usize {
        match self {
            RouteTarget::Pitch => 1,
            RouteTarget::Amp => 2,
            RouteTarget::Pan => 3,
            RouteTarget::Param(param) => match param.routing() {
                Routing::Unrouted => 0,
                Routing::PerVoice(code) | Routing::Shared(code) => code,
            },
        }
    }

    pub(crate) fn from_code(code: usize) -> Option<RouteTarget> {
        *TARGETS.get(code)?
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Route {
    pub source: RouteSource,
    pub target: RouteTarget,
    /// From -100 to 100, of the target knob's travel.
    pub amount_percent: f32,
    /// `Off` if there is none.
    pub via: RouteSource,
}

impl Route {
    /// The slot, from 0, that a route's parameter belongs to.
    pub fn slot_of(param: Param) -> Option<usize> {
        ROUTES.iter().position(|slot| [slot.source, slot.target, slot.amount, slot.via].contains(&param))
    }

    /// Whether the two differ in their amount at most.
    pub(crate) fn connects_like(self, other: Route) -> bool {
        (self.source, self.target, self.via) == (other.source, other.target, other.via)
    }
}

impl Param {
    /// `None` if routes cannot move it.
    pub fn route_target(self) -> Option<RouteTarget> {
        RouteTarget::from_code(RouteTarget::Param(self).code())
    }

    pub(crate) const fn routing(self) -> Routing {
        ROUTINGS[self.index()]
    }
}

impl Patch {
    /// The routes that have a source, a target and an amount, each with its slot.
    pub fn routes(&self) -> impl Iterator<Item = (usize, Route)> + '_ {
        (0..ROUTES.len()).filter_map(|slot| Some((slot, self.route_in(slot)?))).filter(|it| it.1.amount_percent != 0.0)
    }

    /// Whatever its amount.
    pub(crate) fn route_in(&self, slot: usize) -> Option<Route> {
        let params = ROUTES[slot];
        let source = Some(self.menu(params.source)).filter(|&source| source != RouteSource::Off)?;
        let target = RouteTarget::from_code(self.choice(params.target))?;
        Some(Route { source, target, amount_percent: self[params.amount], via: self.menu(params.via) })
    }

    pub(crate) fn write_route(&mut self, slot: usize, route: Option<Route>) {
        let params = ROUTES[slot];
        let values = route.map(|it| [it.source.value(), it.target.code() as f32, it.amount_percent, it.via.value()]);
        for (param, value) in
            [params.source, params.target, params.amount, params.via].into_iter().zip(values.unwrap_or_default())
        {
            self.set(param, value);
        }
    }

    /// An empty slot, or else one that does nothing. A host may be automating the amount of the latter.
    pub(crate) fn free_slot(&self) -> Option<usize> {
        let is_empty = |&slot: &usize| self[ROUTES[slot].source] == 0.0 && self[ROUTES[slot].target] == 0.0;
        let is_idle = |&slot: &usize| self.route_in(slot).is_none_or(|route| route.amount_percent == 0.0);
        (0..ROUTES.len()).find(is_empty).or_else(|| (0..ROUTES.len()).find(is_idle))
    }

    pub(crate) fn has_source(&self, source: RouteSource) -> bool {
        self.routes().any(|(_, route)| route.source == source || route.via == source)
    }

    pub(crate) fn is_routed(&self, param: Param) -> bool {
        param.route_target().is_some_and(|target| self.routes().any(|(_, route)| route.target == target))
    }

    pub(crate) fn may_be_raised(&self, param: Param) -> bool {
        self[param] > 0.0 || self.is_routed(param)
    }

    /// The lowest and highest value that the routes can give a parameter while the macros stay where they are.
    pub(crate) fn reach(&self, param: Param) -> (f32, f32) {
        let (mut down, mut up) = (0.0, 0.0);
        for (_, route) in self.routes().filter(|(_, route)| route.target == RouteTarget::Param(param)) {
            let share = |source| MACROS.iter().find(|it| it.1 == source).map_or(1.0, |it| self[it.0] / 100.0);
            let travel = route.amount_percent / 100.0 * share(route.source) * share(route.via);
            let opposite = if route.source.is_bipolar() || route.via.is_bipolar() { -travel } else { 0.0 };
            (down, up) = (down + travel.min(opposite), up + travel.max(opposite));
        }
        (param.turned(self[param], down), param.turned(self[param], up))
    }
}
