//! nice-plug's note events as the engine's.
//!
//! A host may give each note an id, and then name it by that alone, or name many notes with wildcards. Notes with ids
//! are paired here, so that the end of one never cuts another on the same key. The engine pairs those without.

use moondust_engine::Event;
use nice_plug::midi::{Key, MidiResult, NoteEvent};
use nice_plug::prelude::PluginApi;

/// Every key of every channel. With more notes down than this, the oldest is ended.
const MOST_NOTES: usize = 16 * 128;
/// Released notes still take expression while they sound, which far fewer than this can.
const MOST_RELEASED: usize = 128;

#[derive(Clone, Copy)]
pub(crate) enum NoteInput {
    Event(NoteEvent<()>),
    /// The tuning that a VST3 note has just started with. Its tuning expressions add to this.
    Detuned {
        id: Option<i32>,
        channel: u8,
        key: u8,
        semitones: f32,
    },
}

impl NoteInput {
    /// Whether this is nice-plug's reading of a VST3 note expression, which arrives a second time in the glue's.
    pub fn is_read_by_the_glue(event: &NoteEvent<()>, api: PluginApi) -> bool {
        use NoteEvent::{PolyBrightness, PolyPan, PolyTuning, PolyVolume};
        api == PluginApi::Vst3
            && matches!(event, PolyVolume { .. } | PolyPan { .. } | PolyTuning { .. } | PolyBrightness { .. })
    }
}

#[derive(Clone, Copy)]
struct TrackedNote {
    channel: u8,
    key: u8,
    host_id: Option<i32>,
    /// Ours, as some hosts give many notes the same id. `None` if the host gave none.
    engine_id: Option<i32>,
    is_held: bool,
    detune_semitones: f32,
}

pub(crate) struct NoteTranslator {
    /// Oldest first. It never grows past the room that it is made with.
    notes: Vec<TrackedNote>,
    last_engine_id: i32,
}

impl Default for NoteTranslator {
    fn default() -> Self {
        Self { notes: Vec::with_capacity(MOST_NOTES), last_engine_id: 0 }
    }
}

impl NoteTranslator {
    /// The most events that one of the host's can stand for.
    pub const MOST_AT_ONCE: usize = MOST_NOTES + 1;

    pub fn clear(&mut self) {
        self.notes.clear();
    }

    /// `emit` gets each event with the id of its note, if that has one.
    pub fn translate(&mut self, input: NoteInput, api: PluginApi, mut emit: impl FnMut(Event, Option<i32>)) {
        match input {
            NoteInput::Event(event) => self.translate_event(event, api, emit),
            NoteInput::Detuned { id, channel, key, semitones } => {
                let note =
                    self.notes.iter_mut().rfind(|note| (note.host_id, note.channel, note.key) == (id, channel, key));
                if let (Some(note), Some(semitones)) = (note, within(semitones, -120.0, 120.0)) {
                    note.detune_semitones = semitones;
                    emit(Event::NoteTuning { channel, key, semitones }, note.engine_id);
                }
            }
        }
    }

    fn translate_event(&mut self, event: NoteEvent<()>, api: PluginApi, mut emit: impl FnMut(Event, Option<i32>)) {
        let (Some(id), Some(channel), Some(key)) = (event.voice_id(), event.channel(), key_of(&event)) else {
            if let Some(MidiResult::Basic(bytes)) = event.as_midi() {
                Event::from_midi(&bytes).into_iter().for_each(|event| emit(event, None));
            }
            return;
        };
        let (id, channel, key) = (id.id(), channel.number(), key.number());
        if let NoteEvent::NoteOn { velocity, .. } = event {
            if let (Some(channel), Some(key), Some(velocity)) = (channel, key, within(velocity, 0.0, 1.0)) {
                let engine_id = self.begin(channel, key, id, &mut emit);
                emit(Event::NoteOn { channel, key, velocity }, engine_id);
            }
            return;
        }
        let is_end = matches!(event, NoteEvent::NoteOff { .. });
        let is_meant = |note: &TrackedNote| {
            (id.is_none() || id == note.host_id || note.host_id.is_none() && key.is_some())
                && channel.is_none_or(|channel| channel == note.channel)
                && key.is_none_or(|key| key == note.key)
                && (note.is_held || !is_end)
        };
        // In CLAP a missing id is a wildcard, but only for notes that have one: the rest end one by one, as in MIDI.
        let ends_one = |note: &TrackedNote| {
            id.is_some() || api == PluginApi::Vst3 || note.host_id.is_none() && channel.and(key).is_some()
        };
        let mut has_matched = false;
        for note in self.notes.iter_mut().filter(|note| is_meant(note)) {
            has_matched = true;
            note.is_held &= !is_end && !matches!(event, NoteEvent::Choke { .. });
            addressed(event, note.channel, note.key, note.detune_semitones)
                .into_iter()
                .for_each(|event| emit(event, note.engine_id));
            if is_end && ends_one(note) {
                break;
            }
        }
        // Poly aftertouch and ends for notes that began as plain MIDI.
        if let (false, None, Some(channel), Some(key)) = (has_matched, id, channel, key) {
            addressed(event, channel, key, 0.0).into_iter().for_each(|event| emit(event, None));
        }
    }

