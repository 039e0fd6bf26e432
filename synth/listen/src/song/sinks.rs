//! What a song's audio goes to: meters and files.

use std::path::Path;

use super::mixer::{BlockSink, StereoBlock};
use super::report::Figures;
use crate::measure::level::LevelMeter;
use crate::measure::spectrum::SpectrumMeter;
use crate::{Error, Listener, Tone, WavWriter};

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
}

impl FigureMeter {
    pub fn new(rate_hz: u32, with_true_peak: bool) -> Result<Self, Error> {
        Ok(Self { level: LevelMeter::new(rate_hz, 2, with_true_peak)?, spectrum: SpectrumMeter::new(rate_hz) })
    }

    pub fn push(&mut self, left: &[f32], right: &[f32]) {
        self.level.push(left, right);
        self.spectrum.push(left, right);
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
