//! The two shared LFOs and the mod wheel's vibrato, as factors for what they move.

use crate::dsp::phasor::Phasor;
use crate::dsp::prelude::*;
use crate::groups::{LFOS, MOD_FILTERS};
use crate::lfo::Lfo;
use crate::menus::LfoTarget;

const VIBRATO_HZ: f64 = 5.5;
const VIBRATO_OCTAVES: f32 = 0.5 / 12.0;

/// What the shared LFOs can move.
#[derive(Clone, Copy, PartialEq)]
pub enum Swept {
    Pitch,
    MainCutoff,
    MasterVolume,
    Osc1Level,
    Osc2Level,
    NoiseLevel,
    ModCutoff1,
    ModCutoff2,
}

const TARGETS: usize = Swept::ModCutoff2 as usize + 1;
const _: () = assert!(TARGETS <= u32::BITS as usize, "the masks of targets need more bits");
pub const MOD_CUTOFFS: [Swept; 2] = [Swept::ModCutoff1, Swept::ModCutoff2];

pub struct SharedLfos {
    lfos: [Lfo; 2],
    /// By LFO and target.
    depths: [[Ramp; TARGETS]; 2],
    /// For each LFO, a bit for each target that it reaches.
    reached: [u32; 2],
    vibrato: Phasor,
    vibrato_octaves: Ramp,
    /// The mod wheel, from 0 to 1.
    pub wheel: f32,
    /// Ones where nothing is routed.
    factors: [Frames; TARGETS],
}

impl SharedLfos {
    pub fn new(rate_hz: f32) -> SharedLfos {
        let mut vibrato = Phasor::default();
        vibrato.set_speed(VIBRATO_HZ / f64::from(rate_hz));
        SharedLfos {
            lfos: [0, 1].map(|index| Lfo::new(index, rate_hz)),
            depths: Default::default(),
            reached: [0; 2],
            vibrato,
            vibrato_octaves: Ramp::default(),
            wheel: 0.0,
            factors: [Frames::ONES; TARGETS],
        }
    }

    pub fn configure(&mut self, controls: &Controls, jump: bool) {
        if !jump && !controls.changed(&[Section::Lfo1, Section::Lfo2, Section::ModFilter1, Section::ModFilter2]) {
            return;
        }
        self.factors = [Frames::ONES; TARGETS];
        for (index, lfo) in self.lfos.iter_mut().enumerate() {
            lfo.configure(controls, jump);
            let depth = controls[LFOS[index].enabled] * controls[LFOS[index].depth] / 50.0;
            let mut shares = [0.0; TARGETS];
            for &choice in LfoTarget::ALL {
                let swept = match choice {
                    LfoTarget::Pitch => Swept::Pitch,
                    LfoTarget::Filter => Swept::MainCutoff,
                    LfoTarget::MasterVolume => Swept::MasterVolume,
                    LfoTarget::Osc1Level => Swept::Osc1Level,
                    LfoTarget::Osc2Level => Swept::Osc2Level,
                    LfoTarget::NoiseLevel => Swept::NoiseLevel,
                };
                shares[swept as usize] = controls.weight(LFOS[index].target, choice);
            }
            // "Filter" is the main one while this LFO's mod filter is linked, and otherwise that mod filter.
            shares[MOD_CUTOFFS[index] as usize] =
                shares[Swept::MainCutoff as usize] * controls.mod_filter_presence(index);
            shares[Swept::MainCutoff as usize] *= controls[MOD_FILTERS[index].link];
            self.reached[index] = 0;
            for (target, ramp) in self.depths[index].iter_mut().enumerate() {
                ramp.set(depth * shares[target], jump);
                self.reached[index] |= u32::from(!ramp.is_zero()) << target;
            }
        }
    }

    pub fn begin_cell(&mut self, controls: &Controls, song_beats: Option<f64>, has_vibrato: bool) {
        self.lfos.iter_mut().for_each(|lfo| lfo.begin_cell(song_beats, controls.rate_hz));
        let (now, wanted) =
            (self.vibrato_octaves[CELL - 1], if has_vibrato { self.wheel * VIBRATO_OCTAVES } else { 0.0 });
        if !self.vibrato_octaves.is_always(wanted) {
            let reach = controls.fade_per_cell() * VIBRATO_OCTAVES;
            self.vibrato_octaves.set(wanted.clamp(now - reach, now + reach), false);
            self.factors[Swept::Pitch as usize] = Frames::ONES;
        }
    }

    pub fn end_cell(&mut self) {
        self.lfos.iter_mut().for_each(Lfo::end_cell);
        self.vibrato.end_cell();
    }

    /// An LFO's own wave, from -1 to 1, whether or not it is switched on.
    pub fn value_at_cell_end(&self, lfo: usize) -> f32 {
        self.lfos[lfo].value_at_cell_end()
    }

    pub fn note_started(&mut self, position: usize) {
        self.lfos.iter_mut().for_each(|lfo| lfo.note_started(position));
    }

    #[inline(always)]
    fn moving_targets(&self) -> u32 {
        self.reached[0] | self.reached[1] | u32::from(!self.vibrato_octaves.is_zero()) << Swept::Pitch as u32
    }

    #[inline(always)]
    pub fn is_idle(&self) -> bool {
        self.moving_targets() == 0
    }

    #[inline(always)]
    pub fn moves(&self, target: Swept) -> bool {
        self.moving_targets() >> target as u32 & 1 == 1
    }

    #[inline(always)]
    pub fn factor(&self, target: Swept) -> &Frames {
        &self.factors[target as usize]
    }

    #[inline(always)]
    pub fn render<S: Simd>(&mut self, simd: S, span: Span) {
        let mut waves = [Frames::ZEROS; 2];
        for (index, lfo) in self.lfos.iter_mut().enumerate() {
            if self.reached[index] != 0 {
                waves[index] = lfo.render(simd, span);
            }
        }
        for target in crate::dsp::set_bits(self.moving_targets()) {
            for at in span.chunks::<S>() {
                let first = waves[0].load(simd, at) * self.depths[0][target].load(simd, at);
                let sum = waves[1].load(simd, at).mul_add(self.depths[1][target].load(simd, at), first);
                let factor = if target == Swept::Pitch as usize {
                    let vibrato = math::sine(self.vibrato.turns(simd, at));
                    math::exp2::<S>(vibrato.mul_add(self.vibrato_octaves.load(simd, at), sum))
                } else if target == Swept::MainCutoff as usize || target >= Swept::ModCutoff1 as usize {
                    sum.mul_add(0.5, 1.0).max(0.0)
                } else {
                    (sum + 1.0).limit(0.0, 2.0)
                };
                self.factors[target].store(simd, at, factor);
            }
        }
    }
}
