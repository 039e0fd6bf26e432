//! The LFOs, the filters that they can move, the pitch envelope and the player's expression.

use egui::{Rect, Ui};
use moondust_engine::{Param, Param::*};

use super::voice::FILTER_MODES;
use crate::controls::SoundControls;
use crate::layout::Cut;
use crate::pictures::{envelope, response, waves};
use crate::theme::{FILTERS, MOTION, SILVER};
use crate::widgets::{Choice::*, Panel};

pub fn show(ui: &mut Ui, controls: &mut SoundControls, page: Rect) {
    let [lfos, filters, [pitch, expression]] = page.rows([200.0, 192.0, 152.0]).map(|row| row.columns([1.0, 1.0]));

    let switches = [Lfo1Enabled, Lfo1Sync, Lfo1TripletEnabled, Lfo1TripletStraightToggle, Lfo1Retrigger];
    let settings = [Lfo1Waveform, Lfo1Target, Lfo1Rate, Lfo1Depth, Lfo1Phase];
    lfo(Panel::new(ui, controls, lfos[0], MOTION), "LFO 1", switches, settings);
    let switches = [Lfo2Enabled, Lfo2Sync, Lfo2TripletEnabled, Lfo2TripletStraightToggle, Lfo2Retrigger];
    let settings = [Lfo2Waveform, Lfo2Target, Lfo2Rate, Lfo2Depth, Lfo2Phase];
    lfo(Panel::new(ui, controls, lfos[1], MOTION), "LFO 2", switches, settings);

    let switches = [ModFilter1Show, ModFilter1LinkToMaster, WarmSaturationMod1, ModFilter1KeyTrack];
    let settings = [ModFilter1Mode, ModFilter1Cutoff, ModFilter1Resonance];
    mod_filter(Panel::new(ui, controls, filters[0], FILTERS), "Mod filter 1", switches, settings);
    let switches = [ModFilter2Show, ModFilter2LinkToMaster, WarmSaturationMod2, ModFilter2KeyTrack];
    let settings = [ModFilter2Mode, ModFilter2Cutoff, ModFilter2Resonance];
    mod_filter(Panel::new(ui, controls, filters[1], FILTERS), "Mod filter 2", switches, settings);

    let mut panel = Panel::new(ui, controls, pitch, MOTION).titled("Pitch envelope", None, &[]);
    panel.knobs_beside(&[(PitchEnvAmount, "Amount"), (PitchEnvPitch, "Range"), (PitchEnvTime, "Time")]);
    envelope::pitch(&mut panel);

    let mode = Segments(MpeMode, &["Ordinary MIDI", "MPE"]);
    let mut panel = Panel::new(ui, controls, expression, SILVER).titled("Expression", None, &[mode]);
    let knobs = [
        (PitchBendAmount, "Bend range"),
        (PitchBend, "Bend"),
        (MpePitchBendRange, "MPE bend"),
        (MpePressureDepth, "Pressure"),
        (MpeTimbreDepth, "Slide"),
    ];
    panel.knobs(panel.body, &knobs);
}

fn lfo(panel: Panel, title: &str, switches: [Param; 5], [waveform, target, rate, depth, phase]: [Param; 5]) {
    let [enabled, sync, triplet, mixed, retrigger] = switches;
    let mut panel = panel.titled(title, Some(enabled), &[Waves(waveform), Menu(target, "Moves ")]);
    panel.choices_below(&[
        Chip(sync, "Tempo sync"),
        Chip(triplet, "Triplets"),
        Chip(mixed, "Straight too"),
        Chip(retrigger, "Retrigger"),
    ]);
    panel.knobs_beside(&[(rate, "Rate"), (depth, "Depth"), (phase, "Phase")]);
    waves::lfo(&mut panel, [waveform, depth, phase]);
}

fn mod_filter(panel: Panel, title: &str, [shown, link, warm, key_track]: [Param; 4], settings: [Param; 3]) {
    let [mode, cutoff, resonance] = settings;
    let mut panel = panel.titled(title, Some(shown), &[Segments(mode, FILTER_MODES)]);
    panel.choices_below(&[Chip(link, "Use the main filter instead"), Chip(warm, "Warm"), Chip(key_track, "Key track")]);
    panel.knobs_beside(&[(cutoff, "Cutoff"), (resonance, "Resonance")]);
    response::filter(&mut panel, settings, None);
}
