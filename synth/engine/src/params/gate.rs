//! When a parameter does nothing, and what would wake it.

use std::fmt;

use super::groups::ROUTES;
use super::menus::{Menu, RouteSource};
use super::{Param, Patch};

/// A condition for a parameter to be heard. One that names the parameter itself holds, so that a block can share its
/// gates; and so does one on a parameter that a route moves.
#[derive(Clone, Copy)]
pub(super) enum Gate {
    /// Nothing makes it heard.
    Closed,
    On(Param),
    Off(Param),
    /// It is not 0.
    Raised(Param),
    /// A test, the parameter that would pass it, and what that must be.
    When(fn(&Patch) -> bool, Param, &'static str),
    /// A route has this source.
    Source(RouteSource),
    All(&'static [Gate]),
    /// If none holds, the last gives the reason.
    Any(&'static [Gate]),
    /// For conditions that depend on other choices. It is given the parameter in question.
    Rule(fn(&Patch, Param) -> Result<(), Inert>),
}

/// Why a parameter has no effect on a patch as it stands. It reads like "no effect until reverbEnabled is on".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Inert(Cause);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Cause {
    Unused,
    /// The parameter to change, and what it must be.
    Until(Param, &'static str),
    /// The source that no route has, and a slot that could have it.
    NoRoute(RouteSource, Param),
}

impl Inert {
    /// The parameter that holds this one back. `None` if it never has an effect.
    pub fn enabler(self) -> Option<Param> {
        match self.0 {
            Cause::Unused => None,
            Cause::Until(param, _) | Cause::NoRoute(_, param) => Some(param),
        }
    }
}

impl fmt::Display for Inert {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Cause::Unused => f.write_str("no effect on any sound; it is only kept for Space Dust's files"),
            Cause::Until(param, condition) => write!(f, "no effect until {} is {condition}", param.id()),
            Cause::NoRoute(source, _) => write!(f, "no effect until a route starts from {}", source.label()),
        }
    }
}

impl Gate {
    pub(super) fn check(self, patch: &Patch, param: Param) -> Result<(), Inert> {
        let need = |holds: bool, enabler: Param, condition| match holds || enabler == param || patch.is_routed(enabler)
        {
            true => Ok(()),
            false => Err(Inert(Cause::Until(enabler, condition))),
        };
        match self {
            Gate::Closed => Err(Inert(Cause::Unused)),
            Gate::On(switch) => need(patch.is_on(switch), switch, "on"),
            Gate::Off(switch) => need(!patch.is_on(switch), switch, "off"),
            Gate::Raised(amount) => {
                need(patch[amount] != 0.0, amount, if amount.range().0 < 0.0 { "not 0" } else { "above 0" })
            }
            Gate::When(holds, enabler, condition) => need(holds(patch), enabler, condition),
            Gate::Source(source) if patch.has_source(source) => Ok(()),
            Gate::Source(source) => Err(Inert(Cause::NoRoute(source, ROUTES[patch.free_slot().unwrap_or(0)].source))),
            Gate::All(gates) => gates.iter().try_for_each(|gate| gate.check(patch, param)),
            Gate::Any(gates) => gates.iter().map(|gate| gate.check(patch, param)).reduce(Result::or).unwrap_or(Ok(())),
            Gate::Rule(rule) => rule(patch, param),
        }
    }
}

impl Patch {
    /// `Some` if changing this parameter alone would not change the sound.
    pub fn inert(&self, param: Param) -> Option<Inert> {
        Gate::All(param.row().gates).check(self, param).err()
    }
}
