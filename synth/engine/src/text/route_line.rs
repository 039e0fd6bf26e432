//! Routes as lines: `Wheel -> filterCutoff 2 oct`, `Voice LFO 1 -> pitch 0.3 st via Pressure`.

use super::quantity::Quantity;
use super::route_amount::PAST_FULL_PERCENT;
use super::{LONGEST_TEXT_BYTES, ValueError, folded, near_matches, quoted, tidied};
use crate::menus::{Menu, RouteSource};
use crate::params::groups::ROUTES;
use crate::{Param, Patch, Route, RouteTarget};

const ARROWS: [&str; 5] = ["->", "→", "=>", ">", " to "];
const EXAMPLE: &str =
    "A route reads like \"Wheel -> filterCutoff 2 oct\" or \"Voice LFO 1 -> pitch 0.3 st via Pressure\".";

/// Other names that musicians give the sources, folded.
const SOURCE_NAMES: [(&[&str], RouteSource); 9] = [
    (&["modwheel", "modulationwheel", "cc1"], RouteSource::Wheel),
    (&["aftertouch", "channelpressure", "polyaftertouch"], RouteSource::Pressure),
    (&["pitchbend", "pitchwheel"], RouteSource::Bend),
    (&["keytrack", "keytracking", "note"], RouteSource::Key),
    (&["timbre", "cc74"], RouteSource::Slide),
    (&["vel"], RouteSource::Velocity),
    (&["ampenvelope"], RouteSource::AmpEnv),
    (&["filterenvelope"], RouteSource::FilterEnv),
    (&["modenvelope"], RouteSource::ModEnv),
];

impl Patch {
    pub fn show_route(&self, route: Route) -> String {
        let via = if route.via == RouteSource::Off { String::new() } else { format!(" via {}", route.via.label()) };
        let amount = self.show_route_amount(route.target, route.amount_percent);
        format!("{} -> {} {amount}{via}", route.source.label(), route.target.id())
    }

    /// Reads a line. An amount in real units is measured from where the target stands in this patch, and one past
    /// 100 % of the knob's travel is refused.
    pub fn parse_route(&self, line: &str) -> Result<Route, ValueError> {
        let refuse = |cause: String| ValueError(format!("The route {} {cause}", quoted(line.trim())));
        if line.len() > LONGEST_TEXT_BYTES {
            return Err(refuse("is too long.".into()));
        }
        let text = tidied(line).split_whitespace().collect::<Vec<_>>().join(" ");
        let arrow = ARROWS.iter().find_map(|arrow| text.split_once(arrow));
        let (source, rest) = arrow.ok_or_else(|| refuse(format!("has no arrow. {EXAMPLE}")))?;
        let (source, early_via) =
            source.split_once(" via ").map_or((source, None), |(source, via)| (source, Some(via)));
        let (rest, via) = rest.split_once(" via ").map_or((rest, early_via), |(rest, via)| (rest, Some(via)));
        let (source, via) = (read_source(source).map_err(refuse)?, via.map(read_source).transpose().map_err(refuse)?);

        // A name may hold a number too, as "osc 2 level" does, so the amount is the last thing that reads as one.
        let splits = rest.rmatch_indices(' ').map(|(at, _)| rest.split_at(at));
        let (target, step) = splits
            .filter_map(|(target, amount)| Some((target, Quantity::read(amount.trim()).ok()?)))
            .next()
            .ok_or_else(|| refuse(format!("has no amount that can be read. {EXAMPLE}")))?;
        let target = read_target(target.trim_end_matches(" by")).map_err(refuse)?;
        let at_full = |percent| self.show_route_amount(target, percent);
        let takes =
            || format!("From where it stands, {} takes {} to {}.", target.id(), at_full(-100.0), at_full(100.0));
        match self.route_percent(target, step) {
            None => Err(refuse(format!("has a unit that does not fit. {}", takes()))),
            Some(percent) if percent.abs() < PAST_FULL_PERCENT => {
                let amount_percent = ROUTES[0].amount.snap(percent as f32);
                if amount_percent == 0.0 && percent.abs() > 1e-6 {
                    return Err(refuse("is under the smallest amount, 0.01%. An amount of 0 removes a route.".into()));
                }
                Ok(Route { source, target, amount_percent, via: via.unwrap_or(RouteSource::Off) })
            }
            Some(_) => Err(refuse(format!("goes further than the knob does. {}", takes()))),
        }
    }

    /// Adds a route, or changes the amount of the one with the same source, target and via. An amount of 0 removes it.
    pub fn set_route(&mut self, route: Route) -> Result<(), ValueError> {
        if route.source == RouteSource::Off || route.target.code() == 0 {
            return Err(ValueError(format!("{} is not a route that can be made.", self.show_route(route))));
        }
        let is_same = |&slot: &usize| self.route_in(slot).is_some_and(|other| other.connects_like(route));
        let same: Vec<usize> = (0..ROUTES.len()).filter(is_same).collect();
        same.iter().for_each(|&slot| self.write_route(slot, None));
        if route.amount_percent != 0.0 {
            let slot = same.first().copied().or_else(|| self.free_slot()).ok_or_else(|| {
                let (line, count) = (self.show_route(route), ROUTES.len());
                let advice = "Remove one by giving it an amount of 0";
                ValueError(format!(
                    "There is no room for {line}: all {count} routes are taken. {advice}:{}",
                    self.route_list()
                ))
            })?;
            self.write_route(slot, Some(route));
        }
        Ok(())
    }

    pub(super) fn route_list(&self) -> String {
        self.routes().map(|(_, route)| format!("\n  {}", self.show_route(route))).collect()
    }
}

fn read_source(text: &str) -> Result<RouteSource, String> {
    let (wanted, sources) = (folded(text), &RouteSource::ALL[1..]);
    let by_label = sources.iter().copied().find(|source| folded(source.label()) == wanted);
    let by_name = || SOURCE_NAMES.iter().find(|(names, _)| names.contains(&wanted.as_str())).map(|it| it.1);
    by_label.or_else(by_name).ok_or_else(|| {
        let labels = &RouteSource::LABELS[1..];
        let advice = did_you_mean(text, labels.iter().copied());
        format!("has no source {}.{advice} The sources are {}.", quoted(text.trim()), labels.join(", "))
    })
}

fn read_target(text: &str) -> Result<RouteTarget, String> {
    let wanted = match folded(text).as_str() {
        "cutoff" => "filtercutoff".into(),
        "resonance" => "filterresonance".into(),
        "volume" | "amplitude" => "amp".into(),
        other => other.to_owned(),
    };
    if let Some(target) = RouteTarget::all().find(|target| folded(target.id()) == wanted) {
        return Ok(target);
    }
    let advice = || did_you_mean(text, RouteTarget::all().map(RouteTarget::id));
    match Param::find(text) {
        Ok(param) => {
            param.route_target().ok_or_else(|| format!("cannot move {}, which is no target.{}", param.id(), advice()))
        }
        Err(_) => Err(format!(
            "has no target {}.{} A target is pitch, amp, pan or a continuous parameter.",
            quoted(text.trim()),
            advice()
        )),
    }
}

fn did_you_mean<'a>(text: &str, names: impl Iterator<Item = &'a str>) -> String {
    match near_matches(text, names).as_slice() {
        [] => String::new(),
        matches => format!(" Did you mean {}?", matches.join(", ")),
    }
}
