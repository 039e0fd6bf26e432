//! VST3's edit controller. Values come from the store; descriptions and text from nice-plug.

use super::component::Component;
use super::midi_positions::at_rest;
use super::view::PlugView;
use crate::params::from_host_id;
use std::sync::atomic::Ordering::SeqCst;
use vst3::Steinberg::Vst::ParameterInfo_::ParameterFlags_::kIsList;
use vst3::Steinberg::Vst::{
    IComponentHandler, IEditControllerTrait, ParamID, ParamValue, ParameterInfo, String128, TChar,
};
use vst3::Steinberg::{FIDString, IBStream, IPlugView, int32, kInvalidArgument, kResultOk, tresult};
use vst3::{ComPtr, ComRef};

impl IEditControllerTrait for Component {
    inherit! {
        setComponentState(stream: *mut IBStream) -> tresult;
        getParameterCount() -> int32;
        getParamStringByValue(id: ParamID, knob: ParamValue, text: *mut String128) -> tresult;
        getParamValueByString(id: ParamID, text: *mut TChar, knob: *mut ParamValue) -> tresult;
    }

    // The controller has no state apart from the component's.
    unsafe fn setState(&self, _: *mut IBStream) -> tresult {
        kResultOk
    }

    unsafe fn getState(&self, _: *mut IBStream) -> tresult {
        kResultOk
    }

    unsafe fn getParameterInfo(&self, index: int32, info: *mut ParameterInfo) -> tresult {
        // SAFETY: it takes no arguments.
        if index >= unsafe { self.getParameterCount() }
            // SAFETY: the host's arguments go unchanged to nice-plug's version of this method.
            || unsafe { self.inner.getParameterInfo(index, info) } != kResultOk
        {
            return kInvalidArgument;
        }
        // SAFETY: nice-plug has just filled it in, so it is valid and not null.
        let info = unsafe { &mut *info };
        if from_host_id(info.id).is_some_and(|param| matches!(param.kind(), moondust_engine::Kind::Choice(_))) {
            info.flags |= kIsList;
        }
        info.defaultNormalizedValue = at_rest(info.id).unwrap_or(info.defaultNormalizedValue);
        kResultOk
    }

    unsafe fn normalizedParamToPlain(&self, id: ParamID, knob: ParamValue) -> ParamValue {
        from_host_id(id).map_or(knob, |param| param.from_knob(knob as f32).into())
    }

    unsafe fn plainParamToNormalized(&self, id: ParamID, value: ParamValue) -> ParamValue {
        from_host_id(id).map_or(value, |param| param.to_knob(value as f32).into())
    }

    unsafe fn getParamNormalized(&self, id: ParamID) -> ParamValue {
        match from_host_id(id) {
            Some(param) => param.to_knob(self.hosted.value(param)).into(),
            None => self.midi_positions.get(id).unwrap_or(0.0),
        }
    }

    unsafe fn setParamNormalized(&self, id: ParamID, knob: ParamValue) -> tresult {
        // A MIDI controller is heard only through `process`.
        self.midi_positions.set(id, knob);
        if let Some(param) = from_host_id(id) {
            self.hosted.offer(param, knob);
            if !self.is_processing.load(SeqCst) {
                self.hosted.accept_offers();
            }
        }
        kResultOk
    }

    unsafe fn setComponentHandler(&self, handler: *mut IComponentHandler) -> tresult {
        // SAFETY: the host gives null or a valid handler, of which we count a reference.
        self.reporter.set_handler(unsafe { ComRef::from_raw(handler) }.map(|handler| handler.to_com_ptr()));
        kResultOk
    }

    unsafe fn createView(&self, _name: FIDString) -> *mut IPlugView {
        PlugView::create(self.hosted.clone(), self.reporter.clone()).map_or(std::ptr::null_mut(), ComPtr::into_raw)
    }
}
