use super::read;
use crate::shape::plan::{PlanTask, merged};

fn tasks(wish: &str) -> Result<Vec<PlanTask>, String> {
    Ok(merged(read(wish)?.steps)?.into_iter().map(|step| step.task).collect())
}

/// Each phrase, and the plain wish that it means. They are model-labelled.
const MEANINGS: &[(&str, &str)] = &[
    // Places.
    ("not so harsh up top", "smoother"),
    ("more sparkle up top", "more sparkle"),
    ("a bit thin up top", "a bit more highs"),
    ("too muddy down low", "less muddy"),
    ("muddy in the low end", "less muddy"),
    ("volume down low", "quieter"),
    ("turn the reverb down low", "less reverb"),
    ("cutoff up high", "cutoff up"),
    ("add reverb on top", "add reverb"),
    ("more on top", "brighter"),
    ("big bottom", "more bass"),
    ("bring the delay forward", "louder delay"),
    ("back in the mix", "more space"),
    // Verbs with a second part.
    ("cut it short", "shorter"),
    ("cut the release short", "shorter release"),
    ("tone it down darker", "darker"),
    ("cut some off the top", "darker"),
    ("cut off some highs", "darker"),
    ("knock the highs down", "darker"),
    ("drop some reverb on it", "add reverb"),
    ("let up on the delay", "less delay"),
    ("turn it right down", "much quieter"),
    ("remove the bass from the delay", "much less bass in the delay"),
    ("let the delay ring out", "more delay feedback"),
    ("take the reverb off", "no reverb"),
    ("push it back a bit", "a bit more space"),
    ("narrow it a bit", "a bit narrower"),
    ("right let's turn the delay back up", "more delay"),
    // Figures.
    ("add 100 ms to the release", "release up by 100 ms"),
    ("cut 100 ms off the release", "release down by 100 ms"),
    ("add a notch at 400 Hz", "cut 400 Hz"),
    ("roll off the highs at 8k", "cut above 8k"),
    ("a small treble boost", "a bit brighter"),
    ("arp double time", "arp twice as fast"),
    // Complaints.
    ("it gets harsh", "smoother"),
    ("I have no bass", "more bass"),
    ("I'm losing the low end", "more bass"),
    ("attack a bit slow", "the attack is a bit too slow"),
    ("nice but harsh", "smoother"),
    ("very muddy", "much less muddy"),
    ("too bright, harsh and thin", "darker; smoother; more bass"),
    ("the reverb is too subtle", "the reverb is too faint"),
    // Praise, and other words that ask for nothing.
    ("no make it darker", "darker"),
    ("darker still", "darker"),
    ("less reverb and delay too", "less reverb; less delay"),
    ("turn the delay back on", "turn on the delay"),
    ("so close, just a bit darker", "a bit darker"),
    ("cool sound, less reverb", "less reverb"),
    ("cool, dark", "colder; darker"),
    ("more or less the same but darker", "darker"),
    // Limits.
    ("wider but no darker", "wider but not darker"),
    ("wider, no brighter", "wider but not brighter"),
    ("warmer but no more bass", "warmer but don't add bass"),
    ("wider, I don't need more bass", "wider but don't add bass"),
    ("brighter without losing the bass", "brighter but don't cut the bass"),
    ("dirtier with no extra volume", "dirtier but not louder"),
    ("warmer with no volume change", "warmer but don't change the volume"),
    ("warmer but not muddy or dull", "warmer but not muddy, but not dull"),
    ("darker without cutting the bass", "darker but don't cut the bass"),
    // A clause that goes on about the one before it, or does not.
    ("less reverb, lots of delay", "less reverb; much more delay"),
    ("the chorus is too much, turn it off", "no chorus"),
    ("a softer attack and some chorus", "softer; more chorus"),
    ("less bass and punch", "thinner; softer"),
    ("keep the punch but turn it down", "keep the punch; quieter"),
    ("it's too loud, turn it down 3 dB", "3 dB quieter"),
    ("add vibrato, but keep it subtle", "add a little vibrato"),
    ("warmer but still bright", "warmer but keep it bright"),
    ("wider but keep the bass mono", "wider but don't make the lows wider"),
    ("no reverb, just delay", "no reverb; delay"),
    ("no chorus and a little reverb", "no chorus; a little reverb"),
    ("add vibrato and make it deeper", "add vibrato; deeper vibrato"),
    ("the release is too long, shorten it by 100 ms", "release down by 100 ms"),
    ("the release is too long, make it shorter", "shorter release"),
    ("the resonance is too high, lower it a bit", "lower the resonance a bit"),
    ("love the delay, just less of it", "less delay"),
    ("the reverb is great but too loud", "the reverb is too loud"),
    ("add reverb, long and dark", "add reverb; longer reverb; darker reverb"),
    ("not enough bass, more", "more bass"),
    ("darker, way more", "much darker"),
    ("not reverb, delay", "less reverb; more delay"),
];

const UNCLEAR: &[&str] = &[
    "cut the mids hard",
    "shorten the release down",
    "reverb out",
    "darker, leave the reverb out",
    "lower the cutoff from 2 kHz",
    "reverb 20% max",
    "a quarter less reverb",
    "a fifth less reverb",
    "so little reverb",
    "plenty of bass",
    "light on the bass",
    "thin up top",
    "clearer highs",
    "the reverb makes it muddy",
    "the reverb drowns the sound",
    "no longer bright",
    "the delay time is off",
    "it isn't too bright",
    "I don't like the attack",
    "make it buried",
    "less bass cut",
    "cut less bass",
    "lower mids",
    "put the delay in the background",
    "slower repeats",
    "make the reverb fade out faster",
    "cool delay",
    "the bass isn't right",
    "reverb or delay",
    "warm but dull",
    "warmer, no more bass",
    "pretty wide, needs more bass",
    "I like the delay but it's too loud",
    "add a delay and make it quiet",
    "the reverb is too long, reduce it",
    "cut the lows and some mids",
    "half the reverb and delay",
    "too thin, no body",
    "it's muddy with a lot of reverb",
    "30% reverb is too much",
    "make it a lead, darker",
    "keep only the lows",
    "leave the delay alone and turn it down",
    "the bass is too quiet, make it louder",
    "turn up the chorus and make it deeper",
    "add reverb but keep it short",
    "less reverb, same for the delay",
];

#[test]
fn a_turn_of_phrase_reads_as_the_plain_wish_that_it_means() {
    let differs = |(phrase, plain): &&(&str, &str)| tasks(phrase) != Ok(tasks(plain).expect(plain));
    let misread: Vec<_> = MEANINGS.iter().filter(differs).collect();
    assert!(misread.is_empty(), "{misread:?}");
}

#[test]
fn a_phrase_that_people_use_for_opposite_things_is_refused() {
    let accepted: Vec<_> = UNCLEAR.iter().filter(|phrase| tasks(phrase).is_ok()).collect();
    assert!(accepted.is_empty(), "{accepted:?}");
}
