//! One thing that setup does. It can be described before it is done.

use std::fmt;
use std::path::PathBuf;

use anyhow::Result;
use moondust_presets::Folders;
use serde::Serialize;

use super::clients::AssistantApp;
use super::launch::Launch;
use super::places::Places;
use super::plugins::{self, PluginBundle};
use super::registration::Config;

pub enum SetupStep {
    /// From this folder.
    Install(PluginBundle, PathBuf),
    Uninstall(PluginBundle),
    Register(AssistantApp, Launch),
    Unregister(AssistantApp),
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Planned,
    Done,
    Unchanged,
    Failed,
}

#[derive(Serialize)]
pub struct StepOutcome {
    subject: &'static str,
    pub state: State,
    path: PathBuf,
    text: String,
    backup: Option<PathBuf>,
}

impl SetupStep {
    pub fn plan(&self, places: &Places) -> StepOutcome {
        self.take(places, State::Planned)
    }

    /// Reads everything afresh, as an assistant may have saved its config since the plan was shown.
    pub fn apply(&self, places: &Places) -> StepOutcome {
        self.take(places, State::Done)
    }

    fn take(&self, places: &Places, state: State) -> StepOutcome {
        let (subject, path) = match self {
            SetupStep::Install(plugin, _) | SetupStep::Uninstall(plugin) => (plugin.name(), plugin.installed(places)),
            SetupStep::Register(client, _) | SetupStep::Unregister(client) => {
                (client.name(), client.config_path(places))
            }
        };
        let shown = path.display();
        let (change, no_change) = match self {
            SetupStep::Install(..) => (format!("copy the plugin to {shown}"), "installed already"),
            SetupStep::Uninstall(_) => (format!("remove {shown}"), "not installed"),
            SetupStep::Register(..) => (format!("register the server in {shown}"), "registered already"),
            SetupStep::Unregister(_) => (format!("take the server out of {shown}"), "not registered by setup"),
        };
        let mut backup = None;
        let (state, text) = match self.change(places, state == State::Done, &mut backup) {
            Ok(true) => (state, change),
            Ok(false) => (State::Unchanged, no_change.into()),
            Err(error) => (State::Failed, format!("{error:#}")),
        };
        StepOutcome { subject, state, path, text, backup }
    }

    /// Whether there is, or was, anything to change.
    fn change(&self, places: &Places, is_real: bool, backup: &mut Option<PathBuf>) -> Result<bool> {
        let rewrite = match self {
            SetupStep::Install(plugin, folder) => {
                let (source, target) = (plugin.inside(folder), plugin.installed(places));
                let differs = !plugins::are_same(&source, &target);
                return if differs && is_real {
                    // A plugin in a Flatpak DAW shares this folder only if it is there already.
                    _ = Folders::from_environment().map(|folders| std::fs::create_dir_all(folders.data()));
                    plugins::install(&source, &target).map(|()| true)
                } else {
                    Ok(differs)
                };
            }
            SetupStep::Uninstall(plugin) => {
                let target = plugin.installed(places);
                let exists = target.symlink_metadata().is_ok();
                return if exists && is_real { plugins::remove(&target).map(|()| true) } else { Ok(exists) };
            }
            SetupStep::Register(client, launch) => Config::read(*client, places)?.register(launch)?,
            SetupStep::Unregister(client) => Config::read(*client, places)?.unregister()?,
        };
        if let Some(rewrite) = rewrite.as_ref().filter(|_| is_real) {
            *backup = rewrite.apply()?;
        }
        Ok(rewrite.is_some())
    }
}

impl fmt::Display for StepOutcome {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "  {:<16}", self.subject)?;
        match (self.state, &self.backup) {
            (State::Planned, _) => write!(out, "will {}", self.text),
            (State::Done, None) => write!(out, "done"),
            (State::Done, Some(backup)) => write!(out, "done; the old config is kept as {}", backup.display()),
            (State::Unchanged, _) => write!(out, "{}", self.text),
            (State::Failed, _) => write!(out, "left as it is: {}", self.text),
        }
    }
}
