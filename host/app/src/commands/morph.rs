//! `moondust morph`: writes a preset part of the way between two others.

use std::path::{Path, PathBuf};

use moondust_actions::describe::{change_lines, new_space_dust_notice};
use moondust_actions::{OutputKind, OutputPlan, Permission, morph_presets};
use moondust_listen::Budget;
use serde_json::json;

use super::interrupt::uninterrupted;
use super::source::{ConfirmArgs, NotesArgs, check_preset_ending, load_preset, workspace};
use super::terminal::print_line;

#[derive(clap::Args)]
pub struct Args {
    /// Where to start: a preset's name, the path of a .sdpreset file, or Init
    #[arg(value_name = "A")]
    from: String,
    /// Where to go
    #[arg(value_name = "B")]
    to: String,
    /// How far to go, from 0 for A to 1 for B
    #[arg(long, value_name = "X", default_value_t = 0.5, allow_negative_numbers = true)]
    amount: f32,
    /// The preset file to write; one that exists keeps its earlier version in the history
    #[arg(long, short, value_name = "F.sdpreset", required_unless_present = "preview")]
    out: Option<PathBuf>,
    /// Add nothing that the original Space Dust cannot play
    #[arg(long)]
    space_dust_only: bool,
    /// Say what would change, and write no preset
    #[arg(long)]
    preview: bool,
    #[command(flatten)]
    notes: NotesArgs,
    #[command(flatten)]
    confirm: ConfirmArgs,
}

pub fn run(args: Args, json: bool) -> anyhow::Result<()> {
    let out = args.out.filter(|_| !args.preview);
    out.as_deref().map(check_preset_ending).transpose()?;
    let ((from_entry, from), (to_entry, to)) = (load_preset(&args.from)?, load_preset(&args.to)?);
    // The presets are not among the inputs: writing one back is an edit, and its history keeps what it was.
    let mut plan = OutputPlan::reading(args.notes.midi_file());
    let file = out.as_ref().map(|path| plan.claim(path, OutputKind::Preset, Permission::Given)).transpose()?;
    let [own, far] = [&from, &to].map(|end| args.notes.audition(&end.patch, &from_entry.name));
    let audition = own?.held_as_long_as(&far?);
    let morphed = morph_presets(&from, &to, args.amount, args.space_dust_only, &audition, &Budget::default())?;

    let title = format!("{:.0} % of the way from {:?} to {:?}", 100.0 * args.amount, from_entry.name, to_entry.name);
    if let Some(file) = file {
        let requester = args.confirm.requester("moondust morph");
        uninterrupted(|| workspace()?.write_preset(&requester, &file, &morphed.preset, &title))?;
    }
    let (before, after) = (&from.patch, &morphed.preset.patch);
    if json {
        let changes =
            before.differences(after).map(|id| json!({"id": id.id(), "before": before[id], "after": after[id]}));
        let report = json!({
            "lufs": morphed.lufs,
            "line_lufs": morphed.line_lufs,
            "changes": changes.collect::<Vec<_>>(),
            "report": morphed.report,
            "file": out.as_deref().map(Path::to_string_lossy),
        });
        print_line!("{report}");
        return Ok(());
    }
    print_line!("{title}.\n{}", morphed.report);
    change_lines(before, after, "->").iter().for_each(|line| print_line!("  {line}"));
    new_space_dust_notice(before, after).iter().for_each(|notice| print_line!("{notice}"));
    out.iter().for_each(|path| print_line!("Wrote {}.", path.display()));
    Ok(())
}
