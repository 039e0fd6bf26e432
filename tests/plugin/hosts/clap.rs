//! The CLAP in clack-host.

use super::{AudioThread, HOST_NAME, Host, HostEvent, Input, ParamInfo, Playhead, TRACK_NAME, heap, library};
use clack_extensions::gui::{GuiApiType, GuiConfiguration, GuiSize, HostGui, HostGuiImpl, PluginGui, Window};
use clack_extensions::params::{
    HostParams, HostParamsImplMainThread, HostParamsImplShared, ParamClearFlags, ParamInfoBuffer, ParamInfoFlags,
    ParamRescanFlags, PluginParams,
};
use clack_extensions::remote_controls::{PluginRemoteControls, RemoteControlsPageBuffer};
use clack_extensions::state::{HostState, HostStateImpl, PluginState};
use clack_extensions::tail::PluginTail;
use clack_extensions::track_info::{HostTrackInfo, HostTrackInfoImpl, TrackInfo, TrackInfoWriter};
use clack_host::events::event_types::{
    MidiEvent, NoteExpressionEvent, NoteExpressionType, NoteOffEvent, NoteOnEvent, ParamValueEvent, TransportEvent,
    TransportFlags,
};
use clack_host::events::spaces::CoreEventSpace;
use clack_host::events::{EventFlags, Match};
use clack_host::extensions::{Extension, PluginExtensionSide};
use clack_host::prelude::*;
use clack_host::utils::{BeatTime, SecondsTime};
use std::collections::HashMap;
use std::ffi::CString;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex};

/// What the plugin has asked of the host or told it.
#[derive(Default)]
pub struct Inbox {
    pub wants_process: AtomicBool,
    /// Whether any report was one to record as automation.
    pub has_recorded: AtomicBool,
    wants_callback: AtomicBool,
    wants_flush: AtomicBool,
    is_dirty: AtomicBool,
    requested_size: Mutex<Option<[u32; 2]>>,
    heard: Mutex<Vec<(u32, HostEvent)>>,
    /// The top of each parameter's range: a knob's position times this is CLAP's value.
    tops: Mutex<HashMap<u32, f64>>,
}

impl Inbox {
    fn top(&self, id: u32) -> f64 {
        self.tops.lock().unwrap()[&id]
    }

    fn receive(&self, events: &EventBuffer) {
        let is_recorded = events.iter().any(|event| !event.header().flags().contains(EventFlags::DONT_RECORD));
        self.has_recorded.fetch_or(is_recorded, SeqCst);
        let heard = events.iter().map(|event| match event.as_core_event() {
            Some(CoreEventSpace::ParamGestureBegin(event)) => (event.param_id().unwrap().get(), HostEvent::Begin),
            Some(CoreEventSpace::ParamGestureEnd(event)) => (event.param_id().unwrap().get(), HostEvent::End),
            Some(CoreEventSpace::ParamValue(event)) => {
                let id = event.param_id().unwrap().get();
                (id, HostEvent::Knob(event.value() / self.top(id)))
            }
            _ => panic!("unexpected output: {event:?}"),
        });
        self.heard.lock().unwrap().extend(heard);
    }
}

struct Handler(Arc<Inbox>);

impl HostHandlers for Handler {
    type Shared<'a> = Self;
    type MainThread<'a> = Self;
    type AudioProcessor<'a> = ();

    fn declare_extensions(builder: &mut HostExtensions<Self>, _: &Self) {
        builder.register::<HostParams>().register::<HostState>().register::<HostGui>().register::<HostTrackInfo>();
    }
}

impl SharedHandler<'_> for Handler {
    fn request_restart(&self) {
        panic!("the plugin has no reason to restart");
    }

    fn request_process(&self) {
        self.0.wants_process.store(true, SeqCst);
    }

    fn request_callback(&self) {
        self.0.wants_callback.store(true, SeqCst);
    }
}

impl MainThreadHandler<'_> for Handler {}

