//! The VST3 component: its life, its buses and its saved state.

use super::midi_changes::MidiChanges;
use super::midi_positions::MidiPositions;
use super::reporting::{Reporter, ReportingThread};
use crate::glue::{read_state, write_state};
use crate::hosted::{HostRequest, HostedInstance};
use crate::plugin::Moondust;
use moondust_instance::threads::lock;
use nice_plug::wrapper::vst3::Wrapper;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};
use vst3::Steinberg::Vst::ChannelContext::IInfoListener;
use vst3::Steinberg::Vst::{
    BusDirection, BusInfo, IAudioProcessor, IComponent, IComponentTrait, IEditController, IHostApplication,
    IHostApplicationTrait, IMidiMapping, INoteExpressionController, INoteExpressionPhysicalUIMapping,
    IProcessContextRequirements, IUnitInfo, IoMode, MediaType, RoutingInfo,
};
use vst3::Steinberg::{
    FUnknown, IBStream, IBStreamTrait, IPluginBaseTrait, TBool, TUID, int32, kInvalidArgument, kResultFalse, kResultOk,
    tresult,
};
use vst3::{Class, ComPtr, ComRef, ComWrapper};

pub(super) struct Component {
    pub inner: Wrapper<Moondust>,
    pub hosted: Arc<HostedInstance>,
    pub reporter: Arc<Reporter>,
    /// Present between `initialize` and `terminate`.
    reporting_thread: Mutex<Option<ReportingThread>>,
    factory_host: Option<ComPtr<FUnknown>>,
    pub midi_changes: ComWrapper<MidiChanges>,
    pub midi_positions: MidiPositions,
    pub is_processing: AtomicBool,
}

impl Class for Component {
    type Interfaces = (
        IComponent,
        IEditController,
        IAudioProcessor,
        IMidiMapping,
        INoteExpressionController,
        INoteExpressionPhysicalUIMapping,
        IProcessContextRequirements,
        IUnitInfo,
        IInfoListener,
    );
}

impl Component {
    pub fn new(factory_host: Option<ComPtr<FUnknown>>) -> Self {
        let hosted = HostedInstance::new();
        Self {
            inner: Moondust::wrap(&hosted, Wrapper::new),
            reporter: Arc::new(Reporter::new(hosted.clone())),
            hosted,
            reporting_thread: Mutex::new(None),
            factory_host,
            midi_changes: ComWrapper::new(MidiChanges::default()),
            midi_positions: MidiPositions::default(),
            is_processing: false.into(),
        }
    }

    /// Joins every thread that could call the host.
    fn stop(&self) {
        self.hosted.stop();
        let reporting_thread = lock(&self.reporting_thread).take();
        drop(reporting_thread);
        self.reporter.set_handler(None);
    }
}

impl Drop for Component {
    fn drop(&mut self) {
        self.stop();
    }
}

unsafe fn host_name(host: ComRef<FUnknown>) -> Option<String> {
    let mut name = [0; 128];
    // SAFETY: the buffer has the 128 units that `getName` may fill.
    (unsafe { host.cast::<IHostApplication>()?.getName(&mut name) } == kResultOk)
        .then(|| String::from_utf16_lossy(name.split(|&unit| unit == 0).next().unwrap_or_default()))
}

impl IPluginBaseTrait for Component {
    unsafe fn initialize(&self, host: *mut FUnknown) -> tresult {
        let mut slot = lock(&self.reporting_thread);
        // Some hosts call this twice: for the component and for the controller.
        if slot.is_some() {
            return kResultOk;
        }
        // SAFETY: the host gives null, or an object that is valid for this call.
        let host = unsafe { ComRef::from_raw(host) };
        let run_loop = host.and_then(|host| host.cast()).or_else(|| self.factory_host.as_ref()?.cast());
        let wake = slot.insert(ReportingThread::start(self.reporter.clone(), run_loop)).waker();
        drop(slot);
        // VST3 gives a plugin no way to ask for audio calls.
        // SAFETY: the host is valid for this call.
        self.hosted.start(host.and_then(|host| unsafe { host_name(host) }), move |need| {
            if need == HostRequest::Report {
                wake();
            }
        });
        kResultOk
    }

    unsafe fn terminate(&self) -> tresult {
        self.stop();
        kResultOk
    }
}

impl IComponentTrait for Component {
    inherit! {
        getControllerClassId(class: *mut TUID) -> tresult;
        setIoMode(mode: IoMode) -> tresult;
        getBusCount(media: MediaType, direction: BusDirection) -> int32;
        getBusInfo(media: MediaType, direction: BusDirection, index: int32, bus: *mut BusInfo) -> tresult;
        getRoutingInfo(input: *mut RoutingInfo, output: *mut RoutingInfo) -> tresult;
        activateBus(media: MediaType, direction: BusDirection, index: int32, state: TBool) -> tresult;
        setActive(state: TBool) -> tresult;
    }

    unsafe fn setState(&self, stream: *mut IBStream) -> tresult {
        // SAFETY: the host gives null, or an object that is valid for this call.
        let Some(stream) = (unsafe { ComRef::from_raw(stream) }) else { return kInvalidArgument };
        let state = read_state(|bytes| {
            let mut length = 0;
            // Hosts disagree on whether the end of a stream is an error, so only the length counts.
            // SAFETY: the host writes no more than the slice's length.
            unsafe { stream.read(bytes.as_mut_ptr().cast(), bytes.len() as int32, &mut length) };
            Some(length.try_into().unwrap_or(0))
        });
        if state.is_some_and(|state| self.hosted.load(&state)) { kResultOk } else { kResultFalse }
    }

    unsafe fn getState(&self, stream: *mut IBStream) -> tresult {
        // SAFETY: the host gives null, or an object that is valid for this call.
        let Some(stream) = (unsafe { ComRef::from_raw(stream) }) else { return kInvalidArgument };
        let write = |bytes: &[u8]| {
            let mut length = 0;
            // SAFETY: the host only reads, and no more than the slice's length.
            let result = unsafe { stream.write(bytes.as_ptr().cast_mut().cast(), bytes.len() as int32, &mut length) };
            length.try_into().ok().filter(|_| result == kResultOk)
        };
        self.hosted.save().and_then(|state| write_state(&state, write)).map_or(kResultFalse, |()| kResultOk)
    }
}
