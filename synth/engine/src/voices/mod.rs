//! From events to the sum of the voices.

mod bank;
mod channels;
mod edges;
pub mod envelope;
mod expression;
pub mod filter;
mod glide;
pub mod held_keys;
mod keys;
mod lanes;
pub mod models;
mod noise;
pub mod note;
mod oscillator;
mod resampler;
mod routed;
pub mod settings;
mod solo;
mod stack;
mod voice;

use self::bank::{Bank, Inputs};
use self::channels::Channels;
use self::glide::Pace;
use self::held_keys::{HeldKeys, KeyPress};
use self::keys::PendingStart;
use self::lanes::MOST_VOICES;
use self::models::Comb;
use self::note::{Hold, SoundingNote};
use self::routed::{RoutedVoice, SettingsByVoice};
use self::settings::Constants;
use self::stack::{OscillatorStack, StackScratch};
use self::voice::{Context, Signals, Voice};
use crate::dsp::follower::Follower;
use crate::dsp::instruction_set::vectorized;
use crate::dsp::prelude::*;
use crate::dsp::random::Random;
use crate::dsp::ring::touch_pages;
use crate::dsp::set_bits;
use crate::params::section::SectionSet;
use crate::routing::{Router, VoiceControls};
use crate::shared_lfos::SharedLfos;
use crate::{Event, InstructionSet, Tuning};

/// All that the voices keep on the heap. It outlives a reset, so that a reset allocates nothing.
pub struct VoiceMemory {
    /// These two have room for every voice, and are filled as voices first need them.
    routed: Vec<RoutedVoice>,
    stacks: Vec<OscillatorStack>,
    comb: Box<[f32]>,
}

impl VoiceMemory {
    pub fn new(rate_hz: f32) -> VoiceMemory {
        VoiceMemory {
            routed: Vec::with_capacity(MOST_VOICES),
            stacks: Vec::with_capacity(MOST_VOICES),
            comb: Comb::ring(rate_hz),
        }
    }

    pub fn touch_pages(&mut self) {
        self.routed.resize_with(MOST_VOICES, Default::default);
        self.stacks.resize_with(MOST_VOICES, Default::default);
        touch_pages(&mut self.comb);
    }
}

/// Notes began on this frame.
#[derive(Clone, Copy)]
pub struct Started {
    /// The key that strikes the drum, unless the note was tied.
    pub struck_key: Option<u8>,
}

pub struct Voices {
    pub tuning: Tuning,
    pub channels: Channels,
    constants: Constants,
    settings: SettingsByVoice,
    voices: [Voice; MOST_VOICES],
    signals: [Signals; MOST_VOICES],
    stacks: Vec<OscillatorStack>,
    workspace: StackScratch,
    bank: Bank,
    /// A bit for each voice that sounds, and for each whose stack is running.
    sounding: u32,
    stacked: u32,
    /// A bit for each voice that began a note on this frame, and for each of those that was silent before.
    restarted: u32,
    fresh: u32,
    held: HeldKeys,
    /// The voice that Mono and Legato play.
    solo_voice: usize,
    pending: Option<PendingStart>,
    started: Option<Started>,
    /// Where the last voice to fall silent was, for the next to glide from.
    last_hz: Option<f64>,
    last_routed_pace: Option<Pace>,
    notes_started: u64,
    /// Each user has its own, so that adding a route or unison leaves a sound's noise and drift as they were.
    random: Random,
    route_random: Random,
    stack_random: Random,
    /// The last frame of the sum.
    previous: [f32; 2],
}

impl Voices {
    pub fn new(rate_hz: f32, memory: VoiceMemory) -> Voices {
        Voices {
            tuning: Tuning::default(),
            channels: Channels::default(),
            constants: Constants::new(rate_hz),
            settings: SettingsByVoice { routed: memory.routed, ..SettingsByVoice::default() },
            voices: [Voice::default(); MOST_VOICES],
            signals: [Signals::SILENT; MOST_VOICES],
            stacks: memory.stacks,
            workspace: StackScratch::new(),
            bank: Bank::new(Comb::new(memory.comb, rate_hz)),
            sounding: 0,
            stacked: 0,
            restarted: 0,
            fresh: 0,
            held: HeldKeys::default(),
            solo_voice: 0,
            pending: None,
            started: None,
            last_hz: None,
            last_routed_pace: None,
            notes_started: 0,
            random: Random::new(1),
            route_random: Random::new(3),
            stack_random: Random::new(4),
            previous: [0.0; 2],
        }
    }

