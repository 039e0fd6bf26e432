//! The notes on which a sound is judged.

use std::fmt;

use moondust_engine::{Event, Param, Param::*, Patch};
use moondust_score::{Note, Phrase, TimedEvent, note_name};

use crate::report::units::time;
use crate::{Audio, DEFAULT_RATE_HZ, Error, Length, RenderOptions, render};

const MIDDLE_C: u8 = 60;
const BASS_C: u8 = 36;
const VELOCITY: f32 = 100.0 / 127.0;
/// How long the key stays down once the attack is over.
const HOLD_S: f32 = 1.2;
const LONGEST_MODULATED_HOLD_S: f32 = 4.0;
const LONGEST_PHRASE_S: f64 = 60.0;
const LONGEST_TAIL_S: f32 = 6.0;

const BASS_NAMES: [&str; 6] = ["bass", "sub", "808", "kick", "reese", "acid"];
const OTHER_NAMES: [&str; 8] = ["lead", "pad", "key", "keys", "pluck", "bell", "bells", "arp"];

/// A phrase for measuring a sound. Sounds are only comparable on the same one.
#[derive(Clone, Debug, PartialEq)]
pub struct Audition {
    phrase: Phrase,
    /// In order of their starts.
    notes: Vec<Note>,
    rate_hz: u32,
}

impl Audition {
    /// One note: low for a bass, and held long enough for the attack and a few turns of any modulation.
    /// `name` is the sound's name if it has one, as words such as "bass" say where it is meant to be played.
    pub fn suiting(patch: &Patch, name: &str, tempo_bpm: f64) -> Self {
        let held_s = (patch[EnvAttack] + HOLD_S).max(patch[FilterEnvAttack] * f32::from(patch[FilterEnvAmount] != 0.0));
        let hold_s = held_s.max(three_turns_s(patch, tempo_bpm)) + patch[TransientKaDonk] * patch[TransientEnabled];
        Self::note(suitable_key(patch, name), (hold_s * 10.0).round() / 10.0, tempo_bpm)
    }

    /// The caller's own notes, up to a minute of them.
    pub fn of(phrase: Phrase) -> Result<Self, Error> {
        if phrase.length_s() > LONGEST_PHRASE_S {
            return Err(Error::AuditionTooLong { seconds: phrase.length_s(), limit_s: LONGEST_PHRASE_S });
        }
        Ok(Self { notes: phrase.notes(), phrase, rate_hz: DEFAULT_RATE_HZ })
    }

    pub(crate) fn note(key: u8, hold_s: f32, tempo_bpm: f64) -> Self {
        let note = Note { start_s: 0.0, length_s: hold_s.into(), key, velocity: VELOCITY };
        Self { phrase: Phrase::from_notes([note], tempo_bpm), notes: vec![note], rate_hz: DEFAULT_RATE_HZ }
    }

    /// Its median key alone, with its velocity and controllers where they stand at the start.
    pub(crate) fn one_note(&self, hold_s: f32) -> Self {
        let is_controller =
            |event: &Event| matches!(event, Event::Controller { number: 1, .. } | Event::Pressure { .. });
        let at_start = self.phrase.events().iter().filter(|timed| timed.at_s == 0.0 && is_controller(&timed.event));
        let note = Self::note(self.key(), hold_s, self.tempo_bpm()).at_rate(self.rate_hz);
        let note = note.at_velocity(self.notes.first().map_or(VELOCITY, |first| first.velocity));
        at_start.fold(note, |note, timed| note.with_event(timed.event))
    }

    /// The same note or chord, with its keys let go at this time.
    pub(crate) fn held_for(&self, key_up_s: f32) -> Self {
        let notes = self.notes.iter().map(|&note| Note { length_s: f64::from(key_up_s) - note.start_s, ..note });
        self.with_events(Phrase::from_notes(notes, self.tempo_bpm()).events().to_vec())
    }

    pub(crate) fn at_velocity(&self, wanted: f32) -> Self {
        self.with_each_event(|event| {
            if let Event::NoteOn { velocity, .. } = event {
                *velocity = wanted;
            }
        })
    }

