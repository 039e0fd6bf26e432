//! Sound held in memory.

/// Stereo samples, where 1 is full scale. Both channels have the same length.
#[derive(Clone, Debug, PartialEq)]
pub struct Audio {
    pub rate_hz: u32,
    pub left: Vec<f32>,
    pub right: Vec<f32>,
}

impl Audio {
    /// No samples yet.
    pub fn empty(rate_hz: u32) -> Self {
        Self { rate_hz, left: Vec::new(), right: Vec::new() }
    }

    pub fn frames(&self) -> usize {
        self.left.len()
    }

    pub fn seconds(&self) -> f64 {
        self.frames() as f64 / f64::from(self.rate_hz)
    }

    pub fn append(&mut self, left: &[f32], right: &[f32]) {
        self.left.extend_from_slice(left);
        self.right.extend_from_slice(right);
    }

    /// The mean of the two channels.
    pub fn mono(&self) -> Vec<f32> {
        self.left.iter().zip(&self.right).map(|(left, right)| 0.5 * (left + right)).collect()
    }
}

/// The largest magnitude among the samples.
// Inlined into a crate that is optimised for size, it would lose its vectors.
#[inline(never)]
pub fn peak(samples: &[f32]) -> f32 {
    // Magnitudes order as their bits do, and a maximum of integers is one that the compiler can vectorise.
    f32::from_bits(samples.iter().map(|sample| sample.abs().to_bits() as i32).fold(0, i32::max) as u32)
}
