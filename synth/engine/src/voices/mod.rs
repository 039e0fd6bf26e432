//! From events to the sum of the voices.

mod bank;
mod edges;
mod envelope;
mod expression;
pub mod filter;
mod glide;
mod held_keys;
mod keys;
mod lanes;
mod noise;
mod note;
mod oscillator;
mod resampler;
pub mod settings;
mod solo;
mod voice;

use self::bank::{Bank, Inputs};
use self::expression::Expression;
use self::held_keys::{HeldKeys, Press};
use self::keys::PendingStart;
use self::lanes::MOST_VOICES;
use self::note::{Hold, Note};
use self::settings::Settings;
use self::voice::{Follower, Signals, Voice};
use crate::dsp::instruction_set::vectorized;
use crate::dsp::prelude::*;
use crate::dsp::random::Random;
use crate::dsp::set_bits;
use crate::modulation::SharedLfos;
use crate::{Event, InstructionSet, Tuning};

/// Notes began on this frame.
#[derive(Clone, Copy)]
pub struct Started {
    /// The key that strikes the drum, unless the note was tied.
    pub struck_key: Option<u8>,
}

pub struct Voices {
    pub tuning: Tuning,
    settings: Settings,
    voices: [Voice; MOST_VOICES],
    signals: [Signals; MOST_VOICES],
    bank: Bank,
    /// A bit for each voice.
    sounding: u32,
    held: HeldKeys,
    expression: Expression,
    /// The voice that Mono and Legato play.
    solo_voice: usize,
    pending: Option<PendingStart>,
    started: Option<Started>,
    /// Where the last voice to fall silent was, for the next to glide from.
    last_hz: Option<f64>,
    notes_started: u64,
    random: Random,
    /// The last frame of the sum.
    previous: [f32; 2],
}

impl Voices {
    pub fn new(rate_hz: f32) -> Voices {
        Voices {
            tuning: Tuning::default(),
            settings: Settings::new(rate_hz),
            voices: [Voice::default(); MOST_VOICES],
            signals: [Signals::SILENT; MOST_VOICES],
            bank: Bank::default(),
            sounding: 0,
            held: HeldKeys::default(),
            expression: Expression::default(),
            solo_voice: 0,
            pending: None,
            started: None,
            last_hz: None,
            notes_started: 0,
            random: Random::new(1),
            previous: [0.0; 2],
        }
    }

    pub fn configure(&mut self, controls: &Controls, jump: bool, position: usize) {
        self.bank.configure(controls, jump);
        if !jump && !controls.changed(settings::SECTIONS) {
            return;
        }
        let (amp_before, filter_before) = (self.settings.amp, self.settings.filter);
        self.settings.configure(controls, jump);
        for index in set_bits(self.sounding) {
            self.voices[index].amp.retime(&amp_before, &self.settings.amp);
            self.voices[index].filter.retime(&filter_before, &self.settings.filter);
        }
        if self.sounding == 0 {
            self.bank.choose_width(self.settings.is_panned());
        } else if self.settings.is_panned() {
            self.bank.widen();
        }
        self.configure_expression(&controls.patch, position);
    }

    pub fn always_mpe(&self) -> bool {
        self.expression.always_mpe
    }

    pub fn set_always_mpe(&mut self, always_mpe: bool, patch: &Patch, position: usize) {
        self.expression.always_mpe = always_mpe;
        self.configure_expression(patch, position);
    }

    fn configure_expression(&mut self, patch: &Patch, position: usize) {
        self.expression.configure(patch);
        set_bits(self.sounding).for_each(|index| self.refresh(index));
        self.release_unpedalled(position);
    }

    fn refresh(&mut self, index: usize) {
        let voice = &mut self.voices[index];
        voice.refresh(&self.settings, self.expression.bend_semitones(&voice.note));
    }

