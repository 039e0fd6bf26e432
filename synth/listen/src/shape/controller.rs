//! Puts a solved change on a controller: the sound stays as it is at rest, and routes make the change as it rises.

use std::fmt;
use std::str::FromStr;

use moondust_engine::groups::MACROS;
use moondust_engine::menus::{Menu, RouteSource};
use moondust_engine::{Event, Param, Param::MasterVolume, Patch, Route, Section};

use super::aim::Aim;
use super::gain::{self, CEILING_DBFS};
use super::phrase::tokens;
use super::probe::KeyProbe;
use super::reading::KeyReading;
use super::stages::with_silent_stages_of;
use crate::decibels::db_gain;
use crate::measure::stats::max;
use crate::report::edit::are_audibly_different;
use crate::report::units::listed;
use crate::{Audition, Error, Level};

/// Where the controller is tried, from rest to full.
const POSITIONS: [f32; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];
/// Up to this the loudness along the way is left as it is.
const LEAST_CORRECTED_LU: f32 = 0.6;
/// Routes that a controller has already are in the way if they leave less than this of the change.
const LEAST_SHARE_LEFT: f32 = 0.9;
const MOST_STRAY_LU: f32 = 1.4;
/// From one position to the next, a measure may slip back by this much of a step.
const MOST_SLIP_STEPS: f32 = 0.05;

/// Something that a player moves, on which a word can be put.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Controller {
    Wheel,
    Pressure,
    Velocity,
    Macro1,
    Macro2,
    Macro3,
    Macro4,
}

impl Controller {
    pub const NAMES: [&str; 7] = ["wheel", "pressure", "velocity", "macro1", "macro2", "macro3", "macro4"];
    const ALL: [Controller; 7] =
        [Self::Wheel, Self::Pressure, Self::Velocity, Self::Macro1, Self::Macro2, Self::Macro3, Self::Macro4];

    /// From 0.
    pub(super) fn macro_place(self) -> Option<usize> {
        (self as usize).checked_sub(Self::Macro1 as usize)
    }

    fn source(self) -> RouteSource {
        match (self, self.macro_place()) {
            (_, Some(place)) => MACROS[place].1,
            (Self::Wheel, _) => RouteSource::Wheel,
            (Self::Pressure, _) => RouteSource::Pressure,
            _ => RouteSource::Velocity,
        }
    }

    /// The patch and the notes with this controller at a position from 0 to 1.
    fn at(self, position: f32, patch: &Patch, audition: &Audition) -> (Patch, Audition) {
        let wheel = Event::Controller { channel: 0, number: 1, value: (127.0 * position).round() as u8 };
        match (self, self.macro_place()) {
            (_, Some(place)) => (patch.clone().with(MACROS[place].0, 100.0 * position), audition.clone()),
            (Self::Wheel, _) => (patch.clone(), audition.with_event(wheel)),
            (Self::Pressure, _) => {
                (patch.clone(), audition.with_event(Event::Pressure { channel: 0, amount: position }))
            }
            _ => (patch.clone(), audition.at_velocity(position.max(0.08))),
        }
    }
}

impl FromStr for Controller {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let name = tokens(text).concat();
        let name = match name.as_str() {
            "modwheel" | "modulationwheel" => "wheel",
            "aftertouch" => "pressure",
            name => name,
        };
        let found = Self::ALL.into_iter().find(|&controller| Self::NAMES[controller as usize] == name);
        let shown: String = text.chars().take(40).collect();
        found.ok_or_else(|| {
            Error::Request(format!("there is no controller {shown:?}. They are: {}", Self::NAMES.join(", ")))
        })
    }
}

/// Its name, as "wheel" or "macro1".
impl fmt::Display for Controller {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMES[*self as usize])
    }
}

/// A patch that sounds as `before` does, and the routes with which a source would take it to `after`. The error names
/// a control that routes cannot turn.
pub(super) fn rest_and_routes(
    before: &Patch,
    after: &Patch,
    source: RouteSource,
) -> Result<(Patch, Vec<Route>), String> {
    let with_routes_of =
        |patch: Patch, other: &Patch| Section::Routes.params().fold(patch, |patch, it| patch.with(it, other[it]));
    let rest = with_routes_of(with_silent_stages_of(before, after), before);
    let full = with_routes_of(with_silent_stages_of(after, before), after);
    let turning = |param: Param| {
        let target = param.route_target().ok_or_else(|| format!("a route cannot turn {}", param.id()))?;
        let amount_percent = 100.0 * (param.to_knob(full[param]) - param.to_knob(rest[param]));
        Ok(Route { source, target, amount_percent, via: RouteSource::Off })
    };
    let is_heard = |&param: &Param| {
        param.section() != Section::Routes && (rest.inert(param).is_none() || full.inert(param).is_none())
    };
    let mut routes = rest.differences(&full).filter(is_heard).map(turning).collect::<Result<Vec<_>, String>>()?;

    // A route that came or changed is made again by way of the source.
    let amount = |patch: &Patch, route: Route| same_route(patch, route).map_or(0.0, |it| it.amount_percent);
    let gone = before.routes().filter(|&(_, route)| same_route(after, route).is_none());
    for (_, route) in after.routes().chain(gone) {
        match (amount(after, route) - amount(before, route), route.via) {
            (0.0, _) => {}
            (amount_percent, RouteSource::Off) => routes.push(Route { amount_percent, via: source, ..route }),
            _ => return Err(format!("\"{}\" already goes by way of another source", after.show_route(route))),
        }
    }
    Ok((rest, routes))
}