    /// Starts to track a note, and gives its id in the engine.
    fn begin(
        &mut self,
        channel: u8,
        key: u8,
        host_id: Option<i32>,
        emit: &mut impl FnMut(Event, Option<i32>),
    ) -> Option<i32> {
        let is_replaced = |note: &TrackedNote| {
            !note.is_held
                && note.host_id == host_id
                && (host_id.is_some() || (note.channel, note.key) == (channel, key))
        };
        let released = self.notes.iter().filter(|note| !note.is_held).count();
        let is_crowded = released >= MOST_RELEASED || self.notes.len() == MOST_NOTES;
        let oldest_released = || self.notes.iter().position(|note| !note.is_held).filter(|_| is_crowded);
        if let Some(index) = self.notes.iter().position(is_replaced).or_else(oldest_released) {
            self.notes.remove(index);
        } else if self.notes.len() == MOST_NOTES {
            let oldest = self.notes.remove(0);
            emit(Event::NoteOff { channel: oldest.channel, key: oldest.key }, oldest.engine_id);
        }
        self.last_engine_id = self.last_engine_id.checked_add(1).unwrap_or(0);
        let engine_id = host_id.map(|_| self.last_engine_id);
        self.notes.push(TrackedNote { channel, key, host_id, engine_id, is_held: true, detune_semitones: 0.0 });
        engine_id
    }
}

/// What an event, other than a note's start, means for the note of this channel and key.
fn addressed(event: NoteEvent<()>, channel: u8, key: u8, detune_semitones: f32) -> Option<Event> {
    Some(match event {
        NoteEvent::NoteOff { .. } => Event::NoteOff { channel, key },
        NoteEvent::Choke { .. } => Event::Choke { channel, key },
        NoteEvent::PolyPressure { pressure, .. } => {
            Event::NotePressure { channel, key, amount: within(pressure, 0.0, 1.0)? }
        }
        NoteEvent::PolyVolume { gain, .. } => Event::NoteGain { channel, key, gain: within(gain, 0.0, 4.0)? },
        NoteEvent::PolyPan { pan, .. } => Event::NotePan { channel, key, pan: within(pan, -1.0, 1.0)? },
        NoteEvent::PolyTuning { tuning, .. } => {
            Event::NoteTuning { channel, key, semitones: within(tuning + detune_semitones, -120.0, 120.0)? }
        }
        NoteEvent::PolyBrightness { brightness, .. } => {
            Event::NoteSlide { channel, key, amount: within(brightness, 0.0, 1.0)? * 2.0 - 1.0 }
        }
        _ => return None,
    })
}

fn key_of(event: &NoteEvent<()>) -> Option<Key> {
    match *event {
        NoteEvent::NoteOn { key, .. }
        | NoteEvent::NoteOff { key, .. }
        | NoteEvent::Choke { key, .. }
        | NoteEvent::PolyPressure { key, .. }
        | NoteEvent::PolyVolume { key, .. }
        | NoteEvent::PolyPan { key, .. }
        | NoteEvent::PolyTuning { key, .. }
        | NoteEvent::PolyBrightness { key, .. }
        | NoteEvent::PolyExpression { key, .. } => Some(key),
        _ => None,
    }
}

fn within(value: f32, min: f32, max: f32) -> Option<f32> {
    (!value.is_nan()).then(|| value.clamp(min, max))
}
