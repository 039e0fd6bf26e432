//! VST3 sends MIDI controllers as changes of hidden parameters, which nice-plug turns back into MIDI.

use crate::params::from_host_id;
use std::ptr::null_mut;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::Relaxed;
use vst3::Steinberg::Vst::{
    IParamValueQueue, IParamValueQueueTrait, IParameterChanges, IParameterChangesTrait, ParamID,
};
use vst3::Steinberg::int32;
use vst3::{Class, ComRef};

/// The current block's parameter changes as nice-plug gets them: only those that stand for MIDI controllers.
#[derive(Default)]
pub(super) struct MidiChanges(pub AtomicPtr<IParameterChanges>);

impl Class for MidiChanges {
    type Interfaces = (IParameterChanges,);
}

impl IParameterChangesTrait for MidiChanges {
    unsafe fn getParameterCount(&self) -> int32 {
        // SAFETY: only nice-plug calls this, from inside `process`, while the host's list is null or valid.
        unsafe { ComRef::from_raw(self.0.load(Relaxed)).map_or(0, |changes| changes.getParameterCount()) }
    }

    unsafe fn getParameterData(&self, index: int32) -> *mut IParamValueQueue {
        // SAFETY: only nice-plug calls this, from inside `process`, while the host's list is null or valid.
        let changes = unsafe { ComRef::from_raw(self.0.load(Relaxed)) };
        // SAFETY: the host gives null, or a queue that lives as long as its list.
        let queue = changes.and_then(|changes| unsafe { ComRef::from_raw(changes.getParameterData(index)) });
        // SAFETY: it takes no arguments.
        let is_midi = |queue: &ComRef<IParamValueQueue>| from_host_id(unsafe { queue.getParameterId() }).is_none();
        queue.filter(is_midi).map_or(null_mut(), |queue| queue.as_ptr())
    }

    unsafe fn addParameterData(&self, _: *const ParamID, _: *mut int32) -> *mut IParamValueQueue {
        null_mut()
    }
}