pub(super) struct ControllerRouting<'a> {
    pub controller: Controller,
    pub audition: &'a Audition,
    /// What the report follows from rest to full.
    pub aim: Option<Aim>,
}

impl ControllerRouting<'_> {
    /// The patch with its new routes, and sentences on them. The inner error says why there can be none.
    pub fn routed(&self, before: &Patch, after: &Patch) -> Result<Result<(Patch, String), String>, Error> {
        // A macro is named after its one job. The other controllers keep their routes unless those are in the way.
        let has_jobs = self.own_routes(before).next().is_some();
        match self.controller {
            controller if controller.macro_place().is_some() => self.routed_with(before, after, false),
            Controller::Wheel | Controller::Pressure if has_jobs => match self.routed_with(before, after, true)? {
                Err(_) => self.routed_with(before, after, false),
                kept => Ok(kept),
            },
            _ => self.routed_with(before, after, true),
        }
    }

    fn own_routes(&self, patch: &Patch) -> impl Iterator<Item = Route> + use<> {
        let source = self.controller.source();
        let routes = patch.routes().map(|(_, route)| route).filter(|it| it.source == source || it.via == source);
        routes.collect::<Vec<_>>().into_iter()
    }

    fn routed_with(
        &self,
        before: &Patch,
        after: &Patch,
        keeps_routes: bool,
    ) -> Result<Result<(Patch, String), String>, Error> {
        let source = self.controller.source();
        let dropped: Vec<Route> = self.own_routes(before).filter(|_| !keeps_routes).collect();
        let with_routes = || {
            let (mut patch, routes) = rest_and_routes(before, after, source)?;
            for &route in &dropped {
                patch.set_route(Route { amount_percent: 0.0, ..route }).map_err(|why| why.to_string())?;
            }
            if let Some(place) = self.controller.macro_place() {
                patch.set(MACROS[place].0, 0.0);
            }
            let rest = patch.clone();
            routes.into_iter().try_for_each(|route| add_route(&mut patch, route))?;
            Ok::<_, String>((rest, patch))
        };
        let (rest, mut patch) = match with_routes() {
            Ok(found) => found,
            Err(reason) => return Ok(Err(reason.trim_end_matches('.').into())),
        };
        if are_audibly_different(before, &rest, self.audition)? {
            return Ok(Err("what it needs would change the sound at rest too".into()));
        }
        let was_routed = self.own_routes(before).next().is_some();
        let meant_lu = gain::level_of(after, self.audition)?.integrated_lufs
            - gain::level_of(before, self.audition)?.integrated_lufs;
        let meant_lu = if meant_lu.abs() > 1.5 { meant_lu } else { 0.0 };
        // Velocity has a loudness of its own at each position, which stays.
        let own_levels = match self.controller {
            Controller::Velocity => self.levels(before)?,
            _ => vec![self.level_at(before, 0.0)?; POSITIONS.len()],
        };
        let errors_of = |patch: &Patch| Ok::<_, Error>(level_errors_db(&own_levels, &self.levels(patch)?, meant_lu));
        let mut errors = errors_of(&patch)?;
        for _ in 0..2 {
            if worst(&errors) > LEAST_CORRECTED_LU
                && let Some(corrected) = self.with_level_routes(&patch, &errors)
            {
                let left = errors_of(&corrected)?;
                (patch, errors) = if worst(&left) < worst(&errors) { (corrected, left) } else { (patch, errors) };
            }
        }
        if worst(&errors) > MOST_STRAY_LU && meant_lu == 0.0 {
            return Ok(Err(format!("the loudness would stray by {:.1} LU on the way", worst(&errors))));
        }
        let path = self.aim.map(|aim| self.path(&patch, aim, keeps_routes && was_routed)).transpose()?;
        if let Some(Err(reason)) = path {
            return Ok(Err(reason));
        }

        let shown = |routes: Vec<Route>, patch: &Patch| {
            routes.into_iter().map(|it| patch.show_route(it)).collect::<Vec<_>>().join("; ")
        };
        let lines = shown(self.own_routes(&patch).collect(), &patch);
        let mut text = format!("At rest the sound is as it was. {} now has: {lines}.", source.label());
        if !dropped.is_empty() {
            text += &format!(" That replaces: {}.", shown(dropped, before));
        }
        text.extend(path.and_then(Result::ok));
        let course = if meant_lu == 0.0 { "holds" } else { "follows its course" };
        text +=
            &format!(" The loudness {course} within {:.1} LU along the way.", (10.0 * worst(&errors)).ceil() / 10.0);
        match self.controller {
            Controller::Wheel if !was_routed => text += " The wheel no longer adds its own vibrato.",
            Controller::Pressure if !was_routed => text += " Pressure no longer adds its own swell.",
            Controller::Velocity => text += " For velocity, rest is the softest note.",
            _ => {}
        }
        Ok(Ok((patch, text)))
    }

    fn level_at(&self, patch: &Patch, position: f32) -> Result<Level, Error> {
        let (patch, audition) = self.controller.at(position, patch, self.audition);
        gain::level_of(&patch, &audition)
    }

    fn levels(&self, patch: &Patch) -> Result<Vec<Level>, Error> {
        POSITIONS.into_iter().map(|position| self.level_at(patch, position)).collect()
    }

    /// Corrects the loudness with a route to the master volume, and a second through the controller itself, which
    /// bends the first into a parabola. `None` if no route is free.
    fn with_level_routes(&self, patch: &Patch, errors_db: &[f32]) -> Option<Patch> {
        let (source, target) = (self.controller.source(), MasterVolume.route_target()?);
        let existing = |via| patch.routes().find(|(_, it)| (it.source, it.target, it.via) == (source, target, via));
        let [straight, bent] =
            [RouteSource::Off, source].map(|via| existing(via).map_or(0.0, |(_, it)| it.amount_percent / 100.0));
        let lacking = |place: usize| {
            let knob = MasterVolume.to_knob(patch[MasterVolume])
                + straight * POSITIONS[place]
                + bent * POSITIONS[place].powi(2);
            MasterVolume.to_knob(MasterVolume.from_knob(knob) * db_gain(-errors_db[place])) - knob
        };
        // The parabola meets the full position exactly, and the three between as well as it can.
        let full = lacking(POSITIONS.len() - 1);
        let arch = |place: usize| POSITIONS[place].powi(2) - POSITIONS[place];
        let between = 1..POSITIONS.len() - 1;
        let bend = between.clone().map(|place| (lacking(place) - full * POSITIONS[place]) * arch(place)).sum::<f32>()
            / between.map(|place| arch(place).powi(2)).sum::<f32>();
        let mut corrected = patch.clone();
        for (via, travel) in [(RouteSource::Off, full - bend), (source, bend)] {
            add_route(&mut corrected, Route { source, target, amount_percent: 100.0 * travel, via }).ok()?;
        }
        Some(corrected)
    }

    /// A sentence on how the measure runs from rest to full. It is the inner error if that is not steadily one way.
    fn path(&self, patch: &Patch, aim: Aim, shares_controller: bool) -> Result<Result<String, String>, Error> {
        let read = |position: f32| {
            let (patch, audition) = self.controller.at(position, patch, self.audition);
            Ok(KeyProbe::new(&patch, audition, &[aim.metric])?.original)
        };
        let readings = POSITIONS.into_iter().map(read).collect::<Result<Vec<_>, Error>>()?;
        let shown =
            |reading: &KeyReading| reading.get(aim.metric).map_or("none".into(), |it| aim.metric.measure.show(it));
        let values = listed(&readings.iter().map(shown).collect::<Vec<_>>());
        let (rest, most_slip) = (&readings[0], MOST_SLIP_STEPS * aim.metric.measure.scale().step);
        let is_steady = readings.windows(2).all(|pair| aim.change(&pair[0], &pair[1], 0.0) >= -most_slip);
        let may_be_hindered = shares_controller && self.controller != Controller::Velocity;
        let least = if may_be_hindered { LEAST_SHARE_LEFT * aim.target(rest) } else { 0.0 };
        Ok(if is_steady && aim.change(rest, &readings[POSITIONS.len() - 1], 0.0) > least {
            Ok(format!(" From rest to full, the {} goes {values}.", aim.metric))
        } else {
            Err(format!("the {} would not move steadily, but go {values}", aim.metric))
        })
    }
}

