//! Tells when a file may have changed, for hot reload.
//!
//! All the watchers of a process share one thread and one system watch, as Linux allows a user only 128 of those.
//! Folders are watched, not files, so a save by rename is seen too. A slow check of each file's time and size
//! covers what the system does not report: network drives, folders that vanish and return, and an overflow on Windows.

use std::collections::{BTreeSet, HashMap};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use notify::event::{AccessKind, AccessMode, RemoveKind};
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::disk::FileStamp;

const SLOW_CHECK: Duration = Duration::from_secs(1);
/// For when the system refuses a watch.
const FAST_CHECK: Duration = Duration::from_millis(40);
const SHUTDOWN_PATIENCE: Duration = Duration::from_secs(5);

static SHARED: Mutex<Weak<WatchThread>> = Mutex::new(Weak::new());

/// Watches one file at a time. No thread runs until a file is watched, and the last watcher to be dropped joins it.
///
/// Dropping waits for a running callback, so don't drop it while holding a lock that the callback takes.
pub struct Watcher {
    subscriber: Arc<Subscriber>,
    service: Mutex<Option<Arc<WatchThread>>>,
}

type Callback = Box<dyn FnMut(&Path) + Send>;

struct Subscriber {
    target: Mutex<Option<WatchedFile>>,
    on_change: Mutex<Option<Callback>>,
}

struct WatchedFile {
    path: PathBuf,
    /// Of the file when it was last reported; `None` until then.
    stamp: Option<FileStamp>,
}

impl Watcher {
    /// `on_change` runs on the shared thread, so it should only ask for the file to be read. The file may turn out
    /// to be half-written, and then another call follows; or unchanged.
    pub fn new(on_change: impl FnMut(&Path) + Send + 'static) -> Watcher {
        let subscriber = Subscriber { target: Mutex::new(None), on_change: Mutex::new(Some(Box::new(on_change))) };
        Watcher { subscriber: Arc::new(subscriber), service: Mutex::new(None) }
    }

    /// Watches `path` in place of the last file. The callback runs once straight away, in case the file was saved
    /// after the caller read it.
    /// Never waits for a callback.
    pub fn watch(&self, path: &Path) {
        *locked(&self.subscriber.target) = Some(WatchedFile { path: path.to_owned(), stamp: None });
        let mut service = locked(&self.service);
        if service.is_none() {
            *service = WatchThread::join(&self.subscriber);
        }
        if let Some(service) = &*service {
            let _ = service.wake.try_send(());
        }
    }