    pub fn set_seed(&mut self, seed: u32) {
        [self.random, self.route_random, self.stack_random] = [1, 3, 4].map(|user| Random::of_user(user, seed));
    }

    pub fn skip_oversampling(&mut self) {
        self.bank.models.is_draft = true;
    }

    /// Leaves the voices unusable, to be replaced by new ones.
    pub fn take_memory(&mut self) -> VoiceMemory {
        use std::mem::take;
        VoiceMemory {
            routed: take(&mut self.settings.routed),
            stacks: take(&mut self.stacks),
            comb: take(&mut self.bank.models.comb.ring),
        }
    }

    pub fn configure(&mut self, controls: &Controls, router: &Router, jump: bool, position: usize) {
        self.bank.configure(controls, jump);
        self.constants.configure(controls, jump);
        self.constants.has_model = self.bank.models.is_heard();
        if router.has_changed {
            self.constants.has_swell = !router.takes_pressure;
        } else if !jump && !controls.changed(settings::SECTIONS) {
            return;
        }
        let shared = &mut self.settings.shared;
        let before = (shared.amp, shared.filter);
        shared.configure(
            VoiceControls::unrouted(controls),
            if jump { SectionSet::ALL } else { controls.changes() },
            jump,
        );
        set_bits(self.sounding & !self.settings.own).for_each(|index| self.voices[index].retime(before, shared, true));
        if self.sounding == 0 {
            self.bank.choose_width(shared.is_panned());
        } else if shared.is_panned() {
            self.bank.widen();
        }
        self.configure_channels(&controls.patch, position);
    }

    pub fn set_always_mpe(&mut self, always_mpe: bool, patch: &Patch, position: usize) {
        self.channels.always_mpe = always_mpe;
        self.configure_channels(patch, position);
    }

    fn configure_channels(&mut self, patch: &Patch, position: usize) {
        self.channels.configure(patch);
        self.refresh_all();
        self.release_unpedalled(position);
    }

    pub fn refresh_all(&mut self) {
        set_bits(self.sounding).for_each(|index| self.refresh(index));
    }

    fn refresh(&mut self, index: usize) {
        let (voice, channels) = (&mut self.voices[index], &self.channels);
        let (own_gain, common_gain) = (channels.gain(voice.note.channel), channels.common_gain().unwrap_or(1.0));
        let gain = if own_gain < common_gain { own_gain / common_gain } else { 1.0 };
        voice.refresh(&self.constants, self.settings.of(index), channels.bend_semitones(&voice.note), gain);
    }

