//! The original Space Dust as a synth. An edit is written to its preset's file, and only seeing the new values
//! published proves that it runs and has that preset loaded.

mod files;

use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use moondust_engine::Route;
use moondust_instance::threads::lock;
use moondust_instance::{
    Action, Applied, Author, Change, Edit, Journal, LiveSound, Options, Role, Saving, Status, Step,
};
use moondust_presets::{EditNote, Folders, Preset};
use moondust_score::DEFAULT_TEMPO_BPM;

use super::synth::{BUILT_IN, SPACE_DUST, SoundChange};
use crate::Direction;
use files::{LOOK_EVERY, Publication, PublishedSound, SpaceDustFiles};

/// One tick to load the file, perhaps a second to publish, and room for a busy host.
const CONFIRM_WITHIN: Duration = Duration::from_secs(4);

pub struct SpaceDust {
    files: SpaceDustFiles,
    /// The last publication, if an edit has gone unconfirmed since.
    silent_since: Mutex<Option<Publication>>,
    journal: Mutex<Journal<EditedPreset>>,
}

/// What undoing a step needs besides its values, which leave out the V2 choices that it replaced.
#[derive(Clone)]
struct EditedPreset {
    name: String,
    before: Preset,
    after: Preset,
}

/// What it published after an edit.
enum Reaction {
    Confirmed,
    OtherPreset(String),
    /// It moved a value, but not to ours.
    OtherValues,
    Nothing,
}

impl SpaceDust {
    pub(super) fn new(folders: &Folders) -> Self {
        Self { files: SpaceDustFiles(folders.clone()), silent_since: Mutex::default(), journal: Mutex::default() }
    }

    pub(super) fn has_published(&self) -> bool {
        self.files.publication().is_some()
    }

    pub(super) fn may_be_running(&self) -> bool {
        let publication = self.files.publication();
        publication.is_some() && publication != *lock(&self.silent_since)
    }

    pub(super) fn read(&self) -> Result<LiveSound> {
        let (published, running) = (self.files.sound()?, self.may_be_running());
        let silent = "It did not confirm the last edit, so it has probably quit.";
        let status = Status {
            id: SPACE_DUST.into(),
            role: Role::Plugin,
            options: Options::default(),
            host: String::new(),
            track: None,
            preset: published.loaded(),
            unsaved: published.file.as_ref().is_none_or(|(_, stored)| stored.patch != published.sound.patch),
            last_played: None,
            last_touched: Some(published.publication.time),
            running,
            tempo_bpm: DEFAULT_TEMPO_BPM,
            point: 0,
            problems: Vec::from_iter((!running).then(|| silent.into())),
        };
        Ok(LiveSound { patch: published.sound.patch, status })
    }

    pub(super) fn apply(&self, edit: Edit) -> Result<SoundChange> {
        ensure!(
            edit.save,
            "The original Space Dust can only be changed through its preset's file, so save=false is not possible. \
             Nothing changed. Use save=true; undo_current_sound takes the edit back."
        );
        if let Some((param, _)) = edit.values.iter().find(|(param, _)| param.is_added()) {
            let name = if Route::slot_of(*param).is_some() { "routes" } else { param.id() };
            bail!("The original Space Dust has no {name}; only Moondust does. Nothing changed.");
        }
        let published = self.files.sound()?;
        let mut after = published.sound.clone();
        edit.values.iter().for_each(|&(param, value)| after.set(param, value));
        let mut change = self.deliver(&published, &after, &EditNote::new(&edit.note, edit.author.to_string()))?;
        if after != published.sound {
            let changes = Change::between(&published.sound.patch, &after.patch);
            let [before, after] = [&published.sound, &after].map(Preset::without_samples);
            let preset = EditedPreset { name: published.name, before, after };
            change.applied.step =
                Some(lock(&self.journal).record(edit.author, Action::Edit, &edit.note, changes, preset));
        }
        Ok(change)
    }

    pub(super) fn next_step(&self, direction: Direction) -> Option<Step> {
        self.peek(direction).map(|(step, _)| step)
    }

    pub(super) fn step(&self, direction: Direction, author: &Author) -> Result<SoundChange> {
        let is_undo = direction == Direction::Undo;
        let verb = if is_undo { "undo" } else { "redo" };
        let (step, preset) = self.peek(direction).with_context(|| {
            format!("There is nothing to {verb} on the original Space Dust. preset_history lists older edits.")
        })?;
        let published = self.files.sound()?;
        ensure!(
            published.name == preset.name,
            "Space Dust has loaded {:?} since that edit of {:?}. Nothing changed. undo_preset can still take it back.",
            published.name,
            preset.name
        );
        let mut after = published.sound.clone();
        let params = step.changes.iter().map(|change| change.param);
        after.copy_values(if is_undo { &preset.before } else { &preset.after }, params);
        let note = EditNote::new(format!("{verb} {}", step.note).trim_end(), author.to_string());
        let mut change = self.deliver(&published, &after, &note)?;
        let mut journal = lock(&self.journal);
        change.applied.step = if is_undo { journal.undo() } else { journal.redo() }.map(|entry| entry.step);
        Ok(change)
    }

