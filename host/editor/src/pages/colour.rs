//! The drum hit, crusher, gate, compressor, clipper and lo-fi, in the order that they run after the other effects.

use egui::{Rect, Ui};
use moondust_engine::Param::*;

use crate::controls::SoundControls;
use crate::layout::Cut;
use crate::pictures::gate;
use crate::pictures::preview::{self, TestSound};
use crate::theme::COLOUR;
use crate::widgets::{Choice::*, Panel};

const LATE: &str = "After effects";

pub fn show(ui: &mut Ui, controls: &mut SoundControls, page: Rect) {
    let [top, middle, bottom] = page.rows([186.0, 148.0, 210.0]);
    let [hit, crusher] = top.columns([644.0, 288.0]);
    let [squeeze, clip, lo_fi] = bottom.columns([420.0, 310.0, 194.0]);

    let panel = Panel::new(ui, controls, hit, COLOUR);
    let mut panel = panel.titled("Transient", Some(TransientEnabled), &[Chip(TransientPostEffect, LATE)]);
    let pads = panel.body.cut_top(50.0, 6.0);
    panel.choices(pads, &[Pads(TransientType, 2)]);
    panel.knobs_beside(&[
        (TransientCoarse, "Tune"),
        (TransientLength, "Length"),
        (TransientKaDonk, "Ka-Donk"),
        (TransientMix, "Level"),
    ]);
    preview::show(&panel, TransientEnabled, TestSound::Hit);

    let panel = Panel::new(ui, controls, crusher, COLOUR);
    let mut panel = panel.titled("Bit crusher", Some(BitCrusherEnabled), &[Chip(BitCrusherPostEffect, LATE)]);
    panel.knobs_below(&[(BitCrusherAmount, "Amount"), (BitCrusherRate, "Rate"), (BitCrusherMix, "Mix")]);
    preview::show(&panel, BitCrusherEnabled, TestSound::Cycles);

    trance_gate(Panel::new(ui, controls, middle, COLOUR));
    compressor(Panel::new(ui, controls, squeeze, COLOUR));

    let panel = Panel::new(ui, controls, clip, COLOUR);
    let mut panel =
        panel.titled("Soft clipper", Some(SoftClipperEnabled), &[Menu(SoftClipperOversample, "Oversample ")]);
    panel.choices_above(&[Pads(SoftClipperMode, 1)]);
    panel.knobs_below(&[(SoftClipperDrive, "Drive"), (SoftClipperKnee, "Knee"), (SoftClipperMix, "Mix")]);
    preview::show(&panel, SoftClipperEnabled, TestSound::Cycles);

    let mut panel = Panel::new(ui, controls, lo_fi, COLOUR).titled("Lo-fi", Some(LofiEnabled), &[]);
    panel.knobs_below(&[(LofiAmount, "Amount"), (AnalogDrift, "Drift")]);
    preview::show(&panel, LofiEnabled, TestSound::Cycles);
}

fn trance_gate(panel: Panel) {
    let switches = [
        Segments(TranceGateSteps, &["4 steps", "8 steps", "16 steps"]),
        Chip(TranceGateSync, "Tempo sync"),
        Chip(TranceGatePostEffect, LATE),
    ];
    let mut panel = panel.titled("Trance gate", Some(TranceGateEnabled), &switches);
    panel.knobs_beside(&[
        (TranceGateRate, "Pattern"),
        (TranceGateAttack, "Attack"),
        (TranceGateRelease, "Release"),
        (TranceGateMix, "Mix"),
    ]);
    gate::steps(&mut panel);
}

fn compressor(panel: Panel) {
    let switches = [Chip(CompressorAutoRelease, "Auto release"), Chip(CompressorSoftClip, "Soft clip")];
    let mut panel = panel.titled("Compressor", Some(CompressorEnabled), &switches);
    panel.choices_above(&[Pads(CompressorType, 1)]);
    panel.knobs_below(&[
        (CompressorThreshold, "Threshold"),
        (CompressorRatio, "Ratio"),
        (CompressorAttack, "Attack"),
        (CompressorRelease, "Release"),
        (CompressorMakeup, "Makeup"),
        (CompressorMix, "Mix"),
    ]);
    preview::show(&panel, CompressorEnabled, TestSound::Pluck);
}
