//! Where the MIDI controllers stand, as a host reads them from their hidden parameters.
//!
//! Ardour reads these when it loads a project, and sends each that is off its default as if it had been played. So they
//! start where they change nothing. nice-plug would say that all are half way up.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use vst3::Steinberg::Vst::ControllerNumbers_::{
    kCtrlExpression, kCtrlFilterResonance, kCtrlPan, kCtrlRPNSelectLSB, kCtrlRPNSelectMSB, kCtrlVolume, kPitchBend,
};
use vst3::Steinberg::Vst::{ControllerNumbers, ParamID, ParamValue};

/// The 128 controllers, then pressure and bend.
const PER_CHANNEL: u32 = 130;
const COUNT: u32 = 16 * PER_CHANNEL;
/// nice-plug gives them the last ids that a plugin may use, channel after channel.
const FIRST_ID: ParamID = (1 << 31) - COUNT;
/// VST3's name for CC 74, which MPE calls slide.
const SLIDE: ControllerNumbers = kCtrlFilterResonance;

/// Each is the bits of a value from 0 to 1.
pub(super) struct MidiPositions(Vec<AtomicU64>);

impl Default for MidiPositions {
    fn default() -> Self {
        Self((FIRST_ID..FIRST_ID + COUNT).filter_map(at_rest).map(|value| value.to_bits().into()).collect())
    }
}

impl MidiPositions {
    pub fn get(&self, id: ParamID) -> Option<ParamValue> {
        place_of(id).map(|place| f64::from_bits(self.0[place as usize].load(Relaxed)))
    }

    pub fn set(&self, id: ParamID, value: ParamValue) {
        if let Some(place) = place_of(id) {
            self.0[place as usize].store(value.to_bits(), Relaxed);
        }
    }
}

/// `None` if the id is not a controller's.
#[allow(non_upper_case_globals)]
pub(super) fn at_rest(id: ParamID) -> Option<ParamValue> {
    Some(match (place_of(id)? % PER_CHANNEL) as ControllerNumbers {
        kCtrlVolume | kCtrlExpression | kCtrlRPNSelectLSB | kCtrlRPNSelectMSB => 1.0,
        kCtrlPan | SLIDE => 64.0 / 127.0,
        kPitchBend => 0.5,
        _ => 0.0,
    })
}

fn place_of(id: ParamID) -> Option<u32> {
    id.checked_sub(FIRST_ID).filter(|&place| place < COUNT)
}
