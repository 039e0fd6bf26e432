//! The instance's Scala scale. It belongs to the instance and its saved state, so loading a preset leaves it alone.

use moondust_score::Scale;

use crate::error::Result;
use crate::instance::Instance;
use crate::side_effects::SideEffects;
use crate::step::{Applied, Author};

impl Instance {
    /// `None` is equal temperament.
    pub fn scale(&self) -> Option<Scale> {
        self.control().scale.clone()
    }

    /// Retunes the instance, as one undo step.
    pub fn set_scale(&self, scale: Option<Scale>, author: Author) -> Result<Applied> {
        let note = scale.as_ref().map_or("Equal temperament".into(), |scale| format!("The scale {}", scale.name()));
        self.change(|control| {
            control.admit(&author)?;
            let effects = SideEffects { scales: control.set_scale(scale), ..SideEffects::default() };
            let step = control.record_edit(author, &note, Vec::new(), effects);
            Ok(control.applied(control.patch.clone(), step))
        })
    }
}
