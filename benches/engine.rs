//! The engine's cost: `cargo bench -p moondust-engine [-- blocks|patches|sizes|sets|spikes]`.
//!
//! Figures are the best of several runs at 48 kHz, in nanoseconds for each stereo frame. A frame lasts 20,833 ns.

use std::collections::BTreeMap;
use std::hint::black_box;
use std::time::Instant;

use moondust_engine::{Engine, Event, InstructionSet, Patch};

const RATE_HZ: f32 = 48_000.0;
const RUN_FRAMES: usize = 49_152;
const RUNS: usize = 15;

const BARE: &str = "osc1Waveform=Sine osc2Level=0 polyphony=32";
const TWO_SAWS: &str = "osc1Waveform=Saw osc2Waveform=Saw osc2Detune=7 filterCutoff=2000 polyphony=32";
const PAD: &str = "osc1Waveform=Saw osc2Waveform=Square osc2Detune=9 osc1Pan=-0.5 osc2Pan=0.5 subOscOn=on \
    filterCutoff=1500 filterEnvAmount=30 filterResonance=0.4 lfo1Enabled=on delayEnabled=on reverbEnabled=on polyphony=32";
const EVERYTHING: &str = "osc1Waveform=Saw osc2Waveform=Saw osc2Detune=7 filterCutoff=2000 subOscOn=on noiseLevel=0.1 \
    filterResonance=0.6 warmSaturationMaster=on filterEnvAmount=40 lfo1Enabled=on lfo2Enabled=on modFilter1Show=on \
    modFilter1LinkToMaster=off warmSaturationMod1=on modFilter2Show=on modFilter2LinkToMaster=off warmSaturationMod2=on \
    delayEnabled=on reverbEnabled=on grainDelayEnabled=on grainDelayDensity=4 phaserEnabled=on flangerEnabled=on \
    bitCrusherEnabled=on compressorEnabled=on softClipperEnabled=on transientEnabled=on lofiEnabled=on lofiAmount=0.5 \
    finalEQEnabled=on finalEQB1Gain=3 finalEQB3Gain=-3 finalEQB5Gain=3 tranceGateEnabled=on polyphony=32";
const SUPERSAW: &str = "osc1Waveform=Saw osc2Waveform=Saw osc1UnisonVoices=7 osc2UnisonVoices=7 osc1UnisonDetune=0.3 \
    osc2UnisonDetune=0.3 osc1UnisonWidth=1 osc2UnisonWidth=1 osc1UnisonPhase=1 osc2UnisonPhase=1 filterModel=Ladder \
    filterCutoff=1000 filterEnvMode=ADSR filterEnvAmount=40 polyphony=32";
const PATCHES: [(&str, &str); 4] = [
    ("two saws", TWO_SAWS),
    ("stereo pad", PAD),
    ("supersaw, ladder", SUPERSAW),
    ("Space Dust's parts on", EVERYTHING),
];

/// With `EVERYTHING`: the most copies, each with the most edges, through the costliest filters and effects.
const HEAVIEST: &str = "osc1Waveform=Triangle osc2Waveform=Triangle osc1UnisonVoices=16 osc2UnisonVoices=16 \
    osc1UnisonDetune=1 osc2UnisonDetune=1 osc1UnisonWidth=1 osc2UnisonWidth=1 osc1UnisonPhase=1 osc2UnisonPhase=1 \
    osc1Sync=0.9 osc2Sync=0.9 osc1CoarseTune=24 osc2CoarseTune=24 fmAmount=11 ringLevel=0.5 noiseType=Pink \
    filterModel=Comb filterDrive=20 modFilter1Resonance=0.9 modFilter2Resonance=0.9 envCurve=1 filterEnvCurve=1 \
    chorusEnabled=on chorusMode=Ensemble hallEnabled=on limiterEnabled=on reverbType=1 grainDelayDensity=8 \
    grainDelayPitch=7 softClipperOversample=16x polyphony=16 VoiceLFO1>osc1Sync VoiceLFO2>osc2UnisonDetune \
    ModEnv>filterCutoff VoiceLFO1>pitch VoiceLFO2>pan VoiceLFO1>envDecay VoiceLFO2>filterResonance VoiceLFO1>glideTime \
    VoiceLFO1>modFilter1Resonance VoiceLFO2>modFilter2Resonance VoiceLFO1>noiseLevel LFO1>hallDecay LFO2>hallSize \
    LFO1>finalEQB3Freq LFO2>grainDelaySize LFO1>delayRate";

