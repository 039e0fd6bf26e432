//! Words on the wheel and on a macro.

use moondust_engine::{Event, Param, Patch};
use moondust_listen::{Audition, Controller, ShapeRequest, Word, measure};
use moondust_score::{Phrase, TimedEvent};
use moondust_test_rig::assert_says;

use super::{ask, refusal, sound};

#[test]
fn a_word_on_the_wheel_grows_steadily_from_the_sound_as_it_was() {
    let lead = sound("Comet Lead");
    let audition = Audition::suiting(&lead, "", 120.0);
    let routed = ask(&lead, &ShapeRequest::new("put much darker on the mod wheel")).unwrap().patch;
    assert_eq!(audition.render(&routed).unwrap(), audition.render(&lead).unwrap());
    let at = |value: u8| {
        let wheel = TimedEvent { at_s: 0.0, event: Event::Controller { channel: 0, number: 1, value } };
        let phrase =
            Phrase::from_events([&[wheel], audition.phrase().events()].concat(), audition.phrase().tempo().clone());
        measure(&Audition::of(phrase).unwrap().render(&routed).unwrap()).unwrap()
    };
    let path = [0, 25, 51, 76, 102, 127].map(at);
    assert!(path.is_sorted_by(|first, next| next.tone.centroid_hz < 0.95 * first.tone.centroid_hz));
    assert!(path[5].tone.centroid_hz < 0.6 * path[0].tone.centroid_hz);
    assert!(path.iter().all(|found| (found.level.integrated_lufs - path[0].level.integrated_lufs).abs() <= 1.5));
}

#[test]
fn a_macro_brings_in_an_effect_and_takes_the_words_name() {
    let dry = sound("Pixel Arp");
    let audition = Audition::suiting(&dry, "", 120.0);
    let mut request = ShapeRequest::new("more space");
    request.on = Some(Controller::Macro2);
    let shaped = ask(&dry, &request).unwrap();
    assert_eq!(shaped.macro_name, Some((1, "More space".into())));
    let more_space = Word::ALL.into_iter().find(|word| word.name() == "more space").unwrap();
    let thresholds = |percent: f32| {
        let turned: Patch = shaped.patch.clone().with(Param::Macro2, percent);
        more_space.shift(&dry, &turned, &audition).unwrap().thresholds
    };
    let path = [0.0, 50.0, 100.0].map(thresholds);
    assert!(path[0].abs() < 0.02 && path[1] > 0.3 && path[2] > (path[1] + 0.3).max(1.0), "{path:?}");
}

#[test]
fn what_routes_cannot_do_is_refused() {
    let lead = sound("Comet Lead");
    assert_says(&refusal(&lead, &ShapeRequest::new("square on the wheel")), &["a route cannot turn osc1Waveform"]);
    let mut request = ShapeRequest::new("darker on the wheel");
    request.space_dust_only = true;
    assert_says(&refusal(&lead, &request), &["Space Dust has no routes"]);
}
