//! Moondust as a nice-plug plugin.

use crate::audio::BlockProcessor;
use crate::hosted::{EVENTS_PER_BLOCK, HostedInstance, UiTask};
use crate::params::Descriptors;
use crate::window::WindowOpener;
use moondust_engine::{Param, Section};
use moondust_instance::threads::contain;
use nice_plug::prelude::{
    ActivateContext, AsyncExecutor, AudioIOLayout, AuxiliaryBuffers, Buffer, BufferConfig, ClapFeature, ClapPlugin,
    MidiConfig, NonZeroU32, Params, Plugin, ProcessContext, ProcessStatus, RemoteControlsContext,
    RemoteControlsSection, TaskExecutor, Vst3Plugin, Vst3SubCategory,
};
use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use tracing_subscriber::EnvFilter;

/// The first page of a hardware controller's eight knobs.
const PERFORMANCE_KNOBS: [Param; 8] = [
    Param::Macro1,
    Param::Macro2,
    Param::Macro3,
    Param::Macro4,
    Param::FilterCutoff,
    Param::FilterResonance,
    Param::EnvAttack,
    Param::EnvRelease,
];
const MAIN_KNOBS: [Param; 8] = [
    Param::FilterCutoff,
    Param::FilterResonance,
    Param::FilterEnvAmount,
    Param::FilterEnvDecay,
    Param::EnvAttack,
    Param::EnvDecay,
    Param::EnvSustain,
    Param::EnvRelease,
];

thread_local! {
    /// nice-plug makes its plugin with `Default`, so this is the only way to hand one an argument.
    static NEXT_INSTANCE: Cell<Option<Arc<HostedInstance>>> = const { Cell::new(None) };
}

pub(crate) struct Moondust {
    hosted: Arc<HostedInstance>,
    descriptors: Arc<Descriptors>,
    audio: Option<BlockProcessor>,
}

impl Moondust {
    /// Runs a wrapper's constructor so that its plugin plays `hosted`.
    pub fn wrap<W>(hosted: &Arc<HostedInstance>, new_wrapper: impl FnOnce() -> W) -> W {
        NEXT_INSTANCE.set(Some(hosted.clone()));
        new_wrapper()
    }
}

impl Default for Moondust {
    fn default() -> Self {
        let hosted = NEXT_INSTANCE.take().unwrap_or_else(HostedInstance::new);
        Self { descriptors: Arc::new(Descriptors::new(&hosted.instance)), hosted, audio: None }
    }
}

impl Plugin for Moondust {
    const NAME: &str = "Moondust";
    const VENDOR: &str = "Moondust";
    const URL: &str = "";
    const EMAIL: &str = "";
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    const AUDIO_IO_LAYOUTS: &[AudioIOLayout] =
        &[AudioIOLayout { main_output_channels: NonZeroU32::new(2), ..AudioIOLayout::const_default() }];
    const MIDI_INPUT: MidiConfig = MidiConfig::MidiCCs;
    const INPUT_EVENT_CAPACITY: usize = EVENTS_PER_BLOCK;

    type Editor = WindowOpener;
    type SysExMessage = ();
    type BackgroundTask = UiTask;

    fn setup_logger() -> Option<bool> {
        // Silent unless asked, as nice-plug logs a host's mistakes from the audio thread.
        if let Ok(filter) = EnvFilter::try_from_env("MOONDUST_LOG") {
            let _ = tracing_subscriber::fmt().with_env_filter(filter).with_writer(std::io::stderr).try_init();
        }
        Some(false)
    }

    fn task_executor(&mut self) -> TaskExecutor<Self> {
        Box::new(|task| _ = contain(task))
    }

    fn params(&self) -> Arc<dyn Params> {
        self.descriptors.clone()
    }

    fn editor(&mut self, executor: AsyncExecutor<Self>) -> Option<WindowOpener> {
        self.hosted.post_to_ui.get_or_init(|| Box::new(move |task| executor.execute_gui(task)));
        Some(WindowOpener(self.hosted.clone()))
    }

    fn activate(&mut self, _: &AudioIOLayout, config: &BufferConfig, _: &mut impl ActivateContext<Self>) -> bool {
        self.deactivate();
        self.audio = contain(|| BlockProcessor::new(self.hosted.clone(), config.sample_rate)).flatten();
        if self.audio.is_none() {
            tracing::error!("Moondust cannot play at {} Hz", config.sample_rate);
        }
        self.hosted.block.is_active.store(self.audio.is_some(), SeqCst);
        self.audio.is_some()
    }

    fn deactivate(&mut self) {
        self.hosted.block.is_active.store(false, SeqCst);
        self.audio = None;
    }

    fn reset(&mut self) {
        if let Some(audio) = &mut self.audio {
            contain(|| audio.reset());
        }
    }

    fn process(
        &mut self,
        buffer: &mut Buffer,
        _: &mut AuxiliaryBuffers,
        context: &mut impl ProcessContext<Self>,
    ) -> ProcessStatus {
        if let (Some(audio), [left, right]) = (&mut self.audio, buffer.as_slice())
            && contain(|| audio.process(left, right, context)).is_none()
        {
            left.fill(0.0);
            right.fill(0.0);
            self.reset();
        }
        // The glue reports the tail and sleep.
        ProcessStatus::Normal
    }
}

impl ClapPlugin for Moondust {
    const CLAP_ID: &str = "moondust.synth";
    const CLAP_DESCRIPTION: Option<&str> = Some("A subtractive synth that you shape by saying what you want");
    const CLAP_MANUAL_URL: Option<&str> = None;
    const CLAP_SUPPORT_URL: Option<&str> = None;
    const CLAP_FEATURES: &[ClapFeature] = &[ClapFeature::Instrument, ClapFeature::Synthesizer, ClapFeature::Stereo];

    fn remote_controls(&self, context: &mut impl RemoteControlsContext) {
        let sections = Section::ALL
            .into_iter()
            .map(|section| (section.name(), section.params().filter(|param| param.is_automatable()).collect()));
        for (name, params) in
            [("Perform", PERFORMANCE_KNOBS.to_vec()), ("Main", MAIN_KNOBS.to_vec())].into_iter().chain(sections)
        {
            context.add_section(name, |section| {
                section
                    .add_page(name, |page| params.iter().for_each(|&param| self.descriptors.add_to_page(param, page)));
            });
        }
    }
}

impl Vst3Plugin for Moondust {
    const VST3_CLASS_ID: [u8; 16] = *b"MoondustSynthVST";
    const VST3_SUBCATEGORIES: &[Vst3SubCategory] =
        &[Vst3SubCategory::Instrument, Vst3SubCategory::Synth, Vst3SubCategory::Stereo];
}
