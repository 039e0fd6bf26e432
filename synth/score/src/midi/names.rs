//! Names for a song's tracks and sections, from a MIDI file's own.

use std::collections::HashSet;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use midly::{MetaMessage, TrackEventKind};
use unicode_normalization::UnicodeNormalization;

use super::MidiFile;
use crate::song::is_letter;

const LONGEST_STEM: usize = 24;
/// More text than this tells no more about its encoding.
const MOST_TEXTS_READ: usize = 200;

/// The names that are taken.
pub struct Names {
    taken: HashSet<String>,
    encoding: &'static Encoding,
}

impl Names {
    /// A MIDI file does not say how its text is encoded.
    pub fn new(file: &MidiFile, reserved: &[&str]) -> Self {
        let texts = file.events.iter().filter_map(|event| match event.kind {
            TrackEventKind::Meta(MetaMessage::TrackName(text) | MetaMessage::Marker(text)) => Some(text),
            _ => None,
        });
        let text = texts.filter(|text| !text.is_ascii()).take(MOST_TEXTS_READ).collect::<Vec<_>>().join(&b' ');
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&text, false);
        detector.feed(b" ", true);
        Self {
            taken: reserved.iter().map(|&name| name.into()).collect(),
            encoding: detector.guess(None, Utf8Detection::Allow),
        }
    }

    pub fn unique(&mut self, written: Option<&[u8]>, fallback: &str) -> String {
        let text: String = self.encoding.decode(written.unwrap_or_default()).0.to_lowercase().nfc().collect();
        let words: Vec<_> = text.split(|letter| !is_letter(letter)).filter(|word| !word.is_empty()).collect();
        let stem: String = words.join("_").chars().take(LONGEST_STEM).collect();
        let stem = if stem.is_empty() { fallback } else { &stem };
        let mut candidates = std::iter::once(stem.to_owned()).chain((2..).map(|number| format!("{stem}_{number}")));
        candidates.find(|name| self.taken.insert(name.clone())).unwrap_or_default()
    }
}
