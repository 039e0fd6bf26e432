//! The CLAP extensions that we answer ourselves, in whole or in part.

use super::process;
use super::shim::{Replacements, Shim};
use super::values::clap_value;
use crate::glue::{read_state, write_state};
use crate::params::from_host_id;
use clap_sys::ext::gui::CLAP_EXT_GUI;
use clap_sys::ext::note_ports::{
    CLAP_EXT_NOTE_PORTS, CLAP_NOTE_DIALECT_MIDI_MPE, clap_note_port_info, clap_plugin_note_ports,
};
use clap_sys::ext::params::{
    CLAP_EXT_PARAMS, CLAP_PARAM_IS_ENUM, CLAP_PARAM_IS_MODULATABLE, clap_param_info, clap_plugin_params,
};
use clap_sys::ext::state::{CLAP_EXT_STATE, clap_plugin_state};
use clap_sys::ext::tail::{CLAP_EXT_TAIL, clap_plugin_tail};
use clap_sys::plugin::clap_plugin;
use clap_sys::stream::{clap_istream, clap_ostream};
use moondust_engine::{Kind, Param};
use std::ffi::{CStr, c_char, c_void};
use std::ptr::{from_ref, null};

static STATE: clap_plugin_state = clap_plugin_state { save: Some(save_state), load: Some(load_state) };
static TAIL: clap_plugin_tail = clap_plugin_tail { get: Some(tail) };

impl Replacements {
    /// # Safety
    /// `inner` must be a live plugin of nice-plug's.
    pub unsafe fn new(inner: &clap_plugin) -> Self {
        unsafe fn inherit<T: Copy>(inner: &clap_plugin, id: &CStr) -> T {
            // SAFETY: the caller vouches for the plugin, and for `T` being the table that `id` names.
            let table = inner.get_extension.and_then(|get| unsafe { get(inner, id.as_ptr()).cast::<T>().as_ref() });
            *table.expect("nice-plug gives an instrument parameters and note ports")
        }
        // SAFETY: each id names the table of the field that it fills.
        let (inner_params, inner_note_ports) =
            unsafe { (inherit(inner, CLAP_EXT_PARAMS), inherit(inner, CLAP_EXT_NOTE_PORTS)) };
        Self {
            params: clap_plugin_params {
                get_info: Some(param_info),
                get_value: Some(param_value),
                flush: Some(process::flush),
                ..inner_params
            },
            inner_params,
            note_ports: clap_plugin_note_ports { get: Some(note_port_info), ..inner_note_ports },
            inner_note_ports,
        }
    }
}

pub(super) unsafe extern "C" fn get(plugin: *const clap_plugin, id: *const c_char) -> *const c_void {
    if id.is_null() {
        return null();
    }
    // SAFETY: the host passes the pointer that `create` gave it, and has not destroyed the plugin.
    let shim = unsafe { Shim::of(plugin) };
    // SAFETY: an id that is not null is a C string.
    match unsafe { CStr::from_ptr(id) } {
        id if id == CLAP_EXT_PARAMS => from_ref(&shim.replacements.params).cast(),
        id if id == CLAP_EXT_NOTE_PORTS => from_ref(&shim.replacements.note_ports).cast(),
        id if id == CLAP_EXT_STATE => from_ref(&STATE).cast(),
        id if id == CLAP_EXT_TAIL => from_ref(&TAIL).cast(),
        id if id == CLAP_EXT_GUI && !crate::window::can_open() => null(),
        // nice-plug would panic on opening the window.
        id if id == CLAP_EXT_GUI && shim.host.get().is_some_and(|host| !host.has_gui) => null(),
        // SAFETY: the host's arguments go unchanged to nice-plug's version of this function.
        _ => shim.inner.get_extension.map_or(null(), |get| unsafe { get(plugin, id) }),
    }
}

