//! A small VST3 host with a run loop. pedalboard and Ardour, in tests/python, are the independent ones.

mod objects;
mod player;

use super::{Host, HostEvent, ParamInfo, library};
use objects::{Daw, StateStream};
use player::Vst3Player;
use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::atomic::Ordering::SeqCst;
use vst3::Steinberg::Linux::ITimerHandlerTrait;
use vst3::Steinberg::Vst::ChannelContext::{IInfoListener, IInfoListenerTrait};
use vst3::Steinberg::Vst::ParameterInfo_::ParameterFlags_::{kCanAutomate, kIsHidden};
use vst3::Steinberg::Vst::*;
use vst3::Steinberg::*;
use vst3::{Class, ComPtr, ComWrapper, Interface};

pub struct Vst3 {
    component: ComPtr<IComponent>,
    controller: ComPtr<IEditController>,
    view: Option<ComPtr<IPlugView>>,
    pub daw: ComWrapper<Daw>,
    /// Last, so that it is unloaded after all else is released.
    _library: libloading::Library,
}

fn pointer<I: Interface, C: Class>(object: &ComWrapper<C>) -> *mut I {
    object.as_com_ref().unwrap().as_ptr()
}

fn string(units: &[TChar]) -> String {
    String::from_utf16_lossy(units.split(|&unit| unit == 0).next().unwrap())
}

fn filled<T>(fill: impl FnOnce(*mut T) -> tresult) -> Option<T> {
    // SAFETY: it is used only for VST3's plain C types, for which zeros are a value.
    let mut value = unsafe { std::mem::zeroed() };
    (fill(&mut value) == kResultOk).then_some(value)
}

#[track_caller]
fn ok(result: tresult) {
    assert_eq!(result, kResultOk);
}

impl Vst3 {
    /// Offers the open view a key, as a host does that keeps the keyboard. Says whether it was taken.
    pub fn offer_key(&self, character: char, code: VirtualKeyCodes) -> bool {
        let (view, character, code) = (self.view.as_ref().unwrap(), character as char16, code as int16);
        // SAFETY: the plugin is loaded, and the calls take no pointers.
        unsafe { [view.onKeyDown(character, code, 0), view.onKeyUp(character, code, 0)][0] == kResultOk }
    }

    fn parameter_infos(&self) -> impl Iterator<Item = ParameterInfo> {
        // SAFETY: the plugin is loaded, and what it is pointed to outlives the call.
        (0..).map_while(|index| filled(|info| unsafe { self.controller.getParameterInfo(index, info) }))
    }

    /// The id and the default of each hidden parameter. They stand for the MIDI controllers.
    pub fn hidden_defaults(&self) -> Vec<(u32, f64)> {
        let hidden = self.parameter_infos().filter(|info| info.flags & kIsHidden != 0);
        hidden.map(|info| (info.id, info.defaultNormalizedValue)).collect()
    }

    /// Each note expression's type and default.
    pub fn expression_defaults(&self) -> Vec<(u32, f64)> {
        let expressions = self.controller.cast::<INoteExpressionController>().unwrap();
        // SAFETY: the plugin is loaded, and what it is pointed to outlives the call.
        let infos =
            (0..).map_while(|index| filled(|info| unsafe { expressions.getNoteExpressionInfo(0, 0, index, info) }));
        infos.map(|info: NoteExpressionTypeInfo| (info.typeId, info.valueDesc.defaultValue)).collect()
    }

    /// The expressions that a controller's bend, slide and pressure move.
    pub fn mpe_expressions(&self) -> [u32; 3] {
        let mapping = self.controller.cast::<INoteExpressionPhysicalUIMapping>().unwrap();
        let mut map = [0, 1, 2].map(|dimension| PhysicalUIMap { physicalUITypeID: dimension, noteExpressionTypeID: 0 });
        // SAFETY: the plugin is loaded, and what it is pointed to outlives the call.
        ok(unsafe { mapping.getPhysicalUIMapping(0, 0, &mut PhysicalUIMapList { count: 3, map: map.as_mut_ptr() }) });
        map.map(|entry| entry.noteExpressionTypeID)
    }

