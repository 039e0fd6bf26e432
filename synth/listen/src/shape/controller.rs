//! Puts a solved change on a controller: the sound stays as it is at rest, and routes make the change as it rises.

use std::fmt;
use std::str::FromStr;

use moondust_engine::groups::MACROS;
use moondust_engine::menus::{Menu, RouteSource};
use moondust_engine::{Event, Param, Param::MasterVolume, Patch, Route, RouteTarget};

use super::gain::{self, CEILING_DBFS};
use super::metric::Metric;
use super::phrase::tokens;
use super::probe::KeyProbe;
use super::stages::with_silent_stages_of;
use crate::decibels::db_gain;
use crate::measure::stats::max;
use crate::report::edit::are_audibly_different;
use crate::report::units::listed;
use crate::{Audition, Error};

/// Where the controller is tried, from rest to full.
const POSITIONS: [f32; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];
/// Up to this the loudness along the way is left as it is.
const LEAST_CORRECTED_LU: f32 = 0.6;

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

/// A patch that sounds as `before` does, and how far routes must turn its knobs to reach `after`, in percent of their
/// travel. The error names a control that routes cannot turn.
pub(super) fn rest_and_full(before: &Patch, after: &Patch) -> Result<(Patch, Vec<(RouteTarget, f32)>), String> {
    let (rest, full) = (with_silent_stages_of(before, after), with_silent_stages_of(after, before));
    let travel = |param: Param| {
        let target = param.route_target().ok_or_else(|| format!("a route cannot turn {}", param.id()))?;
        Ok((target, 100.0 * (param.to_knob(full[param]) - param.to_knob(rest[param]))))
    };
    let is_heard = |&param: &Param| rest.inert(param).is_none() || full.inert(param).is_none();
    let travels = rest.differences(&full).filter(is_heard).map(travel).collect::<Result<_, String>>()?;
    Ok((rest, travels))
}

pub(super) struct ControllerRouting<'a> {
    pub controller: Controller,
    pub audition: &'a Audition,
    /// What the report follows from rest to full.
    pub metric: Option<Metric>,
}

impl ControllerRouting<'_> {
    /// The patch with its new routes, and sentences on them. The inner error says why there can be none.
    pub fn routed(&self, before: &Patch, after: &Patch) -> Result<Result<(Patch, String), String>, Error> {
        let (mut patch, travels) = match rest_and_full(before, after) {
            Ok(found) => found,
            Err(reason) => return Ok(Err(reason)),
        };
        if are_audibly_different(before, &patch, self.audition)? {
            return Ok(Err("what it needs would change the sound at rest too".into()));
        }
        let source = self.controller.source();
        let was_routed = before.routes().any(|(_, route)| route.source == source);
        if let Some(place) = self.controller.macro_place().filter(|_| !was_routed) {
            patch.set(MACROS[place].0, 0.0);
        }
        for (target, percent) in travels {
            if let Err(reason) =
                add_route(&mut patch, Route { source, target, amount_percent: percent, via: RouteSource::Off })
            {
                return Ok(Err(reason));
            }
        }
        let meant_lu = gain::level_of(after, self.audition)?.integrated_lufs
            - gain::level_of(before, self.audition)?.integrated_lufs;
        let meant_lu = if meant_lu.abs() > 1.5 { meant_lu } else { 0.0 };
        let mut errors = self.level_errors_db(before, &patch, meant_lu)?;
        for _ in 0..2 {
            if worst(&errors) > LEAST_CORRECTED_LU
                && let Some(corrected) = self.with_level_routes(&patch, &errors)
            {
                let left = self.level_errors_db(before, &corrected, meant_lu)?;
                (patch, errors) = if worst(&left) < worst(&errors) { (corrected, left) } else { (patch, errors) };
            }
        }

        let lines: Vec<String> =
            patch.routes().filter(|(_, it)| it.source == source).map(|(_, it)| patch.show_route(it)).collect();
        let mut text = format!("At rest the sound is as it was. {} now has: {}.", source.label(), lines.join("; "));
        if let Some(metric) = self.metric {
            text += &format!(" From rest to full, the {metric} goes {}.", listed(&self.path(&patch, metric)?));
        }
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

    /// At each position, how much louder the patch is than it should be, or than its peaks allow.
    fn level_errors_db(&self, before: &Patch, patch: &Patch, meant_lu: f32) -> Result<Vec<f32>, Error> {
        let level_at = |patch: &Patch, position: f32| {
            let (patch, audition) = self.controller.at(position, patch, self.audition);
            gain::level_of(&patch, &audition)
        };
        let error_at = |position: f32| {
            // Velocity has a loudness of its own at each position, which stays.
            let was = level_at(before, if self.controller == Controller::Velocity { position } else { 0.0 })?;
            let now = level_at(patch, position)?;
            let excess_db = now.peak_dbfs - was.peak_dbfs.max(CEILING_DBFS);
            Ok((now.integrated_lufs - was.integrated_lufs - position * meant_lu).max(excess_db))
        };
        POSITIONS.into_iter().map(error_at).collect()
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

    fn path(&self, patch: &Patch, metric: Metric) -> Result<Vec<String>, Error> {
        let shown = |position: f32| {
            let (patch, audition) = self.controller.at(position, patch, self.audition);
            let value = KeyProbe::new(&patch, audition, &[metric], false)?.original.get(metric);
            Ok(value.map_or("none".into(), |value| metric.measure.show(value)))
        };
        POSITIONS.into_iter().map(shown).collect()
    }
}

fn worst(errors_db: &[f32]) -> f32 {
    max(errors_db.iter().map(|error| error.abs()))
}

/// Adds to the route that makes the same connection, if there is one.
fn add_route(patch: &mut Patch, route: Route) -> Result<(), String> {
    let same = patch.routes().find(|(_, it)| (it.source, it.target, it.via) == (route.source, route.target, route.via));
    let amount_percent = (route.amount_percent + same.map_or(0.0, |(_, it)| it.amount_percent)).clamp(-100.0, 100.0);
    patch.set_route(Route { amount_percent, ..route }).map_err(|why| why.to_string())
}
