//! The pitch of each key.

const KEYS: usize = 128;
const RANGE_HZ: (f64, f64) = (20.0, 20_000.0);

/// The default is twelve equal steps to the octave, with A4 at 440 Hz. `masterTune` transposes any tuning.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tuning([f64; KEYS]);

impl Default for Tuning {
    fn default() -> Self {
        Tuning::from_hz(std::array::from_fn(|key| Some(440.0 * ((key as f64 - 69.0) / 12.0).exp2())))
    }
}

impl Tuning {
    /// A key without a frequency is silent. Frequencies are kept between 20 Hz and 20 kHz.
    pub fn from_hz(keys_hz: [Option<f64>; KEYS]) -> Tuning {
        Tuning(keys_hz.map(|hz| hz.filter(|hz| !hz.is_nan()).map_or(0.0, |hz| hz.clamp(RANGE_HZ.0, RANGE_HZ.1))))
    }

    pub fn hz(&self, key: u8) -> Option<f64> {
        self.0.get(usize::from(key)).copied().filter(|&hz| hz > 0.0)
    }
}
