//! `moondust demo`: what an assistant does when asked for a darker sound, shown and played.

mod playback;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use moondust_actions::{ClaimedFile, OutputKind, OutputPlan, Permission};
use moondust_engine::Patch;
use moondust_listen::{Audition, Heard, listen, picture};
use moondust_presets::{Folders, Library};
use moondust_score::{DEFAULT_TEMPO_BPM, Phrase};
use serde_json::{Value, json};

use super::exchange::{CallAndReply, converse};
use crate::commands::terminal::{print_error_line, print_line};

const SOUND: &str = "Halo Pad";
const DARKER_SOUND: &str = "Darker Halo Pad";
const CHORD: &str = "C3+G3+Eb4+Bb4:5";

#[derive(clap::Args)]
pub struct Args {
    /// The folder for before.wav, after.wav and their picture
    #[arg(long, value_name = "FOLDER", default_value = "moondust-demo")]
    out: PathBuf,
    /// Write the sounds without playing them
    #[arg(long)]
    no_play: bool,
}

/// The sound before or after the change.
struct DemoSound {
    name: &'static str,
    patch: Patch,
    heard: Heard,
    wav: PathBuf,
}

pub fn run(args: Args, json: bool) -> Result<()> {
    let home = tempfile::tempdir().context("cannot make a temporary folder")?;
    let calls = [
        ("load_preset", json!({"preset": SOUND})),
        ("shape_sound", json!({"words": ["darker"], "amount": 2})),
        ("save_current_sound", json!({"name": DARKER_SOUND})),
    ];
    // With a home of its own, the server sees no running plugin and no real preset.
    let mut server = std::process::Command::new(std::env::current_exe()?);
    server.arg("mcp").env("MOONDUST_HOME", home.path());
    let turns = converse(server, calls)?;

    std::fs::create_dir_all(&args.out).with_context(|| format!("cannot create {}", args.out.display()))?;
    let library = Library::open(&Folders::under(home.path()));
    let chord = Audition::of(Phrase::from_pattern(CHORD, DEFAULT_TEMPO_BPM)?)?;
    let mut plan = OutputPlan::default();
    let mut claim = |name, kind| plan.claim(&args.out.join(name), kind, Permission::Given);
    let (before_wav, after_wav) = (claim("before.wav", OutputKind::Wav)?, claim("after.wav", OutputKind::Wav)?);
    let picture_file = claim("before-after.png", OutputKind::Png)?;
    let before = DemoSound::record("before", library.load(SOUND)?.1.patch, &chord, &before_wav)?;
    let after = DemoSound::record("after", library.load(DARKER_SOUND)?.1.patch, &chord, &after_wav)?;
    let picture_path = picture_file.path();
    picture_file.write(&picture(&[(before.name, &before.heard), (after.name, &after.heard)])?)?;
    if !json {
        print_report(&turns, &before, &after, picture_path);
    }

    let sounds = [&before, &after].map(|side| (side.name, &side.patch));
    let announce = |name: &str, device: &str| print_error_line!("Playing the sound {name} on {device}");
    let played = !args.no_play
        && playback::play_in_turn(&sounds, chord.phrase(), announce)
            .inspect_err(|cause| print_error_line!("Not played: {cause}. Open the two WAV files to hear them."))
            .is_ok();
    if json {
        let (before, after) = (before.figures(), after.figures());
        let picture = picture_path.to_string_lossy();
        print_line!(
            "{:#}",
            json!({"exchange": turns, "before": before, "after": after, "picture": picture, "played": played})
        );
    }
    Ok(())
}

impl DemoSound {
    fn record(name: &'static str, patch: Patch, audition: &Audition, file: &ClaimedFile) -> Result<Self> {
        let (heard, audio) = listen(&patch, audition)?;
        file.write_audio(&audio)?;
        Ok(DemoSound { name, patch, heard, wav: file.path().into() })
    }

    fn centroid_hz(&self) -> f32 {
        self.heard.measures().tone.centroid_hz
    }

    fn loudness_lufs(&self) -> f32 {
        self.heard.measures().level.integrated_lufs
    }

    fn figures(&self) -> Value {
        let wav = self.wav.to_string_lossy();
        json!({"centroid_hz": self.centroid_hz(), "loudness_lufs": self.loudness_lufs(), "wav": wav})
    }
}

fn print_report(turns: &[CallAndReply], before: &DemoSound, after: &DemoSound, picture: &Path) {
    print_line!("\"Make it darker.\" An assistant calls `moondust mcp` like this:\n");
    for CallAndReply { tool, arguments, reply } in turns {
        print_line!("> {tool} {arguments}");
        reply.lines().for_each(|line| print_line!("  {line}"));
        print_line!("");
    }
    let change_percent = 100.0 * (after.centroid_hz() / before.centroid_hz() - 1.0);
    print_line!("Measured on a chord:");
    print_line!(
        "  Spectral centroid  {:.0} Hz -> {:.0} Hz ({change_percent:+.0} %)",
        before.centroid_hz(),
        after.centroid_hz()
    );
    print_line!("  Loudness           {:.1} LUFS -> {:.1} LUFS", before.loudness_lufs(), after.loudness_lufs());
    print_line!("Wrote {}, {} and {}", before.wav.display(), after.wav.display(), picture.display());
}
