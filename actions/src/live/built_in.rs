//! The server's own synth, and its way to the speakers.

use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use moondust_engine::Patch;
use moondust_instance::threads::lock;
use moondust_instance::{
    AudioOutput, Author, Connection, Edit, Instance, InstanceThreads, LiveAudition, Playback, Role, Setup,
};
use moondust_presets::Folders;

/// The device is given back this long after the last note, as on some systems a DAW cannot open it meanwhile.
const RING_OUT: Duration = Duration::from_secs(20);

pub struct BuiltInSynth {
    instance: Instance,
    /// Plays sounds that are not loaded anywhere, so that trying one leaves the current sound alone.
    previewer: OnceLock<Instance>,
    running: OnceLock<InstanceThreads>,
    output: Arc<dyn AudioOutput>,
    speaker: Arc<Mutex<Option<OpenDevice>>>,
}

struct OpenDevice {
    instance_id: String,
    playback: Box<dyn Playback>,
    /// Dropping it calls off the closing.
    closing: Option<Sender<()>>,
}

impl BuiltInSynth {
    pub fn new(folders: &Folders, output: Arc<dyn AudioOutput>) -> Self {
        let instance = Instance::new(Setup::new(folders.clone(), Role::Embedded));
        BuiltInSynth { instance, previewer: OnceLock::new(), running: OnceLock::new(), output, speaker: Arc::default() }
    }

    pub fn connection(&self) -> Connection {
        Connection::local(self.instance.clone())
    }

    /// Only once it is the current sound does it watch files and publish its values.
    pub fn started(&self) -> Connection {
        self.running.get_or_init(|| self.instance.start());
        self.connection()
    }

    /// Starts notes on the built-in synth, and names the device that they come from.
    pub fn play(&self, audition: &LiveAudition) -> Result<String> {
        self.play_on(&self.instance, audition)
    }

    /// The same with any patch.
    pub fn preview(&self, patch: &Patch, audition: &LiveAudition) -> Result<String> {
        let new = || Instance::new(Setup::new(self.instance.folders().clone(), Role::Embedded));
        let previewer = self.previewer.get_or_init(new);
        previewer.apply(Edit::between(Author::File, &previewer.patch(), patch))?;
        self.play_on(previewer, audition)
    }

    fn play_on(&self, instance: &Instance, audition: &LiveAudition) -> Result<String> {
        let mut slot = lock(&self.speaker);
        let mut speaker = slot.take().filter(|open| open.instance_id == instance.id()).unwrap_or_else(|| {
            let source = instance.clone();
            let playback = self.output.open(Box::new(move |rate_hz| Box::new(source.audio_side(rate_hz))));
            OpenDevice { instance_id: instance.id().into(), playback, closing: None }
        });
        let device = match speaker.playback.status().device {
            Ok(device) => device,
            Err(cause) => bail!("Nothing was played: {cause}. listen can write the sound to a WAV file instead."),
        };
        instance.play(audition).context("Nothing was played")?;
        let busy_for = Duration::from_secs_f64(audition.length_s()) + RING_OUT;
        speaker.closing = Some(close_after(busy_for, Arc::downgrade(&self.speaker)));
        *slot = Some(speaker);
        Ok(device)
    }
}

fn close_after(time: Duration, speaker: Weak<Mutex<Option<OpenDevice>>>) -> Sender<()> {
    let (wanted, called_off) = channel();
    std::thread::spawn(move || {
        if called_off.recv_timeout(time) == Err(RecvTimeoutError::Timeout)
            && let Some(speaker) = speaker.upgrade()
        {
            // Another phrase may have started while this waited for the lock.
            lock(&speaker).take_if(|_| called_off.recv_timeout(Duration::ZERO) == Err(RecvTimeoutError::Timeout));
        }
    });
    wanted
}
