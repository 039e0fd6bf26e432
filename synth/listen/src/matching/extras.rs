//! What a patch can do without. Each extra must lessen the distance to be kept.

use moondust_engine::groups::{OSCILLATORS, ROUTES};
use moondust_engine::menus::RouteSource;
use moondust_engine::{Param, Patch, Search};

/// For each extra in use, the parameter that takes it away when it is put back to its default.
pub(super) fn extras(patch: &Patch) -> impl Iterator<Item = Param> {
    let blocks = Param::ALL.into_iter().filter(|param| param.search() == Search::Block);
    let oscillators =
        OSCILLATORS.iter().flat_map(|it| [it.unison_voices, it.sync]).chain([Param::FmAmount, Param::RingLevel]);
    let routes = moving_routes(patch).map(|slot| ROUTES[slot].amount);
    blocks.chain(oscillators).chain(routes).filter(|&param| patch[param] != param.default_value())
}

/// The slots of the routes that move within one note, with no controller touched.
pub(super) fn moving_routes(patch: &Patch) -> impl Iterator<Item = usize> {
    use RouteSource::*;
    let moves = |source| matches!(source, AmpEnv | FilterEnv | ModEnv | VoiceLfo1 | VoiceLfo2 | Lfo1 | Lfo2);
    patch
        .routes()
        .filter(move |(_, route)| moves(route.source) && (route.via == Off || moves(route.via)))
        .map(|(slot, _)| slot)
}
