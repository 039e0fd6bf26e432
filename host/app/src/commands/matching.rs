//! `moondust match`: a recording to a preset.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use anyhow::{Context, ensure};
use moondust_actions::{MatchSearch, OutputKind, OutputPlan, Permission};
use moondust_listen::Budget;
use moondust_listen::matching::{Recording, Request};
use moondust_presets::Preset;
use moondust_score::parse_note;

use super::source::{ConfirmArgs, load_preset, workspace};
use super::terminal::{print_line, progress_bar};

const MOST_SEARCH_S: f64 = 3600.0;

#[derive(clap::Args)]
pub struct Args {
    /// A recording of one note: WAV, AIFF, FLAC, MP3, Ogg, M4A or CAF
    audio: PathBuf,
    /// The preset file to write; one that exists keeps its earlier version in the history
    #[arg(long, short, value_name = "F.sdpreset")]
    out: PathBuf,
    /// The key that should play the recorded pitch, as 45 or A2 [default: the pitch heard]
    #[arg(long, value_name = "N", value_parser = key)]
    note: Option<u8>,
    /// How long to search; Ctrl-C stops sooner, and keeps the best so far
    #[arg(long, value_name = "BUDGET", default_value_t = 20.0, allow_negative_numbers = true)]
    seconds: f64,
    /// Where in the file to look for the note
    #[arg(long, value_name = "S", default_value_t = 0.0, allow_negative_numbers = true)]
    start: f64,
    /// Where in the file to stop; at most 4 s are matched
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    end: Option<f64>,
    /// Start from this preset [default: the nearest in the library]
    #[arg(long, value_name = "PRESET")]
    from: Option<String>,
    /// Keep a section as in the --from preset, or as in Init: "Filter", "amp envelope", "effects"; may be repeated
    #[arg(long, value_name = "SECTION")]
    lock: Vec<String>,
    /// Use only what the original Space Dust can play
    #[arg(long)]
    space_dust_only: bool,
    /// Also write a picture of the recording and the match
    #[arg(long, value_name = "F.png")]
    picture: Option<PathBuf>,
    #[command(flatten)]
    confirm: ConfirmArgs,
}

fn key(text: &str) -> anyhow::Result<u8> {
    parse_note(text).context("give a MIDI note number from 0 to 127, or a name such as A2")
}

pub fn run(args: Args, json: bool) -> anyhow::Result<()> {
    let started = Instant::now();
    ensure!(
        args.seconds > 0.0 && args.seconds <= MOST_SEARCH_S,
        "--seconds must be above 0 and at most {MOST_SEARCH_S}"
    );
    let mut plan = OutputPlan::reading([&args.audio]);
    let preset_file = plan.claim(&args.out, OutputKind::Preset, Permission::Given)?;
    let picture_file =
        args.picture.as_ref().map(|path| plan.claim(path, OutputKind::Png, Permission::Given)).transpose()?;
    let recording = Recording::read(&args.audio, args.start, args.end, &Budget::default())?;
    let mut preset = args.from.as_deref().map(load_preset).transpose()?.map_or_else(Preset::default, |(_, it)| it);
    let mut request = Request::default();
    (request.base, request.key) = (preset.patch.clone(), args.note);
    request.space_dust_only = args.space_dust_only;
    request.lock(&args.lock.join(","))?;

    let interrupted = Arc::new(AtomicBool::new(false));
    let budget = Budget::until(interrupted.clone());
    ctrlc::set_handler(move || interrupted.store(true, Ordering::Relaxed))?;
    let (workspace, mut search) = (workspace()?, MatchSearch::new(recording, request, args.seconds));
    search.refines_base = args.from.is_some();
    if !search.refines_base {
        // Without the musician's own presets to start from, the result would quietly be another.
        workspace.library().check()?;
    }
    let progress = Mutex::new(progress_bar("Matching"));
    let matched = search.run(&workspace.library(), started, &budget, |spent, _| {
        if let Ok(progress) = progress.try_lock() {
            progress.show(spent);
        }
    });
    drop(progress);

    let (recording, base) = (search.recording, search.request.base);
    base.differences(&matched.best.patch).for_each(|param| preset.set(param, matched.best.patch[param]));
    preset.description = format!("matched {}", args.audio.file_name().unwrap_or_default().to_string_lossy());
    workspace.write_preset(&args.confirm.requester("moondust match"), &preset_file, &preset, &preset.description)?;
    if let Some(file) = picture_file {
        file.write(&matched.picture(&recording)?)?;
    }
    let mut lines = matched.describe(&recording);
    lines.extend(preset.space_dust_warning());
    if json {
        let report = serde_json::json!({
            "file": args.out.to_string_lossy(),
            "started_from": args.from.unwrap_or(matched.start_name),
            "distance_before_db": matched.start.distance_db,
            "distance_after_db": matched.best.distance_db,
            "note": matched.best.key,
            "start_s": recording.start_s(),
            "hold_s": matched.best.hold_s,
            "renders": matched.renders,
            "beyond_this_synth": matched.beyond,
            "report": lines,
        });
        print_line!("{report}");
    } else {
        print_line!("{}\nWrote {}.", lines.join("\n"), args.out.display());
    }
    Ok(())
}
