//! The hall, the chorus and the limiter.

use moondust_engine::Limiter;

use crate::rig::*;

const BURST: &str = "osc1Level=0 noiseLevel=0.5 envAttack=1ms envDecay=0.02 envSustain=0 envRelease=0.01";

fn hall_tail(changes: &str, seconds: f32) -> Take {
    let mut take = Take::new(&patch(&[PLAIN, BURST, "hallEnabled=on hallMix=1 hallPreDelay=0", changes]));
    take.send(on(60)).wait(0.03).send(off(60)).wait(seconds);
    take
}

/// From the slope of the level in an octave, over the stretch in which the time asked for falls from -10 to -40 dB.
fn decay_s(take: &Take, expected_s: f32, centre_hz: f32) -> f32 {
    let step = ((expected_s / 12.0).min(0.5) * RATE_HZ) as usize;
    let times_s: Vec<f32> = (0..25).map(|point| 0.05 + expected_s * (1.0 / 6.0 + point as f32 / 48.0)).collect();
    let level_db = |at_s: &f32| {
        let power = |side: &[f32]| {
            let spectrum = Spectrum::of(&side[(at_s * RATE_HZ) as usize..][..step], RATE_HZ);
            10f32.powf(spectrum.power_db(|hz| (hz / centre_hz).log2().abs() < 0.5) / 10.0)
        };
        10.0 * (power(&take.left) + power(&take.right)).log10()
    };
    let mean_s = times_s.iter().sum::<f32>() / 25.0;
    let spread: f32 = times_s.iter().map(|at_s| (at_s - mean_s).powi(2)).sum();
    -60.0 * spread / times_s.iter().map(|at_s| (at_s - mean_s) * level_db(at_s)).sum::<f32>()
}

#[test]
fn the_hall_decays_in_its_time() {
    for (seconds, others) in
        [(0.3, ""), (3.0, ""), (3.0, "hallSize=0 hallDamping=1"), (3.0, "hallSize=1 hallDamping=0"), (30.0, "")]
    {
        let heard_s = decay_s(&hall_tail(&format!("hallDecay={seconds} {others}"), seconds), seconds, 1000.0);
        println!("hall {seconds} s {others}: {heard_s:.2} s");
        assert!((heard_s / seconds - 1.0).abs() < 0.15, "{heard_s} s for {seconds} s with {others}");
    }
    assert!(decay_s(&hall_tail("hallDecay=3 hallDamping=0.7", 3.0), 1.0, 6000.0) < 1.2);
}

#[test]
fn no_mode_stands_out_of_the_halls_tail() {
    for changes in ["hallDecay=3", "hallDecay=30", "hallDecay=10 hallSize=0"] {
        let take = hall_tail(changes, 3.0);
        // Half-overlapping spectra of 0.7 s are averaged, as a single one of any noise has peaks of 10 dB.
        let spectra: Vec<Spectrum> =
            take.left[24_000..].windows(32_768).step_by(8192).map(|it| Spectrum::of(it, RATE_HZ)).collect();
        let levelled = |spectrum: &Spectrum, bin: usize| {
            spectrum.powers[bin] / spectrum.powers[bin - 60..bin + 60].iter().sum::<f64>() * 120.0
        };
        let worst = (100..6000)
            .map(|bin| spectra.iter().map(|it| levelled(it, bin)).sum::<f64>() / spectra.len() as f64)
            .fold(0.0, f64::max);
        println!("{changes}: a mode stands out by {:.1} dB", 10.0 * worst.log10());
        assert!(10.0 * worst.log10() < 12.0, "{changes}");
    }
}

#[test]
fn the_hall_is_wide_waits_for_its_pre_delay_and_adds_no_gain() {
    let take = hall_tail("hallPreDelay=100", 1.0);
    let product: f32 = take.left.iter().zip(&take.right).map(|(left, right)| left * right).sum();
    assert!(product.abs() < 0.2 * take.left.iter().map(|it| it * it).sum::<f32>());
    assert!(peak(&take.left[..4800]) == 0.0 && peak(&take.left[4800..7200]) > 0.0);

    let level_db = |changes: &str| {
        let noise = "osc1Level=0 noiseLevel=0.2 filterCutoff=1500 hallLowCut=20 hallDamping=0";
        rms_db(Take::new(&patch(&[PLAIN, noise, changes])).send(on(60)).wait(3.0).hear(2.0))
    };
    for changes in ["hallMix=1 hallDecay=0.3", "hallMix=1 hallDecay=8", "hallMix=0.3", "hallMix=1 hallSize=0"] {
        let gain_db = level_db(&format!("hallEnabled=on {changes}")) - level_db("");
        assert!((-3.5..0.5).contains(&gain_db), "{changes}: {gain_db}");
    }
}

#[test]
fn the_chorus_detunes_its_sides_apart_and_keeps_the_loudness() {
    // The triangle moves the delay by 6 ms in half a second, which is 1.2 % of the pitch.
    let mut take =
        Take::new(&patch(&[PLAIN, "osc1Waveform=Sine chorusEnabled=on chorusMix=1 chorusDepth=1 chorusRate=1"]));
    take.send(on(81)).wait(0.7);
    let heard = [&take.left, &take.right].map(|side| Spectrum::of(&side[14_400..], RATE_HZ));
    assert!(
        (heard[0].strongest_hz() / 880.0 - 1.012).abs() < 1e-4
            && (heard[1].strongest_hz() / 880.0 - 0.988).abs() < 1e-4
    );
    assert!(heard[0].aliasing_db(&[880.0 * 1.012]) < -70.0);

    let level_db = |changes: &str| {
        rms_db(Take::new(&patch(&[PLAIN, "osc1Waveform=Saw", changes])).send(on(60)).send(on(67)).hear(4.0))
    };
    for mode in ["Vintage", "Ensemble"] {
        let gain_db = level_db(&format!("chorusEnabled=on chorusMode={mode}")) - level_db("");
        assert!(gain_db.abs() < 1.5, "{mode}: {gain_db}");
    }
}

#[test]
fn the_limiter_holds_its_ceiling_cleanly_and_leaves_the_rest_alone() {
    let play = |changes: &str| {
        let mut take = Take::new(&patch(&[PLAIN, "osc1Waveform=Sine limiterCeiling=-6", changes]));
        take.send(on(33)).wait(1.5);
        take
    };
    assert_eq!(play("limiterEnabled=on").distance(&play("")), 0.0);
    let limited = play("limiterEnabled=on masterVolume=2 osc1Level=1");
    assert!((0.5..=0.5012).contains(&peak(&limited.left)));
    let heard = Spectrum::of(&limited.left[36_000..], RATE_HZ);
    assert!(heard.tone_db(165.0) < heard.tone_db(55.0) - 70.0);

    let mut limiter = Limiter::new(RATE_HZ);
    assert_eq!(
        [[f32::NAN, f32::INFINITY], [0.5, -0.5], [4.0, -2.0]].map(|it| limiter.limit(it, 1.0)),
        [[0.0; 2], [0.5, -0.5], [1.0, -0.5]]
    );
}
