//! Small pieces of wording that every caller shares.

pub use moondust_songs::text::counted;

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
