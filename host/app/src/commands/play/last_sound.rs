//! The app reopens as it was left, as a plugin does with its project.
//!
//! The sound is written whenever it changes and not only at the end, which a kill or a lost display never reaches.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::ensure;
use crossbeam_channel::{bounded, select};
use moondust_instance::threads::OwnedThread;
use moondust_instance::{Author, Instance, PresetSource};
use moondust_presets::{Entry, Origin, decode_text, read_limited, write_atomically};
use serde_json::{Value, json};

const FILE_NAME: &str = "app.json";
/// What the app opens on when it has nothing to remember. A chord on Init would clip.
const FIRST_SOUND: &str = "Corona Supersaw";
const VERSION: u64 = 1;
const MAX_BYTES: u64 = 4 << 20;
/// So that a drag does not write on every frame.
const LEAST_GAP: Duration = Duration::from_millis(200);
/// The window's own settings, such as the other side of an A/B comparison, change without a notice.
const LOOK_EVERY: Duration = Duration::from_secs(2);

/// Where to remember the sound. A file that could not be read, such as a newer Moondust's, is left as it is.
pub struct LastSound(Option<PathBuf>);

impl LastSound {
    pub fn recall(instance: &Instance) -> Self {
        let path = instance.folders().data().join(FILE_NAME);
        if !path.metadata().is_ok_and(|file| file.len() > 0) {
            _ = instance.load_entry(Entry { name: FIRST_SOUND.into(), origin: Origin::Factory }, Author::Host);
            // Restoring empties the undo stack, so that Undo does not lead to Init.
            _ = instance.restore(&instance.state());
        } else if let Err(error) =
            read_limited(&path, MAX_BYTES).map_err(Into::into).and_then(|bytes| restore(instance, &bytes))
        {
            tracing::warn!("the last sound is not remembered until {} is mended or deleted: {error}", path.display());
            return Self(None);
        }
        Self(Some(path))
    }

    /// Writes the sound after each change from now on, and a last time when the result is dropped.
    pub fn keep_up_with(self, instance: &Instance) -> Option<OwnedThread> {
        let (path, instance) = (self.0?, instance.clone());
        let ((change, changed), (stop, stopped)) = (bounded(1), bounded::<()>(0));
        let subscription = instance.subscribe(move |_| _ = change.try_send(()));
        let mut written = content(&instance);
        let run = move || {
            let (_subscription, mut has_warned) = (subscription, false);
            loop {
                let is_last = select! {
                    recv(stopped) -> _ => true,
                    recv(changed) -> _ => false,
                    default(LOOK_EVERY) => false,
                };
                let now = content(&instance);
                if is_last || now != written {
                    match write(&path, &now) {
                        Ok(()) => written = now,
                        Err(_) if std::mem::replace(&mut has_warned, true) => {}
                        Err(error) => tracing::warn!("the sound will not be remembered in {}: {error}", path.display()),
                    }
                    _ = stopped.recv_timeout(LEAST_GAP);
                }
                if is_last {
                    return;
                }
            }
        };
        let thread = OwnedThread::spawn("moondust-autosave", run, move || drop(stop));
        thread.inspect_err(|error| tracing::warn!("the sound will not be remembered: {error}")).ok()
    }
}

fn content(instance: &Instance) -> Value {
    // Asked before and after, as a state that is wrongly marked as saved would give way to its preset on reopening.
    let was_unsaved = instance.status().unsaved;
    let state: Value = serde_json::from_slice(&instance.state()).unwrap_or_default();
    json!({ "version": VERSION, "unsaved": was_unsaved || instance.status().unsaved, "instance": state })
}

fn write(path: &Path, content: &Value) -> anyhow::Result<()> {
    path.parent().map(std::fs::create_dir_all).transpose()?;
    Ok(write_atomically(path, format!("{content:#}\n").as_bytes())?)
}

fn restore(instance: &Instance, bytes: &[u8]) -> anyhow::Result<()> {
    let file: Value = serde_json::from_str(&decode_text(bytes))?;
    ensure!(file["version"].as_u64() <= Some(VERSION), "it was written by a newer Moondust");
    instance.restore(file["instance"].to_string().as_bytes())?;
    // With nothing of its own to keep, the app takes what has been done to its preset since.
    let preset = instance.status().preset;
    if let (Some(false), PresetSource::File(path)) = (file["unsaved"].as_bool(), preset.source) {
        let _ = instance.load_entry(Entry { name: preset.name, origin: Origin::File(path) }, Author::File);
    }
    Ok(())
}
