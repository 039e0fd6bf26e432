//! The filter's models and the envelopes' new shapes, against theory.

use moondust_engine::curves::{envelope_fall, filter_gain_db};

use crate::rig::*;

/// The gain at a key's frequency, for a faint sine.
fn gain_db(changes: &str, key: u8) -> f32 {
    let level_db = |changes: &str| {
        let mut take = Take::new(&patch(&[PLAIN, "osc1Waveform=Sine osc1Level=0.02", changes]));
        Spectrum::of(take.send(on(key)).wait(0.4).hear(0.25), RATE_HZ).tone_db(key_hz(key.into()))
    };
    level_db(changes) - level_db("")
}

#[test]
fn steep_and_ladder_fall_by_24_db_an_octave() {
    for model in ["Steep", "Ladder"] {
        for (cutoff_key, resonance) in [(45, 0.0), (69, 0.3), (81, 0.7)] {
            let sound =
                format!("filterModel={model} filterCutoff={} filterResonance={resonance}", key_hz(cutoff_key.into()));
            let fall_db = gain_db(&sound, cutoff_key + 24) - gain_db(&sound, cutoff_key + 36);
            assert!((fall_db - 24.0).abs() < 2.0, "{sound}: {fall_db}");
        }
    }
}

#[test]
fn every_model_sounds_as_its_curve_is_drawn() {
    let modes = ["Steep", "Ladder"]
        .map(|model| ["LowPass", "BandPass", "HighPass"].map(|mode| format!("{model} filterMode={mode}")));
    for model in modes.as_flattened().iter().map(String::as_str).chain(["Acid", "Notch", "Comb"]) {
        for resonance in [0.1, 0.6] {
            let sound = format!("filterModel={model} filterCutoff=700 filterResonance={resonance}");
            for key in [57, 70, 76, 83, 91] {
                let (heard_db, drawn_db) =
                    (gain_db(&sound, key), filter_gain_db(&patch(&[&sound]), key_hz(key.into())));
                assert!((heard_db - drawn_db).abs() < 0.5, "{sound}, key {key}: {heard_db} against {drawn_db}");
            }
        }
    }
}

#[test]
fn a_draft_has_the_gain_of_the_oversampled_filter() {
    for model in ["Steep", "Ladder", "Acid", "Notch", "Comb"] {
        let sound = patch(&[PLAIN, &format!("osc1Level=0.1 filterModel={model} filterCutoff=700 filterResonance=0.4")]);
        let (mut whole, mut draft) = (Take::new(&sound), Take::new(&sound));
        draft.act(|engine| engine.reset_for_draft(&sound));
        let [whole_db, draft_db] = [&mut whole, &mut draft].map(|take| rms_db(take.send(on(57)).wait(0.4).hear(0.25)));
        assert!((whole_db - draft_db).abs() < 0.5, "{model}: {draft_db} against {whole_db}");
        assert!(whole.distance(&draft) > 0.0, "{model}");
    }
}

#[test]
fn the_ladders_oscillate_at_their_cutoff() {
    for model in ["Ladder", "Acid"] {
        for (rate_hz, cutoff_hz, resonance) in
            [(48e3, 100.0, 1.0), (48e3, 440.0, 0.85), (44.1e3, 2000.0, 1.0), (48e3, 5000.0, 1.0), (96e3, 5000.0, 0.9)]
        {
            let changes =
                format!("osc1Level=0 filterModel={model} filterCutoff={cutoff_hz} filterResonance={resonance}");
            let mut take = Take::at(rate_hz, &patch(&[PLAIN, &changes]));
            let cents = 1200.0 * (take.send(on(60)).wait(1.5).pitch_hz(1.0) / cutoff_hz).log2();
            assert!(
                cents.abs() < 10.0 && (0.1..1.0).contains(&peak(take.hear(0.1))),
                "{changes}: {cents} cents, {}",
                peak(&take.left)
            );
        }
    }
}

#[test]
fn a_driven_ladder_hardly_aliases() {
    for key in [60, 84] {
        for settings in [
            "filterCutoff=20000 filterResonance=0",
            "filterCutoff=8000 filterResonance=0.3",
            "filterCutoff=2000 filterResonance=0.7",
        ] {
            let mut take = Take::new(&patch(&[
                PLAIN,
                "osc1Waveform=Saw osc1Level=0.8 filterModel=Ladder filterDrive=12",
                settings,
            ]));
            let aliasing_db =
                Spectrum::of(take.send(on(key)).wait(0.7).hear(1.0), RATE_HZ).aliasing_db(&[key_hz(key.into())]);
            println!("ladder, {settings}, key {key}: {aliasing_db:.0} dB");
            assert!(aliasing_db < -70.0, "{settings}, key {key}: {aliasing_db}");
        }
    }
}