    fn with_each_event(&self, change: impl Fn(&mut Event)) -> Self {
        let mut events = self.phrase.events().to_vec();
        events.iter_mut().for_each(|timed| change(&mut timed.event));
        self.with_events(events)
    }

    fn with_events(&self, events: Vec<TimedEvent>) -> Self {
        let phrase = Phrase::from_events(events, self.phrase.tempo().clone());
        Self { notes: phrase.notes(), phrase, rate_hz: self.rate_hz }
    }

    pub(crate) fn at_rate(self, rate_hz: u32) -> Self {
        Self { rate_hz, ..self }
    }

    /// What is played within this time of the first note. Keys that are still down are let go then.
    pub(crate) fn opening(&self, seconds: f32) -> Self {
        let end_s = self.notes.first().map_or(0.0, |first| first.start_s) + f64::from(seconds);
        let is_kept = |timed: &&TimedEvent| timed.at_s < end_s || matches!(timed.event, Event::NoteOff { .. });
        let kept = self.phrase.events().iter().filter(is_kept);
        self.with_events(kept.map(|timed| TimedEvent { at_s: timed.at_s.min(end_s), event: timed.event }).collect())
    }

    /// The same notes, with one more event just as they begin.
    pub(crate) fn with_event(&self, event: Event) -> Self {
        let mut events = self.phrase.events().to_vec();
        events.insert(0, TimedEvent { at_s: 0.0, event });
        self.with_events(events)
    }

    pub fn phrase(&self) -> &Phrase {
        &self.phrase
    }

    pub fn transposed(&self, semitones: i8) -> Self {
        self.with_each_event(|event| {
            if let Event::NoteOn { key, .. } | Event::NoteOff { key, .. } = event {
                *key = key.saturating_add_signed(semitones).min(127);
            }
        })
    }

    /// The same notes on the two nearest other octaves from C2 to C5.
    pub(crate) fn on_other_octaves(&self) -> [Self; 2] {
        let shifts = match self.key() {
            ..42 => [12, 24],
            42..66 => [-12, 12],
            _ => [-24, -12],
        };
        shifts.map(|semitones| self.transposed(semitones))
    }

    /// If both are single notes, this one held for as long as the longer of them.
    #[must_use]
    pub fn held_as_long_as(self, other: &Audition) -> Self {
        match (&self.notes[..], &other.notes[..]) {
            ([own], [other]) if other.length_s > own.length_s => self.one_note(other.length_s as f32),
            _ => self,
        }
    }

    /// The median key.
    pub(crate) fn key(&self) -> u8 {
        let mut keys: Vec<u8> = self.notes.iter().map(|note| note.key).collect();
        keys.sort_unstable();
        keys.get(keys.len() / 2).copied().unwrap_or(MIDDLE_C)
    }

    pub(crate) fn tempo_bpm(&self) -> f64 {
        self.phrase.tempo().transport_at(0.0).tempo_bpm
    }

    /// When the keys are let go, if this is a single note or chord.
    pub(crate) fn key_up_s(&self) -> Option<f32> {
        let (first, last) = (self.notes.first()?, self.notes.last()?);
        (first.start_s == last.start_s).then_some((last.start_s + last.length_s) as f32)
    }

    /// The phrase, and the sound's own release and echoes within reason.
    pub fn render(&self, patch: &Patch) -> Result<Audio, Error> {
        self.render_with_tail(patch, LONGEST_TAIL_S.max(patch[EnvRelease] + 0.5))
    }

    pub(crate) fn render_with_tail(&self, patch: &Patch, max_tail_s: f32) -> Result<Audio, Error> {
        let length = Length::RingOut { max_tail_s: max_tail_s.into() };
        render(patch, &self.phrase, RenderOptions { length, rate_hz: self.rate_hz, ..RenderOptions::default() })
    }
}

/// "C4 held for 1.2 s", or "7 notes over 4 s".
impl fmt::Display for Audition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.notes[..] {
            [note] => write!(f, "{} held for {}", note_name(note.key), time(note.length_s as f32)),
            _ => write!(f, "{} notes over {}", self.notes.len(), time(self.phrase.length_s() as f32)),
        }
    }
}

