//! The sources, the main filter, their envelopes and the voicing.

use egui::{Rect, Stroke, Ui};
use moondust_engine::groups::{OSCILLATORS, OscillatorParams};
use moondust_engine::{Param, Param::*};

use crate::controls::SoundControls;
use crate::layout::Cut;
use crate::monitor::Monitor;
use crate::pictures::{envelope, oscillators, response, waves};
use crate::theme::{EDGE, FILTERS, GAP, MOTION, SILVER, SOURCES};
use crate::widgets::{Choice::*, Panel, knob};

pub const FILTER_MODES: &[&str] = &["Low pass", "Band pass", "High pass"];

pub fn show(ui: &mut Ui, controls: &mut SoundControls, monitor: &Monitor, page: Rect) {
    let [top, middle, bottom] = page.rows([192.0, 166.0, 178.0]);
    let [first, second] = top.columns([1.0, 1.0]);
    let [sub, noise, filter] = middle.columns([186.0, 192.0, 546.0]);
    let [filter_envelope, amp_envelope, voicing] = bottom.columns([360.0, 360.0, 204.0]);

    let panel = Panel::new(ui, controls, first, SOURCES);
    oscillators::first(&oscillator(panel, "Osc 1", OSCILLATORS[0], &[(FmAmount, "FM"), (RingLevel, "Ring")]));
    let panel = Panel::new(ui, controls, second, SOURCES);
    oscillators::second(&oscillator(panel, "Osc 2", OSCILLATORS[1], &[(Osc2Ratio, "Ratio")]));

    let mut panel = Panel::new(ui, controls, sub, SOURCES).titled("Sub", Some(SubOscOn), &[Waves(SubOscWaveform)]);
    panel.knobs_below(&[(SubOscLevel, "Level"), (SubOscCoarse, "Tune")]);
    oscillators::sub(&panel);

    let mut panel =
        Panel::new(ui, controls, noise, SOURCES).titled("Noise", None, &[Segments(NoiseType, &["White", "Pink"])]);
    panel.knobs_below(&[(NoiseLevel, "Level"), (LowShelfAmount, "Lows"), (HighShelfAmount, "Highs")]);
    waves::noise(&panel);

    main_filter(Panel::new(ui, controls, filter, FILTERS), monitor);

    let switches = [Segments(FilterEnvMode, &["Sweep", "ADSR"]), Chip(FilterEnvAttackFast, "Fast")];
    let mut panel = Panel::new(ui, controls, filter_envelope, MOTION).titled("Filter envelope", None, &switches);
    panel.knobs_below(&[
        (FilterEnvAttack, "Attack"),
        (FilterEnvDecay, "Decay"),
        (FilterEnvSustain, "Sustain"),
        (FilterEnvRelease, "Release"),
        (FilterEnvCurve, "Curve"),
        (FilterEnvAmount, "Amount"),
    ]);
    envelope::filter(&mut panel);

    let mut panel =
        Panel::new(ui, controls, amp_envelope, MOTION).titled("Amp envelope", None, &[Chip(EnvAttackFast, "Fast")]);
    panel.knobs_below(&[
        (EnvAttack, "Attack"),
        (EnvDecay, "Decay"),
        (EnvSustain, "Sustain"),
        (EnvRelease, "Release"),
        (EnvCurve, "Curve"),
        (VelocityToVolume, "Velocity"),
    ]);
    envelope::amp(&mut panel);

    let quality = Segments(OscillatorQuality, &["Clean", "Original"]);
    let mut panel = Panel::new(ui, controls, voicing, SILVER).titled("Voice", None, &[quality]);
    panel.choices_above(&[Segments(VoiceMode, &["Poly", "Mono", "Legato"])]);
    panel.choices_above(&[Chip(LegatoGlide, "Glide only when legato")]);
    panel.knobs(panel.body, &[(Polyphony, "Voices"), (GlideTime, "Glide")]);
}

/// Lays the knobs out in two rows of eight places, and leaves the first four for the picture.
fn oscillator<'a>(panel: Panel<'a>, title: &str, params: OscillatorParams, coupling: &[(Param, &str)]) -> Panel<'a> {
    let mut panel = panel.titled(title, None, &[Waves(params.waveform)]);
    let shape = [
        (params.unison_voices, "Unison"),
        (params.unison_detune, "Spread"),
        (params.unison_width, "Width"),
        (params.unison_phase, "Scatter"),
        (params.pulse_width, "Pulse"),
        (params.sync, "Sync"),
    ];
    let lower = [&shape, coupling].concat();
    let row = panel.body.cut_bottom(knob::HEIGHT, 6.0);
    panel.knobs(row.with_max_x(row.left() + row.width() * lower.len() as f32 / 8.0), &lower);
    // The four knobs of unison belong together.
    panel.ui.painter().vline(row.center().x, row.y_range().shrink(4.0), Stroke::new(1.0, EDGE));
    let beside = panel.body.cut_right(row.width() / 2.0, 4.0);
    panel.knobs(
        beside,
        &[(params.level, "Level"), (params.coarse, "Tune"), (params.detune, "Detune"), (params.pan, "Pan")],
    );
    panel
}

fn main_filter(panel: Panel, monitor: &Monitor) {
    let mut panel = panel.titled("Filter", None, &[Menu(FilterModel, "Model: "), Segments(FilterMode, FILTER_MODES)]);
    let mut side = panel.body.cut_right(280.0, GAP);
    let switches =
        [Chip(WarmSaturationMaster, "Warm"), Chip(FilterKeyTrack, "Key track"), Chip(FilterOversample, "Anti-alias")];
    panel.choices(side.cut_bottom(22.0, 4.0), &switches);
    panel.knobs(
        side,
        &[
            (FilterCutoff, "Cutoff"),
            (FilterResonance, "Resonance"),
            (FilterDrive, "Drive"),
            (VelocityToCutoff, "Velocity"),
        ],
    );
    response::filter(&mut panel, [FilterMode, FilterCutoff, FilterResonance], Some(monitor));
}