    pub fn terminate_and_initialise(&self) {
        // SAFETY: the plugin is loaded, and `daw` outlives it.
        unsafe {
            ok(self.component.terminate());
            ok(self.component.initialize(pointer(&self.daw)));
            ok(self.controller.setComponentHandler(pointer(&self.daw)));
        }
    }

    /// Tells the controller alone, as a host does for its own display.
    pub fn show_knob(&self, id: u32, knob: f64) {
        // SAFETY: the plugin is loaded, and the call takes no pointers.
        ok(unsafe { self.controller.setParamNormalized(id, knob) });
    }
}

impl Host for Vst3 {
    type AudioThread = Vst3Player;
    const FORMAT: &str = "VST3";

    fn load() -> Self {
        let path = library(&super::system::vst3_path());
        let daw = ComWrapper::new(Daw::default());
        // SAFETY: the library is our own plugin, its entry points have these types, and `daw` outlives it.
        unsafe {
            let library = libloading::Library::new(path).expect("the VST3 library");
            assert!(super::system::enter_vst3(&library));
            let factory = library.get::<extern "C" fn() -> *mut IPluginFactory>(b"GetPluginFactory").unwrap()();
            let factory = ComPtr::from_raw(factory).unwrap();
            let (class, interface) = (super::system::VST3_CLASS.as_ptr().cast(), IComponent::IID.as_ptr().cast());
            let component = filled(|object| factory.createInstance(class, interface, object)).unwrap();
            let component = ComPtr::<IComponent>::from_raw(component.cast()).unwrap();
            ok(component.initialize(pointer(&daw)));
            let controller = component.cast::<IEditController>().unwrap();
            ok(controller.setComponentHandler(pointer(&daw)));
            ok(component.cast::<IInfoListener>().unwrap().setChannelContextInfos(pointer(&daw)));
            Self { component, controller, view: None, daw, _library: library }
        }
    }

    fn activate(&mut self, rate_hz: f64, max_frames: u32) -> Vst3Player {
        let processor = self.component.cast::<IAudioProcessor>().unwrap();
        let mut setup = ProcessSetup {
            processMode: 0,
            symbolicSampleSize: 0,
            maxSamplesPerBlock: max_frames as i32,
            sampleRate: rate_hz,
        };
        // SAFETY: the plugin is loaded, and what it is pointed to outlives the call.
        unsafe {
            ok(processor.setBusArrangements(null_mut(), 0, &mut { SpeakerArr::kStereo }, 1));
            ok(processor.setupProcessing(&mut setup));
            ok(self.component.setActive(1));
        }
        Vst3Player::start(processor)
    }

    fn deactivate(&mut self, player: Vst3Player) {
        drop(player);
        // SAFETY: the plugin is loaded, and the call takes no pointers.
        ok(unsafe { self.component.setActive(0) });
    }

    fn idle(&mut self) {
        super::system::dispatch_messages();
        let timers = self.daw.timers.lock().unwrap().clone();
        // SAFETY: the plugin is loaded, and the call takes no pointers.
        timers.iter().for_each(|timer| unsafe { timer.onTimer() });
    }

    fn params(&mut self) -> Vec<ParamInfo> {
        let units = self.component.cast::<IUnitInfo>().unwrap();
        let units: Vec<UnitInfo> =
            // SAFETY: the plugin is loaded, and what it is pointed to outlives the call.
            (0..).map_while(|index| filled(|info| unsafe { units.getUnitInfo(index, info) })).collect();
        let describe = |info: ParameterInfo| ParamInfo {
            id: info.id,
            name: string(&info.title),
            group: units.iter().find(|unit| unit.id == info.unitId).map(|unit| string(&unit.name)).unwrap_or_default(),
            is_automatable: info.flags & kCanAutomate != 0,
        };
        self.parameter_infos().filter(|info| info.flags & kIsHidden == 0).map(describe).collect()
    }

