//! Macros, routes, scales and the arpeggiator in a host.

use crate::hosts::Input::{Off, On};
use crate::hosts::{AudioThread, Clap, Host, RATE_HZ, Rack, isolated};
use moondust_engine::{Param, Patch};
use moondust_instance::{Author, Directory, Edit};
use moondust_presets::Folders;
use moondust_score::Scale;
use moondust_test_rig::{Home, peak, strongest_hz};

in_both_formats!(
    an_automated_macro_its_route_and_a_scale_survive_saving_and_reopening,
    only_menus_that_may_grow_cannot_be_automated,
    the_arpeggiator_follows_the_hosts_grid,
    the_tail_follows_the_hall,
);

fn an_automated_macro_its_route_and_a_scale_survive_saving_and_reopening<H: Host>(home: &Home) {
    let cents_of = |rack: &mut Rack<H>, key: u8| {
        let hz = strongest_hz(&rack.play(&[On(key)], 0.5)[4800..], RATE_HZ);
        rack.play(&[Off(key)], 1.0);
        1200.0 * hz.log2()
    };
    let instance = || Directory::new(&Folders::under(home.path())).connections().remove(0);
    let mut rack = Rack::<H>::sine(&[]);
    let mut routed = Patch::default();
    routed.set_route(routed.parse_route("Macro 1 -> pitch 12 st").unwrap()).unwrap();
    instance()
        .apply_with_macro_names(Edit::between(Author::Editor, &Patch::default(), &routed), &[(0, "Rise".into())])
        .unwrap();
    let five_steps = Scale::parse("Five equal steps\n5\n240.0\n480.0\n720.0\n960.0\n2/1\n", None).unwrap();
    instance().set_scale(Some(five_steps), Author::Editor).unwrap();
    rack.hear(3);

    let at_rest = cents_of(&mut rack, 60);
    rack.play(&[rack.set(Param::Macro1, 50.0)], 0.1);
    let state = rack.host.save();
    for is_reopened in [false, true] {
        if is_reopened {
            drop(rack);
            rack = Rack::<H>::new();
            assert!(rack.host.restore(&state));
        }
        let above = [60, 61].map(|key| cents_of(&mut rack, key) - at_rest);
        assert!((above[0] - 600.0).abs() < 4.0 && (above[1] - 840.0).abs() < 4.0, "{above:?}, {is_reopened}");
        assert_eq!(instance().macro_names().unwrap()[0], "Rise");
    }
}

fn only_menus_that_may_grow_cannot_be_automated<H: Host>(_: &Home) {
    let infos = Rack::<H>::inactive().host.params();
    let is_automatable = |param: Param| infos.iter().find(|info| info.name == param.name()).unwrap().is_automatable;
    assert!(Param::ALL.into_iter().all(|param| is_automatable(param) == param.is_automatable()));
    assert_eq!(
        [Param::Route1Target, Param::Route1Amount, Param::Osc1Waveform].map(is_automatable),
        [false, true, true]
    );
}

fn the_arpeggiator_follows_the_hosts_grid<H: Host>(_: &Home) {
    let eighths = Patch::default().parse(Param::ArpRate, "1/8").unwrap().value;
    let gate = Param::ArpGate.from_knob(0.25);
    for (tempo_bpm, start_beats) in [(120.0, 0.0), (90.0, 4.3), (140.0, 1001.75)] {
        let mut rack = Rack::<H>::sine(&[
            (Param::ArpEnabled, 1.0),
            (Param::ArpRate, eighths),
            (Param::ArpGate, gate),
            (Param::EnvRelease, 0.01),
        ]);
        (rack.song.tempo_bpm, rack.song.position_beats, rack.song.playing) = (tempo_bpm, start_beats, true);
        let audio = rack.play(&[On(69), On(73)], 2.0);
        let frames_a_beat = 60.0 / tempo_bpm * f64::from(RATE_HZ);
        // By the slope, as the DC blocker lets a little offset die away between the notes.
        let slopes: Vec<f32> = [0.0].into_iter().chain(audio.windows(2).map(|pair| pair[1] - pair[0])).collect();
        let is_onset = |frame: &usize| slopes[*frame].abs() > 2e-5 && peak(&slopes[frame - 200..*frame]) <= 2e-5;
        let onsets: Vec<_> = (200..audio.len()).filter(is_onset).collect();
        assert!(onsets.len() >= 5, "{onsets:?}");
        for frame in onsets {
            let beats = start_beats + frame as f64 / frames_a_beat;
            let late_frames = (beats - (beats * 2.0).round() / 2.0) * frames_a_beat;
            assert!((-1.0..12.0).contains(&late_frames), "{late_frames} frames late at beat {beats}");
        }
    }
}

fn the_tail_follows_the_hall<H: Host>(_: &Home) {
    for decay_s in [1.0, 6.0] {
        let mut rack = Rack::<H>::with(&[(Param::HallEnabled, 1.0), (Param::HallDecay, decay_s)]);
        let tail_s = rack.player.as_mut().unwrap().tail_frames() as f32 / RATE_HZ;
        assert!((decay_s..2.0 * decay_s + 2.0).contains(&tail_s), "{tail_s} s for a decay of {decay_s} s");
        let loudest = peak(&rack.play(&[On(57)], 0.3));
        rack.play(&[Off(57)], tail_s);
        assert!(peak(&rack.play(&[], 0.1)) < loudest / 1000.0, "still sounding after {tail_s} s");
    }
}

#[test]
fn the_macros_lead_the_first_page_of_a_controller() {
    isolated(|_| {
        let mut rack = Rack::<Clap>::inactive();
        let macros = [Param::Macro1, Param::Macro2, Param::Macro3, Param::Macro4].map(|param| rack.id(param));
        assert_eq!(rack.host.first_controller_page()[..4], macros);
    });
}
