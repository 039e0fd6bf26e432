//! Scala scales (`.scl`) and keyboard mappings (`.kbm`).

use moondust_engine::Tuning;
use tune::key::PianoKey;
use tune::scala::{Kbm, KbmImportError, KbmStructuralError, Scl, SclImportError, SclStructuralError};

/// For each of the two files. The largest scales in use have a few thousand notes.
pub const MAX_SCALE_BYTES: usize = 128 << 10;
/// Without a mapping, a scale starts on middle C at its usual pitch, and takes the keys one by one.
const USUAL_MAPPING: &str = "0\n0\n127\n60\n60\n261.6255653005986\n0";
/// Lines of a mapping, counted from 0 without its comments.
const MAPPED_KEY_LINES: std::ops::Range<usize> = 1..5;
const REFERENCE_KEY_LINE: usize = 4;
const REFERENCE_PITCH_LINE: usize = 5;

/// What is wrong in a scale or its mapping, and on which line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the {}, line {line}: {problem}", if *is_in_mapping { "keyboard mapping" } else { "scale" })]
#[non_exhaustive]
pub struct ScaleError {
    /// False if it is in the scale itself.
    pub is_in_mapping: bool,
    pub line: usize,
    pub problem: String,
}

/// A scale laid on the keys, with the texts that it was read from.
#[derive(Clone, Debug, PartialEq)]
pub struct Scale {
    name: String,
    scl: String,
    kbm: Option<String>,
    tuning: Box<Tuning>,
}

impl Scale {
    /// Reads the texts of an `.scl` file and of its `.kbm` file, if there is one.
    pub fn parse(scl: &str, kbm: Option<&str>) -> Result<Scale, ScaleError> {
        let notes = read_notes(&ScalaText::new(scl, false)?)?;
        let mapping_text = ScalaText::new(kbm.unwrap_or(USUAL_MAPPING), true)?;
        let tuning = lay_on_keys(&notes, &mapping_text)?;
        let description: String = notes.description().chars().filter(|letter| !letter.is_control()).take(80).collect();
        let name = if description == NO_DESCRIPTION { format!("{} notes", notes.num_items()) } else { description };
        Ok(Scale { name, scl: scl.into(), kbm: kbm.map(Into::into), tuning: Box::new(tuning) })
    }

    /// The scale's own description, cut to a short line.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn scl(&self) -> &str {
        &self.scl
    }

    pub fn kbm(&self) -> Option<&str> {
        self.kbm.as_deref()
    }

    pub fn tuning(&self) -> Tuning {
        *self.tuning
    }
}

/// Scala allows an empty description, but `tune` would skip that line.
const NO_DESCRIPTION: &str = "-";

struct ScalaText<'a> {
    /// Comments are kept, so that lines keep their numbers.
    lines: Vec<&'a str>,
    is_mapping: bool,
}

impl<'a> ScalaText<'a> {
    fn new(text: &'a str, is_mapping: bool) -> Result<Self, ScaleError> {
        if text.len() > MAX_SCALE_BYTES {
            let problem = format!("the file is larger than the limit of {} KB", MAX_SCALE_BYTES >> 10);
            return Err(ScaleError { is_in_mapping: is_mapping, line: 1, problem });
        }
        Ok(ScalaText { lines: text.trim_start_matches('\u{feff}').lines().map(str::trim).collect(), is_mapping })
    }

    /// The numbers of the lines that are not comments.
    fn entries(&self) -> impl Iterator<Item = usize> {
        (1..).zip(&self.lines).filter(|(_, line)| !line.is_empty() && !line.starts_with('!')).map(|(number, _)| number)
    }

    fn error(&self, line: Option<usize>, problem: impl Into<String>) -> ScaleError {
        let line = line.or_else(|| self.entries().last()).unwrap_or(1);
        ScaleError { is_in_mapping: self.is_mapping, line, problem: problem.into() }
    }

    fn unexpected(&self, line: usize, expected: &str) -> ScaleError {
        let found: String = self.lines.get(line - 1).unwrap_or(&"").chars().take(40).collect();
        self.error(Some(line), format!("expected {expected}, but found {found:?}"))
    }
}

