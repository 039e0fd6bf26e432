//! Figures as text, to no more digits than can be heard.

use moondust_score::note_name;

use crate::Pitch;

/// Stereo narrower than this cannot be told from mono.
pub(crate) const MONO_DB: f32 = -30.0;

fn trimmed(value: f32, decimals: usize) -> String {
    let text = format!("{value:.decimals$}");
    if decimals == 0 { text } else { text.trim_end_matches('0').trim_end_matches('.').into() }
}

pub(crate) fn frequency(hz: f32) -> String {
    match hz {
        ..20.0 => format!("{} Hz", trimmed(hz, 1)),
        ..999.5 => format!("{hz:.0} Hz"),
        _ => format!("{} kHz", trimmed(hz / 1e3, if hz < 1e4 { 2 } else { 1 })),
    }
}

pub(crate) fn time(seconds: f32) -> String {
    match seconds {
        ..0.9995 => format!("{:.0} ms", seconds * 1e3),
        _ => format!("{} s", trimmed(seconds, if seconds < 10.0 { 2 } else { 1 })),
    }
}

/// To a tenth, and never "-0.0".
pub(crate) fn tenths(value: f32) -> f32 {
    (value * 10.0).round() / 10.0 + 0.0
}

pub(crate) fn decibels(db: f32) -> String {
    format!("{:.1} dB", tenths(db))
}

pub(crate) fn loudness(lufs: f32) -> String {
    format!("{:.1} LUFS", tenths(lufs))
}

pub(crate) fn width(db: f32) -> String {
    if db <= MONO_DB { "mono".into() } else { decibels(db) }
}

pub(crate) fn cents(cents: f32) -> String {
    format!("{:.0} cents", cents + 0.0)
}

pub(crate) fn share(share: f32) -> String {
    format!("{:.0} %", 100.0 * share)
}

/// The change from one value to another, as "+25 %".
pub(crate) fn percent_change(before: f32, after: f32) -> String {
    format!("{:+.0} %", 100.0 * (after / before - 1.0))
}

/// "A4 +3 cents (440.8 Hz)".
pub(crate) fn pitch(pitch: Pitch) -> String {
    let key = pitch.note().round().clamp(0.0, 127.0);
    let cents = (100.0 * (pitch.note() - key)).round();
    let offset = if cents.abs() >= 3.0 { format!(" {cents:+} cents") } else { String::new() };
    format!("{}{offset} ({:.1} Hz)", note_name(key as u8), pitch.hz)
}

/// "A4".
pub(crate) fn nearest_note(hz: f32) -> String {
    note_name(Pitch { hz, clarity: 1.0 }.note().round().clamp(0.0, 127.0) as u8)
}

/// "a", "a and b", "a, b and c".
pub(crate) fn listed<T: AsRef<str>>(items: &[T]) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items[..] {
        [ref most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => items.concat(),
    }
}
