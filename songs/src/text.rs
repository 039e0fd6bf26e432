//! A song's text, and figures as text.

use moondust_presets::decode_text;
use moondust_score::Song;

/// A song's text, however it was saved or pasted.
pub fn song_text(bytes: &[u8]) -> String {
    Song::cleaned(&decode_text(bytes))
}

/// "1 preset", "3 presets".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// "3:05".
pub(crate) fn minutes_and_seconds(seconds: f64) -> String {
    let whole = seconds.round() as u64;
    format!("{}:{:02}", whole / 60, whole % 60)
}
