//! Moves that set something swinging or sweeping.

use moondust_engine::groups::{LFOS, OSCILLATORS, VOICE_LFOS};
use moondust_engine::menus::{LfoShape, LfoTarget, Menu, RouteSource, VoiceLfoShape};
use moondust_engine::{Param, Param::*, Patch, Route, RouteTarget, Section};

use super::Mutator;
use crate::matching::evaluator::PlayedPatch;
use crate::matching::knobs::is_dormant;

pub(super) fn lfo(mutator: &mut Mutator, sound: &mut PlayedPatch) {
    use {LfoShape::*, LfoTarget::*};
    let lfo = &LFOS[usize::from(sound.patch.is_on(LFOS[0].enabled) && mutator.rng.bool())];
    mutator.switch_on(sound, lfo.enabled, &[]);
    let patch = &mut sound.patch;
    patch.set(lfo.waveform, mutator.pick(&[Sine, Sine, Sine, Triangle, SawUp, SawDown, Square]).value());
    let target = mutator.pick(&[Pitch, Filter, Filter, Filter, MasterVolume, MasterVolume]);
    patch.set(lfo.target, target.value());
    if target == Pitch {
        patch.set(lfo.depth, patch[lfo.depth] / 20.0);
    }
    match mutator.pick_early(&mutator.signs.rates_hz).filter(|_| mutator.rng.bool()) {
        Some(hz) => patch.set(lfo.rate, patch.parse(lfo.rate, &format!("{hz} Hz")).map_or(6.0, |it| it.value)),
        None if mutator.rng.bool() => {
            patch.set(lfo.sync, 1.0);
            patch.set(lfo.rate, mutator.between(1.0, 9.5));
        }
        None => {}
    }
}

/// Routes a voice LFO at a rate that the recording shows, or gives one that is running a further target.
pub(super) fn voice_lfo(mutator: &mut Mutator, sound: &mut PlayedPatch) {
    use VoiceLfoShape::*;
    let Some(rate_hz) = mutator.pick_early(&mutator.signs.rates_hz) else { return };
    let patch = &mut sound.patch;
    let is_running = |patch: &Patch, rate| patch.inert(rate).is_none();
    let lfo = &VOICE_LFOS[usize::from(is_running(patch, VOICE_LFOS[0].rate) && mutator.rng.f32() < 0.3)];
    if !is_running(patch, lfo.rate) || mutator.rng.f32() < 0.3 {
        lfo.rate.section().params().for_each(|param| patch.set(param, param.default_value()));
        patch.set(lfo.waveform, mutator.pick(&[Sine, Sine, Sine, Triangle, SawUp, SawDown, Square]).value());
        patch.set(lfo.rate, rate_hz);
        patch.set(lfo.phase, mutator.pick(&[0.0, 0.0, 90.0]));
    }
    // Each with the most that is usual, in percent.
    let mut targets =
        vec![(RouteTarget::Pitch, 1.0), (RouteTarget::Amp, 70.0), (RouteTarget::Param(FilterCutoff), 20.0)];
    targets.extend(timbre_knobs(patch).map(|knob| (RouteTarget::Param(knob), 25.0)));
    let (target, most_percent) = mutator.pick(&targets);
    let amount_percent = mutator.pick(&[-1.0, 1.0]) * most_percent * mutator.between(0.35, 1.0).powi(2);
    add_route(patch, lfo.source, target, amount_percent);
}

/// The third envelope on the sync, the FM or the pulse width, as in a sync lead or an electric piano.
pub(super) fn timbre_sweep(mutator: &mut Mutator, sound: &mut PlayedPatch) {
    let knobs: Vec<Param> = timbre_knobs(&sound.patch).collect();
    let Some(knob) = mutator.pick_any(&knobs) else { return };
    let travel = mutator.between(0.05, 0.35);
    let lowered = knob.from_knob(knob.to_knob(sound.patch[knob]) - mutator.between(0.0, 0.7) * travel);
    sound.patch.set(knob, lowered.max(0.1 * sound.patch[knob]));
    add_route(&mut sound.patch, RouteSource::ModEnv, RouteTarget::Param(knob), 100.0 * travel);
    mutator.roll(sound, Section::ModEnvelope);
}

/// The knobs that shape the oscillators' waves in this patch.
fn timbre_knobs(patch: &Patch) -> impl Iterator<Item = Param> {
    let is_heard = |&knob: &Param| patch.inert(knob).is_none();
    let raised =
        OSCILLATORS.iter().map(|it| it.sync).chain([FmAmount, RingLevel]).filter(|&knob| !is_dormant(patch, knob));
    raised.chain(OSCILLATORS.iter().map(|it| it.pulse_width)).filter(is_heard)
}

fn add_route(patch: &mut Patch, source: RouteSource, target: RouteTarget, amount_percent: f32) {
    // With every slot taken, the move changes nothing that is heard.
    let _ = patch.set_route(Route { source, target, amount_percent, via: RouteSource::Off });
}