/// Each is timed as what it adds to eight bare sine voices.
const BLOCKS: &[(&str, &str)] = &[
    ("a second oscillator, saw", "osc2Waveform=Saw osc2Level=0.5"),
    ("pitch LFO", "lfo2Enabled=on lfo2Depth=1"),
    ("pulse width", "osc1Waveform=Square osc1PulseWidth=25"),
    ("7 saws in unison, wide", "osc1Waveform=Saw osc1UnisonVoices=7 osc1UnisonDetune=0.3 osc1UnisonWidth=1"),
    ("synced saw", "osc1Waveform=Saw osc1Sync=0.4"),
    ("FM", "osc2Waveform=Sine fmAmount=3"),
    ("ring", "ringLevel=0.5"),
    ("four routes at rest", "Wheel>filterCutoff Pressure>pitch Macro1>envDecay Macro2>osc1Level"),
    ("a voice LFO on the cutoff", "VoiceLFO1>filterCutoff"),
    ("white noise with shelves", "noiseLevel=0.2 lowShelfAmount=-1 highShelfAmount=0.1"),
    ("pink noise", "noiseLevel=0.2 noiseType=Pink"),
    ("filter envelope", "filterEnvAmount=40"),
    ("panned voices", "osc1Pan=0.5"),
    ("mod filter", "modFilter1Show=on modFilter1LinkToMaster=off"),
    ("filter at 4x", "filterResonance=0.5"),
    ("filter at 4x, warm", "warmSaturationMaster=on"),
    ("filter at 4x, oscillating", "filterResonance=0.9"),
    ("Steep", "filterModel=Steep"),
    ("Ladder", "filterModel=Ladder"),
    ("Acid", "filterModel=Acid"),
    ("Comb", "filterModel=Comb"),
    ("chorus", "chorusEnabled=on"),
    ("hall", "hallEnabled=on"),
    ("limiter", "limiterEnabled=on"),
    ("drum hit", "transientEnabled=on transientType=3"),
    ("delay with filters", "delayEnabled=on delayFilterShow=on"),
    ("Schroeder reverb", "reverbEnabled=on"),
    ("Void Verb", "reverbEnabled=on reverbType=1"),
    ("grain delay, 4 grains", "grainDelayEnabled=on grainDelayDensity=4 grainDelayPitch=7"),
    ("phaser with feedback", "phaserEnabled=on phaserFeedback=0.5"),
    ("flanger with feedback", "flangerEnabled=on flangerFeedback=0.5 flangerRate=2"),
    ("bit crusher", "bitCrusherEnabled=on bitCrusherRate=0.5"),
    ("trance gate", "tranceGateEnabled=on"),
    ("compressor", "compressorEnabled=on"),
    ("soft clipper, 4x", "softClipperEnabled=on"),
    ("soft clipper, 16x", "softClipperEnabled=on softClipperOversample=16x"),
    ("lo-fi", "lofiEnabled=on lofiAmount=0.5"),
    ("EQ, 3 bands", "finalEQEnabled=on finalEQB1Gain=3 finalEQB3Gain=-3 finalEQB5Gain=3"),
];

/// From `id=value` changes, of which the last for an id counts, and `source>target` routes of 10 %.
fn patch(text: &str) -> Patch {
    let changes: BTreeMap<_, _> = text.split_whitespace().filter_map(|change| change.split_once('=')).collect();
    let routes = text.split_whitespace().filter(|word| word.contains('>')).map(|route| format!("{route} 10%"));
    let edited = Patch::default().edited(changes).and_then(|edited| edited.with_routes(routes));
    edited.expect("the benchmark's patches are valid").patch
}

/// Keys spread over four octaves from C2, whatever their number.
fn press(engine: &mut Engine, voices: usize) {
    for voice in 0..voices {
        engine.handle(Event::NoteOn { channel: 0, key: (36 + (2 * voice + 1) * 24 / voices) as u8, velocity: 0.8 });
    }
}

#[derive(Clone)]
struct Case {
    patch: Patch,
    voices: usize,
    block_frames: usize,
    set: Option<InstructionSet>,
}

impl Case {
    fn new(changes: &str, voices: usize) -> Case {
        Case { patch: patch(changes), voices, block_frames: 128, set: None }
    }

    fn run_ns(&self, engine: &mut Engine) -> f64 {
        engine.reset(&self.patch);
        self.set.inspect(|&set| engine.set_instruction_set(set));
        press(engine, self.voices);
        let (mut left, mut right) = (vec![0.0; self.block_frames], vec![0.0; self.block_frames]);
        let start = Instant::now();
        for _ in 0..RUN_FRAMES / self.block_frames {
            engine.render(black_box(&mut left), black_box(&mut right));
        }
        start.elapsed().as_secs_f64() * 1e9 / RUN_FRAMES as f64
    }
}

