//! The small VST3 host's audio thread.

use super::objects::BlockInputs;
use super::{filled, ok, pointer};
use crate::hosts::{AudioThread, Input, Playhead, heap};
use std::ptr::null_mut;
use vst3::Steinberg::Vst::Event_::EventTypes_::{
    kNoteExpressionValueEvent, kNoteOffEvent, kNoteOnEvent, kPolyPressureEvent,
};
use vst3::Steinberg::Vst::NoteExpressionTypeIDs_::{kBrightnessTypeID, kTuningTypeID};
use vst3::Steinberg::Vst::ProcessContext_::StatesAndFlags_::{kPlaying, kProjectTimeMusicValid, kTempoValid};
use vst3::Steinberg::Vst::*;
use vst3::{ComPtr, ComWrapper};

pub struct Vst3Player {
    processor: ComPtr<IAudioProcessor>,
}

impl Vst3Player {
    pub fn start(processor: ComPtr<IAudioProcessor>) -> Self {
        // SAFETY: the plugin is loaded, and the call takes no pointers.
        ok(unsafe { processor.setProcessing(1) });
        Self { processor }
    }

    fn add(&self, inputs: &mut BlockInputs, frame: u32, input: Input) {
        let id = |key: u8| match input {
            Input::OnWithId(_, id) | Input::OffWithId(_, id) | Input::OnDetuned(_, id, _) => {
                id.map_or(-1, u32::cast_signed)
            }
            _ => 1000 + i32::from(key),
        };
        let on = |channel: u8, key: u8, velocity| {
            let (channel, pitch) = (channel.into(), key.into());
            let tuning = if let Input::OnDetuned(_, _, cents) = input { cents } else { 0.0 };
            let note = NoteOnEvent { channel, pitch, tuning, velocity, length: 0, noteId: id(key) };
            (kNoteOnEvent, Event__type0 { noteOn: note })
        };
        let off = |channel: u8, key: u8| {
            let note = NoteOffEvent {
                channel: channel.into(),
                pitch: key.into(),
                velocity: 0.0,
                noteId: id(key),
                tuning: 0.0,
            };
            (kNoteOffEvent, Event__type0 { noteOff: note })
        };
        let expression = |key, kind, value| {
            let expression = NoteExpressionValueEvent { typeId: kind, noteId: id(key), value };
            (kNoteExpressionValueEvent, Event__type0 { noteExpressionValue: expression })
        };
        let (kind, payload) = match input {
            Input::On(key) | Input::OnWithId(key, _) | Input::OnDetuned(key, ..) => on(0, key, 0.8),
            Input::Off(key) | Input::OffWithId(key, _) => off(0, key),
            Input::Midi([status @ 0x90..=0x9f, key, velocity]) => on(status & 15, key, f32::from(velocity) / 127.0),
            Input::Midi([status @ 0x80..=0x8f, key, _]) => off(status & 15, key),
            Input::Midi([status @ 0xa0..=0xaf, key, pressure]) => {
                let (channel, pitch, pressure) = ((status & 15).into(), key.into(), f32::from(pressure) / 127.0);
                (
                    kPolyPressureEvent,
                    Event__type0 { polyPressure: PolyPressureEvent { channel, pitch, pressure, noteId: -1 } },
                )
            }
            Input::Midi(bytes) => {
                let (id, knob) = self.controller_as_parameter(bytes);
                return inputs.add_point(id, frame, knob);
            }
            Input::Tuning { key, semitones } => expression(key, kTuningTypeID, semitones / 240.0 + 0.5),
            Input::Brightness { key, amount } => expression(key, kBrightnessTypeID, amount),
            Input::Expression(key, kind, value) => expression(key, kind, value),
            Input::Knob(id, knob) => {
                // A jump is two points: the old value a frame earlier, and the new one.
                if frame > 0 {
                    // SAFETY: the plugin is loaded, and the call takes no pointers.
                    let shown = unsafe { self.processor.cast::<IEditController>().unwrap().getParamNormalized(id) };
                    inputs.add_point(id, frame - 1, inputs.last_knob(id).unwrap_or(shown));
                }
                return inputs.add_point(id, frame, knob);
            }
            Input::LineTo(id, knob) => return inputs.add_point(id, frame, knob),
        };
        let (offset, kind) = (frame as i32, kind as u16);
        inputs.events.push(Event {
            busIndex: 0,
            sampleOffset: offset,
            ppqPosition: 0.0,
            flags: 0,
            r#type: kind,
            __field0: payload,
        });
    }

    fn controller_as_parameter(&self, [status, first, second]: [u8; 3]) -> (ParamID, f64) {
        let (number, knob) = match status & 0xf0 {
            0xb0 => (first.into(), f64::from(second) / 127.0),
            0xd0 => (ControllerNumbers_::kAfterTouch, f64::from(first) / 127.0),
            0xe0 => (ControllerNumbers_::kPitchBend, (f64::from(second) * 128.0 + f64::from(first)) / 16383.0),
            _ => panic!("VST3 has no place for status {status:x}"),
        };
        let mapping = self.processor.cast::<IMidiMapping>().unwrap();
        let id =
            // SAFETY: the plugin is loaded, and what it is pointed to outlives the call.
            filled(|id| unsafe { mapping.getMidiControllerAssignment(0, (status & 15).into(), number as i16, id) });
        (id.unwrap(), knob)
    }
}

impl AudioThread for Vst3Player {
    fn process(&mut self, output: [&mut [f32]; 2], timed_inputs: &[(u32, Input)], song: Playhead) -> bool {
        let mut inputs = BlockInputs::default();
        timed_inputs.iter().for_each(|&(frame, input)| self.add(&mut inputs, frame, input));
        let inputs = ComWrapper::new(inputs);
        let mut context = ProcessContext {
            // The flags are signed on Windows.
            state: (kTempoValid | kProjectTimeMusicValid | if song.playing { kPlaying } else { 0 }) as _,
            tempo: song.tempo_bpm,
            projectTimeMusic: song.position_beats,
            // SAFETY: it is a plain C struct, for which zeros are a value.
            ..unsafe { std::mem::zeroed() }
        };
        let frames = output[0].len() as i32;
        let mut channels = output.map(|channel| channel.as_mut_ptr());
        let buffers = AudioBusBuffers__type0 { channelBuffers32: channels.as_mut_ptr() };
        let mut bus = AudioBusBuffers { numChannels: 2, silenceFlags: 0, __field0: buffers };
        let mut data = ProcessData {
            processMode: 0,
            symbolicSampleSize: 0,
            numSamples: frames,
            numInputs: 0,
            numOutputs: 1,
            inputs: null_mut(),
            outputs: &mut bus,
            inputParameterChanges: pointer(&inputs),
            outputParameterChanges: null_mut(),
            inputEvents: pointer(&inputs),
            outputEvents: null_mut(),
            processContext: &mut context,
        };
        // SAFETY: all that `data` points to lives until the end of this function.
        let (result, heap_calls) = heap::calls_in(|| unsafe { self.processor.process(&mut data) });
        heap::forbid(heap_calls);
        ok(result);
        bus.silenceFlags == 0b11
    }

    fn tail_frames(&mut self) -> u32 {
        // SAFETY: the plugin is loaded, and the call takes no pointers.
        unsafe { self.processor.getTailSamples() }
    }

    /// VST3 hosts simply stop calling.
    fn pause(&mut self) {}
}

impl Drop for Vst3Player {
    fn drop(&mut self) {
        // SAFETY: the plugin is loaded, and the call takes no pointers.
        ok(unsafe { self.processor.setProcessing(0) });
    }
}
