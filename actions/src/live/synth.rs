//! One synth, ours or the original, behind the same few calls.

use std::sync::Arc;

use anyhow::{Result, anyhow, bail};
use moondust_instance::{Applied, Author, Connection, Edit, Error, LiveSound, MacroNames, Role, Status, Step};
use moondust_score::Scale;

use super::space_dust::SpaceDust;
use crate::Direction;
use crate::text::ago;

/// What `instance` takes for the server's own synth.
pub(super) const BUILT_IN: &str = "built-in";
/// What `instance` takes for the original Space Dust.
pub(super) const SPACE_DUST: &str = "space-dust";

#[derive(Clone)]
#[non_exhaustive]
pub enum Synth {
    BuiltIn(Connection),
    /// A plugin, an app or a song's track.
    Running(Connection),
    SpaceDust(Arc<SpaceDust>),
}

/// A synth, and its sound when it was last asked.
#[derive(Clone)]
#[non_exhaustive]
pub struct Snapshot {
    pub synth: Synth,
    pub sound: LiveSound,
}

/// What a call did to a synth.
#[non_exhaustive]
pub struct SoundChange {
    pub applied: Applied,
    /// Only the original has to confirm an edit, and may not.
    pub confirmed: Option<bool>,
}

impl Synth {
    /// What `instance` takes to mean this synth.
    pub fn id(&self) -> &str {
        match self {
            Synth::BuiltIn(_) => BUILT_IN,
            Synth::Running(connection) => connection.id(),
            Synth::SpaceDust(_) => SPACE_DUST,
        }
    }

    /// `None` for the original, which can only be reached through its files.
    pub fn connection(&self) -> Option<&Connection> {
        match self {
            Synth::BuiltIn(connection) | Synth::Running(connection) => Some(connection),
            Synth::SpaceDust(_) => None,
        }
    }

    pub fn snapshot(self) -> Result<Snapshot> {
        let sound = match &self {
            Synth::BuiltIn(connection) | Synth::Running(connection) => {
                connection.read().map_err(|error| explained(&format!("instance {}", self.id()), error))?
            }
            Synth::SpaceDust(original) => original.read()?,
        };
        Ok(Snapshot { synth: self, sound })
    }
}

impl Snapshot {
    pub fn status(&self) -> &Status {
        &self.sound.status
    }

    /// Names the synth so that both the musician and the next call can tell which it is.
    pub fn name(&self) -> String {
        let Status { id, role, options, host, track, .. } = self.status();
        let kind = match (&self.synth, role) {
            (Synth::BuiltIn(_), _) => return "the built-in synth".into(),
            (Synth::SpaceDust(_), _) => return "the original Space Dust".into(),
            (_, Role::Plugin) => format!("the plugin in {host}"),
            (_, Role::Track) => "the song's synth".into(),
            _ => "the Moondust app".into(),
        };
        let track = track.as_ref().map(|track| format!(" on track {track:?}")).unwrap_or_default();
        let given = if options.name.is_empty() { String::new() } else { format!(" named {:?}", options.name) };
        format!("{kind}{track}{given} (instance {id})")
    }

    /// The sound and whose it is.
    pub fn label(&self) -> String {
        format!("{:?} on {}", self.status().preset.name, self.name())
    }

    /// When the musician last played and touched it.
    pub fn last_use(&self) -> String {
        let Status { last_played, last_touched, .. } = self.status();
        let played = last_played.map_or("not played yet".into(), |time| format!("last played {}", ago(time)));
        played + &last_touched.map(|time| format!(", touched {}", ago(time))).unwrap_or_default()
    }

    /// Whether an edit of its preset's file would be heard.
    pub(crate) fn follows_its_file(&self) -> bool {
        let has_quit = matches!(self.synth, Synth::SpaceDust(_)) && !self.status().running;
        !has_quit && !self.status().options.refuse_outside_edits
    }

    /// Whether it also follows what another instance saves to that file.
    pub(crate) fn follows_every_save(&self) -> bool {
        matches!(self.synth, Synth::SpaceDust(_)) || self.status().role == Role::Track
    }

