//! What a CLAP host's pointer to the plugin leads to.

use super::host::ClapHost;
use crate::hosted::HostedInstance;
use clap_sys::ext::note_ports::clap_plugin_note_ports;
use clap_sys::ext::params::clap_plugin_params;
use clap_sys::host::clap_host;
use clap_sys::plugin::clap_plugin;
use std::sync::atomic::{AtomicU32, AtomicU64};
use std::sync::{Arc, OnceLock};

#[repr(C)]
pub(super) struct Shim {
    /// First, so that the host's pointer to it is a pointer to the shim. Its `plugin_data` is nice-plug's wrapper, so
    /// nice-plug's functions and extensions work on it unchanged.
    pub outer: clap_plugin,
    /// nice-plug's own functions.
    pub inner: clap_plugin,
    pub replacements: Replacements,
    pub hosted: Arc<HostedInstance>,
    pub raw_host: &'static clap_host,
    pub host: OnceLock<ClapHost>,
    /// The tail that the host was last told of, and the sound's revision when it was last checked.
    pub tail_frames: AtomicU32,
    pub tail_revision: AtomicU64,
}

/// The extensions that we replace in part, each beside nice-plug's own.
pub(super) struct Replacements {
    pub params: clap_plugin_params,
    pub inner_params: clap_plugin_params,
    pub note_ports: clap_plugin_note_ports,
    pub inner_note_ports: clap_plugin_note_ports,
}

impl Shim {
    /// # Safety
    /// `plugin` must have come from `Shim::create`, and must not be destroyed while the result is in use.
    pub unsafe fn of<'a>(plugin: *const clap_plugin) -> &'a Self {
        // SAFETY: `create` hands out the address of a boxed shim, whose first field is the `clap_plugin`.
        unsafe { &*plugin.cast() }
    }
}
