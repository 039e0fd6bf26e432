//! `moondust presets`: the library from a terminal.

mod find;
mod report;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use moondust_presets::{Folders, Library, Note, Preset, VersionId};
use serde_json::json;

use super::source::SetArgs;
use find::find;
use report::{Report, changed, done, history, list, show, trash};

use crate::commands::terminal::print_line;

const AUTHOR: &str = "command line";

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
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
        changes: Changes,
    },
    /// Change a preset, keeping its previous version
    Edit {
        name: String,
        #[command(flatten)]
        changes: Changes,
        /// Why, for the history
        #[arg(long, default_value = "")]
        note: String,
    },
    /// List a preset's earlier versions, newest last
    History { name: String },
    /// Go back one version
    Undo { name: String },
    /// Bring back any version from the history
    Restore {
        name: String,
        /// Its number, or `original` for the one from before Moondust's first edit
        version: VersionId,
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
struct Changes {
    #[command(flatten)]
    set: SetArgs,
    /// Tags, separated by commas; they replace the old ones
    #[arg(long)]
    tags: Option<String>,
    /// One line on what the sound is
    #[arg(long)]
    description: Option<String>,
}

pub fn run(args: Args, json: bool) -> Result<()> {
    let report = act(args.action.unwrap_or(Action::List), &Folders::from_environment()?)?;
    let text = if json { format!("{:#}", report.json) } else { report.lines.join("\n") };
    print_line!("{text}");
    Ok(())
}

fn act(action: Action, folders: &Folders) -> Result<Report> {
    let library = Library::open(folders);
    Ok(match action {
        Action::List => list(&library),
        Action::Find { words, like, limit } => find(&library, &words.join(" "), like.as_deref(), limit)?,
        Action::Show { preset, all } => {
            let (entry, preset) = library.load_name_or_path(&preset)?;
            show(&entry, &preset, all)
        }
        Action::Create { name, based_on, changes } => {
            let (_, mut preset) = library.load_name_or_path(&based_on)?;
            changes.apply(&mut preset)?;
            done("Created", &library.create(&name, &preset)?)
        }
        Action::Edit { name, changes, note } => {
            if changes.set.is_empty() && changes.tags.is_none() && changes.description.is_none() {
                bail!("say what to change, with --set, --tags or --description");
            }
            changed("Edited", &library.edit(&name, &Note::new(note, AUTHOR), |preset| changes.apply(preset))?)
        }
        Action::History { name } => history(&library, &name)?,
        Action::Undo { name } => changed("Undid the last edit of", &library.undo(&name, AUTHOR)?),
        Action::Restore { name, version } => changed("Restored", &library.restore(&name, version, AUTHOR)?),
        Action::Rename { name, new_name } => {
            let (old, new) = library.rename(&name, &new_name)?;
            done(&format!("Renamed \"{}\" to", old.name), &new)
        }
        Action::Delete { name } => {
            let mut report = done("Deleted", &library.delete(&name)?);
            report.lines.push("`moondust presets undelete` brings it back.".into());
            report
        }
        Action::Trash => trash(&library)?,
        Action::Undelete { name, new_name } => done("Brought back", &library.undelete(&name, new_name.as_deref())?),
        Action::Folder { path, reset } => folder(folders, path.as_deref(), reset)?,
    })
}

impl Changes {
    fn apply(&self, preset: &mut Preset) -> Result<()> {
        let edited = self.set.edited(&preset.patch)?;
        preset.patch = edited.patch;
        for param in edited.named {
            preset.set(param, preset.patch[param]);
        }
        if let Some(tags) = &self.tags {
            preset.tags = Preset::split_tags(tags);
        }
        if let Some(description) = &self.description {
            preset.description = description.trim().to_owned();
        }
        Ok(())
    }
}

fn folder(folders: &Folders, path: Option<&Path>, reset: bool) -> Result<Report> {
    if path.is_some() || reset {
        folders.choose_presets(path)?;
    }
    let folder = Library::open(folders).folder().display().to_string();
    Ok(Report { json: json!({ "folder": folder }), lines: vec![folder] })
}
