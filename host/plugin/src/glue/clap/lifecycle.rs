//! A CLAP plugin from its creation to its end.

use super::host::ClapHost;
use super::shim::{Replacements, Shim};
use super::{extensions, process};
use crate::hosted::{HostRequest, HostedInstance};
use crate::plugin::Moondust;
use clap_sys::host::clap_host;
use clap_sys::plugin::clap_plugin;
use nice_plug::wrapper::clap::Wrapper;
use std::sync::{Arc, OnceLock};

impl Shim {
    /// # Safety
    /// `raw_host` must be valid until the plugin is destroyed.
    pub unsafe fn create(raw_host: *const clap_host) -> *const clap_plugin {
        let hosted = HostedInstance::new();
        // SAFETY: the caller vouches for the host.
        let wrapper = Moondust::wrap(&hosted, || unsafe { Wrapper::<Moondust>::new(raw_host) });
        let inner = *wrapper.clap_plugin.borrow();
        // nice-plug's `destroy` takes this reference back.
        let _ = Arc::into_raw(wrapper);
        let outer = clap_plugin {
            init: Some(init),
            destroy: Some(destroy),
            start_processing: Some(start_processing),
            process: Some(process::process),
            get_extension: Some(extensions::get),
            on_main_thread: Some(on_main_thread),
            ..inner
        };
        let shim = Self {
            outer,
            inner,
            // SAFETY: `inner` belongs to the wrapper, which was just leaked and so is alive.
            replacements: unsafe { Replacements::new(&inner) },
            hosted,
            // SAFETY: the caller vouches for the host until `destroy`, which drops this reference.
            raw_host: unsafe { &*raw_host },
            host: OnceLock::new(),
            tail_frames: 0.into(),
            tail_revision: u64::MAX.into(),
        };
        Box::into_raw(Box::new(shim)).cast()
    }
}

unsafe extern "C" fn init(plugin: *const clap_plugin) -> bool {
    // SAFETY: the host passes the pointer that `create` gave it, and has not destroyed the plugin.
    let shim = unsafe { Shim::of(plugin) };
    // SAFETY: nice-plug's functions read only `plugin_data`, which is its own wrapper.
    if !shim.inner.init.is_some_and(|init| unsafe { init(plugin) }) {
        return false;
    }
    // SAFETY: this is `init`.
    let host = *shim.host.get_or_init(|| unsafe { ClapHost::new(shim.raw_host) });
    shim.hosted.start(host.name(), move |need| match need {
        HostRequest::Report => {
            host.request_flush();
            host.request_callback();
        }
        HostRequest::Audio => host.request_process(),
    });
    true
}

unsafe extern "C" fn destroy(plugin: *const clap_plugin) {
    // SAFETY: the host passes the pointer that `create` gave it, and has not destroyed the plugin.
    let shim = unsafe { Shim::of(plugin) };
    shim.hosted.stop();
    if let Some(destroy) = shim.inner.destroy {
        // SAFETY: nice-plug's functions read only `plugin_data`, and the host destroys a plugin once.
        unsafe { destroy(plugin) }
    }
    // SAFETY: `create` made this pointer from a box. Our threads have stopped, and the host makes no further call.
    drop(unsafe { Box::from_raw(plugin.cast::<Shim>().cast_mut()) });
}

/// Hosts call this whenever they wake the plugin. nice-plug would reset it, and so forget the pedal and the wheels.
unsafe extern "C" fn start_processing(plugin: *const clap_plugin) -> bool {
    // SAFETY: the host passes the pointer that `create` gave it, and has not destroyed the plugin.
    unsafe { Shim::of(plugin) }.hosted.resume();
    true
}

unsafe extern "C" fn on_main_thread(plugin: *const clap_plugin) {
    // SAFETY: the host passes the pointer that `create` gave it, and has not destroyed the plugin.
    let shim = unsafe { Shim::of(plugin) };
    if let Some(on_main_thread) = shim.inner.on_main_thread {
        // SAFETY: nice-plug's functions read only `plugin_data`, and we are on the main thread as it expects.
        unsafe { on_main_thread(plugin) }
    }
    if let Some(host) = shim.host.get()
        && shim.hosted.take_unsaved()
    {
        // Gestures carry the values. This is for hosts that never flush, and would be costly on every frame of a drag.
        if !shim.hosted.is_dragging() {
            host.rescan_values();
        }
        host.mark_dirty();
    }
}
