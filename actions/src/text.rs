//! Small pieces of wording that every caller shares.

use std::time::SystemTime;

pub use moondust_songs::text::counted;

/// The parts that are not empty, each on its own line.
pub fn paragraphs(parts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let parts: Vec<_> = parts.into_iter().collect();
    parts.iter().map(AsRef::as_ref).filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
}

/// A model has no clock, so times are given as ages.
pub fn ago(time: SystemTime) -> String {
    match time.elapsed().unwrap_or_default().as_secs() as usize {
        0..2 => "just now".into(),
        seconds @ 2..120 => format!("{seconds} s ago"),
        seconds @ 120..7_200 => format!("{} min ago", seconds / 60),
        seconds @ 7_200..86_400 => format!("{} h ago", seconds / 3_600),
        seconds => format!("{} ago", counted(seconds / 86_400, "day")),
    }
}

/// Text that a terminal only shows: control characters other than line breaks and tabs become escapes such as
/// `\u001b`. JSON reads those as the characters themselves, so JSON keeps its meaning.
pub fn printable(text: &str) -> String {
    escaped(text, |letter| letter.is_control() && !matches!(letter, '\n' | '\t'))
}

/// The same for a name or a note, which must also stay on its line.
pub fn printable_line(text: &str) -> String {
    escaped(text, char::is_control)
}

fn escaped(text: &str, needs_escape: impl Fn(char) -> bool) -> String {
    text.chars().fold(String::with_capacity(text.len()), |mut shown, letter| {
        if needs_escape(letter) {
            shown += &format!("\\u{:04x}", u32::from(letter));
        } else {
            shown.push(letter);
        }
        shown
    })
}
