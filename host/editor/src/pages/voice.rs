//! The sources, the main filter, their envelopes and the voicing.

use egui::{Rect, Ui};
use moondust_engine::Param::*;

use crate::controls::SoundControls;
use crate::layout::Cut;
use crate::monitor::Monitor;
use crate::pictures::{envelope, response, waves};
use crate::theme::{FILTERS, MOTION, SILVER, SOURCES};
use crate::widgets::{Choice::*, Panel};

pub const FILTER_MODES: &[&str] = &["Low pass", "Band pass", "High pass"];

pub fn show(ui: &mut Ui, controls: &mut SoundControls, monitor: &Monitor, page: Rect) {
    let [top, middle, bottom] = page.rows([180.0, 168.0, 196.0]);
    let [first, second, sub, noise] = top.columns([258.0, 258.0, 186.0, 214.0]);
    let [filter, voicing] = middle.columns([718.0, 214.0]);
    let [filter_envelope, amp_envelope, scope] = bottom.columns([355.0, 355.0, 214.0]);

    for (rect, title, [waveform, level, coarse, detune, pan]) in [
        (first, "Osc 1", [Osc1Waveform, Osc1Level, Osc1CoarseTune, Osc1Detune, Osc1Pan]),
        (second, "Osc 2", [Osc2Waveform, Osc2Level, Osc2CoarseTune, Osc2Detune, Osc2Pan]),
    ] {
        let mut panel = Panel::new(ui, controls, rect, SOURCES).titled(title, None, &[Waves(waveform)]);
        panel.knobs_below(&[(level, "Level"), (coarse, "Tune"), (detune, "Detune"), (pan, "Pan")]);
        waves::oscillator(&panel, [waveform, level, coarse], 3.0);
    }

    let mut panel = Panel::new(ui, controls, sub, SOURCES).titled("Sub", Some(SubOscOn), &[Waves(SubOscWaveform)]);
    panel.knobs_below(&[(SubOscLevel, "Level"), (SubOscCoarse, "Tune")]);
    waves::oscillator(&panel, [SubOscWaveform, SubOscLevel, SubOscCoarse], 1.0);

    let mut panel =
        Panel::new(ui, controls, noise, SOURCES).titled("Noise", None, &[Segments(NoiseType, &["White", "Pink"])]);
    panel.knobs_below(&[(NoiseLevel, "Level"), (LowShelfAmount, "Lows"), (HighShelfAmount, "Highs")]);
    waves::noise(&panel);

    main_filter(Panel::new(ui, controls, filter, FILTERS), monitor);

    let quality = Segments(OscillatorQuality, &["Clean", "Original"]);
    let mut panel = Panel::new(ui, controls, voicing, SILVER).titled("Voice", None, &[quality]);
    panel.choices_above(&[Segments(VoiceMode, &["Poly", "Mono", "Legato"])]);
    panel.choices_above(&[Chip(LegatoGlide, "Glide only when legato")]);
    panel.knobs(panel.body, &[(Polyphony, "Voices"), (GlideTime, "Glide")]);

    let mut panel = Panel::new(ui, controls, filter_envelope, MOTION).titled("Filter envelope", None, &[]);
    panel.knobs_below(&[
        (FilterEnvAttack, "Attack"),
        (FilterEnvDecay, "Decay"),
        (FilterEnvSustain, "Sustain"),
        (FilterEnvRelease, "Release"),
        (FilterEnvAmount, "Amount"),
    ]);
    envelope::filter(&mut panel);

    let mut panel = Panel::new(ui, controls, amp_envelope, MOTION).titled("Amp envelope", None, &[]);
    panel.knobs_below(&[
        (EnvAttack, "Attack"),
        (EnvDecay, "Decay"),
        (EnvSustain, "Sustain"),
        (EnvRelease, "Release"),
        (VelocityToVolume, "Velocity"),
    ]);
    envelope::amp(&mut panel);

    monitor.show_scope(&Panel::new(ui, controls, scope, SILVER).titled("Scope", None, &[]));
}

fn main_filter(panel: Panel, monitor: &Monitor) {
    let switches = [
        Segments(FilterMode, FILTER_MODES),
        Chip(WarmSaturationMaster, "Warm"),
        Chip(FilterKeyTrack, "Key track"),
        Chip(FilterOversample, "Anti-alias"),
    ];
    let mut panel = panel.titled("Filter", None, &switches);
    panel.knobs_beside(&[(FilterCutoff, "Cutoff"), (FilterResonance, "Resonance"), (VelocityToCutoff, "Velocity")]);
    response::filter(&mut panel, [FilterMode, FilterCutoff, FilterResonance], Some(monitor));
}
