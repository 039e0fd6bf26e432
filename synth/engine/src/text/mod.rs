//! Values as people read and type them.

mod edit;
mod note_value;
mod parse;
mod quantity;
mod route_amount;
mod route_line;
mod show;
mod suggest;

use std::fmt;

pub use edit::Edited;
pub use parse::Parsed;
pub use suggest::near_matches;

/// A refused id or value. The message names the cause and what would be accepted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ValueError(String);

impl fmt::Display for ValueError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for ValueError {}

/// Longer ids and values are refused before any work is spent on them.
const LONGEST_TEXT_BYTES: usize = 200;

/// The user's text in quotes, cut short so that it cannot flood a reply.
fn quoted(text: &str) -> String {
    let kept: String = text.chars().take(60).collect();
    format!("{kept:?}{}", if kept.len() < text.len() { "…" } else { "" })
}

/// Lower case, with the signs that word processors put in brought back to plain ones.
fn tidied(text: &str) -> String {
    text.trim().to_lowercase().replace(['−', '–'], "-").replace('×', "*")
}

/// Lower case without spaces or punctuation, so that "Low Pass", "low-pass" and "lowpass" are equal.
fn folded(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
