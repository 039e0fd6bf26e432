//! Gives two patches the same stages and routes, each sounding as it did, so that most of the way between them is a
//! matter of turning knobs.

use moondust_engine::groups::{OSCILLATORS, ROUTES, RouteParams};
use moondust_engine::{Param, Param::*, Patch};

use crate::shape::equalizer::aligned_with;
use crate::shape::stages::with_silent_stages_of;

pub(super) fn aligned(from: &Patch, to: &Patch) -> [Patch; 2] {
    let [from, to] = with_shared_slots(from, &aligned_with(to, from));
    [ready_for(&from, &to), ready_for(&to, &from)]
}

fn ready_for(patch: &Patch, other: &Patch) -> Patch {
    let mut ready = with_silent_stages_of(patch, other);
    // Copies that are in tune, in phase and in one place sound as one, so a stack can open out from there.
    for it in OSCILLATORS {
        if ready[it.unison_voices] == 1.0 && other[it.unison_voices] > 1.0 {
            ready.set(it.unison_voices, other[it.unison_voices]);
            [it.unison_detune, it.unison_width, it.unison_phase].into_iter().for_each(|param| ready.set(param, 0.0));
        }
    }
    // Its 0 is off, and lies next to the harshest setting.
    if ready[BitCrusherRate] == 0.0 && other[BitCrusherRate] > 0.0 && other.inert(BitCrusherRate).is_none() {
        ready.set(BitCrusherRate, 1.0);
    }
    ready
}

pub(super) fn connection(slot: RouteParams) -> [Param; 3] {
    [slot.source, slot.target, slot.via]
}

/// `from` keeps its slots. Each route of `to` takes the slot of the same route there, or else a free one, and a route
/// that one end lacks is given to it with an amount of 0. Unlike routes share a slot only when none is free.
fn with_shared_slots(from: &Patch, to: &Patch) -> [Patch; 2] {
    let wiring = |patch: &Patch, slot: usize| connection(ROUTES[slot]).map(|param| patch[param]);
    let is_used = |slot: usize| from.routes().any(|(used, _)| used == slot);
    let mut sources: [Option<usize>; ROUTES.len()] = [None; ROUTES.len()];
    let mut waiting: Vec<usize> = to.routes().map(|(slot, _)| slot).collect();
    let fits: [&dyn Fn(usize, usize) -> bool; 3] = [
        &|slot, source| is_used(slot) && wiring(from, slot) == wiring(to, source),
        &|slot, _| !is_used(slot),
        &|_, _| true,
    ];
    for fits in fits {
        waiting.retain(|&source| {
            let slot = (0..ROUTES.len()).find(|&slot| sources[slot].is_none() && fits(slot, source));
            slot.map(|slot| sources[slot] = Some(source)).is_none()
        });
    }

    let (mut start, mut end) = (from.clone(), to.clone());
    let write = |patch: &mut Patch, slot: usize, wiring: [f32; 3], amount: f32| {
        connection(ROUTES[slot]).into_iter().zip(wiring).for_each(|(param, value)| patch.set(param, value));
        patch.set(ROUTES[slot].amount, amount);
    };
    for (slot, source) in sources.into_iter().enumerate() {
        match source {
            Some(source) => {
                write(&mut end, slot, wiring(to, source), to[ROUTES[source].amount]);
                if !is_used(slot) {
                    write(&mut start, slot, wiring(to, source), 0.0);
                }
            }
            None => write(&mut end, slot, wiring(from, slot), 0.0),
        }
    }
    [start, end]
}