/// At each position, how much louder the sound is than it should be, or than its peaks allow.
fn level_errors_db(own: &[Level], routed: &[Level], meant_lu: f32) -> Vec<f32> {
    let error = |((was, now), position): ((&Level, &Level), f32)| {
        let excess_db = now.peak_dbfs - was.peak_dbfs.max(CEILING_DBFS);
        (now.integrated_lufs - was.integrated_lufs - position * meant_lu).max(excess_db)
    };
    own.iter().zip(routed).zip(POSITIONS).map(error).collect()
}

fn worst(errors_db: &[f32]) -> f32 {
    max(errors_db.iter().map(|error| error.abs()))
}

/// The route that makes the same connection.
fn same_route(patch: &Patch, route: Route) -> Option<Route> {
    patch
        .routes()
        .map(|(_, it)| it)
        .find(|it| (it.source, it.target, it.via) == (route.source, route.target, route.via))
}

/// Adds to the same route, if there is one.
fn add_route(patch: &mut Patch, route: Route) -> Result<(), String> {
    let amount_percent = route.amount_percent + same_route(patch, route).map_or(0.0, |it| it.amount_percent);
    patch
        .set_route(Route { amount_percent: amount_percent.clamp(-100.0, 100.0), ..route })
        .map_err(|why| why.to_string())
}