    fn knob(&mut self, id: u32) -> f64 {
        // SAFETY: the plugin is loaded, and the call takes no pointers.
        unsafe { self.controller.getParamNormalized(id) }
    }

    fn text(&mut self, id: u32, knob: f64) -> String {
        // SAFETY: the plugin is loaded, and what it is pointed to outlives the call.
        string(&filled(|text| unsafe { self.controller.getParamStringByValue(id, knob, text) }).unwrap())
    }

    fn parse(&mut self, id: u32, text: &str) -> Option<f64> {
        let mut text: Vec<TChar> = text.encode_utf16().chain([0]).collect();
        // SAFETY: the plugin is loaded, and what it is pointed to outlives the call.
        filled(|knob| unsafe { self.controller.getParamValueByString(id, text.as_mut_ptr(), knob) })
    }

    fn save(&mut self) -> Vec<u8> {
        let stream = ComWrapper::new(StateStream::default());
        // SAFETY: the plugin is loaded, and what it is pointed to outlives the call.
        ok(unsafe { self.component.getState(pointer(&stream)) });
        stream.bytes.take()
    }

    fn restore(&mut self, state: &[u8]) -> bool {
        let stream = ComWrapper::new(StateStream { bytes: state.to_vec().into(), ..StateStream::default() });
        // SAFETY: the plugin is loaded, and what it is pointed to outlives the call.
        unsafe { self.component.setState(pointer(&stream)) == kResultOk }
    }

    fn take_heard(&mut self) -> Vec<(u32, HostEvent)> {
        std::mem::take(&mut self.daw.heard.lock().unwrap())
    }

    fn is_dirty(&self) -> bool {
        self.daw.is_dirty.load(SeqCst)
    }

    fn open_window(&mut self, parent: u32, scale: f64) -> [u32; 2] {
        // SAFETY: `daw` and the parent window outlive the view.
        unsafe {
            let view = self.view.insert(ComPtr::from_raw(self.controller.createView(ViewType::kEditor)).unwrap());
            ok(view.setFrame(pointer(&self.daw)));
            ok(view.cast::<IPlugViewContentScaleSupport>().unwrap().setContentScaleFactor(scale as f32));
            let size = filled(|size| view.getSize(size)).unwrap();
            ok(view.attached(parent as usize as *mut c_void, kPlatformTypeX11EmbedWindowID));
            [size.right as u32, size.bottom as u32]
        }
    }

    fn resize_window(&mut self, [width, height]: [u32; 2]) -> [u32; 2] {
        let view = self.view.as_ref().unwrap();
        let mut size = ViewRect { left: 0, top: 0, right: width as i32, bottom: height as i32 };
        // SAFETY: the plugin is loaded, and what it is pointed to outlives the call.
        ok(unsafe { view.checkSizeConstraint(&mut size) });
        // SAFETY: the plugin is loaded, and what it is pointed to outlives the call.
        ok(unsafe { view.onSize(&mut size) });
        [size.right as u32, size.bottom as u32]
    }

    fn requested_size(&self) -> Option<[u32; 2]> {
        *self.daw.requested_size.lock().unwrap()
    }

    fn close_window(&mut self) {
        let view = self.view.take().unwrap();
        // SAFETY: the plugin is loaded, and the call takes no pointers.
        ok(unsafe { view.removed() });
        // SAFETY: a null frame is how a host takes its own back.
        ok(unsafe { view.setFrame(null_mut()) });
    }
}

impl Drop for Vst3 {
    fn drop(&mut self) {
        // SAFETY: the plugin is loaded, and the call takes no pointers.
        ok(unsafe { self.component.terminate() });
        assert!(std::thread::panicking() || self.daw.timers.lock().unwrap().is_empty(), "a timer was left running");
    }
}
