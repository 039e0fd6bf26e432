//! Jumps that no knob can make by degrees: another waveform, another tuning, an effect switched on or off.

use fastrand::Rng;
use moondust_engine::{Kind, Param, Param::*, Part, Patch, SearchStage, Section};

use super::Recording;
use super::evaluator::{PlayedPatch, with_section};
use super::extras::extras;
use super::knobs::{HOLD, SearchKnob, is_dormant, table_knobs};

/// What moves draw on.
pub(super) struct Mutator<'a> {
    pub recording: &'a Recording,
    pub key: u8,
    /// Patches from which to borrow a section.
    pub donors: Vec<&'a Patch>,
    pub rng: Rng,
}

type Mutation = fn(&mut Mutator, &mut PlayedPatch);

/// Each with the stage at which it opens, and how often it is tried.
const MOVES: &[(SearchStage, usize, Mutation)] = &[
    (SearchStage::Core, 7, waveform),
    (SearchStage::Core, 9, tuning),
    (SearchStage::Core, 4, detune),
    (SearchStage::Core, 3, noise),
    (SearchStage::Core, 4, filter),
    (SearchStage::Core, 3, |mutator, sound| mutator.roll(sound, Section::FilterEnvelope)),
    (SearchStage::Core, 2, |mutator, sound| mutator.roll(sound, Section::AmpEnvelope)),
    (SearchStage::Core, 3, hold),
    (SearchStage::Core, 4, switch_off),
    (SearchStage::Core, 3, reverb),
    (SearchStage::Core, 4, delay),
    (SearchStage::Core, 4, lfo),
    (SearchStage::Core, 2, |mutator, sound| mutator.switch_on(sound, SoftClipperEnabled, &[SoftClipperMode])),
    (SearchStage::Core, 1, pitch_envelope),
    (SearchStage::Core, 2, |mutator, sound| {
        mutator.switch_on(sound, TransientEnabled, &[TransientType, TransientPostEffect])
    }),
    (SearchStage::Core, 3, borrow),
    (SearchStage::Detail, 3, mod_filter),
    (SearchStage::Detail, 3, |mutator, sound| mutator.switch_on(sound, PhaserEnabled, &[PhaserStages])),
    (SearchStage::Detail, 3, |mutator, sound| mutator.switch_on(sound, FlangerEnabled, &[])),
    (SearchStage::Detail, 3, |mutator, sound| mutator.switch_on(sound, CompressorEnabled, &[CompressorType])),
    (SearchStage::Detail, 1, |mutator, sound| mutator.switch_on(sound, LofiEnabled, &[])),
    (SearchStage::Detail, 1, crusher),
    (SearchStage::Detail, 1, grains),
    (SearchStage::Detail, 1, gate),
    (SearchStage::Detail, 8, any_knob),
    (SearchStage::Detail, 6, any_choice),
];

const OSCILLATORS: [[Param; 4]; 2] =
    [[Osc1Waveform, Osc1Level, Osc1CoarseTune, Osc1Detune], [Osc2Waveform, Osc2Level, Osc2CoarseTune, Osc2Detune]];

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
        let partials = &self.recording.partials;
        if partials.is_empty() || self.rng.f32() < 0.25 {
            return self.pick(&[-12.0, 0.0, 0.0, 7.0, 12.0, 12.0, 19.0, 24.0]) + self.cents() / 100.0;
        }
        partials[(self.rng.f32().powi(2) * partials.len() as f32) as usize].note - f32::from(self.key)
    }

    /// How far the recording is from the nearest key.
    pub fn cents(&self) -> f32 {
        self.recording.heard_note.map_or(0.0, |note| 100.0 * (note - note.round()))
    }
}

fn waveform(mutator: &mut Mutator, sound: &mut PlayedPatch) {
    let shape = mutator.rng.usize(..4) as f32;
    let which: &[Param] =
        mutator.pick(&[&[Osc1Waveform][..], &[Osc2Waveform], &[SubOscWaveform], &[Osc1Waveform, Osc2Waveform]]);
    which.iter().for_each(|&param| sound.patch.set(param, shape));
}

