//! How fast `moondust song render` is on an eight-track song of three minutes, and whether one ten times as long needs
//! more memory. Every track has automation, one ducks, and the limiter is on. Both times include measuring the mix and the tracks, and writing the file.
//!
//! `cargo bench -p moondust --bench song -- [--times N] [--unison]`

use std::fs;
use std::process::{ExitCode, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use clap::Parser;
use moondust_test_rig::{Home, Value};

const EXAMPLE: &str = include_str!("../songs/examples/Earthrise.toml");
/// Nine choruses last three minutes.
const CHORUSES: u32 = 9;
const LEAST_SPEED: f64 = 20.0;
const MOST_MEMORY_GROWTH: f64 = 1.15;

#[derive(Parser)]
struct Args {
    /// How many times longer the second song is
    #[arg(long, default_value_t = 10)]
    times: u32,
    /// Give the pad and the lead sounds with unison, 24 dB filters and the hall
    #[arg(long)]
    unison: bool,
    /// Passed by cargo
    #[arg(long, hide = true)]
    bench: bool,
}

/// The example's chorus over and over, with the one track that rests there playing as well.
/// Each track's cutoff and volume never stop moving.
fn song_of(choruses: u32, has_unison: bool) -> anyhow::Result<String> {
    let arrangement = EXAMPLE.lines().find(|line| line.starts_with("arrangement")).context("no arrangement")?;
    let heavier = EXAMPLE.replace("Nebula Pad", "Penumbra Ladder Pad").replace("Comet Lead", "Corona Supersaw");
    let example = if has_unison { &heavier } else { EXAMPLE };
    let looped = example.replace(arrangement, &format!("limiter = true\narrangement = [\"chorus*{choruses}\"]"));
    let ducked = looped.replace("[tracks.pad]\n", "[tracks.pad]\nduck = { by = \"kick\" }\n");
    let tracks = EXAMPLE.lines().filter_map(|line| line.strip_prefix("[tracks.")?.strip_suffix(']'));
    let lanes: String = tracks
        .map(|track| format!("'{track}.filterCutoff' = '*0.3 -> *1'\n'{track}.volume' = '-> +=9 -> +=3'\n"))
        .collect();
    Ok(ducked.replace("[sections.chorus]\n", &format!("[sections.chorus]\nkeys = \"[Am7]:3 x:2 . x:2\"\n{lanes}")))
}

/// Linux keeps a process's highest resident memory for as long as it lives.
fn peak_memory_mb(process: u32) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kilobytes: f64 = status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()?;
    Some(kilobytes / 1024.0)
}

/// Its speed as a multiple of real time, and its peak memory in MB.
fn render(choruses: u32, has_unison: bool) -> anyhow::Result<(f64, f64)> {
    let home = Home::new();
    fs::write(home.file("song.toml"), song_of(choruses, has_unison)?)?;
    let (began, mut memory_mb) = (Instant::now(), f64::NAN);
    let mut process = home.command().args(["song", "render", "song.toml", "--json"]).stdout(Stdio::piped()).spawn()?;
    while process.try_wait()?.is_none() {
        memory_mb = peak_memory_mb(process.id()).unwrap_or(memory_mb);
        std::thread::sleep(Duration::from_millis(2));
    }
    let took_s = began.elapsed().as_secs_f64();
    let report: Value = serde_json::from_slice(&process.wait_with_output()?.stdout).context("the render failed")?;
    let sounding = report["tracks"].as_array().into_iter().flatten().filter(|track| track["figures"].is_object());
    ensure!(sounding.count() == 8, "eight tracks should sound");
    let seconds = report["seconds"].as_f64().context("no length")?;
    println!("{seconds:.0} s of 8 tracks in {took_s:.2} s: {:.1} times real time, {memory_mb:.1} MB", seconds / took_s);
    Ok((seconds / took_s, memory_mb))
}

fn main() -> anyhow::Result<ExitCode> {
    let Args { times, unison, .. } = Args::parse();
    let (speed, short_mb) = render(CHORUSES, unison)?;
    let (_, long_mb) = render(CHORUSES * times, unison)?;
    let growth = long_mb / short_mb;
    println!("speed: {speed:.1} times real time (target at least {LEAST_SPEED})");
    println!("memory at {times} times the length: {growth:.2} times as much (target at most {MOST_MEMORY_GROWTH})");
    Ok(if speed < LEAST_SPEED || growth > MOST_MEMORY_GROWTH { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}