    pub fn unfollow(&self) {
        *locked(&self.subscriber.target) = None;
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.unfollow();
        // A callback may drop its own watcher.
        if !locked(&self.service).as_ref().is_some_and(|service| service.is_this_thread()) {
            let callback = locked(&self.subscriber.on_change).take();
            drop(callback);
        }
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The shared thread, which lives as long as any watcher holds this.
struct WatchThread {
    state: Arc<WatchState>,
    wake: SyncSender<()>,
    thread: Option<JoinHandle<()>>,
}

#[derive(Default)]
struct WatchState {
    subscribers: Mutex<Vec<Weak<Subscriber>>>,
    /// The names of files that the system has reported. These count as changed even if their stamps look the same.
    reported: Mutex<BTreeSet<std::ffi::OsString>>,
    /// The system has lost events, or may have dropped a watch along with its folder.
    has_lost_track: AtomicBool,
    is_stopping: AtomicBool,
}

impl WatchThread {
    fn join(subscriber: &Arc<Subscriber>) -> Option<Arc<WatchThread>> {
        let mut shared = locked(&SHARED);
        let service = shared.upgrade().or_else(WatchThread::start)?;
        *shared = Arc::downgrade(&service);
        locked(&service.state.subscribers).push(Arc::downgrade(subscriber));
        Some(service)
    }

    fn start() -> Option<Arc<WatchThread>> {
        let state = Arc::new(WatchState::default());
        let (wake, woken) = mpsc::sync_channel(1);
        let (thread_state, thread_wake) = (state.clone(), wake.clone());
        let builder = thread::Builder::new().name("moondust-watch".into());
        let thread = builder.spawn(move || run(&thread_state, thread_wake, &woken));
        let thread = thread.inspect_err(|error| tracing::warn!("presets will not hot-reload: {error}")).ok()?;
        Some(Arc::new(WatchThread { state, wake, thread: Some(thread) }))
    }

    fn is_this_thread(&self) -> bool {
        self.thread.as_ref().is_some_and(|thread| thread.thread().id() == thread::current().id())
    }
}

impl Drop for WatchThread {
    fn drop(&mut self) {
        self.state.is_stopping.store(true, Ordering::SeqCst);
        let _ = self.wake.try_send(());
        if !self.is_this_thread()
            && let Some(thread) = self.thread.take()
        {
            let _ = thread.join();
        }
    }
}

fn run(state: &Arc<WatchState>, wake: SyncSender<()>, woken: &Receiver<()>) {
    let mut system = SystemWatch::new(state.clone(), wake);
    while !state.is_stopping.load(Ordering::SeqCst) {
        let subscribers: Vec<Arc<Subscriber>> = {
            let mut all = locked(&state.subscribers);
            all.retain(|subscriber| subscriber.strong_count() > 0);
            all.iter().filter_map(Weak::upgrade).collect()
        };
        let mut by_file: HashMap<PathBuf, Vec<Arc<Subscriber>>> = HashMap::new();
        for subscriber in subscribers {
            let path = locked(&subscriber.target).as_ref().map(|target| target.path.clone());
            path.into_iter().for_each(|path| by_file.entry(path).or_default().push(subscriber.clone()));
        }
        let has_lost_track = state.has_lost_track.swap(false, Ordering::SeqCst);
        if has_lost_track {
            system.cover(std::iter::empty());
        }
        // Watch first and look second, so that no save falls between the two.
        let is_covered = system.cover(by_file.keys());
        let reported = std::mem::take(&mut *locked(&state.reported));
        for (path, subscribers) in by_file {
            check(&path, has_lost_track || path.file_name().is_some_and(|name| reported.contains(name)), &subscribers);
        }
        if woken.recv_timeout(if is_covered { SLOW_CHECK } else { FAST_CHECK }) == Err(RecvTimeoutError::Disconnected) {
            return;
        }
    }
}

/// Calls each of a file's subscribers that has not yet been told of its present state.
fn check(path: &Path, is_reported: bool, subscribers: &[Arc<Subscriber>]) {
    let Some(stamp) = FileStamp::of(path) else { return };
    for subscriber in subscribers {
        let has_changed = (locked(&subscriber.target).as_mut().filter(|target| target.path == path))
            .is_some_and(|target| target.stamp.replace(stamp) != Some(stamp) || is_reported);
        if has_changed && let Some(on_change) = &mut *locked(&subscriber.on_change) {
            // One instance's panic must not end hot reload for the others.
            let _ = catch_unwind(AssertUnwindSafe(|| on_change(path)));
        }
    }
}

/// The system's file notifications.
struct SystemWatch {
    watcher: Option<RecommendedWatcher>,
    /// With the time that each was created, where that is kept, to notice one that has been replaced unannounced.
    folders: HashMap<PathBuf, Option<std::time::SystemTime>>,
    /// Disconnects when notify's thread drops its handler.
    handler_alive: Receiver<()>,
}

impl SystemWatch {
    fn new(state: Arc<WatchState>, wake: SyncSender<()>) -> SystemWatch {
        let (alive, handler_alive) = mpsc::channel();
        let handler = move |event: notify::Result<notify::Event>| {
            let _owned_by_the_handler = &alive;
            if let Ok(event) = event {
                // Reads are reported too, our own among them.
                if matches!(event.kind, EventKind::Access(kind) if kind != AccessKind::Close(AccessMode::Write)) {
                    return;
                }
                if event.need_rescan() || event.kind == EventKind::Remove(RemoveKind::Folder) {
                    state.has_lost_track.store(true, Ordering::SeqCst);
                }
                locked(&state.reported).extend(event.paths.iter().filter_map(|path| Some(path.file_name()?.into())));
            }
            let _ = wake.try_send(());
        };
        SystemWatch { watcher: notify::recommended_watcher(handler).ok(), folders: HashMap::new(), handler_alive }
    }

    /// Watches the folders of these files and of their links' targets, and no others. False if one was refused.
    fn cover<'a>(&mut self, files: impl Iterator<Item = &'a PathBuf>) -> bool {
        let Some(watcher) = &mut self.watcher else { return false };
        let folder_of = |file: PathBuf| {
            let folder = std::path::absolute(file).ok()?.parent()?.canonicalize().ok()?;
            let created = folder.metadata().and_then(|metadata| metadata.created()).ok();
            Some((folder, created))
        };
        let files = files.flat_map(|file| [Some(file.clone()), file.canonicalize().ok()]).flatten();
        let wanted: HashMap<_, _> = files.filter_map(folder_of).collect();
        self.folders.retain(|folder, created| {
            let is_wanted = wanted.get(folder) == Some(created);
            if !is_wanted {
                let _ = watcher.unwatch(folder);
            }
            is_wanted
        });
        let wanted_count = wanted.len();
        for (folder, created) in wanted {
            if !self.folders.contains_key(&folder) && watcher.watch(&folder, RecursiveMode::NonRecursive).is_ok() {
                self.folders.insert(folder, created);
            }
        }
        self.folders.len() == wanted_count
    }
}

impl Drop for SystemWatch {
    fn drop(&mut self) {
        // notify does not join its thread, which must not still be at work when a host unloads the plugin.
        self.watcher = None;
        let _ = self.handler_alive.recv_timeout(SHUTDOWN_PATIENCE);
    }
}
