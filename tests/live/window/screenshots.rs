//! Makes the README's picture, and one of every page at 100 and 150 % to look over.

use std::path::Path;
use std::process::Command;

use moondust_test_rig::{Client, Home, json};

use super::desktop::Desktop;

const PAGES: [&str; 7] = ["Voice", "Motion", "Space", "Colour", "Output", "Presets", "Settings"];
const CHORD: &str = "C3+G3+Eb4+Bb4:100";

#[test]
#[ignore = "rewrites docs/images/editor.png, and needs ImageMagick"]
fn make_screenshots() {
    let project = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let folder = project.join("target/screenshots");
    std::fs::create_dir_all(&folder).unwrap();
    let mut desktop = Desktop::start(Home::new(), "Halo Pad").expect("Xvfb, xdotool and jackd");
    desktop.client = Client::named(desktop.home.command().arg("mcp"), "Your assistant");
    desktop.open_page("Voice");
    let mut edit = |changes, note| desktop.client.ok("adjust_current_sound", json!({"changes": changes, "note": note}));
    edit(
        json!({"subOscOn": "on", "subOscWaveform": "Sine", "subOscLevel": 0.2, "noiseLevel": 0.04, "masterVolume": 0.35}),
        "More weight, and a little air",
    );

    for scale in [1.0, 1.5] {
        desktop.wait_for_size(scale);
        desktop.client.ok("play_notes", json!({"notes": CHORD}));
        for page in PAGES {
            desktop.open_page(page);
            if page == "Presets" {
                desktop.wait_until_drawn("Load Halo Pad");
            }
            shoot(&desktop, &folder.join(format!("{page}-{}.png", scale * 100.0)));
        }
        desktop.click("Size: 150%");
    }

    desktop.open_page("Voice");
    desktop.client.ok("play_notes", json!({"notes": CHORD}));
    let changes = json!({"filterCutoff": "1.4 kHz", "filterResonance": 0.42, "filterEnvAmount": 30});
    desktop.client.ok("adjust_current_sound", json!({"changes": changes, "note": "Darker, with a filter that blooms"}));
    shoot(&desktop, &project.join("docs/images/editor.png"));
}

fn shoot(desktop: &Desktop, file: &Path) {
    desktop.point_away();
    let crop = format!("{}x{}+0+0", 1200.0 * desktop.scale, 740.0 * desktop.scale);
    let mut convert = Command::new("convert");
    convert.arg(format!("xwd:{}", desktop.screen_file())).args(["-crop", &crop, "+repage", "-strip", "-quality", "95"]);
    // A palette makes the file a third of the size.
    convert.args(["+dither", "-colors", "256"]);
    assert!(convert.arg(file).status().unwrap().success());
}
