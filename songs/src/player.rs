//! Plays a song through an audio output, and follows its file.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use moondust_instance::threads::{OwnedThread, lock};
use moondust_instance::{AudioOutput, Playback};
use moondust_presets::Watcher;

use crate::audio::AudioCommand;
use crate::control::SongControl;
use crate::{PlayState, PlayStatus, SongFile};

/// The audio thread cannot wake another, so what it is done with is looked for this often.
const TIDY_EVERY: Duration = Duration::from_millis(100);
/// An output that has not taken a command by then is stalled, and is not waited for.
const STALLED_AFTER: Duration = Duration::from_secs(2);

/// A song that is open for playing. Each track is an instance that assistants can reach, an edit of the song or of
/// its presets is heard from the next bar, and an edit with errors leaves the last good version playing.
///
/// Dropping it stops the song and closes the output.
pub struct SongPlayer {
    _follower: OwnedThread,
    playback: Box<dyn Playback>,
    control: Arc<Mutex<SongControl>>,
    file: SongFile,
}

impl SongPlayer {
    /// Paused at the start of the song's loop, or else of the song.
    pub fn open(file: SongFile, output: &dyn AudioOutput) -> Result<Self> {
        let control = Arc::new(Mutex::new(SongControl::new(file.clone())?));
        let (for_device, for_follower) = (control.clone(), control.clone());
        let playback = output.open(Box::new(move |rate_hz| Box::new(lock(&for_device).new_audio(rate_hz))));

        let (notify, notices) = sync_channel(1);
        let (notify_stop, stopped) = (notify.clone(), Arc::new(AtomicBool::new(false)));
        let told_to_stop = stopped.clone();
        let stop = move || {
            stopped.store(true, Ordering::Release);
            notify_stop.try_send(()).ok();
        };
        let follow = move || follow_files(&for_follower, &notify, &notices, &told_to_stop);
        let follower = OwnedThread::spawn("moondust-song", follow, stop).context("cannot start a thread")?;
        Ok(Self { _follower: follower, playback, control, file })
    }

    pub fn file(&self) -> &SongFile {
        &self.file
    }

    /// Plays on from the playhead, or from the start once the song has ended.
    pub fn play(&self) -> Result<()> {
        let mut control = lock(&self.control);
        control.has_left_start = true;
        control.send(AudioCommand::Play)
    }

    /// Releases the notes and keeps the place.
    pub fn pause(&self) -> Result<()> {
        lock(&self.control).send(AudioCommand::Pause)
    }

    /// Goes at once to a section or to a bar's number. Notes that began earlier are picked up.
    pub fn seek(&self, place: &str) -> Result<()> {
        let mut control = lock(&self.control);
        let bar = control.bars_of(place)?.start;
        control.has_left_start = true;
        control.send(AudioCommand::Seek(bar))
    }

    /// Loops a section, some bars ("5-8") or "all" from the next bar line, or with "off" nothing.
    pub fn set_loop(&self, bars: &str) -> Result<()> {
        lock(&self.control).set_loop(bars)
    }

    pub fn check_bars(&self, bars: &str) -> Result<()> {
        lock(&self.control).bars_of(bars).map(drop)
    }

    pub fn set_metronome(&self, is_on: bool) -> Result<()> {
        let mut control = lock(&self.control);
        control.metronome = is_on;
        control.send(AudioCommand::Metronome(is_on))
    }

    /// Reads the file now, without waiting to be told that it has changed.
    pub fn reload(&self) {
        lock(&self.control).reload();
    }

    /// The song has ended, and its last sound has died away.
    pub fn is_over(&self) -> bool {
        let control = lock(&self.control);
        control.has_handled_commands() && control.state() == PlayState::Ended && control.is_quiet()
    }

    /// The transport alone, at next to no cost.
    pub fn position(&self) -> PlayStatus {
        // Asked first, as the output may be waiting for the control to make its audio side.
        let output = self.playback.status();
        PlayStatus::of(&lock(&self.control), output)
    }

    /// The transport once the calls so far have taken effect, with the levels of the last three seconds.
    pub fn status(&self) -> PlayStatus {
        self.wait_until(SongControl::has_handled_commands);
        let output = self.playback.status();
        let control = lock(&self.control);
        PlayStatus::of(&control, output).with_levels(&control)
    }

    fn wait_until(&self, is_so: impl Fn(&SongControl) -> bool) {
        let deadline = Instant::now() + STALLED_AFTER;
        while !is_so(&lock(&self.control)) && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(2));
        }
    }
}

impl Drop for SongPlayer {
    fn drop(&mut self) {
        if lock(&self.control).send(AudioCommand::FadeOut).is_ok() {
            self.wait_until(|control| control.has_handled_commands() && control.is_quiet());
        }
    }
}

fn follow_files(control: &Mutex<SongControl>, notify: &SyncSender<()>, notices: &Receiver<()>, stopped: &AtomicBool) {
    let mut watchers = HashMap::<PathBuf, Watcher>::new();
    let mut has_changed = false;
    while !stopped.load(Ordering::Acquire) {
        let paths: Vec<_> = {
            let mut control = lock(control);
            control.tidy();
            if has_changed {
                control.reload();
            }
            control.loaded.preset_files.iter().cloned().chain(control.file.path().map(Into::into)).collect()
        };
        watchers.retain(|path, _| paths.contains(path));
        for path in paths {
            watchers.entry(path).or_insert_with_key(|path| {
                let notify = notify.clone();
                let watcher = Watcher::new(move |_| _ = notify.try_send(()));
                watcher.watch(path);
                watcher
            });
        }
        has_changed = notices.recv_timeout(TIDY_EVERY).is_ok();
    }
}
