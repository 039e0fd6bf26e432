//! Peak and loudness, worked out from the tap when asked for.

use ebur128::{EbuR128, Mode};
use serde::{Deserialize, Serialize};

use super::tap::Tap;

const WINDOW_S: f32 = 3.0;
/// Anything quieter reads as silence.
const FLOOR_DB: f64 = -120.0;

/// The level of the live output. `None` is silence.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Meters {
    /// The highest sample of the last three seconds, in dBFS.
    pub peak_db: Option<f32>,
    /// Over the last 400 ms.
    pub momentary_lufs: Option<f32>,
    /// Over the last three seconds.
    pub short_term_lufs: Option<f32>,
}

impl Tap {
    /// Takes a few milliseconds while there is sound, so it is for status replies and not for every frame of a window.
    pub fn meters(&self) -> Meters {
        let frames = (self.rate_hz() * WINDOW_S) as usize;
        if self.is_silent(frames) {
            return Meters::default();
        }
        let (mut left, mut right) = (vec![0.0; frames], vec![0.0; frames]);
        self.latest(&mut left, &mut right);
        measure(&left, &right, self.rate_hz()).unwrap_or_default()
    }
}

fn measure(left: &[f32], right: &[f32], rate_hz: f32) -> Result<Meters, ebur128::Error> {
    let mut meter = EbuR128::new(2, rate_hz.round() as u32, Mode::S | Mode::SAMPLE_PEAK)?;
    meter.add_frames_planar_f32(&[left, right])?;
    let audible = |db: f64| (db > FLOOR_DB).then_some(db as f32);
    Ok(Meters {
        peak_db: audible(20.0 * meter.sample_peak(0)?.max(meter.sample_peak(1)?).log10()),
        momentary_lufs: audible(meter.loudness_momentary()?),
        short_term_lufs: audible(meter.loudness_shortterm()?),
    })
}