/// The semitones from the key to the lowest of the two main oscillators that can be heard.
pub(crate) fn lowest_oscillator(patch: &Patch) -> Option<f32> {
    let heard = [(Osc1Level, Osc1CoarseTune), (Osc2Level, Osc2CoarseTune)]
        .into_iter()
        .filter(|&(level, _)| patch[level] >= 0.1);
    heard.map(|(_, tune)| patch[tune]).reduce(f32::min)
}

/// The semitones from the key to the sub oscillator, if it can be heard.
pub(crate) fn sub_oscillator(patch: &Patch) -> Option<f32> {
    (patch.is_on(SubOscOn) && patch[SubOscLevel] >= 0.1).then_some(patch[SubOscCoarse] - 12.0)
}

fn suitable_key(patch: &Patch, name: &str) -> u8 {
    let name = name.to_lowercase();
    let is_called = |names: &[&str]| name.split(|c: char| !c.is_alphanumeric()).any(|word| names.contains(&word));
    let is_plain = |waveform: Param, level: Param| patch.choice(waveform) <= 1 || patch[level] == 0.0;
    let is_dull = patch.choice(FilterMode) == 0 && patch[FilterCutoff] <= 1_500.0
        || is_plain(Osc1Waveform, Osc1Level) && is_plain(Osc2Waveform, Osc2Level);
    let is_dry = [ReverbWetMix, DelayDryWet].into_iter().all(|mix| patch.inert(mix).is_some());
    let is_deep = patch.choice(FilterMode) == 0 && patch[FilterCutoff] <= 800.0 && patch[FilterEnvAmount] <= 55.0;
    let is_built_as_bass = patch.choice(VoiceMode) != 0 && (is_deep || is_dull && is_dry);
    let Some(main) = lowest_oscillator(patch).or(sub_oscillator(patch)) else { return MIDDLE_C };
    if is_called(&OTHER_NAMES) || !(is_called(&BASS_NAMES) || is_built_as_bass) {
        return MIDDLE_C;
    }
    // The lowest C that keeps the oscillators from about C2 up, and the sub within hearing.
    let lowest = main.min(sub_oscillator(patch).map_or(main, |sub| sub + 12.0));
    (BASS_C..MIDDLE_C).step_by(12).find(|&key| f32::from(key) + lowest >= f32::from(BASS_C - 5)).unwrap_or(MIDDLE_C)
}

/// The time for three turns of the slowest LFO or gate that can be heard, within reason.
fn three_turns_s(patch: &Patch, tempo_bpm: f64) -> f32 {
    let clocks = [
        (Lfo1Rate, patch[Lfo1Depth] >= 1.0, patch.lfo_rate_hz(0, tempo_bpm)),
        (Lfo2Rate, patch[Lfo2Depth] >= 1.0, patch.lfo_rate_hz(1, tempo_bpm)),
        (TranceGateRate, true, 3.0 * patch.gate_rate_hz(tempo_bpm)),
    ];
    let heard = clocks.into_iter().filter(|&(rate, is_deep, _)| is_deep && patch.inert(rate).is_none());
    heard.map(|(_, _, hz)| 3.0 / hz).fold(0.0, f32::max).min(LONGEST_MODULATED_HOLD_S)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_note_suits_the_sound() {
        let saw = Patch::default().with(Osc1Waveform, 2.0);
        let bass = saw.clone().with(VoiceMode, 1.0).with(FilterCutoff, 500.0);
        for (patch, name, expected) in [
            (saw.clone(), "", "C4 held for 1.2 s"),
            (saw.clone(), "Big Bass 2", "C2 held for 1.2 s"),
            (saw.clone(), "Bassoon", "C4 held for 1.2 s"),
            (bass.clone(), "", "C2 held for 1.2 s"),
            (bass.clone(), "Soft Lead", "C4 held for 1.2 s"),
            (bass.with(Osc2CoarseTune, -12.0), "", "C3 held for 1.2 s"),
            (saw.clone().with(EnvAttack, 3.0), "", "C4 held for 4.2 s"),
            (saw.with(Lfo1Enabled, 1.0), "", "C4 held for 2.1 s"),
        ] {
            assert_eq!(Audition::suiting(&patch, name, 120.0).to_string(), expected, "{name} {patch:?}");
        }
    }
}
