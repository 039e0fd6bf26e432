//! CLAP's audio thread: parameter values in and out, around nice-plug's processing.

use super::shim::Shim;
use super::values::{clap_value, knob_position};
use crate::host_values::HostCall;
use crate::params::{from_host_id, host_id};
use clap_sys::audio_buffer::clap_audio_buffer;
use clap_sys::events::{
    CLAP_CORE_EVENT_SPACE_ID, CLAP_EVENT_DONT_RECORD, CLAP_EVENT_MIDI_SYSEX, CLAP_EVENT_PARAM_GESTURE_BEGIN,
    CLAP_EVENT_PARAM_GESTURE_END, CLAP_EVENT_PARAM_MOD, CLAP_EVENT_PARAM_VALUE, CLAP_EVENT_TRANSPORT,
    clap_event_header, clap_event_param_gesture, clap_event_param_value, clap_input_events, clap_output_events,
};
use clap_sys::plugin::clap_plugin;
use clap_sys::process::{
    CLAP_PROCESS_CONTINUE, CLAP_PROCESS_ERROR, CLAP_PROCESS_SLEEP, clap_process, clap_process_status,
};
use std::ptr::{from_ref, null, null_mut};
use std::sync::atomic::Ordering::Relaxed;

pub(super) unsafe extern "C" fn process(plugin: *const clap_plugin, block: *const clap_process) -> clap_process_status {
    // SAFETY: the host passes the pointer that `create` gave it, and has not destroyed the plugin.
    let shim = unsafe { Shim::of(plugin) };
    // SAFETY: the block is null or valid for this call.
    let (Some(block), Some(inner_process)) = (unsafe { block.as_ref() }, shim.inner.process) else {
        return CLAP_PROCESS_ERROR;
    };
    if !shim.hosted.is_active() {
        return CLAP_PROCESS_ERROR;
    }
    shim.hosted.begin_block(block.frames_count);
    let events = HostEvents { list: block.in_events, frames: block.frames_count };
    // SAFETY: the list is this block's.
    unsafe { events.receive_values(shim) };

    let filtered = events.without_values();
    let mut inner_block = clap_process { in_events: &filtered, ..*block };
    // nice-plug drops the notes of an empty block, so it is lent a frame that nothing is rendered to.
    let mut spare = [0.0f32; 2];
    let mut channels = spare.each_mut().map(std::ptr::from_mut);
    let mut output = clap_audio_buffer {
        data32: channels.as_mut_ptr(),
        data64: null_mut(),
        channel_count: 2,
        latency: 0,
        constant_mask: 0,
    };
    if block.frames_count == 0 {
        inner_block =
            clap_process { frames_count: 1, audio_outputs: &mut output, audio_outputs_count: 1, ..inner_block };
    }
    // SAFETY: the block is the host's own, but for a list and a buffer that live until the end of this function.
    let status = unsafe { inner_process(plugin, &inner_block) };
    shim.hosted.end_block();

    // SAFETY: the list is this block's.
    unsafe { report(shim, block.out_events) };
    announce_tail(shim);
    if block.audio_outputs_count > 0
        // SAFETY: there is at least one output, and nice-plug has finished with it.
        && let Some(output) = unsafe { block.audio_outputs.as_mut() }
    {
        output.constant_mask = 0;
    }
    match status {
        CLAP_PROCESS_ERROR => CLAP_PROCESS_ERROR,
        // Reports that the host had no room for need another block.
        _ if shim.hosted.is_idle() && !shim.hosted.has_reports() => CLAP_PROCESS_SLEEP,
        _ => CLAP_PROCESS_CONTINUE,
    }
}

pub(super) unsafe extern "C" fn flush(
    plugin: *const clap_plugin,
    input: *const clap_input_events,
    output: *const clap_output_events,
) {
    // SAFETY: the host passes the pointer that `create` gave it, and has not destroyed the plugin.
    let shim = unsafe { Shim::of(plugin) };
    // SAFETY: the list is this call's.
    unsafe { HostEvents { list: input, frames: 0 }.receive_values(shim) };
    shim.hosted.end_block();
    // SAFETY: the list is this call's.
    unsafe { report(shim, output) };
}

fn announce_tail(shim: &Shim) {
    let revision = shim.hosted.revision();
    if shim.tail_revision.swap(revision, Relaxed) != revision {
        let tail_frames = shim.hosted.tail_frames();
        if let Some(host) = shim.host.get().filter(|_| shim.tail_frames.swap(tail_frames, Relaxed) != tail_frames) {
            host.tail_changed();
        }
    }
}

