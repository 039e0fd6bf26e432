//! One instance in a host, whatever the format: what the glue, the audio thread and the window share.

use crate::geometry::Geometry;
use crate::host_values::{HostCall, HostValues};
use crate::key_sharing::KeySharing;
use crate::notes::NoteInput;
use crate::params::steps;
use crossbeam_queue::ArrayQueue;
use moondust_engine::{Param, Patch, Transport};
use moondust_instance::threads::{contain, lock};
use moondust_instance::{Instance, InstanceThreads, Notice, Role, Setup, Subscription};
use moondust_presets::Folders;
use nice_plug::prelude::AtomicF32;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Instant;

/// Notes, and also automation points, that one block can hold without allocating or losing its timing.
pub(crate) const EVENTS_PER_BLOCK: usize = 4096;
/// With more in one block, the earliest are dropped.
const EXPRESSIONS_PER_BLOCK: usize = 2048;
/// Tails are rounded up to this, so that automation does not announce a new one in every block.
const TAIL_GRAIN_S: f32 = 0.5;

pub(crate) type UiTask = Box<dyn FnOnce() + Send>;

/// What the instance wants of its host.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum HostRequest {
    /// There is news for [`HostedInstance::report`] or [`HostedInstance::take_unsaved`].
    Report,
    /// Notes are waiting to be played.
    Audio,
}

/// An automation point of the current block.
#[derive(Clone, Copy)]
pub(crate) struct AutomationPoint {
    pub frame: u32,
    pub param: Param,
    pub value: f32,
}

/// What the glue and the audio side tell each other around a block.
pub(crate) struct BlockState {
    pub moves: ArrayQueue<AutomationPoint>,
    /// VST3's note expressions, each with its frame.
    pub expressions: ArrayQueue<(u32, NoteInput)>,
    /// The host's true length, and how much of it is done: nice-plug splits a block where the transport jumps.
    pub frames: AtomicU32,
    pub frames_done: AtomicU32,
    pub is_idle: AtomicBool,
    /// The host stopped calling while something sounded, so the ends of notes may never come.
    pub was_interrupted: AtomicBool,
    pub is_active: AtomicBool,
    pub rate_hz: AtomicF32,
    pub tempo_bpm: AtomicF32,
}

pub(crate) struct HostedInstance {
    pub instance: Instance,
    pub block: BlockState,
    pub geometry: Geometry,
    pub keys: KeySharing,
    /// Runs a task on the host's UI thread.
    pub post_to_ui: OnceLock<Box<dyn Fn(UiTask) + Send + Sync>>,
    host_values: HostValues,
    /// Values that a VST3 host has shown its controller and has yet to send with a block. NaN where there is none.
    offers: [AtomicF32; Param::COUNT],
    has_offers: AtomicBool,
    by_controller: [AtomicBool; Param::COUNT],
    unsaved: AtomicBool,
    born: Instant,
    running: Mutex<Option<(Subscription, InstanceThreads)>>,
}

impl HostedInstance {
    pub fn new() -> Arc<Self> {
        // With no home folder there is no library, but the synth still plays.
        let folders = Folders::from_environment().unwrap_or_else(|error| {
            tracing::error!("{error}");
            Folders::under(std::env::temp_dir().join(format!("moondust-{}", std::process::id())))
        });
        let instance = Instance::new(Setup::new(folders, Role::Plugin));
        Arc::new(Self {
            host_values: HostValues::new(&instance.patch()),
            instance,
            block: BlockState {
                moves: ArrayQueue::new(EVENTS_PER_BLOCK),
                expressions: ArrayQueue::new(EXPRESSIONS_PER_BLOCK),
                frames: 0.into(),
                frames_done: 0.into(),
                is_idle: true.into(),
                was_interrupted: false.into(),
                is_active: false.into(),
                rate_hz: 48_000.0.into(),
                tempo_bpm: (Transport::default().tempo_bpm as f32).into(),
            },
            geometry: Geometry::default(),
            keys: KeySharing::default(),
            post_to_ui: OnceLock::new(),
            offers: std::array::from_fn(|_| f32::NAN.into()),
            has_offers: false.into(),
            by_controller: std::array::from_fn(|_| false.into()),
            unsaved: false.into(),
            born: Instant::now(),
            running: Mutex::new(None),
        })
    }

