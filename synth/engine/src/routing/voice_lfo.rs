//! An LFO that belongs to one voice. It is read once a cell.

use std::f32::consts::TAU;

use super::VoiceControls;
use crate::dsp::declick::smooth_step;
use crate::dsp::prelude::*;
use crate::dsp::random::scrambled;
use crate::groups::VoiceLfoParams;
use crate::menus::{SyncedCycle, VoiceLfoShape};

/// The shares of the pump's cycle in which it recovers, and in which it falls again.
const PUMP_RECOVERY: f32 = 0.7;
const PUMP_FALL: f32 = 0.03;

#[derive(Clone, Copy, Default)]
pub(super) struct VoiceLfo {
    /// Whole turns count too, as they pick the random values.
    turns: f64,
    seed: u32,
}

pub(super) fn rate_hz(controls: VoiceControls, params: &VoiceLfoParams) -> f64 {
    match controls.shared.patch.menu(params.sync) {
        SyncedCycle::Off => f64::from(controls.goal(params.rate)),
        cycle => controls.shared.tempo_bpm / (60.0 * cycle.beats()),
    }
}

impl VoiceLfo {
    pub fn new(turns: f64, seed: u32) -> VoiceLfo {
        VoiceLfo { turns, seed }
    }

    /// `song_beats` is where the song is at the start of the cell, if it plays.
    pub fn advance(
        &mut self,
        controls: VoiceControls,
        params: &VoiceLfoParams,
        by_s: f64,
        song_beats: Option<f64>,
    ) -> f32 {
        let (shared, rate_hz) = (controls.shared, rate_hz(controls, params));
        let cycle: SyncedCycle = shared.patch.menu(params.sync);
        self.turns = match song_beats.filter(|_| cycle != SyncedCycle::Off && !shared.patch.is_on(params.retrigger)) {
            Some(beats) => beats / cycle.beats() + rate_hz * CELL as f64 / f64::from(shared.rate_hz),
            None => self.turns + rate_hz * by_s,
        };
        let turns = self.turns + f64::from(controls.get(params.phase) / 360.0);
        let weights = VoiceLfoShape::ALL.iter().map(|&choice| (choice, shared.weight(params.waveform, choice)));
        weights.filter(|it| it.1 > 0.0).map(|(choice, weight)| weight * shape(choice, turns, self.seed)).sum()
    }
}

/// Between -1 and 1. The pump stays at or under 0, so that it only ever turns its target down.
pub fn shape(shape: VoiceLfoShape, turns: f64, seed: u32) -> f32 {
    let (cycle, phase) = (turns.floor() as i64 as u32, (turns - turns.floor()) as f32);
    let random = |later: u32| scrambled(seed, cycle.wrapping_add(later));
    match shape {
        VoiceLfoShape::Sine => (TAU * phase).sin(),
        VoiceLfoShape::Triangle => 1.0 - 4.0 * ((phase + 0.25).fract() - 0.5).abs(),
        VoiceLfoShape::SawUp => 2.0 * phase - 1.0,
        VoiceLfoShape::SawDown => 1.0 - 2.0 * phase,
        VoiceLfoShape::Square => 1f32.copysign(0.5 - phase),
        VoiceLfoShape::SampleAndHold => random(0),
        VoiceLfoShape::SmoothRandom => random(0) + (random(1) - random(0)) * smooth_step(phase),
        VoiceLfoShape::Pump => smooth_step(phase / PUMP_RECOVERY).min(smooth_step((1.0 - phase) / PUMP_FALL)) - 1.0,
    }
}