impl HostParamsImplShared for Handler {
    fn request_flush(&self) {
        self.0.wants_flush.store(true, SeqCst);
    }
}

impl HostParamsImplMainThread for Handler {
    fn rescan(&self, flags: ParamRescanFlags) {
        assert!(!flags.requires_restart());
    }

    fn clear(&self, _: ClapId, _: ParamClearFlags) {}
}

impl HostStateImpl for Handler {
    fn mark_dirty(&self) {
        self.0.is_dirty.store(true, SeqCst);
    }
}

impl HostTrackInfoImpl for Handler {
    fn get<'a>(&'a self, writer: &mut TrackInfoWriter<'_, 'a>) {
        writer.set(&TrackInfo::new().with_name(Some(TRACK_NAME.as_bytes())));
    }
}

impl HostGuiImpl for Handler {
    fn resize_hints_changed(&self) {}

    fn request_resize(&self, size: GuiSize) -> Result<(), HostError> {
        *self.0.requested_size.lock().unwrap() = Some([size.width, size.height]);
        Ok(())
    }

    fn request_show(&self) -> Result<(), HostError> {
        Ok(())
    }

    fn request_hide(&self) -> Result<(), HostError> {
        Ok(())
    }

    fn closed(&self, _: bool) {}
}

pub struct Clap {
    plugin: PluginInstance<Handler>,
    pub inbox: Arc<Inbox>,
}

impl Clap {
    /// The parameters' ids.
    pub fn first_controller_page(&mut self) -> Vec<u32> {
        let (controls, mut buffer) = (self.extension::<PluginRemoteControls>(), RemoteControlsPageBuffer::new());
        let page = controls.get(&self.plugin.plugin_handle(), 0, &mut buffer).unwrap();
        page.param_ids.into_iter().flatten().map(|id| id.get()).collect()
    }

    fn extension<E: Extension<ExtensionSide = PluginExtensionSide>>(&self) -> E {
        self.plugin.plugin_shared_handle().get_extension().expect("an extension")
    }
}

impl Host for Clap {
    type AudioThread = ClapPlayer;
    const FORMAT: &str = "CLAP";

    fn load() -> Self {
        // SAFETY: the library is our own plugin.
        let entry = unsafe { PluginEntry::load(library("Moondust.clap")) }.expect("the CLAP library");
        let info = HostInfo::new(HOST_NAME, "", "", "1").unwrap();
        let inbox = Arc::new(Inbox::default());
        let plugin = PluginInstance::new(
            |_| Handler(inbox.clone()),
            |_| Handler(inbox.clone()),
            &entry,
            c"moondust.synth",
            &info,
        );
        Self { plugin: plugin.unwrap(), inbox }
    }

    fn activate(&mut self, sample_rate: f64, max_frames_count: u32) -> ClapPlayer {
        let config = PluginAudioConfiguration { sample_rate, min_frames_count: 1, max_frames_count };
        let processor = self.plugin.activate(|_, _| (), config).unwrap().start_processing().unwrap();
        ClapPlayer { processor: Some(processor), tail: self.extension(), inbox: self.inbox.clone() }
    }

    fn deactivate(&mut self, player: ClapPlayer) {
        self.plugin.deactivate(player.processor.unwrap().stop_processing());
    }

    fn idle(&mut self) {
        super::system::dispatch_messages();
        if self.inbox.wants_callback.swap(false, SeqCst) {
            self.plugin.call_on_main_thread_callback();
        }
        let params: PluginParams = self.extension();
        if let Some(mut plugin) = self.plugin.inactive_plugin_handle()
            && self.inbox.wants_flush.swap(false, SeqCst)
        {
            let mut output = EventBuffer::new();
            params.flush(&mut plugin, &InputEvents::empty(), &mut output.as_output());
            self.inbox.receive(&output);
        }
    }

