//! Routes at work. Once a cell, each voice's sources are read and its routes summed into how far each knob turns.
//! What all voices share, such as the effects, follows the newest voice.

mod sources;
mod voice_controls;
mod voice_lfo;

pub use self::sources::{SourceValues, VoiceSources};
pub use self::voice_controls::{Travels, VoiceControls};
pub use self::voice_lfo::shape as voice_lfo_shape;
use crate::dsp::follower::{approach, share_per_cell};
use crate::dsp::prelude::*;
use crate::dsp::set_bits;
use crate::groups::{MACROS, ROUTES, VOICE_LFOS};
use crate::menus::RouteSource;
use crate::params::row::Routing;
use crate::shared_lfos::SharedLfos;
use crate::{Route, RouteTarget};

/// Smooths the seven bits of a controller, and the step from one voice's values to the next one's.
const CONTROLLER_LAG_S: f32 = 0.005;
/// Takes the click out of an LFO's edges.
const MOTION_LAG_S: f32 = 0.0013;

const _: () = assert!(ROUTES.len() <= 32 && RouteSource::ALL.len() <= 32, "the router's masks need more bits");

/// One route as it is heard. When its slot is given to another, it fades out first.
#[derive(Clone, Copy, Default)]
struct FadedRoute {
    route: Option<Route>,
    presence: f32,
    /// For a target that all voices share.
    shared_travel: f32,
}

impl FadedRoute {
    #[inline(always)]
    fn travel(&self, route: &Route, sources: &SourceValues) -> f32 {
        let via = if route.via == RouteSource::Off { 1.0 } else { sources[route.via] };
        sources[route.source] * via * route.amount_percent * 0.01 * self.presence
    }
}

fn shared_param(target: RouteTarget) -> Option<Param> {
    match target {
        RouteTarget::Param(param) if matches!(param.routing(), Routing::Shared(_)) => Some(param),
        _ => None,
    }
}

#[derive(Default)]
pub struct Router {
    slots: [FadedRoute; ROUTES.len()],
    /// One past the last slot that has a route.
    used: usize,
    /// A bit for each slot whose target is a voice's own, and for each source that any slot reads.
    voice_slots: u32,
    read_sources: u32,
    is_fading: bool,
    /// Routes may have come or gone in this cell.
    pub has_changed: bool,
    /// It had no routes until this cell, so its sources are stale.
    pub was_idle: bool,
    /// The sources that all voices share, and those of the newest voice.
    pub sources: SourceValues,
    /// The phase of each voice LFO when it does not restart with notes, in turns, and how far it goes in a cell.
    free_turns: [f64; 2],
    free_turns_per_cell: [f64; 2],
    song_beats: Option<f64>,
    controller_share: f32,
    motion_share: f32,
    /// A route has taken the place of the wheel's vibrato, or of the pressure's swell.
    pub takes_wheel: bool,
    pub takes_pressure: bool,
}

impl Router {
    #[inline(always)]
    pub fn is_idle(&self) -> bool {
        self.used == 0
    }

    /// Follows the patch, and turns the shared knobs. It comes before everything else is configured.
    #[inline(always)]
    pub fn configure(&mut self, controls: &mut Controls, jump: bool) {
        if jump {
            self.controller_share = share_per_cell(CONTROLLER_LAG_S, controls.rate_hz);
            self.motion_share = share_per_cell(MOTION_LAG_S, controls.rate_hz);
        }
        if jump || controls.changed(&[Section::VoiceLfo1, Section::VoiceLfo2]) {
            let cells_per_s = f64::from(controls.rate_hz) / CELL as f64;
            let rate_hz = |params| voice_lfo::rate_hz(VoiceControls::unrouted(controls), params);
            self.free_turns_per_cell = VOICE_LFOS.each_ref().map(|params| rate_hz(params) / cells_per_s);
        }
        self.was_idle = self.is_idle();
        self.has_changed = jump || self.is_fading || controls.changed(&[Section::Routes]);
        if self.has_changed {
            self.follow_patch(controls, jump);
        }
        if !self.is_idle() {
            self.turn_shared(controls, jump);
        }
    }

