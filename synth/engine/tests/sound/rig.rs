use moondust_engine::{Engine, Event, Param, Patch};
use nice_assert_no_alloc::{AllocDisabler, assert_no_alloc};
use realfft::RealFftPlanner;

/// Every engine call below runs under this trap, which aborts on any use of the heap.
#[global_allocator]
static TRAP: AllocDisabler = AllocDisabler;

pub const RATE_HZ: f32 = 48_000.0;

/// One oscillator at half level through an open, flat filter, held at full level.
pub const PLAIN: &str = "osc1Level=0.5 osc2Level=0 filterCutoff=20000 filterResonance=0.19 envSustain=1";

/// Every source, filter and effect at once, with nothing at zero.
pub const EVERYTHING: &str = "osc1Waveform=Saw osc2Waveform=Square osc1Level=0.3 osc2Level=0.3 osc2Detune=7 \
    subOscOn=on subOscLevel=0.2 noiseLevel=0.1 lowShelfAmount=0.1 filterCutoff=2000 filterResonance=0.5 \
    filterEnvAmount=20 pitchEnvAmount=20 pitchEnvPitch=5 pitchEnvTime=0.3 glideTime=0.05 pitchBendAmount=3 \
    modFilter1Show=on modFilter1LinkToMaster=off warmSaturationMod1=on modFilter2Show=on modFilter2LinkToMaster=off \
    lfo1Enabled=on lfo2Enabled=on lfo1Rate=8 lfo2Rate=8 lfo2Depth=1 transientEnabled=on transientKaDonk=0.01 \
    delayEnabled=on delayRate=12 delayFilterShow=on reverbEnabled=on reverbFilterShow=on grainDelayEnabled=on \
    grainDelayTime=20 grainDelaySize=20 grainDelayDensity=2.5 grainDelayDecay=30 grainDelayPitch=3 grainDelayJitter=10 \
    grainDelayFilterShow=on phaserEnabled=on phaserFeedback=0.3 flangerEnabled=on flangerFeedback=0.3 flangerRate=4 \
    bitCrusherEnabled=on bitCrusherAmount=0.1 bitCrusherRate=0.8 bitCrusherMix=0.2 tranceGateEnabled=on \
    tranceGateSteps=16 tranceGateRate=6 tranceGateMix=0.5 compressorEnabled=on compressorThreshold=-24 \
    softClipperEnabled=on lofiEnabled=on lofiAmount=0.45 analogDrift=0.3 finalEQEnabled=on finalEQB1Gain=2 \
    finalEQB2Gain=-2 finalEQB3Gain=2 finalEQB4Gain=-2 finalEQB5Gain=2 limiterCeiling=-20";

/// What goes with `EVERYTHING` to use the stack, a filter model, the chorus, the hall and the limiter as well.
pub const INSTRUMENT: &str = "osc1Waveform=Square osc1PulseWidth=30 osc2PulseWidth=60 osc1UnisonVoices=3 osc2UnisonVoices=2 \
    osc1UnisonDetune=0.3 osc2UnisonDetune=0.2 osc1UnisonWidth=0.7 osc1UnisonPhase=0.5 osc1Sync=0.1 fmAmount=0.3 ringLevel=0.1 \
    filterModel=Ladder filterDrive=6 filterEnvMode=ADSR filterEnvDecay=0.1 envCurve=0.5 filterEnvCurve=0.5 chorusEnabled=on \
    hallEnabled=on hallDecay=0.5 hallPreDelay=2 hallSize=0.1 limiterEnabled=on modEnvAttack=0.02 modEnvDecay=0.1 \
    modEnvSustain=0.4 voiceLfo1Rate=9 voiceLfo2Rate=13 macro1=30 macro2=30 macro3=30 macro4=30";