    /// Space Dust stays on the preset that it has, as nothing can make it load another.
    pub(super) fn save(&self, name: Option<&str>, overwrite: bool, author: &Author, note: &str) -> Result<SoundChange> {
        let (published, library) = (self.files.sound()?, self.files.library());
        let name = name.map_or_else(|| published.entry().map(|entry| entry.name.as_str()), Ok)?;
        let note = EditNote::new(note, author.to_string());
        let entry = match library.find(name).ok().filter(|entry| entry.path().is_some()) {
            Some(entry) if entry.name == published.name => self.files.write(&entry, &published.sound, &note)?.entry,
            Some(entry) if overwrite => {
                let replace = |stored: &mut Preset| {
                    stored.take_sound_of(&published.sound);
                    anyhow::Ok(())
                };
                library.edit_for_instance(&entry.name, &note, replace)?.entry
            }
            _ => library.create(name, &published.sound)?,
        };
        Ok(sound_change(&published, &published.sound, Saving::Preset(entry.name), None))
    }

    fn peek(&self, direction: Direction) -> Option<(Step, EditedPreset)> {
        let journal = lock(&self.journal);
        let entry = if direction == Direction::Undo { journal.next_undo() } else { journal.next_redo() }?;
        Some((entry.step.clone(), entry.extra.clone()))
    }

    /// Writes the preset and waits for Space Dust. An edit that went to a preset which it has left is taken back.
    fn deliver(&self, published: &PublishedSound, after: &Preset, note: &EditNote) -> Result<SoundChange> {
        let entry = published.entry()?;
        if published.sound.patch == after.patch {
            return Ok(sound_change(published, after, Saving::NotAsked, None));
        }
        let saved = self.files.write(entry, after, note)?;
        let reaction = self.wait_for_reaction(published, after);
        let twin = matches!(reaction, Reaction::Nothing).then(|| self.files.twin_of(published)).flatten();
        let has_saved_since = twin.as_ref().is_some_and(|(time, _)| *time >= published.publication.time);
        let is_silent = matches!(reaction, Reaction::Nothing) && !has_saved_since;
        *lock(&self.silent_since) = is_silent.then(|| published.publication.clone());

        let cause = match (&reaction, twin) {
            (Reaction::OtherPreset(name), _) => {
                format!(
                    "Space Dust has switched to {name:?}, which is now the current sound. Repeat the call if it is meant for that."
                )
            }
            (_, Some((_, name))) => format!(
                "Space Dust did not follow, and is probably on {name:?}, which has the same values: it does not report \
                 a Save As. Ask the musician to move any knob, then repeat the call. If it has quit, use \
                 instance=\"{BUILT_IN}\"."
            ),
            _ => {
                let is_confirmed = matches!(reaction, Reaction::Confirmed);
                return Ok(sound_change(published, after, Saving::Preset(entry.name.clone()), Some(is_confirmed)));
            }
        };
        let wrong = &entry.name;
        match self.files.take_back(&saved, &note.author) {
            Ok(()) => {
                bail!("The edit went to the previous preset, {wrong:?}, and was taken back. Nothing changed. {cause}")
            }
            Err(error) => bail!(
                "The edit went to the previous preset, {wrong:?}, and could NOT be taken back: {error:#}. {cause}"
            ),
        }
    }

    fn wait_for_reaction(&self, earlier: &PublishedSound, wanted: &Preset) -> Reaction {
        let (deadline, mut reaction) = (Instant::now() + CONFIRM_WITHIN, Reaction::Nothing);
        while Instant::now() < deadline {
            std::thread::sleep(LOOK_EVERY);
            let newer = self.files.publication().filter(|publication| *publication != earlier.publication);
            let Some(live) = newer.and_then(|publication| Preset::read(&publication.path).ok()) else { continue };
            if live.recorded_name() != earlier.name {
                return Reaction::OtherPreset(live.recorded_name().into());
            }
            if earlier.sound.patch.differences(&wanted.patch).all(|param| live.patch[param] == wanted.patch[param]) {
                return Reaction::Confirmed;
            }
            reaction = Reaction::OtherValues;
        }
        reaction
    }
}

fn sound_change(published: &PublishedSound, after: &Preset, saving: Saving, confirmed: Option<bool>) -> SoundChange {
    let (before, after) = (published.sound.patch.clone(), after.patch.clone());
    SoundChange { applied: Applied { before, after, step: None, saving, preset: published.loaded() }, confirmed }
}
