//! The drum layer: one hit at a time, added before the effects through copies of the filters, or after them bare.

use rand_mt::Mt;

use super::drums::Hit;
use super::slot::Bus;
use crate::dsp::blend::Blend;
use crate::dsp::declick::Declick;
use crate::dsp::instruction_set::vectorized;
use crate::dsp::prelude::*;
use crate::dsp::svf::Quad;
use crate::groups::FILTERS;
use crate::menus::FilterMode;

/// A short noisy hit sounds like Space Dust's only with the same noise.
const NOISE_SEED: u32 = 42;

#[derive(Default)]
struct HitFilter {
    presence: Ramp,
    modes: Blend<FilterMode, 3>,
    svf: Quad,
}

pub struct Transient {
    hit: Option<Hit>,
    noise: Mt,
    declick: Declick,
    early_gain: Ramp,
    late_gain: Ramp,
    filters: [HitFilter; 3],
    output: Frames,
    rate_hz: f32,
    /// It stays awake while its filters ring.
    is_awake: bool,
    was_loud: bool,
    cell_count: u32,
}

impl Transient {
    pub fn new(rate_hz: f32) -> Transient {
        Transient {
            hit: None,
            noise: Mt::new(NOISE_SEED),
            declick: Declick::default(),
            early_gain: Ramp::default(),
            late_gain: Ramp::default(),
            filters: Default::default(),
            output: Frames::ZEROS,
            rate_hz,
            is_awake: false,
            was_loud: false,
            cell_count: 0,
        }
    }

    pub fn set_seed(&mut self, seed: u32) {
        self.noise = Mt::new(NOISE_SEED.wrapping_add(seed));
    }

    pub fn configure(&mut self, controls: &Controls, jump: bool) {
        if !jump && !controls.changed(&[Section::Transient, Section::Filter, Section::ModFilter1, Section::ModFilter2])
        {
            return;
        }
        let gain = controls[Param::TransientEnabled] * controls[Param::TransientMix];
        self.early_gain.set(gain * (1.0 - controls[Param::TransientPostEffect]), jump);
        self.late_gain.set(gain * controls[Param::TransientPostEffect], jump);
        for (stage, filter) in self.filters.iter_mut().enumerate() {
            let params = FILTERS[stage];
            if filter.presence.is_zero() {
                filter.svf.clear();
            }
            filter.presence.set(stage.checked_sub(1).map_or(1.0, |index| controls.mod_filter_presence(index)), jump);
            filter.modes.set(controls, params.mode, jump);
            // Not the voices' law: the hit rings far more than they do, and presets rely on it.
            let q = (0.1 + 19.9 * controls[params.resonance]).min(16.0);
            filter.svf.tune(controls[params.cutoff], [q; 4], controls.rate_hz, jump);
        }
    }

    pub fn strike(&mut self, patch: &Patch, key: u8, position: usize) {
        if patch.is_on(Param::TransientEnabled) {
            self.declick.cut();
            self.hit = Some(Hit::strike(patch, key, position, self.rate_hz));
            self.is_awake = true;
        }
    }

    pub fn sleep(&mut self) {
        (self.hit, self.declick, self.is_awake) = (None, Declick::default(), false);
        self.filters.iter_mut().for_each(|filter| filter.svf.clear());
    }

    pub fn is_awake(&self) -> bool {
        self.is_awake
    }

    pub fn end_cell(&mut self) {
        self.cell_count = self.cell_count.wrapping_add(1);
        if let Some(hit) = &mut self.hit {
            hit.end_cell();
        }
        // Hits end between Space Dust's blocks of 64, which sets where the next one picks up the noise.
        if self.is_awake && self.cell_count.is_multiple_of(2) {
            self.hit.take_if(|hit| hit.is_over());
            if !std::mem::take(&mut self.was_loud) && self.hit.is_none() {
                self.sleep();
            }
        }
    }

    /// Renders the hit, and adds it if it belongs before the effects.
    pub fn run_early(&mut self, bus: &mut Bus) {
        if self.is_awake {
            vectorized!(bus.set, simd => self.render(simd, bus));
        }
    }

    #[inline(always)]
    fn render<S: Simd>(&mut self, simd: S, bus: &mut Bus) {
        let span = bus.span;
        self.output = match &mut self.hit {
            Some(hit) => hit.render(simd, span, &mut self.noise),
            None => Frames::ZEROS,
        };
        self.declick.process(span, &mut self.output, self.rate_hz);
        if self.early_gain.is_zero() {
            return;
        }
        let mut filtered = self.output;
        for filter in &mut self.filters {
            if filter.presence.is_zero() {
                continue;
            }
            let mut svf = filter.svf.load(simd);
            for frame in span.frames() {
                let input = f32x4::splat(simd, filtered[frame]);
                let modes = filter.modes.at(frame);
                filtered[frame] = input.toward(svf.mix(frame, input, modes), filter.presence[frame])[0];
            }
            filter.svf.keep(svf);
        }
        self.was_loud |= self.hit.is_none() && filtered.peak(simd, span) > 1e-7;
        add(&filtered, &self.early_gain, bus);
    }

    pub fn run_late(&self, bus: &mut Bus) {
        if self.is_awake && !self.late_gain.is_zero() {
            add(&self.output, &self.late_gain, bus);
        }
    }
}

#[inline(always)]
fn add(hit: &Frames, gain: &Ramp, bus: &mut Bus) {
    for side in &mut bus.signal {
        (0..CELL).for_each(|frame| side[frame] += hit[frame] * gain[frame]);
    }
    bus.is_silent = false;
}
