//! The oscillators' waves, with their pulse width, sync, FM, ring modulation and unison. They move as they are modulated.

use std::f32::consts::TAU;

use egui::Stroke;
use moondust_engine::menus::Waveform;
use moondust_engine::{Param, Param::*};

use super::waves::centred;
use crate::widgets::Panel;

/// Before tuning.
const CYCLES: f32 = 3.0;
/// Real detuning would take dozens of cycles to show, so the outer copies drift by this much of a cycle in each.
const DRIFT_AT_FULL_SPREAD: f32 = 0.12;

struct Wave {
    waveform: Waveform,
    /// Across the picture.
    cycles: f32,
    duty: f32,
    sync_ratio: f32,
}

impl Wave {
    fn first(panel: &Panel) -> Self {
        Self::of(panel, [Osc1Waveform, Osc1CoarseTune, Osc1PulseWidth, Osc1Sync], 1.0)
    }

    fn second(panel: &Panel) -> Self {
        Self::of(panel, [Osc2Waveform, Osc2CoarseTune, Osc2PulseWidth, Osc2Sync], panel.controls.played(Osc2Ratio))
    }

    fn of(panel: &Panel, [waveform, coarse, pulse_width, sync]: [Param; 4], ratio: f32) -> Self {
        Self {
            waveform: panel.controls.patch.menu(waveform),
            cycles: CYCLES * ratio * (panel.controls.played(coarse) / 12.0).exp2(),
            duty: panel.controls.played(pulse_width) / 100.0,
            sync_ratio: 1.0 + 7.0 * panel.controls.played(sync),
        }
    }

    /// At `x` across the picture, with the phase moved on by `turns`.
    fn at(&self, x: f32, turns: f32) -> f32 {
        let phase = ((x * self.cycles * 0.9999).fract() * self.sync_ratio + turns).rem_euclid(1.0);
        match self.waveform {
            Waveform::Sine => (phase * TAU).sin(),
            Waveform::Triangle => 1.0 - 4.0 * ((phase + 0.25).fract() - 0.5).abs(),
            Waveform::Saw => 2.0 * (phase + 0.5).fract() - 1.0,
            Waveform::Square => (self.duty - phase).signum(),
        }
    }
}

pub fn first(panel: &Panel) {
    let (wave, modulator) = (Wave::first(panel), Wave::second(panel));
    let (fm_turns, level, ring) =
        (panel.controls.played(FmAmount) / TAU, panel.controls.played(Osc1Level), panel.controls.played(RingLevel));
    let ring_share = ring / (level + ring).max(1e-6);
    let shape = |x: f32| {
        let other = modulator.at(x, 0.0);
        wave.at(x, fm_turns * other) * (1.0 - ring_share + ring_share * other)
    };
    draw(panel, Osc1Waveform, (level + ring).min(1.0), Some([Osc1UnisonVoices, Osc1UnisonDetune]), shape);
}

pub fn second(panel: &Panel) {
    let wave = Wave::second(panel);
    draw(panel, Osc2Waveform, panel.controls.played(Osc2Level), Some([Osc2UnisonVoices, Osc2UnisonDetune]), |x| {
        wave.at(x, 0.0)
    });
}

pub fn sub(panel: &Panel) {
    let (waveform, cycles) =
        (panel.controls.patch.menu(SubOscWaveform), (panel.controls.played(SubOscCoarse) / 12.0).exp2());
    let wave = Wave { waveform, cycles, duty: 0.5, sync_ratio: 1.0 };
    draw(panel, SubOscWaveform, panel.controls.played(SubOscLevel), None, |x| wave.at(x, 0.0));
}

/// Height follows the level, and unison's copies lie faintly behind.
fn draw(panel: &Panel, waveform: Param, level: f32, unison: Option<[Param; 2]>, shape: impl Fn(f32) -> f32) {
    let canvas = centred(panel, waveform);
    let points = |speed: f32| canvas.sample(|x| 0.5 + 0.5 * level.sqrt().max(0.25) * shape(x * speed));
    let [copies, spread] = unison.map_or([1.0, 0.0], |params| params.map(|param| panel.controls.played(param)));
    for copy in (0..copies as u8).filter(|_| copies > 1.0) {
        let place = 2.0 * f32::from(copy) / (copies - 1.0) - 1.0;
        let stroke = Stroke::new(1.0, canvas.tint.gamma_multiply(0.7 / copies.sqrt()));
        canvas.trace(&points(1.0 + place * spread.sqrt() * DRIFT_AT_FULL_SPREAD), stroke);
    }
    canvas.curve(points(1.0), 0.5);
}
