//! Checks of what makes sound: plugins, devices and running instances.

use std::path::Path;

use moondust_instance::{Directory, Found, Source};
use moondust_presets::Folders;

use super::VERSION;
use super::finding::Finding;
use crate::commands::setup::places::Places;
use crate::commands::setup::plugins::{self, PluginBundle};
use crate::devices;

pub fn check_plugins(places: &Places) -> Vec<Finding> {
    let install = plugins::beside_this_program().map_or(plugins::HOW_TO_GET, |_| "run `moondust setup`");
    let mut findings = Vec::new();
    for plugin in PluginBundle::ALL {
        let (own, shared) = (plugin.installed(places), plugin.installed_for_all());
        if own.exists() {
            findings.push(installed(plugin, &own, install));
        }
        if shared.exists() {
            findings.push(installed(plugin, &shared, "remove or replace that copy by hand"));
        }
        if !own.exists() && !shared.exists() {
            findings.push(Finding::warn(plugin.name(), format!("not installed at {}", own.display()), install));
        }
    }
    findings
}

fn installed(plugin: PluginBundle, bundle: &Path, fix: &str) -> Finding {
    let (name, shown) = (plugin.name(), bundle.display());
    match plugins::version(bundle) {
        Some(version) if version == VERSION => Finding::ok(name, format!("{version} at {shown}")),
        Some(version) => Finding::fail(name, format!("{shown} is {version}, but this command is {VERSION}"), fix),
        None => Finding::fail(name, format!("{shown} is damaged or cannot be read"), fix),
    }
}

struct Silence;

impl Source for Silence {
    fn render(&mut self, left: &mut [f32], right: &mut [f32]) {
        left.fill(0.0);
        right.fill(0.0);
    }
}

pub fn check_devices(folders: &Folders) -> Vec<Finding> {
    let status = devices::output(folders).open(Box::new(|_| Box::new(Silence))).status();
    let fix = "connect or free an output, and choose it in the app's settings. The plugins and rendering need none";
    let audio = match status.device {
        Ok(name) => Finding::ok("Audio", format!("{name} opens at {} Hz", status.rate_hz)),
        Err(cause) => Finding::warn("Audio", cause, fix),
    };
    let inputs = devices::midi_input_names();
    let midi = if inputs.is_empty() { "no keyboard is connected".into() } else { inputs.join(", ") };
    vec![audio, Finding::ok("MIDI", midi)]
}

pub fn check_instances(folders: &Folders) -> Vec<Finding> {
    let running = Directory::new(folders).list();
    if running.is_empty() {
        return vec![Finding::ok("Instances", "no plugin or app is running")];
    }
    running.into_iter().map(instance).collect()
}

fn instance(Found { connection, sound }: Found) -> Finding {
    let (id, restart) = (connection.id(), "save your work, and restart the DAW or the app that it runs in");
    let status = match sound {
        Ok(sound) => sound.status,
        Err(cause) => return Finding::fail("Instance", format!("{id}: {cause}"), restart),
    };
    let about = format!("{id} in {}, with {:?}", status.host, status.preset.name);
    if !status.problems.is_empty() {
        let fix = format!("remove that cause; if it stays, {restart}");
        Finding::warn("Instance", format!("{about}: {}", status.problems.join("; ")), fix)
    } else if status.options.refuse_outside_edits {
        Finding::warn("Instance", format!("{about}, refuses assistants' edits"), "allow them in its settings")
    } else {
        Finding::ok("Instance", about)
    }
}
