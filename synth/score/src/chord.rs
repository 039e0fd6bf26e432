//! Chord symbols, and the notes that they stand for.

use crate::pitch::{SpelledKey, Spelling};

/// A step of the major scale above the root, raised or lowered: the minor seventh is `Degree(7, -1)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Degree(pub i32, pub i32);

impl Degree {
    fn above(self, root: SpelledKey) -> SpelledKey {
        const SEMITONES: [i32; 7] = [0, 2, 4, 5, 7, 9, 11];
        const FIFTHS: [i32; 7] = [0, 2, 4, -1, 1, 3, 5];
        let Self(number, sharps) = self;
        let (octaves, step) = ((number - 1) / 7, (number - 1) as usize % 7);
        SpelledKey {
            key: root.key + 12 * octaves + SEMITONES[step] + sharps,
            spelling: Spelling(root.spelling.0 + FIFTHS[step] + 7 * sharps),
        }
    }
}

#[derive(Debug, PartialEq)]
pub struct ChordQuality {
    /// The ways to write it, the usual one first.
    pub symbols: &'static [&'static str],
    pub musicxml_kind: &'static str,
    degrees: &'static [Degree],
}

impl ChordQuality {
    pub fn has_degree(&self, number: i32) -> bool {
        self.degrees.iter().any(|degree| degree.0 == number)
    }
}

const fn quality(symbols: &'static [&'static str], kind: &'static str, degrees: &'static [Degree]) -> ChordQuality {
    ChordQuality { symbols, musicxml_kind: kind, degrees }
}

const MINOR_3: Degree = Degree(3, -1);
const MAJOR_3: Degree = Degree(3, 0);
const FLAT_5: Degree = Degree(5, -1);
const FIFTH: Degree = Degree(5, 0);
const SIXTH: Degree = Degree(6, 0);
const MINOR_7: Degree = Degree(7, -1);
const MAJOR_7: Degree = Degree(7, 0);
const NINTH: Degree = Degree(9, 0);
const ELEVENTH: Degree = Degree(11, 0);
const THIRTEENTH: Degree = Degree(13, 0);

// As players do, the dominant eleventh leaves out its third, and the major thirteenths their eleventh.
static QUALITIES: [ChordQuality; 23] = [
    quality(&["", "maj", "M"], "major", &[MAJOR_3, FIFTH]),
    quality(&["m", "min", "-"], "minor", &[MINOR_3, FIFTH]),
    quality(&["dim", "°", "o"], "diminished", &[MINOR_3, FLAT_5]),
    quality(&["aug", "+"], "augmented", &[MAJOR_3, Degree(5, 1)]),
    quality(&["5"], "power", &[FIFTH]),
    quality(&["sus2"], "suspended-second", &[Degree(2, 0), FIFTH]),
    quality(&["sus4", "sus"], "suspended-fourth", &[Degree(4, 0), FIFTH]),
    quality(&["6", "maj6", "M6"], "major-sixth", &[MAJOR_3, FIFTH, SIXTH]),
    quality(&["m6", "min6", "-6"], "minor-sixth", &[MINOR_3, FIFTH, SIXTH]),
    quality(&["7", "dom7"], "dominant", &[MAJOR_3, FIFTH, MINOR_7]),
    quality(&["maj7", "Maj7", "M7", "Δ7", "Δ"], "major-seventh", &[MAJOR_3, FIFTH, MAJOR_7]),
    quality(&["m7", "min7", "-7"], "minor-seventh", &[MINOR_3, FIFTH, MINOR_7]),
    quality(&["mMaj7", "mmaj7", "minmaj7", "mM7"], "major-minor", &[MINOR_3, FIFTH, MAJOR_7]),
    quality(&["m7b5", "ø7", "ø"], "half-diminished", &[MINOR_3, FLAT_5, MINOR_7]),
    quality(&["dim7", "°7", "o7"], "diminished-seventh", &[MINOR_3, FLAT_5, Degree(7, -2)]),
    quality(&["aug7", "+7"], "augmented-seventh", &[MAJOR_3, Degree(5, 1), MINOR_7]),
    quality(&["9"], "dominant-ninth", &[MAJOR_3, FIFTH, MINOR_7, NINTH]),
    quality(&["maj9", "Maj9", "M9", "Δ9"], "major-ninth", &[MAJOR_3, FIFTH, MAJOR_7, NINTH]),
    quality(&["m9", "min9", "-9"], "minor-ninth", &[MINOR_3, FIFTH, MINOR_7, NINTH]),
    quality(&["11"], "dominant-11th", &[FIFTH, MINOR_7, NINTH, ELEVENTH]),
    quality(&["m11", "min11", "-11"], "minor-11th", &[MINOR_3, FIFTH, MINOR_7, NINTH, ELEVENTH]),
    quality(&["13"], "dominant-13th", &[MAJOR_3, FIFTH, MINOR_7, NINTH, THIRTEENTH]),
    quality(&["maj13", "Maj13", "M13"], "major-13th", &[MAJOR_3, FIFTH, MAJOR_7, NINTH, THIRTEENTH]),
];

/// What may follow the quality, as in `7sus4` and `7b9`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alteration {
    Add(Degree),
    /// Takes the place of the chord's own degree of that number, if it has one.
    Alter(Degree),
    /// Takes the place of the third.
    Suspend(Degree),
}

