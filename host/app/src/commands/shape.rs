//! `moondust shape`: changes a preset by words and goals.

use std::path::{Path, PathBuf};

use moondust_actions::describe::change_lines;
use moondust_actions::{OutputKind, OutputPlan, Permission, SoundTarget};
use moondust_listen::{Budget, Controller, Goal, ShapeRequest, Word, before_and_after, recipes};
use serde_json::json;

use super::interrupt::uninterrupted;
use super::source::{ConfirmArgs, NotesArgs, check_preset_ending, load_preset, workspace};
use super::terminal::print_line;

#[derive(clap::Args)]
#[command(after_help = vocabulary())]
pub struct Args {
    /// A preset's name, the path of a .sdpreset file, or Init
    preset: String,
    #[command(flatten)]
    wish: WishArgs,
    /// How far to go: 0.5 is subtle and 2 is bold
    #[arg(long, value_name = "A", default_value_t = 1.0, allow_negative_numbers = true)]
    amount: f32,
    /// Leave the sound as it is at rest, and make the change on wheel, pressure, velocity or macro1 to macro4
    #[arg(long, value_name = "CONTROLLER")]
    on: Option<String>,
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

#[derive(clap::Args)]
pub struct WishArgs {
    /// Such as darker, "a bit warmer", "shorter reverb" or "attack 300 ms"
    #[arg(value_name = "WORD")]
    words: Vec<String>,
    /// A measure to move, as in "band 700-1500 Hz by -4 dB" or "centroid of reverb by -0.5 oct"; may be repeated
    #[arg(long, value_name = "GOAL")]
    goal: Vec<String>,
    /// A measure that must stay where it is, such as punch; may be repeated
    #[arg(long, value_name = "MEASURE")]
    hold: Vec<String>,
    /// A section or a parameter to leave alone; may be repeated
    #[arg(long, value_name = "SECTION")]
    lock: Vec<String>,
    /// Use only what the original Space Dust can play
    #[arg(long)]
    space_dust_only: bool,
}

impl WishArgs {
    /// It has not been checked yet.
    pub fn request(&self) -> anyhow::Result<ShapeRequest> {
        // `darker "longer reverb"` is two wishes, while `darker reverb` and `less "low end"` are one each.
        let is_whole_wish = |words: &String| {
            let alone = ShapeRequest::new(words);
            alone.check().is_ok() && !alone.refers_to_last_step()
        };
        let are_apart = self.words.iter().any(|words| words.contains(' ')) && self.words.iter().all(is_whole_wish);
        let mut request = ShapeRequest::new(self.words.join(if are_apart { "; " } else { " " }));
        request.goals = self.goal.iter().map(|goal| goal.parse()).collect::<Result<_, _>>()?;
        (request.hold, request.lock) = (self.hold.clone(), self.lock.clone());
        request.space_dust_only = self.space_dust_only;
        Ok(request)
    }
}

fn vocabulary() -> String {
    let [characters, measures]: [Vec<&str>; 2] =
        [recipes().map(|(name, _)| name).collect(), Goal::measures().map(|(name, _)| name).collect()];
    let (words, characters, measures) = (Word::list(), characters.join(", "), measures.join(", "));
    format!("The words: {words}.\n\nThe characters: {characters}.\n\nThe measures: {measures}.")
}

pub fn run(args: Args, json: bool) -> anyhow::Result<()> {
    let mut request = args.wish.request()?;
    request.amount = args.amount;
    request.on = args.on.as_deref().map(str::parse::<Controller>).transpose()?;
    request.check()?;
    let out = args.out.filter(|_| !args.preview);
    out.as_deref().map(check_preset_ending).transpose()?;
    let (entry, mut preset) = load_preset(&args.preset)?;
    // The preset is not among the inputs: writing it back is an edit, and its history keeps what it was.
    let mut plan = OutputPlan::reading(args.notes.midi_file());
    let preset_file = out.as_ref().map(|path| plan.claim(path, OutputKind::Preset, Permission::Given)).transpose()?;
    let picture_file =
        args.picture.as_ref().map(|path| plan.claim(path, OutputKind::Png, Permission::Given)).transpose()?;
    let before = preset.patch.clone();
    let audition = args.notes.audition(&before, &entry.name)?;
    let workspace = workspace()?;
    let target = SoundTarget::of_preset(entry, &preset);
    let shaped = workspace.shape_target(&target, request, &audition, &Budget::default())?;
    let after = &shaped.patch;
    before.differences(after).for_each(|param| preset.set(param, after[param]));
    if let Some((place, name)) = shaped.macro_name.clone() {
        preset.macro_names[place] = name;
    }

    if let Some(file) = preset_file {
        let requester = args.confirm.requester("moondust shape");
        uninterrupted(|| workspace.write_preset(&requester, &file, &preset, &shaped.note))?;
    }
    if let Some(file) = picture_file {
        file.write(&before_and_after(&before, after, &audition)?)?;
    }
    if json {
        let words =
            shaped.outcomes.iter().map(|each| json!({"word": each.word.name(), "met": each.is_met, "text": each.text}));
        let results = shaped.results.iter().map(|each| {
            json!({"wish": each.name, "met": each.is_met, "asked": each.asked, "reached": each.reached, "text": each.text})
        });
        let changes =
            before.differences(after).map(|id| json!({"id": id.id(), "before": before[id], "after": after[id]}));
        let report = json!({
            "words": words.collect::<Vec<_>>(),
            "results": results.collect::<Vec<_>>(),
            "changes": changes.collect::<Vec<_>>(),
            "report": shaped.to_string(),
            "file": out.as_deref().map(Path::to_string_lossy),
        });
        print_line!("{report}");
        return Ok(());
    }
    print_line!("{shaped}");
    change_lines(&before, after, "->").iter().for_each(|line| print_line!("  {line}"));
    [out, args.picture].into_iter().flatten().for_each(|path| print_line!("Wrote {}.", path.display()));
    Ok(())
}
