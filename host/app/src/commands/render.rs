//! `moondust render`: a preset and some notes to a WAV file.

use std::path::PathBuf;

use moondust_listen::{DEFAULT_RATE_HZ, Length, RenderOptions, Renderer, WavWriter};

use super::source::{NotesArgs, SetArgs, load_preset};
use super::terminal::{print_error_line, print_line, progress_bar};

/// Played when no notes are given.
const DEFAULT_NOTES: &str = "C4:4";
const BATCH_FRAMES: usize = 8192;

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
    #[command(flatten)]
    set: SetArgs,
}

pub fn run(args: Args, json: bool) -> anyhow::Result<()> {
    let (_, preset) = load_preset(&args.preset)?;
    let patch = args.set.apply(&preset.patch)?;
    let phrase = match args.notes.phrase()? {
        Some(phrase) => phrase,
        None => args.notes.pattern(DEFAULT_NOTES)?,
    };
    let length = args.seconds.map_or(RenderOptions::default().length, Length::Exactly);
    let options = RenderOptions { rate_hz: args.rate, block_frames: args.block, length };
    let mut renderer = Renderer::new(&patch, &phrase, options)?;
    WavWriter::check_length(renderer.max_frames(), args.rate)?;
    let mut writer = WavWriter::create(&args.out, args.rate)?;

    let expected_s = args.seconds.unwrap_or(phrase.length_s());
    let progress = progress_bar("Rendering");
    let batch_frames = BATCH_FRAMES.next_multiple_of(args.block);
    let (mut left, mut right) = (vec![0.0; batch_frames], vec![0.0; batch_frames]);
    let (mut frames, mut peak) = (0, 0.0f32);
    while let filled @ 1.. = renderer.fill(&mut left, &mut right) {
        let (left, right) = (&left[..filled], &right[..filled]);
        writer.write(left, right)?;
        peak = peak.max(moondust_listen::peak(left)).max(moondust_listen::peak(right));
        frames += filled;
        progress.show(frames as f64 / f64::from(args.rate) / expected_s);
    }
    writer.finish()?;
    drop(progress);

    let seconds = frames as f64 / f64::from(args.rate);
    let peak_dbfs = (peak > 0.0).then(|| 20.0 * f64::from(peak).log10());
    if json {
        let file = args.out.to_string_lossy();
        let report = serde_json::json!({
            "file": file, "seconds": seconds, "frames": frames, "rate_hz": args.rate, "peak_dbfs": peak_dbfs,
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
    if args.seconds.is_none() && !renderer.has_rung_out() {
        print_error_line!("moondust: the sound was still ringing at the end; --seconds gives a longer file");
    }
    Ok(())
}
