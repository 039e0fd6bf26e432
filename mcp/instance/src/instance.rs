//! The control side of one live synth.

use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};

use moondust_engine::{Param, Patch};
use moondust_presets::Folders;

use crate::audio::{AudioLink, AudioQueues};
use crate::chores::Chore;
use crate::control_state::{ControlState, Subsystem};
use crate::followed_file::FollowedFile;
use crate::notices::{Listeners, Notice, Subscription};
use crate::setup::{Setup, SongWriter};
use crate::status::{LiveSound, LoadedPreset, MacroNames, Options, PresetSource, Role, Status};
use crate::threads::lock;

/// One live synth, for any thread but the audio thread. Clones are the same instance.
#[derive(Clone)]
pub struct Instance(pub(crate) Arc<InstanceParts>);

pub(crate) struct InstanceParts {
    pub id: String,
    pub role: Role,
    pub folders: Folders,
    pub song_writer: Option<Arc<dyn SongWriter>>,
    pub link: Arc<AudioLink>,
    pub queues: Arc<Mutex<AudioQueues>>,
    pub following: Mutex<FollowedFile>,
    control: Mutex<ControlState>,
    /// Held across a call that uses the disk, so that files change in the order that the sound did.
    /// Taken before `control`, which stays free for the editor and the host meanwhile.
    disk: Mutex<()>,
    listeners: Listeners,
    revision: AtomicU64,
}

impl Instance {
    /// Touches no file and starts no thread; [`start`](Self::start) does that.
    pub fn new(setup: Setup) -> Self {
        let Setup { folders, role, patch, song } = setup;
        let (preset_name, song_writer) = song.unzip();
        let song_preset = |name| LoadedPreset { name, source: PresetSource::Song, warnings: Vec::new() };
        let control = ControlState {
            patch: patch.clone(),
            stored_patch: patch.clone(),
            preset: preset_name.map(song_preset).unwrap_or_default(),
            host: program_name(),
            ..ControlState::default()
        };
        Self(Arc::new(InstanceParts {
            id: random_id(),
            role,
            folders,
            song_writer,
            link: Arc::new(AudioLink::new(&patch)),
            queues: Arc::default(),
            following: Mutex::default(),
            control: Mutex::new(control),
            disk: Mutex::default(),
            listeners: Listeners::default(),
            revision: AtomicU64::new(0),
        }))
    }

    pub fn id(&self) -> &str {
        &self.0.id
    }

    pub fn folders(&self) -> &Folders {
        &self.0.folders
    }

    /// The live values.
    pub fn patch(&self) -> Patch {
        self.0.link.store.snapshot()
    }

    /// One live value. Wait-free, so any thread may call it.
    pub fn value(&self, param: Param) -> f32 {
        self.0.link.store.get(param)
    }

    /// A move made by the host. Wait-free, so any thread may call it. It is listed in the feed, but is no undo step.
    pub fn automate(&self, param: Param, value: f32) {
        self.0.link.automate(param, value);
    }

    /// Grows whenever a value, the feed, the preset, an option or a problem changes.
    pub fn revision(&self) -> u64 {
        self.0.revision.load(Ordering::Acquire).wrapping_add(self.0.link.store.revision())
    }

    pub fn status(&self) -> Status {
        self.sound().status
    }

    pub fn sound(&self) -> LiveSound {
        let link = &self.0.link;
        self.caught_up(|control| {
            let status = Status {
                id: self.0.id.clone(),
                role: self.0.role,
                options: control.options.clone(),
                host: control.host.clone(),
                track: control.track.clone(),
                preset: control.preset.clone(),
                unsaved: control.is_unsaved(),
                last_played: link.last_played(),
                last_touched: control.last_touched,
                running: link.is_running(),
                tempo_bpm: link.tempo_bpm(),
                point: control.journal.point(),
                problems: control.problems.values().cloned().collect(),
            };
            LiveSound { patch: control.patch.clone(), status }
        })
    }

    pub fn macro_names(&self) -> MacroNames {
        self.control().macro_names.clone()
    }

    pub fn options(&self) -> Options {
        self.control().options.clone()
    }

    pub fn set_options(&self, options: Options) {
        self.0.link.always_mpe.store(options.always_mpe, Ordering::Relaxed);
        self.change(|control| control.options = options);
        self.tell(Notice::State);
    }

    /// Whatever the editor wants kept with the saved state. Empty at first.
    pub fn editor_settings(&self) -> String {
        self.control().editor_settings.clone()
    }

    pub fn set_editor_settings(&self, settings: String) {
        self.control().editor_settings = settings;
    }

