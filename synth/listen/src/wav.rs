//! Writes stereo 32-bit float WAV files.
//!
//! WAV libraries take one call a sample, which costs more than the engine does, so whole batches are written here.

use std::io::{Seek, Write};
use std::path::Path;

use crate::output::OutputFile;
use crate::{Audio, Error};

const FRAME_BYTES: u32 = 8;
/// What the RIFF chunk holds besides the samples.
const HEADER_BYTES: u32 = 50;
/// The format counts its bytes in 32 bits.
const MAX_FRAMES: u32 = (u32::MAX - HEADER_BYTES) / FRAME_BYTES;
/// Writes that start and end on multiples of this take the system a third less time.
const BATCH_BYTES: usize = 65_536;
const BATCH_FRAMES: usize = BATCH_BYTES / FRAME_BYTES as usize;

/// A WAV file being written. Nothing appears under its name until `finish`.
pub struct WavWriter {
    output: OutputFile,
    rate_hz: u32,
    frames: u32,
    unwritten: Vec<u8>,
}

impl WavWriter {
    pub fn create(path: &Path, rate_hz: u32) -> Result<Self, Error> {
        // A pipe keeps this header, and readers take the largest size to mean "until the end".
        Ok(Self { output: OutputFile::create(path)?, rate_hz, frames: 0, unwritten: header(rate_hz, MAX_FRAMES) })
    }

    /// Refuses a length that the format cannot hold, before any time is spent on it.
    pub fn check_length(frames: u64, rate_hz: u32) -> Result<(), Error> {
        if frames > u64::from(MAX_FRAMES) {
            return Err(Error::TooLongForWav { rate_hz, limit_s: MAX_FRAMES / rate_hz.max(1) });
        }
        Ok(())
    }

    /// Adds any number of frames.
    pub fn write(&mut self, left: &[f32], right: &[f32]) -> Result<(), Error> {
        Self::check_length(u64::from(self.frames) + left.len() as u64, self.rate_hz)?;
        self.frames += left.len() as u32;
        for (left, right) in left.chunks(BATCH_FRAMES).zip(right.chunks(BATCH_FRAMES)) {
            let start = self.unwritten.len();
            self.unwritten.resize(start + left.len() * FRAME_BYTES as usize, 0);
            let frames = self.unwritten[start..].as_chunks_mut().0.as_chunks_mut().0;
            for ((frame, left), right) in frames.iter_mut().zip(left).zip(right) {
                *frame = [left.to_le_bytes(), right.to_le_bytes()];
            }
            if self.unwritten.len() >= BATCH_BYTES {
                self.flush(BATCH_BYTES)?;
            }
        }
        Ok(())
    }

    fn flush(&mut self, bytes: usize) -> Result<(), Error> {
        self.output.with(|file| file.write_all(self.unwritten.drain(..bytes).as_slice()))
    }

    pub fn finish(mut self) -> Result<(), Error> {
        self.flush(self.unwritten.len())?;
        if self.output.can_seek() {
            let header = header(self.rate_hz, self.frames);
            self.output.with(|file| file.rewind().and_then(|()| file.write_all(&header)))?;
        }
        self.output.finish()
    }
}

fn header(rate_hz: u32, frames: u32) -> Vec<u8> {
    const IEEE_FLOAT: u16 = 3;
    const CHANNELS: u16 = 2;
    const SAMPLE_BITS: u16 = 32;
    let data_bytes = frames * FRAME_BYTES;
    let fields: [&[u8]; 16] = [
        b"RIFF",
        &(HEADER_BYTES + data_bytes).to_le_bytes(),
        b"WAVEfmt ",
        &18u32.to_le_bytes(),
        &IEEE_FLOAT.to_le_bytes(),
        &CHANNELS.to_le_bytes(),
        &rate_hz.to_le_bytes(),
        &rate_hz.saturating_mul(FRAME_BYTES).to_le_bytes(),
        &(FRAME_BYTES as u16).to_le_bytes(),
        &SAMPLE_BITS.to_le_bytes(),
        &0u16.to_le_bytes(),
        b"fact",
        &4u32.to_le_bytes(),
        &frames.to_le_bytes(),
        b"data",
        &data_bytes.to_le_bytes(),
    ];
    fields.concat()
}

impl Audio {
    /// Writes a stereo 32-bit float WAV file, replacing any file of that name.
    pub fn write_wav(&self, path: &Path) -> Result<(), Error> {
        let mut writer = WavWriter::create(path, self.rate_hz)?;
        writer.write(&self.left, &self.right)?;
        writer.finish()
    }

    /// A 16-bit WAV file of at most its first `longest_s`, which is half the size and which every browser plays.
    pub fn to_16_bit_wav(&self, longest_s: f64) -> Vec<u8> {
        let sample_format = hound::SampleFormat::Int;
        let spec = hound::WavSpec { channels: 2, sample_rate: self.rate_hz, bits_per_sample: 16, sample_format };
        let frames = self.left.iter().zip(&self.right).take((longest_s * f64::from(self.rate_hz)) as usize);
        let mut bytes = std::io::Cursor::new(Vec::new());
        let written = hound::WavWriter::new(&mut bytes, spec).and_then(|mut writer| {
            let mut samples = frames.flat_map(|(left, right)| [left, right]);
            samples.try_for_each(|sample| writer.write_sample((sample * 32_768.0).round() as i16))?;
            writer.finalize()
        });
        written.expect("memory takes every write");
        bytes.into_inner()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_reader_gets_the_same_samples() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("ramp.wav");
        let left: Vec<f32> = (0..20_000).map(|n| n as f32 / 9_000.0).collect();
        let audio = Audio { rate_hz: 44_100, right: left.iter().map(|x| -x).collect(), left };
        audio.write_wav(&path).unwrap();

        let mut reader = hound::WavReader::open(&path).unwrap();
        assert_eq!((reader.spec().sample_rate, reader.spec().channels), (44_100, 2));
        let samples: Vec<f32> = reader.samples().map(Result::unwrap).collect();
        assert!(samples.iter().step_by(2).eq(&audio.left) && samples.iter().skip(1).step_by(2).eq(&audio.right));
    }

    #[test]
    fn an_unfinished_file_leaves_the_old_one_and_no_litter() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("take.wav");
        std::fs::write(&path, "old").unwrap();
        let mut writer = WavWriter::create(&path, 48_000).unwrap();
        writer.write(&[0.5; 10_000], &[0.5; 10_000]).unwrap();
        drop(writer);
        assert_eq!(std::fs::read(&path).unwrap(), b"old");
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
