//! One open stream to a device, in the device's own rate, format and number of channels.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::Duration;

use cpal::traits::{DeviceTrait, StreamTrait};
use cpal::{BufferSize, Device, ErrorKind, FromSample, SampleFormat, SizedSample, StreamConfig, SupportedBufferSize};
use moondust_engine::RATE_RANGE_HZ;
use moondust_instance::AudioSource;

use super::ceiling::Ceiling;

/// Short enough to play by hand. Systems default to buffers meant for films.
const USUAL_BUFFER_FRAMES: u32 = 256;
const OPEN_WITHIN: Duration = Duration::from_secs(10);
/// A device may ask for any number of frames; they are made this many at a time.
const PIECE_FRAMES: usize = 512;

/// How a device wants to be fed.
#[derive(Clone, Copy)]
pub struct StreamFormat {
    config: StreamConfig,
    samples: SampleFormat,
}

impl StreamFormat {
    /// The ways to try, in order: with the buffer size asked for, then with the device's own.
    pub fn of(device: &Device, buffer_frames: Option<u32>) -> Result<Vec<Self>, String> {
        let usual = device.default_output_config().map_err(|error| error.to_string())?;
        if !RATE_RANGE_HZ.contains(&(usual.sample_rate() as f32)) || usual.channels() == 0 {
            return Err(format!("{} channels at {} Hz cannot be played", usual.channels(), usual.sample_rate()));
        }
        let frames = buffer_frames.unwrap_or(USUAL_BUFFER_FRAMES);
        let frames = match *usual.buffer_size() {
            SupportedBufferSize::Range { min, max } => frames.max(min).min(max),
            SupportedBufferSize::Unknown => frames,
        };
        let format = |buffer_size| Self {
            config: StreamConfig { buffer_size, ..usual.config() },
            samples: usual.sample_format(),
        };
        Ok(vec![format(BufferSize::Fixed(frames)), format(BufferSize::Default)])
    }

    pub fn rate_hz(&self) -> f32 {
        self.config.sample_rate as f32
    }
}

#[derive(Default)]
struct Health {
    blocks: AtomicUsize,
    lost: AtomicBool,
}

pub struct Stream {
    stream: cpal::Stream,
    health: Arc<Health>,
}

impl Stream {
    pub fn open(device: &Device, format: StreamFormat, source: Box<dyn AudioSource>) -> Result<Self, String> {
        let open = match format.samples {
            SampleFormat::F32 => Self::open_as::<f32>,
            SampleFormat::F64 => Self::open_as::<f64>,
            SampleFormat::I8 => Self::open_as::<i8>,
            SampleFormat::I16 => Self::open_as::<i16>,
            SampleFormat::I24 => Self::open_as::<cpal::I24>,
            SampleFormat::I32 => Self::open_as::<i32>,
            SampleFormat::U8 => Self::open_as::<u8>,
            SampleFormat::U16 => Self::open_as::<u16>,
            SampleFormat::U24 => Self::open_as::<cpal::U24>,
            SampleFormat::U32 => Self::open_as::<u32>,
            other => return Err(format!("its {other} samples cannot be played")),
        };
        open(device, format.config, source).map_err(|error| error.to_string())
    }

    fn open_as<Sample: SizedSample + FromSample<f32>>(
        device: &Device,
        config: StreamConfig,
        source: Box<dyn AudioSource>,
    ) -> Result<Self, cpal::Error> {
        let health = Arc::new(Health::default());
        let (on_block, on_error) = (health.clone(), health.clone());
        let mut interleaver = Interleaver::new(source, config.sample_rate as f32, usize::from(config.channels));
        let fill = move |samples: &mut [Sample], _: &_| {
            interleaver.fill(samples);
            on_block.blocks.fetch_add(1, Relaxed);
        };
        // Other errors are glitches. If one does stop the stream, its blocks stop too, and that is noticed.
        let note_error = move |error: cpal::Error| {
            let lost = [ErrorKind::DeviceNotAvailable, ErrorKind::HostUnavailable, ErrorKind::StreamInvalidated];
            on_error.lost.fetch_or(lost.contains(&error.kind()), Relaxed);
        };
        let stream = device.build_output_stream(config, fill, note_error, Some(OPEN_WITHIN))?;
        stream.play()?;
        Ok(Self { stream, health })
    }

    pub fn buffer_frames(&self) -> Option<u32> {
        self.stream.buffer_size().ok()
    }

    /// How many blocks the device has taken, or `None` once it is lost.
    pub fn blocks(&self) -> Option<usize> {
        (!self.health.lost.load(Relaxed)).then(|| self.health.blocks.load(Relaxed))
    }
}

/// Turns a source into a device's interleaved samples.
struct Interleaver {
    source: Box<dyn AudioSource>,
    ceiling: Ceiling,
    channels: usize,
    left: [f32; PIECE_FRAMES],
    right: [f32; PIECE_FRAMES],
}

impl Interleaver {
    fn new(source: Box<dyn AudioSource>, rate_hz: f32, channels: usize) -> Self {
        Self { source, ceiling: Ceiling::new(rate_hz), channels, left: [0.0; _], right: [0.0; _] }
    }

    fn fill<Sample: SizedSample + FromSample<f32>>(&mut self, samples: &mut [Sample]) {
        for piece in samples.chunks_mut(PIECE_FRAMES * self.channels) {
            let frames = piece.len() / self.channels;
            self.source.render(&mut self.left[..frames], &mut self.right[..frames]);
            for (at, frame) in piece.chunks_exact_mut(self.channels).enumerate() {
                let [left, right] = self.ceiling.limit([self.left[at], self.right[at]]);
                match frame {
                    [first, second, others @ ..] => {
                        (*first, *second) = (Sample::from_sample(left), Sample::from_sample(right));
                        others.fill(Sample::EQUILIBRIUM);
                    }
                    mono => mono.fill(Sample::from_sample((left + right) / 2.0)),
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Steady(f32, f32);

    impl AudioSource for Steady {
        fn render(&mut self, left: &mut [f32], right: &mut [f32]) {
            left.fill(self.0);
            right.fill(self.1);
        }
    }

    fn fed<Sample: SizedSample + FromSample<f32>>(source: Steady, channels: usize, frames: usize) -> Vec<Sample> {
        let mut samples = vec![Sample::from_sample(0.1); channels * frames];
        Interleaver::new(Box::new(source), 48_000.0, channels).fill(&mut samples);
        samples
    }

    #[test]
    fn any_channels_format_and_length_are_filled() {
        assert_eq!(fed::<f32>(Steady(0.5, -0.25), 2, 16_384), [0.5, -0.25].repeat(16_384));
        assert_eq!(fed::<i16>(Steady(0.5, -0.25), 1, 700), [4_096].repeat(700));
        assert_eq!(fed::<u8>(Steady(0.5, -0.25), 4, 700), [192, 96, 128, 128].repeat(700));
    }

    #[test]
    fn nothing_passes_the_ceiling() {
        assert!(fed::<f32>(Steady(8.0, -8.0), 2, 64).iter().all(|sample| (0.9..1.0).contains(&sample.abs())));
    }
}
