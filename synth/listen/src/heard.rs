//! Listening to a patch, a file or a stream: its figures, and enough of it to draw.

use std::path::Path;

use moondust_engine::Patch;

use crate::decibels::power_db;
use crate::measure::OPENING_S;
use crate::measure::spectrum::{HEARD_HZ, Spectrum};
use crate::picture::sketch::{Sketch, Sketcher};
use crate::report::causes::why_silent;
use crate::{Analyser, Audio, AudioFile, Audition, Budget, Error, Measures};

const CURVE_BANDS_PER_OCTAVE: usize = 6;

/// What a sound is like. It displays as a few sentences, the figures and any warnings.
#[derive(Clone, Debug)]
pub struct Heard {
    pub(crate) measures: Measures,
    /// False for a phrase or a long recording, where an envelope means nothing.
    pub(crate) is_one_note: bool,
    /// A song, which is neither a tone nor a noise, whatever its spectrum suggests.
    pub(crate) is_mix: bool,
    /// Warnings that the figures alone cannot give.
    pub(crate) remarks: Vec<String>,
    pub(crate) spectrum: Spectrum,
    pub(crate) sketch: Sketch,
}

impl Heard {
    pub fn measures(&self) -> &Measures {
        &self.measures
    }

    /// The centres of the bands of [`curve_db`](Self::curve_db), from 32 Hz to 16 kHz.
    pub fn curve_hz() -> Vec<f32> {
        (0..=9 * CURVE_BANDS_PER_OCTAVE)
            .map(|band| 31.25 * (band as f32 / CURVE_BANDS_PER_OCTAVE as f32).exp2())
            .collect()
    }

    /// The spectrum, for drawing: the share of the energy within a sixth of an octave of each centre.
    pub fn curve_db(&self) -> Vec<f32> {
        let (reach, total) = ((1.0f32 / 6.0).exp2(), self.spectrum.power_in(HEARD_HZ).max(f32::MIN_POSITIVE));
        Self::curve_hz()
            .into_iter()
            .map(|hz| power_db(self.spectrum.power_in(hz / reach..hz * reach) / total))
            .collect()
    }
}

/// Listens to a stream of any length, in bounded memory.
pub struct Listener {
    analyser: Analyser,
    sketcher: Sketcher,
}

impl Listener {
    /// For stereo audio.
    pub fn new(rate_hz: u32) -> Result<Self, Error> {
        Ok(Self { analyser: Analyser::new(rate_hz)?, sketcher: Sketcher::new(rate_hz) })
    }

    pub fn push(&mut self, left: &[f32], right: &[f32]) {
        self.analyser.push(left, right);
        self.sketcher.push(left, right);
    }

    pub fn finish(self) -> Result<Heard, Error> {
        let (measures, spectrum) = self.analyser.finish_with_spectrum()?;
        let is_regular = measures.modulation.is_some_and(|modulation| modulation.rate_hz.is_some());
        let is_one_note = measures.seconds <= OPENING_S as f64 && (measures.envelope.strikes < 4 || is_regular);
        Ok(Heard {
            measures,
            is_one_note,
            is_mix: false,
            remarks: Vec::new(),
            spectrum,
            sketch: self.sketcher.finish(),
        })
    }
}

/// Plays the audition on a patch, and gives what was heard and the audio.
pub fn listen(patch: &Patch, audition: &Audition) -> Result<(Heard, Audio), Error> {
    let audio = audition.render(patch)?;
    let analyser = Analyser::new(audio.rate_hz)?.with_key_up(audition.key_up_s());
    let mut listener = Listener { analyser, sketcher: Sketcher::new(audio.rate_hz) };
    listener.push(&audio.left, &audio.right);
    let mut heard = Heard { is_one_note: audition.key_up_s().is_some(), ..listener.finish()? };
    if heard.measures.is_silent() {
        heard.remarks.extend(why_silent(patch).map(|cause| format!("The likely cause: {cause}.")));
    }
    Ok((heard, audio))
}

/// Listens to an audio file, or to as much of it as the deadline allows. `progress` gets the share that is done.
pub fn listen_to_file(path: &Path, budget: &Budget, mut progress: impl FnMut(f64)) -> Result<Heard, Error> {
    let mut file = AudioFile::open(path)?;
    let (rate_hz, stated_s) = (file.rate_hz(), file.stated_seconds());
    let mut listener =
        Listener { analyser: Analyser::with_channels(rate_hz, file.channels())?, sketcher: Sketcher::new(rate_hz) };
    let (mut read_s, mut is_out_of_time) = (0.0, false);
    while !is_out_of_time && let Some(block) = file.next_block()? {
        budget.check()?;
        listener.push(&block.left, &block.right);
        read_s += block.seconds();
        progress(stated_s.map_or(0.0, |stated_s| read_s / stated_s));
        is_out_of_time = budget.is_spent();
    }
    let mut heard = listener.finish().map_err(|why| Error::AudioFile { path: path.into(), reason: why.to_string() })?;
    let unfinished =
        format!("Time ran out: only the first {read_s:.0} s were measured. `moondust measure` has no limit.");
    heard.remarks.extend(if is_out_of_time { Some(unfinished) } else { file.damage() });
    Ok(heard)
}
