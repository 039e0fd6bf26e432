//! Settings and changes as lines of text. A route is always one line, never its slot's four parameters.

use moondust_engine::groups::{MACROS, ROUTES};
use moondust_engine::{Param, Patch, Route};
use moondust_presets::Preset;

/// Whether a parameter is part of a route in this patch, and so is shown by that route's line.
pub fn is_in_route(patch: &Patch, param: Param) -> bool {
    Route::slot_of(param).is_some_and(|slot| patch.routes().any(|(used, _)| used == slot))
}

/// Each route's line, with the parameter that says whether it has an effect.
pub fn route_lines(patch: &Patch) -> impl Iterator<Item = (String, Param)> {
    patch.routes().map(|(slot, route)| (patch.show_route(route), ROUTES[slot].amount))
}

/// A line for each route that was added, changed or removed. For the first two it comes as in [`route_lines`].
pub fn route_changes(before: &Patch, after: &Patch) -> Vec<(String, Option<Param>)> {
    let counterpart = |patch: &Patch, route: Route| {
        let mut routes = patch.routes().map(|(_, other)| other);
        routes.find(|other| Route { amount_percent: route.amount_percent, ..*other } == route)
    };
    let set = after.routes().filter_map(|(slot, route)| {
        let line = match counterpart(before, route) {
            Some(old) if old == route => return None,
            Some(old) => {
                let was = before.show_route_amount(old.target, old.amount_percent);
                format!("route changed: {} (was {was})", after.show_route(route))
            }
            None => format!("route added: {}", after.show_route(route)),
        };
        Some((line, Some(ROUTES[slot].amount)))
    });
    let removed = before.routes().filter(|&(_, route)| counterpart(after, route).is_none());
    set.chain(removed.map(|(_, route)| (format!("route removed: {}", before.show_route(route)), None))).collect()
}

/// A line for each value and route that differs, with `arrow` between the old value and the new.
pub fn change_lines(before: &Patch, after: &Patch, arrow: &str) -> Vec<String> {
    let plain = before.differences(after).filter(|&param| !is_in_route(before, param) && !is_in_route(after, param));
    let plain = plain.map(|param| format!("{}: {} {arrow} {}", param.id(), before.show(param), after.show(param)));
    plain.chain(route_changes(before, after).into_iter().map(|(line, _)| line)).collect()
}

/// What the original Space Dust would leave out of a sound, if anything that can be heard.
pub fn space_dust_notice(patch: &Patch) -> Option<String> {
    Preset::new(patch.clone()).space_dust_warning()
}

/// The same, only if an edit has changed what it says.
pub fn new_space_dust_notice(before: &Patch, after: &Patch) -> Option<String> {
    space_dust_notice(after).filter(|notice| Some(notice) != space_dust_notice(before).as_ref())
}

/// The names that the macros have been given, if any has one.
pub fn macro_names(names: &[String]) -> Option<String> {
    let named = MACROS.iter().zip(names).filter(|(_, name)| !name.is_empty());
    let named: Vec<_> = named.map(|((param, _), name)| format!("{} is {name:?}", param.id())).collect();
    (!named.is_empty()).then(|| format!("Macros: {}.", named.join(", ")))
}
