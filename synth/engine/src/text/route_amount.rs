//! A route's amount in the units of its target. It is stored as a share of the knob's travel, so what it comes to
//! depends on where that knob stands.

use super::quantity::Quantity;
use super::show::decimal;
use crate::params::groups::ROUTES;
use crate::params::route::PITCH_SPAN_SEMITONES;
use crate::{Param, Patch, Route, RouteTarget, Unit};

const MOST_DECIMALS: usize = 4;
/// From here an amount no longer rounds to 100 %.
pub(super) const PAST_FULL_PERCENT: f64 = 100.005;

impl Patch {
    /// In the target's units where that is exact, such as "2 oct", "7 st" or "-6 dB", and otherwise in percent.
    pub fn show_route_amount(&self, target: RouteTarget, amount_percent: f32) -> String {
        let snap = |percent: f32| ROUTES[0].amount.snap(percent);
        let is_exact = |text: &String| {
            let read = Quantity::read(&text.to_lowercase()).ok().and_then(|step| self.route_percent(target, step));
            read.is_some_and(|percent| {
                percent.abs() < PAST_FULL_PERCENT && snap(percent as f32) == snap(amount_percent)
            })
        };
        let real = self.real_step(target, f64::from(snap(amount_percent)) / 100.0).filter(|(step, _)| step.is_finite());
        real.and_then(|(step, unit)| {
            (0..=MOST_DECIMALS).map(|places| format!("{} {unit}", decimal(step, places))).find(is_exact)
        })
        .unwrap_or_else(|| format!("{}%", decimal(f64::from(snap(amount_percent)), 2)))
    }

    pub(super) fn target_of_amount(&self, amount: Param) -> Option<RouteTarget> {
        RouteTarget::from_code(self.choice(ROUTES[Route::slot_of(amount)?].target))
    }

    fn real_step(&self, target: RouteTarget, travel: f64) -> Option<(f64, &'static str)> {
        let param = match target {
            RouteTarget::Pitch => return Some((travel * f64::from(PITCH_SPAN_SEMITONES), "st")),
            RouteTarget::Amp => return Some((20.0 * (1.0 + travel).log10(), "dB")),
            RouteTarget::Pan => return None,
            RouteTarget::Param(param) => param,
        };
        let from = f64::from(self[param]);
        let to = param.value_at(param.position_of(from) + travel);
        Some(match param.unit() {
            Unit::Hertz => ((to / from).log2(), "oct"),
            Unit::Gain => (20.0 * (to / from).log10(), "dB"),
            Unit::Decibels => (to - from, "dB"),
            Unit::Semitones => (to - from, "st"),
            Unit::Cents => (to - from, "ct"),
            Unit::Degrees => (to - from, "deg"),
            Unit::Milliseconds => (to - from, "ms"),
            Unit::Seconds => ((to - from) * self.time_scale(param), "s"),
            _ => return None,
        })
    }

    /// A bare number is a percentage. `None` if the unit does not fit the target.
    pub(super) fn route_percent(&self, target: RouteTarget, step: Quantity) -> Option<f64> {
        let travel = match (step, target) {
            (Quantity::Bare(percent) | Quantity::Percent(percent), _) => return Some(percent),
            (Quantity::Semitones(semitones), RouteTarget::Pitch) => semitones / f64::from(PITCH_SPAN_SEMITONES),
            (Quantity::Decibels(db), RouteTarget::Amp) => 10f64.powf(db / 20.0) - 1.0,
            (_, RouteTarget::Param(param)) => {
                param.position_of(self.stepped(param, step)?) - param.position_of(f64::from(self[param]))
            }
            _ => return None,
        };
        Some(100.0 * travel)
    }

    /// Where a step in real units takes a parameter.
    fn stepped(&self, param: Param, step: Quantity) -> Option<f64> {
        match (step, param.unit()) {
            (Quantity::Decibels(_), Unit::Gain) if self[param] == 0.0 => None,
            (Quantity::Seconds(seconds), Unit::Seconds) => {
                Some(f64::from(self[param]) + seconds / self.time_scale(param))
            }
            (Quantity::Semitones(semitones), Unit::Hertz) => Some(f64::from(self[param]) * (semitones / 12.0).exp2()),
            // A step that would need another switch setting cannot be a route.
            _ => self
                .moved(param, step, 1.0)
                .ok()
                .filter(|(_, implied)| implied.iter().all(|&(switch, value)| self[switch] == value))
                .map(|(value, _)| value),
        }
    }
}
