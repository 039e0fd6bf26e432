//! The controls as one voice has them.

use super::{Router, SourceValues};
use crate::RouteTarget;
use crate::dsp::prelude::*;
use crate::params::route::TARGET_CODES;
use crate::params::section::SectionSet;

/// How far a voice's routes have turned each target, as a share of its travel.
#[derive(Clone)]
pub struct Travels([f32; TARGET_CODES]);

impl Default for Travels {
    fn default() -> Self {
        Travels([0.0; TARGET_CODES])
    }
}

impl Travels {
    #[inline(always)]
    pub fn of(&self, target: RouteTarget) -> f32 {
        self.0[target.code()]
    }

    /// Sums the routes, and gives the sections that moved. A route has faded to 0 before it leaves its slot.
    pub fn update(&mut self, router: &Router, sources: &SourceValues) -> SectionSet {
        let (routes, mut moved) = (router.voice_routes(), SectionSet::default());
        let mut sums = Travels::default();
        routes.clone().for_each(|(slot, route)| sums.0[route.target.code()] += slot.travel(route, sources));
        for (_, route) in routes {
            let (travel, sum) = (&mut self.0[route.target.code()], sums.of(route.target));
            if let (RouteTarget::Param(param), true) = (route.target, std::mem::replace(travel, sum) != sum) {
                moved.add(param.section());
            }
        }
        moved
    }
}

#[derive(Clone, Copy)]
pub struct VoiceControls<'a> {
    pub shared: &'a Controls,
    travels: Option<&'a Travels>,
}

impl<'a> VoiceControls<'a> {
    pub fn unrouted(shared: &'a Controls) -> Self {
        VoiceControls { shared, travels: None }
    }

    pub fn routed(shared: &'a Controls, travels: &'a Travels) -> Self {
        VoiceControls { shared, travels: Some(travels) }
    }

    #[inline(always)]
    fn turned(self, param: Param, value: f32) -> f32 {
        match self.travels.map(|travels| travels.of(RouteTarget::Param(param))) {
            Some(travel) if travel != 0.0 => param.turned(value, travel),
            _ => value,
        }
    }

    /// On its way to the patch's value.
    #[inline(always)]
    pub fn get(self, param: Param) -> f32 {
        self.turned(param, self.shared[param])
    }

    /// Where it is heading: for times and rates, which need no ramp.
    #[inline(always)]
    pub fn goal(self, param: Param) -> f32 {
        self.turned(param, self.shared.patch[param])
    }
}
