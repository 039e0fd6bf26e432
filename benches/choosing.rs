//! Variations and morphs, over a bank. Every figure is measured afresh from the patches that were returned.
//!
//! `cargo bench --bench choosing -- [FOLDER] [--every N] [--wishes W,W] [--pairs N]`

mod bank;

use std::time::Instant;

use bank::{BankArgs, Sound, median};
use clap::Parser;
use cpu_time::ProcessTime;
use moondust_engine::Patch;
use moondust_listen::similarity::Cores;
use moondust_listen::{Audition, Budget, Measures, Morph, ShapeRequest, VaryRequest, Word, differences, listen, vary};

#[derive(Parser)]
struct Args {
    #[command(flatten)]
    bank: BankArgs,
    /// The parts to run
    #[arg(long, value_delimiter = ',', default_value = "neighbours,wishes,morphs")]
    only: Vec<String>,
    /// Each sound gets the next of these words
    #[arg(long, value_delimiter = ',', default_value = "darker,wider,punchier,brighter,more space,warmer,dirtier")]
    wishes: Vec<String>,
    /// How many random pairs to morph
    #[arg(long, default_value_t = 30)]
    pairs: usize,
    #[arg(long, default_value_t = 1.0)]
    amount: f32,
    /// Print every candidate and every pair
    #[arg(long)]
    verbose: bool,
}

fn main() -> anyhow::Result<()> {
    let args = Args::parse();
    let (sounds, cores) = (args.bank.sounds()?, Cores::all());
    let runs = |part: &str| args.only.iter().any(|it| it == part);
    if runs("neighbours") {
        variations(&args, &sounds, &[None], &cores)?;
    }
    if runs("wishes") {
        let word = |name: &String| Word::ALL.into_iter().find(|word| word.name() == name);
        let words =
            args.wishes.iter().map(|name| word(name).map(Some).ok_or_else(|| anyhow::anyhow!("no word {name}")));
        variations(&args, &sounds, &words.collect::<Result<Vec<_>, _>>()?, &cores)?;
    }
    if runs("morphs") {
        morphs(&args, &sounds, &cores)?;
    }
    Ok(())
}

fn measures(patch: &Patch, audition: &Audition) -> anyhow::Result<Measures> {
    Ok(listen(patch, audition)?.0.measures().clone())
}

fn variations(args: &Args, sounds: &[Sound], words: &[Option<Word>], cores: &Cores) -> anyhow::Result<()> {
    let (mut seconds, mut by_count, mut faulty) = (Vec::new(), [0; VaryRequest::USUAL_COUNT + 1], 0);
    let mut cpu_seconds = Vec::new();
    for (sound, &word) in sounds.iter().zip(words.iter().cycle()) {
        let mut request = VaryRequest::new(ShapeRequest::new(word.map_or("", Word::name)));
        request.wish.amount = args.amount;
        let (started, cpu_started) = (Instant::now(), ProcessTime::now());
        let found = vary(&sound.patch, &request, &sound.audition, &Budget::default(), cores);
        seconds.push(started.elapsed().as_secs_f32());
        cpu_seconds.push(cpu_started.elapsed().as_secs_f32());
        let patches: Vec<&Patch> = found.iter().flat_map(|found| &found.list).map(|it| &it.patch).collect();
        let faults = faults(sound, &patches, word)?;
        by_count[patches.len()] += 1;
        faulty += usize::from(!faults.is_empty());
        if args.verbose || !faults.is_empty() || patches.len() < request.count {
            let report = found.as_ref().map_or_else(ToString::to_string, ToString::to_string);
            println!("{} ({:.1} s) {}\n{report}", sound.name, seconds[seconds.len() - 1], faults.join(", "));
        }
    }
    let slowest_s = seconds.iter().copied().fold(0.0, f32::max);
    println!(
        "{}: of {} sounds, those with 0 to 4 candidates: {by_count:?}; with a faulty one: {faulty}. Median {:.2} s ({:.2} s of \
         CPU), slowest {slowest_s:.1} s.",
        if words == [None] { "Neighbours" } else { "Wishes" },
        sounds.len(),
        median(seconds),
        median(cpu_seconds)
    );
    Ok(())
}