    /// Empty for Space Dust, and for an instance too old to have macros.
    pub fn macro_names(&self) -> MacroNames {
        self.synth.connection().and_then(|connection| connection.macro_names().ok()).unwrap_or_default()
    }

    /// `None` is equal temperament.
    pub fn scale(&self) -> Option<Scale> {
        self.synth.connection()?.scale().ok()?
    }

    pub(crate) fn apply(&self, edit: Edit, macro_names: &[(usize, String)]) -> Result<SoundChange> {
        if macro_names.is_empty() {
            return self.call(edit, Connection::apply, SpaceDust::apply);
        }
        let cannot = |_: &SpaceDust, _| bail!("The original Space Dust has no macros. Nothing changed.");
        self.call(edit, |connection, edit| connection.apply_with_macro_names(edit, macro_names), cannot)
    }

    pub(crate) fn set_scale(&self, scale: Option<Scale>, author: Author) -> Result<SoundChange> {
        let cannot = |_: &SpaceDust, _| bail!("The original Space Dust cannot play a scale. Nothing changed.");
        self.call(author, |connection, author| connection.set_scale(scale, author), cannot)
    }

    /// The step that going this way would take back or make again.
    pub(crate) fn next_step(&self, direction: Direction) -> Result<Option<Step>> {
        let next = match (&self.synth, direction) {
            (Synth::SpaceDust(original), _) => return Ok(original.next_step(direction)),
            (Synth::BuiltIn(ours) | Synth::Running(ours), Direction::Undo) => ours.next_undo(),
            (Synth::BuiltIn(ours) | Synth::Running(ours), Direction::Redo) => ours.next_redo(),
        };
        match next {
            // An instance of the first release does not know the question, and must still be able to undo.
            Err(Error::Refused(_)) => Ok(None),
            next => next.map_err(|error| explained(&self.name(), error)),
        }
    }

    pub(crate) fn step(&self, direction: Direction, author: Author) -> Result<SoundChange> {
        let ours = if direction == Direction::Undo { Connection::undo } else { Connection::redo };
        self.call(author, ours, |original, author| original.step(direction, &author))
    }

    pub(crate) fn load(&self, preset: &str, author: Author) -> Result<SoundChange> {
        let cannot = |_: &SpaceDust, _| {
            bail!(
                "The original Space Dust cannot be told to load a preset: the musician must pick it in its window. \
                 To work on it here instead, repeat the call with instance=\"{BUILT_IN}\"."
            )
        };
        self.call(author, |connection, author| connection.load(preset, author), cannot)
    }

    pub(crate) fn save(&self, name: Option<&str>, overwrite: bool, author: Author, note: &str) -> Result<SoundChange> {
        self.call(
            author,
            |connection, author| connection.save(name, overwrite, author, note),
            |original, author| original.save(name, overwrite, &author, note),
        )
    }

    fn call<T>(
        &self,
        request: T,
        ours: impl FnOnce(&Connection, T) -> Result<Applied, Error>,
        original: impl FnOnce(&SpaceDust, T) -> Result<SoundChange>,
    ) -> Result<SoundChange> {
        match &self.synth {
            Synth::SpaceDust(files) => original(files, request),
            Synth::BuiltIn(connection) | Synth::Running(connection) => {
                let applied = ours(connection, request).map_err(|error| explained(&self.name(), error))?;
                Ok(SoundChange { applied, confirmed: None })
            }
        }
    }
}

/// Says what a failed call means for the sound: refused, not delivered, or unknown.
pub(crate) fn explained(name: &str, error: Error) -> anyhow::Error {
    match error {
        Error::Refused(cause) => anyhow!("Nothing changed on {name}: {cause}."),
        Error::NotDelivered(cause) => anyhow!("Not delivered to {name}: {cause}. Nothing changed."),
        Error::Unknown(cause) => anyhow!(
            "Outcome unknown on {name}: {cause}. The call may have taken effect, or may yet. It was not sent again: \
             check with get_status before repeating it."
        ),
    }
}
