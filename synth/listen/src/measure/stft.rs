//! Short-time spectra of a stereo stream.

use std::cell::RefCell;
use std::f32::consts::TAU;
use std::sync::Arc;

use realfft::num_complex::Complex32;
use realfft::{RealFftPlanner, RealToComplex};

thread_local! {
    /// Planning costs as much as dozens of transforms, so plans are kept.
    static PLANNER: RefCell<RealFftPlanner<f32>> = RefCell::new(RealFftPlanner::new());
}

pub(crate) fn with_planner<T>(plan: impl FnOnce(&mut RealFftPlanner<f32>) -> T) -> T {
    PLANNER.with_borrow_mut(plan)
}

/// Each crate that makes a planner compiles every kind of transform again, so the editor takes its own from here.
pub fn forward_fft(frames: usize) -> Arc<dyn RealToComplex<f32>> {
    with_planner(|planner| planner.plan_fft_forward(frames))
}

/// The power of two nearest to 85 ms, which is 4096 at 44.1 and 48 kHz: enough to tell a bass's partials apart.
pub(crate) fn window_frames(rate_hz: u32) -> usize {
    1 << (rate_hz as f32 * 0.085).log2().round() as u32
}

/// Hann-windowed frames, the first centred on the first sample. Each is handed over as the power in every bin,
/// averaged over the two channels (so a wide sound does not cancel) and summing to the frame's mean square.
pub(crate) struct Stft {
    fft: Arc<dyn RealToComplex<f32>>,
    window: Vec<f32>,
    hop_frames: usize,
    rate_hz: u32,
    waiting: [Vec<f32>; 2],
    windowed: Vec<f32>,
    /// Of each channel. While the two are the same, only the first is kept up.
    bins: [Vec<Complex32>; 2],
    scratch: Vec<Complex32>,
    power: Vec<f32>,
}

impl Stft {
    pub fn new(rate_hz: u32, window_frames: usize, hop_frames: usize) -> Self {
        let fft = forward_fft(window_frames);
        // A Hann window's mean square is 3/8. Counting each bin's mirror image undoes the halving for two channels.
        let scale = (8.0f32 / 3.0).sqrt() / window_frames as f32;
        let hann = |n: usize| scale * (0.5 - 0.5 * (TAU * n as f32 / window_frames as f32).cos());
        Self {
            window: (0..window_frames).map(hann).collect(),
            hop_frames,
            rate_hz,
            waiting: [(); 2].map(|()| vec![0.0; window_frames / 2]),
            windowed: fft.make_input_vec(),
            bins: [(); 2].map(|()| fft.make_output_vec()),
            scratch: fft.make_scratch_vec(),
            power: vec![0.0; window_frames / 2 + 1],
            fft,
        }
    }

    /// The usual window, with this many frames starting in each window's length.
    pub fn overlapping(rate_hz: u32, overlap: usize) -> Self {
        Self::new(rate_hz, window_frames(rate_hz), window_frames(rate_hz) / overlap)
    }

    pub fn bin_count(&self) -> usize {
        self.power.len()
    }

    pub fn bin_hz(&self) -> f32 {
        self.rate_hz as f32 / self.window.len() as f32
    }

    pub fn hop_s(&self) -> f32 {
        self.hop_frames as f32 / self.rate_hz as f32
    }

    pub fn push(&mut self, left: &[f32], right: &[f32], mut each: impl FnMut(&[f32])) {
        self.push_for_phases(left, right, |power, _| each(power));
    }

    /// Hands over each channel's complex spectrum too.
    pub fn push_for_phases(
        &mut self,
        mut left: &[f32],
        mut right: &[f32],
        mut each: impl FnMut(&[f32], [&[Complex32]; 2]),
    ) {
        while !left.is_empty() {
            let frames = left.len().min(self.window.len() - self.waiting[0].len());
            self.waiting[0].extend_from_slice(&left[..frames]);
            self.waiting[1].extend_from_slice(&right[..frames]);
            (left, right) = (&left[frames..], &right[frames..]);
            if self.waiting[0].len() == self.window.len() {
                let is_mono = self.waiting[0] == self.waiting[1];
                self.transform(is_mono);
                each(&self.power, [&self.bins[0], &self.bins[usize::from(!is_mono)]]);
            }
        }
    }

    /// Hands over the frames that are centred on the last samples.
    pub fn finish(&mut self, each: impl FnMut(&[f32])) {
        let silence = vec![0.0; self.window.len() / 2];
        self.push(&silence, &silence, each);
    }

    fn transform(&mut self, is_mono: bool) {
        let weight = if is_mono { 2.0 } else { 1.0 };
        self.power.fill(0.0);
        for (samples, bins) in self.waiting[..if is_mono { 1 } else { 2 }].iter().zip(&mut self.bins) {
            for ((windowed, sample), window) in self.windowed.iter_mut().zip(samples).zip(&self.window) {
                *windowed = sample * window;
            }
            self.fft
                .process_with_scratch(&mut self.windowed, bins, &mut self.scratch)
                .expect("buffers made by the transform itself");
            for (power, bin) in self.power.iter_mut().zip(&*bins) {
                *power += weight * bin.norm_sqr();
            }
        }
        for samples in &mut self.waiting {
            samples.drain(..self.hop_frames);
        }
    }
}