    fn params(&mut self) -> Vec<ParamInfo> {
        let (params, plugin) = (self.extension::<PluginParams>(), self.plugin.plugin_handle());
        let mut buffer = ParamInfoBuffer::new();
        let count = params.count(&plugin);
        assert!(params.get_info(&plugin, count, &mut buffer).is_none());
        let describe = |index| {
            let info = params.get_info(&plugin, index, &mut buffer).unwrap();
            self.inbox.tops.lock().unwrap().insert(info.id.get(), info.max_value);
            ParamInfo {
                id: info.id.get(),
                name: String::from_utf8_lossy(info.name).into(),
                group: String::from_utf8_lossy(info.module).into(),
                is_automatable: info.flags.contains(ParamInfoFlags::IS_AUTOMATABLE),
            }
        };
        (0..count).map(describe).collect()
    }

    fn knob(&mut self, id: u32) -> f64 {
        self.extension::<PluginParams>().get_value(&self.plugin.plugin_handle(), id.into()).unwrap()
            / self.inbox.top(id)
    }

    fn text(&mut self, id: u32, knob: f64) -> String {
        let (value, mut buffer) = (knob * self.inbox.top(id), [0; 128]);
        let text =
            self.extension::<PluginParams>().value_to_text(&self.plugin.plugin_handle(), id.into(), value, &mut buffer);
        String::from_utf8_lossy(text.unwrap()).into()
    }

    fn parse(&mut self, id: u32, text: &str) -> Option<f64> {
        let text = CString::new(text).unwrap();
        let value = self.extension::<PluginParams>().text_to_value(&self.plugin.plugin_handle(), id.into(), &text)?;
        Some(value / self.inbox.top(id))
    }

    fn save(&mut self) -> Vec<u8> {
        let mut state = Vec::new();
        self.extension::<PluginState>().save(&self.plugin.plugin_handle(), &mut state).unwrap();
        state
    }

    fn restore(&mut self, mut state: &[u8]) -> bool {
        self.extension::<PluginState>().load(&self.plugin.plugin_handle(), &mut state).is_ok()
    }

    fn take_heard(&mut self) -> Vec<(u32, HostEvent)> {
        std::mem::take(&mut self.inbox.heard.lock().unwrap())
    }

    fn is_dirty(&self) -> bool {
        self.inbox.is_dirty.load(SeqCst)
    }

    fn open_window(&mut self, parent: u32, scale: f64) -> [u32; 2] {
        let (gui, plugin) = (self.extension::<PluginGui>(), self.plugin.plugin_handle());
        gui.create(&plugin, GuiConfiguration { api_type: GuiApiType::X11, is_floating: false }).unwrap();
        gui.set_scale(&plugin, scale).unwrap();
        let size = gui.get_size(&plugin).unwrap();
        // SAFETY: the test keeps the parent window until after the editor is closed.
        unsafe { gui.set_parent(&plugin, Window::from_x11_handle(parent.into())) }.unwrap();
        gui.show(&plugin).unwrap();
        [size.width, size.height]
    }

    fn resize_window(&mut self, [width, height]: [u32; 2]) -> [u32; 2] {
        let (gui, plugin) = (self.extension::<PluginGui>(), self.plugin.plugin_handle());
        let size = gui.adjust_size(&plugin, GuiSize { width, height }).unwrap();
        gui.set_size(&plugin, size).unwrap();
        [size.width, size.height]
    }

    fn requested_size(&self) -> Option<[u32; 2]> {
        *self.inbox.requested_size.lock().unwrap()
    }

    fn close_window(&mut self) {
        let (gui, plugin) = (self.extension::<PluginGui>(), self.plugin.plugin_handle());
        gui.hide(&plugin).unwrap();
        gui.destroy(&plugin);
    }
}

pub struct ClapPlayer {
    processor: Option<StartedPluginAudioProcessor<Handler>>,
    tail: PluginTail,
    inbox: Arc<Inbox>,
}

