//! Tries every word on every preset of a folder, and judges each result on a note that the solver did not use.
//!
//! `cargo bench -p moondust --bench words -- [FOLDER] [--words "darker,more space"] [--every N] [--verbose]`
//!
//! Without a folder it takes the factory bank. The thresholds and the rules of eligibility are the library's own, and
//! are listed in docs/words.md.

#[path = "../bank/mod.rs"]
mod bank;
mod further;
mod trial;

use std::process::ExitCode;

use bank::{BankArgs, Sound, median};
use clap::Parser;
use further::Finding;
use moondust_listen::{Error, Level, Wish, Word, measure};
use rayon::prelude::*;
use trial::{Trial, Verdict};

/// Darker and brighter have to work on every preset that has overtones, and the other words on this share of those eligible.
const OTHER_SHARE: f32 = 0.9;
const HELD_SPACE_SHARE: f32 = 44.0 / 52.0;

type FurtherCheck<'a> = dyn Fn(&Sound, &Trial) -> Result<Option<Finding>, Error> + Sync + 'a;

#[derive(Parser)]
struct Args {
    #[command(flatten)]
    bank: BankArgs,
    #[arg(long, value_delimiter = ',')]
    words: Vec<String>,
    /// Semitones from the audition to the judged note. The solver uses -3, 0, 5 and two of -12, -9, 9, 10, 12 and 21
    #[arg(long, default_value_t = 4, allow_negative_numbers = true)]
    key: i8,
    /// Solve one at a time with the spare cores' help, as a request is, and not a preset on each core
    #[arg(long)]
    timed: bool,
    /// Follow each word with its opposite
    #[arg(long)]
    back: bool,
    /// With --back, hide the last step, as when the result was saved under another name
    #[arg(long)]
    without_history: bool,
    /// Also put each word on a controller
    #[arg(long)]
    controller: bool,
    /// Print every solve, and not only those that fall short
    #[arg(long)]
    verbose: bool,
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
    let level = |sound: &Sound| Ok(measure(&sound.audition.transposed(args.key).render(&sound.patch)?)?.level);
    let levels = sounds.par_iter().map(level).collect::<Result<Vec<Level>, Error>>()?;
    let (mut is_passing, mut seconds) = (true, Vec::new());
    let [mut held_spaces, mut returns, mut paths] = [(); 3].map(|()| Vec::new());
    for word in words {
        let tried = |sound: (&Sound, &Level)| Trial::of(sound, word, args.key, args.timed);
        let trials: Vec<Trial> = if args.timed {
            sounds.iter().zip(&levels).map(tried).collect::<Result<_, _>>()?
        } else {
            sounds.par_iter().zip(&levels).map(tried).collect::<Result<_, _>>()?
        };
        for (sound, trial) in sounds.iter().zip(&trials).filter(|(_, trial)| args.verbose || trial.falls_short()) {
            eprintln!("{word}, {}: {:?}, {:.2} s. {}", sound.name, trial.verdict, trial.seconds, trial.detail);
        }
        is_passing &= print_row(word, &trials);
        seconds.extend(trials.iter().map(|trial| trial.seconds));

        let follow_up = |check: &FurtherCheck| {
            let found = sounds.par_iter().zip(&trials).map(|(sound, trial)| {
                let finding = check(sound, trial)?;
                if let Some(finding) = finding.as_ref().filter(|it| args.verbose || !it.holds) {
                    eprintln!("{word}, {}: {}", sound.name, finding.detail);
                }
                Ok(finding.map(|it| it.holds))
            });
            found.filter_map(Result::transpose).collect::<Result<Vec<bool>, Error>>()
        };
        if word.name() == "more space" {
            held_spaces = follow_up(&further::held_space)?;
        }
        if args.back {
            returns.extend(follow_up(&|sound, trial| further::way_back(sound, word, trial, !args.without_history))?);
        }
        if args.controller {
            paths.extend(follow_up(&|sound, _| further::on_controller(sound, word))?);
        }
    }
    println!();
    is_passing &= print_share("\"More space\" is heard after a held note", &held_spaces, HELD_SPACE_SHARE);
    is_passing &= print_share("The opposite word leads back", &returns, 1.0);
    is_passing &= print_share("On a controller a word grows steadily at the same loudness", &paths, 1.0);
    let longest_s = seconds.iter().copied().fold(0.0, f32::max);
    let how = if args.timed { "with the spare cores" } else { "on one thread" };
    println!("A solve took {:.3} s at the median and {longest_s:.2} s at most, {how}.", median(seconds));
    Ok(if is_passing { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// This and the next say whether the target is reached.
fn print_share(claim: &str, findings: &[bool], least_share: f32) -> bool {
    let count = findings.iter().filter(|&&holds| holds).count();
    if !findings.is_empty() {
        println!("{claim} in {count} of {} cases.", findings.len());
    }
    count as f32 >= least_share * findings.len() as f32 - 1e-3
}

fn print_row(word: Word, trials: &[Trial]) -> bool {
    let eligible: Vec<&Trial> = trials.iter().filter(|trial| trial.is_eligible).collect();
    let count = |verdict| eligible.iter().filter(|trial| trial.verdict == verdict).count();
    let wrong = trials.iter().filter(|trial| trial.verdict == Verdict::WrongWay).count();
    let met = eligible.iter().filter(|trial| trial.verdict == Verdict::Met);
    let held = met.clone().filter(|trial| trial.is_level_held).count();
    let share = if eligible.is_empty() { 1.0 } else { count(Verdict::Met) as f32 / eligible.len() as f32 };
    println!(
        "| {word} | {} | {} | {:.0} % | {held} | {} | {} | {wrong} | {:.1}× | {} |",
        eligible.len(),
        count(Verdict::Met),
        100.0 * share,
        count(Verdict::Refused),
        count(Verdict::Faint),
        median(met.clone().map(|trial| trial.thresholds).collect()),
        median(met.map(|trial| trial.parameters as f32).collect()),
    );
    let is_excused = |trial: &&Trial| trial.verdict == Verdict::Met || trial.detail.contains("nearly a pure tone");
    let is_brightness = ["darker", "brighter"].contains(&word.name());
    wrong == 0 && if is_brightness { eligible.iter().all(is_excused) } else { share >= OTHER_SHARE }
}
