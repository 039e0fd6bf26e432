//! Makes the README's picture, and one of every page to look over: empty and busy, at 100 and 150 %.

use std::fs::File;
use std::path::Path;

use moondust_instance::{Author, Connection, Edit, LiveAudition};
use moondust_score::Scale;
use moondust_test_rig::{Home, json, wait_until};

use super::desktop::Desktop;

const PAGES: [&str; 10] =
    ["Keys", "Voice", "Motion", "Routes", "Space", "Swirl", "Colour", "Output", "Presets", "Settings"];
const CHORD: &str = "C3+G3+Eb4+Bb4:100";
const ROUTES: [&str; 9] = [
    "Voice LFO 1 -> filterCutoff 1.5 oct",
    "Macro 1 -> filterCutoff 2 oct",
    "Voice LFO 2 -> osc2PulseWidth 30%",
    "Pressure -> filterResonance 30%",
    "Wheel -> osc1Sync 40%",
    "Macro 2 -> osc1UnisonDetune 40%",
    "Macro 3 -> hallMix 50%",
    "Macro 4 -> filterDrive 60%",
    "Voice LFO 1 -> pitch 0.3 st via Pressure",
];
const JUST_SCALE: &str = "Just intonation in seven notes\n7\n9/8\n5/4\n4/3\n3/2\n5/3\n15/8\n2/1\n";

#[test]
#[ignore = "rewrites docs/images/editor.png"]
fn make_screenshots() {
    let project = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let folder = project.join("target/screenshots");
    std::fs::create_dir_all(&folder).unwrap();
    let mut desktop = Desktop::start(Home::new(), "Init").expect("Xvfb, xdotool and jackd");
    let instance = desktop.instance();
    for scale in [1.0, 1.5] {
        desktop.wait_for_size(scale);
        instance.load("Init", Author::Editor).unwrap();
        for state in ["empty", "busy"] {
            if state == "busy" {
                make_busy(&instance);
                instance.set_scale(Scale::parse(JUST_SCALE, None).ok(), Author::Editor).unwrap();
                desktop.client.ok("play_notes", json!({"notes": CHORD}));
            }
            for page in PAGES {
                desktop.open_page(page);
                if page == "Presets" {
                    desktop.wait_until_drawn("Tag: bass");
                }
                shoot(&desktop, &folder.join(format!("{page}-{state}-{}.png", scale * 100.0)));
            }
        }
        instance.set_scale(None, Author::Editor).unwrap();
        instance.play(&LiveAudition { notes: Vec::new(), tempo_bpm: 120.0 }).unwrap();
        desktop.click("Size: 150%");
    }

    // Again, so that the feed starts empty.
    desktop.restart();
    desktop.wait_for_size(1.5);
    desktop.open_page("Voice");
    make_busy(&desktop.instance());
    desktop.client.ok("play_notes", json!({"notes": CHORD}));
    wait_until("the chord to swell", || desktop.instance().meters().unwrap().short_term_lufs > Some(-24.0));
    shoot(&desktop, &project.join("docs/images/editor.png"));
}

fn make_busy(instance: &Connection) {
    instance.load("Halo Pad", Author::Editor).unwrap();
    let changes = [
        ("osc1UnisonVoices", "7"),
        ("osc1UnisonDetune", "0.3"),
        ("osc1UnisonWidth", "0.8"),
        ("osc2Waveform", "Square"),
        ("osc2PulseWidth", "35"),
        ("filterModel", "Ladder"),
        ("filterCutoff", "1.4 kHz"),
        ("filterResonance", "0.45"),
        ("filterEnvMode", "ADSR"),
        ("filterEnvAmount", "15"),
        ("envCurve", "0.6"),
        ("subOscOn", "on"),
        ("subOscLevel", "0.15"),
        ("noiseLevel", "0.03"),
        ("chorusEnabled", "on"),
        ("hallEnabled", "on"),
        ("limiterEnabled", "on"),
        ("voiceLfo1Rate", "0.4"),
        ("voiceLfo2Rate", "0.7"),
        ("macro1", "20"),
        ("macro3", "45"),
        ("masterVolume", "0.35"),
    ];
    let names: Vec<_> =
        ["Brightness", "Spread", "Distance", "Grit"].map(String::from).into_iter().enumerate().collect();
    let before = instance.read().unwrap().patch;
    let after = before.edited(changes).unwrap().with_routes(ROUTES).unwrap().patch;
    let edit = Edit::between(Author::Assistant("Your assistant".into()), &before, &after);
    instance.apply_with_macro_names(edit.with_note("A wide stack, with a ladder that breathes"), &names).unwrap();
}

fn shoot(desktop: &Desktop, file: &Path) {
    desktop.point_away();
    let (pixels, [width, height]) = desktop.picture();
    let mut encoder = png::Encoder::new(File::create(file).unwrap(), width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
}