fn read_notes(text: &ScalaText) -> Result<Scl, ScaleError> {
    const PITCH: &str = "a pitch in cents, such as 701.955, or a ratio above 0, such as 3/2";
    let import = |text: &ScalaText| Scl::import(text.lines.join("\n").as_bytes());
    let mut text = ScalaText { lines: text.lines.clone(), ..*text };
    let first = text.lines.iter().position(|line| !line.starts_with('!'));
    let starts_with_count = text.entries().next().is_some_and(|line| text.lines[line - 1].parse::<u16>().is_ok());
    if let Some(first) = first.filter(|&first| text.lines[first].is_empty() && starts_with_count) {
        text.lines[first] = NO_DESCRIPTION;
    }
    let count_line = text.entries().nth(1);
    let notes = import(&text).map_err(|error| match error {
        SclImportError::ParseError { line_number, .. } if Some(line_number) == count_line => {
            text.unexpected(line_number, "the number of notes")
        }
        SclImportError::ParseError { line_number, .. } => text.unexpected(line_number, PITCH),
        SclImportError::StructuralError(SclStructuralError::InconsistentNumberOfNotes) => {
            let found = text.entries().count().saturating_sub(2);
            text.error(count_line, format!("this is not the number of notes that follow, which is {found}"))
        }
        _ => text.error(None, "it ends before the number of notes"),
    })?;
    if notes.num_items() == 0 {
        return Err(text.error(count_line, "a scale needs at least one note"));
    }
    // Every pitch is worked out from the last, the period, so a fault there must be found first.
    let is_pitch = |cents: f64| cents.abs() < 1e6;
    let lines: Vec<usize> = text.entries().skip(2).collect();
    let faulty = match lines.last().filter(|_| !is_pitch(notes.period().as_cents())) {
        Some(&last) => Some(last),
        None => {
            (1..).zip(lines).find(|&(degree, _)| !is_pitch(notes.relative_pitch_of(degree).as_cents())).map(|it| it.1)
        }
    };
    faulty.map_or(Ok(notes), |line| Err(text.unexpected(line, PITCH)))
}

fn read_mapping(text: &ScalaText) -> Result<Kbm, ScaleError> {
    for line in text.entries().take(MAPPED_KEY_LINES.end).skip(MAPPED_KEY_LINES.start) {
        let key = text.lines[line - 1].split_whitespace().next().and_then(|key| key.parse::<i16>().ok());
        key.ok_or_else(|| text.unexpected(line, "the number of a MIDI key"))?;
    }
    let pitch_line = text.entries().nth(REFERENCE_PITCH_LINE);
    let mapping = Kbm::import(text.lines.join("\n").as_bytes()).map_err(|error| match error {
        KbmImportError::ParseError { line_number, .. } if Some(line_number) == pitch_line => {
            text.unexpected(line_number, "a frequency in Hz")
        }
        KbmImportError::ParseError { line_number, .. } => text.unexpected(line_number, "a whole number"),
        KbmImportError::StructuralError(KbmStructuralError::InconsistentNumberOfItems) => {
            text.error(text.entries().next(), "more keys are mapped than this size of the map allows")
        }
        _ => text.error(None, "it ends before its first seven values are all given"),
    })?;
    if !(1e-3..1e6).contains(&mapping.root.ref_pitch.as_hz()) {
        return Err(text.unexpected(pitch_line.unwrap_or(1), "a frequency in Hz"));
    }
    Ok(mapping)
}

/// `tune` starts a mapping's pattern on the reference key and repeats it by degrees. Scala starts it on the middle key,
/// and repeats it at the pitch of the formal octave, so only the pattern itself is taken from `tune`.
fn lay_on_keys(notes: &Scl, text: &ScalaText) -> Result<Tuning, ScaleError> {
    let mapping = read_mapping(text)?;
    let (reference_key, range) = (mapping.root.ref_key.midi_number(), mapping.table.range());
    let (middle_key, size) = (reference_key + mapping.root.root_offset, i32::from(mapping.table.num_items()));
    let formal_octave = match mapping.table.formal_octave() {
        0 => notes.period(),
        degree => notes.relative_pitch_of(degree.into()),
    };
    let reference_hz = mapping.root.ref_pitch.as_hz();
    let mut pattern = mapping;
    let mut octaves_above_middle = |key: i32| {
        let steps = key - middle_key;
        if size == 0 {
            return Some(notes.relative_pitch_of(steps).as_octaves());
        }
        // Only keys in the range have a degree, so the pattern is moved under the first of them.
        pattern.root.ref_key = range.start.plus_steps(-steps.rem_euclid(size));
        let within = notes.relative_pitch_of(pattern.scale_degree_of(range.start)?).as_octaves();
        Some(within + f64::from(steps.div_euclid(size)) * formal_octave.as_octaves())
    };
    let reference_octaves = octaves_above_middle(reference_key).ok_or_else(|| {
        text.error(text.entries().nth(REFERENCE_KEY_LINE), "the reference key is not mapped to a note")
    })?;
    let keys_hz = std::array::from_fn(|key| {
        let octaves =
            octaves_above_middle(key as i32).filter(|_| range.contains(&PianoKey::from_midi_number(key as i32)))?;
        Some(reference_hz * (octaves - reference_octaves).exp2())
    });
    if keys_hz.iter().all(Option::is_none) {
        return Err(text.error(text.entries().nth(MAPPED_KEY_LINES.start), "no key from 0 to 127 is mapped to a note"));
    }
    Ok(Tuning::from_hz(keys_hz))
}