/// What the candidates break of their promises.
fn faults(sound: &Sound, patches: &[&Patch], word: Option<Word>) -> anyhow::Result<Vec<String>> {
    let (mut faults, mut heard) = (Vec::new(), vec![measures(&sound.patch, &sound.audition)?]);
    for (patch, number) in patches.iter().zip(1..) {
        let (old, new) = (&heard[0], measures(patch, &sound.audition)?);
        let is_in_tune =
            old.pitch.is_none_or(|old| new.pitch.is_some_and(|new| (new.note() - old.note()).abs() < 0.12));
        let is_twin = |other: &Measures| differences(other, &new).iter().all(|text| text.contains("(loudness"));
        let shift = word.map(|word| word.shift(&sound.patch, patch, &sound.audition)).transpose()?;
        let checks = [
            ((new.level.integrated_lufs - old.level.integrated_lufs).abs() <= 1.0, "is not as loud"),
            (new.level.clipped_samples <= old.level.clipped_samples, "clips"),
            (is_in_tune, "has another pitch"),
            (!heard.iter().any(is_twin), "is a twin"),
            (shift.is_none_or(|shift| shift.thresholds >= 1.0), "misses the wish"),
        ];
        faults.extend(checks.into_iter().filter(|(holds, _)| !holds).map(|(_, fault)| format!("{number} {fault}")));
        heard.push(new);
    }
    Ok(faults)
}

fn morphs(args: &Args, sounds: &[Sound], cores: &Cores) -> anyhow::Result<()> {
    let mut rng = fastrand::Rng::with_seed(1);
    let (mut errors_lu, mut seconds, mut inexact, mut clipping) = ([(); 3].map(|()| Vec::new()), Vec::new(), 0, 0);
    for _ in 0..args.pairs {
        let mut pair = rng.choose_multiple(sounds, 2);
        rng.shuffle(&mut pair);
        let [from, to] = pair[..] else { anyhow::bail!("a morph needs two sounds") };
        let audition = from.audition.clone().held_as_long_as(&to.audition);
        let started = Instant::now();
        let morph = Morph::new(&from.patch, &to.patch, &audition, &Budget::default(), cores)?;
        morph.at(0.5)?;
        seconds.push(started.elapsed().as_secs_f32());

        let shares: Vec<f32> = (0..=10).map(|step| step as f32 / 10.0).collect();
        let steps = cores.map(&shares, |&share| morph.at(share)).into_iter().collect::<Result<Vec<_>, _>>()?;
        let path = morph.into_path(&Budget::default())?;
        let slid: Vec<Patch> = shares.iter().map(|&share| path.at(share)).collect();
        inexact += [&steps, &slid].iter().filter(|it| it[0] != from.patch || it[10] != to.patch).count();

        let fifth_up = audition.transposed(7);
        let cases = [(&steps, &audition), (&slid, &audition), (&steps, &fifth_up)];
        for (errors_lu, (patches, audition)) in errors_lu.iter_mut().zip(cases) {
            let levels = cores.map(patches, |patch| measures(patch, audition).map(|it| it.level));
            let levels = levels.into_iter().collect::<Result<Vec<_>, _>>()?;
            let (first, last) = (levels[0].integrated_lufs, levels[10].integrated_lufs);
            let off_line =
                levels.iter().zip(&shares).map(|(it, share)| it.integrated_lufs - first - share * (last - first));
            errors_lu.push(off_line.map(f32::abs).fold(0.0, f32::max));
            let ends_clip = levels[0].clipped_samples + levels[10].clipped_samples > 0;
            clipping += usize::from(!ends_clip && levels.iter().any(|level| level.clipped_samples > 0));
        }
        let worst_lu = errors_lu.each_ref().map(|errors| errors[errors.len() - 1]);
        if args.verbose || worst_lu[0].max(worst_lu[1]) > 2.0 {
            println!("{} to {}: {worst_lu:.1?} LU", from.name, to.name);
        }
    }
    println!(
        "Morphs: {inexact} with inexact ends, {clipping} runs with new clipping. Median {:.2} s.",
        median(seconds)
    );
    for (name, errors_lu) in ["by the command", "by the slider", "a fifth up"].into_iter().zip(errors_lu) {
        let (within, worst) =
            (errors_lu.iter().filter(|&&lu| lu <= 2.0).count(), errors_lu.iter().copied().fold(0.0, f32::max));
        let typical = median(errors_lu);
        println!(
            "  {name}: {within} of {} within 2 LU; furthest step, median {typical:.1} LU, worst {worst:.1}",
            args.pairs
        );
    }
    Ok(())
}
