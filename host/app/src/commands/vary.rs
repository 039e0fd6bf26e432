//! `moondust vary`: writes variations of a preset to choose between.

use std::path::PathBuf;

use anyhow::Context;
use moondust_actions::{ClaimedFile, OutputKind, OutputPlan, Permission, SoundTarget};
use moondust_listen::{Budget, VaryRequest};
use serde_json::json;

use super::interrupt::uninterrupted;
use super::shape::WishArgs;
use super::source::{ConfirmArgs, NotesArgs, load_preset, workspace};
use super::terminal::print_line;

#[derive(clap::Args)]
#[command(
    after_help = "With words or goals, the variations are different ways to meet them. Without, they are neighbours."
)]
pub struct Args {
    /// A preset's name, the path of a .sdpreset file, or Init
    preset: String,
    #[command(flatten)]
    wish: WishArgs,
    /// How many to make, up to 8; fewer are made rather than twins
    #[arg(long, value_name = "N", default_value_t = VaryRequest::USUAL_COUNT)]
    count: usize,
    /// How far to go: 0.5 is subtle and 2 is bold
    #[arg(long, value_name = "A", default_value_t = 1.0, allow_negative_numbers = true)]
    amount: f32,
    /// Another number gives other neighbours
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The folder to write "NAME 1.sdpreset" and the rest to; a file that exists keeps its earlier version in the history
    #[arg(long, short, value_name = "FOLDER", required_unless_present = "preview")]
    out: Option<PathBuf>,
    /// Say what they would be, and write nothing
    #[arg(long)]
    preview: bool,
    #[command(flatten)]
    notes: NotesArgs,
    #[command(flatten)]
    confirm: ConfirmArgs,
}

pub fn run(args: Args, json: bool) -> anyhow::Result<()> {
    let mut request = VaryRequest::new(args.wish.request()?);
    (request.wish.amount, request.count, request.seed) = (args.amount, args.count, args.seed);
    let (entry, original) = load_preset(&args.preset)?;
    let audition = args.notes.audition(&original.patch, &entry.name)?;
    let (workspace, target) = (workspace()?, SoundTarget::of_preset(entry.clone(), &original));
    let variations = workspace.vary_target(&target, request, &audition, &Budget::default())?;

    let mut files: Vec<ClaimedFile> = Vec::new();
    if let Some(folder) = args.out.filter(|_| !args.preview) {
        std::fs::create_dir_all(&folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
        let mut plan = OutputPlan::reading(args.notes.midi_file().into_iter().chain(entry.path()));
        for number in 1..=variations.list.len() {
            let path = folder.join(format!("{} {number}.sdpreset", entry.short_name()));
            files.push(plan.claim(&path, OutputKind::Preset, Permission::Given)?);
        }
    }
    let requester = args.confirm.requester("moondust vary");
    for (variation, file) in variations.list.iter().zip(&files) {
        let (mut preset, note) = (original.clone(), format!("{}, {}", variations.title, variation.label));
        original.patch.differences(&variation.patch).for_each(|param| preset.set(param, variation.patch[param]));
        uninterrupted(|| workspace.write_preset(&requester, file, &preset, &note))?;
    }

    let original_lufs = variations.original.level.integrated_lufs;
    if json {
        let candidates = variations.list.iter().enumerate().map(|(index, it)| {
            let (before, after) = (&original.patch, &it.patch);
            let changes =
                before.differences(after).map(|id| json!({"id": id.id(), "before": before[id], "after": after[id]}));
            json!({
                "label": it.label,
                "account": it.account,
                "lufs": it.measures.level.integrated_lufs,
                "changes": changes.collect::<Vec<_>>(),
                "file": files.get(index).map(|file| file.path().to_string_lossy()),
            })
        });
        let candidates: Vec<_> = candidates.collect();
        print_line!("{}", json!({"notes": audition.to_string(), "lufs": original_lufs, "candidates": candidates}));
        return Ok(());
    }
    print_line!("Measured on {audition}:\n{variations}");
    files.iter().for_each(|file| print_line!("Wrote {}.", file.path().display()));
    Ok(())
}
