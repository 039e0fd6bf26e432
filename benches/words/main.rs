//! Tries every word on every preset of a folder, and judges each result on a note that the solver did not use.
//!
//! `cargo bench -p moondust --bench words -- [FOLDER] [--words "darker,more space"] [--every N] [--key N] [--verbose]`
//!
//! Without a folder it takes the factory bank. `--every` takes each Nth preset, and `--key` sets how many semitones
//! from the audition the judged note lies (4; the solver uses -3, 0, 2, 6 and two of -12, -9, 9, 10, 12 and 21).
//! The thresholds and the rules of eligibility are the library's own, and are listed in docs/listening.md.

#[path = "../bank/mod.rs"]
mod bank;

use std::process::ExitCode;
use std::time::Instant;

use bank::{BankArgs, Sound, median};
use clap::Parser;
use moondust_listen::{Budget, Error, Measures, Wish, Word, measure, shape};
use rayon::prelude::*;

/// Darker and brighter have to work within 1 LU on 48 of 52 presets, and the other words on 85 % of those eligible.
const BRIGHTNESS_SHARE: f32 = 48.0 / 52.0;
const OTHER_SHARE: f32 = 0.85;

#[derive(Parser)]
struct Args {
    #[command(flatten)]
    bank: BankArgs,
    #[arg(long, value_delimiter = ',')]
    words: Vec<String>,
    #[arg(long, default_value_t = 4, allow_negative_numbers = true)]
    key: i8,
    /// Print every solve, and not only those that fall short
    #[arg(long)]
    verbose: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Verdict {
    Met,
    Refused,
    /// The right way, but under the threshold.
    Faint,
    WrongWay,
}

struct Solve {
    verdict: Verdict,
    is_eligible: bool,
    /// The loudness is within 1 LU, and it clips no more than it did.
    is_level_held: bool,
    thresholds: f32,
    parameters: usize,
    seconds: f32,
    detail: String,
}

fn main() -> anyhow::Result<ExitCode> {
    let args = Args::parse();
    let sounds = args.bank.sounds()?;
    let mut words = Word::ALL.to_vec();
    if !args.words.is_empty() {
        words = args.words.iter().map(|word| Ok(Wish::parse(word, 1.0)?[0].word)).collect::<Result<_, Error>>()?;
    }
    println!("{} presets, judged {:+} semitones from the audition.\n", sounds.len(), args.key);
    println!(
        "| Word | Eligible | Met | Share | Level held too | Refused | Faint | Wrong way | Median change | Median controls |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|");
    let (mut is_passing, mut seconds) = (true, Vec::new());
    for word in words {
        let solves = sounds.par_iter().map(|sound| solve(sound, word, args.key)).collect::<Result<Vec<_>, _>>()?;
        for (sound, solve) in sounds.iter().zip(&solves) {
            if args.verbose
                || !solve.is_level_held
                || solve.verdict != Verdict::Met && (solve.is_eligible || solve.verdict == Verdict::WrongWay)
            {
                eprintln!("{word}, {}: {:?}, {:.1} s. {}", sound.name, solve.verdict, solve.seconds, solve.detail);
            }
        }
        is_passing &= print_row(word, &solves);
        seconds.extend(solves.iter().map(|solve| solve.seconds));
    }
    let longest_s = seconds.iter().copied().fold(0.0, f32::max);
    println!("\nA solve took {:.2} s at the median and {longest_s:.1} s at most, on one thread.", median(seconds));
    Ok(if is_passing { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn solve(sound: &Sound, word: Word, semitones: i8) -> Result<Solve, Error> {
    let started = Instant::now();
    let shaped = shape(&sound.patch, &[word.into()], &sound.audition, &Budget::default());
    let seconds = started.elapsed().as_secs_f32();
    let judged = sound.audition.transposed(semitones);
    let (after, report) = match shaped {
        Ok(shaped) => (shaped.patch.clone(), shaped.to_string().replace('\n', " ")),
        Err(Error::NoRoom(reason)) => (sound.patch.clone(), reason),
        Err(error) => return Err(error),
    };
    let shift = word.shift(&sound.patch, &after, &judged)?;
    let parameters = sound.patch.differences(&after).count();
    let mut solve = Solve {
        verdict: Verdict::Refused,
        is_eligible: shift.is_eligible,
        is_level_held: true,
        thresholds: shift.thresholds,
        parameters,
        seconds,
        detail: report,
    };
    if parameters > 0 {
        let (old, new) = (measure(&judged.render(&sound.patch)?)?, measure(&judged.render(&after)?)?);
        let harm = harm(word, &old, &new);
        solve.is_level_held = harm.is_none();
        solve.verdict = match shift.thresholds {
            // A tenth of the threshold is within what two notes of the same sound differ by.
            ..-0.1 => Verdict::WrongWay,
            ..1.0 => Verdict::Faint,
            _ => Verdict::Met,
        };
        let changes: Vec<_> = sound
            .patch
            .differences(&after)
            .map(|id| format!("{} {}>{}", id.id(), sound.patch[id], after[id]))
            .collect();
        solve.detail = format!(
            "{:.1} thresholds. {}{} [{}]",
            shift.thresholds,
            harm.unwrap_or_default(),
            solve.detail,
            changes.join(", ")
        );
    }
    Ok(solve)
}

fn harm(word: Word, old: &Measures, new: &Measures) -> Option<String> {
    let strayed_lu = new.level.integrated_lufs - old.level.integrated_lufs;
    if strayed_lu.abs() > 1.0 && !["louder", "quieter"].contains(&word.name()) {
        return Some(format!("Loudness {strayed_lu:+.1} LU. "));
    }
    let (old_peak, new_peak) = (old.level.peak_dbfs, new.level.peak_dbfs);
    (new_peak > 0.0 && new_peak > old_peak + 0.1).then(|| format!("Peak {old_peak:+.1} to {new_peak:+.1} dBFS. "))
}

/// Whether the word reaches its target.
fn print_row(word: Word, solves: &[Solve]) -> bool {
    let eligible: Vec<&Solve> = solves.iter().filter(|solve| solve.is_eligible).collect();
    let count = |verdict| eligible.iter().filter(|solve| solve.verdict == verdict).count();
    let wrong = solves.iter().filter(|solve| solve.verdict == Verdict::WrongWay).count();
    let met = eligible.iter().filter(|solve| solve.verdict == Verdict::Met);
    let held = met.clone().filter(|solve| solve.is_level_held).count();
    let share = if eligible.is_empty() { 1.0 } else { count(Verdict::Met) as f32 / eligible.len() as f32 };
    println!(
        "| {word} | {} | {} | {:.0} % | {} | {} | {} | {wrong} | {:.1}× | {} |",
        eligible.len(),
        count(Verdict::Met),
        100.0 * share,
        held,
        count(Verdict::Refused),
        count(Verdict::Faint),
        median(met.clone().map(|solve| solve.thresholds).collect()),
        median(met.map(|solve| solve.parameters as f32).collect()),
    );
    let is_brightness = ["darker", "brighter"].contains(&word.name());
    wrong == 0
        && if is_brightness { held as f32 / solves.len() as f32 >= BRIGHTNESS_SHARE } else { share >= OTHER_SHARE }
}
