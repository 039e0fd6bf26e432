//! Playing a phrase with one sound after another.

use std::time::Duration;

use anyhow::{Result, anyhow};
use moondust_engine::Patch;
use moondust_instance::{Author, Edit, Instance, LiveAudition, Role, Setup};
use moondust_presets::Folders;
use moondust_score::Phrase;

/// For each sound to ring out before the next.
const PAUSE: Duration = Duration::from_secs(2);

/// The error says why nothing can be heard.
pub fn play_in_turn(sounds: &[(&str, &Patch)], phrase: &Phrase, announce: impl Fn(&str, &str)) -> Result<()> {
    let folders = Folders::from_environment()?;
    let synth = Instance::new(Setup::new(folders.clone(), Role::Embedded));
    let source = synth.clone();
    let playback = crate::devices::output(&folders).open(Box::new(move |rate_hz| Box::new(source.audio_side(rate_hz))));
    let device = playback.status().device.map_err(|cause| anyhow!(cause))?;
    let audition = LiveAudition::of(phrase);
    for (name, patch) in sounds {
        announce(name, &device);
        synth.apply(Edit::between(Author::File, &synth.patch(), patch))?;
        synth.play(&audition)?;
        std::thread::sleep(Duration::from_secs_f64(audition.length_s()) + PAUSE);
    }
    Ok(())
}