    /// Opens the instance to assistants. `ask` is called on any thread but the audio thread.
    pub fn start(self: &Arc<Self>, host_name: Option<String>, ask: impl Fn(HostRequest) + Send + Sync + 'static) {
        if let Some(name) = host_name.filter(|name| !name.is_empty()) {
            self.instance.set_host(&name);
        }
        let hosted = Arc::downgrade(self);
        let subscription = self.instance.subscribe(move |notice| {
            hosted.upgrade().and_then(|hosted| hosted.note(notice)).into_iter().for_each(&ask);
        });
        *lock(&self.running) = contain(|| self.instance.start()).map(|running| (subscription, running));
    }

    /// Joins the instance's threads. The host is asked for nothing afterwards.
    pub fn stop(&self) {
        let running = lock(&self.running).take();
        contain(|| drop(running));
    }

    fn note(&self, notice: Notice<'_>) -> Option<HostRequest> {
        match notice {
            Notice::Values(params) | Notice::ControllerValues(params) => {
                for &param in params {
                    self.by_controller[param.index()].store(matches!(notice, Notice::ControllerValues(_)), SeqCst);
                    self.offers[param.index()].store(f32::NAN, SeqCst);
                    self.host_values.edited(param);
                }
                self.unsaved.store(true, SeqCst);
            }
            Notice::GestureBegan(param) => self.host_values.touch(param, true),
            Notice::GestureEnded(param) => self.host_values.touch(param, false),
            Notice::State => self.unsaved.store(true, SeqCst),
            Notice::Wake => return Some(HostRequest::Audio),
            _ => return None,
        }
        Some(HostRequest::Report)
    }

    pub fn run_on_ui_thread(&self, task: impl FnOnce() + Send + 'static) {
        if let Some(post) = self.post_to_ui.get() {
            post(Box::new(task));
        }
    }

    pub fn save(&self) -> Option<Vec<u8>> {
        self.accept_offers();
        contain(|| self.instance.state())
    }

    /// Bytes that cannot be read leave the sound as it was.
    pub fn load(&self, state: &[u8]) -> bool {
        let restored = contain(|| self.instance.restore(state).inspect_err(|error| tracing::error!("{error}")));
        let is_loaded = matches!(restored, Some(Ok(())));
        if is_loaded {
            self.take_offers(|_, _| ());
            self.take_unsaved();
            self.host_values.restart(&self.instance.patch());
        }
        is_loaded
    }
}

/// Wait-free, for the audio thread as much as any other.
impl HostedInstance {
    /// The value that the host should see.
    pub fn value(&self, param: Param) -> f32 {
        let offer = self.offers[param.index()].load(SeqCst);
        if offer.is_nan() { self.instance.value(param) } else { offer }
    }

    /// The host is about to call again after a pause. It keeps the events of a plugin that had asked to sleep.
    pub fn resume(&self) {
        self.block.was_interrupted.store(!self.is_idle(), Relaxed);
    }

    pub fn begin_block(&self, frames: u32) {
        // A running host sends the same values with its blocks, and those are the more up to date.
        self.take_offers(|_, _| ());
        self.block.frames.store(frames, Relaxed);
        self.block.frames_done.store(0, Relaxed);
    }

    /// A knob position from the host, for `frame` of this block.
    pub fn receive(&self, param: Param, knob: f64, frame: u32) {
        if let Some(value) = self.admit(param, knob) {
            self.schedule(AutomationPoint { frame, param, value });
        }
    }

    /// Frames and knob positions from the host, in order. Each ends a straight line, and the first line starts from
    /// the present value just before the block. The lines are followed in steps of `spacing` frames.
    pub fn receive_lines(&self, param: Param, points: impl Iterator<Item = (u32, f64)>, spacing: u32) {
        let (mut from_frame, mut from_knob) = (-1.0, f64::from(param.to_knob(self.instance.value(param))));
        let block_frames = self.block.frames.load(Relaxed);
        for (frame, knob) in points {
            if let Some(value) = self.admit(param, knob) {
                let slope = (knob - from_knob) / (f64::from(frame) - from_frame);
                let between = (0..frame.min(block_frames)).step_by(spacing as usize);
                for frame in between.filter(|&frame| f64::from(frame) > from_frame && steps(param).is_none()) {
                    let value = param.from_knob((from_knob + slope * (f64::from(frame) - from_frame)) as f32);
                    self.schedule(AutomationPoint { frame, param, value });
                }
                self.schedule(AutomationPoint { frame, param, value });
                from_knob = knob;
            }
            from_frame = frame.into();
        }
    }

