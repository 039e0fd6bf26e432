//! Routes from a later Moondust, whose source or target this one does not have.
//!
//! Such a route must not play in part, and its slot must stay usable. So it is taken out of the patch when the file is
//! read, and put into whichever slot is free when it is written.

use moondust_engine::groups::ROUTES;
use moondust_engine::{Param, Patch};

use super::Preset;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct UnknownRoute {
    /// From 0.
    pub(super) slot: usize,
    /// As the file has them, in the order of [`slot_params`].
    pub(super) values: [String; 4],
    /// For people to read.
    pub(super) line: String,
}

fn slot_params(slot: usize) -> [Param; 4] {
    let route = ROUTES[slot];
    [route.source, route.target, route.amount, route.via]
}

pub(super) fn take_unknown_routes(preset: &mut Preset) -> Vec<UnknownRoute> {
    let mut routes = Vec::new();
    for (slot, route) in ROUTES.iter().enumerate() {
        if [route.source, route.target, route.via].iter().all(|&menu| preset.unplayable(menu).is_none()) {
            continue;
        }
        let unknown = |param| preset.unplayable(param).map(|kept| kept.text.clone());
        let values =
            slot_params(slot).map(|param| unknown(param).unwrap_or_else(|| format!("{:?}", preset.patch[param])));
        let [source, target, amount, via] = slot_params(slot).map(|param| match unknown(param) {
            Some(text) => format!("unknown {:?}", crate::names::shortened(text.trim())),
            None if param == route.amount => format!("{}%", preset.patch[param]),
            None => preset.patch.show(param),
        });
        let has_via = unknown(route.via).is_some() || preset.patch[route.via] != 0.0;
        let line =
            format!("{source} -> {target} {amount}{}", if has_via { format!(" via {via}") } else { String::new() });
        routes.push(UnknownRoute { slot, values, line });
        slot_params(slot).into_iter().for_each(|param| preset.set(param, param.default_value()));
    }
    routes
}

/// Each route's ids and values. One whose slot is taken moves to the last that is free, and with none free, past the end.
pub(super) fn placed<'a>(routes: &'a [UnknownRoute], patch: &Patch) -> Vec<(String, &'a str)> {
    let is_unused = |slot: usize| slot_params(slot).iter().all(|&param| patch[param] == param.default_value());
    let is_free = |&slot: &usize| is_unused(slot) && routes.iter().all(|route| route.slot != slot);
    let mut free = (0..ROUTES.len()).rev().filter(is_free).chain(ROUTES.len()..);
    let mut slots: Vec<_> =
        routes.iter().filter_map(|it| Some((if is_unused(it.slot) { it.slot } else { free.next()? }, it))).collect();
    slots.sort_by_key(|&(slot, _)| slot);
    let entries = |(slot, route): (usize, &'a UnknownRoute)| {
        let ids = slot_params(0).map(|param| param.id().replace('1', &(slot + 1).to_string()));
        ids.into_iter().zip(route.values.iter().map(String::as_str))
    };
    slots.into_iter().flat_map(entries).collect()
}
