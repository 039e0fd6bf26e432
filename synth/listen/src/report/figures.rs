//! All of a sound's figures as text.

use std::fmt;

use super::units::{self, decibels, frequency, loudness, tenths, time};
use crate::{BANDS, Heard, Measures, Tone};

impl Heard {
    /// As "3.2 s, stereo, 44.1 kHz".
    pub fn format(&self) -> String {
        let Measures { seconds, channels, rate_hz, .. } = self.measures;
        format!(
            "{}, {}, {} kHz",
            time(seconds as f32),
            if channels == 1 { "mono" } else { "stereo" },
            rate_hz as f32 / 1e3
        )
    }
}

impl fmt::Display for Heard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.sentences().join(" "))?;
        if !self.measures.is_silent() {
            let of_note = self.is_one_note.then(|| note_lines(&self.measures));
            for (label, figures) in sound_lines(&self.measures).into_iter().chain(of_note.into_iter().flatten()) {
                write!(f, "\n  {label:<11}{figures}")?;
            }
        }
        self.warnings().iter().try_for_each(|warning| write!(f, "\nWarning: {warning}"))
    }
}

impl Tone {
    pub(crate) fn show_bands(&self) -> String {
        let bands = BANDS.iter().zip(self.bands_db).map(|(band, db)| format!("{} {}", band.name, db.round() + 0.0));
        bands.collect::<Vec<_>>().join(", ")
    }
}

fn sound_lines(measures: &Measures) -> [(&'static str, String); 5] {
    let Measures { level, tone, stereo, .. } = measures;
    let mono = if measures.channels == 1 { " (one channel; 3 LU more on two speakers)" } else { "" };
    let level = format!(
        "{} integrated{mono}, {} short-term, true peak {:.1} dBTP, crest {}",
        loudness(level.integrated_lufs),
        loudness(level.short_term_lufs),
        tenths(level.true_peak_dbtp),
        decibels(level.crest_db),
    );
    let spectrum = format!(
        "centroid {}, rolloff {}, spread {}, flatness {}, sharpness {:.2} acum",
        frequency(tone.centroid_hz),
        frequency(tone.rolloff_hz),
        frequency(tone.spread_hz),
        decibels(tone.flatness_db),
        tone.sharpness_acum,
    );
    let stereo = format!(
        "width {}, correlation {:.2}, right against left {}",
        units::width(stereo.width_db),
        stereo.correlation,
        decibels(stereo.balance_db),
    );
    [
        ("Level", level),
        ("Tone", spectrum),
        ("Bands", format!("{} (dB of the total)", tone.show_bands())),
        ("Stereo", stereo),
        ("Pitch", measures.pitch.map_or("none that is steady".into(), units::pitch)),
    ]
}

fn note_lines(measures: &Measures) -> [(&'static str, String); 3] {
    let envelope = &measures.envelope;
    let envelope = format!(
        "attack {}, decay {}, sustain {}, tail {}{}, punch {}",
        time(envelope.attack_s),
        time(envelope.decay_s),
        envelope.sustain_db.map_or("none".into(), decibels),
        if envelope.is_cut_off { "over " } else { "" },
        time(envelope.tail_s),
        decibels(envelope.punch_db),
    );
    let modulation = measures.modulation.map_or("none".into(), |modulation| {
        format!(
            "rate {}, depth {} of level, {:.1} semitones of brightness, {:.0} cents of pitch",
            modulation.rate_hz.map_or("slow or irregular".into(), frequency),
            decibels(modulation.level_db),
            modulation.brightness_semitones,
            modulation.pitch_cents,
        )
    });
    let partials = measures.overtones.map_or("none that stand out".into(), |found| {
        format!("inharmonicity {}, roughness {}", units::share(found.inharmonicity), decibels(found.roughness_db))
    });
    [("Partials", partials), ("Envelope", envelope), ("Modulation", modulation)]
}
