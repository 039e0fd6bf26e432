use crate::rig::*;

const RATES_HZ: [f32; 5] = [22_050.0, 44_100.0, 88_200.0, 96_000.0, 192_000.0];

/// The level in each octave from 125 Hz to 4 kHz, over a note and its tail.
fn octaves_db(rate_hz: f32, changes: &str) -> Vec<f32> {
    let mut take = Take::at(rate_hz, &patch(&["osc1Waveform=Saw osc2Level=0 filterCutoff=2500", changes]));
    take.send(on(48))
        .send(on(55))
        .wait(if changes.contains("noise") { 12.0 } else { 0.8 })
        .send(off(48))
        .send(off(55))
        .wait(0.7);
    let spectrum = Spectrum::of(&take.left, rate_hz);
    (0..5)
        .map(|octave| 120.0 * 2f32.powi(octave))
        .map(|low| spectrum.power_db(|hz| (low..2.0 * low).contains(&hz)))
        .collect()
}

#[test]
fn pitch_holds_at_every_rate() {
    for rate_hz in RATES_HZ {
        assert_key(Take::at(rate_hz, &patch(&[PLAIN])).send(on(69)).wait(0.1).pitch_hz(0.4), 69.0);
    }
}

#[test]
fn tone_holds_at_every_rate() {
    let cases = [
        ("filterEnvAmount=30 filterResonance=0.5 warmSaturationMaster=on lfo1Enabled=on glideTime=0.1", 0.7),
        ("osc1Level=0 noiseLevel=0.3", 1.0),
        ("delayEnabled=on phaserEnabled=on flangerEnabled=on compressorEnabled=on softClipperEnabled=on", 1.0),
        ("bitCrusherEnabled=on bitCrusherRate=0.1 bitCrusherMix=1 lofiEnabled=on lofiAmount=0.6", 1.0),
        ("grainDelayEnabled=on grainDelayPitch=7 grainDelayMix=100 finalEQEnabled=on finalEQB1Gain=12", 1.0),
        (
            "osc1Sync=0.3 osc1UnisonVoices=3 osc1UnisonDetune=0.4 filterModel=Ladder filterDrive=12 filterResonance=0.6",
            0.5,
        ),
        ("osc1Waveform=Sine osc2Waveform=Sine osc2Ratio=2 fmAmount=7 ringLevel=0.3 filterModel=Steep envCurve=1", 0.5),
        ("osc1Waveform=Square osc1PulseWidth=20 filterModel=Comb filterCutoff=400 chorusEnabled=on chorusMode=1", 0.7),
        ("filterModel=Acid filterResonance=0.7 arpEnabled=on limiterEnabled=on limiterCeiling=-20", 0.7),
        ("osc1UnisonVoices=7 osc1UnisonDetune=1 hallEnabled=on hallMix=1", 1.0),
        // A reverb's comb lengths round differently, so it is judged on noise.
        ("osc1Level=0 noiseLevel=0.3 reverbEnabled=on reverbWetMix=1", 1.5),
        ("osc1Level=0 noiseLevel=0.3 reverbEnabled=on reverbWetMix=1 reverbType=1", 1.5),
    ];
    for (changes, tolerance_db) in cases {
        let reference = octaves_db(RATE_HZ, changes);
        for rate_hz in RATES_HZ {
            let levels = octaves_db(rate_hz, changes);
            let holds = levels.iter().zip(&reference).all(|(a, b)| (a - b).abs() < tolerance_db);
            assert!(holds, "{changes} at {rate_hz}: {levels:?} against {reference:?}");
        }
    }
}

#[test]
fn cutoffs_above_half_the_rate_stay_stable() {
    let high =
        "filterCutoff=20000 modFilter1Cutoff=20000 delayFilterLPCutoff=20000 finalEQB5Freq=20000 lofiAmount=0.01";
    for rate_hz in [8_000.0, 22_050.0, 384_000.0] {
        let level = peak(Take::at(rate_hz, &patch(&[EVERYTHING, high])).send(on(60)).send(on(127)).hear(0.5));
        assert!((0.01..2.0).contains(&level), "{level} at {rate_hz}");
    }
}