#[test]
fn drive_adds_harmonics_and_keeps_the_loudness() {
    for model in ["Steep", "Ladder", "Acid", "Notch", "Comb"] {
        let play = |wave: &str, drive_db: f32| {
            let changes = format!(
                "osc1Waveform={wave} osc1Level=0.8 filterModel={model} filterCutoff=3000 filterDrive={drive_db}"
            );
            Take::new(&patch(&[PLAIN, &changes])).send(on(45)).wait(0.2).hear(0.5).to_vec()
        };
        for drive_db in [6.0, 18.0, 36.0] {
            let change_db = rms_db(&play("Saw", drive_db)) - rms_db(&play("Saw", 0.0));
            assert!(change_db.abs() < 2.5, "{model} at {drive_db} dB: {change_db}");
        }
        let third_db = |drive_db| Spectrum::of(&play("Sine", drive_db), RATE_HZ).tone_db(330.0);
        assert!(third_db(24.0) > third_db(0.0) + 12.0, "{model}");
    }
}

#[test]
fn after_a_model_nothing_clips_and_the_envelope_leaves_the_tone_alone() {
    let loud = "osc1Waveform=Sine osc2Waveform=Sine osc1Level=1 osc2Level=1 filterModel=Steep modFilter1Show=on modFilter1LinkToMaster=off";
    let mut take = Take::new(&patch(&[PLAIN, loud]));
    let heard = Spectrum::of(take.send(on(57)).wait(0.5).hear(0.5), RATE_HZ);
    assert!(heard.tone_db(660.0) < heard.tone_db(220.0) - 90.0);

    let dirt_db = |sustain: f32| {
        let mut take = Take::new(&patch(&[
            PLAIN,
            &format!("osc1Waveform=Sine filterModel=Ladder filterDrive=20 envSustain={sustain}"),
        ]));
        let heard = Spectrum::of(take.send(on(57)).wait(0.5).hear(0.5), RATE_HZ);
        heard.tone_db(660.0) - heard.tone_db(220.0)
    };
    assert!((dirt_db(0.1) - dirt_db(1.0)).abs() < 0.01);
}

#[test]
fn an_adsr_filter_envelope_holds_its_sustain() {
    let whistle =
        "osc1Level=0 filterModel=Ladder filterResonance=1 filterCutoff=440 filterEnvMode=ADSR filterEnvDecay=0.05";
    for (amount, sustain, key) in [(50, 0.5, 93.0), (25, 1.0, 93.0), (100, 0.0, 69.0), (-25, 0.5, 57.0)] {
        let mut take =
            Take::new(&patch(&[PLAIN, whistle, &format!("filterEnvAmount={amount} filterEnvSustain={sustain}")]));
        assert_key(take.send(on(60)).wait(0.8).pitch_hz(0.5), key);
    }
}

#[test]
fn a_fast_attack_takes_its_real_time() {
    let sound = patch(&[PLAIN, "osc1Waveform=Square osc1CoarseTune=-24 envAttack=0.5ms"]);
    assert_eq!(sound.show_brief(moondust_engine::Param::EnvAttack, sound[moondust_engine::Param::EnvAttack]), "0.5 ms");
    let mut take = Take::new(&sound);
    take.frames(7).send(on(45)).wait(0.002);
    let full = peak(&take.left);
    assert!(
        (0.3..0.6).contains(&(take.left[7 + 12] / full)) && take.left[7 + 30] > 0.97 * full,
        "{:?}",
        &take.left[..40]
    );
}

#[test]
fn a_curved_decay_and_release_fall_by_60_db_in_their_time() {
    assert!((envelope_fall(1.0, 0.5) - 0.0306).abs() < 1e-3 && envelope_fall(0.0, 0.25) == 0.75);
    for curve in [0.4, 1.0] {
        let mut take = Take::new(&patch(&[
            PLAIN,
            &format!("osc1Waveform=Sine envCurve={curve} envDecay=2 envSustain=0.2 envRelease=2"),
        ]));
        take.send(on(93)).wait(2.5).send(off(93)).wait(2.1);
        let level =
            |at_s: f32| peak(&take.left[(at_s * RATE_HZ) as usize..][..30]) / peak(&take.left[110_000..115_000]) * 0.2;
        for progress in [0.1, 0.5, 0.8] {
            let fall = envelope_fall(curve, progress);
            assert!(
                (level(0.013 + 2.0 * progress) / (0.2 + 0.8 * fall) - 1.0).abs() < 0.02,
                "decay {curve} at {progress}"
            );
            assert!((level(2.503 + 2.0 * progress) / (0.2 * fall) - 1.0).abs() < 0.03, "release {curve} at {progress}");
        }
        assert_eq!(take.engine.sounding_voices(), 0);
    }
}