/// Sixteen routes, of every kind of source and target.
pub const ROUTES: &str = "Mod Env -> filterCutoff 1 oct; Voice LFO 1 -> pitch 0.5 st; Voice LFO 2 -> pan 20% via Velocity; \
    Macro 1 -> filterResonance 20%; Macro 2 -> noiseLevel 20%; Macro 3 -> delayDryWet -30%; Macro 4 -> amp 40%; \
    Velocity -> osc1Pan 20%; Key -> osc2Level -50%; Amp Env -> modFilter1Cutoff -2 oct; Random -> osc2Detune 20 ct; \
    LFO 1 -> reverbWetMix 20%; LFO 2 -> osc1Level 10%; Filter Env -> modFilter2Resonance 20%; Bend -> amp 50%; \
    Slide -> osc1CoarseTune 2 st";

/// With the routes of a list, which semicolons separate.
pub fn routed(sound: &Patch, lines: &str) -> Patch {
    sound.edited([("", ""); 0]).unwrap().with_routes(lines.split(';').filter(|line| !line.is_empty())).unwrap().patch
}

/// The first of a few full sounds in which the parameter is heard. All but the last leave a route free.
pub fn woken_everything(param: Param) -> Patch {
    let some_routes = "Mod Env -> filterCutoff 1 oct; Voice LFO 1 -> pitch 0.5 st; Voice LFO 2 -> pan 20%";
    let sounds = [
        ("", ""),
        ("voiceMode=Mono mpeMode=1 lfo1Sync=on lfo2Sync=on", ""),
        ("lfo1Sync=on lfo2Sync=on lfo1TripletEnabled=on lfo2TripletEnabled=on lfo1Rate=5 lfo2Rate=5", ""),
        (INSTRUMENT, some_routes),
        ("arpEnabled=on arpRate=1/64 envRelease=0.01", ""),
        (INSTRUMENT, ROUTES),
    ];
    let mut sounds = sounds.into_iter().map(|(changes, routes)| routed(&patch(&[EVERYTHING, changes]), routes));
    sounds.find(|sound| sound.inert(param).is_none()).unwrap_or_else(|| patch(&[EVERYTHING]))
}

/// Init, changed by each list of `id=value` in turn.
pub fn patch(lists: &[&str]) -> Patch {
    lists.iter().fold(Patch::default(), |patch, list| {
        patch.edited(list.split_whitespace().map(|change| change.split_once('=').unwrap())).unwrap().patch
    })
}

pub fn on(key: u8) -> Event {
    Event::NoteOn { channel: 0, key, velocity: 0.8 }
}

pub fn off(key: u8) -> Event {
    Event::NoteOff { channel: 0, key }
}

pub fn controller(channel: u8, number: u8, value: u8) -> Event {
    Event::Controller { channel, number, value }
}

pub fn key_hz(key: f32) -> f32 {
    440.0 * ((key - 69.0) / 12.0).exp2()
}

/// An engine and all that it has played.
pub struct Take {
    pub engine: Engine,
    pub left: Vec<f32>,
    pub right: Vec<f32>,
}

impl Take {
    pub fn new(patch: &Patch) -> Take {
        Take::at(RATE_HZ, patch)
    }

    pub fn at(rate_hz: f32, patch: &Patch) -> Take {
        Take { engine: Engine::offline(rate_hz, patch), left: Vec::new(), right: Vec::new() }
    }

    pub fn act(&mut self, action: impl FnOnce(&mut Engine)) -> &mut Take {
        assert_no_alloc(|| action(&mut self.engine));
        self
    }

    pub fn send(&mut self, event: Event) -> &mut Take {
        self.act(|engine| engine.handle(event))
    }

    pub fn change(&mut self, patch: &Patch) -> &mut Take {
        self.act(|engine| engine.set_patch(patch))
    }

    pub fn frames(&mut self, frames: usize) -> &mut Take {
        let start = self.left.len();
        self.left.resize(start + frames, f32::NAN);
        self.right.resize(start + frames, f32::NAN);
        assert_no_alloc(|| self.engine.render(&mut self.left[start..], &mut self.right[start..]));
        self
    }