unsafe extern "C" fn param_info(plugin: *const clap_plugin, index: u32, info: *mut clap_param_info) -> bool {
    // SAFETY: the host passes the pointer that `create` gave it, and has not destroyed the plugin.
    let inherited = unsafe { Shim::of(plugin) }.replacements.inner_params.get_info;
    // SAFETY: the host's arguments go unchanged to nice-plug's version of this function.
    if index as usize >= Param::COUNT || !inherited.is_some_and(|get| unsafe { get(plugin, index, info) }) {
        return false;
    }
    // SAFETY: nice-plug has just filled it in, so it is valid and not null.
    let info = unsafe { &mut *info };
    // The store has no offsets, so hosts' modulators send plain values instead.
    info.flags &= !CLAP_PARAM_IS_MODULATABLE;
    if let Some(param) = from_host_id(info.id) {
        info.default_value = clap_value(param, param.default_value());
        if matches!(param.kind(), Kind::Choice(_)) {
            info.flags |= CLAP_PARAM_IS_ENUM;
        }
    }
    true
}

unsafe extern "C" fn param_value(plugin: *const clap_plugin, id: u32, value: *mut f64) -> bool {
    let Some(param) = from_host_id(id).filter(|_| !value.is_null()) else { return false };
    // SAFETY: the plugin is live, and `value` is the host's room for one number, which is not null.
    unsafe { value.write(clap_value(param, Shim::of(plugin).hosted.value(param))) };
    true
}

unsafe extern "C" fn note_port_info(
    plugin: *const clap_plugin,
    index: u32,
    is_input: bool,
    info: *mut clap_note_port_info,
) -> bool {
    // SAFETY: the host passes the pointer that `create` gave it, and has not destroyed the plugin.
    let inherited = unsafe { Shim::of(plugin) }.replacements.inner_note_ports.get;
    // SAFETY: the host's arguments go unchanged to nice-plug's version of this function.
    let found = !info.is_null() && inherited.is_some_and(|get| unsafe { get(plugin, index, is_input, info) });
    if found {
        // SAFETY: nice-plug has just filled it in, so it is valid and not null.
        unsafe { (*info).supported_dialects |= CLAP_NOTE_DIALECT_MIDI_MPE };
    }
    found
}

unsafe extern "C" fn save_state(plugin: *const clap_plugin, stream: *const clap_ostream) -> bool {
    // SAFETY: the stream is null or valid for this call.
    let Some(write) = unsafe { stream.as_ref() }.and_then(|stream| stream.write) else { return false };
    // SAFETY: the host reads no more than the slice's length.
    let write = |bytes: &[u8]| unsafe { write(stream, bytes.as_ptr().cast(), bytes.len() as u64) }.try_into().ok();
    // SAFETY: the host passes the pointer that `create` gave it, and has not destroyed the plugin.
    unsafe { Shim::of(plugin) }.hosted.save().and_then(|state| write_state(&state, write)).is_some()
}

unsafe extern "C" fn load_state(plugin: *const clap_plugin, stream: *const clap_istream) -> bool {
    // SAFETY: the host passes the pointer that `create` gave it, and has not destroyed the plugin.
    let shim = unsafe { Shim::of(plugin) };
    // SAFETY: the stream is null or valid for this call.
    let Some(read) = unsafe { stream.as_ref() }.and_then(|stream| stream.read) else { return false };
    let read =
        // SAFETY: the host writes no more than the slice's length.
        |bytes: &mut [u8]| unsafe { read(stream, bytes.as_mut_ptr().cast(), bytes.len() as u64) }.try_into().ok();
    let loaded = read_state(read).is_some_and(|state| shim.hosted.load(&state));
    if let Some(host) = shim.host.get().filter(|_| loaded) {
        host.rescan_values();
    }
    loaded
}

pub(super) unsafe extern "C" fn tail(plugin: *const clap_plugin) -> u32 {
    // SAFETY: the host passes the pointer that `create` gave it, and has not destroyed the plugin.
    unsafe { Shim::of(plugin) }.hosted.tail_frames()
}
