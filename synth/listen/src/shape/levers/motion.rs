//! Levers for how a held note moves.

use moondust_engine::groups::{FILTERS, LFOS, LfoParams, MOD_FILTERS, OSCILLATORS, ROUTES, VOICE_LFOS};
use moondust_engine::menus::{LfoTarget, Menu, RouteSource};
use moondust_engine::{Param, Param::*};

use super::additions::PULSE;
use super::adjustment::Adjustment;
use super::room::dry_out;
use super::{Lever, lever};
use crate::shape::stages::routes_at_work;

/// The stored rate of an LFO that runs freely at 5.2 Hz.
const VIBRATO_RATE: f32 = 7.58;

const ADD_SWEEP: Lever = lever(0.1, "putting an LFO on the filter", |edit| add_lfo(edit, LfoTarget::Filter, 100.0));
const ADD_LOW_SWEEP: Lever = lever(0.3, "putting an LFO on a lower filter", |edit| {
    let before = edit.patch.clone();
    add_lfo(edit, LfoTarget::Filter, 130.0);
    if edit.patch != before {
        edit.glide_to(FilterCutoff, edit.patch[FilterCutoff].min(1.5 * edit.sound.centroid_hz));
    }
});
const ADD_TREMOLO: Lever = lever(0.6, "adding tremolo", |edit| add_lfo(edit, LfoTarget::MasterVolume, 45.0));

pub const WOBBLIER: &[Lever] = &[
    lever(0.0, "deepening the LFO", |edit| {
        deepen(edit, |target| target != LfoTarget::Pitch, 100.0);
        scale_lfo_routes(edit, 2.0);
    }),
    ADD_SWEEP,
    ADD_LOW_SWEEP,
    ADD_TREMOLO,
    Lever { reluctance: 0.7, ..VIBRATO[0] },
    Lever { reluctance: 0.8, ..VIBRATO[1] },
    lever(1.0, "pulsing the gate", |edit| {
        edit.bring_in(TranceGateRate, &[PULSE, &[(TranceGateMix, 0.0)]].concat());
        edit.raise_to(TranceGateMix, 0.9);
    }),
];

pub const VIBRATO: &[Lever] = &[
    lever(0.0, "deepening the vibrato", |edit| deepen(edit, |target| target == LfoTarget::Pitch, 5.0)),
    lever(0.1, "adding vibrato", |edit| add_lfo(edit, LfoTarget::Pitch, 5.0)),
];

pub const TREMOLO: &[Lever] = &[
    lever(0.0, "deepening the tremolo", |edit| deepen(edit, |target| target == LfoTarget::MasterVolume, 50.0)),
    Lever { reluctance: 0.1, ..ADD_TREMOLO },
];

pub const SWEEP: &[Lever] = &[
    lever(0.0, "deepening the LFO", |edit| deepen(edit, |target| target == LfoTarget::Filter, 100.0)),
    ADD_SWEEP,
    ADD_LOW_SWEEP,
];

pub const RATE: &[Lever] = &[
    lever(0.0, "setting the LFOs' speed", |edit| {
        LFOS.iter().for_each(|lfo| edit.add(lfo.rate, 3.0 * edit.aim.sign()));
        VOICE_LFOS.iter().for_each(|lfo| edit.scale(lfo.rate, 3.5 * edit.aim.sign()));
    }),
    lever(0.3, "letting the LFOs run freely at another speed", |edit| {
        let hz = edit.sound.wobble_hz * (3.5 * edit.aim.sign() * edit.pull).exp2();
        for rate in LFOS.map(|lfo| lfo.rate).into_iter().chain(VOICE_LFOS.map(|lfo| lfo.rate)) {
            if edit.is_live(rate)
                && let Ok(edited) = edit.patch.edited([(rate.id(), format!("{hz:.2} Hz"))])
            {
                edit.patch = edited.patch;
            }
        }
    }),
    lever(0.4, "setting the gate's speed", |edit| edit.add(TranceGateRate, 4.0 * edit.aim.sign())),
    lever(0.6, "setting the detuning", |edit| {
        [Osc1Detune, Osc2Detune].into_iter().for_each(|detune| edit.scale(detune, 2.5 * edit.aim.sign()));
    }),
];

