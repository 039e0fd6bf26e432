//! VST3's note expressions, which we read for ourselves.
//!
//! nice-plug forgets a note's id after 32 more notes, swaps brightness with expression, drops the tuning that a note
//! starts with, gives volume a default of +6 dB, and does not say what an MPE controller's three dimensions move.

use super::component::Component;
use crate::notes::NoteInput;
use nice_plug::midi::{Channel, Key, NoteEvent, VoiceID};
use vst3::ComRef;
use vst3::Steinberg::Vst::Event_::EventTypes_::{kNoteExpressionValueEvent, kNoteOnEvent};
use vst3::Steinberg::Vst::NoteExpressionTypeIDs_::{
    kBrightnessTypeID, kExpressionTypeID, kInvalidTypeID, kPanTypeID, kTuningTypeID, kVolumeTypeID,
};
use vst3::Steinberg::Vst::NoteExpressionTypeInfo_::NoteExpressionTypeFlags_::kIsBipolar;
use vst3::Steinberg::Vst::PhysicalUITypeIDs_::{kPUIPressure, kPUIXMovement, kPUIYMovement};
use vst3::Steinberg::Vst::{
    Event, IEventList, IEventListTrait, INoteExpressionControllerTrait, INoteExpressionPhysicalUIMappingTrait,
    NoteExpressionTypeID, NoteExpressionTypeInfo, NoteExpressionValue, NoteExpressionValueEvent, NoteOnEvent,
    PhysicalUIMapList, PhysicalUITypeIDs, String128, TChar,
};
use vst3::Steinberg::{int16, int32, kInvalidArgument, kResultOk, tresult};

/// Every expression runs from 0 to 1. For volume that ends at +12 dB, and for tuning it spans ten octaves each way.
const FULL_GAIN: f32 = 4.0;
const TUNING_SPAN_SEMITONES: f64 = 240.0;

impl Component {
    /// # Safety
    /// `events` must be null, or valid for this call.
    pub(super) unsafe fn receive_expressions(&self, events: *mut IEventList) {
        // SAFETY: the caller vouches for the list, every index is below its count, zeros are a value of the plain C
        // struct, and an event's type says which field of its union is meant.
        unsafe {
            let Some(events) = ComRef::from_raw(events) else { return };
            for index in 0..events.getEventCount() {
                let mut event: Event = std::mem::zeroed();
                let input = match events.getEvent(index, &mut event) == kResultOk {
                    true if event.r#type == kNoteOnEvent as u16 => detuning(event.__field0.noteOn),
                    true if event.r#type == kNoteExpressionValueEvent as u16 => {
                        expression(event.__field0.noteExpressionValue).map(NoteInput::Event)
                    }
                    _ => None,
                };
                if let Some(input) = input {
                    self.hosted.block.expressions.force_push((event.sampleOffset.max(0) as u32, input));
                }
            }
        }
    }
}

fn detuning(note: NoteOnEvent) -> Option<NoteInput> {
    let (channel, key) = (note.channel.try_into().ok()?, note.pitch.try_into().ok()?);
    let id = Some(note.noteId).filter(|id| *id >= 0);
    (note.tuning != 0.0).then_some(NoteInput::Detuned { id, channel, key, semitones: note.tuning / 100.0 })
}

#[allow(non_upper_case_globals, reason = "the names are VST3's")]
fn expression(event: NoteExpressionValueEvent) -> Option<NoteEvent<()>> {
    let voice_id = VoiceID::ID(Some(event.noteId).filter(|id| *id >= 0)?);
    let (timing, channel, key, value) = (0, Channel::Wildcard, Key::Wildcard, event.value as f32);
    Some(match event.typeId {
        kVolumeTypeID => NoteEvent::PolyVolume { timing, voice_id, channel, key, gain: FULL_GAIN * value },
        kPanTypeID => NoteEvent::PolyPan { timing, voice_id, channel, key, pan: 2.0 * value - 1.0 },
        kTuningTypeID => {
            let tuning = (TUNING_SPAN_SEMITONES * (event.value - 0.5)) as f32;
            NoteEvent::PolyTuning { timing, voice_id, channel, key, tuning }
        }
        kBrightnessTypeID => NoteEvent::PolyBrightness { timing, voice_id, channel, key, brightness: value },
        kExpressionTypeID => NoteEvent::PolyPressure { timing, voice_id, channel, key, pressure: value },
        _ => return None,
    })
}

impl INoteExpressionControllerTrait for Component {
    inherit! {
        getNoteExpressionCount(bus: int32, channel: int16) -> int32;
        getNoteExpressionStringByValue(
            bus: int32, channel: int16, id: NoteExpressionTypeID, value: NoteExpressionValue, text: *mut String128
        ) -> tresult;
        getNoteExpressionValueByString(
            bus: int32, channel: int16, id: NoteExpressionTypeID, text: *const TChar, value: *mut NoteExpressionValue
        ) -> tresult;
    }

    /// Each default is the value at which the expression does nothing.
    unsafe fn getNoteExpressionInfo(
        &self,
        bus: int32,
        channel: int16,
        index: int32,
        info: *mut NoteExpressionTypeInfo,
    ) -> tresult {
        // SAFETY: the host's arguments go unchanged to nice-plug's version of this method.
        if unsafe { self.inner.getNoteExpressionInfo(bus, channel, index, info) } != kResultOk {
            return kInvalidArgument;
        }
        // SAFETY: nice-plug has just filled it in, so it is valid and not null.
        let info = unsafe { &mut *info };
        if [kPanTypeID, kTuningTypeID, kBrightnessTypeID].contains(&info.typeId) {
            info.flags |= kIsBipolar as int32;
        } else {
            info.valueDesc.defaultValue = if info.typeId == kVolumeTypeID { FULL_GAIN.recip().into() } else { 0.0 };
        }
        kResultOk
    }
}

impl INoteExpressionPhysicalUIMappingTrait for Component {
    unsafe fn getPhysicalUIMapping(&self, bus: int32, _channel: int16, list: *mut PhysicalUIMapList) -> tresult {
        // SAFETY: the list is null or valid for this call.
        let Some(list) = (unsafe { list.as_ref() }).filter(|list| bus == 0 && !list.map.is_null()) else {
            return kInvalidArgument;
        };
        let moves =
            [(kPUIXMovement, kTuningTypeID), (kPUIYMovement, kBrightnessTypeID), (kPUIPressure, kExpressionTypeID)];
        // SAFETY: the host gives `count` entries for us to fill in.
        for entry in unsafe { std::slice::from_raw_parts_mut(list.map, list.count as usize) } {
            let found = moves.iter().find(|(dimension, _)| *dimension == entry.physicalUITypeID as PhysicalUITypeIDs);
            entry.noteExpressionTypeID = found.map_or(kInvalidTypeID, |&(_, expression)| expression);
        }
        kResultOk
    }
}