impl ClapPlayer {
    fn events(&self, inputs: &[(u32, Input)]) -> EventBuffer {
        let note = |key: u8| Pckn::new(0u16, 0u16, u16::from(key), 1000 + u32::from(key));
        let by_id = |key: u8| Pckn::new(Match::All, Match::All, Match::All, 1000 + u32::from(key));
        let with_id =
            |key: u8, id: Option<u32>| Pckn::new(0u16, 0u16, u16::from(key), id.map_or(Match::All, Match::Specific));
        let mut events = EventBuffer::new();
        for &(time, input) in inputs {
            match input {
                Input::On(key) => events.push(&NoteOnEvent::new(time, note(key), 0.8)),
                Input::Off(key) => events.push(&NoteOffEvent::new(time, by_id(key), 0.0)),
                Input::OnWithId(key, id) => events.push(&NoteOnEvent::new(time, with_id(key, id), 0.8)),
                Input::OffWithId(key, id) => events.push(&NoteOffEvent::new(time, with_id(key, id), 0.0)),
                Input::Midi(bytes) => events.push(&MidiEvent::new(time, 0, bytes)),
                Input::Tuning { key, semitones } => {
                    events.push(&NoteExpressionEvent::new(time, by_id(key), NoteExpressionType::Tuning, semitones));
                }
                Input::Brightness { key, amount } => {
                    events.push(&NoteExpressionEvent::new(time, by_id(key), NoteExpressionType::Brightness, amount));
                }
                Input::OnDetuned(..) | Input::Expression(..) => panic!("CLAP has no {input:?}"),
                Input::Knob(id, knob) | Input::LineTo(id, knob) => {
                    events.push(&ParamValueEvent::new(time, id.into(), Pckn::match_all(), knob * self.inbox.top(id)));
                }
            }
        }
        events
    }
}

fn transport(song: Playhead) -> TransportEvent {
    let mut flags = TransportFlags::HAS_TEMPO | TransportFlags::HAS_BEATS_TIMELINE;
    flags.set(TransportFlags::IS_PLAYING, song.playing);
    TransportEvent {
        header: EventHeader::new_core(0, EventFlags::empty()),
        flags,
        song_pos_beats: BeatTime::from_float(song.position_beats),
        song_pos_seconds: SecondsTime::from_int(0),
        tempo: song.tempo_bpm,
        tempo_inc: 0.0,
        loop_start_beats: BeatTime::from_int(0),
        loop_end_beats: BeatTime::from_int(0),
        loop_start_seconds: SecondsTime::from_int(0),
        loop_end_seconds: SecondsTime::from_int(0),
        bar_start: BeatTime::from_int(0),
        bar_number: 0,
        time_signature_numerator: 4,
        time_signature_denominator: 4,
    }
}

impl AudioThread for ClapPlayer {
    fn process(&mut self, output: [&mut [f32]; 2], inputs: &[(u32, Input)], song: Playhead) -> bool {
        let (events, mut reports) = (self.events(inputs), EventBuffer::with_capacity(4096));
        let mut ports = AudioPorts::with_capacity(2, 1);
        let channels = AudioPortBufferType::f32_output_only(output.into_iter());
        let mut audio = ports.with_output_buffers([AudioPortBuffer { latency: 0, channels }]);
        let (no_audio, transport) = (InputAudioBuffers::empty(), transport(song));
        let processor = self.processor.as_mut().unwrap();
        let (status, heap_calls) = heap::calls_in(|| {
            processor.process(
                &no_audio,
                &mut audio,
                &events.as_input(),
                &mut reports.as_output(),
                None,
                Some(&transport),
            )
        });
        heap::forbid(heap_calls);
        self.inbox.receive(&reports);
        status.unwrap() == ProcessStatus::Sleep
    }

    fn tail_frames(&mut self) -> u32 {
        self.tail.get(&self.processor.as_mut().unwrap().plugin_handle()).to_raw()
    }

    fn pause(&mut self) {
        self.processor = self.processor.take().map(|processor| processor.stop_processing().start_processing().unwrap());
    }
}
