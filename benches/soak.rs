//! Chords in real time under 50 edits a second, sent through the socket. Every tenth is also saved. Linux only.
//!
//! `cargo bench -p moondust --bench soak -- [SECONDS] [SOUND]`
//!
//! A real `moondust mcp` adds an edit every two seconds; it renders each one to describe it, so it cannot make 50.
//!
//! An allocation or a free on the audio thread aborts the run. A wait for a lock, or for anything else, shows in the
//! kernel's count of the times that the thread gave up the processor.

mod live;

use std::fs::File;
use std::io::{Read, Seek};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use live::{BLOCK_FRAMES, Clock, PRESET, RATE_HZ, duration_of, judge, resident_mb, status_field};
use moondust_engine::{Event, Param, Patch};
use moondust_instance::{AudioSide, Author, Directory, Edit, Saving};
use moondust_test_rig::{Client, Value, json};
use nice_assert_no_alloc::{AllocDisabler, assert_no_alloc};

#[global_allocator]
static ALLOCATOR: AllocDisabler = AllocDisabler;

const EDITS_PER_S: u32 = 50;
const ASSISTANT_PERIOD: Duration = Duration::from_secs(2);
const BLOCKS_PER_CHORD: u64 = 150;
const BATCHES: u32 = 40;

/// Values far apart in the store that all follow from one number, so that a mixture of two batches shows.
fn batch(number: u32) -> [(Param, f32); 4] {
    let number = (number % BATCHES) as f32;
    let values = [
        (Param::Osc1Detune, number / 2.0),
        (Param::FilterCutoff, 1_000.0 + 10.0 * number),
        (Param::Osc2Pan, number / 100.0),
        (Param::MpeTimbreDepth, number),
    ];
    values.map(|(param, value)| (param, param.snap(value)))
}

fn is_whole(patch: &Patch) -> bool {
    batch(patch[Param::MpeTimbreDepth] as u32).iter().all(|&(param, value)| patch[param] == value)
}

#[derive(Default)]
struct Tally {
    blocks: u64,
    silent: u64,
    batches: u64,
    half_applied: u64,
    not_finite: u64,
    waits: u64,
    waits_with_a_page_fault: u64,
}

fn main() -> ExitCode {
    let seconds = live::argument_or(600);
    let home = live::home();
    let (instance, _running) = live::plugin(&home);
    instance.apply(Edit::new(Author::Editor, batch(0))).expect("the first batch");
    let audio = instance.audio_side(RATE_HZ);
    let mut client = Client::start(&home);
    let server = client.server_pid().to_string();
    let (done, began) = (AtomicBool::new(false), Instant::now());
    let is_on = || began.elapsed().as_secs() < seconds.into();
    let mut memory_mb = Vec::new();

    let (tally, edits) = std::thread::scope(|scope| {
        let audio_thread = scope.spawn(|| play(audio, &done));
        let assistant = scope.spawn(|| {
            let mut clock = Clock::every(ASSISTANT_PERIOD);
            for number in (0..).take_while(|_| is_on()) {
                let changes: Value = batch(number * 7).iter().map(|&(param, value)| (param.id(), value)).collect();
                client.ok("adjust_current_sound", json!({"changes": changes}));
                memory_mb.push([resident_mb("self"), resident_mb(&server)]);
                clock.wait();
            }
        });
        let edits = scope.spawn(|| {
            let connection = Directory::new(instance.folders()).connections().remove(0);
            let mut clock = Clock::every(Duration::from_secs(1) / EDITS_PER_S);
            let edit = |number| {
                let edit = Edit::new(Author::Assistant("soak".into()), batch(number)).with_save(number % 10 == 0);
                let saving = if edit.save { Saving::Preset(PRESET.into()) } else { Saving::NotAsked };
                assert_eq!(connection.apply(edit).expect("an edit").saving, saving);
                clock.wait();
            };
            (1..).take_while(|_| is_on()).map(edit).count() as u32
        });
        let (assistant, edits) = (assistant.join(), edits.join());
        done.store(true, Relaxed);
        (audio_thread.join().expect("the audio thread"), assistant.and(edits).expect("every edit to succeed"))
    });

    let Tally { blocks, silent, batches, half_applied, not_finite, waits, waits_with_a_page_fault } = tally;
    println!("{seconds} s: {edits} edits, {batches} batches heard, {blocks} blocks, no allocation");
    println!(
        "waits in a block with a page fault, as when the system has taken or moved a page: {waits_with_a_page_fault}"
    );
    // The feed and the undo stack fill up during the first 500 edits.
    let settled = &memory_mb[(memory_mb.len() / 5).max(6).min(memory_mb.len() - 1)..];
    let growth_mb = |process: usize| {
        let (first, second) = settled.split_at(settled.len().div_ceil(2));
        let most = |half: &[[f64; 2]]| half.iter().map(|sample| sample[process]).fold(0.0, f64::max);
        (most(second) - most(first)).max(0.0)
    };
    let [host_mb, server_mb] = settled[settled.len() - 1];
    live::exit_code(&[
        judge("edits a second short of 50", f64::from(EDITS_PER_S) - f64::from(edits) / f64::from(seconds), 0.5, ""),
        judge("half-applied batches", half_applied as f64, 0.0, ""),
        judge("waits on the audio thread", waits as f64, 0.0, ""),
        judge("silent or non-finite blocks", (silent + not_finite) as f64, 0.0, ""),
        judge(&format!("growth of the instance's process, now {host_mb:.0} MB"), growth_mb(0), 1.0, "MB"),
        judge(&format!("growth of the server, now {server_mb:.0} MB"), growth_mb(1), 5.0, "MB"),
    ])
}

