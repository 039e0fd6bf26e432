//! The trance gate: a pattern of open and closed steps. Its rate is that of the whole pattern.

use super::place;
use super::slot::Effect;
use crate::dsp::phasor::Phasor;
use crate::dsp::prelude::*;
use crate::groups::GATE_STEPS;
use crate::menus::GateSteps;
use crate::params::timing::Clock;

#[derive(Default)]
pub struct TranceGate {
    phasor: Phasor,
    /// The pattern's length, if it follows the song's position.
    locked_beats: Option<f64>,
    steps: u64,
    /// A bit for each open step.
    pattern: u32,
    /// What is left of the distance after a frame, when closing and when opening.
    poles: [f32; 2],
    level: f32,
}

impl TranceGate {
    pub fn begin_cell(&mut self, song_beats: Option<f64>) {
        if let (Some(pattern_beats), Some(song_beats)) = (self.locked_beats, song_beats) {
            self.phasor.lock(song_beats / pattern_beats);
        }
    }

    #[inline(always)]
    fn is_open(&self, phase: u64) -> bool {
        self.pattern >> (((phase >> 32) * self.steps) >> 32) & 1 == 1
    }
}

impl Effect for TranceGate {
    const SECTION: Section = Section::TranceGate;

    fn layout(patch: &Patch) -> Option<usize> {
        patch.is_on(Param::TranceGateEnabled).then(|| place(patch, Param::TranceGatePostEffect))
    }

    fn mix(controls: &Controls) -> f32 {
        controls[Param::TranceGateMix]
    }

    fn configure(&mut self, controls: &Controls, _: usize, _: bool) {
        let patch = &controls.patch;
        self.phasor.set_speed(1.0 / (Clock::Gate.period_s(patch, controls.tempo_bpm) * f64::from(controls.rate_hz)));
        self.locked_beats =
            patch.is_on(Param::TranceGateSync).then(|| Clock::Gate.beats(patch[Param::TranceGateRate], patch));
        self.steps = patch.menu::<GateSteps>(Param::TranceGateSteps).count() as u64;
        self.pattern =
            GATE_STEPS.iter().enumerate().map(|(step, &switch)| u32::from(patch.is_on(switch)) << step).sum();
        // The time constant is a quarter of the stored time.
        self.poles = [Param::TranceGateRelease, Param::TranceGateAttack]
            .map(|time_ms| 1.0 - 1.0 / (1.0 + patch[time_ms] * controls.rate_hz / 4000.0));
    }

    fn clear(&mut self) {}

    fn keep_time(&mut self, is_awake: bool) {
        self.phasor.end_cell();
        if !is_awake {
            let is_open = self.is_open(self.phasor.phase_before(0));
            let target = f32::from(is_open);
            self.level = target + (self.level - target) * self.poles[usize::from(is_open)].powi(CELL as i32);
        }
    }

    #[inline(always)]
    fn process<S: Simd>(&mut self, simd: S, span: Span, signal: &mut StereoFrames) {
        let (mut levels, mut level) = (Frames::ZEROS, f32x4::splat(simd, self.level));
        let mut phase = self.phasor.phase_before(span.start);
        for frame in span.frames() {
            phase = phase.wrapping_add(self.phasor.step());
            let is_open = self.is_open(phase);
            level = level.mul_add(self.poles[usize::from(is_open)], if is_open { 1.0 - self.poles[1] } else { 0.0 });
            levels[frame] = level[0];
        }
        self.level = level[0];
        for side in signal {
            for at in span.chunks::<S>() {
                side.store(simd, at, side.load(simd, at) * levels.load(simd, at));
            }
        }
    }
}
