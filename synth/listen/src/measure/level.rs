//! Loudness (ITU-R BS.1770), peaks and the stereo image, of a stream of any length.

use ebur128::{Channel, EbuR128, Mode};
use serde::{Deserialize, Serialize};

use super::stats::{dot, max, mean, sum};
use crate::decibels::{FLOOR_DB, balance_db, gain_db, power_db};
use crate::{Audio, Error, peak};

const BLOCK_MS: u32 = 100;
const MOMENTARY_BLOCKS: usize = 4;
const SHORT_TERM_BLOCKS: usize = 30;
/// As powers: -70 LUFS, and 10 LU under the mean.
const ABSOLUTE_GATE: f32 = 1e-7;
const RELATIVE_GATE: f32 = 0.1;
/// Blocks with less than this share of the strongest one's power do not count towards the crest factor.
const SOUNDING_SHARE: f32 = 0.01;
/// A 16-bit file's largest positive sample is just under 1.
const FULL_SCALE: f32 = 0.9999;
/// What a mono sound reads as, negated.
const WIDTH_LIMIT_DB: f32 = 40.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Level {
    pub integrated_lufs: f32,
    /// The loudest 3 seconds.
    pub short_term_lufs: f32,
    /// The loudest 0.4 seconds.
    pub momentary_lufs: f32,
    /// The peak between the samples, found by oversampling.
    pub true_peak_dbtp: f32,
    pub peak_dbfs: f32,
    /// The peak over the RMS level of the stretches that sound.
    pub crest_db: f32,
    /// The mean of the channel where it is furthest from 0.
    pub dc_offset: f32,
    /// Samples over full scale, or stuck at it.
    pub clipped_samples: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stereo {
    /// Side over mid, once both channels are equally loud: -40 is mono, 0 is unrelated channels.
    pub width_db: f32,
    pub correlation: f32,
    /// Right over left.
    pub balance_db: f32,
}

pub(crate) struct LevelMeter {
    loudness: EbuR128,
    block_frames: usize,
    frames_in_block: usize,
    /// For each 100 ms: its K-weighted and its plain mean square.
    weighted_blocks: Vec<f32>,
    plain_blocks: Vec<f32>,
    squares_in_block: f32,
    frames: u64,
    sums: [f64; 2],
    squares: [f64; 2],
    products: f64,
    peak: f32,
    clipped_samples: u64,
}

impl LevelMeter {
    /// With 1 channel the loudness is the left one's alone, as the standard has it. The true peak is slow to find:
    /// without it, the sample peak stands in.
    pub fn new(rate_hz: u32, channels: usize, with_true_peak: bool) -> Result<Self, Error> {
        let mode = if with_true_peak { Mode::M | Mode::TRUE_PEAK } else { Mode::M };
        Ok(Self {
            loudness: EbuR128::new(channels.clamp(1, 2) as u32, rate_hz, mode).map_err(|_| Error::Rate(rate_hz))?,
            block_frames: (rate_hz as usize + 5) / 10,
            frames_in_block: 0,
            weighted_blocks: Vec::new(),
            plain_blocks: Vec::new(),
            squares_in_block: 0.0,
            frames: 0,
            sums: [0.0; 2],
            squares: [0.0; 2],
            products: 0.0,
            peak: 0.0,
            clipped_samples: 0,
        })
    }

    /// Without the true peak, and with clipped samples counted once if the channels are the same.
    pub fn of(audio: &Audio) -> Result<(Level, Stereo), Error> {
        let is_mono = audio.left == audio.right;
        let mut meter = Self::new(audio.rate_hz, if is_mono { 1 } else { 2 }, false)?;
        if is_mono {
            meter.loudness.set_channel(0, Channel::DualMono).expect("a meter of one channel");
        }
        meter.push(&audio.left, &audio.right);
        Ok(meter.finish())
    }

    pub fn push(&mut self, mut left: &[f32], mut right: &[f32]) {
        while !left.is_empty() {
            let frames = left.len().min(self.block_frames - self.frames_in_block);
            let piece = [&left[..frames], &right[..frames]];
            self.tally(piece);
            self.weigh(piece);
            (left, right) = (&left[frames..], &right[frames..]);
        }
    }

    fn tally(&mut self, piece: [&[f32]; 2]) {
        self.frames += piece[0].len() as u64;
        self.products += f64::from(dot(piece[0], piece[1]));
        for (channel, samples) in piece.into_iter().enumerate() {
            let (squares, peak) = (dot(samples, samples), peak(samples));
            self.sums[channel] += f64::from(sum(samples));
            self.squares[channel] += f64::from(squares);
            self.squares_in_block += squares / 2.0;
            self.peak = self.peak.max(peak);
            if peak >= FULL_SCALE && channel < self.loudness.channels() as usize {
                let is_clipped =
                    |pair: &&[f32]| pair[1].abs() > 1.0 || pair[1].abs() >= FULL_SCALE && pair[0] == pair[1];
                self.clipped_samples += samples.windows(2).filter(is_clipped).count() as u64;
            }
        }
    }

    fn weigh(&mut self, piece: [&[f32]; 2]) {
        let channels = self.loudness.channels() as usize;
        self.loudness.add_frames_planar_f32(&piece[..channels]).expect("as many channels as the meter has");
        self.frames_in_block += piece[0].len();
        if self.frames_in_block == self.block_frames {
            let lufs = self.loudness.loudness_window(BLOCK_MS).unwrap_or(f64::NEG_INFINITY);
            self.weighted_blocks.push(10f64.powf(lufs / 10.0) as f32);
            self.plain_blocks.push(self.squares_in_block / self.block_frames as f32);
            (self.frames_in_block, self.squares_in_block) = (0, 0.0);
        }
    }

    pub fn finish(mut self) -> (Level, Stereo) {
        // The standard has no reading for less than 0.4 s, so a shorter sound is followed by silence.
        while self.weighted_blocks.len() < MOMENTARY_BLOCKS {
            let silence = vec![0.0; self.block_frames - self.frames_in_block];
            self.weigh([&silence, &silence]);
        }
        let loudest_lufs = |blocks: usize| {
            let spans = self.weighted_blocks.windows(blocks.min(self.weighted_blocks.len()));
            power_db(max(spans.map(sum)) / blocks as f32)
        };
        // Under the standard's gate at -70 LUFS, the ungated mean still tells very quiet from silent.
        let integrated_lufs = power_db(self.gated_power().unwrap_or_else(|| mean(&self.weighted_blocks)));
        let true_peak = max((0..2).filter_map(|channel| Some(self.loudness.true_peak(channel).ok()? as f32)));
        let least_sounding = max(self.plain_blocks.iter().copied()) * SOUNDING_SHARE;
        let sounding: Vec<f32> = self.plain_blocks.iter().copied().filter(|&block| block >= least_sounding).collect();
        let means = self.sums.map(|sum| sum / self.frames.max(1) as f64);
        let peak_dbfs = gain_db(self.peak);
        let level = Level {
            integrated_lufs,
            short_term_lufs: loudest_lufs(SHORT_TERM_BLOCKS),
            momentary_lufs: loudest_lufs(MOMENTARY_BLOCKS),
            true_peak_dbtp: gain_db(true_peak.max(self.peak)),
            peak_dbfs,
            crest_db: (peak_dbfs - power_db(mean(&sounding))).clamp(0.0, -FLOOR_DB),
            dc_offset: means[usize::from(means[1].abs() > means[0].abs())] as f32,
            clipped_samples: self.clipped_samples,
        };
        (level, self.stereo(means))
    }

    /// The standard's two gates. The library would find the same by summing every sample four more times.
    fn gated_power(&self) -> Option<f32> {
        let mean_above = |gate: f32| {
            let powers: Vec<f32> =
                self.weighted_blocks.windows(MOMENTARY_BLOCKS).map(mean).filter(|&it| it >= gate).collect();
            (!powers.is_empty()).then(|| mean(&powers))
        };
        mean_above((RELATIVE_GATE * mean_above(ABSOLUTE_GATE)?).max(ABSOLUTE_GATE))
    }

    fn stereo(&self, means: [f64; 2]) -> Stereo {
        let frames = self.frames.max(1) as f64;
        let [left, right] = [0, 1].map(|side| (self.squares[side] / frames - means[side] * means[side]).max(0.0));
        let shared = self.products / frames - means[0] * means[1];
        let is_one_sided = left.min(right) <= 1e-6 * left.max(right);
        let correlation = if is_one_sided { 1.0 } else { (shared / (left * right).sqrt()).clamp(-1.0, 1.0) as f32 };
        Stereo {
            width_db: balance_db(1.0 - correlation, 1.0 + correlation, WIDTH_LIMIT_DB),
            correlation,
            balance_db: balance_db(right as f32, left as f32, 60.0),
        }
    }
}