const ALTERATIONS: [(&str, Alteration); 20] = [
    ("sus2", Alteration::Suspend(Degree(2, 0))),
    ("sus4", Alteration::Suspend(Degree(4, 0))),
    ("sus", Alteration::Suspend(Degree(4, 0))),
    ("add2", Alteration::Add(Degree(2, 0))),
    ("add4", Alteration::Add(Degree(4, 0))),
    ("add6", Alteration::Add(SIXTH)),
    ("add9", Alteration::Add(NINTH)),
    ("add11", Alteration::Add(ELEVENTH)),
    ("add13", Alteration::Add(THIRTEENTH)),
    ("b5", Alteration::Alter(FLAT_5)),
    ("#5", Alteration::Alter(Degree(5, 1))),
    ("b9", Alteration::Alter(Degree(9, -1))),
    ("#9", Alteration::Alter(Degree(9, 1))),
    ("#11", Alteration::Alter(Degree(11, 1))),
    ("b13", Alteration::Alter(Degree(13, -1))),
    ("-5", Alteration::Alter(FLAT_5)),
    ("+5", Alteration::Alter(Degree(5, 1))),
    ("-9", Alteration::Alter(Degree(9, -1))),
    ("+9", Alteration::Alter(Degree(9, 1))),
    ("+11", Alteration::Alter(Degree(11, 1))),
];
const MAX_ALTERATIONS: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub struct Chord {
    pub root: Spelling,
    pub quality: &'static ChordQuality,
    pub alterations: Vec<Alteration>,
    pub bass: Option<Spelling>,
}

impl Chord {
    pub fn parse(symbol: &str) -> Option<Self> {
        let symbol = symbol.replace('♭', "b").replace('♯', "#").replace("6/9", "69");
        let (symbol, bass) = match symbol.split_once('/') {
            Some((symbol, bass)) => (symbol, Some(Spelling::read(bass).filter(|(_, rest)| rest.is_empty())?.0)),
            None => (symbol.as_str(), None),
        };
        let (root, rest) = Spelling::read(symbol)?;
        let rest = rest.replace(['(', ')', ','], "").replace("69", "6add9");
        let (quality, mut rest) = QUALITIES
            .iter()
            .flat_map(|quality| quality.symbols.iter().map(move |symbol| (quality, symbol)))
            .filter_map(|(quality, symbol)| Some((quality, rest.strip_prefix(symbol)?)))
            .min_by_key(|(_, after)| after.len())?;
        let mut alterations = Vec::new();
        while !rest.is_empty() && alterations.len() < MAX_ALTERATIONS {
            let (text, alteration) = ALTERATIONS.iter().find(|(text, _)| rest.starts_with(text))?;
            alterations.push(*alteration);
            rest = &rest[text.len()..];
        }
        rest.is_empty().then_some(Self { root, quality, alterations, bass })
    }

    /// Stacked upwards from the root in the given octave, with a slash bass just below it.
    pub fn pitches(&self, octave: i32) -> Vec<SpelledKey> {
        let (mut kept, mut added) = (self.quality.degrees.to_vec(), Vec::new());
        for &alteration in &self.alterations {
            let (replaced, degree) = match alteration {
                Alteration::Add(degree) | Alteration::Alter(degree) => (degree.0, degree),
                Alteration::Suspend(degree) => (3, degree),
            };
            kept.retain(|own| own.0 != replaced);
            added.push(degree);
        }
        let root = SpelledKey::new(self.root, octave);
        let bass = self.bass.map(|spelling| {
            let semitones_below = (root.key - spelling.semitones() - 1).rem_euclid(12) + 1;
            SpelledKey { key: root.key - semitones_below, spelling }
        });
        let above = kept.iter().chain(&added).map(|degree| degree.above(root));
        let mut pitches: Vec<_> = bass.into_iter().chain([root]).chain(above).collect();
        pitches.sort();
        pitches.dedup_by_key(|pitch| pitch.key);
        pitches
    }

    pub fn transposed(&self, semitones: i32) -> Self {
        let root = self.root.transposed(semitones);
        let bass = self.bass.map(|bass| Spelling(bass.0 + root.0 - self.root.0));
        Self { root, bass, ..self.clone() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn symbols_give_their_notes() {
        let cases = [
            ("C", "C3 E3 G3"),
            ("Am7", "A3 C4 E4 G4"),
            ("Bbmaj9", "Bb3 D4 F4 A4 C5"),
            ("F#m7b5", "F#3 A3 C4 E4"),
            ("Bdim7", "B3 D4 F4 Ab4"),
            ("Caug", "C3 E3 G#3"),
            ("Dsus2", "D3 E3 A3"),
            ("G7sus4", "G3 C4 D4 F4"),
            ("E7(#9)", "E3 G#3 B3 D4 F##4"),
            ("C7b9#9", "C3 E3 G3 Bb3 Db4 D#4"),
            ("Bm7-5", "B3 D4 F4 A4"),
            ("C6(9)", "C3 E3 G3 A3 D4"),
            ("Cmadd9", "C3 Eb3 G3 D4"),
            ("C6/9", "C3 E3 G3 A3 D4"),
            ("Am(maj7)", "A3 C4 E4 G#4"),
            ("C/E", "E2 C3 E3 G3"),
            ("E5", "E3 B3"),
        ];
        for (symbol, notes) in cases {
            let names: Vec<_> = Chord::parse(symbol).unwrap().pitches(3).iter().map(SpelledKey::to_string).collect();
            assert_eq!(names.join(" "), notes, "{symbol}");
        }
        for symbol in ["", "H", "C4", "Cmaj8", "C/", "C/E3", "Amm"] {
            assert_eq!(Chord::parse(symbol), None, "{symbol}");
        }
    }
}