fn play(mut audio: AudioSide, done: &AtomicBool) -> Tally {
    let [mut left, mut right] = [[0.0_f32; BLOCK_FRAMES]; 2];
    let (mut tally, mut clock) = (Tally::default(), Clock::every(duration_of(BLOCK_FRAMES)));
    // Opening a file or allocating could itself wait, and be counted.
    let (mut status, mut text) = (File::open("/proc/thread-self/status").expect("Linux's /proc"), [0; 4_096]);
    let mut yields = || {
        let length = status.rewind().and_then(|()| status.read(&mut text)).expect("the thread's status");
        status_field(str::from_utf8(&text[..length]).expect("text"), "voluntary_ctxt_switches")
    };
    let (mut stat, mut line) = (File::open("/proc/thread-self/stat").expect("Linux's /proc"), [0; 1_024]);
    let mut page_faults = || -> u64 {
        let length = stat.rewind().and_then(|()| stat.read(&mut line)).expect("the thread's counts");
        let after_name = str::from_utf8(&line[..length]).expect("text").rsplit(')').next().unwrap_or_default();
        // The minor and the major ones.
        after_name.split_whitespace().skip(7).step_by(2).take(2).filter_map(|count| count.parse::<u64>().ok()).sum()
    };
    let chord = |number: u64| [0, 7, 12, 16].map(|interval| 45 + (number * 5 % 12) as u8 + interval);
    while !done.load(Relaxed) {
        clock.wait();
        let number = tally.blocks / BLOCKS_PER_CHORD + 1;
        let releases = chord(number - 1).map(|key| (0, Event::NoteOff { channel: 0, key }));
        let strikes = chord(number).map(|key| (17, Event::NoteOn { channel: 0, key, velocity: 0.8 }));
        let events = releases.into_iter().chain(strikes).filter(|_| tally.blocks % BLOCKS_PER_CHORD == 0);
        let (cutoff_hz, faults_before, yields_before) = (audio.patch()[Param::FilterCutoff], page_faults(), yields());
        assert_no_alloc(|| audio.process(&mut left, &mut right, events));
        let waits = yields() - yields_before;
        tally.waits += waits;
        tally.waits_with_a_page_fault += if page_faults() > faults_before { waits } else { 0 };

        tally.batches += u64::from(audio.patch()[Param::FilterCutoff] != cutoff_hz);
        tally.half_applied += u64::from(!is_whole(audio.patch()));
        tally.silent += u64::from(left.iter().all(|&sample| sample == 0.0));
        tally.not_finite += u64::from(!left.iter().chain(&right).all(|sample| sample.is_finite()));
        tally.blocks += 1;
    }
    tally
}
