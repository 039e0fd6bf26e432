//! Replacing exact text in a song.

use anyhow::{Result, bail, ensure};
use moondust_score::MAX_SONG_BYTES;
use moondust_songs::text::song_text;

const MOST_LINES_NAMED: usize = 12;

pub struct TextEdit {
    old: String,
    new: String,
    count: Option<usize>,
}

impl TextEdit {
    /// `old` must occur just once, or else exactly `count` times.
    pub fn new(old: &str, new: &str, count: Option<usize>) -> Result<Self> {
        let [old, new] = [old, new].map(|text| song_text(text.as_bytes()));
        ensure!(!old.is_empty(), "`old` is empty. To add text, give the line before it in both `old` and `new`.");
        Ok(Self { old, new, count })
    }

    /// The edited text, and where it was edited, as "line 3" or "lines 3, 8".
    pub(super) fn apply_to(&self, text: &str) -> Result<(String, String)> {
        let Self { old, new, count } = self;
        let lines = lines_with(text, old);
        check_matches(text, old, &lines, *count)?;
        // Checked before it is built, as many matches times a long `new` can outgrow the memory.
        let new_bytes = (text.len() - lines.len() * old.len()).saturating_add(lines.len().saturating_mul(new.len()));
        ensure!(
            new_bytes <= MAX_SONG_BYTES,
            "The song would be larger than the limit of {} MB. Nothing changed.",
            MAX_SONG_BYTES >> 20
        );
        Ok((text.replace(old, new), named(&lines)))
    }
}

/// The line on which each match starts.
fn lines_with(text: &str, wanted: &str) -> Vec<usize> {
    let (mut line, mut counted_to) = (1, 0);
    let line_of = |(at, _)| {
        line += text[std::mem::replace(&mut counted_to, at)..at].matches('\n').count();
        line
    };
    text.match_indices(wanted).map(line_of).collect()
}

fn check_matches(text: &str, old: &str, lines: &[usize], count: Option<usize>) -> Result<()> {
    let Some(start) = text.find(old) else {
        let squeezed = |text: &str| text.split_whitespace().collect::<String>();
        let hint = if squeezed(text).contains(&squeezed(old)) { ", but for its spaces or line breaks" } else { "" };
        bail!("`old` is not in the song{hint}. Nothing changed. read_song gives the exact text.");
    };
    let (found, places) = (lines.len(), named(lines));
    if let Some(count) = count {
        ensure!(found == count, "`old` has {}, not {count}, at {places}. Nothing changed.", matches(found));
        return Ok(());
    }
    ensure!(
        found == 1,
        "`old` has {found} matches, at {places}. Nothing changed. Give more of the text around the one that you mean, \
         or count={found} to replace them all."
    );
    // Notes repeat a lot, and "C4 C4" stands twice in "C4 C4 C4".
    let overlaps = text.rfind(old) != Some(start);
    ensure!(!overlaps, "`old` has several matches that overlap, at {places}. Nothing changed. Give more of the text.");
    Ok(())
}

fn matches(count: usize) -> String {
    if count == 1 { "1 match".into() } else { format!("{count} matches") }
}

fn named(lines: &[usize]) -> String {
    let mut lines = lines.to_vec();
    lines.dedup();
    let numbers: Vec<_> = lines.iter().take(MOST_LINES_NAMED).map(usize::to_string).collect();
    let more = if lines.len() > MOST_LINES_NAMED { " and more" } else { "" };
    format!("{} {}{more}", if lines.len() == 1 { "line" } else { "lines" }, numbers.join(", "))
}
