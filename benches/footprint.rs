//! What an instance costs to start, to hold and to leave silent, at 48 kHz. Linux only.
//!
//! `cargo bench -p moondust --bench footprint -- [SECONDS] [SOUND]`
//!
//! Each instance has a preset with effects loaded from a file, its socket open and a client connected. It has played a
//! note, and its host goes on asking for blocks of 128 where many would put it to sleep.

mod live;

use std::process::ExitCode;
use std::time::{Duration, Instant};

use live::{BLOCK_FRAMES, Clock, RATE_HZ, duration_of, judge, percentile, resident_mb};
use moondust_engine::{Engine, Event};
use moondust_instance::AudioSide;
use moondust_test_rig::{Client, json};

const INSTANCES: usize = 32;

fn main() -> ExitCode {
    let seconds = live::argument_or(10);
    let home = live::home();
    let mut client = Client::start(&home);
    let (mut held, mut sides, mut starts, mut memory_mb) =
        (Vec::new(), Vec::new(), Vec::new(), vec![resident_mb("self")]);
    for _ in 0..INSTANCES {
        let began = Instant::now();
        let (instance, running) = live::plugin(&home);
        let mut audio = instance.audio_side(RATE_HZ);
        block(&mut audio, Some(Event::NoteOn { channel: 0, key: 60, velocity: 0.8 }));
        starts.push(began.elapsed());

        block(&mut audio, Some(Event::ReleaseAll));
        while !audio.is_idle() {
            block(&mut audio, None);
        }
        client.ok("read_current_sound", json!({"instance": instance.id()}));
        held.push(running);
        sides.push(audio);
        memory_mb.push(resident_mb("self"));
    }
    // The last instance may still be publishing its sound.
    std::thread::sleep(Duration::from_secs(1));

    let (threads_before, began) = (time_of_other_threads(), Instant::now());
    let (mut clock, mut rounds) = (Clock::every(duration_of(BLOCK_FRAMES)), Vec::new());
    while began.elapsed().as_secs() < seconds.into() {
        clock.wait();
        let round_began = Instant::now();
        sides.iter_mut().for_each(|audio| block(audio, None));
        rounds.push(round_began.elapsed());
    }
    let share = |time: Duration, of: Duration| 100.0 * time.as_secs_f64() / of.as_secs_f64() / INSTANCES as f64;
    let threads = share(time_of_other_threads() - threads_before, began.elapsed());
    // The median, as a round that the system interrupted says nothing about us.
    let audio = share(percentile(&rounds, 50.0), duration_of(BLOCK_FRAMES));

    let mut engines: Vec<_> = sides.iter().map(|audio| Engine::new(RATE_HZ, audio.patch())).collect();
    let [mut left, mut right] = [[0.0; BLOCK_FRAMES]; 2];
    let engine_round = |_| {
        clock.wait();
        let round_began = Instant::now();
        engines.iter_mut().for_each(|engine| engine.render(&mut left, &mut right));
        round_began.elapsed()
    };
    let engine = share(percentile(&Vec::from_iter((0..1_000).map(engine_round)), 50.0), duration_of(BLOCK_FRAMES));

    let ms = |time: Duration| time.as_secs_f64() * 1e3;
    println!(
        "{INSTANCES} instances. Of a core: silent blocks {audio:.4} % (the engine {engine:.4}), threads {threads:.4} %"
    );
    live::exit_code(&[
        judge("start of the first, to its first block", ms(starts[0]), 20.0, "ms"),
        judge("start of the others, median", ms(percentile(&starts[1..], 50.0)), 20.0, "ms"),
        judge(
            "memory added by each after the first",
            (memory_mb[INSTANCES] - memory_mb[1]) / (INSTANCES - 1) as f64,
            10.0,
            "MB",
        ),
        judge("memory added by the first, with the code that it pages in", memory_mb[1] - memory_mb[0], 10.0, "MB"),
        judge("a core, when silent", audio + threads, 0.05, "%"),
    ])
}

fn block(audio: &mut AudioSide, event: Option<Event>) {
    let [mut left, mut right] = [[0.0; BLOCK_FRAMES]; 2];
    audio.process(&mut left, &mut right, event.map(|event| (0, event)));
    std::hint::black_box((&left, &right));
}

/// The processor time so far of every thread but the main one.
fn time_of_other_threads() -> Duration {
    let threads = std::fs::read_dir("/proc/self/task").expect("Linux's /proc").flatten();
    let others = threads.filter(|thread| thread.file_name() != std::process::id().to_string().as_str());
    let time_ns = |thread: std::fs::DirEntry| -> Option<u64> {
        std::fs::read_to_string(thread.path().join("schedstat")).ok()?.split(' ').next()?.parse().ok()
    };
    Duration::from_nanos(others.map(|thread| time_ns(thread).expect("the thread's schedstat")).sum())
}