pub const STEADIER: &[Lever] = &[
    lever(0.0, "turning down the LFOs", calm_lfos),
    lever(0.1, "turning down the gate", |edit| edit.fade_out(&[TranceGateMix])),
    lever(0.2, "calming the modulation effects", |edit| edit.fade_out(&[PhaserMix, FlangerMix, ChorusMix])),
    lever(0.25, "tuning the oscillators together", retune),
    lever(0.4, "calming all that moves", |edit| {
        calm_lfos(edit);
        edit.fade_out(&[TranceGateMix, PhaserMix, FlangerMix, ChorusMix, GrainDelayMix]);
        retune(edit);
    }),
    lever(0.5, "turning down the grains", |edit| edit.fade_out(&[GrainDelayMix])),
    lever(0.7, "turning down the oscillator that beats", |edit| edit.scale(Osc2Level, -2.5)),
    lever(0.8, "turning down the reverb and delay", dry_out),
];

/// A sine that starts with the key.
pub fn wobble_settings(lfo: LfoParams) -> [(Param, f32); 5] {
    [(lfo.enabled, 1.0), (lfo.waveform, 0.0), (lfo.triplet, 0.0), (lfo.phase, 0.0), (lfo.retrigger, 1.0)]
}

/// Gives an idle LFO a job, in eighth notes unless it is vibrato.
fn add_lfo(edit: &mut Adjustment, target: LfoTarget, depth: f32) {
    let moves_mod_filter = |place: usize| target == LfoTarget::Filter && edit.is_live(FILTERS[place + 1].cutoff);
    let free = (0..LFOS.len()).find(|&place| !edit.is_live(LFOS[place].waveform) && !moves_mod_filter(place));
    let Some((lfo, path)) = free.map(|place| (LFOS[place], MOD_FILTERS[place])) else { return };
    let (sync, rate) = if target == LfoTarget::Pitch { (0.0, VIBRATO_RATE) } else { (1.0, 6.0) };
    edit.set(&wobble_settings(lfo));
    edit.set(&[(lfo.sync, sync), (lfo.rate, rate), (lfo.target, target.value()), (lfo.depth, depth * edit.pull)]);
    if target == LfoTarget::Filter {
        edit.set(&[(path.link, 1.0)]);
    }
}

fn deepen(edit: &mut Adjustment, is_meant: fn(LfoTarget) -> bool, depth: f32) {
    for lfo in LFOS {
        if is_meant(edit.patch.menu(lfo.target)) {
            edit.raise_to(lfo.depth, depth);
        }
    }
}

fn lfo_route_amounts(edit: &Adjustment) -> Vec<Param> {
    use RouteSource::{Lfo1, Lfo2, VoiceLfo1, VoiceLfo2};
    let routes =
        routes_at_work(&edit.patch).filter(|(_, route)| matches!(route.source, Lfo1 | Lfo2 | VoiceLfo1 | VoiceLfo2));
    routes.map(|(slot, _)| ROUTES[slot].amount).collect()
}

fn scale_lfo_routes(edit: &mut Adjustment, octaves: f32) {
    lfo_route_amounts(edit).into_iter().for_each(|amount| edit.scale(amount, octaves));
}

fn calm_lfos(edit: &mut Adjustment) {
    edit.fade_out(&[Lfo1Depth, Lfo2Depth]);
    edit.fade_out(&lfo_route_amounts(edit));
}

fn retune(edit: &mut Adjustment) {
    OSCILLATORS.iter().for_each(|oscillator| edit.fade_out(&[oscillator.detune, oscillator.unison_detune]));
    edit.fade_out(&[AnalogDrift]);
}
