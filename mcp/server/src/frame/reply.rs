//! What a tool answers: text that stands alone, perhaps with a picture, cut to a size that every client accepts.

use anyhow::{Result, ensure};
use moondust_actions::text::counted;
use moondust_engine::near_matches;
use serde_json::Value;

use crate::panel::Panel;

/// The text of one reply. With its envelope it stays under 20 KB, well below what clients refuse.
pub const TEXT_BYTES: usize = 19_000;

/// An error becomes a reply that the model can read and act on.
pub type ToolResult = Result<Reply>;

pub struct Reply {
    pub(super) text: String,
    pub(super) png: Option<Vec<u8>>,
    pub(super) panel: Option<Panel>,
    pub(super) data: Option<Value>,
}

impl Reply {
    /// The text must still do the whole job, as some clients drop pictures.
    pub fn with_picture(self, png: Option<Vec<u8>>) -> Self {
        Reply { png, ..self }
    }

    /// For clients that show one.
    pub fn with_panel(self, panel: Panel) -> Self {
        Reply { panel: Some(panel), ..self }
    }

    /// An answer to the panel's page, which no model reads.
    pub fn of_data(data: Value) -> Self {
        Reply { data: Some(data), ..String::from("For the panel.").into() }
    }
}

impl From<String> for Reply {
    fn from(text: String) -> Self {
        Reply { text, png: None, panel: None, data: None }
    }
}

/// A sentence with a leading space, or nothing when no candidate is near.
pub fn did_you_mean(word: &str, candidates: &[&str]) -> String {
    match near_matches(word, candidates.iter().copied()).as_slice() {
        [] => String::new(),
        near => format!(" Did you mean {}?", near.join(" or ")),
    }
}

/// Page `number` (from 1) of a text. `how_to_go_on` words the request for the page after it.
pub fn page_of(text: &str, page_bytes: usize, number: usize, how_to_go_on: impl Fn(usize) -> String) -> Result<String> {
    let pages = split(text, page_bytes);
    let count = pages.len();
    ensure!((1..=count).contains(&number), "There is no page {number}: this has {}.", counted(count, "page"));
    let page = pages[number - 1].trim_end_matches('\n');
    Ok(match count {
        1 => page.to_owned(),
        _ if number == count => format!("{page}\n[Page {number} of {count}.]"),
        _ => format!("{page}\n[Page {number} of {count}. {}]", how_to_go_on(number + 1)),
    })
}

/// Pieces that take at most `page_bytes` as JSON, ending at a line's end where there is one.
fn split(text: &str, page_bytes: usize) -> Vec<&str> {
    let mut pages = Vec::new();
    let mut rest = text;
    loop {
        let mut used = 0;
        let overflow = rest.char_indices().find(|&(_, letter)| {
            used += json_bytes(letter);
            used > page_bytes
        });
        let Some((limit, _)) = overflow else {
            pages.push(rest);
            return pages;
        };
        let (page, after) = rest.split_at(rest[..limit].rfind('\n').map_or(limit, |end| end + 1));
        pages.push(page);
        rest = after;
    }
}

fn json_bytes(letter: char) -> usize {
    match letter {
        '"' | '\\' | '\n' | '\r' | '\t' => 2,
        '\0'..' ' => 6,
        _ => letter.len_utf8(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pages_fit_as_json_and_lose_nothing() {
        let text = format!("{}{}\nend", "a \"line\"\n".repeat(40), "é\u{1}".repeat(90));
        let pages = split(&text, 100);
        assert_eq!(pages.concat(), text);
        assert!(pages[0].ends_with('\n'));
        assert!(pages.iter().all(|page| serde_json::to_string(page).unwrap().len() <= 102));
    }

    #[test]
    fn a_page_says_how_to_get_the_next() {
        let page = |number| page_of("one\ntwo\n", 6, number, |next| format!("Ask for {next}."));
        assert_eq!(page(1).unwrap(), "one\n[Page 1 of 2. Ask for 2.]");
        assert_eq!(page(2).unwrap(), "two\n[Page 2 of 2.]");
        assert!(page(3).unwrap_err().to_string().contains("2 pages"));
    }
}
