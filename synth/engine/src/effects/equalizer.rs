//! The final EQ: a low shelf, three bells and a high shelf.
//!
//! It runs in double precision, which low bands need at high rates. Still bands are biquads in direct form I, the
//! cheapest form. Once a band moves, state-variable filters take over until the EQ next falls silent.

use fearless_simd::f64x2;

use super::moving_band::{BandSetting, MovingBand};
use super::slot::Effect;
use crate::dsp::biquad::{Biquad, Shape};
use crate::dsp::prelude::*;
use crate::groups::EQ_BANDS;

pub const BANDS: usize = EQ_BANDS.len();

/// Band `band + 1`, with its gain and Q from any source of values.
fn setting(band: usize, patch: &Patch, value: impl Fn(Param) -> f32) -> BandSetting {
    let shapes: [fn(f32) -> Shape; BANDS] = [Shape::LowShelf, Shape::Bell, Shape::Bell, Shape::Bell, Shape::HighShelf];
    let params = EQ_BANDS[band];
    BandSetting {
        shape: shapes[band](gain_from_db(value(params.gain))),
        hz: patch[params.frequency],
        q: value(params.q),
    }
}

pub fn design(band: usize, patch: &Patch, rate_hz: f32) -> Biquad {
    let BandSetting { shape, hz, q } = setting(band, patch, |param| patch[param]);
    Biquad::design(shape, hz, q, rate_hz)
}

#[derive(Default)]
pub struct Equalizer {
    /// The bands that are not at 0 dB, each with its number. The others are wires.
    bands: [(usize, Biquad); BANDS],
    count: usize,
    /// The last two frames before the first band and after each.
    past: [[[f64; 2]; 2]; BANDS + 1],
    settings: Option<[BandSetting; BANDS]>,
    /// Once a band has moved.
    moving: Option<[MovingBand; BANDS]>,
    rate_hz: f32,
    fade_per_cell: f32,
}

impl Effect for Equalizer {
    const SECTION: Section = Section::Equalizer;

    fn layout(patch: &Patch) -> Option<usize> {
        patch.is_on(Param::FinalEqEnabled).then_some(0)
    }

    fn configure(&mut self, controls: &Controls, _: usize, jump: bool) {
        (self.rate_hz, self.fade_per_cell) = (controls.rate_hz, controls.fade_per_cell());
        let settings = std::array::from_fn(|band| setting(band, &controls.patch, |param| controls[param]));
        if let Some(before) =
            self.settings.replace(settings).filter(|before| *before != settings && self.moving.is_none())
        {
            let take_over =
                |band| MovingBand::taking_over(before[band], self.rate_hz, self.past[band], self.past[band + 1]);
            self.moving = Some(std::array::from_fn(take_over));
        }
        if jump {
            self.moving = None;
        }
        self.count = 0;
        for (band, &BandSetting { shape, hz, q }) in settings.iter().enumerate() {
            if controls[EQ_BANDS[band].gain] != 0.0 {
                self.bands[self.count] = (band, Biquad::design(shape, hz, q, self.rate_hz));
                self.count += 1;
            }
        }
    }

    fn keep_time(&mut self, is_awake: bool) {
        if !is_awake {
            self.moving = None;
        } else if let (Some(bands), Some(settings)) = (&mut self.moving, self.settings) {
            bands.iter_mut().zip(settings).for_each(|(band, it)| band.head_for(it, self.fade_per_cell, self.rate_hz));
        }
    }

    fn clear(&mut self) {
        (self.past, self.moving) = Default::default();
    }

    fn memory_frames(&self) -> usize {
        // One cycle of the lowest band.
        (self.rate_hz / 20.0) as usize
    }

    #[inline(always)]
    fn process<S: Simd>(&mut self, simd: S, span: Span, signal: &mut StereoFrames) {
        if let Some(bands) = &mut self.moving {
            return run_moving(simd, span, bands, signal);
        }
        match self.count {
            0 => self.run::<S, 0>(simd, span, signal),
            1 => self.run::<S, 1>(simd, span, signal),
            2 => self.run::<S, 2>(simd, span, signal),
            3 => self.run::<S, 3>(simd, span, signal),
            4 => self.run::<S, 4>(simd, span, signal),
            _ => self.run::<S, BANDS>(simd, span, signal),
        }
    }
}

impl Equalizer {
    #[inline(always)]
    fn run<S: Simd, const COUNT: usize>(&mut self, simd: S, span: Span, signal: &mut StereoFrames) {
        let mut past = [[f64x2::splat(simd, 0.0); 2]; BANDS + 1];
        for (place, vectors) in past[..=COUNT].iter_mut().enumerate() {
            let kept = self.past[if place == 0 { 0 } else { self.bands[place - 1].0 + 1 }];
            *vectors = [kept[0].simd_into(simd), kept[1].simd_into(simd)];
        }
        for frame in span.frames() {
            let mut value: f64x2<S> = [f64::from(signal[0][frame]), f64::from(signal[1][frame])].simd_into(simd);
            for (place, (_, Biquad { b, a })) in self.bands[..COUNT].iter().enumerate() {
                let (inputs, outputs) = (past[place], past[place + 1]);
                past[place] = [value, inputs[0]];
                let remembered = inputs[0].mul_add(b[1], inputs[1].mul_add(b[2], outputs[1] * -a[1]));
                value = value.mul_add(b[0], outputs[0].mul_add(-a[0], remembered));
            }
            past[COUNT] = [value, past[COUNT][0]];
            (signal[0][frame], signal[1][frame]) = (value[0] as f32, value[1] as f32);
        }
        // A flat band remembers its input as its output, which is the next band's input.
        for (place, vectors) in past[..=COUNT].iter().enumerate() {
            self.past[if place == 0 { 0 } else { self.bands[place - 1].0 + 1 }..].fill([*vectors[0], *vectors[1]]);
        }
    }
}

#[inline(always)]
fn run_moving<S: Simd>(simd: S, span: Span, bands: &mut [MovingBand; BANDS], signal: &mut StereoFrames) {
    let mut frames = [f64x2::splat(simd, 0.0); CELL];
    for frame in span.frames() {
        frames[frame] = [f64::from(signal[0][frame]), f64::from(signal[1][frame])].simd_into(simd);
    }
    for band in bands {
        band.process(simd, span, &mut frames);
    }
    for frame in span.frames() {
        (signal[0][frame], signal[1][frame]) = (frames[frame][0] as f32, frames[frame][1] as f32);
    }
}
