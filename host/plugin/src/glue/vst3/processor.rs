//! VST3's audio thread: parameter values in, around nice-plug's processing.

use super::component::Component;
use crate::hosted::EVENTS_PER_BLOCK;
use crate::params::from_host_id;
use std::ptr::null_mut;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use vst3::ComRef;
use vst3::Steinberg::Vst::{
    AudioBusBuffers, AudioBusBuffers__type0, BusDirection, IAudioProcessorTrait, IParamValueQueueTrait,
    IParameterChanges, IParameterChangesTrait, ProcessData, ProcessSetup, SpeakerArr, SpeakerArrangement,
};
use vst3::Steinberg::{TBool, int32, kInvalidArgument, kResultFalse, kResultOk, tresult, uint32};

/// The steps in which a line of automation is followed. The engine's smoothing spans several.
const LINE_STEP_FRAMES: u32 = 128;

impl IAudioProcessorTrait for Component {
    inherit! {
        getBusArrangement(direction: BusDirection, index: int32, arrangement: *mut SpeakerArrangement) -> tresult;
        canProcessSampleSize(size: int32) -> tresult;
        getLatencySamples() -> uint32;
        setupProcessing(setup: *mut ProcessSetup) -> tresult;
    }

    /// nice-plug would refuse a null list of inputs, which is what hosts give an instrument.
    unsafe fn setBusArrangements(
        &self,
        _inputs: *mut SpeakerArrangement,
        input_count: int32,
        outputs: *mut SpeakerArrangement,
        output_count: int32,
    ) -> tresult {
        // SAFETY: the host has said that there is one output, which is read only then.
        let is_stereo_out =
            (input_count, output_count) == (0, 1) && unsafe { outputs.as_ref() } == Some(&SpeakerArr::kStereo);
        if is_stereo_out { kResultOk } else { kResultFalse }
    }

    unsafe fn setProcessing(&self, state: TBool) -> tresult {
        self.is_processing.store(state != 0, SeqCst);
        // SAFETY: it takes no pointers.
        unsafe { self.inner.setProcessing(state) }
    }

    unsafe fn process(&self, data: *mut ProcessData) -> tresult {
        // SAFETY: the data is null or valid for this call.
        let Some(&data) = (unsafe { data.as_ref() }) else { return kInvalidArgument };
        // SAFETY: the outputs are null or valid for this call.
        let output = unsafe { data.outputs.as_ref() }.filter(|_| data.numOutputs > 0);
        // Hosts send values and notes with no frames, or with no channels while the plugin is bypassed.
        let has_audio = data.numSamples > 0
            // SAFETY: both fields of the union are pointers, so either may be read.
            && output.is_some_and(|bus| bus.numChannels == 2 && unsafe { !bus.__field0.channelBuffers32.is_null() });
        self.hosted.begin_block(if has_audio { data.numSamples as u32 } else { 0 });
        // SAFETY: the changes are this block's.
        unsafe { self.receive_values(data.inputParameterChanges, data.numSamples) };
        // SAFETY: the events are this block's.
        unsafe { self.receive_expressions(data.inputEvents) };

        self.midi_changes.0.store(data.inputParameterChanges, Relaxed);
        let midi_changes = self.midi_changes.as_com_ref().map_or(null_mut(), |changes| changes.as_ptr());
        let mut inner_data = ProcessData { inputParameterChanges: midi_changes, ..data };
        // nice-plug drops the notes of such a block, so it is lent a frame that nothing is rendered to.
        let mut spare = [0.0f32; 2];
        let mut channels = spare.each_mut().map(std::ptr::from_mut);
        let buffers = AudioBusBuffers__type0 { channelBuffers32: channels.as_mut_ptr() };
        let mut spare_bus = AudioBusBuffers { numChannels: 2, silenceFlags: 0, __field0: buffers };
        if !has_audio {
            inner_data = ProcessData { numSamples: 1, numOutputs: 1, outputs: &mut spare_bus, ..inner_data };
        }
        // SAFETY: the data is the host's own, but for a list and a bus that live until the end of this function.
        let result = if self.hosted.is_active() { unsafe { self.inner.process(&mut inner_data) } } else { kResultOk };
        self.hosted.end_block();

        if has_audio {
            // SAFETY: `has_audio` shows that there are two channels of `numSamples` frames, which nice-plug has filled.
            let is_zero = |channel: usize| unsafe {
                let samples = *(*data.outputs).__field0.channelBuffers32.add(channel);
                std::slice::from_raw_parts(samples, data.numSamples as usize).iter().all(|&sample| sample == 0.0)
            };
            let is_silent = self.hosted.is_idle() && is_zero(0) && is_zero(1);
            // SAFETY: `has_audio` shows that there is an output bus.
            unsafe { (*data.outputs).silenceFlags = if is_silent { 0b11 } else { 0 } };
        }
        result
    }

    unsafe fn getTailSamples(&self) -> uint32 {
        self.hosted.tail_frames()
    }
}

impl Component {
    /// # Safety
    /// `changes` must be null, or valid for this call.
    unsafe fn receive_values(&self, changes: *mut IParameterChanges, frames: int32) {
        // SAFETY: the caller vouches for the list, its queues live as long as it does, and every index is below the
        // count that the host gave.
        unsafe {
            let Some(changes) = ComRef::from_raw(changes) else { return };
            let queues = changes.getParameterCount();
            // Wider steps for many long lines, so that they leave room for the host's own points.
            let crowded_frames = i64::from(frames) * i64::from(queues) / (EVENTS_PER_BLOCK as i64 / 2);
            let spacing = LINE_STEP_FRAMES.max(crowded_frames.try_into().unwrap_or(0));
            for index in 0..queues {
                let Some(queue) = ComRef::from_raw(changes.getParameterData(index)) else { continue };
                let Some(param) = from_host_id(queue.getParameterId()) else { continue };
                let points = (0..queue.getPointCount()).filter_map(|point| {
                    let (mut frame, mut knob) = (0, 0.0);
                    (queue.getPoint(point, &mut frame, &mut knob) == kResultOk).then_some((frame.max(0) as u32, knob))
                });
                self.hosted.receive_lines(param, points, spacing);
            }
        }
    }
}
