use moondust_presets::factory_names;
use moondust_test_rig::{Home, Wav};

use super::fingerprint::{Fingerprint, assert_pinned};

/// A saw over noise, so that every band is excited.
const SOURCE: &str = "osc1Waveform=Saw osc1Level=0.5 osc2Level=0 noiseLevel=0.2 filterCutoff=20000 filterResonance=0.19 \
    envRelease=0.02";

/// Each filter and effect by itself.
const RESPONSES: &[&str] = &[
    "filterCutoff=800",
    "filterCutoff=800 filterMode=BandPass filterResonance=0.6",
    "filterCutoff=800 filterMode=HighPass filterResonance=0.6 filterOversample=off",
    "filterCutoff=1500 filterResonance=0.7 warmSaturationMaster=on filterKeyTrack=on",
    "filterCutoff=3000 filterResonance=0.95 osc1Level=0 noiseLevel=0.01",
    "filterCutoff=300 filterEnvAmount=60 filterEnvDecay=0.3",
    "modFilter1Show=on modFilter1LinkToMaster=off modFilter1Cutoff=900 modFilter1Resonance=0.5 lfo1Enabled=on",
    "modFilter2Show=on modFilter2LinkToMaster=off modFilter2Mode=HighPass modFilter2Cutoff=900 warmSaturationMod2=on",
    "osc1Level=0 noiseType=Pink lowShelfAmount=0.2 highShelfAmount=-1",
    "transientEnabled=on transientKaDonk=0.1",
    "transientEnabled=on transientType=4 transientPostEffect=on",
    "delayEnabled=on delayRate=1/8 delayDecay=60",
    "delayEnabled=on delayRate=170ms delayPingPong=on delayFilterShow=on delayFilterWarmSaturation=on",
    "reverbEnabled=on reverbWetMix=1",
    "reverbEnabled=on reverbDecayTime=400 reverbFilterShow=on reverbFilterWarmSaturation=on",
    "reverbEnabled=on reverbWetMix=1 reverbType=1",
    "reverbEnabled=on reverbWetMix=1 reverbType=1 reverbDecayTime=400",
    "grainDelayEnabled=on grainDelayPitch=7 grainDelayDecay=80 grainDelayDensity=3",
    "grainDelayEnabled=on grainDelayJitter=40 grainDelayPingPong=on grainDelayFilterShow=on",
    "phaserEnabled=on",
    "phaserEnabled=on phaserStages=1 phaserFeedback=0.7 phaserVintageMode=on",
    "flangerEnabled=on",
    "flangerEnabled=on flangerFeedback=-0.8 flangerDepth=0.15",
    "bitCrusherEnabled=on bitCrusherAmount=0.8 bitCrusherRate=0.3 bitCrusherMix=1",
    "tranceGateEnabled=on tranceGateRate=1/2 tranceGateAttack=30",
    "compressorEnabled=on compressorThreshold=-30 compressorAttack=40",
    "compressorEnabled=on compressorThreshold=-30 compressorType=1 compressorAutoRelease=on compressorMakeup=20",
    "compressorEnabled=on compressorThreshold=-18 compressorType=2 compressorSoftClip=on compressorMakeup=12",
    "softClipperEnabled=on softClipperDrive=0.9",
    "softClipperEnabled=on softClipperDrive=0.9 softClipperMode=Crisp softClipperOversample=2x",
    "softClipperEnabled=on softClipperDrive=0.9 softClipperMode=Tube softClipperMix=0.5",
    "softClipperEnabled=on softClipperDrive=0.9 softClipperMode=Tape softClipperOversample=8x",
    "softClipperEnabled=on softClipperDrive=0.9 softClipperMode=Guitar softClipperOversample=16x",
    "lofiEnabled=on lofiAmount=0.7",
    "finalEQEnabled=on finalEQB1Gain=9 finalEQB2Gain=-9 finalEQB3Gain=9 finalEQB4Gain=-9 finalEQB5Gain=9",
    "osc1UnisonVoices=7 osc1UnisonDetune=0.4 osc1UnisonWidth=1 osc1UnisonPhase=1 noiseLevel=0",
    "osc1Waveform=Square osc1PulseWidth=15 osc1Sync=0.3 noiseLevel=0",
    "osc1Waveform=Sine osc2Ratio=3.5 fmAmount=3 ringLevel=0.4 noiseLevel=0",
    "filterModel=Steep filterCutoff=800 filterResonance=0.6",
    "filterModel=Ladder filterCutoff=800 filterResonance=0.7 filterDrive=18",
    "filterModel=Acid filterCutoff=500 filterResonance=0.8 filterEnvMode=ADSR filterEnvAmount=40 filterEnvCurve=1",
    "filterModel=Notch filterCutoff=800",
    "filterModel=Comb filterCutoff=300 filterResonance=0.8",
    "chorusEnabled=on",
    "chorusEnabled=on chorusMode=Ensemble",
    "hallEnabled=on hallMix=1",
    "hallEnabled=on hallDecay=0.8 hallSize=0.2 hallDamping=0.9",
    "limiterEnabled=on limiterCeiling=-12",
    "arpEnabled=on arpOctaves=3 arpRate=1/32",
];

#[test]
fn every_factory_sound_is_as_released() {
    let home = Home::new();
    let play = |name| home.render(name, &["--notes", "C2:2 1/8 v70 G4 C5 1/4 v110 C3+G3+E4:2", "--seconds", "3.5"]);
    assert_pinned("factory.tsv", factory_names().map(|name| (name.into(), Fingerprint::of(&play(name), 0.25))));
}

#[test]
fn every_example_song_is_as_released() {
    let home = Home::new();
    let print = |name: &str| {
        home.ok(&["song", "render", name, "--out", &home.file("mix.wav")]);
        let mut mix = Wav::read(home.file("mix.wav"));
        // Where the last tail is cut off is no part of the music.
        let frames = mix.left.iter().rposition(|sample| sample.abs() > 0.01).unwrap();
        mix.left.truncate(frames);
        (name.into(), Fingerprint::of(&mix, 1.0))
    };
    assert_pinned("songs.tsv", ["Earthrise", "Rover Run"].map(print));
}

#[test]
fn every_filter_and_effect_responds_as_released() {
    let home = Home::new();
    let print = |case: &&str| {
        let mut changes: std::collections::BTreeMap<_, _> = Default::default();
        changes.extend(SOURCE.split_whitespace().chain(case.split(' ')).map(|change| change.split_once('=').unwrap()));
        let sets: Vec<String> = changes.iter().map(|(id, value)| format!("--set={id}={value}")).collect();
        let mut args = vec!["--notes", "A2 1/16 . A4", "--seconds", "1.5"];
        args.extend(sets.iter().map(String::as_str));
        (case.to_string(), Fingerprint::of(&home.render("Init", &args), 0.1))
    };
    assert_pinned("responses.tsv", RESPONSES.iter().map(print));
}