    /// The event has been checked to be in range. `id` is the host's name for its note.
    pub fn handle(&mut self, event: Event, id: Option<i32>, patch: &Patch, position: usize) {
        let named = |channel: u8, key: u8| KeyPress { channel, key, velocity: 0.0, id };
        let mut shape_note = |channel: u8, key: u8, change: &dyn Fn(&mut SoundingNote)| {
            // Hosts send a note's expression on the very frame that it starts.
            self.start_pending(patch, position);
            let notes = set_bits(self.sounding).map(|index| self.voices[index].note);
            let order = notes.filter(|note| note.is_meant_by(&named(channel, key))).map(|note| note.order).max();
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
            Event::NoteOn { channel, key, velocity } => {
                let common_gain = self.channels.common_gain();
                self.note_on(KeyPress { channel, key, velocity, id }, patch, position);
                if self.channels.common_gain() != common_gain {
                    self.refresh_all();
                }
            }
            Event::NoteOff { channel, key } => self.note_off(named(channel, key), patch, position),
            Event::Choke { channel, key } => {
                self.note_off(named(channel, key), patch, position);
                for voice in self.voices.iter_mut().filter(|voice| voice.note.is_meant_by(&named(channel, key))) {
                    (voice.is_ending, voice.note.hold) = (true, Hold::Released);
                }
            }
            Event::Bend { channel, amount } => self.bend(channel, amount),
            Event::Pressure { channel, amount } => self.press_harder(channel, amount),
            Event::Controller { channel, number, value } => self.controller(channel, number, value, patch, position),
            Event::ReleaseAll | Event::Panic => {
                self.lift_pedals();
                self.lift_channels(u32::MAX, patch, position);
                self.release_unpedalled(position);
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

    pub fn silence_all(&mut self) {
        set_bits(self.sounding).for_each(|index| self.silence(index));
        (self.started, self.previous) = (None, [0.0; 2]);
    }

    fn silence(&mut self, index: usize) {
        for bits in [&mut self.sounding, &mut self.stacked, &mut self.settings.own] {
            *bits &= !(1 << index);
        }
        self.signals[index] = Signals::SILENT;
        self.bank.clear_filters(index);
        (0..self.bank.sides()).for_each(|side| self.bank.set_gain(index, side, Follower::default()));
    }

    pub fn begin_cell(&mut self, controls: &Controls, router: &mut Router) {
        self.bank.begin_cell(controls);
        if !router.is_idle() || router.has_changed {
            self.route_all(controls, router);
        }
    }

    pub fn end_cell(&mut self) {
        if self.sounding == 0 {
            self.previous = [0.0; 2];
            return;
        }
        self.bank.end_cell();
        for index in set_bits(self.sounding) {
            if !self.voices[index].end_cell(&self.constants, self.settings.of(index)) {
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

    /// Starts the stacks of the voices that need one, from the phases of their plain oscillators.
    fn start_stacks(&mut self) {
        for index in set_bits(self.sounding & !self.stacked) {
            self.stacks.resize_with(self.stacks.len().max(index + 1), OscillatorStack::default);
            self.stacks[index].start(
                self.voices[index].phases(),
                &self.settings.of(index).stack,
                &mut self.stack_random,
            );
        }
        self.stacked = self.sounding;
    }

    /// The output starts as zeros.
    pub fn render(&mut self, set: InstructionSet, span: Span, lfos: &SharedLfos, output: &mut StereoFrames) {
        if self.constants.stack_share.is_zero() {
            self.stacked = 0;
        } else {
            self.start_stacks();
        }
        vectorized!(set, span, simd => {
            let mut has_combined_shared = false;
            for index in set_bits(self.sounding) {
                if self.settings.own >> index & 1 == 1 || !std::mem::replace(&mut has_combined_shared, true) {
                    self.settings.of_mut(index).combine_levels(simd, lfos, &self.constants.stack_share);
                }
                let context = Context { constants: &self.constants, settings: self.settings.of(index), lfos };
                let stack = self.stacks.get_mut(index).filter(|_| self.stacked != 0).zip(Some(&mut self.workspace));
                let voice = &mut self.voices[index];
                voice.render(simd, span, context, stack.map(|(stack, workspace)| (set, stack, workspace)), &mut self.signals[index]);
                for side in 0..self.bank.sides() {
                    self.bank.set_gain(index, side, voice.output_gain(side));
                }
            }
        });
        if self.settings.own != 0 || self.bank.has_own_values {
            let routed = set_bits(self.settings.own).map(|index| &self.settings.of(index).lanes);
            self.bank.choose_values(&self.settings.shared.lanes, routed);
        }
        if self.bank.needs_values() {
            self.bank.set_values(set_bits(self.sounding).map(|index| (index, &self.settings.of(index).lanes)));
        }
        if self.bank.models.is_heard() {
            let (voices, has_noise) = ((self.sounding, self.bank.sides()), self.bank.has_noise());
            self.bank.models.render(set, span, voices, (&mut self.signals, lfos), has_noise);
        }
        let inputs = Inputs { signals: &self.signals, lfos };
        if self.sounding == 1 && self.bank.suits_solo() {
            vectorized!(set, span, simd => self.bank.render_solo(simd, span, inputs, output));
        } else {
            vectorized!(set, simd => self.bank.render(simd, span, self.sounding, inputs, output));
        }
        vectorized!(set, span, simd => {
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
