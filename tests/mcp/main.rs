//! `moondust mcp` and `moondust demo`, end to end.

mod choosing;
mod current;
mod demo;
mod ears;
mod instances;
#[cfg(target_os = "linux")]
mod limits;
mod original;
mod presets;
mod protocol;
mod routes;
mod safety;
mod scales;

use moondust_test_rig::{Client, Home, Value, assert_says, json};

/// A bright saw with a plain low-pass.
const BRIGHT: [(&str, f32); 4] =
    [("osc1Waveform", 2.0), ("osc2Level", 0.0), ("osc1Level", 0.5), ("filterCutoff", 6_000.0)];

/// A server whose current sound is the user's preset "Bright".
fn with_bright_loaded() -> (Home, Client) {
    let home = Home::new();
    home.write_preset("Bright", &BRIGHT);
    let mut client = Client::start(&home);
    client.ok("load_preset", json!({"preset": "Bright"}));
    (home, client)
}

fn cutoff(value: &str) -> Value {
    json!({"changes": {"filterCutoff": value}})
}

fn current_settings(client: &mut Client) -> String {
    client.ok("read_current_sound", json!({}))
}
