//! The library's VST3 entry points and its factory of one class.

use super::component::Component;
use crate::plugin::Moondust;
use moondust_instance::threads::{contain, lock};
use nice_plug::wrapper::vst3::PluginInfo;
use std::ffi::c_void;
use std::sync::Mutex;
use vst3::Steinberg::{
    FIDString, FUnknown, IPluginFactory, IPluginFactory2, IPluginFactory2Trait, IPluginFactory3, IPluginFactory3Trait,
    IPluginFactoryTrait, PClassInfo, PClassInfo2, PClassInfoW, PFactoryInfo, int32, kInternalError, kInvalidArgument,
    kResultOk, tresult,
};
use vst3::{Class, ComPtr, ComRef, ComWrapper};

#[unsafe(export_name = "GetPluginFactory")]
extern "system" fn plugin_factory() -> *mut IPluginFactory {
    let factory = ComWrapper::new(Factory { info: PluginInfo::for_plugin::<Moondust>(), host: Mutex::new(None) });
    factory.to_com_ptr().map_or(std::ptr::null_mut(), ComPtr::into_raw)
}

#[cfg(not(windows))]
#[cfg_attr(target_os = "macos", unsafe(export_name = "bundleEntry"))]
#[cfg_attr(not(target_os = "macos"), unsafe(export_name = "ModuleEntry"))]
extern "C" fn enter(_library: *mut c_void) -> bool {
    crate::glue::enter_library();
    true
}

#[cfg(windows)]
#[unsafe(export_name = "InitDll")]
extern "system" fn enter() -> bool {
    crate::glue::enter_library();
    true
}

#[cfg_attr(windows, unsafe(export_name = "ExitDll"))]
#[cfg_attr(target_os = "macos", unsafe(export_name = "bundleExit"))]
#[cfg_attr(not(any(windows, target_os = "macos")), unsafe(export_name = "ModuleExit"))]
extern "system" fn exit() -> bool {
    true
}

struct Factory {
    info: PluginInfo,
    /// Some Linux hosts offer their run loop here, and not to each instance.
    host: Mutex<Option<ComPtr<FUnknown>>>,
}

impl Class for Factory {
    type Interfaces = (IPluginFactory, IPluginFactory2, IPluginFactory3);
}

unsafe fn answer<T>(class_index: int32, destination: *mut T, info: T) -> tresult {
    if class_index != 0 || destination.is_null() {
        return kInvalidArgument;
    }
    // SAFETY: the caller gives room for a `T`, which is not null.
    unsafe { destination.write(info) };
    kResultOk
}

impl IPluginFactoryTrait for Factory {
    unsafe fn getFactoryInfo(&self, info: *mut PFactoryInfo) -> tresult {
        // SAFETY: `info` is null or the host's room for the answer.
        unsafe { answer(0, info, self.info.create_factory_info()) }
    }

    unsafe fn countClasses(&self) -> int32 {
        1
    }

    unsafe fn getClassInfo(&self, index: int32, info: *mut PClassInfo) -> tresult {
        // SAFETY: `info` is null or the host's room for the answer.
        unsafe { answer(index, info, self.info.create_class_info()) }
    }

    unsafe fn createInstance(&self, class: FIDString, interface: FIDString, object: *mut *mut c_void) -> tresult {
        if interface.is_null()
            || object.is_null()
            // SAFETY: a class id is null or 16 bytes.
            || unsafe { class.cast::<[u8; 16]>().as_ref() } != Some(self.info.cid)
        {
            return kInvalidArgument;
        }
        let host = lock(&self.host).clone();
        let component = contain(|| ComWrapper::new(Component::new(host)).to_com_ptr::<FUnknown>());
        let Some(component) = component.flatten() else { return kInternalError };
        let unknown = component.as_ptr();
        // SAFETY: `component` keeps the object alive, and the host's two pointers are not null.
        unsafe { ((*(*unknown).vtbl).queryInterface)(unknown, interface.cast(), object) }
    }
}

impl IPluginFactory2Trait for Factory {
    unsafe fn getClassInfo2(&self, index: int32, info: *mut PClassInfo2) -> tresult {
        // SAFETY: `info` is null or the host's room for the answer.
        unsafe { answer(index, info, self.info.create_class_info_2()) }
    }
}

impl IPluginFactory3Trait for Factory {
    unsafe fn getClassInfoUnicode(&self, index: int32, info: *mut PClassInfoW) -> tresult {
        // SAFETY: `info` is null or the host's room for the answer.
        unsafe { answer(index, info, self.info.create_class_info_unicode()) }
    }

    unsafe fn setHostContext(&self, host: *mut FUnknown) -> tresult {
        // SAFETY: the host gives null or a valid object, of which we count a reference.
        *lock(&self.host) = unsafe { ComRef::from_raw(host) }.map(|host| host.to_com_ptr());
        kResultOk
    }
}
