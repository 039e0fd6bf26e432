//! `moondust play`: the standalone app.

mod last_sound;
mod terminal;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, anyhow, bail};
use moondust_instance::{Author, Instance, Role, Setup};
use moondust_presets::{Folders, Library};

use crate::devices::{self, AppDevices, DeviceSettings};
use last_sound::LastSound;

#[derive(clap::Args, Default)]
pub struct Args {
    /// A preset's name or path, or Init. Without one, the sound that the app was left on
    preset: Option<String>,
    /// Run in the terminal, until Ctrl-C
    #[arg(long)]
    no_window: bool,
    /// List the audio outputs and MIDI inputs, and exit
    #[arg(long, conflicts_with_all = ["preset", "output", "buffer", "midi_input"])]
    list_devices: bool,
    /// The audio output: part of its name, or "default". Remembered
    #[arg(long, value_name = "NAME")]
    output: Option<String>,
    /// The audio buffer's length; shorter answers sooner, longer crackles less. Remembered
    #[arg(long, value_name = "FRAMES", value_parser = clap::value_parser!(u32).range(16..=8192))]
    buffer: Option<u32>,
    /// Listen only to this MIDI input: part of its name, or "all". May be repeated. Remembered
    #[arg(long, value_name = "NAME")]
    midi_input: Vec<String>,
}

pub fn run(args: Args, json: bool) -> anyhow::Result<()> {
    let folders = Folders::from_environment()?;
    let recalled = DeviceSettings::recall(&folders);
    if args.list_devices {
        terminal::list_devices(&recalled, json);
        return Ok(());
    }
    if !args.no_window {
        crate::window::check_display()?;
        #[cfg(windows)]
        crate::console::close_if_ours();
    }
    let settings = with_choices(recalled.clone(), &args)?;

    let instance = Instance::new(Setup::new(folders.clone(), Role::App));
    instance.set_host("Moondust app");
    let last_sound = LastSound::recall(&instance);
    if let Some(preset) = &args.preset {
        let (entry, _) = Library::open(&folders).load_name_or_path(preset)?;
        instance.load_entry(entry, Author::Editor)?;
    }
    if settings != recalled
        && let Err(problem) = settings.remember(&folders)
    {
        tracing::warn!("{problem}");
    }

    let quit = Arc::new(AtomicBool::new(false));
    let on_signal = quit.clone();
    ctrlc::set_handler(move || on_signal.store(true, Ordering::Relaxed)).context("cannot catch Ctrl-C")?;
    let devices = AppDevices::open(&instance, settings);
    let (autosave, running) = (last_sound.keep_up_with(&instance), instance.start());
    // In this order, so that no assistant's edit comes after the last write.
    let finish = move || drop((running, autosave));
    if !args.no_window {
        return crate::window::run(instance, Box::new(devices), quit, Box::new(finish));
    }
    terminal::report_until(&quit, &instance, &devices, json);
    finish();
    Ok(())
}

fn with_choices(mut settings: DeviceSettings, args: &Args) -> anyhow::Result<DeviceSettings> {
    match args.output.as_deref() {
        Some(name) if name.eq_ignore_ascii_case("default") => settings.output = None,
        Some(name) => settings.output = Some(pick("audio output", name, &devices::output_names())?),
        None => {}
    }
    settings.buffer_frames = args.buffer.or(settings.buffer_frames);
    if args.midi_input.iter().any(|name| name.eq_ignore_ascii_case("all")) {
        settings.ignored_midi_inputs.clear();
    } else if !args.midi_input.is_empty() {
        let inputs = devices::midi_input_names();
        settings.ignored_midi_inputs.extend(inputs.iter().cloned());
        for name in &args.midi_input {
            settings.ignored_midi_inputs.remove(&pick("MIDI input", name, &inputs)?);
        }
    }
    Ok(settings)
}

/// The one name that is, or else contains, what was typed.
fn pick(kind: &str, typed: &str, names: &[String]) -> anyhow::Result<String> {
    let wanted = typed.trim().to_lowercase();
    if let Some(exact) = names.iter().find(|name| name.to_lowercase() == wanted) {
        return Ok(exact.clone());
    }
    match &names.iter().filter(|name| name.to_lowercase().contains(&wanted)).collect::<Vec<_>>()[..] {
        [only] => Ok(only.to_string()),
        [] if names.is_empty() => bail!("there is no {kind} called {typed:?}, nor any other"),
        [] => bail!("there is no {kind} called {typed:?}; there are {names:?}"),
        several => Err(anyhow!("more than one {kind} matches {typed:?}: {several:?}")),
    }
}

#[cfg(test)]
mod tests {
    use super::pick;

    #[test]
    fn a_device_is_picked_by_any_part_of_its_name_that_is_clear() {
        let names = ["USB Audio", "USB Audio 2", "Speakers"].map(String::from);
        assert_eq!(pick("output", "speak", &names).unwrap(), "Speakers");
        assert_eq!(pick("output", "usb audio", &names).unwrap(), "USB Audio");
        assert!(pick("output", "usb", &names).unwrap_err().to_string().contains("more than one"));
        assert!(pick("output", "hdmi", &names).unwrap_err().to_string().contains("Speakers"));
    }
}
