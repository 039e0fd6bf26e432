//! Note names. C4 is MIDI key 60.

const LETTERS_BY_FIFTHS: [char; 7] = ['F', 'C', 'G', 'D', 'A', 'E', 'B'];

/// A note name without its octave, as fifths above C: F is -1, F# is 6 and Gb is -6.
///
/// An interval is then an addition, and F# stays apart from Gb for the printed page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spelling(pub i32);

impl Spelling {
    /// Reads a letter and up to two accidentals, and returns the rest of the text.
    pub fn read(text: &str) -> Option<(Self, &str)> {
        let letter = text.chars().next()?.to_ascii_uppercase();
        let natural = LETTERS_BY_FIFTHS.iter().position(|&known| known == letter)? as i32 - 1;
        let mut rest = &text[1..];
        let mut sharps = 0;
        for _ in 0..2 {
            if let Some(after) = rest.strip_prefix(['#', '♯']).filter(|_| sharps >= 0) {
                (rest, sharps) = (after, sharps + 1);
            } else if let Some(after) = rest.strip_prefix(['b', '♭']).filter(|_| sharps <= 0) {
                (rest, sharps) = (after, sharps - 1);
            }
        }
        Some((Self(natural + 7 * sharps), rest))
    }

    /// The name of a key that lies closest to a key signature (sharps positive, flats negative).
    pub fn of_key(key: i32, signature_fifths: i32) -> Self {
        let flattest = signature_fifths - 3;
        Self(flattest + (7 * key - flattest).rem_euclid(12))
    }

    pub fn letter(self) -> char {
        LETTERS_BY_FIFTHS[(self.0 + 1).rem_euclid(7) as usize]
    }

    /// Flats are negative.
    pub fn sharps(self) -> i32 {
        (self.0 + 1).div_euclid(7)
    }

    /// Semitones above the C of the same written octave: Cb is -1.
    pub fn semitones(self) -> i32 {
        (7 * (self.0 - 7 * self.sharps())).rem_euclid(12) + self.sharps()
    }

    pub fn transposed(self, semitones: i32) -> Self {
        if semitones % 12 == 0 { self } else { Self::of_key(self.semitones() + semitones, 0) }
    }
}

impl std::fmt::Display for Spelling {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let accidental = if self.sharps() > 0 { "#" } else { "b" };
        write!(formatter, "{}{}", self.letter(), accidental.repeat(self.sharps().unsigned_abs() as usize))
    }
}

/// A MIDI key, not yet checked against 0..=127, with the name that it was written by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SpelledKey {
    pub key: i32,
    pub spelling: Spelling,
}

impl SpelledKey {
    pub fn new(spelling: Spelling, octave: i32) -> Self {
        Self { key: 12 * (octave + 1) + spelling.semitones(), spelling }
    }

    pub fn of_key(key: i32, signature_fifths: i32) -> Self {
        // The lowest C cannot be a B#, which would need an octave below the lowest.
        Self { key, spelling: Spelling::of_key(key, if key < 12 { 0 } else { signature_fifths }) }
    }

    /// A name with an octave from -1 to 9, or a MIDI key number.
    pub fn parse(text: &str) -> Option<Self> {
        if text.bytes().all(|byte| byte.is_ascii_digit()) {
            return Some(Self::of_key(text.parse::<u8>().ok()?.into(), 0));
        }
        let (spelling, octave) = Spelling::read(text)?;
        let octave = Some(octave).filter(|&octave| octave == "-1" || octave.len() == 1)?;
        Some(Self::new(spelling, octave.parse().ok()?))
    }

    pub fn octave(self) -> i32 {
        (self.key - self.spelling.semitones()).div_euclid(12) - 1
    }

    pub fn transposed(self, semitones: i32) -> Self {
        Self { key: self.key + semitones, spelling: self.spelling.transposed(semitones) }
    }

    pub fn midi_key(self) -> Option<u8> {
        u8::try_from(self.key).ok().filter(|&key| key < 128)
    }
}

impl std::fmt::Display for SpelledKey {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}{}", self.spelling, self.octave())
    }
}

/// The name of a MIDI key: 60 is "C4".
pub fn note_name(key: u8) -> String {
    SpelledKey::of_key(key.into(), 0).to_string()
}

/// The MIDI key of "F#3", "bb2" or "54".
pub fn parse_note(text: &str) -> Option<u8> {
    SpelledKey::parse(text.trim())?.midi_key()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_give_their_keys() {
        let cases =
            [("C4", 60), ("a4", 69), ("F#3", 54), ("bb2", 46), ("Cb4", 59), ("B♯3", 60), ("C-1", 0), ("54", 54)];
        for (name, key) in cases {
            assert_eq!(parse_note(name), Some(key), "{name}");
        }
        for name in ["", "H4", "C", "C10", "G#9", "128", "C#b4", "é4"] {
            assert_eq!(parse_note(name), None, "{name}");
        }
    }

    #[test]
    fn every_key_reads_back_in_every_signature() {
        for key in 0..128 {
            for signature in -7..=7 {
                let name = SpelledKey::of_key(key, signature).to_string();
                assert_eq!(SpelledKey::parse(&name).map(|pitch| pitch.key), Some(key), "{name}");
            }
        }
    }
}
