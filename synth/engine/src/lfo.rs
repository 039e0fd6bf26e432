//! One low-frequency oscillator, shared by all voices. Its clock runs whether or not it is heard.

use crate::dsp::blend::Blend;
use crate::dsp::phasor::{Phasor, TURNS_PER_UNIT};
use crate::dsp::pole_at_rate;
use crate::dsp::prelude::*;
use crate::groups::LFOS;
use crate::menus::LfoShape;
use crate::params::timing::Clock;

/// After its phase jumps to the song's, the LFO is eased over for a while.
const EASING_S: f32 = 0.02;
const EASING_TIME_CONSTANT_S: f32 = 0.003;

/// The ANSI C generator. Presets that use sample and hold depend on its exact sequence.
#[derive(Clone, Copy)]
struct HeldValues(u32);

impl HeldValues {
    fn after(self, draws: u32) -> HeldValues {
        HeldValues((0..draws).fold(self.0, |state, _| state.wrapping_mul(1_103_515_245).wrapping_add(12_345)))
    }

    fn value(self) -> f32 {
        2.0 * ((self.0 >> 16) & 0x7fff) as f32 / 32_767.5 - 1.0
    }
}

pub struct Lfo {
    index: usize,
    phasor: Phasor,
    held: HeldValues,
    shape_weights: Blend<LfoShape, 6>,
    offset_turns: Ramp,
    /// The period, if it follows the song's position.
    locked_beats: Option<f64>,
    retriggers: bool,
    usual_pole: f32,
    pole: f32,
    easing_frames: usize,
    smoothed: f32,
    /// Where rendering left off. After a gap, the smoothing starts afresh.
    next_position: Option<usize>,
}

impl Lfo {
    pub fn new(index: usize, rate_hz: f32) -> Lfo {
        let pole = pole_at_rate(0.75, rate_hz);
        Lfo {
            index,
            phasor: Phasor::default(),
            held: HeldValues([12_345, 67_890][index]).after(1),
            shape_weights: Default::default(),
            offset_turns: Ramp::default(),
            locked_beats: None,
            retriggers: false,
            usual_pole: pole,
            pole,
            easing_frames: 0,
            smoothed: 0.0,
            next_position: None,
        }
    }

    pub fn configure(&mut self, controls: &Controls, jump: bool) {
        let (patch, clock) = (&controls.patch, Clock::Lfo(self.index));
        self.phasor.set_speed(1.0 / (clock.period_s(patch, controls.tempo_bpm) * f64::from(controls.rate_hz)));
        self.retriggers = patch.is_on(LFOS[self.index].retrigger);
        let is_locked = patch.is_on(clock.sync()) && !self.retriggers;
        self.locked_beats = is_locked.then(|| clock.beats(patch[clock.rate()], patch));
        self.offset_turns.set(controls[LFOS[self.index].phase] / 360.0, jump);
        self.shape_weights.set(controls, LFOS[self.index].waveform, jump);
    }

    pub fn begin_cell(&mut self, song_beats: Option<f64>, rate_hz: f32) {
        if let (Some(period_beats), Some(song_beats)) = (self.locked_beats, song_beats)
            && self.phasor.lock(song_beats / period_beats) > 0.01
        {
            self.easing_frames = (EASING_S * rate_hz) as usize;
            self.pole = decay_per_frame(EASING_TIME_CONSTANT_S, rate_hz);
        }
    }

    pub fn end_cell(&mut self) {
        self.held = self.held.after(self.phasor.wraps_before(CELL));
        self.phasor.end_cell();
        self.next_position = (self.next_position == Some(CELL)).then_some(0);
        self.easing_frames = self.easing_frames.saturating_sub(CELL);
        if self.easing_frames == 0 {
            self.pole = self.usual_pole;
        }
    }

    pub fn note_started(&mut self, position: usize) {
        if self.retriggers {
            self.held = self.held.after(self.phasor.wraps_before(position));
            self.phasor.restart(position);
        }
    }

    pub fn value_at_cell_end(&self) -> f32 {
        let turns = (self.phasor.phase_before(CELL) >> 32) as f32 * TURNS_PER_UNIT + self.offset_turns[CELL - 1];
        let value = |waveform| match waveform {
            LfoShape::SampleAndHold => self.held.after(self.phasor.wraps_before(CELL)).value(),
            _ => value_at(waveform, turns),
        };
        self.shape_weights.heard().map(|(waveform, weight)| value(waveform) * weight[CELL - 1]).sum()
    }

    /// Between -1 and 1.
    #[inline(always)]
    pub fn render<S: Simd>(&mut self, simd: S, span: Span) -> Frames {
        let mut output = Frames::ZEROS;
        for (waveform, weight) in self.shape_weights.heard() {
            if waveform == LfoShape::SampleAndHold {
                for frame in span.frames() {
                    output[frame] += weight[frame] * self.held.after(self.phasor.wraps_before(frame + 1)).value();
                }
                continue;
            }
            for at in span.chunks::<S>() {
                let value = shape(waveform, math::wrap(self.phasor.turns(simd, at) + self.offset_turns.load(simd, at)));
                output.store(simd, at, value.mul_add(weight.load(simd, at), output.load(simd, at)));
            }
        }
        let carries_on = self.next_position.replace(span.end) == Some(span.start);
        let mut smoothed = f32x4::splat(simd, if carries_on { self.smoothed } else { output[span.start] });
        for frame in span.frames() {
            smoothed = smoothed.mul_add(self.pole, output[frame] * (1.0 - self.pole));
            output[frame] = smoothed[0];
        }
        self.smoothed = smoothed[0];
        output
    }
}

/// One of the five regular waveforms, at a phase between -0.5 and 0.5 turns. The saws and the square have one edge
/// softened.
#[inline(always)]
fn shape<S: Simd, V: Float<S>>(waveform: LfoShape, turns: V) -> V {
    const EDGE: f32 = 0.08;
    let phase = turns.simd_lt(0.0).select(turns + 1.0, turns);
    match waveform {
        LfoShape::Sine => math::sine(turns),
        LfoShape::Triangle => (turns.abs().min(-turns.abs() + 0.5) * 4.0).copysign(turns),
        LfoShape::SawUp => {
            let fall = half_cosine((phase - (1.0 - EDGE)) / EDGE).mul_add(1.0 - EDGE, -EDGE);
            phase.simd_gt(1.0 - EDGE).select(fall, phase.mul_sub(2.0, 1.0))
        }
        LfoShape::SawDown => {
            phase.simd_lt(EDGE).select(half_cosine(phase / EDGE).mul_add(EDGE, 1.0 - EDGE), phase.mul_add(-2.0, 1.0))
        }
        LfoShape::Square | LfoShape::SampleAndHold => ((phase - 0.5) / -0.03).clip(1.0),
    }
}

/// From 1 at 0 to -1 at 1.
#[inline(always)]
fn half_cosine<S: Simd, V: Float<S>>(progress: V) -> V {
    math::sine(progress.limit(0.0, 1.0).mul_add(-0.5, 0.25))
}

/// For pictures. Sample and hold shows a new value for each whole turn.
pub fn value_at(waveform: LfoShape, turns: f32) -> f32 {
    if waveform == LfoShape::SampleAndHold {
        return HeldValues(12_345).after(1 + turns.clamp(0.0, 1000.0) as u32).value();
    }
    shape(waveform, math::wrap(f32x4::splat(fearless_simd::Fallback::new(), turns)))[0]
}