fn tuning(mutator: &mut Mutator, sound: &mut PlayedPatch) {
    let semitones = mutator.interval();
    let [shape, level] = match OSCILLATORS.get(mutator.rng.usize(..3)) {
        Some(&[shape, level, coarse, detune]) => {
            sound.patch.set(coarse, semitones.round());
            sound.patch.set(detune, 100.0 * (semitones - semitones.round()));
            [shape, level]
        }
        None => {
            sound.patch.set(SubOscOn, 1.0);
            sound.patch.set(SubOscCoarse, semitones.round() + 12.0);
            [SubOscWaveform, SubOscLevel]
        }
    };
    if mutator.rng.bool() || sound.patch[level] < 0.05 {
        mutator.choose(sound, shape);
        sound.patch.set(level, mutator.between(0.1, 0.8));
    }
}

fn detune(mutator: &mut Mutator, sound: &mut PlayedPatch) {
    let spread = mutator.between(-1.0, 1.0);
    let (spread, share) = (40.0 * spread * spread.abs(), mutator.pick(&[0.0, 0.5, 0.5, 1.0]));
    sound.patch.set(Osc1Detune, mutator.cents() - share * spread);
    sound.patch.set(Osc2Detune, mutator.cents() + (1.0 - share) * spread);
}

fn noise(mutator: &mut Mutator, sound: &mut PlayedPatch) {
    mutator.roll(sound, Section::Noise);
    mutator.choose(sound, NoiseType);
    for shelf in [LowShelfAmount, HighShelfAmount] {
        sound.patch.set(shelf, mutator.pick(&[0.0, 0.0, 0.0, -0.5, 0.01, 0.15]));
    }
}

fn filter(mutator: &mut Mutator, sound: &mut PlayedPatch) {
    if mutator.rng.f32() < 0.3 {
        return sound.patch.set(WarmSaturationMaster, 1.0 - sound.patch[WarmSaturationMaster]);
    }
    mutator.roll(sound, Section::Filter);
    sound.patch.set(FilterMode, mutator.pick(&[0.0, 0.0, 0.0, 1.0, 2.0]));
}

fn mod_filter(mutator: &mut Mutator, sound: &mut PlayedPatch) {
    let [show, link, mode] = match sound.patch.is_on(ModFilter1Show) && mutator.rng.bool() {
        false => [ModFilter1Show, ModFilter1LinkToMaster, ModFilter1Mode],
        true => [ModFilter2Show, ModFilter2LinkToMaster, ModFilter2Mode],
    };
    mutator.switch_on(sound, show, &[]);
    sound.patch.set(link, 0.0);
    sound.patch.set(mode, mutator.pick(&[0.0, 0.0, 2.0]));
}

fn hold(mutator: &mut Mutator, sound: &mut PlayedPatch) {
    sound.hold_s = mutator.between(0.1, 1.1) * mutator.recording.seconds();
    HOLD.turn(sound, 0.0);
    if mutator.rng.bool() {
        sound.patch.set(EnvRelease, mutator.between(0.15, 1.3).powi(3));
    }
}

fn pitch_envelope(mutator: &mut Mutator, sound: &mut PlayedPatch) {
    mutator.roll(sound, Section::PitchEnvelope);
    sound.patch.set(PitchEnvPitch, mutator.pick(&[0.0, 3.0, 12.0, 24.0, 24.0]));
}

