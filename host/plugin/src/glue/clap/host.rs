//! The calls that we make to a CLAP host.

use clap_sys::ext::gui::{CLAP_EXT_GUI, clap_host_gui};
use clap_sys::ext::params::{CLAP_EXT_PARAMS, CLAP_PARAM_RESCAN_TEXT, CLAP_PARAM_RESCAN_VALUES, clap_host_params};
use clap_sys::ext::state::{CLAP_EXT_STATE, clap_host_state};
use clap_sys::ext::tail::{CLAP_EXT_TAIL, clap_host_tail};
use clap_sys::host::clap_host;
use std::ffi::CStr;

/// Any thread, except where a method says otherwise.
#[derive(Clone, Copy)]
pub(super) struct ClapHost {
    /// Not truly static: it outlives the plugin, whose threads are joined when it is destroyed.
    raw: &'static clap_host,
    params: Option<clap_host_params>,
    state: Option<clap_host_state>,
    tail: Option<clap_host_tail>,
    pub has_gui: bool,
}

impl ClapHost {
    /// # Safety
    /// Only from `init` on: before that, a host may not be asked for its extensions.
    pub unsafe fn new(raw: &'static clap_host) -> Self {
        unsafe fn extension<T: Copy>(host: &clap_host, id: &CStr) -> Option<T> {
            // SAFETY: the caller vouches for `T` being the table that `id` names, and the host gives null or that
            // table.
            unsafe { host.get_extension?(host, id.as_ptr()).cast::<T>().as_ref().copied() }
        }
        // SAFETY: each id names the table of the field that it fills.
        unsafe {
            Self {
                raw,
                params: extension(raw, CLAP_EXT_PARAMS),
                state: extension(raw, CLAP_EXT_STATE),
                tail: extension(raw, CLAP_EXT_TAIL),
                has_gui: extension::<clap_host_gui>(raw, CLAP_EXT_GUI).is_some(),
            }
        }
    }

    pub fn name(&self) -> Option<String> {
        // SAFETY: a name that is not null is a C string, which lives as long as the host.
        (!self.raw.name.is_null()).then(|| unsafe { CStr::from_ptr(self.raw.name) }.to_string_lossy().into_owned())
    }

    fn call(&self, function: Option<unsafe extern "C" fn(*const clap_host)>) {
        if let Some(function) = function {
            // SAFETY: the function is this host's own, and the host outlives us.
            unsafe { function(self.raw) }
        }
    }

    pub fn request_process(&self) {
        self.call(self.raw.request_process);
    }

    pub fn request_callback(&self) {
        self.call(self.raw.request_callback);
    }

    /// Not on the audio thread.
    pub fn request_flush(&self) {
        self.call(self.params.and_then(|params| params.request_flush));
    }

    /// Main thread.
    pub fn mark_dirty(&self) {
        self.call(self.state.and_then(|state| state.mark_dirty));
    }

    /// Main thread.
    pub fn rescan_values(&self) {
        if let Some(rescan) = self.params.and_then(|params| params.rescan) {
            // SAFETY: the function is this host's own, and the host outlives us.
            unsafe { rescan(self.raw, CLAP_PARAM_RESCAN_VALUES | CLAP_PARAM_RESCAN_TEXT) }
        }
    }

    /// Audio thread.
    pub fn tail_changed(&self) {
        self.call(self.tail.and_then(|tail| tail.changed));
    }
}
