//! The spectrum of a whole sound.

use std::ops::Range;

use super::stats::sum;
use super::stft::Stft;
use crate::Audio;

/// What is counted, whatever the sample rate. It leaves out DC.
pub(crate) const HEARD_HZ: Range<f32> = 20.0..20_000.0;

/// The bins whose centres lie in `band`.
pub(crate) fn bins_in(band: Range<f32>, bin_hz: f32, bin_count: usize) -> Range<usize> {
    let bin = |hz: f32| ((hz / bin_hz).ceil() as usize).min(bin_count);
    bin(band.start)..bin(band.end)
}

/// The power in a band, counting the bins at its edges by how much of them it covers.
pub(crate) fn power_in(power: &[f32], bin_hz: f32, band: Range<f32>) -> f32 {
    let [from, to] = [band.start, band.end].map(|hz| (hz / bin_hz + 0.5).min(power.len() as f32 - 1e-3));
    let (first, last) = (from as usize, to as usize);
    if first >= last {
        return power[first] * (to - from).max(0.0);
    }
    power[first] * (1.0 - from.fract()) + sum(&power[first + 1..last]) + power[last] * to.fract()
}

/// Means over all frames, for each bin.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Spectrum {
    pub bin_hz: f32,
    pub magnitude: Vec<f32>,
    pub power: Vec<f32>,
}

impl Spectrum {
    pub fn of(audio: &Audio) -> Self {
        let mut meter = SpectrumMeter::new(audio.rate_hz);
        meter.push(&audio.left, &audio.right);
        meter.finish()
    }

    pub fn power_in(&self, band: Range<f32>) -> f32 {
        power_in(&self.power, self.bin_hz, band)
    }

    /// The frequency and the value of each bin in `band`.
    pub fn across<'a>(&self, values: &'a [f32], band: Range<f32>) -> impl Iterator<Item = (f32, f32)> + Clone + 'a {
        let bin_hz = self.bin_hz;
        bins_in(band, bin_hz, values.len()).map(move |bin| (bin as f32 * bin_hz, values[bin]))
    }

    /// The mean of some function of frequency, with each bin weighted by its magnitude.
    pub fn weighted_mean(&self, of_hz: impl Fn(f32) -> f32) -> f32 {
        let bins = self.across(&self.magnitude, HEARD_HZ);
        let (moment, total) =
            bins.fold((0.0, 0.0), |sums, (hz, weight)| (sums.0 + of_hz(hz) * weight, sums.1 + weight));
        moment / total.max(f32::MIN_POSITIVE)
    }

    pub fn centroid_hz(&self) -> f32 {
        self.weighted_mean(|hz| hz)
    }

    /// Where the lowest partial of some strength lies.
    pub fn lowest_partial_hz(&self) -> f32 {
        self.share_below_hz(&self.power, 0.05)
    }

    /// The frequency below which `share` of `values` lies.
    pub fn share_below_hz(&self, values: &[f32], share: f32) -> f32 {
        let mut bins = self.across(values, HEARD_HZ);
        let mut remaining = share * bins.clone().map(|(_, value)| value).sum::<f32>();
        let reached = bins.find(|(_, value)| {
            remaining -= value;
            remaining <= 0.0
        });
        reached.map_or(HEARD_HZ.end, |(hz, _)| hz)
    }
}

pub(crate) struct SpectrumMeter {
    stft: Stft,
    totals: Totals,
}

/// Doubles, as hours of frames would swamp single precision.
struct Totals {
    magnitude: Vec<f64>,
    power: Vec<f64>,
    frames: u64,
}

impl Totals {
    fn add(&mut self, frame: &[f32]) {
        for ((magnitude, power), &bin) in self.magnitude.iter_mut().zip(&mut self.power).zip(frame) {
            *magnitude += f64::from(bin.sqrt());
            *power += f64::from(bin);
        }
        self.frames += 1;
    }
}

impl SpectrumMeter {
    pub fn new(rate_hz: u32) -> Self {
        let stft = Stft::overlapping(rate_hz, 2);
        let zeros = vec![0.0; stft.bin_count()];
        Self { stft, totals: Totals { magnitude: zeros.clone(), power: zeros, frames: 0 } }
    }

    pub fn push(&mut self, left: &[f32], right: &[f32]) {
        self.push_and_show(left, right, |_, _| {});
    }

    /// `each` gets every frame's powers, and the width of a bin.
    pub fn push_and_show(&mut self, left: &[f32], right: &[f32], mut each: impl FnMut(&[f32], f32)) {
        let bin_hz = self.stft.bin_hz();
        self.stft.push(left, right, |frame| {
            self.totals.add(frame);
            each(frame, bin_hz);
        });
    }

    pub fn finish(mut self) -> Spectrum {
        self.stft.finish(|frame| self.totals.add(frame));
        let frames = self.totals.frames.max(1) as f64;
        let means = |totals: &[f64]| totals.iter().map(|total| (total / frames) as f32).collect();
        Spectrum {
            bin_hz: self.stft.bin_hz(),
            magnitude: means(&self.totals.magnitude),
            power: means(&self.totals.power),
        }
    }
}