/// The cases take turns, so that a busy moment on the machine does not fall on one of them alone.
fn best_ns(cases: impl IntoIterator<Item = Case>) -> Vec<f64> {
    let (cases, mut engine): (Vec<Case>, _) = (cases.into_iter().collect(), Engine::new(RATE_HZ, &Patch::default()));
    let mut best = vec![f64::INFINITY; cases.len()];
    for _ in 0..RUNS {
        best.iter_mut().zip(&cases).for_each(|(best, case)| *best = best.min(case.run_ns(&mut engine)));
    }
    best
}

fn print_row(name: &str, cells: impl IntoIterator<Item = impl std::fmt::Display>) {
    println!("{name:28}{}", cells.into_iter().map(|cell| format!("{:>9}", cell.to_string())).collect::<String>());
}

fn print_patches(title: &str, columns: &[String], case: impl Fn(&str, usize) -> Case) {
    print_row(title, columns);
    for (name, changes) in PATCHES {
        let costs = best_ns((0..columns.len()).map(|column| case(changes, column)));
        print_row(name, costs.iter().map(|ns| format!("{ns:.1}")));
    }
}

fn blocks() {
    let with = |changes: &str| Case::new(&format!("{BARE} {changes}"), 8);
    let costs = best_ns([with("")].into_iter().chain(BLOCKS.iter().map(|(_, changes)| with(changes))));
    print_row("eight sine voices", [format!("{:.1}", costs[0])]);
    BLOCKS.iter().zip(&costs[1..]).for_each(|((name, _), ns)| print_row(name, [format!("{:+.1}", ns - costs[0])]));
}

/// The time of single blocks of 64, as a share of the time that they last.
fn spikes() {
    const FRAMES: usize = 64;
    const VOICES: usize = 16;
    let sounds = [patch(&format!("{EVERYTHING} {HEAVIEST}")), patch(PAD)];
    let report = |name: &str, blocks: usize, before_block: &dyn Fn(&mut Engine, usize)| {
        let (mut engine, mut left, mut right) = (Engine::new(RATE_HZ, &sounds[0]), [0.0; FRAMES], [0.0; FRAMES]);
        press(&mut engine, VOICES);
        let mut percents: Vec<f64> = (0..blocks)
            .map(|block| {
                let start = Instant::now();
                before_block(&mut engine, block);
                engine.render(black_box(&mut left), black_box(&mut right));
                100.0 * start.elapsed().as_secs_f64() * f64::from(RATE_HZ) / FRAMES as f64
            })
            .collect();
        percents.sort_by(f64::total_cmp);
        print_row(
            name,
            [0.5, 0.99, 0.999, 1.0].map(|share| format!("{:.2}%", percents[((blocks - 1) as f64 * share) as usize])),
        );
    };
    print_row("heaviest patch, 16 voices", ["median", "p99", "p99.9", "worst"]);
    report("a chord every half second", 15_000, &|engine, block| {
        if block % 375 == 0 {
            press(engine, VOICES);
        }
    });
    report("a preset every 100 ms", 15_000, &|engine, block| engine.set_patch(&sounds[block / 75 % 2]));
    report("a decaying tail", 3_000, &|engine, block| {
        if block == 300 {
            engine.handle(Event::ReleaseAll);
        }
    });
}

fn main() {
    let chosen: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let section = |name: &str, run: &dyn Fn()| {
        if chosen.is_empty() || chosen.iter().any(|choice| choice == name) {
            run();
            println!();
        }
    };
    let (voices, sizes) = ([0, 1, 8, 32], [16, 32, 64, 128, 256, 512, 1024]);
    let sets: Vec<InstructionSet> = InstructionSet::available().collect();
    section("blocks", &blocks);
    section("patches", &|| {
        print_patches("voices", &voices.map(|count| count.to_string()), |changes, at| Case::new(changes, voices[at]));
    });
    section("sizes", &|| {
        let case = |changes: &str, at: usize| Case { block_frames: sizes[at], ..Case::new(changes, 8) };
        print_patches("8 voices, blocks of", &sizes.map(|frames| frames.to_string()), case);
    });
    section("sets", &|| {
        let names: Vec<String> = sets.iter().map(|set| set.name().into()).collect();
        print_patches("8 voices", &names, |changes, at| Case { set: Some(sets[at]), ..Case::new(changes, 8) });
    });
    section("spikes", &spikes);
}
