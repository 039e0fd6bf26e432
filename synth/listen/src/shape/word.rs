//! The vocabulary.

use std::fmt;

use super::measure::Measure;

/// One of 24 ways to move a sound. Each is tied to a measure, and has an opposite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Word {
    /// The measure of the pair that it belongs to.
    pub(super) pair: Measure,
    pub(super) rises: bool,
}

/// For each pair: whether its first word raises the measure, and the spellings of both words, their own names first.
/// A noun or a plain adjective asks for more of itself, which "less" or "too" turns round.
#[rustfmt::skip]
const PAIRS: [(bool, [&str; 2]); Measure::OF_PAIRS.len()] = [
    (false, [
        "darker, dark, darken, darkness, dull, duller, muffled, muted, mellow, mellower, closed, close down, veiled, dim, dimmer, moody, moodier",
        "brighter, bright, brighten, brightness, brilliant, open, air, airy, airier, sparkle, sparkly, shiny, crisp, crisper, treble, highs, top end, high end, open up, brighten up, brilliance, shine, shinier, crispy, crispier, crispness, zing",
    ]),
    (true, [
        "warmer, warm, warmth, cosy, cozy, analog, analogue, vintage, warm up",
        "colder, cold, cool, cooler, icy, icier, glassy, glassier, clinical, sterile, digital",
    ]),
    (false, [
        "less muddy, clear, clearer, clarity, definition, defined, scooped, hollow, clear up, transparent",
        "fuller, full, fullness, body, muddy, muddier, mud, boxy, boxier, woolly, murky, thick, thicker, rich, richer, low mids, muddiness, boxiness, cloudy, thicken, thicken up, thickness, fill out, meaty, meatier",
    ]),
    (true, [
        "more bite, bite, biting, bitier, edge, edgy, edgier, aggressive, presence, present, cutting, harsh, harsher, harshness, sharp, sharper, shrill, piercing, buzzy, brittle, abrasive, grating, scratchy, aggression",
        "smoother, smooth, smoothness, round, rounder, silky, silkier, sweet, sweeter, smooth out, creamy, creamier, velvety",
    ]),
    (true, [
        "punchier, punchy, punch, snap, snappy, snappier, pluck, plucky, pluckier, percussive, attack, impact, hard, harder, click, clicky, clickier, punchiness, thump, thumpy, knock, smack, spiky",
        "softer, soft, soften, softness, gentle, gentler",
    ]),
    (true, [
        "more bass, bass, bassy, bassier, deep, deeper, heavy, heavier, weight, fat, fatter, beefy, beefier, boom, boomy, boomier, sub, lows, low end, bottom, bottom end, beef up, fatten, fatten up, phat, weighty, oomph, boominess, flabby, subby",
        "thinner, thin, light, lighter, lean, leaner, tinny, small, smaller, thin out",
    ]),
    (true, [
        "wider, wide, widen, width, stereo, broad, broader, spread, big, bigger, spread out, larger",
        "narrower, narrow, mono, centred, centered, focused",
    ]),
    (true, [
        "more space, space, spacious, spacey, spacier, wet, wetter, reverb, echo, echoey, room, roomy, roomier, ambient, ambience, atmospheric, distant, dreamy, dreamier, washy, washed out, spaciousness, atmosphere",
        "drier, dry, dryer, close, closer, intimate, upfront, up front, dry up",
    ]),
    (true, [
        "wobblier, wobbly, wobble, movement, moving, motion, modulation, modulated, animated, lively, livelier, alive, pulsing, life, animate",
        "steadier, steady, stable, static, still, calm, calmer, calm down, lifeless, boring",
    ]),
    (true, [
        "longer, long, lengthen, length, sustain, sustained, ringing, release, tail",
        "shorter, short, shorten, tight, tighter, staccato",
    ]),
    (true, [
        "dirtier, dirty, dirt, grit, gritty, grittier, distorted, distortion, drive, driven, crunch, crunchy, crunchier, saturated, saturation, rough, rougher, fuzzy, nasty, nastier, noisy, noisier, lo fi, lofi, fuzz, filthy, filthier, grungy, raw, rawer, meaner, gnarly",
        "cleaner, clean, pure, purer, pristine",
    ]),
    (true, [
        "louder, loud, loudness, volume, level, gain",
        "quieter, quiet, quiet down, quieten",
    ]),
];

impl Word {
    /// In pairs: each word is followed by its opposite.
    pub const ALL: [Word; 24] = {
        let mut all = [Word { pair: Measure::Brightness, rises: false }; 24];
        let mut place = 0;
        while place < all.len() {
            all[place] = Word { pair: Measure::OF_PAIRS[place / 2], rises: PAIRS[place / 2].0 == (place % 2 == 0) };
            place += 1;
        }
        all
    };

    /// Such as "darker" or "more space".
    pub fn name(self) -> &'static str {
        self.spellings().next().unwrap_or_default()
    }

    #[must_use]
    pub fn opposite(self) -> Word {
        Word { rises: !self.rises, ..self }
    }

    /// What it does to its measure, as "Lowers the spectral centroid."
    pub fn meaning(self) -> String {
        format!("{} {}.", if self.rises { "Raises" } else { "Lowers" }, self.measure().scale().definition)
    }

    /// "Fuller" is the opposite of "less muddy", but people mean more by it than mud, so it has a measure of its own.
    pub(super) fn measure(self) -> Measure {
        if self.pair == Measure::Mud && self.rises { Measure::Fullness } else { self.pair }
    }

    pub(super) fn spelled(text: &str) -> Option<Word> {
        Word::ALL.into_iter().find(|word| word.spellings().any(|spelling| spelling == text))
    }

    /// Other ways to ask for it.
    pub fn synonyms(self) -> impl Iterator<Item = &'static str> {
        self.spellings().skip(1)
    }

    pub(super) fn spellings(self) -> impl Iterator<Item = &'static str> {
        let (first_rises, spellings) = PAIRS[self.pair as usize];
        spellings[usize::from(first_rises != self.rises)].split(", ")
    }

    /// All the words, as "darker/brighter, warmer/colder, …".
    pub fn list() -> String {
        Word::ALL.chunks(2).map(|pair| format!("{}/{}", pair[0], pair[1])).collect::<Vec<_>>().join(", ")
    }
}

impl fmt::Display for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
