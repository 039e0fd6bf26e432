//! `moondust presets`: the library from a terminal.

mod find;
mod report;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use moondust_actions::text::printable_line;
use moondust_actions::{PresetEdit, Workspace};
use moondust_presets::{Folders, Library, VersionId};
use serde_json::json;

use super::interrupt::uninterrupted;
use super::source::{ConfirmArgs, SetArgs, apply, workspace};
use find::find;
use report::{Report, changed, done, history, list, show, trash};

use crate::commands::terminal::print_line;

const AUTHOR: &str = "command line";

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<PresetCommand>,
}

#[derive(clap::Subcommand)]
enum PresetCommand {
    /// Name every preset, yours first (the default)
    List,
    /// Find presets by name, tags or sound, as in "dark plucky bass"
    Find {
        #[arg(required_unless_present = "like")]
        words: Vec<String>,
        /// Rank by likeness to a preset or a recording
        #[arg(long, value_name = "PRESET|AUDIO")]
        like: Option<String>,
        /// The most to show
        #[arg(long, value_name = "N", default_value_t = 10)]
        limit: usize,
    },
    /// Show a preset's tags, description and settings
    Show {
        /// A name or a path
        preset: String,
        /// Include the settings that are at their default
        #[arg(long)]
        all: bool,
    },
    /// Add a preset to the library; never overwrites
    Create {
        name: String,
        /// The preset to start from: a name, or the path of a file to import
        #[arg(long, value_name = "PRESET", default_value = "Init")]
        based_on: String,
        #[command(flatten)]
        changes: ChangeArgs,
    },
    /// Change a preset, keeping its previous version
    Edit {
        name: String,
        #[command(flatten)]
        changes: ChangeArgs,
        /// Why, for the history
        #[arg(long, default_value = "")]
        note: String,
        #[command(flatten)]
        confirm: ConfirmArgs,
    },
    /// List a preset's earlier versions, newest last
    History { name: String },
    /// Go back one version
    Undo {
        name: String,
        #[command(flatten)]
        confirm: ConfirmArgs,
    },
    /// Bring back any version from the history
    Restore {
        name: String,
        /// Its number, or `original` for the one from before Moondust's first edit
        version: VersionId,
        #[command(flatten)]
        confirm: ConfirmArgs,
    },
    /// Rename a preset, with its history
    Rename { name: String, new_name: String },
    /// Move a preset to Moondust's trash
    Delete { name: String },
    /// List what is in the trash
    Trash,
    /// Bring a preset back from the trash
    Undelete {
        name: String,
        /// Another name for it, if its own is taken
        #[arg(long = "as", value_name = "NEW_NAME")]
        new_name: Option<String>,
    },
    /// Show the preset folder, or choose another
    Folder {
        path: Option<PathBuf>,
        /// Forget the choice, and look for Space Dust's folder again
        #[arg(long, conflicts_with = "path")]
        reset: bool,
    },
}

#[derive(clap::Args)]
struct ChangeArgs {
    #[command(flatten)]
    set: SetArgs,
    /// Name a macro, as in macro1=Growl; may be repeated
    #[arg(long, value_name = "MACRO=NAME")]
    macro_name: Vec<String>,
    /// Tags, separated by commas; they replace the old ones
    #[arg(long)]
    tags: Option<String>,
    /// One line on what the sound is
    #[arg(long)]
    description: Option<String>,
}

pub fn run(args: Args, json: bool) -> Result<()> {
    let (action, workspace) = (args.action.unwrap_or(PresetCommand::List), workspace()?);
    // A search can take long, and changes no preset.
    let is_search = matches!(action, PresetCommand::Find { .. });
    let report = if is_search { act(action, &workspace) } else { uninterrupted(|| act(action, &workspace)) }?;
    let lines: Vec<String> = report.lines.iter().map(|line| printable_line(line)).collect();
    let text = if json { format!("{:#}", report.json) } else { lines.join("\n") };
    print_line!("{text}");
    Ok(())
}

fn act(action: PresetCommand, workspace: &Workspace) -> Result<Report> {
    let library = workspace.library();
    Ok(match action {
        PresetCommand::List => list(&library),
        PresetCommand::Find { words, like, limit } => find(&library, &words.join(" "), like.as_deref(), limit)?,
        PresetCommand::Show { preset, all } => {
            let (entry, preset) = library.load_name_or_path(&preset)?;
            show(&entry, &preset, all)
        }
        PresetCommand::Create { name, based_on, changes } => {
            let (_, mut preset) = library.load_name_or_path(&based_on)?;
            apply(&changes.edit()?, &mut preset)?;
            let mut report = done("Created", &library.create(&name, &preset)?);
            report.lines.extend(preset.space_dust_warning());
            report
        }
        PresetCommand::Edit { name, changes, note, confirm } => {
            let edit = changes.edit()?;
            if edit.is_empty() {
                bail!("say what to change, with --set, --route, --macro-name, --tags or --description");
            }
            let (requester, entry) = (confirm.requester(AUTHOR), library.find(&name)?);
            changed("Edited", &workspace.change_preset(&requester, &entry, &note, |preset| apply(&edit, preset))?.saved)
        }
        PresetCommand::History { name } => history(&library, &name)?,
        PresetCommand::Undo { name, confirm } => {
            let change = workspace.undo_preset(&confirm.requester(AUTHOR), &library.find(&name)?)?;
            changed("Undid the last edit of", &change.saved)
        }
        PresetCommand::Restore { name, version, confirm } => changed(
            "Restored",
            &workspace.restore_preset(&confirm.requester(AUTHOR), &library.find(&name)?, version)?.saved,
        ),
        PresetCommand::Rename { name, new_name } => {
            let (old, new, untold) = workspace.rename_preset(&name, &new_name)?;
            let mut report = done(&format!("Renamed \"{}\" to", old.name), &new);
            report.lines.extend(untold);
            report
        }
        PresetCommand::Delete { name } => {
            let mut report = done("Deleted", &library.delete(&name)?);
            report.lines.push("`moondust presets undelete` brings it back.".into());
            report
        }
        PresetCommand::Trash => trash(&library)?,
        PresetCommand::Undelete { name, new_name } => {
            done("Brought back", &library.undelete(&name, new_name.as_deref())?)
        }
        PresetCommand::Folder { path, reset } => folder(&workspace.folders, path.as_deref(), reset)?,
    })
}

impl ChangeArgs {
    fn edit(self) -> Result<PresetEdit> {
        let mut edit = self.set.edit()?;
        (edit.tags, edit.description) = (self.tags, self.description);
        for pair in &self.macro_name {
            let (id, name) = pair.split_once('=').context("--macro-name takes MACRO=NAME, as in macro1=Growl")?;
            edit.macro_names.push((id.into(), name.into()));
        }
        Ok(edit)
    }
}

fn folder(folders: &Folders, path: Option<&Path>, reset: bool) -> Result<Report> {
    if path.is_some() || reset {
        folders.choose_presets(path)?;
    }
    let library = Library::open(folders);
    library.check()?;
    let folder = library.folder().display().to_string();
    Ok(Report { json: json!({ "folder": folder }), lines: vec![folder] })
}
