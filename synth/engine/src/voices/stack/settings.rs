//! What the controls ask of a voice's stack.

use std::f32::consts::TAU;

use crate::dsp::prelude::*;
use crate::groups::{OSCILLATORS, OscillatorParams};
use crate::menus::Waveform;
use crate::routing::VoiceControls;

const WIDEST_DETUNE_CENTS: f32 = 50.0;
/// How much faster a fully synced wave runs, beyond its note.
const SYNC_REACH: f32 = 7.0;

/// One oscillator's.
#[derive(Clone, Copy, Default)]
pub struct WaveShape {
    pub is_heard: bool,
    pub weights: [f32; Waveform::ALL.len()],
    pub copies: usize,
    pub outer_octaves: f32,
    pub width: f32,
    pub phase_spread: f32,
    /// For each copy, so that their sum keeps its loudness.
    pub gain: f32,
    pub sync_ratio: f32,
    pub duty: f32,
}

impl WaveShape {
    fn of(controls: VoiceControls, params: &OscillatorParams, is_heard: bool) -> WaveShape {
        let outer_cents = WIDEST_DETUNE_CENTS * controls.get(params.unison_detune);
        let copies = controls.get(params.unison_voices);
        // Copies in tune add up as amplitudes, and detuned ones as powers.
        let gain = if copies == 1.0 { 1.0 } else { copies.powf(-0.5 - 0.5 * (-outer_cents / 2.0).exp()) };
        WaveShape {
            is_heard,
            weights: std::array::from_fn(|choice| controls.shared.weight(params.waveform, Waveform::ALL[choice])),
            copies: controls.shared.patch.choice(params.unison_voices),
            outer_octaves: outer_cents / 1200.0,
            width: if copies > 1.0 { controls.get(params.unison_width) } else { 0.0 },
            phase_spread: controls.goal(params.unison_phase),
            gain,
            sync_ratio: 1.0 + SYNC_REACH * controls.get(params.sync),
            duty: controls.goal(params.pulse_width) / 100.0,
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct StackSettings {
    pub(super) shapes: [WaveShape; 2],
    pub(super) fm_turns: f32,
    pub(super) fade_per_chunk: f32,
    pub has_ring: bool,
}

impl StackSettings {
    /// `is_audible` is for each oscillator by its own level, and then for the ring.
    pub fn of(controls: VoiceControls, [first, second, has_ring]: [bool; 3]) -> StackSettings {
        let fm_turns = controls.get(Param::FmAmount) / TAU;
        let is_heard = [first || has_ring, second || has_ring || fm_turns > 0.0];
        StackSettings {
            shapes: [0, 1].map(|index| WaveShape::of(controls, &OSCILLATORS[index], is_heard[index])),
            fm_turns,
            fade_per_chunk: controls.shared.fade_per_cell(),
            has_ring,
        }
    }

    pub fn is_wide(&self) -> bool {
        self.shapes.iter().any(|shape| shape.width > 0.0)
    }
}
