//! Makes the README's picture, and one of every page to look over: empty and busy, at 100 and 150 %.

use std::collections::HashSet;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use moondust_instance::{AuditionNote, Author, Connection, Edit, LiveAudition};
use moondust_score::Scale;
use moondust_test_rig::{Home, wait_until};

use super::desktop::Desktop;

const PAGES: [&str; 10] =
    ["Keys", "Voice", "Motion", "Routes", "Space", "Swirl", "Colour", "Output", "Presets", "Settings"];
const CHORD: [u8; 4] = [48, 55, 63, 70];
const ROUTES: [&str; 4] = [
    "Voice LFO 2 -> filterCutoff 1.5 oct",
    "LFO 1 -> osc2PulseWidth 30%",
    "Pressure -> filterResonance 30%",
    "Mod Env -> osc1Sync 40%",
];
const JUST_SCALE: &str = "Just intonation in seven notes\n7\n9/8\n5/4\n4/3\n3/2\n5/3\n15/8\n2/1\n";

#[test]
#[ignore = "rewrites docs/images/editor.png"]
fn make_screenshot_for_the_readme() {
    let mut desktop = Desktop::start(Home::new(), "Init").expect("Xvfb, xdotool and jackd");
    let instance = desktop.instance();
    make_busy(&instance);
    desktop.open_page("Settings");
    desktop.click("Size: 150%");
    desktop.wait_for_size(1.5);
    desktop.open_page("Voice");
    // By then the controls that the edit lit have gone out.
    desktop.point_away();
    desktop.wait_until_asleep_for(Duration::from_secs(6));
    hold_chord(&instance);
    let mut frames = HashSet::new();
    wait_until("the window to be moving", || frames.insert(desktop.picture().0) && frames.len() > 8);
    shoot(&desktop, &project().join("docs/images/editor.png"));
}

#[test]
#[ignore = "only makes pictures"]
fn make_screenshots_of_every_page() {
    let folder = project().join("target/screenshots");
    std::fs::create_dir_all(&folder).unwrap();
    let mut desktop = Desktop::start(Home::new(), "Init").expect("Xvfb, xdotool and jackd");
    let instance = desktop.instance();
    for scale in [1.0, 1.5] {
        desktop.wait_for_size(scale);
        for state in ["empty", "busy"] {
            if state == "busy" {
                make_busy(&instance);
                instance.set_scale(Scale::parse(JUST_SCALE, None).ok(), Author::Editor).unwrap();
            }
            for page in PAGES {
                if state == "busy" {
                    hold_chord(&instance);
                }
                desktop.open_page(page);
                if page == "Presets" {
                    desktop.wait_until_drawn("Tag: bass");
                }
                shoot(&desktop, &folder.join(format!("{page}-{state}-{}.png", scale * 100.0)));
            }
        }
        instance.play(&LiveAudition { notes: Vec::new(), tempo_bpm: 120.0 }).unwrap();
        instance.set_scale(None, Author::Editor).unwrap();
        instance.load("Init", Author::Editor).unwrap();
        desktop.click("Size: 150%");
    }
}

fn project() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn hold_chord(instance: &Connection) {
    let note = |key| AuditionNote { key, velocity: 0.8, start_s: 0.0, length_s: LiveAudition::MAX_LENGTH_S };
    instance.play(&LiveAudition { notes: CHORD.map(note).into(), tempo_bpm: 120.0 }).unwrap();
}

fn make_busy(instance: &Connection) {
    let before = instance.load("Corona Supersaw", Author::Editor).unwrap().after;
    let changes = [
        ("osc2Waveform", "Square"),
        ("osc2PulseWidth", "35"),
        ("osc2UnisonVoices", "3"),
        ("filterModel", "Ladder"),
        ("filterCutoff", "2.4 kHz"),
        ("filterResonance", "0.45"),
        ("filterEnvAmount", "15"),
        ("subOscOn", "on"),
        ("subOscLevel", "0.15"),
        ("noiseLevel", "0.03"),
        ("chorusEnabled", "on"),
        ("modEnvSustain", "0.2"),
        ("macro1", "20"),
        ("macro4", "45"),
    ];
    let after = before.edited(changes).unwrap().with_routes(ROUTES).unwrap().patch;
    let edit = Edit::between(Author::Assistant("Your assistant".into()), &before, &after);
    instance.apply(edit.with_note("Darker, through a ladder that breathes")).unwrap();
}

fn shoot(desktop: &Desktop, file: &Path) {
    desktop.point_away();
    let (pixels, [width, height]) = desktop.picture();
    let mut encoder = png::Encoder::new(File::create(file).unwrap(), width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
}
