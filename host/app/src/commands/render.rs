//! `moondust render`: a preset and some notes to a WAV file.

use std::path::PathBuf;

use moondust_actions::{OutputKind, OutputPlan, Permission, RenderedWav, read_scale, render_wav};
use moondust_listen::{DEFAULT_RATE_HZ, Length, RenderOptions, Renderer};

use super::source::{NotesArgs, SetArgs, apply, load_preset};
use super::terminal::{print_error_line, print_line, progress_bar};

/// Played when no notes are given.
const DEFAULT_NOTES: &str = "C4:4";

#[derive(clap::Args)]
pub struct Args {
    /// A preset's name, the path of a .sdpreset file, or Init
    preset: String,
    /// The WAV file to write: stereo, 32-bit float, not normalised
    #[arg(long, short, value_name = "F.wav")]
    out: PathBuf,
    #[command(flatten)]
    notes: NotesArgs,
    /// The exact length [default: until the sound has died away, at most 30 s after the last note]
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    seconds: Option<f64>,
    /// The sample rate
    #[arg(long, value_name = "HZ", default_value_t = DEFAULT_RATE_HZ)]
    rate: u32,
    /// Frames rendered at once, as a host's buffer size; it does not change the sound
    #[arg(long, value_name = "N", default_value_t = RenderOptions::default().block_frames)]
    block: usize,
    /// A Scala scale to play in
    #[arg(long, value_name = "F.scl")]
    scale: Option<PathBuf>,
    /// A Scala keyboard mapping that lays the scale on the keys
    #[arg(long, value_name = "F.kbm", requires = "scale")]
    keyboard_map: Option<PathBuf>,
    #[command(flatten)]
    set: SetArgs,
}

pub fn run(args: Args, json: bool) -> anyhow::Result<()> {
    let (entry, mut preset) = load_preset(&args.preset)?;
    apply(&args.set.edit()?, &mut preset)?;
    let phrase = match args.notes.phrase()? {
        Some(phrase) => phrase,
        None => args.notes.pattern(DEFAULT_NOTES)?,
    };
    let length = args.seconds.map_or(RenderOptions::default().length, Length::Exactly);
    let options = RenderOptions { rate_hz: args.rate, block_frames: args.block, length };
    let scale = args.scale.as_ref().map(|scale| read_scale(scale, args.keyboard_map.as_deref())).transpose()?;
    let tuning = scale.map(|scale| scale.tuning()).unwrap_or_default();
    let renderer = Renderer::new(&preset.patch, &phrase, options)?.with_tuning(&tuning);
    let inputs = [entry.path(), args.notes.midi_file(), args.scale.as_deref(), args.keyboard_map.as_deref()];
    let file =
        OutputPlan::reading(inputs.into_iter().flatten()).claim(&args.out, OutputKind::Wav, Permission::Given)?;

    let (expected_s, progress) = (args.seconds.unwrap_or(phrase.length_s()), progress_bar("Rendering"));
    let RenderedWav { frames, peak_dbfs, has_rung_out, .. } =
        render_wav(renderer, args.rate, &file, move |done_s| progress.show(done_s / expected_s))?;

    let seconds = frames as f64 / f64::from(args.rate);
    if json {
        let file = args.out.to_string_lossy();
        let report = serde_json::json!({
            "file": file, "seconds": seconds, "frames": frames, "rate_hz": args.rate, "peak_dbfs": peak_dbfs,
            "ignored": phrase.ignored(),
        });
        print_line!("{report}");
        return Ok(());
    }
    let level = match peak_dbfs {
        None => "silent".into(),
        Some(db) if db > 0.0 => format!("peak {db:+.1} dBFS, which is over full scale: lower masterVolume to play it"),
        Some(db) => format!("peak {db:.1} dBFS"),
    };
    print_line!("Wrote {}: {seconds:.2} s at {} Hz, {level}.", args.out.display(), args.rate);
    if args.seconds.is_none() && !has_rung_out {
        print_error_line!("moondust: the sound was still ringing at the end; --seconds gives a longer file");
    }
    Ok(())
}