    /// The value of a knob position, unless that is a repeat or an echo.
    fn admit(&self, param: Param, knob: f64) -> Option<f32> {
        let value = param.from_knob(knob as f32);
        (!knob.is_nan() && self.host_values.admit(param, value, self.now_ms())).then_some(value)
    }

    fn schedule(&self, point: AutomationPoint) {
        if let Some(oldest) = self.block.moves.force_push(point) {
            self.instance.automate(oldest.param, oldest.value);
        }
    }

    /// Applies the moves that no audio was made for.
    pub fn end_block(&self) {
        while self.block.expressions.pop().is_some() {}
        while let Some(AutomationPoint { param, value, .. }) = self.block.moves.pop() {
            self.instance.automate(param, value);
        }
    }

    /// A knob position that the host shows. During playback these lag behind the blocks, so they are not played.
    pub fn offer(&self, param: Param, knob: f64) {
        let value = param.from_knob(knob as f32);
        let is_news = !knob.is_nan() && !self.host_values.holds(param, value);
        self.offers[param.index()].store(if is_news { value } else { f32::NAN }, SeqCst);
        self.has_offers.store(true, SeqCst);
    }

    /// For when no block is coming to deliver them.
    pub fn accept_offers(&self) {
        self.take_offers(|param, value| {
            if self.host_values.admit(param, value, self.now_ms()) {
                self.instance.automate(param, value);
            }
        });
    }

    fn take_offers(&self, take: impl Fn(Param, f32)) {
        if self.has_offers.swap(false, SeqCst) {
            let offers = Param::ALL.into_iter().map(|param| (param, self.offers[param.index()].swap(f32::NAN, SeqCst)));
            offers.filter(|(_, value)| !value.is_nan()).for_each(|(param, value)| take(param, value));
        }
    }

    /// Whether the latest edit of `param` came from a learned MIDI controller.
    pub fn is_by_controller(&self, param: Param) -> bool {
        self.by_controller[param.index()].load(SeqCst)
    }

    pub fn is_dragging(&self) -> bool {
        self.host_values.is_any_touched()
    }

    pub fn has_reports(&self) -> bool {
        self.host_values.has_news()
    }

    pub fn has_news(&self) -> bool {
        self.has_reports() || self.unsaved.load(SeqCst)
    }

    /// See [`HostValues::report`].
    pub fn report(&self, send: impl FnMut(Param, HostCall) -> bool) {
        self.host_values.report(|param| self.instance.value(param), self.now_ms(), send);
    }

    /// Whether anything but the host has changed the state since the last call.
    pub fn take_unsaved(&self) -> bool {
        self.unsaved.swap(false, SeqCst)
    }

    pub fn is_active(&self) -> bool {
        self.block.is_active.load(SeqCst)
    }

    pub fn is_idle(&self) -> bool {
        self.block.is_idle.load(Relaxed)
    }

    /// Changes whenever the tail may have.
    pub fn revision(&self) -> u64 {
        self.instance.revision() ^ u64::from(self.block.tempo_bpm.load(Relaxed).to_bits()) << 32
    }

    /// `u32::MAX` means endless, in both formats.
    pub fn tail_frames(&self) -> u32 {
        let mut patch = Patch::default();
        Param::ALL.into_iter().for_each(|param| patch.set(param, self.instance.value(param)));
        let tail_s = patch.tail_s(self.block.tempo_bpm.load(Relaxed).into());
        ((tail_s / TAIL_GRAIN_S).ceil() * TAIL_GRAIN_S * self.block.rate_hz.load(Relaxed)) as u32
    }

    fn now_ms(&self) -> u32 {
        self.born.elapsed().as_millis() as u32
    }
}
