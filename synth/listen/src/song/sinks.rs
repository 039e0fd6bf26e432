//! What a song's audio goes to: the limiter, meters and files.

use std::path::Path;

use super::limiter::{GainReduction, MasterLimiter};
use super::masking::{BandPowers, band_powers};
use super::mixer::{BlockSink, StereoBlock};
use super::report::Figures;
use crate::measure::level::LevelMeter;
use crate::measure::spectrum::SpectrumMeter;
use crate::{Error, Listener, Tone, WavWriter};

/// A gain, and perhaps the limiter, before another sink. The limiter's delay is taken out.
pub struct Master<S> {
    gain: f32,
    limiter: Option<MasterLimiter>,
    frames_to_skip: usize,
    block: StereoBlock,
    sink: S,
}

impl<S: BlockSink> Master<S> {
    pub fn new(gain: f32, limiter: Option<MasterLimiter>, sink: S) -> Self {
        let frames_to_skip = limiter.as_ref().map_or(0, MasterLimiter::latency_frames);
        Self { gain, limiter, frames_to_skip, block: StereoBlock::default(), sink }
    }

    pub fn finish(mut self) -> Result<(S, Option<GainReduction>), Error> {
        let silence = vec![0.0; self.limiter.as_ref().map_or(0, MasterLimiter::latency_frames)];
        self.take(&[silence.clone(), silence])?;
        Ok((self.sink, self.limiter.as_ref().map(MasterLimiter::gain_reduction)))
    }
}

impl<S: BlockSink> BlockSink for Master<S> {
    fn take(&mut self, block: &StereoBlock) -> Result<(), Error> {
        for (own, given) in self.block.iter_mut().zip(block) {
            own.clear();
            own.extend(given.iter().map(|sample| sample * self.gain));
        }
        let [left, right] = &mut self.block;
        self.limiter.iter_mut().for_each(|limiter| limiter.process(left, right));
        let skipped = self.frames_to_skip.min(left.len());
        self.frames_to_skip -= skipped;
        self.block.iter_mut().for_each(|channel| drop(channel.drain(..skipped)));
        self.sink.take(&self.block)
    }
}

/// A meter, and perhaps a file as well.
pub struct MeterAndFile<M> {
    pub meter: M,
    pub file: Option<WavWriter>,
}

impl<M> MeterAndFile<M> {
    pub fn new(meter: M, path: Option<&Path>, rate_hz: u32) -> Result<Self, Error> {
        Ok(Self { meter, file: path.map(|path| WavWriter::create(path, rate_hz)).transpose()? })
    }
}

impl<M: BlockSink> BlockSink for MeterAndFile<M> {
    fn take(&mut self, block: &StereoBlock) -> Result<(), Error> {
        self.meter.take(block)?;
        self.file.as_mut().map_or(Ok(()), |file| file.write(&block[0], &block[1]))
    }
}

impl BlockSink for Listener {
    fn take(&mut self, [left, right]: &StereoBlock) -> Result<(), Error> {
        self.push(left, right);
        Ok(())
    }
}

impl BlockSink for LevelMeter {
    fn take(&mut self, [left, right]: &StereoBlock) -> Result<(), Error> {
        self.push(left, right);
        Ok(())
    }
}

/// Level and tone alone, which is what balancing a mix takes, in far less time and memory than a [`Listener`].
pub struct FigureMeter {
    level: LevelMeter,
    spectrum: SpectrumMeter,
    /// For each moment that has not been taken yet.
    band_powers: Vec<BandPowers>,
}

impl FigureMeter {
    pub fn new(rate_hz: u32, with_true_peak: bool) -> Result<Self, Error> {
        Ok(Self {
            level: LevelMeter::new(rate_hz, 2, with_true_peak)?,
            spectrum: SpectrumMeter::new(rate_hz),
            band_powers: Vec::new(),
        })
    }

    pub fn take_band_powers(&mut self) -> Vec<BandPowers> {
        std::mem::take(&mut self.band_powers)
    }

    pub fn push(&mut self, left: &[f32], right: &[f32]) {
        self.level.push(left, right);
        self.spectrum.push_and_show(left, right, |power, bin_hz| self.band_powers.push(band_powers(power, bin_hz)));
    }

    /// `None` for silence.
    pub fn finish(self) -> Option<Figures> {
        let (level, _) = self.level.finish();
        (!level.is_silent()).then(|| Figures { level, tone: Tone::of(&self.spectrum.finish()) })
    }
}

impl BlockSink for FigureMeter {
    fn take(&mut self, [left, right]: &StereoBlock) -> Result<(), Error> {
        self.push(left, right);
        Ok(())
    }
}
