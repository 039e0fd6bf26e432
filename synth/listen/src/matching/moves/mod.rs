//! Jumps that no knob can make by degrees: another waveform, another tuning, an effect switched on or off.

mod effects;
mod modulation;
mod voice;

use fastrand::Rng;
use moondust_engine::SearchStage::{Core, Detail};
use moondust_engine::groups::{OSCILLATORS, OscillatorParams};
use moondust_engine::{Kind, Param, Param::*, Part, Patch, Search, SearchStage, Section};

use super::Recording;
use super::evaluator::{PlayedPatch, with_section};
use super::extras::extras;
use super::knobs::{SearchKnob, is_dormant, table_knobs};
use super::signs::Signs;
pub(super) use voice::with_key_held;

/// What moves draw on.
pub(super) struct Mutator<'a> {
    pub recording: &'a Recording,
    pub signs: &'a Signs,
    pub key: u8,
    /// Patches from which to borrow a section.
    pub donors: Vec<&'a Patch>,
    pub rng: Rng,
}

type Mutation = fn(&mut Mutator, &mut PlayedPatch);

/// Each with the stage at which it opens, and how often it is tried. One that needs a sign in the recording changes
/// nothing without it, and then costs no render.
const MOVES: &[(SearchStage, usize, Mutation)] = &[
    (Core, 5, voice::waveform),
    (Core, 4, voice::pulse),
    (Core, 7, voice::fitted_wave),
    (Core, 7, voice::tuning),
    (Core, 4, voice::detune),
    (Core, 4, voice::start_phase),
    (Core, 3, voice::unison),
    (Core, 6, voice::sidebands),
    (Core, 3, voice::noise),
    (Core, 2, voice::filter),
    (Core, 5, voice::filter_model),
    (Core, 4, voice::filter_envelope),
    (Core, 2, |mutator, sound| mutator.roll(sound, Section::AmpEnvelope)),
    (Core, 3, voice::hold),
    (Core, 2, voice::key_held),
    (Core, 1, voice::pitch_envelope),
    (Core, 2, modulation::lfo),
    (Core, 8, modulation::voice_lfo),
    (Core, 2, modulation::timbre_sweep),
    (Core, 4, switch_off),
    (Core, 4, effects::reverb),
    (Core, 2, effects::delay),
    (Core, 3, |mutator, sound| mutator.switch_on(sound, SoftClipperEnabled, &[SoftClipperMode])),
    (Core, 1, |mutator, sound| mutator.switch_on(sound, TransientEnabled, &[TransientType, TransientPostEffect])),
    (Core, 2, borrow),
    (Detail, 3, voice::mod_filter),
    (Detail, 1, |mutator, sound| mutator.switch_on(sound, ChorusEnabled, &[ChorusMode])),
    (Detail, 2, |mutator, sound| mutator.switch_on(sound, PhaserEnabled, &[PhaserStages])),
    (Detail, 2, |mutator, sound| mutator.switch_on(sound, FlangerEnabled, &[])),
    (Detail, 2, |mutator, sound| mutator.switch_on(sound, CompressorEnabled, &[CompressorType])),
    (Detail, 1, |mutator, sound| mutator.switch_on(sound, LofiEnabled, &[])),
    (Detail, 1, effects::crusher),
    (Detail, 1, effects::grains),
    (Detail, 1, effects::gate),
    (Detail, 8, any_knob),
    (Detail, 6, any_choice),
];

