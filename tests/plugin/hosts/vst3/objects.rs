//! The objects that a VST3 host hands to a plugin.

use crate::hosts::{HOST_NAME, HostEvent, TRACK_NAME};
use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_void};
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::thread::ThreadId;
use vst3::Steinberg::Linux::{IEventHandler, IRunLoop, IRunLoopTrait, ITimerHandler};
use vst3::Steinberg::Vst::IAttributeList_::AttrID;
use vst3::Steinberg::Vst::*;
use vst3::Steinberg::*;
use vst3::{Class, ComPtr, ComRef, ComWrapper};

macro_rules! unimplemented_methods {
    ($($method:ident($($type:ty),*);)*) => {$(
        unsafe fn $method(&self, $(_: $type),*) -> tresult {
            kNotImplemented
        }
    )*};
}

unsafe fn write_text(text: &str, destination: *mut TChar) -> tresult {
    // SAFETY: the plugin gives room for 128 units, and the tests' names are shorter.
    text.encode_utf16().chain([0]).enumerate().for_each(|(index, unit)| unsafe { *destination.add(index) = unit });
    kResultOk
}

/// The application, its run loop, the plugin's handler and the window's frame, all in one.
#[derive(Default)]
pub struct Daw {
    pub timers: Mutex<Vec<ComPtr<ITimerHandler>>>,
    pub heard: Mutex<Vec<(u32, HostEvent)>>,
    /// The thread of each call to the handler.
    pub callers: Mutex<Vec<ThreadId>>,
    pub is_dirty: AtomicBool,
    pub requested_size: Mutex<Option<[u32; 2]>>,
}

impl Class for Daw {
    type Interfaces = (IHostApplication, IRunLoop, IComponentHandler, IComponentHandler2, IPlugFrame, IAttributeList);
}

impl Daw {
    fn hear(&self, id: u32, heard: HostEvent) -> tresult {
        self.callers.lock().unwrap().push(std::thread::current().id());
        self.heard.lock().unwrap().push((id, heard));
        kResultOk
    }
}

impl IHostApplicationTrait for Daw {
    unimplemented_methods!(createInstance(*mut TUID, *mut TUID, *mut *mut c_void););

    unsafe fn getName(&self, name: *mut String128) -> tresult {
        // SAFETY: the plugin gives room for 128 units.
        unsafe { write_text(HOST_NAME, name.cast()) }
    }
}

impl IRunLoopTrait for Daw {
    unimplemented_methods! {
        registerEventHandler(*mut IEventHandler, i32);
        unregisterEventHandler(*mut IEventHandler);
    }

    unsafe fn registerTimer(&self, timer: *mut ITimerHandler, _: u64) -> tresult {
        // SAFETY: the plugin gives a live timer, of which we count a reference.
        self.timers.lock().unwrap().push(unsafe { ComRef::from_raw(timer) }.unwrap().to_com_ptr());
        kResultOk
    }

    unsafe fn unregisterTimer(&self, timer: *mut ITimerHandler) -> tresult {
        self.timers.lock().unwrap().retain(|known| known.as_ptr() != timer);
        kResultOk
    }
}

impl IComponentHandlerTrait for Daw {
    unimplemented_methods!(restartComponent(int32););

    unsafe fn beginEdit(&self, id: ParamID) -> tresult {
        self.hear(id, HostEvent::Begin)
    }

    unsafe fn performEdit(&self, id: ParamID, knob: ParamValue) -> tresult {
        self.hear(id, HostEvent::Knob(knob))
    }

    unsafe fn endEdit(&self, id: ParamID) -> tresult {
        self.hear(id, HostEvent::End)
    }
}

impl IComponentHandler2Trait for Daw {
    unimplemented_methods! {
        requestOpenEditor(FIDString);
        startGroupEdit();
        finishGroupEdit();
    }

    unsafe fn setDirty(&self, is_dirty: TBool) -> tresult {
        self.is_dirty.store(is_dirty != 0, SeqCst);
        kResultOk
    }
}

impl IPlugFrameTrait for Daw {
    unsafe fn resizeView(&self, view: *mut IPlugView, size: *mut ViewRect) -> tresult {
        // SAFETY: the plugin's view and rectangle are valid for this call.
        *self.requested_size.lock().unwrap() = Some(unsafe { [(*size).right as u32, (*size).bottom as u32] });
        // SAFETY: the plugin's view and rectangle are valid for this call.
        unsafe { ComRef::from_raw(view).unwrap().onSize(size) }
    }
}

impl IAttributeListTrait for Daw {
    unimplemented_methods! {
        setInt(AttrID, i64);
        getInt(AttrID, *mut i64);
        setFloat(AttrID, f64);
        getFloat(AttrID, *mut f64);
        setString(AttrID, *const TChar);
        setBinary(AttrID, *const c_void, u32);
        getBinary(AttrID, *mut *const c_void, *mut u32);
    }