    pub fn wait(&mut self, seconds: f32) -> &mut Take {
        self.frames((seconds * self.engine.rate_hz()).round() as usize)
    }

    /// Plays on, and gives the new stretch of the left side.
    pub fn hear(&mut self, seconds: f32) -> &[f32] {
        let start = self.left.len();
        &self.wait(seconds).left[start..]
    }

    pub fn pitch_hz(&mut self, seconds: f32) -> f32 {
        let rate_hz = self.engine.rate_hz();
        Spectrum::of(self.hear(seconds), rate_hz).strongest_hz()
    }

    pub fn distance(&self, other: &Take) -> f32 {
        let pairs = self.left.iter().zip(&other.left).chain(self.right.iter().zip(&other.right));
        pairs.map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)
    }
}

pub fn peak(audio: &[f32]) -> f32 {
    audio.iter().fold(0.0, |peak, value| peak.max(value.abs()))
}

pub fn rms_db(audio: &[f32]) -> f32 {
    10.0 * (audio.iter().map(|value| value * value).sum::<f32>() / audio.len() as f32).log10()
}

pub struct Spectrum {
    pub powers: Vec<f64>,
    pub bin_hz: f32,
}

impl Spectrum {
    /// A sine spreads over this many bins either side, and beyond them is over 150 dB down.
    pub const LOBE_BINS: f32 = 8.0;

    pub fn of(audio: &[f32], rate_hz: f32) -> Spectrum {
        let length = audio.len() as f64;
        let window = |index: usize| (20.0 * ((1.0 - (2.0 * index as f64 / length - 1.0).powi(2)).sqrt() - 1.0)).exp();
        let mut input: Vec<f64> = audio.iter().enumerate().map(|(i, &value)| f64::from(value) * window(i)).collect();
        let transform = RealFftPlanner::new().plan_fft_forward(input.len());
        let mut bins = transform.make_output_vec();
        transform.process(&mut input, &mut bins).unwrap();
        Spectrum {
            powers: bins.iter().map(|bin| bin.norm_sqr() / length.powi(2)).collect(),
            bin_hz: rate_hz / length as f32,
        }
    }

    pub fn power_db(&self, is_counted: impl Fn(f32) -> bool) -> f32 {
        let counted = self.powers.iter().enumerate().filter(|(bin, _)| is_counted(*bin as f32 * self.bin_hz));
        10.0 * counted.map(|(_, power)| power).sum::<f64>().log10() as f32
    }

    pub fn tone_db(&self, tone_hz: f32) -> f32 {
        self.power_db(|hz| (hz - tone_hz).abs() < Spectrum::LOBE_BINS * self.bin_hz)
    }

    /// The power below 16 kHz that is at no harmonic of these pitches, against the total.
    pub fn aliasing_db(&self, pitches_hz: &[f32]) -> f32 {
        let is_harmonic = |hz: f32, pitch_hz: f32| {
            (hz - (hz / pitch_hz).round() * pitch_hz).abs() < Spectrum::LOBE_BINS * self.bin_hz
        };
        self.power_db(|hz| hz < 16_000.0 && !pitches_hz.iter().any(|&it| is_harmonic(hz, it))) - self.power_db(|_| true)
    }

    pub fn strongest_hz(&self) -> f32 {
        let bin = (1..self.powers.len() - 1).max_by(|&a, &b| self.powers[a].total_cmp(&self.powers[b])).unwrap();
        let [before, at, after] = [bin - 1, bin, bin + 1].map(|bin| self.powers[bin].ln() as f32);
        (bin as f32 + 0.5 * (before - after) / (before - 2.0 * at + after)) * self.bin_hz
    }
}

#[track_caller]
pub fn assert_key(hz: f32, key: f32) {
    let cents = 1200.0 * (hz / key_hz(key)).log2();
    assert!(cents.abs() < 1.0, "{hz} Hz is {cents} cents from key {key}");
}
