//! Pitch, by McLeod and Wyvill's normalised autocorrelation. It follows one note, not a chord.

use serde::{Deserialize, Serialize};

use super::stats::{dot, max, mean, quantile};
use super::stft::{window_frames, with_planner};
use crate::Audio;

const LOWEST_HZ: f32 = 19.0;
const HIGHEST_HZ: f32 = 8_500.0;
const FRAMES_TRIED: usize = 9;
/// The shortest period that repeats nearly as well as the best one wins, or every pitch would read octaves low.
const NEARLY_BEST: f32 = 0.9;
const LEAST_CLARITY: f32 = 0.7;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pitch {
    pub hz: f32,
    /// How exactly the wave repeats, from 0.7 to 1.
    pub clarity: f32,
}

impl Pitch {
    /// As a MIDI note number with a fraction: 60 is middle C.
    pub fn note(self) -> f32 {
        69.0 + 12.0 * (self.hz / 440.0).log2()
    }

    /// The pitch that most of the sound's loud stretches agree on, if there is one.
    pub fn of(audio: &Audio) -> Option<Self> {
        Self::of_frames(audio, FRAMES_TRIED)
    }

    /// The same, from at most this many stretches.
    pub(crate) fn of_frames(audio: &Audio, most: usize) -> Option<Self> {
        let frame_len = (2 * window_frames(audio.rate_hz)).min(audio.frames());
        let starts = (0..=audio.frames() - frame_len).step_by((frame_len / 2).max(1));
        let power =
            |start: usize| [&audio.left, &audio.right].map(|side| &side[start..][..frame_len]).map(|x| dot(x, x));
        let powers: Vec<(usize, f32)> = starts.map(|start| (start, power(start).iter().sum())).collect();
        let least = 0.05 * max(powers.iter().map(|&(_, power)| power));
        let loud: Vec<usize> = powers.iter().filter(|&&(_, power)| power > least).map(|&(start, _)| start).collect();
        let tried: Vec<_> = loud.iter().step_by(loud.len().div_ceil(most).max(1)).collect();

        let found: Vec<Pitch> = tried.iter().filter_map(|&&start| Self::of_frame(audio, start, frame_len)).collect();
        let near = |centre: Pitch| found.iter().filter(move |pitch| (pitch.note() - centre.note()).abs() < 1.0);
        let centre = *found.iter().max_by_key(|&&pitch| near(pitch).count())?;
        let (hz, clarity): (Vec<f32>, Vec<f32>) = near(centre).map(|pitch| (pitch.hz, pitch.clarity)).unzip();
        (2 * hz.len() >= tried.len()).then(|| Pitch { hz: quantile(&hz, 0.5), clarity: quantile(&clarity, 0.5) })
    }

    fn of_frame(audio: &Audio, start: usize, frame_len: usize) -> Option<Self> {
        // Half steps, as a bright sound's peak is too narrow to find between whole samples.
        let lags_per_s = 2.0 * audio.rate_hz as f32;
        let channels = [&audio.left, &audio.right].map(|side| &side[start..][..frame_len]);
        let likeness = likeness_by_half_lag(channels, frame_len.min((lags_per_s / LOWEST_HZ) as usize));
        let first_trough = likeness.iter().position(|&value| value < 0.0)?;
        let peaks: Vec<Pitch> = (likeness.windows(3).enumerate().skip(first_trough))
            .filter(|(_, around)| around[1] > 0.5 && around[1] > around[0] && around[1] >= around[2])
            .map(|(lag, around)| {
                let shift = 0.5 * (around[0] - around[2]) / (around[0] - 2.0 * around[1] + around[2]);
                let height = around[1] - 0.25 * (around[0] - around[2]) * shift;
                Pitch { hz: lags_per_s / (lag as f32 + 1.0 + shift), clarity: height.min(1.0) }
            })
            .filter(|peak| peak.hz <= HIGHEST_HZ)
            .collect();
        let best = max(peaks.iter().map(|peak| peak.clarity));
        peaks.into_iter().find(|peak| peak.clarity >= (NEARLY_BEST * best).max(LEAST_CLARITY))
    }
}

/// How well the frame matches itself when shifted by each half sample: 1 for an exact repeat.
fn likeness_by_half_lag(channels: [&[f32]; 2], half_lags: usize) -> Vec<f32> {
    let frame_len = channels[0].len();
    let size = (2 * frame_len).next_power_of_two().max(2);
    let (forward, inverse) =
        with_planner(|planner| (planner.plan_fft_forward(size), planner.plan_fft_inverse(2 * size)));
    let (mut bins, mut power) = (forward.make_output_vec(), inverse.make_input_vec());
    let mut squares = vec![0.0; frame_len];
    for samples in &channels[..if channels[0] == channels[1] { 1 } else { 2 }] {
        let offset = mean(samples);
        let mut padded: Vec<f32> = samples.iter().map(|sample| sample - offset).collect();
        squares.iter_mut().zip(&padded).for_each(|(square, sample)| *square += sample * sample);
        padded.resize(size, 0.0);
        forward.process(&mut padded, &mut bins).expect("buffers of the transform's size");
        power.iter_mut().zip(&bins).for_each(|(power, bin)| power.re += bin.norm_sqr() / size as f32);
    }
    let mut likeness = inverse.make_output_vec();
    inverse.process(&mut power, &mut likeness).expect("real values in buffers of the transform's size");
    likeness.truncate(half_lags);

    // Each lag is scaled by the energy of both overlapping parts, so a dying note still reads as a repeat.
    let mut head: f64 = squares.iter().map(|&square| f64::from(square)).sum();
    let mut tail = head;
    for (lag, pair) in likeness.chunks_mut(2).enumerate() {
        let scale = ((head * tail).max(0.0).sqrt() as f32).max(1e-20);
        pair.iter_mut().for_each(|value| *value /= scale);
        head -= f64::from(squares[frame_len - 1 - lag]);
        tail -= f64::from(squares[lag]);
    }
    likeness
}