unsafe fn report(shim: &Shim, output: *const clap_output_events) {
    // SAFETY: the caller gives a list that is null or valid.
    let Some(push) = unsafe { output.as_ref() }.and_then(|output| output.try_push) else { return };
    shim.hosted.report(|param, report| {
        // The host records the controller's own messages, and automation of the same move would fight them.
        let flags = if shim.hosted.is_by_controller(param) { CLAP_EVENT_DONT_RECORD } else { 0 };
        let header = |type_, size: usize| clap_event_header {
            size: size as u32,
            time: 0,
            space_id: CLAP_CORE_EVENT_SPACE_ID,
            type_,
            flags,
        };
        let param_id = host_id(param);
        let gesture = |type_| {
            let event =
                clap_event_param_gesture { header: header(type_, size_of::<clap_event_param_gesture>()), param_id };
            // SAFETY: the event starts with a header that gives its true size, and the host copies it during the call.
            unsafe { push(output, from_ref(&event).cast()) }
        };
        match report {
            HostCall::Begin => gesture(CLAP_EVENT_PARAM_GESTURE_BEGIN),
            HostCall::End => gesture(CLAP_EVENT_PARAM_GESTURE_END),
            HostCall::Value(value) => {
                let event = clap_event_param_value {
                    header: header(CLAP_EVENT_PARAM_VALUE, size_of::<clap_event_param_value>()),
                    param_id,
                    cookie: null_mut(),
                    note_id: -1,
                    port_index: -1,
                    channel: -1,
                    key: -1,
                    value: clap_value(param, value),
                };
                // SAFETY: the event starts with a header that gives its true size, and the host copies it during the
                // call.
                unsafe { push(output, from_ref(&event).cast()) }
            }
        }
    });
}

struct HostEvents {
    list: *const clap_input_events,
    frames: u32,
}

impl HostEvents {
    unsafe fn len(&self) -> u32 {
        // SAFETY: the caller vouches for the list being null or valid.
        unsafe { self.list.as_ref().and_then(|list| list.size).map_or(0, |size| size(self.list)) }
    }

    /// The event and its type, if it is one of CLAP's own.
    unsafe fn get(&self, index: u32) -> Option<(*const clap_event_header, u16)> {
        // SAFETY: the caller vouches for the list being null or valid.
        let event = unsafe { self.list.as_ref()?.get?(self.list, index) };
        // SAFETY: the host gives null, or an event that lasts as long as the list.
        let header = unsafe { event.as_ref() }?;
        (header.space_id == CLAP_CORE_EVENT_SPACE_ID).then_some((event, header.type_))
    }

    unsafe fn receive_values(&self, shim: &Shim) {
        // SAFETY: the caller vouches for the list.
        for index in 0..unsafe { self.len() } {
            // SAFETY: the caller vouches for the list, and the index is within it.
            let Some((event, CLAP_EVENT_PARAM_VALUE)) = (unsafe { self.get(index) }) else { continue };
            // SAFETY: its header says that it is a parameter's value.
            let event = unsafe { &*event.cast::<clap_event_param_value>() };
            if let Some(param) = from_host_id(event.param_id) {
                shim.hosted.receive(param, knob_position(param, event.value), event.header.time);
            }
        }
    }

    /// A view of the list for nice-plug, which skips null events. It borrows `self`.
    fn without_values(&self) -> clap_input_events {
        unsafe extern "C" fn size(list: *const clap_input_events) -> u32 {
            // SAFETY: `ctx` is the `HostEvents` that made this view, which outlives it, as does the host's list.
            unsafe { (*(*list).ctx.cast::<HostEvents>()).len() }
        }
        unsafe extern "C" fn get(list: *const clap_input_events, index: u32) -> *const clap_event_header {
            // SAFETY: `ctx` is the `HostEvents` that made this view, which outlives it.
            let events = unsafe { &*(*list).ctx.cast::<HostEvents>() };
            // SAFETY: the host's list is valid for the whole block.
            match unsafe { events.get(index) } {
                None | Some((_, CLAP_EVENT_PARAM_VALUE | CLAP_EVENT_PARAM_MOD)) => null(),
                // We take no SysEx, and nice-plug would abort on an empty one that has no buffer.
                Some((_, CLAP_EVENT_MIDI_SYSEX)) => null(),
                // nice-plug would split the block there, and write past the end of the host's buffers.
                // SAFETY: `get` has just read this header.
                Some((event, CLAP_EVENT_TRANSPORT)) if unsafe { (*event).time } >= events.frames => null(),
                Some((event, _)) => event,
            }
        }
        clap_input_events { ctx: from_ref(self).cast_mut().cast(), size: Some(size), get: Some(get) }
    }
}
