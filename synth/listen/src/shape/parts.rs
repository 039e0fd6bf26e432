//! Cuts a render into its parts, in time or in frequency.

use std::ops::Range;

use crate::Audio;
use crate::measure::envelope::Contour;
use crate::measure::stats::dot;
use crate::measure::stft::with_planner;

/// The attack, as a part, lasts until this long after the envelope's peak.
pub(super) const STRIKE_S: f32 = 0.07;
/// The held stretch begins this long after the attack.
pub(super) const SETTLING_S: f32 = 0.2;
pub(super) const HIGHS_HZ: f32 = 2_000.0;

pub(super) fn energy(audio: &Audio) -> f32 {
    dot(&audio.left, &audio.left) + dot(&audio.right, &audio.right)
}

pub(super) fn stretch(audio: &Audio, span_s: Range<f32>) -> Audio {
    let [start, end] =
        [span_s.start, span_s.end].map(|at_s| audio.frames().min((at_s * audio.rate_hz as f32) as usize));
    let [left, right] = [&audio.left, &audio.right].map(|side| side[start..end.max(start)].to_vec());
    Audio { rate_hz: audio.rate_hz, left, right }
}

/// What follows the key's release, or the second half of a note that dies away before that.
pub(super) fn tail(audio: &Audio, key_up_s: f32) -> Audio {
    let loud_until_s = Contour::of(audio).body_s(None).end;
    stretch(audio, if loud_until_s < key_up_s { 0.5 * loud_until_s } else { key_up_s }..f32::MAX)
}

pub(super) fn band(audio: &Audio, band_hz: Range<f32>) -> Audio {
    let size = audio.frames().next_power_of_two().max(2);
    let (forward, inverse) = with_planner(|planner| (planner.plan_fft_forward(size), planner.plan_fft_inverse(size)));
    let [left, right] = [&audio.left, &audio.right].map(|side| {
        let (mut samples, mut bins) = (side.clone(), forward.make_output_vec());
        samples.resize(size, 0.0);
        forward.process(&mut samples, &mut bins).expect("buffers of the transform's size");
        for (place, bin) in bins.iter_mut().enumerate() {
            *bin *= f32::from(band_hz.contains(&(place as f32 * audio.rate_hz as f32 / size as f32))) / size as f32;
        }
        inverse.process(&mut bins, &mut samples).expect("the spectrum of a real signal");
        samples.truncate(side.len());
        samples
    });
    Audio { rate_hz: audio.rate_hz, left, right }
}
