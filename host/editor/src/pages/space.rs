//! Delay, the two reverbs and the grain delay, in the order that they run.

use egui::{Rect, Ui};
use moondust_engine::{Param, Param::*};

use crate::controls::SoundControls;
use crate::layout::Cut;
use crate::pictures::preview::{self, TestSound};
use crate::pictures::response;
use crate::theme::{FILTERS, SPACE};
use crate::widgets::{Choice::*, Panel};

pub fn show(ui: &mut Ui, controls: &mut SoundControls, page: Rect) {
    let [delays, reverbs, halls, grains] = page.rows([1.0; 4]);
    let [delays, reverbs, grains] = [delays, reverbs, grains].map(|row| row.columns([562.0, 370.0]));

    delay(Panel::new(ui, controls, delays[0], SPACE));
    let filters = [[DelayFilterHpCutoff, DelayFilterHpResonance], [DelayFilterLpCutoff, DelayFilterLpResonance]];
    tone(
        Panel::new(ui, controls, delays[1], FILTERS),
        "Delay tone",
        DelayFilterShow,
        DelayFilterWarmSaturation,
        filters,
    );

    reverb(Panel::new(ui, controls, reverbs[0], SPACE));
    let filters = [[ReverbFilterHpCutoff, ReverbFilterHpResonance], [ReverbFilterLpCutoff, ReverbFilterLpResonance]];
    tone(
        Panel::new(ui, controls, reverbs[1], FILTERS),
        "Reverb tone",
        ReverbFilterShow,
        ReverbFilterWarmSaturation,
        filters,
    );

    hall(Panel::new(ui, controls, halls, SPACE));

    grain_delay(Panel::new(ui, controls, grains[0], SPACE));
    let filters = [
        [GrainDelayFilterHpCutoff, GrainDelayFilterHpResonance],
        [GrainDelayFilterLpCutoff, GrainDelayFilterLpResonance],
    ];
    let panel = Panel::new(ui, controls, grains[1], FILTERS);
    tone(panel, "Grain tone", GrainDelayFilterShow, GrainDelayFilterWarmSaturation, filters);
}

fn delay(panel: Panel) {
    let switches = [Chip(DelaySync, "Tempo sync"), Chip(DelayPingPong, "Ping-pong")];
    let mut panel = panel.titled("Delay", Some(DelayEnabled), &switches);
    panel.knobs_beside(&[(DelayRate, "Time"), (DelayDecay, "Feedback"), (DelayDryWet, "Mix")]);
    let is_long = panel.controls.patch.delay_time_s(panel.controls.status.tempo_bpm) > 0.4;
    preview::show(&panel, DelayEnabled, TestSound::Tail(if is_long { 4.0 } else { 2.0 }));
}

fn reverb(panel: Panel) {
    let mut panel = panel.titled("Reverb", Some(ReverbEnabled), &[Segments(ReverbType, &["Schroeder", "Void Verb"])]);
    panel.knobs_beside(&[(ReverbDecayTime, "Decay"), (ReverbWetMix, "Mix")]);
    let is_long = panel.controls.patch[ReverbDecayTime] > 200.0;
    preview::show(&panel, ReverbEnabled, TestSound::Tail(if is_long { 4.0 } else { 1.5 }));
}

fn hall(panel: Panel) {
    let mut panel = panel.titled("Hall", Some(HallEnabled), &[]);
    panel.knobs_beside(&[
        (HallDecay, "Decay"),
        (HallPreDelay, "Pre-delay"),
        (HallSize, "Size"),
        (HallDamping, "Damping"),
        (HallLowCut, "Low cut"),
        (HallMix, "Mix"),
    ]);
    let is_long = panel.controls.patch[HallDecay] > 2.5;
    preview::show(&panel, HallEnabled, TestSound::Tail(if is_long { 5.0 } else { 2.0 }));
}

fn grain_delay(panel: Panel) {
    let mut panel = panel.titled("Grain delay", Some(GrainDelayEnabled), &[Chip(GrainDelayPingPong, "Ping-pong")]);
    panel.knobs_beside(&[
        (GrainDelayTime, "Time"),
        (GrainDelaySize, "Size"),
        (GrainDelayDensity, "Density"),
        (GrainDelayPitch, "Pitch"),
        (GrainDelayJitter, "Jitter"),
        (GrainDelayDecay, "Feedback"),
        (GrainDelayMix, "Mix"),
    ]);
    let is_long = panel.controls.patch[GrainDelayTime] > 400.0;
    preview::show(&panel, GrainDelayEnabled, TestSound::Tail(if is_long { 3.0 } else { 1.0 }));
}

fn tone(panel: Panel, title: &str, switch: Param, warm: Param, filters: [[Param; 2]; 2]) {
    let mut panel = panel.titled(title, Some(switch), &[Chip(warm, "Warm")]);
    let [[low_cut, low_peak], [high_cut, high_peak]] = filters;
    panel.knobs_beside(&[(low_cut, "Low cut"), (low_peak, "Reso"), (high_cut, "High cut"), (high_peak, "Reso")]);
    response::tone(&mut panel, filters);
}