    unsafe fn getString(&self, id: AttrID, text: *mut TChar, _: u32) -> tresult {
        // SAFETY: both are C strings.
        let is_name = unsafe { CStr::from_ptr(id) == CStr::from_ptr(ChannelContext::kChannelNameKey) };
        // SAFETY: the plugin gives room for 128 units.
        if is_name { unsafe { write_text(TRACK_NAME, text) } } else { kResultFalse }
    }
}

/// Takes and gives at most a few hundred bytes a call.
#[derive(Default)]
pub struct StateStream {
    pub bytes: RefCell<Vec<u8>>,
    pub position: Cell<usize>,
}

const STREAM_CHUNK: usize = 700;

impl Class for StateStream {
    type Interfaces = (IBStream,);
}

impl IBStreamTrait for StateStream {
    unimplemented_methods! {
        seek(i64, int32, *mut i64);
        tell(*mut i64);
    }

    unsafe fn read(&self, buffer: *mut c_void, wanted: int32, given: *mut int32) -> tresult {
        let rest = &self.bytes.borrow()[self.position.get()..];
        let length = rest.len().min(wanted as usize).min(STREAM_CHUNK);
        self.position.set(self.position.get() + length);
        // SAFETY: the length is at most what the plugin said its buffer holds.
        unsafe { buffer.cast::<u8>().copy_from(rest.as_ptr(), length) };
        // SAFETY: our plugin always gives room for the answer.
        unsafe { *given = length as int32 };
        kResultOk
    }

    unsafe fn write(&self, buffer: *mut c_void, offered: int32, taken: *mut int32) -> tresult {
        let length = STREAM_CHUNK.min(offered as usize);
        // SAFETY: the length is at most what the plugin said its buffer holds.
        self.bytes.borrow_mut().extend(unsafe { std::slice::from_raw_parts(buffer.cast::<u8>(), length) });
        // SAFETY: our plugin always gives room for the answer.
        unsafe { *taken = length as int32 };
        kResultOk
    }
}

/// One block's notes and parameter changes.
#[derive(Default)]
pub struct BlockInputs {
    pub events: Vec<Event>,
    pub queues: Vec<ComWrapper<Queue>>,
}

impl Class for BlockInputs {
    type Interfaces = (IEventList, IParameterChanges);
}

impl BlockInputs {
    pub fn last_knob(&self, id: ParamID) -> Option<f64> {
        Some(self.queues.iter().find(|queue| queue.id == id)?.points.borrow().last()?.1)
    }

    pub fn add_point(&mut self, id: ParamID, frame: u32, knob: f64) {
        let index = self.queues.iter().position(|queue| queue.id == id).unwrap_or_else(|| {
            self.queues.push(ComWrapper::new(Queue { id, points: RefCell::default() }));
            self.queues.len() - 1
        });
        self.queues[index].points.borrow_mut().push((frame as int32, knob));
    }
}

impl IEventListTrait for BlockInputs {
    unimplemented_methods!(addEvent(*mut Event););

    unsafe fn getEventCount(&self) -> int32 {
        self.events.len() as int32
    }

    unsafe fn getEvent(&self, index: int32, event: *mut Event) -> tresult {
        // SAFETY: our plugin always gives room for the answer.
        unsafe { event.write(self.events[index as usize]) };
        kResultOk
    }
}

impl IParameterChangesTrait for BlockInputs {
    unsafe fn getParameterCount(&self) -> int32 {
        self.queues.len() as int32
    }

    unsafe fn getParameterData(&self, index: int32) -> *mut IParamValueQueue {
        self.queues[index as usize].as_com_ref().unwrap().as_ptr()
    }

    unsafe fn addParameterData(&self, _: *const ParamID, _: *mut int32) -> *mut IParamValueQueue {
        std::ptr::null_mut()
    }
}

pub struct Queue {
    id: ParamID,
    points: RefCell<Vec<(int32, f64)>>,
}

impl Class for Queue {
    type Interfaces = (IParamValueQueue,);
}

impl IParamValueQueueTrait for Queue {
    unimplemented_methods!(addPoint(int32, ParamValue, *mut int32););

    unsafe fn getParameterId(&self) -> ParamID {
        self.id
    }

    unsafe fn getPointCount(&self) -> int32 {
        self.points.borrow().len() as int32
    }

    unsafe fn getPoint(&self, index: int32, frame: *mut int32, knob: *mut ParamValue) -> tresult {
        // SAFETY: our plugin always gives room for the answer.
        unsafe { (*frame, *knob) = self.points.borrow()[index as usize] };
        kResultOk
    }
}
