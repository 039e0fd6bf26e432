use proptest::prelude::*;

use super::*;

const BARS_OF_FOUR: Grid = Grid { step: TICKS_PER_BEAT, bar: Some(4 * TICKS_PER_BEAT), transposition: 0 };

/// Each note as key@start+length, in beats, with its velocity if that is not the default.
fn spelled_out(text: &str) -> String {
    let show = |note: &WrittenNote| {
        let velocity = if note.velocity == DEFAULT_VELOCITY { String::new() } else { format!("v{}", note.velocity) };
        format!("{}@{}+{}{velocity}", note.key, show_beats(note.start), show_beats(note.release() - note.start))
    };
    Pattern::parse(text, BARS_OF_FOUR).unwrap().notes.iter().map(show).collect::<Vec<_>>().join(" ")
}

#[test]
fn patterns_give_their_notes() {
    let cases = [
        ("C4 . E4 - | G4:4", "60@0+1 64@2+2 67@4+4"),
        ("1/8 C4+E4 [G4 B4]v60", "60@0+0.5 64@0+0.5 67@0.5+0.5v60 71@0.5+0.5v60"),
        ("1/4t C4 D4 E4 1/4. F4 G4:1/8 |", "60@0+0.66667 62@0.66667+0.66667 64@1.33333+0.66667 65@2+1.5 67@3.5+0.5"),
        ("1/16 C2 ...X-.x", "36@0+0.25 36@1+0.5v127 36@1.75+0.25"),
        ("v80 50% C4--- t+12 C4v90:2", "60@0+2v80 72@4+1v90"),
        ("(C4 (D4)*2)*2", "60@0+1 62@1+1 62@2+1 60@3+1 62@4+1 62@5+1"),
        ("[G7]2 G7", "43@0+1 47@0+1 50@0+1 53@0+1 103@1+1"),
        ("[G7+5] [G7+B7]", "55@0+1 59@0+1 63@0+1 65@0+1 103@1+1 107@1+1"),
        ("@2.5 C4:0.3 @1 E4:6 | @1 | D4", "64@0+6 60@1.5+0.3 62@8+1"),
        ("@4 C4 D4 @1 E4 | F4", "64@0+1 60@3+1 62@4+1 65@8+1"),
        ("| c4, 62 r f♯4 | # a comment\r\n| – ", "60@0+1 62@1+1 66@3+2"),
    ];
    for (text, notes) in cases {
        assert_eq!(spelled_out(text), notes, "{text}");
    }
}

#[test]
fn errors_give_the_place_the_token_and_the_fix() {
    let cases = [
        ("C4\n  H4", "line 2, column 3: found \"H4\", expected a note (C4"),
        ("Am7", "expected brackets around a chord symbol: [Am7]"),
        ("C", "expected a note with its octave (C4) or a chord in brackets ([C])"),
        ("[Cmaj8]", "expected one chord symbol"),
        ("[Am | C4", "expected a ] to close the chord"),
        ("C4-E4", "then a space"),
        ("C4v200", "expected a velocity from v1 to v127"),
        ("1/8 C4*8 | C4*7 |", "expected 8 steps (4 beats) before it, but bar 2 of this pattern has 7 (3.5 beats)"),
        ("- C4", "expected a note for it to hold"),
        ("(C4", "expected a ) after it"),
        ("(C4)x4", "expected a repeat count such as )*4"),
        ("@0", "expected a beat counted from 1"),
        ("1/0", "expected a note value"),
        ("t+12 G9", "this reaches G10"),
        ("1/128 ((C4*9999)*9999)*9999", "at most 250000 notes"),
        ("((()*9999)*9999)*9999", "at most 250000 notes"),
    ];
    for (text, message) in cases {
        let error = Pattern::parse(text, BARS_OF_FOUR).unwrap_err().to_string();
        assert!(error.contains(message), "{text}: {error}");
    }
}

#[test]
fn a_huge_text_is_refused_without_being_held_as_tokens() {
    let error = token::read(&"C4 ".repeat(MAX_NOTES + 1)).err().unwrap();
    assert!(error.expected.contains("at most 250000 notes"), "{error}");

    let run = "x".repeat(MAX_NOTES + 1);
    assert!(matches!(token::read(&run).unwrap()[..], [PatternToken { meaning: Meaning::Run(_), .. }]));
    let error = Pattern::parse(&format!("1/128 {run}"), BARS_OF_FOUR).unwrap_err();
    assert!(error.expected.contains("at most 250000 notes"), "{error}");
}

#[test]
fn the_example_in_the_help_fills_its_bars() {
    let example = PATTERN_HELP.split('"').nth(1).unwrap();
    assert_eq!(Pattern::parse(example, BARS_OF_FOUR).unwrap().length, 8 * TICKS_PER_BEAT);
}

proptest! {
    #![proptest_config(crate::song::random::seeded(2000))]

    #[test]
    fn any_text_gives_notes_in_order_or_an_error(text in r"([A-G][#b]?[0-9]|[-. |()\[\]xvt@:*/%+#…♭é0-9m]){0,16}") {
        match Pattern::parse(&text, BARS_OF_FOUR) {
            Ok(pattern) => prop_assert!(pattern.notes.is_sorted_by_key(|note| note.start)),
            Err(error) => prop_assert!(text.contains(error.token.trim_end_matches('…'))),
        }
    }
}