    /// The event has been checked to be in range.
    pub fn handle(&mut self, event: Event, patch: &Patch, position: usize) {
        let mut shape_note = |channel: u8, key: u8, change: &dyn Fn(&mut Note)| {
            // Hosts send a note's expression on the very frame that it starts.
            self.start_pending(patch, position);
            let latest =
                set_bits(self.sounding).map(|index| self.voices[index].note).filter(|note| note.is(channel, key));
            let order = latest.map(|note| note.order).max();
            self.change_notes(|_, note| Some(note.order) == order, change);
        };
        match event {
            Event::NoteTuning { channel, key, semitones } => {
                shape_note(channel, key, &|n| n.tuning_semitones = semitones)
            }
            Event::NotePressure { channel, key, amount } => shape_note(channel, key, &|note| note.pressure = amount),
            Event::NoteSlide { channel, key, amount } => shape_note(channel, key, &|note| note.slide = amount),
            Event::NoteGain { channel, key, gain } => shape_note(channel, key, &|note| note.gain = gain),
            Event::NotePan { channel, key, pan } => {
                shape_note(channel, key, &|note| note.pan = pan);
                self.bank.widen();
            }
            Event::NoteOn { channel, key, velocity } => self.note_on(Press { channel, key, velocity }, patch, position),
            Event::NoteOff { channel, key } => self.note_off(channel, key, patch, position),
            Event::Choke { channel, key } => {
                self.note_off(channel, key, patch, position);
                for voice in self.voices.iter_mut().filter(|voice| voice.note.is(channel, key)) {
                    (voice.is_ending, voice.note.hold) = (true, Hold::Released);
                }
            }
            Event::Bend { channel, amount } => self.bend(channel, amount),
            Event::Pressure { channel, amount } => self.press_harder(channel, amount),
            Event::Controller { channel, number, value } => self.controller(channel, number, value, position),
            Event::ReleaseAll | Event::Panic => {
                self.lift_pedals();
                self.release_channels(|_| true, position);
                if event == Event::Panic {
                    set_bits(self.sounding).for_each(|index| self.silence(index));
                    (self.started, self.previous) = (None, [0.0; 2]);
                }
            }
        }
    }

    /// Call when the events of a frame are all in.
    #[inline(always)]
    pub fn take_started(&mut self, patch: &Patch, position: usize) -> Option<Started> {
        if self.pending.is_some() {
            self.start_pending(patch, position);
        }
        self.started.take()
    }

    fn silence(&mut self, index: usize) {
        self.sounding &= !(1 << index);
        self.signals[index] = Signals::SILENT;
        self.bank.clear_filters(index);
        (0..self.bank.sides()).for_each(|side| self.bank.set_gain(index, side, Follower::default()));
    }

    pub fn begin_cell(&mut self, controls: &Controls) {
        self.bank.begin_cell(controls);
    }

    pub fn end_cell(&mut self) {
        if self.sounding == 0 {
            self.previous = [0.0; 2];
            return;
        }
        self.bank.end_cell();
        for index in set_bits(self.sounding) {
            if !self.voices[index].end_cell(&self.settings) {
                self.last_hz = Some(self.voices[index].glide.hz_at(0));
                self.silence(index);
            }
        }
    }

    pub fn count(&self) -> usize {
        self.sounding.count_ones() as usize
    }

    pub fn is_silent(&self) -> bool {
        self.sounding == 0 && self.pending.is_none()
    }

    pub fn held_keys(&self) -> u128 {
        self.held.all().iter().fold(0, |keys, press| keys | 1 << press.key)
    }

    /// The output starts as zeros.
    pub fn render(&mut self, set: InstructionSet, span: Span, modulation: &SharedLfos, output: &mut Stereo) {
        vectorized!(set, simd => {
            self.settings.combine_levels(simd, modulation);
            for index in set_bits(self.sounding) {
                let voice = &mut self.voices[index];
                voice.render(simd, span, (&self.settings, modulation), &mut self.signals[index]);
                for side in 0..self.bank.sides() {
                    self.bank.set_gain(index, side, voice.output_gain(side));
                }
            }
        });
        let inputs = Inputs { signals: &self.signals, modulation };
        if self.sounding == 1 && self.bank.suits_solo() {
            vectorized!(set, simd => self.bank.render_solo(simd, span, inputs, output));
        } else {
            vectorized!(set, simd => self.bank.render(simd, span, self.sounding, inputs, output));
        }
        vectorized!(set, simd => {
            for (side, previous) in output.iter_mut().zip(&mut self.previous) {
                soften(simd, span, side, previous);
            }
        });
    }
}

/// Takes 0.17 dB off the very top, as Space Dust's voices do.
#[inline(always)]
fn soften<S: Simd>(simd: S, span: Span, signal: &mut Frames, previous: &mut f32) {
    let delayed = signal.delayed(simd, span, previous);
    for at in Span::WHOLE.chunks::<S>() {
        signal.store(simd, at, signal.load(simd, at).toward(delayed.load(simd, at), 0.01));
    }
}