#[cfg(test)]
mod tests {
    use super::*;

    const JUST: &str = "! just.scl\n!\nJust major\n 7\n!\n9/8\n5/4\n4/3 the fourth\n3/2\n884.35871\n15/8\n2\n";
    const WHITE_KEYS: &str = "! white keys\n12\n21\n108\n60\n69\n440.0\n7\n0\nx\n1\nx\n2\n3\nx\n4\nx\n5\nx\n6\n";

    fn hz(scale: &Scale, key: u8) -> Option<f64> {
        scale.tuning().hz(key).map(|hz| (hz * 100.0).round() / 100.0)
    }

    #[test]
    fn without_a_mapping_the_scale_climbs_key_by_key_from_middle_c() {
        let scale = Scale::parse(JUST, None).unwrap();
        assert_eq!([53, 60, 64, 67].map(|key| hz(&scale, key)), [130.81, 261.63, 392.44, 523.25].map(Some));
        assert_eq!((scale.name(), scale.scl(), scale.kbm()), ("Just major", JUST, None));
    }

    #[test]
    fn a_mapping_starts_on_its_middle_key_and_is_tuned_by_its_reference_key() {
        let scale = Scale::parse(JUST, Some(WHITE_KEYS)).unwrap();
        assert_eq!([48, 60, 64, 69, 79].map(|key| hz(&scale, key)), [132.0, 264.0, 330.0, 440.0, 792.0].map(Some));
        assert_eq!([19, 61, 110].map(|key| hz(&scale, key)), [None; 3]);
        let in_fifths = Scale::parse(JUST, Some("2\n0\n127\n60\n60\n200\n4\n0\n1")).unwrap();
        assert_eq!([62, 63, 64].map(|key| hz(&in_fifths, key)), [300.0, 337.5, 450.0].map(Some));
    }

    #[test]
    fn files_as_people_save_them_read_alike() {
        let tuning = Scale::parse(JUST, None).unwrap().tuning();
        for text in [
            JUST.replace('\n', "\r\n"),
            format!("\u{feff}{JUST}\n\n"),
            format!("\n{JUST}"),
            JUST.replace("Just major", ""),
        ] {
            assert_eq!(Scale::parse(&text, None).unwrap().tuning(), tuning, "{text}");
        }
    }

    #[test]
    fn a_fault_is_named_with_its_line() {
        let scales = [
            (JUST.replace("5/4", "five"), "scale, line 7: expected a pitch"),
            (JUST.replace("5/4", "5/0"), "scale, line 7: expected a pitch"),
            (JUST.replace("\n2\n", "\n0\n"), "scale, line 12: expected a pitch"),
            (JUST.replace(" 7", "8"), "line 4: this is not the number of notes that follow, which is 7"),
            ("Nothing\n0".into(), "line 2: a scale needs at least one note"),
            (String::new(), "ends before"),
            ("1\n".repeat(100_000), "limit of 128 KB"),
        ];
        let mappings = [
            (WHITE_KEYS.replace("69", "70"), "mapping, line 6: the reference key is not mapped"),
            (WHITE_KEYS.replace("440.0", "0"), "mapping, line 7: expected a frequency"),
            (WHITE_KEYS.replace("108", "2147483647"), "mapping, line 4: expected the number of a MIDI key"),
            (WHITE_KEYS.replace("12\n", "3\n"), "mapping, line 2: more keys"),
            ("0\n200\n300\n60\n60\n440\n0".into(), "no key from 0 to 127"),
        ];
        let outcomes = (scales.into_iter().map(|(scl, cause)| (Scale::parse(&scl, None), cause)))
            .chain(mappings.into_iter().map(|(kbm, cause)| (Scale::parse(JUST, Some(&kbm)), cause)));
        for (outcome, cause) in outcomes {
            let message = outcome.unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
