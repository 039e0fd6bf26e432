//! The safety ceiling on our own device output: the engine's limiter, whether or not the sound has its own switched on.

use moondust_engine::Limiter;

/// -0.3 dBFS, which also leaves integer formats room to round.
const CEILING: f32 = 0.966;

pub struct Ceiling(Limiter);

impl Ceiling {
    pub fn new(rate_hz: f32) -> Self {
        Self(Limiter::new(rate_hz))
    }

    pub fn limit(&mut self, frame: [f32; 2]) -> [f32; 2] {
        self.0.limit(frame.map(|sample| if sample.is_finite() { sample } else { 0.0 }), CEILING)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sine(gain: f32) -> impl Iterator<Item = [f32; 2]> {
        (0..48_000).map(move |frame| (frame as f32 * 0.05).sin() * gain).map(|sample| [sample, sample / 2.0])
    }

    #[test]
    fn quiet_audio_is_untouched_and_is_again_after_a_blast() {
        let mut ceiling = Ceiling::new(48_000.0);
        assert!(sine(0.9).all(|frame| ceiling.limit(frame) == frame));
        sine(30.0).chain(sine(0.0)).for_each(|frame| _ = ceiling.limit(frame));
        assert!(sine(0.9).all(|frame| ceiling.limit(frame) == frame));
    }

    #[test]
    fn loud_audio_is_turned_down_and_not_clipped() {
        let mut ceiling = Ceiling::new(48_000.0);
        let limited: Vec<_> = sine(30.0).map(|frame| ceiling.limit(frame)).collect();
        assert!(limited.iter().all(|[left, right]| left.abs() <= CEILING && (left / 2.0 - right).abs() < 1e-6));
        let mean_square = limited.iter().map(|[left, _]| left * left).sum::<f32>() / limited.len() as f32;
        assert!((mean_square / CEILING.powi(2) - 0.5).abs() < 0.02, "no longer a sine: {mean_square}");
    }

    #[test]
    fn a_broken_sample_is_silenced_without_muting_what_follows() {
        let mut ceiling = Ceiling::new(48_000.0);
        assert_eq!(ceiling.limit([f32::NAN, f32::INFINITY]), [0.0, 0.0]);
        assert_eq!(ceiling.limit([0.5, -0.5]), [0.5, -0.5]);
    }
}
