//! A coarse picture of a sound in time, frequency and stereo, for telling how far apart two renders are.

use crate::Audio;
use crate::measure::spectrum::power_in;
use crate::measure::stats::sum;
use crate::measure::stft::{Stft, window_frames};

const LOWEST_HZ: f32 = 40.0;
const BANDS_PER_OCTAVE: f32 = 2.0;
const BAND_COUNT: usize = 17;
/// Stevens's law: loudness grows about as this power of the energy.
const LOUDNESS_EXPONENT: f32 = 0.3;

/// The loudness in each half octave and each 40 ms, of the mid and of the side channel.
#[derive(Clone, Debug)]
pub(crate) struct Spectrogram([Vec<f32>; 2]);

impl Spectrogram {
    pub fn of(audio: &Audio) -> Self {
        let edge_hz = |band: usize| LOWEST_HZ * (band as f32 / BANDS_PER_OCTAVE).exp2();
        let edges_hz: [f32; BAND_COUNT + 1] = std::array::from_fn(edge_hz);
        Self([1.0, -1.0].map(|sign| {
            let channel: Vec<f32> =
                audio.left.iter().zip(&audio.right).map(|(left, right)| left + sign * right).collect();
            let frames = window_frames(audio.rate_hz) / 2;
            let mut stft = Stft::new(audio.rate_hz, frames, frames);
            let (bin_hz, mut cells) = (stft.bin_hz(), Vec::new());
            stft.push(&channel, &channel, |power| {
                let bands = edges_hz.windows(2).map(|edges| power_in(power, bin_hz, edges[0]..edges[1]));
                cells.extend(bands.map(|power| power.powf(LOUDNESS_EXPONENT)));
            });
            cells
        }))
    }

    /// The share of their loudness that the two do not have in common: 0 if they are alike, 1 against silence, and
    /// about 0.035 for a change of 1 dB.
    pub fn distance(&self, other: &Self) -> f32 {
        self.distance_at(other, 1.0)
    }

    /// The same once both are equally loud.
    pub fn distance_in_kind(&self, other: &Self) -> f32 {
        self.distance_at(other, self.total() / other.total())
    }

    fn distance_at(&self, other: &Self, other_gain: f32) -> f32 {
        let pairs = self.0.iter().zip(&other.0).flat_map(|(own, other)| own.iter().zip(other));
        let shared: f32 = pairs.map(|(own, other)| own.min(other_gain * other)).sum();
        (1.0 - 2.0 * shared / (self.total() + other_gain * other.total())).max(0.0)
    }

    fn total(&self) -> f32 {
        self.0.iter().map(|cells| sum(cells)).sum::<f32>().max(1e-12)
    }
}

#[cfg(test)]
mod tests {
    use moondust_engine::{Param::*, Patch};

    use super::*;
    use crate::Audition;

    #[test]
    fn a_change_of_level_is_a_distance_but_not_one_in_kind() {
        let saw = Patch::default().with(Osc1Waveform, 2.0).with(MasterVolume, 1.0);
        let of = |patch: &Patch| Spectrogram::of(&Audition::note(60, 1.0, 120.0).render(patch).unwrap());
        let (plain, quieter) = (of(&saw), of(&saw.clone().with(MasterVolume, 0.89)));
        assert!((plain.distance(&quieter) - 0.035).abs() < 0.003, "{}", plain.distance(&quieter));
        assert!(plain.distance_in_kind(&quieter) < 0.002);
        let darker = [2_000.0, 500.0].map(|hz| plain.distance_in_kind(&of(&saw.clone().with(FilterCutoff, hz))));
        assert!(0.05 < darker[0] && darker[0] < darker[1], "{darker:?}");
    }
}