    /// Names the program that the instance runs in. Until then it is the executable's name.
    pub fn set_host(&self, host: &str) {
        self.change(|control| control.host = host.into());
    }

    pub fn set_track(&self, track: Option<&str>) {
        self.change(|control| control.track = track.filter(|name| !name.is_empty()).map(Into::into));
    }

    /// Calls `listener` on whichever thread made the change. It may read the instance, but must not edit it or wait.
    pub fn subscribe(&self, listener: impl Fn(Notice<'_>) + Send + Sync + 'static) -> Subscription {
        self.0.listeners.add(Arc::new(listener))
    }

    pub(crate) fn tell(&self, notice: Notice<'_>) {
        self.0.revision.fetch_add(1, Ordering::Release);
        self.0.listeners.tell(notice);
    }

    pub(crate) fn control(&self) -> MutexGuard<'_, ControlState> {
        lock(&self.0.control)
    }

    pub(crate) fn lock_disk(&self) -> MutexGuard<'_, ()> {
        lock(&self.0.disk)
    }

    /// Runs `job` once the control state knows the host's latest moves, then sends what it set to the audio thread as
    /// one batch and tells the listeners.
    pub(crate) fn caught_up<R>(&self, job: impl FnOnce(&mut ControlState) -> R) -> R {
        let link = &self.0.link;
        let mut control = self.control();
        let host_moved = control.catch_up(link);
        let result = job(&mut control);
        let values = std::mem::take(&mut control.unwritten);
        if !values.is_empty() {
            link.store.write(&values);
        }
        if let Some(tuning) = control.unsent_tuning.take() {
            lock(&self.0.queues).send_tuning(tuning);
        }
        let has_new_state = std::mem::take(&mut control.has_unreported_state);
        let mut moved = std::mem::take(&mut control.unreported);
        let by_controller = std::mem::take(&mut control.unreported_by_controller);
        drop(control);

        if host_moved || has_new_state || !values.is_empty() {
            link.chores.request(Chore::Publish);
        }
        if host_moved {
            self.tell(Notice::Redraw);
        }
        if has_new_state {
            self.tell(Notice::State);
        }
        if !by_controller.is_empty() {
            self.tell(Notice::ControllerValues(&by_controller));
        }
        if !moved.is_empty() {
            moved.sort();
            moved.dedup();
            self.tell(Notice::Values(&moved));
        }
        result
    }

    /// As [`caught_up`](Self::caught_up), for a job that changes what a window shows.
    pub(crate) fn change<R>(&self, job: impl FnOnce(&mut ControlState) -> R) -> R {
        let result = self.caught_up(job);
        self.tell(Notice::Redraw);
        result
    }

    /// Records that a subsystem has failed, or that it works again.
    pub(crate) fn report(&self, subsystem: Subsystem, problem: Option<String>) {
        let earlier = match problem.clone() {
            Some(problem) => self.control().problems.insert(subsystem, problem),
            None => self.control().problems.remove(&subsystem),
        };
        if earlier != problem {
            problem.inspect(|problem| tracing::info!("{problem}"));
            self.tell(Notice::Redraw);
        }
    }
}

fn random_id() -> String {
    format!("{:08x}", RandomState::new().hash_one(std::process::id()) as u32)
}

fn program_name() -> String {
    let program = std::env::current_exe().ok();
    program.and_then(|path| Some(path.file_stem()?.to_string_lossy().into_owned())).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use moondust_engine::Event;

    use super::*;

    #[test]
    fn the_audio_side_needs_none_of_the_locks() {
        let instance = Instance::new(Setup::new(Folders::under("unused"), Role::Plugin));
        let mut audio = instance.audio_side(48_000.0);
        instance.send(Event::NoteOn { channel: 0, key: 60, velocity: 1.0 });
        instance.learn(Some(Param::FilterCutoff));
        let InstanceParts { queues, following, link, .. } = &*instance.0;
        let _held = (instance.lock_disk(), instance.control(), lock(queues), lock(following));
        link.store.update(|_| {
            let block = std::thread::spawn(move || {
                audio.automate(Param::FilterResonance, 0.5);
                audio.process(
                    &mut [0.0; 64],
                    &mut [0.0; 64],
                    [(1, Event::Controller { channel: 0, number: 9, value: 0 })],
                );
                audio.reset();
                (audio.patch()[Param::FilterResonance], audio.patch()[Param::FilterCutoff])
            });
            moondust_test_rig::wait_until("a block", || block.is_finished());
            assert_eq!(block.join().unwrap(), (0.5, 20.0));
        });
    }
}
