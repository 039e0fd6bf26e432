//! Arguments that several commands share: the preset, changes to it, and the notes to play.

use std::path::{Path, PathBuf};

use anyhow::Context;
use moondust_actions::{Permission, PresetEdit, Requester, Workspace};
use moondust_engine::Patch;
use moondust_listen::{Audition, Budget};
use moondust_presets::{Entry, Folders, Library, Preset, read_limited};
use moondust_score::{DEFAULT_TEMPO_BPM, MAX_MIDI_BYTES, PATTERN_HELP, Phrase, PhraseError, TEMPO_RANGE_BPM};

use super::terminal::print_error_line;

pub fn workspace() -> anyhow::Result<Workspace> {
    let folders = Folders::from_environment()?;
    Ok(Workspace::new(folders, std::sync::Arc::new(moondust_instance::SilentOutput)))
}

/// Reads a PRESET argument (a name, a path or `Init`), and warns of what in it cannot be played.
pub fn load_preset(argument: &str) -> anyhow::Result<(Entry, Preset)> {
    let (entry, preset) = Library::open(&Folders::from_environment()?).load_name_or_path(argument)?;
    for warning in preset.warnings() {
        print_error_line!("moondust: {warning}");
    }
    Ok((entry, preset))
}

/// For `--out`.
pub fn check_preset_ending(path: &Path) -> anyhow::Result<()> {
    let is_preset = path.extension().is_some_and(|found| found.eq_ignore_ascii_case("sdpreset"));
    anyhow::ensure!(is_preset, "--out must end in .sdpreset, and {} does not", path.display());
    Ok(())
}

#[derive(clap::Args)]
pub struct ConfirmArgs {
    /// Allow a jump in level on a running synth that follows the file
    #[arg(long)]
    confirm: bool,
}

impl ConfirmArgs {
    /// `name` is for the history.
    pub fn requester(&self, name: &str) -> Requester {
        let how = "Turn down, then repeat the command with --confirm.";
        Requester::new(name, Budget::default(), Permission::given_if(self.confirm, how))
    }
}

#[derive(clap::Args)]
pub struct SetArgs {
    /// Change a parameter first, as in filterCutoff=1.2kHz; may be repeated
    #[arg(long, value_name = "ID=VALUE")]
    set: Vec<String>,
    /// Add or change a modulation route, as in "Wheel -> filterCutoff 2 oct"; an amount of 0 removes it; may be repeated
    #[arg(long, value_name = "LINE")]
    route: Vec<String>,
}

impl SetArgs {
    pub fn edit(&self) -> anyhow::Result<PresetEdit> {
        let mut edit = PresetEdit::default();
        edit.values = self.set.iter().map(|change| split_change(change)).collect::<Result<_, _>>()?;
        edit.routes = self.route.clone();
        Ok(edit)
    }
}

/// Applies an edit, and warns of values that were out of range.
pub fn apply(edit: &PresetEdit, preset: &mut Preset) -> anyhow::Result<()> {
    for param in edit.apply_to(preset)?.clamped {
        print_error_line!("moondust: {} is out of range, and was clamped to {}", param.id(), preset.patch.show(param));
    }
    Ok(())
}

/// `id=value`, where `id+=3` and `id-=3` are relative.
fn split_change(change: &str) -> anyhow::Result<(String, String)> {
    let (id, value) = change
        .split_once('=')
        .with_context(|| format!("--set takes ID=VALUE, as in filterCutoff=800, but got {change:?}"))?;
    let (id, value) = id.strip_suffix(['+', '-']).map_or((id, value), |id| (id, &change[id.len()..]));
    Ok((id.into(), value.into()))
}

#[derive(clap::Args)]
pub struct NotesArgs {
    /// A MIDI file to play
    #[arg(long, value_name = "F.mid", conflicts_with_all = ["notes", "tempo"])]
    midi: Option<PathBuf>,
    /// Notes to play, as in "C3 E3 G3 [C]:4"
    #[arg(long, value_name = "PATTERN", long_help = PATTERN_HELP)]
    notes: Option<String>,
    /// The tempo for the notes, and for synced LFOs and delays
    #[arg(long, value_name = "BPM", default_value_t = DEFAULT_TEMPO_BPM)]
    tempo: f64,
}

impl NotesArgs {
    pub fn midi_file(&self) -> Option<&Path> {
        self.midi.as_deref()
    }

    /// `None` if no notes were given.
    pub fn phrase(&self) -> anyhow::Result<Option<Phrase>> {
        let Some(path) = &self.midi else { return self.notes.as_deref().map(|notes| self.pattern(notes)).transpose() };
        let bytes = read_limited(path, MAX_MIDI_BYTES as u64)?;
        let phrase = Phrase::from_midi(&bytes).with_context(|| format!("cannot play {}", path.display()))?;
        if !phrase.ignored().is_empty() {
            print_error_line!("moondust: these in {} are ignored: {}", path.display(), phrase.ignored().join(", "));
        }
        Ok(Some(phrase))
    }

    /// The notes that were given, or else one that suits the sound.
    pub fn audition(&self, patch: &Patch, name: &str) -> anyhow::Result<Audition> {
        anyhow::ensure!(TEMPO_RANGE_BPM.contains(&self.tempo), PhraseError::Tempo(self.tempo));
        Ok(self.phrase()?.map_or_else(|| Ok(Audition::suiting(patch, name, self.tempo)), Audition::of)?)
    }

    pub fn pattern(&self, notes: &str) -> anyhow::Result<Phrase> {
        Ok(Phrase::from_pattern(notes, self.tempo)?)
    }
}