fn lfo(mutator: &mut Mutator, sound: &mut PlayedPatch) {
    let [enabled, target, shape, depth, rate, sync] = match sound.patch.is_on(Lfo1Enabled) && mutator.rng.bool() {
        false => [Lfo1Enabled, Lfo1Target, Lfo1Waveform, Lfo1Depth, Lfo1Rate, Lfo1Sync],
        true => [Lfo2Enabled, Lfo2Target, Lfo2Waveform, Lfo2Depth, Lfo2Rate, Lfo2Sync],
    };
    mutator.switch_on(sound, enabled, &[]);
    sound.patch.set(shape, mutator.pick(&[0.0, 0.0, 0.0, 1.0, 2.0, 3.0, 4.0]));
    sound.patch.set(target, mutator.pick(&[0.0, 1.0, 1.0, 1.0, 2.0, 2.0]));
    if sound.patch.choice(target) == 0 {
        sound.patch.set(depth, sound.patch[depth] / 20.0);
    }
    let heard_hz = mutator.recording.measures.modulation.and_then(|modulation| modulation.rate_hz);
    match heard_hz.filter(|_| mutator.rng.bool()) {
        Some(hz) => sound.patch.set(rate, sound.patch.parse(rate, &format!("{hz} Hz")).map_or(6.0, |it| it.value)),
        None if mutator.rng.bool() => {
            sound.patch.set(sync, 1.0);
            sound.patch.set(rate, mutator.between(1.0, 9.5));
        }
        None => {}
    }
}

fn reverb(mutator: &mut Mutator, sound: &mut PlayedPatch) {
    mutator.switch_on(sound, ReverbEnabled, &[ReverbType, ReverbFilterShow]);
}

fn delay(mutator: &mut Mutator, sound: &mut PlayedPatch) {
    if !sound.patch.is_on(DelayEnabled) || mutator.rng.f32() < 0.3 {
        mutator.switch_on(sound, DelayEnabled, &[DelayPingPong, DelayFilterShow]);
    }
    sound.patch.set(DelaySync, mutator.pick(&[1.0, 1.0, 1.0, 0.0]));
    sound.patch.set(DelayRate, mutator.between(3.0, 8.0));
}

fn crusher(mutator: &mut Mutator, sound: &mut PlayedPatch) {
    mutator.switch_on(sound, BitCrusherEnabled, &[BitCrusherPostEffect]);
    sound.patch.set(BitCrusherRate, mutator.between(-0.5, 1.0));
}

fn grains(mutator: &mut Mutator, sound: &mut PlayedPatch) {
    mutator.switch_on(sound, GrainDelayEnabled, &[GrainDelayPingPong]);
    sound.patch.set(GrainDelayPitch, mutator.pick(&[0.0, 12.0, 12.0, -12.0, 7.0]));
    sound.patch.set(GrainDelayDensity, mutator.pick(&[1.0, 2.0, 4.0]));
}

fn gate(mutator: &mut Mutator, sound: &mut PlayedPatch) {
    mutator.switch_on(sound, TranceGateEnabled, &[TranceGateSteps, TranceGatePostEffect]);
    sound.patch.set(TranceGateRate, mutator.between(1.0, 6.0));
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
    let section =
        mutator.pick(&[Filter, FilterEnvelope, AmpEnvelope, Lfo1, Lfo2, Delay, Reverb, Phaser, Flanger, Compressor]);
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
    const LEFT_ALONE: [Param; 10] = [
        FilterKeyTrack,
        ModFilter1KeyTrack,
        ModFilter2KeyTrack,
        FilterOversample,
        OscillatorQuality,
        SoftClipperOversample,
        Lfo1Retrigger,
        Lfo2Retrigger,
        FinalEqEnabled,
        CompressorAutoRelease,
    ];
    let is_open = |&param: &Param| {
        !matches!(param.kind(), Kind::Number { .. })
            && !matches!(param.part(), Part::Playing | Part::Output)
            && param.section() != Section::Routes
            && !LEFT_ALONE.contains(&param)
            && param.search() != moondust_engine::Search::Block
            && sound.patch.inert(param).is_none()
    };
    let param = mutator.pick(&Param::ALL.into_iter().filter(is_open).collect::<Vec<_>>());
    let count = param.range().1 as usize + 1;
    sound.patch.set(param, ((sound.patch[param] as usize + mutator.rng.usize(1..count)) % count) as f32);
}
