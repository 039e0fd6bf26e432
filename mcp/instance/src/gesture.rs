//! A drag in the editor: many moves, one undo step.

use moondust_engine::Param;

use crate::instance::Instance;
use crate::notices::Notice;
use crate::side_effects::SideEffects;
use crate::step::{Author, Change};

/// The musician's hold on one or more controls. Dropping it ends the gesture, so the host's are always balanced.
#[must_use = "dropping it ends the gesture"]
pub struct Gesture {
    instance: Instance,
    held: Vec<Param>,
    changes: Vec<Change>,
}

impl Instance {
    /// Takes hold of these controls.
    pub fn begin_gesture(&self, params: &[Param]) -> Gesture {
        let mut gesture = Gesture { instance: self.clone(), held: Vec::new(), changes: Vec::new() };
        params.iter().for_each(|&param| gesture.hold(param));
        gesture
    }
}

impl Gesture {
    /// Moves values at once, taking hold of any that are not held yet.
    pub fn set(&mut self, values: &[(Param, f32)]) {
        values.iter().for_each(|&(param, _)| self.hold(param));
        let changes = self.instance.change(|control| {
            control.admit(&Author::Editor).map(|()| control.set(values.iter().copied())).unwrap_or_default()
        });
        changes.into_iter().for_each(|change| change.merge_into(&mut self.changes));
    }

    fn hold(&mut self, param: Param) {
        if !self.held.contains(&param) {
            self.held.push(param);
            self.instance.tell(Notice::GestureBegan(param));
        }
    }
}

impl Drop for Gesture {
    fn drop(&mut self) {
        let changes = std::mem::take(&mut self.changes);
        self.instance.change(|control| control.record_edit(Author::Editor, "", changes, SideEffects::default()));
        self.held.iter().for_each(|&param| self.instance.tell(Notice::GestureEnded(param)));
    }
}
