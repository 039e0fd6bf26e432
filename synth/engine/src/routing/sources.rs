//! What drives a voice's routes.

use std::ops::Index;

use super::voice_lfo::VoiceLfo;
use super::{Router, VoiceControls};
use crate::dsp::follower::approach;
use crate::dsp::prelude::*;
use crate::dsp::random::Random;
use crate::groups::{MACROS, VOICE_LFOS};
use crate::menus::RouteSource;
use crate::params::route::PITCH_SPAN_SEMITONES;
use crate::voices::envelope::{Adsr, EnvelopeGenerator, Lags};
use crate::voices::note::{Hold, SoundingNote};

const MIDDLE_C_KEY: f32 = 60.0;

#[derive(Clone, Copy, Default)]
pub struct SourceValues([f32; RouteSource::ALL.len()]);

impl SourceValues {
    #[inline(always)]
    pub(super) fn follow(&mut self, source: RouteSource, wanted: f32, share: f32) {
        let value = &mut self.0[source.index()];
        *value = if share == 1.0 { wanted } else { approach(*value, wanted, share) };
    }
}

impl Index<RouteSource> for SourceValues {
    type Output = f32;

    #[inline(always)]
    fn index(&self, source: RouteSource) -> &f32 {
        &self.0[source.index()]
    }
}

/// One voice's sources, each as it will be at the end of the cell.
#[derive(Clone, Default)]
pub struct VoiceSources {
    pub values: SourceValues,
    random: f32,
    lfos: [VoiceLfo; 2],
    envelope: EnvelopeGenerator,
    adsr: Adsr,
    is_released: bool,
    /// Since the note started.
    age_frames: f64,
    is_waiting: bool,
}

impl VoiceSources {
    /// For a note that is not tied to the last.
    pub fn restart(&mut self, router: &Router, controls: &Controls, random: &mut Random) {
        (self.random, self.age_frames, self.is_waiting, self.is_released) = (random.bipolar(), 0.0, true, false);
        for (index, lfo) in self.lfos.iter_mut().enumerate() {
            let restarts = controls.patch.is_on(VOICE_LFOS[index].retrigger);
            *lfo = if restarts {
                VoiceLfo::new(0.0, random.bits())
            } else {
                VoiceLfo::new(router.free_turns[index], index as u32)
            };
        }
    }

    /// Reads what is played. `bend` runs from -1 to 1, and `envelopes` are the amp's and the filter's.
    pub fn read_playing(
        &mut self,
        router: &Router,
        (note, bend): (&SoundingNote, f32),
        envelopes: [f32; 2],
        jump: bool,
    ) {
        let share = if jump { 1.0 } else { router.controller_share };
        // At 100 % on the pitch, the key would double its own steps.
        let key = (f32::from(note.key) - MIDDLE_C_KEY) / PITCH_SPAN_SEMITONES;
        self.values.follow(RouteSource::Velocity, note.velocity, share);
        self.values.follow(RouteSource::Key, key, share);
        self.values.follow(RouteSource::Pressure, note.pressure, share);
        self.values.follow(RouteSource::Slide, note.slide, share);
        self.values.follow(RouteSource::Bend, bend, share);
        self.values.follow(RouteSource::Random, self.random, share);
        self.values.follow(RouteSource::AmpEnv, envelopes[0], 1.0);
        self.values.follow(RouteSource::FilterEnv, envelopes[1], 1.0);
        for source in
            [RouteSource::Wheel, RouteSource::Lfo1, RouteSource::Lfo2].into_iter().chain(MACROS.map(|it| it.1))
        {
            self.values.follow(source, router.sources[source], 1.0);
        }
    }

    /// Runs the mod envelope and the voice LFOs from `position` to the end of the cell.
    pub fn advance(
        &mut self,
        router: &Router,
        controls: VoiceControls,
        (note, lags): (&SoundingNote, &Lags),
        position: usize,
        jump: bool,
    ) {
        let (frames, share) = ((CELL - position) as f64, if jump { 1.0 } else { router.motion_share });
        self.age_frames += frames;
        if router.reads(RouteSource::ModEnv) {
            let level = self.advance_envelope(controls, note.hold == Hold::Released, lags, position);
            self.values.follow(RouteSource::ModEnv, level, share);
        }
        let rate_hz = f64::from(controls.shared.rate_hz);
        for (lfo, params) in self.lfos.iter_mut().zip(&VOICE_LFOS).filter(|(_, params)| router.reads(params.source)) {
            let fade_in_s = controls.goal(params.fade_in);
            let depth = if fade_in_s > 0.0 { ((self.age_frames / rate_hz) as f32 / fade_in_s).min(1.0) } else { 1.0 };
            // Squared, so that a vibrato holds back at first as a player's does.
            let value = lfo.advance(controls, params, frames / rate_hz, router.song_beats) * depth * depth;
            self.values.follow(params.source, value, share);
        }
    }

    fn advance_envelope(&mut self, controls: VoiceControls, is_released: bool, lags: &Lags, position: usize) -> f32 {
        let frames = |time: Param| f64::from(controls.goal(time)) * f64::from(controls.shared.rate_hz);
        let adsr = Adsr {
            attack_frames: frames(Param::ModEnvAttack),
            decay_frames: frames(Param::ModEnvDecay),
            sustain: f64::from(controls.get(Param::ModEnvSustain)),
            // A release starts again whenever its time changes, so one that is routed would never end.
            release_frames: if self.is_released { self.adsr.release_frames } else { frames(Param::ModEnvRelease) },
            curve: f64::from(controls.goal(Param::ModEnvCurve)),
            is_fast: true,
        };
        self.envelope.retime(&std::mem::replace(&mut self.adsr, adsr), &adsr);
        if self.is_waiting {
            self.envelope = EnvelopeGenerator::default();
            if !is_released && self.age_frames > frames(Param::ModEnvDelay) {
                self.is_waiting = false;
                self.envelope.start_fresh(position, &adsr);
            }
        }
        if is_released && !std::mem::replace(&mut self.is_released, true) {
            self.envelope.release(&adsr);
        }
        self.envelope.end_cell(&adsr, lags);
        self.envelope.level()
    }
}
