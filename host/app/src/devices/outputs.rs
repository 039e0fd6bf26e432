//! The computer's audio outputs, by name.

use cpal::traits::{DeviceTrait, HostTrait};
use cpal::{Device, Host};

/// Names the one output to use, or is `none`.
const OVERRIDE: &str = "MOONDUST_AUDIO";

pub struct NamedOutput {
    pub name: String,
    pub device: Device,
}

/// The outputs to try, best first, or why there are none. The last is a stand-in if the chosen one is missing.
pub fn candidates(chosen: Option<&str>) -> Result<Vec<NamedOutput>, String> {
    super::hush_alsa();
    if let Some(name) = super::override_from(OVERRIDE) {
        return find(&name).map(|output| vec![output]);
    }
    let chosen = chosen.and_then(|name| find(name).ok());
    let defaults = hosts().filter_map(|host| host.default_output_device()).filter_map(named);
    Ok(chosen.into_iter().chain(defaults).collect())
}

/// Whether `name` is the output that was asked for, so that there is no better one to wait for.
pub fn is_wanted(name: &str, chosen: Option<&str>) -> bool {
    super::override_from(OVERRIDE).is_some() || chosen.is_none_or(|chosen| chosen == name)
}

pub fn names() -> Vec<String> {
    super::hush_alsa();
    match super::override_from(OVERRIDE) {
        Some(name) => find(&name).into_iter().map(|output| output.name).collect(),
        None => hosts().flat_map(|host| outputs_of(&host)).map(|output| output.name).collect(),
    }
}

fn find(name: &str) -> Result<NamedOutput, String> {
    if name.eq_ignore_ascii_case("none") {
        return Err(format!("there is no audio device, as {OVERRIDE} is \"none\""));
    }
    // A sound system's own name, such as JACK, means its default output, and the others are left alone.
    if let Some(system) = cpal::available_hosts().into_iter().find(|id| id.name().eq_ignore_ascii_case(name)) {
        let output = cpal::host_from_id(system).ok().and_then(|host| host.default_output_device()).and_then(named);
        return output.ok_or_else(|| format!("there is no audio device, as {} is not running", system.name()));
    }
    let output = hosts().flat_map(|host| outputs_of(&host)).find(|output| output.name == name);
    output.ok_or_else(|| format!("there is no audio device called {name:?}"))
}

/// The system's usual one first.
fn hosts() -> impl Iterator<Item = Host> {
    let usual = cpal::default_host();
    let usual_id = usual.id();
    let others = cpal::available_hosts().into_iter().filter(move |id| *id != usual_id);
    std::iter::once(usual).chain(others.filter_map(|id| cpal::host_from_id(id).ok()))
}

fn outputs_of(host: &Host) -> Vec<NamedOutput> {
    let mut outputs: Vec<NamedOutput> = Vec::new();
    for NamedOutput { name, device } in host.output_devices().into_iter().flatten().filter_map(named) {
        // ALSA offers one card in several ways under one name.
        let name = match device.id() {
            Ok(id) if outputs.iter().any(|earlier| earlier.name == name) => format!("{name} ({})", id.id()),
            _ => name,
        };
        outputs.push(NamedOutput { name, device });
    }
    outputs
}

fn named(device: Device) -> Option<NamedOutput> {
    Some(NamedOutput { name: device.description().ok()?.name().to_owned(), device })
}
