//! nice-plug's note events as the engine's.
//!
//! The engine knows a note by its channel and key. CLAP may name it by id alone, or name many with wildcards.

use moondust_engine::Event;
use nice_plug::midi::{Channel, Key, MidiResult, NoteEvent, VoiceID};
use nice_plug::prelude::PluginApi;

const CHANNELS: usize = 16;
const KEYS: usize = 128;

#[derive(Clone, Copy)]
struct TrackedNote {
    id: VoiceID,
    held: bool,
}

/// The latest note on each channel and key.
pub(crate) struct NoteTranslator(Box<[Option<TrackedNote>]>);

impl Default for NoteTranslator {
    fn default() -> Self {
        Self(vec![None; CHANNELS * KEYS].into())
    }
}

impl NoteTranslator {
    /// The most events that one wildcard can stand for.
    pub const MOST_AT_ONCE: usize = CHANNELS * KEYS;

    pub fn clear(&mut self) {
        self.0.fill(None);
    }

    pub fn translate(&mut self, event: NoteEvent<()>, api: PluginApi, mut emit: impl FnMut(Event)) {
        let (Some(id), Some(channel), Some(key)) = (event.voice_id(), event.channel(), key_of(&event)) else {
            if let Some(MidiResult::Basic(bytes)) = event.as_midi() {
                Event::from_midi(&bytes).into_iter().for_each(emit);
            }
            return;
        };
        if let (Channel::Number(channel), Key::Number(key)) = (channel, key) {
            return self.address(event, channel, key, api).into_iter().for_each(emit);
        }
        if matches!(event, NoteEvent::NoteOn { .. }) {
            return;
        }
        let is_release = matches!(event, NoteEvent::NoteOff { .. });
        for slot in 0..self.0.len() {
            let (its_channel, its_key) = ((slot / KEYS) as u8, (slot % KEYS) as u8);
            let is_meant = self.0[slot].is_some_and(|note| {
                (id.is_wildcard() || id == note.id)
                    && channel.number().is_none_or(|channel| channel == its_channel)
                    && key.number().is_none_or(|key| key == its_key)
                    && (note.held || !is_release)
            });
            if is_meant && let Some(event) = self.address(event, its_channel, its_key, api) {
                emit(event);
            }
        }
    }

    /// What `event` means for one note.
    fn address(&mut self, event: NoteEvent<()>, channel: u8, key: u8, api: PluginApi) -> Option<Event> {
        let note = self.0.get_mut(usize::from(channel) * KEYS + usize::from(key))?;
        let slide =
            |amount: f32| Some(Event::NoteSlide { channel, key, amount: within(amount, 0.0, 1.0)? * 2.0 - 1.0 });
        Some(match event {
            NoteEvent::NoteOn { voice_id, velocity, .. } => {
                let velocity = within(velocity, 0.0, 1.0)?;
                *note = Some(TrackedNote { id: voice_id, held: true });
                Event::NoteOn { channel, key, velocity }
            }
            NoteEvent::NoteOff { .. } => {
                *note = note.map(|note| TrackedNote { held: false, ..note });
                Event::NoteOff { channel, key }
            }
            NoteEvent::Choke { .. } => {
                *note = None;
                Event::Choke { channel, key }
            }
            NoteEvent::PolyPressure { pressure, .. } => {
                Event::NotePressure { channel, key, amount: within(pressure, 0.0, 1.0)? }
            }
            NoteEvent::PolyVolume { gain, .. } => Event::NoteGain { channel, key, gain: within(gain, 0.0, 4.0)? },
            NoteEvent::PolyPan { pan, .. } => Event::NotePan { channel, key, pan: within(pan, -1.0, 1.0)? },
            NoteEvent::PolyTuning { tuning, .. } => {
                Event::NoteTuning { channel, key, semitones: within(tuning, -120.0, 120.0)? }
            }
            // nice-plug 0.4.2 swaps VST3's brightness and expression.
            NoteEvent::PolyBrightness { brightness, .. } if api != PluginApi::Vst3 => slide(brightness)?,
            NoteEvent::PolyExpression { expression, .. } if api == PluginApi::Vst3 => slide(expression)?,
            _ => return None,
        })
    }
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
