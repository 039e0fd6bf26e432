//! MIDI learn: which controller moves which parameter.

use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};

use moondust_engine::Param;

/// Controllers from 120 up are channel modes, such as all notes off.
const CONTROLLER_COUNT: usize = 120;
/// Bank select, data entry, the sustain pedal and the registered-parameter numbers: keyboards send these unasked, and
/// taking them over would strand notes or MPE's set-up.
const NEVER_LEARNED: [u8; 9] = [0, 6, 32, 38, 64, 98, 99, 100, 101];

/// A parameter or none.
#[derive(Default)]
struct AtomicParam(AtomicUsize);

impl AtomicParam {
    fn get(&self) -> Option<Param> {
        Self::decode(self.0.load(Relaxed))
    }

    fn replace(&self, param: Option<Param>) -> Option<Param> {
        Self::decode(self.0.swap(param.map_or(0, |param| param.index() + 1), Relaxed))
    }

    fn decode(stored: usize) -> Option<Param> {
        Param::ALL.get(stored.checked_sub(1)?).copied()
    }
}

pub(crate) struct Controllers {
    targets: [AtomicParam; CONTROLLER_COUNT],
    learning: AtomicParam,
    /// Tells a controller's moves from the host's, as both reach the store the same way.
    moved: [AtomicBool; Param::COUNT],
}

impl Default for Controllers {
    fn default() -> Self {
        Self {
            targets: std::array::from_fn(|_| AtomicParam::default()),
            learning: AtomicParam::default(),
            moved: std::array::from_fn(|_| AtomicBool::new(false)),
        }
    }
}

impl Controllers {
    pub fn learn(&self, param: Option<Param>) {
        self.learning.replace(param);
    }

    pub fn learning(&self) -> Option<Param> {
        self.learning.get()
    }

    pub fn bindings(&self) -> impl Iterator<Item = (u8, Param)> {
        (0..).zip(&self.targets).filter_map(|(number, slot)| Some((number, slot.get()?)))
    }

    pub fn replace_bindings(&self, bindings: &[(u8, Param)]) {
        for (number, slot) in (0..).zip(&self.targets) {
            let bound = bindings.iter().find(|binding| binding.0 == number && !NEVER_LEARNED.contains(&number));
            slot.replace(bound.map(|binding| binding.1));
        }
    }

    pub fn forget(&self, param: Param) {
        for slot in self.targets.iter().filter(|slot| slot.get() == Some(param)) {
            slot.replace(None);
        }
    }

    /// Binds a controller to the parameter that is waiting for one, and says whether there was one.
    pub fn bind_if_learning(&self, number: u8) -> bool {
        let Some(slot) = self.targets.get(usize::from(number)).filter(|_| !NEVER_LEARNED.contains(&number)) else {
            return false;
        };
        let Some(param) = self.learning.replace(None) else { return false };
        self.forget(param);
        slot.replace(Some(param));
        true
    }

    pub fn target(&self, number: u8) -> Option<Param> {
        self.targets.get(usize::from(number))?.get()
    }

    pub fn note_move(&self, param: Param) {
        self.moved[param.index()].store(true, Release);
    }

    pub fn take_move(&self, param: Param) -> bool {
        let moved = &self.moved[param.index()];
        moved.load(Acquire) && moved.swap(false, AcqRel)
    }
}
