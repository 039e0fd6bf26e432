//! `moondust shape`: changes a preset by words.

use std::path::{Path, PathBuf};

use anyhow::bail;
use moondust_actions::{OutputKind, OutputPlan, Permission};
use moondust_listen::{Budget, Wish, Word, before_and_after, shape};
use serde_json::json;

use super::interrupt::uninterrupted;
use super::source::{ConfirmArgs, NotesArgs, load_preset, workspace};
use super::terminal::print_line;

#[derive(clap::Args)]
#[command(after_help = format!("The words: {}.", Word::list()))]
pub struct Args {
    /// A preset's name, the path of a .sdpreset file, or Init
    preset: String,
    /// Such as darker, "more space", "a bit warmer" or "too muddy"
    #[arg(value_name = "WORD", required = true)]
    words: Vec<String>,
    /// How far to go: 0.5 is subtle and 2 is bold
    #[arg(long, value_name = "A", default_value_t = 1.0, allow_negative_numbers = true)]
    amount: f32,
    /// The preset file to write; one that exists keeps its earlier version in the history
    #[arg(long, short, value_name = "F.sdpreset", required_unless_present = "preview")]
    out: Option<PathBuf>,
    /// Say what would change, and write no preset
    #[arg(long)]
    preview: bool,
    /// Draw the sound before and after
    #[arg(long, value_name = "F.png")]
    picture: Option<PathBuf>,
    #[command(flatten)]
    notes: NotesArgs,
    #[command(flatten)]
    confirm: ConfirmArgs,
}

pub fn run(args: Args, json: bool) -> anyhow::Result<()> {
    let request = args.words.join(" ");
    let wishes = Wish::parse(&request, args.amount)?;
    let out = args.out.filter(|_| !args.preview);
    if let Some(path) =
        out.as_deref().filter(|path| path.extension().is_none_or(|found| !found.eq_ignore_ascii_case("sdpreset")))
    {
        bail!("--out must end in .sdpreset, and {} does not", path.display());
    }
    let (entry, mut preset) = load_preset(&args.preset)?;
    // The preset is not among the inputs: writing it back is an edit, and its history keeps what it was.
    let mut plan = OutputPlan::reading(args.notes.midi_file());
    let preset_file = out.as_ref().map(|path| plan.claim(path, OutputKind::Preset, Permission::Given)).transpose()?;
    let picture_file =
        args.picture.as_ref().map(|path| plan.claim(path, OutputKind::Png, Permission::Given)).transpose()?;
    let before = preset.patch.clone();
    let audition = args.notes.audition(&before, &entry.name)?;
    let shaped = shape(&before, &wishes, &audition, &Budget::default())?;
    let after = &shaped.patch;
    before.differences(after).for_each(|param| preset.set(param, after[param]));

    if let Some(file) = preset_file {
        let requester = args.confirm.requester("moondust shape");
        uninterrupted(|| workspace()?.write_preset(&requester, &file, &preset, &request))?;
    }
    if let Some(file) = picture_file {
        file.write(&before_and_after(&before, after, &audition)?)?;
    }
    if json {
        let words =
            shaped.outcomes.iter().map(|each| json!({"word": each.word.name(), "met": each.is_met, "text": each.text}));
        let changes =
            before.differences(after).map(|id| json!({"id": id.id(), "before": before[id], "after": after[id]}));
        let report = json!({
            "words": words.collect::<Vec<_>>(),
            "changes": changes.collect::<Vec<_>>(),
            "report": shaped.to_string(),
            "file": out.as_deref().map(Path::to_string_lossy),
        });
        print_line!("{report}");
        return Ok(());
    }
    print_line!("{shaped}");
    before.differences(after).for_each(|id| print_line!("  {}: {} -> {}", id.id(), before.show(id), after.show(id)));
    [out, args.picture].into_iter().flatten().for_each(|path| print_line!("Wrote {}.", path.display()));
    Ok(())
}
