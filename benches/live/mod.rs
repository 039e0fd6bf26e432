//! What the benchmarks of a running instance share: a plugin as a DAW would hold it, and the kernel's accounts.

// Each benchmark uses a different part.
#![allow(dead_code)]

use std::time::{Duration, Instant};

use moondust_instance::{Author, Instance, InstanceThreads, Role, Setup};
use moondust_presets::{Folders, factory_sound};
use moondust_test_rig::Home;

pub const RATE_HZ: f32 = 48_000.0;
pub const BLOCK_FRAMES: usize = 128;
pub const PRESET: &str = "Bench";
const USUAL_SOUND: &str = "Halo Pad";

/// A home with a factory sound saved as [`PRESET`]: the one that an argument names, or else the usual one. Saves should
/// meet a real disk, so `TMPDIR` should be on one.
pub fn home() -> Home {
    let home = Home::new();
    let is_name = |argument: &String| argument.starts_with(char::is_alphabetic);
    let name = std::env::args().skip(1).find(is_name).unwrap_or_else(|| USUAL_SOUND.into());
    factory_sound(&name).expect("a factory sound's name").write(&home.preset_path(PRESET)).expect("a preset file");
    home
}

pub fn plugin(home: &Home) -> (Instance, InstanceThreads) {
    let instance = Instance::new(Setup::new(Folders::under(home.path()), Role::Plugin));
    instance.load(PRESET, Author::Host).expect("the preset");
    let running = instance.start();
    (instance, running)
}

/// The first number among the arguments.
pub fn argument_or(default: u32) -> u32 {
    std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(default)
}

pub fn duration_of(frames: usize) -> Duration {
    Duration::from_secs_f64(frames as f64 / f64::from(RATE_HZ))
}

/// Ticks in real time, and makes up for lateness.
pub struct Clock {
    due: Instant,
    period: Duration,
}

impl Clock {
    pub fn every(period: Duration) -> Self {
        Self { due: Instant::now(), period }
    }

    pub fn wait(&mut self) {
        self.due += self.period;
        std::thread::sleep(self.due.saturating_duration_since(Instant::now()));
    }
}

pub fn percentile(times: &[Duration], percent: f64) -> Duration {
    let mut times = times.to_vec();
    times.sort();
    times[((times.len() as f64 * percent / 100.0).ceil() as usize).clamp(1, times.len()) - 1]
}

/// A field of one of Linux's `/proc/…/status` files.
pub fn status_field(status: &str, field: &str) -> u64 {
    let value = status.lines().find_map(|line| line.strip_prefix(field)?.strip_prefix(':'));
    value.and_then(|value| value.split_whitespace().next()?.parse().ok()).expect("a number")
}

pub fn resident_mb(process: &str) -> f64 {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).expect("Linux's /proc");
    status_field(&status, "VmRSS") as f64 * 1_024.0 / 1e6
}

/// Prints a figure beside its limit, and says whether it is within it.
pub fn judge(what: &str, figure: f64, limit: f64, unit: &str) -> bool {
    let verdict = if figure <= limit { "ok" } else { "OVER" };
    println!("{what:<58} {figure:>9.3} {unit:<3} (limit {limit}) {verdict}");
    figure <= limit
}

pub fn exit_code(verdicts: &[bool]) -> std::process::ExitCode {
    u8::from(verdicts.contains(&false)).into()
}
