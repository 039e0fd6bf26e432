//! Plain sentences and warnings, each drawn from the figures by a fixed rule.

use super::units::{self, MONO_DB, decibels, frequency, listed, loudness, time};
use crate::measure::stats::place_of_max;
use crate::{BANDS, Envelope, Heard, Level, Measures, Modulation, OvertonePattern};

/// 40 dB under full scale.
const DC_WARNING: f32 = 0.01;
/// A few samples at full scale are just a normalised file's peaks.
const CLIPPED_SAMPLES_WARNING: u64 = 4;

impl Heard {
    /// What it sounds like, in a few plain sentences.
    pub fn sentences(&self) -> Vec<String> {
        let measures = &self.measures;
        if measures.is_silent() {
            return vec!["It is silent.".into()];
        }
        let envelope = self.is_one_note.then(|| envelope(&measures.envelope));
        [Some(tone(self)), envelope, Some(image(measures, self.is_one_note)), Some(level(&measures.level))]
            .into_iter()
            .flatten()
            .collect()
    }

    /// Silence, clipping, DC and whatever else would spoil the sound or the figures.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = warnings(&self.measures);
        warnings.extend_from_slice(&self.remarks);
        warnings
    }
}

pub(super) fn warnings(measures: &Measures) -> Vec<String> {
    let Level { peak_dbfs, clipped_samples, dc_offset, .. } = measures.level;
    let checks = [
        (measures.is_silent(), "Silence: there is nothing above -80 dBFS to measure.".into()),
        (peak_dbfs > 0.0, format!("Clipping: it peaks {} over full scale.", decibels(peak_dbfs.max(0.1)))),
        (
            peak_dbfs <= 0.0 && clipped_samples >= CLIPPED_SAMPLES_WARNING,
            format!("Clipping: {clipped_samples} samples are stuck at full scale."),
        ),
        (
            dc_offset.abs() >= DC_WARNING,
            format!(
                "DC offset: the wave sits {:.1} % off centre, which wastes headroom and can thump.",
                100.0 * dc_offset.abs()
            ),
        ),
        (measures.stereo.correlation < -0.3, "Phase: the channels partly cancel when played in mono.".into()),
    ];
    checks.into_iter().filter_map(|(applies, warning)| applies.then_some(warning)).collect()
}

fn tone(heard: &Heard) -> String {
    let measures = &heard.measures;
    let tone = &measures.tone;
    let brightness = match tone.centroid_hz {
        ..250.0 => "very dark",
        ..700.0 => "dark",
        ..1_600.0 => "mellow",
        ..3_000.0 => "moderately bright",
        ..6_000.0 => "bright",
        _ => "very bright",
    };
    let is_pure = measures.pitch.is_some_and(|pitch| tone.rolloff_hz < 1.5 * pitch.hz + 30.0);
    // The partials of a melody's notes would read as a chord.
    let overtones = measures.overtones.filter(|_| heard.is_one_note);
    let kind = match (measures.pitch, overtones.map(|found| (found.pattern, units::nearest_note(found.lowest_hz)))) {
        _ if heard.is_mix => "mix".into(),
        (Some(pitch), _) if is_pure => format!("nearly pure tone at {}", units::pitch(pitch)),
        (Some(pitch), _) => format!("tone at {}", units::pitch(pitch)),
        (None, Some((OvertonePattern::Chord, lowest))) => format!("chord from {lowest} up"),
        (None, Some((OvertonePattern::Inharmonic, lowest))) => {
            format!("inharmonic sound with partials from {lowest} up")
        }
        (None, _) if tone.flatness_db > -12.0 => "noise".into(),
        (None, _) => "sound with no single steady pitch".into(),
    };
    let band = &BANDS[place_of_max(&tone.bands_db)];
    let (from, to) = (frequency(band.hz.start), frequency(band.hz.end));
    format!("A {brightness} {kind}, strongest in the {} ({from} to {to}).", band.name)
}

fn envelope(envelope: &Envelope) -> String {
    let start = match envelope.attack_s {
        _ if envelope.attack_s <= 0.025 && envelope.punch_db >= 4.0 => "starts with a punch".into(),
        ..=0.025 => "starts at once".into(),
        ..=0.2 => "starts softly".into(),
        attack_s => format!("swells over {}", time(attack_s)),
    };
    let over = if envelope.is_cut_off { "over " } else { "" };
    let rest = match envelope.sustain_db {
        None => format!("and dies away in {over}{}", time(envelope.decay_s + envelope.tail_s)),
        Some(_) if envelope.tail_s < 0.08 && !envelope.is_cut_off => "holds, and stops dead".into(),
        Some(_) if envelope.tail_s < 0.08 => "and holds to the end".into(),
        Some(_) => format!("holds, and rings on for {over}{}", time(envelope.tail_s)),
    };
    format!("It {start}{} {rest}.", if rest.starts_with("and") { "" } else { "," })
}

fn image(measures: &Measures, is_one_note: bool) -> String {
    let width = match measures.stereo.width_db {
        ..=MONO_DB => "mono",
        ..-15.0 => "narrow",
        ..-6.0 => "moderately wide",
        _ => "wide",
    };
    let lean = match measures.stereo.balance_db {
        ..-3.0 => ", leaning left",
        3.0.. => ", leaning right",
        _ => "",
    };
    let movement = measures.modulation.filter(|_| is_one_note).and_then(|modulation| movement(&modulation));
    format!("It is {width}{lean}{}.", movement.map(|movement| format!(", and {movement}")).unwrap_or_default())
}

fn movement(modulation: &Modulation) -> Option<String> {
    let swings = [
        (modulation.level_db >= 2.0, "level"),
        (modulation.brightness_semitones >= 2.0, "brightness"),
        (modulation.pitch_cents >= 12.0, "pitch"),
    ];
    let swinging: Vec<&str> = swings.into_iter().filter_map(|(is_heard, what)| is_heard.then_some(what)).collect();
    let how = match modulation.rate_hz {
        Some(hz) if modulation.wobble_db >= 2.5 => format!("wobbles strongly at {}", frequency(hz)),
        Some(hz) => format!("wavers at {}", frequency(hz)),
        None => "drifts".into(),
    };
    (!swinging.is_empty()).then(|| format!("{how} in {}", listed(&swinging)))
}

fn level(level: &Level) -> String {
    let how = match level.integrated_lufs {
        ..-40.0 => "very quiet",
        ..-24.0 => "quiet",
        ..-12.0 => "moderately loud",
        ..-6.0 => "loud",
        _ => "very loud",
    };
    let headroom = match -level.true_peak_dbtp {
        ..0.1 => "no".into(),
        db => format!("{} of", decibels(db)),
    };
    format!("It is {how} ({}), with {headroom} headroom.", loudness(level.integrated_lufs))
}
