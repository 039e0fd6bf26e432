//! What Moondust adds to Space Dust's format: its own parameters, routes and the macros' names.

use moondust_engine::menus::RouteSource;
use moondust_engine::{Param, Patch, Route, RouteTarget};
use moondust_presets::{Preset, factory_names, factory_sound};

/// It must open in every later release, so never regenerate it.
const FORMAT_2: &str = include_str!("../fixtures/format-2.sdpreset");

fn parse(xml: &str) -> Preset {
    Preset::parse(xml.as_bytes(), "test").unwrap()
}

fn with_values(values: &[(&str, &str)]) -> Preset {
    let params: String = values.iter().map(|(id, value)| format!("<PARAM id='{id}' value='{value}'/>")).collect();
    parse(&format!("<PARAMETERS>{params}</PARAMETERS>"))
}

fn lines(patch: &Patch) -> Vec<String> {
    patch.routes().map(|(_, route)| patch.show_route(route)).collect()
}

#[test]
fn format_2_opens_whole_and_is_written_as_it_was() {
    let preset = parse(FORMAT_2);
    assert_eq!(preset.macro_names, ["Bite", "", "Air & space", ""]);
    assert_eq!((preset.patch.show(Param::FilterModel), preset.warnings()), ("Ladder".into(), vec![]));
    let routes: Vec<_> =
        preset.patch.routes().map(|(_, it)| (it.source, it.target, it.amount_percent, it.via)).collect();
    let expected = [
        (RouteSource::Macro1, RouteTarget::Param(Param::FilterCutoff), 30.0, RouteSource::Off),
        (RouteSource::VoiceLfo1, RouteTarget::Pitch, 0.5, RouteSource::Pressure),
    ];
    assert_eq!(routes, expected);
    let xml = preset.to_xml("Stack");
    FORMAT_2.lines().for_each(|line| assert!(xml.contains(line), "{line} was lost"));
    assert_eq!(xml.matches("<PARAM ").count(), 206 + FORMAT_2.matches("<PARAM ").count());
}

#[test]
fn only_a_preset_with_the_new_parts_states_a_format_and_warns_of_space_dust() {
    let plain = Preset::new(Patch::default().with(Param::VelocityToVolume, 50.0));
    assert!(!plain.to_xml("x").contains("moondust") && plain.space_dust_warning().is_none());
    let warning = parse(FORMAT_2).space_dust_warning().unwrap();
    for part in ["original Space Dust will not play", "osc1UnisonVoices", "filterModel", "2 routes"] {
        assert!(warning.contains(part), "{warning}");
    }
    let unheard = Preset::new(Patch::default().with(Param::HallDecay, 9.0));
    assert!(unheard.to_xml("x").contains("moondustFormat=\"2\"") && unheard.space_dust_warning().is_none());
    assert!(factory_names().all(|name| factory_sound(name).unwrap().warnings().is_empty()));
}

#[test]
fn a_later_format_plays_with_a_warning_and_keeps_its_number() {
    let preset = parse(&FORMAT_2.replace("Format=\"2\"", "Format=\"3\""));
    assert!(preset.warnings()[0].contains("newer Moondust"));
    assert_eq!(preset.patch, parse(FORMAT_2).patch);
    assert_eq!(preset.to_xml("x").matches("moondustFormat=\"3\"").count(), 1);
    assert_eq!(parse(&preset.to_xml("Stack")), preset);
}

#[test]
fn space_dust_v2s_unison_and_sync_play_and_stay_in_its_files() {
    let mut preset =
        with_values(&[("osc2UnisonVoices", "7.0"), ("osc2UnisonWidth", "0.5"), ("osc1Sync", "0.0"), ("lfo3Rate", "1")]);
    assert_eq!([Param::Osc2UnisonVoices, Param::Osc2UnisonWidth].map(|param| preset.patch[param]), [7.0, 0.5]);
    assert!(!preset.warnings().concat().contains("Unison"));
    preset.set(Param::Osc2UnisonVoices, 1.0);
    let xml = preset.to_xml("x");
    assert!(xml.contains(r#""osc1Sync" value="0.0""#) && xml.contains(r#""osc2UnisonVoices" value="1.0""#), "{xml}");
}

#[test]
fn typed_routes_and_short_attacks_are_read_in_their_units() {
    let preset = with_values(&[
        ("route1Amount", "2 oct"),
        ("route1Source", "Wheel"),
        ("route1Target", "filterCutoff"),
        ("filterCutoff", "500"),
        ("envAttack", "1 ms"),
    ]);
    assert_eq!((lines(&preset.patch), preset.warnings()), (vec!["Wheel -> filterCutoff 2 oct".into()], vec![]));
    assert!((preset.patch.attack_s(Param::EnvAttack) - 0.001).abs() < 1e-5);
}

#[test]
fn an_unknown_route_is_silent_named_and_kept_even_when_its_slot_is_needed() {
    for unknown in ["route1Source", "route1Target", "route1Via"] {
        let known = [("route1Source", "3"), ("route1Target", "15"), ("route1Amount", "40")];
        let values: Vec<_> = known.into_iter().filter(|(id, _)| *id != unknown).chain([(unknown, "999")]).collect();
        let mut preset = with_values(&values);
        assert_eq!(preset.patch, Patch::default());
        let warning = preset.warnings().concat();
        assert!(warning.contains("Route 1") && warning.contains("999") && warning.contains("40%"), "{warning}");
        assert!(preset.to_xml("x").contains(&format!("\"{unknown}\" value=\"999\"")));

        let mut add = |target| {
            let route = Route { source: RouteSource::Key, target, amount_percent: 5.0, via: RouteSource::Off };
            preset.patch.set_route(route).unwrap();
            parse(&preset.to_xml("x"))
        };
        let outcomes: Vec<Preset> = RouteTarget::all().take(16).map(&mut add).collect();
        assert_eq!(lines(&outcomes[0].patch).len(), 1);
        assert!(outcomes[0].warnings().concat().contains("Route 16"));
        assert_eq!(outcomes[15].patch, preset.patch);
        assert!(outcomes[15].to_xml("x").contains(&format!("\"{}\" value=\"999\"", unknown.replace('1', "17"))));
    }
}