    fn follow_patch(&mut self, controls: &mut Controls, jump: bool) {
        let reach = if jump { 1.0 } else { controls.fade_per_cell() };
        (self.used, self.voice_slots, self.read_sources, self.is_fading) = (0, 0, 0, false);
        for (index, slot) in self.slots.iter_mut().enumerate() {
            let amount_percent = controls[ROUTES[index].amount];
            let wanted = controls.patch.route_in(index).filter(|route| route.amount_percent != 0.0);
            if jump || (slot.presence == 0.0 && slot.shared_travel == 0.0) {
                if let Some(param) = slot.route.and_then(|route| shared_param(route.target)) {
                    controls.turn(param, 0.0);
                }
                *slot = FadedRoute { route: wanted, ..FadedRoute::default() };
            }
            let Some(route) = &mut slot.route else { continue };
            let stays = wanted.is_some_and(|wanted| wanted.connects_like(*route));
            if stays {
                route.amount_percent = amount_percent;
            }
            slot.presence = (slot.presence + if stays { reach } else { -reach }).clamp(0.0, 1.0);
            self.is_fading |= slot.presence < 1.0;
            self.used = index + 1;
            self.voice_slots |= u32::from(shared_param(route.target).is_none()) << index;
            self.read_sources |= 1 << route.source.index() | 1 << route.via.index();
        }
        self.takes_wheel = controls.patch.has_source(RouteSource::Wheel);
        self.takes_pressure = controls.patch.has_source(RouteSource::Pressure);
    }

    /// Reads the sources that all voices share.
    pub fn read_shared(&mut self, controls: &Controls, lfos: &SharedLfos, song_beats: Option<f64>, jump: bool) {
        let [slow, fast] = if jump { [1.0; 2] } else { [self.controller_share, self.motion_share] };
        self.song_beats = song_beats;
        self.sources.follow(RouteSource::Wheel, lfos.wheel, slow);
        self.sources.follow(RouteSource::Lfo1, lfos.value_at_cell_end(0), fast);
        self.sources.follow(RouteSource::Lfo2, lfos.value_at_cell_end(1), fast);
        MACROS.into_iter().for_each(|(param, source)| self.sources.follow(source, controls[param] / 100.0, 1.0));
    }

    pub fn turn_shared(&mut self, controls: &mut Controls, jump: bool) {
        let (slots, share) = (&mut self.slots[..self.used], if jump { 1.0 } else { self.controller_share });
        let shared = |slot: &FadedRoute| slot.route.and_then(|route| Some((route, shared_param(route.target)?)));
        for slot in slots.iter_mut() {
            if let Some((route, _)) = shared(slot) {
                let wanted = slot.travel(&route, &self.sources);
                slot.shared_travel = if jump { wanted } else { approach(slot.shared_travel, wanted, share) };
            }
        }
        for (route, param) in slots.iter().filter_map(shared) {
            let same_target = slots.iter().filter(|slot| slot.route.is_some_and(|other| other.target == route.target));
            controls.turn(param, same_target.map(|slot| slot.shared_travel).sum());
        }
    }

    #[inline(always)]
    pub fn end_cell(&mut self) {
        self.free_turns = [0, 1].map(|lfo| self.free_turns[lfo] + self.free_turns_per_cell[lfo]);
    }

    /// The routes that each voice has its own value for.
    #[inline(always)]
    fn voice_routes(&self) -> impl Iterator<Item = (&FadedRoute, &Route)> + Clone {
        set_bits(self.voice_slots).map(|index| &self.slots[index]).filter_map(|slot| Some((slot, slot.route.as_ref()?)))
    }

    fn reads(&self, source: RouteSource) -> bool {
        self.read_sources >> source.index() & 1 == 1
    }
}