impl Mutator<'_> {
    /// Up to `count` different sounds, each one move from `base`.
    pub fn around(
        &mut self,
        base: &PlayedPatch,
        stage: SearchStage,
        count: usize,
        is_locked: impl Fn(Param) -> bool,
    ) -> Vec<PlayedPatch> {
        let open = MOVES.iter().filter(|(opens, ..)| *opens <= stage);
        let mut queue: Vec<Mutation> = open.flat_map(|&(_, often, apply)| std::iter::repeat_n(apply, often)).collect();
        self.rng.shuffle(&mut queue);
        let mut sounds: Vec<PlayedPatch> = Vec::new();
        for apply in queue {
            let mut sound = base.clone();
            apply(self, &mut sound);
            let is_allowed = sound.patch.differences(&base.patch).all(|param| !is_locked(param));
            if is_allowed && sound != *base && !sounds.contains(&sound) && sounds.len() < count {
                sounds.push(sound);
            }
        }
        sounds
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())]
    }

    fn pick_any<T: Copy>(&mut self, options: &[T]) -> Option<T> {
        (!options.is_empty()).then(|| self.pick(options))
    }

    /// The earlier ones more often.
    fn pick_early<T: Copy>(&mut self, options: &[T]) -> Option<T> {
        options.get((self.rng.f32().powi(2) * options.len() as f32) as usize).copied()
    }

    fn between(&mut self, low: f32, high: f32) -> f32 {
        low + self.rng.f32() * (high - low)
    }

    /// Gives a switch or a menu any of its values.
    fn choose(&mut self, sound: &mut PlayedPatch, param: Param) {
        sound.patch.set(param, self.rng.usize(..=param.range().1 as usize) as f32);
    }

    fn roll(&mut self, sound: &mut PlayedPatch, section: Section) {
        table_knobs().filter(|knob| knob.section() == Some(section)).for_each(|knob| knob.roll(sound, &mut self.rng));
    }

    /// Starts a block afresh. Half of its knobs stay at their defaults, as they do in most presets.
    fn switch_on(&mut self, sound: &mut PlayedPatch, switch: Param, choices: &[Param]) {
        sound.patch = with_section(sound.patch.clone(), &Patch::default(), switch.section()).with(switch, 1.0);
        let knobs = table_knobs().filter(|knob| knob.section() == Some(switch.section()));
        for (place, knob) in knobs.enumerate() {
            if place == 0 || self.rng.bool() {
                knob.roll(sound, &mut self.rng);
            }
        }
        choices.iter().for_each(|&choice| self.choose(sound, choice));
    }

    /// Semitones above the key: one of the recording's partials, the stronger ones more often, or a plain interval.
    fn interval(&mut self) -> f32 {
        match self.pick_early(&self.recording.partials).filter(|_| self.rng.f32() > 0.25) {
            Some(partial) => partial.note - f32::from(self.key),
            None => self.pick(&[-12.0, 0.0, 0.0, 7.0, 12.0, 12.0, 19.0, 24.0]) + self.cents() / 100.0,
        }
    }

    /// Detunes the oscillators against each other. A lone one is doubled first.
    pub fn set_beat(&self, patch: &mut Patch, cents: f32) {
        let [first, second] = &OSCILLATORS;
        if patch.inert(second.waveform).is_some() {
            let settings = |it: &OscillatorParams| [it.waveform, it.coarse, it.sync, it.pulse_width];
            settings(second).into_iter().zip(settings(first)).for_each(|(to, from)| patch.set(to, patch[from]));
            patch.set(Osc2Ratio, 1.0);
            patch.set(second.level, 0.7 * patch[first.level]);
        }
        let share = patch[second.level] / (patch[first.level] + patch[second.level]).max(0.01);
        patch.set(first.detune, self.cents() - share * cents);
        patch.set(second.detune, self.cents() + (1.0 - share) * cents);
    }

    /// How far the recording's pitch is above the key.
    pub fn semitones(&self) -> f32 {
        self.recording.heard_note.map_or(0.0, |note| note - f32::from(self.key))
    }

    /// How far the recording is from the nearest key.
    pub fn cents(&self) -> f32 {
        self.recording.heard_note.map_or(0.0, |note| 100.0 * (note - note.round()))
    }
}

fn switch_off(mutator: &mut Mutator, sound: &mut PlayedPatch) {
    let on: Vec<Param> =
        extras(&sound.patch).chain([NoiseLevel, PitchEnvAmount]).filter(|&it| sound.patch[it] != 0.0).collect();
    if !on.is_empty() {
        let extra = mutator.pick(&on);
        sound.patch.set(extra, extra.default_value());
    }
}

fn borrow(mutator: &mut Mutator, sound: &mut PlayedPatch) {
    use Section::*;
    let section = mutator.pick(&[
        Filter,
        FilterEnvelope,
        AmpEnvelope,
        Lfo1,
        Lfo2,
        Chorus,
        Delay,
        Reverb,
        Hall,
        Phaser,
        Flanger,
        Compressor,
    ]);
    if !mutator.donors.is_empty() {
        let donor = mutator.donors[mutator.rng.usize(..mutator.donors.len())];
        sound.patch = with_section(sound.patch.clone(), donor, section);
    }
}

fn any_knob(mutator: &mut Mutator, sound: &mut PlayedPatch) {
    let is_live = |knob: &SearchKnob| {
        knob.param.is_some_and(|it| sound.patch.inert(it).is_none() && !is_dormant(&sound.patch, it))
    };
    let live: Vec<SearchKnob> = table_knobs().filter(is_live).filter(|knob| !knob.is_equalizer()).collect();
    mutator.pick(&live).roll(sound, &mut mutator.rng);
}

fn any_choice(mutator: &mut Mutator, sound: &mut PlayedPatch) {
    // These make no difference to one note, or none that is worth its cost.
    const LEFT_ALONE: &[Param] = &[
        FilterKeyTrack,
        ModFilter1KeyTrack,
        ModFilter2KeyTrack,
        FilterOversample,
        OscillatorQuality,
        SoftClipperOversample,
        Lfo1Retrigger,
        Lfo2Retrigger,
        VoiceLfo1Retrigger,
        VoiceLfo2Retrigger,
        VoiceLfo1Sync,
        VoiceLfo2Sync,
        FinalEqEnabled,
        CompressorAutoRelease,
    ];
    let is_open = |&param: &Param| {
        !matches!(param.kind(), Kind::Number { .. })
            && !matches!(param.part(), Part::Playing | Part::Output)
            && param.section() != Section::Routes
            && !LEFT_ALONE.contains(&param)
            && param.search() != Search::Block
            && sound.patch.inert(param).is_none()
    };
    let param = mutator.pick(&Param::ALL.into_iter().filter(is_open).collect::<Vec<_>>());
    let count = param.range().1 as usize + 1;
    sound.patch.set(param, ((sound.patch[param] as usize + mutator.rng.usize(1..count)) % count) as f32);
}
